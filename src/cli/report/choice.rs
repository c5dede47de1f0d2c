//! The flags that say which figures are wanted: the run, the range, and what to judge them by.

use super::RangeArgs;
use crate::analysis::Selection;
use crate::base::typed::{parse_length_ms, parse_size};
use crate::base::units;
use crate::cli::requests::RequestArgs;
use crate::cli::{Failure, requests};
use crate::dataset::NeedsRows;
use crate::report::{Report, ReportOptions};
use crate::share::Request;
use crate::trace::Trace;
use std::num::NonZeroUsize;

#[derive(clap::Args)]
pub(in crate::cli) struct ChoiceArgs {
    /// Which run, from 1 [default: all, or where one is needed the first that has pauses]
    #[arg(long, value_name = "N")]
    run: Option<NonZeroUsize>,
    #[command(flatten)]
    range: RangeArgs,
    /// The window lengths at which to give the MMU: milliseconds, or durations such as 2s
    #[arg(long, value_delimiter = ',', value_name = "MS,MS,...")]
    #[arg(value_parser = parse_window_ms, allow_negative_numbers = true)]
    mmu: Vec<f64>,
    /// Count allocation stalls toward the MMU
    #[arg(long)]
    count_stalls: bool,
    /// Count safepoints that are not GC toward the MMU
    #[arg(long)]
    count_safepoints: bool,
    /// The longest pause that you accept [default: the logged goal, or the runtime's usual one]
    #[arg(long, value_name = "DURATION", value_parser = parse_goal_ms)]
    pause_goal: Option<f64>,
    /// What the process may hold, such as its container's limit: 2GiB, 512m
    #[arg(long, value_name = "SIZE", value_parser = parse_size)]
    limit: Option<u64>,
    /// What the system says that the process holds
    #[arg(long, value_name = "SIZE", value_parser = parse_size)]
    resident: Option<u64>,
    #[command(flatten)]
    pub requests: RequestArgs,
}

pub(in crate::cli) struct Choice {
    /// The one that `--run` names, from 0.
    pub run: Option<usize>,
    /// One for each run of the trace.
    pub selections: Vec<Selection>,
    options: ReportOptions,
}

impl ChoiceArgs {
    /// What no flag says is taken from the link that the trace came in, if it did.
    pub fn apply(&self, trace: &mut Trace) -> Result<Choice, Failure> {
        let run = self.run.map(|number| number.get() - 1);
        if let Some(number) = self.run.filter(|number| number.get() > trace.data.run_count()) {
            let runs = units::counted(trace.data.run_count() as u64, "run");
            return Err(Failure(format!("there is no run {number}: the trace has {runs}")));
        }
        self.check_summary(trace, run)?;
        let mut selections = self.range.apply(trace)?;
        for selection in &mut selections {
            selection.count_stalls |= self.count_stalls;
            selection.count_safepoints |= self.count_safepoints;
        }
        let mut options = trace.link_view().options();
        options.pause_goal_ms = self.pause_goal.or(options.pause_goal_ms);
        options.limit_bytes = self.limit.or(options.limit_bytes);
        options.resident_bytes = self.resident.or(options.resident_bytes);
        options.requests = self.requests.options(trace)?;
        if !self.mmu.is_empty() {
            options.mmu_windows_ms = self.mmu.clone();
        }
        Ok(Choice { run, selections, options })
    }

    /// A reduced report can only repeat its figures.
    fn check_summary(&self, trace: &Trace, run: Option<usize>) -> Result<(), Failure> {
        let Some(summary) = trace.data.run_summary(run.unwrap_or(trace.default_run())) else {
            return Ok(());
        };
        let is_held = |&ms: &f64| summary.report.mmu.mmu.iter().any(|point| point.window_ms == ms);
        let flags = [
            ("--mmu with another window", !self.mmu.iter().all(is_held)),
            ("--count-stalls", self.count_stalls && !summary.selection.count_stalls),
            ("--count-safepoints", self.count_safepoints && !summary.selection.count_safepoints),
            ("--pause-goal", self.pause_goal.is_some()),
            ("--limit", self.limit.is_some()),
            ("--resident", self.resident.is_some()),
        ];
        flags.iter().find(|flag| flag.1).map_or(Ok(()), |flag| Err(NeedsRows(flag.0).into()))
    }
}

impl Choice {
    pub fn options_of(&self, run: usize) -> ReportOptions {
        ReportOptions { selection: self.selections[run].clone(), ..self.options.clone() }
    }

    /// Of the run that was named, or else of all.
    pub fn report(&self, trace: &Trace) -> Report {
        let mut report = trace.data.report(&self.options, &self.selections);
        if let Some(run) = self.run {
            report.runs = vec![report.runs.swap_remove(run)];
        }
        requests::explain_doubt(report.runs.iter().filter_map(|run| run.requests.as_ref()));
        report
    }

    pub fn request(&self, trace: &Trace) -> Request {
        let run = self.run.unwrap_or(trace.default_run());
        let shared = trace.shared.as_ref().filter(|_| run == trace.default_run());
        Request {
            run,
            options: self.options_of(run),
            view: shared.map(|_| trace.link_view()).unwrap_or_default(),
            include_private: false,
            comparison: trace.comparison().cloned(),
        }
    }
}

fn parse_window_ms(text: &str) -> Result<f64, String> {
    parse_length_ms(text, "window")
}

fn parse_goal_ms(text: &str) -> Result<f64, String> {
    parse_length_ms(text, "pause goal")
}
