//! Puts the files of one process back together: rotated logs, and series of snapshots.
//!
//! Replicas have like names, numbers and pids, and lie in a folder each. So files in two folders
//! join only on proof.

use crate::base::order::Order;
use crate::base::text::natural_key;
use crate::base::{Interval, Nanos};
use crate::model::{Diagnostics, FileSummary, Run, Source};
use foldhash::HashMap;

/// A piece is compared with this many of the latest processes, as many of those in its folder, and as
/// many of those that began in its second. Thousands of restarts or replicas then cost linear time.
const CANDIDATES: usize = 200;
pub(super) const MISSING_FILE: &str = "collections before this line are in none of the files";
pub(super) const CLOCK_SET: &str =
    "the date jumps here but the uptime goes on, so this is taken for the same process";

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
pub(crate) struct Folders<'a> {
    pub files: &'a [FileSummary],
    /// The user has said that no two files are of one process.
    pub keeps_files_apart: bool,
}

impl<'a> Folders<'a> {
    pub fn of(&self, source: Source) -> &'a str {
        self.files.get(source.file.0 as usize).map_or("", FileSummary::folder)
    }

    pub fn file_name(&self, source: Source) -> &'a str {
        self.files.get(source.file.0 as usize).map_or("", |file| &file.name)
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
        // A shell, an archive or a file dialog puts `nmt-100` before `nmt-99`.
        for group in &mut groups {
            if group.is_sorted_by_key(|piece| self.file_name(origin(piece))) {
                group.order_by_key(|piece| natural_key(self.file_name(origin(piece))));
            }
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
    /// Adjacent by uptime and collection numbers, but the dates jump.
    ClockSet,
}

/// The pieces of one process's log so far.
pub(super) trait Chain: Sized {
    type Piece;

    fn new(first: Self::Piece) -> Self;

    /// How `next` follows, if it can be of the same process, and how closely.
    fn link(&self, next: &Self::Piece) -> Option<(Link, Option<Nanos>)>;

    /// When the process began, by the first and by the last stamps of a piece.
    fn births(_: &Self::Piece) -> Option<[Nanos; 2]> {
        None
    }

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
    let mut by_folder: HashMap<&str, Vec<usize>> = HashMap::default();
    let mut by_birth: HashMap<i64, Vec<usize>> = HashMap::default();
    for piece in pieces {
        let folder = folders.of(origin(&piece));
        let births = C::births(&piece).map(|both| both.map(|birth| birth.0 / Nanos::SECOND.0));
        let seconds = births.into_iter().flat_map(|[first, _]| first - 1..=first + 1);
        let lists = seconds.filter_map(|second| by_birth.get(&second)).chain(by_folder.get(folder));
        let latest = chains.len().saturating_sub(CANDIDATES)..chains.len();
        let older = lists.flat_map(|list| list.iter().rev().take(CANDIDATES).copied());
        let candidates = latest.clone().rev().chain(older.filter(|&index| index < latest.start));
        let links = candidates.filter_map(|index| {
            let (chain, its_folder) = &chains[index];
            let ((link, distance), is_elsewhere) = (chain.link(&piece)?, *its_folder != folder);
            let is_guess = matches!(
                link,
                Link::Gap { is_proven: false } | Link::Later { is_proven: false } | Link::ClockSet
            );
            (!is_elsewhere || !is_guess).then_some(((is_elsewhere, link, distance), index))
        });
        let index = match links.min_by_key(|(rank, _)| *rank) {
            Some(((_, link, _), index)) => {
                chains[index].0.add(piece, link, diag);
                chains[index].1 = folder;
                index
            }
            None => {
                chains.push((C::new(piece), folder));
                chains.len() - 1
            }
        };
        let born_then = births.map(|[_, last]| by_birth.entry(last).or_default());
        for list in born_then.into_iter().chain([by_folder.entry(folder).or_default()]) {
            if list.last() != Some(&index) {
                list.push(index);
            }
        }
    }
    chains.into_iter().map(|(chain, _)| chain.into_run()).collect()
}

/// Whether two readings of when a process began, `silence` apart, can be of one process.
pub(super) fn is_within_drift(apart: Nanos, silence: Nanos, precision: Nanos) -> bool {
    // 200 parts in a million, several times the error of a poor crystal.
    apart.abs() <= precision + Nanos(silence.abs().0 / 5000)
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
    first_gap: Option<Source>,
}

impl<P: TimedPiece> Chain for ByTime<P> {
    type Piece = P;

    fn new(first: P) -> Self {
        Self { first, rest: Vec::new(), first_gap: None }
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
        let link = last.link(next, second.start + shift - first.end).filter(|_| is_later)?;
        // Replicas may begin within the precision of their dates, so the nearest counts.
        let births = Self::births(last).zip(Self::births(next));
        Some((link, births.map(|([_, own], [other, _])| (own - other).abs())))
    }

    fn births(piece: &P) -> Option<[Nanos; 2]> {
        let clock = &piece.run().clock;
        piece.has_uptime().then_some([clock.wall?.zero, clock.last_wall()?.zero])
    }

    fn add(&mut self, next: P, link: Link, diag: &mut Diagnostics) {
        if link == Link::ClockSet {
            diag.warn(next.run().origin, CLOCK_SET);
        } else if let Link::Gap { .. } = link {
            diag.warn(*self.first_gap.get_or_insert(next.run().origin), MISSING_FILE);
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
            run.clock.append_walls(&next.clock, shift);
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
    match run.clock.last_wall().zip(piece.run().clock.wall) {
        Some((base, own)) if !piece.has_uptime() => own.zero - base.zero,
        _ => Nanos::ZERO,
    }
}
