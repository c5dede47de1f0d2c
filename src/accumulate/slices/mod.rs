//! Accumulates slices, their nested phases and their cycles, as SpiderMonkey's statistics do.
//!
//! [`Slices`] follows a collector while it works. [`Listing`] takes a cycle that an engine has
//! already added up.

mod concurrent;
mod listing;
mod slice;

use crate::base::Nanos;
use crate::model::cycle::Cycle;
use crate::model::{
    Class, Event, Measure, PhaseId, PhaseTime, Run, Scope, Source, TrackId, limits,
};
pub(crate) use concurrent::Concurrent;
use foldhash::HashMap;
pub(crate) use listing::Listing;
pub(crate) use slice::{OpenCycle, Slice, minor_class};
use std::hash::Hash;

/// An operation that was out of place, and changed nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}", self.message())]
pub(crate) enum SliceError {
    SliceIsOpen,
    NoSlice,
    PhaseOutsideSlice,
    NoPhase,
    NoCycle,
    TimeWentBack,
    OutOfRange,
    ReservedName,
    Unfinished,
    UnfinishedWork,
}

impl SliceError {
    pub fn message(self) -> &'static str {
        match self {
            Self::SliceIsOpen => "a slice begins inside another",
            Self::NoSlice => "a slice ends that has not begun",
            Self::PhaseOutsideSlice => {
                "a phase begins outside any slice; concurrent_begin records work beside the program"
            }
            Self::NoPhase => "a phase ends that has not begun",
            Self::NoCycle => "an SCC time lies outside any cycle",
            Self::TimeWentBack => "a time lies before an earlier one of the same slice or phase",
            Self::OutOfRange => "a time or a size is negative or impossibly large",
            Self::ReservedName => {
                "a phase of a pause is named Concurrent, as all concurrent work is"
            }
            Self::UnfinishedWork => "a concurrent phase never ends, and is left out",
            Self::Unfinished => "the last slice never ends, and is left out",
        }
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct SliceBegin<'a> {
    pub reason: Option<&'a str>,
    pub zones_collected: Option<u32>,
    pub zones: Option<u32>,
    pub compartments: Option<u32>,
    pub budget: Option<Nanos>,
    /// The process's page faults so far. A slice has the difference between its end and its begin.
    pub faults: Option<u64>,
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct SliceEnd<'a> {
    /// The cycle stays open.
    pub more: bool,
    pub reset: Option<&'a str>,
    pub nonincremental: Option<&'a str>,
    pub faults: Option<u64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Counter {
    MinorGc,
    NewChunk,
    DestroyChunk,
}

/// Writes into one run, which is whole after every `slice_end`.
#[derive(Clone, Debug, Default)]
pub(crate) struct Slices {
    slice: Option<OpenSlice>,
    cycle: Option<OpenCycle>,
    /// Of the open cycle, by component.
    scc_times: HashMap<u64, Nanos>,
    /// By counter, since the last cycle ended. Absent until the counter is first used.
    counts: [Option<u32>; 3],
    last_used_bytes: Option<i64>,
}

#[derive(Clone, Debug)]
struct OpenSlice {
    slice: Slice,
    start: Nanos,
    /// No later operation of the slice may lie before this.
    latest: Nanos,
    faults: Option<u64>,
    /// Positions in `slice.phases` of those that have not ended, outermost first.
    open_phases: Vec<usize>,
}

impl Slices {
    /// A pause starts, and a cycle too if none is open.
    pub fn slice_begin(
        &mut self,
        at: Nanos,
        begin: SliceBegin<'_>,
        source: Source,
    ) -> Result<(), SliceError> {
        if self.slice.is_some() {
            return Err(SliceError::SliceIsOpen);
        }
        let has_possible_budget = begin.budget.is_none_or(|time| limits::DURATIONS.contains(&time));
        in_range(limits::MOMENTS.contains(&at) && has_possible_budget)?;
        let reason = begin.reason.map(str::to_owned);
        let open = self.cycle.get_or_insert_with(|| {
            let (start, heap_before_bytes) = (Some(at), self.last_used_bytes);
            let (reason, resets) = (reason.clone(), Some(0));
            OpenCycle::new(Cycle { start, reason, resets, heap_before_bytes, ..Cycle::default() })
        });
        open.cycle.zones_collected = begin.zones_collected.or(open.cycle.zones_collected);
        open.cycle.zones = begin.zones.or(open.cycle.zones);
        open.cycle.compartments = begin.compartments.or(open.cycle.compartments);
        let budget = begin.budget;
        let slice = Slice { start: Some(at), source, reason, budget, ..Slice::default() };
        self.slice = Some(OpenSlice::new(at, slice, begin.faults));
        Ok(())
    }

    /// The pause ends, and with it any phase that is still open.
    pub fn slice_end(
        &mut self,
        run: &mut Run,
        at: Nanos,
        end: SliceEnd<'_>,
        source: Source,
    ) -> Result<(), SliceError> {
        self.slice.as_mut().ok_or(SliceError::NoSlice)?.advance(at)?;
        let (Some(slice), Some(open)) = (self.slice.take(), &mut self.cycle) else {
            return Err(SliceError::NoSlice);
        };
        [open.cycle.minor_gcs, open.cycle.chunks_added, open.cycle.chunks_removed] = self.counts;
        open.add(run, slice.end(end, source), end.more);
        if !end.more {
            (self.cycle, self.scc_times) = Default::default();
            self.counts = self.counts.map(|count| count.and(Some(0)));
        }
        Ok(())
    }

    pub fn phase_begin(&mut self, run: &mut Run, at: Nanos, name: &str) -> Result<(), SliceError> {
        let open = self.slice.as_mut().ok_or(SliceError::PhaseOutsideSlice)?;
        open.advance(at)?;
        let phase = run.phases.intern(open.innermost_phase(), name);
        if run.phases[phase].outside_pauses {
            return Err(SliceError::ReservedName);
        }
        open.begin_phase(phase);
        Ok(())
    }

    /// Ends the innermost open phase.
    pub fn phase_end(&mut self, at: Nanos) -> Result<(), SliceError> {
        let open = self.slice.as_mut().filter(|open| !open.open_phases.is_empty());
        let open = open.ok_or(SliceError::NoPhase)?;
        open.advance(at)?;
        open.end_phase();
        Ok(())
    }

    /// Adds sweep time to one strongly connected component of zones.
    pub fn scc(&mut self, index: u64, time: Nanos) -> Result<(), SliceError> {
        let open = self.cycle.as_mut().ok_or(SliceError::NoCycle)?;
        in_range(limits::DURATIONS.contains(&time))?;
        let component = self.scc_times.entry(index).or_default();
        *component += time;
        open.cycle.scc_longest = open.cycle.scc_longest.max(Some(*component));
        *open.cycle.scc_total.get_or_insert_default() += time;
        Ok(())
    }

    /// What is counted between two cycles belongs to the later one.
    pub fn count(&mut self, counter: Counter) {
        let count = self.counts[counter as usize].get_or_insert(0);
        *count = count.saturating_add(1);
    }

    /// A sample of occupancy.
    pub fn heap(
        &mut self,
        run: &mut Run,
        at: Nanos,
        used_bytes: i64,
        committed_bytes: Option<i64>,
        source: Source,
    ) -> Result<(), SliceError> {
        let mut sizes = committed_bytes.iter().chain([&used_bytes]);
        in_range(
            limits::MOMENTS.contains(&at) && sizes.all(|size| limits::MEASURES.contains(size)),
        )?;
        let class = run.classes.intern(Class::new("Sample", Scope::None));
        let mut sample = Event::new(Some(at), Nanos::ZERO, class, source);
        sample.set(Measure::AFTER, used_bytes);
        sample.set(Measure::CAPACITY, committed_bytes);
        run.push(TrackId::Heap, &sample);
        self.last_used_bytes = Some(used_bytes);
        Ok(())
    }

    /// For one who skips some of the stream.
    pub fn forget_work(&mut self) {
        *self = Self { counts: self.counts.map(|count| count.and(Some(0))), ..Self::default() };
    }

    /// Equal at one place of a stream only if the rest is taken alike. What an open slice holds
    /// follows from where it began, and so do a cycle's components.
    pub fn state(&self) -> impl Hash {
        let slice = self.slice.as_ref().map(|open| open.slice.source.offset);
        (slice, &self.cycle, self.counts, self.last_used_bytes)
    }

    /// Where the slice that is still open began. It is in no figure until it ends.
    pub fn unfinished(&self) -> Option<(SliceError, Source)> {
        self.slice.as_ref().map(|open| (SliceError::Unfinished, open.slice.source))
    }
}

fn in_range(holds: bool) -> Result<(), SliceError> {
    holds.then_some(()).ok_or(SliceError::OutOfRange)
}

impl OpenSlice {
    fn new(start: Nanos, slice: Slice, faults: Option<u64>) -> Self {
        Self { slice, start, latest: start, faults, open_phases: Vec::new() }
    }

    fn advance(&mut self, to: Nanos) -> Result<(), SliceError> {
        if to < self.latest {
            return Err(SliceError::TimeWentBack);
        }
        in_range(limits::DURATIONS.contains(&(to - self.start)))?;
        self.latest = to;
        Ok(())
    }

    fn innermost_phase(&self) -> Option<PhaseId> {
        self.open_phases.last().map(|&position| self.slice.phases[position].phase)
    }

    fn begin_phase(&mut self, phase: PhaseId) {
        self.open_phases.push(self.slice.phases.len());
        let offset = Some(self.latest - self.start);
        self.slice.phases.push(PhaseTime { phase, duration: Nanos::ZERO, offset });
    }

    /// Says whether one was open.
    fn end_phase(&mut self) -> bool {
        let Some(position) = self.open_phases.pop() else { return false };
        let time = &mut self.slice.phases[position];
        time.duration = self.latest - self.start - time.offset.unwrap_or_default();
        true
    }

    fn end(mut self, end: SliceEnd<'_>, source: Source) -> Slice {
        while self.end_phase() {}
        let faults = end.faults.zip(self.faults).and_then(|(end, begin)| end.checked_sub(begin));
        Slice {
            duration: self.latest - self.start,
            source: self.slice.source.through(source),
            reset: end.reset.map(str::to_owned),
            nonincremental: end.nonincremental.map(str::to_owned),
            page_faults: faults.and_then(|faults| u32::try_from(faults).ok()).map(i64::from),
            ..self.slice
        }
    }
}

#[cfg(test)]
mod tests;
