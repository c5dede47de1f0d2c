//! Arenas by name, and the page allocators under them.
//!
//! A profiler gives counters over the whole run (`all`, `live`); an allocator's statistics give
//! `snapshots`. A run has one or the other.

use super::{Run, ThreadKind};
use crate::base::wire::{Decode, Encode};
use crate::base::{Interval, Nanos};
use serde::{Deserialize, Serialize};
use std::borrow::Cow;
use std::collections::BTreeMap;

#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, Encode, Decode,
)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub(crate) enum Counter {
    RequestCount,
    AllocatedBytes,
    RequestBytes,
    AlignmentBytes,
    ReuseCount,
    ReuseBytes,
    FreelistCount,
    FreelistBytes,
    ResetCount,
}

impl Counter {
    /// In the order of ChakraCore's columns.
    pub const ALL: [Self; 9] = [
        Self::RequestCount,
        Self::AllocatedBytes,
        Self::RequestBytes,
        Self::AlignmentBytes,
        Self::ReuseCount,
        Self::ReuseBytes,
        Self::FreelistCount,
        Self::FreelistBytes,
        Self::ResetCount,
    ];
}

/// What the runtime's arenas are.
#[derive(Clone, Copy, Debug, Default, PartialEq, Hash, Encode, Decode)]
pub(crate) enum ArenaKind {
    #[default]
    Arenas,
    /// V8's, in isolates.
    Zones,
    /// glibc's, sized by what they hold of the system's memory.
    Heaps,
    /// jemalloc's, sized by their active pages.
    PageArenas,
}

/// The counters that are known.
pub(crate) type Counters = BTreeMap<Counter, u64>;

/// The arenas of one name.
#[derive(Clone, Debug, Default, PartialEq, Encode, Decode)]
pub(crate) struct Arena {
    pub name: String,
    pub count: u64,
    /// How many of them have not ended.
    pub live_count: Option<u64>,
    pub total: Counters,
    /// Counter by counter, the most that one arena reached between two resets.
    pub max: Counters,
}

impl Arena {
    /// Rounded down.
    pub fn average(&self) -> Counters {
        let totals = self.total.iter();
        totals.filter_map(|(&key, total)| Some((key, total.checked_div(self.count)?))).collect()
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, Encode, Decode)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub(crate) struct PageAllocator {
    pub name: String,
    /// Committed now.
    pub current_bytes: u64,
    pub peak_bytes: u64,
    pub allocated_segment_count: u64,
    pub allocated_segment_bytes: u64,
    pub released_segment_count: u64,
    pub released_segment_bytes: u64,
    /// Handed to its users.
    pub requested_bytes: u64,
    /// Handed back by them.
    pub released_bytes: u64,
    pub decommitted_bytes: u64,
    pub recommitted_bytes: u64,
}

/// What was asked of the garbage-collected heap.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, Encode, Decode)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub(crate) struct Recycler {
    pub request_count: u64,
    pub request_bytes: u64,
    pub alignment_bytes: u64,
}

/// A size that rises and falls.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, Encode, Decode,
)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub(crate) enum Gauge {
    /// What the live arenas hold.
    #[serde(rename = "arena_bytes")]
    Arenas,
    /// What was asked of them since their last reset.
    #[serde(rename = "request_bytes")]
    Requested,
    /// By all page allocators.
    #[serde(rename = "committed_bytes")]
    Committed,
    /// glibc: what the arenas have from the system.
    #[serde(rename = "system_bytes")]
    System,
    /// glibc: the free part of that.
    #[serde(rename = "free_bytes")]
    Free,
    /// glibc: blocks mapped one by one, outside the arenas.
    #[serde(rename = "mmap_bytes")]
    Mmap,
    /// jemalloc: live blocks, rounded up to their size classes.
    #[serde(rename = "allocated_bytes")]
    Allocated,
    /// jemalloc: the pages that those lie in.
    #[serde(rename = "active_bytes")]
    Active,
    /// jemalloc: those pages, dirty ones and its own metadata.
    #[serde(rename = "resident_bytes")]
    Resident,
    #[serde(rename = "metadata_bytes")]
    Metadata,
}

/// The live arenas at one moment.
#[derive(Clone, Debug, Default, PartialEq, Encode, Decode)]
pub(crate) struct ArenaSnapshot {
    pub time: Option<Nanos>,
    pub holdings: Vec<Holding>,
    /// The allocator's figures for the whole process.
    pub totals: BTreeMap<Gauge, u64>,
}

impl ArenaSnapshot {
    /// Absent unless every arena's size is known.
    pub fn held_bytes(&self) -> Option<u64> {
        self.holdings.iter().try_fold(0, |sum: u64, held| Some(sum.saturating_add(held.bytes?)))
    }
}

/// The arenas of one name in a snapshot. Smaller than an `Arena`, since every snapshot is kept.
#[derive(Clone, Copy, Debug, Default, PartialEq, Encode, Decode)]
pub(crate) struct Holding {
    /// An index into `Arenas::names`.
    pub name: u32,
    pub count: u32,
    pub bytes: Option<u64>,
    pub max_bytes: Option<u64>,
    pub request_count: Option<u64>,
}

#[derive(Clone, Debug, Default, PartialEq, Encode, Decode)]
pub(crate) struct Arenas {
    pub thread: Option<u64>,
    /// How many threads are known to have begun before this one.
    pub older_threads: usize,
    /// Every arena that ever began.
    pub all: Option<Vec<Arena>>,
    /// Those that have not ended, since their last reset.
    pub live: Option<Vec<Arena>>,
    pub page_allocators: Vec<PageAllocator>,
    pub recycler: Option<Recycler>,
    /// From events that have times: each gauge's changes in order, thinned to their extremes.
    pub usage: BTreeMap<Gauge, Vec<(Nanos, u64)>>,
    /// The times of those events.
    pub span: Option<Interval>,
    pub snapshots: Vec<ArenaSnapshot>,
    pub names: Vec<String>,
}

impl Arenas {
    /// Makes these the arenas of `run`, whose clock then covers their times.
    pub fn attach_to(self, run: &mut Run) {
        if let Some(thread) = self.thread {
            run.process.thread = Some((ThreadKind::Thread, format!("0x{thread:X}")));
        }
        let ends = self.span.into_iter().flat_map(|span| [span.start, span.end]);
        let snapshot_times = self.snapshots.iter().filter_map(|snapshot| snapshot.time);
        ends.chain(snapshot_times).for_each(|moment| run.observe(moment));
        run.arenas = Some(self);
    }

    /// The profiler's live arenas, or else those of the last snapshot whose time `holds` accepts.
    pub fn live_within(&self, holds: impl Fn(Option<Nanos>) -> bool) -> Option<Cow<'_, [Arena]>> {
        if let Some(live) = &self.live {
            return Some(live.into());
        }
        let last = self.snapshots.iter().rfind(|snapshot| holds(snapshot.time))?;
        // Totals with no arenas under them say that the arenas were not printed.
        (!last.holdings.is_empty() || last.totals.is_empty()).then(|| self.arenas_of(last).into())
    }

    pub fn arenas_of(&self, snapshot: &ArenaSnapshot) -> Vec<Arena> {
        let known = |(key, value): (Counter, Option<u64>)| Some((key, value?));
        let arena = |held: &Holding| {
            let total = [
                (Counter::RequestCount, held.request_count),
                (Counter::AllocatedBytes, held.bytes),
            ];
            Some(Arena {
                name: self.names.get(held.name as usize)?.clone(),
                count: held.count.into(),
                live_count: Some(held.count.into()),
                total: total.into_iter().filter_map(known).collect(),
                max: known((Counter::AllocatedBytes, held.max_bytes)).into_iter().collect(),
            })
        };
        snapshot.holdings.iter().filter_map(arena).collect()
    }
}

/// At most `limit` of `points`, which are in order: the first, the last, and the lowest and the
/// highest in each of some equal stretches.
pub(crate) fn keep_extremes<X: Copy>(
    points: Vec<(X, u64)>,
    limit: usize,
    position: impl Fn(X) -> i64,
) -> Vec<(X, u64)> {
    let [first, inner @ .., last] = &points[..] else { return points };
    if points.len() <= limit {
        return points;
    }
    let offset = |point: &(X, u64)| position(point.0).abs_diff(position(first.0));
    let stretches = (limit / 2).saturating_sub(1).max(1) as u64;
    let width = (offset(last) / stretches).saturating_add(1);
    let mut kept = vec![*first];
    for stretch in inner.chunk_by(|a, b| offset(a) / width == offset(b) / width) {
        let rows = 0..stretch.len();
        let low = rows.clone().min_by_key(|&row| stretch[row].1).unwrap_or(0);
        let high = rows.max_by_key(|&row| stretch[row].1).unwrap_or(0);
        kept.push(stretch[low.min(high)]);
        kept.extend((low != high).then_some(stretch[low.max(high)]));
    }
    kept.push(*last);
    kept
}
