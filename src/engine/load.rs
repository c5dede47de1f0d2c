//! Loading a trace, and what it held.

use super::checksums::Checksums;
use super::fleet::FleetView;
use super::{Answer, Session};
use crate::analysis::Selection;
use crate::dataset::{Dataset, LeftOut};
use crate::fleet::FleetReport;
use crate::load;
use crate::model::{FileSummary, Warning};
use crate::report::RunReport;
use crate::share::PageView;
use crate::trace::Trace;
use serde::Serialize;
use std::rc::Rc;

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub(super) struct Overview<'a> {
    files: &'a [FileSummary],
    warnings: &'a [Warning],
    pub runs: Vec<RunEntry<'a>>,
    /// For each file that gave something, which of the input files it came in.
    read_inputs: Vec<usize>,
    default_run: usize,
    /// What came with a link or a saved report.
    view: PageView,
    has_comparison: bool,
    fleet: Option<FleetView<'a>>,
    /// For each run of a report that was shortened for a link.
    reduced: Option<Vec<Reduction<'a>>>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
struct Reduction<'a> {
    /// What it keeps of each list that was shortened, the pauses first.
    left_out: Vec<String>,
    /// What the figures cover.
    selection: &'a Selection,
}

/// Enough to tell a run from the others.
#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub(super) struct RunEntry<'a> {
    /// Where it begins, which stays as a followed log grows and its number may not.
    key: String,
    /// The run itself or, in a followed log, the last restart after it.
    pub latest: usize,
    title: String,
    source: Option<String>,
    format: &'a str,
    file: Option<&'a str>,
    listed_pauses: usize,
    duration_ms: Option<f64>,
}

impl Session {
    pub(super) fn begin_file(&mut self, name: String) -> Answer<()> {
        self.checksums.push(Checksums::default());
        self.loader.begin_file(&name);
        Ok(())
    }

    pub(super) fn begin_folder(&mut self, name: String) -> Answer<()> {
        self.loader.begin_folder(&name);
        Ok(())
    }

    pub(super) fn begin_file_in_folder(&mut self, name: String) -> Answer<()> {
        self.checksums.push(Checksums::default());
        self.loader.begin_file_in_folder(&name);
        Ok(())
    }

    /// See [`crate::Loader::push`].
    pub fn push(&mut self, chunk: &[u8]) -> bool {
        if let Some(it) = self.following.as_mut().filter(|it| !it.logs.is_empty()) {
            self.checksums[it.file].push(chunk);
            it.follower.push(it.logs[it.file], chunk);
            return true;
        }
        self.checksums.last_mut().into_iter().for_each(|sums| sums.push(chunk));
        self.loader.push(chunk)
    }

    pub(super) fn keep_files_apart(&mut self, _: ()) -> Answer<()> {
        self.loader.keep_files_apart();
        Ok(())
    }

    /// Whether the files from here on are meant to be of requests.
    pub(super) fn expect_requests(&mut self, expects: bool) -> Answer<()> {
        self.loader.set_expects_requests(expects);
        Ok(())
    }

    pub(super) fn has_requests(&self, _: ()) -> Answer<bool> {
        Ok(self.has_requests)
    }

    pub(super) fn fail_file(&mut self, why: String) -> Answer<()> {
        self.loader.fail_file(why);
        Ok(())
    }

    /// Ends the load, and says what it held.
    pub(super) fn finish(&mut self, _: ()) -> Answer<Overview<'_>> {
        self.has_requests = self.loader.has_requests();
        let trace = std::mem::take(&mut self.loader).finish()?;
        Ok(self.show(trace))
    }

    /// A whole load of one text with this name, if it is a link.
    pub(super) fn open_link(
        &mut self,
        (name, text): (String, String),
    ) -> Answer<Option<Overview<'_>>> {
        Ok(load::open_link(&name, text.as_bytes()).transpose()?.map(|trace| self.show(trace)))
    }

    fn show(&mut self, trace: Trace) -> Overview<'_> {
        (self.trace, self.selected) = (trace, None);
        self.fleet = self.trace.fleet().map(Rc::new);
        let fleet = self.fleet.as_deref();
        Overview::of(&self.trace, fleet, self.trace.opening_run(fleet))
    }
}

impl<'a> Overview<'a> {
    pub fn of(trace: &'a Trace, fleet: Option<&'a FleetReport>, default_run: usize) -> Self {
        let data = &trace.data;
        let reduced = data.summary().map(|summary| {
            let reductions = summary.runs.iter().map(|run| Reduction {
                left_out: run
                    .left_out
                    .iter()
                    .chain(&summary.left_out)
                    .map(LeftOut::to_string)
                    .collect(),
                selection: &run.selection,
            });
            reductions.collect()
        });
        let read = data.files.iter().filter(|file| file.format.is_some() && !file.unreadable);
        Self {
            files: &data.files,
            warnings: &data.warnings,
            runs: (0..data.run_count()).map(|run| RunEntry::of(data, run)).collect(),
            read_inputs: read.filter_map(|file| Some(file.origin?.given_index)).collect(),
            default_run,
            view: trace.link_view(),
            has_comparison: trace.comparison().is_some(),
            fleet: fleet.map(FleetView::of),
            reduced,
        }
    }
}

impl<'a> RunEntry<'a> {
    fn of(data: &'a Dataset, index: usize) -> Self {
        let run = &data.outlines()[index];
        let file = data.files.get(run.origin.file.0 as usize).filter(|_| !data.is_anonymous);
        Self {
            key: format!(
                "{} {}",
                file.and_then(|it| it.origin).map_or(0, |it| it.given_index),
                run.origin.offset
            ),
            latest: index,
            title: RunReport::heading_of(run).title(),
            source: run.process.source_name(),
            format: &run.format,
            file: file.map(|file| file.name.as_str()),
            listed_pauses: data.pause_count(index),
            duration_ms: run.clock.span.map(|span| span.length().millis()),
        }
    }
}
