//! The page as the command carries it, and `gclens site`, which writes it out for hosting.

mod blank;
mod bundle;

use super::Failure;
use std::path::PathBuf;
use std::process::ExitCode;

/// The page that a report is saved in, which follows from the other files.
pub(super) const BLANK_PAGE: &str = "blank-report.html";

/// Each file by its path below the site's root.
pub type Files = &'static [(&'static str, &'static [u8])];

#[derive(Clone, Copy)]
pub(super) struct Page(Files);

impl Page {
    pub fn of(files: Files) -> Result<Self, Failure> {
        let missing =
            "this gclens was built without its page; install it with the default features";
        if files.is_empty() { Err(Failure(missing.to_owned())) } else { Ok(Self(files)) }
    }

    pub fn file(self, path: &str) -> Option<&'static [u8]> {
        self.0.iter().find(|file| file.0 == path).map(|file| file.1)
    }

    pub fn blank(self) -> Result<String, Failure> {
        blank::Site(&|path| self.file(path)).blank_page()
    }
}

#[derive(clap::Args)]
pub(super) struct Args {
    /// Made if it does not exist
    #[arg(value_name = "FOLDER")]
    folder: PathBuf,
}

pub(super) fn run(args: &Args, page: Page) -> Result<ExitCode, Failure> {
    let blank = page.blank()?;
    for (name, bytes) in page.0.iter().copied().chain([(BLANK_PAGE, blank.as_bytes())]) {
        let path = args.folder.join(name);
        std::fs::create_dir_all(path.parent().unwrap_or(&args.folder))
            .and_then(|()| std::fs::write(&path, bytes))
            .map_err(|error| Failure(format!("cannot write {}: {error}", path.display())))?;
    }
    Ok(ExitCode::SUCCESS)
}
