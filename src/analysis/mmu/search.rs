//! Finds the window that holds the most stopped time.

use super::{Stops, Window, utilization};
use crate::model::{Interval, Nanos};

impl Stops {
    /// The worst window that starts from `starts.start` to `starts.end`, both included.
    ///
    /// A window loses nothing by sliding to where a stop begins, so only those places and the two
    /// ends need a look.
    pub(super) fn worst_starting_in(&self, starts: Interval, length: Nanos) -> Window {
        let at = |start: Nanos| (self.stopped_in(Interval { start, end: start + length }).0, start);
        let mut worst = at(starts.start);
        let mut last = self.ended_by(starts.start.0);
        for first in last..self.len() {
            let start = self.start(first);
            if start > starts.end.0 {
                break;
            }
            let end = start + length.0;
            while last < self.len() && self.end(last) <= end {
                last += 1;
            }
            let stopped = self.stopped[last].max(end - self.ran[last]) - self.stopped[first];
            if stopped > worst.0 && start >= starts.start.0 {
                worst = (stopped, Nanos(start));
            }
        }
        let (stopped, start) = std::cmp::max_by_key(at(starts.end), worst, |window| window.0);
        Window { start, stopped: Nanos(stopped), utilization: utilization(stopped, length) }
    }
}
