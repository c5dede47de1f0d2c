//! Minimum mutator utilization: the least share of any window that is left to the program.

use super::View;
use crate::model::{Interval, Nanos, TrackId};

/// When the program was stopped: disjoint intervals in order.
pub(crate) struct Stops {
    intervals: Vec<Interval>,
    span: Interval,
}

pub(crate) struct Window {
    pub start: Nanos,
    pub utilization: f64,
}

impl Stops {
    pub fn of(view: &View<'_>) -> Option<Self> {
        let mut intervals: Vec<Interval> = Vec::new();
        for (row, _, duration) in view.events(TrackId::Pauses) {
            let start = view.run.pauses().start(row)?;
            match intervals.last_mut() {
                Some(last) if start <= last.end => last.end = last.end.max(start + duration),
                _ => intervals.push(Interval { start, end: start + duration }),
            }
        }
        Some(Self { intervals, span: view.span()? })
    }

    /// Absent when the window is longer than the span.
    pub fn worst_window(&self, length: Nanos) -> Option<Window> {
        if length > self.span.length() || length <= Nanos::ZERO {
            return None;
        }
        let (mut worst, mut start) = (Nanos::ZERO, self.span.start);
        let (mut next, mut whole) = (0, Nanos::ZERO);
        for (index, first) in self.intervals.iter().enumerate() {
            let end = first.start + length;
            while let Some(stop) = self.intervals.get(next).filter(|stop| stop.start < end) {
                (next, whole) = (next + 1, whole + stop.length());
            }
            let stopped = whole - (self.intervals[next - 1].end - end).max(Nanos::ZERO);
            if stopped > worst {
                (worst, start) = (stopped, first.start.min(self.span.end - length));
            }
            whole = whole - self.intervals[index].length();
        }
        Some(Window { start, utilization: (length - worst).0 as f64 / length.0 as f64 })
    }
}
