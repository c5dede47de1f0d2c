//! One heap over one lifetime.

use super::allocations::Allocations;
use super::arenas::{ArenaKind, Arenas};
use super::cycle::Cycle;
use super::free_lists::FreeListSnapshot;
use super::native::NativeSnapshot;
use super::suspects::Suspect;
use super::{
    Class, ClassId, Classes, Clock, Collector, Event, FileId, Phase, PhaseId, Phases, Process,
    Source, Track,
};
use crate::base::wire::{Decode, Encode};
use crate::base::{Interval, Nanos};
use crate::model::limits;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, Encode, Decode)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub(crate) enum Runtime {
    HotSpot,
    OpenJ9,
    SpiderMonkey,
    V8,
    Go,
    #[serde(rename = ".NET")]
    DotNet,
    /// ART, and Dalvik before it.
    Android,
    ChakraCore,
    #[serde(rename = "MMgc")]
    Mmgc,
    /// A native allocator or heap profiler.
    Native,
    /// Whatever wrote an event stream.
    #[default]
    Custom,
}

impl Runtime {
    pub fn name(self) -> &'static str {
        match self {
            Self::HotSpot => "HotSpot",
            Self::OpenJ9 => "OpenJ9",
            Self::SpiderMonkey => "SpiderMonkey",
            Self::V8 => "V8",
            Self::Go => "Go",
            Self::DotNet => ".NET",
            Self::Android => "Android",
            Self::ChakraCore => "ChakraCore",
            Self::Mmgc => "MMgc",
            Self::Native => "Native",
            Self::Custom => "Custom",
        }
    }
}

/// What the trace says of the process.
#[derive(Clone, Debug, Default, PartialEq, Hash, Encode, Decode)]
pub(crate) struct Metadata {
    pub collector: Collector,
    /// In the runtime's words.
    pub collector_name: Option<String>,
    /// The runtime's version as it prints it: `17.0.15+6`.
    pub version: Option<String>,
    /// The newest major version that can have written the trace, where its format sets one.
    pub newest_release: Option<u32>,
    /// Processors that the runtime may use.
    pub cpus: Option<u32>,
    /// The host's memory or the container's limit.
    pub memory_bytes: Option<u64>,
    /// What the heap may grow to.
    pub max_heap_bytes: Option<u64>,
    pub pause_goal: Option<Nanos>,
    /// The trace begins with the process, so its first part is warm-up.
    pub from_process_start: bool,
    /// Each page of the heap is mapped three times, and RSS counts every mapping.
    pub maps_heap_thrice: bool,
    /// The program named its memory files itself, perhaps by their paths.
    pub has_private_file_names: bool,
    pub arena_kind: ArenaKind,
    pub settings: Vec<Setting>,
}

/// A flag or a fact from the trace's header.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Hash, Encode, Decode)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub(crate) struct Setting {
    pub name: String,
    pub value: String,
    /// From a command line, or a host name or path: left out of what is shared unless asked for.
    pub private: bool,
    /// It repeats what the run says elsewhere, or differs in every run.
    #[serde(skip)]
    pub is_incidental: bool,
}

impl Setting {
    pub fn new(name: &str, value: &str, private: bool) -> Self {
        Self { name: name.to_owned(), value: value.to_owned(), private, is_incidental: false }
    }
}

/// Which figures a note qualifies.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Encode, Decode)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub(crate) enum Topic {
    Pauses,
    Mmu,
    Heap,
    Phases,
    Cycles,
    Arenas,
    FreeLists,
    Native,
    Allocations,
    #[serde(other)]
    Run,
}

/// Says that figures are bounds or estimates, or why they are absent and which flag records them.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Encode, Decode)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub(crate) struct Note {
    pub topic: Topic,
    pub text: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub effect: Option<Effect>,
}

/// What a note changes for those who compute with the figures.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, Encode, Decode)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub(crate) enum Effect {
    /// The program lost more time than the MMU counts.
    MmuIsUpperBound,
    /// The trace lists only some collections, so it gives no MMU, share of time or rate.
    OmitsCollections,
    /// From a link that a later release made.
    #[serde(other)]
    Unknown,
}

impl Note {
    pub fn new(topic: Topic, text: impl Into<String>) -> Self {
        Self { topic, text: text.into(), effect: None }
    }

    pub fn mmu_bound(text: impl Into<String>) -> Self {
        Self { effect: Some(Effect::MmuIsUpperBound), ..Self::new(Topic::Mmu, text) }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, Encode, Decode)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub(crate) enum TrackId {
    /// Stop-the-world GC intervals, each once, with the occupancy around them where it is known.
    Pauses,
    /// Collector work beside the program. Only steps: a whole cycle's sizes go in `Heap`.
    Concurrent,
    /// Occupancy that belongs to no pause: a concurrent collection from start to end, or a sample.
    Heap,
    /// One thread waiting for memory.
    Stalls,
    /// Stops of the whole program that are not GC.
    Safepoints,
    /// What the runtime announced: running out of memory, a GC locker retry.
    Notices,
    /// What the trace gives only as a sum. The duration is pause time that no listed pause holds,
    /// `Measure::Count` how many pauses that is, and the phases are time not listed under any.
    Summaries,
}

impl TrackId {
    pub const ALL: [Self; 7] = [
        Self::Pauses,
        Self::Concurrent,
        Self::Heap,
        Self::Stalls,
        Self::Safepoints,
        Self::Notices,
        Self::Summaries,
    ];
}

#[derive(Clone, Debug, Default, Encode, Decode)]
pub(crate) struct Run {
    /// The id of the format it was read from.
    pub format: String,
    pub runtime: Runtime,
    /// Its first line, which orders the runs of a load.
    pub origin: Source,
    /// The names of its files, when it has several. Private.
    pub file_names: BTreeMap<FileId, String>,
    pub process: Process,
    pub metadata: Metadata,
    pub clock: Clock,
    pub notes: Vec<Note>,
    /// The trace would show a pause if there were one, so an empty track means none happened.
    pub records_pauses: bool,
    /// The same for safepoints that are not GC.
    pub records_safepoints: bool,
    pub classes: Classes,
    pub phases: Phases,
    pub(super) tracks: [Track; TrackId::ALL.len()],
    pub cycles: Vec<Cycle>,
    pub arenas: Option<Arenas>,
    pub free_lists: Vec<FreeListSnapshot>,
    pub native: Vec<NativeSnapshot>,
    pub allocations: Option<Allocations>,
    pub suspects: Vec<Suspect>,
    /// Each time that a processor ran a mark assist: its start, its length, and how many processors
    /// there were. A stall also counts the time that its goroutine was parked.
    pub assists: Vec<(Nanos, Nanos, u32)>,
    /// The first event left out for an impossible time or size.
    rejected: Option<Source>,
    pub(super) has_untimed_event: bool,
}

impl Run {
    pub fn new(format: &str, runtime: Runtime, origin: Source) -> Self {
        Self { format: format.to_owned(), runtime, origin, ..Self::default() }
    }

    pub fn track(&self, id: TrackId) -> &Track {
        &self.tracks[id as usize]
    }

    pub fn pauses(&self) -> &Track {
        self.track(TrackId::Pauses)
    }

    /// Adds an event, in any order, and widens the span to hold it.
    #[inline(always)]
    pub fn push(&mut self, track: TrackId, event: &Event) {
        let possible = limits::DURATIONS.contains(&event.duration)
            && event.start.is_none_or(|start| limits::MOMENTS.contains(&start))
            && event.measures.iter().all(|(_, value)| limits::MEASURES.contains(value));
        if !possible {
            self.rejected.get_or_insert(event.source);
            return;
        }
        match event.start {
            Some(start) => self.cover(Interval { start, end: start + event.duration }),
            None => self.has_untimed_event = true,
        }
        self.records_pauses |= track == TrackId::Pauses;
        self.tracks[track as usize].push(event, self.clock.tick);
    }

    /// Notes that the trace reaches `moment`.
    #[inline(always)]
    pub fn observe(&mut self, moment: Nanos) {
        if limits::MOMENTS.contains(&moment) {
            self.cover(Interval { start: moment, end: moment });
        }
    }

    #[inline(always)]
    fn cover(&mut self, interval: Interval) {
        self.clock.span = Some(self.clock.span.map_or(interval, |span| span.hull(interval)));
    }

    pub fn note(&mut self, topic: Topic, text: &str) {
        self.add_note(Note::new(topic, text));
    }

    /// Adds the note unless the run has it already.
    pub fn add_note(&mut self, note: Note) {
        if !self.notes.contains(&note) {
            self.notes.push(note);
        }
    }

    pub fn omits_collections(&self) -> bool {
        self.notes.iter().any(|note| note.effect == Some(Effect::OmitsCollections))
    }

    pub fn label(&self) -> Option<String> {
        self.process.label(self.runtime)
    }

    /// Adds the events of `other`, a later piece of the same run, with its times moved by `shift`.
    pub fn append_events(&mut self, other: &Self, shift: Nanos) {
        self.append_events_from(other, shift, Default::default());
    }

    /// As `append_events`, from the given row of each track on.
    pub fn append_events_from(
        &mut self,
        other: &Self,
        shift: Nanos,
        first_rows: [usize; TrackId::ALL.len()],
    ) {
        self.copy_events(other, first_rows, &mut |_, event| {
            event.start = event.start.map(|start| start + shift);
            true
        });
        if let Some(span) = other.clock.span {
            self.observe(span.start + shift);
            self.observe(span.end + shift);
        }
        other.notes.iter().for_each(|note| self.add_note(note.clone()));
        self.records_pauses |= other.records_pauses;
        self.records_safepoints |= other.records_safepoints;
        self.rejected = self.rejected.or(other.rejected);
    }

    /// Adds those events of `other` that `keeps` accepts. It may change them.
    pub fn copy_events(
        &mut self,
        other: &Self,
        first_rows: [usize; TrackId::ALL.len()],
        keeps: &mut dyn FnMut(TrackId, &mut Event) -> bool,
    ) {
        let (class_ids, phase_ids) = self.intern_all(other.classes.all(), other.phases.all());
        for (id, first) in TrackId::ALL.into_iter().zip(first_rows) {
            let track = other.track(id);
            track.for_each(first.min(track.len())..track.len(), |event| {
                if keeps(id, event) {
                    event.class = class_ids[event.class.index()];
                    event
                        .phases
                        .iter_mut()
                        .for_each(|time| time.phase = phase_ids[time.phase.index()]);
                    self.push(id, event);
                }
            });
        }
    }

    /// The ids that another run's classes and phases have in this one.
    pub(super) fn intern_all(
        &mut self,
        classes: &[Class],
        phases: &[Phase],
    ) -> (Vec<ClassId>, Vec<PhaseId>) {
        let mut phase_ids: Vec<PhaseId> = Vec::new();
        for phase in phases {
            let parent = phase.parent.map(|parent| phase_ids[parent.index()]);
            phase_ids.push(self.phases.intern_as(parent, &phase.name, phase.outside_pauses));
        }
        let moved = |class: &Class| Class {
            phase: class.phase.map(|phase| phase_ids[phase.index()]),
            ..class.clone()
        };
        (classes.iter().map(|class| self.classes.intern(moved(class))).collect(), phase_ids)
    }

    /// Puts every track in order. One event without a time leaves the whole run without a clock,
    /// because figures over time would silently miss it.
    pub fn seal(&mut self) {
        if self.has_untimed_event {
            self.clock = Clock::default();
            self.tracks.iter_mut().for_each(Track::forget_starts);
        }
        self.tracks.iter_mut().for_each(Track::sort);
    }

    /// For a run whose files now count from `first`.
    pub fn renumber_files(&mut self, first: u32) {
        self.origin.file.0 += first;
        self.tracks.iter_mut().for_each(|track| track.renumber_files(first));
        self.file_names.clear();
    }

    pub fn first_rejected_event(&self) -> Option<Source> {
        self.rejected
    }

    pub fn has_too_many_names(&self) -> bool {
        self.classes.overflowed() || self.phases.overflowed()
    }
}
