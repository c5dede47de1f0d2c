//! Reads the tags of a file, and those of today's schema in particular.

use super::jvm::Jvm;
use super::metronome::Heartbeat;
use super::millis;
use super::old_schema::Nesting;
use super::pause::{Collection, Pause, Side};
use crate::base::{Nanos, scan};
use crate::import::meaning::OUT_OF_MEMORY;
use crate::import::part::State;
use crate::input::xml::{Tag, TagKind};
use crate::model::{Diagnostics, Measure, PhaseId, Source, Space, Topic, TrackId};

/// The elements that stand for a pause, or for some, begin with one of these.
const PAUSE_NAMES: [&[u8]; 6] = [b"exclusive", b"gc", b"af", b"sys", b"con", b"quant"];

/// A header and a few elements outside pauses may take ids between two files' pauses.
pub(super) const ID_STEP: i64 = 8;

#[derive(Clone)]
pub(super) struct Reader {
    pub jvm: Jvm,
    earlier: Vec<Jvm>,
    pub pause: Option<Pause>,
    /// The pause began with a tag of its own, and not with a collection.
    has_opening: bool,
    /// What the sizes that follow describe.
    pub side: Option<Side>,
    /// The collection that is running.
    pub phase: Option<PhaseId>,
    pub nesting: Nesting,
    pub heartbeat: Option<Heartbeat>,
    /// When and where concurrent marking was kicked off.
    pub kickoff: Option<(Nanos, Source)>,
    /// The same for a `concurrent-start`.
    concurrent: Option<(Nanos, Source)>,
    /// What a concurrent scavenge has copied beside the program, for the pause that ends it.
    between_pauses: Pause,
    last_eden_regions: Option<i64>,
}

impl Reader {
    pub fn new(origin: Source, diag: &mut Diagnostics) -> Self {
        Self {
            jvm: Jvm::new(origin, diag),
            earlier: Vec::new(),
            pause: None,
            has_opening: false,
            side: None,
            phase: None,
            nesting: Nesting::default(),
            heartbeat: None,
            kickoff: None,
            concurrent: None,
            between_pauses: Pause::default(),
            last_eden_regions: None,
        }
    }

    /// Says whether the tag can be the JVM's.
    pub fn tag(&mut self, tag: &Tag<'_>, diag: &mut Diagnostics) -> bool {
        match tag.kind {
            TagKind::Open | TagKind::Empty => self.open(tag, diag),
            TagKind::Close => self.close(tag),
            // A cut inside a pause is reported with that pause.
            TagKind::Torn if self.pause.is_none() => {
                if PAUSE_NAMES.iter().any(|start| tag.name.starts_with(start)) {
                    diag.warn_about(tag.source, "an element is cut short", scan::text(tag.name));
                }
            }
            TagKind::Torn => {}
        }
        tag.kind != TagKind::Torn
            && tag.name.iter().all(|&byte| byte.is_ascii_alphabetic() || b"-_".contains(&byte))
    }

    pub fn finish(mut self, diag: &mut Diagnostics) -> Vec<Jvm> {
        self.abandon_pause(diag);
        self.jvm.close();
        self.earlier.push(self.jvm);
        self.earlier
    }

    pub fn takes_parts(&self) -> bool {
        self.earlier.is_empty() && self.jvm.clock.now.is_some()
    }

    /// The next tags are from later in the file.
    pub fn forget_work(&mut self) {
        (self.pause, self.side, self.phase, self.nesting, self.heartbeat) = Default::default();
        (self.kickoff, self.concurrent, self.between_pauses) = Default::default();
        self.jvm.clock.last_pause = None;
    }

    pub fn describe(&self, state: &mut State<'_>) {
        let Self {
            jvm,
            earlier: _,
            pause,
            has_opening,
            side,
            phase,
            nesting,
            heartbeat,
            kickoff,
            concurrent,
            between_pauses,
            last_eden_regions,
        } = self;
        state.add((&jvm.clock, jvm.serials, jvm.has_first_header));
        state.add((pause.is_some(), has_opening, side, nesting, last_eden_regions));
        state.add_phase(*phase);
        pause.iter().chain([between_pauses]).for_each(|pause| pause.describe(state));
        heartbeat.iter().for_each(|heartbeat| heartbeat.describe(state));
        for begun in [kickoff, concurrent] {
            state.add(begun.map(|(start, _)| start));
            state.add_source(begun.map(|(_, source)| source));
        }
    }

    fn open(&mut self, tag: &Tag<'_>, diag: &mut Diagnostics) {
        match tag.name {
            b"verbosegc" => {
                self.begin_jvm(tag.source, diag);
                self.jvm.run.metadata.version = tag.text("version").map(Into::into);
            }
            b"initialized" => {
                self.begin_jvm(tag.source, diag);
                self.jvm.clock.advance(tag);
self.jvm.has_first_header = tag.integer("id").is_none_or(|id| id == 1);
}
b"free_list_summary" => self.jvm.run.note(Topic::FreeLists, "This file has free list summaries too. -Xtgc:freeListSummary,file=NAME puts them in a file of their own, which can be read."),
b"attribute" => _ = self.jvm.read_attribute(tag),
            b"vmarg" => _ = self.jvm.read_argument(tag),
            b"exclusive-start" => self.start_exclusive(tag, diag),
            b"exclusive-end" => self.end_exclusive(tag, diag),
            b"gc-start" | b"gc-end" => self.read_collection(tag),
            b"gc-op" => self.read_operation(tag, diag),
            b"warning" | b"out-of-memory" => self.read_warning(tag),
            name if name.starts_with(b"concurrent-") => self.read_concurrent(tag),
            _ => {
                self.read_detail(tag);
                self.read_old_schema(tag, diag);
                self.read_metronome(tag);
            }
        }
    }

    fn close(&mut self, tag: &Tag<'_>) {
        match tag.name {
            b"gc-start" | b"gc-end" => self.side = None,
            b"gc-op" | b"gc" => self.end_metronome(tag.source),
            _ => {}
        }
        self.nesting.leave(tag.name);
    }

    /// Starts a piece, unless the current one has only its header so far.
    pub fn begin_jvm(&mut self, origin: Source, diag: &mut Diagnostics) {
        self.abandon_pause(diag);
        (self.kickoff, self.concurrent, self.heartbeat) = (None, None, None);
        (self.between_pauses, self.last_eden_regions) = (Pause::default(), None);
        if self.jvm.clock.now.is_some() || !self.jvm.run.pauses().is_empty() {
            let mut next = Jvm::new(origin, diag);
            next.run.metadata.version.clone_from(&self.jvm.run.metadata.version);
            self.jvm.close();
            self.earlier.push(std::mem::replace(&mut self.jvm, next));
        }
    }

    pub fn begin_pause(&mut self, source: Source) -> &mut Pause {
        (self.has_opening, self.side, self.phase) = (true, None, None);
        let mut pause = std::mem::take(&mut self.between_pauses);
        (pause.event.start, pause.event.source) = (self.jvm.clock.now, source);
        self.pause.insert(pause)
    }

    /// The current pause will get no closing tag.
    pub fn abandon_pause(&mut self, diag: &mut Diagnostics) {
        let Some(pause) = &self.pause else { return };
        match pause.event.get(Measure::RealTime) {
            // The world was stopped already, as for a heap dump, so the collection is all there is.
            Some(duration) if !self.has_opening => {
                self.end_pause(Nanos(duration), pause.event.source)
            }
            _ => diag.warn(
                pause.event.source,
                "a pause was left out: its end is missing or not understood",
            ),
        }
        self.pause = None;
    }

    pub fn end_pause(&mut self, duration: Nanos, last: Source) {
        let Some(mut pause) = self.pause.take() else { return };
        pause.event.class = self.jvm.run.classes.intern(pause.take_class());
        pause.event.duration = duration;
        pause.event.source = pause.event.source.through(last);
        self.jvm.push(TrackId::Pauses, &pause.event);
        (self.side, self.phase) = (None, None);
    }

    fn start_exclusive(&mut self, tag: &Tag<'_>, diag: &mut Diagnostics) {
        self.abandon_pause(diag);
        let id = tag.integer("id");
        if id.zip(self.jvm.serials).is_some_and(|(id, serials)| id < serials.last) {
            self.begin_jvm(tag.source, diag);
        }
        self.jvm.count(id, ID_STEP);
        self.jvm.clock.start_pause(tag, millis(tag, "intervalms"));
        self.begin_pause(tag.source);
    }

    fn end_exclusive(&mut self, tag: &Tag<'_>, diag: &mut Diagnostics) {
        let Some(duration) = millis(tag, "durationms") else {
            self.has_opening = true;
            self.pause.get_or_insert_with(|| Pause::new(None, tag.source));
            return self.abandon_pause(diag);
        };
        self.jvm.count(tag.integer("id"), ID_STEP);
        let end = self.jvm.clock.advance(tag);
        if self.pause.is_none() || !self.has_opening {
            diag.warn(tag.source, "the start of a pause is missing, so only a part of it is known");
            let pause = self.pause.get_or_insert_with(|| Pause::new(None, tag.source));
            pause.event.start = end.map(|end| end - duration).or(self.jvm.clock.now);
            pause.collect(Collection::Other);
        }
        self.end_pause(duration, tag.source);
    }

    /// `gc-start` and `gc-end`.
    fn read_collection(&mut self, tag: &Tag<'_>) {
        if self.pause.is_none() {
            self.jvm.clock.advance(tag);
            self.begin_pause(tag.source);
            self.has_opening = false;
        }
        let collection = Collection::of(tag);
        if collection == Collection::Global {
            self.end_concurrent_mark(tag.source);
        }
        let Some(pause) = &mut self.pause else { return };
        pause.collect(collection);
        let phase = tag.text("type").map(|name| self.jvm.run.phases.intern(None, &name));
        if tag.name == b"gc-start" {
            (self.side, self.phase) = (Some(Side::Before), phase);
            return;
        }
        (self.side, self.phase) = (Some(Side::After), None);
        if let Some((phase, duration)) = phase.zip(millis(tag, "durationms")) {
            pause.event.add_phase(phase, duration);
        }
        let times = [
            (Measure::RealTime, "durationms"),
            (Measure::UserCpu, "usertimems"),
            (Measure::SystemCpu, "systemtimems"),
        ];
        for (measure, name) in times {
            pause.add(measure, millis(tag, name).map(|time| time.0));
        }
        pause.event.set(Measure::Workers, tag.integer("activeThreads"));
    }

    /// A global collection has begun, which ends any marking that ran beside the program.
    pub fn end_concurrent_mark(&mut self, last: Source) {
        if let Some((start, source)) = self.kickoff.take() {
            self.jvm.add_concurrent("concurrent mark", start, source.through(last));
        }
    }

    fn read_operation(&mut self, tag: &Tag<'_>, diag: &mut Diagnostics) {
        if self.begin_metronome(tag, diag) {
            return;
        }
        if let (Some(pause), Some(parent)) = (&mut self.pause, self.phase)
            && let Some((name, duration)) = tag.text("type").zip(millis(tag, "timems"))
        {
            pause.event.add_phase(self.jvm.run.phases.intern(Some(parent), &name), duration);
        }
    }

    fn read_concurrent(&mut self, tag: &Tag<'_>) {
        let now = self.jvm.clock.advance(tag).map(|now| (now, tag.source));
        match tag.name {
            b"concurrent-kickoff" => self.kickoff = now,
            b"concurrent-aborted" => self.end_concurrent_mark(tag.source),
            b"concurrent-halted" => {
                self.pause.iter_mut().for_each(|pause| pause.remark("concurrent-halted"))
            }
            b"concurrent-start" => self.concurrent = now,
            b"concurrent-end" => {
                if let Some(((start, source), name)) = self.concurrent.take().zip(tag.text("type"))
                {
                    self.jvm.add_concurrent(&name, start, source.through(tag.source));
                }
            }
            b"concurrent-collection-start" | b"concurrent-global-final" => {
                self.pause.iter_mut().for_each(Pause::end_concurrent_mark);
            }
            _ => {}
        }
    }

    fn read_warning(&mut self, tag: &Tag<'_>) {
        let words = tag.text("details").or_else(|| tag.text("memorySpaceName")).unwrap_or_default();
        if tag.name == b"out-of-memory" || words.contains("will fail on allocate") {
            self.jvm.add_notice(OUT_OF_MEMORY, words.into_owned(), tag.source);
        } else if words.starts_with("excessive gc") {
            self.jvm.add_notice("Excessive GC", words.into_owned(), tag.source);
        } else if let Some(pause) = &mut self.pause {
            pause.remark(&words);
        }
    }

    /// The elements that say more of the current pause.
    fn read_detail(&mut self, tag: &Tag<'_>) -> Option<()> {
        let pause = match (&mut self.pause, tag.name) {
            (Some(pause), _) => pause,
            (None, b"memory-copied" | b"copy-failed") => &mut self.between_pauses,
            (None, _) => return None,
        };
        match tag.name {
            b"mem-info" => {
                pause.set_sizes(self.side?, Space::Heap, tag.integer("free"), tag.integer("total"))
            }
            b"mem" => {
                let space = match tag.raw("type")? {
                    b"nursery" => Space::Young,
                    b"tenure" => Space::Old,
                    b"eden" => Space::Eden,
                    b"survivor" if tag.integer("free") == Some(0) => {
                        self.jvm.run.note(Topic::Heap, "Occupancy includes the whole survivor space, which OpenJ9 reports as having nothing free.");
                        return None;
                    }
                    _ => return None,
                };
                pause.set_sizes(self.side?, space, tag.integer("free"), tag.integer("total"));
            }
            b"response-info" => pause.event.set(Measure::TimeToStop, millis(tag, "timems")?.0),
            b"af-start" => {
                pause.blame("allocation failure");
                pause.event.set(Measure::Requested, tag.integer("totalBytesRequested"));
            }
            b"af-end" if tag.raw("success")? == b"false" => pause.remark("allocation unsatisfied"),
            b"allocation-unsatisfied" => pause.remark("allocation unsatisfied"),
            b"sys-start" => pause.blame(&tag.text("reason").unwrap_or("explicit".into())),
            b"allocation-taxation" => pause.blame("allocation taxation"),
            b"allocation-stats" => pause.add(Measure::Allocated, tag.integer("totalBytes")),
            b"memory-copied" if tag.raw("type")? == b"tenure" => {
                pause.add(Measure::Promoted, tag.integer("bytes"))
            }
            b"scavenger-info" => {
                pause.event.set(Measure::TenuringThreshold, tag.integer("tenureage"))
            }
            b"regions" => {
                // The other regions always include what survived the last collection's eden.
                let eden = tag.integer("eden")?;
                let survivors = self.last_eden_regions.replace(eden).unwrap_or(eden);
                pause.takes_old_regions |= tag.integer("other")? > survivors;
            }
            b"copy-failed" => pause.remark_on("copy-failed", tag, "type"),
            b"percolate-collect" | b"percolating_collect" => {
                pause.remark_on("percolate", tag, "reason")
            }
            _ => {}
        }
        Some(())
    }
}
