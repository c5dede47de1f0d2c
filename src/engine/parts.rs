//! The parts of a large file, as bytes between the workers that parse them and the one that loads.

use super::checksums::{BLOCK_BYTES, Checksums};
use super::{Answer, Session};
use crate::load::part::{HEAD_BYTES, MOST_READERS, MOST_REFUSALS, Part, PartPlan, PartReader};
use serde::Serialize;

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub(super) struct ReadingPlan {
    /// The parts of the current file, and those that the next will have if they are like it.
    files: Vec<Vec<PartPlan>>,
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
    /// For the current file and the next, of these sizes, and this many cores.
    pub(super) fn plan_parts(&self, (sizes, cores): (Vec<u64>, usize)) -> Answer<ReadingPlan> {
        // The browser's reading of the file and the appending take a core between them.
        let readers = cores.saturating_sub(1).min(MOST_READERS);
        let (&size, next) = sizes.split_first().unwrap_or((&0, &[]));
        let mut files = vec![self.loader.plan_parts(size, readers as u64)];
        if !files[0].is_empty() {
            files.extend(next.iter().map(|&it| PartPlan::cover(HEAD_BYTES, it, readers as u64)));
        }
        let readers = readers.min(files.iter().map(Vec::len).sum());
        Ok(ReadingPlan { files, readers, most_refusals: MOST_REFUSALS })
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
