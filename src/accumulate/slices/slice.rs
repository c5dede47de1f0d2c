//! One slice, and how it becomes a pause.

use crate::base::Nanos;
use crate::base::wire::Encode;
use crate::model::cycle::Cycle;
use crate::model::{
    Class, ClassId, Event, Measure, PhaseId, PhaseTime, Run, Scope, Source, TrackId,
};
use std::hash::{Hash, Hasher};

#[derive(Clone, Debug, Default)]
pub(crate) struct Slice {
    /// The engine's number for it within its cycle.
    pub number: u32,
    pub start: Option<Nanos>,
    pub duration: Nanos,
    pub source: Source,
    pub reason: Option<String>,
    /// Each of these two is why, or empty when the trace says only that it happened.
    pub reset: Option<String>,
    pub nonincremental: Option<String>,
    pub budget: Option<Nanos>,
    pub page_faults: Option<i64>,
    pub heap_before_bytes: Option<i64>,
    pub heap_after_bytes: Option<i64>,
    /// What the nursery held, and what of that was tenured, if the slice evicted it.
    pub allocated_bytes: Option<i64>,
    pub promoted_bytes: Option<i64>,
    pub phases: Vec<PhaseTime>,
}

/// Where a slice stands in its cycle.
#[derive(Clone, Copy)]
pub(super) struct Place<'a> {
    pub cycle: &'a Cycle,
    pub cycle_index: usize,
    pub is_last: bool,
}

impl Slice {
    pub(super) fn push_to(self, run: &mut Run, place: Place<'_>) {
        let class = Class {
            kind: if self.nonincremental.is_some() { Cycle::NONINCREMENTAL } else { "Slice" }
                .into(),
            remarks: self.remarks(),
            scope: self.scope(place),
            cause: self.reason,
            ..Class::default()
        };
        let mut event =
            Event::new(self.start, self.duration, run.classes.intern(class), self.source);
        event.phases = self.phases;
        event.set(Measure::Cycle, place.cycle_index as i64);
        event.set(Measure::Budget, self.budget.map(|budget| budget.0));
        event.set(Measure::PageFaults, self.page_faults);
        event.set(Measure::BEFORE, self.heap_before_bytes);
        event.set(Measure::AFTER, self.heap_after_bytes);
        event.set(Measure::Allocated, self.allocated_bytes);
        event.set(Measure::Promoted, self.promoted_bytes);
        run.push(TrackId::Pauses, &event);
    }

    fn remarks(&self) -> Vec<String> {
        let remark = |(what, why): (&str, &Option<String>)| match why.as_deref()? {
            "" => Some(what.to_owned()),
            why => Some(format!("{what}: {why}")),
        };
        let facts = [(Cycle::RESET, &self.reset), (Cycle::NONINCREMENTAL, &self.nonincremental)];
        facts.into_iter().filter_map(remark).collect()
    }

    /// Old garbage is gone only once a cycle has run to its end over every zone.
    fn scope(&self, place: Place<'_>) -> Scope {
        let left_zones_out = place.cycle.collected_all_zones() == Some(false);
        match self.number {
            _ if !place.is_last || self.reset.is_some() || left_zones_out => Scope::Step,
            0 => Scope::Full,
            _ => Scope::Major,
        }
    }
}

/// A cycle whose slices go into the run one by one, as they end. Once it has one, it is the run's last.
#[derive(Clone, Debug, Default, Encode)]
pub(crate) struct OpenCycle {
    pub cycle: Cycle,
    /// The trace has left some out.
    pub lacks_slices: bool,
    added_slices: u32,
}

/// By its bytes, since a cycle has floats.
impl Hash for OpenCycle {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        borsh::to_vec(self).ok().hash(hasher);
    }
}

impl OpenCycle {
    pub fn new(cycle: Cycle) -> Self {
        Self { cycle, ..Self::default() }
    }

    /// Numbers the slice, and brings the run's copy of the cycle up to date.
    pub fn add(&mut self, run: &mut Run, mut slice: Slice, more: bool) {
        let cycle_index = run.cycles.len() - usize::from(self.added_slices > 0);
        slice.number = self.added_slices.max(self.lacks_slices.into());
        self.added_slices = self.added_slices.saturating_add(1);
        let cycle = &mut self.cycle;
        cycle.is_partial = more || self.lacks_slices;
        cycle.nonincremental = slice.nonincremental.clone().or(cycle.nonincremental.take());
        cycle.resets =
            cycle.resets.map(|resets| resets.saturating_add(slice.reset.is_some().into()));
        cycle.heap_after_bytes = slice.heap_after_bytes.filter(|_| !more);

        slice.push_to(run, Place { cycle, cycle_index, is_last: !more });
        match run.cycles.get_mut(cycle_index) {
            Some(held) => held.clone_from(cycle),
            None => run.cycles.push(cycle.clone()),
        }
    }
}

/// The class of a nursery collection, whose whole time counts toward `phase`.
pub(crate) fn minor_class(run: &mut Run, reason: Option<String>, phase: PhaseId) -> ClassId {
    let class = Class::new("Minor", Scope::Young);
    run.classes.intern(Class { cause: reason, phase: Some(phase), ..class })
}
