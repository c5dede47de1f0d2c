//! Loads logs that are still being written.

use super::assemble::merge;
use super::{LoadError, Loader};
use crate::dataset::Dataset;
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
        self.file_count += 1;
    }

    pub fn push(&mut self, log: usize, chunk: &[u8]) {
        if let Some(log) = self.logs.get_mut(log) {
            log.loader.push(chunk);
            log.latest = None;
        }
    }

    /// A log that holds nothing yet is left out, unless all do.
    pub fn snapshot(&mut self) -> Result<Trace, LoadError> {
        let (mut parts, errors): (Vec<_>, Vec<_>) =
            self.logs.iter_mut().map(Log::snapshot).partition(Result::is_ok);
        if parts.iter().flatten().all(|part| part.run_count() == 0) {
            return errors
                .into_iter()
                .find_map(Result::err)
                .map_or_else(|| Loader::new().finish(), Err);
        }
        let data = match parts.len() {
            1 => parts.remove(0)?,
            _ => merge(parts.into_iter().flatten().collect()),
        };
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
