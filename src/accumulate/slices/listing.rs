//! A cycle as an engine prints it once it is over: its own figures, and some or all of its slices.

use super::slice::{Place, Slice};
use crate::base::Nanos;
use crate::model::cycle::Cycle;
use crate::model::{Class, Event, Measure, PhaseId, PhaseTime, Run, Scope, Source, Topic, TrackId};
use foldhash::HashMap;

#[derive(Clone, Debug, Default)]
pub(crate) struct Listing {
    pub cycle: Cycle,
    pub slices: Vec<Slice>,
    /// Phase times of the whole cycle, which count where they differ from the slices' sums.
    pub totals: Vec<PhaseTime>,
    pub source: Source,
}

impl Listing {
    /// Adds the cycle. Of one that is not partial, what `cycle.reported` holds beyond the listed
    /// slices becomes a summary.
    pub fn push_to(mut self, run: &mut Run) {
        if self.slices.is_empty() && (self.cycle.is_partial || self.cycle.reported.total.is_none())
        {
            return;
        }
        self.share_facts();
        let cycle_index = run.cycles.len();
        if let Some(mut rest) = self.unlisted(run) {
            rest.set(Measure::Cycle, cycle_index as i64);
            run.push(TrackId::Summaries, &rest);
        }
        let count = self.slices.len();
        let has_end = self.lists_last_slice();
        for (position, slice) in (1..).zip(self.slices) {
            let is_last = has_end && position == count;
            slice.push_to(run, Place { cycle: &self.cycle, cycle_index, is_last });
        }
        run.records_pauses = true;
        run.cycles.push(self.cycle);
    }

    /// For the forms that print a cycle of one slice without that slice.
    pub fn list_as_one_slice(&mut self, duration: Nanos) {
        let (start, reason) = (self.cycle.start, self.cycle.reason.clone());
        let (phases, source) = (std::mem::take(&mut self.totals), self.source);
        self.slices = vec![Slice { start, duration, source, reason, phases, ..Slice::default() }];
        self.cycle.resets = Some(0);
    }

    fn lists_last_slice(&self) -> bool {
        let reached = self.slices.last().map(|slice| slice.number.saturating_add(1));
        !self.cycle.is_partial || (reached.is_some() && reached == self.cycle.reported.slices)
    }

    /// Tells the cycle what only its slices say, and the other way round.
    fn share_facts(&mut self) {
        let has_end = self.lists_last_slice();
        let (cycle, slices) = (&mut self.cycle, &mut self.slices);
        if let Some(first) = slices.first_mut() {
            cycle.start = cycle.start.or(first.start);
            if first.number == 0 {
                cycle.reason = cycle.reason.take().or_else(|| first.reason.clone());
                first.heap_before_bytes = cycle.heap_before_bytes;
            }
        }
        if let Some(last) = slices.last_mut().filter(|_| has_end) {
            last.nonincremental = last.nonincremental.take().or(cycle.nonincremental.clone());
            last.heap_after_bytes = last.heap_after_bytes.or(cycle.heap_after_bytes);
            cycle.heap_after_bytes = last.heap_after_bytes;
        }
        // Where none reset, only the importer knows whether its form would have said so.
        let resets = slices.iter().filter(|slice| slice.reset.is_some()).count() as u32;
        cycle.resets = cycle.resets.max((resets > 0).then_some(resets));
        if (0..).zip(slices.iter()).any(|(position, slice)| slice.number != position) {
            cycle.slice_numbers = slices.iter().map(|slice| slice.number).collect();
        }
    }

    /// The pause time and the phase time that no listed slice holds.
    fn unlisted(&mut self, run: &mut Run) -> Option<Event> {
        let hidden_count = match self.slices.last() {
            _ if self.cycle.is_partial => Some(0),
            Some(last) => Some((i64::from(last.number) + 1 - self.slices.len() as i64).max(0)),
            None => None,
        };
        let phases = self.unlisted_phases();
        if hidden_count == Some(0) && phases.is_empty() {
            return None;
        }
        let class = run.classes.intern(Class::new("Slice", Scope::Step));
        let mut rest = Event::new(self.cycle.start, Nanos::ZERO, class, self.source);
        rest.phases = phases;
        rest.set(Measure::Count, hidden_count);
        if hidden_count != Some(0) {
            let listed: Nanos = self.slices.iter().map(|slice| slice.duration).sum();
            let reported = self.cycle.reported;
            rest.duration = (reported.total.unwrap_or(listed) - listed).max(Nanos::ZERO);
            rest.set(Measure::Longest, reported.longest.map(|longest| longest.0));
            run.note(Topic::Pauses, if hidden_count.is_some() { HIDDEN_SLICES } else { NO_SLICES });
        }
        Some(rest)
    }

    fn unlisted_phases(&mut self) -> Vec<PhaseTime> {
        let mut left: HashMap<PhaseId, Nanos> = HashMap::default();
        for time in &self.totals {
            left.entry(time.phase).or_insert(time.duration);
        }
        // Slices that were each rounded up may exceed their total, which is the better figure.
        for time in self.slices.iter_mut().flat_map(|slice| &mut slice.phases) {
            if let Some(left) = left.get_mut(&time.phase) {
                time.duration = time.duration.min(*left);
                *left = *left - time.duration;
            }
        }
        let rest =
            |time: &PhaseTime| Some(PhaseTime { duration: left.remove(&time.phase)?, ..*time });
        self.totals.iter().filter_map(rest).filter(|time| time.duration > Nanos::ZERO).collect()
    }
}

const HIDDEN_SLICES: &str = "Some slices are given only in their cycle's total, which counts at \
    the cycle's start. Percentiles and MMU need every slice, which newer engines list.";
const NO_SLICES: &str = "Only each cycle's total is given, so there is no pause count and no MMU. \
    MOZ_GCTIMER lists the slices when it names a file.";
