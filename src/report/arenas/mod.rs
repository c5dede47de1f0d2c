//! The sections `arenas`, `arena_totals`, `page_allocators`, `recycler` and `allocator`.

pub(crate) mod ranking;
mod tables;
mod totals;
pub(crate) mod usage;

use crate::analysis::View;
use crate::base::order::Order;
use crate::model::arenas::{
    Arena, ArenaSnapshot, Arenas, Counter, Counters, Gauge, PageAllocator, Recycler,
};
use serde::{Deserialize, Serialize};
use std::cmp::Reverse;
use std::collections::BTreeMap;
pub(crate) use tables::{arena_table, gauge_meaning, gauge_title, waste_column};
use totals::ArenaTotals;
use usage::Usage;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
pub(crate) struct ArenaSection {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub arenas: Option<ArenaLists>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub arena_totals: Option<ArenaTotals>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub page_allocators: Vec<PageAllocator>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub recycler: Option<Recycler>,
    /// A native allocator's totals at the last snapshot.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub allocator: BTreeMap<Gauge, u64>,
}

/// Each list has the most allocated first.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
pub(crate) struct ArenaLists {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub all: Option<Vec<ArenaReport>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub live: Option<Vec<ArenaReport>>,
    /// The live arenas of the snapshot that held most, unless that is the last.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub at_peak: Option<Vec<ArenaReport>>,
    /// A range is selected, but counters cannot be cut to it. Only `usage` follows it.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub covers_whole_run: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub usage: Option<Usage>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
pub(crate) struct ArenaReport {
    pub name: String,
    pub count: u64,
    #[serde(skip_serializing_if = "Counters::is_empty")]
    pub total: Counters,
    #[serde(skip_serializing_if = "Counters::is_empty")]
    pub max: Counters,
    #[serde(skip_serializing_if = "Counters::is_empty")]
    pub average: Counters,
}

impl ArenaSection {
    pub fn of(view: &View<'_>) -> Self {
        let Some(arenas) = &view.run.arenas else { return Self::default() };
        let last = selected(arenas, view).next_back();
        let lists = ArenaLists {
            all: arenas.all.as_deref().map(ranked),
            live: arenas.live_within(|time| view.holds(time)).as_deref().map(ranked),
            at_peak: selected(arenas, view)
                .max_by_key(|snapshot| snapshot.held_bytes())
                .filter(|peak| peak.held_bytes() > last.and_then(ArenaSnapshot::held_bytes))
                .map(|peak| ranked(&arenas.arenas_of(peak))),
            covers_whole_run: view.range.is_some() && arenas.snapshots.is_empty(),
            usage: Usage::of(arenas, view),
        };
        let has_any = lists.all.is_some() || lists.live.is_some() || lists.usage.is_some();
        Self {
            arena_totals: ArenaTotals::of(&lists),
            arenas: has_any.then_some(lists),
            page_allocators: arenas.page_allocators.clone(),
            recycler: arenas.recycler,
            allocator: last.map(|snapshot| snapshot.totals.clone()).unwrap_or_default(),
        }
    }
}

fn selected<'a>(
    arenas: &'a Arenas,
    view: &'a View<'_>,
) -> impl DoubleEndedIterator<Item = &'a ArenaSnapshot> {
    arenas.snapshots.iter().filter(|snapshot| view.holds(snapshot.time))
}

fn ranked(arenas: &[Arena]) -> Vec<ArenaReport> {
    let mut arenas: Vec<_> = arenas.iter().collect();
    arenas.order_by_key(|&arena| (Reverse(arena.total.get(&Counter::AllocatedBytes)), &arena.name));
    let report = |arena: &Arena| ArenaReport {
        name: arena.name.clone(),
        count: arena.count,
        total: arena.total.clone(),
        max: arena.max.clone(),
        average: arena.average(),
    };
    arenas.into_iter().map(report).collect()
}
