//! Reads the parts of a large file side by side.
//!
//! Whoever has the threads or workers gives each [`PartPlan`] to a [`PartReader`], and the parts to
//! the loader, in order. The loader refuses a part unless it adds exactly what its bytes would have,
//! and is then pushed those. So no result depends on the cuts.

#[cfg(test)]
mod tests;

use super::sniff::fingerprint::Fingerprint;
use super::{BLOCK_BYTES, Loader};
use crate::import::{ParsedPart, PartParser};
use crate::input::{Decoder, LineSplitter};
use crate::model::{FileId, limits};
use serde::{Deserialize, Serialize};

/// What the loader reads of a file before it plans the rest.
pub(crate) const HEAD_BYTES: u64 = BLOCK_BYTES;
/// One thread appends all parts, and keeps up with about so many that parse.
pub(crate) const MOST_READERS: usize = 8;
/// Of a file's head, and before each end of a part: some dozens of collections in full detail.
const LEAD_BYTES: u64 = 64 << 10;
pub(crate) const LEAST_PART_BYTES: u64 = 1 << 20;
const MOST_PART_BYTES: u64 = 4 << 20;
/// So that no reader is left alone with the last part for long.
const PARTS_PER_READER: u64 = 4;
/// After so many refusals in a row, the rest of the file is not worth trying.
pub(crate) const MOST_REFUSALS: usize = 3;

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub(crate) struct PartPlan {
    pub from: u64,
    pub to: u64,
    /// The reader gets so many bytes of the file's head, and then as many before `from`.
    pub lead: u64,
}

impl PartPlan {
    /// The parts of a file of `size` bytes from `start` on, if that is worth it.
    pub fn cover(start: u64, size: u64, readers: u64) -> Vec<Self> {
        let rest = size.saturating_sub(start) / BLOCK_BYTES * BLOCK_BYTES;
        if readers < 2 || rest < LEAST_PART_BYTES {
            return Vec::new();
        }
        let length = (rest / readers / PARTS_PER_READER).clamp(LEAST_PART_BYTES, MOST_PART_BYTES);
        let (length, end) = (length.next_multiple_of(BLOCK_BYTES), start + rest);
        let starts = (0..rest.div_ceil(length)).map(|index| start + index * length);
        starts.map(|from| Self { from, to: end.min(from + length), lead: LEAD_BYTES }).collect()
    }
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Part {
    pub(super) parsed: ParsedPart,
    pub(super) place: Place,
    pub(super) fingerprint: Fingerprint,
    pub(super) tail: Vec<u8>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Place {
    pub from: u64,
    pub to: u64,
    /// The number that the reader gave the line at `from`.
    pub first_line: u64,
    /// How many lines end in the part.
    pub lines: u64,
}

impl Loader {
    /// The parts of the current file, of `size` bytes, from where it has been read to. There are none
    /// unless it is large, plain, and of a format that can be read so.
    pub(crate) fn plan_parts(&self, size: u64, readers: u64) -> Vec<PartPlan> {
        match self.members.files.takes_parts() {
            true => PartPlan::cover(self.bytes_pushed, size, readers),
            false => Vec::new(),
        }
    }

    /// Goes on after the part. Returns false if its bytes must be pushed instead.
    pub(crate) fn append(&mut self, part: Part) -> bool {
        let (to, members) = (part.place.to, &mut self.members);
        let is_taken = members.files.takes_parts()
            && members.files.append(part, &mut members.decoder).is_some();
        self.bytes_pushed = if is_taken { to } else { self.bytes_pushed };
        is_taken
    }
}

pub(crate) struct PartReader {
    plan: PartPlan,
    bytes_pushed: u64,
    /// The head and the lead, and later the part's tail.
    held: Vec<u8>,
    decoder: Decoder,
    splitter: LineSplitter,
    parser: PartParser,
    fingerprint: Fingerprint,
    first_line: u64,
}

impl PartReader {
    pub fn new(plan: PartPlan) -> Self {
        Self {
            plan,
            bytes_pushed: 0,
            held: Vec::new(),
            decoder: Decoder::default(),
            splitter: LineSplitter::new(FileId(0)),
            parser: PartParser::new(),
            fingerprint: Fingerprint::starting_at(plan.from),
            first_line: 0,
        }
    }

    /// Takes the head, the lead and the part, as one stream. Returns false once the part is of no use.
    pub fn push(&mut self, chunk: &[u8]) -> bool {
        let before_part = (2 * self.plan.lead).saturating_sub(self.bytes_pushed);
        let (early, body) = chunk.split_at(chunk.len().min(before_part as usize));
        self.held.extend(early);
        self.bytes_pushed += early.len() as u64;
        if !early.is_empty() && self.bytes_pushed == 2 * self.plan.lead {
            self.begin();
        }
        let is_plain = body.chunks(BLOCK_BYTES as usize).all(|block| self.read(block));
        self.first_line = if is_plain { self.first_line } else { 0 };
        is_plain
    }

    fn begin(&mut self) {
        let (held, parser) = (std::mem::take(&mut self.held), &mut self.parser);
        let (head, lead) = held.split_at(held.len() / 2);
        self.splitter.push(head, |line| _ = parser.line(line));
        self.splitter.skip_to(self.plan.from - self.plan.lead, 1);
        parser.begin_part(self.splitter.split(lead, |_| {}));
        self.first_line = self.splitter.position().line;
        // The line that is under way must be as plain as the rest.
        self.decoder.decode(&lead[memchr::memchr(b'\n', lead).unwrap_or(0)..]);
    }

    fn read(&mut self, block: &[u8]) -> bool {
        const { assert!(BLOCK_BYTES as usize <= limits::LINE_BYTES) };
        let (parser, mut is_plain) = (&mut self.parser, true);
        let text = self.decoder.decode(block);
        let lines = self.splitter.split(text, |line| is_plain &= parser.line(line));
        let is_plain = lines.fold(is_plain, |is_plain, line| is_plain & parser.line(&line));
        self.fingerprint.push(block);
        let before_tail = (self.length() - self.plan.lead).saturating_sub(self.bytes_pushed);
        self.held.extend(block.get(before_tail as usize..).unwrap_or_default());
        self.bytes_pushed += block.len() as u64;
        is_plain
    }

    fn length(&self) -> u64 {
        2 * self.plan.lead + self.plan.to - self.plan.from
    }

    pub fn finish(self) -> Option<Part> {
        let is_whole = self.bytes_pushed == self.length() && self.first_line > 1;
        let Self { plan: PartPlan { from, to, .. }, first_line, fingerprint, .. } = self;
        let parsed = self.parser.finish().filter(|_| is_whole && self.decoder.is_verbatim())?;
        let lines = self.splitter.position().line - first_line;
        let place = Place { from, to, first_line, lines };
        Some(Part { parsed, place, fingerprint, tail: self.held })
    }
}
