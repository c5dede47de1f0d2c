//! Gathers the lines of a pause, which lie on both sides of the one that gives its duration.

use super::entry::Entry;
use super::figures::{self, Change};
use super::jvm::Jvm;
use super::labels::{LabelId, Labels};
use super::phases::{Nesting, PhaseRows};
use crate::base::Nanos;
use crate::base::scan::Scan;
use crate::base::wire::{Decode, Encode};
use crate::import::part::State;
use crate::model::{
    Class, Collector, Event, Measure, PhaseId, Run, Scope, Source, Space, Topic, TrackId,
};

/// Lines that say, in these words alone, what went wrong in the pause that ends next.
pub(super) const MISHAPS: [&str; 6] = [
    "To-space exhausted",
    "Promotion failed",
    "Concurrent mode failure",
    "Concurrent mode interrupted",
    "Cancelling GC: Upgrade To Full GC",
    "Degenerated GC upgrading to Full GC",
];
/// More than the lines of one pause give.
const MEASURES_PER_PAUSE: usize = 64;

/// What has been logged of the pause that has not ended yet.
#[derive(Clone, Default, Encode, Decode)]
struct Open {
    number: Option<i64>,
    is_announced: bool,
    /// Holds its measures and its first line.
    event: Event,
    phases: PhaseRows,
    /// G1's regions of each kind, before and after. Archive regions have no space.
    regions: Vec<(Option<Space>, i64, i64)>,
}

impl Open {
    #[inline]
    fn reset(&mut self, number: Option<i64>, source: Source) {
        (self.number, self.is_announced, self.event.source) = (number, false, source);
        self.event.clear();
        self.phases.clear();
        self.regions.clear();
    }

    /// G1's region size, for a log without its header. It is a power of two, and over many regions
    /// the heap's occupancy comes close to filling them.
    fn implied_region_bytes(&self, used_bytes: i64) -> Option<i64> {
        // Eden's line comes first. Without it the file began among these lines.
        self.regions.first().filter(|(space, ..)| *space == Some(Space::Eden))?;
        let count: i64 = self.regions.iter().map(|&(_, before, _)| before).sum();
        let mean = u32::try_from(used_bytes.checked_div(count)?).ok()?;
        let size = mean.checked_next_power_of_two()?;
        (count >= 8 && size >= 1 << 20 && mean >= size / 4 * 3).then_some(size.into())
    }

    fn add_regions(&mut self, heap: Option<Change>, jvm: &mut Jvm) {
        if jvm.region_bytes.is_none() {
            jvm.region_bytes = heap.and_then(|heap| self.implied_region_bytes(heap.before));
        }
        let Some(size) = jvm.region_bytes else { return };
        for &(space, before, after) in &self.regions {
            let (before, after) = (before.saturating_mul(size), after.saturating_mul(size));
            if let Some(space) = space {
                Change { before, after, capacity: None }.add_to(&mut self.event, space);
            }
        }
    }
}

#[derive(Clone, Default, Encode, Decode)]
pub(super) struct Pauses {
    open: Open,
    /// The first line of a pause inside which another one was announced.
    enclosing: Option<Source>,
    mishaps: Vec<String>,
    /// The pause that ended last. It is held for its CPU and safepoint lines, and in case it turns
    /// out to lie inside the next.
    ended: Event,
    /// Its number, while it is held.
    held: Option<i64>,
    /// The number and scope of the last pause that was a collection in itself.
    last_collection: Option<(i64, Scope)>,
}

impl Pauses {
    pub fn describe(&self, labels: &Labels, state: &mut State<'_>) {
        let Self { open, enclosing, mishaps, ended, held, last_collection } = self;
        let Open { number, is_announced, event, phases, regions } = open;
        state.add_source(*enclosing);
        state.add((number, is_announced, regions, mishaps, held, last_collection));
        [event, ended].into_iter().for_each(|event| state.add_event(event));
        phases.describe(labels, state);
    }

    /// Whether one JVM cannot have logged such a pause next. A step shares the number of its
    /// cycle, but collections count up, except that a young one may end after the full one in it.
    #[inline]
    pub fn is_out_of_sequence(&self, number: i64, scope: Scope) -> bool {
        self.last_collection.is_some_and(|(last, last_scope)| {
            let encloses = scope == Scope::Young && last_scope == Scope::Full && number + 1 == last;
            number < last && scope != Scope::Step && !encloses
        })
    }

    #[inline]
    pub fn announce(&mut self, entry: &Entry<'_>) {
        let open = &mut self.open;
        if open.is_announced {
            self.enclosing = Some(open.event.source);
        }
        if open.is_announced || open.number != entry.number || !open.phases.is_empty() {
            open.reset(entry.number, entry.source);
        }
        open.is_announced = true;
    }

    pub fn is_announced(&self) -> bool {
        self.open.is_announced
    }

    /// The pause that a line of detail belongs to. Concurrent threads write between its lines.
    #[inline]
    fn open_for(&mut self, entry: &Entry<'_>) -> Option<&mut Open> {
        let open = &mut self.open;
        if open.number != entry.number && !open.is_announced {
            open.reset(entry.number, entry.source);
        }
        let has_room = open.event.measures.len() + open.regions.len() < MEASURES_PER_PAUSE;
        (open.number == entry.number && has_room).then_some(open)
    }

    #[inline]
    pub fn measure(&mut self, entry: &Entry<'_>, measure: Measure, value: i64) -> Option<()> {
        self.open_for(entry).map(|open| open.event.measures.push((measure, value)))
    }

    #[inline]
    pub fn phase(&mut self, entry: &Entry<'_>, label: LabelId, nesting: Nesting, time: Nanos) {
        if let Some(open) = self.open_for(entry) {
            open.phases.push(label, nesting, time);
        }
    }

    #[inline]
    pub fn space(&mut self, entry: &Entry<'_>, space: Space, change: Change) -> Option<()> {
        self.open_for(entry).map(|open| change.add_to(&mut open.event, space))
    }

    /// `26240K(29504K)->3258K(29504K)`, and in later versions `Eden: ... From: ...`.
    pub fn young(&mut self, entry: &Entry<'_>, mut scan: Scan<'_>) -> Option<()> {
        self.space(entry, Space::Young, Change::read(&mut scan)?);
        for (heading, space) in [(" Eden: ", Space::Eden), (" From: ", Space::Survivor)] {
            if scan.eat(heading) {
                self.space(entry, space, Change::read(&mut scan)?);
            }
        }
        Some(())
    }

    /// `6->0(16)`. The number in brackets is a target, and no capacity.
    #[inline]
    pub fn regions(
        &mut self,
        entry: &Entry<'_>,
        space: Option<Space>,
        mut scan: Scan<'_>,
    ) -> Option<()> {
        let before = scan.integer()?.min(u32::MAX.into());
        scan.expect("->")?;
        let after = scan.integer()?;
        self.open_for(entry).map(|open| open.regions.push((space, before, after)))
    }

    pub fn mishap(&mut self, words: &str) {
        let remark = words.trim_start_matches("Cancelling GC: ");
        if !self.mishaps.iter().any(|known| known == remark) {
            self.mishaps.push(remark.to_owned());
        }
    }

    /// The line that gives the duration. `cause` is for a pause that names none.
    #[inline]
    pub fn end(&mut self, line: Ending<'_>, labels: &mut Labels, jvm: &mut Jvm) {
        let Ending { entry, number, label, heap, duration, cause } = line;
        if self.held == Some(number) && self.is_logged_twice(&line, labels, jvm) {
            return;
        }
        let open = &mut self.open;
        if open.number != entry.number {
            open.reset(entry.number, entry.source);
        }
        let event = &mut open.event;
        (event.start, event.duration) = (jvm.clock.ago(duration), duration);
        event.source = extended(event.source, entry.source);
        event.class = labels[label].class(&mut jvm.run);
        event.measures.push((Measure::Number, number));
        if let Some(heap) = heap {
            heap.add_to(event, Space::Heap);
        }
        if !open.phases.is_empty() {
            open.phases.add_to(event, labels, jvm);
        }
        if !open.regions.is_empty() {
            open.add_regions(heap, jvm);
        }
        if !self.mishaps.is_empty() || cause.is_some() {
            self.qualify(cause, &mut jvm.run);
        }
        let scope = labels[label].meaning.class.scope;
        match self.held {
            Some(inner) if inner > number && self.encloses_held(&jvm.run) => self.absorb(jvm),
            _ => self.flush(jvm),
        }
        if scope != Scope::Step {
            self.last_collection = Some((number, scope));
        }
        std::mem::swap(&mut self.ended, &mut self.open.event);
        self.held = Some(number);
        self.open.reset(None, Source::default());
    }

    /// As where one copy of a log ends with the line that the next begins with.
    fn is_logged_twice(&self, line: &Ending<'_>, labels: &mut Labels, jvm: &mut Jvm) -> bool {
        self.ended.duration == line.duration
            && self.ended.start == jvm.clock.ago(line.duration)
            && self.ended.class == labels[line.label].class(&mut jvm.run)
            && (line.heap.is_some() || self.ended.start.is_some())
    }

    #[cold]
    fn qualify(&mut self, cause: Option<&str>, run: &mut Run) {
        let mut class = run.classes[self.open.event.class].clone();
        class.remarks.append(&mut self.mishaps);
        class.cause = class.cause.or(cause.map(str::to_owned));
        self.open.event.class = run.classes.intern(class);
    }

    /// Serial and CMS run a full collection inside a young one that fails, and CMS may run a young
    /// one inside its remark. Rounded times could not tell that from two pauses in a row.
    fn encloses_held(&self, run: &Run) -> bool {
        let (outer, inner) = (&run.classes[self.open.event.class], &run.classes[self.ended.class]);
        let can_nest = match outer.scope {
            Scope::Young => inner.scope == Scope::Full,
            _ => outer.kind == "Remark" && inner.cause.as_deref() == Some("CMS Final Remark"),
        };
        can_nest && self.open.event.duration >= self.ended.duration
    }

    /// Makes the held pause a phase of the open one, which is then a full collection if that was.
    #[cold]
    fn absorb(&mut self, jvm: &mut Jvm) {
        let (outer, inner, run) = (&mut self.open.event, &self.ended, &mut jvm.run);
        let (mut class, nested) =
            (run.classes[outer.class].clone(), run.classes[inner.class].clone());
        let own_time = nested.phase.map(|phase| (phase, inner.duration));
        for (phase, duration) in
            own_time.into_iter().chain(inner.phases.iter().map(|it| (it.phase, it.duration)))
        {
            outer.add_phase(graft(phase, class.phase, run), duration);
        }
        class.remarks.extend(nested.remarks);
        if nested.scope == Scope::Full {
            class = Class { kind: nested.kind, scope: Scope::Full, ..class };
            run.note(Topic::Pauses, "A full collection inside a young one is one Full pause.");
        }
        outer.class = run.classes.intern(class);
        outer.source = extended(self.enclosing.take().unwrap_or(inner.source), outer.source);
    }

    /// `0.01s Sys=0.00s Real=0.03s`. CMS's concurrent steps have such lines too, after the pause's.
    #[inline]
    pub fn cpu(&mut self, entry: &Entry<'_>, mut scan: Scan<'_>) -> Option<()> {
        let user = figures::duration(&mut scan)?;
        scan.expect(" Sys=")?;
        let system = figures::duration(&mut scan)?;
        scan.expect(" Real=")?;
        let real = figures::duration(&mut scan)?;
        let pause = &mut self.ended;
        if self.held == entry.number && pause.get(Measure::RealTime).is_none() {
            pause.measures.extend_from_slice(&[
                (Measure::UserCpu, user.0),
                (Measure::SystemCpu, system.0),
                (Measure::RealTime, real.0),
            ]);
            pause.source = extended(pause.source, entry.source);
        }
        Some(())
    }

    pub fn held(&self) -> Option<&Event> {
        self.held.map(|_| &self.ended)
    }

    /// The pause that ended last, unless a safepoint line has followed it.
    pub fn awaiting_safepoint(&mut self) -> Option<&mut Event> {
        self.held.map(|_| &mut self.ended).filter(|it| it.get(Measure::TimeToStop).is_none())
    }

    #[inline]
    pub fn flush(&mut self, jvm: &mut Jvm) {
        if self.held.take().is_some() {
            jvm.run.push(TrackId::Pauses, &self.ended);
        }
    }
}

#[derive(Clone, Copy)]
pub(super) struct Ending<'a> {
    pub entry: &'a Entry<'a>,
    pub number: i64,
    pub label: LabelId,
    pub heap: Option<Change>,
    pub duration: Nanos,
    pub cause: Option<&'a str>,
}

/// The generations that Serial, Parallel and CMS log, and the collector that each name shows.
pub(super) const GENERATIONS: [(&str, Space, Collector); 6] = [
    ("DefNew: ", Space::Young, Collector::Serial),
    ("Tenured: ", Space::Old, Collector::Serial),
    ("PSYoungGen: ", Space::Young, Collector::Parallel),
    ("ParOldGen: ", Space::Old, Collector::Parallel),
    ("ParNew: ", Space::Young, Collector::Cms),
    ("CMS: ", Space::Old, Collector::Cms),
];

/// From `first` through `last`, or `first` alone when the log was rotated between them.
#[inline]
fn extended(first: Source, last: Source) -> Source {
    if first.file == last.file { first.through(last) } else { first }
}

/// The phase with the same path as `phase`, under `root`.
fn graft(phase: PhaseId, root: Option<PhaseId>, run: &mut Run) -> PhaseId {
    let parent = run.phases[phase].parent.map(|parent| graft(parent, root, run)).or(root);
    let name = run.phases[phase].name.clone();
    run.phases.intern(parent, &name)
}
