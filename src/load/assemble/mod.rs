//! Stage 4 of a load: completes the runs, and makes the trace or the error that follows from what
//! became of each file.

mod alignment;
mod merge;
mod process;
mod profiles;
mod recordings;
mod wall_clock;

use super::sniff::foreign;
use super::{LoadError, LoadErrorKind};
use crate::base::order::Order;
use crate::base::wire::{Decode, Encode};
use crate::dataset::{Dataset, Runs};
use crate::import::{self, Folders};
use crate::input::wrapper::Stamps;
use crate::model::diagnostics::UNREADABLE;
use crate::model::{Diagnostics, FileId, FileSummary, Run, Warning, limits};
use crate::trace::Trace;
pub(super) use merge::merge;

/// Of the reasons why no file could be read.
const REASONS_SHOWN: usize = 5;

#[derive(Clone, Default, Encode, Decode)]
pub(super) struct Assembly {
    /// Not 0 only for a file that is read apart.
    pub first_id: u32,
    files: Vec<FileSummary>,
    /// One item for each of `files`.
    stamps: Vec<Stamps>,
    /// What the user named last, a file, an archive or a folder, while nothing has come of it.
    pub fruitless_group: Option<String>,
    group_has_warning: bool,
    repeats: Vec<(String, String)>,
    /// Some file was not recognised, so an error lists what would be.
    pub has_unknown: bool,
    pub keeps_files_apart: bool,
    /// Files of requests are of use beside the runs of another load.
    pub may_lack_runs: bool,
}

impl Assembly {
    pub fn next_file(&self) -> FileId {
        FileId(self.first_id + self.files.len() as u32)
    }

    pub fn folders(&self) -> Folders<'_> {
        Folders { files: &self.files, keeps_files_apart: self.keeps_files_apart }
    }

    pub fn begin_group(&mut self, name: &str, diag: &mut Diagnostics) {
        self.end_group(diag);
        (self.fruitless_group, self.group_has_warning) = (Some(name.to_owned()), false);
    }

    fn end_group(&mut self, diag: &mut Diagnostics) {
        let Some(name) = self.fruitless_group.take() else { return };
        self.has_unknown |= !self.group_has_warning;
        let why = if self.group_has_warning {
            "no trace could be read from it"
        } else {
            "it holds no known trace"
        };
        self.refuse(&name, 0, why.to_owned(), diag);
    }

    pub fn add(&mut self, summary: FileSummary, stamps: Stamps) {
        self.files.push(summary);
        self.stamps.push(stamps);
        self.fruitless_group = None;
    }

    pub fn repeat(&mut self, name: &str, first_name: &str, diag: &mut Diagnostics) {
        self.repeats.push((name.to_owned(), first_name.to_owned()));
        let message = |other| format!("it is the same as {other}, and is counted once");
        diag.warn_of_file(name, 0, message(first_name), &message("another file"));
        self.fruitless_group = None;
    }

    pub fn refuse(&mut self, name: &str, line: u64, why: String, diag: &mut Diagnostics) {
        diag.warn_of_file(name, line, why, UNREADABLE);
        self.add(
            FileSummary { name: name.to_owned(), unreadable: true, ..Default::default() },
            Stamps::default(),
        );
    }

    pub fn warn(&mut self, name: &str, message: String, diag: &mut Diagnostics) {
        self.group_has_warning = true;
        diag.warn_of_file(name, 0, message.clone(), &message);
    }

    pub fn into_trace(
        mut self,
        mut runs: Vec<Run>,
        mut diag: Diagnostics,
    ) -> Result<Trace, LoadError> {
        self.end_group(&mut diag);
        runs.retain(|run| !diag.has_refused(run.origin.file));
        runs.iter_mut().for_each(Run::seal);
        recordings::join_logs(&mut runs, &self.folders());
        runs.iter_mut().for_each(|run| self.complete(run, &mut diag));
        runs.retain(|run| !diag.has_refused(run.origin.file));
        runs.order_by_key(|run| run.origin);
        if let Some(origin) = runs.get(limits::RUNS).map(|run| run.origin) {
            let limit = limits::RUNS;
            let why = format_args!(
                "with it there are more than {limit} runs, so those that begin in it or in later files are left out"
            );
            diag.refuse(origin, why);
            runs.retain(|run| run.origin.file < origin.file);
        }
        process::tell_apart(&mut runs, &self.folders());
        profiles::measure_growth(&mut runs, &self.folders());
        let warnings = diag.into_warnings(&mut self.files);
        if runs.is_empty() && (!self.may_lack_runs || self.files.iter().any(|it| it.unreadable)) {
            return Err(self.error(&warnings));
        }
        let data = Dataset {
            runs: Runs::Whole(runs),
            files: self.files,
            warnings,
            repeats: self.repeats,
            ..Dataset::default()
        };
        Ok(Trace { data, shared: None })
    }

    fn complete(&self, run: &mut Run, diag: &mut Diagnostics) {
        run.seal();
        import::interpret(run);
        wall_clock::anchor(run, &self.stamps);
        wall_clock::note_drift(run);
        if let Some(source) = run.first_rejected_event() {
            diag.warn(source, "an event with an impossible time or size was left out");
        }
        if run.has_too_many_names() {
            diag.refuse(run.origin, "it has too many or too long names");
        }
    }

    fn error(&self, warnings: &[Warning]) -> LoadError {
        let mut lines: Vec<_> =
            warnings.iter().take(REASONS_SHOWN).map(Warning::to_string).collect();
        if lines.is_empty() {
            lines.push(match self.files.first() {
                Some(file) => {
                    format!("{}: it starts like a trace, but has no whole record", file.name)
                }
                None => "no file was given".to_owned(),
            });
        }
        lines.extend(self.has_unknown.then(foreign::accepted));
        let kind = match self.files.iter().any(|file| file.unreadable) {
            false => LoadErrorKind::Incomplete,
            true if self.has_unknown => LoadErrorKind::UnknownFormat,
            true => LoadErrorKind::Unreadable,
        };
        let file = warnings.first().map(|it| &it.file).or(self.files.first().map(|it| &it.name));
        let line = warnings.first().and_then(|it| it.line);
        LoadError { kind, message: lines.join("\n"), file: file.cloned(), line }
    }
}

impl Assembly {
    /// Nothing has happened but that files were added.
    pub fn is_plain(&self) -> bool {
        self.fruitless_group.is_none() && !self.has_unknown
    }

    /// A file that the user named ends the group before it, which must then have nothing to report.
    pub fn can_append(&self, later: &Self, is_in_folder: bool) -> bool {
        self.next_file().0 == later.first_id && (is_in_folder || self.fruitless_group.is_none())
    }

    pub fn append(&mut self, later: Self, is_in_folder: bool) {
        self.group_has_warning &= is_in_folder;
        later.files.into_iter().zip(later.stamps).for_each(|(file, stamps)| self.add(file, stamps));
    }
}

/// The trace of runs that were recorded rather than read, completed as those of a load are.
pub(crate) fn assemble(
    runs: Vec<Run>,
    file: FileSummary,
    diag: Diagnostics,
) -> Result<Trace, LoadError> {
    let mut assembly = Assembly::default();
    assembly.add(file, Stamps::default());
    assembly.into_trace(runs, diag)
}
