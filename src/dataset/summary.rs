//! What a link holds of a trace that was too long for it.

use crate::analysis::Selection;
use crate::base::units;
use crate::model::{Note, Run, Topic};
use crate::report::plan::Plan;
use crate::report::{ReportOptions, RunReport};
use serde::{Deserialize, Serialize};
use std::fmt;

#[derive(Clone, Debug)]
pub(crate) struct Summary {
    pub runs: Vec<RunSummary>,
    /// For each run, the few rows that its timeline draws.
    pub outlines: Vec<Run>,
    /// What is missing beside the parts of each run: other runs, and warnings.
    pub left_out: Vec<LeftOut>,
}

/// The figures of a run whose rows are gone.
#[derive(Clone, Debug)]
pub(crate) struct RunSummary {
    pub report: RunReport,
    /// What the figures cover.
    pub selection: Selection,
    pub left_out: Vec<LeftOut>,
}

/// A list that was shortened.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct LeftOut {
    /// A plural noun.
    pub what: String,
    pub kept: u64,
    pub of: u64,
}

impl fmt::Display for LeftOut {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.kept {
            0 => write!(out, "no {}", self.what),
            kept => {
                write!(out, "{} of {} {}", units::count(kept), units::count(self.of), self.what)
            }
        }
    }
}

impl RunSummary {
    /// The report as it can answer `windows_ms`, with notes on what it cannot answer or has lost.
    pub(super) fn answer(
        &self,
        selection: &Selection,
        windows_ms: &[f64],
        also: &[LeftOut],
    ) -> RunReport {
        let mut report = self.report.clone();
        report.findings.plan = Plan::of(&report.findings);
        let held =
            |&ms: &f64| self.report.mmu.mmu.iter().find(|point| point.window_ms == ms).cloned();
        if windows_ms != ReportOptions::new().mmu_windows_ms {
            report.mmu.mmu = windows_ms.iter().filter_map(held).collect();
        }
        let mut text = "This report was shortened for a link. Its figures come from the whole \
                        trace; its curves are rounded for drawing."
            .to_owned();
        let lost: Vec<_> = also.iter().chain(&self.left_out).map(LeftOut::to_string).collect();
        if !lost.is_empty() {
            text += &format!(" It keeps {}.", lost.join(", "));
        }
        if *selection != Selection::default() && *selection != self.selection {
            text += " No other range or filter applies to it.";
        }
        report.notes.insert(0, Note::new(Topic::Run, text));
        report
    }
}
