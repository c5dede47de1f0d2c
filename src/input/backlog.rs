//! The latest lines, kept in bounded memory until it is known who wants them.

use super::Line;
use super::wrapper::Entry;
use crate::base::wire::{Decode, Encode};
use crate::model::{FileId, Source, limits};
use std::collections::VecDeque;

#[derive(Clone, Debug, Default, Encode, Decode)]
pub(crate) struct Backlog {
    /// The writer and the text of each entry, in order.
    bytes: Vec<u8>,
    /// So many of them are of entries that were dropped. They are removed in bulk.
    dropped_bytes: usize,
    entries: VecDeque<Kept>,
    has_dropped: bool,
}

/// An entry without its writer and its text.
#[derive(Clone, Copy, Debug, Encode, Decode)]
struct Kept {
    source: Source,
    continues: bool,
    is_stderr: bool,
    file_lines: u32,
    stream_bytes: usize,
    text_bytes: usize,
}

impl Backlog {
    pub const LINES: usize = 8 << 10;
    pub const BYTES: usize = 3 * limits::LINE_BYTES;

    pub fn push(&mut self, entry: &Entry<'_>) {
        while self.entries.len() >= Self::LINES || self.kept().len() > Self::BYTES {
            let Some(oldest) = self.entries.pop_front() else { break };
            self.dropped_bytes += oldest.stream_bytes + oldest.text_bytes;
            self.has_dropped = true;
        }
        if self.dropped_bytes > 2 * self.kept().len() {
            self.bytes.drain(..std::mem::take(&mut self.dropped_bytes));
        }
        self.keep(entry);
    }

    /// As `push` for all that `later` was given.
    pub fn append(&mut self, later: &Self) {
        if later.has_dropped {
            *self = Self::default();
        }
        later.entries().for_each(|entry| self.push(&entry));
    }

    /// For lines that were read without knowing their file, or how many lines precede their part.
    pub fn renumber(&mut self, file: FileId, earlier_lines: i64) {
        for Kept { source, .. } in &mut self.entries {
            (source.file, source.line) = (file, source.line.saturating_add_signed(earlier_lines));
        }
    }

    fn kept(&self) -> &[u8] {
        &self.bytes[self.dropped_bytes..]
    }

    pub fn held_bytes(&self) -> usize {
        self.bytes.len() + self.entries.len() * size_of::<Kept>()
    }

    /// As `push`, but drops nothing.
    #[inline]
    pub fn keep(&mut self, entry: &Entry<'_>) {
        self.bytes.extend_from_slice(entry.stream);
        self.bytes.extend_from_slice(entry.line.text);
        self.entries.push_back(Kept {
            source: entry.line.source,
            continues: entry.line.continues,
            is_stderr: entry.is_stderr,
            file_lines: entry.file_lines,
            stream_bytes: entry.stream.len(),
            text_bytes: entry.line.text.len(),
        });
    }

    pub fn entries(&self) -> impl Iterator<Item = Entry<'_>> {
        self.entries.iter().scan(self.kept(), |rest, kept| {
            let stream = rest.split_off(..kept.stream_bytes)?;
            let text = rest.split_off(..kept.text_bytes)?;
            let Kept { source, continues, is_stderr, file_lines, .. } = *kept;
            Some(Entry { line: Line { text, source, continues }, stream, is_stderr, file_lines })
        })
    }
}
