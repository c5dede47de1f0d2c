//! `gclens report`.

use super::{Failure, files, print};
use crate::analysis::View;
use crate::report::runtime_form::{FLAT_MMGC_WRITER, WRITERS};
use crate::{ReportOptions, Trace};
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
    /// MMU windows in milliseconds
    #[arg(long, value_delimiter = ',', value_name = "MS,MS,...")]
    mmu: Vec<f64>,
    #[arg(long)]
    from: Option<f64>,
    #[arg(long)]
    to: Option<f64>,
}

pub(super) fn run(args: &Args) -> Result<ExitCode, Failure> {
    let trace = files::load(&args.files)?;
    let mut options = ReportOptions::new().range_ms(args.from, args.to);
    if !args.mmu.is_empty() {
        options = options.mmu_windows_ms(&args.mmu);
    }
    let text = match &args.form {
        Some(form) => in_runtime_form(&trace, &options, form, args.flat)?,
        None if args.json => format!("{:#}\n", trace.report(&options).to_json()),
        None => trace.report(&options).to_string(),
    };
    print(&text)?;
    Ok(ExitCode::SUCCESS)
}

fn in_runtime_form(
    trace: &Trace,
    options: &ReportOptions,
    form: &str,
    flat: bool,
) -> Result<String, Failure> {
    let writer = match (WRITERS.iter().find(|writer| writer.0 == form), flat) {
        (Some(&(_, writer)), false) => writer,
        (Some(("mmgc-profile", _)), true) => FLAT_MMGC_WRITER,
        _ => return Err(Failure("--flat goes with --as mmgc-profile".to_owned())),
    };
    let views: Vec<_> = trace.runs.iter().map(|run| View::new(run, &options.selection)).collect();
    writer(&views).map_err(|lack| Failure(format!("{form} needs {lack}, which this trace lacks")))
}
