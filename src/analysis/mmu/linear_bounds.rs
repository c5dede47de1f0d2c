//! Bounds on the running and the stopped time between two stops a fixed number apart.
//!
//! With evenly spaced pauses every window is nearly the worst, so `window_bounds` rules none out.
//! But both totals then lie close to a straight line, and each block's greatest distance from that
//! line bounds them tightly.

use std::ops::Range;

pub(super) const BLOCK_STOPS: usize = 128;

pub(super) struct LinearBounds {
    ran: Line,
    stopped: Line,
}

struct Line {
    /// The mean growth for each stop.
    slope: i64,
    /// The least and the greatest height above the line in each block.
    extremes: Vec<(i64, i64)>,
}

impl LinearBounds {
    pub fn of(ran: &[i64], stopped: &[i64]) -> Self {
        Self { ran: Line::of(ran), stopped: Line::of(stopped) }
    }

    /// From any of `stops`, which lie in one block, to the stop `lag` ahead of it, the program runs
    /// for at least the first time and is stopped for at most the second.
    #[inline]
    pub fn bounds(&self, stops: Range<usize>, lag: usize) -> (i64, i64) {
        let blocks =
            [stops.start, stops.start + lag, stops.end - 1 + lag].map(|at| at / BLOCK_STOPS);
        let [near, far, farther] = blocks.map(|block| self.ran.extremes[block]);
        let ran = (far.0.min(farther.0) - near.1).saturating_add(self.ran.slope * lag as i64);
        let [near, far, farther] = blocks.map(|block| self.stopped.extremes[block]);
        (ran, (far.1.max(farther.1) - near.0).saturating_add(self.stopped.slope * lag as i64))
    }
}

impl Line {
    fn of(totals: &[i64]) -> Self {
        // The last entry is the end of the span, which would tilt the line.
        let last_stop = totals.len().saturating_sub(2);
        let slope = (totals[last_stop] - totals[0]) / last_stop.max(1) as i64;
        let mut level = -slope;
        let extremes = totals.chunks(BLOCK_STOPS).map(|block| {
            block.iter().fold((i64::MAX, i64::MIN), |(least, greatest), total| {
                level += slope;
                (least.min(total - level), greatest.max(total - level))
            })
        });
        Self { extremes: extremes.collect(), slope }
    }
}
