//! One pool, or all of them together, followed from snapshot to snapshot.

use super::{FreeListSection, PoolReport, SnapshotReport};
use crate::model::free_lists::bucket_floor_bytes;
use foldhash::{HashMap, HashSet};
use serde::{Deserialize, Serialize};

/// Names one pool in every snapshot.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub(crate) struct PoolKey {
    name: String,
    /// Given only where the name is not enough.
    address: Option<String>,
    /// How many pools that match as well come before it.
    twins_before: usize,
}

#[derive(Debug, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub(crate) struct PoolReading<'a> {
    pub number: usize,
    pub time_ms: Option<f64>,
    pub reason: Option<&'a str>,
    /// The next reading ends the collection that this one starts.
    pub starts_collection: bool,
    /// The reading before it starts the collection that this one ends.
    pub ends_collection: bool,
    /// Without a name or an address.
    pub pool: PoolReport,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub(crate) struct KnownPool {
    pub key: PoolKey,
    pub label: String,
    pub most_holes: u64,
}

impl FreeListSection {
    /// In order of first appearance.
    pub fn pools(&self) -> Vec<KnownPool> {
        let mut repeated = HashSet::default();
        for snapshot in &self.free_lists {
            let mut seen = HashSet::default();
            repeated.extend(
                snapshot.pools.iter().map(|pool| &pool.name).filter(|&name| !seen.insert(name)),
            );
        }
        let (mut known, mut indexes) = (Vec::<KnownPool>::new(), HashMap::default());
        for snapshot in &self.free_lists {
            let mut twins = HashMap::default();
            for PoolReport { name, address, holes, .. } in &snapshot.pools {
                let address = address.as_ref().filter(|_| repeated.contains(name));
                let twins_before =
                    *twins.entry((name, address)).and_modify(|count| *count += 1).or_insert(0);
                let index = *indexes.entry((name, address, twins_before)).or_insert(known.len());
                if index == known.len() {
                    let twin = (twins_before > 0).then(|| format!("({})", twins_before + 1));
                    let label = address
                        .into_iter()
                        .chain(&twin)
                        .fold(name.clone(), |label, more| label + " " + more);
                    let key =
                        PoolKey { name: name.clone(), address: address.cloned(), twins_before };
                    known.push(KnownPool { key, label, most_holes: 0 });
                }
                known[index].most_holes = known[index].most_holes.max(*holes);
            }
        }
        known
    }

    /// Of the snapshots that have the pool. Without a key, each snapshot's pools are added up.
    pub fn readings(&self, key: Option<&PoolKey>) -> Vec<PoolReading<'_>> {
        let mut readings: Vec<PoolReading<'_>> = Vec::new();
        let mut pools_before = 0;
        for snapshot in &self.free_lists {
            let Some(pools) = pools_of(snapshot, key) else { continue };
            // A shared report may lack the start, and a cut file some pools of the end.
            let start = readings.last_mut().filter(|last| {
                snapshot.ends_collection
                    && snapshot.number.checked_sub(last.number) == Some(1)
                    && pools.len() == pools_before
            });
            let ends_collection = start.is_some();
            if let Some(start) = start {
                start.starts_collection = true;
            }
            pools_before = pools.len();
            readings.push(PoolReading {
                number: snapshot.number,
                time_ms: snapshot.time_ms,
                reason: snapshot.reason.as_deref(),
                starts_collection: false,
                ends_collection,
                pool: merged(pools),
            });
        }
        readings
    }
}

pub(crate) fn pools_of<'a>(
    snapshot: &'a SnapshotReport,
    key: Option<&PoolKey>,
) -> Option<&'a [PoolReport]> {
    let Some(key) = key else {
        return Some(&snapshot.pools[..]).filter(|pools| !pools.is_empty());
    };
    let matches = |pool: &&PoolReport| {
        pool.name == key.name && (key.address.is_none() || pool.address == key.address)
    };
    snapshot.pools.iter().filter(matches).nth(key.twins_before).map(std::slice::from_ref)
}

pub(super) fn merged(pools: &[PoolReport]) -> PoolReport {
    let mut all = PoolReport { free_bytes: Some(0), ..PoolReport::default() };
    for pool in pools {
        all.holes = all.holes.saturating_add(pool.holes);
        all.free_bytes = all.free_bytes.zip(pool.free_bytes).map(|(a, b)| a.saturating_add(b));
        all.largest_bytes = all.largest_bytes.max(pool.largest_bytes.or(least_largest(pool)));
        all.largest_is_lower_bound |= pool.largest_is_lower_bound || pool.largest_bytes.is_none();
        all.buckets_are_estimates |= pool.buckets_are_estimates;
        for (sum, &count) in all.buckets.iter_mut().zip(&pool.buckets) {
            *sum = sum.saturating_add(count);
        }
    }
    all
}

/// What the histogram alone says of the largest hole.
fn least_largest(pool: &PoolReport) -> Option<u64> {
    let highest = pool.buckets.iter().rposition(|&count| count > 0);
    highest.filter(|_| !pool.buckets_are_estimates).map(bucket_floor_bytes)
}

/// The reading before that of snapshot `number`, or before the last; and that one, with the other
/// of its collection.
pub(crate) fn picked<'a, 'b>(
    readings: &'a [PoolReading<'b>],
    number: Option<usize>,
) -> Option<(Option<&'a PoolReading<'b>>, &'a [PoolReading<'b>])> {
    let index = readings
        .iter()
        .position(|it| Some(it.number) == number)
        .or(readings.len().checked_sub(1))?;
    let (back, on) = (
        usize::from(readings[index].ends_collection),
        usize::from(readings[index].starts_collection),
    );
    Some((readings[..index].last(), &readings[index - back..=index + on]))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn snapshot(number: usize, largest: &[Option<u64>]) -> SnapshotReport {
        let pool = |&largest_bytes| PoolReport { largest_bytes, holes: 1, ..PoolReport::default() };
        let (pools, ends_collection) =
            (largest.iter().map(pool).collect(), number.is_multiple_of(2));
        SnapshotReport { number, ends_collection, pools, ..SnapshotReport::default() }
    }

    #[test]
    fn a_collection_needs_both_its_snapshots_whole() {
        let (one, two) = ([Some(8)], [Some(8), Some(16)]);
        let snapshots = [(1, &two[..]), (2, &two), (3, &two), (6, &two), (7, &two), (8, &one)];
        let section = FreeListSection {
            free_lists: snapshots.map(|(number, largest)| snapshot(number, largest)).into(),
        };
        let ends = |key| -> Vec<_> {
            section
                .readings(key)
                .iter()
                .filter(|it| it.ends_collection)
                .map(|it| it.number)
                .collect()
        };
        let first = PoolKey { name: String::new(), address: None, twins_before: 0 };
        assert_eq!(ends(None), [2]);
        assert_eq!(ends(Some(&first)), [2, 8]);
    }

    #[test]
    fn an_unknown_size_makes_the_largest_of_all_pools_a_lower_bound() {
        let all = merged(&snapshot(1, &[Some(64), None]).pools);
        assert_eq!((all.holes, all.free_bytes), (2, None));
        assert_eq!((all.largest_bytes, all.largest_is_lower_bound), (Some(64), true));

        let mut wrapped = PoolReport::default();
        wrapped.buckets[21] = 2;
        let all = merged(&[wrapped]);
        assert_eq!((all.largest_bytes, all.largest_is_lower_bound), (Some(1 << 30), true));
    }
}
