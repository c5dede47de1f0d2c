//! Keeps the GC events of one thread, compactly, until the trace ends and they can be sorted.

use super::event::{Number, TraceEvent};
use crate::base::order::Order;
use crate::base::{Interval, Nanos};
use crate::model::{Source, limits};
use foldhash::HashMap;
use serde::Deserialize;

/// The events that stop their thread. Each is a pause unless it lies inside another.
pub(super) const PAUSES: [&str; 5] = [
    "MinorGC",
    "MajorGC",
    "V8.GCIncrementalMarking",
    "V8.GCIncrementalMarkingStart",
    "V8.GCIncrementalMarkingFinalize",
];
/// How the names of the events begin that are phases when they lie inside a pause.
pub(super) const PHASE_PREFIXES: [&str; 3] = ["V8.GC", "CppGC.", "BlinkGC."];

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct NameId(u32);

/// The names of events and the reasons for them, each held once.
#[derive(Clone, Default)]
pub(super) struct Names {
    list: Vec<String>,
    ids: HashMap<String, NameId>,
}

impl Names {
    fn intern(&mut self, name: &str) -> NameId {
        let name = &name[..name.floor_char_boundary(limits::NAME_BYTES)];
        if let Some(&id) = self.ids.get(name) {
            return id;
        }
        let id = NameId(self.list.len() as u32);
        self.list.push(name.to_owned());
        self.ids.insert(name.to_owned(), id);
        id
    }

    pub fn len(&self) -> usize {
        self.list.len()
    }

    pub fn get(&self, id: NameId) -> &str {
        &self.list[id.0 as usize]
    }
}

/// A GC event. There may be millions, so what only pauses have lies apart.
#[derive(Clone, Copy)]
pub(super) struct Slice {
    pub time: Interval,
    pub name: NameId,
    /// An index into the thread's details, or `NO_DETAILS`.
    details: u32,
}

const NO_DETAILS: u32 = u32::MAX;

impl Slice {
    pub fn can_be_pause(&self) -> bool {
        self.details != NO_DETAILS
    }
}

#[derive(Clone, Copy)]
pub(super) struct Details {
    pub source: Source,
    pub reason: Option<NameId>,
    pub before_bytes: Option<i64>,
    pub after_bytes: Option<i64>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Arguments {
    used_heap_size_before: Option<Number>,
    used_heap_size_after: Option<Number>,
    #[serde(alias = "type")]
    reason: Option<String>,
    /// Where newer versions say why marking starts.
    value: Option<Box<Arguments>>,
}

#[derive(Clone, Default)]
pub(super) struct Thread {
    pub name: Option<String>,
    /// From its first event to its last, GC or not.
    pub active: Option<Interval>,
    /// A pause began or ended outside the trace.
    pub has_partial_pause: bool,
    slices: Vec<Slice>,
    /// The halves of `B` and `E` pairs, each with whether it is the beginning.
    halves: Vec<(Slice, bool)>,
    /// The open `B` events, GC or not, for an `E` that does not repeat the name.
    open: Vec<Option<NameId>>,
    details: Vec<Details>,
}

impl Thread {
    pub fn add(&mut self, event: &TraceEvent<'_>, names: &mut Names, source: Source) {
        let Some(start) = event.ts.map(Number::micros) else { return };
        let duration =
            event.dur.map(Number::micros).filter(|&time| time >= Nanos::ZERO && event.ph == 'X');
        let time = Interval { start, end: start + duration.unwrap_or_default() };
        self.active = Some(self.active.map_or(time, |active| active.hull(time)));

        let Some(name) = self.gc_name(event, names) else { return };
        let mut slice = Slice { time, name, details: NO_DETAILS };
        if PAUSES.contains(&names.get(name)) {
            slice.details = self.details.len() as u32;
            let arguments: Arguments = event.args();
            let reason = arguments.reason.or_else(|| arguments.value?.reason);
            self.details.push(Details {
                source,
                reason: reason.map(|reason| names.intern(&reason)),
                before_bytes: arguments.used_heap_size_before.map(Number::whole),
                after_bytes: arguments.used_heap_size_after.map(Number::whole),
            });
        }
        match (event.ph, duration) {
            ('X', Some(_)) => self.slices.push(slice),
            ('X', None) => self.has_partial_pause |= slice.can_be_pause(),
            (half, _) => self.halves.push((slice, half == 'B')),
        }
    }

    /// `None` for an event that is not the collector's.
    fn gc_name(&mut self, event: &TraceEvent<'_>, names: &mut Names) -> Option<NameId> {
        let is_gc = PAUSES.contains(&&*event.name)
            || PHASE_PREFIXES.iter().any(|prefix| event.name.starts_with(prefix));
        let name = is_gc.then(|| names.intern(&event.name));
        match event.ph {
            'B' => {
                if self.open.len() >= limits::NESTING {
                    self.open.clear();
                }
                self.open.push(name);
                name
            }
            'E' => name.or(self.open.pop().flatten().filter(|_| event.name.is_empty())),
            _ => name,
        }
    }

    pub fn first_pause(&self) -> Option<Source> {
        self.details.first().map(|details| details.source)
    }

    pub fn details(&self, slice: &Slice) -> Option<&Details> {
        self.details.get(slice.details as usize)
    }

    /// Every whole event by start, each before those that it holds.
    pub fn take_slices(&mut self) -> Vec<Slice> {
        self.join_halves();
        let mut slices = std::mem::take(&mut self.slices);
        slices.order_by_key(|slice| {
            (slice.time.start, std::cmp::Reverse(slice.time.end), !slice.can_be_pause())
        });
        slices
    }

    fn join_halves(&mut self) {
        let mut halves = std::mem::take(&mut self.halves);
        halves.order_by_key(|(half, _)| half.time.start);
        let mut begun: HashMap<NameId, Vec<Slice>> = HashMap::default();
        for (half, is_beginning) in halves {
            let open = begun.entry(half.name).or_default();
            if is_beginning {
                open.push(half);
            } else if let Some(beginning) = open.pop() {
                self.join(beginning, half);
            } else {
                self.has_partial_pause |= half.can_be_pause();
            }
        }
        self.has_partial_pause |= begun.values().flatten().any(Slice::can_be_pause);
    }

    fn join(&mut self, beginning: Slice, end: Slice) {
        if let Some(&last) = self.details(&end) {
            let first = &mut self.details[beginning.details as usize];
            first.after_bytes = last.after_bytes.or(first.after_bytes);
            first.before_bytes = first.before_bytes.or(last.before_bytes);
            first.reason = first.reason.or(last.reason);
            if last.source > first.source {
                first.source = first.source.through(last.source);
            }
        }
        self.slices.push(Slice { time: beginning.time.hull(end.time), ..beginning });
    }
}
