//! The utilization that nearly all windows reach, as `go tool trace` draws beside the minimum.
//!
//! Every nanosecond at which a window can start counts once. As a window slides, its stopped time
//! stays level, or moves by one with each step, so the positions come in a few pieces for each stop.
//! A histogram of those pieces tells which bin holds a rank, and the next pass looks into that bin.

use super::{Stops, utilization};
use crate::base::Nanos;

/// One window in this many may be worse: 99.9%, 99% and 95%.
const ONE_IN: [u64; 3] = [1000, 100, 20];

/// Consecutive window positions whose stopped times go from `least` to `most`: either all the
/// same, or each once.
#[derive(Clone, Copy)]
struct Piece {
    least: i64,
    most: i64,
    positions: i64,
}

impl Stops {
    /// What 99.9%, 99% and 95% of windows reach. Windows that touch a gap do not count.
    /// Costs two or three passes over the stops.
    pub fn utilization_percentiles(&self, length: Nanos) -> Option<[f64; 3]> {
        let most = self.worst_window(length)?.stopped.0;
        let positions = self.stretches.iter().map(|stretch| (stretch.length() - length).0 + 1);
        let positions = positions.map(|count| count.max(0) as u64).sum::<u64>();
        let bins = self.len().clamp(16, 1 << 14);
        let mut searches =
            ONE_IN.map(|one_in| RankSearch::new(positions.div_ceil(one_in), most, bins));
        while searches.iter().any(|search| search.least < search.most) {
            let floor = searches[2].least;
            self.for_each_piece(length.0, |piece| {
                if piece.most >= floor {
                    searches.iter_mut().for_each(|search| search.count(piece));
                }
            });
            searches.iter_mut().for_each(RankSearch::narrow);
        }
        Some(searches.map(|search| utilization(search.most, length)))
    }

    fn for_each_piece(&self, length: i64, mut visit: impl FnMut(Piece)) {
        for stretch in self.stretches.iter().filter(|stretch| stretch.length().0 >= length) {
            let (mut start, last) = (stretch.start.0, stretch.end.0 - length);
            let (mut tail, mut head) = (Edge::at(self, start), Edge::at(self, start + length));
            let mut stopped = self.stopped_until(start + length) - self.stopped_until(start);
            while start <= last {
                let positions = (tail.until.min(last + 1) - start).min(head.until - start - length);
                let slope = i64::from(head.is_stopped) - i64::from(tail.is_stopped);
                let other = stopped + slope * (positions - 1);
                visit(Piece { least: stopped.min(other), most: stopped.max(other), positions });
                start += positions;
                stopped += slope * positions;
                tail.move_to(self, start);
                head.move_to(self, start + length);
            }
        }
    }
}

/// One end of the sliding window.
struct Edge {
    /// The stop that it is in, or else the next.
    stop: usize,
    is_stopped: bool,
    /// When it next enters or leaves a stop.
    until: i64,
}

impl Edge {
    fn at(stops: &Stops, moment: i64) -> Self {
        let mut edge = Self::before(stops, stops.ended_by(moment));
        edge.move_to(stops, moment);
        edge
    }

    #[inline]
    fn before(stops: &Stops, stop: usize) -> Self {
        // After the last stop comes a moment that no window reaches.
        let beyond = if stop == stops.len() { 2 } else { 0 };
        Self { stop, is_stopped: false, until: stops.start(stop) + beyond }
    }

    /// Passes at most one boundary.
    #[inline]
    fn move_to(&mut self, stops: &Stops, moment: i64) {
        if moment >= self.until {
            *self = match self.is_stopped {
                true => Self::before(stops, self.stop + 1),
                false => Self { stop: self.stop, is_stopped: true, until: stops.end(self.stop) },
            };
        }
    }
}

/// Closes in on the stopped time of the window at `rank`, counted from the worst.
struct RankSearch {
    /// Among the windows with `most` or less.
    rank: u64,
    least: i64,
    most: i64,
    /// A bin is `1 << shift` wide, and the first ends at `most`.
    shift: u32,
    counts: Vec<i64>,
    /// How many more pieces cross the whole of each bin than of the one before.
    crossings: Vec<i64>,
}

impl RankSearch {
    fn new(rank: u64, most: i64, bins: usize) -> Self {
        let (counts, crossings) = (vec![0; bins], vec![0; bins]);
        let mut search = Self { rank, least: 0, most, shift: 0, counts, crossings };
        search.spread_bins();
        search
    }

    fn spread_bins(&mut self) {
        let width = ((self.most - self.least + 1) as u64).div_ceil(self.counts.len() as u64);
        self.shift = width.next_power_of_two().ilog2();
        self.counts.fill(0);
        self.crossings.fill(0);
    }

    #[inline]
    fn count(&mut self, piece: Piece) {
        if piece.most < self.least || piece.least > self.most {
            return;
        }
        let near = (self.most - piece.most).max(0);
        let far = self.most - piece.least.max(self.least);
        let (first, last) = (near >> self.shift, far >> self.shift);
        if piece.least == piece.most {
            self.counts[first as usize] += piece.positions;
        } else {
            // Whole bins from `first` up to `last`, corrected at both ends.
            self.crossings[first as usize] += 1;
            self.crossings[last as usize] -= 1;
            self.counts[first as usize] -= near - (first << self.shift);
            self.counts[last as usize] += far - (last << self.shift) + 1;
        }
    }

    fn narrow(&mut self) {
        let mut crossing = 0;
        for (count, change) in self.counts.iter().zip(&self.crossings) {
            crossing += change;
            let count = (count + (crossing << self.shift)) as u64;
            if count >= self.rank {
                break;
            }
            self.rank -= count;
            self.most -= 1 << self.shift;
        }
        self.least = self.least.max(self.most - (1 << self.shift) + 1);
        self.spread_bins();
    }
}
