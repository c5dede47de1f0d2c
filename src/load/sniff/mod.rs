//! Stage 2 of a load: tells what each plain file is (a link, a binary trace, text, or nothing of
//! use) and decides what becomes of it.

pub(super) mod apart;
pub(super) mod fingerprint;
pub(super) mod foreign;
pub(super) mod link;
pub(super) mod lookalikes;

use super::LoadError;
use super::assemble::Assembly;
use super::demux::{Demux, Imports};
use super::part::Part;
use crate::import::FORMATS;
use crate::import::requests::RequestReader;
use crate::input::Decoder;
use crate::input::unpack::Place;
use crate::load::LoadErrorKind;
use crate::model::diagnostics::Checkpoint;
use crate::model::requests::RequestLog;
use crate::model::{FileId, FileSummary, Origin, Source, Warning};
use crate::trace::Trace;
use fingerprint::Fingerprint;
use foldhash::HashMap;
use link::LinkDetector;

const REQUESTS_FORMAT: &str = "requests";

#[derive(Clone, Default)]
pub(super) struct FileLoader {
    imports: Imports,
    assembly: Assembly,
    links: LinkDetector,
    file: Option<PlainFile>,
    /// The names of the files that were kept.
    by_fingerprint: HashMap<(u64, u32), String>,
    pub expects_requests: bool,
    pub requests: Vec<RequestLog>,
}

#[derive(Clone)]
struct PlainFile {
    id: FileId,
    place: Place,
    origin: Origin,
    /// Only then is it worth a word when it is no trace.
    is_named_by_user: bool,
    checkpoint: Checkpoint,
    fingerprint: Fingerprint,
    content: Content,
    /// Reads a text beside the formats, until one of those has claimed it.
    requests: Option<Box<RequestReader>>,
}

impl PlainFile {
    /// Present if its bytes are its text.
    fn verbatim_text(&self) -> Option<&Demux> {
        match &self.content {
            Content::Text(demux) if self.origin.is_verbatim => Some(demux),
            _ => None,
        }
    }
}

#[derive(Clone)]
enum Content {
    Text(Box<Demux>),
    Binary { format: usize, offset: u64 },
    Requests,
}

impl FileLoader {
    pub fn keep_files_apart(&mut self) {
        self.assembly.keeps_files_apart = true;
    }

    /// The user named a file, an archive or a folder, and expects something of it.
    pub fn begin_group(&mut self, name: &str) {
        self.assembly.begin_group(name, &mut self.imports.diag);
    }

    pub fn begin(&mut self, place: &Place, head: &[u8], origin: Origin, is_named_by_user: bool) {
        let id = self.assembly.next_file();
        let content = match (
            FORMATS.iter().position(|it| it.accepts_head(head)),
            foreign::by_signature(head),
        ) {
            _ if self.expects_requests => Content::Requests,
            (Some(format), _) => Content::Binary { format, offset: 0 },
            (None, Some(why)) if is_named_by_user => return self.refuse(&place.name, 0, why),
            (None, Some(why)) => return self.warn(&place.name, why),
            (None, None) if self.links.begin(&place.name, head) => return,
            (None, None) => Content::Text(Box::new(Demux::new(id))),
        };
        let (checkpoint, fingerprint) = (self.imports.diag.checkpoint(), Fingerprint::default());
        let place = place.clone();
        // A folder may hold files of requests that are not meant.
        let may_be_requests = match content {
            Content::Text(_) => is_named_by_user,
            Content::Binary { .. } => false,
            Content::Requests => true,
        };
        let requests = may_be_requests.then(|| Box::new(RequestReader::new(id)));
        self.file = Some(PlainFile {
            id,
            place,
            origin,
            is_named_by_user,
            checkpoint,
            fingerprint,
            content,
            requests,
        });
    }

    /// Says how many bytes were read as a trace, and whether the rest of the file is needed.
    pub fn push(&mut self, bytes: &[u8], decoder: &mut Decoder) -> (usize, bool) {
        let Some(file) = &mut self.file else { return (0, self.links.push(decoder.decode(bytes))) };
        let bytes =
            if let Content::Binary { .. } = file.content { bytes } else { decoder.decode(bytes) };
        let goes_on = match &mut file.content {
            Content::Text(demux) => {
                self.links.push(bytes);
                let goes_on = demux.push(bytes, &mut self.imports);
                file.requests.take_if(|_| demux.route.streams.format().is_some());
                if let Some(reader) = &mut file.requests {
                    reader.push(bytes);
                }
                goes_on
            }
            Content::Requests => file.requests.as_mut().is_some_and(|reader| reader.push(bytes)),
            Content::Binary { format, offset } => {
                let source =
                    Source { file: file.id, offset: *offset, line: 0, bytes: bytes.len() as u64 };
                self.imports.push_bytes(*format, bytes, source);
                *offset += source.bytes;
                true
            }
        };
        file.fingerprint.push(bytes);
        let read_bytes = bytes.len();
        file.origin.is_verbatim = file.place.depth == 0 && decoder.is_verbatim();
        if !goes_on || self.imports.diag.has_refused(file.id) {
            self.end(true);
        }
        (read_bytes, self.file.is_some())
    }

    /// The index of the current file's format, if its next lines may be parsed elsewhere.
    pub fn format_of_parts(&mut self) -> Option<usize> {
        self.file.as_ref()?.verbatim_text()?.format_of_parts(&mut self.imports)
    }

    /// It is too early to say that.
    pub fn is_searching(&self) -> bool {
        self.file.as_ref().and_then(PlainFile::verbatim_text).is_some_and(Demux::is_searching)
    }

    pub fn append(&mut self, part: Part, decoder: &mut Decoder) -> Option<()> {
        let PlainFile { content: Content::Text(demux), fingerprint, .. } = self.file.as_mut()?
        else {
            return None;
        };
        let last_line = memchr::memrchr(b'\n', &part.tail)?;
        demux.append(part.lines, &part.tail, &mut self.imports)?;
        fingerprint.append(part.fingerprint);
        decoder.decode(&part.tail[last_line..]);
        Some(())
    }

    /// `is_whole` is false when the file breaks off.
    pub fn end(&mut self, is_whole: bool) {
        self.links.end();
        let Some(mut file) = self.file.take() else { return };
        let (format, lines) = match &mut file.content {
            Content::Text(demux) => {
                let lines = demux.finish(is_whole, &mut self.imports);
                (demux.route.streams.format(), lines)
            }
            Content::Binary { format, .. } => (Some(*format), 0),
            Content::Requests => (None, 0),
        };
        let twin = self.by_fingerprint.get(&file.fingerprint.value()).cloned();
        if let (Some(format), None, false) = (format, &twin, self.imports.diag.has_refused(file.id))
        {
            return self.keep(file, format, lines);
        }
        let (name, refusal) = (&file.place.name, self.discard(&file));
        if let Some(mut reader) =
            file.requests.take().filter(|_| refusal.is_none() && twin.is_none())
            && (reader.end(is_whole) || matches!(file.content, Content::Requests))
        {
            return self.keep_requests(&file, *reader);
        }
        match (refusal, twin, &file.content) {
            (Some((line, why)), ..) => self.refuse(name, line, why),
            (None, Some(twin), _) => self.assembly.repeat(name, &twin, &mut self.imports.diag),
            (None, None, Content::Text(demux)) if file.is_named_by_user => {
                let (first_line, has_long_line) =
                    (&demux.route.first_line, demux.route.has_long_line);
                // Damage has been reported, and is the reason that nothing came.
                if let Some(advice) = demux.route.advice {
                    self.assembly.has_unknown = true;
                    self.refuse(name, 0, advice.to_owned());
                } else if is_whole || !first_line.is_empty() {
                    self.assembly.has_unknown = true;
                    self.refuse(name, 0, foreign::no_trace(first_line, has_long_line));
                }
            }
            _ => {}
        }
    }

    /// Ends the open file, of which nothing is held against it: it may yet turn into a trace.
    pub fn end_growing(&mut self) {
        if let Some(file) = &mut self.file {
            file.is_named_by_user = false;
            self.assembly.fruitless_group = None;
        }
        self.end(false);
    }

    /// Gives up the input file `name`, and the plain file that was coming out of it.
    pub fn abandon(&mut self, name: &str, why: String) {
        self.links.end();
        if let Some(file) = self.file.take() {
            self.discard(&file);
        }
        self.refuse(name, 0, why);
    }

    /// `message` must quote nothing of the file.
    pub fn warn(&mut self, name: &str, message: String) {
        self.assembly.warn(name, message, &mut self.imports.diag);
    }

    fn refuse(&mut self, name: &str, line: u64, why: String) {
        self.assembly.refuse(name, line, why, &mut self.imports.diag);
    }

    fn end_importers(&mut self, file: &PlainFile, keep: bool) {
        match &file.content {
            Content::Text(demux) => demux.route.streams.end_file(keep, &mut self.imports),
            Content::Binary { format, .. } => self.imports.end_bytes(*format, keep),
            Content::Requests => {}
        }
    }

    /// Gives the line and the reason, if the file was refused.
    fn discard(&mut self, file: &PlainFile) -> Option<(u64, String)> {
        self.end_importers(file, false);
        self.imports.diag.forget(file.id, file.checkpoint).map(|it| (it.source.line, it.message))
    }

    fn keep(&mut self, file: PlainFile, format: usize, lines: u64) {
        self.end_importers(&file, true);
        self.by_fingerprint.insert(file.fingerprint.value(), file.place.name.clone());
        let (understood_lines, stamps) = match file.content {
            Content::Text(demux) => {
                (demux.route.streams.understood_lines.min(lines), demux.route.stamps)
            }
            Content::Binary { .. } | Content::Requests => Default::default(),
        };
        let (name, format, origin) =
            (file.place.name, Some(FORMATS[format].id.to_owned()), Some(file.origin));
        self.assembly.add(
            FileSummary { name, format, lines, understood_lines, unreadable: false, origin },
            stamps,
        );
    }

    fn keep_requests(&mut self, file: &PlainFile, reader: RequestReader) {
        let name = file.place.name.clone();
        let (mut log, lines, understood_lines) = match reader.finish(&mut self.imports.diag) {
            Ok(read) => read,
            Err((line, why)) => return self.refuse(&name, line, why),
        };
        self.by_fingerprint.insert(file.fingerprint.value(), name.clone());
        log.file = name.clone();
        self.requests.push(log);
        let (format, origin) = (Some(REQUESTS_FORMAT.to_owned()), Some(file.origin));
        let summary =
            FileSummary { name, format, lines, understood_lines, unreadable: false, origin };
        self.assembly.add(summary, Default::default());
    }

    pub fn finish(self) -> Result<Trace, LoadError> {
        let trace = self.finish_with_or_without_runs()?;
        match trace.data.requests.first().filter(|_| trace.data.run_count() == 0) {
            Some(log) => Err(LoadError {
                kind: LoadErrorKind::UnknownFormat,
                file: Some(log.file.clone()),
                line: None,
                message: format!(
                    "{}: it lists requests; open it together with the GC log of that time",
                    log.file
                ),
            }),
            None => Ok(trace),
        }
    }

    /// A shared report counts only where no file is a trace: a log may well quote a link.
    pub fn finish_with_or_without_runs(mut self) -> Result<Trace, LoadError> {
        let LinkDetector { first, names, .. } = self.links;
        self.assembly.may_lack_runs = first.is_none() && !self.requests.is_empty();
        let (runs, diag) = self.imports.finish(&self.assembly.folders());
        let (mut trace, unopened) = match (self.assembly.into_trace(runs, diag), first) {
            (Err(_), Some(shared)) => (shared?, &names[1..]),
            (read, _) => (read?, &names[..]),
        };
        let data = &mut trace.data;
        data.requests.extend(self.requests);
        for name in unopened {
            if trace.shared.is_some()
                || !data.files.iter().any(|it| it.name == *name && it.format.is_some())
            {
                let message = "it is a shared report, which opens only by itself".to_owned();
                let public_message = Some(message.clone());
                data.warnings.retain(|warning| warning.file != *name);
                data.warnings.push(Warning {
                    file: name.clone(),
                    line: None,
                    message,
                    count: 1,
                    public_message,
                });
            }
        }
        Ok(trace)
    }
}
