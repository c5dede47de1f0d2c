//! The parts of a line: `[decorator]... GC(number) message`.

use crate::base::Nanos;
use crate::base::scan::{self, Scan};
use crate::base::wire::{Decode, Encode};
use crate::input::Timestamp;
use crate::model::Source;

/// Milliseconds from here up count from 1970; as an uptime they would be 30 years.
const EPOCH_MILLIS: i64 = 1_000_000_000_000;
const LEVELS: [&[u8]; 5] = [b"trace", b"debug", b"info", b"warning", b"error"];

#[derive(Clone, Copy)]
pub(super) struct Entry<'a> {
    /// Brackets included. They are read only on demand, since most lines need none of them.
    pub decorators: &'a [u8],
    pub number: Option<i64>,
    /// With its indentation.
    pub message: &'a [u8],
    pub source: Source,
}

impl<'a> Entry<'a> {
    pub fn split(line: &'a [u8], source: Source) -> Self {
        let mut width = 0;
        while line.get(width) == Some(&b'[')
            && let Some(length) = memchr::memchr(b']', &line[width..])
        {
            width += length + 1;
        }
        Self::split_at(line, width, source)
    }

    /// As `split`, but quick when the decorators take `width` bytes. The JVM pads them, so they are
    /// nearly always as wide as on the line before.
    #[inline(always)]
    pub fn split_expecting(width: usize, line: &'a [u8], source: Source) -> Self {
        match line.split_at_checked(width) {
            Some(([b'[', .., b']'], rest)) if rest.starts_with(b" GC(") => {
                Self::split_at(line, width, source)
            }
            _ => Self::split(line, source),
        }
    }

    /// The entry on a line that begins with something else: a program's output that had no line
    /// end, or what a cut left of the first decorator.
    pub fn embedded_in(line: &'a [u8], source: Source) -> Option<Self> {
        let end = scan::find(line, "] GC(")? + 1;
        let mut start = end;
        while line[..start].ends_with(b"]")
            && let Some(open) = memchr::memrchr2(b'[', b']', &line[..start - 1])
            && line[open] == b'['
        {
            start = open;
        }
        Some(Self::split_at(&line[start..], end - start, source)).filter(|it| it.number.is_some())
    }

    #[inline(always)]
    fn split_at(line: &'a [u8], width: usize, source: Source) -> Self {
        let (decorators, rest) = line.split_at(width);
        let mut scan = Scan(rest);
        scan.eat(" ");
        let mut ahead = scan;
        if ahead.eat("GC(")
            && let Some(number) = ahead.integer()
            && number <= u32::MAX.into()
            && ahead.eat(") ")
        {
            return Self { decorators, number: Some(number), message: ahead.0, source };
        }
        Self { decorators, number: None, message: scan.0, source }
    }

    fn fields(&self) -> impl DoubleEndedIterator<Item = &'a [u8]> {
        let fields = self.decorators.split(|&byte| byte == b']');
        fields.filter_map(|field| Some(field.strip_prefix(b"[")?.trim_ascii_end()))
    }

    /// The tags, where they are logged and are the collector's or the safepoints'.
    pub fn gc_tags(&self) -> Option<&'a [u8]> {
        let tags = self.fields().next_back()?;
        matches!(tags.split(|&byte| byte == b',').next()?, b"gc" | b"safepoint").then_some(tags)
    }

    pub fn has_gc_tags(&self) -> bool {
        self.gc_tags().is_some()
    }

    /// Whether the decorators alone show that the JVM wrote the line, on whatever subject.
    pub fn is_from_jvm(&self) -> bool {
        self.has_gc_tags()
            || (self.stamp().uptime.is_some() && self.fields().any(|it| LEVELS.contains(&it)))
    }

    /// The host and the process. A lone number may be a thread's, so it says nothing.
    pub fn process(&self) -> Process {
        let (host, [first, second]) = self.writer_fields();
        Process { host: host.map(|host| scan::text(host).into_owned()), pid: second.and(first) }
    }

    /// Absent when no decorator names a host, a process or a thread.
    pub fn writer(&self) -> Option<Writer> {
        let (host, [id, thread]) = self.writer_fields();
        let writer =
            Writer { host: host.unwrap_or_default().to_vec(), id, is_process: thread.is_some() };
        (host.is_some() || id.is_some()).then_some(writer)
    }

    fn writer_fields(&self) -> (Option<&'a [u8]>, [Option<i64>; 2]) {
        let is_number = |field: &&[u8]| field.iter().all(u8::is_ascii_digit);
        let mut fields = self.fields().skip_while(|field| Time::read(field).is_some()).peekable();
        let tags = self.gc_tags();
        let host = fields.next_if(|it| !is_number(it) && !LEVELS.contains(it) && Some(*it) != tags);
        (host, [(); 2].map(|()| Scan(fields.next_if(is_number)?).integer()))
    }

    /// Times come before all other decorators, the coarser ones first.
    #[inline(always)]
    pub fn stamp(&self) -> Stamp<'a> {
        let mut stamp = Stamp::default();
        let mut rest = self.decorators;
        while let [b'[', field @ ..] = rest
            && let Some((time, after)) = Time::read(field)
        {
            match time {
                Time::Uptime(uptime) => stamp.uptime = Some(uptime),
                Time::Wall(wall) => stamp.wall = stamp.wall.or(Some(wall)),
                Time::Nanos(nanos) => stamp.nanos = Some(nanos),
            }
            rest = after;
        }
        stamp
    }
}

#[derive(Clone, Debug, Default, PartialEq, Encode, Decode)]
pub(super) struct Process {
    pub host: Option<String>,
    pub pid: Option<i64>,
}

/// A process, or one thread of it.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Encode, Decode)]
pub(super) struct Writer {
    host: Vec<u8>,
    pub id: Option<i64>,
    /// A thread's id follows, so `id` is the process's.
    pub is_process: bool,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Stamp<'a> {
    pub uptime: Option<Nanos>,
    /// The uptime or `System.nanoTime()`: the two look alike.
    pub nanos: Option<Nanos>,
    pub wall: Option<Wall<'a>>,
}

impl Stamp<'_> {
    pub fn is_empty(&self) -> bool {
        self.uptime.is_none() && self.nanos.is_none() && self.wall.is_none()
    }
}

#[derive(Clone, Copy)]
pub(super) enum Wall<'a> {
    Date(&'a [u8]),
    SinceEpoch(Nanos),
}

impl Wall<'_> {
    pub fn read(self) -> Option<Timestamp> {
        match self {
            Self::Date(text) => Timestamp::read(&mut Scan(text)),
            Self::SinceEpoch(since_epoch) => {
                Some(Timestamp { since_epoch, utc_offset_minutes: Some(0) })
            }
        }
    }
}

enum Time<'a> {
    Uptime(Nanos),
    Nanos(Nanos),
    Wall(Wall<'a>),
}

impl<'a> Time<'a> {
    /// The time that `field` begins with, and what follows its closing bracket.
    #[inline(always)]
    fn read(field: &'a [u8]) -> Option<(Self, &'a [u8])> {
        let mut scan = Scan(field);
        let number = scan.decimal()?;
        let time = if scan.eat("s") {
            Self::Uptime(number.of(Nanos::SECOND)?)
        } else if scan.eat("ms") {
            let time = number.of(Nanos::MILLISECOND)?;
            match number.whole {
                ..EPOCH_MILLIS => Self::Uptime(time),
                _ => Self::Wall(Wall::SinceEpoch(time)),
            }
        } else if scan.eat("ns") {
            Self::Nanos(Nanos(number.whole))
        } else if let [_, _, _, _, b'-', _, _, b'-', _, _, b'T', ..] = field {
            scan.0 = &field[memchr::memchr(b']', field).unwrap_or(field.len())..];
            Self::Wall(Wall::Date(field))
        } else {
            return None;
        };
        while scan.eat(" ") {}
        (scan.eat("]") || scan.0.is_empty()).then_some((time, scan.0))
    }
}
