//! Hands each line of a file to the importers of whoever wrote it.

use super::detect::Formats;
use crate::base::scan;
use crate::import::{Batch, FORMATS};
use crate::input::wrapper::Entry;
use crate::input::{Backlog, Lines};
use crate::model::{Diagnostics, Run, limits};
use std::collections::BTreeMap;

/// The importers of a load. Files are joined into one run only within a batch, so each writer
/// has its own.
#[derive(Default)]
pub(super) struct Imports {
    pub log: Diagnostics,
    batches: Vec<Box<dyn Batch>>,
    /// By writer and format.
    batch_indices: BTreeMap<(Vec<u8>, usize), usize>,
}

impl Imports {
    fn batch_for(&mut self, writer: &[u8], format: usize) -> usize {
        *self.batch_indices.entry((writer.to_vec(), format)).or_insert_with(|| {
            self.batches.push((FORMATS[format].batch)());
            self.batches.len() - 1
        })
    }

    /// Where there are several writers, runs are labelled with theirs.
    pub fn finish(mut self) -> (Vec<Run>, Diagnostics) {
        let mut writers = vec![&[][..]; self.batches.len()];
        self.batch_indices.iter().for_each(|((writer, _), &index)| writers[index] = writer);
        let has_several = writers.iter().any(|writer| *writer != writers[0]);
        let mut runs = Vec::new();
        for (batch, writer) in self.batches.into_iter().zip(writers) {
            for mut run in batch.finish(&mut self.log) {
                if has_several && !writer.is_empty() {
                    let own = run.about.label.map_or(String::new(), |own| format!(", {own}"));
                    run.about.label = Some(format!("{}{own}", scan::text(writer)));
                }
                runs.push(run);
            }
        }
        (runs, self.log)
    }
}

/// The writers in one file whose lines have shown a format.
#[derive(Default)]
pub(super) struct Writers {
    writers: Vec<Writer>,
    indices: BTreeMap<Vec<u8>, usize>,
    /// The index of the latest line's writer.
    latest: usize,
    /// Lines that nobody understood, for an importer that starts later.
    unclaimed: Backlog,
    /// Blank lines count too.
    pub understood_lines: u64,
}

struct Writer {
    name: Vec<u8>,
    /// One process may print several formats, such as a GC log and a memory report.
    readers: Vec<Reader>,
    possible_formats: Formats,
}

struct Reader {
    format: usize,
    batch: usize,
    /// Text from the other of stdout and stderr would break a document.
    document_is_stderr: Option<bool>,
}

impl Reader {
    #[inline]
    fn read(&self, entry: &Entry<'_>, imports: &mut Imports) -> bool {
        self.document_is_stderr.map_or(!entry.line.continues, |own| own == entry.is_stderr)
            && imports.batches[self.batch].line(&entry.line, &mut imports.log)
    }
}

impl Writers {
    /// The index of the first format that was found.
    pub fn format(&self) -> Option<usize> {
        Some(self.writers.first()?.readers.first()?.format)
    }

    /// As `entry` for each of the bare `lines`, without a dynamic call for each.
    pub fn lines(&mut self, mut lines: Lines<'_>, imports: &mut Imports) {
        while let Some([reader]) = self.writer(&[]).map(|writer| &writer.readers[..])
            && reader.document_is_stderr != Some(true)
        {
            let (count, last) = imports.batches[reader.batch].read_on(&mut lines, &mut imports.log);
            self.understood_lines += count;
            let Some((line, is_understood)) = last else { return };
            self.tally(&Entry::bare(&line), is_understood, imports);
        }
        lines.for_each(|line| self.entry(&Entry::bare(&line), imports));
    }

    #[inline]
    pub fn entry(&mut self, entry: &Entry<'_>, imports: &mut Imports) {
        let mut is_understood = false;
        for reader in self.writer(entry.writer).map_or(&[][..], |writer| &writer.readers) {
            is_understood |= reader.read(entry, imports);
        }
        self.tally(entry, is_understood, imports);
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
            && self.writers[self.latest].possible_formats.any_accepts(entry.line.text)
    }

    #[inline]
    fn writer(&mut self, name: &[u8]) -> Option<&mut Writer> {
        let latest = &self.writers.get(self.latest)?.name;
        // Most files name no writer, and should not pay for a comparison.
        if latest.len() != name.len() || (!name.is_empty() && latest != name) {
            self.latest = *self.indices.get(name)?;
        }
        self.writers.get_mut(self.latest)
    }

    #[inline(never)]
    fn not_understood(&mut self, entry: &Entry<'_>, imports: &mut Imports) {
        let mut entry = *entry;
        if entry.line.text.trim_ascii().is_empty() {
            self.understood_lines += u64::from(std::mem::take(&mut entry.file_lines));
        }
        let formats =
            self.writer(entry.writer).map_or(Formats::ALL, |known| known.possible_formats);
        if !formats.is_empty() {
            self.unclaimed.push(&entry);
            if let Some(format) = formats.detect(entry.line.text) {
                self.start_reader(format, &entry, imports);
            }
        }
        let reads_document = |writer: &mut Writer| {
            writer.readers.iter().any(|reader| reader.document_is_stderr.is_some())
        };
        if entry.line.continues && !self.writer(entry.writer).is_some_and(reads_document) {
            imports.log.refuse(entry.line.source, super::foreign::long_line());
        }
    }

    fn start_reader(&mut self, format: usize, entry: &Entry<'_>, imports: &mut Imports) {
        if self.writers.len() >= limits::RUNS {
            let why = format_args!("it has more than {} runs", limits::RUNS);
            return imports.log.refuse(entry.line.source, why);
        }
        let reader = Reader {
            format,
            batch: imports.batch_for(entry.writer, format),
            document_is_stderr: FORMATS[format].is_document.then_some(entry.is_stderr),
        };
        for earlier in self.unclaimed.entries().filter(|earlier| earlier.writer == entry.writer) {
            if reader.read(&earlier, imports) {
                self.understood_lines += u64::from(earlier.file_lines);
            }
        }
        self.latest = *self.indices.entry(entry.writer.to_vec()).or_insert_with(|| {
            let name = entry.writer.to_vec();
            self.writers.push(Writer { name, readers: Vec::new(), possible_formats: Formats::ALL });
            self.writers.len() - 1
        });
        let writer = &mut self.writers[self.latest];
        writer.possible_formats = writer.possible_formats.beside(format);
        writer.readers.push(reader);
    }

    /// A file that is not kept leaves nothing in the batches.
    pub fn end_file(&self, keep: bool, imports: &mut Imports) {
        for reader in self.writers.iter().flat_map(|writer| &writer.readers) {
            imports.batches[reader.batch].end_file(keep);
        }
    }
}
