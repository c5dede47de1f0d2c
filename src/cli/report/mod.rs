//! `gclens report`.

mod range;

pub(super) use range::RangeArgs;

use super::{Failure, files, print};
use crate::analysis::when::When;
use crate::analysis::{Selection, View};
use crate::model::Nanos;
use crate::report::runtime_form::{FLAT_MMGC_WRITER, WRITERS};
use crate::{Report, ReportOptions, Trace};
use clap::builder::PossibleValuesParser;
use std::path::PathBuf;
use std::process::ExitCode;

#[derive(clap::Args)]
pub(super) struct Args {
    /// Traces, archives or folders; - is standard input
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Print one JSON object
    #[arg(long, group = "output")]
    json: bool,
    /// Print the runs in a runtime's own form
    #[arg(long = "as", value_name = "FORMAT", group = "output")]
    #[arg(value_parser = PossibleValuesParser::new(WRITERS.iter().map(|writer| writer.0)))]
    form: Option<String>,
    /// With --as mmgc-profile: list the stacks without grouping them
    #[arg(long, requires = "form")]
    flat: bool,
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
    #[command(flatten)]
    range: RangeArgs,
}

pub(super) fn run(args: &Args) -> Result<ExitCode, Failure> {
    let mut trace = files::load(&args.files)?;
    let mut selections = args.range.apply(&mut trace)?;
    for selection in &mut selections {
        selection.count_stalls = args.count_stalls;
        selection.count_safepoints = args.count_safepoints;
    }
    let mut options = ReportOptions::new();
    if !args.mmu.is_empty() {
        options = options.mmu_windows_ms(&args.mmu);
    }
    let report = || Report::of_selections(&trace, &options, &selections);
    let text = match &args.form {
        Some(form) => in_runtime_form(&trace, &selections, form, args.flat)?,
        None if args.json => report().to_json_text(),
        None => report().to_string(),
    };
    print(&text)?;
    Ok(ExitCode::SUCCESS)
}

fn parse_window_ms(text: &str) -> Result<f64, String> {
    let length = When::parse(text).ok().and_then(|when| when.as_duration());
    length.filter(|&length| length > Nanos::ZERO).map(Nanos::millis).ok_or_else(|| {
        format!("\"{text}\" is not a window: give milliseconds above 0 (50) or a duration (2s)")
    })
}

fn in_runtime_form(
    trace: &Trace,
    selections: &[Selection],
    form: &str,
    flat: bool,
) -> Result<String, Failure> {
    let writer = match (WRITERS.iter().find(|writer| writer.0 == form), flat) {
        (Some(&(_, writer)), false) => writer,
        (Some(("mmgc-profile", _)), true) => FLAT_MMGC_WRITER,
        _ => return Err(Failure("--flat goes with --as mmgc-profile".to_owned())),
    };
    let views: Vec<_> =
        trace.runs.iter().zip(selections).map(|(run, chosen)| View::new(run, chosen)).collect();
    writer(&views).map_err(|lack| Failure(format!("{form} needs {lack}, which this trace lacks")))
}
