//! Finds the window that holds the most stopped time, exactly, while looking at few.
//!
//! A window loses nothing by sliding to where a stop begins, so only those places matter. Take the
//! window at stop `i`, and any later stop `j`. If no more than `worst` is stopped between the two,
//! and the program runs for at least `length - worst` between them, then the window cannot beat
//! `worst`, whether it ends before `j` or after. Call `j` a witness for `i`. The search clears
//! stops in the cheapest of three ways that works:
//!
//! 1. Where the windows are far from the worst, one witness serves a long row of stops.
//! 2. Where they tie, as when pauses are even or repeat, the stop a fixed lag ahead serves each.
//! 3. Elsewhere, every window is measured.

use super::drift::BLOCK_STOPS;
use super::{Stops, Window, utilization};
use crate::model::{Interval, Nanos};
use std::ops::Range;

/// Windows measured across the run before the search, so that it starts with a high bar.
const SAMPLES: usize = 128;
/// A way that clears fewer stops than this at once has not paid for its set-up.
const WORTHWHILE_STOPS: usize = 32;
/// How many blocks are checked stop by stop before the first way gets another try.
const BLOCKS_AT_A_LAG: usize = 4;

impl Stops {
    /// The worst window that starts from `starts.start` to `starts.end`, both included.
    pub(super) fn worst_starting_in(&self, starts: Interval, length: Nanos) -> Window {
        let mut search = Search { stops: self, length: length.0, worst: -1, start: 0 };
        let first = first_failing(0..self.len(), |stop| self.start(stop) < starts.start.0);
        let candidates =
            first..first_failing(first..self.len(), |at| self.start(at) <= starts.end.0);
        search.measure(self.longest.start.clamp(starts.start, starts.end).0);
        search.measure(starts.start.0);
        search.measure(starts.end.0);
        if search.worst < self.ceiling(length).0 {
            let stride = (candidates.len() / SAMPLES).max(WORTHWHILE_STOPS);
            candidates.clone().step_by(stride).for_each(|stop| search.measure(self.start(stop)));
            search.clear(candidates);
        }
        let Search { worst, start, .. } = search;
        Window {
            start: Nanos(start),
            stopped: Nanos(worst),
            utilization: utilization(worst, length),
        }
    }

    /// No window holds more: it touches one stop, or holds all the time between two.
    fn ceiling(&self, length: Nanos) -> Nanos {
        self.longest_stop().min(length).max(length - self.shortest_run)
    }
}

struct Search<'a> {
    stops: &'a Stops,
    length: i64,
    /// The most stopped time in a window so far, and where that window starts.
    worst: i64,
    start: i64,
}

impl Search<'_> {
    fn measure(&mut self, start: i64) {
        let stops = self.stops;
        self.offer(start, stops.stopped_until(start + self.length) - stops.stopped_until(start));
    }

    #[inline]
    fn offer(&mut self, start: i64, stopped: i64) {
        if stopped > self.worst {
            (self.worst, self.start) = (stopped, start);
        }
    }

    /// Makes sure that no window at one of `candidates` beats the worst.
    fn clear(&mut self, candidates: Range<usize>) {
        let (stops, Range { start: mut first, end }) = (self.stops, candidates);
        let (ran, stopped, count) = (&stops.ran, &stops.stopped, stops.len());
        // The first stop that outlasts the window at `first`, and its last witness.
        let (mut head, mut farthest) = (first, first);
        while first < end {
            let most = stopped[first] + self.worst;
            farthest = first_failing(farthest..count, |stop| stopped[stop + 1] <= most);
            let latest = ran[farthest] - (self.length - self.worst);
            let served = first_failing(first..end, |stop| ran[stop] <= latest);
            if served - first >= WORTHWHILE_STOPS {
                first = served;
                continue;
            }
            let window_end = stops.start(first) + self.length;
            head = first_failing(head.max(first)..count, |stop| stops.end(stop) <= window_end);
            let lag = (head + farthest).div_ceil(2) - first;
            let mut next = self.clear_at_lag(first..end.min(count + 1 - lag), lag).max(served);
            if next - first < WORTHWHILE_STOPS {
                let measured = next..end.min(next + WORTHWHILE_STOPS);
                (next, head) = (measured.end, self.measure_all(measured, head));
            }
            first = next;
        }
    }

    /// Goes on while the stop `lag` ahead is a witness, and returns how far it came.
    fn clear_at_lag(&self, candidates: Range<usize>, lag: usize) -> usize {
        let (mut first, mut checked_blocks) = (candidates.start, 0);
        let least_ran = self.length - self.worst;
        while first < candidates.end && checked_blocks < BLOCKS_AT_A_LAG {
            let block = first..candidates.end.min((first / BLOCK_STOPS + 1) * BLOCK_STOPS);
            let (ran, stopped) = self.stops.drift.bounds(block.clone(), lag);
            if ran < least_ran || stopped > self.worst {
                checked_blocks += 1;
                if let Some(stop) = self.first_without_witness(block.clone(), lag) {
                    return stop;
                }
            }
            first = block.end;
        }
        first
    }

    fn first_without_witness(&self, block: Range<usize>, lag: usize) -> Option<usize> {
        let ahead = block.start + lag..block.end + lag;
        let [ran, stopped] = [&self.stops.ran, &self.stops.stopped].map(|totals| {
            totals[ahead.clone()].iter().zip(&totals[block.clone()]).map(|(far, near)| far - near)
        });
        let (least_ran, worst) = (self.length - self.worst, self.worst);
        // Negative where either condition fails. Folding without a branch lets it vectorize.
        let mut margins =
            ran.zip(stopped).map(|(ran, stopped)| (ran - least_ran) | (worst - stopped));
        if margins.clone().fold(0, |all, margin| all | margin) >= 0 {
            return None;
        }
        margins.position(|margin| margin < 0).map(|at| block.start + at)
    }

    /// Measures the window at each of `candidates`, moving `head` along, and returns it.
    fn measure_all(&mut self, candidates: Range<usize>, mut head: usize) -> usize {
        let stops = self.stops;
        for first in candidates {
            let start = stops.start(first);
            let end = start + self.length;
            while head < stops.len() && stops.end(head) <= end {
                head += 1;
            }
            self.offer(
                start,
                stops.stopped[head].max(end - stops.ran[head]) - stops.stopped[first],
            );
        }
        head
    }
}

/// The first of `range` that fails a test which holds up to some point, or the range's end.
/// The nearer that is to the start, the sooner it is found.
#[inline]
pub(super) fn first_failing(range: Range<usize>, holds: impl Fn(usize) -> bool) -> usize {
    let (Range { start: mut low, end }, mut step) = (range, 8);
    while low + step <= end && holds(low + step - 1) {
        low += step;
        step *= 2;
    }
    let mut high = end.min(low + step - 1);
    while low < high {
        let middle = low + (high - low) / 2;
        if holds(middle) { low = middle + 1 } else { high = middle }
    }
    low
}
