//! The footprint in a sentence, how to read it, and what would complete it.

use super::inputs::Inputs;
use super::live_bytes;
use crate::base::units;
use crate::report::footprint::{Footprint, PartKind};

pub(crate) fn size(bytes: u64) -> String {
    units::bytes(bytes as f64)
}

pub(super) fn summary(footprint: &Footprint) -> String {
    let (state, bytes) = match footprint.resident_bytes {
        Some(bytes) => ("resident", bytes),
        None => ("committed", footprint.total_bytes()),
    };
    let mut text = format!("{} is {state}", size(bytes));
    if let Some((limit, share)) = footprint.limit_bytes.zip(footprint.share_of_limit(bytes)) {
        text += &format!(", {} of the {} limit", units::percent(share), size(limit));
    }
    text += &format!(". The heap has {} committed", size(footprint.heap_bytes));
    if let Some(live) = footprint.bytes_of(PartKind::LiveHeap) {
        text += &format!(", at most {} of it live", size(live));
    }
    let outside = footprint.total_bytes().saturating_sub(footprint.heap_bytes);
    text + &format!(", and {} lies outside it.", size(outside))
}

pub(super) fn notes(footprint: &Footprint, inputs: &Inputs<'_>) -> Vec<String> {
    let thrice = "This ZGC maps its heap three times, and RSS counts each. Give the Pss of \
                  /proc/PID/smaps_rollup as the resident size.";
    let notes = [
        Some(residence(footprint)),
        inputs.gc_log().is_some_and(|run| run.metadata.maps_heap_thrice).then(|| thrice.to_owned()),
        Some(live_heap(footprint, inputs)),
        malloc(inputs).map(str::to_owned),
        limit(footprint).map(str::to_owned),
        Some(sources(inputs)),
    ];
    notes.into_iter().flatten().collect()
}

fn residence(footprint: &Footprint) -> String {
    let consequence = match (footprint.resident_bytes, footprint.not_resident_bytes) {
        (None, _) => "Give the resident size to see what is unexplained.".to_owned(),
        (_, None) => "So the unexplained part is a lower bound.".to_owned(),
        (_, Some(excess)) => format!(
            "The parts exceed the resident size by {}, so what is unexplained cannot be told.",
            size(excess)
        ),
    };
    format!("Committed is not resident: an untouched or swapped page takes no RAM. {consequence}")
}

fn live_heap(footprint: &Footprint, inputs: &Inputs<'_>) -> String {
    let text = match inputs.gc_log().map(live_bytes) {
        Some(Some(live)) if live > footprint.heap_bytes => {
            return format!(
                "The last collection left {}, more than the heap in the NMT report. They are from \
                 different moments, so the heap is not divided.",
                size(live)
            );
        }
        Some(Some(_)) => "The live heap is what the last collection left, old garbage included.",
        Some(None) => "The GC log has no collection with sizes, so the heap is not divided.",
        None if inputs.partners.has_gc_log => {
            "No open GC log goes with these reports' process id, so the heap is not divided."
        }
        None => {
            "Open the GC log too ('-Xlog:gc*:file=gc.log') to divide the heap into live and free."
        }
    };
    text.to_owned()
}

fn malloc(inputs: &Inputs<'_>) -> Option<&'static str> {
    inputs.malloc.is_none().then_some(match inputs.partners.last_malloc {
        Some(_) => "malloc's statistics name no process, and were counted with the last one.",
        None => {
            "Open a malloc_info() dump or jemalloc's statistics too to see malloc's free space."
        }
    })
}

fn limit(footprint: &Footprint) -> Option<&'static str> {
    match footprint.limit_bytes {
        None => Some("Give the container's limit to weigh the parts against it."),
        Some(_) => footprint.limit_from_log.then_some(
            "The limit is the memory that the JVM logged: its container's, or else the host's.",
        ),
    }
}

fn sources(inputs: &Inputs<'_>) -> String {
    let snapshot = |name: &str, index: usize, count: usize, run: usize| {
        format!("{name} {} of {count} (run {})", index + 1, run + 1)
    };
    let reports = inputs.runs[inputs.native_run].native.len();
    let used = [
        Some(snapshot("NMT report", inputs.native_snapshot, reports, inputs.native_run)),
        inputs.gc_run.map(|run| format!("the end of the GC log (run {})", run + 1)),
        inputs.malloc.map(|it| snapshot("malloc snapshot", it.snapshot, it.snapshot_count, it.run)),
    ];
    let used: Vec<_> = used.into_iter().flatten().collect();
    let caveat = if used.len() > 1 { ", taken to be of one moment" } else { "" };
    format!("From {}{caveat}.", used.join(", "))
}
