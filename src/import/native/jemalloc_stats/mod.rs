//! `jemalloc-stats`: what `malloc_stats_print` writes with the option `J` (`src/stats.c`).
//!
//! ```text
//! {"jemalloc": {"arenas": {"page": 4096, "bin": [{"size": 8, "nregs": 512}]},
//!   "stats": {"allocated": 33476008, "resident": 44511232},
//!   "stats.arenas": {"0": {"pactive": 46, "bins": [{"curregs": 118, "curslabs": 1}]}}}}
//! ```
//!
//! A file has any number of these, with or without text between them. The holes are the free slots
//! of slabs: unused whole pages and slots in threads' caches are not among them. Only 5.x has times.

mod document;

use crate::accumulate::arenas::{Dump, DumpSeries};
use crate::base::scan;
use crate::base::wire::{Decode, Encode};
use crate::import::join::{Folders, Join};
use crate::import::{Format, Importer, Input, importers};
use crate::input::Line;
use crate::input::json::JsonWalker;
use crate::model::{Diagnostics, Run, Runtime, Source, Topic};
use document::Document;

pub(crate) const FORMAT: Format = Format {
    id: "jemalloc-stats",
    runtime: Runtime::Native,
    title: "jemalloc statistics",
    recording: "MALLOC_CONF=stats_print:true,stats_print_opts:J ./program 2> jemalloc.json",
    input: Input::Lines {
        is_document: true,
        markers: &[KEY, TEXT_HEADING],
        detect: |line| line.trim_ascii() == TEXT_HEADING.as_bytes() || begins_document(line),
    },
    importers: importers::<JemallocStats>,
};

const KEY: &str = "\"jemalloc\":";
const TEXT_HEADING: &str = "___ Begin jemalloc statistics ___";

const NOT_JSON: &str = "its jemalloc statistics are text; add J to stats_print_opts to get JSON";
const NO_FIGURES: &str = "its jemalloc statistics have no figures; they are cut short, or \
    jemalloc was built without --enable-stats";
const NO_BINS: &str = "Free lists need the bins and their sizes. \
    Leave b and g out of stats_print_opts to record them.";
const ONLY_SLABS: &str = "The holes are the free slots of slabs. \
    Unused whole pages and slots in threads' caches are not among them.";

fn begins_document(line: &[u8]) -> bool {
    let Some((_, value)) = scan::split_once(line, KEY) else { return false };
    let Some(members) = value.trim_ascii_start().strip_prefix(b"{") else { return false };
    let (members, keys) = (members.trim_ascii(), ["\"version\"", "\"arenas\"", "\"stats"]);
    members.is_empty() || keys.iter().any(|key| members.starts_with(key.as_bytes()))
}

/// Only the values of `KEY` are walked, each afresh, so that neither a bracket in the program's
/// output nor a document that was cut can hide the next one.
#[derive(Clone, Default)]
struct JemallocStats {
    dumps: Vec<Dump>,
    open: Option<(JsonWalker, Document)>,
    /// The end of the last piece of a long line, where that may be the start of `KEY`.
    held: Vec<u8>,
    /// Why the file is of no use, should it have no dumps.
    lack: Option<(Source, &'static str)>,
}

impl JemallocStats {
    /// Says whether any of it belongs to a document.
    fn read(&mut self, line: Line<'_>, diag: &mut Diagnostics) -> bool {
        let (mut understood, mut text) = (self.open.is_some(), line.text);
        while let Some((before, after)) = scan::split_once(text, KEY) {
            self.walk(&Line { text: before, continues: true, ..line }, diag);
            self.end_document(diag);
            self.open = Some((JsonWalker::default(), Document::new(line.source)));
            self.lack = Some((line.source, NO_FIGURES));
            (understood, text) = (true, after);
        }
        self.walk(&Line { text, ..line }, diag);
        understood
    }

    fn walk(&mut self, line: &Line<'_>, diag: &mut Diagnostics) {
        let Some((walker, document)) = &mut self.open else { return };
        match walker.push(line, document) {
            _ if document.has_ended() => self.end_document(diag),
            Err(limit) => diag.refuse(line.source, limit),
            Ok(()) => {}
        }
    }

    fn end_document(&mut self, diag: &mut Diagnostics) {
        self.dumps.extend(self.open.take().and_then(|(_, document)| document.into_dump(diag)));
    }

    fn into_dumps(mut self, diag: &mut Diagnostics) -> Vec<Dump> {
        self.end_document(diag);
        if let Some((source, why)) = self.lack.filter(|_| self.dumps.is_empty()) {
            diag.refuse(source, why);
        }
        self.dumps
    }
}

impl Importer for JemallocStats {
    type Piece = Dumps;

    fn line(&mut self, line: &Line<'_>, diag: &mut Diagnostics) -> bool {
        if line.text.trim_ascii() == TEXT_HEADING.as_bytes() {
            self.lack.get_or_insert((line.source, NOT_JSON));
        }
        if self.held.is_empty() && !line.continues {
            return self.read(*line, diag);
        }
        let mut text = std::mem::take(&mut self.held);
        text.extend_from_slice(line.text);
        let is_held = |&length: &usize| line.continues && text.ends_with(&KEY.as_bytes()[..length]);
        let held_bytes = (1..KEY.len()).rfind(is_held).unwrap_or(0);
        self.held = text.split_off(text.len() - held_bytes);
        self.read(Line { text: &text, ..*line }, diag)
    }

    fn finish(self, diag: &mut Diagnostics) -> Vec<Dumps> {
        Vec::from_iter(Some(self.into_dumps(diag)).filter(|it| !it.is_empty()).map(Dumps))
    }
}

/// Those of one file. There is at least one.
#[derive(Clone, Encode, Decode)]
struct Dumps(Vec<Dump>);

impl Join for Dumps {
    fn join(files: Vec<Self>, folders: &Folders<'_>, diag: &mut Diagnostics) -> Vec<Run> {
        let series = folders
            .apart(files, |file| file.0[0].source)
            .flat_map(|files| DumpSeries::of_files(files.into_iter().map(|file| file.0)));
        series.map(|series| run_of(series, diag)).collect()
    }
}

fn run_of(series: DumpSeries, diag: &mut Diagnostics) -> Run {
    let mut run = FORMAT.new_run(series.origin(), diag);
    if let Err(error) = series.attach_to(&mut run) {
        diag.refuse(run.origin, error);
    }
    let version = run.metadata.version.as_ref();
    run.process.tool = Some(version.map_or("jemalloc".to_owned(), |it| format!("jemalloc {it}")));
    run.note(Topic::FreeLists, if run.free_lists.is_empty() { NO_BINS } else { ONLY_SLABS });
    run
}
