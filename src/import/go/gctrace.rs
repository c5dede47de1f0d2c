//! What Go prints with `GODEBUG=gctrace=1`; the `runtime` package documents it.
//!
//! ```text
//! gc 3 @0.244s 17%: 3.4+101+6.6 ms clock, 6.9+3.6/45/37+13 ms cpu, 20->24->21 MB, 24 MB goal, 2 P
//! ```
//!
//! A line is one cycle, and `@` its start. The first and last `clock` figures are pauses; what lies
//! between is concurrent. Figures are truncated, and sizes are whole MiB. Assists have no times.
//! There is no process id, so a cycle that does not follow the previous one starts a new run.

use crate::base::Nanos;
use crate::base::order::Order;
use crate::base::scan::{self, Scan};
use crate::base::wire::{Decode, Encode};
use crate::import::join::{self, Chain, Folders, Join, Link};
use crate::import::meaning::OUT_OF_MEMORY;
use crate::import::part::{Resumable, State, read_silently};
use crate::import::{Format, Importer, Input, PartParser, importers};
use crate::input::{Line, Lines};
use crate::model::{
    Class, ClassId, Diagnostics, Event, Measure, Note, Run, Runtime, Scope, Source, Topic, TrackId,
    limits,
};

pub(crate) const FORMAT: Format = Format {
    id: "go-gctrace",
    runtime: Runtime::Go,
    title: "GC trace",
    recording: "GODEBUG=gctrace=1 ./program 2> gc.log",
    input: Input::Lines {
        is_document: false,
        markers: &[CLOCK],
        detect: |line| {
            let scan = &mut Scan(line.trim_ascii_start());
            read_heading(scan).and_then(|heading| Cycle::read(heading, scan)).is_some()
        },
    },
    importers: importers::<GoTrace>,
};

const CLOCK: &str = " ms clock";
const OTHER_RUNTIME_LINES: [&str; 3] = ["scvg", "scav ", "pacer: "];

#[derive(Clone, Copy, Hash, Encode, Decode)]
struct Cycle {
    number: i64,
    start: Nanos,
    sweep_termination: Nanos,
    mark: Nanos,
    mark_termination: Nanos,
}

impl Cycle {
    /// Reads from the heading's end to that of the `clock` figures.
    fn read((number, start): Heading, scan: &mut Scan<'_>) -> Option<Self> {
        scan.take_while(|byte| byte != b':' && byte != b'@');
        scan.expect(": ")?;
        let sweep_termination = millis(scan)?;
        let (mut mark, mut last, mut figures) = (Nanos::ZERO, Nanos::ZERO, 1);
        while scan.eat("+") {
            mark += last;
            last = millis(scan)?;
            figures += 1;
        }
        scan.expect(CLOCK)?;
        // Go 1.5 splits the concurrent part in three.
        matches!(figures, 3 | 5).then_some(Self {
            number,
            start,
            sweep_termination,
            mark,
            mark_termination: last,
        })
    }
}

/// A cycle's number and its start.
type Heading = (i64, Nanos);

/// `gc 3 @0.244s`
fn read_heading(scan: &mut Scan<'_>) -> Option<Heading> {
    scan.expect("gc ")?;
    let number = scan.integer()?;
    scan.expect(" @")?;
    let start = scan.decimal()?.of(Nanos::SECOND)?;
    scan.eat("s").then_some((number, start))
}

/// With the rest of the line. The program may have left text before it.
fn find_heading(line: &[u8]) -> Option<(Heading, Scan<'_>)> {
    let read = |mut scan| Some((read_heading(&mut scan)?, scan));
    read(Scan(line)).or_else(|| {
        let before = &line[..memchr::memrchr(b'@', line)?];
        memchr::memchr_iter(b'g', before).find_map(|at| read(Scan(&line[at..])))
    })
}

fn is_out_of_memory(line: &[u8]) -> bool {
    let mut scan = Scan(line.trim_ascii_start());
    let (is_fatal, is_runtime) = (scan.eat("fatal error: "), scan.eat("runtime: "));
    (is_fatal || is_runtime) && scan.eat("out of memory")
        || is_fatal && is_runtime && scan.eat("cannot allocate memory")
}

fn millis(scan: &mut Scan<'_>) -> Option<Nanos> {
    scan.decimal()?.of(Nanos::MILLISECOND)
}

/// With `GOGC=off` the goal is absurdly large, which gives `None`.
fn bytes(mebibytes: i64) -> Option<i64> {
    mebibytes.checked_mul(1 << 20).filter(|bytes| limits::MEASURES.contains(bytes))
}

/// Reads what follows the `clock` figures. A figure counts only once its unit has been seen.
fn read_measures(scan: &mut Scan<'_>, event: &mut Event) -> Option<()> {
    scan.expect(", ")?;
    let mut assist = millis(scan)?;
    while scan.eat("+") {
        assist = millis(scan)?;
    }
    let mut next = || scan.expect("/").and_then(|()| millis(scan));
    let (background, idle) = (next()?, next()?);
    scan.take_while(|byte| byte != b' ');
    scan.expect(" ms cpu, ")?;
    event.add(Measure::AssistCpu, assist.0);
    event.add(Measure::BackgroundCpu, background.0);
    event.add(Measure::IdleCpu, idle.0);

    let mut size = |unit| scan.integer().filter(|_| scan.eat(unit));
    let [before, marked, live] = [size("->")?, size("->")?, size(" MB")?];
    event.add(Measure::BEFORE, bytes(before));
    event.add(Measure::Peak, bytes(before.max(marked).max(live)));
    event.add(Measure::AFTER, bytes(live));

    loop {
        scan.expect(", ")?;
        let value = scan.integer()?;
        if scan.eat(" P") {
            event.add(Measure::Workers, value);
            return Some(());
        } else if scan.eat(" MB goal") {
            event.set(Measure::Goal, bytes(value));
        } else if scan.eat(" MB stacks") {
            event.set(Measure::Stacks, bytes(value));
        }
        scan.take_while(|byte| byte != b',');
    }
}

#[derive(Clone, Copy)]
enum Cause {
    HeapGrowth,
    Forced,
    Periodic,
}

#[derive(Clone, Encode, Decode)]
struct Process {
    run: Run,
    first: Cycle,
    last: Cycle,
    /// For each cause, the classes of a cycle's three steps and of the whole.
    classes: [Option<[ClassId; 4]>; 3],
    has_crashed: bool,
}

impl Process {
    fn new(first: Cycle, origin: Source, diag: &mut Diagnostics) -> Self {
        let mut run = FORMAT.new_run(origin, diag);
        run.clock.tick = Nanos::MILLISECOND;
        run.metadata.from_process_start = first.number == 1;
        if run.metadata.from_process_start {
            run.observe(Nanos::ZERO);
        }
        run.add_note(Note::mmu_bound("MMU is an upper bound: goroutines also lose time to mark assists, and the trace does not say when."));
        run.note(
            Topic::Pauses,
            "Go truncates the times that it prints, so pauses can be a few percent longer.",
        );
        run.note(
            Topic::Heap,
            "Sizes are whole MiB, rounded down. The size after a cycle is what it marked live.",
        );
        Self { run, first, last: first, classes: [None; 3], has_crashed: false }
    }

    /// The runtime says it in two lines, which are one crash.
    fn run_out_of_memory(&mut self, source: Source) {
        if !std::mem::replace(&mut self.has_crashed, true) {
            let cause = Some("fatal error: out of memory".to_owned());
            let class = Class { cause, ..Class::new(OUT_OF_MEMORY, Scope::None) };
            let (class, end) =
                (self.run.classes.intern(class), self.run.clock.span.map(|it| it.end));
            self.run.push(TrackId::Notices, &Event::new(end, Nanos::ZERO, class, source));
        }
    }

    fn classes(&mut self, cause: Cause) -> [ClassId; 4] {
        let Run { classes, phases, .. } = &mut self.run;
        *self.classes[cause as usize].get_or_insert_with(|| {
            let cause = match cause {
                Cause::HeapGrowth => None,
                Cause::Forced => Some("forced".to_owned()),
                Cause::Periodic => Some("periodic".to_owned()),
            };
            [
                ("Sweep termination", Scope::Step, Some(phases.intern(None, "sweep termination"))),
                (
                    "Concurrent mark",
                    Scope::Step,
                    Some(phases.intern_outside_pauses(None, "concurrent mark")),
                ),
                ("Mark termination", Scope::Step, Some(phases.intern(None, "mark termination"))),
                ("Cycle", Scope::Major, None),
            ]
            .map(|(kind, scope, phase)| {
                classes.intern(Class { cause: cause.clone(), phase, ..Class::new(kind, scope) })
            })
        })
    }

    /// `event` brings the cycle's source and measures.
    fn add(&mut self, cycle: Cycle, cause: Cause, event: &mut Event) {
        let [first, mark, second, whole] = self.classes(cause);
        let steps = [
            (TrackId::Pauses, first, cycle.sweep_termination),
            (TrackId::Concurrent, mark, cycle.mark),
            (TrackId::Pauses, second, cycle.mark_termination),
        ];
        let processors = event.get(Measure::Workers).and_then(|count| count.try_into().ok());
        self.run.metadata.cpus = processors.or(self.run.metadata.cpus);
        event.add(Measure::Number, cycle.number);
        (event.start, event.class) = (Some(cycle.start), whole);
        event.duration = steps.iter().map(|&(_, _, duration)| duration).sum();
        self.run.push(TrackId::Heap, event);

        event.clear();
        event.add(Measure::Number, cycle.number);
        let mut start = cycle.start;
        for (track, class, duration) in steps {
            (event.start, event.duration, event.class) = (Some(start), duration, class);
            self.run.push(track, event);
            start += duration;
        }
        self.last = cycle;
    }
}

impl Join for Process {
    fn join(mut pieces: Vec<Self>, folders: &Folders<'_>, diag: &mut Diagnostics) -> Vec<Run> {
        pieces.order_by_key(|piece| piece.first.number);
        join::rotated::<Self>(pieces, |piece| piece.run.origin, folders, diag)
    }
}

/// A file goes on from another only with the very next cycle, since nothing names the process.
impl Chain for Process {
    type Piece = Self;

    fn new(first: Self) -> Self {
        first
    }

    fn link(&self, next: &Self) -> Option<(Link, Option<Nanos>)> {
        let silence = next.first.start - self.last.start;
        let goes_on = next.first.number - 1 == self.last.number
            && silence >= Nanos::ZERO
            && self.run.origin.file != next.run.origin.file
            && !self.has_crashed;
        goes_on.then_some((Link::Adjacent, Some(silence)))
    }

    fn add(&mut self, next: Self, _: Link, _: &mut Diagnostics) {
        self.run.append_events(&next.run, Nanos::ZERO);
        self.run.metadata.cpus = next.run.metadata.cpus.or(self.run.metadata.cpus);
        (self.last, self.has_crashed) = (next.last, next.has_crashed);
    }

    fn into_run(self) -> Run {
        self.run
    }
}

#[derive(Clone, Default)]
struct GoTrace {
    processes: Vec<Process>,
    /// The runtime has announced the cycle that it runs every two minutes.
    next_is_periodic: bool,
    event: Event,
}

impl GoTrace {
    fn add(&mut self, cycle: Cycle, mut rest: Scan<'_>, source: Source, diag: &mut Diagnostics) {
        self.event.clear();
        self.event.source = source;
        if read_measures(&mut rest, &mut self.event).is_none() {
            diag.warn(source, "a cycle's line is cut or torn, so only its first figures count");
        }
        let cause = match std::mem::take(&mut self.next_is_periodic) {
            true => Cause::Periodic,
            false if rest.eat(" (forced)") => Cause::Forced,
            false => Cause::HeapGrowth,
        };
        let goes_on = |process: &Process| {
            !process.has_crashed
                && cycle.number > process.last.number
                && cycle.start >= process.last.start
        };
        if !self.processes.last().is_some_and(goes_on) {
            self.processes.push(Process::new(cycle, source, diag));
        }
        if let Some(process) = self.processes.last_mut() {
            process.add(cycle, cause, &mut self.event);
        }
    }
}

impl Importer for GoTrace {
    type Piece = Process;

    fn line(&mut self, line: &Line<'_>, diag: &mut Diagnostics) -> bool {
        // Most of a program's own lines have neither.
        let may_be_cycle = memchr::memchr2(b'@', b'+', line.text).is_some();
        let heading = may_be_cycle.then(|| find_heading(line.text)).flatten();
        if let Some((heading, mut scan)) = heading
            && let Some(cycle) = Cycle::read(heading, &mut scan)
        {
            self.add(cycle, scan, line.source, diag);
            return true;
        }
        if heading.is_some()
            || may_be_cycle
                && ["+", "clock,", "cpu,"].iter().all(|it| scan::contains(line.text, it))
        {
            diag.warn_about(line.source, "a cycle was not understood", scan::text(line.text));
            return false;
        }
        if is_out_of_memory(line.text)
            && let Some(process) = self.processes.last_mut()
        {
            process.run_out_of_memory(line.source);
            return true;
        }
        let announces_periodic = line.text == b"GC forced";
        self.next_is_periodic |= announces_periodic;
        announces_periodic || OTHER_RUNTIME_LINES.iter().any(|start| Scan(line.text).eat(start))
    }

    fn part_parser(&mut self) -> Option<&mut dyn PartParser> {
        self.checksum().map(|_| self as _)
    }

    fn finish(self, _: &mut Diagnostics) -> Vec<Process> {
        self.processes
    }
}

impl Resumable for GoTrace {
    fn run(&mut self) -> Option<&mut Run> {
        Some(&mut self.processes.last_mut()?.run)
    }

    fn resume(&mut self, lines: Lines<'_>) {
        read_silently(lines, |line, diag| self.line(line, diag));
    }

    fn checksum(&self) -> Option<u64> {
        let [process @ Process { has_crashed: false, .. }] = &self.processes[..] else {
            return None;
        };
        let mut state = State::new(&process.run);
        state.add((process.last, self.next_is_periodic));
        Some(state.checksum())
    }
}
