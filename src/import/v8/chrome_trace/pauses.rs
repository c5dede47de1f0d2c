//! Nests a thread's GC events into pauses and their phases.

use super::thread::{Details, NameId, Names, Slice, Thread};
use crate::base::{Interval, Nanos};
use crate::model::{
    Class, ClassId, Event, Measure, PhaseId, PhaseTime, Run, Scope, Topic, TrackId,
};
use foldhash::HashMap;

/// `zero` is the moment on the trace's clock from which the run counts.
pub(super) fn fill(run: &mut Run, mut thread: Thread, names: &Names, zero: Nanos) {
    run.records_pauses = true;
    if let Some(active) = thread.active {
        run.observe(active.start - zero);
        run.observe(active.end - zero);
    }
    let slices = thread.take_slices();
    let mut builder = Builder { run, names, zero, classes: HashMap::default(), is_marking: false };
    let mut rest = slices.as_slice();
    while let [first, later @ ..] = rest {
        rest = later;
        if let Some(details) = thread.details(first) {
            let count = later.iter().take_while(|slice| holds(first.time, slice.time)).count();
            builder.push(first, details, &later[..count]);
            rest = &later[count..];
        }
    }
    if thread.has_partial_pause {
        run.note(Topic::Pauses, "A pause that began or ended outside the trace is left out.");
    }
    if run.phases.all().iter().all(|phase| !phase.name.starts_with("V8.GC_")) {
        run.note(Topic::Phases, "The category disabled-by-default-v8.gc records finer phases.");
    }
}

/// `inner` starts no earlier than `outer`. Rounding can put its end a little past the other's.
fn holds(outer: Interval, inner: Interval) -> bool {
    inner.start < outer.end || inner.end <= outer.end
}

struct Builder<'a> {
    run: &'a mut Run,
    names: &'a Names,
    zero: Nanos,
    /// By name, reason and scope.
    classes: HashMap<(NameId, Option<NameId>, Scope), ClassId>,
    /// There has been a marking step since the last full collection.
    is_marking: bool,
}

impl Builder<'_> {
    fn push(&mut self, pause: &Slice, details: &Details, inside: &[Slice]) {
        let root = self.run.phases.intern(None, self.names.get(pause.name));
        let class = self.class(pause.name, details.reason, root);
        let start = pause.time.start - self.zero;
        let mut event = Event::new(Some(start), pause.time.length(), class, details.source);
        event.set(Measure::BEFORE, details.before_bytes);
        event.set(Measure::AFTER, details.after_bytes);

        let mut open: Vec<(Interval, PhaseId)> = Vec::new();
        for slice in inside {
            while open.pop_if(|(outer, _)| !holds(*outer, slice.time)).is_some() {}
            let parent = open.last().map_or(root, |&(_, phase)| phase);
            let phase = self.run.phases.intern(Some(parent), self.names.get(slice.name));
            let offset = Some(slice.time.start - pause.time.start);
            event.phases.push(PhaseTime { phase, duration: slice.time.length(), offset });
            open.push((slice.time, phase));
        }
        self.run.push(TrackId::Pauses, &event);
    }

    fn class(&mut self, name: NameId, reason: Option<NameId>, phase: PhaseId) -> ClassId {
        let (kind, cause) = (self.names.get(name), reason.map(|reason| self.names.get(reason)));
        let scope = self.scope(kind, cause);
        *self.classes.entry((name, reason, scope)).or_insert_with(|| {
            self.run.classes.intern(Class {
                cause: cause.map(str::to_owned),
                phase: Some(phase),
                ..Class::new(kind.trim_start_matches("V8.GC"), scope)
            })
        })
    }

    fn scope(&mut self, name: &str, cause: Option<&str>) -> Scope {
        match name {
            "MinorGC" => Scope::Young,
            "MajorGC" => {
                let ends_marking = cause.is_some_and(|cause| cause.contains("incremental marking"));
                let had_steps = std::mem::take(&mut self.is_marking);
                if had_steps || ends_marking { Scope::Major } else { Scope::Full }
            }
            _ => {
                self.is_marking = true;
                Scope::Step
            }
        }
    }
}
