//! The runtime's messages. They are found by their words, since the tag differs between releases.

use crate::base::Nanos;
use crate::base::scan::{self, Scan};
use crate::import::android::meaning::NO_THREAD;
use crate::input::Markers;
use std::sync::LazyLock;

pub(super) enum Message<'a> {
    Collection(Collection<'a>),
    /// A thread that allocates has waited for a collection.
    Wait(Nanos),
    /// Any other thread has.
    Housekeeping,
    MaxHeap(i64),
    OutOfMemory {
        cause: &'static str,
        requested_bytes: Option<i64>,
        max_bytes: Option<i64>,
    },
    Started {
        pid: i64,
        name: &'a [u8],
    },
}

#[derive(Default)]
pub(super) struct Collection<'a> {
    pub cause: &'a [u8],
    /// Absent for Dalvik.
    pub collector: Option<&'a [u8]>,
    pub is_young: bool,
    pub freed_bytes: i64,
    pub used_bytes: Option<i64>,
    /// What the heap may reach before it must grow.
    pub footprint_bytes: Option<i64>,
    pub pauses: Vec<Nanos>,
    pub total: Option<Nanos>,
}

type Reader = for<'a> fn(&mut Scan<'a>) -> Option<Message<'a>>;

/// The first words of each message, and what reads on from there.
const MESSAGES: [(&str, Reader); 7] = [
    ("WaitForGcToComplete blocked ", wait),
    ("WAIT_FOR_CONCURRENT_GC blocked ", |scan| duration(scan).map(Message::Wait)),
    ("Clamp target GC heap from ", |scan| {
        scan.until(" to ")?;
        size(scan).map(Message::MaxHeap)
    }),
    ("Throwing OutOfMemoryError \"", out_of_memory),
    ("Out of memory on a ", |scan| {
        let requested_bytes = Some(scan.integer().filter(|_| scan.eat("-byte allocation"))?);
        Some(Message::OutOfMemory { cause: "Failed to allocate", requested_bytes, max_bytes: None })
    }),
    ("Start proc ", |scan| {
        let pid = scan.integer().filter(|_| scan.eat(":"))?;
        Some(Message::Started { pid, name: process_name(scan) })
    }),
    ("PROCESS STARTED (", |scan| {
        let pid = scan.integer().filter(|_| scan.eat(") for package "))?;
        Some(Message::Started { pid, name: process_name(scan) })
    }),
];

/// Nearly all lines are the apps' own, and one pass rules out every message.
static ANY_MESSAGE: LazyLock<Markers> = LazyLock::new(|| {
    Markers::new(MESSAGES.iter().map(|it| it.0).chain([" freed "]).map(|words| (words, 1)))
});

impl<'a> Message<'a> {
    pub fn may_be_in(line: &[u8]) -> bool {
        ANY_MESSAGE.flags_in(line, 1) != 0
    }

    /// Also gives where in the line it starts.
    pub fn find(line: &'a [u8]) -> Option<(usize, Self)> {
        let collection = art(line).or_else(|| dalvik(line));
        collection.map(|(start, it)| (start, Self::Collection(it))).or_else(|| {
            MESSAGES.iter().find_map(|(words, read)| {
                let start = scan::find(line, words)?;
                Some((start, read(&mut Scan(&line[start + words.len()..]))?))
            })
        })
    }
}

pub(super) fn looks_like_collection(line: &[u8]) -> bool {
    scan::contains(line, " freed ")
        && (scan::contains(line, " AllocSpace ") || scan::contains(line, ": GC_"))
}

fn process_name<'a>(scan: &mut Scan<'a>) -> &'a [u8] {
    const NAME_BYTES: usize = 200;
    let name = scan.take_while(|byte| byte != b'/' && byte != b' ');
    &name[..name.len().min(NAME_BYTES)]
}

/// `0`, `95us`, `1.204ms` or `1.216s`.
fn duration(scan: &mut Scan<'_>) -> Option<Nanos> {
    const UNITS: [(&str, Nanos); 4] = [
        ("ns", Nanos(1)),
        ("us", Nanos::MICROSECOND),
        ("ms", Nanos::MILLISECOND),
        ("s", Nanos::SECOND),
    ];
    let number = scan.decimal()?;
    match UNITS.iter().find(|(unit, _)| scan.eat(unit)) {
        Some(&(_, unit)) => number.of(unit),
        None => number.of(Nanos::SECOND).filter(|&time| time == Nanos::ZERO && !scan.0.is_empty()),
    }
}

/// `4012KB` or `2675K`. A negative size, which may be printed as billions of GB, is 0.
fn size(scan: &mut Scan<'_>) -> Option<i64> {
    const UNITS: [(&str, u32); 5] = [("GB", 30), ("MB", 20), ("KB", 10), ("K", 10), ("B", 0)];
    let is_nothing = scan.eat("-") || scan.eat("<");
    let number = scan.integer()?;
    let &(_, shift) = UNITS.iter().find(|(unit, _)| scan.eat(unit))?;
    Some(if is_nothing || number >= 1 << (50 - shift) { 0 } else { number << shift })
}

/// `81234(4012KB)`, or the size alone.
fn freed(scan: &mut Scan<'_>) -> Option<i64> {
    let mut count = *scan;
    count.take_while(|byte| byte.is_ascii_digit() || byte == b'-');
    if count.eat("(") {
        *scan = count;
    }
    size(scan)
}

impl Collection<'_> {
    /// Reads `31% free, 14MB/21MB, paused 95us,1.204ms total 131.870ms`, or Dalvik's form of it.
    fn read_outcome(&mut self, scan: &mut Scan<'_>) -> Option<()> {
        const MOST_PAUSES: usize = 8;
        scan.until("% free")?;
        scan.eat(",");
        scan.spaces();
        self.used_bytes = Some(size(scan).filter(|_| scan.eat("/"))?);
        self.footprint_bytes = Some(size(scan)?);
        scan.until("paused ")?;
        loop {
            self.pauses.push(duration(scan).filter(|_| self.pauses.len() < MOST_PAUSES)?);
            if scan.eat(", total ") || scan.eat(" total ") {
                self.total = Some(duration(scan)?);
                return Some(());
            } else if !scan.eat(",") && !scan.eat("+") {
                // Only older versions of Dalvik have no total.
                return self.collector.is_none().then_some(());
            }
        }
    }
}

fn art(line: &[u8]) -> Option<(usize, Collection<'_>)> {
    const KIND_WORDS: usize = 8;
    let (before, after) = scan::split_once(line, " GC freed ")?;
    // The cause is the last word with a capital, as the kind has none.
    let mut words = before.rsplit(|&byte| byte == b' ' || byte == b'\t').take(KIND_WORDS);
    let mut kind_bytes = 0;
    let cause = words.find(|word| {
        kind_bytes += word.len() + 1;
        word.first().is_some_and(u8::is_ascii_uppercase)
    })?;
    let start = before.len() + 1 - kind_bytes;
    let mut kind = Scan(before.get(start + cause.len() + 1..).filter(|it| it.len() < 100)?);
    let is_young = kind.eat("sticky ") || kind.eat("young ");
    kind.eat("partial ");
    let collector = Some(kind.0.strip_suffix(b"(sampled)").unwrap_or(kind.0).trim_ascii());
    let mut scan = Scan(after);
    let small = freed(&mut scan)?;
    scan.until(", ")?;
    let freed_bytes = small + freed(&mut scan)?;
    let mut collection =
        Collection { cause, collector, is_young, freed_bytes, ..Collection::default() };
    collection.read_outcome(&mut scan).map(|()| (start, collection))
}

fn dalvik(line: &[u8]) -> Option<(usize, Collection<'_>)> {
    let start = scan::find(line, "GC_")?;
    let mut scan = Scan(&line[start..]);
    let cause = scan.take_while(|byte| byte.is_ascii_uppercase() || byte == b'_');
    scan.expect(" freed ")?;
    let (mut collection, mut oldest_form) = (Collection { cause, ..Collection::default() }, scan);
    // Android 2.2: `120 objects / 4800 bytes in 45ms`
    if oldest_form.integer().is_some() && oldest_form.eat(" objects / ") {
        oldest_form.until(" bytes in ")?;
        collection.pauses.push(duration(&mut oldest_form)?);
    } else {
        collection.freed_bytes = size(&mut scan)?;
        collection.read_outcome(&mut scan)?;
    }
    Some((start, collection))
}

/// `for 67.873ms for cause Alloc`, or `Alloc on Background for 67.873ms`.
fn wait<'a>(scan: &mut Scan<'a>) -> Option<Message<'a>> {
    let (waiter, time) = if scan.eat("for ") {
        let time = duration(scan).filter(|_| scan.eat(" for cause "))?;
        (scan.take_while(|byte| byte.is_ascii_alphabetic()), time)
    } else {
        let waiter = scan.until(" on ")?;
        (waiter, scan.until(" for ").and_then(|_| duration(scan))?)
    };
    Some(if waiter == b"Alloc" { Message::Wait(time) } else { Message::Housekeeping })
}

fn out_of_memory<'a>(scan: &mut Scan<'a>) -> Option<Message<'a>> {
    let (cause, requested_bytes) = match scan.eat("Failed to allocate a ") {
        true => ("Failed to allocate", scan.integer()),
        false if scan.eat("pthread_create") => (NO_THREAD, None),
        false => ("OutOfMemoryError", None),
    };
    let max_bytes = scan.until("growth limit ").and_then(|_| scan.integer());
    Some(Message::OutOfMemory { cause, requested_bytes, max_bytes })
}
