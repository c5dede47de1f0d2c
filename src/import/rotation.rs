//! Puts the files of a rotated log, given in any order, back together by their times.
//!
//! Unified logs number their collections, which is firmer evidence, so they have a join of their own.

use crate::base::order::Order;
use crate::base::{Interval, Nanos};
use crate::model::{Diagnostics, Run};

/// How many processes a piece is compared with, so that thousands of restarts cost linear time.
const CANDIDATES: usize = 200;

/// How one piece of a run follows another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Link {
    /// A file between the two is missing.
    AfterGap,
    Directly,
}

/// What one file holds of one process.
pub(crate) trait Piece {
    fn run(&self) -> &Run;
    fn into_run(self) -> Run;
    /// Whether its moments count from the start of the process, and not from its own first date.
    fn has_uptime(&self) -> bool;
    /// Whether `next`, which begins `silence` after this piece ends, is of the same process.
    fn link(&self, next: &Self, silence: Nanos) -> Option<Link>;
}

/// One run for each process. Pieces without a clock have no order, and stay apart.
pub(crate) fn join<P: Piece>(mut pieces: Vec<P>, log: &mut Diagnostics) -> Vec<Run> {
    pieces.order_by_key(|piece| {
        let clock = &piece.run().clock;
        clock.span.map(|span| span.end + clock.wall.map_or(Nanos::ZERO, |wall| wall.zero))
    });
    let mut chains: Vec<Vec<(Link, P)>> = Vec::new();
    for piece in pieces {
        let links = chains
            .iter()
            .enumerate()
            .rev()
            .take(CANDIDATES)
            .filter_map(|(index, chain)| Some((link(&chain.last()?.1, &piece)?, index)));
        match links.max() {
            Some((link, index)) => chains[index].push((link, piece)),
            None => chains.push(vec![(Link::Directly, piece)]),
        }
    }
    chains.into_iter().filter_map(|chain| merge(chain, log)).collect()
}

fn link<P: Piece>(piece: &P, next: &P) -> Option<Link> {
    let (before, after) = (piece.run(), next.run());
    let collectors = before.about.collector.as_ref().zip(after.about.collector.as_ref());
    if piece.has_uptime() != next.has_uptime()
        || collectors.is_some_and(|(one, other)| one != other)
    {
        return None;
    }
    let shift = shift(before, next);
    let (first, second) = (before.clock.span?, after.clock.span?);
    // Concurrent work that ends in the next file can start long before this one ends.
    let is_later = second.end + shift > first.end;
    piece.link(next, second.start + shift - first.end).filter(|_| is_later)
}

/// What turns the moments of `piece` into those of `run`.
fn shift(run: &Run, piece: &impl Piece) -> Nanos {
    match run.clock.wall.zip(piece.run().clock.wall) {
        Some((base, own)) if !piece.has_uptime() => own.zero - base.zero,
        _ => Nanos::ZERO,
    }
}

fn merge<P: Piece>(chain: Vec<(Link, P)>, log: &mut Diagnostics) -> Option<Run> {
    let mut chain = chain.into_iter();
    let mut run = chain.next()?.1.into_run();
    for (link, piece) in chain {
        let shift = shift(&run, &piece);
        let next = piece.into_run();
        if let (Link::AfterGap, Some(before), Some(after)) = (link, run.clock.span, next.clock.span)
        {
            log.warn(next.origin, "collections before this line are in none of the files");
            let gap = Interval { start: before.end, end: after.start + shift };
            run.clock.gaps.extend((gap.end > gap.start).then_some(gap));
        }
        run.append_events(&next, shift);
        run.origin = run.origin.min(next.origin);
        run.clock.wall = run.clock.wall.or(next.clock.wall);
        let collector = run.about.collector.take().or(next.about.collector.clone());
        if run.about.settings.is_empty() && !next.about.settings.is_empty() {
            let from_process_start = run.about.from_process_start;
            run.about = next.about;
            run.about.from_process_start = from_process_start;
        }
        run.about.collector = collector;
    }
    Some(run)
}
