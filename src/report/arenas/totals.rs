//! The arenas of every name, added up.

use super::{ArenaLists, ArenaReport};
use crate::model::arenas::{Counter, Gauge};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
pub(crate) struct ArenaTotals {
    /// How many ever began.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub count: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub allocated_bytes: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub live_count: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub live_bytes: Option<u64>,
    /// The most that they were seen to hold together.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub peak_bytes: Option<u64>,
}

impl ArenaTotals {
    pub fn of(lists: &ArenaLists) -> Option<Self> {
        let count = |list: &[ArenaReport]| sum(list.iter().map(|arena| Some(arena.count)));
        let bytes = |list: &[ArenaReport]| {
            sum(list.iter().map(|arena| arena.total.get(&Counter::AllocatedBytes).copied()))
        };
        let held = lists.usage.as_ref().and_then(|usage| usage.series.get(&Gauge::Arenas));
        let totals = Self {
            count: lists.all.as_deref().and_then(count),
            allocated_bytes: lists.all.as_deref().and_then(bytes),
            live_count: lists.live.as_deref().and_then(count),
            live_bytes: lists.live.as_deref().and_then(bytes),
            peak_bytes: held.and_then(|points| points.iter().map(|point| point.1).max()),
        };
        (totals != Self::default()).then_some(totals)
    }
}

/// Absent unless every part is known.
pub(super) fn sum(mut parts: impl Iterator<Item = Option<u64>>) -> Option<u64> {
    parts.try_fold(0, |sum: u64, part| Some(sum.saturating_add(part?)))
}
