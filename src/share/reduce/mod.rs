//! Cuts a report down until a link can carry it.
//!
//! The figures stay as the full data gave them. One number, the `size`, says how many
//! entries each list keeps; beside them goes an outline of the run for the timeline.

pub(super) mod fleet;
mod memory;
mod outline;
mod pauses;
mod picked;
mod verdict;

use super::PageView;
use crate::analysis::Selection;
use crate::base::order::Order;
use crate::base::text::shortened;
use crate::base::{Nanos, WallClock};
use crate::dataset::{LeftOut, RunSummary};
use crate::model::{Run, TrackId, limits};
use crate::report::RunReport;
use crate::report::pauses::{EventReport, LONGEST_PAUSES};
use crate::report::plan::Plan;
pub(super) use memory::stacks_of;
use outline::Outline;
use serde::{Deserialize, Serialize};

/// At size 0 only the key figures are left.
pub(super) const SIZES: [usize; 32] = [
    0, 1, 2, 3, 4, 5, 6, 8, 10, 12, 14, 16, 20, 24, 28, 32, 40, 48, 64, 80, 96, 128, 160, 192, 256,
    320, 384, 512, 768, 1024, 1536, 2048,
];
/// From this size on nothing is rounded in the report, and pauses keep their phases.
const DETAILED_SIZE: usize = 96;
/// Far more than there are rules. Grouping findings by cause compares each with every other.
const MOST_FINDINGS: usize = 500;

/// A [`RunSummary`] as a link holds it.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct StoredSummary {
    #[serde(deserialize_with = "RunReport::read")]
    pub report: RunReport,
    /// What the figures cover.
    pub selection: Selection,
    pub left_out: Vec<LeftOut>,
    /// While stored, the outline's rows stand in for `report.longest_pauses`.
    longest_rows: Vec<usize>,
}

/// Shortens lists, and keeps count.
pub(super) struct Cutter {
    size: usize,
    pub left_out: Vec<LeftOut>,
}

impl Cutter {
    /// `earlier` is what a report that is shared again had already lost.
    pub fn new(size: usize, earlier: &[LeftOut]) -> Self {
        Self { size, left_out: earlier.to_vec() }
    }

    fn is_detailed(&self) -> bool {
        self.size >= DETAILED_SIZE
    }

    /// Nothing at size 0, `least` at size 1, and one more entry for each `cost` beyond.
    pub fn room(&self, least: usize, cost: usize) -> usize {
        self.size.checked_sub(1).map_or(0, |beyond| least + beyond / cost)
    }

    pub fn count(&mut self, what: &str, kept: usize, of: usize) {
        let (kept, of) = (kept as u64, of as u64);
        match self.left_out.iter_mut().find(|known| known.what == what) {
            _ if kept >= of => {}
            Some(known) => (known.kept, known.of) = (known.kept.min(kept), known.of.max(of)),
            None => self.left_out.push(LeftOut { what: what.to_owned(), kept, of }),
        }
    }

    pub fn first<T>(&mut self, what: &str, list: &mut Vec<T>, room: usize) {
        self.count(what, room, list.len());
        list.truncate(room);
    }

    /// Keeps the entries at these positions, in the list's order.
    fn only<T>(&mut self, what: &str, list: &mut Vec<T>, positions: &[usize]) {
        let length = list.len();
        keep(list, positions);
        self.count(what, list.len(), length);
    }

    /// Shortens a name that is only read, since some are thousands of characters long.
    fn shorten(&self, name: &mut String) {
        *name = shortened(name, 60 + self.size);
    }
}

fn keep<T>(list: &mut Vec<T>, positions: &[usize]) {
    let mut is_kept = vec![false; list.len()];
    positions.iter().for_each(|&position| is_kept[position] = true);
    let mut is_kept = is_kept.into_iter();
    list.retain(|_| is_kept.next().unwrap_or(false));
}

/// Up to `room` positions at even distances, the last among them.
fn spread(length: usize, room: usize) -> Vec<usize> {
    let (count, last) = (room.min(length) as u64, length.saturating_sub(1) as u64);
    (0..count).map(|step| (last - step * last / (count - 1).max(1)) as usize).collect()
}

/// The positions of the `room` greatest values.
fn greatest(values: &mut dyn Iterator<Item = (usize, f64)>, room: usize) -> Vec<usize> {
    let mut ranked: Vec<_> = values.collect();
    ranked.order_by(|a, b| b.1.total_cmp(&a.1));
    ranked.into_iter().take(room).map(|(position, _)| position).collect()
}

/// To three significant digits, for a curve.
fn rounded(value: f64) -> f64 {
    format!("{value:.2e}").parse().unwrap_or(value)
}

/// A place on a curve that spans `length`, to a thousandth of that or better.
fn rounded_place(place: f64, length: f64) -> f64 {
    let power = (length.max(1e-3) / 1e3).log10().floor() as i32;
    format!("{}e{power}", (place / 10f64.powi(power)).round()).parse().unwrap_or(place)
}

/// How long any text may be at a size.
pub(super) fn text_room(size: usize) -> usize {
    [24, 80, 200].get(size).copied().unwrap_or(600 + size)
}

/// A run with its report, from which each size is cut.
pub(super) struct Original<'a> {
    run: &'a Run,
    summary: RunSummary,
    /// See [`outline::one_of_each_kind`].
    rows_of_kinds: Vec<usize>,
}

pub(super) struct Reduced {
    pub frozen: StoredSummary,
    pub outline: Outline,
}

impl<'a> Original<'a> {
    pub fn new(run: &'a Run, summary: RunSummary) -> Self {
        Self { run, summary, rows_of_kinds: outline::one_of_each_kind(run) }
    }

    /// What `view` has open is kept whatever else is.
    pub fn reduced(&self, size: usize, view: Option<&PageView>) -> Reduced {
        let RunSummary { mut report, selection, left_out } = self.summary.clone();
        let mut cutter = Cutter::new(size, &left_out);
        pauses::cut(&mut report, &mut cutter);
        memory::cut(&mut report, &mut cutter);
        verdict::cut(&mut report, &mut cutter);
        view.inspect(|view| picked::put_back(&mut report, &self.summary.report, view, &mut cutter));

        let longest = std::mem::take(&mut report.pauses.longest_pauses);
        let of_kinds = self.rows_of_kinds.iter().copied().take(cutter.room(8, 8));
        let pauses = longest.iter().map(|pause| pause.index).chain(of_kinds);
        let events = pauses.map(|row| (TrackId::Pauses, row)).chain(view.and_then(|it| it.event));
        let needed: Vec<_> = events.chain(verdict::events(&report)).collect();
        let mut outline = Outline::of(self.run, &selection, &needed, &mut cutter);
        if report.label.take().is_some() && size > 0 {
            outline.run.process = self.run.process.clone();
        }

        let moved = |row: usize| outline.row_of(TrackId::Pauses, row);
        let longest_rows = longest.iter().filter_map(|pause| moved(pause.index)).collect();
        for cycle in &mut report.cycles.cycles {
            let ends = cycle.first_pause.and_then(moved).zip(cycle.last_pause.and_then(moved));
            (cycle.first_pause, cycle.last_pause) = ends.unzip();
        }
        verdict::move_events(&mut report, &outline);
        cutter.left_out.order_by_key(|list| (list.what != "pauses", list.kept == 0));
        let (report, selection, left_out) = match size {
            0 => key_figures(report, selection),
            _ => (report, selection, cutter.left_out),
        };
        Reduced { frozen: StoredSummary { report, selection, left_out, longest_rows }, outline }
    }
}

/// Names what stays, so that no other section, however long, can keep a link from fitting.
fn key_figures(
    report: RunReport,
    mut selection: Selection,
) -> (RunReport, Selection, Vec<LeftOut>) {
    let RunReport { format, runtime, collector, time, heap, native, allocations, .. } = report;
    let mut kept = RunReport {
        format,
        runtime,
        collector,
        time,
        heap,
        native,
        allocations,
        ..RunReport::default()
    };
    kept.pauses.pauses = report.pauses.pauses;
    kept.arenas = report.arenas;
    kept.requests = report.requests;
    selection.hidden_kinds.truncate(2);
    selection.hidden_causes.truncate(2);
    let what = "findings or charts of this run".to_owned();
    (kept, selection, vec![LeftOut { what, kept: 0, of: 1 }])
}

impl StoredSummary {
    /// Completes a stored report and its outline from each other. Absent when they cannot be true.
    pub(super) fn restore(mut self, run: &mut Run) -> Option<RunSummary> {
        let (report, rows) = (&mut self.report, run.pauses().len());
        let pause = |row: usize| (row < rows).then(|| EventReport::of(run, TrackId::Pauses, row));
        let longest_rows = std::mem::take(&mut self.longest_rows).into_iter().take(LONGEST_PAUSES);
        report.pauses.longest_pauses = longest_rows.map(pause).collect::<Option<_>>()?;
        pauses::restore(report);
        memory::restore(report);

        (run.format, run.runtime) = (report.format.clone(), report.runtime);
        run.metadata.collector_name = report.collector.clone();
        run.metadata.version = report.runtime_version.clone();
        report.label = run.label();
        let of_figures = report.time.as_ref().and_then(|time| {
            let zero = Nanos::from_millis_f64(time.wall_zero_ms?);
            Some(WallClock { zero, utc_offset_minutes: time.utc_offset_minutes })
        });
        run.clock.wall = run.clock.wall.or(of_figures);
        if let Some((time, first)) = report.time.as_mut().zip(of_figures) {
            let local_ms = |it: WallClock| {
                it.zero.millis() + 60e3 * f64::from(it.utc_offset_minutes.unwrap_or(0))
            };
            let changes = run.clock.wall_changes.iter();
            time.drifts = changes
                .map(|&(at, wall)| (at.millis(), local_ms(wall) - local_ms(first)))
                .collect();
        }
        report.findings.plan = Plan::of(&report.findings);
        self.is_sound(run).then_some(RunSummary {
            report: self.report,
            selection: self.selection,
            left_out: self.left_out,
        })
    }

    fn is_sound(&self, run: &Run) -> bool {
        let has = |(track, row): (TrackId, usize)| row < run.track(track).len();
        let (cycles, phases) = (&self.report.cycles.cycles, &self.report.phases.phases);
        let slices =
            cycles.iter().flat_map(|cycle| [cycle.first_pause, cycle.last_pause]).flatten();
        slices.map(|row| (TrackId::Pauses, row)).chain(verdict::events(&self.report)).all(has)
            && self.report.findings.findings.len() <= MOST_FINDINGS
            && cycles.iter().all(|cycle| cycle.index < i32::MAX as usize)
            && phases.iter().all(|phase| phase.depth < limits::PHASE_DEPTH)
    }
}
