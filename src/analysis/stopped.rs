//! How much of any stretch of time some stops cover.

use super::{View, merge};
use crate::base::{Interval, Nanos};
use crate::model::TrackId;

pub(crate) struct Stopped {
    /// Disjoint and in order, each with the time stopped before it.
    stops: Vec<(Interval, Nanos)>,
}

impl Stopped {
    /// `intervals` come in order of start, and may overlap.
    pub fn of(intervals: impl Iterator<Item = Interval>) -> Self {
        let mut stops: Vec<(Interval, Nanos)> = Vec::new();
        for next in intervals {
            match stops.last_mut() {
                Some((last, _)) if next.start <= last.end => *last = last.hull(next),
                last => {
                    let before = last.map_or(Nanos::ZERO, |(it, before)| *before + it.length());
                    stops.push((next, before));
                }
            }
        }
        Self { stops }
    }

    /// By pauses or allocation stalls.
    pub fn by_gc(view: &View<'_>) -> Self {
        let [pauses, stalls] = [TrackId::Pauses, TrackId::Stalls].map(|id| view.intervals(id));
        Self::of(merge::by_key(pauses, stalls, |it| it.start))
    }

    pub fn stops(&self) -> impl Iterator<Item = Interval> {
        self.stops.iter().map(|&(stop, _)| stop)
    }

    /// The last stop that starts by `moment`, and the time stopped before it.
    pub fn latest(&self, moment: Nanos) -> Option<(Interval, Nanos)> {
        Some(self.stops[self.stops.partition_point(|it| it.0.start <= moment).checked_sub(1)?])
    }

    pub fn within(&self, interval: Interval) -> Nanos {
        let until = |moment: Nanos| {
            let stopped =
                |(stop, before): (Interval, Nanos)| before + (moment.min(stop.end) - stop.start);
            self.latest(moment).map_or(Nanos::ZERO, stopped)
        };
        until(interval.end) - until(interval.start)
    }

    /// Whether the stops cover half of the interval or more.
    pub fn dominate(&self, interval: Interval) -> bool {
        let stopped = self.within(interval);
        stopped > Nanos::ZERO && stopped + stopped >= interval.length()
    }
}
