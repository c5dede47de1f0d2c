//! The run of one process.

use super::message::{Collection, Message};
use crate::base::{Nanos, WallClock, scan};
use crate::import::android::meaning::{BLOCKING, WAIT};
use crate::import::meaning::OUT_OF_MEMORY;
use crate::model::{Class, Effect, Event, Measure, Note, Run, Scope, Source, Topic, TrackId};
use std::collections::BTreeMap;

const DALVIK: &str = "Dalvik";

#[derive(Clone)]
pub(super) struct App {
    run: Run,
    /// How many collections each made.
    collectors: BTreeMap<String, u64>,
}

impl App {
    pub fn new(mut run: Run, pid: Option<i64>, name: Option<String>) -> Self {
        (run.process.pid, run.process.name) = (pid.map(|pid| pid.to_string()), name);
        if pid.is_none() {
            run.note(Topic::Run, "The log has no process ids, so several processes may be mixed.");
        }
        Self { run, collectors: BTreeMap::new() }
    }

    /// `end` is when the message was printed.
    pub fn add(&mut self, message: Message<'_>, end: Option<Nanos>, source: Source) {
        match message {
            Message::Collection(collection) => self.collection(&collection, end, source),
            Message::Wait(time) => self.stall(WAIT, time, end, source),
            Message::MaxHeap(bytes) => self.run.metadata.max_heap_bytes = Some(bytes as u64),
            Message::OutOfMemory { cause, requested_bytes, max_bytes } => {
                let class =
                    Class { cause: Some(cause.into()), ..Class::new(OUT_OF_MEMORY, Scope::None) };
                let mut event = self.ending(end, Nanos::ZERO, class, source);
                event.set(Measure::Requested, requested_bytes);
                self.run.push(TrackId::Notices, &event);
                let known = &mut self.run.metadata.max_heap_bytes;
                *known = max_bytes.map(|bytes| bytes as u64).or(*known);
            }
            Message::Housekeeping | Message::Started { .. } => {}
        }
    }

    fn ending(&mut self, end: Option<Nanos>, time: Nanos, class: Class, source: Source) -> Event {
        Event::new(end.map(|end| end - time), time, self.run.classes.intern(class), source)
    }

    fn stall(&mut self, kind: &str, time: Nanos, end: Option<Nanos>, source: Source) {
        let event = self.ending(end, time, Class::new(kind, Scope::None), source);
        self.run.push(TrackId::Stalls, &event);
    }

    fn collection(&mut self, collection: &Collection<'_>, end: Option<Nanos>, source: Source) {
        let collector = collection.collector.map_or(DALVIK.into(), scan::text);
        let is_concurrent = collector.starts_with("concurrent") || collection.pauses.len() > 1;
        *self.collectors.entry(collector.into_owned()).or_default() += 1;
        let (kind, scope) = match (collection.is_young, is_concurrent) {
            (true, _) => ("Young", Scope::Young),
            (false, true) => ("Whole heap", Scope::Major),
            (false, false) => ("Full", Scope::Full),
        };
        let cause = Some(scan::text(collection.cause).into_owned());
        let class = |scope| Class { cause: cause.clone(), ..Class::new(kind, scope) };
        let paused: Nanos = collection.pauses.iter().copied().sum();
        let total = collection.total.unwrap_or(paused).max(paused);

        let Some((&last, earlier)) = collection.pauses.split_last() else { return };
        let mut pause_end = end.map(|end| end - total);
        for &time in earlier {
            pause_end = pause_end.map(|start| start + time);
            let pause = self.ending(pause_end, time, class(Scope::Step), source);
            self.run.push(TrackId::Pauses, &pause);
        }
        if is_concurrent && total > paused {
            let work = Class::new("Concurrent", Scope::Step);
            let work = self.ending(end.map(|end| end - last), total - paused, work, source);
            self.run.push(TrackId::Concurrent, &work);
        }
        let mut pause = self.ending(end, last, class(scope), source);
        pause.set(Measure::BEFORE, collection.used_bytes.map(|used| used + collection.freed_bytes));
        pause.set(Measure::AFTER, collection.used_bytes);
        pause.set(Measure::Goal, collection.footprint_bytes);
        self.run.push(TrackId::Pauses, &pause);
        // The thread that could not allocate runs the collection itself.
        if let (b"Alloc", Some(total)) = (collection.cause, collection.total) {
            self.stall(BLOCKING, total, end, source);
        }
    }

    pub fn finish(self, wall: Option<WallClock>) -> Run {
        let mut run = self.run;
        run.clock.wall = wall.filter(|_| run.clock.span.is_some());
        let commonest = self.collectors.into_iter().max_by_key(|&(_, count)| count);
        run.metadata.collector_name = commonest.map(|(name, _)| name);
        match run.metadata.collector_name.as_deref() {
            None => return run,
            Some(DALVIK) => {}
            Some(_) => {
                let text = "ART logs only slow and explicit collections. Counts and totals are lower \
                            bounds, percentiles are of those logged, and there is no MMU, share of time or rate.";
                run.add_note(Note {
                    effect: Some(Effect::OmitsCollections),
                    ..Note::new(Topic::Pauses, text)
                });
            }
        }
        run.note(
            Topic::Heap,
            "Sizes are rounded down, and the size before a collection is estimated.",
        );
        run
    }
}
