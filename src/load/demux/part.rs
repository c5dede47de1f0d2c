//! Begins and ends a part of a file, and appends it to the lines before it. See `load::part`.

use super::{Demux, Imports, Wrapping};
use crate::base::wire::{Decode, Encode};
use crate::import::{ParsedPart, PartStart};
use crate::input::wrapper::Entry;
use crate::input::{Backlog, Line};
use crate::model::{Diagnostics, FileId, Source};
use std::mem::take;

#[derive(Encode, Decode)]
pub(in crate::load) struct LinesPart {
    parsed: ParsedPart,
    /// The unfinished line at each end, as the part's reader numbered it.
    ends: [Source; 2],
    understood_lines: u64,
    unclaimed: Backlog,
}

#[derive(Clone, Copy)]
pub(in crate::load) struct Start {
    parser: PartStart,
    line: Source,
}

impl Demux {
    /// For a file that is known to have no wrapping.
    pub fn of_bare_lines(format: usize, imports: &mut Imports) -> Self {
        let mut demux = Self { search: None, ..Self::new(FileId(0)) };
        let line = Line { text: &[], source: Source::default(), continues: false };
        demux.route.streams.start_reader(format, &Entry::bare(&line), imports);
        demux
    }

    pub fn is_searching(&self) -> bool {
        self.search.is_some()
    }

    pub fn format_of_parts(&self, imports: &mut Imports) -> Option<usize> {
        let (None, Wrapping { envelopes: None, prefixes: None, .. }) =
            (&self.search, &self.route.wrapping)
        else {
            return None;
        };
        Some(self.route.streams.part_parser(&mut imports.importers)?.0)
    }

    /// After the file's head, skips to `lead`, which ends at the offset `from`.
    pub fn begin_part(&mut self, lead: &[u8], from: u64, imports: &mut Imports) -> Option<Start> {
        let streams = &mut self.route.streams;
        self.splitter.skip_to(from - lead.len() as u64, 1);
        let parser = streams
            .part_parser(&mut imports.importers)?
            .1
            .begin_part(self.splitter.split(lead, |_| {}))?;
        (streams.understood_lines, streams.unclaimed) = Default::default();
        imports.diag = Diagnostics::default();
        Some(Start { parser, line: self.splitter.position() }).filter(|start| start.line.line > 1)
    }

    /// Absent when the part has a restart or another format's lines.
    pub fn end_part(mut self, start: Start, imports: &mut Imports) -> Option<LinesPart> {
        let streams = &mut self.route.streams;
        let (_, parser) = streams.part_parser(&mut imports.importers)?;
        Some(LinesPart {
            parsed: parser.end_part(start.parser)?,
            ends: [start.line, self.splitter.position()],
            understood_lines: streams.understood_lines,
            unclaimed: take(&mut streams.unclaimed),
        })
    }

    /// Moves on to the end of the part, whose last bytes are `tail`, or changes nothing.
    pub fn append(
        &mut self,
        mut part: LinesPart,
        tail: &[u8],
        imports: &mut Imports,
    ) -> Option<()> {
        let ([first, last], streams) = (part.ends, &mut self.route.streams);
        let here = self.splitter.position();
        let is_next = (here.offset, here.bytes) == (first.offset, first.bytes);
        let Imports { importers, diag, .. } = imports;
        let (_, parser) = streams.part_parser(importers).filter(|_| is_next)?;
        let earlier_lines = here.line as i64 - first.line as i64;
        part.parsed.renumber(here.file, earlier_lines);
        let tail_lines = memchr::memchr_iter(b'\n', tail).count() as i64;
        let mut splitter = self.splitter.clone();
        splitter.skip_to(
            last.offset + last.bytes - tail.len() as u64,
            last.line.checked_add_signed(earlier_lines - tail_lines)?,
        );
        parser.append_part(part.parsed, splitter.split(tail, |_| {}), diag)?;
        self.splitter = splitter;
        streams.understood_lines += part.understood_lines;
        part.unclaimed.renumber(here.file, earlier_lines);
        streams.unclaimed.append(&part.unclaimed);
        Some(())
    }
}
