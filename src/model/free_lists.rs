//! The holes of each memory pool, counted by size.

use crate::base::Nanos;
use crate::base::wire::{Decode, Encode};

/// Below 1 KiB, then doubling, the last from 1 GiB up.
pub(crate) const BUCKETS: usize = 22;

pub(crate) fn bucket_of(bytes: u64) -> usize {
    (bytes >> 10).checked_ilog2().map_or(0, |doublings| doublings as usize + 1).min(BUCKETS - 1)
}

/// The smallest size that a bucket counts.
pub(crate) fn bucket_floor_bytes(bucket: usize) -> u64 {
    if bucket == 0 { 0 } else { 512 << bucket }
}

#[derive(Clone, Debug, Default, PartialEq, Encode, Decode)]
pub(crate) struct FreeListSnapshot {
    pub time: Option<Nanos>,
    pub reason: Option<String>,
    pub starts_collection: bool,
    pub ends_collection: bool,
    pub pools: Vec<Pool>,
}

#[derive(Clone, Debug, Default, PartialEq, Encode, Decode)]
pub(crate) struct Pool {
    /// Not always unique in its snapshot.
    pub name: String,
    /// As the runtime printed it.
    pub address: Option<String>,
    /// Zero when there is no hole.
    pub largest_bytes: Option<u64>,
    /// The runtime cut the size to 32 bits, or left a hole out.
    pub largest_is_lower_bound: bool,
    pub free_bytes: Option<u64>,
    pub buckets: [u64; BUCKETS],
    /// Their sum is exact, but not which bucket each hole is in.
    pub buckets_are_estimates: bool,
}

impl Pool {
    /// A pool known to have no holes, to which `add_holes` adds them.
    pub fn empty(name: String) -> Self {
        Self { name, largest_bytes: Some(0), free_bytes: Some(0), ..Self::default() }
    }

    pub fn add_holes(&mut self, bytes_each: u64, count: u64) {
        if count == 0 {
            return;
        }
        let bucket = &mut self.buckets[bucket_of(bytes_each)];
        *bucket = bucket.saturating_add(count);
        self.largest_bytes = self.largest_bytes.map(|largest| largest.max(bytes_each));
        self.free_bytes =
            self.free_bytes.map(|free| free.saturating_add(bytes_each.saturating_mul(count)));
    }

    pub fn holes(&self) -> u64 {
        self.buckets.iter().fold(0, |sum, &count| sum.saturating_add(count))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_bucket_starts_at_its_floor() {
        assert_eq!([0, 1023, 1024, 1 << 30, u64::MAX].map(bucket_of), [0, 0, 1, 21, 21]);
        for bucket in 1..BUCKETS {
            let floor = bucket_floor_bytes(bucket);
            assert_eq!([floor - 1, floor].map(bucket_of), [bucket - 1, bucket]);
        }
    }
}
