//! `gclens link`.

use super::Failure;
use std::process::ExitCode;

#[derive(clap::Args)]
pub(super) struct Args {}

pub(super) fn run(_args: &Args) -> Result<ExitCode, Failure> {
    Err(Failure("not written yet".to_owned()))
}
