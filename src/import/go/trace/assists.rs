//! Finds when processors ran mark assists: where a goroutine was in one and on a thread at once.

use crate::base::{Interval, Nanos};
use foldhash::HashMap;

#[derive(Clone, Default)]
pub(super) struct Assists {
    /// Since when each goroutine has been in one.
    open: HashMap<u64, Nanos>,
    /// Each goroutine's in the current generation, in order.
    ended: HashMap<u64, Vec<Interval>>,
}

impl Assists {
    /// A generation may repeat one that has begun.
    pub fn begin(&mut self, goroutine: u64, at: Nanos) {
        self.open.entry(goroutine).or_insert(at);
    }

    pub fn end(&mut self, goroutine: u64, end: Nanos) {
        if let Some(start) = self.open.remove(&goroutine) {
            self.ended.entry(goroutine).or_default().push(Interval { start, end });
        }
    }

    /// The parts of `running` in which the goroutine assisted.
    pub fn within(&self, goroutine: u64, running: Interval) -> impl Iterator<Item = Interval> {
        let ended = self.ended.get(&goroutine).map_or(&[][..], Vec::as_slice);
        let later = &ended[ended.partition_point(|assist| assist.end <= running.start)..];
        let open = self.open.get(&goroutine).map(|&start| Interval { start, ..running });
        let assists =
            later.iter().copied().chain(open).take_while(move |it| it.start < running.end);
        assists.map(move |it| Interval {
            start: it.start.max(running.start),
            end: it.end.min(running.end),
        })
    }

    pub fn end_generation(&mut self) {
        self.ended.clear();
    }
}
