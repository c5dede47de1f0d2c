//! One list of arenas by one statistic, largest first: what the page draws as bars.

use super::totals::sum;
use super::{ArenaLists, ArenaReport};
use crate::base::order::Order;
use crate::model::arenas::{Counter, Counters};
use serde::{Deserialize, Serialize};
use std::cmp::Reverse;

#[derive(Clone, Copy, Debug, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub(crate) enum List {
    All,
    Live,
    AtPeak,
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub(crate) enum Statistic {
    Total,
    Max,
    Average,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub(crate) struct Sizes {
    pub name: String,
    pub count: u64,
    pub allocated_bytes: Option<u64>,
    pub request_bytes: Option<u64>,
    pub alignment_bytes: Option<u64>,
    pub reuse_bytes: Option<u64>,
    pub waste_bytes: Option<u64>,
}

impl Statistic {
    /// Padding, and what was freed and never reused. Maxima are of different arenas, and give none.
    pub fn waste_bytes(self, arena: &ArenaReport) -> Option<u64> {
        let get = |counter| self.of(arena).get(&counter).copied().filter(|_| self != Self::Max);
        let unused =
            get(Counter::FreelistBytes)?.saturating_sub(get(Counter::ReuseBytes).unwrap_or(0));
        Some(
            unused.saturating_add(get(Counter::AlignmentBytes)?).min(get(Counter::AllocatedBytes)?),
        )
    }

    pub fn of(self, arena: &ArenaReport) -> &Counters {
        match self {
            Self::Total => &arena.total,
            Self::Max => &arena.max,
            Self::Average => &arena.average,
        }
    }
}

impl ArenaLists {
    pub fn list(&self, list: List) -> &[ArenaReport] {
        let arenas = match list {
            List::All => &self.all,
            List::Live => &self.live,
            List::AtPeak => &self.at_peak,
        };
        // The report leaves out a peak that is the last snapshot.
        let peak_is_last = self.live.as_ref().filter(|_| matches!(list, List::AtPeak));
        arenas.as_ref().or(peak_is_last).map_or(&[], Vec::as_slice)
    }

    pub fn ranking(&self, list: List, statistic: Statistic) -> Vec<Sizes> {
        let mut ranking: Vec<_> =
            self.list(list).iter().map(|arena| Sizes::of(arena, statistic)).collect();
        ranking.order_by_key(|sizes| Reverse(sizes.allocated_bytes));
        ranking
    }
}

impl Sizes {
    fn of(arena: &ArenaReport, statistic: Statistic) -> Self {
        let counters = statistic.of(arena);
        let get = |counter| counters.get(&counter).copied();
        Self {
            name: arena.name.clone(),
            count: arena.count,
            allocated_bytes: get(Counter::AllocatedBytes),
            request_bytes: get(Counter::RequestBytes),
            alignment_bytes: get(Counter::AlignmentBytes),
            reuse_bytes: get(Counter::ReuseBytes),
            waste_bytes: statistic.waste_bytes(arena),
        }
    }

    pub fn sum(name: String, parts: &[Self]) -> Self {
        // No arenas do not tell which counters the input has.
        let total =
            |field: fn(&Self) -> Option<u64>| parts.first().and(sum(parts.iter().map(field)));
        Self {
            name,
            count: total(|part| Some(part.count)).unwrap_or(0),
            allocated_bytes: total(|part| part.allocated_bytes),
            request_bytes: total(|part| part.request_bytes),
            alignment_bytes: total(|part| part.alignment_bytes),
            reuse_bytes: total(|part| part.reuse_bytes),
            waste_bytes: total(|part| part.waste_bytes),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn arena(name: &str, total: u64, max: u64) -> ArenaReport {
        let allocated = |bytes| [(Counter::AllocatedBytes, bytes)].into();
        let (total, max) = (allocated(total), allocated(max));
        ArenaReport { name: name.to_owned(), count: 2, total, max, ..ArenaReport::default() }
    }

    #[test]
    fn the_statistic_decides_the_rank_and_a_sum_invents_no_counter() {
        let live = Some(vec![arena("many", 100, 10), arena("large", 60, 50)]);
        let lists = ArenaLists { live, ..ArenaLists::default() };
        assert_eq!(lists.ranking(List::Live, Statistic::Max)[0].name, "large");
        assert_eq!(lists.ranking(List::AtPeak, Statistic::Total)[0].name, "many");
        assert_eq!(lists.ranking(List::All, Statistic::Total), []);
        let sum = Sizes::sum(String::new(), &lists.ranking(List::Live, Statistic::Total));
        assert_eq!((sum.count, sum.allocated_bytes, sum.request_bytes), (4, Some(160), None));
        assert_eq!(Sizes::sum(String::new(), &[]), Sizes::default());
    }
}
