//! What one line of a report says.

use crate::base::scan::{self, Scan};
use crate::model::allocations::Frame;
use crate::model::native::{NativeSize, SiteKind};
use std::ops::Range;

pub(super) enum Row<'a> {
    Blank,
    /// What `jcmd` prints first.
    Pid(i64),
    Heading,
    Total(Sizes),
    Tag(&'a [u8], Sizes),
    VirtualMap,
    FileDetails,
    File(&'a [u8]),
    FileRange(Range<u64>, &'a [u8]),
    Details,
    Frame,
    /// Ends a call site; in the summary, the same words are a part of a tag.
    Amount(SiteAmount<'a>),
    /// A line of the report that adds nothing to its figures.
    Remark,
    Damaged,
    Foreign,
}

pub(super) struct Sizes {
    pub size: NativeSize,
    pub unit_bytes: u64,
}

pub(super) struct SiteAmount<'a> {
    pub kind: SiteKind,
    pub size: NativeSize,
    pub tag: Option<&'a [u8]>,
    pub count: Option<u64>,
}

impl<'a> Row<'a> {
    /// `text` has no space at either end.
    pub fn parse(text: &'a [u8]) -> Self {
        let mut scan = Scan(text);
        let row = match text {
            b"" => Some(Self::Blank),
            [b'[', b'0', b'x', ..] if scan::contains(text, "] allocated") => file_range(scan),
            [b'[', b'0', b'x', ..] => Some(frame_or_mapping(scan).unwrap_or(Self::Foreign)),
            [b'(', ..] => Some(site_amount(scan).map_or(Self::Remark, Self::Amount)),
            [b'-', ..] if scan::contains(text, "(reserved=") => tag(&text[1..]),
            b"Native Memory Tracking:" => Some(Self::Heading),
            b"Virtual memory map:" => Some(Self::VirtualMap),
            b"Memory file details" => Some(Self::FileDetails),
            b"Details:" => Some(Self::Details),
            _ if scan.eat("Memory map of") => Some(Self::File(scan.0.trim_ascii())),
            _ if scan.eat("Total: reserved=") => sizes(&mut scan).map(Self::Total),
            _ if ["malloc: ", "mmap: ", ": ("].iter().any(|it| scan.eat(it)) => Some(Self::Remark),
            _ => Some(scan.integer().filter(|_| scan.0 == b":").map_or(Self::Foreign, Self::Pid)),
        };
        row.unwrap_or(Self::Damaged)
    }
}

/// `[0x7f0a25bab790]ZHeap::ZHeap()+0x160`. An address of zero is none.
pub(super) fn frame(text: &str) -> Frame {
    let address = Scan(text.trim_start_matches('[').as_bytes()).hex().unwrap_or(0);
    match text.split_once(']').map_or("", |(_, symbol)| symbol.trim()) {
        "" => Frame::at(address),
        symbol => Frame { address: (address > 0).then_some(address), ..Frame::named(symbol) },
    }
}

fn frame_or_mapping(mut scan: Scan<'_>) -> Option<Row<'_>> {
    scan.expect("[")?;
    scan.hex()?;
    if scan.eat("]") { Some(Row::Frame) } else { scan.expect(" - 0x").map(|()| Row::Remark) }
}

/// `[0x0 - 0x1000000] allocated 16384KB for Java Heap from`. The offsets are exact at any scale.
fn file_range(mut scan: Scan<'_>) -> Option<Row<'_>> {
    scan.expect("[")?;
    let start = scan.hex()?;
    scan.expect(" - ")?;
    let end = scan.hex()?;
    scan.until(" for ")?;
    let tag = scan.0.strip_suffix(b" from")?;
    (start <= end).then_some(Row::FileRange(start..end, tag))
}

/// `Java Heap (reserved=2097152KB, committed=81920KB)`.
fn tag(text: &[u8]) -> Option<Row<'_>> {
    const OPENING: &str = "(reserved=";
    let at = scan::rfind(text, OPENING)?;
    let mut scan = Scan(&text[at + OPENING.len()..]);
    let sizes = sizes(&mut scan)?;
    scan::contains(scan.0, ")").then_some(Row::Tag(text[..at].trim_ascii(), sizes))
}

/// `31830KB +12323KB, committed=2138KB +1291KB`.
fn sizes(scan: &mut Scan<'_>) -> Option<Sizes> {
    let (reserved_bytes, unit_bytes) = amount(scan)?;
    change(scan, unit_bytes);
    scan.expect(", committed=")?;
    let (committed_bytes, _) = amount(scan).filter(|&(_, unit)| unit == unit_bytes)?;
    let committed_change_bytes = change(scan, unit_bytes);
    Some(Sizes {
        size: NativeSize { reserved_bytes, committed_bytes, committed_change_bytes },
        unit_bytes,
    })
}

/// The bytes, and the size of the unit, which is left out for bytes.
fn amount(scan: &mut Scan<'_>) -> Option<(u64, u64)> {
    let number = scan.integer()? as u64;
    let unit_bytes = match scan.take_while(|byte| byte.is_ascii_alphabetic()) {
        b"" | b"B" => 1,
        b"KB" => 1 << 10,
        b"MB" => 1 << 20,
        b"GB" => 1 << 30,
        _ => return None,
    };
    Some((number.checked_mul(unit_bytes)?, unit_bytes))
}

/// ` +1291KB`, in the unit of the amount before it.
fn change(scan: &mut Scan<'_>, unit_bytes: u64) -> Option<i64> {
    let sign = if scan.eat(" +") { 1 } else { scan.expect(" -").map(|()| -1)? };
    let (bytes, _) = amount(scan).filter(|&(_, unit)| unit == unit_bytes)?;
    i64::try_from(bytes).ok().map(|bytes| sign * bytes)
}

/// `((malloc=8192KB tag=Other +64KB #8 +1) (at peak))`, `(reserved=32KB, committed=32KB Type=GC)`.
fn site_amount(mut scan: Scan<'_>) -> Option<SiteAmount<'_>> {
    scan.take_while(|byte| byte == b'(');
    scan.eat("mmap: ");
    // A diff leaves the word out for a site without a tag.
    let is_bare = scan.0.first().is_some_and(u8::is_ascii_digit) && scan::contains(scan.0, " #");
    let (kind, Sizes { mut size, unit_bytes }) = if is_bare || scan.eat("malloc=") {
        let (bytes, unit_bytes) = amount(&mut scan)?;
        let committed_change_bytes = change(&mut scan, unit_bytes);
        let size = NativeSize { committed_change_bytes, ..NativeSize::committed(bytes) };
        (SiteKind::Malloc, Sizes { size, unit_bytes })
    } else {
        scan.expect("reserved=")?;
        (SiteKind::Mmap, sizes(&mut scan)?)
    };
    scan.eat(",");
    let tag = [" type=", " Type=", " tag=", " Tag="].iter().any(|key| scan.eat(key)).then(|| {
        let mut ahead = scan;
        let name = ahead.take_while(|byte| !b"#+-)".contains(&byte)).trim_ascii_end();
        scan.0 = &scan.0[name.len()..];
        name
    });
    size.committed_change_bytes = change(&mut scan, unit_bytes).or(size.committed_change_bytes);
    let count = scan.expect(" #").and_then(|()| scan.integer()).map(|count| count as u64);
    scan::contains(scan.0, ")").then_some(SiteAmount { kind, size, tag, count })
}
