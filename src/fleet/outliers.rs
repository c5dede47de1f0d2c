//! Which replicas differ from their peers.

use super::Replica;
use crate::base::order::Order;
use crate::report::findings::Severity;
use crate::report::table::Unit;

/// Of two that differ, neither is the odd one.
pub(super) const FEWEST_PEERS: usize = 3;
/// A run this much shorter than its peers is mostly start-up, and its figures do not compare.
const SHORTEST_SHARE: f64 = 0.1;

struct Figure {
    value: fn(&Replica) -> Option<f64>,
    unit: Unit,
    /// `{}` stands for the value.
    words: &'static str,
    /// An outlier is at least this many times the median, and this much above it.
    times: f64,
    above: f64,
}

const FIGURES: [Figure; 3] = [
    Figure {
        value: Replica::stopped_share,
        unit: Unit::Share,
        words: "stopped {} of the time",
        times: 2.5,
        above: 0.005,
    },
    Figure {
        value: |it| it.pauses.max_ms,
        unit: Unit::Millis,
        words: "a pause of {}",
        times: 4.0,
        above: 50.0,
    },
    Figure {
        value: |it| it.floor_bytes.map(|bytes| bytes as f64),
        unit: Unit::Bytes,
        words: "{} left after collections",
        times: 2.0,
        above: (16 << 20) as f64,
    },
];

/// From which severity each sets a replica apart, where few have it. The other rules fire at a
/// threshold that like replicas fall on either side of.
const TELLING_FINDINGS: [(&str, Severity); 7] = [
    ("live-set-growth", Severity::Note),
    ("out-of-memory", Severity::Note),
    ("thrashing", Severity::Note),
    ("heap-tight", Severity::Warning),
    ("full-gc-fallback", Severity::Error),
    ("evacuation-failure", Severity::Error),
    ("allocation-stall", Severity::Error),
];

/// For each of `peers`, how it differs from the rest.
pub(super) fn reasons(peers: &[&Replica]) -> Vec<Vec<String>> {
    let mut reasons = vec![Vec::new(); peers.len()];
    if peers.len() < FEWEST_PEERS {
        return reasons;
    }
    for (name, least) in TELLING_FINDINGS {
        let answers: Vec<_> =
            peers.iter().map(|it| it.fired().find(|it| it.name == name)).collect();
        if FEWEST_PEERS * answers.iter().flatten().count() <= peers.len() {
            for (own, answer) in reasons.iter_mut().zip(answers) {
                own.extend(
                    answer
                        .filter(|it| it.severity >= Some(least))
                        .map(|it| it.title.to_lowercase()),
                );
            }
        }
    }
    let usual_ms = median(peers.iter().filter_map(|it| it.running_ms).collect()).unwrap_or(0.0);
    let compares = |it: &Replica| it.running_ms.is_none_or(|ms| ms >= SHORTEST_SHARE * usual_ms);
    for figure in &FIGURES {
        let values: Vec<_> =
            peers.iter().map(|it| (figure.value)(it).filter(|_| compares(it))).collect();
        let Some((usual, limit)) = figure.limit(values.iter().flatten().copied().collect()) else {
            continue;
        };
        for (own, value) in reasons.iter_mut().zip(values) {
            own.extend(value.filter(|&value| value > limit).map(|value| {
                let [value, usual] = [value, usual].map(|it| figure.unit.format(it));
                format!("{}, where {usual} is usual", figure.words.replace("{}", &value))
            }));
        }
    }
    reasons
}

impl Figure {
    /// The median, and the value above which a replica differs by more than the peers do among
    /// themselves. The spread is the median deviation on a log scale, which outliers cannot widen.
    fn limit(&self, values: Vec<f64>) -> Option<(f64, f64)> {
        const DEVIATIONS_PER_MEDIAN: f64 = 1.4826;
        let usual = median(values.clone()).filter(|_| values.len() >= FEWEST_PEERS)?;
        let deviation = |value: &f64| (value.max(1e-9) / usual.max(1e-9)).ln().abs();
        let spread = DEVIATIONS_PER_MEDIAN * median(values.iter().map(deviation).collect())?;
        // The greatest of n like values lies about √(2 ln n) deviations out.
        let deviations = 2.0 + (2.0 * (values.len() as f64).ln()).sqrt();
        let times = self.times.max((deviations * spread).exp());
        Some((usual, (usual * times).max(usual + self.above)))
    }
}

fn median(mut values: Vec<f64>) -> Option<f64> {
    values.order_by(f64::total_cmp);
    values.get(values.len().checked_sub(1)? / 2).copied()
}
