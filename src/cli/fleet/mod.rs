//! `gclens fleet`.

mod logs;
mod summaries;

use super::report::RangeArgs;
use super::{Failure, complain, print};
use crate::fleet::{Fleet, Replica};
use crate::model::Warning;
use crate::render::{csv, fleet};
use std::path::PathBuf;
use std::process::ExitCode;

#[derive(clap::Args)]
pub(super) struct Args {
    /// The replicas' logs, or folders or archives of them; - is standard input
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Print one JSON object
    #[arg(long, group = "output")]
    json: bool,
    /// Print the table of runs as CSV
    #[arg(long, group = "output")]
    csv: bool,
    /// Print a summary of each run, one to a line, for --merge
    #[arg(long, group = "output")]
    summaries: bool,
    /// Read lines that --summaries printed, in place of logs
    #[arg(long, conflicts_with_all = ["from", "to", "start"])]
    merge: bool,
    /// Put this before each path, to tell this machine's logs from another's
    #[arg(long, value_name = "NAME")]
    host: Option<String>,
    #[command(flatten)]
    range: RangeArgs,
}

/// All that is kept of some logs.
#[derive(Default)]
struct Gathered {
    replicas: Vec<Replica>,
    warnings: Vec<Warning>,
}

pub(super) fn run(args: &Args) -> Result<ExitCode, Failure> {
    let mut gathered = match args.merge {
        true => summaries::read(&args.paths)?,
        false => logs::summarize(&args.paths, &args.range),
    };
    if let Some(host) = &args.host {
        let paths = gathered.replicas.iter_mut().map(|it| &mut it.path);
        for path in paths.chain(gathered.warnings.iter_mut().map(|it| &mut it.file)) {
            *path = format!("{host}/{}", path.trim_start_matches('/'));
        }
    }
    if args.summaries {
        print(&summaries::write(gathered))?;
        return Ok(ExitCode::SUCCESS);
    }
    let Gathered { replicas, mut warnings } = gathered;
    warnings.sort_by_cached_key(Warning::to_string);
    warnings.dedup();
    if !args.json || replicas.is_empty() {
        complain_of(&warnings);
    }
    if replicas.is_empty() {
        return Err(Failure("no run with a collector's pauses was found; `gclens report FILE` says what a file holds".to_owned()));
    }
    let fleet = Fleet::of(replicas);
    print(&match args {
        Args { json: true, .. } => fleet::to_json(&fleet, &warnings),
        Args { csv: true, .. } => csv::table(&fleet.report().replica_table()),
        _ => fleet.report().to_string(),
    })?;
    Ok(ExitCode::SUCCESS)
}

fn complain_of(warnings: &[Warning]) {
    const LISTED: usize = 10;
    warnings.iter().take(LISTED).for_each(|warning| complain(&format!("warning: {warning}")));
    if let Some(more @ 1..) = warnings.len().checked_sub(LISTED) {
        complain(&format!("and {more} more warnings, which --json lists"));
    }
}
