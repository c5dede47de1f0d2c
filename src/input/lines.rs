//! Cuts text into lines, the same ones wherever its chunks end.

use crate::limits;
use crate::model::{FileId, Source};

/// One line without its ending, or one piece of a line longer than the limit.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Line<'a> {
    /// Not always UTF-8.
    pub text: &'a [u8],
    pub source: Source,
    /// The line goes on in the next piece. Only formats that are documents see such pieces.
    pub continues: bool,
}

#[derive(Debug)]
pub(crate) struct LineSplitter {
    /// The start of the unfinished line.
    held: Vec<u8>,
    next: Source,
}

impl LineSplitter {
    pub fn new(file: FileId) -> Self {
        Self { held: Vec::new(), next: Source { file, line: 1, ..Source::default() } }
    }

    pub fn push(&mut self, chunk: &[u8], mut each: impl FnMut(&Line<'_>)) {
        let mut start = 0;
        for end in memchr::memchr_iter(b'\n', chunk) {
            let text = &chunk[start..end];
            if self.held.is_empty() && text.len() <= limits::LINE_BYTES {
                each(&whole_line(&mut self.next, text));
            } else {
                self.hold(text, &mut each);
                each(&whole_line(&mut self.next, &self.held));
                self.held.clear();
            }
            start = end + 1;
        }
        self.hold(&chunk[start..], &mut each);
    }

    fn hold(&mut self, mut text: &[u8], each: &mut impl FnMut(&Line<'_>)) {
        while self.held.len() + text.len() > limits::LINE_BYTES {
            let (head, rest) = text.split_at(limits::LINE_BYTES - self.held.len());
            self.held.extend_from_slice(head);
            let source = Source { bytes: self.held.len() as u64, ..self.next };
            each(&Line { text: &self.held, source, continues: true });
            self.next.offset += source.bytes;
            self.held.clear();
            text = rest;
        }
        self.held.extend_from_slice(text);
    }

    /// Says how many lines there were.
    pub fn finish(&mut self, mut each: impl FnMut(&Line<'_>)) -> u64 {
        if !self.held.is_empty() {
            each(&whole_line(&mut self.next, &std::mem::take(&mut self.held)));
        }
        self.next.line - 1
    }
}

#[inline]
fn whole_line<'a>(next: &mut Source, text: &'a [u8]) -> Line<'a> {
    let source = Source { bytes: text.len() as u64, ..*next };
    next.offset += source.bytes + 1;
    next.line += 1;
    Line { text: without_returns(text), source, continues: false }
}

#[inline]
pub(crate) fn without_returns(mut text: &[u8]) -> &[u8] {
    while let [rest @ .., b'\r'] = text {
        text = rest;
    }
    text
}
