//! `chakra-memory`: what ChakraCore's `-TraceMemory` prints (`ProfileMemory.cpp`).
//!
//! ```text
//! Allocation for thread 0x00006B54
//! Arena usage summary (all)
//! Arena Size          : #Alloc AllocByte  ReqBytes AlignByte #Reuse ReuseByte  #Free ... | Count
//! ----------------------------------------------------------------------------------
//! ByteCode                  19     16384      3923        77      1        32      8 ... |     2
//! ```
//!
//! Counters are never cleared, so a thread's later report replaces its earlier one. There are no
//! times, and every number is its low 32 bits, signed: a total can be recovered from its average,
//! but nothing else past 4 GiB can.

mod rows;
mod thread;

use crate::base::scan::Scan;
use crate::import::{Format, Importer, Input, importers};
use crate::input::Line;
use crate::model::{Diagnostics, Run, Runtime, limits};
use foldhash::HashMap;
use thread::{SUMMARY_HEADING, ThreadReport};

pub(crate) const FORMAT: Format = Format {
    id: "chakra-memory",
    runtime: Runtime::ChakraCore,
    title: "Memory profile",
    recording: "ch -TraceMemory:All script.js > memory.txt",
    input: Input::Lines {
        is_document: false,
        markers: &[REPORT_HEADING, THREAD_HEADING, SUMMARY_HEADING, "#Alloc AllocByte"],
        detect: |line| {
            let line = line.trim_ascii();
            matches!(line, b"Memory Profile (All threads)" | b"Memory Profile (Current thread)")
                || thread_id(line).is_some()
                || thread::is_heading(line)
        },
    },
    importers: importers::<ChakraMemory>,
};

const REPORT_HEADING: &str = "Memory Profile (";
const THREAD_HEADING: &str = "Allocation for thread 0x";

fn thread_id(line: &[u8]) -> Option<u64> {
    let mut scan = Scan(line);
    scan.expect(THREAD_HEADING)?;
    // Fewer digits than are printed would be another thread's id.
    let is_whole = scan.0.len() >= 8;
    scan.hex().filter(|_| is_whole && scan.0.is_empty())
}

#[derive(Clone, Default)]
struct ChakraMemory {
    /// The best report so far of each thread, in order of first appearance.
    threads: Vec<ThreadReport>,
    indexes: HashMap<Option<u64>, usize>,
    current: Option<ThreadReport>,
    /// A report of all threads has begun after one whose thread's heading was cut off.
    nameless_is_outdated: bool,
}

impl ChakraMemory {
    fn end_thread(&mut self, diag: &mut Diagnostics) {
        let Some(mut report) = self.current.take() else { return };
        let is_whole = report.close();
        if !is_whole {
            diag.warn(report.origin, "this thread's report is cut short");
        }
        let index = *self.indexes.entry(report.id).or_insert(self.threads.len());
        match self.threads.get_mut(index) {
            Some(earlier) if is_whole => {
                report.origin = earlier.origin;
                *earlier = report;
            }
            Some(_) => {}
            None if index < limits::RUNS => self.threads.push(report),
            None => diag
                .refuse(report.origin, format_args!("it has more than {} threads", limits::RUNS)),
        }
    }
}

impl Importer for ChakraMemory {
    type Piece = Run;

    fn line(&mut self, line: &Line<'_>, diag: &mut Diagnostics) -> bool {
        let text = line.text.trim_ascii();
        // An arena may have any name, even one that reads like a heading.
        if self.current.as_mut().is_some_and(|report| report.take_row(text, line.source, diag)) {
            return true;
        }
        if let Some(id) = thread_id(text) {
            self.end_thread(diag);
            self.current = Some(ThreadReport::new(Some(id), line.source));
            return true;
        }
        if text.starts_with(REPORT_HEADING.as_bytes()) {
            self.end_thread(diag);
            self.nameless_is_outdated |=
                text.ends_with(b"(All threads)") && self.indexes.contains_key(&None);
            return true;
        }
        let repeats = |report: &ThreadReport| report.is_finished() && thread::is_heading(text);
        if self.current.as_ref().is_some_and(repeats) {
            self.end_thread(diag);
        }
        if self.current.is_none() && thread::is_heading(text) {
            diag.warn(line.source, "the start of this thread's report is missing");
            self.current = Some(ThreadReport::new(None, line.source));
        }
        let is_banner = text.len() > 8 && text.iter().all(|byte| b"-=".contains(byte));
        self.current.as_mut().is_some_and(|report| report.line(text, line.source, diag))
            || is_banner
    }

    fn finish(mut self, diag: &mut Diagnostics) -> Vec<Run> {
        self.end_thread(diag);
        if self.threads.len() > 1 {
            let is_current = !self.nameless_is_outdated;
            self.threads
                .retain(|report| report.id.is_some() || (is_current && report.has_summary()));
        }
        self.threads.into_iter().map(|report| report.into_run(diag)).collect()
    }
}
