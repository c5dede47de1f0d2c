//! Minimum mutator utilization: the least share of any window that is left to the program.

mod curve;
mod linear_bounds;
mod percentiles;
mod search;
mod stops;
#[cfg(test)]
mod tests;
mod threads;
mod window_bounds;

use crate::base::order::Order;
use crate::base::{Interval, Nanos};
pub(crate) use stops::Stops;
pub(crate) use threads::side_by_side;

/// Eight round numbers a decade, in tenths.
const CURVE_STEPS: [i64; 8] = [10, 15, 20, 25, 30, 40, 50, 70];

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Window {
    pub start: Nanos,
    pub stopped: Nanos,
    /// From 0 to 1.
    pub utilization: f64,
}

/// The MMU of `pauses`, in order of start, as if the program ran freely before and after them.
/// A window may therefore be longer than they span. Absent when the window has no length.
pub(crate) fn unclipped_mmu(
    pauses: impl IntoIterator<Item = Interval>,
    length: Nanos,
) -> Option<f64> {
    let mut pauses = pauses.into_iter().peekable();
    let start = pauses.peek().map_or(Nanos::ZERO, |first| first.start);
    let stops = Stops::within(Interval { start, end: start + length }, pauses);
    Some(stops.worst_window(length)?.utilization)
}

fn utilization(stopped: i64, length: Nanos) -> f64 {
    (length.0 - stopped) as f64 / length.0 as f64
}

impl Stops {
    /// Absent when the window is longer than any stretch that the trace covers.
    pub fn worst_window(&self, length: Nanos) -> Option<Window> {
        Some(self.worst_starting_in(self.window_starts(length)?, length, length))
    }

    /// Up to `count` windows that hold a stop: the worst, then the worst of another incident.
    pub fn worst_windows(&self, length: Nanos, count: usize) -> Vec<Window> {
        let with_worst =
            |starts: Interval| (starts, self.worst_starting_in(starts, length, length));
        let mut free: Vec<_> = self.window_starts(length).map(with_worst).into_iter().collect();
        let mut found = Vec::new();
        while found.len() < count {
            let next = (0..free.len()).max_by_key(|&at| (free[at].1.stopped, -free[at].1.start.0));
            let Some((starts, worst)) = next.map(|at| free.swap_remove(at)) else { break };
            if worst.stopped == Nanos::ZERO {
                break;
            }
            found.push(worst);
            let taken = self.incident(Interval { start: worst.start, end: worst.start + length });

            let sides = [
                Interval { end: taken.start - length, ..starts },
                Interval { start: taken.end, ..starts },
            ];
            free.extend(sides.into_iter().filter(|side| side.start <= side.end).map(with_worst));
        }
        found
    }

    /// A window with the whole of each stop in it, and the stops that lie back to back with those:
    /// the program ran for under a tenth of the longer of the two.
    fn incident(&self, window: Interval) -> Interval {
        let length = |stop| self.end(stop) - self.start(stop);
        let follows = |stop: usize| {
            (self.start(stop) - self.end(stop - 1)).saturating_mul(10)
                < length(stop).max(length(stop - 1))
        };
        let first = self.ended_by(window.start.0);
        let end = search::first_failing(first..self.len(), |stop| self.start(stop) < window.end.0);
        if first == end {
            return window;
        }
        let first = (1..=first).rfind(|&stop| !follows(stop)).unwrap_or(0);
        let end = (end..self.len()).find(|&stop| !follows(stop)).unwrap_or(self.len());
        window.hull(Interval { start: Nanos(self.start(first)), end: Nanos(self.end(end - 1)) })
    }

    /// The window lengths that draw the curve, ascending: round ones, the longest stop, where the
    /// curve leaves zero, and the longest window that there is.
    pub fn curve_lengths(&self) -> Vec<Nanos> {
        let decades = (0..18).map(|exponent| 10i64.pow(exponent));
        let round: Vec<_> =
            decades.flat_map(|decade| CURVE_STEPS.map(|step| Nanos(step * decade))).collect();
        let (stop, last) = (self.longest_stop(), self.longest_window());
        let below_stop = round.iter().rfind(|&&length| length < stop);
        let first = below_stop.map_or(Nanos::MILLISECOND, |&below| below.min(Nanos::MILLISECOND));
        let mut lengths: Vec<_> = round.into_iter().filter(|&length| length >= first).collect();
        lengths.extend([stop, last]);
        lengths.retain(|&length| Nanos::ZERO < length && length <= last);
        lengths.order();
        lengths.dedup();
        lengths
    }

    /// The first and the last moment at which a window may start.
    fn window_starts(&self, length: Nanos) -> Option<Interval> {
        let span = self.span();
        (Nanos::ZERO < length && length <= self.longest_window())
            .then(|| Interval { end: span.end - length, ..span })
    }
}
