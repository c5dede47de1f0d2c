//! Where in the input something was read.

use crate::base::wire::{Decode, Encode};

/// One of the files of a load, counted in the order they were met, archive members included.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Encode, Decode)]
pub(crate) struct FileId(pub u32);

/// A stretch of one file. Offsets count its text after decompression and decoding.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Encode, Decode)]
pub(crate) struct Source {
    pub file: FileId,
    pub offset: u64,
    /// The number of the first line, from 1. Zero when there is no text behind it.
    pub line: u64,
    pub bytes: u64,
}

impl Source {
    /// From here to the end of `last`; `last` alone when that lies in another file.
    pub fn through(self, last: Self) -> Self {
        if self.file != last.file || self.line == 0 {
            return last;
        }
        Self { bytes: (last.offset + last.bytes).saturating_sub(self.offset), ..self }
    }
}
