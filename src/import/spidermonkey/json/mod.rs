//! SpiderMonkey's statistics as JSON, from `Statistics::formatJSON`: one object for each cycle.
//!
//! ```text
//! {"timestamp": 1400597228911661, "total_time": 3.1, "mmu_20ms": 84, "mmu_50ms": 93,
//!  "slices": [{"slice": 0, "pause": 3.1, "start_timestamp": 1400597228818315,
//!  "end_timestamp": 1400597228821470, "times": {"mark": 1.1}}], "totals": {"mark": 1.1}}
//! ```
//!
//! Decimals are truncated, so a slice is timed by its two timestamps. Minor GCs are not listed,
//! and no process is named: time going back begins a new run.

pub(super) mod timings;

use crate::accumulate::slices::{Listing, Slice};
use crate::base::scan::{self, contains};
use crate::base::{Nanos, WallClock};
use crate::import::part::{Resumable, State, read_silently};
use crate::import::spidermonkey::text::MAJOR_ONLY;
use crate::import::{Format, Importer, Input, PartParser, importers};
use crate::input::json::{JsonWalker, Step, Visit, Visitor};
use crate::input::{Line, Lines};
use crate::model::phase_names::PhaseNames;
use crate::model::{Diagnostics, Note, Run, Runtime, Source};
use timings::{CycleJson, SliceJson};

pub(crate) const FORMAT: Format = Format {
    id: "spidermonkey-json",
    runtime: Runtime::SpiderMonkey,
    title: "GC statistics as JSON",
    recording: "Save each garbage-collection-statistics notification as one line",
    input: Input::Lines { is_document: true, markers: &[TOTAL_TIME, MMU], detect },
    importers: importers::<Statistics>,
};

const TOTAL_TIME: &str = r#""total_time""#;
const MMU: &str = r#""mmu_50ms""#;
/// A timestamp past this, which is in 1990, counts from 1970 and not from the process's start.
const EARLIEST_DATE: Nanos = Nanos::from_secs(20 * 365 * 86_400);

fn detect(line: &[u8]) -> bool {
    matches!(line.trim_ascii_start(), [b'{' | b'[' | b'"', ..])
        && looks_like_cycle(line)
        && !contains(line, r#""GCMajor""#)
}

fn looks_like_cycle(text: &[u8]) -> bool {
    contains(text, MMU)
        || [TOTAL_TIME, r#""slices""#, r#""totals""#].iter().all(|key| contains(text, key))
}

#[derive(Clone, Default)]
struct Statistics {
    walker: JsonWalker,
    cycles: Cycles,
    /// The first line of the document that the walker is in.
    document: Source,
    /// The previous piece did not end its line.
    in_line: bool,
}

const CUT: &str = "a cycle's JSON is cut short, and was left out";

impl Importer for Statistics {
    type Piece = Run;

    fn line(&mut self, line: &Line<'_>, diag: &mut Diagnostics) -> bool {
        let starts_line = !std::mem::replace(&mut self.in_line, line.continues);
        let starts_cycle = starts_line && line.text.starts_with(b"{\"");
        if starts_cycle && self.walker.is_inside_document() && !self.cycles.in_list {
            diag.warn(self.document, CUT);
            self.walker = JsonWalker::default();
        }
        if !self.walker.is_inside_document() {
            let text = line.text.trim_ascii();
            if !matches!(text, [b'{' | b'['] | [b'{', b'"' | b' ', ..] | [b'[', b'{', ..]) {
                if contains(text, r#""start_timestamp""#) {
                    diag.warn(line.source, CUT);
                }
                return false;
            }
            self.document = line.source;
        }
        let mut reader = Reader { cycles: &mut self.cycles, diag, has_read: false };
        if let Err(limit) = self.walker.push(line, &mut reader) {
            reader.diag.refuse(line.source, limit);
        }
        reader.has_read || self.walker.is_inside_document()
    }

    fn part_parser(&mut self) -> Option<&mut dyn PartParser> {
        self.checksum().map(|_| self as _)
    }

    fn finish(mut self, diag: &mut Diagnostics) -> Vec<Run> {
        if self.walker.is_inside_document() {
            diag.warn(self.document, CUT);
        }
        self.cycles.end_run();
        self.cycles.ended
    }
}

impl Resumable for Statistics {
    fn run(&mut self) -> Option<&mut Run> {
        Some(&mut self.cycles.current.as_mut()?.run)
    }

    fn resume(&mut self, lines: Lines<'_>) {
        read_silently(lines, |line, diag| self.line(line, diag));
    }

    fn checksum(&self) -> Option<u64> {
        let is_between_lines = !self.in_line && !self.walker.is_inside_document();
        let OpenRun { run, names: _, number, zero, latest } = self
            .cycles
            .current
            .as_ref()
            .filter(|_| is_between_lines && self.cycles.ended.is_empty())?;
        let mut state = State::new(run);
        state.add((number, zero, latest));
        Some(state.checksum())
    }
}

struct Reader<'a> {
    cycles: &'a mut Cycles,
    diag: &'a mut Diagnostics,
    has_read: bool,
}

impl Visitor for Reader<'_> {
    fn begin(&mut self, path: &[Step], first: u8) -> Visit {
        self.cycles.in_list = !path.is_empty() || first == b'[';
        match first {
            b'[' if path.is_empty() => Visit::Enter,
            b'{' => Visit::Take,
            _ => Visit::Skip,
        }
    }

    fn take(&mut self, _path: &[Step], json: &[u8], source: Source) {
        let text = scan::text(json);
        let cycle = serde_json::from_str(&text).ok();
        let added = cycle.and_then(|cycle| self.cycles.add(cycle, source, self.diag));
        self.has_read |= added.is_some();
        if added.is_none() && (looks_like_cycle(json) || contains(json, r#""start_timestamp""#)) {
            self.diag.warn(source, "a cycle's JSON was not understood");
        }
    }
}

#[derive(Clone, Default)]
struct Cycles {
    ended: Vec<Run>,
    current: Option<OpenRun>,
    /// The document is an array of cycles.
    in_list: bool,
}

#[derive(Clone)]
struct OpenRun {
    run: Run,
    names: PhaseNames,
    number: Option<u64>,
    /// The timestamp of the run's moment zero, and that of its latest cycle.
    zero: Nanos,
    latest: Option<Nanos>,
}

impl Cycles {
    fn add(
        &mut self,
        mut json: CycleJson<'_>,
        source: Source,
        diag: &mut Diagnostics,
    ) -> Option<()> {
        json.total_time?;
        let slices = json.slices_list.list.take().or(json.slices.list.take())?;
        let times: Vec<_> = slices.iter().map(start_and_duration).collect::<Option<_>>()?;
        let open =
            self.run_for(json.run, times.first().and_then(|(start, _)| *start), source, diag);

        let totals = json.totals(&mut open.names, &mut open.run.phases);
        let mut listing = Listing { cycle: json.cycle(), slices: Vec::new(), totals, source };
        for (position, (slice, (start, duration))) in (0..).zip(slices.into_iter().zip(times)) {
            let (number, start) = (slice.slice.unwrap_or(position), start.map(|at| at - open.zero));
            let slice = slice.into_slice(&mut open.names, &mut open.run.phases);
            listing.slices.push(Slice { number, start, duration, source, ..slice });
        }
        // Timestamps are finer than the cycle's own figures, which are needed only for hidden slices.
        if listing
            .slices
            .last()
            .is_some_and(|last| last.number as usize == listing.slices.len() - 1)
        {
            (listing.cycle.reported.total, listing.cycle.reported.longest) = (None, None);
        }
        listing.push_to(&mut open.run);
        Some(())
    }

    fn run_for(
        &mut self,
        number: Option<u64>,
        start: Option<Nanos>,
        source: Source,
        diag: &mut Diagnostics,
    ) -> &mut OpenRun {
        if self.current.as_ref().is_some_and(|open| open.number != number || start < open.latest) {
            self.end_run();
        }
        let open = self.current.get_or_insert_with(|| {
            let mut run = FORMAT.new_run(source, diag);
            let date = start.filter(|&start| start > EARLIEST_DATE);
            run.clock.wall = date.map(|zero| WallClock { zero, utc_offset_minutes: Some(0) });
            run.add_note(Note::mmu_bound(MAJOR_ONLY));
            let (names, zero) = (PhaseNames::default(), date.unwrap_or_default());
            OpenRun { run, names, number, zero, latest: None }
        });
        open.latest = start;
        open
    }

    fn end_run(&mut self) {
        self.ended.extend(self.current.take().map(|open| open.run));
    }
}

fn start_and_duration(slice: &SliceJson<'_>) -> Option<(Option<Nanos>, Nanos)> {
    let micros = |stamp: f64| Nanos::from_micros(stamp as i64);
    Some(match (slice.start_timestamp, slice.end_timestamp) {
        (Some(start), Some(end)) => (Some(micros(start)), micros(end) - micros(start)),
        // Later versions give the start alone, in seconds of uptime.
        (seconds, _) => {
            (seconds.map(|start| micros((start * 1e6).round())), timings::time(slice.pause)?)
        }
    })
}
