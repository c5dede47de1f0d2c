//! Pause lengths counted in narrow bins, which add up across runs where percentiles do not.

use crate::base::Nanos;
use crate::base::order::Order;
use foldhash::HashMap;
use serde::{Deserialize, Serialize};

/// Leaves a float's exponent and six bits more, so a bin's middle is within 0.8% of its values.
const DROPPED_BITS: u32 = 46;

/// The bins that are not empty, in order, each with its count.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Sketch(Vec<(u32, u64)>);

impl Sketch {
    pub fn of(durations: impl Iterator<Item = Nanos>) -> Self {
        Self::summed(durations.map(|it| (((it.0 as f64).to_bits() >> DROPPED_BITS) as u32, 1)))
    }

    pub fn merged<'a>(sketches: impl Iterator<Item = &'a Self>) -> Self {
        Self::summed(sketches.flat_map(|sketch| sketch.0.iter().copied()))
    }

    fn summed(counts: impl Iterator<Item = (u32, u64)>) -> Self {
        let mut sums: HashMap<u32, u64> = HashMap::default();
        for (bin, count) in counts {
            let sum = sums.entry(bin).or_default();
            *sum = sum.saturating_add(count);
        }
        let mut bins: Vec<_> = sums.into_iter().collect();
        bins.order();
        Self(bins)
    }

    pub fn count(&self) -> u64 {
        self.0.iter().map(|&(_, count)| count).fold(0, u64::saturating_add)
    }

    /// By nearest rank.
    pub fn percentile_ms(&self, per_mille: u64) -> Option<f64> {
        let mut rank = self.count().saturating_mul(per_mille).div_ceil(1000);
        let holds_it = |&&(_, count): &&(u32, u64)| {
            rank = rank.saturating_sub(count);
            rank == 0
        };
        let &(bin, _) = self.0.iter().find(holds_it)?;
        Some(f64::from_bits((2 * u64::from(bin) + 1) << (DROPPED_BITS - 1)).round() / 1e6)
    }
}
