//! A comparison as it is shown: what `gclens compare --json` prints and the page reads.

use super::Comparison;
use super::conclusion::only_in;
use super::metric::{Metric, relative_change};
use super::profile::{Curve, Side};
use super::ranking::{Kind, Ranking};
use crate::report::table::Unit;
use serde::Serialize;

#[derive(Debug, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub(crate) struct ComparisonReport {
    pub version: u32,
    /// Which run is better, and at what price.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub conclusion: Option<String>,
    pub headline: String,
    /// The titles of the findings that only the baseline has, and only the current run.
    pub fixed_findings: Vec<String>,
    pub new_findings: Vec<String>,
    /// That the loads are equal, where they are. A warning says so where they are not.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub loads: Option<String>,
    /// Why the two runs may not be comparable.
    pub warnings: Vec<String>,
    pub baseline: SideReport,
    pub current: SideReport,
    pub settings: Vec<SettingReport>,
    pub figures: Vec<FigureReport>,
    pub rankings: Vec<RankingReport>,
    pub notes: Vec<String>,
}

#[derive(Debug, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub(crate) struct SideReport {
    /// Absent when it was private.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub name: String,
    pub title: String,
    /// Enough to tell it from the other run.
    pub description: String,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub percentile_curve: Curve,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub mmu_curve: Curve,
}

#[derive(Debug, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub(crate) struct SettingReport {
    pub name: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub baseline: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub current: Option<String>,
}

#[derive(Debug, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub(crate) struct FigureReport {
    pub name: Metric,
    pub title: &'static str,

    pub unit: Unit,
    #[serde(flatten)]
    pub values: Values,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reading: Option<Reading>,
    /// What it rests on: `227 and 13 pauses`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub samples: Option<String>,
}

/// What two runs can say of a figure of which less is better.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Reading {
    Lower,
    Higher,
    Same,
    MaybeNoise,
    TooFewPauses,
    /// The figure follows the load, the length or the kind of collection, and that differs.
    NotComparable,
}

#[derive(Debug, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub(crate) struct Values {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub baseline: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub current: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub difference: Option<f64>,
    /// The difference as a share of the baseline.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub change: Option<f64>,
}

#[derive(Debug, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub(crate) struct RankingReport {
    pub name: Kind,
    pub title: &'static str,
    pub measure: String,

    pub unit: Unit,
    pub changes: Vec<ChangeReport>,
    pub unlisted: u64,
}

#[derive(Debug, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub(crate) struct ChangeReport {
    pub name: String,
    #[serde(flatten)]
    pub values: Values,
}

impl Comparison {
    pub fn report(&self) -> ComparisonReport {
        let settings = self.settings.iter().map(|setting| SettingReport {
            name: setting.name.clone(),
            baseline: setting.baseline.clone(),
            current: setting.current.clone(),
        });
        let rankings = self.rankings.iter().filter(|ranking| !ranking.changes.is_empty());
        ComparisonReport {
            version: crate::report::Report::VERSION,
            conclusion: self.conclusion(),
            headline: self.headline(),
            fixed_findings: only_in(&self.baseline, &self.current),
            new_findings: only_in(&self.current, &self.baseline),
            loads: self.equal_loads(),
            warnings: self.warnings(),
            baseline: SideReport::of(&self.baseline, &self.current),
            current: SideReport::of(&self.current, &self.baseline),
            settings: settings.collect(),
            figures: Metric::ALL.iter().filter_map(|&metric| self.figure_report(metric)).collect(),
            rankings: rankings.map(RankingReport::of).collect(),
            notes: self.notes(),
        }
    }

    fn figure_report(&self, metric: Metric) -> Option<FigureReport> {
        let (baseline, current) = (self.baseline.get(metric), self.current.get(metric));
        baseline.or(current).filter(|_| self.applies(metric)).map(|_| FigureReport {
            name: metric,
            title: metric.title(),
            unit: metric.unit(),
            values: Values::of(baseline, current),
            reading: self.reading(metric),
            samples: self.samples(metric),
        })
    }
}

impl SideReport {
    fn of(side: &Side, other: &Side) -> Self {
        let finite = |curve: &Curve| {
            curve.iter().copied().filter(|(x, y)| x.is_finite() && y.is_finite()).collect()
        };
        Self {
            name: side.name.clone(),
            title: side.full_title(),
            description: side.description(other),
            percentile_curve: finite(&side.percentiles),
            mmu_curve: finite(&side.mmu),
        }
    }
}

impl Values {
    fn of(baseline: Option<f64>, current: Option<f64>) -> Self {
        let both = baseline.zip(current);
        Self {
            baseline,
            current,
            difference: both.map(|(before, after)| after - before),
            change: both.and_then(|(before, after)| relative_change(before, after)),
        }
    }
}

impl RankingReport {
    fn of(ranking: &Ranking) -> Self {
        let changes = ranking.changes.iter().map(|change| ChangeReport {
            name: change.name.clone(),
            values: Values::of(change.baseline, change.current),
        });
        let basis = if ranking.per_minute { " per minute of running" } else { "" };
        Self {
            name: ranking.kind,
            title: ranking.kind.title(),
            measure: format!("{}{basis}", ranking.kind.measure()),
            unit: ranking.kind.unit(),
            changes: changes.collect(),
            unlisted: ranking.unlisted,
        }
    }
}
