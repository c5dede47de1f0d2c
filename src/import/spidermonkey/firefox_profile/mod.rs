//! Firefox Profiler JSON, both as Firefox writes it and as the profiler's site saves it.
//!
//! ```text
//! {"meta": {..}, "threads": [{"markers": {"schema": {"startTime": 1, "endTime": 2, "data": 5},
//!   "data": [[7, 3276.8, 3334.6, 1, 5, {"type": "GCMinor", "nursery": {..}}]]}}], "processes": [..]}
//! ```
//!
//! Each thread with GC markers is a run. Its pauses are its `GCSlice` markers, and the `GCMinor`
//! markers outside those; a `GCMajor` spans a cycle. The profiler's buffer drops its oldest markers
//! without saying so, and so a run covers only the time from its first GC marker to its last.

mod marker;
mod thread;

use crate::base::order::Order;
use crate::base::{Nanos, WallClock};
use crate::import::{Format, Importer, Input, importers};
use crate::input::Line;
use crate::input::json::{JsonWalker, Step, Visit, Visitor};
use crate::model::{Diagnostics, Run, Runtime, Source, Topic};
use serde::Deserialize;
use thread::Thread;

pub(crate) const FORMAT: Format = Format {
    id: "firefox-profile",
    runtime: Runtime::SpiderMonkey,
    title: "Firefox Profiler recording",
    recording: "MOZ_PROFILER_STARTUP=1 MOZ_PROFILER_SHUTDOWN=profile.json firefox",
    input: Input::Lines {
        is_document: true,
        markers: &[
            r#""breakpadId""#,
            r#""gcpoison""#,
            r#""preprocessedProfileVersion""#,
            r#""GCMajor""#,
            r#""GCSlice""#,
            r#""GCMinor""#,
        ],
        detect: |line| matches!(line.trim_ascii_start(), [b'{' | b'"', ..]),
    },
    importers: importers::<Profile>,
};

#[derive(Clone, Default)]
struct Profile {
    walker: JsonWalker,
    state: State,
    /// The first line, and the latest one that belongs to a document.
    first: Option<Source>,
    last: Source,
}

/// A value that the walk has entered.
#[derive(Clone, Copy)]
enum Place {
    Process,
    Meta,
    Processes,
    Threads,
    Thread,
    Markers,
    MarkerList,
}

#[derive(Clone, Default)]
struct State {
    /// Outermost first, as are the processes.
    places: Vec<Place>,
    processes: Vec<Process>,
    thread: Thread,
    runs: Vec<Run>,
    has_threads: bool,
}

#[derive(Clone, Default)]
struct Process {
    /// Its moment zero, from 1970.
    start_ms: Option<f64>,
    version: Option<String>,
    cpus: Option<u32>,
    runs: Vec<Run>,
    child_runs: Vec<Run>,
}

impl Importer for Profile {
    type Piece = Run;

    fn line(&mut self, line: &Line<'_>, diag: &mut Diagnostics) -> bool {
        self.first.get_or_insert(line.source);
        if !self.walker.is_inside_document() && !line.text.trim_ascii_start().starts_with(b"{") {
            return false;
        }
        self.last = line.source;
        if let Err(limit) = self.walker.push(line, &mut Reader { state: &mut self.state, diag }) {
            diag.refuse(line.source, limit);
        }
        true
    }

    fn finish(mut self, diag: &mut Diagnostics) -> Vec<Run> {
        let Some(first) = self.first else { return Vec::new() };
        if self.walker.is_inside_document() {
            diag.warn(self.last, "the profile is cut short; what came before the cut is shown");
        }
        while !self.state.places.is_empty() {
            self.state.leave(diag);
        }
        let mut runs = self.state.runs;
        if runs.is_empty() && self.state.has_threads {
            let mut run = FORMAT.new_run(first, diag);
            run.records_pauses = true;
            run.note(Topic::Pauses, "No thread of this profile has a GC marker.");
            runs.push(run);
        } else if runs.is_empty() {
            diag.refuse(
                first,
                "it looks like a Firefox profile, but its start or its threads are missing",
            );
        }
        // A process's own threads come before its children's, wherever the file has them.
        let mut origins: Vec<_> = runs.iter().map(|run| run.origin).collect();
        origins.order();
        runs.iter_mut().zip(origins).for_each(|(run, origin)| run.origin = origin);
        runs
    }
}

struct Reader<'a> {
    state: &'a mut State,
    diag: &'a mut Diagnostics,
}

impl Visitor for Reader<'_> {
    fn begin(&mut self, path: &[Step], first: u8) -> Visit {
        let is = |key: &str| path.last().is_some_and(|step| step.is(key));
        let is_any = |keys: &[&str]| keys.iter().any(|key| is(key));
        let place = match (self.state.places.last(), first) {
            (Some(Place::MarkerList), b'[' | b'{') => return Visit::Take,
            (Some(Place::Meta), _) if is_any(&Process::FACTS) => return Visit::Take,
            (Some(Place::Thread), _) if is_any(&Thread::FACTS) => return Visit::Take,
            (Some(Place::Markers), _) if is_any(&Thread::LAYOUT) => return Visit::Take,
            (None | Some(Place::Processes), b'{') => Place::Process,
            // Some tools keep the profile as a member of their own file.
            (Some(Place::Process), b'{') if is("profile") => Place::Process,
            (Some(Place::Process), b'{') if is("meta") => Place::Meta,
            (Some(Place::Process), b'[') if is("processes") => Place::Processes,
            (Some(Place::Process), b'[') if is("threads") => Place::Threads,
            (Some(Place::Threads), b'{') => Place::Thread,
            (Some(Place::Thread), b'{') if is("markers") => Place::Markers,
            (Some(Place::Markers), b'[') if is("data") => Place::MarkerList,
            _ => return Visit::Skip,
        };
        match place {
            Place::Process => self.state.processes.push(Process::default()),
            Place::Threads => self.state.has_threads = true,
            _ => {}
        }
        self.state.places.push(place);
        Visit::Enter
    }

    fn take(&mut self, path: &[Step], json: &[u8], source: Source) {
        let State { places, processes, thread, .. } = self.state;
        match (path.last(), places.last(), processes.last_mut()) {
            (Some(&Step::Index(at)), ..) => thread.add_marker(json, at as usize, source, self.diag),
            (Some(Step::Key(key)), Some(Place::Meta), Some(process)) => process.set(key, json),
            (Some(Step::Key(key)), ..) => thread.set(key, json),
            (None, ..) => {}
        }
    }

    fn leave(&mut self, _path: &[Step]) {
        self.state.leave(self.diag);
    }
}

impl State {
    fn leave(&mut self, diag: &mut Diagnostics) {
        match self.places.pop() {
            Some(Place::Thread) => {
                let run = std::mem::take(&mut self.thread).finish(diag);
                if let Some(process) = self.processes.last_mut() {
                    process.runs.extend(run);
                }
            }
            Some(Place::Process) => {
                let runs = self.processes.pop().map(Process::into_runs).unwrap_or_default();
                let parent = self.processes.last_mut();
                parent.map_or(&mut self.runs, |parent| &mut parent.child_runs).extend(runs);
            }
            _ => {}
        }
    }
}

impl Process {
    const FACTS: [&str; 3] = ["startTime", "misc", "logicalCPUs"];

    fn set(&mut self, key: &[u8], json: &[u8]) {
        fn value<'a, T: Deserialize<'a>>(json: &'a [u8]) -> Option<T> {
            serde_json::from_slice(json).ok()
        }
        match key {
            b"startTime" => self.start_ms = value(json),
            b"logicalCPUs" => self.cpus = value(json),
            b"misc" => {
                let version = value::<&str>(json).and_then(|misc| misc.strip_prefix("rv:"));
                self.version = version.map(str::to_owned);
            }
            _ => {}
        }
    }

    /// Only the parent process is sure to name the version and the processors.
    fn into_runs(mut self) -> Vec<Run> {
        let zero = self.start_ms.map(Nanos::from_millis_f64);
        for run in &mut self.runs {
            run.clock.wall = zero.map(|zero| WallClock { zero, utc_offset_minutes: Some(0) });
        }
        self.runs.append(&mut self.child_runs);
        for metadata in self.runs.iter_mut().map(|run| &mut run.metadata) {
            metadata.version = metadata.version.take().or_else(|| self.version.clone());
            metadata.cpus = metadata.cpus.or(self.cpus);
        }
        self.runs
    }
}
