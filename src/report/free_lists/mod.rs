//! The `free_lists` section.

pub(crate) mod readings;

use super::table::{Table, Unit, row};
use crate::analysis::View;
use crate::base::{Nanos, units};
use crate::model::free_lists::{BUCKETS, Pool, bucket_floor_bytes};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct FreeListSection {
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub free_lists: Vec<SnapshotReport>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct SnapshotReport {
    /// Its place in the whole run, from 1.
    pub number: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub time_ms: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    /// It ends a collection, which the entry before it starts.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub ends_collection: bool,
    pub pools: Vec<PoolReport>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct PoolReport {
    pub name: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub address: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub largest_bytes: Option<u64>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub largest_is_lower_bound: bool,
    pub holes: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub free_bytes: Option<u64>,
    pub buckets: [u64; BUCKETS],
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub buckets_are_estimates: bool,
}

impl FreeListSection {
    pub fn of(view: &View<'_>) -> Self {
        let mut follows_start = false;
        let mut free_lists = Vec::new();
        for (number, snapshot) in (1..).zip(&view.run.free_lists) {
            let is_selected = view.holds(snapshot.time);
            if is_selected {
                free_lists.push(SnapshotReport {
                    number,
                    time_ms: snapshot.time.map(Nanos::millis),
                    reason: snapshot.reason.clone(),
                    ends_collection: follows_start && snapshot.ends_collection,
                    pools: snapshot.pools.iter().map(PoolReport::of).collect(),
                });
            }
            follows_start = is_selected && snapshot.starts_collection;
        }
        Self { free_lists }
    }

    pub fn tables(&self) -> Vec<Table> {
        self.size_table().into_iter().chain([self.pool_table()]).collect()
    }

    fn pool_table(&self) -> Table {
        let columns = [
            ("snapshot", Unit::Count),
            ("time", Unit::Moment),
            ("reason", Unit::Text),
            ("pool", Unit::Text),
            ("holes", Unit::Count),
            ("free", Unit::Bytes),
            ("largest", Unit::Bytes),
            ("largest, at least", Unit::Bytes),
        ];
        let rows = self.free_lists.iter().rev().flat_map(|snapshot| {
            snapshot.pools.iter().map(|pool| {
                row![
                    snapshot.number,
                    snapshot.time_ms,
                    snapshot.reason.as_ref(),
                    &pool.name,
                    pool.holes,
                    pool.free_bytes,
                    pool.largest_bytes.filter(|_| !pool.largest_is_lower_bound),
                    pool.largest_bytes.filter(|_| pool.largest_is_lower_bound),
                ]
            })
        });
        Table::new("free-lists", "Free lists, latest first", &columns, rows)
    }

    /// The last collection's two histograms, or else the last snapshot's, over all pools.
    fn size_table(&self) -> Option<Table> {
        let is_whole = |pair: &[SnapshotReport]| pair[0].pools.len() == pair[1].pools.len();
        let collection =
            self.free_lists.windows(2).rfind(|pair| pair[1].ends_collection && is_whole(pair));
        let (before, after, when, heading) = match collection {
            Some(pair) => (Some(&pair[0]), &pair[1], "around the last collection", "after"),
            None => (None, self.free_lists.last()?, "in the last snapshot", "holes"),
        };
        let is_estimate = after.pools.iter().any(|pool| pool.buckets_are_estimates);
        let title =
            format!("Holes by size {when}{}", if is_estimate { " (estimated)" } else { "" });
        let columns = [("size", Unit::Text), ("before", Unit::Count), (heading, Unit::Count)];
        let rows = (0..BUCKETS).rev().filter_map(|bucket| {
            let (before, after) = (before.map(|it| it.holes_in(bucket)), after.holes_in(bucket));
            (before > Some(0) || after > 0).then(|| row![bucket_title(bucket), before, after])
        });
        Some(Table::new("hole-sizes", title, &columns, rows))
    }
}

impl SnapshotReport {
    /// Over all its pools.
    pub fn holes_in(&self, bucket: usize) -> u64 {
        self.pools.iter().fold(0, |sum, pool| sum.saturating_add(pool.buckets[bucket]))
    }
}

impl PoolReport {
    fn of(pool: &Pool) -> Self {
        Self {
            name: pool.name.clone(),
            address: pool.address.clone(),
            largest_bytes: pool.largest_bytes,
            largest_is_lower_bound: pool.largest_is_lower_bound,
            holes: pool.holes(),
            free_bytes: pool.free_bytes,
            buckets: pool.buckets,
            buckets_are_estimates: pool.buckets_are_estimates,
        }
    }
}

/// `under 1 KiB`, `1 KiB to 2 KiB`, `1 GiB and up`.
pub(crate) fn bucket_title(bucket: usize) -> String {
    let floor = |bucket| units::bytes(bucket_floor_bytes(bucket) as f64);
    match bucket {
        0 => format!("under {}", floor(1)),
        _ if bucket + 1 < BUCKETS => format!("{} to {}", floor(bucket), floor(bucket + 1)),
        _ => format!("{} and up", floor(bucket)),
    }
}
