//! Turns the bytes of some files into a trace: finds each file's format and runs its importer.

use crate::import::{Batch, FORMATS, Log, Problem};
use crate::input::{Line, LineSplitter, scan};
use crate::limits;
use crate::model::{FileId, Source};
use crate::trace::{FileSummary, Trace, Warning};

/// Why nothing could be read. The message names the file and, where there is one, the line.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{0}")]
pub struct LoadError(pub(crate) String);

/// Reads files that are pushed to it chunk by chunk, and never holds one whole.
#[derive(Default)]
pub struct Loader {
    /// At each format's index, once a file has had it.
    batches: Vec<Option<Box<dyn Batch>>>,
    files: Vec<FileSummary>,
    splitter: Option<LineSplitter>,
    format: Option<usize>,
    preamble: Vec<(Vec<u8>, Source, bool)>,
    log: Log,
}

impl Loader {
    /// A loader with no files yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Starts the next file. The name appears in messages; it never decides the format.
    pub fn begin_file(&mut self, name: &str) {
        self.end_file();
        self.splitter = Some(LineSplitter::new(FileId(self.files.len() as u32)));
        self.files.push(FileSummary { name: name.to_owned(), ..FileSummary::default() });
    }

    /// Takes the next bytes of the current file. Returns false once the rest is not needed.
    pub fn push(&mut self, chunk: &[u8]) -> bool {
        let Some(mut splitter) = self.splitter.take() else { return false };
        splitter.push(chunk, |line| self.line(line));
        self.splitter = Some(splitter);
        !self.log.has_refused(FileId(self.files.len() as u32 - 1))
    }

    fn line(&mut self, line: &Line<'_>) {
        let Some(index) = self.format else { return self.detect(line) };
        if line.continues && !FORMATS[index].is_document {
            let why = format_args!("a line is longer than {} MiB", limits::LINE_BYTES >> 20);
            self.log.refuse(line.source, why);
        }
        if let (false, Some(batch), Some(file)) = (
            self.log.has_refused(line.source.file),
            &mut self.batches[index],
            self.files.last_mut(),
        ) {
            let understood = batch.line(line, &mut self.log);
            file.lines = line.source.line;
            file.understood_lines += u64::from(understood && !line.continues);
        }
    }

    fn detect(&mut self, line: &Line<'_>) {
        self.preamble.push((line.text.to_vec(), line.source, line.continues));
        self.format = FORMATS.iter().position(|format| {
            format.markers.iter().any(|marker| scan::contains(line.text, marker))
                && (format.detect)(line.text)
        });
        let (Some(index), Some(file)) = (self.format, self.files.last_mut()) else { return };
        file.format = Some(FORMATS[index].id.to_owned());
        self.batches.resize_with(FORMATS.len(), || None);
        self.batches[index].get_or_insert_with(FORMATS[index].batch);
        for (text, source, continues) in std::mem::take(&mut self.preamble) {
            self.line(&Line { text: &text, source, continues });
        }
    }

    fn end_file(&mut self) {
        let Some(splitter) = self.splitter.take() else { return };
        splitter.finish(|line| self.line(line));
        let file = FileId(self.files.len() as u32 - 1);
        match self.format.take().and_then(|index| self.batches[index].as_mut()) {
            Some(batch) => batch.end_file(!self.log.has_refused(file)),
            None => self.log.refuse(Source { file, ..Source::default() }, "it is no known trace"),
        }
        self.preamble.clear();
    }

    /// Ends the last file. A file that cannot be read is a warning, unless no file can be.
    pub fn finish(mut self) -> Result<Trace, LoadError> {
        self.end_file();
        let batches = self.batches.into_iter().flatten();
        let mut runs: Vec<_> = batches.flat_map(|batch| batch.finish(&mut self.log)).collect();
        for run in &mut runs {
            run.seal();
            if let Some(source) = run.first_rejected_event() {
                self.log.warn(source, "an event with an impossible time or size was left out");
            }
            if run.has_too_many_names() {
                self.log.refuse(run.origin, "it has too many or too long names");
            }
        }
        runs.retain(|run| !self.log.has_refused(run.origin.file));
        runs.sort_by_key(|run| run.origin);

        let (warnings, refusals) = self.log.into_problems();
        let located = |problem: Problem| Warning {
            file: self.files[problem.source.file.0 as usize].name.clone(),
            line: (problem.source.line > 0).then_some(problem.source.line),
            message: problem.message,
            count: problem.count,
        };
        let warnings: Vec<_> = refusals.into_iter().chain(warnings).map(located).collect();
        if runs.is_empty() {
            return Err(LoadError(warnings.first().map_or("no file".into(), Warning::to_string)));
        }
        Ok(Trace { runs, files: self.files, warnings })
    }
}
