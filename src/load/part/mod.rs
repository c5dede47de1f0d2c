//! Reads the parts of a large file side by side.
//!
//! Whoever has the threads or workers gives each [`PartPlan`] to a [`PartReader`], and the parts to
//! the loader, in order. The loader refuses a part unless it adds exactly what its bytes would have,
//! and is then pushed those. So no result depends on the cuts.

#[cfg(test)]
mod made_up;
#[cfg(test)]
mod tests;

use super::demux::part::{LinesPart, Start};
use super::demux::{Demux, Imports};
use super::sniff::fingerprint::Fingerprint;
use super::{BLOCK_BYTES, Loader};
use crate::base::wire::{Decode, Encode};
use crate::input::Decoder;
use serde::{Deserialize, Serialize};

/// What the loader reads of a file before it plans the rest.
pub(crate) const HEAD_BYTES: u64 = BLOCK_BYTES;
/// Amid much other output, it takes more to see what is around a trace's lines.
const MOST_HEAD_BYTES: u64 = 8 << 20;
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
    /// The index of the file's format, which those bytes need not show.
    pub format: usize,
}

impl PartPlan {
    /// The parts of a file of `size` bytes from `start` on, if that is worth it.
    fn cover(start: u64, size: u64, readers: u64, format: usize) -> Vec<Self> {
        let rest = size.saturating_sub(start) / BLOCK_BYTES * BLOCK_BYTES;
        if readers < 2 || rest < LEAST_PART_BYTES {
            return Vec::new();
        }
        let length = (rest / readers / PARTS_PER_READER).clamp(LEAST_PART_BYTES, MOST_PART_BYTES);
        let (length, end) = (length.next_multiple_of(BLOCK_BYTES), start + rest);
        let starts = (0..rest.div_ceil(length)).map(|index| start + index * length);
        starts
            .map(|from| Self { from, to: end.min(from + length), lead: LEAD_BYTES, format })
            .collect()
    }
}

#[derive(Encode, Decode)]
pub(crate) struct Part {
    pub(super) lines: LinesPart,
    to: u64,
    pub(super) fingerprint: Fingerprint,
    pub(super) tail: Vec<u8>,
}

impl Loader {
    /// How much more of the current file, of `size` bytes, must be pushed before `plan_parts`.
    pub(crate) fn head_wanted(&self, size: u64, readers: u64) -> u64 {
        let pushed = self.bytes_pushed;
        let is_early = pushed == 0 || pushed < MOST_HEAD_BYTES && self.members.files.is_searching();
        let has_more = self.unpacker.is_some() && pushed + HEAD_BYTES < size;
        if is_early && has_more && readers > 1 { HEAD_BYTES } else { 0 }
    }

    /// The parts of the current file, of `size` bytes, from where it has been read to. There are none
    /// unless it is large, plain, and of a format that can be read so.
    pub(crate) fn plan_parts(&mut self, size: u64, readers: u64) -> Vec<PartPlan> {
        let format = self.members.files.format_of_parts();
        format.map_or(Vec::new(), |it| PartPlan::cover(self.bytes_pushed, size, readers, it))
    }

    /// Goes on after the part. Returns false if its bytes must be pushed instead.
    pub(crate) fn append(&mut self, part: Part) -> bool {
        let (to, members) = (part.to, &mut self.members);
        let is_taken = members.files.format_of_parts().is_some()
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
    demux: Demux,
    imports: Imports,
    fingerprint: Fingerprint,
    /// Absent before the part, and once it is of no use.
    start: Option<Start>,
}

impl PartReader {
    pub fn new(plan: PartPlan) -> Self {
        let mut imports = Imports::default();
        Self {
            plan,
            bytes_pushed: 0,
            held: Vec::new(),
            decoder: Decoder::default(),
            demux: Demux::of_bare_lines(plan.format, &mut imports),
            imports,
            fingerprint: Fingerprint::starting_at(plan.from),
            start: None,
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
        body.chunks(BLOCK_BYTES as usize).all(|block| self.read(block))
    }

    fn begin(&mut self) {
        let held = std::mem::take(&mut self.held);
        let (head, lead) = held.split_at(held.len() / 2);
        self.demux.push(head, &mut self.imports);
        self.start = self.demux.begin_part(lead, self.plan.from, &mut self.imports);
        // The line that is under way must be as plain as the rest.
        self.decoder.decode(&lead[memchr::memchr(b'\n', lead).unwrap_or(0)..]);
    }

    fn read(&mut self, block: &[u8]) -> bool {
        self.demux.push(self.decoder.decode(block), &mut self.imports);
        self.fingerprint.push(block);
        let before_tail = (self.length() - self.plan.lead).saturating_sub(self.bytes_pushed);
        self.held.extend(block.get(before_tail as usize..).unwrap_or_default());
        self.bytes_pushed += block.len() as u64;
        self.start.take_if(|_| !self.imports.diag.is_empty() || !self.decoder.is_verbatim());
        self.start.is_some()
    }

    fn length(&self) -> u64 {
        2 * self.plan.lead + self.plan.to - self.plan.from
    }

    pub fn finish(mut self) -> Option<Part> {
        let start = self.start.filter(|_| self.bytes_pushed == self.length())?;
        let lines = self.demux.end_part(start, &mut self.imports)?;
        Some(Part { lines, to: self.plan.to, fingerprint: self.fingerprint, tail: self.held })
    }
}
