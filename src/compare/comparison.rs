//! Two runs side by side, in the form that links and saved reports store.

use super::metric::{Metric, ratio};
use super::profile::{Curve, Profile, Side};
use super::ranking::Ranking;
use super::settings::{self, SettingChange};
use serde::{Deserialize, Serialize};

/// Lengths or allocation rates that are further apart than this are another experiment.
const ALIKE_RATIO: f64 = 1.2;

/// At each level of detail: the most settings, names in a ranking, and points on a curve.
const DETAIL: [(usize, usize, usize); Comparison::FULL_DETAIL] =
    [(3, 0, 0), (5, 2, 6), (10, 5, 12), (40, 15, 30)];

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Comparison {
    pub(super) baseline: Side,
    pub(super) current: Side,
    pub(super) settings: Vec<SettingChange>,
    /// How many more differ, but were left out.
    pub(super) unlisted_settings: u64,
    pub(super) both_list_settings: bool,
    pub(super) rankings: Vec<Ranking>,
}

impl Comparison {
    /// The level at which [`Comparison::reduced`] keeps everything.
    pub const FULL_DETAIL: usize = 4;

    pub fn of(baseline: &Profile, current: &Profile) -> Self {
        let mut comparison = Self {
            baseline: baseline.side.clone(),
            current: current.side.clone(),
            settings: settings::differences(&baseline.settings, &current.settings),
            unlisted_settings: 0,
            both_list_settings: [baseline, current]
                .iter()
                .all(|it| settings::are_listed(&it.settings)),
            rankings: Vec::new(),
        };
        let (before, after) = (&baseline.breakdowns, &current.breakdowns);
        // Another format has other names for the same work.
        if baseline.format == current.format {
            let lengths = comparison.unlike(Metric::RunningMs);
            let minutes = lengths.map(|(before, after)| [before / 60e3, after / 60e3]);
            comparison.rankings = before.ranked_phases(after, minutes);
        }
        comparison.rankings.extend(before.ranked_sizes(after));
        comparison
    }

    /// Keeps every figure, to seven digits, and fewer settings, names and points the lower the
    /// level is.
    pub fn reduced(&self, level: usize) -> Self {
        let mut reduced = self.clone();
        let Some(&(settings, names, points)) = DETAIL.get(level) else { return reduced };
        truncate(&mut reduced.settings, settings, &mut reduced.unlisted_settings);
        for ranking in &mut reduced.rankings {
            truncate(&mut ranking.changes, names, &mut ranking.unlisted);
            let values =
                ranking.changes.iter_mut().flat_map(|it| [&mut it.baseline, &mut it.current]);
            values.flatten().for_each(|value| *value = rounded(*value, 4));
        }
        for side in [&mut reduced.baseline, &mut reduced.current] {
            side.figures.iter_mut().for_each(|(_, value)| *value = rounded(*value, 7));
            side.percentiles = thinned(&side.percentiles, points);
            side.mmu = thinned(&side.mmu, points);
            side.findings.take_if(|_| level == 0);
        }
        reduced
    }

    /// Without command lines, and the names of hosts and files.
    pub fn without_private(&self) -> Self {
        let mut public = self.clone();
        public.settings.retain(|setting| !setting.private);
        let dropped = (self.settings.len() - public.settings.len()) as u64;
        public.unlisted_settings = self.unlisted_settings.saturating_add(dropped);
        for side in [&mut public.baseline, &mut public.current] {
            (side.name, side.label) = (String::new(), None);
        }
        public
    }

    /// With what the user calls the baseline and the current run.
    pub fn named(mut self, [baseline, current]: [Option<String>; 2]) -> Self {
        (self.baseline.alias, self.current.alias) = (baseline, current);
        self
    }

    /// The baseline's value and the current one, when both are known.
    pub(super) fn both(&self, metric: Metric) -> Option<(f64, f64)> {
        self.baseline.get(metric).zip(self.current.get(metric)).filter(|_| self.applies(metric))
    }

    /// Figures about stalls say nothing new of two runs without any, nor does next to no concurrent work.
    pub(super) fn applies(&self, metric: Metric) -> bool {
        use Metric::{ConcurrentShare, MaxStallMs, MaxStopMs, StalledShare, StoppedShare};
        [&self.baseline, &self.current].iter().any(|side| match metric {
            StalledShare | MaxStallMs | StoppedShare | MaxStopMs => side.has_stalls(),
            ConcurrentShare => side.get(metric) >= Some(0.01),
            _ => true,
        })
    }

    /// Why the two runs are not of one load. Absent when they are.
    pub fn load_difference(&self) -> Option<String> {
        let rate = Metric::AllocationBytesPerS;
        match self.values_text(rate) {
            None => Some("the allocation rate is not known for both runs".to_owned()),
            Some(rates) => self.unlike(rate).map(|_| format!("the allocation rate went {rates}")),
        }
    }

    /// The same, when they are too far apart for the runs to be alike in it.
    pub(super) fn unlike(&self, metric: Metric) -> Option<(f64, f64)> {
        self.both(metric).filter(|&(before, after)| ratio(before, after) > ALIKE_RATIO)
    }

    pub(super) fn has_too_few_pauses_for(&self, metric: Metric) -> bool {
        [&self.baseline, &self.current].iter().any(|side| side.has_too_few_pauses_for(metric))
    }

    /// What the floors of each run come after, when that differs.
    pub(super) fn unlike_floors(&self) -> Option<(&str, &str)> {
        let (before, after) = (&self.baseline.floors.as_ref()?.1, &self.current.floors.as_ref()?.1);
        (before != after).then_some((before, after))
    }

    /// Whether there is any figure to compare besides the length.
    pub fn has_common_figure(&self) -> bool {
        Metric::ALL.iter().any(|&metric| metric != Metric::RunningMs && self.both(metric).is_some())
    }
}

fn truncate<T>(list: &mut Vec<T>, most: usize, unlisted: &mut u64) {
    *unlisted = unlisted.saturating_add(list.len().saturating_sub(most) as u64);
    list.truncate(most);
}

/// Counts and sizes are whole numbers, and stay exact.
fn rounded(value: f64, digits: usize) -> f64 {
    let short = format!("{value:.*e}", digits - 1).parse().ok();
    short.filter(|_| value.fract() != 0.0).unwrap_or(value)
}

/// Drops the point that a straight line replaces best, until `most` are left with both ends.
fn thinned(curve: &Curve, most: usize) -> Curve {
    if most < 2 {
        return Curve::new();
    }
    // Both curves have their points about evenly spread on their axis, so position stands for it.
    // A true curve has under 200 of them, but one from a link may have any number.
    let mut kept: Vec<_> = (0..curve.len()).step_by(1 + curve.len() / 256).collect();
    while kept.len() > most {
        let loss = |at: usize| {
            let [left, middle, right] = [kept[at - 1], kept[at], kept[at + 1]];
            let rise = |to: usize| curve[to].1 - curve[left].1;
            let area = rise(middle) * (right - left) as f64 - rise(right) * (middle - left) as f64;
            area.abs().to_bits()
        };
        let least = (1..kept.len() - 1).min_by_key(|&at| loss(at));
        kept.remove(least.unwrap_or(1));
    }
    kept.into_iter().map(|index| (rounded(curve[index].0, 7), rounded(curve[index].1, 4))).collect()
}
