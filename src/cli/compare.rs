//! `gclens compare`.

use super::{Failure, complain, files, print, terminal};
use crate::compare::Comparison;
use crate::load::Loader;
use crate::query::{LinkArgs, RangeArgs, RequestArgs, Runs};
use crate::render::markdown;
use crate::report::ReportOptions;
use crate::share::{PageView, Request, write_up};
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::process::ExitCode;

#[derive(clap::Args)]
pub(super) struct Args {
    /// The trace from before the change; a folder or an archive stands for a rotated set
    baseline: PathBuf,
    /// The trace from after it
    current: PathBuf,
    /// Print every table on a terminal too
    #[arg(long, short, group = "output")]
    all: bool,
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
    /// What to call the comparison
    #[arg(long, value_name = "TEXT", requires = "markdown")]
    title: Option<String>,
}

pub(super) fn run(args: &Args) -> Result<ExitCode, Failure> {
    let baseline = load_runs(
        std::slice::from_ref(&args.baseline),
        &args.range,
        &args.requests,
        &args.baseline_requests,
    )?;
    let current = load_runs(std::slice::from_ref(&args.current), &args.range, &args.requests, &[])?;
    let (comparison, run) = current.compared_with(&baseline, args.run, args.baseline_run)?;
    print(&match (args, terminal::size()) {
        (Args { markdown: true, .. }, _) => for_ticket(comparison, &current, run, args)?,
        (Args { json: true, .. }, _) => crate::base::json::to_text(&comparison.report()),
        (Args { all: false, .. }, Some(size)) => {
            terminal::painted(comparison.report().glance(size))
        }
        _ => comparison.report().to_string(),
    })?;
    Ok(ExitCode::SUCCESS)
}

fn for_ticket(
    comparison: Comparison,
    current: &Runs,
    run: usize,
    Args { link, title, .. }: &Args,
) -> Result<String, Failure> {
    let title = title.as_deref().and_then(write_up::title);
    let heading = title.as_ref().map(|it| format!("## {}\n\n", markdown::text(it)));
    let text = heading.unwrap_or_default()
        + &match link.include_private {
            true => comparison.report().to_markdown(),
            false => comparison.without_private().report().to_markdown(),
        };
    if !link.has_base() {
        return Ok(text);
    }
    let options =
        ReportOptions { selection: current.selections[run].clone(), ..Default::default() };
    let view = PageView { title, ..PageView::default() };
    let request =
        Request { run, options, view, comparison: Some(comparison), ..Request::default() };
    Ok(format!("{text}\n{}\n", link.link(&current.trace, request, complain)?.to_markdown()))
}

/// `own_requests` stand in for the files that `requests` names.
pub(super) fn load_runs(
    paths: &[PathBuf],
    range: &RangeArgs,
    requests: &RequestArgs,
    own_requests: &[PathBuf],
) -> Result<Runs, Failure> {
    let request_files =
        if own_requests.is_empty() { &requests.request_files } else { own_requests };
    Runs::new(files::load_with(Loader::new(), paths, request_files)?, range, requests, complain)
}
