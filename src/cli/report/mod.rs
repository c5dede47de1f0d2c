//! `gclens report`.

mod tables;

use super::site::Page;
use super::{Failure, complain, files, print, print_with, terminal};
use crate::analysis::View;
use crate::base::json;
use crate::base::text::printable;
use crate::load::Loader;
pub(super) use crate::query::RangeArgs;
use crate::query::{Choice, ChoiceArgs, LinkArgs};
use crate::render::runtime_form::{FLAT_MMGC_WRITER, WRITERS};
use crate::share::picture::{self, Form};
use crate::share::{self, Request, saved};
use crate::trace::Trace;
use clap::builder::PossibleValuesParser;
use std::path::PathBuf;
use std::process::ExitCode;

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("picture").multiple(true))]
pub(super) struct Args {
    /// Traces, archives, folders, a link or a saved report; - is standard input
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Print the whole report on a terminal too, and not one screen of it
    #[arg(long, short, group = "output")]
    all: bool,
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
    /// Save a chart as SVG; - is standard output
    #[arg(long, value_name = "OUT", group = "picture", conflicts_with = "output")]
    svg: Option<PathBuf>,
    /// Save a chart as PNG; - is standard output
    #[arg(long, value_name = "OUT", group = "picture", conflicts_with = "output")]
    png: Option<PathBuf>,
    /// Which chart to save, such as timeline, mmu or leak [default: the first that the run has]
    #[arg(long, value_name = "NAME", requires = "picture")]
    chart: Option<String>,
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
    let spare_inputs = |path: &PathBuf| {
        let inputs = [&args.files[..], &args.choice.requests.request_files].concat();
        match files::is_input(path, &inputs, &trace) {
            true => {
                Err(Failure(format!("cannot write {}: it is one of the inputs", path.display())))
            }
            false => Ok(()),
        }
    };
    [&args.html, &args.svg, &args.png].into_iter().flatten().try_for_each(spare_inputs)?;
    match args {
        Args { html: Some(path), .. } => {
            files::write_whole(path, &saved::page(&page?.blank()?, &trace.data, &request())?)
        }
        Args { svg: Some(_), .. } | Args { png: Some(_), .. } => {
            save_chart(args, &trace, &request())
        }
        Args { form: Some(form), .. } => print(&in_runtime_form(&trace, &choice, form, args.flat)?),
        Args { csv: Some(table), .. } => print(&tables::csv(&trace, &choice, table)?),
        Args { markdown: true, .. } => print(&share::ticket(
            &trace.data,
            &request(),
            &args.link.link(&trace, request(), complain)?,
        )),
        Args { json: true, .. } => print_with(|out| choice.write_json(&trace, complain, out)),
        _ => print(&match terminal::size().filter(|_| !args.all) {
            Some(size) => terminal::painted(choice.glance(&trace, size, complain)),
            None => choice.text(&trace, complain),
        }),
    }?;
    // Ending the process frees it sooner.
    std::mem::forget(trace);
    Ok(ExitCode::SUCCESS)
}

fn save_chart(args: &Args, trace: &Trace, request: &Request) -> Result<(), Failure> {
    if args.svg == args.png {
        return Err(Failure("--svg and --png need a file each".to_owned()));
    }
    for (path, form) in [(&args.svg, Form::Svg), (&args.png, Form::Png)] {
        if let Some(path) = path {
            files::write_whole(
                path,
                &picture::draw(&trace.data, request, args.chart.as_deref(), form)?,
            )?;
        }
    }
    Ok(())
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
        true => json::escape_unprintable(&text),
        false => printable(&text, &['\t', '\n']).into_owned(),
    })
}
