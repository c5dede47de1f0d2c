//! What a comparison needs of one run. Its size does not grow with the trace.

use super::metric::Metric;
use super::ranking::Breakdowns;
use super::{percentiles, settings};
use crate::analysis::{Selection, View};
use crate::base::json::or_default;
use crate::base::text::shortened;
use crate::dataset::Dataset;
use crate::model::{Runtime, Setting};
use crate::report::RunReport;
use crate::report::findings::{Finding, Status};
use serde::{Deserialize, Serialize};
use std::ops::Not;

const NAME_CHARACTERS: usize = 300;

/// Points in order of their first value.
pub(super) type Curve = Vec<(f64, f64)>;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Profile {
    pub(super) side: Side,
    pub(super) format: String,
    pub(super) settings: Vec<Setting>,
    pub(super) breakdowns: Breakdowns,
}

/// The part of a profile that a comparison keeps whole.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Side {
    /// Of its file. Empty once what is private has been dropped.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub name: String,
    /// What the user calls it. That travels in a link's view.
    #[serde(skip)]
    pub alias: Option<String>,
    /// The runtime and its collector.
    pub title: String,
    /// Kept apart from the title, since it may name a host or a pod.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub label: Option<String>,
    #[serde(deserialize_with = "or_default")]
    pub runtime: Runtime,
    pub figures: Vec<(Metric, f64)>,
    /// How many floors there were, and what each is the occupancy after.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub floors: Option<(u64, String)>,
    /// Percentiles from 0 to 100, and milliseconds.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub percentiles: Curve,
    /// Windows in milliseconds, and utilizations.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub mmu: Curve,
    #[serde(skip_serializing_if = "Not::not")]
    pub mmu_is_upper_bound: bool,
    /// Some pauses are hidden, or other stops count toward the MMU.
    #[serde(skip_serializing_if = "Not::not")]
    pub is_adjusted: bool,
    /// Its allocation profile is sampled, rounded or incomplete.
    #[serde(skip_serializing_if = "Not::not")]
    pub has_inexact_sites: bool,
    /// The rules that fired or could not tell. Absent when not all are known.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub findings: Option<Vec<RuleAnswer>>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct RuleAnswer {
    pub name: String,
    /// Absent when it could not tell.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub title: Option<String>,
}

impl Profile {
    /// Of the run of `trace` that `report` describes under `selection`.
    pub fn of_run(data: &Dataset, run: usize, selection: &Selection, report: &RunReport) -> Self {
        let rows = data.whole().map(|runs| View::new(&runs[run], selection));
        let mut profile = Self::of(&run_name(data, run), report, rows.as_ref());
        let chosen = data.run_summary(run).map_or(selection, |summary| &summary.selection);
        let hides = !chosen.hidden_kinds.is_empty() || !chosen.hidden_causes.is_empty();
        profile.side.is_adjusted = hides || chosen.count_stalls || chosen.count_safepoints;
        profile
    }

    /// `rows` is what `report` was computed from. Without them, as for a shared report, the
    /// percentile curve is coarse and every list is taken to be cut short.
    pub(super) fn of(name: &str, report: &RunReport, rows: Option<&View<'_>>) -> Self {
        // A sum over a list that was cut short would be too small.
        let is_known = |&metric: &Metric| {
            !matches!(metric, Metric::ArenaBytes | Metric::ConcurrentShare) || rows.is_some()
        };
        let read = |metric: Metric| Some((metric, metric.read(report)?));
        let listed = report.pauses.pauses.as_ref().filter(|stats| stats.p50_ms.is_some());
        let percentiles = match (listed, rows) {
            (Some(_), Some(view)) => percentiles::of_rows(view),
            (Some(stats), None) => percentiles::of_stats(stats),
            (None, _) => Curve::new(),
        };
        let mmu = report.mmu.mmu_curve.iter();
        let side = Side {
            name: bounded(name),
            alias: None,
            title: bounded(&unlabelled_title(report)),
            label: report.label.as_deref().map(bounded),
            runtime: report.runtime,
            figures: Metric::ALL.into_iter().filter(is_known).filter_map(read).collect(),
            floors: report.findings.leak.as_ref().map(|it| (it.floor_count, it.basis.clone())),
            percentiles,
            mmu: mmu.filter_map(|at| Some((at.window_ms, at.utilization?))).collect(),
            mmu_is_upper_bound: report.mmu_is_upper_bound(),
            has_inexact_sites: report
                .allocations
                .allocations
                .iter()
                .any(|it| it.accuracy.is_some()),
            is_adjusted: false,
            findings: rows.map(|_| {
                let open = report.findings.findings.iter().filter(|it| it.status != Status::Clear);
                let title = |it: &Finding| (it.status == Status::Fired).then(|| it.title.clone());
                open.map(|it| RuleAnswer { name: it.name.clone(), title: title(it) }).collect()
            }),
        };
        Self {
            side,
            format: report.format.clone(),
            settings: settings::of(report),
            breakdowns: Breakdowns::of(report, rows.map(|view| view.run)),
        }
    }
}

impl Side {
    pub fn get(&self, wanted: Metric) -> Option<f64> {
        let found = self.figures.iter().find(|(metric, _)| *metric == wanted);
        let stored = found.map(|&(_, value)| value).filter(|value| value.is_finite());
        match wanted {
            // A trace that lists its pauses would list its stalls. Go's cannot.
            Metric::StalledShare | Metric::MaxStallMs if !self.has_stalls() => {
                self.get(Metric::PausedShare).filter(|_| self.runtime != Runtime::Go).map(|_| 0.0)
            }
            Metric::StoppedShare => {
                Some((self.get(Metric::PausedShare)? + self.get(Metric::StalledShare)?).min(1.0))
            }
            Metric::MaxStopMs => Some(self.get(Metric::MaxMs)?.max(self.get(Metric::MaxStallMs)?)),
            _ => stored,
        }
    }

    pub fn has_stalls(&self) -> bool {
        self.figures
            .iter()
            .any(|(metric, _)| matches!(metric, Metric::StalledShare | Metric::MaxStallMs))
    }

    /// Whether a percentile is only the longest of a few pauses.
    pub fn has_too_few_pauses_for(&self, metric: Metric) -> bool {
        let counts = self.get(Metric::PauseCount).zip(metric.pauses_needed());
        counts.is_some_and(|(count, needed)| count < needed)
    }
}

fn unlabelled_title(report: &RunReport) -> String {
    let (collector, runtime_version) = (report.collector.clone(), report.runtime_version.clone());
    RunReport { runtime: report.runtime, collector, runtime_version, ..RunReport::default() }
        .title()
}

/// `gc.log`, or `gc.log, run 2 of 3`.
pub(crate) fn run_name(data: &Dataset, run: usize) -> String {
    let file = data.files.get(data.outlines()[run].origin.file.0 as usize);
    let name = file.map_or("Shared report", |file| &file.name);
    match data.run_count() {
        1 => name.to_owned(),
        count => format!("{name}, run {} of {count}", run + 1),
    }
}

pub(super) fn bounded(name: &str) -> String {
    shortened(name, NAME_CHARACTERS)
}
