//! A stretch of one JVM's lines, and how to tell whether another stretch continues it.

use super::clock::TimeDecorator;
use super::entry::{Entry, Writer};
use super::parser::{Outcome, Parser};
use super::vocabulary::begins_collection;
use crate::base::Nanos;
use crate::base::wire::{Decode, Encode};
use crate::import::join::{Link, is_within_drift};
use crate::input::Line;
use crate::model::{Diagnostics, Event, Measure, Run, Source, Track, TrackId};

/// Several collections at debug level.
const HEAD_BYTES: usize = 128 << 10;
/// Stamps of different threads can be a little out of order across a cut, too.
const EARLIEST_SEQUEL: Nanos = Nanos::from_millis(-10);
/// Of the wall clock that a run keeps for each moment.
const DATE_PRECISION: Nanos = Nanos::from_millis(200);
/// Dates that leap further ahead between two files are taken for those of a later JVM.
const LONGEST_JUMP: Nanos = Nanos::from_secs(300);

pub(super) type RowCounts = [usize; TrackId::ALL.len()];

/// Lines of one JVM that follow one another in one file.
#[derive(Clone, Encode, Decode)]
pub(super) struct Piece {
    pub parser: Parser,
    /// The text of its first lines.
    pub head: Vec<(Vec<u8>, Source)>,
    head_bytes: usize,
    /// How many events there were at the end of the head. `None` while every line is in it.
    pub rows_in_head: Option<RowCounts>,
    /// The number of the first collection to begin in the head. The lines of a concurrent cycle
    /// have older numbers, which say little of where they belong.
    opening_number: Option<i64>,
    /// Who logged its pauses, where a decorator says so.
    pub writer: Option<Writer>,
}

impl Piece {
    pub fn new(run: Run) -> Self {
        let parser = Parser::new(run);
        Self {
            parser,
            head: Vec::new(),
            head_bytes: 0,
            rows_in_head: None,
            opening_number: None,
            writer: None,
        }
    }

    #[inline]
    pub fn read(&mut self, line: &Line<'_>, diag: &mut Diagnostics) -> Outcome {
        let outcome = self.parser.read(line, diag);
        if self.rows_in_head.is_none() && outcome == Outcome::Understood {
            self.keep_in_head(line);
        }
        outcome
    }

    #[cold]
    fn keep_in_head(&mut self, line: &Line<'_>) {
        let entry = Entry::split(line.text, line.source);
        if self.opening_number.is_none() && begins_collection(entry.message) {
            self.opening_number = entry.number;
        }
        self.head.push((line.text.to_vec(), line.source));
        self.head_bytes += line.text.len();
        if self.head_bytes >= HEAD_BYTES || self.is_from_start() {
            self.rows_in_head = Some(TrackId::ALL.map(|id| self.run().track(id).len()));
        }
    }

    /// Whether it is just the first line of a file, cut so that its stamp is gone.
    pub fn is_cut_line(&self) -> bool {
        self.parser.understood_lines == 1
            && self.parser.highest_number.is_some()
            && self.parser.jvm.clock.decorator.is_none()
    }

    pub fn first_line(&self) -> Source {
        self.head.first().map_or(self.run().origin, |&(_, source)| source)
    }

    pub fn run(&self) -> &Run {
        &self.parser.jvm.run
    }

    fn is_from_start(&self) -> bool {
        self.run().metadata.from_process_start
    }

    /// What its time decorator reads at its moment zero. Readings, unlike moments, compare across pieces.
    pub fn origin(&self) -> Nanos {
        self.parser.jvm.clock.origin
    }

    fn first_reading(&self) -> Option<Nanos> {
        Some(self.parser.jvm.clock.first? + self.origin())
    }

    pub fn last_reading(&self) -> Option<Nanos> {
        let clock = &self.parser.jvm.clock;
        Some(clock.now? - clock.set_back + self.origin())
    }

    /// The time from this piece's last stamp to the first of `next`.
    pub fn distance_to(&self, next: &Self) -> Option<Nanos> {
        Some(next.first_reading()? - self.last_reading()?)
    }

    /// Sorts the pieces of any one JVM as it wrote them.
    pub fn order(&self) -> impl Ord + use<> {
        let highest = self.parser.highest_number;
        let numbers = (self.opening_number.or(highest).unwrap_or(i64::MAX), highest);
        (!self.is_from_start(), self.first_reading(), self.last_reading(), numbers)
    }

    /// How `next`, which does not begin earlier, follows this piece.
    pub fn link(&self, next: &Self) -> Option<Link> {
        if !self.may_share_jvm(next) {
            return None;
        } else if let Some(jump) = self.date_jump(next) {
            return (jump <= LONGEST_JUMP && self.goes_on_unbroken(next)).then_some(Link::ClockSet);
        } else if self.overlaps(next) {
            return Some(Link::Overlap);
        }
        let (own, other) = (&self.parser, &next.parser);
        let restarts = next.is_from_start() && own.highest_number.is_some()
            || other.jvm.named_its_collector && own.jvm.named_its_collector
            || own.jvm.has_exited && next.opening_number.is_some();
        if restarts || self.distance_to(next).is_some_and(|distance| distance < EARLIEST_SEQUEL) {
            return None;
        }
        let last = own.highest_number.unwrap_or(-1);
        let is_next_number = |(text, source): &(Vec<u8>, Source)| {
            Entry::split(text, *source).number == Some(last + 1)
        };
        // A number may be taken some time before anything is logged under it.
        match next.opening_number.map(|opening| opening - last) {
            Some(..-1) => None,
            Some(3..) if !next.head.iter().any(is_next_number) => {
                Some(Link::Gap { is_proven: self.start().and(next.start()).is_some() })
            }
            _ => Some(Link::Adjacent),
        }
    }

    /// How far the wall clock leaps from this piece to `next`, if drift cannot explain it.
    fn date_jump(&self, next: &Self) -> Option<Nanos> {
        // Two copies of a log are compared where the later one begins.
        let own = self.run().clock.wall_at(next.first_reading()? - self.origin())?;
        let jump = (next.run().clock.wall?.zero - next.origin()) - (own.zero - self.origin());
        let silence = self.distance_to(next)?.max(Nanos::ZERO);
        let has_uptime = self.parser.jvm.clock.decorator != Some(TimeDecorator::Wall);
        (has_uptime && !is_within_drift(jump, silence, DATE_PRECISION)).then_some(jump)
    }

    /// Whether `next` opens with the very next collection, at about the pace of this piece.
    fn goes_on_unbroken(&self, next: &Self) -> bool {
        let is_next = || Some(next.opening_number? - self.parser.highest_number? == 1);
        let is_soon = || {
            let count = self.run().pauses().len() as i64 + 1;
            let mean = self.run().clock.span?.length().0 / count;
            Some(
                (EARLIEST_SEQUEL..=Nanos(mean.saturating_mul(10)))
                    .contains(&self.distance_to(next)?),
            )
        };
        !self.parser.jvm.has_exited && is_next() == Some(true) && is_soon() == Some(true)
    }

    /// When the JVM began, where the piece has both dates and uptimes.
    fn start(&self) -> Option<Nanos> {
        Some(self.run().clock.wall?.zero).filter(|_| self.origin() == Nanos::ZERO)
    }

    /// Whether nothing that the two say of their JVM differs.
    fn may_share_jvm(&self, next: &Self) -> bool {
        fn agree<T: PartialEq>(a: Option<T>, b: Option<T>) -> bool {
            a.zip(b).is_none_or(|(a, b)| a == b)
        }
        let (own, other) = (&self.parser, &next.parser);
        agree(own.jvm.collector, other.jvm.collector)
            && agree(own.jvm.clock.decorator, other.jvm.clock.decorator)
            && agree(own.process.pid, other.process.pid)
            && agree(own.process.host.as_ref(), other.process.host.as_ref())
            && agree(self.writer.as_ref(), next.writer.as_ref())
    }

    /// Whether both hold the collections at each end of a common stretch, to the microsecond.
    fn overlaps(&self, next: &Self) -> bool {
        let is_restart = next.is_from_start() && self.first_line().file == next.first_line().file;
        let holds = |piece: &Self, other: &Self, found: Option<(TrackId, Event)>| {
            found.is_some_and(|(id, event)| piece.holds(id, &piece.on_own_clock(event, other)))
        };
        !is_restart
            && holds(self, next, next.first_collection())
            && (holds(self, next, next.last_collection())
                || holds(next, self, self.last_collection()))
    }

    fn holds(&self, id: TrackId, event: &Event) -> bool {
        event.get(Measure::Number) <= self.parser.highest_number
            && (self.parser.held_pause().is_some_and(|held| is_same_line(held, event))
                || find(self.run().track(id), event).is_some())
    }

    fn first_collection(&self) -> Option<(TrackId, Event)> {
        let id = if self.parser.held_pause().is_some() { TrackId::Pauses } else { TrackId::Heap };
        match self.run().track(id) {
            track if track.is_empty() => self.last_collection(),
            track => Some((id, track.event(0))),
        }
    }

    fn last_collection(&self) -> Option<(TrackId, Event)> {
        if let Some(pause) = self.parser.held_pause() {
            return Some((TrackId::Pauses, pause.clone()));
        }
        let track = self.run().track(TrackId::Heap);
        Some((TrackId::Heap, track.event(track.len().checked_sub(1)?)))
    }

    /// How many of the first events in one of its tracks are in `earlier` too.
    pub fn rows_shared_with(&self, earlier: &Self, id: TrackId) -> usize {
        let track = earlier.run().track(id);
        let Some(row) = track.len().checked_sub(1) else { return 0 };
        let latest = self.on_own_clock(track.event(row), earlier);
        find(self.run().track(id), &latest).map_or(0, |row| row + 1)
    }

    fn on_own_clock(&self, event: Event, from: &Self) -> Event {
        Event { start: event.start.map(|start| start + from.origin() - self.origin()), ..event }
    }
}

fn find(track: &Track, event: &Event) -> Option<usize> {
    let number = event.get(Measure::Number);
    let rows = 0..track.len();
    let mut keys = track
        .durations()
        .values(rows.clone())
        .zip(track.column(Measure::Number).values(rows))
        .enumerate();
    keys.position(|(row, key)| {
        key == (Some(event.duration.0), number) && is_same_line(&track.event(row), event)
    })
}

fn is_same_line(a: &Event, b: &Event) -> bool {
    a.duration == b.duration
        && are_within(Nanos::MILLISECOND, a.start, b.start)
        && [Measure::Number, Measure::AFTER].into_iter().all(|it| a.get(it) == b.get(it))
}

/// True where either is unknown.
fn are_within(limit: Nanos, a: Option<Nanos>, b: Option<Nanos>) -> bool {
    a.zip(b).is_none_or(|(a, b)| (a - b).max(b - a) <= limit)
}
