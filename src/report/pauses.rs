//! Pause statistics: overall, by kind and cause, as a histogram, and the longest ones.

use super::table::{Cell, Table, Unit, row};
use crate::analysis::View;
use crate::analysis::durations::Totals;
use crate::analysis::histogram::Histogram;
use crate::analysis::listing::SortKey;
use crate::analysis::mmu::Stops;
use crate::analysis::pauses::{self, Unlisted};
use crate::base::Nanos;
use crate::base::order::Order;
use crate::model::{Class, ClassId, Measure, Run, TrackId};
use crate::report::table::{Column, TableId, col};
use serde::{Deserialize, Serialize};
use std::cmp::Reverse;

pub(crate) const LONGEST_PAUSES: usize = 50;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
pub(crate) struct PauseSection {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pauses: Option<PauseStats>,
    /// The largest total first.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub pauses_by_kind: Vec<NamedStats>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub pauses_by_cause: Vec<NamedStats>,
    /// Ten bins a decade, with round edges, from the first that holds a pause to the last.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub pause_histogram: Vec<HistogramBin>,
    /// The longest first.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub longest_pauses: Vec<EventReport>,
    /// Threads stall at once, so `share` is that of the time when any was stalled.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stalls: Option<PauseStats>,
    /// Safepoints that are not GC.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub safepoints: Option<PauseStats>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
pub(crate) struct PauseStats {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub count: Option<u64>,
    pub total_ms: f64,
    /// Of the running time.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub share: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mean_ms: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub p50_ms: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub p90_ms: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub p99_ms: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub p999_ms: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub max_ms: Option<f64>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub(crate) struct NamedStats {
    pub name: String,
    #[serde(flatten)]
    pub stats: PauseStats,
}

/// The pauses that last from `from_ms` up to `to_ms`. The first bin also holds those of no length.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub(crate) struct HistogramBin {
    pub from_ms: f64,
    pub to_ms: f64,
    pub count: u64,
    /// In the order of `pauses_by_kind`.
    pub count_by_kind: Vec<u64>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
pub(crate) struct EventReport {
    /// Its position among all the run's events of its track, from 0.
    pub index: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub start_ms: Option<f64>,
    pub duration_ms: f64,
    pub kind: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cause: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub remarks: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub before_bytes: Option<i64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub after_bytes: Option<i64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub capacity_bytes: Option<i64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub line: Option<u64>,
    /// The file of that line, when the run has several. Private.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub file: Option<String>,
}

impl EventReport {
    pub fn of(run: &Run, id: TrackId, index: usize) -> Self {
        let track = run.track(id);
        let (class, source) = (&run.classes[track.class(index)], track.source(index));
        Self {
            index,
            start_ms: track.start(index).map(Nanos::millis),
            duration_ms: track.duration(index).millis(),
            kind: class.kind.clone(),
            cause: class.cause.clone(),
            remarks: class.remarks.clone(),
            before_bytes: track.get(index, Measure::BEFORE),
            after_bytes: track.get(index, Measure::AFTER),
            capacity_bytes: track.get(index, Measure::CAPACITY),
            line: Some(source.line).filter(|&line| line > 0),
            file: run.file_names.get(&source.file).filter(|_| source.line > 0).cloned(),
        }
    }
}

impl PauseSection {
    pub fn of(view: &View<'_>) -> Self {
        let unlisted = pauses::unlisted(view);
        let mut section = match view.run.records_pauses || unlisted.is_some() {
            true => Self::of_listed_pauses(view),
            false => Self::default(),
        };
        if let Some(unlisted) = unlisted {
            // A breakdown of only some pauses would not add up to the total.
            let pauses = section.pauses.map(|listed| listed.with_unlisted(view, &unlisted));
            section = Self { pauses, longest_pauses: section.longest_pauses, ..Self::default() };
        }
        if !view.run.track(TrackId::Stalls).is_empty() {
            let stalled = view
                .span()
                .map(|span| Stops::within(span, view.intervals(TrackId::Stalls)).stopped_in(span));
            let share = stalled.and_then(|stalled| share_of_run(view, stalled));
            section.stalls = Some(PauseStats { share, ..PauseStats::of(view, TrackId::Stalls) });
        }
        if view.run.records_safepoints || !view.run.track(TrackId::Safepoints).is_empty() {
            section.safepoints = Some(PauseStats::of(view, TrackId::Safepoints));
        }
        section
    }

    fn of_listed_pauses(view: &View<'_>) -> Self {
        let durations = view.durations_of(TrackId::Pauses);
        let grouped = |name_of: fn(&Class) -> Option<&str>| {
            let name = |class| Some((class, name_of(&view.run.classes[class])?));
            let mut groups = pauses::classes_by_name(durations.classes().filter_map(name));
            groups.order_by_key(|(_, classes)| Reverse(durations.total(classes)));
            groups.into_iter().unzip::<_, _, Vec<_>, Vec<_>>()
        };
        let (kinds, by_kind) = grouped(|class| Some(&class.kind));
        let (causes, by_cause) = grouped(|class| class.cause.as_deref());

        let mut histogram = Histogram::new(view.run, &by_kind);
        let groups = [vec![durations.classes().collect()], by_kind, by_cause].concat();
        let totals =
            durations.summarize(view, &groups, |class, duration| histogram.add(class, duration));
        let mut stats = totals.iter().map(|totals| PauseStats::from_totals(view, totals));
        let pauses = stats.next();
        let mut named = |names: Vec<&str>| {
            let pairs = names.into_iter().zip(&mut stats);
            pairs.map(|(name, stats)| NamedStats { name: name.to_owned(), stats }).collect()
        };
        let bins = histogram.bins().map(|(edges, counts)| HistogramBin {
            from_ms: edges.start.millis(),
            to_ms: edges.end.millis(),
            count: counts.iter().sum(),
            count_by_kind: counts,
        });
        let longest = pauses::longest(view, LONGEST_PAUSES).into_iter();
        Self {
            pauses,
            pauses_by_kind: named(kinds),
            pauses_by_cause: named(causes),
            pause_histogram: bins.collect(),
            longest_pauses: longest
                .map(|row| EventReport::of(view.run, TrackId::Pauses, row))
                .collect(),
            ..Self::default()
        }
    }

    pub fn tables(&self) -> Vec<Table> {
        let overall = [
            ("GC pauses", &self.pauses),
            ("Allocation stalls", &self.stalls),
            ("Other safepoints", &self.safepoints),
        ];
        let overall = overall.into_iter().filter_map(|(name, stats)| Some((name, stats.as_ref()?)));
        let (kinds, causes) = (self.pauses_by_kind.iter(), self.pauses_by_cause.iter());
        vec![
            stats_table(TableId::PauseTotals, "Time taken from the program", "What", overall),
            stats_table(
                TableId::PauseKinds,
                "Pauses by kind",
                "Kind",
                kinds.map(NamedStats::parts),
            ),
            stats_table(
                TableId::PauseCauses,
                "Pauses by cause",
                "Cause",
                causes.map(NamedStats::parts),
            ),
            self.longest_table(),
            self.histogram_table(),
        ]
    }

    fn longest_table(&self) -> Table {
        let columns = [
            col("Pause", Unit::Millis),
            col("At", Unit::Moment),
            col("Kind", Unit::Text),
            col("Cause", Unit::Text),
            col("Before", Unit::Bytes),
            col("After", Unit::Bytes),
            col("Line", Unit::Ordinal),
            col("File", Unit::Text),
        ];
        let rows = self.longest_pauses.iter().map(|pause| {
            row![
                pause.duration_ms,
                pause.start_ms,
                &pause.kind,
                pause.cause.as_ref(),
                pause.before_bytes,
                pause.after_bytes,
                pause.line,
                pause.file.as_ref()
            ]
        });
        without_unused_file(Table::new(TableId::LongestPauses, "Longest pauses", &columns, rows))
    }

    fn histogram_table(&self) -> Table {
        let columns =
            [col("From", Unit::Millis), col("Up to", Unit::Millis), col("Count", Unit::Count)];
        let rows = self.pause_histogram.iter().map(|bin| row![bin.from_ms, bin.to_ms, bin.count]);
        Table::new(TableId::PauseHistogram, "Pauses by length", &columns, rows)
    }
}

impl NamedStats {
    fn parts(&self) -> (&str, &PauseStats) {
        (&self.name, &self.stats)
    }
}

impl PauseStats {
    /// Of all the selected events of a track.
    fn of(view: &View<'_>, id: TrackId) -> Self {
        let durations = view.durations_of(id);
        let all: Vec<ClassId> = durations.classes().collect();
        Self::from_totals(view, &durations.summarize(view, &[all], |_, _| ())[0])
    }

    fn from_totals(view: &View<'_>, totals: &Totals) -> Self {
        let [p50_ms, p90_ms, p99_ms, p999_ms, max_ms] =
            totals.percentiles.map_or([None; 5], |values| values.map(|at| Some(at.millis())));
        Self {
            count: Some(totals.count),
            total_ms: totals.total.millis(),
            share: share_of_run(view, totals.total),
            mean_ms: mean_ms(totals.total, totals.count),
            p50_ms,
            p90_ms,
            p99_ms,
            p999_ms,
            max_ms,
        }
    }

    /// Keeps what sums can give, which is no percentile.
    fn with_unlisted(self, view: &View<'_>, unlisted: &Unlisted) -> Self {
        let total = Nanos::from_millis_f64(self.total_ms) + unlisted.total;
        let count =
            self.count.zip(unlisted.count).map(|(listed, more)| listed.saturating_add(more));
        Self {
            count,
            total_ms: total.millis(),
            share: share_of_run(view, total),
            mean_ms: count.and_then(|count| mean_ms(total, count)),
            max_ms: unlisted
                .longest
                .map(|longest| longest.millis().max(self.max_ms.unwrap_or(0.0))),
            ..Self::default()
        }
    }
}

fn mean_ms(total: Nanos, count: u64) -> Option<f64> {
    (count > 0).then(|| total.millis() / count as f64)
}

/// Pauses that overlap through a rounded clock can add up to more than the run.
fn share_of_run(view: &View<'_>, time: Nanos) -> Option<f64> {
    let is_known = |&running: &Nanos| running > Nanos::ZERO && !view.run.omits_collections();
    let running = view.running_time().filter(is_known)?;
    Some((time.0 as f64 / running.0 as f64).min(1.0))
}

fn stats_table<'a>(
    id: TableId,
    title: &str,
    heading: &'static str,
    entries: impl Iterator<Item = (&'a str, &'a PauseStats)>,
) -> Table {
    let columns = [
        col(heading, Unit::Text),
        col("Count", Unit::Count),
        col("Total", Unit::Millis).bar(),
        col("Of time", Unit::Share),
        col("Mean", Unit::Millis).detail(),
        col("Median", Unit::Millis),
        col("p90", Unit::Millis),
        col("p99", Unit::Millis),
        col("p99.9", Unit::Millis).detail(),
        col("Longest", Unit::Millis),
    ];
    let rows = entries.map(|(name, of)| {
        row![name, of.count, of.total_ms, of.share]
            .and([of.mean_ms, of.p50_ms, of.p90_ms, of.p99_ms, of.p999_ms, of.max_ms])
    });
    Table::new(id, title, &columns, rows)
}

/// Its rows' keys are the pauses' indexes.
pub(crate) fn pause_list(pauses: impl IntoIterator<Item = EventReport>) -> Table {
    let rows = pauses.into_iter().map(|it| {
        row![it.start_ms, it.duration_ms, it.kind, it.cause, it.remarks.join("; ")]
            .and([it.before_bytes, it.after_bytes, it.capacity_bytes])
            .and([it.line])
            .and([it.file])
            .key(it.index)
    });
    let columns = pause_columns().map(|(column, _)| column);
    without_unused_file(Table::new(TableId::Other, "Pauses", &columns, rows))
}

/// The last column names the file, which a run that has only one does not need.
fn without_unused_file(mut table: Table) -> Table {
    if table.rows.iter().all(|row| row.cells.last() == Some(&Cell::Absent)) {
        table.columns.pop();
        table.rows.iter_mut().for_each(|row| row.cells.truncate(table.columns.len()));
    }
    table
}

/// Each with the key by which millions of rows can be sorted.
pub(crate) fn pause_columns() -> [(Column, Option<SortKey>); 10] {
    [
        (col("Start", Unit::Moment), Some(SortKey::Start)),
        (col("Duration", Unit::Millis), Some(SortKey::Duration)),
        (col("Kind", Unit::Text), Some(SortKey::Kind)),
        (col("Cause", Unit::Text), Some(SortKey::Cause)),
        (col("Remarks", Unit::Text), None),
        (col("Before", Unit::Bytes).hint("Heap in use before"), Some(SortKey::Before)),
        (col("After", Unit::Bytes).hint("Heap in use after"), Some(SortKey::After)),
        (col("Committed", Unit::Bytes), None),
        (col("Line", Unit::Ordinal), Some(SortKey::Start)),
        (col("File", Unit::Text), None),
    ]
}
