//! Follows the brackets of a log from line to line.

use super::details::{self, Row};
use super::header::Clue;
use super::jvm::{Beginning, Jvm};
use super::pause::{Kind, Pause};
use super::syntax::{self, Opening, Stamp};
use crate::base::scan::{self, Scan};
use crate::base::{Nanos, words};
use crate::input::Line;
use crate::model::{Diagnostics, Measure, Source, Space, Topic};

const CUT_RECORD: &str = "a pause was left out: its record is cut or not understood";
/// Records nest five deep at most.
const DEPTH: usize = 32;
/// Brackets that hold many lines, even in a log without stamps.
const LONG_BRACKETS: [&[u8]; 2] = [b"Class Histogram", b"Heap Dump"];

#[derive(Clone, Copy, Debug)]
pub(super) struct Bracket {
    /// Whose sizes stand directly in it.
    pub space: Option<Space>,
    /// The step of the pause that it is.
    pub step: Option<usize>,
    line: u64,
    /// Known to be the JVM's. Any other is forgotten when its line ends.
    pub is_sure: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Hash)]
pub(super) enum State {
    Idle,
    /// The first of the brackets is the pause's.
    InRecord,
    /// The record has ended, and details of the pause may follow.
    AfterRecord,
}

#[derive(Clone)]
pub(super) struct Reader {
    pub jvm: Jvm,
    pub earlier: Vec<Jvm>,
    pub state: State,
    pub pause: Pause,
    pub brackets: Vec<Bracket>,
    /// A young pause into whose record a whole remark was printed.
    pub suspended: Option<(Pause, Vec<Bracket>)>,
    /// What followed the last bracket on the previous line of the record.
    pub tail: Vec<u8>,
    /// The next `[Times` is that of a concurrent step.
    pub times_are_concurrent: bool,
    /// The next line on stopped threads repeats a pause.
    pub has_paused_since_stop: bool,
    /// Why Shenandoah said that it starts its next collection.
    pub trigger: Vec<u8>,
    /// The description of the heap that is being printed is that after a pause.
    pub is_in_heap_after: bool,
    /// The line being read, and whether any of it was the JVM's.
    pub source: Source,
    pub is_understood: bool,
}

impl Reader {
    pub fn new(origin: Source, diag: &mut Diagnostics) -> Self {
        Self {
            jvm: Jvm::new(Beginning::Unknown, origin, diag),
            earlier: Vec::new(),
            state: State::Idle,
            pause: Pause::new(),
            brackets: Vec::new(),
            suspended: None,
            tail: Vec::new(),
            times_are_concurrent: false,
            has_paused_since_stop: false,
            trigger: Vec::new(),
            is_in_heap_after: false,
            source: origin,
            is_understood: false,
        }
    }

    pub fn line(&mut self, line: &Line<'_>, diag: &mut Diagnostics) -> bool {
        (self.source, self.is_understood) = (line.source, false);
        if self.suspended.is_some() {
            self.resume_at(line.text, diag);
        }
        if self.read_g1_row(line.text) {
            return true;
        }
        let unwrapped = self.unwrapped(line.text);
        let mut scan = Scan(unwrapped.as_deref().unwrap_or(line.text));
        while let Some(at) = words::position(scan.0, |word| word.equal(b'[') | word.equal(b']')) {
            let (text, bracket) = (&scan.0[..at], scan.0[at]);
            scan.0 = &scan.0[at + 1..];
            self.read_text(text);
            match bracket {
                b'[' => self.open(text, &mut scan, diag),
                _ => self.close(text, diag),
            }
        }
        self.read_text(scan.0);
        if self.state == State::InRecord {
            scan.0.clone_into(&mut self.tail);
        }
        while self.brackets.last().is_some_and(|bracket| !bracket.is_sure) {
            self.pop(None);
        }
        self.read_line_end(line.text, scan.0, diag);
        self.is_understood
    }

    pub fn finish(mut self, diag: &mut Diagnostics) -> Vec<Jvm> {
        self.end_pause(diag);
        self.abandon_suspended(diag);
        self.jvm.close();
        self.earlier.push(self.jvm);
        self.earlier
    }

    /// Mail and trackers wrap lines at a space, which may be one on either side of a duration.
    fn unwrapped(&self, line: &[u8]) -> Option<Vec<u8>> {
        let tail = self.tail.trim_ascii_end();
        let is_wrapped = || {
            line.starts_with(b"secs]")
                || tail.ends_with(b",") && line.first().is_some_and(u8::is_ascii_digit)
        };
        (self.state == State::InRecord && is_wrapped()).then(|| [tail, line].join(&b' '))
    }

    /// Goes on with the suspended record, if `line` is the rest of one.
    fn resume_at(&mut self, line: &[u8], diag: &mut Diagnostics) {
        let is_rest =
            line.starts_with(b"Desired survivor") || matches!(line, [b':', b' ', b'0'..=b'9', ..]);
        if is_rest
            && self.state != State::InRecord
            && let Some(suspended) = self.suspended.take()
        {
            self.end_pause(diag);
            ((self.pause, self.brackets), self.state) = (suspended, State::InRecord);
        }
    }

    fn abandon_suspended(&mut self, diag: &mut Diagnostics) {
        if let Some((pause, _)) = self.suspended.take() {
            diag.warn(pause.event.source, CUT_RECORD);
        }
    }

    /// Most lines of a detailed G1 log are rows, which need no matching of brackets.
    fn read_g1_row(&mut self, line: &[u8]) -> bool {
        let mut scan = Scan(line);
        let indent = scan.spaces();
        if self.state != State::AfterRecord || !scan.eat("[") || scan.0.starts_with(b"Times") {
            return false;
        }
        let is_g1 = self.pause.kind.collector == Some(Clue::G1) || scan.0.starts_with(b"Eden");
        // The metaspace, or what another thread prints, may share the line.
        let is_alone = line.ends_with(b"]") && memchr::memchr(b'[', scan.0).is_none();
        if !is_g1 || (indent == 0 && Opening::read(&mut scan.clone(), false) != Opening::Other) {
            return false;
        }
        let Some(row) = details::read_row(scan, indent, &mut self.pause) else { return false };
        if row == Row::WorkerMean && !self.jvm.has_worker_means {
            self.jvm.has_worker_means = true;
            self.jvm.run.note(
                Topic::Phases,
                "The phases inside Parallel Time are means over the GC threads.",
            );
        }
        self.jvm.suggest(Some(Clue::G1));
        self.extend_pause();
        is_alone
    }

    /// The line is a part of the pause.
    pub fn extend_pause(&mut self) {
        self.pause.event.source = self.pause.event.source.through(self.source);
        self.is_understood = true;
    }

    fn read_text(&mut self, text: &[u8]) {
        let Some(space) = self.brackets.last().and_then(|bracket| bracket.space) else { return };
        if self.state == State::Idle || text.len() < 2 {
            return;
        }
        self.is_understood |= self.pause.read_text(text, space);
        if self.is_understood && space == Space::Heap && has_double_dash(text) {
            self.pause.mark_copy_failure();
        }
    }

    /// `before` leads up to a `[`, and `scan` is after it.
    fn open(&mut self, before: &[u8], scan: &mut Scan<'_>, diag: &mut Diagnostics) {
        let is_stamped = syntax::ends_with_stamp(before);
        match Opening::read(scan, is_stamped) {
            Opening::Pause(kind) => self.open_pause(kind, Stamp::ending(before), *scan, diag),
            Opening::Concurrent(collector) => {
                let Some(text) = scan.until("]") else { return scan.0 = &[] };
                self.jvm.clock.advance(Stamp::ending(before));
                // What a cycle frees is read from the pauses around it, so they must be in order.
                let frees = collector == Clue::SHENANDOAH || text.starts_with(b"sweep:");
                if frees && self.state == State::AfterRecord {
                    self.end_pause(diag);
                }
                self.jvm.add_concurrent(collector, text, self.source);
                self.times_are_concurrent = collector == Clue::CMS && !text.ends_with(b"-start");
            }
            Opening::Times => {
                let times = Scan(scan.take_while(|byte| byte != b']'));
                scan.eat("]");
                if !std::mem::take(&mut self.times_are_concurrent)
                    && self.state == State::AfterRecord
                    && self.pause.event.get(Measure::UserCpu).is_none()
                    && details::read_times(times, &mut self.pause.event).is_some()
                {
                    self.extend_pause();
                }
            }
            Opening::Generation(generation) if self.state == State::InRecord => {
                self.jvm.suggest(generation.collector);
                generation.kind.inspect(|&kind| self.pause.widen_to(kind));
                self.push(Some(generation.space), generation.name.as_bytes(), true);
            }
            Opening::Generation(generation) => {
                let trails = generation.space == Space::Metaspace && self.is_understood;
                return self.push(trails.then_some(Space::Metaspace), b"", is_stamped);
            }
            Opening::Other => return self.open_other(before, is_stamped, scan),
        }
        self.is_understood = true;
    }

    fn open_other(&mut self, before: &[u8], is_stamped: bool, scan: &mut Scan<'_>) {
        if scan.eat("G1Ergonomics ") {
            self.read_ergonomics(before, scan.take_while(|byte| byte != b']'));
            scan.eat("]");
        } else if !scan.0.starts_with(b"0x") {
            let name = syntax::label(&mut scan.clone());
            if name == b"YG occupancy" && self.state == State::InRecord {
                self.pause.widen_to(Kind::REMARK);
            }
            let is_sure = is_stamped || self.is_understood || LONG_BRACKETS.contains(&name);
            self.push(None, name, is_sure && !name.is_empty());
            self.is_understood |= is_stamped;
        }
    }

    fn open_pause(&mut self, kind: Kind, stamp: Stamp, rest: Scan<'_>, diag: &mut Diagnostics) {
        // A remark can begin with a whole scavenge, before JDK 8 with nothing to announce it.
        let may_nest =
            self.pause.kind == Kind::REMARK || self.pause.event.source.line == self.source.line;
        // JDK 5 puts that scavenge in a bracket of its own.
        let is_announced = |it: &Bracket| {
            self.pause.kind == Kind::REMARK && it.space.is_none() && it.line == self.source.line
        };
        let is_bare = self.brackets.iter().skip(1).all(is_announced)
            && self.pause.event.get(Measure::BEFORE).is_none();
        if self.state == State::InRecord && may_nest && is_bare && !self.jvm.is_restart(stamp) {
            return self.push(Some(Space::Heap), b"", true);
        }
        self.abandon_suspended(diag);
        let is_remark = || {
            ["[YG occupancy", "(CMS Final Remark)"].iter().any(|sign| scan::contains(rest.0, sign))
        };
        if self.state == State::InRecord && self.pause.kind == Kind::YOUNG && is_remark() {
            self.suspended = Some((self.pause.clone(), self.brackets.clone()));
            self.state = State::Idle;
        }
        self.end_pause(diag);
        self.stop_at(stamp, diag);
        self.pause.begin(kind, self.jvm.clock.now, self.source, rest);
        self.pause.event.set(Measure::Number, stamp.number);
        self.brackets.clear();
        self.push(Some(Space::Heap), b"", true);
        self.state = State::InRecord;
    }

    fn push(&mut self, space: Option<Space>, name: &[u8], is_sure: bool) {
        if self.brackets.len() == DEPTH {
            return;
        }
        let step = (self.state == State::InRecord).then(|| {
            self.pause.add_step(name, self.brackets.last().and_then(|parent| parent.step))
        });
        self.brackets.push(Bracket { space, step, line: self.source.line, is_sure });
    }

    fn pop(&mut self, duration: Option<Nanos>) {
        if let Some(Bracket { step: Some(step), .. }) = self.brackets.pop() {
            self.pause.end_step(step, duration);
        }
    }

    /// `text` leads up to a `]`.
    fn close(&mut self, text: &[u8], diag: &mut Diagnostics) {
        // Only Shenandoah counts in milliseconds; otherwise that is a row, or the program's output.
        let takes_millis = self.pause.kind.collector == Some(Clue::SHENANDOAH);
        let duration =
            syntax::closing_duration(text).filter(|_| takes_millis || text.ends_with(b" secs"));
        let is_outermost = self.state == State::InRecord && self.brackets.len() == 1;
        match (duration, self.brackets.last()) {
            (Some(duration), _) if is_outermost => self.close_pause(duration),
            (None, _) if is_outermost && text.ends_with(b", start") => {
                self.jvm.announces_steps = true;
                self.state = State::Idle;
                self.brackets.clear();
            }
            (Some(_), Some(bracket)) => {
                self.is_understood |= bracket.is_sure;
                self.pop(duration);
            }
            (None, Some(bracket))
                if !is_outermost
                    && (bracket.line == self.source.line
                        || bracket.space.is_some() && ends_with_sizes(text)) =>
            {
                self.pop(None)
            }
            (Some(_), None) if text.ends_with(b" secs") => {
                self.end_pause(diag);
                self.has_paused_since_stop = true;
                diag.warn(
                    self.source,
                    "a pause was left out: its start is missing or not understood",
                );
            }
            _ => {}
        }
    }

    fn close_pause(&mut self, duration: Nanos) {
        let event = &mut self.pause.event;
        event.duration = duration;
        if self.pause.kind.collector == Some(Clue::SHENANDOAH) {
            if self.jvm.announces_steps {
                event.start = event.start.map(|end| end - duration);
            }
            self.pause.set_cause(&self.trigger);
            self.trigger.clear();
        }
        self.extend_pause();
        self.brackets.clear();
        (self.state, self.has_paused_since_stop) = (State::AfterRecord, true);
        self.times_are_concurrent = false;
    }

    /// Nothing more of the current pause will come.
    pub fn end_pause(&mut self, diag: &mut Diagnostics) {
        match std::mem::replace(&mut self.state, State::Idle) {
            State::Idle => return,
            State::InRecord => {
                self.has_paused_since_stop = true;
                diag.warn(self.pause.event.source, CUT_RECORD);
            }
            State::AfterRecord => self.jvm.add_pause(&mut self.pause),
        }
        self.brackets.clear();
    }

    /// Moves the clock to a stop of the world, in a new JVM if the stamp says so.
    pub fn stop_at(&mut self, stamp: Stamp, diag: &mut Diagnostics) -> Option<Nanos> {
        let gains_clock = stamp.has_time() && self.jvm.clock.now.is_none() && self.jvm.has_events();
        if gains_clock && self.jvm.run.pauses().len() == 1 {
            diag.warn(
                self.jvm.run.pauses().source(0),
                "a pause was left out: its timestamp is cut off",
            );
            self.jvm = Jvm::new(Beginning::Unknown, self.jvm.run.origin, diag);
        } else if gains_clock || self.jvm.is_restart(stamp) {
            self.begin_jvm(Beginning::Jump, diag);
        }
        self.jvm.clock.stop_at(stamp)
    }

    pub fn begin_jvm(&mut self, beginning: Beginning, diag: &mut Diagnostics) {
        self.end_pause(diag);
        self.abandon_suspended(diag);
        self.has_paused_since_stop = false;
        if self.jvm.has_events() || self.jvm.run.metadata.version.is_some() {
            self.jvm.close();
            self.earlier
                .push(std::mem::replace(&mut self.jvm, Jvm::new(beginning, self.source, diag)));
        }
        self.jvm.beginning = beginning;
    }
}

fn ends_with_sizes(text: &[u8]) -> bool {
    text.ends_with(b"K)") && scan::contains(text, "->")
}

/// Exactly two dashes, unlike the rules in tables of statistics.
fn has_double_dash(text: &[u8]) -> bool {
    scan::contains(text, "--") && !scan::contains(text, "---")
}
