//! `gclens link`, and the flags of every command that makes a link.

use super::report::ChoiceArgs;
use super::{Failure, complain, files, print};
use crate::load::Loader;
use crate::share::{Base, Length, Link, Request};
use crate::trace::Trace;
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

#[derive(clap::Args)]
pub(super) struct LinkArgs {
    /// The address of a hosted gclens page, which the link opens in
    #[arg(long, value_name = "URL", env = "GCLENS_URL")]
    base: Option<String>,
    /// Make a link of up to 30,000 characters in place of 2,000
    #[arg(long)]
    detailed: bool,
    /// Share command lines, host names, file names and paths too
    #[arg(long)]
    pub include_private: bool,
}

impl LinkArgs {
    pub fn has_base(&self) -> bool {
        self.base.as_ref().is_some_and(|base| !base.is_empty())
    }

    /// Without a base address, says on standard error how the link can be opened.
    pub fn link(&self, trace: &Trace, request: Request) -> Result<Link, Failure> {
        let address = self.base.as_deref().filter(|_| self.has_base());
        let base = address.map(Base::parse).transpose()?.unwrap_or_default();
        let request = Request { include_private: self.include_private, ..request };
        let length = if self.detailed { Length::Detailed } else { Length::Short };
        let link = Link::of(&trace.data, &request, &base, length)?;
        if !self.has_base() {
            complain(
                "a link that can be clicked needs a hosted copy of the page: give its address \
                 with --base or GCLENS_URL.\nThis one opens when it is pasted into any gclens page \
                 or given, in quotes, to `gclens report`.",
            );
        }
        Ok(link)
    }
}

pub(super) fn run(args: &Args) -> Result<ExitCode, Failure> {
    let mut trace =
        files::load_with(Loader::new(), &args.files, &args.choice.requests.request_files)?;
    let choice = args.choice.apply(&mut trace)?;
    let link = args.link.link(&trace, choice.request(&trace))?;
    print(&format!("{}\n", link.url))?;
    Ok(ExitCode::SUCCESS)
}
