//! Pause length by percentile, out to the longest pause.

use super::profile::Curve;
use crate::analysis::View;
use crate::model::TrackId;
use crate::report::pauses::PauseStats;

const MILLION: u64 = 1_000_000;
/// About evenly spread on an axis that gives each further nine the same room.
const PER_MILLION: [u64; 23] = [
    0, 250_000, 500_000, 650_000, 750_000, 850_000, 900_000, 930_000, 950_000, 970_000, 980_000,
    990_000, 995_000, 998_000, 999_000, 999_500, 999_800, 999_900, 999_950, 999_980, 999_990,
    999_995, 999_999,
];

/// Nearest-rank, up to the first percentile that is the longest pause.
pub(super) fn of_rows(view: &View<'_>) -> Curve {
    let mut durations: Vec<_> = view.events(TrackId::Pauses).map(|event| event.2).collect();
    let count = durations.len() as u64;
    let (mut curve, mut settled) = (Curve::new(), 0);
    for per_million in PER_MILLION.into_iter().filter(|_| count > 0) {
        let index = (count * per_million).div_ceil(MILLION).saturating_sub(1) as usize;
        let duration = *durations[settled..].select_nth_unstable(index - settled).1;
        curve.push((per_million as f64 / 1e4, duration.millis()));
        settled = index;
        if per_million > 0 && index + 1 == durations.len() {
            break;
        }
    }
    curve
}

/// The few points that a report holds, for a run whose rows are gone.
pub(super) fn of_stats(stats: &PauseStats) -> Curve {
    let known =
        [(50.0, stats.p50_ms), (90.0, stats.p90_ms), (99.0, stats.p99_ms), (99.9, stats.p999_ms)];
    let mut curve = Curve::new();
    for (percentile, ms) in known {
        curve.extend(ms.map(|ms| (percentile, ms)));
        if ms == stats.max_ms {
            break;
        }
    }
    curve
}
