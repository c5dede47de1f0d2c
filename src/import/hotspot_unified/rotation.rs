//! Joins the files of a rotated log, given in any order, into one run for each JVM.
//!
//! A file is read as it streams in, before its predecessor is known, and rotation can fall between
//! any two lines. So a piece keeps the text of its head. Its predecessor's parser later reads on
//! through that text, and the piece supplies only the events that came after it, by which time its
//! own parser had seen enough to stand where the predecessor's does.

use super::header;
use super::parser::{Outcome, Parser};
use crate::import::Log;
use crate::input::Line;
use crate::model::{Event, Interval, Measure, Nanos, Run, Source, Track, TrackId};

/// Several collections at debug level.
const HEAD_BYTES: usize = 128 << 10;
/// Stamps of different threads can be a little out of order across a cut, too.
const EARLIEST_SEQUEL: Nanos = Nanos::from_millis(-10);

type RowCounts = [usize; TrackId::ALL.len()];

/// Lines of one JVM that follow one another in one file.
pub(super) struct Piece {
    parser: Parser,
    head: Vec<(Vec<u8>, Source)>,
    head_bytes: usize,
    /// How many events there were at the end of the head. `None` while every line is in it.
    rows_in_head: Option<RowCounts>,
}

/// How a piece follows another of the same JVM, the surest way first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Link {
    /// Both hold some of the same lines.
    Overlap,
    Adjacent,
    Gap,
}

impl Piece {
    pub fn new(run: Run) -> Self {
        Self { parser: Parser::new(run), head: Vec::new(), head_bytes: 0, rows_in_head: None }
    }

    #[inline]
    pub fn read(&mut self, line: &Line<'_>, log: &mut Log) -> Outcome {
        let outcome = self.parser.read(line, log);
        if self.rows_in_head.is_none() && outcome == Outcome::Understood {
            self.keep_in_head(line);
        }
        outcome
    }

    #[cold]
    fn keep_in_head(&mut self, line: &Line<'_>) {
        self.head.push((line.text.to_vec(), line.source));
        self.head_bytes += line.text.len();
        if self.head_bytes >= HEAD_BYTES || self.run().about.from_process_start {
            self.rows_in_head = Some(TrackId::ALL.map(|id| self.run().track(id).len()));
        }
    }

    /// Whether it is just the first line of a file, cut so that its stamp is gone.
    pub fn is_cut_line(&self) -> bool {
        self.parser.understood_lines == 1
            && self.parser.numbers.is_some()
            && self.parser.jvm.clock.dial.is_none()
    }

    pub fn origin(&self) -> Source {
        self.head.first().map_or(self.run().origin, |&(_, source)| source)
    }

    fn run(&self) -> &Run {
        &self.parser.jvm.run
    }

    fn first_reading(&self) -> Option<Nanos> {
        let clock = &self.parser.jvm.clock;
        Some(clock.first? + clock.origin)
    }

    fn last_reading(&self) -> Option<Nanos> {
        let clock = &self.parser.jvm.clock;
        Some(clock.now? + clock.origin)
    }

    /// Sorts the pieces of any one JVM as it wrote them.
    fn order(&self) -> impl Ord + use<> {
        let is_sequel = !self.run().about.from_process_start;
        let numbers = self.parser.numbers.map_or((i64::MAX, 0), |it| (it.opening, it.highest));
        (is_sequel, self.first_reading(), numbers, self.last_reading())
    }

    /// When its dial read zero, by the wall clock.
    fn wall_zero(&self) -> Option<Nanos> {
        Some(self.run().clock.wall?.zero - self.parser.jvm.clock.origin)
    }

    fn highest_number(&self) -> Option<i64> {
        self.parser.numbers.map(|numbers| numbers.highest)
    }

    /// Whether nothing that the two say of their JVM differs.
    fn may_share_jvm(&self, next: &Self) -> bool {
        fn agree<T: PartialEq>(a: Option<T>, b: Option<T>) -> bool {
            a.zip(b).is_none_or(|(a, b)| a == b)
        }
        let (own, other) = (&self.parser, &next.parser);
        // The wall clock drifts against the uptime, or is set.
        let uptime = next.run().clock.span.map_or(0, |span| span.start.0);
        let drift = Nanos::from_millis(100) + Nanos(uptime / 1000);
        let zeros = self.wall_zero().zip(next.wall_zero());
        agree(own.jvm.collector, other.jvm.collector)
            && agree(own.jvm.clock.dial, other.jvm.clock.dial)
            && agree(own.process.pid, other.process.pid)
            && agree(own.process.host.as_ref(), other.process.host.as_ref())
            && zeros.is_none_or(|(a, b)| (a - b).max(b - a) <= drift)
    }

    /// How `next`, which does not begin earlier, follows this piece.
    fn link(&self, next: &Self) -> Option<Link> {
        if !self.may_share_jvm(next) {
            return None;
        } else if self.holds_start_of(next) {
            return Some(Link::Overlap);
        }
        let (own, other) = (&self.parser, &next.parser);
        let restarts = other.jvm.run.about.from_process_start && own.numbers.is_some()
            || other.jvm.named_its_collector && own.jvm.named_its_collector
            || own.jvm.has_exited && other.numbers.is_some();
        if restarts || self.distance_to(next).is_some_and(|distance| distance < EARLIEST_SEQUEL) {
            return None;
        }
        let last = self.highest_number().unwrap_or(-1);
        match other.numbers.map(|numbers| (numbers.opening - last, numbers.is_opening_sure)) {
            Some((..-1, true)) => None,
            // A concurrent cycle may take its number some time before it logs anything.
            Some((3.., _)) => Some(Link::Gap),
            _ => Some(Link::Adjacent),
        }
    }

    /// The time from this piece's last stamp to the first of `next`.
    fn distance_to(&self, next: &Self) -> Option<Nanos> {
        Some(next.first_reading()? - self.last_reading()?)
    }

    /// Whether the first collection of `next` is one of this piece's, to the microsecond.
    fn holds_start_of(&self, next: &Self) -> bool {
        let Some(id) = [TrackId::Pauses, TrackId::Heap]
            .into_iter()
            .find(|&id| !next.run().track(id).is_empty())
        else {
            return false;
        };
        let mut first = next.run().track(id).event(0);
        first.start = first.start.map(|start| start + self.shift_of(next));
        first.get(Measure::Number) <= self.highest_number()
            && find(self.run().track(id), &first).is_some()
    }

    /// What turns a moment of `other` into one of this piece.
    fn shift_of(&self, other: &Self) -> Nanos {
        other.parser.jvm.clock.origin - self.parser.jvm.clock.origin
    }
}

/// The row of the event that was read from the same line as `event`.
fn find(track: &Track, event: &Event) -> Option<usize> {
    let is_same = |row: usize| {
        let distance = track.start(row).zip(event.start).map(|(a, b)| (a - b).max(b - a));
        distance.is_none_or(|distance| distance <= Nanos::MILLISECOND)
            && [Measure::Number, Measure::AFTER]
                .iter()
                .all(|&it| track.get(row, it) == event.get(it))
    };
    let durations = track.durations().values(0..track.len());
    durations.enumerate().position(|(row, it)| it == Some(event.duration.0) && is_same(row))
}

/// The pieces of one JVM in order, each with how many of its first events an earlier one has.
struct Chain {
    earlier: Vec<(Piece, RowCounts)>,
    last: (Piece, RowCounts),
    gaps: Vec<Interval>,
}

impl Chain {
    fn add(&mut self, mut next: Piece, link: Link, log: &mut Log) {
        let last = &mut self.last.0;
        let repeated = match link {
            Link::Adjacent => {
                // The piece has already warned of these lines.
                let mut unheard = Log::default();
                for (text, source) in std::mem::take(&mut next.head) {
                    last.parser.read(&Line { text: &text, source, continues: false }, &mut unheard);
                }
                let Some(rows) = next.rows_in_head else { return };
                rows
            }
            Link::Gap => {
                last.parser.flush();
                log.warn(next.origin(), "collections before this line are in none of the files");
                let resumed =
                    next.run().clock.span.map(|it| it.start + next.parser.jvm.clock.origin);
                let gap =
                    last.last_reading().zip(resumed).map(|(start, end)| Interval { start, end });
                self.gaps.extend(gap.filter(|gap| gap.start < gap.end));
                RowCounts::default()
            }
            Link::Overlap => {
                let reach = |it: &Piece| (it.last_reading(), it.highest_number());
                if reach(&next) <= reach(last) {
                    return;
                }
                // What the earlier copy still holds back, the later one has in full.
                TrackId::ALL.map(|id| repeated_rows(last, &next, id))
            }
        };
        self.earlier.push(std::mem::replace(&mut self.last, (next, repeated)));
    }

    fn into_run(mut self) -> Run {
        self.last.0.parser.flush();
        self.earlier.push(self.last);
        let (mut whole, _) = self.earlier.remove(0);
        for (piece, repeated) in self.earlier {
            let shift = whole.shift_of(&piece);
            let (jvm, later) = (&mut whole.parser.jvm, piece.parser.jvm);
            jvm.collector = jvm.collector.or(later.collector);
            let about = &mut jvm.run.about;
            about.pause_goal = about.pause_goal.or(later.run.about.pause_goal);
            if about.settings.len() < later.run.about.settings.len() {
                *about = later.run.about.clone();
            }
            jvm.run.origin = jvm.run.origin.min(later.run.origin);
            jvm.run.append_events(&without_first(later.run, repeated), shift);
        }
        let Parser { mut jvm, process, .. } = whole.parser;
        let origin = jvm.clock.origin;
        let moved = |gap: Interval| Interval { start: gap.start - origin, end: gap.end - origin };
        jvm.run.clock.gaps = self.gaps.into_iter().map(moved).collect();
        jvm.run.about.label = process.pid.map(|pid| format!("pid {pid}"));
        if let Some(host) = process.host {
            header::keep("Host", &host, true, &mut jvm);
        }
        jvm.describe();
        jvm.run
    }
}

/// How many of the first events in a track of `next` are in `last` too.
fn repeated_rows(last: &Piece, next: &Piece, id: TrackId) -> usize {
    let track = last.run().track(id);
    let Some(row) = track.len().checked_sub(1) else { return 0 };
    let mut latest = track.event(row);
    latest.start = latest.start.map(|start| start + next.shift_of(last));
    find(next.run().track(id), &latest).map_or(0, |row| row + 1)
}

fn without_first(run: Run, rows: RowCounts) -> Run {
    if rows == RowCounts::default() {
        return run;
    }
    let mut rest = Run::new(&run.format, run.runtime, run.origin);
    let mut event = Event::default();
    for (id, first) in TrackId::ALL.into_iter().zip(rows) {
        for row in first..run.track(id).len() {
            run.track(id).read(row, &mut event);
            rest.push(id, &event);
        }
    }
    rest.records_safepoints = run.records_safepoints;
    (rest.classes, rest.phases, rest.clock, rest.notes) =
        (run.classes, run.phases, run.clock, run.notes);
    rest
}

pub(super) fn join(mut pieces: Vec<Piece>, log: &mut Log) -> Vec<Run> {
    pieces.retain(|piece| piece.parser.understood_lines > 0);
    pieces.sort_by_key(Piece::order);
    let mut chains: Vec<Chain> = Vec::new();
    for piece in pieces {
        let links = chains.iter_mut().filter_map(|it| Some((it.last.0.link(&piece)?, it)));
        match links.min_by_key(|(link, chain)| (*link, chain.last.0.distance_to(&piece))) {
            Some((link, chain)) => chain.add(piece, link, log),
            None => {
                let last = (piece, RowCounts::default());
                chains.push(Chain { earlier: Vec::new(), last, gaps: Vec::new() });
            }
        }
    }
    chains.into_iter().map(Chain::into_run).collect()
}
