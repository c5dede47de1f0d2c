//! The parts of a large file, as bytes between the workers that parse them and the one that loads.

use super::checksums::{BLOCK_BYTES, Checksums};
use super::{Answer, Session};
use crate::load::part::{MOST_READERS, MOST_REFUSALS, Part, PartPlan, PartReader};
use serde::Serialize;

#[derive(Serialize)]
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
        let part = (self.reader.finish()?, &self.checksums.blocks[self.early_blocks..]);
        postcard::to_allocvec(&part).ok()
    }
}

impl Session {
    /// For the current file, of this size, and this many cores.
    pub(super) fn plan_parts(&self, (size, cores): (u64, usize)) -> Answer<ReadingPlan> {
        // The browser's reading of the file and the appending take a core between them.
        let readers = cores.saturating_sub(1).min(MOST_READERS);
        let parts = self.loader.plan_parts(size, readers as u64);
        Ok(ReadingPlan { readers: readers.min(parts.len()), parts, most_refusals: MOST_REFUSALS })
    }

    pub fn append_part(&mut self, bytes: &[u8]) -> bool {
        let Ok((part, blocks)) = postcard::from_bytes::<(Part, Vec<u32>)>(bytes) else {
            return false;
        };
        let is_taken = self.loader.append(part);
        if is_taken && let Some(checksums) = self.checksums.last_mut() {
            checksums.append(&blocks);
        }
        is_taken
    }
}
