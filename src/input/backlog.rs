//! The latest lines, kept in bounded memory until it is known who wants them.

use super::Line;
use super::wrapper::Entry;
use crate::model::limits;
use std::collections::VecDeque;

#[derive(Clone, Debug, Default)]
pub(crate) struct Backlog {
    /// The writer and the text of each entry, in order.
    bytes: VecDeque<u8>,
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
        while self.entries.len() >= Self::LINES || self.bytes.len() > Self::BYTES {
            let Some(oldest) = self.entries.pop_front() else { break };
            self.bytes.drain(..oldest.stream_bytes + oldest.text_bytes);
        }
        self.keep(entry);
    }

    pub fn held_bytes(&self) -> usize {
        self.bytes.len() + self.entries.len() * size_of::<Kept>()
    }

    /// As `push`, but drops nothing.
    pub fn keep(&mut self, entry: &Entry<'_>) {
        self.bytes.extend(entry.stream);
        self.bytes.extend(entry.line.text);
        self.entries.push_back(Kept {
            entry: Entry { line: Line { text: &[], ..entry.line }, stream: &[], ..*entry },
            stream_bytes: entry.stream.len(),
            text_bytes: entry.line.text.len(),
        });
    }

    pub fn entries(&mut self) -> impl Iterator<Item = Entry<'_>> {
        self.entries.iter().scan(&*self.bytes.make_contiguous(), |rest, kept| {
            let stream = rest.split_off(..kept.stream_bytes)?;
            let text = rest.split_off(..kept.text_bytes)?;
            Some(Entry { line: Line { text, ..kept.entry.line }, stream, ..kept.entry })
        })
    }
}
