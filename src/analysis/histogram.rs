//! Pauses counted by length, in bins with round edges on a log scale.

use super::durations::log_key;
use crate::base::Nanos;
use crate::model::{ClassId, Run, limits};
use std::ops::Range;

/// Round numbers close to the tenths of a decade, in hundredths.
const STEPS: [i64; 10] = [100, 125, 160, 200, 250, 320, 400, 500, 630, 800];
/// Leaves a key's exponent and three bits more, a step finer than any bin.
const COARSE_KEY_SHIFT: u32 = 49;

pub(crate) struct Histogram {
    /// Where each bin starts. The first is for pauses of no length, and no pause reaches the last.
    edges: Vec<Nanos>,
    /// At each coarse key, the bin of its shortest duration, which spares a binary search.
    first_bins: Vec<u8>,
    /// At each class's index, where the counts of its group begin.
    offsets: Vec<usize>,
    counts: Vec<u32>,
}

impl Histogram {
    /// Counts each group of classes apart.
    pub fn new(run: &Run, groups: &[Vec<ClassId>]) -> Self {
        let decades = (0..16).map(|exponent| 10i64.pow(exponent));
        let mut edges = vec![Nanos::ZERO];
        edges.extend(decades.flat_map(|decade| STEPS.map(|step| Nanos(step * decade / 100))));
        edges.dedup();
        let first_bin =
            |key| edges.partition_point(|&edge| coarse_key(edge) < key).max(1) as u8 - 1;
        let first_bins = (0..=coarse_key(*limits::DURATIONS.end())).map(first_bin).collect();
        let mut offsets = vec![0; run.classes.all().len()];
        for (index, group) in groups.iter().enumerate() {
            group.iter().for_each(|class| offsets[class.index()] = index * edges.len());
        }
        Self { counts: vec![0; groups.len() * edges.len()], edges, first_bins, offsets }
    }

    #[inline]
    pub fn add(&mut self, class: ClassId, duration: Nanos) {
        let first = usize::from(self.first_bins[coarse_key(duration)]);
        let bin = first + usize::from(duration >= self.edges[first + 1]);
        self.counts[self.offsets[class.index()] + bin] += 1;
    }

    /// The edges of each bin and its count for each group, from the first that holds a pause to
    /// the last. Pauses of no length join the first.
    pub fn bins(&self) -> impl Iterator<Item = (Range<Nanos>, Vec<u64>)> {
        let groups = self.counts.chunks(self.edges.len());
        let is_used = |&bin: &usize| groups.clone().any(|counts| counts[bin] > 0);
        let mut used = (1..self.edges.len()).filter(is_used);
        let bins = match used.next() {
            Some(first) => first..used.next_back().unwrap_or(first) + 1,
            None => 1..1 + usize::from(is_used(&0)),
        };
        let first = bins.start;
        bins.map(move |bin| {
            let count = |counts: &[u32]| counts[bin] + if bin == first { counts[0] } else { 0 };
            let counts = groups.clone().map(|counts| u64::from(count(counts)));
            (self.edges[bin]..self.edges[bin + 1], counts.collect())
        })
    }
}

#[inline]
fn coarse_key(duration: Nanos) -> usize {
    ((log_key(duration) - log_key(Nanos::ZERO)) >> COARSE_KEY_SHIFT) as usize
}
