//! Recognises a text that was read before.

use crate::base::wire::{Decode, Encode};
use crc32fast::Hasher;

/// Up to here every byte counts. Beyond, where checksums would show in the time to load, the
/// length and a part of each stride do.
const WHOLE_BYTES: u64 = 16 << 20;
const STRIDE_BYTES: u64 = 64 << 10;
const SAMPLE_BYTES: u64 = 4 << 10;

#[derive(Clone, Copy, Default, Encode, Decode)]
pub(in crate::load) struct Fingerprint {
    checksum: u32,
    summed_bytes: u64,
    bytes: u64,
}

impl Fingerprint {
    /// Of the text from `offset` on, for `append`.
    pub fn starting_at(offset: u64) -> Self {
        Self { bytes: offset, ..Self::default() }
    }

    pub fn append(&mut self, later: Self) {
        let mut hasher = self.hasher();
        hasher.combine(&later.hasher());
        let summed_bytes = self.summed_bytes + later.summed_bytes;
        *self = Self { checksum: hasher.finalize(), summed_bytes, bytes: later.bytes };
    }

    fn hasher(self) -> Hasher {
        Hasher::new_with_initial_len(self.checksum, self.summed_bytes)
    }

    pub fn push(&mut self, mut text: &[u8]) {
        let mut hasher = self.hasher();
        while !text.is_empty() {
            let within = self.bytes % STRIDE_BYTES;
            let (part, rest) = text.split_at(text.len().min((STRIDE_BYTES - within) as usize));
            let counted = if self.bytes < WHOLE_BYTES { STRIDE_BYTES } else { SAMPLE_BYTES };
            let summed = &part[..part.len().min(counted.saturating_sub(within) as usize)];
            hasher.update(summed);
            self.summed_bytes += summed.len() as u64;
            self.bytes += part.len() as u64;
            text = rest;
        }
        self.checksum = hasher.finalize();
    }

    pub fn value(&self) -> (u64, u32) {
        (self.bytes, self.checksum)
    }
}
