//! The numbers that end a message: `6M->1M(64M) 2.095ms`.

use crate::base::scan::Scan;
use crate::base::{Nanos, words};
use crate::model::{Event, Measure, Space};

/// `6M->1M(64M)`, `77K(320K)->77K(320K)` or `16M(10%)->12M(8%)`.
#[derive(Clone, Copy)]
pub(super) struct Change {
    pub before: i64,
    pub after: i64,
    pub capacity: Option<i64>,
}

impl Change {
    #[inline(always)]
    pub fn read(scan: &mut Scan<'_>) -> Option<Self> {
        let mut ahead = *scan;
        let (before, _) = occupancy(&mut ahead)?;
        ahead.expect("->")?;
        let (after, capacity) = occupancy(&mut ahead)?;
        *scan = ahead;
        Some(Self { before, after, capacity })
    }

    /// The change on a line such as `Metaspace: 77K(320K)->77K(320K)`, after the colon.
    #[inline]
    pub fn read_metaspace(mut scan: Scan<'_>) -> Option<Self> {
        let (before, committed) = occupancy(&mut scan)?;
        scan.expect("->")?;
        let (after, capacity) = occupancy(&mut scan)?;
        // Where only the second size has a bracket, that is the reserved size.
        Some(Self { before, after, capacity: committed.and(capacity) })
    }

    #[inline(always)]
    pub fn add_to(self, event: &mut Event, space: Space) {
        let sizes = [(Measure::Before(space), self.before), (Measure::After(space), self.after)];
        event.measures.extend_from_slice(&sizes);
        if let Some(capacity) = self.capacity {
            event.measures.push((Measure::Capacity(space), capacity));
        }
    }
}

/// A size, and the capacity in brackets after it. ZGC puts a percentage there.
#[inline(always)]
fn occupancy(scan: &mut Scan<'_>) -> Option<(i64, Option<i64>)> {
    let used = whole_size(scan)?;
    if !scan.eat("(") {
        return Some((used, None));
    }
    let capacity = whole_size(scan);
    if capacity.is_none() {
        scan.integer()?;
        scan.expect("%")?;
    }
    scan.expect(")")?;
    Some((used, capacity))
}

/// `Scan::size` for whole numbers, with a short cut for the units on nearly every line.
#[inline(always)]
fn whole_size(scan: &mut Scan<'_>) -> Option<i64> {
    let mut ahead = *scan;
    let count = ahead.integer()?;
    let (bits, rest) = match ahead.0 {
        [b'M', rest @ ..] => (20, rest),
        [b'K', rest @ ..] => (10, rest),
        // A GraalVM native image prints fractions.
        [b'B' | b'G' | b'T' | b'.', ..] => return scan.size(),
        _ => return None,
    };
    scan.0 = rest;
    (count <= i64::MAX >> bits).then_some(count << bits)
}

/// `2.095ms` or `1.209s`.
#[inline(always)]
pub(super) fn duration(scan: &mut Scan<'_>) -> Option<Nanos> {
    let number = scan.decimal()?;
    match scan.eat("ms") || scan.eat(" ms") {
        true => number.of(Nanos::MILLISECOND),
        false => scan.expect("s").and(number.of(Nanos::SECOND)),
    }
}

/// What follows a label. A line that only announces its work has neither.
#[derive(Clone, Copy, Default)]
pub(super) struct Figures {
    pub heap: Option<Change>,
    pub duration: Option<Nanos>,
}

impl Figures {
    /// `None` unless the whole of `text` is figures.
    #[inline(always)]
    pub fn read(text: &[u8]) -> Option<Self> {
        let mut scan = Scan(text);
        let mut figures = Self::default();
        if scan.eat(" ") {
            figures.heap = Change::read(&mut scan);
            scan.eat(" ");
            // JDK 9 to 11 may repeat the start and the end: `(5.251s, 5.293s)`.
            if let [b'(', b'0'..=b'9', ..] = scan.0 {
                scan.until("s) ")?;
            }
            if !scan.0.is_empty() {
                figures.duration = Some(duration(&mut scan)?);
            }
        }
        scan.0.is_empty().then_some(figures)
    }

    /// Cuts a message into its label and its figures.
    pub fn split(message: &[u8]) -> (&[u8], Self) {
        let mut cut = (message, Self::default());
        words::first_where(
            message,
            |word| word.within(b'0', 10),
            |digit| {
                let at = match message[..digit] {
                    [.., b' '] if digit + 1 < message.len() => digit - 1,
                    [.., b' ', b'('] => digit - 2,
                    _ => return false,
                };
                Self::read(&message[at..]).map(|figures| cut = (&message[..at], figures)).is_some()
            },
        );
        cut
    }
}
