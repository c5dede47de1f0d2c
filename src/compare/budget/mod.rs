//! Budgets: limits that a run must keep to. Every limit is inclusive.

pub(crate) mod limit;
pub(crate) mod output;
mod regression;

use super::Comparison;
use super::metric::Metric;
use crate::base::{Nanos, units};
use crate::model::{Runtime, Topic};
use crate::report::RunReport;
use crate::report::findings::{self, Severity};
use crate::report::table::Unit;
use limit::Limit;
use std::fmt;

#[derive(Clone, Debug)]
pub(crate) enum Budget {
    MaxPause(Limit<Nanos>),
    MaxStall(Limit<Nanos>),
    P99(Limit<Nanos>),
    MaxPaused(Limit<f64>),
    MinMmu(Limit<(Nanos, f64)>),
    /// No finding of this severity or a worse one.
    FailOn(Severity),
    MaxRegression(Limit<f64>),
    /// Where the loads differ nothing was tested, so it is never missed but unknown.
    SameLoad,
}

/// Later ones decide the exit code over earlier ones.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Status {
    /// The budget is not about this kind of run, as one on pauses is not about a heap profile.
    Skipped,
    Met,
    Missed,
    /// The trace cannot measure it.
    Unknown,
}

#[derive(Debug)]
pub(crate) struct Outcome {
    pub status: Status,
    /// What was measured, or why nothing was.
    pub text: String,
}

/// A run to hold to budgets. Its report must give the MMU at the window of each.
pub(crate) struct Subject {
    pub report: RunReport,
    pub comparison: Option<Comparison>,
}

impl Budget {
    pub fn mmu_window(&self) -> Option<Nanos> {
        match self {
            Self::MinMmu(limit) => Some(limit.value.0),
            _ => None,
        }
    }

    /// An outcome for each run. A budget that applies to none of them is not met but unknown.
    pub fn check(&self, runs: &[Subject]) -> Vec<Outcome> {
        let mut outcomes: Vec<_> = runs.iter().map(|run| self.check_run(run)).collect();
        if outcomes.iter().all(|outcome| outcome.status == Status::Skipped) {
            outcomes.iter_mut().for_each(|outcome| outcome.status = Status::Unknown);
        }
        outcomes
    }

    fn check_run(&self, Subject { report, comparison }: &Subject) -> Outcome {
        match self {
            Self::MaxPause(limit) => at_most(report, Metric::MaxMs, limit.value.millis()),
            Self::MaxStall(limit) => stalls_at_most(report, limit.value.millis()),
            Self::SameLoad => match comparison.as_ref().map(Comparison::load_difference) {
                Some(None) => Outcome::of(true, "the allocation rates are alike".to_owned()),
                Some(Some(why)) => Outcome { status: Status::Unknown, text: why },
                None => Outcome::unknown("there is no baseline"),
            },
            Self::P99(limit) => at_most(report, Metric::P99Ms, limit.value.millis()),
            Self::MaxPaused(limit) => at_most(report, Metric::PausedShare, limit.value),
            Self::MinMmu(limit) => mmu_at_least(report, limit.value),
            Self::FailOn(severity) => no_finding(report, *severity),
            Self::MaxRegression(limit) => match comparison {
                Some(comparison) => regression::check(comparison, limit.value),
                None => Outcome::unknown("there is no baseline"),
            },
        }
    }
}

/// As it was typed.
impl fmt::Display for Budget {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::MaxPause(limit) => write!(out, "--max-pause {}", limit.typed),
            Self::MaxStall(limit) => write!(out, "--max-stall {}", limit.typed),
            Self::SameLoad => write!(out, "--same-load"),
            Self::P99(limit) => write!(out, "--p99 {}", limit.typed),
            Self::MaxPaused(limit) => write!(out, "--max-paused {}", limit.typed),
            Self::MinMmu(limit) => write!(out, "--min-mmu {}", limit.typed),
            Self::FailOn(severity) => write!(out, "--fail-on {}", severity.name()),
            Self::MaxRegression(limit) => write!(out, "--max-regression {}", limit.typed),
        }
    }
}

impl Status {
    pub fn word(self) -> &'static str {
        match self {
            Self::Skipped => "skipped",
            Self::Met => "ok",
            Self::Missed => "MISSED",
            Self::Unknown => "UNKNOWN",
        }
    }
}

impl Outcome {
    fn of(is_met: bool, text: String) -> Self {
        Self { status: if is_met { Status::Met } else { Status::Missed }, text }
    }

    fn unknown(why: &str) -> Self {
        Self { status: Status::Unknown, text: format!("cannot measure it: {why}") }
    }

    /// Adds whole sentences.
    fn noting<'a>(mut self, notes: impl IntoIterator<Item = &'a str>) -> Self {
        for (index, note) in notes.into_iter().enumerate() {
            self.text += if index == 0 && !self.text.ends_with('.') { ". " } else { " " };
            self.text += note;
        }
        self
    }
}

fn notes(report: &RunReport, topic: Topic) -> impl Iterator<Item = &str> {
    report.notes.iter().filter(move |note| note.topic == topic).map(|note| note.text.as_str())
}

/// Why no budget on pauses can be checked, if that is so.
fn without_pauses(report: &RunReport) -> Option<Outcome> {
    let why = notes(report, Topic::Pauses);
    if report.pauses.pauses.is_some() {
        return None;
    } else if report.heap.heap.is_some() || notes(report, Topic::Pauses).next().is_some() {
        return Some(Outcome::unknown("the trace does not record pauses").noting(why));
    }
    let text = format!("{} does not record pauses", report.format);
    Some(Outcome { status: Status::Skipped, text })
}

fn at_most(report: &RunReport, metric: Metric, limit: f64) -> Outcome {
    if let Some(outcome) = without_pauses(report) {
        return outcome;
    }
    let count = Metric::PauseCount.read(report);
    let Some(value) = metric.read(report) else {
        return match (metric, count) {
            (Metric::PausedShare, _) => Outcome::unknown("the trace does not say how long it ran")
                .noting(notes(report, Topic::Mmu)),
            (_, Some(0.0)) => Outcome::of(true, "there is no pause".to_owned()),
            _ => Outcome::unknown("the trace does not list every pause")
                .noting(notes(report, Topic::Pauses)),
        };
    };
    let mut text = format!("the {} is {}", metric.noun(), beside(metric.unit(), value, limit));
    if let Some((count, needed)) = count.zip(metric.pauses_needed()) {
        let pauses = units::counted(count as u64, "pause");
        text += &match count < needed {
            true => format!(", which is just the maximum of {pauses}"),
            false => format!(", of {pauses}"),
        };
    }
    Outcome::of(value <= limit, text)
}

fn stalls_at_most(report: &RunReport, limit: f64) -> Outcome {
    match report.pauses.stalls.as_ref().and_then(|stalls| stalls.max_ms) {
        Some(ms) => {
            let text =
                format!("the longest allocation stall is {}", beside(Unit::Millis, ms, limit));
            Outcome::of(ms <= limit, text)
        }
        None if report.runtime == Runtime::Go => {
            Outcome::unknown("the trace does not time mark assists")
        }
        None => without_pauses(report)
            .unwrap_or_else(|| Outcome::of(true, "there is no allocation stall".to_owned())),
    }
}

fn mmu_at_least(report: &RunReport, (window, limit): (Nanos, f64)) -> Outcome {
    if let Some(outcome) = without_pauses(report) {
        return outcome;
    }
    let length = units::duration(window.millis());
    let Some(point) = report.mmu.mmu.iter().find(|point| point.window_ms == window.millis()) else {
        let why = notes(report, Topic::Mmu).chain(notes(report, Topic::Pauses));
        return Outcome::unknown("the trace does not say when each pause was").noting(why);
    };
    let Some((utilization, start_ms)) = point.utilization.zip(point.start_ms) else {
        return Outcome::unknown(&format!("the trace covers no stretch of {length}"));
    };
    let bound = if report.mmu_is_upper_bound() { ", an upper bound" } else { "" };
    let text = format!(
        "the MMU is {}{bound}, in the {length} from {}",
        beside(Unit::Share, utilization, limit),
        Unit::Moment.format(start_ms)
    );
    Outcome::of(utilization >= limit, text).noting(notes(report, Topic::Mmu))
}

fn no_finding(report: &RunReport, least: Severity) -> Outcome {
    let section = &report.findings;
    let failing = section.fired().filter(|finding| finding.severity >= Some(least));
    let failing: Vec<_> = failing.map(|it| format!("{}: {}", it.name, it.message)).collect();
    if !failing.is_empty() {
        return Outcome::of(false, section.tally()).noting(failing.iter().map(String::as_str));
    }
    let rules = section.findings.iter();
    let (unsure, sure): (Vec<_>, Vec<_>) =
        rules.partition(|finding| finding.status == findings::Status::CannotTell);
    if sure.is_empty() {
        let text = "no rule can tell anything from this run".to_owned();
        return Outcome { status: Status::Skipped, text };
    }
    let mut text =
        format!("{} from {}", section.tally(), units::counted(sure.len() as u64, "rule"));
    if !unsure.is_empty() {
        let names: Vec<_> = unsure.iter().map(|finding| finding.name.as_str()).collect();
        text += &format!("; cannot tell: {}", names.join(", "));
    }
    Outcome::of(true, text)
}

/// The value, in full where rounding would make it read like the limit.
fn beside(unit: Unit, value: f64, limit: f64) -> String {
    match unit {
        _ if unit.format(value) != unit.format(limit) => unit.format(value),
        Unit::Share => format!("{}%", (value * 1e9).round() / 1e7),
        _ => format!("{value} ms"),
    }
}
