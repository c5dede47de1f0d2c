//! `events`: this project's own stream of JSON lines, which `docs/events.md` specifies.
//!
//! ```text
//! {"gclens": 1, "name": "my collector"}
//! {"ev": "slice_begin", "t": 33.4, "reason": "heap is full"}
//! {"ev": "slice_end", "t": 37.1}
//! ```
//!
//! The stream tells only what its writer chose to: an instrument with no events is absent.

use super::meaning::flag_causes;
use super::{hotspot, spidermonkey, v8};
use crate::accumulate::stream::{FORMAT_ID, Fields, KeyChecker, Misuse, Stream, Text, VERSION};
use crate::base::scan;
use crate::import::part::{Resumable, State, read_silently};
use crate::import::{Format, Importer, Input, PartParser, importers};
use crate::input::{Line, Lines};
use crate::model::{Collector, Diagnostics, Run, Runtime, Source, limits};

pub(crate) const FORMAT: Format = Format {
    id: FORMAT_ID,
    runtime: Runtime::Custom,
    title: "Event stream of your own collector or allocator",
    recording: r#"printf("{\"gclens\": 1, \"name\": \"my allocator\"}\n");"#,
    // The line of a free list names every hole, so it can be very long.
    input: Input::Lines { is_document: true, markers: &["\"gclens\"", "\"ev\""], detect },
    importers: importers::<Events>,
};

fn detect(text: &[u8]) -> bool {
    let (text, mut fields) = (scan::text(text), Fields::default());
    fields.fill(&text).is_some() && (version_of(&fields).is_some() || fields.operation().is_ok())
}

/// `None` unless the line is a stream's first.
fn version_of(fields: &Fields<'_>) -> Option<u64> {
    fields.gclens().optional().ok()?.filter(|_| !fields.ev().is_present())
}

#[derive(Clone, Default)]
struct Events {
    /// Those of earlier streams in the file.
    runs: Vec<Run>,
    stream: Option<Stream>,
    keys: KeyChecker,
    /// The pieces so far of a long line, and where it began.
    long_line: Option<(Vec<u8>, Source)>,
}

impl Importer for Events {
    type Piece = Run;

    fn line(&mut self, line: &Line<'_>, diag: &mut Diagnostics) -> bool {
        if !line.continues && self.long_line.is_none() {
            return self.whole_line(line.text, line.source, diag);
        }
        let (mut text, start) = self.long_line.take().unwrap_or((Vec::new(), line.source));
        text.extend_from_slice(line.text);
        if text.len() > limits::ELEMENT_BYTES {
            let most = limits::ELEMENT_BYTES >> 20;
            diag.refuse(start, format_args!("a line is longer than {most} MiB"));
        } else if line.continues {
            self.long_line = Some((text, start));
        } else {
            return self.whole_line(&text, start.through(line.source), diag);
        }
        false
    }

    fn part_parser(&mut self) -> Option<&mut dyn PartParser> {
        self.checksum().map(|_| self as _)
    }

    fn finish(mut self, diag: &mut Diagnostics) -> Vec<Run> {
        self.end_stream(diag);
        self.runs
    }
}

impl Resumable for Events {
    fn run(&mut self) -> Option<&mut Run> {
        Some(&mut self.stream.as_mut()?.main)
    }

    fn resume(&mut self, mut lines: Lines<'_>) {
        self.stream.iter_mut().for_each(Stream::forget_work);
        // The last slice of half a cycle would have the class of a whole one.
        lines.any(|line| {
            scan::contains(line.text, "slice_end") && !scan::contains(line.text, "true")
        });
        read_silently(lines, |line, diag| self.line(line, diag));
    }

    fn checksum(&self) -> Option<u64> {
        let Self { runs, stream: Some(stream), keys: _, long_line: None } = self else {
            return None;
        };
        let mut state = State::new(&stream.main);
        state.add(stream.state().filter(|_| runs.is_empty())?);
        Some(state.checksum())
    }
}

impl Events {
    fn whole_line(&mut self, text: &[u8], source: Source, diag: &mut Diagnostics) -> bool {
        let Some(json) = json_in(text) else { return false };
        let json = scan::text(json);
        let mut fields = Fields::default();
        let is_object = fields.fill(&json).is_some();
        let outcome = match is_object {
            true => self.read(&fields, source, diag),
            false => Err(Misuse::metadata("a line is cut short or is not valid JSON", &json)),
        };
        // JSON before a stream's first line is somebody else's.
        if self.stream.is_none() {
            return false;
        }
        // Pools have keys of their own.
        let is_doubtful =
            outcome.is_err() || fields.has_unread_key() || fields.pools().is_present();
        let has_named_missing_keys =
            is_object && is_doubtful && self.keys.check(&json, source, diag);
        match outcome {
            Ok(()) => return true,
            Err(Misuse::MissingKey(_)) if has_named_missing_keys => {}
            Err(misuse) => misuse.report(source, diag),
        }
        false
    }

    fn read(
        &mut self,
        fields: &Fields<'_>,
        source: Source,
        diag: &mut Diagnostics,
    ) -> Result<(), Misuse> {
        if let Some(version) = version_of(fields) {
            self.end_stream(diag);
            if version > VERSION {
                let why = format_args!(
                    "it is an event stream of version {version}, which needs a newer gclens; this \
                     one reads version {VERSION}"
                );
                diag.refuse(source, why);
            }
            let name: Option<Text<'_>> = fields.name().optional().unwrap_or_default();
            self.stream = Some(Stream::new(name.as_deref(), source));
            return Ok(());
        }
        let (operation, at) = (fields.operation()?, fields.t().optional()?);
        let stream = self.stream.get_or_insert_with(|| {
            diag.warn(source, "the stream's first line is missing, and perhaps events with it");
            Stream::new(None, source)
        });
        stream.apply(&operation, at, source)
    }

    fn end_stream(&mut self, diag: &mut Diagnostics) {
        let Some(stream) = self.stream.take() else { return };
        for run in stream.finish(diag) {
            // Holds the load to its limit on runs.
            FORMAT.new_run(run.origin, diag);
            self.runs.push(run);
        }
    }
}

/// The stream may share its output with the program, whose text can stand before an event.
fn json_in(line: &[u8]) -> Option<&[u8]> {
    if matches!(line.trim_ascii(), [b'{'] | [b'{', b'"', ..]) {
        return Some(line);
    }
    let key = scan::find(line, "\"ev\"").or_else(|| scan::find(line, "\"gclens\""))?;
    Some(&line[memchr::memchr(b'{', &line[..key]).unwrap_or(0)..])
}

/// A stream may use the words of the runtimes whose instruments it is modelled on.
pub(super) fn interpret(run: &mut Run) {
    spidermonkey::meaning::interpret(run);
    flag_causes(run, hotspot::meaning::CAUSES);
    flag_causes(run, v8::meaning::CAUSES);
    hotspot::meaning::assign_tag_roles(run);
    (run.metadata.collector, run.metadata.has_private_file_names) = (Collector::Custom, true);
}
