//! Which runs and snapshots describe one process.

use crate::findings::footprint::Partners;
use crate::model::Run;
use crate::model::Runtime::HotSpot;
use crate::model::arenas::{ArenaSnapshot, Gauge};
use crate::model::native::NativeSnapshot;

/// Indexes are into the trace's runs, and into a run's snapshots.
pub(crate) struct Inputs<'a> {
    pub runs: &'a [Run],
    pub partners: &'a Partners,
    pub native_run: usize,
    pub native_snapshot: usize,
    pub gc_run: Option<usize>,
    pub malloc: Option<Malloc>,
}

#[derive(Clone, Copy)]
pub(crate) struct Malloc {
    pub run: usize,
    pub snapshot: usize,
    pub snapshot_count: usize,
    pub free_bytes: u64,
}

impl<'a> Inputs<'a> {
    /// Absent unless `runs[index]` is a run of NMT reports, or the GC log that goes with one.
    pub fn of(runs: &'a [Run], partners: &'a Partners, index: usize) -> Option<Self> {
        let (native_run, gc_run) = match runs.get(index)? {
            run if is_native(run) => (index, partners.of_run(index)),
            run if is_gc_log(run) => (partners.of_run(index)?, Some(index)),
            _ => return None,
        };
        let native_snapshot = last_whole_snapshot(&runs[native_run])?;
        // An allocator's statistics name no process, so they go with the last one alone.
        let malloc = partners.last_malloc.filter(|_| partners.last_native == Some(native_run));
        Some(Self { runs, partners, native_run, native_snapshot, gc_run, malloc })
    }

    pub fn snapshot(&self) -> &'a NativeSnapshot {
        &self.runs[self.native_run].native[self.native_snapshot]
    }

    pub fn gc_log(&self) -> Option<&'a Run> {
        self.gc_run.map(|index| &self.runs[index])
    }
}

pub(super) fn is_native(run: &Run) -> bool {
    run.runtime == HotSpot && last_whole_snapshot(run).is_some()
}

pub(super) fn is_gc_log(run: &Run) -> bool {
    run.runtime == HotSpot && run.native.is_empty()
}

fn last_whole_snapshot(run: &Run) -> Option<usize> {
    run.native.iter().rposition(|snapshot| !snapshot.is_partial && snapshot.total.is_some())
}

pub(super) fn last_malloc(runs: &[Run]) -> Option<Malloc> {
    runs.iter().enumerate().rev().find_map(|(run, held)| {
        let snapshots = &held.arenas.as_ref()?.snapshots;
        let mut latest_first = snapshots.iter().enumerate().rev();
        let (snapshot, free_bytes) =
            latest_first.find_map(|(index, snapshot)| Some((index, free_bytes(snapshot)?)))?;
        Some(Malloc { run, snapshot, snapshot_count: snapshots.len(), free_bytes })
    })
}

/// What the allocator holds and has not handed out. The rest is its callers' to count.
fn free_bytes(snapshot: &ArenaSnapshot) -> Option<u64> {
    let total = |gauge| snapshot.totals.get(&gauge).copied();
    total(Gauge::Free)
        .or_else(|| Some(total(Gauge::Resident)?.saturating_sub(total(Gauge::Allocated)?)))
}
