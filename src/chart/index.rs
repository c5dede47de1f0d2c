//! What is worked out once for a run so that each redraw is cheap.

use super::style::Swatch;
use super::timeline::{LaneChoice, lane_choices};
use crate::analysis::mmu::Stops;
use crate::analysis::rates::Rates;
use crate::analysis::requests::thinned::Thinned;
use crate::analysis::requests::{RequestOptions, Requests};
use crate::analysis::{Selection, View};
use crate::base::Nanos;
use crate::base::order::Order;
use crate::fleet::FleetReport;
use crate::model::requests::RequestLog;
use crate::model::{ClassId, PhaseId, Run, Scope, Track, TrackId};
use crate::report::RunReport;
use serde::Serialize;
use std::cell::OnceCell;
use std::ops::Range;
use std::rc::Rc;

/// Kinds and phases past these share one grey.
const COLORS: usize = 7;
/// Rows for which the longest pause of each colour is kept.
const GROUP_ROWS: usize = 64;

/// Something that keeps one colour everywhere.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub(crate) struct Colored {
    pub name: String,
    pub swatch: Swatch,
}

pub(crate) struct RunIndex {
    /// Without its range.
    filter: Selection,
    /// The kinds of pause in order of first appearance, hidden ones too.
    pub kinds: Vec<Colored>,
    /// The phases directly in pauses that took the most time, by their own name.
    pub phases: Vec<Colored>,
    pub lanes: Vec<LaneChoice>,
    /// At each class's index, the layer of its pauses; absent when they are hidden.
    layer_of: Vec<Option<usize>>,
    /// The colours that pauses are drawn in.
    pub(super) layers: Vec<Swatch>,
    /// For each group of rows and each layer, the longest duration, or -1.
    group_longest: Vec<i64>,
    stops: OnceCell<Option<Stops>>,
    rates: OnceCell<Rates>,
    pub(super) flame: super::allocations::FlameCache,
    /// With how they were placed.
    requests: Option<(RequestOptions, Thinned)>,
    /// The one that the run is a part of.
    pub fleet: Option<Rc<FleetReport>>,
}

impl RunIndex {
    pub fn new(run: &Run, selection: &Selection) -> Self {
        let mut index = Self {
            filter: without_range(selection),
            kinds: pause_kinds(run),
            phases: main_phases(run),
            lanes: lane_choices(run),
            layer_of: Vec::new(),
            layers: Vec::new(),
            group_longest: Vec::new(),
            stops: OnceCell::new(),
            rates: OnceCell::new(),
            flame: Default::default(),
            requests: None,
            fleet: None,
        };
        for class in run.classes.all() {
            let swatch = index.kind_swatch(&class.kind);
            let layer =
                index.layers.iter().position(|&known| known == swatch).unwrap_or_else(|| {
                    index.layers.push(swatch);
                    index.layers.len() - 1
                });
            index.layer_of.push(selection.shows(class).then_some(layer));
        }
        let (pauses, layers) = (run.pauses(), index.layers.len());
        let mut longest = vec![-1; pauses.len().div_ceil(GROUP_ROWS) * layers];
        for (row, layer, duration) in index.shown_pauses(pauses, 0..pauses.len()) {
            let cell = &mut longest[row / GROUP_ROWS * layers + layer];
            *cell = duration.max(*cell);
        }
        Self { group_longest: longest, ..index }
    }

    /// Gives the timeline their lane, if they can be set beside the run.
    pub fn add_requests(
        &mut self,
        run: &Run,
        logs: &[RequestLog],
        options: &RequestOptions,
        report: &RunReport,
    ) {
        let options = RequestOptions { slow_ms: None, ..options.clone() };
        if self.requests.as_ref().is_none_or(|known| known.0 != options) {
            let placed = || Requests::of(&View::new(run, &self.filter), logs, &options);
            let requests =
                report.requests.as_ref().filter(|_| !logs.is_empty()).and_then(|_| placed());
            self.requests = requests.map(|it| (options, Thinned::new(it)));
        }
        let has_listed = report.requests.as_ref().is_some_and(|it| !it.slowest.is_empty());
        super::timeline::offer_requests(&mut self.lanes, self.requests.is_some() || has_listed);
    }

    pub fn requests(&self) -> Option<&Thinned> {
        self.requests.as_ref().map(|it| &it.1)
    }

    /// Whether it still holds under this selection. A new range changes nothing.
    pub fn serves(&self, selection: &Selection) -> bool {
        self.filter == without_range(selection)
    }

    pub fn kind_swatch(&self, kind: &str) -> Swatch {
        swatch_among(&self.kinds, kind)
    }

    pub fn phase_swatch(&self, name: &str) -> Swatch {
        swatch_among(&self.phases, name)
    }

    pub(super) fn shows(&self, class: ClassId) -> bool {
        self.layer_of[class.index()].is_some()
    }

    /// The row, layer and duration of each pause that is not hidden.
    fn shown_pauses<'a>(
        &'a self,
        pauses: &'a Track,
        rows: Range<usize>,
    ) -> impl Iterator<Item = (usize, usize, i64)> {
        let cells =
            pauses.classes().values(rows.clone()).zip(pauses.durations().values(rows.clone()));
        rows.zip(cells).filter_map(|(row, (class, duration))| {
            Some((row, self.layer_of[class? as usize]?, duration?))
        })
    }

    /// Sets `longest` to the longest duration of each layer among `rows`, or -1.
    pub(super) fn longest_by_layer(&self, pauses: &Track, rows: Range<usize>, longest: &mut [i64]) {
        longest.fill(-1);
        let (head, groups, tail) = split_at_groups(rows);
        for (_, layer, duration) in
            [head, tail].into_iter().flat_map(|rows| self.shown_pauses(pauses, rows))
        {
            longest[layer] = longest[layer].max(duration);
        }
        for group in groups {
            longest
                .iter_mut()
                .zip(self.group(group))
                .for_each(|(held, &other)| *held = other.max(*held));
        }
    }

    /// The row of the longest pause among `rows` that is not hidden.
    pub(super) fn longest_row(&self, pauses: &Track, rows: Range<usize>) -> Option<usize> {
        let (head, groups, tail) = split_at_groups(rows);
        let best = groups.max_by_key(|&group| self.group(group).iter().max());
        let best = best.map_or(0..0, |group| group * GROUP_ROWS..(group + 1) * GROUP_ROWS);
        let candidates =
            [head, best, tail].into_iter().flat_map(|rows| self.shown_pauses(pauses, rows));
        candidates.max_by_key(|&(_, _, duration)| duration).map(|(row, ..)| row)
    }

    fn group(&self, group: usize) -> &[i64] {
        &self.group_longest[group * self.layers.len()..][..self.layers.len()]
    }

    /// Over the whole run.
    pub(super) fn stops(&self, run: &Run) -> Option<&Stops> {
        self.stops.get_or_init(|| Stops::of(&View::new(run, &self.filter))).as_ref()
    }

    pub(super) fn rates(&self, run: &Run) -> &Rates {
        self.rates.get_or_init(|| Rates::of(run))
    }
}

fn without_range(selection: &Selection) -> Selection {
    Selection { from_ms: None, to_ms: None, ..selection.clone() }
}

fn swatch_among(colored: &[Colored], name: &str) -> Swatch {
    let mut distinct = colored.iter().take(COLORS + 1);
    distinct.find(|entry| entry.name == name).map_or(Swatch::Rest, |entry| entry.swatch)
}

/// The rows before the first whole group, the whole groups, and the rows after them.
fn split_at_groups(rows: Range<usize>) -> (Range<usize>, Range<usize>, Range<usize>) {
    let groups = rows.start.div_ceil(GROUP_ROWS)..rows.end / GROUP_ROWS;
    if groups.is_empty() {
        return (rows, 0..0, 0..0);
    }
    (rows.start..groups.start * GROUP_ROWS, groups.clone(), groups.end * GROUP_ROWS..rows.end)
}

/// The first kind that stops the world for the whole heap is red.
fn pause_kinds(run: &Run) -> Vec<Colored> {
    let mut is_pause = vec![false; run.classes.all().len()];
    for class in run.pauses().classes().values(0..run.pauses().len()).flatten() {
        is_pause[class as usize] = true;
    }
    let (mut kinds, mut seen) = (Vec::new(), foldhash::HashSet::default());
    let (mut slots, mut red_is_free) = (0..COLORS, true);
    for (class, _) in run.classes.all().iter().zip(is_pause).filter(|(_, is_pause)| *is_pause) {
        if seen.insert(&class.kind) {
            let swatch = match class.scope {
                _ if kinds.len() > COLORS => Swatch::Rest,
                Scope::Full if std::mem::take(&mut red_is_free) => Swatch::Danger,
                _ => slots.next().map_or(Swatch::Rest, Swatch::Series),
            };
            kinds.push(Colored { name: class.kind.clone(), swatch });
        }
    }
    kinds
}

/// Whether `phase` lies directly in a pause of `class`, and not in another of its phases.
pub(super) fn is_main_phase(run: &Run, class: ClassId, phase: PhaseId) -> bool {
    let phase = &run.phases[phase];
    !phase.outside_pauses && phase.parent == run.classes[class].phase
}

fn main_phases(run: &Run) -> Vec<Colored> {
    /// Enough pauses to rank the phases by, which is all that the colours need.
    const SAMPLE: usize = 4096;
    let pauses = run.track(TrackId::Pauses);
    let mut totals = std::collections::BTreeMap::<&str, Nanos>::new();
    for row in (0..pauses.len()).step_by(pauses.len().div_ceil(SAMPLE).max(1)) {
        let class = pauses.class(row);
        for time in pauses.phases(row..row + 1).filter(|time| is_main_phase(run, class, time.phase))
        {
            *totals.entry(&run.phases[time.phase].name).or_default() += time.duration;
        }
    }
    let mut ranked: Vec<_> = totals.into_iter().collect();
    ranked.order_by_key(|&(_, total)| std::cmp::Reverse(total));
    let colored = |((name, _), slot): ((&str, _), _)| Colored {
        name: name.to_owned(),
        swatch: Swatch::Phase(slot),
    };
    ranked.into_iter().zip(0..COLORS).map(colored).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{run_of_pauses, seeded};
    use proptest::prelude::*;

    proptest! {
        #![proptest_config(seeded(64))]

        #[test]
        fn thinning_keeps_the_longest_pause(
            durations in prop::collection::vec(0..1000i64, 1..600), a in 0..600usize, b in 0..600usize
        ) {
            let run = run_of_pauses(&(0..).step_by(1000).zip(durations.iter().copied()).collect::<Vec<_>>());
            let rows = a.min(b).min(durations.len())..a.max(b).min(durations.len());
            let index = RunIndex::new(&run, &Selection::default());
            let expected = durations[rows.clone()].iter().copied().max();
            let mut longest = [0];
            index.longest_by_layer(run.pauses(), rows.clone(), &mut longest);
            prop_assert_eq!(longest[0], expected.unwrap_or(-1));
            prop_assert_eq!(index.longest_row(run.pauses(), rows).map(|row| durations[row]), expected);
        }
    }
}
