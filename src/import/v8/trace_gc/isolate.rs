//! Builds the run of one isolate.

use super::collection::{Collection, Words};
use super::name_value::{MAX_PHASES, PhaseKeys};
use super::record::IsolateId;
use crate::base::wire::{Decode, Encode};
use crate::base::{Interval, Nanos};
use crate::import::join::{Chain, Link};
use crate::import::meaning::OUT_OF_MEMORY;
use crate::import::part::State;
use crate::model::{
    Class, ClassId, Diagnostics, Event, Measure, Note, Run, Scope, Source, Topic, TrackId,
};
use foldhash::HashMap;

/// A log whose first collection comes this early, on a heap this small, shows the program's start.
const START_UP: Nanos = Nanos::from_secs(30);
const START_UP_BYTES: i64 = 12 << 20;

#[derive(Clone, Encode, Decode)]
pub(super) struct Isolate {
    pub id: IsolateId,
    pub run: Run,
    /// When the last collection outside a crash report ended.
    logged_until: Option<Nanos>,
    /// The collections that a crash report gave first. Standard error can overtake standard
    /// output, so their own lines may still come.
    reported: Vec<(Nanos, Nanos)>,
    /// What it said as it ran out of memory, and where. The notice goes after its last collection.
    crash: Option<(String, Source)>,
    classes: HashMap<Vec<u8>, ClassId>,
    phase_keys: PhaseKeys,
    /// Scratch.
    class_key: Vec<u8>,
    event: Event,
}

impl Isolate {
    pub fn new(id: IsolateId, mut run: Run) -> Self {
        run.clock.tick = Nanos::MILLISECOND;
        run.process = id.process();
        Self {
            id,
            run,
            logged_until: None,
            reported: Vec::new(),
            crash: None,
            classes: HashMap::default(),
            phase_keys: PhaseKeys::default(),
            class_key: Vec::new(),
            event: Event::default(),
        }
    }

    pub fn span(&self) -> Interval {
        self.run.clock.span.unwrap_or_default()
    }

    /// False when a collection at `moment` must be that of a new process with the same id.
    pub fn lives_at(&self, moment: Nanos, in_crash_report: bool) -> bool {
        match (in_crash_report, self.logged_until) {
            (true, _) => self.crash.is_none(),
            (false, Some(until)) => moment >= until,
            (false, None) => true,
        }
    }

    pub fn add(&mut self, read: &Collection<'_>, end: Nanos, in_crash_report: bool, at: Source) {
        let is_repeat = self.reported.contains(&(end, read.pause))
            || (in_crash_report && Some(end) <= self.logged_until);
        if !in_crash_report {
            self.logged_until = Some(end);
        } else if !is_repeat && self.reported.len() < super::CRASH_REPORT_LINES as usize {
            self.reported.push((end, read.pause));
        }
        if !is_repeat {
            self.push(read, end, at);
        }
    }

    fn push(&mut self, read: &Collection<'_>, end: Nanos, source: Source) {
        if !self.run.records_pauses {
            let is_small = read.before_bytes.is_some_and(|bytes| bytes <= START_UP_BYTES);
            self.run.metadata.from_process_start = is_small && end <= START_UP;
        }
        let class = self.class(&read.words);
        let event = &mut self.event;
        event.clear();
        (event.start, event.duration) = (Some(end - read.pause), read.pause);
        (event.class, event.source) = (class, source);
        let nanos = |time: Option<Nanos>| time.map(|time| time.0);
        event.set(Measure::BEFORE, read.before_bytes);
        event.set(Measure::AFTER, read.after_bytes);
        event.set(Measure::CAPACITY, read.committed_bytes);
        event.set(Measure::Allocated, read.allocated_bytes);
        event.set(Measure::Promoted, read.promoted_bytes);
        event.set(Measure::TimeToStop, nanos(read.time_to_stop));
        let scope = self.run.classes[class].scope;
        if scope == Scope::Major {
            event.set(Measure::MarkingSteps, nanos(read.marking_steps));
            event.set(Measure::LongestStep, nanos(read.longest_step));
        }
        // A young collection only repeats the share of the last full one.
        if scope != Scope::Young {
            event.set(Measure::MutatorShare, read.mutator_millionths);
        }
        if let Some(pairs) = read.pairs {
            self.phase_keys.add_phases(pairs, &mut self.run.phases, event);
        }
        self.run.push(TrackId::Pauses, event);
    }

    fn class(&mut self, words: &Words<'_>) -> ClassId {
        words.write_key(&mut self.class_key);
        if let Some(&id) = self.classes.get(&self.class_key) {
            return id;
        }
        let id = self.run.classes.intern(words.class());
        if !self.run.classes.overflowed() {
            self.classes.insert(self.class_key.clone(), id);
        }
        id
    }

    pub fn run_out_of_memory(&mut self, crash: (String, Source)) {
        self.crash.get_or_insert(crash);
    }

    /// Absent once it has crashed, or where a part and the run together might have too many phases.
    pub fn checksum(&self) -> Option<u64> {
        let mut state = State::new(&self.run);
        state.add((self.id, self.logged_until));
        let has_room = self.run.phases.all().len() < MAX_PHASES / 2;
        (self.crash.is_none() && has_room).then(|| state.checksum())
    }

    pub fn origin(&self) -> Source {
        self.run.origin
    }
}

/// The pieces of a rotated log follow one another on the clock of one isolate.
impl Chain for Isolate {
    type Piece = Self;

    fn new(first: Self) -> Self {
        first
    }

    fn link(&self, later: &Self) -> Option<(Link, Option<Nanos>)> {
        let goes_on = self.id == later.id
            && self.run.origin.file != later.run.origin.file
            && self.crash.is_none()
            && self.span().end <= later.span().start + self.run.clock.tick;
        // Addresses are random, where pids in containers are all alike.
        goes_on.then_some((Link::Later { is_proven: self.run.process.thread.is_some() }, None))
    }

    fn add(&mut self, later: Self, _: Link, _: &mut Diagnostics) {
        self.run.append_events(&later.run, Nanos::ZERO);
        self.logged_until = self.logged_until.max(later.logged_until);
        self.crash = later.crash;
    }

    fn into_run(mut self) -> Run {
        let (end, run) = (self.span().end, &mut self.run);
        if let Some((words, source)) = self.crash {
            let class = Class { cause: Some(words), ..Class::new(OUT_OF_MEMORY, Scope::None) };
            let class = run.classes.intern(class);
            run.push(TrackId::Notices, &Event::new(Some(end), Nanos::ZERO, class, source));
        }
        run.add_note(Note::mmu_bound(
            "MMU is an upper bound: marking steps stop the program too, and this log does not say \
             when. --trace-event-categories v8 records them.",
        ));
        if run.phases.all().is_empty() {
            run.note(Topic::Phases, "Add --trace-gc-nvp to record phases and promotion.");
        }
        if self.logged_until.is_none() {
            run.metadata.from_process_start = false;
            run.note(
                Topic::Pauses,
                "These are only the last collections, from a crash report. --trace-gc logs all.",
            );
        }
        self.run
    }
}
