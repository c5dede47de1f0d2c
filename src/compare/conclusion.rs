//! The sentence that opens a comparison, and the findings that changed.

use super::Comparison;
use super::metric::Metric;
use super::profile::Side;
use super::report::Reading;

/// What the program feels. Of each group the first figure that can be read decides.
const BENEFITS: [&[Metric]; 3] = [
    &[Metric::RequestP99Ms],
    &[Metric::StoppedShare, Metric::PausedShare, Metric::PauseMsPerGib, Metric::PauseTotalMs],
    &[Metric::MaxStopMs, Metric::P99Ms, Metric::MaxMs],
];
const PRICES: [&[Metric]; 2] =
    [&[Metric::ConcurrentShare], &[Metric::PeakCommittedBytes, Metric::PeakUsedBytes]];

impl Comparison {
    /// Absent for traces without pauses.
    pub(super) fn conclusion(&self) -> Option<String> {
        self.both(Metric::PauseTotalMs)?;
        let [lower, higher] =
            [Reading::Lower, Reading::Higher].map(|way| self.moved(&BENEFITS, way));
        let (better, gains, price) = match (&lower[..], &higher[..]) {
            ([], []) => return Some("Neither run is clearly better.".to_owned()),
            ([gain, ..], [loss, ..]) => {
                let [gain, loss] = [gain, loss].map(|&metric| self.against(metric, true));
                return Some(format!(
                    "Neither run is better in all: the current run's {gain}, but its {loss}."
                ));
            }
            (_, []) => ("current run", &lower, Reading::Higher),
            ([], _) => ("baseline", &higher, Reading::Lower),
        };
        let is_current = price == Reading::Higher;
        let listed = |metrics: &[Metric]| {
            let parts: Vec<_> =
                metrics.iter().map(|&metric| self.against(metric, is_current)).collect();
            parts.join(", and its ")
        };
        let price = match &self.moved(&PRICES, price)[..] {
            [] => "at no price that the traces show".to_owned(),
            prices => format!("at a price: its {}", listed(prices)),
        };
        Some(format!("The {better} is better: its {}, {price}.", listed(&gains[..1])))
    }

    fn moved(&self, groups: &[&[Metric]], way: Reading) -> Vec<Metric> {
        let is_readable = |&metric: &Metric| {
            !matches!(
                self.reading(metric),
                None | Some(Reading::NotComparable | Reading::TooFewPauses)
            )
        };
        let deciding = groups.iter().filter_map(|group| group.iter().copied().find(is_readable));
        deciding.filter(|&metric| self.reading(metric) == Some(way)).collect()
    }

    /// `paused share is 1% against 5%`.
    fn against(&self, metric: Metric, is_current_first: bool) -> String {
        let (before, after) = self.both(metric).unwrap_or_default();
        let [own, other] = if is_current_first { [after, before] } else { [before, after] }
            .map(|it| metric.unit().format(it));
        format!("{} is {own} against {other}", metric.noun())
    }
}

/// The findings of `one` that `other` is known not to have.
pub(super) fn only_in(one: &Side, other: &Side) -> Vec<String> {
    let (Some(own), Some(others)) = (&one.findings, &other.findings) else { return Vec::new() };
    let alone = own.iter().filter(|finding| others.iter().all(|it| it.name != finding.name));
    alone.filter_map(|finding| finding.title.clone()).collect()
}
