//! Phases, arenas, native memory tags and allocation sites, ranked by how much they changed.

use super::profile::bounded;
use crate::base::order::Order;
use crate::model::Run;
use crate::model::arenas::Counter;
use crate::report::RunReport;
use crate::report::arenas::ArenaReport;
use crate::report::phases::PhaseReport;
use crate::report::table::Unit;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// Of each list in a profile, and in a ranking.
const KEPT_NAMES: usize = 2000;
const RANKED_NAMES: usize = 100;

/// Links and the JSON report hold these names.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename = "RankingKind"))]
#[serde(rename_all = "snake_case")]
pub(crate) enum Kind {
    Phases,
    ConcurrentPhases,
    Arenas,
    NativeTags,
    LiveSites,
    AllocatingSites,
}

impl Kind {
    pub fn title(self) -> &'static str {
        match self {
            Self::Phases => "Phases in pauses",
            Self::ConcurrentPhases => "Phases outside pauses",
            Self::Arenas => "Arenas",
            Self::NativeTags => "Native memory tags",
            Self::LiveSites => "Sites of live memory",
            Self::AllocatingSites => "Sites of allocation",
        }
    }

    /// What is measured of each name.
    pub fn measure(self) -> &'static str {
        match self {
            Self::Phases | Self::ConcurrentPhases => "self time",
            Self::Arenas => "bytes held",
            Self::NativeTags => "bytes committed in the last snapshot",
            Self::LiveSites => "bytes live at the end",
            Self::AllocatingSites => "bytes allocated",
        }
    }

    pub fn unit(self) -> Unit {
        match self {
            Self::Phases | Self::ConcurrentPhases => Unit::Millis,
            _ => Unit::Bytes,
        }
    }
}

/// The lists of one run.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Breakdowns {
    /// Kept as a tree, since self time depends on how deep the other run's log goes.
    phases: Vec<PhaseReport>,
    has_every_phase: bool,
    lists: Vec<List>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct List {
    kind: Kind,
    /// A name that is not here is zero. Otherwise it is unknown.
    is_whole: bool,
    entries: Vec<(String, f64)>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Ranking {
    pub kind: Kind,
    /// Times are per minute of running, because the lengths differ.
    pub per_minute: bool,
    /// The greatest change first, and unknown changes last.
    pub changes: Vec<Change>,
    /// How many more names changed.
    pub unlisted: u64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Change {
    pub name: String,
    /// Absent when unknown.
    pub baseline: Option<f64>,
    pub current: Option<f64>,
}

/// All that ever were or, where the trace has only snapshots, those in the last.
pub(super) fn arenas_of(report: &RunReport) -> Option<&[ArenaReport]> {
    let lists = report.arenas.arenas.as_ref()?;
    lists.all.as_deref().or(lists.live.as_deref())
}

impl Breakdowns {
    pub fn of(report: &RunReport, run: Option<&Run>) -> Self {
        let mut lists = Vec::new();
        if let Some(arenas) = arenas_of(report) {
            let mut sizes = arenas.iter().filter_map(|arena| {
                Some((&*arena.name, *arena.total.get(&Counter::AllocatedBytes)? as f64))
            });
            lists.push(List::new(Kind::Arenas, run.is_some(), &mut sizes));
        }
        if let Some(last) = report.native.native.last() {
            let mut tags =
                last.tags.iter().map(|tag| (&*tag.name, tag.size.committed_bytes as f64));
            lists.push(List::new(Kind::NativeTags, run.is_some() && !last.partial, &mut tags));
        }
        // A report lists only the largest stacks, whose sums by function would fall short.
        if let Some(all) = run.and_then(|run| run.allocations.as_ref()) {
            for kind in [Kind::LiveSites, Kind::AllocatingSites] {
                let mut sites = all.sites.iter().filter_map(|site| {
                    let (live, total) = (site.figures.live_bytes, site.figures.total_bytes);
                    let bytes = if kind == Kind::LiveSites { live } else { total };
                    Some((site.name(&all.stacks), bytes? as f64))
                });
                lists.push(List::new(kind, !all.sites_are_capped, &mut sites));
            }
        }
        lists.retain(|list| !list.entries.is_empty());
        let phases = &report.phases.phases;
        let kept =
            |phase: &PhaseReport| PhaseReport { name: bounded(&phase.name), ..phase.clone() };
        Self {
            phases: phases.iter().take(KEPT_NAMES).map(kept).collect(),
            has_every_phase: run.is_some() && phases.len() <= KEPT_NAMES,
            lists,
        }
    }

    /// `minutes` are the lengths of the two runs, when they differ too much to compare totals.
    pub fn ranked_phases(&self, current: &Self, minutes: Option<[f64; 2]>) -> Vec<Ranking> {
        let rank = |kind| {
            let depth = self.phases_of(kind).map(|phase| phase.depth).max()?;
            let depth = depth.min(current.phases_of(kind).map(|phase| phase.depth).max()?);
            let [before, after] = minutes.unwrap_or([1.0; 2]);
            let lists =
                [self.self_times(kind, depth, before), current.self_times(kind, depth, after)];
            Some(Ranking { per_minute: minutes.is_some(), ..lists[0].ranked(&lists[1])? })
        };
        [Kind::Phases, Kind::ConcurrentPhases].into_iter().filter_map(rank).collect()
    }

    pub fn ranked_sizes(&self, current: &Self) -> Vec<Ranking> {
        let rank = |list: &List| list.ranked(current.lists.iter().find(|it| it.kind == list.kind)?);
        self.lists.iter().filter_map(rank).collect()
    }

    fn phases_of(&self, kind: Kind) -> impl Iterator<Item = &PhaseReport> {
        let outside_pauses = kind == Kind::ConcurrentPhases;
        self.phases.iter().filter(move |phase| phase.outside_pauses == outside_pauses)
    }

    /// As if the log had no phases below `depth`.
    fn self_times(&self, kind: Kind, depth: usize, divisor: f64) -> List {
        let mut times =
            self.phases_of(kind).filter(|phase| phase.depth <= depth).filter_map(|of| {
                let ms = if of.depth == depth { of.total_ms } else { of.self_ms };
                Some((&*of.name, ms? / divisor))
            });
        List::new(kind, self.has_every_phase, &mut times)
    }
}

impl List {
    /// Adds up the values of each name, and keeps the largest.
    fn new(kind: Kind, is_whole: bool, values: &mut dyn Iterator<Item = (&str, f64)>) -> Self {
        let mut sums = BTreeMap::new();
        values.for_each(|(name, value)| *sums.entry(bounded(name)).or_insert(0.0) += value);
        let entries: Vec<_> = sums.into_iter().collect();
        let order = largest_first(entries.iter().map(|entry| entry.1).collect());
        Self {
            kind,
            is_whole: is_whole && entries.len() <= KEPT_NAMES,
            entries: order.take(KEPT_NAMES).map(|index| entries[index].clone()).collect(),
        }
    }

    /// Absent when nothing changed.
    fn ranked(&self, current: &Self) -> Option<Ranking> {
        let unlisted = [self, current].map(|list| list.is_whole.then_some(0.0));
        let mut pairs = BTreeMap::new();
        for (side, list) in [self, current].into_iter().enumerate() {
            for (name, value) in &list.entries {
                pairs.entry(name).or_insert(unlisted)[side] = Some(*value);
            }
        }
        let changed = pairs.into_iter().filter(|(_, [before, after])| before != after);
        let all: Vec<_> = changed
            .map(|(name, [baseline, current])| Change { name: name.clone(), baseline, current })
            .collect();
        let order = largest_first(all.iter().map(Change::weight).collect());
        let changes: Vec<_> = order.take(RANKED_NAMES).map(|index| all[index].clone()).collect();
        let unlisted = (all.len() - changes.len()) as u64;
        (!all.is_empty()).then_some(Ranking {
            kind: self.kind,
            per_minute: false,
            changes,
            unlisted,
        })
    }
}

impl Change {
    pub fn difference(&self) -> Option<f64> {
        Some(self.current? - self.baseline?)
    }

    /// Unknown changes weigh less than nothing, in the order of the value that is known.
    fn weight(&self) -> f64 {
        let known = self.baseline.or(self.current).unwrap_or(0.0);
        self.difference().map_or(-1.0 / (1.0 + known), f64::abs)
    }
}

/// The positions of the weights, equal ones in their order.
fn largest_first(weights: Vec<f64>) -> impl Iterator<Item = usize> {
    let mut order: Vec<_> = (0..weights.len()).collect();
    order.order_by(|&a, &b| weights[b].total_cmp(&weights[a]).then(a.cmp(&b)));
    order.into_iter()
}
