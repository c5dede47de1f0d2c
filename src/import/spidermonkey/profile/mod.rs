//! The tables of `JS_GC_PROFILE` and `JS_GC_PROFILE_NURSERY`, from `js/src/gc/Statistics.cpp` and
//! `Nursery.cpp`.
//!
//! ```text
//! MajorGC: PID     Runtime        Timestamp  Reason        States FSNR   budget total  mark
//! MajorGC:   12971 0x55d369de4500   2.956937 ALLOC_TRIGGER 3 -> 3             5     53     53
//! ```
//!
//! A major row is a slice, in milliseconds, stamped at its end. A minor row is in microseconds and
//! stamped at its start. Only the header says which column is which, and it comes every 200 rows.
//! The tables do not say why a slice reset, nor what threshold hid the shorter rows.

mod heap;
mod row;

use crate::base::scan;
use crate::import::part::{Resumable, State, read_silently};
use crate::import::{Format, Importer, Input, PartParser, importers};
use crate::input::{Line, Lines};
use crate::model::{Diagnostics, Run, Runtime, Source, Topic};
use foldhash::HashMap;
use heap::Heap;
use row::{Cell, Header, Row, Table};

pub(crate) const FORMAT: Format = Format {
    id: "spidermonkey-profile",
    runtime: Runtime::SpiderMonkey,
    title: "GC profile tables",
    recording: "JS_GC_PROFILE=0 JS_GC_PROFILE_NURSERY=0 js app.js 2> gc.log",
    input: Input::Lines { is_document: false, markers: &["MajorGC:", "MinorGC:"], detect },
    importers: importers::<Tables>,
};

/// How much text may wait for a header, in a trace whose head is cut off.
const WAITING_BYTES: usize = 16 << 20;

fn detect(line: &[u8]) -> bool {
    let Some((table, [b':', rest @ ..])) = Table::of(line) else { return false };
    Header::read(rest).is_some() || Row::read(table, rest).is_some()
}

#[derive(Clone, Default)]
struct Tables {
    /// By table.
    headers: [Option<Header>; 2],
    first_header: Option<Source>,
    /// The first row that had no header yet, and all that followed it.
    waiting: Vec<(Table, Vec<u8>, Source)>,
    waiting_bytes: usize,
    /// By table, whether a waiting row needs its header.
    awaited: [bool; 2],
    heaps: Vec<Heap>,
    /// From a PID and a runtime's address to a position in `heaps`.
    positions: HashMap<Vec<u8>, usize>,
    /// Reused from row to row.
    key: Vec<u8>,
    cells: Vec<Cell>,
}

impl Importer for Tables {
    type Piece = Run;

    fn line(&mut self, line: &Line<'_>, diag: &mut Diagnostics) -> bool {
        // The program's own output may lack its line end.
        let further_on = || {
            let at = FORMAT.markers().iter().find_map(|marker| scan::find(line.text, marker))?;
            Table::of(&line.text[at..])
        };
        let Some((table, rest)) = Table::of(line.text).or_else(further_on) else { return false };
        let Some(text) = rest.strip_prefix(b":") else { return rest.starts_with(b" TOTALS:") };
        if let Some(header) = Header::read(text) {
            self.headers[table as usize] = Some(header);
            self.first_header.get_or_insert(line.source);
            self.awaited[table as usize] = false;
            if self.awaited == [false; 2] {
                self.read_waiting(diag);
            }
            return true;
        }
        let has_header = self.headers[table as usize].is_some();
        if has_header && self.waiting.is_empty() {
            return self.read_row(table, text, line.source, diag);
        }
        self.awaited[table as usize] |= !has_header;
        self.waiting.push((table, text.to_vec(), line.source));
        self.waiting_bytes += line.text.len();
        if self.waiting_bytes > WAITING_BYTES {
            self.read_waiting(diag);
        }
        true
    }

    fn part_parser(&mut self) -> Option<&mut dyn PartParser> {
        self.checksum().map(|_| self as _)
    }

    fn finish(mut self, diag: &mut Diagnostics) -> Vec<Run> {
        self.read_waiting(diag);
        if let (true, Some(source)) = (self.heaps.is_empty(), self.first_header) {
            let mut run = FORMAT.new_run(source, diag);
            run.records_pauses = true;
            run.note(Topic::Pauses, "The table lists no collection yet.");
            return vec![run];
        }
        let [has_major, has_minor] = self.headers.map(|header| header.is_some());
        self.heaps.into_iter().map(|heap| heap.finish(has_minor, has_major)).collect()
    }
}

impl Resumable for Tables {
    fn run(&mut self) -> Option<&mut Run> {
        Some(&mut self.heaps.first_mut()?.run)
    }

    fn resume(&mut self, lines: Lines<'_>) {
        self.heaps.iter_mut().for_each(Heap::forget_work);
        read_silently(lines, |line, diag| self.line(line, diag));
    }

    fn checksum(&self) -> Option<u64> {
        let ([heap], []) = (&self.heaps[..], &self.waiting[..]) else { return None };
        let mut state = State::new(&heap.run);
        state.add(&self.headers);
        heap.describe(&mut state);
        Some(state.checksum())
    }
}

impl Tables {
    fn read_waiting(&mut self, diag: &mut Diagnostics) {
        (self.waiting_bytes, self.awaited) = (0, [false; 2]);
        for (table, text, source) in std::mem::take(&mut self.waiting) {
            self.read_row(table, &text, source, diag);
        }
    }

    fn read_row(
        &mut self,
        table: Table,
        text: &[u8],
        source: Source,
        diag: &mut Diagnostics,
    ) -> bool {
        if self.add_row(table, text, source, diag).is_some() || scan::contains(text, " TOTALS:") {
            return true;
        }
        let what = match self.headers[table as usize] {
            Some(_) => "a row does not fit its table's header, and was left out",
            None => "a row was left out because its table's header line is missing",
        };
        diag.warn_about(source, what, scan::text(text.trim_ascii()));
        false
    }

    fn add_row(
        &mut self,
        table: Table,
        text: &[u8],
        source: Source,
        diag: &mut Diagnostics,
    ) -> Option<()> {
        let row = Row::read(table, text)?;
        let columns = row.columns(self.headers[table as usize].as_ref()?, &mut self.cells)?;
        self.key.clear();
        [row.process.0, b" ", row.process.1].iter().for_each(|part| self.key.extend(*part));
        let known = self.positions.get(&self.key).copied();
        let position =
            known.filter(|&at| !self.heaps[at].has_restarted_at(&row)).unwrap_or_else(|| {
                self.positions.insert(self.key.clone(), self.heaps.len());
                self.heaps.push(Heap::new(FORMAT.new_run(source, diag), &row));
                self.heaps.len() - 1
            });
        self.heaps[position].add(table, &row, &columns, source)
    }
}
