//! The report of one run: who it was, and a section for each thing it measured.

use super::ReportOptions;
use super::allocations::AllocationSection;
use super::arenas::ArenaSection;
use super::cycles::CycleSection;
use super::free_lists::FreeListSection;
use super::heap::HeapSection;
use super::mmu::MmuSection;
use super::native::NativeSection;
use super::pauses::PauseSection;
use super::phases::PhaseSection;
use super::table::Table;
use crate::analysis::View;
use crate::model::{Note, Run, Runtime, Setting};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct RunReport {
    pub format: String,
    pub runtime: Runtime,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub collector: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub runtime_version: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub label: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub time: Option<TimeReport>,
    #[serde(flatten)]
    pub pauses: PauseSection,
    #[serde(flatten)]
    pub mmu: MmuSection,
    #[serde(flatten)]
    pub cycles: CycleSection,
    #[serde(flatten)]
    pub phases: PhaseSection,
    #[serde(flatten)]
    pub heap: HeapSection,
    #[serde(flatten)]
    pub arenas: ArenaSection,
    #[serde(flatten)]
    pub free_lists: FreeListSection,
    #[serde(flatten)]
    pub native: NativeSection,
    #[serde(flatten)]
    pub allocations: AllocationSection,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub settings: Vec<Setting>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub notes: Vec<Note>,
}

/// The time that the figures refer to.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct TimeReport {
    pub start_ms: f64,
    pub end_ms: f64,
    /// Without gaps between files.
    pub running_ms: f64,
    /// Moment zero, counted from 1970.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub wall_zero_ms: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub utc_offset_minutes: Option<i32>,
}

impl RunReport {
    pub fn of(run: &Run, options: &ReportOptions) -> Self {
        let view = View::new(run, &options.selection);
        Self {
            format: run.format.clone(),
            runtime: run.runtime,
            collector: run.about.collector.clone(),
            runtime_version: run.about.version.clone(),
            label: run.about.label.clone(),
            time: TimeReport::of(&view),
            pauses: PauseSection::of(&view),
            mmu: MmuSection::of(&view, &options.mmu_windows_ms),
            cycles: CycleSection::of(&view),
            phases: PhaseSection::of(&view),
            heap: HeapSection::of(&view),
            arenas: ArenaSection::of(&view),
            free_lists: FreeListSection::of(&view),
            native: NativeSection::of(&view),
            allocations: AllocationSection::of(&view),
            settings: run.about.settings.clone(),
            notes: run.notes.clone(),
        }
    }

    /// Every table of the run, in reading order.
    pub fn tables(&self) -> Vec<Table> {
        let sections = [
            self.pauses.tables(),
            self.mmu.tables(),
            self.heap.tables(),
            self.cycles.tables(),
            self.phases.tables(),
            self.arenas.tables(),
            self.free_lists.tables(),
            self.native.tables(),
            self.allocations.tables(),
        ];
        sections.into_iter().flatten().filter(|table| !table.rows.is_empty()).collect()
    }

    /// `HotSpot 17.0.15, G1, pid 812`.
    pub fn title(&self) -> String {
        let runtime = match (self.runtime, &self.runtime_version) {
            (Runtime::Custom | Runtime::Native, _) if self.label.is_some() => None,
            (runtime, Some(version)) => Some(format!("{} {version}", runtime.name())),
            (runtime, None) => Some(runtime.name().to_owned()),
        };
        let parts = [runtime, self.collector.clone(), self.label.clone()];
        parts.into_iter().flatten().collect::<Vec<_>>().join(", ")
    }
}

impl TimeReport {
    fn of(view: &View<'_>) -> Option<Self> {
        let (span, wall) = (view.span()?, view.run.clock.wall);
        Some(Self {
            start_ms: span.start.millis(),
            end_ms: span.end.millis(),
            running_ms: view.running_time()?.millis(),
            wall_zero_ms: wall.map(|wall| wall.zero.millis()),
            utc_offset_minutes: wall.and_then(|wall| wall.utc_offset_minutes),
        })
    }
}
