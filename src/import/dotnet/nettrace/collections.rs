//! Makes pauses and collections of the runtime's steps, which come in order of time.

use crate::base::order::Order;
use crate::base::{Interval, Nanos};
use crate::model::{Class, Event, Measure, Run, Scope, Source, Space, Topic, TrackId};
use foldhash::HashMap;

const FOR_GC: u32 = 1;
const FOR_GC_PREP: u32 = 6;

#[derive(Clone)]
pub(super) enum Step {
    Suspend { thread: u64, reason: u32 },
    Suspended { thread: u64 },
    Restarted { thread: u64 },
    Lost { thread: u64 },
    Start { number: u32, generation: u32, reason: u32 },
    End { number: u32 },
    Sizes(Box<Sizes>),
    SizeWithHoles(i64),
    Phases(Vec<(&'static str, Nanos)>),
}

/// What objects take in generations 0, 1 and 2, then large and pinned ones.
#[derive(Clone, Default)]
pub(super) struct Sizes {
    pub before: [i64; 5],
    pub after: [i64; 5],
    /// .NET Core 3 gives 0 for the generations that it did not collect.
    pub has_all_after: bool,
}

#[derive(Clone, Default)]
struct Collection {
    number: u32,
    generation: u32,
    reason: u32,
    start: Nanos,
    end: Option<Nanos>,
    source: Source,
    sizes: Option<Sizes>,
    size_with_holes: Option<i64>,
    phases: Vec<(&'static str, Nanos)>,
}

#[derive(Clone)]
struct Pause {
    time: Interval,
    to_stop: Option<Nanos>,
    reason: u32,
    source: Source,
}

#[derive(Clone, Default)]
pub(super) struct Collections {
    /// By the thread that asked.
    suspensions: HashMap<u64, Pause>,
    pauses: Vec<Pause>,
    all: Vec<Collection>,
    /// Positions in `all`: a background collection, and one that blocks during it.
    open: Vec<usize>,
    last_ended: Option<usize>,
}

impl Collections {
    pub fn step(&mut self, at: Nanos, step: Step, source: Source, run: &mut Run) {
        let current = self.open.last().copied().or(self.last_ended);
        match (step, current.map(|position| &mut self.all[position])) {
            (Step::Suspend { thread, reason }, _) => {
                let time = Interval { start: at, end: at };
                self.suspensions.insert(thread, Pause { time, to_stop: None, reason, source });
            }
            (Step::Suspended { thread }, _) => {
                if let Some(pause) = self.suspensions.get_mut(&thread) {
                    pause.to_stop = Some(at - pause.time.start);
                }
            }
            (Step::Restarted { thread }, _) => self.restart(thread, at, run),
            (Step::Lost { thread }, _) => drop(self.suspensions.remove(&thread)),
            (Step::Start { number, generation, reason }, _) => {
                // No more than two run at once, so the end of the newer one was lost.
                self.open.truncate(1);
                self.open.push(self.all.len());
                let empty = Collection::default();
                self.all.push(Collection {
                    number,
                    generation,
                    reason,
                    start: at,
                    source,
                    ..empty
                });
            }
            (Step::End { number }, _) => {
                let index = self.open.iter().position(|&it| self.all[it].number == number);
                self.last_ended = index.map(|index| self.open.remove(index));
                if let Some(position) = self.last_ended {
                    self.all[position].end = Some(at);
                }
            }
            (Step::SizeWithHoles(bytes), _) => {
                if let Some(position) = self.last_ended {
                    self.all[position].size_with_holes = Some(bytes);
                }
            }
            (Step::Sizes(heap), Some(collection)) => {
                let all = collection.sizes.get_or_insert_default();
                let sums = all.before.iter_mut().chain(&mut all.after);
                for (sum, &more) in sums.zip(heap.before.iter().chain(&heap.after)) {
                    *sum = sum.saturating_add(more);
                }
                all.has_all_after = heap.has_all_after;
            }
            (Step::Phases(phases), Some(collection)) => collection.phases = phases,
            (Step::Sizes(_) | Step::Phases(_), None) => {}
        }
    }

    fn restart(&mut self, thread: u64, at: Nanos, run: &mut Run) {
        let Some(mut pause) = self.suspensions.remove(&thread) else { return };
        pause.time.end = at;
        let cause = match pause.reason {
            FOR_GC | FOR_GC_PREP => return self.pauses.push(pause),
            2 => "AppDomain shutdown",
            3 => "Code pitching",
            4 => "Shutdown",
            5 | 7 => "Debugger",
            _ => "Other",
        };
        let class =
            Class { cause: Some(cause.to_owned()), ..Class::new("Suspension", Scope::None) };
        let stop = timed(pause.time, class, pause.source, run);
        run.push(TrackId::Safepoints, &stop);
    }

    pub fn add_to(mut self, run: &mut Run) {
        run.metadata.from_process_start = self.all.first().is_some_and(|first| first.number == 1);
        self.pauses.order_by_key(|pause| pause.time.start);
        let mut collections = self.all.iter().peekable();
        for pause in &self.pauses {
            let (mut blocking, mut background) = (Vec::new(), None);
            while let Some(collection) = collections.next_if(|it| it.start <= pause.time.end) {
                let starts_in_pause = collection.start >= pause.time.start;
                if starts_in_pause && collection.end.is_some_and(|end| end <= pause.time.end) {
                    blocking.push(collection);
                } else {
                    background = Some(collection).filter(|_| starts_in_pause).or(background);
                    collection.add_without_pause(starts_in_pause, run);
                }
            }
            add_pause(pause, &blocking, background, run);
        }
        collections.for_each(|collection| collection.add_without_pause(false, run));
        if self.all.iter().flat_map(|it| &it.sizes).any(|sizes| !sizes.has_all_after) {
            run.note(Topic::Heap, "This runtime's sizes after a collection include free holes.");
        }
    }
}

fn timed(time: Interval, class: Class, source: Source, run: &mut Run) -> Event {
    Event::new(Some(time.start), time.length(), run.classes.intern(class), source)
}

fn add_pause(
    pause: &Pause,
    blocking: &[&Collection],
    background: Option<&Collection>,
    run: &mut Run,
) {
    let oldest = blocking.iter().copied().max_by_key(|collection| collection.generation);
    let mut class = match (oldest, pause.reason) {
        (Some(collection), _) => collection.class(),
        (None, FOR_GC_PREP) => Class::new("GC prep", Scope::Step),
        (None, _) => Class::new("Background start", Scope::Step),
    };
    let root = run.phases.intern(None, &class.kind);
    class.phase = Some(root);
    let mut event = timed(pause.time, class, pause.source, run);
    event.set(Measure::TimeToStop, pause.to_stop.map(|time| time.0));
    event.set(Measure::Number, oldest.or(background).map(|it| i64::from(it.number)));
    // .NET 8 often gives garbage for `Compact`.
    for &(name, time) in oldest.iter().flat_map(|it| &it.phases) {
        if time <= event.duration {
            event.add_phase(run.phases.intern(Some(root), name), time);
        }
    }
    blocking.iter().for_each(|collection| collection.add_sizes(&mut event));
    run.push(TrackId::Pauses, &event);
}

impl Collection {
    fn class(&self) -> Class {
        let cause = match self.reason {
            0 => "AllocSmall",
            1 => "Induced",
            2 => "LowMemory",
            4 => "AllocLarge",
            5 => "OutOfSpaceSOH",
            6 => "OutOfSpaceLOH",
            7 => "InducedNotForced",
            9 => "InducedLowMemory",
            10 => "InducedCompacting",
            11 | 13 => "LowMemoryHost",
            12 => "PMFullGC",
            17 => "InducedAggressive",
            other => &format!("Reason {other}"),
        };
        let scope = if self.generation < 2 { Scope::Young } else { Scope::Full };
        let kind = format!("Gen {}", self.generation.min(2));
        Class { cause: Some(cause.to_owned()), ..Class::new(kind, scope) }
    }

    /// A background collection, or one whose pause the trace lacks.
    fn add_without_pause(&self, is_background: bool, run: &mut Run) {
        let Some(end) = self.end else { return };
        let (time, mut class) = (Interval { start: self.start, end }, self.class());
        if is_background {
            const KIND: &str = "Background GC";
            let phase = Some(run.phases.intern_outside_pauses(None, KIND));
            let work =
                timed(time, Class { phase, ..Class::new(KIND, Scope::Step) }, self.source, run);
            run.push(TrackId::Concurrent, &work);
            class = Class { cause: class.cause, ..Class::new(KIND, Scope::Major) };
        }
        let mut event = timed(time, class, self.source, run);
        event.set(Measure::Number, i64::from(self.number));
        self.add_sizes(&mut event);
        run.push(TrackId::Heap, &event);
    }

    /// Of several collections in one event, the first gives the sizes before and the last those after.
    fn add_sizes(&self, event: &mut Event) {
        let Some(sizes) = &self.sizes else { return };
        let sum = |sizes: &[i64]| sizes.iter().fold(0, |sum: i64, &size| sum.saturating_add(size));
        let is_first = event.get(Measure::BEFORE).is_none();
        if !is_first {
            let between =
                [event.get(Measure::Peak), event.get(Measure::AFTER), Some(sum(&sizes.before))];
            event.set(Measure::Peak, between.into_iter().max().flatten());
        }
        for (space, generations) in [
            (Space::Heap, 0..5),
            (Space::Young, 0..2),
            (Space::Old, 2..3),
            (Space::Humongous, 3..4),
        ] {
            if is_first {
                event.set(Measure::Before(space), sum(&sizes.before[generations.clone()]));
            }
            if sizes.has_all_after {
                event.set(Measure::After(space), sum(&sizes.after[generations]));
            }
        }
        if !sizes.has_all_after {
            event.set(Measure::AFTER, self.size_with_holes);
        }
    }
}
