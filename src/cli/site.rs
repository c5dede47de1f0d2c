//! The page as the command carries it, and `gclens site`, which writes it out for hosting.

use super::Failure;
use std::path::PathBuf;
use std::process::ExitCode;

type Files = &'static [(&'static str, &'static [u8])];

#[cfg(feature = "page")]
const FILES: Files = include!(concat!(env!("OUT_DIR"), "/site.rs"));
#[cfg(not(feature = "page"))]
const FILES: Files = &[];

/// Each file by its path below the site's root.
pub(super) fn files() -> Result<Files, Failure> {
    let missing = "this gclens was built without its page; install it with the default features";
    if FILES.is_empty() { Err(Failure(missing.to_owned())) } else { Ok(FILES) }
}

#[derive(clap::Args)]
pub(super) struct Args {
    /// Made if it does not exist
    #[arg(value_name = "FOLDER")]
    folder: PathBuf,
}

pub(super) fn run(args: &Args) -> Result<ExitCode, Failure> {
    for (name, bytes) in files()? {
        let path = args.folder.join(name);
        std::fs::create_dir_all(path.parent().unwrap_or(&args.folder))
            .and_then(|()| std::fs::write(&path, bytes))
            .map_err(|error| Failure(format!("cannot write {}: {error}", path.display())))?;
    }
    Ok(ExitCode::SUCCESS)
}
