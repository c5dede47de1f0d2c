//! Loading a trace, and what it held.

use super::checksums::Checksums;
use super::{Answer, Session};
use crate::analysis::Selection;
use crate::dataset::{Dataset, LeftOut};
use crate::import::FORMATS;
use crate::model::{FileSummary, Runtime, Warning};
use crate::report::RunReport;
use crate::share::PageView;
use serde::Serialize;

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub(super) struct FormatEntry {
    runtime: Runtime,
    title: &'static str,
    recording: &'static str,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub(super) struct Overview<'a> {
    files: &'a [FileSummary],
    warnings: &'a [Warning],
    runs: Vec<RunEntry<'a>>,
    /// For each file that gave something, which of the input files it came in.
    read_inputs: Vec<usize>,
    default_run: usize,
    /// What came with a link or a saved report.
    view: PageView,
    has_comparison: bool,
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
struct RunEntry<'a> {
    title: String,
    source: Option<String>,
    format: &'a str,
    file: Option<&'a str>,
    listed_pauses: usize,
    duration_ms: Option<f64>,
}

impl Session {
    pub(super) fn formats(&self, _: ()) -> Answer<Vec<FormatEntry>> {
        Ok(FORMATS
            .iter()
            .map(|it| FormatEntry { runtime: it.runtime, title: it.title, recording: it.recording })
            .collect())
    }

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
        self.checksums.last_mut().into_iter().for_each(|sums| sums.push(chunk));
        self.loader.push(chunk)
    }

    pub(super) fn keep_files_apart(&mut self, _: ()) -> Answer<()> {
        self.loader.keep_files_apart();
        Ok(())
    }

    pub(super) fn fail_file(&mut self, why: String) -> Answer<()> {
        self.loader.fail_file(why);
        Ok(())
    }

    /// Ends the load, and says what it held.
    pub(super) fn finish(&mut self, _: ()) -> Answer<Overview<'_>> {
        (self.trace, self.selected) = (std::mem::take(&mut self.loader).finish()?, None);

        let data = &self.trace.data;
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
        Ok(Overview {
            files: &data.files,
            warnings: &data.warnings,
            runs: (0..data.run_count()).map(|run| RunEntry::of(data, run)).collect(),
            read_inputs: read.filter_map(|file| Some(file.origin?.given_index)).collect(),
            default_run: self.trace.default_run(),
            view: self.trace.link_view(),
            has_comparison: self.trace.comparison().is_some(),
            reduced,
        })
    }
}

impl<'a> RunEntry<'a> {
    fn of(data: &'a Dataset, index: usize) -> Self {
        let run = &data.outlines()[index];
        let file = data.files.get(run.origin.file.0 as usize).filter(|_| !data.is_anonymous);
        Self {
            title: RunReport::heading_of(run).title(),
            source: run.process.source_name(),
            format: &run.format,
            file: file.map(|file| file.name.as_str()),
            listed_pauses: data.pause_count(index),
            duration_ms: run.clock.span.map(|span| span.length().millis()),
        }
    }
}
