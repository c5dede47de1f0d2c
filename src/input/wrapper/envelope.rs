//! Puts lines together again from the records that carry them.

use super::record::Record;
use super::{Entry, Stamps};
use crate::input::Line;
use crate::input::decode::Cleaner;
use crate::model::{Source, limits};

/// Docker splits longer lines.
const DOCKER_RECORD_BYTES: usize = 16_000;
/// Lines that may be unfinished at once; one more ends the oldest.
const UNFINISHED_LINES: usize = 32;

#[derive(Clone, Debug, Default)]
pub(crate) struct Envelopes {
    record: Record,
    cleaner: Cleaner,
    unfinished: Vec<Unfinished>,
    /// Messages in this file end with a line feed, so one that does not is a part of a line.
    keeps_line_feeds: bool,
}

#[derive(Clone, Debug, Default)]
struct Unfinished {
    stream: Vec<u8>,
    is_stderr: bool,
    text: Vec<u8>,
    source: Source,
    file_lines: u32,
}

impl Envelopes {
    /// For reading the same file again from its start.
    pub fn restarted(&self) -> Self {
        Self {
            record: self.record.restarted(),
            keeps_line_feeds: self.keeps_line_feeds,
            ..Self::default()
        }
    }

    /// Gives the lines that this one completes. Returns false, and gives none, if it is no record.
    pub fn open(
        &mut self,
        line: &Line<'_>,
        stamps: Option<&mut Stamps>,
        mut each: impl FnMut(&Entry<'_>),
    ) -> bool {
        if !self.record.read(line) {
            return false;
        }
        if let Some(stamps) = stamps {
            stamps.read(&self.record.time, line.source.offset);
        }
        let is_partial = self.is_partial();
        let mut open = self.take_unfinished();
        open.source = open.source.through(line.source);
        open.file_lines = open.file_lines.saturating_add(1);
        open.text.extend_from_slice(&self.record.message);
        if !is_partial {
            open.give(false, &mut self.cleaner, &mut each);
            return true;
        }
        if open.text.len() > limits::LINE_BYTES {
            open.give(true, &mut self.cleaner, &mut each);
        }
        self.unfinished.push(open);
        if self.unfinished.len() > UNFINISHED_LINES {
            self.unfinished.remove(0).give(false, &mut self.cleaner, &mut each);
        }
        true
    }

    fn is_partial(&mut self) -> bool {
        let record = &self.record;
        let ends_line = record.message.ends_with(b"\n");
        self.keeps_line_feeds |= record.is_like_docker && ends_line;
        let would_end_line = self.keeps_line_feeds || record.message.len() >= DOCKER_RECORD_BYTES;
        record.is_partial || (record.is_like_docker && would_end_line && !ends_line)
    }

    fn take_unfinished(&mut self) -> Unfinished {
        let Record { stream, is_stderr, .. } = &self.record;
        let is_same = |open: &Unfinished| open.stream == *stream && open.is_stderr == *is_stderr;
        match self.unfinished.iter().position(is_same) {
            Some(index) => self.unfinished.remove(index),
            None => {
                Unfinished { stream: stream.clone(), is_stderr: *is_stderr, ..Default::default() }
            }
        }
    }

    pub fn finish(&mut self, mut each: impl FnMut(&Entry<'_>)) {
        for mut open in self.unfinished.drain(..) {
            open.give(false, &mut self.cleaner, &mut each);
        }
    }
}

impl Unfinished {
    /// A message may hold several lines.
    fn give(&mut self, continues: bool, cleaner: &mut Cleaner, each: &mut impl FnMut(&Entry<'_>)) {
        if !continues && !self.text.ends_with(b"\n") {
            self.text.push(b'\n');
        }
        for text in cleaner
            .clean(&String::from_utf8_lossy(&self.text))
            .split_inclusive(|&byte| byte == b'\n')
        {
            let whole = text.strip_suffix(b"\n").map(crate::input::lines::without_returns);
            each(&Entry {
                line: Line {
                    text: whole.unwrap_or(text),
                    source: self.source,
                    continues: whole.is_none(),
                },
                stream: &self.stream,
                is_stderr: self.is_stderr,
                file_lines: std::mem::take(&mut self.file_lines),
            });
        }
        self.text.clear();
        self.source = Source::default();
    }
}
