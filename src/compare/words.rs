//! What a comparison says. One run against one run shows that two traces differ, not why, so no
//! sentence names a cause, and a change that identical runs also show may be noise.

use super::Comparison;
use super::metric::{Metric, ratio};
use super::profile::Side;
use super::report::Reading;
use crate::base::units;
use crate::report::table::Unit;

/// The headline names at most one figure of each group: the first that moved.
const HEADLINE_GROUPS: [&[Metric]; 6] = [
    &[Metric::RequestP99Ms],
    &[Metric::SlowInGc],
    &[Metric::PausedShare, Metric::PauseMsPerGib, Metric::PauseTotalMs],
    &[Metric::P99Ms, Metric::MaxMs, Metric::P90Ms, Metric::P50Ms],
    &[Metric::StalledShare],
    &[
        Metric::FloorBytes,
        Metric::PeakCommittedBytes,
        Metric::NativeCommittedBytes,
        Metric::ResidentBytes,
        Metric::ArenaBytes,
        Metric::PeakLiveBytes,
        Metric::LiveBytes,
        Metric::AllocatedBytes,
        Metric::PeakUsedBytes,
    ],
];

/// One pause can stop so many.
const FEWEST_REQUESTS: f64 = 5.0;
const ONE_RUN_EACH: &str = "One run against one run shows that two traces differ, not why. \
    Identical runs can differ by a quarter or more in pause time, so repeat both before you credit \
    a change.";

impl Comparison {
    pub(super) fn reading(&self, metric: Metric) -> Option<Reading> {
        let ((before, after), noise) = self.both(metric).zip(metric.noise_ratio())?;
        let differs = |metric| self.unlike(metric).is_some();
        let is_confounded = match metric {
            Metric::PausedShare => differs(Metric::AllocationBytesPerS),
            Metric::PauseTotalMs => {
                differs(Metric::AllocationBytesPerS) || differs(Metric::RunningMs)
            }
            Metric::SlowInGc => {
                differs(Metric::RequestCount)
                    || self.both(Metric::SlowMs).is_some_and(|(before, after)| before != after)
            }
            Metric::FloorBytes => self.unlike_floors().is_some(),
            Metric::AllocatedBytes => differs(Metric::RunningMs),
            _ => false,
        };
        Some(match ratio(before, after) {
            _ if before == after => Reading::Same,
            _ if is_confounded => Reading::NotComparable,
            _ if self.has_too_few_pauses_for(metric) => Reading::TooFewPauses,
            _ if metric == Metric::SlowInGc && (before - after).abs() < FEWEST_REQUESTS => {
                Reading::MaybeNoise
            }
            ratio if ratio < noise => Reading::MaybeNoise,
            _ if after < before => Reading::Lower,
            _ => Reading::Higher,
        })
    }

    pub(super) fn headline(&self) -> String {
        if !self.has_common_figure() {
            return "The two traces measure nothing in common.".to_owned();
        }
        let sentence = |&metric: &Metric| {
            let verb = match self.reading(metric)? {
                Reading::Lower => "fell",
                Reading::Higher => "rose",
                _ => return None,
            };
            Some(format!("The {} {verb} {}.", metric.noun(), self.values_text(metric)?))
        };
        let sentences = HEADLINE_GROUPS.iter().filter_map(|group| group.iter().find_map(sentence));
        let headline = sentences.collect::<Vec<_>>().join(" ");
        if headline.is_empty() { self.headline_without_clear_change() } else { headline }
    }

    fn headline_without_clear_change(&self) -> String {
        let mut figures = HEADLINE_GROUPS.into_iter().flatten().copied();
        let doubtful = figures.find(|&metric| self.reading(metric) == Some(Reading::MaybeNoise));
        let mut pairs = Metric::ALL.into_iter().filter_map(|metric| self.both(metric));
        match doubtful.and_then(|metric| Some((metric.noun(), self.values_text(metric)?))) {
            Some((noun, values)) => {
                format!("No clear change: the {noun} went {values}, which may be noise.")
            }
            None if pairs.all(|(before, after)| before == after) => "No figure changed.".to_owned(),
            None => "No clear change.".to_owned(),
        }
    }

    /// `from 6.73% to 0.55%`.
    pub(super) fn values_text(&self, metric: Metric) -> Option<String> {
        let ((before, after), unit) = (self.both(metric)?, metric.unit());
        Some(format!("from {} to {}", unit.format(before), unit.format(after)))
    }

    pub(super) fn equal_loads(&self) -> Option<String> {
        let rate = Metric::AllocationBytesPerS;
        let rates = self.values_text(rate).filter(|_| self.unlike(rate).is_none())?;
        Some(format!("The loads are equal, to within a fifth: the allocation rate went {rates}."))
    }

    pub(super) fn warnings(&self) -> Vec<String> {
        let (baseline, current) = (&self.baseline, &self.current);
        let unlike = |metric| self.unlike(metric).and_then(|_| self.values_text(metric));
        let loads = unlike(Metric::AllocationBytesPerS).map(|rates| {
            format!(
                "The loads differ: the allocation rate went {rates}. Unless that was the change, \
                 go by the pause time per GiB allocated."
            )
        });
        let lengths = unlike(Metric::RunningMs).map(|lengths| {
            format!(
                "The lengths differ, {lengths}. Totals follow the length, and a longer run has \
                 more chances of a long pause or a high peak."
            )
        });
        let runtimes = (baseline.runtime != current.runtime).then(|| {
            let [before, after] = [baseline, current].map(|side| side.runtime.name());
            format!("The runtimes differ, {before} and {after}: they do not log the same things.")
        });
        let adjusted = (baseline.is_adjusted != current.is_adjusted).then(|| {
            "Some pauses are hidden, or other stops count toward the MMU, in only one of the runs."
                .to_owned()
        });
        [loads, lengths, runtimes, adjusted].into_iter().flatten().collect()
    }

    pub(super) fn samples(&self, metric: Metric) -> Option<String> {
        self.both(metric)?;
        let ((before, after), noun) = match metric {
            Metric::P50Ms | Metric::P90Ms | Metric::P99Ms | Metric::MaxMs => {
                (self.both(Metric::PauseCount)?, "pauses")
            }
            Metric::FloorBytes => {
                let (before, after) =
                    (self.baseline.floors.as_ref()?, self.current.floors.as_ref()?);
                ((before.0 as f64, after.0 as f64), "floors")
            }
            _ => return None,
        };
        Some(format!("{} and {} {noun}", Unit::Count.format(before), Unit::Count.format(after)))
    }

    pub(super) fn notes(&self) -> Vec<String> {
        let sides = [(&self.baseline, "baseline"), (&self.current, "current run")];
        let mut notes: Vec<_> = sides.into_iter().flat_map(side_notes).flatten().collect();
        notes.extend(self.unlike_floors().map(|(before, after)| {
            format!("The floors are of different kinds: after each {before}, and each {after}.")
        }));
        let mut note = |applies: bool, text: &str| notes.extend(applies.then(|| text.to_owned()));
        let has_pauses = self.both(Metric::PauseTotalMs).is_some();
        note(
            has_pauses && self.both(Metric::AllocationBytesPerS).is_none(),
            "The allocation rate is not known for both runs, so the loads may differ.",
        );
        note(
            has_pauses && !self.both_list_settings,
            "The traces do not both list their flags, so flags may differ unseen.",
        );
        let settings = units::counted(self.unlisted_settings, "changed setting");
        note(
            self.unlisted_settings > 0,
            &format!("Not shared, as private or for room: {settings}."),
        );
        let mut changes = self.rankings.iter().flat_map(|ranking| &ranking.changes);
        note(
            changes.any(|change| change.difference().is_none()),
            "A name that is missing from a list that was cut short is unknown there, not zero.",
        );
        note(has_pauses, ONE_RUN_EACH);
        notes
    }
}

impl Side {
    pub(super) fn full_title(&self) -> String {
        self.label.iter().fold(self.title.clone(), |title, label| title + ", " + label)
    }

    /// `gc.log (HotSpot, G1)`. Where `other` goes by the same, or has no name, its size is added.
    pub(super) fn description(&self, other: &Self) -> String {
        let name = |side: &Self| {
            side.alias.clone().or(Some(side.name.clone())).filter(|it| !it.is_empty())
        };
        let mut title = self.full_title();
        if name(self) == name(other) && title == other.full_title() {
            title.extend(
                self.get(Metric::PauseCount)
                    .map(|it| format!(", {}", units::counted(it as u64, "pause"))),
            );
            title.extend(
                self.get(Metric::RunningMs).map(|it| format!(" in {}", units::duration(it))),
            );
        }
        name(self).map_or(title.clone(), |name| format!("{name} ({title})"))
    }
}

fn side_notes((side, name): (&Side, &str)) -> [Option<String>; 3] {
    let percentiles = [(Metric::P90Ms, "p90 and p99 are"), (Metric::P99Ms, "p99 is")];
    let thin = percentiles.into_iter().find(|it| side.has_too_few_pauses_for(it.0));
    let count = side.get(Metric::PauseCount).filter(|&count| count > 0.0);
    let is_bound = side.mmu_is_upper_bound && !side.mmu.is_empty();
    [
        thin.zip(count).map(|((_, are), count)| {
            let pauses = units::counted(count as u64, "pause");
            format!("The {name} has {pauses}, so its {are} just the maximum.")
        }),
        is_bound.then(|| format!("The MMU of the {name} is an upper bound.")),
        side.has_inexact_sites.then(|| format!("The sizes in the {name} are estimates.")),
    ]
}
