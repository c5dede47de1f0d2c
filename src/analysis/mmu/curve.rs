//! The worst window at many lengths.
//!
//! A long window can be cut into shorter ones, so it holds no more stopped time than their worst
//! cases add up to. A search ends as soon as it finds a window that holds that much. This matters
//! for evenly spaced pauses, where nearly every window ties and none could be ruled out otherwise.

use super::{Stops, Window, side_by_side};
use crate::base::Nanos;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};

impl Stops {
    /// As `worst_window` for each of `lengths`, which ascend.
    pub fn curve(&self, lengths: &[Nanos]) -> Vec<Option<Window>> {
        let (found, next) = (vec![OnceLock::<Window>::new(); lengths.len()], AtomicUsize::new(0));
        // A bound only ends a search sooner, so no result depends on which thread is ahead.
        let search = || {
            let turns = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
            for (at, &length) in turns.map_while(|at| Some((at, lengths.get(at)?))) {
                let Some(starts) = self.window_starts(length) else { continue };
                let shorter = lengths[..at].iter().zip(&found);
                let known =
                    shorter.filter_map(|(length, worst)| Some((length.0, worst.get()?.stopped.0)));
                let upper_bound = upper_bound(length, &known.collect::<Vec<_>>());
                found[at].get_or_init(|| self.worst_starting_in(starts, length, upper_bound));
            }
        };
        side_by_side(self.len(), search, search);
        found.into_iter().map(OnceLock::into_inner).collect()
    }
}

/// The most that a window can hold. `known` has shorter lengths, ascending, each with its worst.
fn upper_bound(length: Nanos, known: &[(i64, i64)]) -> Nanos {
    let in_rest = |rest: i64| {
        let no_shorter = known.get(known.partition_point(|&(length, _)| length < rest));
        no_shorter.map_or(rest, |&(_, stopped)| stopped.min(rest))
    };
    let in_parts =
        |&(part, stopped): &(i64, i64)| length.0 / part * stopped + in_rest(length.0 % part);
    Nanos(known.iter().map(in_parts).fold(length.0, i64::min))
}
