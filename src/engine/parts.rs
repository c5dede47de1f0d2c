//! The parts of a large file, as bytes between the workers that parse them and the one that loads.

use super::checksums::{BLOCK_BYTES, Checksums};
use super::{Answer, Session};
use crate::base::wire::{Decode, Encode};
use crate::load::part::{MOST_READERS, MOST_REFUSALS, Part, PartPlan, PartReader};

#[derive(serde::Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub(super) struct ReadingPlan {
    parts: Vec<PartPlan>,
    readers: usize,
    /// In a row, after which the rest of the file is pushed.
    most_refusals: usize,
}

pub(crate) struct PartJob {
    reader: PartReader,
    checksums: Checksums,
    /// How many of their blocks are the head and the lead.
    early_blocks: usize,
}

impl PartJob {
    pub fn new(plan: PartPlan) -> Self {
        let early_blocks = (2 * plan.lead / BLOCK_BYTES) as usize;
        Self { reader: PartReader::new(plan), checksums: Checksums::default(), early_blocks }
    }

    pub fn push(&mut self, chunk: &[u8]) -> bool {
        self.checksums.push(chunk);
        self.reader.push(chunk)
    }

    pub fn finish(self) -> Option<Vec<u8>> {
        let (mut bytes, part) = (Vec::new(), self.reader.finish()?);
        (part, &self.checksums.blocks[self.early_blocks..]).serialize(&mut bytes).ok()?;
        Some(bytes)
    }
}

/// The browser's reading of the file and the appending take a core between them.
pub(super) fn reader_count(cores: usize) -> u64 {
    cores.saturating_sub(1).min(MOST_READERS) as u64
}

impl Session {
    /// As `plan_parts`, which is asked once this gives 0.
    pub(super) fn head_wanted(&mut self, (size, cores): (u64, usize)) -> Answer<u64> {
        Ok(self.loader.head_wanted(size, reader_count(cores)))
    }

    /// For the current file, of this size, and this many cores.
    pub(super) fn plan_parts(&mut self, (size, cores): (u64, usize)) -> Answer<ReadingPlan> {
        let parts = self.loader.plan_parts(size, reader_count(cores));
        let readers = parts.len().min(reader_count(cores) as usize);
        Ok(ReadingPlan { parts, readers, most_refusals: MOST_REFUSALS })
    }

    pub fn append_part(&mut self, mut bytes: &[u8]) -> bool {
        let Ok((part, blocks)) = <(Part, Vec<u32>)>::deserialize(&mut bytes) else {
            return false;
        };
        let is_taken = self.loader.append(part);
        if is_taken && let Some(checksums) = self.checksums.last_mut() {
            checksums.append(&blocks);
        }
        is_taken
    }
}
