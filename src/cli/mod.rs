//! The command line: converts arguments, calls the engine, and turns errors into exit codes.

mod apart;
mod check;
mod compare;
mod examples;
mod files;
mod fleet;
mod follow;
mod http;
mod link;
mod manual;
mod parts;
mod progress;
mod report;
mod served;
mod site;
mod terminal;
#[cfg(all(test, feature = "web"))]
mod tests;
mod view;

use crate::query::{Failure, requests};
use crate::render::terminal::plain_lines;
use clap::{Parser, Subcommand};
use std::ffi::OsString;
use std::io::{self, Write};
use std::path::Path;
use std::process::ExitCode;

/// See what paused, what grew and why in a GC or memory trace.
#[derive(Parser)]
#[command(name = "gclens", version, after_help = examples::GCLENS)]
#[command(override_usage = "gclens [OPTIONS] <FILE>...\n       gclens <COMMAND>")]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Print the verdict and the figures of a trace; the default command
    #[command(after_help = examples::REPORT)]
    Report(report::Args),
    /// Open traces in the page, served to this machine alone
    #[command(after_help = examples::VIEW)]
    View(view::Args),
    /// Print a link that carries a trace's report
    #[command(after_help = examples::LINK)]
    Link(link::Args),
    /// Say what changed between two traces
    #[command(after_help = examples::COMPARE)]
    Compare(compare::Args),
    /// Hold a trace to budgets, and exit with 1 if one is missed
    #[command(after_help = examples::CHECK)]
    Check(check::Args),
    /// Rank the runs of many replicas, and name those that differ
    #[command(after_help = examples::FLEET)]
    Fleet(fleet::Args),
    /// Write the page to a folder, for any static host
    #[command(after_help = examples::SITE)]
    Site(site::Args),
    /// Print a script that completes commands and flags
    #[command(after_help = examples::COMPLETIONS)]
    Completions(manual::CompletionArgs),
    /// Write the man pages to a folder
    #[command(after_help = examples::MAN)]
    Man(manual::ManArgs),
}

/// `gclens gc.log` is `gclens report gc.log`. A bare word that names no file is left for clap to
/// refuse, or a misspelt `check` would print a report and succeed.
fn with_default_command(mut arguments: Vec<OsString>) -> Vec<OsString> {
    let Some(first) = arguments.get(1) else { return arguments };
    let text = first.to_string_lossy();
    let is_known = ["help", "-h", "--help", "-V", "--version"].contains(&&*text)
        || Command::has_subcommand(&text);
    let is_misspelt = text.chars().all(|it| it.is_ascii_alphabetic()) && !Path::new(first).exists();
    if !is_known && !is_misspelt {
        arguments.insert(1, "report".into());
    }
    arguments
}

/// Runs the command without its page. Not a part of the library's interface.
pub fn main() -> ExitCode {
    main_with_page(&[])
}

/// The binary carries the page, so that editing that compiles no library code.
pub fn main_with_page(page: site::Files) -> ExitCode {
    let page = site::Page::of(page);
    let outcome = match Cli::parse_from(with_default_command(std::env::args_os().collect())).command
    {
        Command::Report(args) => report::run(&args, page),
        Command::View(args) => page.and_then(|page| view::run(&args, page)),
        Command::Link(args) => link::run(&args),
        Command::Compare(args) => compare::run(&args),
        Command::Check(args) => check::run(&args),
        Command::Fleet(args) => fleet::run(&args),
        Command::Site(args) => page.and_then(|page| site::run(&args, page)),
        Command::Completions(args) => manual::completions(&args),
        Command::Man(args) => manual::man(&args),
    };
    outcome.unwrap_or_else(|failure| {
        complain(&failure.0);
        ExitCode::from(2)
    })
}

/// Writes to standard error. Messages quote input, so they are escaped here.
fn complain(message: &str) {
    let _ = writeln!(io::stderr(), "gclens: {}", plain_lines(message));
}

/// Writes to standard output. A closed pipe means that the reader has all it wants.
fn print(text: &(impl AsRef<[u8]> + ?Sized)) -> Result<(), Failure> {
    print_with(|out| out.write_all(text.as_ref()))
}

fn print_with(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<(), Failure> {
    let mut out = io::stdout().lock();
    match write(&mut out).and_then(|()| out.flush()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(Failure(format!("cannot write the output: {error}")))
        }
        _ => Ok(()),
    }
}
