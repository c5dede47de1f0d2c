//! How full the space that runs out is. That is not always the whole heap: Parallel fails with
//! its survivor spaces empty, and a log may not give the maximum at all.

use super::answer::share;
use super::context::RuleContext;
use super::floors::Floor;
use crate::model::{EventFlags, Measure, Space};

const FULL_SHARE: f64 = 0.9;
/// Parallel leaves up to a third of its young generation uncommitted for good.
const COMMITTED_AT_LIMIT: f64 = 0.75;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Bound {
    Maximum,
    /// What is committed and has stopped growing.
    Committed,
    OldSpace,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Fill {
    pub bytes: i64,
    pub limit_bytes: i64,
    pub bound: Bound,
}

impl Fill {
    /// The fullest space at a floor. Absent when no limit is known.
    pub fn at(cx: &RuleContext<'_>, floor: &Floor) -> Option<Self> {
        let (id, bytes) = (cx.floors().track, floor.point.bytes);
        let get = |measure| cx.run.track(id).get(floor.row, measure);
        let max = cx.run.metadata.max_heap_bytes.map(|max| max as i64);
        let whole = max.map(|limit_bytes| Self { bytes, limit_bytes, bound: Bound::Maximum });
        let peak = cx.figures.heap.heap.as_ref().and_then(|heap| heap.peak_committed_bytes);
        // A JVM that could grow its heap would have, after a collection that left it so full.
        let committed = get(Measure::CAPACITY).filter(|&committed| {
            cx.collector.is_jvm()
                && cx.flags(id, floor.row).contains(EventFlags::NEEDED)
                && share(committed, max.or(peak).unwrap_or(0)) >= COMMITTED_AT_LIMIT
                && (max.is_some() || share(committed, peak.unwrap_or(0)) >= FULL_SHARE)
        });
        let old =
            committed.and(get(Measure::After(Space::Old)).zip(get(Measure::Capacity(Space::Old))));
        let others = [
            committed.map(|limit_bytes| Self { bytes, limit_bytes, bound: Bound::Committed }),
            old.map(|(bytes, limit_bytes)| Self { bytes, limit_bytes, bound: Bound::OldSpace }),
        ];
        let tight = others.into_iter().flatten().filter(Self::is_tight);
        tight.chain(whole).max_by(|a, b| a.share().total_cmp(&b.share()))
    }

    pub fn share(&self) -> f64 {
        share(self.bytes, self.limit_bytes)
    }

    pub fn is_tight(&self) -> bool {
        self.share()
            > match self.bound {
                Bound::Maximum => 0.8,
                Bound::Committed => 0.85,
                Bound::OldSpace => FULL_SHARE,
            }
    }

    pub fn is_full(&self) -> bool {
        self.share() >= FULL_SHARE
    }
}

/// The latest series of three or more floors whose fill is `wanted`.
pub(super) fn latest_series<'a>(
    cx: &'a RuleContext<'_>,
    wanted: fn(&Fill) -> bool,
) -> Option<&'a [Floor]> {
    const IN_A_ROW: usize = 3;
    let is_other = |floor: &Floor| !Fill::at(cx, floor).is_some_and(|fill| wanted(&fill));
    // A committed size that grew with its contents was no limit.
    let has_limit = |series: &&[Floor]| {
        let limit = |at: usize| Fill::at(cx, &series[at]).map_or(0, |fill| fill.limit_bytes);
        let bound = |at: usize| Fill::at(cx, &series[at]).map(|fill| fill.bound);
        (IN_A_ROW - 1..series.len()).any(|last| {
            let first = last + 1 - IN_A_ROW;
            bound(first) == bound(last) && share(limit(last), limit(first)) < 1.02
        })
    };
    let floors = cx.floors();
    let lowest = floors.lowest.rsplit(is_other).find(has_limit);
    lowest.or_else(|| floors.latest.rsplit(is_other).find(has_limit))
}
