//! The result of a load.

use crate::model::Run;
use crate::report::{Report, ReportOptions};
use crate::units;
use serde::{Deserialize, Serialize};
use std::fmt;

/// The runs that some files held.
#[derive(Clone, Debug, Default)]
pub struct Trace {
    pub(crate) runs: Vec<Run>,
    /// At the index of each `FileId`.
    pub(crate) files: Vec<FileSummary>,
    pub(crate) warnings: Vec<Warning>,
}

impl Trace {
    /// The figures of every run.
    pub fn report(&self, options: &ReportOptions) -> Report {
        Report::of(self, options)
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct FileSummary {
    pub name: String,
    /// Absent when the file is no trace.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub format: Option<String>,
    pub lines: u64,
    pub understood_lines: u64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Warning {
    pub file: String,
    /// Where it first occurred. Absent when it is about the whole file.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub line: Option<u64>,
    pub message: String,
    /// How often it occurred in the file.
    pub count: u64,
}

impl fmt::Display for Warning {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}", self.file)?;
        if let Some(line) = self.line {
            write!(out, ":{line}")?;
        }
        write!(out, ": {}", self.message)?;
        if self.count > 1 {
            write!(out, " ({} times)", units::count(self.count))?;
        }
        Ok(())
    }
}
