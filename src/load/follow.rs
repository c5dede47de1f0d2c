//! Loads logs that are still being written.

use super::assemble::merge;
use super::{LoadError, LoadErrorKind, Loader};
use crate::dataset::Dataset;
use crate::model::Warning;
use crate::trace::Trace;

/// A loader reads one file at a time, so each log has its own. A log's files come one after another.
#[derive(Default)]
pub(crate) struct Follower {
    logs: Vec<Log>,
    file_count: usize,
}

#[derive(Default)]
struct Log {
    loader: Loader,
    /// For each of its files, the position among those of all logs.
    positions: Vec<usize>,
    /// Kept until the log grows.
    latest: Option<Result<Dataset, LoadError>>,
}

impl Follower {
    /// Ends the log's current file, and starts its next. Logs are numbered from 0.
    pub fn begin_file(&mut self, log: usize, name: &str, is_of_requests: bool) {
        self.logs.resize_with(self.logs.len().max(log + 1), Log::default);
        let log = &mut self.logs[log];
        if is_of_requests {
            log.loader.expect_requests();
        }
        log.loader.begin_file(name);
        log.positions.push(self.file_count);
        log.latest = None;
        self.file_count += 1;
    }

    pub fn push(&mut self, log: usize, chunk: &[u8]) {
        if let Some(log) = self.logs.get_mut(log) {
            log.loader.push(chunk);
            log.latest = None;
        }
    }

    /// No more will come, so a last line counts without its end.
    pub fn end(&mut self) {
        for log in &mut self.logs {
            log.loader.end_file();
            log.latest = None;
        }
    }

    /// A log that holds nothing yet is left out, and one that cannot be read is a warning, unless no log has a run.
    pub fn snapshot(&mut self) -> Result<Trace, LoadError> {
        let (mut parts, mut errors) = (Vec::new(), Vec::new());
        for log in &mut self.logs {
            log.snapshot().map_or_else(|error| errors.push(error), |part| parts.push(part));
        }
        if parts.iter().all(|part| part.run_count() == 0) {
            // While one log may yet give a run, another's fault can wait.
            let first = errors.into_iter().min_by_key(|it| it.kind != LoadErrorKind::Incomplete);
            return first.map_or_else(|| Loader::new().finish(), Err);
        }
        let mut data = if parts.len() == 1 { parts.remove(0) } else { merge(parts) };
        let faults = errors.into_iter().filter(|it| it.kind != LoadErrorKind::Incomplete);
        data.warnings.extend(faults.map(LoadError::into_warning));
        Ok(Trace { data, shared: None })
    }
}

impl Log {
    fn snapshot(&mut self) -> Result<Dataset, LoadError> {
        let take = || {
            let mut data = self.loader.files_so_far().finish_with_or_without_runs()?.data;
            for origin in data.files.iter_mut().filter_map(|file| file.origin.as_mut()) {
                origin.given_index = self.positions[origin.given_index];
            }
            Ok(data)
        };
        self.latest.get_or_insert_with(take).clone()
    }
}

impl LoadError {
    fn into_warning(self) -> Warning {
        let (file, reason) =
            (self.file.unwrap_or_default(), self.message.lines().next().unwrap_or_default());
        let after_place = reason.strip_prefix(&file).and_then(|rest| rest.split_once(": "));
        let message = after_place.map_or(reason, |it| it.1).to_owned();
        Warning { file, line: self.line, message, count: 1, public_message: None }
    }
}
