//! Hands each line to the importers of its stream: the container, pod or process that wrote it.

use super::Imports;
use super::detect::Formats;
use crate::import::{FORMATS, FileImporters, PartParser};
use crate::input::wrapper::Entry;
use crate::input::{Backlog, Lines};
use crate::load::sniff::foreign;
use crate::model::{Source, limits};
use foldhash::HashMap;

/// The streams in one file whose lines have shown a format.
#[derive(Clone, Default)]
pub(in crate::load) struct Streams {
    streams: Vec<Stream>,
    indices: HashMap<Vec<u8>, usize>,
    /// The index of the latest line's stream.
    latest: usize,
    /// Lines that nobody understood, for an importer that starts later.
    pub unclaimed: Backlog,
    /// Blank lines count too.
    pub understood_lines: u64,
    /// All lines so far, when they must be read from the last to the first.
    held: Option<Backlog>,
    /// The number of the last line that was skipped for its length.
    long_line: u64,
}

#[derive(Clone)]
struct Stream {
    name: Vec<u8>,
    /// One process may print several formats, and a process and its child those of two runtimes.
    readers: Vec<Reader>,
    possible_formats: Formats,
}

#[derive(Clone)]
struct Reader {
    format: usize,
    importer: usize,
    /// Text from the other of stdout and stderr would break a document.
    document_is_stderr: Option<bool>,
}

impl Reader {
    #[inline]
    fn read(&self, entry: &Entry<'_>, imports: &mut Imports) -> bool {
        self.document_is_stderr.map_or(!entry.line.continues, |own| own == entry.is_stderr)
            && imports.importers[self.importer].line(&entry.line, &mut imports.diag)
    }
}

impl Streams {
    /// The index of the first format that was found.
    pub fn format(&self) -> Option<usize> {
        Some(self.streams.first()?.readers.first()?.format)
    }

    /// As `entry` for each of the bare `lines`, without a dynamic call for each.
    pub fn lines(&mut self, mut lines: Lines<'_>, imports: &mut Imports) {
        while let Some([reader]) = self.stream(&[]).map(|stream| &stream.readers[..])
            && reader.document_is_stderr != Some(true)
        {
            let (count, last) =
                imports.importers[reader.importer].read_on(&mut lines, &mut imports.diag);
            self.understood_lines += count;
            let Some((line, is_understood)) = last else { return };
            self.tally(&Entry::bare(&line), is_understood, imports);
        }
        lines.for_each(|line| self.entry(&Entry::bare(&line), imports));
    }

    #[inline]
    pub fn entry(&mut self, entry: &Entry<'_>, imports: &mut Imports) {
        if self.held.is_some() {
            return self.hold(entry, imports);
        }
        let mut is_understood = false;
        for reader in self.stream(entry.stream).map_or(&[][..], |stream| &stream.readers) {
            is_understood |= reader.read(entry, imports);
        }
        self.tally(entry, is_understood, imports);
    }

    /// The format and the parser of the importer that gets every line of the file.
    pub fn part_parser<'a>(
        &self,
        importers: &'a mut [Box<dyn FileImporters>],
    ) -> Option<(usize, &'a mut dyn PartParser)> {
        let ([stream], None) = (&self.streams[..], &self.held) else { return None };
        let ([reader], []) = (&stream.readers[..], &stream.name[..]) else { return None };
        Some((reader.format, importers[reader.importer].part_parser()?))
    }

    pub fn hold_for_reversal(&mut self) {
        self.held = Some(Backlog::default());
    }

    #[cold]
    fn hold(&mut self, entry: &Entry<'_>, imports: &mut Imports) {
        match &mut self.held {
            Some(held) if held.held_bytes() < limits::REVERSED_BYTES => held.keep(entry),
            _ => {
                let mebibytes = limits::REVERSED_BYTES >> 20;
                let why = format_args!(
                    "it lists its newest line first and takes over {mebibytes} MiB; reverse it with tac"
                );
                imports.diag.refuse(entry.line.source, why);
            }
        }
    }

    /// Reads what was held, the last line first. The lines of one record keep their order.
    pub fn read_held(&mut self, imports: &mut Imports) {
        let Some(held) = self.held.take() else { return };
        let entries: Vec<_> = held.entries().collect();
        if let Some(first) = entries.first() {
            imports
                .diag
                .warn(first.line.source, "its newest line comes first, so it was read in reverse");
        }
        let records = entries.chunk_by(|a, b| a.line.source.line == b.line.source.line);
        records.rev().flatten().for_each(|entry| self.entry(entry, imports));
    }

    pub fn warn_of_long_line(&mut self, source: Source, imports: &mut Imports) {
        if std::mem::replace(&mut self.long_line, source.line) != source.line {
            imports.diag.warn_about(source, "a line was skipped", foreign::long_line());
        }
    }

    #[inline]
    fn tally(&mut self, entry: &Entry<'_>, is_understood: bool, imports: &mut Imports) {
        match is_understood && !self.is_another_formats_tag(entry) {
            true => self.understood_lines += u64::from(entry.file_lines),
            false => self.not_understood(entry, imports),
        }
    }

    /// An XML importer takes any tag for its own, OpenJ9's free-list summaries too.
    #[inline]
    fn is_another_formats_tag(&self, entry: &Entry<'_>) -> bool {
        entry.line.text.first() == Some(&b'<')
            && self.streams[self.latest].possible_formats.accepts_tag(entry.line.text)
    }

    #[inline]
    fn stream(&mut self, name: &[u8]) -> Option<&mut Stream> {
        let latest = &self.streams.get(self.latest)?.name;
        // Most files name no stream, and should not pay for a comparison.
        if latest.len() != name.len() || (!name.is_empty() && latest != name) {
            self.latest = *self.indices.get(name)?;
        }
        self.streams.get_mut(self.latest)
    }

    #[inline(never)]
    fn not_understood(&mut self, entry: &Entry<'_>, imports: &mut Imports) {
        let entry = match entry.line.text.trim_ascii() {
            [] => {
                self.understood_lines += u64::from(entry.file_lines);
                &Entry { file_lines: 0, ..*entry }
            }
            _ => entry,
        };
        let formats =
            self.stream(entry.stream).map_or(Formats::ALL, |known| known.possible_formats);
        if !formats.is_empty() {
            self.unclaimed.push(entry);
            if let Some(format) = formats.detect(entry.line.text) {
                self.start_reader(format, entry, imports);
            }
        }
        let reads_document = |stream: &mut Stream| {
            stream.readers.iter().any(|reader| reader.document_is_stderr.is_some())
        };
        if entry.line.continues && !self.stream(entry.stream).is_some_and(reads_document) {
            self.warn_of_long_line(entry.line.source, imports);
        }
    }

    pub fn start_reader(&mut self, format: usize, entry: &Entry<'_>, imports: &mut Imports) {
        if self.streams.len() >= limits::RUNS {
            let why = format_args!("it has more than {} runs", limits::RUNS);
            return imports.diag.refuse(entry.line.source, why);
        }
        // The other runtime's lines would break a document.
        if let Some(stream) = self.stream(entry.stream)
            && FORMATS[format].is_document()
            && stream.readers.iter().all(|it| FORMATS[it.format].runtime != FORMATS[format].runtime)
        {
            stream.possible_formats = stream.possible_formats.without(format);
            let what =
                "another runtime's trace begins here and was left out; give it a file of its own";
            return imports.diag.warn(entry.line.source, what);
        }
        let reader = Reader {
            format,
            importer: imports.index_for(entry.stream, format),
            document_is_stderr: FORMATS[format].is_document().then_some(entry.is_stderr),
        };
        for earlier in self.unclaimed.entries().filter(|earlier| earlier.stream == entry.stream) {
            if reader.read(&earlier, imports) {
                self.understood_lines += u64::from(earlier.file_lines);
            }
        }
        self.latest = *self.indices.entry(entry.stream.to_vec()).or_insert_with(|| {
            let name = entry.stream.to_vec();
            self.streams.push(Stream { name, readers: Vec::new(), possible_formats: Formats::ALL });
            self.streams.len() - 1
        });
        let stream = &mut self.streams[self.latest];
        stream.possible_formats = stream.possible_formats.without(format);
        stream.readers.push(reader);
    }

    /// A file that is not kept leaves nothing in the importers.
    pub fn end_file(&self, keep: bool, imports: &mut Imports) {
        for reader in self.streams.iter().flat_map(|stream| &stream.readers) {
            imports.importers[reader.importer].end_file(keep, &mut imports.diag);
        }
    }
}
