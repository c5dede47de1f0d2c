//! When the program was stopped.

use super::linear_bounds::LinearBounds;
use super::search::first_failing;
use super::window_bounds::WindowBounds;
use crate::analysis::{View, covered, merge, pauses};
use crate::base::{Interval, Nanos};
use crate::model::TrackId;

/// Disjoint stops in order, as two running totals that add up to each stop's start.
///
/// Both have one more entry, for an empty stop at the end of the span.
pub(crate) struct Stops {
    /// The span's start plus the time that the program ran before each stop.
    pub(super) ran: Vec<i64>,
    /// The time that it was stopped before each stop.
    pub(super) stopped: Vec<i64>,
    /// The parts of the span that the trace covers, in order. There is at least one.
    pub(super) stretches: Vec<Interval>,
    pub(super) longest: Interval,
    /// The least time between two stops.
    pub(super) shortest_run: Nanos,
    pub(super) window_bounds: WindowBounds,
    pub(super) linear_bounds: LinearBounds,
}

impl Stops {
    /// Absent when the run has no clock, or does not list every pause.
    pub fn of(view: &View<'_>) -> Option<Self> {
        if !view.run.records_pauses
            || view.run.omits_collections()
            || pauses::unlisted(view).is_some()
        {
            return None;
        }
        let (span, selection) = (view.span()?, view.selection);
        let counted = |id, is_counted: bool| view.intervals(id).take_while(move |_| is_counted);
        let mut others = merged(
            counted(TrackId::Stalls, selection.count_stalls),
            counted(TrackId::Safepoints, selection.count_safepoints),
        )
        .peekable();
        let pauses = view.intervals(TrackId::Pauses);
        let mut stops = match others.peek() {
            None => Self::within(span, pauses),
            Some(_) => Self::within(span, merged(pauses, others)),
        };
        stops.stretches = covered(&view.run.clock, stops.span());
        Some(stops)
    }

    /// Joins `intervals`, which come in order of start, where they meet. The span grows to the end
    /// of the last; what lies before its start is cut off.
    pub fn within(span: Interval, intervals: impl Iterator<Item = Interval>) -> Self {
        let capacity = intervals.size_hint().1.unwrap_or(0) + 1;
        let (mut ran, mut stopped) = (Vec::with_capacity(capacity), Vec::with_capacity(capacity));
        let (mut open, mut total) = (Interval { end: span.start, ..span }, 0);
        let (mut longest, mut shortest_run) = (open, i64::MAX);
        let mut close = |stop: Interval| {
            let length = stop.end.0 - stop.start.0;
            if length > 0 {
                let ran_before = stop.start.0 - total;
                if let Some(previous) = ran.last() {
                    shortest_run = shortest_run.min(ran_before - previous);
                }
                ran.push(ran_before);
                stopped.push(total);
                total += length;
                if length > longest.end.0 - longest.start.0 {
                    longest = stop;
                }
            }
        };
        intervals.for_each(|next| match next.start <= open.end {
            true => open.end = open.end.max(next.end),
            false => close(std::mem::replace(&mut open, next)),
        });
        close(open);
        let span = span.hull(open);
        let shortest_run = Nanos(shortest_run);
        ran.push(span.end.0 - total);
        stopped.push(total);
        let (window_bounds, linear_bounds) =
            (WindowBounds::of(&ran, &stopped), LinearBounds::of(&ran, &stopped));
        Self {
            ran,
            stopped,
            stretches: vec![span],
            longest,
            shortest_run,
            window_bounds,
            linear_bounds,
        }
    }

    /// How long the program was stopped during `interval`.
    pub fn stopped_in(&self, interval: Interval) -> Nanos {
        let stopped = self.stopped_until(interval.end.0) - self.stopped_until(interval.start.0);
        Nanos(stopped.max(0))
    }

    pub fn span(&self) -> Interval {
        self.stretches[0].hull(self.stretches[self.stretches.len() - 1])
    }

    pub fn longest_stop(&self) -> Nanos {
        self.longest.length()
    }

    /// A longer window would always hold time of which nothing is known.
    pub(super) fn longest_window(&self) -> Nanos {
        self.stretches.iter().map(|stretch| stretch.length()).max().unwrap_or_default()
    }

    pub(super) fn len(&self) -> usize {
        self.ran.len() - 1
    }

    #[inline]
    pub(super) fn start(&self, stop: usize) -> i64 {
        self.ran[stop] + self.stopped[stop]
    }

    #[inline]
    pub(super) fn end(&self, stop: usize) -> i64 {
        self.ran[stop] + self.stopped[stop + 1]
    }

    /// How many stops have ended by `moment`.
    pub(super) fn ended_by(&self, moment: i64) -> usize {
        first_failing(self.window_bounds.stop_before(moment)..self.len(), |stop| {
            self.end(stop) <= moment
        })
    }

    pub(super) fn stopped_until(&self, moment: i64) -> i64 {
        match self.ended_by(moment) {
            all if all == self.len() => self.stopped[all],
            next => self.stopped[next].max(moment.saturating_sub(self.ran[next])),
        }
    }
}

/// Two sequences in order of start as one.
fn merged(
    left: impl Iterator<Item = Interval>,
    right: impl Iterator<Item = Interval>,
) -> impl Iterator<Item = Interval> {
    merge::by_key(left, right, |interval| interval.start)
}
