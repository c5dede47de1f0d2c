//! What one thread's arenas have come to, and their usage over time.

use super::pages::Pages;
use super::{ArenaError, Values, add_to};
use crate::base::{Interval, Nanos};
use crate::model::ByName;
use crate::model::arenas::{Arena, Arenas, Counter, Gauge, Recycler, keep_extremes};
use foldhash::HashMap;

/// A gauge's changes are thinned to half whenever they reach this, so thinning costs O(1) each.
pub(super) const MAX_CHANGES: usize = 16_384;

const GAUGES: [Gauge; 3] = [Gauge::Arenas, Gauge::Requested, Gauge::Committed];

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Fold {
    pub count: u64,
    total: Values,
    max: Values,
}

impl Fold {
    pub fn add(&mut self, values: &Values) {
        self.merge(&Self { count: 0, total: *values, max: *values });
    }

    /// Leaves the count alone: an arena is counted when it begins.
    fn merge(&mut self, other: &Self) {
        add_to(&mut self.total, &other.total);
        self.max.iter_mut().zip(other.max).for_each(|(max, value)| *max = value.max(*max));
    }

    fn to_arena(self, name: &str, live_count: u64) -> Arena {
        let counters = |values: Values| Counter::ALL.into_iter().zip(values).collect();
        Arena {
            name: name.to_owned(),
            count: self.count,
            live_count: Some(live_count),
            total: counters(self.total),
            max: counters(self.max),
        }
    }
}

#[derive(Clone, Debug, Default)]
pub(super) struct Thread {
    id: Option<u64>,
    /// Without what live arenas have done since their last reset.
    folds: ByName<Fold>,
    /// That remainder, summed.
    unfolded: Values,
    pub pages: Pages,
    pub recycler: Option<Recycler>,
    span: Option<Interval>,
    /// Of each of `GAUGES`.
    changes: [Vec<(Nanos, u64)>; GAUGES.len()],
}

impl Thread {
    pub fn new(id: Option<u64>) -> Self {
        Self { id, ..Self::default() }
    }

    /// Counts one more arena, and gives the index of its name.
    pub fn begin(&mut self, name: &str) -> Result<usize, ArenaError> {
        let index = self.folds.intern(name).ok_or(ArenaError::TooManyNames)?;
        self.folds.entries[index].1.count += 1;
        Ok(index)
    }

    pub fn gain(&mut self, gains: &Values, at: Option<Nanos>) {
        add_to(&mut self.unfolded, gains);
        self.sample(at);
    }

    pub fn fold(&mut self, name: usize, values: &Values, at: Option<Nanos>) {
        self.folds.entries[name].1.add(values);
        for (sum, &value) in self.unfolded.iter_mut().zip(values) {
            *sum = sum.saturating_sub(value);
        }
        self.sample(at);
    }

    /// Notes the gauges after an event. One that has no time, or an earlier one than the event
    /// before it, takes the latest time seen.
    pub fn sample(&mut self, at: Option<Nanos>) {
        let moment = at.map(|at| Interval { start: at, end: at });
        self.span = self.span.into_iter().chain(moment).reduce(Interval::hull);
        let Some(Interval { end: now, .. }) = self.span else { return };
        let has_arenas = !self.folds.entries.is_empty();
        let of_arenas = |counter: Counter| has_arenas.then_some(self.unfolded[counter as usize]);
        let levels = [
            of_arenas(Counter::AllocatedBytes),
            of_arenas(Counter::RequestBytes),
            self.pages.committed_bytes(),
        ];
        for (changes, level) in self.changes.iter_mut().zip(levels) {
            if level != changes.last().map(|change| change.1) {
                changes.extend(level.map(|bytes| (now, bytes)));
            }
            if changes.len() >= MAX_CHANGES {
                *changes = keep_extremes(std::mem::take(changes), MAX_CHANGES / 2, |at| at.0);
            }
        }
    }

    /// `live` has the thread's live arenas folded by the index of their name.
    pub fn figures(&self, older_threads: usize, live: &HashMap<usize, Fold>) -> Arenas {
        let (mut all_arenas, mut live_arenas) = (Vec::new(), Vec::new());
        for (index, (name, ended)) in self.folds.entries.iter().enumerate() {
            let live = live.get(&index).copied().unwrap_or_default();
            let mut all = *ended;
            all.merge(&live);
            all_arenas.push(all.to_arena(name, live.count));
            live_arenas.extend((live.count > 0).then(|| live.to_arena(name, live.count)));
        }
        let usage = GAUGES.into_iter().zip(self.changes.clone());
        Arenas {
            thread: self.id,
            older_threads,
            all: Some(all_arenas),
            live: Some(live_arenas),
            page_allocators: self.pages.list(),
            recycler: self.recycler,
            usage: usage.filter(|(_, changes)| !changes.is_empty()).collect(),
            span: self.span,
            ..Arenas::default()
        }
    }
}
