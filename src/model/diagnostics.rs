//! What was wrong with the input of a load.

use super::{FileId, FileSummary, Source, Warning, limits};
use crate::base::text::shortened;
use crate::base::wire::{Decode, Encode};
use std::borrow::Cow;
use std::fmt::Display;

const UNLISTED: &str = "further warnings are not listed";
/// What a link says of a file that was refused, since the reason may quote it.
pub(crate) const UNREADABLE: &str = "it could not be read";

#[derive(Clone, Debug, Encode, Decode)]
pub(crate) struct Problem {
    /// Where it was first seen.
    pub source: Source,
    pub message: String,
    count: u64,
    /// The message without what it quotes. Warnings that share it in one file count as one.
    what: Cow<'static, str>,
}

#[derive(Clone, Debug, Default, Encode, Decode)]
pub(crate) struct Diagnostics {
    /// About whole files, which may have no id.
    of_files: Vec<Warning>,
    refusals: Vec<Problem>,
    warnings: Vec<Problem>,
    runs: usize,
    /// The latest file to have begun a run, and how many runs there were before it.
    counted_file: (FileId, usize),
}

/// The state of the diagnostics when a file began.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Checkpoint {
    warnings: usize,
    runs: usize,
}

impl Diagnostics {
    /// Reading goes on. Repeats of `what` in a file are counted.
    pub fn warn(&mut self, source: Source, what: &'static str) {
        self.add_warning(source, what, &|| what.to_owned());
    }

    /// As `warn`, with a private detail of the first occurrence, such as the text at fault.
    pub fn warn_about(&mut self, source: Source, what: &'static str, detail: impl Display) {
        self.add_warning(source, what, &|| with_detail(what, &detail));
    }

    /// As `warn_about`, but each detail is listed and counted by itself, up to a limit.
    pub fn warn_about_each(&mut self, source: Source, what: &'static str, detail: impl Display) {
        const DETAILS: usize = 40;
        let message = with_detail(what, &detail);
        let is_alike = |known: &Problem| known.source.file == source.file && known.what == what;
        let is_full = self.warnings.iter().filter(|known| is_alike(known)).count() >= DETAILS
            || self.warnings.len() >= limits::WARNINGS;
        match self.warnings.iter_mut().find(|known| is_alike(known) && known.message == message) {
            Some(known) => known.count += 1,
            None if is_full => {
                self.warn(source, "further warnings of the same kinds are not listed");
            }
            None => self.warnings.push(Problem { source, message, count: 1, what: what.into() }),
        }
    }

    fn add_warning(&mut self, source: Source, what: &'static str, message: &dyn Fn() -> String) {
        let is_full = self.warnings.len() >= limits::WARNINGS;
        let same = |known: &&mut Problem| {
            (known.source.file == source.file && known.what == what) || known.what == UNLISTED
        };
        if let Some(known) = self.warnings.iter_mut().find(same) {
            known.count += 1;
        } else {
            let (what, message) =
                if is_full { (UNLISTED, UNLISTED.to_owned()) } else { (what, message()) };
            self.warnings.push(Problem { source, message, count: 1, what: what.into() });
        }
    }

    /// `line` is 0 for the whole file. A link says `public` in place of `message`.
    pub fn warn_of_file(&mut self, name: &str, line: u64, message: String, public: &str) {
        match self.of_files.get_mut(limits::WARNINGS) {
            Some(more) => {
                *more = warning(&more.file, 0, UNLISTED.to_owned(), UNLISTED, more.count + 1)
            }
            None => self.of_files.push(warning(name, line, message, public, 1)),
        }
    }

    /// Gives the file up: it is past a limit, or nothing in it can be trusted. `why` follows the
    /// file's name in the message, as in `it has more than 10,000 runs`.
    pub fn refuse(&mut self, source: Source, why: impl Display) {
        if !self.has_refused(source.file) {
            self.refusals.push(Problem {
                source,
                message: why.to_string(),
                count: 1,
                what: UNREADABLE.into(),
            });
        }
    }

    pub fn has_refused(&self, file: FileId) -> bool {
        self.refusals.iter().rev().any(|refusal| refusal.source.file == file)
    }

    /// Counts a run that starts at `origin`. Past the limit on runs the file is refused.
    pub fn count_run(&mut self, origin: Source) {
        if self.counted_file.0 != origin.file {
            self.counted_file = (origin.file, self.runs);
        }
        self.runs += 1;
        if self.runs.saturating_sub(self.counted_file.1) > limits::RUNS {
            self.refuse(origin, format_args!("it has more than {} runs", limits::RUNS));
        } else if self.runs > limits::PIECES {
            let limit = limits::PIECES;
            self.refuse(
                origin,
                format_args!("with it there are more than {limit} rotated files and runs"),
            );
        }
    }

    /// Takes back runs that turned out to be none.
    pub fn uncount_runs(&mut self, count: usize) {
        self.runs = self.runs.saturating_sub(count);
    }

    /// Nothing was wrong, and no run began.
    pub fn is_empty(&self) -> bool {
        let Self { of_files, refusals, warnings, runs, counted_file: _ } = self;
        of_files.is_empty() && refusals.is_empty() && warnings.is_empty() && *runs == 0
    }

    /// Takes those of later files, unless it might have counted or refused them otherwise.
    pub fn append(&mut self, later: Self) -> Option<()> {
        let has_room = later.warnings.is_empty()
            || self.warnings.len() + later.warnings.len() < limits::WARNINGS;
        let is_mild = later.of_files.is_empty() && later.refusals.is_empty();
        // A file may have counted that many runs for a while.
        (has_room && is_mild && self.runs + later.runs + limits::RUNS < limits::PIECES)
            .then_some(())?;
        if later.runs > 0 {
            self.counted_file = (later.counted_file.0, self.runs + later.counted_file.1);
        }
        self.runs += later.runs;
        self.warnings.extend(later.warnings);
        Some(())
    }

    pub fn checkpoint(&self) -> Checkpoint {
        Checkpoint { warnings: self.warnings.len(), runs: self.runs }
    }

    /// Undoes all that the latest file did since `checkpoint`, and gives its refusal if it had one.
    pub fn forget(&mut self, file: FileId, checkpoint: Checkpoint) -> Option<Problem> {
        self.warnings.truncate(checkpoint.warnings);
        self.runs = checkpoint.runs;
        self.refusals.pop_if(|refusal| refusal.source.file == file)
    }

    /// The gravest kinds first. Marks the files that were refused.
    pub fn into_warnings(self, files: &mut [FileSummary]) -> Vec<Warning> {
        self.refusals.iter().for_each(|it| files[it.source.file.0 as usize].unreadable = true);
        let named = |Problem { source, message, count, what }| {
            warning(&files[source.file.0 as usize].name, source.line, message, &what, count)
        };
        self.of_files
            .into_iter()
            .chain(self.refusals.into_iter().chain(self.warnings).map(named))
            .collect()
    }
}

fn with_detail(what: &str, detail: &dyn Display) -> String {
    const DETAIL_CHARACTERS: usize = 160;
    format!("{what}: {}", shortened(&detail.to_string(), DETAIL_CHARACTERS))
}

fn warning(file: &str, line: u64, message: String, public: &str, count: u64) -> Warning {
    let (file, public_message) = (file.to_owned(), Some(public.to_owned()));
    Warning { file, line: (line > 0).then_some(line), message, count, public_message }
}
