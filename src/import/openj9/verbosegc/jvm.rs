//! What one file says of one JVM.

use super::FORMAT;
use super::clock::Clock;
use crate::base::Nanos;
use crate::base::wire::{Decode, Encode};
use crate::import::join::{Link, TimedPiece};
use crate::input::xml::Tag;
use crate::model::{
    Class, Diagnostics, Event, Run, Scope, Setting, Source, Topic, TrackId, limits,
};

/// The id of a JVM's first pause, after the header's.
const FIRST_ID: i64 = 2;

/// The first and last of the numbers that a JVM counts up through all its files.
#[derive(Clone, Copy, Debug, Hash, Encode, Decode)]
pub(super) struct Serials {
    pub first: i64,
    pub last: i64,
    /// The most by which the next file's first can exceed `last` when none is missing.
    pub step: i64,
}

#[derive(Clone, Encode, Decode)]
pub(super) struct Jvm {
    pub run: Run,
    pub clock: Clock,
    pub serials: Option<Serials>,
    /// Its header has the id of a JVM's first element.
    pub has_first_header: bool,
    /// Notices that came before any stamp, and wait for the first.
    untimed: Vec<Event>,
}

impl Jvm {
    pub fn new(origin: Source, diag: &mut Diagnostics) -> Self {
        let mut run = FORMAT.new_run(origin, diag);
        run.records_pauses = true;
        Self {
            run,
            clock: Clock::default(),
            serials: None,
            has_first_header: false,
            untimed: Vec::new(),
        }
    }

    pub fn first_date(&self) -> Option<Nanos> {
        Some(self.clock.wall?.zero)
    }

    pub fn count(&mut self, serial: Option<i64>, step: i64) {
        let Some(last) = serial else { return };
        let first = self.serials.map_or(last, |serials| serials.first);
        self.serials = Some(Serials { first, last, step });
    }

    pub fn push(&mut self, track: TrackId, event: &Event) {
        self.run.clock.tick = self.clock.tick;
        self.run.push(track, event);
    }

    pub fn add_notice(&mut self, kind: &str, cause: String, source: Source) {
        let class =
            self.run.classes.intern(Class { cause: Some(cause), ..Class::new(kind, Scope::None) });
        let event = Event::new(self.clock.now, Nanos::ZERO, class, source);
        match event.start {
            Some(_) => self.push(TrackId::Notices, &event),
            None => self.untimed.push(event),
        }
    }

    /// Concurrent work from `start` until now.
    pub fn add_concurrent(&mut self, name: &str, start: Nanos, source: Source) {
        let Some(end) = self.clock.now.filter(|&end| end >= start) else { return };
        let phase = Some(self.run.phases.intern_outside_pauses(None, name));
        let class = self.run.classes.intern(Class { phase, ..Class::new(name, Scope::Step) });
        self.push(TrackId::Concurrent, &Event::new(Some(start), end - start, class, source));
    }

    /// `<attribute name="maxHeapSize" value="0x20000000" />`
    pub fn read_attribute(&mut self, tag: &Tag<'_>) -> Option<()> {
        let (name, value) = (tag.text("name")?, tag.text("value")?);
        let number = tag.integer("value").and_then(|number| u64::try_from(number).ok());
        let metadata = &mut self.run.metadata;
        match &*name {
            "gcPolicy" => {
                metadata.collector_name = Some(value.trim_start_matches("-Xgcpolicy:").to_owned())
            }
            "maxHeapSize" => metadata.max_heap_bytes = number,
            "physicalMemory" => metadata.memory_bytes = number,
            "numCPUs" | "numCPUs active" => metadata.cpus = number?.try_into().ok(),
            _ => self.add_setting(&name, &value, false),
        }
        Some(())
    }

    /// `<vmarg name="-Dkey=value" />`
    pub fn read_argument(&mut self, tag: &Tag<'_>) -> Option<()> {
        let argument = tag.text("name")?;
        let (name, value) = argument.split_once('=').unwrap_or((&argument, ""));
        self.add_setting(name, value, true);
        Some(())
    }

    fn add_setting(&mut self, name: &str, value: &str, private: bool) {
        let settings = &mut self.run.metadata.settings;
        if settings.len() < limits::NAMES_PER_RUN {
            settings.push(Setting::new(name, value, private));
        }
    }

    /// The piece has ended.
    pub fn close(&mut self) {
        self.clock.now.inspect(|&now| self.run.observe(now));
        // A kickoff, or Metronome's trigger, may take ids between the header and the first pause.
        let is_first = |serials: Serials| match self.has_first_header {
            true => serials.first <= serials.step,
            false => serials.first <= serials.step.min(FIRST_ID),
        };
        self.run.metadata.from_process_start = self.serials.is_some_and(is_first);
        // The header of a rotated file may bear the stamp of the launch.
        if self.run.metadata.from_process_start && self.clock.now.is_some() {
            self.run.observe(Nanos::ZERO);
        }
        let first = self.run.clock.span.map(|span| span.start);
        for event in std::mem::take(&mut self.untimed) {
            self.push(TrackId::Notices, &Event { start: first, ..event });
        }
        self.run.clock.wall = self.clock.wall;
        if self.clock.tick == Nanos::SECOND {
            self.run.note(Topic::Mmu, "Timestamps are whole seconds, so MMU is unreliable for windows of a few seconds or less.");
        }
    }
}

pub(super) fn has_collections(run: &Run) -> bool {
    !run.pauses().is_empty() || !run.track(TrackId::Summaries).is_empty()
}

impl TimedPiece for Jvm {
    fn run(&self) -> &Run {
        &self.run
    }

    fn into_run(self) -> Run {
        self.run
    }

    fn has_uptime(&self) -> bool {
        false
    }

    fn link(&self, next: &Self, silence: Nanos) -> Option<Link> {
        let (before, after) = (self.serials?, next.serials?);
        let (metadata, next_about) = (&self.run.metadata, &next.run.metadata);
        let differs = metadata
            .max_heap_bytes
            .zip(next_about.max_heap_bytes)
            .is_some_and(|(one, other)| one != other);
        if after.first <= before.last || differs || metadata.version != next_about.version {
            return None;
        }
        match after.first - before.last <= before.step {
            true => Some(Link::Adjacent),
            false => (silence >= Nanos::ZERO).then_some(Link::Gap { is_proven: false }),
        }
    }
}
