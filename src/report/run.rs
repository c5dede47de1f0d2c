//! The report of one run: who it was, and a section for each thing it measured.

use super::ReportOptions;
use super::allocations::AllocationSection;
use super::arenas::ArenaSection;
use super::cycles::CycleSection;
use super::findings::FindingSection;
use super::footprint::Footprint;
use super::free_lists::FreeListSection;
use super::heap::HeapSection;
use super::mmu::MmuSection;
use super::native::NativeSection;
use super::pauses::PauseSection;
use super::phases::PhaseSection;
use super::table::{Table, TableId, Unit, col, row};
use crate::analysis::{Selection, View};
use crate::base::json::or_default;
use crate::base::units::MomentFormat;
use crate::base::{Nanos, WallClock, units};
use crate::model::{Effect, Note, Run, Runtime, Setting, Topic, TrackId};
use crate::report::requests::RequestReport;
use jiff::civil::{DateTime, date};
use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::from_slice;
use serde_json::value::RawValue;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
pub(crate) struct RunReport {
    pub format: String,
    #[serde(deserialize_with = "or_default")]
    pub runtime: Runtime,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub collector: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub runtime_version: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub label: Option<String>,
    /// Where it came from, when there are several. Private.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub source: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub time: Option<TimeReport>,
    #[serde(flatten, skip_deserializing)]
    pub findings: FindingSection,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub requests: Option<RequestReport>,
    #[serde(flatten, skip_deserializing)]
    pub pauses: PauseSection,
    #[serde(flatten, skip_deserializing)]
    pub mmu: MmuSection,
    #[serde(flatten, skip_deserializing)]
    pub cycles: CycleSection,
    #[serde(flatten, skip_deserializing)]
    pub phases: PhaseSection,
    #[serde(flatten, skip_deserializing)]
    pub heap: HeapSection,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub footprint: Option<Footprint>,
    #[serde(flatten, skip_deserializing)]
    pub arenas: ArenaSection,
    #[serde(flatten, skip_deserializing)]
    pub free_lists: FreeListSection,
    #[serde(flatten, skip_deserializing)]
    pub native: NativeSection,
    #[serde(flatten, skip_deserializing)]
    pub allocations: AllocationSection,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub settings: Vec<Setting>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub notes: Vec<Note>,
}

/// The time that the figures refer to.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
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
    /// From each moment on, how far the log's stamps are ahead of where `wall_zero_ms` puts them.
    #[serde(skip)]
    pub drifts: Vec<(f64, f64)>,
}

impl RunReport {
    /// The figures alone, without findings.
    #[cfg(test)]
    pub fn of(run: &Run, options: &ReportOptions) -> Self {
        Self::of_view(&View::new(run, &options.selection), options)
    }

    /// For `deserialize_with`. Each section is read from the whole object, since serde would compile
    /// every type below a flattened field a second time.
    pub fn read<'de, D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        let json = <&RawValue>::deserialize(input)?.get().as_bytes();
        let read = || -> serde_json::Result<Self> {
            Ok(Self {
                findings: from_slice(json)?,
                pauses: from_slice(json)?,
                mmu: from_slice(json)?,
                cycles: from_slice(json)?,
                phases: from_slice(json)?,
                heap: from_slice(json)?,
                arenas: from_slice(json)?,
                free_lists: from_slice(json)?,
                native: from_slice(json)?,
                allocations: from_slice(json)?,
                ..from_slice(json)?
            })
        };
        read().map_err(D::Error::custom)
    }

    pub fn of_view(view: &View<'_>, options: &ReportOptions) -> Self {
        let rest = || Self::without_mmu(view);
        let (mmu, rest) = MmuSection::beside(view, &options.mmu_windows_ms, rest);
        Self { mmu, ..rest }
    }

    fn without_mmu(view: &View<'_>) -> Self {
        let run = view.run;
        Self {
            time: TimeReport::of(view),
            pauses: PauseSection::of(view),
            cycles: CycleSection::of(view),
            phases: PhaseSection::of(view),
            heap: HeapSection::of(view),
            arenas: ArenaSection::of(view),
            free_lists: FreeListSection::of(view),
            native: NativeSection::of(view),
            allocations: AllocationSection::of(view),
            settings: run.metadata.settings.clone(),
            notes: notes(view),
            ..Self::heading_of(run)
        }
    }

    /// Who the whole run was and when, without any section. It costs next to nothing.
    pub fn heading_of(run: &Run) -> Self {
        Self {
            format: run.format.clone(),
            runtime: run.runtime,
            collector: run.metadata.collector_name.clone(),
            runtime_version: run.metadata.version.clone(),
            label: run.label(),
            source: run.process.source_name(),
            time: TimeReport::of(&View::new(run, &Selection::default())),
            ..Self::default()
        }
    }

    /// Every table of the run, in reading order.
    pub fn tables(&self) -> Vec<Table> {
        let sections = [
            self.findings.tables(),
            self.requests.as_ref().map(RequestReport::tables).unwrap_or_default(),
            self.pauses.tables(),
            self.mmu.tables(),
            self.heap.tables(),
            self.cycles.tables(),
            self.phases.tables(),
            self.footprint.as_ref().map(Footprint::tables).unwrap_or_default(),
            self.arenas.tables(),
            self.free_lists.tables(),
            self.native.tables(),
            self.allocations.tables(),
            vec![self.setting_table()],
        ];
        sections.into_iter().flatten().filter(|table| !table.rows.is_empty()).collect()
    }

    fn setting_table(&self) -> Table {
        let rows = self.settings.iter().map(|it| row![&it.name, &it.value]);
        Table::new(
            TableId::Settings,
            "Settings",
            &[col("Setting", Unit::Text), col("Value", Unit::Text)],
            rows,
        )
    }

    pub fn mmu_is_upper_bound(&self) -> bool {
        self.notes.iter().any(|note| note.effect == Some(Effect::MmuIsUpperBound))
    }

    /// `HotSpot 17.0.15, G1, pid 812`.
    pub fn title(&self) -> String {
        let runtime = match (self.runtime, &self.runtime_version) {
            (Runtime::Custom | Runtime::Native, _) if self.label.is_some() => None,
            (runtime, Some(version)) => Some(format!("{} {version}", runtime.name())),
            (runtime, None) => Some(runtime.name().to_owned()),
        };
        let is_in_label =
            |source: &String| self.label.as_ref().is_some_and(|it| it.contains(source));
        let source = self.source.clone().filter(|source| !is_in_label(source));
        let parts = [runtime, self.collector.clone(), source, self.label.clone()];
        parts.into_iter().flatten().collect::<Vec<_>>().join(", ")
    }
}

impl TimeReport {
    fn of(view: &View<'_>) -> Option<Self> {
        let span = view.span()?;
        // The clock times of a range are then those that the log prints in it.
        let wall = view.run.clock.wall_at(span.start);
        let local_ms =
            |it: WallClock| it.zero.millis() + 60e3 * f64::from(it.utc_offset_minutes.unwrap_or(0));
        Some(Self {
            start_ms: span.start.millis(),
            end_ms: span.end.millis(),
            running_ms: view.running_time()?.millis(),
            wall_zero_ms: wall.map(|wall| wall.zero.millis()),
            utc_offset_minutes: wall.and_then(|wall| wall.utc_offset_minutes),
            drifts: wall.map_or_else(Vec::new, |first| {
                let clock = &view.run.clock;
                let from_launch = clock.span.zip(clock.wall).map(|(span, wall)| (span.start, wall));
                let earlier = from_launch.filter(|&(_, wall)| wall != first);
                let changes = earlier.iter().chain(&clock.wall_changes);
                changes.map(|&(at, wall)| (at.millis(), local_ms(wall) - local_ms(first))).collect()
            }),
        })
    }

    /// The moment that `moment_format` prints as the log stamped `moment_ms`.
    pub fn as_stamped(&self, moment_ms: f64) -> f64 {
        let passed = self.drifts.partition_point(|&(at, _)| at <= moment_ms);
        moment_ms + self.drifts[..passed].last().map_or(0.0, |&(_, drift)| drift)
    }

    /// With the date when the run has one and is long enough to need it.
    pub fn moment_format(&self) -> MomentFormat {
        let offset_ms = 60e3 * f64::from(self.utc_offset_minutes.unwrap_or(0));
        let has_date = self.clock_at(self.start_ms).is_some_and(|at| at.year() > 1970);
        let shows_date = has_date && self.end_ms - self.start_ms >= 86_400e3;
        MomentFormat { local_zero_ms: self.wall_zero_ms.map(|zero| zero + offset_ms), shows_date }
    }

    /// What a clock in the trace's zone showed at a moment. Absent without a wall clock.
    pub fn clock_at(&self, moment_ms: f64) -> Option<DateTime> {
        let offset_ms = 60e3 * f64::from(self.utc_offset_minutes.unwrap_or(0));
        let local_ms = (self.wall_zero_ms? + moment_ms + offset_ms).round() as i64;
        date(1970, 1, 1)
            .at(0, 0, 0, 0)
            .checked_add(jiff::SignedDuration::from_millis(local_ms))
            .ok()
    }
}

/// What the selection did to the figures, then the run's own notes.
fn notes(view: &View<'_>) -> Vec<Note> {
    let mut notes: Vec<_> =
        range_remark(view).map(|text| Note::new(Topic::Run, text)).into_iter().collect();
    let others = [
        (TrackId::Stalls, "allocation stalls", view.selection.count_stalls),
        (TrackId::Safepoints, "safepoints that are not GC", view.selection.count_safepoints),
    ];
    for (_, name, is_counted) in others.into_iter().filter(|other| !view.rows(other.0).is_empty()) {
        let note = match is_counted {
            true => Note::new(Topic::Mmu, format!("MMU counts {name}.")),
            false => Note::mmu_bound(format!("MMU leaves out {name}, so it is an upper bound.")),
        };
        notes.extend(view.span().filter(|_| !view.run.omits_collections()).map(|_| note));
    }
    notes.extend(AllocationSection::range_note(view));
    notes.extend_from_slice(&view.run.notes);
    notes
}

fn range_remark(view: &View<'_>) -> Option<String> {
    view.selection.from_ms.or(view.selection.to_ms)?;
    let Some((range, whole)) = view.range.zip(view.run.clock.span) else {
        return Some("This run has no timestamps, so the range does not apply to it.".to_owned());
    };
    if range.start > whole.end || range.end <= whole.start {
        let [start, end] = [whole.start, whole.end].map(Nanos::millis).map(units::duration);
        return Some(format!(
            "The range is empty: the run goes from {start} to {end} on its own clock."
        ));
    }
    (view.run.records_pauses && view.rows(TrackId::Pauses).is_empty())
        .then(|| "No pause starts in the range.".to_owned())
}
