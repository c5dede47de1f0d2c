//! Finds the window that holds the most stopped time, exactly, while measuring few.
//!
//! A window loses nothing by sliding to where a stop begins, so only those places matter. Take the
//! window at stop `i`, and any later stop `j`. If no more than `worst` is stopped between the two,
//! and the program runs for at least `length - worst` between them, then the window cannot beat
//! `worst`, whether it ends before `j` or after. Call `j` a witness for `i`.
//!
//! Only the blocks of stops that `window_bounds` cannot rule out are searched. The further windows are from
//! the worst, the more stops one witness serves, so the search moves in strides that grow until they
//! stick. Where windows tie, as when pauses are even or repeat, it is down to single stops; but
//! there the stop a fixed lag ahead serves each, which is quick to check. A window is measured only
//! when it has no witness, and so is a new worst.

use super::linear_bounds::BLOCK_STOPS;
use super::window_bounds::Bound;
use super::{Stops, Window, utilization};
use crate::base::{Interval, Nanos};
use std::ops::Range;

/// At most this many windows are measured before the search, so that it starts with a high bar.
const SAMPLES: usize = 128;
/// At most this many blocks are searched in one go, before a new worst may rule out the next.
const BLOCKS_IN_ONE_GO: usize = 256;
/// After this many strides the search tries longer ones.
const STRIDES: usize = 16;
/// How many blocks are checked at a lag, stop by stop, before strides get another try.
const BLOCKS_AT_A_LAG: usize = 8;
/// Stops that are checked at a lag without a branch, so that the loop runs on vectors.
const BATCH_STOPS: usize = 32;

impl Stops {
    /// The worst window that starts from `starts.start` to `starts.end`, both included. None holds
    /// more than `ceiling`.
    pub(super) fn worst_starting_in(
        &self,
        starts: Interval,
        length: Nanos,
        ceiling: Nanos,
    ) -> Window {
        let first = first_failing(0..self.len(), |stop| self.start(stop) < starts.start.0);
        let end = first_failing(first..self.len(), |stop| self.start(stop) <= starts.end.0);
        let mut search = Search {
            stops: self,
            length: length.0,
            worst: -1,
            start: 0,
            first,
            end,
            witness: first,
        };
        search.measure(self.longest.start.clamp(starts.start, starts.end).0);
        search.measure(starts.start.0);
        search.measure(starts.end.0);
        let ceiling = self.ceiling(length).min(ceiling).0;
        if search.worst < ceiling {
            let samples = (first..end).step_by(((end - first) / SAMPLES).max(BLOCK_STOPS));
            samples.for_each(|stop| search.measure(self.start(stop)));
            search.clear_promising_blocks(ceiling);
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
    /// The stops whose windows may yet beat it.
    first: usize,
    end: usize,
    /// No more than `worst` is stopped between `first` and this stop.
    witness: usize,
}

impl Search<'_> {
    fn measure(&mut self, start: i64) {
        let stopped =
            self.stops.stopped_until(start + self.length) - self.stops.stopped_until(start);
        if stopped > self.worst {
            (self.worst, self.start) = (stopped, start);
        }
    }

    fn clear_promising_blocks(&mut self, ceiling: i64) {
        let stops = self.stops;
        let mut bounds = stops.window_bounds.bounds(self.first..self.end, self.length).peekable();
        while self.worst < ceiling {
            let worst = self.worst as f64;
            let is_promising = |bound: &Bound| bound.most_stopped > worst;
            let Some(bound) = bounds.find(is_promising) else { return };
            let following = std::iter::from_fn(|| bounds.next_if(is_promising));
            let last = following.take(BLOCKS_IN_ONE_GO).last();
            (self.first, self.end) = (bound.stops.start, last.as_ref().unwrap_or(&bound).stops.end);
            self.move_witness(bound.reached);
            self.clear_all();
        }
    }

    /// Takes the witness as far as it may go, which is likely to be a little past `guess`.
    fn move_witness(&mut self, guess: usize) {
        let stopped = &self.stops.stopped;
        let may_witness = |stop: usize| stopped[stop] - stopped[self.first] <= self.worst;
        let known = self.witness.max(if may_witness(guess) { guess } else { 0 }).max(self.first);
        self.witness = first_failing(known + 1..stopped.len(), may_witness) - 1;
    }

    fn clear_all(&mut self) {
        let mut stride = 1;
        while self.first < self.end {
            match (self.stride_on(stride), stride) {
                (true, 1) => {
                    self.clear_at_lag();
                    stride = 2;
                }
                (true, _) => stride *= 2,
                (false, 1) if self.first < self.end => self.take_first_as_worst(),
                (false, _) => stride /= 2,
            }
        }
    }

    /// Moves the witness and `first` on by turns. False when neither can move.
    #[inline]
    fn stride_on(&mut self, stride: usize) -> bool {
        let (ran, stopped) = (&self.stops.ran[..], &self.stops.stopped[..]);
        let (mut first, mut witness) = (self.first, self.witness);
        let (worst, least_ran, end) = (self.worst, self.length - self.worst, self.end);
        let is_moving = (0..STRIDES).all(|_| {
            let leads =
                stopped.get(witness + stride).is_some_and(|far| far - stopped[first] <= worst);
            witness += if leads { stride } else { 0 };
            let follows =
                first + stride <= end && ran[witness] - ran[first + stride - 1] >= least_ran;
            first += if follows { stride } else { 0 };
            leads || follows
        });
        (self.first, self.witness) = (first, witness);
        is_moving
    }

    /// The window at `first` has no witness, so it reaches into the stop at `witness`, or past it.
    fn take_first_as_worst(&mut self) {
        let stops = self.stops;
        self.start = stops.start(self.first);
        let end = self.start + self.length;
        let head = first_failing(self.witness..stops.len(), |stop| stops.end(stop) <= end);
        self.worst = stops.stopped[head].max(end - stops.ran[head]) - stops.stopped[self.first];
    }

    /// Moves on for as long as the witness can keep its distance from the stop that it served last.
    fn clear_at_lag(&mut self) {
        let lag = (self.witness + 1).saturating_sub(self.first);
        let end = self.end.min((self.stops.len() + 1).saturating_sub(lag));
        let (mut first, mut checked_blocks) = (self.first, 0);
        while first < end && checked_blocks < BLOCKS_AT_A_LAG {
            let block = first..end.min((first / BLOCK_STOPS + 1) * BLOCK_STOPS);
            let (ran, stopped) = self.stops.linear_bounds.bounds(block.clone(), lag);
            first = block.end;
            if ran < self.length - self.worst || stopped > self.worst {
                checked_blocks += 1;
                let mut batches = block.clone().step_by(BATCH_STOPS);
                let fails = |&at: &usize| !self.serves(at..block.end.min(at + BATCH_STOPS), lag);
                if let Some(failed) = batches.find(fails) {
                    first = failed;
                    break;
                }
            }
        }
        self.witness += first - self.first;
        self.first = first;
    }

    /// Whether the stop `lag` ahead of each of `batch` is its witness.
    #[inline]
    fn serves(&self, batch: Range<usize>, lag: usize) -> bool {
        let [ran, stopped] = [&self.stops.ran, &self.stops.stopped].map(|totals| {
            let ahead = totals[batch.start + lag..batch.end + lag].iter();
            ahead.zip(&totals[batch.clone()]).map(|(far, near)| far - near)
        });
        let (least_ran, worst) = (self.length - self.worst, self.worst);
        let signs = ran.zip(stopped).map(|(ran, stopped)| (ran - least_ran) | (worst - stopped));
        signs.fold(0, |all, sign| all | sign) >= 0
    }
}

/// The first of `range` that fails a test which holds up to some point, or the range's end.
/// The nearer that is to the start, the sooner it is found.
#[inline]
pub(super) fn first_failing(range: Range<usize>, holds: impl Fn(usize) -> bool) -> usize {
    let (Range { start: mut low, end }, mut step) = (range, 2);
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
