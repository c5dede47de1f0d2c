//! ZGC's collections, and the tables that it logs before each one ends.
//!
//! ```text
//! GC(3) y: Young Generation Statistics:
//! GC(3) y:              Mark Start   Mark End    Relocate Start   Relocate End
//! GC(3) y:      Used:   82M (51%)    90M (56%)   60M (38%)        36M (22%)
//! GC(3) y: Allocated:     -           8M (5%)    10M (6%)         15M (10%)
//! GC(3) Minor Collection (Allocation Rate) 86M(54%)->40M(25%) 0.127s
//! ```

use super::entry::Entry;
use super::figures::Figures;
use super::jvm::Jvm;
use super::labels::Label;
use super::vocabulary::split_generation;
use crate::base::Nanos;
use crate::base::scan::Scan;
use crate::base::wire::{Decode, Encode};
use crate::import::part::State;
use crate::model::{Event, Measure, Scope, Space, TrackId};

const MARK_START: usize = 0;
const MARK_END: usize = 1;
const RELOCATE_END: usize = 3;
const HIGH: usize = 4;

#[derive(Clone, Default, Encode, Decode)]
struct Collection {
    number: Option<i64>,
    /// Holds its start, its first line and its measures.
    event: Event,
    /// The generation whose table is being read; `None` for the whole heap's.
    table: Option<Space>,
    young_live_bytes: i64,
}

#[derive(Clone, Default, Encode, Decode)]
pub(super) struct Zgc {
    /// Minor collections run while a major one does.
    minor: Collection,
    major: Collection,
    /// What the space that programs allocate in held when it was last collected.
    last_used_bytes: Option<i64>,
    /// How much that had grown when the collection now being logged began.
    grown_bytes: Option<i64>,
    /// Not yet given to an event.
    allocated_bytes: Option<i64>,
    promoted_bytes: Option<i64>,
}

impl Zgc {
    pub fn describe(&self, state: &mut State<'_>) {
        let Self { minor, major, last_used_bytes, grown_bytes, allocated_bytes, promoted_bytes } =
            self;
        state.add((last_used_bytes, grown_bytes, allocated_bytes, promoted_bytes));
        for Collection { number, event, table, young_live_bytes } in [minor, major] {
            state.add((number, table, young_live_bytes));
            state.add_event(event);
        }
    }

    fn collection(&mut self, is_minor: bool, entry: &Entry<'_>) -> &mut Collection {
        let collection = if is_minor { &mut self.minor } else { &mut self.major };
        if collection.number != entry.number {
            let event = Event { source: entry.source, ..Event::default() };
            *collection = Collection { number: entry.number, event, ..Collection::default() };
        }
        collection
    }

    /// The line that announces a collection, or the one that gives its sizes.
    pub fn boundary(&mut self, entry: &Entry<'_>, label: &mut Label, at: Figures, jvm: &mut Jvm) {
        let collection = self.collection(label.meaning.class.scope == Scope::Young, entry);
        let Some(heap) = at.heap else {
            collection.event.start = jvm.clock.now;
            return;
        };
        let mut event = std::mem::take(collection).event;
        let elapsed = event.start.zip(jvm.clock.now).map(|(start, end)| end - start);
        event.duration = at.duration.or(elapsed).unwrap_or_default().max(Nanos::ZERO);
        event.start = jvm.clock.ago(event.duration);
        event.class = label.class(&mut jvm.run);
        event.source = event.source.through(entry.source);
        heap.add_to(&mut event, Space::Heap);
        event.set(Measure::Number, entry.number);
        event.set(Measure::Allocated, self.allocated_bytes.take());
        event.set(Measure::Promoted, self.promoted_bytes.take());
        jvm.run.push(TrackId::Heap, &event);
    }

    /// A line of a collection's statistics.
    pub fn detail(&mut self, entry: &Entry<'_>, jvm: &mut Jvm) -> Option<()> {
        let (generation, text) = split_generation(entry.message);
        let mut scan = Scan(text.trim_ascii_start());
        let heading = scan.until(":")?;
        scan.spaces();
        let collection = self.collection(generation == Some(b'y'), entry);
        let event = &mut collection.event;
        match heading {
            b"Heap Statistics" => collection.table = None,
            b"Young Generation Statistics" => collection.table = Some(Space::Young),
            b"Old Generation Statistics" => collection.table = Some(Space::Old),
            b"Max Capacity" => jvm.run.metadata.max_heap_bytes = Some(scan.size()? as u64),
            b"Using tenuring threshold" => event.set(Measure::TenuringThreshold, scan.integer()),
            b"Metaspace" => {
                event.set(Measure::After(Space::Metaspace), scan.size());
                let committed =
                    scan.0.split(|&it| it == b',').find(|it| it.ends_with(b"committed"));
                let committed = Scan(committed?.trim_ascii_start()).size();
                event.set(Measure::Capacity(Space::Metaspace), committed);
            }
            b"Capacity" | b"Used" | b"Live" | b"Allocated" | b"Promoted" => {
                self.row(entry, generation, heading, cells(scan), jvm)?;
            }
            _ => return None,
        }
        Some(())
    }

    fn row(
        &mut self,
        entry: &Entry<'_>,
        generation: Option<u8>,
        heading: &[u8],
        cells: [Option<i64>; 5],
        jvm: &Jvm,
    ) -> Option<()> {
        let is_minor = generation == Some(b'y');
        let Collection { event, table, young_live_bytes, .. } = self.collection(is_minor, entry);
        let (table, at_end) = (*table, cells[RELOCATE_END]?);
        let is_allocated_in = generation.is_none() || table == Some(Space::Young);
        let add = |sum: Option<i64>, bytes: i64| Some(sum.unwrap_or(0).saturating_add(bytes));
        match (heading, table) {
            (b"Capacity", _) => event.set(Measure::CAPACITY, at_end),
            (b"Used", None) => event.set(Measure::Peak, cells[HIGH].max(event.get(Measure::Peak))),
            (b"Used", Some(space)) if is_minor || space == Space::Old => {
                event.set(Measure::Before(space), cells[MARK_START]);
                event.set(Measure::After(space), at_end);
            }
            (b"Live", Some(Space::Young)) => *young_live_bytes = cells[MARK_END]?,
            (b"Live", _) => {
                event.set(Measure::Live, add(Some(*young_live_bytes), cells[MARK_END]?))
            }
            (b"Promoted", _) => self.promoted_bytes = add(self.promoted_bytes, at_end),
            // The row counts only what was allocated while the collection ran.
            (b"Allocated", _) if is_allocated_in => {
                let since_last = self.grown_bytes.take()?.saturating_add(at_end);
                self.allocated_bytes = add(self.allocated_bytes, since_last);
            }
            _ => {}
        }
        if heading == b"Used" && is_allocated_in {
            let is_first = entry.number == Some(0) && jvm.run.metadata.from_process_start;
            let last = self.last_used_bytes.replace(at_end).or(is_first.then_some(0));
            self.grown_bytes = last.zip(cells[MARK_START]).map(|(last, now)| (now - last).max(0));
        }
        Some(())
    }
}

/// `-   3M (2%)   3M (2%)`
fn cells(mut scan: Scan<'_>) -> [Option<i64>; 5] {
    std::array::from_fn(|_| {
        scan.spaces();
        if scan.eat("- ") {
            return None;
        }
        let size = scan.size()?;
        scan.until(")").map(|_| size)
    })
}
