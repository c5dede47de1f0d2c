//! The command line: converts arguments, calls the engine, and turns errors into exit codes.

mod check;
mod compare;
mod files;
mod fleet;
mod http;
mod link;
mod report;
mod requests;
mod site;
mod view;

use crate::dataset::NeedsRows;
use crate::load::LoadError;
use crate::render::terminal;
use crate::share::ShareError;
use clap::{Parser, Subcommand};
use std::io::{self, Write};
use std::process::ExitCode;

/// See what paused, what grew and why in a GC or memory trace.
#[derive(Parser)]
#[command(name = "gclens", version)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Print the figures of a trace
    Report(report::Args),
    /// Open traces in the page, served to this machine alone
    View(view::Args),
    /// Print a link that carries a trace's report
    Link(link::Args),
    /// Say what changed between two traces
    Compare(compare::Args),
    /// Hold a trace to budgets, and exit with 1 if one is missed
    Check(check::Args),
    /// Rank the runs of many replicas, and name those that differ
    Fleet(fleet::Args),
    /// Write the page to a folder, for any static host
    Site(site::Args),
}

/// Wrong usage, or input that cannot be read.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
struct Failure(String);

macro_rules! failure_from {
    ($($error:ty),*) => {$(
        impl From<$error> for Failure {
            fn from(error: $error) -> Self {
                Self(error.to_string())
            }
        }
    )*};
}

failure_from!(LoadError, NeedsRows, ShareError);

/// Runs the command without its page. Not a part of the library's interface.
pub fn main() -> ExitCode {
    main_with_page(&[])
}

/// The binary carries the page, so that editing that compiles no library code.
pub fn main_with_page(page: site::Files) -> ExitCode {
    let page = site::Page::of(page);
    let outcome = match Cli::parse().command {
        Command::Report(args) => report::run(&args, page),
        Command::View(args) => page.and_then(|page| view::run(&args, page)),
        Command::Link(args) => link::run(&args),
        Command::Compare(args) => compare::run(&args),
        Command::Check(args) => check::run(&args),
        Command::Fleet(args) => fleet::run(&args),
        Command::Site(args) => page.and_then(|page| site::run(&args, page)),
    };
    outcome.unwrap_or_else(|failure| {
        complain(&failure.0);
        ExitCode::from(2)
    })
}

/// Writes to standard error. Messages quote input, so they are escaped here.
fn complain(message: &str) {
    let lines: Vec<_> = message.lines().map(terminal::plain).collect();
    let _ = writeln!(io::stderr(), "gclens: {}", lines.join("\n"));
}

/// Writes to standard output. A closed pipe means that the reader has all it wants.
fn print(text: &(impl AsRef<[u8]> + ?Sized)) -> Result<(), Failure> {
    let mut out = io::stdout().lock();
    match out.write_all(text.as_ref()).and_then(|()| out.flush()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(Failure(format!("cannot write the output: {error}")))
        }
        _ => Ok(()),
    }
}
