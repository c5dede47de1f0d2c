//! Sums up free lists as OpenJ9 does: 22 buckets and the largest hole of each pool.

use crate::base::Nanos;
use crate::model::free_lists::{FreeListSnapshot, Pool};
use crate::model::{Run, limits};

/// Why a snapshot was left out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}", self.message())]
pub(crate) enum FreeListError {
    TooManyNames,
}

impl FreeListError {
    pub fn message(self) -> &'static str {
        "a free list has too many pools or too long a name"
    }
}

/// Visits each hole once and keeps none.
pub(crate) fn pool_of_holes(
    name: &str,
    address: Option<&str>,
    holes: impl IntoIterator<Item = u64>,
) -> Pool {
    let mut pool = Pool { address: address.map(str::to_owned), ..Pool::empty(name.to_owned()) };
    holes.into_iter().for_each(|bytes| pool.add_holes(bytes, 1));
    pool
}

#[derive(Clone, Debug, Default)]
pub(crate) struct FreeListAccumulator {
    snapshots: Vec<FreeListSnapshot>,
}

impl FreeListAccumulator {
    /// An empty `reason` is none.
    pub fn snapshot(
        &mut self,
        reason: &str,
        pools: Vec<Pool>,
        at: Option<Nanos>,
    ) -> Result<(), FreeListError> {
        let longest_name = pools.iter().map(|pool| pool.name.len()).fold(reason.len(), usize::max);
        if pools.len() > limits::NAMES_PER_RUN || longest_name > limits::NAME_BYTES {
            return Err(FreeListError::TooManyNames);
        }
        let reason = (!reason.is_empty()).then(|| reason.to_owned());
        self.snapshots.push(FreeListSnapshot { time: at, reason, pools, ..Default::default() });
        Ok(())
    }

    /// Makes these the snapshots of `run`, whose clock then covers their times.
    pub fn attach_to(self, run: &mut Run) {
        self.snapshots.iter().filter_map(|snapshot| snapshot.time).for_each(|at| run.observe(at));
        run.free_lists = self.snapshots;
    }
}
