//! Puts the files of one process back together: rotated logs, and series of snapshots.
//!
//! Replicas have like names, numbers and pids, and lie in a folder each. So files in two folders
//! join only on proof.

use crate::base::order::Order;
use crate::base::{Interval, Nanos};
use crate::model::{Diagnostics, FileSummary, Run, Source};
use foldhash::HashMap;

/// How many processes a piece is compared with, so that thousands of restarts cost linear time.
const CANDIDATES: usize = 200;
pub(super) const MISSING_FILE: &str = "collections before this line are in none of the files";

pub(crate) trait Join: Sized {
    /// `pieces` are those of all files, as the files were given.
    fn join(pieces: Vec<Self>, folders: &Folders<'_>, diag: &mut Diagnostics) -> Vec<Run>;
}

impl Join for Run {
    fn join(runs: Vec<Self>, _: &Folders<'_>, _: &mut Diagnostics) -> Vec<Run> {
        runs
    }
}

/// Knows the folder of each file of a load.
pub(crate) struct Folders<'a>(pub &'a [FileSummary]);

impl<'a> Folders<'a> {
    pub fn of(&self, source: Source) -> &'a str {
        self.0.get(source.file.0 as usize).map_or("", FileSummary::folder)
    }

    /// The pieces of each folder. Snapshots have nothing that proves them to be of one process.
    pub fn apart<P>(
        &self,
        pieces: Vec<P>,
        origin: fn(&P) -> Source,
    ) -> impl Iterator<Item = Vec<P>> + use<P> {
        let (mut groups, mut indexes) = (Vec::<Vec<P>>::new(), HashMap::default());
        for piece in pieces {
            let index = *indexes.entry(self.of(origin(&piece))).or_insert(groups.len());
            groups.resize_with(groups.len().max(index + 1), Vec::new);
            groups[index].push(piece);
        }
        groups.into_iter()
    }
}

/// How one piece of a log follows another, the surest way first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Link {
    /// Both hold some of the same lines.
    Overlap,
    Adjacent,
    /// A file between the two is missing. It is proven when both show when their process began.
    Gap {
        is_proven: bool,
    },
    /// Later, with nothing to show whether anything is missing.
    Later {
        is_proven: bool,
    },
}

/// The pieces of one process's log so far.
pub(super) trait Chain: Sized {
    type Piece;

    fn new(first: Self::Piece) -> Self;

    /// How `next` follows, if it can be of the same process, and how closely.
    fn link(&self, next: &Self::Piece) -> Option<(Link, Option<Nanos>)>;

    fn add(&mut self, next: Self::Piece, link: Link, diag: &mut Diagnostics);

    fn into_run(self) -> Run;
}

/// One run for each process. `pieces` are in the order in which any one process wrote them.
pub(super) fn rotated<C: Chain>(
    pieces: Vec<C::Piece>,
    origin: fn(&C::Piece) -> Source,
    folders: &Folders<'_>,
    diag: &mut Diagnostics,
) -> Vec<Run> {
    let mut chains: Vec<(C, &str)> = Vec::new();
    for piece in pieces {
        let folder = folders.of(origin(&piece));
        let links = chains.iter_mut().rev().take(CANDIDATES).filter_map(|chain| {
            let ((link, distance), is_elsewhere) = (chain.0.link(&piece)?, chain.1 != folder);
            let is_guess =
                matches!(link, Link::Gap { is_proven: false } | Link::Later { is_proven: false });
            (!is_elsewhere || !is_guess).then_some(((is_elsewhere, link, distance), chain))
        });
        match links.min_by_key(|(rank, _)| *rank) {
            Some(((_, link, _), chain)) => {
                chain.0.add(piece, link, diag);
                chain.1 = folder;
            }
            None => chains.push((C::new(piece), folder)),
        }
    }
    chains.into_iter().map(|(chain, _)| chain.into_run()).collect()
}

/// A piece of a log that does not number its collections, and so is joined by its times.
pub(super) trait TimedPiece {
    fn run(&self) -> &Run;

    /// Whether its moments count from the start of the process, and not from its own first date.
    fn has_uptime(&self) -> bool;

    /// Whether `next`, which begins `silence` after this piece ends, is of the same process.
    fn link(&self, next: &Self, silence: Nanos) -> Option<Link>;

    fn into_run(self) -> Run;
}

/// Pieces without a clock have no order, and stay apart.
pub(super) fn by_time<P: TimedPiece>(
    mut pieces: Vec<P>,
    folders: &Folders<'_>,
    diag: &mut Diagnostics,
) -> Vec<Run> {
    pieces.order_by_key(|piece| {
        let clock = &piece.run().clock;
        clock.span.map(|span| span.end + clock.wall.map_or(Nanos::ZERO, |wall| wall.zero))
    });
    rotated::<ByTime<P>>(pieces, |piece| piece.run().origin, folders, diag)
}

struct ByTime<P> {
    first: P,
    rest: Vec<(Link, P)>,
}

impl<P: TimedPiece> Chain for ByTime<P> {
    type Piece = P;

    fn new(first: P) -> Self {
        Self { first, rest: Vec::new() }
    }

    fn link(&self, next: &P) -> Option<(Link, Option<Nanos>)> {
        let last = self.rest.last().map_or(&self.first, |(_, piece)| piece);
        let (before, after) = (last.run(), next.run());
        let collectors =
            before.metadata.collector_name.as_ref().zip(after.metadata.collector_name.as_ref());
        if last.has_uptime() != next.has_uptime()
            || collectors.is_some_and(|(one, other)| one != other)
        {
            return None;
        }
        let (first, second, shift) = (before.clock.span?, after.clock.span?, shift(before, next));
        // Concurrent work that ends in the next file can start long before this one ends.
        let is_later = second.end + shift > first.end;
        Some((last.link(next, second.start + shift - first.end).filter(|_| is_later)?, None))
    }

    fn add(&mut self, next: P, link: Link, diag: &mut Diagnostics) {
        if let Link::Gap { .. } = link {
            diag.warn(next.run().origin, MISSING_FILE);
        }
        self.rest.push((link, next));
    }

    fn into_run(self) -> Run {
        let mut run = self.first.into_run();
        for (link, piece) in self.rest {
            let shift = shift(&run, &piece);
            let next = piece.into_run();
            if let (Link::Gap { .. }, Some(before), Some(after)) =
                (link, run.clock.span, next.clock.span)
            {
                let gap = Interval { start: before.end, end: after.start + shift };
                run.clock.gaps.extend((gap.end > gap.start).then_some(gap));
            }
            run.append_events(&next, shift);
            run.origin = run.origin.min(next.origin);
            run.clock.wall = run.clock.wall.or(next.clock.wall);
            let collector =
                run.metadata.collector_name.take().or(next.metadata.collector_name.clone());
            if run.metadata.settings.is_empty() && !next.metadata.settings.is_empty() {
                let from_process_start = run.metadata.from_process_start;
                run.metadata = next.metadata;
                run.metadata.from_process_start = from_process_start;
            }
            run.metadata.collector_name = collector;
        }

        run
    }
}

/// What turns the moments of `piece` into those of `run`.
fn shift(run: &Run, piece: &impl TimedPiece) -> Nanos {
    match run.clock.wall.zip(piece.run().clock.wall) {
        Some((base, own)) if !piece.has_uptime() => own.zero - base.zero,
        _ => Nanos::ZERO,
    }
}
