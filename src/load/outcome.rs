//! What became of each file, and the trace or the error that follows from it.

use super::{LoadError, foreign, wall_clock};
use crate::base::order::Order;
use crate::dataset::{Dataset, Runs};
use crate::input::wrapper::Stamps;
use crate::model::diagnostics::Problem;
use crate::model::{Diagnostics, FileId, FileSummary, Run, Warning, limits};
use crate::trace::Trace;

/// Of the reasons why no file could be read.
const REASONS_SHOWN: usize = 5;
const NOTHING_READ: &str = "no trace could be read from it";

#[derive(Default)]
pub(super) struct Outcome {
    files: Vec<FileSummary>,
    /// One item for each of `files`.
    stamps: Vec<Stamps>,
    /// About whole files; the importers' own are in their log.
    warnings: Vec<Warning>,
    /// What the user named last, a file, an archive or a folder, while nothing has come of it.
    fruitless_group: Option<String>,
    group_has_warning: bool,
    /// Some file was not recognised, so an error lists what would be.
    has_unknown: bool,
}

impl Outcome {
    pub fn next_file(&self) -> FileId {
        FileId(self.files.len() as u32)
    }

    pub fn begin_group(&mut self, name: &str) {
        self.end_group();
        (self.fruitless_group, self.group_has_warning) = (Some(name.to_owned()), false);
    }

    fn end_group(&mut self) {
        match self.fruitless_group.take() {
            Some(name) if self.group_has_warning => self.refuse(&name, 0, NOTHING_READ.to_owned()),
            Some(name) => self.refuse_unknown(&name, "it holds no known trace".to_owned()),
            None => {}
        }
    }

    pub fn add(&mut self, summary: FileSummary, stamps: Stamps) {
        self.files.push(summary);
        self.stamps.push(stamps);
        self.fruitless_group = None;
    }

    pub fn repeat(&mut self, name: &str, first_name: &str) {
        self.warn(name, 0, format!("it is the same as {first_name}, and is counted once"));
        self.fruitless_group = None;
    }

    pub fn refuse(&mut self, name: &str, line: u64, why: String) {
        self.warn(name, line, why);
        let summary = FileSummary { name: name.to_owned(), unreadable: true, ..Default::default() };
        self.add(summary, Stamps::default());
    }

    pub fn refuse_unknown(&mut self, name: &str, why: String) {
        self.has_unknown = true;
        self.refuse(name, 0, why);
    }

    /// `line` is 0 for the whole file.
    pub fn warn(&mut self, name: &str, line: u64, message: String) {
        self.group_has_warning = true;
        match self.warnings.get_mut(limits::WARNINGS) {
            Some(unlisted) => {
                (unlisted.line, unlisted.message) = (None, Diagnostics::UNLISTED.to_owned());
                unlisted.count += 1;
            }
            None => self.warnings.push(warning(name, line, message, 1)),
        }
    }

    pub fn into_trace(
        mut self,
        mut runs: Vec<Run>,
        mut log: Diagnostics,
    ) -> Result<Trace, LoadError> {
        self.end_group();
        runs.iter_mut().for_each(|run| self.complete(run, &mut log));
        runs.retain(|run| !log.has_refused(run.origin.file));
        runs.order_by_key(|run| run.origin);

        let (warnings, refusals) = log.into_problems();
        for refusal in &refusals {
            self.files[refusal.source.file.0 as usize].unreadable = true;
        }
        self.warnings.extend(refusals.into_iter().chain(warnings).map(|problem| {
            let Problem { source, message, count, .. } = problem;
            warning(&self.files[source.file.0 as usize].name, source.line, message, count)
        }));
        match runs.is_empty() {
            true => Err(self.error()),
            false => {
                let (runs, files, warnings) = (Runs::Whole(runs), self.files, self.warnings);
                Ok(Trace {
                    data: Dataset { runs, files, warnings, is_anonymous: false },
                    shared: None,
                })
            }
        }
    }

    fn complete(&self, run: &mut Run, log: &mut Diagnostics) {
        run.seal();
        wall_clock::anchor(run, &self.stamps);
        if let Some(source) = run.first_rejected_event() {
            log.warn(source, "an event with an impossible time or size was left out");
        }
        if run.has_too_many_names() {
            log.refuse(run.origin, "it has too many or too long names");
        }
    }

    fn error(&self) -> LoadError {
        let mut lines: Vec<_> =
            self.warnings.iter().take(REASONS_SHOWN).map(Warning::to_string).collect();
        if lines.is_empty() {
            lines.push(match self.files.first() {
                Some(file) => {
                    format!("{}: it starts like a trace, but has no whole record", file.name)
                }
                None => "no file was given".to_owned(),
            });
        }
        lines.extend(self.has_unknown.then(foreign::accepted));
        LoadError(lines.join("\n"))
    }
}

/// The trace of runs that were recorded rather than read, completed as those of a load are.
pub(crate) fn assemble(
    runs: Vec<Run>,
    file: FileSummary,
    log: Diagnostics,
) -> Result<Trace, LoadError> {
    let mut outcome = Outcome::default();
    outcome.add(file, Stamps::default());
    outcome.into_trace(runs, log)
}

fn warning(file: &str, line: u64, message: String, count: u64) -> Warning {
    Warning { file: file.to_owned(), line: (line > 0).then_some(line), message, count }
}
