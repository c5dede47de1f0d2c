//! Reads the start of a file until its first trace lines show what is wrapped around them.

use super::detect::PrefixMatch;
use super::direction::Direction;
use crate::input::wrapper::{Entry, Envelopes, Prefixes, Sampled};
use crate::input::{Backlog, Line};

/// One line can mislead: it may be cut, or follow the program's own output. So many vote.
const TRACE_LINES: usize = 48;
/// Other lines show which spaces are indentation, and which words never repeat.
const SAMPLED_LINES: usize = 256;

/// What is around a trace's lines. Both may be there, the envelopes outermost.
#[derive(Clone, Debug, Default)]
pub(super) struct Wrapping {
    pub envelopes: Option<Envelopes>,
    pub prefixes: Option<Prefixes>,
    pub is_newest_first: bool,
}

#[derive(Clone, Default)]
pub(super) struct Search {
    pub backlog: Backlog,
    envelopes: Envelopes,
    in_envelopes: Sample,
    outside_envelopes: Sample,
    /// Read since the first trace line, which the backlog must not lose.
    lines: usize,
    bytes: usize,
}

impl Search {
    /// Says whether enough has been seen.
    pub fn line(&mut self, line: &Line<'_>) -> bool {
        self.backlog.push(&Entry::bare(line));
        self.envelopes.open(line, None, |entry| self.in_envelopes.add(entry));
        if self.in_envelopes.lines.is_empty() {
            self.outside_envelopes.add(&Entry::bare(line));
        }
        let trace_lines = self.in_envelopes.trace_lines.max(self.outside_envelopes.trace_lines);
        if trace_lines > 0 {
            self.lines += 1;
            self.bytes += line.text.len();
        }
        self.in_envelopes.is_enough
            || self.outside_envelopes.is_enough
            || self.lines >= Backlog::LINES / 2
            || self.bytes >= Backlog::BYTES / 4
    }

    /// `None` when no line was a trace's.
    pub fn wrapping(&mut self) -> Option<Wrapping> {
        self.envelopes.finish(|entry| self.in_envelopes.add(entry));
        let (sample, envelopes) = match self.in_envelopes.trace_lines {
            0 => (&self.outside_envelopes, None),
            _ => (&self.in_envelopes, Some(self.envelopes.restarted())),
        };
        (sample.trace_lines > 0).then(|| Wrapping {
            envelopes,
            prefixes: sample.prefixes(),
            is_newest_first: sample.direction.is_backwards(),
        })
    }
}

/// The first trace line, and lines after it.
#[derive(Clone, Default)]
struct Sample {
    lines: Vec<Sampled>,
    trace_lines: usize,
    starts_file: bool,
    is_enough: bool,
    direction: Direction,
}

impl Sample {
    fn add(&mut self, entry: &Entry<'_>) {
        let line = &entry.line;
        if self.is_enough {
            return;
        }
        let found = PrefixMatch::in_line(line.text);
        self.starts_file |= found.is_some() && line.source.line == 1;
        self.trace_lines += usize::from(found.is_some());
        if found.is_some() || (1..SAMPLED_LINES).contains(&self.lines.len()) {
            self.lines.push(Sampled::new(line.text, found.and_then(PrefixMatch::cut)));
        }
        let Some(found) = found else { return };
        self.direction.add(entry, found.cut().unwrap_or(0));
        // A word that has not repeated yet may be noise, or the name of one pod among many.
        self.is_enough = self.trace_lines >= Backlog::LINES / 2
            || self.trace_lines == TRACE_LINES
                && !self.prefixes().is_some_and(|it| it.has_changing_words());
    }

    /// A file's first line may have lost its start, so it votes only when it is alone.
    fn prefixes(&self) -> Option<Prefixes> {
        Prefixes::learn(&self.lines[usize::from(self.starts_file && self.trace_lines > 1)..])
    }
}
