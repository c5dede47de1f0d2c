//! The latest lines, kept in bounded memory until it is known who wants them.

use super::Line;
use super::wrapper::Entry;
use crate::model::limits;
use std::collections::VecDeque;

#[derive(Clone, Debug, Default)]
pub(crate) struct Backlog {
    /// The writer and the text of each entry, in order.
    bytes: Vec<u8>,
    /// So many of them are of entries that were dropped. They are removed in bulk.
    dropped_bytes: usize,
    entries: VecDeque<Kept>,
}

#[derive(Clone, Debug)]
struct Kept {
    /// Without its writer and its text.
    entry: Entry<'static>,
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
        }
        if self.dropped_bytes > 2 * self.kept().len() {
            self.bytes.drain(..std::mem::take(&mut self.dropped_bytes));
        }
        self.keep(entry);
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
            entry: Entry { line: Line { text: &[], ..entry.line }, stream: &[], ..*entry },
            stream_bytes: entry.stream.len(),
            text_bytes: entry.line.text.len(),
        });
    }

    pub fn entries(&self) -> impl Iterator<Item = Entry<'_>> {
        self.entries.iter().scan(self.kept(), |rest, kept| {
            let stream = rest.split_off(..kept.stream_bytes)?;
            let text = rest.split_off(..kept.text_bytes)?;
            Some(Entry { line: Line { text, ..kept.entry.line }, stream, ..kept.entry })
        })
    }
}
