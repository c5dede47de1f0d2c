//! The runs of a load with their files, and the reports that follow from them.

mod summary;

use crate::analysis::{Selection, View};
use crate::findings::footprint::Partners;
use crate::findings::{self, footprint};
use crate::model::requests::RequestLog;
use crate::model::{FileSummary, Run, Warning};
use crate::report::requests::RequestReport;
use crate::report::{Report, ReportOptions, RunReport};
pub(crate) use summary::{LeftOut, RunSummary, Summary};

#[derive(Clone, Debug, Default)]
pub(crate) struct Dataset {
    pub runs: Runs,
    /// At the index of each `FileId`.
    pub files: Vec<FileSummary>,
    pub warnings: Vec<Warning>,
    /// One item for each file of requests that was opened beside the trace.
    pub requests: Vec<RequestLog>,
    /// Each file that was not read since an earlier one held the same, with that one.
    pub repeats: Vec<(String, String)>,
    /// It was shared without what is private, so its files go by numbers.
    pub is_anonymous: bool,
}

#[derive(Clone, Debug)]
pub(crate) enum Runs {
    Whole(Vec<Run>),
    Summarized(Summary),
}

impl Default for Runs {
    fn default() -> Self {
        Self::Whole(Vec::new())
    }
}

/// What was asked of a summary that only the rows can answer.
#[derive(Debug, thiserror::Error)]
#[error(
    "{0} needs every row, and this report was shortened for a link; use the trace itself, or a saved HTML report of it"
)]
pub(crate) struct NeedsRows(pub &'static str);

impl Dataset {
    /// The runs, to compute `what` from.
    pub fn rows(&self, what: &'static str) -> Result<&[Run], NeedsRows> {
        match &self.runs {
            Runs::Whole(runs) => Ok(runs),
            Runs::Summarized(_) => Err(NeedsRows(what)),
        }
    }

    pub fn rows_mut(&mut self, what: &'static str) -> Result<&mut [Run], NeedsRows> {
        match &mut self.runs {
            Runs::Whole(runs) => Ok(runs),
            Runs::Summarized(_) => Err(NeedsRows(what)),
        }
    }

    pub fn whole(&self) -> Option<&[Run]> {
        self.rows("").ok()
    }

    pub fn summary(&self) -> Option<&Summary> {
        match &self.runs {
            Runs::Whole(_) => None,
            Runs::Summarized(summary) => Some(summary),
        }
    }

    pub fn run_summary(&self, run: usize) -> Option<&RunSummary> {
        self.summary()?.runs.get(run)
    }

    /// Each run as far as it can be named and drawn. Figures come from `rows` or `run_report`.
    pub fn outlines(&self) -> &[Run] {
        match &self.runs {
            Runs::Whole(runs) => runs,
            Runs::Summarized(summary) => &summary.outlines,
        }
    }

    /// Has `interpret` give the runs' words their meaning.
    pub fn interpret(&mut self, interpret: fn(&mut Run)) {
        match &mut self.runs {
            Runs::Whole(runs) => runs.iter_mut().for_each(interpret),
            Runs::Summarized(Summary { runs, outlines, .. }) => {
                for (summary, outline) in runs.iter_mut().zip(outlines) {
                    outline.metadata.settings = std::mem::take(&mut summary.report.settings);
                    interpret(outline);
                    summary.report.settings = std::mem::take(&mut outline.metadata.settings);
                }
            }
        }
    }

    pub fn run_count(&self) -> usize {
        self.outlines().len()
    }

    pub fn pause_count(&self, run: usize) -> usize {
        let counted = self.run_summary(run).and_then(|it| it.report.pauses.pauses.as_ref()?.count);
        counted.map_or(self.outlines()[run].pauses().len(), |count| count as usize)
    }

    /// Some findings weigh a run against the others of its process.
    pub fn partners(&self) -> Partners {
        Partners::of(self.whole().unwrap_or_default())
    }

    pub fn run_report(&self, run: usize, options: &ReportOptions) -> RunReport {
        self.run_report_among(&self.partners(), run, options)
    }

    /// For a caller that reports on many runs, and so finds the partners once.
    pub fn run_report_among(
        &self,
        partners: &Partners,
        run: usize,
        options: &ReportOptions,
    ) -> RunReport {
        self.run_report_beside(&self.requests, partners, run, options)
    }

    pub fn run_report_beside(
        &self,
        requests: &[RequestLog],
        partners: &Partners,
        run: usize,
        options: &ReportOptions,
    ) -> RunReport {
        let runs = match &self.runs {
            Runs::Whole(runs) => runs,
            Runs::Summarized(Summary { runs, left_out, .. }) => {
                return runs[run].answer(&options.selection, &options.mmu_windows_ms, left_out);
            }
        };
        let view = View::new(&runs[run], &options.selection);
        let requests = RequestReport::of(&view, requests, &options.requests);
        let figures = RunReport { requests, ..RunReport::of_view(&view, options) };
        let process = footprint::Inputs::of(runs, partners, run);
        let findings = findings::diagnose(runs, &view, &figures, process.as_ref(), options);
        let footprint = process.map(|inputs| footprint::of(&inputs, options));
        RunReport { findings, footprint, ..figures }
    }

    /// With a selection for each run, since one clock time is another moment in each.
    pub fn report(&self, options: &ReportOptions, selections: &[Selection]) -> Report {
        let partners = self.partners();
        let runs = selections.iter().enumerate().map(|(run, selection)| {
            self.run_report_among(
                &partners,
                run,
                &ReportOptions { selection: selection.clone(), ..options.clone() },
            )
        });
        Report {
            version: Report::VERSION,
            warnings: self.warnings.clone(),
            files: self.files.clone(),
            runs: runs.collect(),
        }
    }
}
