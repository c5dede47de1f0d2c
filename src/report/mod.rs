//! The report: serde types that `docs/report.md` documents, and its tables.
//!
//! Times are milliseconds and sizes bytes. What the trace does not carry is absent.

pub(crate) mod allocations;
pub(crate) mod arenas;
pub(crate) mod cycles;
mod event_detail;
pub(crate) mod figures;
pub(crate) mod findings;
pub(crate) mod footprint;
pub(crate) mod free_lists;
pub(crate) mod heap;
pub(crate) mod leak;
pub(crate) mod mmu;
pub(crate) mod moment;
pub(crate) mod native;
mod options;
pub(crate) mod pauses;
pub(crate) mod phases;
pub(crate) mod plan;
pub(crate) mod requests;
mod run;
pub(crate) mod table;
#[cfg(test)]
mod tests;

use crate::model::{FileSummary, Warning};
pub use options::ReportOptions;
pub(crate) use run::{RunReport, TimeReport};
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

    /// The object that `gclens report --json` prints.
    pub fn to_json(&self) -> serde_json::Value {
        serde_json::from_slice(crate::base::json::to_compact(self).as_bytes()).expect("it is JSON")
    }
}
