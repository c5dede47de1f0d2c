//! What a file held when it was loaded, so that lines read from it later are known to be the same.

use crate::base::wire::{Decode, Encode};
use simd_adler32::Adler32;

pub(super) const BLOCK_BYTES: u64 = 64 << 10;

#[derive(Clone, Default, Encode, Decode)]
pub(super) struct Checksums {
    /// Of each whole block.
    pub blocks: Vec<u32>,
    /// Of the bytes after those.
    open: Option<u32>,
    pub length: u64,
}

impl Checksums {
    pub fn push(&mut self, mut bytes: &[u8]) {
        while !bytes.is_empty() {
            let room = BLOCK_BYTES - self.length % BLOCK_BYTES;
            let (part, rest) = bytes.split_at(bytes.len().min(room as usize));
            let mut open = self.open.map_or_else(Adler32::new, Adler32::from_checksum);
            open.write(part);
            self.open = Some(open.finish());
            self.length += part.len() as u64;
            if part.len() as u64 == room {
                self.blocks.extend(self.open.take());
            }
            bytes = rest;
        }
    }

    /// After whole blocks, those of a part that was read elsewhere.
    pub fn append(&mut self, blocks: &[u32]) {
        self.blocks.extend(blocks);
        self.length += blocks.len() as u64 * BLOCK_BYTES;
    }

    /// How many bytes the block that starts at `offset` had.
    pub fn block_length(&self, offset: u64) -> usize {
        self.length.saturating_sub(offset).min(BLOCK_BYTES) as usize
    }

    pub fn holds(&self, offset: u64, block: &[u8]) -> bool {
        let known = self.blocks.get((offset / BLOCK_BYTES) as usize).copied();
        known.or(self.open).map_or(block.is_empty(), |it| it == simd_adler32::adler32(&block))
    }
}
