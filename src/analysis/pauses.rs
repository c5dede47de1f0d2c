//! How many pauses there were, and how long.

use super::View;
use crate::model::{Measure, Nanos, TrackId};

/// Pause time that the trace gives only in sums.
pub(crate) struct Unlisted {
    pub count: Option<u64>,
    pub total: Nanos,
    pub longest: Option<Nanos>,
}

/// Absent when every selected pause is listed, which percentiles and MMU need.
pub(crate) fn unlisted(view: &View<'_>) -> Option<Unlisted> {
    let track = view.run.track(TrackId::Summaries);
    let sums = view.events(TrackId::Summaries).map(|(row, _, total)| Unlisted {
        count: track.get(row, Measure::Count).map(|count| count as u64),
        total,
        longest: track.get(row, Measure::Longest).map(Nanos),
    });
    sums.filter(|sum| sum.count != Some(0)).reduce(|a, b| Unlisted {
        count: a.count.zip(b.count).map(|(a, b)| a.saturating_add(b)),
        total: a.total + b.total,
        longest: a.longest.zip(b.longest).map(|(a, b)| a.max(b)),
    })
}

/// The nearest-rank value of `per_mille` among `durations`, which it reorders.
pub(crate) fn percentile(durations: &mut [Nanos], per_mille: u64) -> Option<Nanos> {
    let rank = (durations.len() as u64 * per_mille).div_ceil(1000) as usize;
    Some(*durations.select_nth_unstable(rank.checked_sub(1)?).1)
}
