//! The page as the command carries it, and `gclens site`, which writes it out for hosting.

mod blank;
mod joined;
mod sources;
#[cfg(test)]
mod tests;

use super::Failure;
use joined::Joined;
use sources::Sources;
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::OnceLock;

/// The page that a report is saved in, which follows from the other files.
pub(super) const BLANK_PAGE: &str = "blank-report.html";

const SAMPLES: &str = "samples/";

/// Each file of `www/` and of the engine, by its path.
pub type Files = &'static [(&'static str, &'static [u8])];

#[derive(Clone, Copy)]
pub(super) struct Page(Files);

impl Page {
    pub fn of(files: Files) -> Result<Self, Failure> {
        let missing =
            "this gclens was built without its page; install it with the default features";
        if files.is_empty() { Err(Failure(missing.to_owned())) } else { Ok(Self(files)) }
    }

    /// As a server gives it.
    pub fn file(self, path: &str) -> Option<&'static [u8]> {
        static JOINED: OnceLock<Option<Joined>> = OnceLock::new();
        let joined = JOINED.get_or_init(|| Joined::of(&Sources(self.0)).ok()).as_ref()?;
        let own = joined.files.iter().find(|file| file.0 == path).map(|file| &*file.1);
        own.or_else(|| Sources(self.0).bytes(path).ok().filter(|_| path.starts_with(SAMPLES)))
    }

    pub fn blank(self) -> Result<String, Failure> {
        blank::blank_page(&Sources(self.0))
    }
}

#[derive(clap::Args)]
pub(super) struct Args {
    /// Made if it does not exist
    #[arg(value_name = "FOLDER")]
    folder: PathBuf,
}

pub(super) fn run(args: &Args, page: Page) -> Result<ExitCode, Failure> {
    let (blank, sources) = (page.blank()?, Sources(page.0));
    let samples = page.0.iter().copied().filter(|file| file.0.starts_with(SAMPLES));
    let names: Vec<_> = samples.clone().map(|file| file.0).collect();
    let joined = Joined::of(&sources)?.for_offline(&sources, &names)?;
    let joined = joined.files.iter().map(|(name, bytes)| (&**name, &**bytes));
    for (name, bytes) in samples.chain([(BLANK_PAGE, blank.as_bytes())]).chain(joined) {
        let path = args.folder.join(name);
        std::fs::create_dir_all(path.parent().unwrap_or(&args.folder))
            .and_then(|()| std::fs::write(&path, bytes))
            .map_err(|error| Failure(format!("cannot write {}: {error}", path.display())))?;
    }
    Ok(ExitCode::SUCCESS)
}
