//! What one file says of one JVM.

use super::FORMAT;
use super::clock::Clock;
use super::header::{Clue, FileMark};
use super::pause::{Kind, OVERHEAD_LIMIT, Pause};
use super::syntax::{self, Sizes, Stamp};
use crate::base::Nanos;
use crate::base::scan::{self, Scan};
use crate::base::wire::{Decode, Encode};
use crate::import::hotspot::meaning;
use crate::import::join::{Link, TimedPiece, is_within_drift};
use crate::import::meaning::OUT_OF_MEMORY;
use crate::import::part::State;
use crate::model::{
    Class, ClassId, Collector, Diagnostics, Event, Measure, Run, Scope, Setting, Source, Space,
    Topic, TrackId,
};
use foldhash::HashMap;

/// What shows where a piece of a log begins.
#[derive(Clone, Copy, Debug, Encode, Decode)]
pub(super) enum Beginning {
    Unknown,
    /// A header that no rotation explains.
    Launch,
    /// Its uptime does not go on from the lines before it.
    Jump,
    Rotation(FileMark),
}

#[derive(Clone, Encode, Decode)]
pub(super) struct Jvm {
    pub run: Run,
    pub clock: Clock,
    pub beginning: Beginning,
    pub end_mark: Option<FileMark>,
    /// Shenandoah prints a record at each step's start, and so stamps the timed one at its end.
    pub announces_steps: bool,
    pub has_worker_means: bool,
    collector: Option<Clue>,
    /// Whether the last pause was Shenandoah's last of a cycle. Absent before the first.
    has_updated_refs: Option<bool>,
    /// The start of the concurrent cycle that CMS or G1 is in.
    cycle_start: Option<Nanos>,
    /// A CMS cycle that has swept. Only the next pause shows what it left in the old generation.
    swept_cycle: Option<Event>,
    /// Events that came before any stamp, and wait for the first.
    untimed: Vec<(TrackId, Event)>,
    classes: HashMap<Vec<u8>, ClassId>,
    class_key: Vec<u8>,
}

impl Jvm {
    pub fn new(beginning: Beginning, origin: Source, diag: &mut Diagnostics) -> Self {
        let mut run = FORMAT.new_run(origin, diag);
        run.clock.tick = Nanos::MILLISECOND;
        run.records_pauses = true;
        Self {
            run,
            clock: Clock::default(),
            beginning,
            end_mark: None,
            announces_steps: false,
            has_worker_means: false,
            collector: None,
            has_updated_refs: None,
            cycle_start: None,
            swept_cycle: None,
            untimed: Vec::new(),
            classes: HashMap::default(),
            class_key: Vec::new(),
        }
    }

    pub fn has_events(&self) -> bool {
        self.clock.now.is_some() || !self.run.pauses().is_empty()
    }

    /// Whether a stop at `stamp` belongs to another JVM. A date that runs ahead of the uptime may
    /// also be a machine that slept, so it counts only where no header would announce a restart.
    pub fn is_restart(&self, stamp: Stamp) -> bool {
        let has_headers = self.run.metadata.version.is_some();
        self.clock.goes_back(stamp) || !has_headers && self.clock.starts_later(stamp) == Some(true)
    }

    pub fn suggest(&mut self, collector: Option<Clue>) {
        self.collector = self.collector.max(collector);
    }

    /// The class that `class_key` stands for.
    fn class(&mut self, describe: impl FnOnce(&mut Run) -> Class) -> ClassId {
        if let Some(&id) = self.classes.get(&self.class_key) {
            return id;
        }
        let class = describe(&mut self.run);
        let id = self.run.classes.intern(class);
        if !self.run.has_too_many_names() {
            self.classes.insert(self.class_key.clone(), id);
        }
        id
    }

    pub fn add_pause(&mut self, pause: &mut Pause) {
        self.suggest(pause.kind.collector);
        pause.write_class_key(&mut self.class_key);
        pause.event.class = self.class(|run| {
            let phase = run.phases.intern(None, &format!("Pause {}", pause.kind.name));
            Class { phase: Some(phase), ..pause.class() }
        });
        let root = self.run.classes[pause.event.class].phase.unwrap_or_default();
        pause.name_phases(root, &mut self.run.phases);
        pause.derive_other_generation();

        let old_before = pause.event.get(Measure::Before(Space::Old));
        self.run.metadata.from_process_start |=
            self.has_updated_refs.is_none() && old_before == Some(0);
        if let Some(mut cycle) = self.swept_cycle.take() {
            cycle.set(Measure::After(Space::Old), old_before);
            cycle
                .set(Measure::Capacity(Space::Old), pause.event.get(Measure::Capacity(Space::Old)));
            self.add(TrackId::Heap, cycle);
        }
        match pause.kind {
            _ if pause.starts_cycle() => self.cycle_start = pause.event.start,
            Kind::CLEANUP => {
                let end = pause.event.start.map(|start| start + pause.event.duration);
                if let Some(cycle) = self.end_cycle(end, pause.event.source) {
                    self.add(TrackId::Heap, cycle);
                }
            }
            Kind::FULL => self.cycle_start = None,
            _ => {}
        }
        self.has_updated_refs = Some(pause.kind == Kind::FINAL_UPDATE_REFS);
        self.run.push(TrackId::Pauses, &pause.event);
        if pause.exceeds_overhead_limit() {
            self.add_notice(OUT_OF_MEMORY, Some(OVERHEAD_LIMIT.to_owned()), pause.event.source);
        }
    }

    /// Reads a concurrent record from after its opening words to before its `]`.
    pub fn add_concurrent(&mut self, collector: Clue, text: &[u8], source: Source) {
        self.suggest(Some(collector));
        self.announces_steps |= text.ends_with(b", start");
        let mut scan = Scan(text);
        let name = syntax::label(&mut scan);
        let name = name.strip_suffix(b"-end").unwrap_or(name);
        // JDK 6 leaves out the unit of some.
        let bare_seconds = || {
            scan.0
                .strip_prefix(b", ")
                .and_then(|text| Scan(text).decimal()?.of(Nanos::SECOND))
                .filter(|_| text.last().is_some_and(u8::is_ascii_digit))
        };
        let Some(duration) = syntax::closing_duration(text).or_else(bare_seconds) else { return };
        let is_stamped_at_end = collector != Clue::SHENANDOAH || self.announces_steps;
        let start = self.clock.now.map(|now| if is_stamped_at_end { now - duration } else { now });

        self.class_key.clear();
        self.class_key.extend_from_slice(name);
        let class = self.class(|run| {
            let kind = format!("Concurrent {}", scan::text(name));
            let phase = Some(run.phases.intern_outside_pauses(None, &kind));
            Class { phase, ..Class::new(kind, Scope::Step) }
        });
        let step = Event::new(start, duration, class, source);
        match (collector, name) {
            (Clue::CMS, b"sweep") => self.swept_cycle = self.end_cycle(self.clock.now, source),
            (Clue::SHENANDOAH, b"cleanup") => self.add_cleanup(Sizes::read(&mut scan), &step),
            _ => {}
        }
        self.add(TrackId::Concurrent, step);
    }

    fn end_cycle(&mut self, end: Option<Nanos>, source: Source) -> Option<Event> {
        let (start, end) = self.cycle_start.take().zip(end)?;
        let class = self.run.classes.intern(Class::new("Concurrent Cycle", Scope::Major));
        Some(Event::new(Some(start), (end - start).max(Nanos::ZERO), class, source))
    }

    /// Shenandoah frees regions twice in a cycle; only after the second is all its garbage gone.
    fn add_cleanup(&mut self, sizes: Option<Sizes>, step: &Event) {
        let Some(sizes) = sizes else { return };
        let scope = if self.has_updated_refs == Some(true) { Scope::Major } else { Scope::Step };
        let mut event = Event {
            class: self.run.classes.intern(Class::new("Concurrent cleanup", scope)),
            ..step.clone()
        };
        event.set(Measure::BEFORE, sizes.before);
        event.set(Measure::AFTER, sizes.after);
        event.set(Measure::CAPACITY, sizes.capacity);
        self.add(TrackId::Heap, event);
    }

    pub fn add_safepoint(&mut self, mut event: Event) {
        self.class_key.clear();
        self.class_key.push(0);
        event.class = self.class(|_| Class::new("Safepoint", Scope::None));
        self.add(TrackId::Safepoints, event);
    }

    pub fn add_notice(&mut self, kind: &str, cause: Option<String>, source: Source) {
        let class = self.run.classes.intern(Class { cause, ..Class::new(kind, Scope::None) });
        self.add(TrackId::Notices, Event::new(self.clock.now, Nanos::ZERO, class, source));
    }

    fn add(&mut self, track: TrackId, event: Event) {
        match event.start {
            Some(_) => self.run.push(track, &event),
            None => self.untimed.push((track, event)),
        }
    }

    pub fn forget_cycle(&mut self) {
        (self.cycle_start, self.swept_cycle) = (None, None);
    }

    pub fn describe(&self, state: &mut State<'_>) {
        let Self {
            run: _,
            clock,
            beginning: _,
            end_mark,
            announces_steps,
            has_worker_means,
            collector,
            has_updated_refs,
            cycle_start,
            swept_cycle,
            untimed,
            classes: _,
            class_key: _,
        } = self;
        clock.describe(state);
        state.add((end_mark, announces_steps, has_worker_means, collector));
        state.add((has_updated_refs, cycle_start, untimed.len()));
        swept_cycle.iter().for_each(|cycle| state.add_event(cycle));
    }

    /// The piece has ended.
    pub fn close(&mut self) {
        self.clock.now.inspect(|&now| self.run.observe(now));
        let first = self.run.clock.span.map(|span| span.start);
        for (track, event) in std::mem::take(&mut self.untimed) {
            self.run.push(track, &Event { start: first, ..event });
        }
        if let Some(cycle) = self.swept_cycle.take() {
            self.run.push(TrackId::Heap, &cycle);
        }
        self.run.clock.wall = self.clock.dates.wall;
        self.run.clock.wall_changes = std::mem::take(&mut self.clock.dates.wall_changes);
        self.run.metadata.collector_name =
            self.collector.and_then(|clue| meaning::name_of(clue.collector()));
        self.run.metadata.from_process_start |= matches!(self.beginning, Beginning::Launch);
        if self.run.metadata.from_process_start && self.clock.has_uptime {
            self.run.observe(Nanos::ZERO);
        }
    }

    /// Whether dates and uptimes put the two JVMs' starts together. `None` when they cannot say.
    fn started_with(&self, next: &Self, silence: Nanos) -> Option<bool> {
        let apart =
            next.run.clock.wall.filter(|_| next.clock.has_uptime)?.zero - self.clock.latest_zero?;
        Some(is_within_drift(apart, silence, Nanos::from_millis(500)))
    }
}

impl TimedPiece for Jvm {
    fn run(&self) -> &Run {
        &self.run
    }

    fn into_run(self) -> Run {
        self.run
    }

    fn has_uptime(&self) -> bool {
        self.clock.has_uptime
    }

    fn link(&self, next: &Self, silence: Nanos) -> Option<Link> {
        let same_start = self.started_with(next, silence);
        let (flags, next_flags) = (&self.run.metadata.settings, &next.run.metadata.settings);
        let lead_in = next.clock.first? - next.run.clock.span?.start;
        let overlaps = silence + lead_in + Nanos::SECOND < Nanos::ZERO;
        if next.run.metadata.from_process_start || overlaps || !flags_agree(flags, next_flags) {
            return None;
        }
        let usual = self.clock.longest_silence.max(next.clock.longest_silence);
        let is_close = silence <= usual + usual;
        if same_start == Some(false) {
            // Only a pair of rotation marks, each with the other's name, outweighs the dates.
            let Beginning::Rotation(start) = next.beginning else { return None };
            let end = self.end_mark?;
            let is_pair = end.index?.checked_add(1) == start.index
                && (start.time - end.time).abs() <= Nanos::SECOND;
            return (is_pair && is_close).then_some(Link::ClockSet);
        }
        if let (Some(end), Beginning::Rotation(start)) = (self.end_mark, next.beginning) {
            let unlogged = start.time - end.time;
            let is_next_name = end
                .index
                .zip(start.index)
                .is_none_or(|(end, start)| start == 0 || start - 1 == end);
            if is_next_name && (Nanos::ZERO..=Nanos::SECOND).contains(&unlogged) {
                return Some(Link::Adjacent);
            }
            let fits = unlogged >= Nanos::ZERO && unlogged <= silence + Nanos::from_secs(2);
            return (fits || same_start.is_some()).then_some(Link::Gap { is_proven: true });
        }
        let has_restart =
            [self, next].iter().any(|piece| matches!(piece.beginning, Beginning::Jump));
        match (same_start.is_some(), is_close) {
            (true, true) => Some(Link::Adjacent),
            (true, false) => Some(Link::Gap { is_proven: true }),
            (false, _) => (is_close && !has_restart).then_some(Link::Later { is_proven: false }),
        }
    }
}

/// The first header is printed before ergonomics has run, which adds flags and aligns sizes.
fn flags_agree(earlier: &[Setting], later: &[Setting]) -> bool {
    let later: HashMap<_, _> = later.iter().map(|flag| (&flag.name, &flag.value)).collect();
    let is_kept = |flag: &Setting| match later.get(&flag.name) {
        Some(&value) => {
            *value == flag.value || later.len() > earlier.len() && flag.name.ends_with("Size")
        }
        None => false,
    };
    later.is_empty() || earlier.iter().all(is_kept)
}

/// Names the flags that would record what the run lacks.
pub(super) fn note_what_is_missing(run: &mut Run) {
    if run.pauses().is_empty() {
        return run.note(Topic::Pauses, "The log has no collection yet.");
    }
    if run.clock.span.is_none() {
        run.note(Topic::Mmu, "The log has no timestamps. Add -XX:+PrintGCDateStamps.");
    }
    let has_details = [Measure::UserCpu, Measure::After(Space::Young), Measure::After(Space::Eden)]
        .iter()
        .any(|&measure| !run.pauses().column(measure).is_empty());
    if !has_details && run.metadata.collector_name != meaning::name_of(Collector::Shenandoah) {
        run.note(Topic::Phases, "Add -XX:+PrintGCDetails for phases, generations and CPU times.");
    }
}
