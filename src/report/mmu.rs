//! Minimum mutator utilization at chosen windows, and as a curve.

use super::table::{Table, Unit, row};
use crate::analysis::View;
use crate::analysis::assists::Losses;
use crate::analysis::mmu::{Stops, Window, side_by_side};
use crate::base::Nanos;
use crate::model::TrackId;
use crate::report::table::{TableId, col};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
pub(crate) struct MmuSection {
    /// One point for each window asked for.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub mmu: Vec<MmuPoint>,
    /// Windows spread on a log scale up to the length of the run, each point exact.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub mmu_curve: Vec<MmuPoint>,
}

/// A window longer than the run has its length alone.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub(crate) struct MmuPoint {
    pub window_ms: f64,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub utilization: Option<f64>,
    /// Where one worst window starts.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub start_ms: Option<f64>,
    /// With Go's mark assists too, each as one processor's share.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub with_assists: Option<f64>,
}

pub(crate) fn worst_window_table(windows: &[MmuPoint]) -> Table {
    let columns = [
        col("Starts at", Unit::Moment),
        col("Left to the program", Unit::Share),
        col("Stopped", Unit::Millis).bar(),
    ];
    let stopped_ms = |it: &MmuPoint| it.utilization.map(|left| (1.0 - left) * it.window_ms);
    Table::new(
        TableId::Other,
        "Worst windows",
        &columns,
        windows.iter().map(|it| row![it.start_ms, it.utilization, stopped_ms(it)]),
    )
}

impl MmuSection {
    /// The section, and what `meanwhile` gives, which may run at the same time.
    pub fn beside<T>(
        view: &View<'_>,
        windows_ms: &[f64],
        meanwhile: impl FnOnce() -> T,
    ) -> (Self, T) {
        // For the benchmark alone, and no part of the command's interface.
        #[cfg(feature = "cli")]
        if std::env::var_os("GCLENS_INTERNAL_TIME_MMU").is_some() {
            let start = std::time::Instant::now();
            let section = Self::of(view, windows_ms);
            eprintln!("{}", start.elapsed().as_secs_f64() * 1e3);
            return (section, meanwhile());
        }
        let (run, selection) = (view.run, view.selection);
        let section = || Self::of(&View::new(run, selection), windows_ms);
        side_by_side(view.rows(TrackId::Pauses).len(), section, meanwhile)
    }

    pub fn of(view: &View<'_>, windows_ms: &[f64]) -> Self {
        let Some(stops) = Stops::of(view) else { return Self::default() };
        let counts_more = view.selection.count_stalls || view.selection.count_safepoints;
        let losses = Losses::of(view).filter(|_| !counts_more);
        let point = |window_ms: f64, worst: Option<Window>| MmuPoint {
            window_ms,
            utilization: worst.map(|worst| worst.utilization),
            start_ms: worst.map(|worst| worst.start.millis()),
            with_assists: worst
                .and(losses.as_ref())
                .and_then(|it| it.least_utilization(Nanos::from_millis_f64(window_ms))),
        };
        let lengths = stops.curve_lengths();
        let curve = lengths.iter().zip(stops.curve(&lengths));
        let mmu_curve: Vec<_> =
            curve.map(|(length, worst)| point(length.millis(), worst)).collect();
        let asked = |&ms: &f64| match mmu_curve.iter().find(|known| known.window_ms == ms) {
            Some(known) => known.clone(),
            None => point(ms, stops.worst_window(Nanos::from_millis_f64(ms))),
        };
        Self { mmu: windows_ms.iter().map(asked).collect(), mmu_curve }
    }

    /// `percentiles` has some windows, each with what 99.9%, 99% and 95% of them reach.
    pub fn curve_table(&self, percentiles: &[(f64, [f64; 3])]) -> Table {
        let shares = ["Minimum", "99.9%", "99%", "95%"].map(|title| col(title, Unit::Share));
        let columns =
            [&[col("Window", Unit::Millis)][..], &shares, &[col("Worst starts at", Unit::Moment)]]
                .concat();
        let rows = self.mmu_curve.iter().map(|point| {
            let reached = percentiles
                .iter()
                .find(|it| it.0 == point.window_ms)
                .map_or([None; 3], |it| it.1.map(Some));
            row![point.window_ms, point.utilization].and(reached).and([point.start_ms])
        });
        with_assists(Table::new(TableId::Other, "MMU", &columns, rows), self.mmu_curve.iter())
    }

    pub fn tables(&self) -> Vec<Table> {
        let columns =
            [col("Window", Unit::Millis), col("MMU", Unit::Share), col("Worst at", Unit::Moment)];
        let known = self.mmu.iter().filter(|point| point.utilization.is_some());
        let rows =
            known.clone().map(|point| row![point.window_ms, point.utilization, point.start_ms]);
        let title = "MMU: the least share of any window left to the program";
        vec![with_assists(Table::new(TableId::Mmu, title, &columns, rows), known)]
    }
}

/// Adds that column where the rows' points have it.
fn with_assists<'a>(mut table: Table, points: impl Iterator<Item = &'a MmuPoint> + Clone) -> Table {
    if points.clone().any(|point| point.with_assists.is_some()) {
        table.columns.push(col("With assists", Unit::Share));
        table
            .rows
            .iter_mut()
            .zip(points)
            .for_each(|(row, it)| row.cells.push(it.with_assists.into()));
    }
    table
}
