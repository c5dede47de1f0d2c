//! What a JVM holds, from its NMT reports, its GC log and its allocator's statistics.
//!
//! NMT's total is the frame. The GC log only divides the `Java Heap` tag, and the allocator only
//! adds its free space, so nothing is counted twice. The reports have no times, so the footprint
//! is that of the last one whatever range is selected.

mod inputs;
mod partners;

mod words;

use crate::analysis::{Selection, View, heap};
use crate::base::order::Order;
use crate::model::native::{NativeSize, NativeSnapshot, NativeTag};
use crate::model::{Collector, Run, TagRole};
use crate::report::ReportOptions;
use crate::report::footprint::{Footprint, Part, PartKind, PartSource};
pub(crate) use inputs::Inputs;
pub(crate) use partners::Partners;
use std::cmp::Reverse;
pub(crate) use words::size;

/// More than any JDK has. The rest count as unlisted.
const MOST_TAGS: usize = 40;

pub(crate) fn of(inputs: &Inputs<'_>, options: &ReportOptions) -> Footprint {
    let (snapshot, gc_log) = (inputs.snapshot(), inputs.gc_log());
    let heap = heap_size(snapshot);
    let logged_limit = gc_log.and_then(|run| run.metadata.memory_bytes).filter(|&bytes| bytes > 0);
    let mut footprint = Footprint {
        parts: heap_parts(heap.committed_bytes, gc_log.and_then(live_bytes)),
        heap_bytes: heap.committed_bytes,
        max_heap_bytes: gc_log.and_then(|run| max_heap_bytes(run, heap)),
        limit_bytes: options.limit_bytes.or(logged_limit),
        limit_from_log: options.limit_bytes.is_none() && logged_limit.is_some(),
        resident_bytes: options.resident_bytes,
        sources: sources(inputs),
        ..Footprint::default()
    };
    add_tags(&mut footprint, snapshot);
    footprint.committed_bytes = footprint.total_bytes();
    let free_in_malloc = |bytes| part("Free in malloc", PartKind::MallocFree, bytes);
    footprint.parts.extend(inputs.malloc.map(|malloc| free_in_malloc(malloc.free_bytes)));
    weigh_against_resident(&mut footprint);
    footprint.summary = words::summary(&footprint);
    footprint.notes = words::notes(&footprint, inputs);
    footprint
}

/// How a heap lies in the address space, which rules need beside the footprint.
#[derive(Clone, Copy, Default)]
pub(crate) struct HeapMapping {
    /// The heap can never exceed it.
    pub reserved_bytes: u64,
    /// ZGC without generations maps each page three times, and RSS counts every mapping.
    pub is_threefold: bool,
}

impl HeapMapping {
    pub fn of(inputs: &Inputs<'_>) -> Self {
        Self {
            reserved_bytes: heap_size(inputs.snapshot()).reserved_bytes,
            is_threefold: inputs.gc_log().is_some_and(|run| run.metadata.maps_heap_thrice),
        }
    }
}

fn part(name: &str, kind: PartKind, bytes: u64) -> Part {
    Part { name: name.to_owned(), kind, role: TagRole::Other, bytes }
}

fn heap_size(snapshot: &NativeSnapshot) -> NativeSize {
    snapshot
        .tags
        .iter()
        .find(|tag| tag.role == TagRole::Heap)
        .map(|tag| tag.size)
        .unwrap_or_default()
}

fn live_bytes(gc_log: &Run) -> Option<u64> {
    heap::after_last_collection(&View::new(gc_log, &Selection::default()))?.try_into().ok()
}

/// Every collector but ZGC reserves just its maximum.
fn max_heap_bytes(gc_log: &Run, heap: NativeSize) -> Option<u64> {
    let reserves_its_maximum =
        !matches!(gc_log.metadata.collector, Collector::Zgc | Collector::UnknownHotSpot);
    gc_log.metadata.max_heap_bytes.or(reserves_its_maximum.then_some(heap.reserved_bytes))
}

/// A live size above the committed one is from another moment, and divides nothing.
fn heap_parts(committed_bytes: u64, live_bytes: Option<u64>) -> Vec<Part> {
    match live_bytes.filter(|&live| live <= committed_bytes) {
        Some(live) => vec![
            part("Live heap", PartKind::LiveHeap, live),
            part("Committed but free heap", PartKind::FreeHeap, committed_bytes - live),
        ],
        None => vec![part("Java Heap", PartKind::Heap, committed_bytes)],
    }
}

fn add_tags(footprint: &mut Footprint, snapshot: &NativeSnapshot) {
    let outside_heap = snapshot.tags.iter().filter(|tag| tag.role != TagRole::Heap);
    let part_of = |tag: &NativeTag| Part {
        role: tag.role,
        ..part(&tag.name, PartKind::Tag, tag.size.committed_bytes)
    };
    let mut tags: Vec<_> = outside_heap.map(part_of).collect();
    tags.order_by_key(|tag| Reverse(tag.bytes));
    footprint.parts.extend(tags.into_iter().take(MOST_TAGS).filter(|tag| tag.bytes > 0));

    let total_bytes = snapshot.total.unwrap_or_default().committed_bytes;
    if let unlisted @ 1.. = total_bytes.saturating_sub(footprint.total_bytes()) {
        footprint.parts.push(part("Unlisted tags", PartKind::Unlisted, unlisted));
    }
}

fn weigh_against_resident(footprint: &mut Footprint) {
    let Some(resident_bytes) = footprint.resident_bytes else { return };
    let explained_bytes = footprint.total_bytes();
    match resident_bytes.checked_sub(explained_bytes) {
        Some(rest) => footprint.parts.push(part("Unexplained", PartKind::Unexplained, rest)),
        None => footprint.not_resident_bytes = Some(explained_bytes - resident_bytes),
    }
}

fn sources(inputs: &Inputs<'_>) -> Vec<PartSource> {
    let used = [
        Some((inputs.native_run, Some(inputs.native_snapshot))),
        inputs.gc_run.map(|run| (run, None)),
        inputs.malloc.map(|malloc| (malloc.run, Some(malloc.snapshot))),
    ];
    let source = |(run, snapshot): (usize, Option<usize>)| PartSource {
        format: inputs.runs[run].format.clone(),
        run: run + 1,
        snapshot: snapshot.map(|index| index + 1),
    };
    used.into_iter().flatten().map(source).collect()
}
