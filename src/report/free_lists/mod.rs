//! The `free_lists` section.

pub(crate) mod answer;
pub(crate) mod readings;
pub(crate) mod tables;

use crate::analysis::View;
use crate::base::{Nanos, units};
use crate::model::free_lists::{BUCKETS, Pool, bucket_floor_bytes};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
pub(crate) struct FreeListSection {
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub free_lists: Vec<SnapshotReport>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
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
#[cfg_attr(test, derive(schemars::JsonSchema))]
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
}

impl PoolReport {
    /// A lower bound where the trace only counts holes by size.
    pub fn least_free_bytes(&self) -> u64 {
        let buckets = self.buckets.iter().enumerate();
        let sizes = buckets.map(|(at, holes)| holes.saturating_mul(bucket_floor_bytes(at)));
        let largest_floor =
            self.buckets.iter().rposition(|&holes| holes > 0).map_or(0, bucket_floor_bytes);
        let beyond_floor = self.largest_bytes.unwrap_or(0).saturating_sub(largest_floor);
        self.free_bytes.unwrap_or_else(|| sizes.fold(beyond_floor, u64::saturating_add))
    }

    /// The largest hole against `least_free_bytes`, and so an upper bound where that is a bound.
    pub fn largest_share(&self) -> Option<f64> {
        let (largest, free) =
            (self.largest_bytes.filter(|_| !self.largest_is_lower_bound)?, self.least_free_bytes());
        (free > 0).then(|| (largest as f64 / free as f64).min(1.0))
    }

    /// The words before its free bytes, and before the largest hole's share of them.
    fn qualifiers(&self) -> (&'static str, &'static str) {
        match self.free_bytes {
            Some(_) => ("", ""),
            None if self.holes == 0 || self.holes == 1 && self.largest_share().is_some() => {
                ("", "")
            }
            None if self.buckets_are_estimates => ("about ", "about "),
            None => ("at least ", "at most "),
        }
    }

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
