//! Finds V8's timestamped records in a line. They share standard output with the program, so one
//! can begin anywhere, and a crash report runs several together.

use crate::base::Nanos;
use crate::base::scan::Scan;
use crate::base::wire::{Decode, Encode};
use crate::model::{Process, ThreadKind};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Encode, Decode)]
pub(super) struct IsolateId {
    pid: Option<i64>,
    /// Absent before Node 4.
    address: Option<u64>,
}

impl IsolateId {
    /// `812]`, `812:0x5f20]`, `812:0x5f20:0]` or, on Windows, `812:00005F20]`.
    fn read(scan: &mut Scan<'_>) -> Option<Self> {
        let pid = Some(scan.integer()?);
        let address = if scan.eat(":") { Some(scan.hex()?) } else { None };
        if scan.eat(":") {
            scan.integer()?;
        }
        scan.expect("]")?;
        Some(Self { pid, address })
    }

    pub fn process(self) -> Process {
        let thread = self.address.map(|address| (ThreadKind::Isolate, format!("{address:#x}")));
        Process { pid: self.pid.map(|pid| pid.to_string()), thread, ..Process::default() }
    }
}

pub(super) struct Record<'a> {
    /// Absent when the line opens with the timestamp.
    pub isolate: Option<IsolateId>,
    pub end: Nanos,
    /// What follows the timestamp, up to the next record.
    pub body: &'a [u8],
}

pub(super) fn all(text: &[u8]) -> impl Iterator<Item = Record<'_>> {
    let mut next = bare(text).or_else(|| Some(first_prefixed(text)?.1));
    std::iter::from_fn(move || {
        let mut record = next.take()?;
        if let Some((at, following)) = first_prefixed(record.body) {
            record.body = &record.body[..at];
            next = Some(following);
        }
        Some(record)
    })
}

fn first_prefixed(text: &[u8]) -> Option<(usize, Record<'_>)> {
    memchr::memchr_iter(b'[', text).find_map(|at| {
        let mut scan = Scan(&text[at + 1..]);
        let isolate = IsolateId::read(&mut scan)?;
        // Node 4 names the isolate again.
        if scan.eat(" [I:") {
            scan.hex()?;
            scan.expect("]")?;
        }
        Some((at, timestamped(Some(isolate), scan)?))
    })
}

/// The timestamp is padded to eight places, so a space before it shows that no digit was cut off.
fn bare(text: &[u8]) -> Option<Record<'_>> {
    text.starts_with(b" ").then(|| timestamped(None, Scan(text)))?
}

fn timestamped(isolate: Option<IsolateId>, mut scan: Scan<'_>) -> Option<Record<'_>> {
    scan.spaces();
    let end = scan.decimal()?.of(Nanos::MILLISECOND)?;
    scan.expect(" ms: ")?;
    Some(Record { isolate, end, body: scan.0 })
}

/// Any other line that opens with an isolate, such as those of `--trace-gc-verbose`.
pub(super) fn is_statistic(text: &[u8]) -> bool {
    let mut scan = Scan(text);
    scan.eat("[") && IsolateId::read(&mut scan).is_some_and(|id| id.address.is_some())
}
