//! Whether a run is worse than its baseline by more than is allowed.

use super::{Outcome, Status};
use crate::compare::Comparison;
use crate::compare::metric::{Metric, change_text, relative_change};

/// The error of the few operations behind a change, far below a nanosecond or a byte.
const ROUNDING: f64 = 1e-14;

/// Of each group, the first figure that both runs have is held to the limit.
const GUARDED: [&[Metric]; 7] = [
    &[Metric::StoppedShare, Metric::PausedShare, Metric::PauseTotalMs],
    &[Metric::MaxStopMs, Metric::P99Ms, Metric::MaxMs],
    &[Metric::FloorBytes],
    &[Metric::PeakCommittedBytes],
    &[Metric::NativeCommittedBytes],
    &[Metric::ResidentBytes, Metric::ArenaBytes],
    &[Metric::PeakLiveBytes, Metric::LiveBytes, Metric::AllocatedBytes],
];

pub(super) fn check(comparison: &Comparison, allowed: f64) -> Outcome {
    let measured = |&metric: &Metric| {
        let (before, after) = comparison.both(metric)?;
        let change = relative_change(before, after).unwrap_or(f64::INFINITY);
        let is_unlike = metric == Metric::FloorBytes && comparison.unlike_floors().is_some();
        (!is_unlike && !comparison.has_too_few_pauses_for(metric)).then_some((metric, change))
    };
    let changes: Vec<_> =
        GUARDED.iter().filter_map(|group| group.iter().find_map(measured)).collect();
    let has_pauses = [&comparison.baseline, &comparison.current]
        .map(|side| side.get(Metric::PauseTotalMs).is_some());
    if has_pauses[0] != has_pauses[1] {
        return Outcome::unknown("only one of the run and its baseline records pauses");
    }
    let Some(&worst) = changes.iter().max_by(|a, b| a.1.total_cmp(&b.1)) else {
        return Outcome::unknown("the run and its baseline measure nothing in common");
    };
    let describe = |(metric, change): (Metric, f64)| {
        let values = comparison.values_text(metric).unwrap_or_default();
        let change = change.is_finite().then(|| format!(" ({})", change_text(change)));
        format!("the {} went {values}{}", metric.noun(), change.unwrap_or_default())
    };
    let over = changes.iter().filter(|(_, change)| *change > allowed + ROUNDING * (1.0 + allowed));
    let over: Vec<_> = over.copied().map(describe).collect();
    let (status, text) = match (over.is_empty(), changes.len()) {
        (false, _) => (Status::Missed, over.join("; ")),
        (true, 1) => (Status::Met, describe(worst)),
        (true, count) => {
            (Status::Met, format!("of {count} figures the worst is that {}", describe(worst)))
        }
    };
    let warnings = comparison.warnings();
    Outcome { status, text }.noting(warnings.iter().map(String::as_str))
}
