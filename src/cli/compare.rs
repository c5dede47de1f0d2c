//! `gclens compare`.

use super::link::LinkArgs;
use super::report::RangeArgs;
use super::requests::{RequestArgs, explain_doubt};
use super::{Failure, complain, files, print};
use crate::analysis::requests::RequestOptions;
use crate::analysis::{Selection, View};
use crate::base::units;
use crate::compare::{Comparison, Profile, RunKey, counterparts, main_run, run_name};
use crate::findings::footprint::Partners;
use crate::load::Loader;
use crate::report::{ReportOptions, RunReport};
use crate::share::Request;
use crate::trace::Trace;
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::process::ExitCode;

#[derive(clap::Args)]
pub(super) struct Args {
    /// The trace from before the change; a folder or an archive stands for a rotated set
    baseline: PathBuf,
    /// The trace from after it
    current: PathBuf,
    /// Print one JSON object
    #[arg(long, group = "output")]
    json: bool,
    /// Print Markdown, with a link if the page's address is known
    #[arg(long, group = "output")]
    markdown: bool,
    /// Which run of CURRENT, from 1 [default: the one with the most pauses]
    #[arg(long, value_name = "N")]
    run: Option<NonZeroUsize>,
    /// Which run of BASELINE [default: the one most like it]
    #[arg(long, value_name = "N")]
    baseline_run: Option<NonZeroUsize>,
    #[command(flatten)]
    range: RangeArgs,
    #[command(flatten)]
    requests: RequestArgs,
    /// The requests of BASELINE [default: those of --requests that fall in its time]
    #[arg(long, value_name = "FILE", requires = "request_files")]
    baseline_requests: Vec<PathBuf>,
    #[command(flatten, next_help_heading = "With --markdown")]
    link: LinkArgs,
}

pub(super) fn run(args: &Args) -> Result<ExitCode, Failure> {
    let baseline = Runs::load(
        std::slice::from_ref(&args.baseline),
        &args.range,
        &args.requests,
        &args.baseline_requests,
    )?;
    let current =
        Runs::load(std::slice::from_ref(&args.current), &args.range, &args.requests, &[])?;
    let run = current.numbered(args.run, "--run")?.unwrap_or_else(|| main_run(&current.keys));
    let chosen = baseline.numbered(args.baseline_run, "--baseline-run")?;
    let before = chosen.unwrap_or_else(|| baseline.counterparts_of(&current)[run]);
    baseline.require_range(before)?;
    current.require_range(run)?;
    let comparison = Comparison::of(&baseline.profile(before), &current.profile(run));
    if !comparison.has_common_figure() {
        let (before, after) = (&baseline.keys[before].format, &current.keys[run].format);
        return Err(Failure(format!("the traces measure nothing in common: {before} and {after}")));
    }
    let text = if args.markdown {
        markdown(comparison, &current, run, &args.link)?
    } else if args.json {
        crate::base::json::to_text(&comparison.report())
    } else {
        comparison.report().to_string()
    };
    print(&text)?;
    Ok(ExitCode::SUCCESS)
}

fn markdown(
    comparison: Comparison,
    current: &Runs,
    run: usize,
    link: &LinkArgs,
) -> Result<String, Failure> {
    let text = match link.include_private {
        true => comparison.report().to_markdown(),
        false => comparison.without_private().report().to_markdown(),
    };
    if !link.has_base() {
        return Ok(text);
    }
    let options =
        ReportOptions { selection: current.selections[run].clone(), ..Default::default() };
    let request = Request { run, options, comparison: Some(comparison), ..Request::default() };
    Ok(format!("{text}\n{}\n", link.link(&current.trace, request)?.to_markdown()))
}

/// A trace, with the part of each run that the flags select.
pub(super) struct Runs {
    pub trace: Trace,
    pub selections: Vec<Selection>,
    keys: Vec<RunKey>,
    partners: Partners,
    requests: RequestOptions,
}

impl Runs {
    /// The trace's warnings go to standard error, since the output has no place for them.
    /// `own_requests` stand in for the files that `requests` names.
    pub fn load(
        paths: &[PathBuf],
        range: &RangeArgs,
        requests: &RequestArgs,
        own_requests: &[PathBuf],
    ) -> Result<Self, Failure> {
        let request_files =
            if own_requests.is_empty() { &requests.request_files } else { own_requests };
        let mut trace = files::load_with(Loader::new(), paths, request_files)?;
        let requests = requests.options(&trace)?;
        trace.data.warnings.iter().for_each(|warning| complain(&format!("warning: {warning}")));
        let selections = range.apply(&mut trace)?;
        let keys = RunKey::of_each(&trace.data);
        Ok(Self { partners: trace.data.partners(), trace, selections, keys, requests })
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
        explain_doubt(report.requests.iter());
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
