//! The report: serde types that `docs/report.md` documents, and their renderings.
//!
//! Times are milliseconds and sizes bytes. What the trace does not carry is absent.

pub(crate) mod allocations;
pub(crate) mod arenas;
pub(crate) mod csv;
pub(crate) mod cycles;
mod event_detail;
pub(crate) mod findings;
pub(crate) mod footprint;
pub(crate) mod free_lists;
pub(crate) mod heap;
mod json;
pub(crate) mod leak;
pub(crate) mod mmu;
pub(crate) mod moment;
pub(crate) mod native;
mod options;
pub(crate) mod pauses;
pub(crate) mod phases;
mod run;
pub(crate) mod runtime_form;
mod summary;
pub(crate) mod table;
pub(crate) mod terminal;
#[cfg(test)]
mod tests;
mod verdict;

pub use options::ReportOptions;
pub(crate) use run::RunReport;

use crate::analysis::Selection;
use crate::trace::{FileSummary, Trace, Warning};
use serde::Serialize;

/// The figures of a trace. It serializes as the JSON report and displays as the readable summary.
#[derive(Clone, Debug, Serialize)]
pub struct Report {
    pub(crate) version: u32,
    pub(crate) warnings: Vec<Warning>,
    pub(crate) files: Vec<FileSummary>,
    pub(crate) runs: Vec<RunReport>,
}

impl Report {
    pub(crate) const VERSION: u32 = 1;

    pub(crate) fn of(trace: &Trace, options: &ReportOptions) -> Self {
        Self::of_selections(trace, options, &vec![options.selection.clone(); trace.runs.len()])
    }

    /// With a selection for each run, since one clock time is another moment in each.
    pub(crate) fn of_selections(
        trace: &Trace,
        options: &ReportOptions,
        selections: &[Selection],
    ) -> Self {
        let runs = selections.iter().enumerate().map(|(index, selection)| {
            trace.run_report(
                index,
                &ReportOptions { selection: selection.clone(), ..options.clone() },
            )
        });
        Self {
            version: Self::VERSION,
            warnings: trace.warnings.clone(),
            files: trace.files.clone(),
            runs: runs.collect(),
        }
    }

    /// Indented, with the fields in the order that they are declared in.
    pub(crate) fn to_json_text(&self) -> String {
        json::to_text(self)
    }

    /// The object that `gclens report --json` prints.
    pub fn to_json(&self) -> serde_json::Value {
        serde_json::to_value(self).expect("a report has only string keys")
    }
}
