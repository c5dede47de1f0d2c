//! Recognises a text that was read before.

/// Up to here every byte counts. Beyond, where checksums would show in the time to load, the
/// length and a part of each stride do.
const WHOLE_BYTES: u64 = 16 << 20;
const STRIDE_BYTES: u64 = 64 << 10;
const SAMPLE_BYTES: u64 = 4 << 10;

#[derive(Clone, Default)]
pub(super) struct Fingerprint {
    checksum: crc32fast::Hasher,
    bytes: u64,
}

impl Fingerprint {
    pub fn push(&mut self, mut text: &[u8]) {
        while !text.is_empty() {
            let within = self.bytes % STRIDE_BYTES;
            let (part, rest) = text.split_at(text.len().min((STRIDE_BYTES - within) as usize));
            let counted = if self.bytes < WHOLE_BYTES { STRIDE_BYTES } else { SAMPLE_BYTES };
            self.checksum.update(&part[..part.len().min(counted.saturating_sub(within) as usize)]);
            self.bytes += part.len() as u64;
            text = rest;
        }
    }

    pub fn value(&self) -> (u64, u32) {
        (self.bytes, self.checksum.clone().finalize())
    }
}
