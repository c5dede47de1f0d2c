//! The small forms that records are made of: stamps, openings, sizes and durations.

use super::header::Clue;
use super::pause::Kind;
use crate::base::scan::Scan;
use crate::base::{Nanos, words};
use crate::input::Timestamp;
use crate::model::Space;

pub(super) const STOPPED: &str = "Total time for which application threads were stopped: ";

/// What stands before a record: `2026-03-04T10:00:00.123+0100: 4.179: #12: `, or any part of it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Stamp {
    pub date: Option<Timestamp>,
    pub uptime: Option<Nanos>,
    /// From `-XX:+PrintGCID`.
    pub number: Option<i64>,
}

impl Stamp {
    /// The stamp that `text` ends with. Two threads can double its parts and misplace its colons.
    pub fn ending(text: &[u8]) -> Self {
        Self::in_order(text).unwrap_or_else(|| Self::in_any_order(text))
    }

    /// The usual case: a date or an uptime or both, and nothing else.
    fn in_order(text: &[u8]) -> Option<Self> {
        let mut scan = Scan(text);
        let date = date(&mut scan);
        let uptime = (date.is_none() || scan.eat(": ")).then(|| uptime(&mut scan))?;
        let rest: &[u8] = if uptime.is_some() { b": " } else { b"" };
        (scan.0 == rest).then_some(Self { date, uptime, number: None })
    }

    fn in_any_order(text: &[u8]) -> Self {
        let is_part = |byte| matches!(byte, b'0'..=b':' | b'+'..=b'.' | b' ' | b'T' | b'Z' | b'#');
        let mut scan = Scan(suffix(text, is_part));
        let mut stamp = Self::default();
        while !scan.0.is_empty() {
            if scan.eat("#") {
                stamp.number = scan.integer();
            } else if let Some(date) = date(&mut scan) {
                stamp.date = Some(date);
            } else if let Some(uptime) = uptime(&mut scan) {
                stamp.uptime = Some(uptime);
            } else {
                scan.take_while(is_in_number);
            }
            scan.take_while(|byte| !byte.is_ascii_digit() && byte != b'#');
        }
        stamp
    }

    pub fn has_time(&self) -> bool {
        self.date.is_some() || self.uptime.is_some()
    }
}

/// The JVM's dates have a zone and no space after them, unlike most that programs print.
fn date(scan: &mut Scan<'_>) -> Option<Timestamp> {
    let mut ahead = *scan;
    scan.0.get(10).filter(|&&byte| byte == b'T')?;
    let date = Timestamp::read(&mut ahead).filter(|date| date.utc_offset_minutes.is_some())?;
    (!ahead.0.starts_with(b" ")).then(|| *scan = ahead).map(|()| date)
}

/// Always three decimals, which tells where it ends when another stamp is glued to it.
fn uptime(scan: &mut Scan<'_>) -> Option<Nanos> {
    let point = scan.0.iter().position(|byte| !byte.is_ascii_digit())?;
    let (digits, rest) = scan.0.split_at_checked(point + 4)?;
    let mut number = Scan(digits);
    let uptime = number.decimal()?.of(Nanos::SECOND)?;
    let is_whole = number.0.is_empty() && matches!(rest, [] | [b'0'..=b':', ..]);
    is_whole.then(|| scan.0 = rest).map(|()| uptime)
}

/// Skips stamps that are in perfect order, and says whether there was a time among them.
pub(super) fn skip_stamps(scan: &mut Scan<'_>) -> bool {
    let has_date = date(scan).is_some() && scan.eat(": ");
    let has_uptime = uptime(scan).is_some() && scan.eat(": ");
    let _ = scan.eat("#") && scan.integer().is_some() && scan.eat(": ");
    has_date || has_uptime
}

pub(super) fn ends_with_stamp(text: &[u8]) -> bool {
    matches!(text, [.., b'0'..=b'9', b':', b' '])
}

pub(super) fn is_in_number(byte: u8) -> bool {
    matches!(byte, b'0'..=b'9' | b'.' | b',')
}

fn suffix(text: &[u8], wanted: impl Fn(u8) -> bool) -> &[u8] {
    &text[text.iter().rposition(|&byte| !wanted(byte)).map_or(0, |at| at + 1)..]
}

/// The duration that `text`, which stands before a `]`, ends with.
pub(super) fn closing_duration(text: &[u8]) -> Option<Nanos> {
    let (text, unit) = match text.strip_suffix(b" secs").or_else(|| text.strip_suffix(b" sec")) {
        Some(text) => (text, Nanos::SECOND),
        None => (text.strip_suffix(b" ms")?, Nanos::MILLISECOND),
    };
    let number = suffix(text, is_in_number);
    // Without its separator the number may have lost its first digits.
    text[..text.len() - number.len()].last().filter(|byte| matches!(byte, b' ' | b'\t' | b'/'))?;
    let mut scan = Scan(number);
    scan.decimal().filter(|_| scan.0.is_empty())?.of(unit)
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Sizes {
    pub before: i64,
    /// Absent when one occupancy is all there is, as in a pause that only marks.
    pub after: Option<i64>,
    pub capacity: i64,
}

impl Sizes {
    /// `1K->2K(3K)`, `1K(3K)->2K(3K)` or `1K(3K)`.
    pub fn read(scan: &mut Scan<'_>) -> Option<Self> {
        let mut ahead = *scan;
        let before = ahead.size()?;
        let mut capacity = bracketed_size(&mut ahead);
        let mut after = None;
        if ahead.eat("->") {
            after = Some(ahead.size()?);
            capacity = bracketed_size(&mut ahead);
        }
        let sizes = Self { before, after, capacity: capacity? };
        *scan = ahead;
        Some(sizes)
    }
}

#[inline(always)]
fn bracketed_size(scan: &mut Scan<'_>) -> Option<i64> {
    scan.expect("(")?;
    scan.size().filter(|_| scan.eat(")"))
}

/// The text in the parentheses that open here, which may hold one more pair: `(System.gc())`.
#[inline]
pub(super) fn parenthesized<'a>(scan: &mut Scan<'a>) -> Option<&'a [u8]> {
    let inner = scan.0.strip_prefix(b"(")?;
    let mut end = words::position(inner, |word| word.equal(b'(') | word.equal(b')'))?;
    if inner[end..].starts_with(b"()") {
        end += 2;
    }
    scan.0 = inner[end..].strip_prefix(b")")?;
    Some(&inner[..end])
}

/// The words that name a bracket. A stamp may be glued to them.
pub(super) fn label<'a>(scan: &mut Scan<'a>) -> &'a [u8] {
    scan.take_while(|byte| byte.is_ascii_alphabetic() || matches!(byte, b' ' | b'-' | b'&'))
        .trim_ascii()
}

/// A part of the heap that has its own bracket in a record.
#[derive(Debug, PartialEq)]
pub(super) struct Generation {
    pub name: &'static str,
    pub space: Space,
    pub collector: Option<Clue>,
    /// The kind of pause that it shows a `[GC` to be.
    pub kind: Option<Kind>,
}

const fn generation(
    name: &'static str,
    space: Space,
    collector: Option<Clue>,
    kind: Option<Kind>,
) -> Generation {
    Generation { name, space, collector, kind }
}

/// A name comes before any that it starts with.
const GENERATIONS: [Generation; 15] = [
    generation("ParNew", Space::Young, Some(Clue::PAR_NEW), None),
    generation("PSYoungGen", Space::Young, Some(Clue::PARALLEL), None),
    generation("DefNew", Space::Young, Some(Clue::DEF_NEW), None),
    generation("ASParNew", Space::Young, Some(Clue::CMS), None),
    generation("Metaspace", Space::Metaspace, None, None),
    generation("PSPermGen", Space::Metaspace, None, None),
    generation("CMS Perm", Space::Metaspace, None, None),
    generation("Perm", Space::Metaspace, None, None),
    generation("ParOldGen", Space::Old, Some(Clue::PARALLEL), Some(Kind::FULL)),
    generation("PSOldGen", Space::Old, Some(Clue::PARALLEL), Some(Kind::FULL)),
    generation("Tenured", Space::Old, Some(Clue::SERIAL), Some(Kind::FULL)),
    generation("CMS", Space::Old, Some(Clue::CMS), Some(Kind::FULL)),
    generation("ASCMS", Space::Old, Some(Clue::CMS), Some(Kind::FULL)),
    generation("1 CMS-initial-mark", Space::Old, Some(Clue::CMS), Some(Kind::INITIAL_MARK)),
    generation("1 CMS-remark", Space::Old, Some(Clue::CMS), Some(Kind::REMARK)),
];

/// What a `[` begins.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Opening {
    Pause(Kind),
    Concurrent(Clue),
    Generation(&'static Generation),
    Times,
    Other,
}

impl Opening {
    /// Reads the words after a `[`, when they are known.
    pub fn read(scan: &mut Scan<'_>, is_stamped: bool) -> Self {
        let mut ahead = *scan;
        let opening = Self::read_words(&mut ahead, is_stamped).unwrap_or(Self::Other);
        if opening != Self::Other {
            *scan = ahead;
        }
        opening
    }

    fn read_words(scan: &mut Scan<'_>, is_stamped: bool) -> Option<Self> {
        if scan.eat("GC") {
            return Self::read_after_gc(scan, is_stamped);
        } else if scan.eat("Times: ") {
            return Some(Self::Times);
        } else if scan.eat("Full GC") {
            return (!scan.eat("]")).then_some(Self::Pause(Kind::FULL));
        } else if scan.eat("CMS-concurrent-") || scan.eat("ASCMS-concurrent-") {
            return Some(Self::Concurrent(Clue::CMS));
        } else if scan.eat("Concurrent ") {
            let is_step =
                scan.0.ends_with(b", start]") || crate::base::scan::contains(scan.0, " ms]");
            return is_step.then_some(Self::Concurrent(Clue::SHENANDOAH));
        } else if scan.eat("Pause ") {
            return Kind::SHENANDOAH.into_iter().find(|kind| scan.eat(kind.name)).map(Self::Pause);
        }
        let generation = GENERATIONS.iter().find(|generation| scan.eat_entry(generation.name))?;
        Some(match (generation.name, scan.0) {
            // How JDK 5 and 6 print a whole young pause without details.
            ("ParNew", [b' ', b'0'..=b'9', ..]) => Self::Pause(Kind::YOUNG),
            _ => Self::Generation(generation),
        })
    }

    fn read_after_gc(scan: &mut Scan<'_>, is_stamped: bool) -> Option<Self> {
        if scan.eat(" concurrent-") {
            return Some(Self::Concurrent(Clue::G1));
        }
        let of_g1 =
            [(" pause", Kind::G1_YOUNG), (" remark", Kind::G1_REMARK), (" cleanup", Kind::CLEANUP)];
        if let Some(&(_, kind)) = of_g1.iter().find(|(words, _)| scan.eat(words)) {
            return Some(Self::Pause(kind));
        }
        let next = scan.0.trim_ascii_start();
        let follows = |words: &[&str]| words.iter().any(|word| Scan(next).eat(word));
        let is_pause = match next {
            [] | [b'0'..=b'9' | b'(' | b'[' | b'{' | b'#', ..] | [b'-', b'-', ..] => true,
            _ if is_stamped => !follows(&["ref-proc", "Worker", "]"]),
            _ => follows(&["AdaptiveSize", "Before GC", "TLAB"]),
        };
        is_pause.then_some(Self::Pause(Kind::YOUNG))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn torn_stamps_give_their_last_uptime() {
        let millis = |text: &str| Some(Stamp::ending(text.as_bytes()).uptime?.0 / 1_000_000);
        assert_eq!(millis("[ParNew12,345: "), Some(12_345));
        assert_eq!(millis("7.0017.002: : "), Some(7_002));
        assert_eq!(millis("7.0012026-03-04T10:00:00.123+0100: : "), Some(7_001));
        assert_eq!(millis("2026-03-04T10:00:00.123+0100: "), None);
        assert_eq!(millis("0:00.123+0100: "), None);
    }

    #[test]
    fn a_duration_needs_its_first_digit() {
        assert_eq!(closing_duration(b", 12,5 secs"), Some(Nanos::from_millis(12_500)));
        assert_eq!(closing_duration(b"2.5 secs"), None);
        assert_eq!(closing_duration(b", 1.0.5 secs"), None);
    }
}
