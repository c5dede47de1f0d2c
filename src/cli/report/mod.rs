//! `gclens report`.

mod choice;
mod range;
mod tables;

use super::link::LinkArgs;
use super::site::Page;
use super::{Failure, files, print};
use crate::analysis::View;
use crate::base::json;
use crate::base::text::printable;
use crate::load::Loader;
use crate::render::runtime_form::{FLAT_MMGC_WRITER, WRITERS};
use crate::share::{self, Request, saved};
use crate::trace::Trace;
use choice::Choice;
pub(super) use choice::ChoiceArgs;
use clap::builder::PossibleValuesParser;
pub(super) use range::RangeArgs;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

#[derive(clap::Args)]
pub(super) struct Args {
    /// Traces, archives, folders, a link or a saved report; - is standard input
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Print one JSON object
    #[arg(long, group = "output")]
    json: bool,
    /// Print the verdict, the figures and a link, for a ticket
    #[arg(long, group = "output")]
    markdown: bool,
    /// Print a table as CSV, such as pauses or phases
    #[arg(long, value_name = "TABLE", group = "output")]
    csv: Option<String>,
    /// Write the page and every row to one file that works offline; - is standard output
    #[arg(long, value_name = "OUT", group = "output")]
    html: Option<PathBuf>,
    /// Print the runs in a runtime's own form
    #[arg(long = "as", value_name = "FORMAT", group = "output")]
    #[arg(value_parser = PossibleValuesParser::new(WRITERS.iter().map(|writer| writer.0)))]
    form: Option<String>,
    /// With --as mmgc-profile: list the stacks without grouping them
    #[arg(long, requires = "form")]
    flat: bool,
    /// Take each file for another process, even if it looks like a rotated file
    #[arg(long)]
    no_join: bool,
    #[command(flatten)]
    choice: ChoiceArgs,
    #[command(flatten, next_help_heading = "With --markdown and --html")]
    link: LinkArgs,
}

pub(super) fn run(args: &Args, page: Result<Page, Failure>) -> Result<ExitCode, Failure> {
    let mut loader = Loader::new();
    if args.no_join {
        loader.keep_files_apart();
    }
    let mut trace = files::load_with(loader, &args.files, &args.choice.requests.request_files)?;
    let choice = args.choice.apply(&mut trace)?;
    let request =
        || Request { include_private: args.link.include_private, ..choice.request(&trace) };
    match args {
        Args { html: Some(path), .. } => {
            let inputs = [&args.files[..], &args.choice.requests.request_files].concat();
            write_saved_page(&trace, &request(), path, &inputs, page)
        }
        Args { form: Some(form), .. } => print(&in_runtime_form(&trace, &choice, form, args.flat)?),
        Args { csv: Some(table), .. } => print(&tables::csv(&trace, &choice, table)?),
        Args { markdown: true, .. } => {
            print(&share::ticket(&trace.data, &request(), &args.link.link(&trace, request())?))
        }
        Args { json: true, .. } => print(&json::to_text(&choice.report(&trace))),
        _ => print(&choice.report(&trace).to_string()),
    }?;
    Ok(ExitCode::SUCCESS)
}

fn write_saved_page(
    trace: &Trace,
    request: &Request,
    path: &Path,
    inputs: &[PathBuf],
    page: Result<Page, Failure>,
) -> Result<(), Failure> {
    if files::is_input(path, inputs, trace) {
        return Err(Failure(format!("cannot write {}: it is one of the inputs", path.display())));
    }
    let page = saved::page(&page?.blank()?, &trace.data, request)?;
    files::write_whole(path, &page)
}

fn in_runtime_form(
    trace: &Trace,
    choice: &Choice,
    form: &str,
    flat: bool,
) -> Result<String, Failure> {
    let whole = trace.data.rows("--as")?;
    let writer = match (WRITERS.iter().find(|writer| writer.0 == form), flat) {
        (Some(&(_, writer)), false) => writer,
        (Some(("mmgc-profile", _)), true) => FLAT_MMGC_WRITER,
        _ => return Err(Failure("--flat goes with --as mmgc-profile".to_owned())),
    };
    let runs =
        (0..trace.data.run_count()).filter(|&run| choice.run.is_none_or(|chosen| chosen == run));
    let views: Vec<_> = runs.map(|run| View::new(&whole[run], &choice.selections[run])).collect();
    let text = writer(&views)
        .map_err(|lack| Failure(format!("{form} needs {lack}, which this trace lacks")))?;
    Ok(match form.ends_with("-json") {
        true => json::escape_unprintable(text),
        false => printable(&text, &['\t', '\n']).into_owned(),
    })
}
