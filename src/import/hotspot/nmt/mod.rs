//! `hotspot-nmt`: the reports of HotSpot's Native Memory Tracking (`memReporter.cpp`), from `jcmd`
//! or printed at exit; summary, detail or diff, in any scale.
//!
//! ```text
//! Native Memory Tracking:
//! Total: reserved=3513187KB, committed=119307KB
//! -                 Java Heap (reserved=2097152KB, committed=81920KB)
//! ```
//!
//! A report has no time, so order is the only axis. It leaves out what libraries allocate for
//! themselves, and cannot tell how much of the committed memory is resident.

mod report;
mod row;

use crate::base::wire::{Decode, Encode};
use crate::import::join::{Folders, Join};
use crate::import::{Format, Importer, Input, importers};
use crate::input::Line;
use crate::model::native::NativeSeries;
use crate::model::{Diagnostics, Run, Runtime, Source, Topic, limits};
use foldhash::HashMap;
use report::OpenReport;
use row::Row;

const NOT_ENABLED: &str = "Native memory tracking is not enabled";

pub(crate) const FORMAT: Format = Format {
    id: "hotspot-nmt",
    runtime: Runtime::HotSpot,
    title: "Native Memory Tracking report",
    recording: "java -XX:NativeMemoryTracking=detail ...; jcmd PID VM.native_memory detail >> nmt.txt",
    input: Input::Lines {
        is_document: false,
        markers: &[
            "Native Memory Tracking:",
            "reserved=",
            "(malloc=",
            "Memory file details",
            NOT_ENABLED,
        ],
        detect,
    },
    importers: importers::<Reports>,
};

fn detect(text: &[u8]) -> bool {
    let text = text.trim_ascii();
    match Row::parse(text) {
        Row::Heading | Row::Total(_) | Row::Tag(..) | Row::FileDetails | Row::Amount(_) => true,
        _ => text == NOT_ENABLED.as_bytes(),
    }
}

/// The snapshots of one process, one after another.
#[derive(Clone, Default, Encode, Decode)]
struct Process {
    pid: Option<i64>,
    origin: Source,
    series: NativeSeries,
    /// Of its coarsest report.
    unit_bytes: u64,
}

/// Processes in order of appearance.
#[derive(Clone, Default)]
struct Processes {
    list: Vec<Process>,
    indexes: HashMap<i64, usize>,
    latest: Option<usize>,
}

impl Processes {
    /// A report that names no process, as at exit, continues the one before it.
    fn of(&mut self, pid: Option<i64>, origin: Source) -> &mut Process {
        let continues = |&index: &usize| pid.is_none() || self.list[index].pid.is_none();
        let known = pid.and_then(|pid| self.indexes.get(&pid).copied());
        let index = known.or(self.latest.filter(continues)).unwrap_or_else(|| {
            self.list.push(Process { origin, ..Process::default() });
            self.list.len() - 1
        });
        self.indexes.extend(pid.map(|pid| (pid, index)));
        self.latest = Some(index);
        let process = &mut self.list[index];
        process.pid = process.pid.or(pid);
        process
    }
}

impl Process {
    fn into_run(self, diag: &mut Diagnostics) -> Run {
        let mut run = FORMAT.new_run(self.origin, diag);
        run.process.pid = self.pid.map(|pid| pid.to_string());
        run.native = self.series.snapshots;
        if self.unit_bytes > 1 << 10 {
            let text = "Sizes are rounded to the report's scale, and smaller tags are left out. \
                        Use scale=KB for finer ones.";
            run.note(Topic::Native, text);
        }
        if run.native.iter().all(|snapshot| snapshot.detail.is_none()) {
            let text = "For call sites, run with -XX:NativeMemoryTracking=detail and ask jcmd for \
                        VM.native_memory detail.";
            run.note(Topic::Native, text);
        }
        run
    }
}

#[derive(Clone, Default)]
struct Reports {
    processes: Processes,
    open: Option<OpenReport>,
    /// Of the report that comes next.
    pid: Option<i64>,
    first_line: Option<Source>,
    /// The totals, tags and files so far, all of which are kept.
    summary_rows: usize,
}

impl Reports {
    fn close(&mut self, diag: &mut Diagnostics) {
        let Some(report) = self.open.take() else { return };
        let (pid, origin, unit_bytes) = (report.pid, report.origin, report.unit_bytes);
        if let Some(snapshot) = report.finish(diag) {
            let process = self.processes.of(pid, origin);
            process.unit_bytes = process.unit_bytes.max(unit_bytes);
            process.series.push(snapshot);
        }
    }
}

impl Importer for Reports {
    type Piece = Process;

    fn line(&mut self, line: &Line<'_>, diag: &mut Diagnostics) -> bool {
        let text = line.text.trim_ascii();
        self.first_line.get_or_insert(line.source);
        let row = Row::parse(text);
        self.summary_rows +=
            usize::from(matches!(row, Row::Total(_) | Row::Tag(..) | Row::File(_)));
        if self.summary_rows > limits::NATIVE_ROWS {
            diag.refuse(line.source, "it has more than 4 million rows of totals, tags and files");
        }
        match row {
            Row::Pid(pid) => self.pid = Some(pid),
            Row::Foreign if text == NOT_ENABLED.as_bytes() => {
                diag.warn(
                    line.source,
                    "tracking was off: start Java with -XX:NativeMemoryTracking=summary",
                );
            }
            Row::Foreign => return false,
            Row::Blank | Row::Remark | Row::Details if self.open.is_none() => return false,
            _ => {
                if self.open.as_ref().is_some_and(|report| report.ends_before(&row)) {
                    self.close(diag);
                }
                let begin = || OpenReport::new(self.pid.take(), line.source);
                self.open.get_or_insert_with(begin).add(row, line, diag);
            }
        }
        true
    }

    fn finish(mut self, diag: &mut Diagnostics) -> Vec<Process> {
        self.open.iter_mut().for_each(|report| report.end_file(diag));
        self.close(diag);
        if let (true, Some(source)) = (self.processes.list.is_empty(), self.first_line) {
            diag.refuse(
                source,
                "it holds no figures; start Java with -XX:NativeMemoryTracking=summary",
            );
        }
        self.processes.list.retain(|piece| !diag.has_refused(piece.origin.file));
        self.processes.list
    }
}

impl Join for Process {
    fn join(pieces: Vec<Self>, folders: &Folders<'_>, diag: &mut Diagnostics) -> Vec<Run> {
        let mut runs = Vec::new();
        for pieces in folders.apart(pieces, |piece| piece.origin) {
            let mut all = Processes::default();
            for piece in pieces {
                let process = all.of(piece.pid, piece.origin);
                process.unit_bytes = process.unit_bytes.max(piece.unit_bytes);
                piece.series.snapshots.into_iter().for_each(|it| process.series.push(it));
            }
            runs.extend(all.list.into_iter().map(|process| process.into_run(diag)));
        }
        runs
    }
}
