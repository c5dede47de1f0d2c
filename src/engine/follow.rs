//! Logs that are still being written.

use super::checksums::Checksums;
use super::load::Overview;
use super::{Answer, Session};
use crate::fleet::FleetReport;
use crate::load::{Follower, LoadErrorKind};
use crate::model::Run;
use crate::trace::Trace;
use serde::Deserialize;
use std::rc::Rc;

#[derive(Default)]
pub(super) struct Following {
    pub follower: Follower,
    /// For each file, the log that it belongs to.
    pub logs: Vec<usize>,
    /// The one that takes the next bytes.
    pub file: usize,
    /// Takes the place of the trace on screen only with a selection, so that no chart is without one.
    pub next: Option<(Trace, Option<Rc<FleetReport>>)>,
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub(crate) struct FollowedFile {
    /// Among the files of all logs, which begin in this order.
    index: usize,
    log: usize,
    name: String,
    requests: bool,
}

impl Session {
    /// What is pushed from now on is more of this file.
    pub(super) fn resume_file(&mut self, file: FollowedFile) -> Answer<()> {
        let following = self.following.get_or_insert_default();
        if file.index >= following.logs.len() {
            following.follower.begin_file(file.log, &file.name, file.requests);
            following.logs.push(file.log);
            self.checksums.push(Checksums::default());
        }
        following.file = file.index.min(following.logs.len() - 1);
        Ok(())
    }

    /// What the logs hold now. Absent while they hold no record, unless no more will come.
    pub(super) fn catch_up(&mut self, has_ended: bool) -> Answer<Option<Overview<'_>>> {
        let Following { follower, logs, next, .. } = self.following.get_or_insert_default();
        if has_ended {
            follower.end();
        }
        let trace = match follower.snapshot() {
            Err(error) if error.kind() == LoadErrorKind::Incomplete && !has_ended => {
                return Ok(None);
            }
            outcome => outcome?,
        };
        let fleet = trace.fleet().map(Rc::new);
        let (trace, fleet) = next.insert((trace, fleet));
        let first = trace.opening_run(fleet.as_deref());
        let latest = latest_restarts(trace, logs);
        let run = if fleet.is_some() { first } else { latest.get(first).copied().unwrap_or(first) };
        let mut overview = Overview::of(trace, fleet.as_deref(), run);
        for (entry, latest) in overview.runs.iter_mut().zip(latest) {
            entry.latest = latest;
        }
        Ok(Some(overview))
    }
}

/// For each run, the last process that took its place in its log, or else the run itself.
fn latest_restarts(trace: &Trace, logs: &[usize]) -> Vec<usize> {
    let runs = trace.data.outlines();
    let log_of =
        |run: &Run| logs.get(trace.data.files.get(run.origin.file.0 as usize)?.origin?.given_index);
    let follows = |old: &Run, new: &Run| {
        (log_of(old), &old.format, &old.process.host)
            == (log_of(new), &new.format, &new.process.host)
            && (new.process.thread.is_none() || new.process.pid != old.process.pid)
    };
    let mut latest = vec![0; runs.len()];
    for old in (0..runs.len()).rev() {
        let next = (old + 1..runs.len()).find(|&new| follows(&runs[old], &runs[new]));
        latest[old] = next.map_or(old, |new| latest[new]);
    }
    latest
}
