//! `gclens check`.

use super::compare::load_runs;
use super::{Failure, print};
use crate::base::Nanos;
use crate::compare::budget::limit::{self, Limit};
use crate::compare::budget::output::{BudgetResult, Check};
use crate::compare::budget::{Budget, Status, Subject};
use crate::compare::{Comparison, run_name};
use crate::query::{RangeArgs, RequestArgs, Runs};
use crate::report::ReportOptions;
use crate::report::findings::Severity;
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::process::ExitCode;

const NO_BUDGET: &str = "no budget is given: add --max-pause, --max-stall, --p99, --max-paused, --min-mmu, \
    --fail-on, or --baseline with --max-regression";

const NEEDS_ROWS: &str = "a report that was shortened for a link can only be the baseline; check \
    the trace itself, or a saved HTML report of it";

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("compared").multiple(true))]
pub(super) struct Args {
    /// Traces, archives or folders; - is standard input
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// The longest pause allowed: 200ms
    #[arg(long, value_name = "DURATION", value_parser = limit::duration, allow_hyphen_values = true)]
    max_pause: Option<Limit<Nanos>>,
    /// The longest allocation stall allowed: 50ms
    #[arg(long, value_name = "DURATION", value_parser = limit::duration, allow_hyphen_values = true)]
    max_stall: Option<Limit<Nanos>>,
    /// The longest that the 99th percentile of pauses may be: 50ms
    #[arg(long, value_name = "DURATION", value_parser = limit::duration, allow_hyphen_values = true)]
    p99: Option<Limit<Nanos>>,
    /// The greatest share of the time spent in pauses: 5%
    #[arg(long, value_name = "SHARE", value_parser = limit::share, allow_hyphen_values = true)]
    max_paused: Option<Limit<f64>>,
    /// The least share of any such window left to the program: 1s=60%; may repeat
    #[arg(long, value_name = "WINDOW=SHARE", value_parser = limit::mmu, allow_hyphen_values = true)]
    min_mmu: Vec<Limit<(Nanos, f64)>>,
    /// Fail on a finding of this severity or worse: note, warning or error
    #[arg(long, value_name = "SEVERITY", value_parser = limit::severity)]
    fail_on: Option<Severity>,
    /// The pause goal of the findings [default: the logged one, or the runtime's usual one]
    #[arg(long, value_name = "DURATION", value_parser = limit::goal, allow_hyphen_values = true)]
    pause_goal: Option<Limit<Nanos>>,
    /// The trace to compare with; a folder or an archive stands for a rotated set
    #[arg(long, value_name = "FILE", requires = "compared")]
    baseline: Option<PathBuf>,
    /// How much worse than the baseline pauses and memory may be: 10%
    #[arg(long, value_name = "SHARE", value_parser = limit::growth, allow_hyphen_values = true)]
    #[arg(requires = "baseline", group = "compared")]
    max_regression: Option<Limit<f64>>,
    /// Exit with 2 unless the baseline had about the same allocation rate
    #[arg(long, requires = "baseline", group = "compared")]
    same_load: bool,
    /// Print one JSON object
    #[arg(long, group = "output")]
    json: bool,
    /// Print JUnit XML
    #[arg(long, group = "output")]
    junit: bool,
    /// Check only this run, from 1 [default: every run]
    #[arg(long, value_name = "N")]
    run: Option<NonZeroUsize>,
    /// Count allocation stalls toward the MMU
    #[arg(long)]
    count_stalls: bool,
    /// Count safepoints that are not GC toward the MMU
    #[arg(long)]
    count_safepoints: bool,
    #[command(flatten)]
    range: RangeArgs,
    #[command(flatten)]
    requests: RequestArgs,
    /// The requests of the baseline [default: those of --requests that fall in its time]
    #[arg(long, value_name = "FILE", requires_all = ["request_files", "baseline"])]
    baseline_requests: Vec<PathBuf>,
}

pub(super) fn run(args: &Args) -> Result<ExitCode, Failure> {
    let budgets = args.budgets();
    if budgets.is_empty() {
        return Err(Failure(NO_BUDGET.to_owned()));
    }
    let runs = args.load(&args.files, &[])?;
    if runs.trace.data.summary().is_some() {
        return Err(Failure(NEEDS_ROWS.to_owned()));
    }
    let baseline = args
        .baseline
        .as_ref()
        .map(|path| args.load(std::slice::from_ref(path), &args.baseline_requests));
    let baseline = baseline.transpose()?;
    let chosen = args.chosen_runs(&runs)?;
    let windows: Vec<_> =
        budgets.iter().filter_map(Budget::mmu_window).map(Nanos::millis).collect();
    let pause_goal_ms = args.pause_goal.as_ref().map(|goal| goal.value.millis());
    let options = ReportOptions { pause_goal_ms, ..ReportOptions::new().mmu_windows_ms(&windows) };
    let baseline = baseline.map(|baseline| (baseline.counterparts_of(&runs), baseline));
    let before = |run: usize| baseline.as_ref().map(|(partners, it)| (it, partners[run]));
    let subjects = chosen.iter().map(|&run| subject(&runs, run, &options, before(run)));
    let subjects = subjects.collect::<Result<Vec<_>, _>>()?;

    let (data, mut results) = (&runs.trace.data, Vec::new());
    for budget in &budgets {
        results.extend(chosen.iter().zip(budget.check(&subjects)).map(|(&run, outcome)| {
            BudgetResult {
                budget: budget.to_string(),
                run: (data.run_count() > 1).then(|| run_name(data, run)),
                status: outcome.status,
                message: outcome.text,
            }
        }));
    }
    let check = Check::of(results);
    print(&match args {
        Args { json: true, .. } => check.to_json(),
        Args { junit: true, .. } => check.to_junit(),
        _ => check.to_text(),
    })?;
    match check.status {
        Status::Skipped | Status::Met => Ok(ExitCode::SUCCESS),
        Status::Missed => Ok(ExitCode::from(1)),
        Status::Unknown => Err(Failure("the trace cannot measure every budget".to_owned())),
    }
}

impl Args {
    fn budgets(&self) -> Vec<Budget> {
        let mut budgets = Vec::new();
        budgets.extend(self.max_pause.clone().map(Budget::MaxPause));
        budgets.extend(self.max_stall.clone().map(Budget::MaxStall));
        budgets.extend(self.p99.clone().map(Budget::P99));
        budgets.extend(self.max_paused.clone().map(Budget::MaxPaused));
        budgets.extend(self.min_mmu.iter().cloned().map(Budget::MinMmu));
        budgets.extend(self.fail_on.map(Budget::FailOn));
        budgets.extend(self.max_regression.clone().map(Budget::MaxRegression));
        budgets.extend(self.same_load.then_some(Budget::SameLoad));
        budgets
    }

    /// A file that could not be read might hold the very pause that misses a budget.
    fn load(&self, paths: &[PathBuf], own_requests: &[PathBuf]) -> Result<Runs, Failure> {
        let mut runs = load_runs(paths, &self.range, &self.requests, own_requests)?;
        if let Some(file) = runs.trace.data.files.iter().find(|file| file.unreadable) {
            return Err(Failure(format!("{} cannot be read, so nothing is checked", file.name)));
        }
        for selection in &mut runs.selections {
            selection.count_stalls = self.count_stalls;
            selection.count_safepoints = self.count_safepoints;
        }
        Ok(runs)
    }

    /// The run that was named, or else every run that the range holds some of.
    fn chosen_runs(&self, runs: &Runs) -> Result<Vec<usize>, Failure> {
        let named = runs.numbered(self.run, "--run")?;
        let all =
            (0..runs.trace.data.run_count()).filter(|&run| named.is_none_or(|named| named == run));
        let chosen: Vec<_> = all.filter(|&run| runs.is_in_range(run)).collect();
        runs.require_range(chosen.first().copied().or(named).unwrap_or(0))?;
        Ok(chosen)
    }
}

fn subject(
    runs: &Runs,
    run: usize,
    options: &ReportOptions,
    baseline: Option<(&Runs, usize)>,
) -> Result<Subject, Failure> {
    let report = runs.report(run, options);
    let compare = |(baseline, before): (&Runs, usize)| {
        baseline.require_range(before)?;
        Ok::<_, Failure>(Comparison::of(
            &baseline.profile(before),
            &runs.profile_from(run, &report),
        ))
    };
    let comparison = baseline.map(compare).transpose()?;
    Ok(Subject { report, comparison })
}
