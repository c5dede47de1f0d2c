//! Cuts text into lines, the same ones wherever its chunks end.

use crate::base::words::{self, Word};
use crate::model::{FileId, Source, limits};
use std::ops::Range;

/// One line without its ending, or one piece of a line longer than the limit.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Line<'a> {
    /// Not always UTF-8.
    pub text: &'a [u8],
    pub source: Source,
    /// The line goes on in the next piece. Only formats that are documents see such pieces.
    pub continues: bool,
}

#[derive(Clone, Debug)]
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
        for part in chunk.chunks(limits::LINE_BYTES) {
            self.split(part, &mut each).for_each(|line| each(&line));
        }
    }

    /// Gives `each` what `part` adds to the unfinished line, and returns the whole lines after that,
    /// which must all be taken. `part` is no longer than a line may be.
    pub fn split<'a>(&'a mut self, part: &'a [u8], mut each: impl FnMut(&Line<'_>)) -> Lines<'a> {
        let (Some(first), Some(last)) = (memchr::memchr(b'\n', part), memchr::memrchr(b'\n', part))
        else {
            self.hold(part, &mut each);
            return Lines { text: &[], next: &mut self.next };
        };
        self.hold(&part[..first], &mut each);
        each(&whole_line(&mut self.next, &self.held));
        part[last + 1..].clone_into(&mut self.held);
        Lines { text: &part[first + 1..=last], next: &mut self.next }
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

    /// Goes on elsewhere in the file, in the middle of the line that has this number.
    pub fn skip_to(&mut self, offset: u64, line: u64) {
        self.held.clear();
        self.next = Source { offset, line, ..self.next };
    }

    /// Of the unfinished line, and as far as it has come.
    pub fn position(&self) -> Source {
        Source { bytes: self.held.len() as u64, ..self.next }
    }

    /// Says how many lines there were.
    pub fn finish(&mut self, mut each: impl FnMut(&Line<'_>)) -> u64 {
        if !self.held.is_empty() {
            each(&whole_line(&mut self.next, &std::mem::take(&mut self.held)));
        }
        self.next.line - 1
    }
}

/// Whole lines that lie in one chunk.
pub(crate) struct Lines<'a> {
    text: &'a [u8],
    next: &'a mut Source,
}

impl Lines<'_> {
    /// Offers `take` each line of under eight bytes, as the eight that begin with it and its length,
    /// until one is refused or longer. Gives the numbers of those that were taken.
    #[inline(always)]
    pub fn take_short(&mut self, mut take: impl FnMut([u8; 8], usize) -> bool) -> Range<u64> {
        let (mut text, mut numbers) = (self.text, self.next.line..self.next.line);
        while let Some(bytes) = text.first_chunk()
            && let length @ ..8 = words::first_in(Word::of(bytes).equal(b'\n'))
            && take(*bytes, length)
        {
            text = &text[length + 1..];
            numbers.end += 1;
        }
        self.next.offset += (self.text.len() - text.len()) as u64;
        (self.text, self.next.line) = (text, numbers.end);
        numbers
    }
}

impl<'a> Iterator for Lines<'a> {
    type Item = Line<'a>;

    #[inline(always)]
    fn next(&mut self) -> Option<Line<'a>> {
        let (text, rest) = self.text.split_at(memchr::memchr(b'\n', self.text)?);
        self.text = &rest[1..];
        Some(whole_line(self.next, text))
    }
}

#[inline(always)]
fn whole_line<'a>(next: &mut Source, text: &'a [u8]) -> Line<'a> {
    let source = Source { bytes: text.len() as u64, ..*next };
    next.offset += source.bytes + 1;
    next.line += 1;
    Line { text: without_returns(text), source, continues: false }
}

#[inline(always)]
pub(crate) fn without_returns(mut text: &[u8]) -> &[u8] {
    while let [rest @ .., b'\r'] = text {
        text = rest;
    }
    text
}
