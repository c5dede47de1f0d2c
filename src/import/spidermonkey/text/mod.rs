//! SpiderMonkey's `MOZ_GCTIMER` output, as `js/src/gc/Statistics.cpp` has printed it over the years.
//!
//! Today's form is read in `nested` and the one up to about Firefox 35 in `flat`. On standard
//! output those old versions printed only a cycle's total, mark and sweep time:
//!
//! ```text
//! 133.151000 98.328000 20.553000
//! ```
//!
//! No form lists minor GCs, gives the heap after a collection or names its process. A cycle that
//! starts before the previous one did, or while that one was running, begins a new run.

mod flat;
mod nested;
mod values;

use crate::accumulate::slices::Listing;
use crate::base::Nanos;
use crate::base::scan::{self, Scan};
use crate::import::part::{Resumable, State, read_silently};
use crate::import::{Format, Importer, Input, PartParser, importers};
use crate::input::{Line, Lines};
use crate::model::cycle::{Cycle, Reported};
use crate::model::phase_names::PhaseNames;
use crate::model::{Diagnostics, Note, PhaseTime, Run, Runtime, Source, Topic};
use flat::Flat;
use nested::Nested;
pub(super) use values::budget;

pub(crate) const FORMAT: Format = Format {
    id: "spidermonkey-text",
    runtime: Runtime::SpiderMonkey,
    title: "GC timer log",
    recording: "MOZ_GCTIMER=gc.log js app.js",
    input: Input::Lines { is_document: false, markers: &[OPENING, "---- Slice ", "000 "], detect },
    importers: importers::<TimerLog>,
};

const OPENING: &str = "GC(T+";

pub(super) const MAJOR_ONLY: &str = "Minor GCs are not listed, so pauses and MMU leave them out. \
    JS_GC_PROFILE=0 JS_GC_PROFILE_NURSERY=0 records both kinds.";

const UNNAMED_PROCESSES: &str = "This log names no process, so a new run begins wherever time \
    goes back. If several wrote at once, as in Firefox, their cycles are mixed.";

fn detect(line: &[u8]) -> bool {
    let text = line.trim_ascii();
    // A program's own three numbers are likely to be round, and measured times are not.
    let are_measured = |times: [Nanos; 3]| times.iter().any(|time| time.0 % 10_000 != 0);
    Opening::read(text).is_some()
        || nested::slice_number(text).is_some()
        || three_times(text).is_some_and(are_measured)
}

/// `GC(T+1.234s)` and what follows it.
struct Opening<'a> {
    /// Absent in `GC(T+?s)`, which stands for a run without a clock.
    start: Option<Nanos>,
    tick: Nanos,
    rest: &'a [u8],
}

impl<'a> Opening<'a> {
    fn read(text: &'a [u8]) -> Option<Self> {
        let mut scan = Scan(text);
        scan.expect(OPENING)?;
        let start = match scan.eat("?") {
            true => None,
            false if scan.eat("-") => Some(Nanos::ZERO - scan.decimal()?.of(Nanos::SECOND)?),
            false => Some(scan.decimal()?.of(Nanos::SECOND)?),
        };
        // The browser's console printed tenths of a second, with no unit.
        let tick = Nanos::from_millis(if scan.eat("s") { 1 } else { 100 });
        scan.expect(")")?;
        Some(Self { start, tick, rest: scan.0.trim_ascii() })
    }
}

/// Total, mark and sweep: whole microseconds, printed as milliseconds with six decimals.
fn three_times(text: &[u8]) -> Option<[Nanos; 3]> {
    let mut words = text.split(|&byte| byte == b' ');
    let mut time = || match words.next()? {
        word @ [.., b'.' | b',', _, _, _, b'0', b'0', b'0'] => values::bare_millis(word),
        _ => None,
    };
    let [total, mark, sweep] = [time()?, time()?, time()?];
    (words.next().is_none() && mark + sweep <= total).then_some([total, mark, sweep])
}

#[derive(Clone)]
enum Record {
    Nested(Nested),
    Flat(Flat),
}

#[derive(Clone)]
struct OpenRun {
    run: Run,
    names: PhaseNames,
    /// No later cycle of the same heap can start before this.
    not_before: Option<Nanos>,
    /// The start of the latest pause, as the run holds it.
    last_slice: Option<Nanos>,
    /// Where in the file the latest record began, and when. What it holds follows from those.
    opening: (u64, Option<Nanos>),
    /// Its records are flat, so `TOTALS` may close it.
    is_flat: bool,
}

#[derive(Clone, Default)]
struct TimerLog {
    ended: Vec<Run>,
    current: Option<OpenRun>,
    record: Option<Record>,
    /// Lines of three numbers, which count only in a file that has no other form.
    sums: Option<Run>,
    /// The previous line was `TOTALS`.
    in_process_totals: bool,
    /// Some run was told from the previous one by its times alone.
    has_gone_back: bool,
}

impl Importer for TimerLog {
    type Piece = Run;

    fn line(&mut self, line: &Line<'_>, diag: &mut Diagnostics) -> bool {
        let text = line.text.trim_ascii();
        if text.is_empty() {
            return self.record.is_some();
        }
        let is_in_record = match (&mut self.record, &mut self.current) {
            (Some(Record::Nested(record)), Some(open)) => record.line(line, &mut open.run, diag),
            (Some(Record::Flat(record)), Some(open)) => record.line(line, open, diag),
            _ => false,
        };
        is_in_record || self.line_between_records(text, line.source, diag)
    }

    fn part_parser(&mut self) -> Option<&mut dyn PartParser> {
        self.checksum().map(|_| self as _)
    }

    fn finish(mut self, diag: &mut Diagnostics) -> Vec<Run> {
        self.end_run(diag);
        self.ended.retain(|run| !run.cycles.is_empty());
        if self.ended.is_empty() {
            return self.sums.into_iter().collect();
        }
        if self.has_gone_back {
            self.ended.iter_mut().for_each(|run| run.note(Topic::Run, UNNAMED_PROCESSES));
        }
        self.ended
    }
}

impl Resumable for TimerLog {
    fn run(&mut self) -> Option<&mut Run> {
        Some(&mut self.current.as_mut()?.run)
    }

    fn resume(&mut self, lines: Lines<'_>) {
        self.record = None;
        read_silently(lines, |line, diag| self.line(line, diag));
    }

    fn checksum(&self) -> Option<u64> {
        let OpenRun { run, names: _, not_before, last_slice, opening, is_flat } =
            self.current.as_ref().filter(|_| self.ended.is_empty())?;
        let has_slices = self.record.as_ref().map(|record| match record {
            Record::Nested(record) => !record.listing.slices.is_empty(),
            Record::Flat(record) => !record.listing.slices.is_empty(),
        });
        // A record is long, so a part should not need the one before it too.
        let last_slice = last_slice.filter(|_| has_slices != Some(true));
        let mut state = State::new(run);
        state.add((not_before, last_slice, opening, is_flat, has_slices));
        Some(state.checksum())
    }
}

impl TimerLog {
    fn line_between_records(
        &mut self,
        text: &[u8],
        source: Source,
        diag: &mut Diagnostics,
    ) -> bool {
        let follows_totals = std::mem::take(&mut self.in_process_totals);
        // The program's own output may lack its line end.
        if let Some(at) = scan::find(text, OPENING) {
            return self.begin_record(&text[at..], source, diag);
        }
        if text == b"TOTALS" && self.current.as_ref().is_some_and(|open| open.is_flat) {
            self.end_run(diag);
            self.in_process_totals = true;
            return true;
        }
        if let Some(times) = three_times(text) {
            return self.add_sums(times, source, diag);
        }
        if nested::slice_number(text).is_some() || flat::looks_like_slice(text) {
            diag.warn(source, "a slice that belongs to no `GC(T+…)` line was left out");
        }
        (follows_totals && text.ends_with(b"ms")) || (text == b"-------" && self.current.is_none())
    }

    fn begin_record(&mut self, text: &[u8], source: Source, diag: &mut Diagnostics) -> bool {
        self.end_record(diag);
        let is_known = |opening: &Opening<'_>| {
            opening.rest.starts_with(b"=") || scan::contains(opening.rest, "Total Time: ")
        };
        let Some(opening) = Opening::read(text).filter(is_known) else {
            diag.warn_about(source, "a collection was not understood", scan::text(text));
            return false;
        };
        let not_before = self.current.as_ref().and_then(|open| open.not_before);
        if opening.start.zip(not_before).is_some_and(|(start, earliest)| start < earliest) {
            self.has_gone_back = true;
            self.end_run(diag);
        }
        let is_flat = !opening.rest.starts_with(b"=");
        let open = self.current.get_or_insert_with(|| OpenRun::new(diag, source, &opening));
        (open.not_before, open.is_flat) = (opening.start, is_flat);
        let start = opening.start.map(|start| open.after_last_slice(start));
        open.opening = (source.offset, start);
        let cycle = Cycle { start, is_partial: true, ..Cycle::default() };
        let listing = Listing { cycle, source, ..Listing::default() };
        self.record = Some(match is_flat {
            true => Record::Flat(Flat::new(listing, opening.rest)),
            false => Record::Nested(Nested::new(listing)),
        });
        true
    }

    fn end_record(&mut self, diag: &mut Diagnostics) {
        let (Some(record), Some(open)) = (self.record.take(), &mut self.current) else { return };
        let listing = match record {
            Record::Nested(record) => record.finish(&open.run),
            Record::Flat(record) => record.finish(),
        };
        if listing.cycle.is_partial {
            diag.warn(
                listing.source,
                "a cycle's record is incomplete; only its whole slices count",
            );
        }
        if !open.is_flat {
            let last_start = listing.slices.last().and_then(|slice| slice.start);
            open.not_before = open.not_before.max(last_start.map(|at| at - open.run.clock.tick));
        }
        listing.push_to(&mut open.run);
        if let Some(row) = open.run.pauses().len().checked_sub(1) {
            open.last_slice = open.run.pauses().start(row);
        }
    }

    fn end_run(&mut self, diag: &mut Diagnostics) {
        self.end_record(diag);
        self.ended.extend(self.current.take().map(|open| open.run));
    }

    fn add_sums(
        &mut self,
        [total, mark, sweep]: [Nanos; 3],
        source: Source,
        diag: &mut Diagnostics,
    ) -> bool {
        if self.current.is_some() || self.ended.last().is_some_and(|run| !run.cycles.is_empty()) {
            return false;
        }
        let run = self.sums.get_or_insert_with(|| {
            let mut run = FORMAT.new_run(source, diag);
            run.add_note(Note::mmu_bound(MAJOR_ONLY));
            run
        });
        let phase_time = |(name, duration)| PhaseTime {
            phase: run.phases.intern(None, name),
            duration,
            offset: None,
        };
        let totals = [("Mark", mark), ("Sweep", sweep)].map(phase_time).to_vec();
        let reported = Reported { total: Some(total), ..Reported::default() };
        let cycle = Cycle { reported, ..Cycle::default() };
        Listing { cycle, slices: Vec::new(), totals, source }.push_to(run);
        true
    }
}

impl OpenRun {
    fn new(diag: &mut Diagnostics, source: Source, opening: &Opening<'_>) -> Self {
        let mut run = FORMAT.new_run(source, diag);
        run.clock.tick = opening.tick;
        run.add_note(Note::mmu_bound(MAJOR_ONLY));
        run.note(Topic::Heap, "The heap is given only as it was before each major GC.");
        if opening.tick > Nanos::MILLISECOND {
            run.note(Topic::Run, "The start of a cycle is known only to a tenth of a second.");
        }
        Self {
            run,
            names: PhaseNames::default(),
            not_before: None,
            last_slice: None,
            opening: (0, None),
            is_flat: false,
        }
    }

    /// Rounding can put a cycle's start before the last slice of the previous one. The whole cycle
    /// then moves, which keeps the distances between its slices, and so its MMU.
    fn after_last_slice(&self, start: Nanos) -> Nanos {
        self.last_slice
            .filter(|&last| last - start <= self.run.clock.tick)
            .map_or(start, |last| last.max(start))
    }
}
