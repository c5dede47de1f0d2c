//! The `cycles` section: major collections, each with what SpiderMonkey's telemetry would show.

use super::moment::slowest_phase;
use super::table::{Cell, Table, Unit, row};
use crate::analysis::cycles::{self, CycleView};
use crate::analysis::{View, phases};
use crate::base::order::Order;
use crate::base::{Nanos, units};
use crate::model::cycle::Cycle;
use crate::model::{PhaseRoles, Phases, Run, TrackId};
use crate::report::table::{TableId, col};
use serde::{Deserialize, Serialize};

const STEPS: [PhaseRoles; 4] = [
    PhaseRoles::CYCLE_MARK,
    PhaseRoles::CYCLE_SWEEP,
    PhaseRoles::CYCLE_ROOTS,
    PhaseRoles::CYCLE_GRAY,
];

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
pub(crate) struct CycleSection {
    /// Those that have a selected slice, in order.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub cycles: Vec<CycleReport>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
pub(crate) struct CycleReport {
    /// Its position among the run's cycles.
    pub index: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub start_ms: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub end_ms: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    /// The index of its first slice among the run's pauses. Minor GCs may lie between slices.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub first_pause: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub last_pause: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub slices: Option<u64>,
    pub total_ms: f64,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub max_pause_ms: Option<f64>,
    /// The phase with the most self time in its longest slice, and that time.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub slowest_phase: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub slowest_phase_ms: Option<f64>,
    /// Recomputed from the slices, from 0 to 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mmu_20ms: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mmu_50ms: Option<f64>,
    /// As the engine printed it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reported_mmu_20ms: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reported_mmu_50ms: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mark_ms: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sweep_ms: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mark_roots_ms: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mark_gray_ms: Option<f64>,
    /// Sweeping, over the strongly connected components of zones.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub scc_total_ms: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub scc_max_ms: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub all_zones: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub zones_collected: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub zones: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub compartments: Option<u32>,
    /// Present when the cycle had to finish in one go; `unknown` when the trace does not say why.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub nonincremental_reason: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub resets: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub minor_gcs: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub chunks_added: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub chunks_removed: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub heap_before_bytes: Option<i64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub heap_after_bytes: Option<i64>,
    /// The trace or the selection leaves some of its slices out.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub partial: bool,
}

impl CycleSection {
    pub fn of(view: &View<'_>) -> Self {
        if view.run.cycles.is_empty() {
            return Self::default();
        }

        let report = |part| CycleReport::of(&part, view.run);
        Self { cycles: cycles::selected(view).map(report).collect() }
    }

    pub fn tables(&self) -> Vec<Table> {
        let columns = [
            col("Cycle", Unit::Ordinal),
            col("Start", Unit::Moment),
            col("Reason", Unit::Text),
            col("Slices", Unit::Count),
            col("Total", Unit::Millis).bar(),
            col("Longest", Unit::Millis),
            col("MMU 20 ms", Unit::Share).detail().worst_low(),
            col("Reported 20 ms", Unit::Share).data(),
            col("MMU 50 ms", Unit::Share).worst_low(),
            col("Reported 50 ms", Unit::Share).data(),
            col("Mark", Unit::Millis),
            col("Sweep", Unit::Millis),
            col("Slowest phase", Unit::Text).hint("In the longest slice").detail(),
            col("Notes", Unit::Text),
        ];
        let mut ranked: Vec<_> = self.cycles.iter().collect();
        ranked.order_by(|a, b| b.total_ms.total_cmp(&a.total_ms));
        let rows = ranked.into_iter().map(|cycle| {
            row![
                // People count from 1. CSV has the index, as JSON does.
                Cell::Worded(cycle.index as f64, (cycle.index + 1).to_string()),
                cycle.start_ms,
                cycle.reason.as_ref(),
                cycle.slices,
                cycle.total_ms,
                cycle.max_pause_ms,
                cycle.mmu_20ms,
                cycle.reported_mmu_20ms,
                cycle.mmu_50ms.or(cycle.reported_mmu_50ms),
                cycle.reported_mmu_50ms,
                cycle.mark_ms,
                cycle.sweep_ms,
                cycle.slowest_phase.as_ref().and_then(|path| path.rsplit(Phases::SEPARATOR).next()),
                cycle.remarks(),
            ]
            .key(cycle.index)
        });
        vec![Table::new(TableId::Cycles, "Major collections, by pause time", &columns, rows)]
    }
}

impl CycleReport {
    fn of(part: &CycleView<'_>, run: &Run) -> Self {
        let slowest = part.longest_slice().and_then(|row| slowest_phase(run, row));
        let (cycle, millis) = (part.cycle, |time: Option<Nanos>| time.map(Nanos::millis));
        let [mark_ms, sweep_ms, mark_roots_ms, mark_gray_ms] = part.times_in(STEPS).map(millis);
        Self {
            index: part.index,
            start_ms: millis(part.start()),
            end_ms: millis(part.end()),
            reason: cycle.reason.clone(),
            first_pause: part.pauses.first().copied(),
            last_pause: part.pauses.last().copied(),
            slices: part.slices(),
            total_ms: part.total().millis(),
            max_pause_ms: millis(part.longest()),
            slowest_phase_ms: slowest.as_ref().map(|it| it.1.millis()),
            slowest_phase: slowest.map(|it| it.0),
            mmu_20ms: part.mmu(Nanos::from_millis(20)),
            mmu_50ms: part.mmu(Nanos::from_millis(50)),
            reported_mmu_20ms: part.reported().mmu_20ms,
            reported_mmu_50ms: part.reported().mmu_50ms,
            mark_ms,
            sweep_ms,
            mark_roots_ms,
            mark_gray_ms,
            scc_total_ms: millis(cycle.scc_total),
            scc_max_ms: millis(cycle.scc_longest),
            all_zones: cycle.collected_all_zones(),
            zones_collected: cycle.zones_collected,
            zones: cycle.zones,
            compartments: cycle.compartments,
            nonincremental_reason: cycle
                .nonincremental
                .as_deref()
                .map(Cycle::or_unknown)
                .map(Into::into),
            resets: cycle.resets,
            minor_gcs: cycle.minor_gcs,
            chunks_added: cycle.chunks_added,
            chunks_removed: cycle.chunks_removed,
            heap_before_bytes: cycle.heap_before_bytes,
            heap_after_bytes: cycle.heap_after_bytes,
            partial: cycle.is_partial || !part.is_whole,
        }
    }

    /// Which phase made its worst slice.
    pub fn answer(&self) -> String {
        let Some(longest) = self.max_pause_ms.map(units::duration) else {
            return "The trace does not time this cycle's slices.".to_owned();
        };
        let slice = if self.slices == Some(1) { "only" } else { "longest" };
        match self.slowest_phase.as_ref().zip(self.slowest_phase_ms.map(units::duration)) {
            Some((phase, time)) => {
                format!("{phase} took {time} of the {longest} of its {slice} slice.")
            }
            None => format!(
                "Its {slice} slice took {longest}. The trace gives no phases for that slice."
            ),
        }
    }

    fn remarks(&self) -> String {
        let facts = [
            (self.nonincremental_reason.is_some(), "non-incremental"),
            (self.resets.is_some_and(|resets| resets > 0), "reset"),
            (self.all_zones == Some(false), "some zones"),
            (self.partial, "partial"),
        ];
        let that_hold = facts.into_iter().filter_map(|(holds, remark)| holds.then_some(remark));
        that_hold.collect::<Vec<_>>().join(", ")
    }
}

/// The phases of one cycle by self time, those of its longest slice first.
pub(crate) fn phase_table(view: &View<'_>, index: usize) -> Option<Table> {
    let (run, part) = (view.run, cycles::selected(view).find(|it| it.index == index)?);
    let in_slice = part.longest_slice().map(|row| phases::of_event(run, TrackId::Pauses, row));
    let in_slice = in_slice.unwrap_or_default();
    let own = |id| in_slice.iter().find(|it| it.0 == id).and_then(|it| Some(it.1?.own));
    let all = phases::of_times(&run.phases, &mut part.phases()).into_iter();
    let in_pauses = all.filter(|&(id, _)| !run.phases[id].outside_pauses);
    let mut timed: Vec<_> =
        in_pauses.filter_map(|(id, time)| Some((id, own(id), time?.own))).collect();
    timed.order_by_key(|&(_, in_slice, in_cycle)| std::cmp::Reverse((in_slice, in_cycle)));
    let columns = [
        col("Phase", Unit::Text),
        col("In the longest slice", Unit::Millis).hint("Without the phases inside it").bar(),
        col("In the cycle", Unit::Millis),
    ];
    let rows = timed.into_iter().map(|(id, in_slice, in_cycle)| {
        row![run.phases.path(id), in_slice.map(Nanos::millis), in_cycle.millis()]
    });
    Some(Table::new(TableId::Other, "Phases of the cycle", &columns, rows))
}
