//! The longest requests of each short stretch of time, for a chart of millions.

use super::{Request, Requests};
use crate::base::{Interval, Nanos};
use std::cell::OnceCell;

/// A view that is too close for these holds few enough requests to go through them all.
const STRETCHES: usize = 1 << 15;

/// Of those that GC did not stop, and of those that it did.
pub(crate) type Longest = [Option<Request>; 2];

pub(crate) struct Thinned {
    pub requests: Requests<'static>,
    /// Over all that the trace covers.
    stretches: OnceCell<Vec<Longest>>,
}

impl Thinned {
    pub fn new(requests: Requests<'_>) -> Self {
        Self { requests: requests.into_owned(), stretches: OnceCell::new() }
    }

    /// For each of some equal parts of `view`. What began before it falls to the first.
    pub fn longest(&self, view: Interval, parts: usize) -> Vec<Longest> {
        let all = self.requests.all_covered();
        let stretch = all.length().0 / STRETCHES as i64;
        if self.requests.total_count() < STRETCHES || view.length().0 / (parts as i64) < stretch {
            return self.scan(view, parts);
        }
        let mut longest = vec![[None; 2]; parts];
        for kept in self.stretches.get_or_init(|| self.scan(all, STRETCHES)) {
            for (side, request) in kept.iter().enumerate() {
                let touches =
                    |it: &Request| it.start <= view.end && it.interval().end >= view.start;
                if let Some(request) = request.filter(touches) {
                    let known = &mut longest[part_of(request.start, view, parts)][side];
                    *known = Some(request).max(*known);
                }
            }
        }
        longest
    }

    fn scan(&self, view: Interval, parts: usize) -> Vec<Longest> {
        let mut longest: Vec<Longest> = vec![[None; 2]; parts];
        self.requests.each_touching(view, &mut |request| {
            if self.requests.covers(request.start) {
                let side = usize::from(self.requests.held.dominate(request.interval()));
                let known = &mut longest[part_of(request.start, view, parts)][side];
                *known = Some(request).max(*known);
            }
        });
        longest
    }
}

fn part_of(moment: Nanos, view: Interval, parts: usize) -> usize {
    let share = (moment - view.start).secs() / view.length().secs();
    ((share * parts as f64) as usize).min(parts - 1)
}
