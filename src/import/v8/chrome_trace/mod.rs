//! `chrome-trace`: V8's events in the Trace Event Format, as Chrome, its DevTools and Node write it.
//!
//! ```text
//! {"traceEvents":[{"pid":7,"tid":7,"ts":8606881,"dur":1406,"ph":"X","name":"MinorGC",
//!   "args":{"usedHeapSizeBefore":2093676,"usedHeapSizeAfter":1515224}}, ...]}
//! ```
//!
//! The list may stand alone. Times are microseconds and events come in any order. The trace does
//! not say which isolate a background thread worked for, so that work is left out, and it has no
//! committed size.

mod event;
mod pauses;
mod thread;

use crate::base::{Nanos, scan};
use crate::import::{Format, Importer, Input, importers};
use crate::input::Line;
use crate::input::json::{JsonWalker, Step, Visit, Visitor};
use crate::model::{Diagnostics, Run, Runtime, Source, ThreadKind, Topic, limits};
use event::TraceEvent;
use foldhash::HashMap;
use serde::Deserialize;
use thread::{Names, Thread};

pub(crate) const FORMAT: Format = Format {
    id: "chrome-trace",
    runtime: Runtime::V8,
    title: "Trace events of Chrome, DevTools or Node",
    recording: "node --trace-event-categories v8,disabled-by-default-v8.gc app.js",
    input: Input::Lines { is_document: true, markers: &["\"traceEvents\"", "\"ph\""], detect },
    importers: importers::<ChromeTrace>,
};

fn detect(text: &[u8]) -> bool {
    let value_of = |key: &str| {
        let (_, rest) = scan::split_once(text, key)?;
        Some(rest.trim_ascii_start().strip_prefix(b":")?.trim_ascii_start())
    };
    let has_event_type = matches!(value_of("\"ph\""), Some([b'"', b'A'..=b'z', b'"', ..]));
    let is_indented_member = text.trim_ascii_start().starts_with(b"\"ph\"");
    matches!(value_of("\"traceEvents\""), Some([] | [b'[', ..]))
        || (has_event_type && (is_indented_member || value_of("\"pid\"").is_some()))
}

fn begins_among_events(text: &[u8]) -> bool {
    let opens_list = text.trim_ascii_start().starts_with(b"[");
    !opens_list && detect(text) && !scan::contains(text, "\"traceEvents\"")
}

#[derive(Clone, Default)]
struct ChromeTrace {
    walker: JsonWalker,
    events: Events,
    first_line: Option<Source>,
    last_line: Source,
}

impl Importer for ChromeTrace {
    type Piece = Run;

    fn line(&mut self, line: &Line<'_>, diag: &mut Diagnostics) -> bool {
        self.first_line.get_or_insert(line.source);
        self.last_line = line.source;
        let (was_inside, count) = (self.walker.is_inside_document(), self.events.count);
        if !was_inside && count == 0 {
            self.events.has_lost_its_head |= begins_among_events(line.text);
        }
        let mut reader = Reader { events: &mut self.events, diag };
        if let Err(limit) = self.walker.push(line, &mut reader) {
            diag.refuse(line.source, limit);
        }
        was_inside || self.walker.is_inside_document() || self.events.count > count
    }

    fn finish(self, diag: &mut Diagnostics) -> Vec<Run> {
        let origin = self.first_line.unwrap_or_default();
        if self.events.has_lost_its_head {
            diag.warn(origin, "the start of the JSON is missing; the events after it were read");
        }
        if self.walker.is_inside_document() {
            diag.warn(self.last_line, "the JSON is cut short; the events before the cut were read");
        }
        self.events.into_runs(origin, diag)
    }
}

#[derive(Default, Deserialize)]
struct Metadata {
    name: Option<String>,
    number: Option<u32>,
    node: Option<String>,
}

#[derive(Clone, Default)]
struct Process {
    name: Option<String>,
    cpus: Option<u32>,
    node_version: Option<String>,
}

#[derive(Clone, Default)]
struct Events {
    /// By process and thread id.
    threads: HashMap<(i64, i64), Thread>,
    processes: HashMap<i64, Process>,
    names: Names,
    count: u64,
    /// Events stand at the top level, because the list's opening was cut off.
    has_lost_its_head: bool,
    /// A category that has collections was on.
    would_show_pauses: bool,
}

impl Events {
    fn add(&mut self, event: &TraceEvent<'_>, source: Source) {
        self.count += 1;
        match event.ph {
            'M' => self.add_metadata(event),
            'X' | 'B' | 'E' => {
                self.would_show_pauses = self.would_show_pauses
                    || event.cat.split(',').any(|name| matches!(name, "v8" | "devtools.timeline"));
                let thread =
                    self.threads.entry((event.pid.whole(), event.tid.whole())).or_default();
                thread.add(event, &mut self.names, source);
            }
            _ => {}
        }
    }

    fn add_metadata(&mut self, event: &TraceEvent<'_>) {
        let metadata: Metadata = event.args();
        let short = |text: Option<String>| text.filter(|text| text.len() <= limits::NAME_BYTES);
        let process = self.processes.entry(event.pid.whole()).or_default();
        match &*event.name {
            "process_name" => process.name = short(metadata.name),
            "num_cpus" => process.cpus = metadata.number,
            "version" => process.node_version = short(metadata.node),
            "thread_name" => {
                self.threads.entry((event.pid.whole(), event.tid.whole())).or_default().name =
                    short(metadata.name);
            }
            _ => {}
        }
    }

    fn into_runs(self, origin: Source, diag: &mut Diagnostics) -> Vec<Run> {
        let spans = self.threads.values().filter_map(|thread| thread.active);
        let whole = spans.reduce(|whole, span| whole.hull(span));
        let zero = whole.unwrap_or_default().start;
        let (mut runs, unnamed) = (Vec::new(), Process::default());
        for ((pid, tid), thread) in self.threads {
            let Some(first_pause) = thread.first_pause() else { continue };
            let mut run = FORMAT.new_run(first_pause, diag);
            let process = self.processes.get(&pid).unwrap_or(&unnamed);
            (run.process.name, run.process.pid) = (process.name.clone(), Some(pid.to_string()));
            run.process.thread_name = thread.name.clone();
            run.process.thread = Some((ThreadKind::Tid, tid.to_string()));
            run.metadata.cpus = process.cpus;
            run.metadata.version =
                process.node_version.as_ref().map(|node| format!("(Node {node})"));
            pauses::fill(&mut run, thread, &self.names, zero);
            runs.push(run);
        }
        // The only pause of a thread may be one that never ended.
        runs.retain(|run| !run.pauses().is_empty() || run.first_rejected_event().is_some());
        if runs.is_empty() {
            let mut run = FORMAT.new_run(origin, diag);
            run.records_pauses = self.would_show_pauses;
            if let Some(whole) = whole {
                run.observe(Nanos::ZERO);
                run.observe(whole.length());
            }
            run.note(Topic::Pauses, "The trace holds no collection. The category v8 records them.");
            runs.push(run);
        }
        runs
    }
}

struct Reader<'a> {
    events: &'a mut Events,
    diag: &'a mut Diagnostics,
}

impl Visitor for Reader<'_> {
    fn begin(&mut self, path: &[Step], first: u8) -> Visit {
        match (path, first) {
            ([.., Step::Index(_)], b'{') => Visit::Take,
            ([], b'{') if self.events.has_lost_its_head => Visit::Take,
            ([], _) => Visit::Enter,
            ([key], b'[') if key.is("traceEvents") => Visit::Enter,
            // In an indented file, the first whole event is what shows the head to be gone.
            ([key], b'"') if key.is("ph") => {
                self.events.has_lost_its_head = true;
                Visit::Skip
            }
            _ => Visit::Skip,
        }
    }

    fn take(&mut self, _path: &[Step], json: &[u8], source: Source) {
        match serde_json::from_str(&scan::text(json)) {
            Ok(event) => self.events.add(&event, source),
            Err(error) if is_of_the_collector(json) => {
                self.diag.warn_about(source, "a GC event could not be read", error);
            }
            Err(_) => {}
        }
        let Events { threads, processes, names, .. } = &self.events;
        if threads.len().max(processes.len()).max(names.len()) > limits::NAMES_PER_RUN {
            let most = limits::NAMES_PER_RUN;
            self.diag.refuse(source, format_args!("it has more than {most} threads or names"));
        }
    }
}

fn is_of_the_collector(json: &[u8]) -> bool {
    thread::PAUSES.iter().chain(&thread::PHASE_PREFIXES).any(|name| scan::contains(json, name))
}
