//! Collections in a row that all show one symptom.

use super::answer::{interval_of, share};
use super::context::{RuleContext, Tally};
use crate::base::Nanos;
use crate::model::{EventFlags, TrackId};

/// Fed collections in order, it keeps the longest unbroken series of those that qualify.
pub(super) struct Streak {
    track: TrackId,
    open: Option<Tally>,
    longest: Option<Tally>,
}

impl Streak {
    pub fn on(track: TrackId) -> Self {
        Self { track, open: None, longest: None }
    }

    /// `time` is what the collection adds to the tally, or absent when it breaks the series.
    #[inline]
    pub fn push(&mut self, row: usize, time: Option<Nanos>) {
        match time.map(|time| Tally::one(self.track, row, time)) {
            Some(next) => self.open = Some(self.open.map_or(next, |open| open.join(next))),
            None => self.close(),
        }
    }

    #[inline]
    fn close(&mut self) {
        if let Some(open) = self.open.take()
            && self.longest.is_none_or(|longest| open.count > longest.count)
        {
            self.longest = Some(open);
        }
    }

    pub fn of_at_least(mut self, count: u64) -> Option<Tally> {
        self.close();
        self.longest.filter(|longest| longest.count >= count)
    }
}

impl RuleContext<'_> {
    /// From the first event's start to the last one's end.
    pub fn length_of(&self, tally: &Tally) -> Option<Nanos> {
        Some(interval_of(self.run, tally.track, tally.first_row, tally.last_row)?.length())
    }

    /// How much of that length the tallied time is.
    pub fn density_of(&self, tally: &Tally) -> Option<f64> {
        Some(share(tally.total.0, self.length_of(tally)?.0))
    }
}

/// The longest series of concurrent cycles that each ran for most of the time since the one before
/// ended, and that `accepts`.
pub(super) fn back_to_back_cycles(cx: &RuleContext<'_>, accepts: &dyn Fn(usize) -> bool) -> Streak {
    let (mut streak, mut last_end) = (Streak::on(TrackId::Heap), None);
    let starts = cx.cycles().starts().values(cx.view.rows(TrackId::Heap));
    for ((row, class, duration), start) in cx.view.events(TrackId::Heap).zip(starts) {
        let flags = cx.flags_of_class(class.0.into());
        let Some(start) = start.map(Nanos).filter(|_| flags.contains(EventFlags::OLD)) else {
            continue;
        };
        let is_busy = last_end.replace(start + duration).is_some_and(|end| start - end < duration);
        let qualifies = is_busy && flags.contains(EventFlags::NEEDED) && accepts(row);
        streak.push(row, qualifies.then_some(duration));
    }
    streak
}
