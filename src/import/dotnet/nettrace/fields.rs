//! Packed little-endian fields.

use crate::base::bytes::ByteReader;

/// Longer texts are cut.
const TEXT_UNITS: usize = 2 << 10;

#[derive(Clone, Copy)]
pub(super) struct Fields<'a>(pub &'a [u8]);

impl<'a> Fields<'a> {
    pub fn take(&mut self, length: usize) -> Option<&'a [u8]> {
        self.0.split_off(..length)
    }

    /// The fields from `offset` on.
    pub fn at(self, offset: usize) -> Option<Self> {
        self.0.get(offset..).map(Self)
    }

    /// A number of up to eight bytes, such as a pointer.
    pub fn unsigned(&mut self, bytes: usize) -> Option<u64> {
        Some(self.take(bytes)?.iter().rfold(0, |value, &byte| value << 8 | u64::from(byte)))
    }

    pub fn u8(&mut self) -> Option<u8> {
        self.0.split_off_first().copied()
    }

    pub fn u16(&mut self) -> Option<u16> {
        Some(self.unsigned(2)? as u16)
    }

    pub fn u32(&mut self) -> Option<u32> {
        Some(self.unsigned(4)? as u32)
    }

    pub fn u64(&mut self) -> Option<u64> {
        self.unsigned(8)
    }

    pub fn varint(&mut self) -> Option<u64> {
        let mut reader = ByteReader(self.0);
        let value = reader.varint();
        self.0 = reader.0;
        value
    }

    /// UTF-16 up to a zero.
    pub fn text(&mut self) -> Option<String> {
        let (pairs, _) = self.0.as_chunks::<2>();
        let length = pairs.iter().position(|&pair| pair == [0, 0])?;
        self.take(2 * length + 2)?;
        let units = pairs[..length.min(TEXT_UNITS)].iter().map(|&pair| u16::from_le_bytes(pair));
        Some(String::from_utf16_lossy(&units.collect::<Vec<_>>()))
    }
}
