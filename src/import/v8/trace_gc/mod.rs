//! `v8-trace-gc`: what V8's `GCTracer` (`src/heap/gc-tracer.cc`) prints under `--trace-gc` and
//! `--trace-gc-nvp`, from Node 0.10 on.
//!
//! ```text
//! [812:0x5f20]  1562 ms: Scavenge 9.7 (16.0) -> 4.3 (17.6) MB, 0.24 / 0.00 ms  allocation failure;
//! [812:0x5f20]  1562 ms: pause=0.2 mutator=72.0 gc=s scavenge=0.21 total_size_before=10171187 ...
//! [812:0x5f20:0]  1562 ms: GC: {"pause":0.24,"mutator":72.0,"gc":"s","scavenge":0.21,...}
//! ```
//!
//! The timestamp is the pause's end, in whole milliseconds since its isolate began. Marking steps
//! stop the program too, but come only as a sum, so they are no pauses here and MMU is a bound.

mod collection;
mod isolate;
mod name_value;
mod plain;
mod record;

use crate::base::order::Order;
use crate::base::{Nanos, scan};
use crate::import::join::{self, Folders, Join};
use crate::import::part::{Resumable, read_silently};
use crate::import::{Format, Importer, Input, PartParser, importers};
use crate::input::{Line, Lines};
use crate::model::{Diagnostics, Run, Runtime, Source};
use collection::Collection;
use foldhash::HashMap;
use isolate::Isolate;
use record::{IsolateId, Record};

pub(crate) const FORMAT: Format = Format {
    id: "v8-trace-gc",
    runtime: Runtime::V8,
    title: "GC log of Node, Deno or Chrome",
    recording: "node --trace-gc app.js > gc.log",
    input: Input::Lines {
        is_document: false,
        markers: &[") MB, ", " ms: pause=", " ms: GC: {", " ms: Mark-", " ms: Scavenge "],
        detect: |text| {
            record::all(text).any(|record| {
                Collection::read(record.body).is_some()
                    || record.isolate.is_some() && plain::breaks_off(record.body)
            })
        },
    },
    importers: importers::<TraceGc>,
};

/// A crash report repeats the last collections from a ring of 512 bytes, within this many lines.
const CRASH_REPORT_LINES: u64 = 10;

#[derive(Clone, Default)]
struct TraceGc {
    isolates: Vec<Isolate>,
    /// The latest isolate that had each id: a restarted process may get the same one.
    by_id: HashMap<IsolateId, usize>,
    /// The isolate of the last collection.
    latest: Option<usize>,
    /// The last line that can belong to the `Last few GCs` of a crash report.
    crash_report_until: u64,
    /// A collection that could not be read. Mail may have wrapped it onto the next line.
    unfinished: Option<(Vec<u8>, Source)>,
    /// The isolate of the first crash report.
    first_reported: Option<usize>,
    /// An error that came before any collection: standard error can overtake standard output.
    early_crash: Option<(String, Source)>,
}

impl Importer for TraceGc {
    type Piece = Isolate;

    fn line(&mut self, line: &Line<'_>, diag: &mut Diagnostics) -> bool {
        if let Some((start, source)) = self.unfinished.take() {
            let joined = [start.trim_ascii_end(), line.text].join(&b' ');
            let is_rest = record::all(line.text).next().is_none();
            if is_rest && self.records(&joined, source.through(line.source), diag) {
                return true;
            }
            self.warn_unread(&start, source, diag);
        }
        self.records(line.text, line.source, diag) || self.remark(line)
    }

    fn part_parser(&mut self) -> Option<&mut dyn PartParser> {
        self.checksum().map(|_| self as _)
    }

    fn finish(mut self, diag: &mut Diagnostics) -> Vec<Isolate> {
        if let Some((start, source)) = &self.unfinished {
            self.warn_unread(start, *source, diag);
        }
        if let Some((crash, index)) = self.early_crash.zip(self.first_reported.or(self.latest)) {
            self.isolates[index].run_out_of_memory(crash);
        }
        self.isolates
    }
}

impl Resumable for TraceGc {
    const SORTS_PHASES: bool = true;

    fn run(&mut self) -> Option<&mut Run> {
        Some(&mut self.isolates.last_mut()?.run)
    }

    fn resume(&mut self, lines: Lines<'_>) {
        self.unfinished = None;
        read_silently(lines, |line, diag| self.line(line, diag));
    }

    fn checksum(&self) -> Option<u64> {
        let is_plain = self.crash_report_until == 0 && self.first_reported.is_none();
        let ([isolate], None) = (&self.isolates[..], &self.unfinished) else { return None };
        isolate.checksum().filter(|_| is_plain)
    }
}

impl Join for Isolate {
    fn join(mut pieces: Vec<Self>, folders: &Folders<'_>, diag: &mut Diagnostics) -> Vec<Run> {
        pieces.order_by_key(|piece| (piece.id, piece.span().start));
        join::rotated::<Isolate>(pieces, Isolate::origin, folders, diag)
    }
}

impl TraceGc {
    fn records(&mut self, text: &[u8], source: Source, diag: &mut Diagnostics) -> bool {
        let mut understood = false;
        for record in record::all(text) {
            understood |= self.record(&record, source, diag);
        }
        understood
    }

    fn warn_unread(&self, text: &[u8], source: Source, diag: &mut Diagnostics) {
        // The ring of a crash report is cut at both ends.
        if source.line > self.crash_report_until {
            diag.warn_about(source, "a collection could not be read", scan::text(text));
        }
    }

    fn record(&mut self, record: &Record<'_>, source: Source, diag: &mut Diagnostics) -> bool {
        let in_crash_report = source.line <= self.crash_report_until;
        let Some(collection) = Collection::read(record.body) else { return false };
        // Until Node 6 a crash report names no isolate. Elsewhere the line has lost its start.
        let latest_id = self.latest.map(|index| self.isolates[index].id);
        let assumed_id = in_crash_report.then(|| latest_id.unwrap_or_default());
        let Some(id) = record.isolate.or(assumed_id) else { return false };

        let index = self.isolate_at(id, record.end, in_crash_report, source, diag);
        self.isolates[index].add(&collection, record.end, in_crash_report, source);
        self.latest = Some(index);
        self.first_reported = self.first_reported.or(in_crash_report.then_some(index));
        true
    }

    fn isolate_at(
        &mut self,
        id: IsolateId,
        moment: Nanos,
        in_crash_report: bool,
        source: Source,
        diag: &mut Diagnostics,
    ) -> usize {
        match self.by_id.get(&id) {
            Some(&index) if self.isolates[index].lives_at(moment, in_crash_report) => index,
            _ => {
                self.by_id.insert(id, self.isolates.len());
                self.isolates.push(Isolate::new(id, FORMAT.new_run(source, diag)));
                self.isolates.len() - 1
            }
        }
    }

    /// A line that holds no collection that could be read.
    fn remark(&mut self, line: &Line<'_>) -> bool {
        let (text, source) = (line.text, line.source);
        if Collection::resembles(text) {
            self.unfinished = Some((text.to_vec(), source));
            return false;
        }
        if scan::contains(text, "<--- Last few GCs --->") {
            self.crash_report_until = source.line + CRASH_REPORT_LINES;
        } else if scan::contains(text, "<--- JS stacktrace --->") {
            self.crash_report_until = 0;
        } else if let Some(words) = out_of_memory_words(text) {
            self.crash_report_until = 0;
            let crash = (scan::text(words).into_owned(), source);
            match self.latest {
                Some(index) => self.isolates[index].run_out_of_memory(crash),
                None => self.early_crash = Some(crash),
            }
        } else {
            // The limit in `--trace-gc-verbose` includes a reserve for the young generation of
            // unknown size, so it is not the one at which V8 dies.
            return record::is_statistic(text);
        }
        true
    }
}

/// What Node, d8, Deno or Chrome says as it dies for lack of heap.
fn out_of_memory_words(text: &[u8]) -> Option<&[u8]> {
    const MAX_BYTES: usize = 200;
    let from = |opening: &str| scan::find(text, opening).map(|at| &text[at..]);
    let of_node = scan::split_once(text, "FATAL ERROR: ").map(|(_, words)| words);
    let words = of_node
        .filter(|words| {
            ["out of memory", "heap limit", "Allocation failed"]
                .iter()
                .any(|it| scan::contains(words, it))
        })
        .or_else(|| from("Fatal JavaScript out of memory"))
        .or_else(|| from("Fatal javascript OOM"))
        .or_else(|| from("V8 javascript OOM"))?;
    Some(words[..words.len().min(MAX_BYTES)].trim_ascii())
}
