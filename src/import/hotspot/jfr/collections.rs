//! Puts collections together. Their events come in any order and can lie in different chunks.

use super::chunk::Value;
use crate::base::order::Order;
use crate::base::wire::{Decode, Encode};
use crate::base::{Interval, Nanos};
use crate::model::{
    Class, Event, Measure, PhaseId, PhaseTime, Run, Scope, Source, Space, Topic, TrackId,
};
use foldhash::{HashMap, HashSet};
use std::sync::Arc;

/// A pause or a concurrent step at level 0, and their phases below.
#[derive(Clone, Encode, Decode)]
struct Phase {
    collection: i64,
    is_concurrent: bool,
    level: u8,
    time: Interval,
    name: Arc<str>,
    source: Source,
}

#[derive(Clone, Default, Encode, Decode)]
struct Collection {
    /// Absent when the recording ended first.
    name: Option<Arc<str>>,
    cause: Option<Arc<str>>,
    remarks: Vec<Arc<str>>,
    is_mixed: bool,
    /// From its first summary of the heap to its last.
    summarized: Option<Interval>,
    /// The measures, and where the first summary lies.
    figures: Event,
}

#[derive(Clone, Default, Encode, Decode)]
pub(super) struct Collections {
    /// Generational Shenandoah does not say which generation a cycle collected.
    pub has_unnamed_young_cycles: bool,
    by_number: HashMap<i64, Collection>,
    phases: Vec<Phase>,
    words: HashSet<Arc<str>>,
}

impl Collections {
    pub fn is_empty(&self) -> bool {
        self.phases.is_empty() && self.by_number.is_empty()
    }

    fn word(&mut self, text: &str) -> Arc<str> {
        self.words.get(text).cloned().unwrap_or_else(|| {
            let word = Arc::<str>::from(text);
            self.words.insert(word.clone());
            word
        })
    }

    fn of(&mut self, event: Value<'_>) -> Option<&mut Collection> {
        Some(self.by_number.entry(event.integer("gcId")?).or_default())
    }

    pub fn pause_phase(&mut self, event: Value<'_>, level: u8, source: Source) -> Option<()> {
        self.phase(event, false, level, source)
    }

    pub fn concurrent_phase(&mut self, event: Value<'_>, level: u8, source: Source) -> Option<()> {
        // Each of Shenandoah's workers reports its share as a phase.
        match event.get("eventThread").and_then(|thread| thread.text("osName")) {
            Some(thread) if thread.starts_with("Shenandoah") && thread.contains('#') => Some(()),
            _ => self.phase(event, true, level, source),
        }
    }

    fn phase(
        &mut self,
        event: Value<'_>,
        is_concurrent: bool,
        level: u8,
        at: Source,
    ) -> Option<()> {
        let (start, name) = (event.time("startTime")?, event.text("name")?);
        let time = Interval { start, end: start + event.time("duration")? };
        let name = self.word(name.split('(').next()?.trim());
        let collection = event.integer("gcId")?;
        self.phases.push(Phase { collection, is_concurrent, level, time, name, source: at });
        Some(())
    }

    pub fn name(&mut self, event: Value<'_>) -> Option<()> {
        let [name, cause] = ["name", "cause"].map(|field| Some(self.word(&event.text(field)?)));
        let collection = self.of(event)?;
        (collection.name, collection.cause) = (name, cause.filter(|it| &**it != "No GC"));
        Some(())
    }

    pub fn g1_type(&mut self, event: Value<'_>) -> Option<()> {
        match &*event.text("type")? {
            "Mixed" => self.of(event)?.is_mixed = true,
            "Initial Mark" | "Concurrent Start" => self.remark(event, "Concurrent Start")?,
            "Prepare Mixed" => self.remark(event, "Prepare Mixed")?,
            _ => {}
        }
        Some(())
    }

    pub fn remark(&mut self, event: Value<'_>, remark: &str) -> Option<()> {
        let (remark, remarks) = (self.word(remark), &mut self.of(event)?.remarks);
        if !remarks.contains(&remark) {
            remarks.push(remark);
        }
        Some(())
    }

    pub fn heap(&mut self, event: Value<'_>, source: Source) -> Option<()> {
        let (at, used) = (event.time("startTime")?, event.integer("heapUsed")?);
        let (measure, moment) = (side(event, Space::Heap)?, Interval { start: at, end: at });
        let Collection { summarized, figures, .. } = self.of(event)?;
        let known = *summarized.get_or_insert_with(|| {
            figures.source = source;
            moment
        });
        *summarized = Some(known.hull(moment));
        // A cycle that degenerates may report twice.
        let is_outermost =
            if measure == Measure::BEFORE { at <= known.start } else { at >= known.end };
        if let Some(other) = figures.get(measure) {
            figures.set(Measure::Peak, figures.get(Measure::Peak).max(Some(other.max(used))));
            if !is_outermost {
                return Some(());
            }
        }
        figures.set(measure, used);
        if measure == Measure::AFTER {
            let committed = event.get("heapSpace").and_then(|it| it.integer("committedSize"));
            figures.set(Measure::CAPACITY, committed);
        }
        Some(())
    }

    pub fn young(&mut self, event: Value<'_>) -> Option<()> {
        let used = |of_g1, of_parallel| {
            event.integer(of_g1).or_else(|| event.get(of_parallel)?.integer("used"))
        };
        let (eden, survivors) =
            (used("edenUsedSize", "edenSpace")?, used("survivorUsedSize", "fromSpace")?);
        self.of(event)?.figures.set(side(event, Space::Young)?, eden.checked_add(survivors));
        Some(())
    }

    pub fn metaspace(&mut self, event: Value<'_>) -> Option<()> {
        let used = event.get("metaspace")?.integer("used");
        self.of(event)?.figures.set(side(event, Space::Metaspace)?, used);
        Some(())
    }

    pub fn cpu(&mut self, event: Value<'_>) -> Option<()> {
        let figures = &mut self.of(event)?.figures;
        figures.set(Measure::UserCpu, event.integer("userTime"));
        figures.set(Measure::SystemCpu, event.integer("systemTime"));
        figures.set(Measure::RealTime, event.integer("realTime"));
        Some(())
    }

    /// Adds those of a later file, but for the phases that end by `known_until`.
    pub fn absorb(&mut self, later: Self, known_until: Option<Nanos>) {
        self.has_unnamed_young_cycles |= later.has_unnamed_young_cycles;
        self.phases.extend(later.phases.into_iter().filter(|it| Some(it.time.end) > known_until));
        for (number, more) in later.by_number {
            self.by_number.entry(number).or_default().absorb(more);
        }
    }

    /// Gives the pauses, in order.
    pub fn add_to(mut self, run: &mut Run) -> Vec<Interval> {
        let mut phases = std::mem::take(&mut self.phases);
        phases.order_by_key(|it| (it.collection, it.is_concurrent, it.time.start, it.level));
        let is_pause = |phase: &&Phase| phase.level == 0 && !phase.is_concurrent;
        let mut pauses: Vec<_> = phases.iter().filter(is_pause).map(|pause| pause.time).collect();
        pauses.order_by_key(|pause| pause.start);
        if pauses.is_empty() && self.by_number.values().any(|it| it.name.is_some()) {
            run.records_pauses = false;
            run.note(Topic::Pauses, "For pauses, record with the event jdk.GCPhasePause enabled.");
        }

        for own in phases.chunk_by(|a, b| a.collection == b.collection) {
            let number = own[0].collection;
            let mut collection = self.by_number.remove(&number).unwrap_or_default();
            let is_one_pause = own.iter().filter(is_pause).count() == 1;
            for (index, root) in own.iter().enumerate().filter(|(_, phase)| phase.level == 0) {
                let (track, mut class) = match root.is_concurrent {
                    true => (TrackId::Concurrent, Class::new(&*root.name, Scope::Step)),
                    false => (TrackId::Pauses, self.pause_class(&root.name, &collection)),
                };
                let mut event = Event::default();
                if is_one_pause && class.scope != Scope::Step {
                    event = std::mem::take(&mut collection.figures);
                    collection.summarized = None;
                }
                let phase = run.phases.intern_as(None, &root.name, root.is_concurrent);
                class.phase = Some(phase);
                (event.start, event.duration) = (Some(root.time.start), root.time.length());
                event.class = run.classes.intern(class);
                event.source = root.source;
                event.set(Measure::Number, number);
                event.phases = nested(root, phase, &own[index + 1..], run);
                run.push(track, &event);
            }
            self.add_cycle(number, collection, run);
        }
        let mut others: Vec<_> = std::mem::take(&mut self.by_number).into_iter().collect();
        others.order_by_key(|&(number, _)| number);
        others.into_iter().for_each(|(number, collection)| self.add_cycle(number, collection, run));
        pauses
    }

    /// In the words of the GC log.
    fn pause_class(&self, name: &str, collection: &Collection) -> Class {
        let (kind, scope) = match name.strip_prefix("Pause ").unwrap_or(name) {
            "GC Pause" => collection.stopping_kind().unwrap_or((name, Scope::Step)),
            kind @ "Full" => (kind, Scope::Full),
            kind @ "Degenerated GC" if !self.has_unnamed_young_cycles => (kind, Scope::Full),
            kind => (kind, Scope::Step),
        };
        match scope {
            Scope::Step => Class::new(kind, scope),
            _ => collection.class(kind, scope),
        }
    }

    /// Adds the sizes that no pause has taken.
    fn add_cycle(&self, number: i64, collection: Collection, run: &mut Run) {
        let Some(time) = collection.summarized else { return };
        let (kind, scope) = match collection.name.as_deref() {
            Some("Z") => ("Garbage Collection", Scope::Major),
            Some("ZGC Major") => ("Major Collection", Scope::Major),
            Some("ZGC Minor") => ("Minor Collection", Scope::Young),
            Some("Shenandoah") if !self.has_unnamed_young_cycles => ("Cycle", Scope::Major),
            Some("ConcurrentMarkSweep") => ("Concurrent Cycle", Scope::Major),
            _ => collection.stopping_kind().unwrap_or(("Concurrent Cycle", Scope::Step)),
        };
        // Young collections run inside those of G1 and CMS, and the first has the cause already. A
        // collection has no name when the recording ended in it.
        let is_sample =
            matches!(collection.name.as_deref(), None | Some("G1Old" | "ConcurrentMarkSweep"));
        let class = if is_sample { Class::new(kind, scope) } else { collection.class(kind, scope) };
        let mut event = collection.figures;
        (event.start, event.duration) = (Some(time.start), time.length());
        event.class = run.classes.intern(class);
        event.measures.retain(|(measure, _)| {
            !matches!(measure, Measure::UserCpu | Measure::SystemCpu | Measure::RealTime)
        });
        if is_sample {
            // The difference between its sizes is not what it freed.
            event.set(Measure::Peak, event.get(Measure::BEFORE).max(event.get(Measure::Peak)));
            event.measures.retain(|(measure, _)| !matches!(measure, Measure::Before(_)));
            (event.start, event.duration) = (Some(time.end), Nanos::ZERO);
        }
        event.set(Measure::Number, number);
        run.push(TrackId::Heap, &event);
    }
}

impl Collection {
    fn absorb(&mut self, later: Self) {
        (self.name, self.cause) =
            (self.name.take().or(later.name), self.cause.take().or(later.cause));
        self.is_mixed |= later.is_mixed;
        let new: Vec<_> =
            later.remarks.into_iter().filter(|it| !self.remarks.contains(it)).collect();
        self.remarks.extend(new);
        if self.summarized.is_none() {
            self.figures.source = later.figures.source;
        }
        self.summarized =
            self.summarized.into_iter().chain(later.summarized).reduce(Interval::hull);
        for (measure, value) in later.figures.measures {
            if !matches!(measure, Measure::Before(_)) || self.figures.get(measure).is_none() {
                self.figures.set(measure, value);
            }
        }
    }

    /// For a collection that is one pause.
    fn stopping_kind(&self) -> Option<(&'static str, Scope)> {
        Some(match self.name.as_deref()? {
            "G1New" if self.is_mixed => ("Mixed", Scope::Mixed),
            "G1New" | "DefNew" | "ParNew" | "ParallelScavenge" => ("Young", Scope::Young),
            "G1Full" | "SerialOld" | "ParallelOld" | "ConcurrentMarkSweep" => ("Full", Scope::Full),
            _ => return None,
        })
    }

    fn class(&self, kind: &str, scope: Scope) -> Class {
        let remarks = self.remarks.iter().map(|remark| remark.to_string()).collect();
        Class {
            cause: self.cause.as_deref().map(str::to_owned),
            remarks,
            ..Class::new(kind, scope)
        }
    }
}

/// Whether a summary is from before or after its collection.
fn side(summary: Value<'_>, space: Space) -> Option<Measure> {
    match &*summary.text("when")? {
        "Before GC" => Some(Measure::Before(space)),
        "After GC" => Some(Measure::After(space)),
        _ => None,
    }
}

/// The phases that lie inside `root`, of those that start after it.
fn nested(root: &Phase, id: PhaseId, later: &[Phase], run: &mut Run) -> Vec<PhaseTime> {
    // Starts and durations are rounded apart.
    const SLACK: Nanos = Nanos(2);
    let (mut open, mut times) = (vec![(root, id)], Vec::new());
    for phase in
        later.iter().take_while(|it| it.level > 0 && it.is_concurrent == root.is_concurrent)
    {
        let holds = |(outer, _): &(&Phase, PhaseId)| {
            outer.level < phase.level && phase.time.end <= outer.time.end + SLACK
        };
        let Some(depth) = open.iter().rposition(holds) else { continue };
        let (duration, offset) = (phase.time.length(), Some(phase.time.start - root.time.start));
        if duration >= Nanos::ZERO {
            let id = run.phases.intern(Some(open[depth].1), &phase.name);
            open.truncate(depth + 1);
            open.push((phase, id));
            times.push(PhaseTime { phase: id, duration, offset });
        }
    }
    times
}
