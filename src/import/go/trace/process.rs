//! Pairs the steps of a trace into pauses, cycles and assists. A pair can span generations, and one
//! of which the trace has only half is left out.

use super::assists::Assists;
use super::batch::{Step, Steps, Thread};
use super::generation::Generation;
use super::leave_out;
use crate::base::order::Order;
use crate::base::{Interval, Nanos, WallClock, scan};
use crate::import::records::at_byte;
use crate::import::suspects::SuspectTable;
use crate::import::ticks;
use crate::model::allocations::{Frame, StackTable};
use crate::model::{
    Class, Diagnostics, Event, Measure, Note, Run, Scope, Source, Topic, TrackId, limits,
};
use foldhash::HashMap;

/// When something began, and where the trace says so.
type Begin = (Nanos, Source);

#[derive(Clone)]
enum Reason {
    SweepTermination,
    MarkTermination,
    Other(String),
}

#[derive(Clone)]
struct Cycle {
    begin: Begin,
    cause: Option<&'static str>,
    before_bytes: Option<i64>,
    goal_bytes: Option<i64>,
}

#[derive(Clone, Default)]
pub(super) struct Process {
    run: Run,
    /// Of the first event.
    zero_ticks: Option<u64>,
    threads: HashMap<u64, Thread>,
    stop: Option<(Begin, Reason)>,
    marking: Option<Begin>,
    cycle: Option<Cycle>,
    /// Of the latest cycle, whose last pause ends after it.
    cause: Option<&'static str>,
    stalls: HashMap<u64, Begin>,
    assists: Assists,
    stacks: StackTable,
    suspects: SuspectTable,
    goal_bytes: Option<i64>,
    /// The highest occupancy since the last cycle ended.
    peak: Option<(i64, Begin)>,
}

/// With `GOGC=off` the goal is 0 or absurdly large.
fn size(bytes: u64) -> Option<i64> {
    i64::try_from(bytes).ok().filter(|bytes| limits::MEASURES.contains(bytes))
}

impl Process {
    pub fn new(mut run: Run) -> Self {
        (run.records_pauses, run.records_safepoints) = (true, true);
        run.add_note(Note::mmu_bound(
            "MMU counts pauses only. With assists, it also counts a processor's share for each mark assist that is running.",
        ));
        run.note(Topic::Heap, "The size after a cycle is what it marked live.");
        Self { run, ..Self::default() }
    }

    pub fn add(&mut self, generation: &Generation<'_>, diag: &mut Diagnostics) {
        let (mut steps, rate) = (Steps::default(), generation.ticks_per_second);
        for batch in &generation.events {
            let thread = self.threads.entry(batch.thread).or_default();
            if steps.read(batch, thread, rate / 1000).is_none() {
                const WHAT: &str = "a batch has an unknown event, and its rest is left out";
                diag.warn_about(batch.source, WHAT, at_byte(batch.source));
                *thread = Thread::default();
            }
        }
        // Without its reason a pause would pass for a safepoint.
        let lacks_reason =
            |step| matches!(step, Step::Stop { reason } if generation.string(reason).is_none());
        if let Some(stop) = steps.all.iter().find(|timed| lacks_reason(timed.step)) {
            return leave_out(stop.source, diag);
        }
        let Some((first, last)) = steps.span else { return };
        let zero_ticks = *self.zero_ticks.get_or_insert(first);
        let moment = |ticks: u64| ticks::to_nanos(ticks.wrapping_sub(zero_ticks) as i64, rate);
        self.run.observe(moment(first));
        self.run.observe(moment(last));
        let zero = generation.wall_clock.map(|(ticks, since_epoch)| since_epoch - moment(ticks));
        if let Some(zero) = zero.filter(|zero| limits::MOMENTS.contains(zero)) {
            self.run.clock.wall.get_or_insert(WallClock { zero, utc_offset_minutes: Some(0) });
        }
        steps.all.order_by_key(|timed| timed.ticks);
        self.threads.values_mut().for_each(|thread| steps.cut(thread, last));
        for timed in steps.all {
            let is_earlier = matches!(timed.step, Step::AssistActive { .. });
            let at = moment(if is_earlier { first } else { timed.ticks });
            self.step(timed.step, (at, timed.source), generation);
        }
        let processors = self.run.metadata.cpus.unwrap_or(1);
        for (goroutine, start, end) in steps.running {
            let parts =
                self.assists.within(goroutine, Interval { start: moment(start), end: moment(end) });
            let parts = parts.filter(|it| it.start < it.end && limits::MOMENTS.contains(&it.start));
            self.run.assists.extend(parts.map(|it| (it.start, it.length(), processors)));
        }
        self.assists.end_generation();
    }

    fn step(&mut self, step: Step, now: Begin, generation: &Generation<'_>) {
        match step {
            Step::Processors(count) => self.run.metadata.cpus = count.try_into().ok(),
            Step::Stop { reason } => self.stop(generation.string(reason).unwrap_or_default(), now),
            Step::Resume => self.resume(now),
            Step::CycleBegin { stack } => {
                self.cause = match generation.frames(stack).next().as_ref().map(|it| &*it.name) {
                    Some("runtime.GC") => Some("forced"),
                    Some("runtime.forcegchelper") => Some("periodic"),
                    _ => None,
                };
                if self.cause == Some("forced") {
                    self.add_request(generation.frames(stack), now.0);
                }
                // Between cycles the heap only grows.
                let before_bytes = self.peak.map(|(bytes, _)| bytes);
                let (cause, goal_bytes) = (self.cause, self.goal_bytes);
                self.cycle = Some(Cycle { begin: now, cause, before_bytes, goal_bytes });
            }
            Step::CycleEnd { live_bytes } => self.end_cycle(live_bytes.and_then(size), now),
            Step::AssistActive { goroutine } => self.assists.begin(goroutine, now.0),
            Step::AssistBegin { goroutine } => {
                self.assists.begin(goroutine, now.0);
                self.stalls.insert(goroutine, now);
            }
            Step::AssistEnd { goroutine } => {
                self.assists.end(goroutine, now.0);
                if let Some(begin) = self.stalls.remove(&goroutine) {
                    self.push(TrackId::Stalls, Class::new("Mark assist", Scope::None), begin, now);
                }
            }
            Step::Heap(bytes) => self.peak = self.peak.max(size(bytes).map(|bytes| (bytes, now))),
            Step::Goal(bytes) => self.goal_bytes = size(bytes).filter(|&bytes| bytes > 0),
        }
    }

    fn add_request(&mut self, frames: impl Iterator<Item = Frame>, at: Nanos) {
        const FRAMES: usize = 32;
        let interned = |frame: Frame| self.stacks.frame(frame.to_string().as_bytes(), |_| frame);
        let frames: Vec<_> = frames.take(FRAMES).map(interned).collect();
        self.suspects.add_request(self.stacks.stack(&frames), at);
    }

    fn stop(&mut self, reason: &[u8], now: Begin) {
        const REASON_BYTES: usize = 100;
        let reason = match reason {
            b"GC sweep termination" => Reason::SweepTermination,
            b"GC mark termination" => Reason::MarkTermination,
            other => Reason::Other(scan::text(&other[..other.len().min(REASON_BYTES)]).into()),
        };
        if let Reason::MarkTermination = reason
            && let Some(begin) = self.marking.take()
        {
            let class = self.step_class("Concurrent mark", true);
            self.push(TrackId::Concurrent, class, begin, now);
        }
        self.stop = Some((now, reason));
    }

    fn resume(&mut self, now: Begin) {
        let Some((begin, reason)) = self.stop.take() else { return };
        let (track, class) = match reason {
            Reason::SweepTermination => {
                (TrackId::Pauses, self.step_class("Sweep termination", false))
            }
            Reason::MarkTermination => {
                (TrackId::Pauses, self.step_class("Mark termination", false))
            }
            Reason::Other(cause) => {
                let class = Class::new("Stop the world", Scope::None);
                (TrackId::Safepoints, Class { cause: Some(cause), ..class })
            }
        };
        // Mark termination may find more work, and then marking goes on.
        if track == TrackId::Pauses && self.cycle.is_some() {
            self.marking = Some(now);
        }
        self.push(track, class, begin, now);
    }

    /// In the words of gctrace.
    fn step_class(&mut self, kind: &str, is_concurrent: bool) -> Class {
        let phase =
            Some(self.run.phases.intern_as(None, &kind.to_ascii_lowercase(), is_concurrent));
        Class { cause: self.cause.map(str::to_owned), phase, ..Class::new(kind, Scope::Step) }
    }

    fn end_cycle(&mut self, live_bytes: Option<i64>, now: Begin) {
        let unseen = Cycle { begin: now, cause: None, before_bytes: None, goal_bytes: None };
        let cycle = self.cycle.take().unwrap_or(unseen);
        let class =
            Class { cause: cycle.cause.map(str::to_owned), ..Class::new("Cycle", Scope::Major) };
        let mut event = self.event(class, cycle.begin, now);
        event.set(Measure::BEFORE, cycle.before_bytes);
        event.set(Measure::Peak, self.peak.map(|(bytes, _)| bytes));
        event.set(Measure::AFTER, live_bytes);
        event.set(Measure::Goal, cycle.goal_bytes);
        self.run.push(TrackId::Heap, &event);
        self.peak = live_bytes.map(|bytes| (bytes, now));
    }

    fn event(&mut self, class: Class, (start, source): Begin, (end, _): Begin) -> Event {
        Event::new(Some(start), end - start, self.run.classes.intern(class), source)
    }

    fn push(&mut self, track: TrackId, class: Class, begin: Begin, end: Begin) {
        let event = self.event(class, begin, end);
        self.run.push(track, &event);
    }

    pub fn finish(mut self) -> Run {
        if let Some((bytes, at)) = self.peak {
            let mut sample = self.event(Class::new("Sample", Scope::None), at, at);
            sample.set(Measure::Peak, bytes);
            self.run.push(TrackId::Heap, &sample);
        }
        self.run.suspects = self.suspects.finish(self.stacks.stacks(), &Frame::clone);
        // Threads are cut in no order.
        self.run.assists.order();
        self.run
    }
}
