//! The key figures, which the page and the terminal lead with.

mod terms;

use super::requests::RequestReport;
use crate::analysis::View;
use crate::base::text::{capitalized, shortened};
use crate::model::Topic;
use crate::model::allocations::Accuracy;
use crate::model::arenas::Arenas;
use crate::report::RunReport;
use crate::report::allocations::{AllocationReport, Measure};
use crate::report::arenas::{gauge_meaning, gauge_title};
use crate::report::free_lists::readings::{KnownPool, pools_of};
use crate::report::native::NativeSection;
use crate::report::table::{Cell, Column, Unit, col};
use serde::Serialize;
pub(crate) use terms::ArenaTerms;

const ARENA_PEAK: &str = "arena_totals.peak_bytes";
const LAST_SNAPSHOT: &str = "In the last snapshot";

/// One that the selection lacks is listed too, so that the page can keep its place.
#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub(crate) struct KeyFigure {
    /// Of its value in the run's report: `pauses.count`.
    path: String,
    pub label: String,
    hint: Option<&'static str>,
    value: Option<f64>,
    pub text: Option<String>,
    /// A range is set, and this figure cannot follow it.
    pub covers_whole_run: bool,
}

#[derive(Default)]
struct Figures(Vec<KeyFigure>);

/// What the trace gives without times, or only as sums over the run.
pub(crate) fn uncut(view: &View<'_>) -> Vec<Topic> {
    let run = view.run;
    let is_untimed = |arenas: &Arenas| arenas.snapshots.iter().all(|it| it.time.is_none());
    let topics = [
        (Topic::Arenas, run.arenas.as_ref().is_some_and(is_untimed)),
        (Topic::FreeLists, run.free_lists.iter().any(|it| it.time.is_none())),
        (Topic::Native, run.native.iter().any(|it| it.at.is_none())),
        (Topic::Allocations, run.allocations.is_some()),
    ];
    topics.into_iter().filter(|it| it.1 && view.range.is_some()).map(|it| it.0).collect()
}

pub(crate) fn of(
    report: &RunReport,
    terms: &ArenaTerms,
    pools: &[KnownPool],
    uncut: &[Topic],
) -> Vec<KeyFigure> {
    let mut figures = Figures::default();
    figures.add_collector(report);
    let totals_follow = report.allocations.allocations.iter().any(|it| it.follows_range);
    let mut add = |topic, add_figures: &dyn Fn(&mut Figures)| {
        let first = figures.0.len();
        add_figures(&mut figures);
        for figure in &mut figures.0[first..] {
            // The peak comes from the usage over time.
            figure.covers_whole_run = uncut.contains(&topic)
                && figure.path != ARENA_PEAK
                && !(totals_follow && figure.path.starts_with("allocations.total_"));
        }
    };
    add(Topic::Arenas, &|to| to.add_arenas(report, terms));
    add(Topic::FreeLists, &|to| to.add_pool(report, pools).unwrap_or(()));
    add(Topic::Native, &|to| to.add_native(&report.native));
    add(Topic::Allocations, &|to| {
        report.allocations.allocations.iter().for_each(|it| to.add_allocations(it))
    });
    figures.0
}

pub(crate) fn of_requests(report: &RequestReport) -> Vec<KeyFigure> {
    let (mut figures, table) = (Figures::default(), report.figure_table());
    for (at, (name, column)) in RequestReport::FIGURES.into_iter().zip(table.columns).enumerate() {
        let value = table.rows.first().and_then(|row| row.cells[at].number());
        figures.add(&format!("requests.{name}"), column, value);
    }
    figures.0
}

impl Figures {
    fn add(
        &mut self,
        path: &str,
        Column { title, unit, hint, mark, .. }: Column,
        value: impl Into<Cell>,
    ) {
        let value = value.into().number();
        let text = value.map(|value| format!("{mark}{}", unit.format(value)));
        self.0.push(KeyFigure {
            path: path.to_owned(),
            label: title,
            hint,
            value,
            text,
            covers_whole_run: false,
        });
    }

    fn add_collector(&mut self, report: &RunReport) {
        let (pauses, heap) = (report.pauses.pauses.as_ref(), report.heap.heap.as_ref());
        let stats = pauses.cloned().unwrap_or_default();
        let rate = |title| Column {
            mark: "≈ ",
            ..col(title, Unit::BytesPerSecond).hint("An estimate from the sizes around collections")
        };
        self.add(
            "pauses.count",
            col("Pauses", Unit::Count).hint("Times the collector stopped the program"),
            stats.count,
        );
        self.add("pauses.total_ms", col("Time paused", Unit::Millis), pauses.map(|it| it.total_ms));
        self.add(
            "pauses.share",
            col("Share of time", Unit::Share).hint("Time paused against running time"),
            stats.share,
        );
        self.add("pauses.p50_ms", col("Median", Unit::Millis), stats.p50_ms);
        self.add(
            "pauses.p99_ms",
            col("p99", Unit::Millis).hint("99% of pauses are this long or shorter"),
            stats.p99_ms,
        );
        self.add("pauses.max_ms", col("Longest", Unit::Millis), stats.max_ms);
        let stall =
            col("Longest stall", Unit::Millis).hint("One thread waiting for memory; no pause");
        self.add("stalls.max_ms", stall, report.pauses.stalls.as_ref().map(|it| it.max_ms));
        self.add("heap.peak_used_bytes", size("Peak heap"), heap.map(|it| it.peak_used_bytes));
        self.add("heap.last_used_bytes", size("After last GC"), heap.map(|it| it.last_used_bytes));
        self.add(
            "heap.allocation_bytes_per_s",
            rate("Allocation"),
            heap.map(|it| it.allocation_bytes_per_s),
        );
        self.add(
            "heap.promotion_bytes_per_s",
            rate("Promotion"),
            heap.map(|it| it.promotion_bytes_per_s),
        );
    }

    /// An allocator's own totals stand in for the arenas'. Beside pauses, only two are shown.
    fn add_arenas(&mut self, report: &RunReport, ArenaTerms { title, many, .. }: &ArenaTerms) {
        for (&gauge, &bytes) in &report.arenas.allocator {
            let path =
                format!("allocator.{}", serde_json::json!(gauge).as_str().unwrap_or_default());
            self.add(
                &path,
                Column { hint: gauge_meaning(gauge), ..size(&capitalized(gauge_title(gauge))) },
                bytes,
            );
        }
        if !report.arenas.allocator.is_empty() {
            return;
        }
        let (totals, has_room) = (
            report.arenas.arena_totals.clone().unwrap_or_default(),
            report.pauses.pauses.is_none(),
        );
        if has_room {
            self.add(
                "arena_totals.count",
                col(title, Unit::Count).hint("Every one that began"),
                totals.count,
            );
            self.add(
                "arena_totals.allocated_bytes",
                size("Allocated in all"),
                totals.allocated_bytes,
            );
            self.add(
                "arena_totals.live_count",
                col(&format!("Live {many}"), Unit::Count),
                totals.live_count,
            );
        }
        self.add("arena_totals.live_bytes", size(&format!("In live {many}")), totals.live_bytes);
        self.add(ARENA_PEAK, size(&format!("Peak in {many}")), totals.peak_bytes);
        if let Some(recycler) = report.arenas.recycler.filter(|_| has_room) {
            self.add(
                "recycler.request_bytes",
                size("Asked of the recycler"),
                recycler.request_bytes,
            );
        }
    }

    /// The one that had the most holes, in the last selected snapshot that has it.
    fn add_pool(&mut self, report: &RunReport, pools: &[KnownPool]) -> Option<()> {
        let key = &pools.iter().rev().max_by_key(|pool| pool.most_holes)?.key;
        let mut snapshots = report.free_lists.free_lists.iter().enumerate().rev();
        let (at, snapshot, pool) =
            snapshots.find_map(|(at, it)| Some((at, it, &pools_of(it, Some(key))?[0])))?;
        let place = snapshot.pools.iter().position(|it| std::ptr::eq(it, pool))?;
        let path = format!("free_lists.{at}.pools.{place}");
        let name = if pools.len() > 1 {
            format!(" in {}", shortened(&pool.name, 16))
        } else {
            String::new()
        };
        let bound = if pool.largest_is_lower_bound { ", at least" } else { "" };
        self.add(
            &format!("{path}.holes"),
            col(&format!("Holes{name}"), Unit::Count).hint(LAST_SNAPSHOT),
            pool.holes,
        );
        self.add(
            &format!("{path}.largest_bytes"),
            size(&format!("Largest hole{name}{bound}")).hint(LAST_SNAPSHOT),
            pool.largest_bytes,
        );
        Some(())
    }

    fn add_native(&mut self, NativeSection { native, native_growth, .. }: &NativeSection) {
        let (last, total) = (native.len().saturating_sub(1), native.last().and_then(|it| it.total));
        let mut sizes =
            native.iter().flat_map(|it| it.tags.iter().map(|tag| tag.size).chain(it.total));
        self.add(
            &format!("native.{last}.committed_bytes"),
            size("Native committed").hint(LAST_SNAPSHOT),
            total.map(|it| it.committed_bytes),
        );
        if sizes.any(|size| size.reserved_bytes != size.committed_bytes) {
            self.add(
                &format!("native.{last}.reserved_bytes"),
                size("Native reserved").hint(LAST_SNAPSHOT),
                total.map(|it| it.reserved_bytes),
            );
        }
        if let Some(tag) = native_growth.first().filter(|tag| tag.growth_bytes > 0) {
            self.add(
                "native_growth.0.growth_bytes",
                size(&format!("Grew most: {}", shortened(&tag.name, 40))),
                tag.growth_bytes,
            );
        }
    }

    fn add_allocations(&mut self, profile: &AllocationReport) {
        for measure in Measure::ALL {
            let mut column = Column { title: measure.title(), ..measure.column(profile.accuracy) };
            if profile.accuracy == Some(Accuracy::LowerBound) {
                (column.title, column.mark) = (column.title + ", at least", "");
            }
            let path =
                format!("allocations.{}", serde_json::json!(measure).as_str().unwrap_or_default());
            self.add(&path, column, measure.of(&profile.figures));
        }
        self.add(
            "allocations.site_count",
            col("Sites", Unit::Count).hint("Distinct stacks that allocated"),
            profile.site_count,
        );
        self.add(
            "allocations.write_after_free_count",
            col("Writes after free", Unit::Count),
            profile.write_after_free_count,
        );
    }
}

fn size(title: &str) -> Column {
    col(title, Unit::Bytes)
}
