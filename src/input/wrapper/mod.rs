//! Takes off what log shippers put around each line, and keeps who wrote the line and when.

mod columns;
mod envelope;
mod prefix;
mod record;
mod stamps;
mod stream;

use super::Line;
pub(crate) use envelope::Envelopes;
pub(crate) use prefix::{Prefixes, Sampled, possible_cuts};
pub(crate) use stamps::Stamps;
pub(crate) use stream::writer;

/// A line as the program wrote it. Its source is that of the file's lines that held it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Entry<'a> {
    pub line: Line<'a>,
    /// The container, pod or process, where the wrapper names one.
    pub stream: &'a [u8],
    pub is_stderr: bool,
    /// How many of the file's lines end with it.
    pub file_lines: u32,
}

impl<'a> Entry<'a> {
    #[inline]
    pub fn bare(line: &Line<'a>) -> Self {
        Self { line: *line, stream: &[], is_stderr: false, file_lines: u32::from(!line.continues) }
    }

    pub fn with_text(&self, text: &'a [u8]) -> Self {
        Self { line: Line { text, ..self.line }, ..*self }
    }
}
