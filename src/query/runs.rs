//! The runs of a trace as they are compared and checked.

use super::requests::explain_doubt;
use super::{Failure, RangeArgs, RequestArgs, Tell};
use crate::analysis::requests::RequestOptions;
use crate::analysis::{Selection, View};
use crate::base::units;
use crate::compare::{Comparison, Profile, RunKey, counterparts, main_run, run_name};
use crate::findings::footprint::Partners;
use crate::report::{ReportOptions, RunReport};
use crate::trace::Trace;
use std::num::NonZeroUsize;

/// A trace, with the part of each run that the flags select.
pub(crate) struct Runs {
    pub trace: Trace,
    pub selections: Vec<Selection>,
    keys: Vec<RunKey>,
    partners: Partners,
    requests: RequestOptions,
    tell: Tell,
}

impl Runs {
    /// The trace's warnings are told, since the output has no place for them.
    pub fn new(
        mut trace: Trace,
        range: &RangeArgs,
        requests: &RequestArgs,
        tell: Tell,
    ) -> Result<Self, Failure> {
        let requests = requests.options(&trace)?;
        trace.data.warnings.iter().for_each(|warning| tell(&format!("warning: {warning}")));
        let selections = range.apply(&mut trace)?;
        let keys = RunKey::of_each(&trace.data);
        Ok(Self { partners: trace.data.partners(), trace, selections, keys, requests, tell })
    }

    /// With the index of the current run. A run that has no number is chosen.
    pub fn compared_with(
        &self,
        baseline: &Self,
        run: Option<NonZeroUsize>,
        baseline_run: Option<NonZeroUsize>,
    ) -> Result<(Comparison, usize), Failure> {
        let run = self.numbered(run, "--run")?.unwrap_or_else(|| main_run(&self.keys));
        let chosen = baseline.numbered(baseline_run, "--baseline-run")?;
        let before = chosen.unwrap_or_else(|| baseline.counterparts_of(self)[run]);
        baseline.require_range(before)?;
        self.require_range(run)?;
        let comparison = Comparison::of(&baseline.profile(before), &self.profile(run));
        if !comparison.has_common_figure() {
            let (before, after) = (&baseline.keys[before].format, &self.keys[run].format);
            return Err(Failure(format!(
                "the traces measure nothing in common: {before} and {after}"
            )));
        }
        Ok((comparison, run))
    }

    /// The index of the run that `flag` names.
    pub fn numbered(
        &self,
        number: Option<NonZeroUsize>,
        flag: &str,
    ) -> Result<Option<usize>, Failure> {
        match number.map(NonZeroUsize::get) {
            Some(number) if number > self.keys.len() => {
                let runs = units::counted(self.keys.len() as u64, "run");
                Err(Failure(format!("{flag} {number}: the trace has {runs}")))
            }
            number => Ok(number.map(|number| number - 1)),
        }
    }

    pub fn counterparts_of(&self, current: &Self) -> Vec<usize> {
        counterparts(&current.keys, &self.keys)
    }

    pub fn report(&self, run: usize, options: &ReportOptions) -> RunReport {
        let selection = self.selections[run].clone();
        let options =
            ReportOptions { selection, requests: self.requests.clone(), ..options.clone() };
        let report = self.trace.data.run_report_among(&self.partners, run, &options);
        explain_doubt(report.requests.iter(), self.tell);
        report
    }

    pub fn profile(&self, run: usize) -> Profile {
        self.profile_from(run, &self.report(run, &ReportOptions::new()))
    }

    pub fn profile_from(&self, run: usize, report: &RunReport) -> Profile {
        Profile::of_run(&self.trace.data, run, &self.selections[run], report)
    }

    /// Whether the range holds some of the run. Figures of nothing would all look good.
    pub fn is_in_range(&self, run: usize) -> bool {
        let view = View::new(&self.trace.data.outlines()[run], &self.selections[run]);
        let spans = view.range.zip(view.run.clock.span);
        spans.is_none_or(|(range, whole)| {
            range.start < range.end && range.start <= whole.end && whole.start < range.end
        })
    }

    pub fn require_range(&self, run: usize) -> Result<(), Failure> {
        let outside =
            || Failure(format!("the range holds nothing of {}", run_name(&self.trace.data, run)));
        self.is_in_range(run).then_some(()).ok_or_else(outside)
    }
}
