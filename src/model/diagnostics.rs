//! Where importers say what was wrong with their input.

use crate::base::text::shortened;
use crate::model::{FileId, Source, limits};
use std::fmt::Display;

#[derive(Clone, Debug)]
pub(crate) struct Problem {
    /// Where it was first seen.
    pub source: Source,
    pub message: String,
    pub count: u64,
    /// What makes two warnings the same one.
    what: &'static str,
}

#[derive(Debug, Default)]
pub(crate) struct Diagnostics {
    warnings: Vec<Problem>,
    refusals: Vec<Problem>,
    runs: usize,
}

/// The state of a log when a file began.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Checkpoint {
    warnings: usize,
    runs: usize,
}

impl Diagnostics {
    pub const UNLISTED: &'static str = "further warnings are not listed";

    /// Reading goes on. Repeats of `what` in a file are counted.
    pub fn warn(&mut self, source: Source, what: &'static str) {
        self.add_warning(source, what, || what.to_owned());
    }

    /// As `warn`, with the detail of the first occurrence, such as the text at fault.
    pub fn warn_about(&mut self, source: Source, what: &'static str, detail: impl Display) {
        const DETAIL_CHARACTERS: usize = 160;
        let message = || format!("{what}: {}", shortened(&detail.to_string(), DETAIL_CHARACTERS));
        self.add_warning(source, what, message);
    }

    fn add_warning(&mut self, source: Source, what: &'static str, message: impl Fn() -> String) {
        const MORE: &str = Diagnostics::UNLISTED;
        let is_full = self.warnings.len() >= limits::WARNINGS;
        let same = |known: &&mut Problem| {
            (known.source.file == source.file && known.what == what) || known.what == MORE
        };
        if let Some(known) = self.warnings.iter_mut().find(same) {
            known.count += 1;
        } else if is_full {
            self.warnings.push(Problem { source, message: MORE.to_owned(), count: 1, what: MORE });
        } else {
            self.warnings.push(Problem { source, message: message(), count: 1, what });
        }
    }

    /// Gives the file up: it is past a limit, or nothing in it can be trusted. `why` follows the
    /// file's name in the message, as in `it has more than 10,000 runs`.
    pub fn refuse(&mut self, source: Source, why: impl Display) {
        if !self.has_refused(source.file) {
            self.refusals.push(Problem { source, message: why.to_string(), count: 1, what: "" });
        }
    }

    pub fn has_refused(&self, file: FileId) -> bool {
        self.refusals.iter().rev().any(|refusal| refusal.source.file == file)
    }

    /// Counts a run that starts at `origin`. Past the limit on runs the file is refused.
    pub fn count_run(&mut self, origin: Source) {
        self.runs += 1;
        if self.runs > limits::RUNS {
            self.refuse(origin, format_args!("it has more than {} runs", limits::RUNS));
        }
    }

    pub fn mark(&self) -> Checkpoint {
        Checkpoint { warnings: self.warnings.len(), runs: self.runs }
    }

    /// Undoes all that the latest file did since `mark`, and gives its refusal if it had one.
    pub fn forget(&mut self, file: FileId, mark: Checkpoint) -> Option<Problem> {
        self.warnings.truncate(mark.warnings);
        self.runs = mark.runs;
        self.refusals.pop_if(|refusal| refusal.source.file == file)
    }

    /// The warnings, then the refusals.
    pub fn into_problems(self) -> (Vec<Problem>, Vec<Problem>) {
        (self.warnings, self.refusals)
    }
}
