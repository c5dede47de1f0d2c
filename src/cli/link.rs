//! `gclens link`.

use super::{Failure, complain, files, print};
use crate::load::Loader;
use crate::query::{ChoiceArgs, LinkArgs};
use std::path::PathBuf;
use std::process::ExitCode;

#[derive(clap::Args)]
pub(super) struct Args {
    /// Traces, archives, folders, a link or a saved report; - is standard input
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    #[command(flatten)]
    link: LinkArgs,
    #[command(flatten)]
    choice: ChoiceArgs,
}

pub(super) fn run(args: &Args) -> Result<ExitCode, Failure> {
    let mut trace =
        files::load_with(Loader::new(), &args.files, &args.choice.requests.request_files)?;
    let choice = args.choice.apply(&mut trace)?;
    let link = args.link.link(&trace, choice.request(&trace), complain)?;
    print(&format!("{}\n", link.url))?;
    Ok(ExitCode::SUCCESS)
}
