//! The outcomes of a check as text, JSON or JUnit XML.

use super::Status;
use crate::base::json;
use crate::render::terminal::plain;
use quick_xml::escape::escape;
use serde::Serialize;

#[derive(Serialize)]
pub(crate) struct Check {
    version: u32,
    /// The worst of the results.
    pub status: Status,
    results: Vec<BudgetResult>,
}

#[derive(Serialize)]
pub(crate) struct BudgetResult {
    /// As it was typed.
    pub budget: String,
    /// Absent when the trace has one run.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub run: Option<String>,
    pub status: Status,
    pub message: String,
}

impl BudgetResult {
    fn name(&self) -> String {
        self.run.iter().fold(self.budget.clone(), |budget, run| format!("{budget} [{run}]"))
    }
}

impl Check {
    pub fn of(results: Vec<BudgetResult>) -> Self {
        let status = results.iter().map(|result| result.status).fold(Status::Met, Status::max);
        Self { version: crate::report::Report::VERSION, status, results }
    }

    pub fn to_text(&self) -> String {
        let line = |it: &BudgetResult| {
            plain(&format!("{:7} {}: {}", it.status.word(), it.name(), it.message)) + "\n"
        };
        self.results.iter().map(line).collect()
    }

    pub fn to_json(&self) -> String {
        json::to_text(self)
    }

    pub fn to_junit(&self) -> String {
        let count = |status| self.results.iter().filter(|result| result.status == status).count();
        let [failures, errors, skipped] =
            [Status::Missed, Status::Unknown, Status::Skipped].map(count);
        // XML has no way to write these two.
        let text = |text: &str| {
            escape(plain(text).replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}")).into_owned()
        };
        let case = |result: &BudgetResult| {
            let message = text(&result.message);
            let body = match result.status {
                Status::Met => format!("<system-out>{message}</system-out>"),
                Status::Missed => format!("<failure message=\"{message}\"/>"),
                Status::Unknown => format!("<error message=\"{message}\"/>"),
                Status::Skipped => format!("<skipped message=\"{message}\"/>"),
            };
            format!(
                "  <testcase classname=\"gclens\" name=\"{}\">{body}</testcase>\n",
                text(&result.name())
            )
        };
        format!(
            "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuite name=\"gclens check\" tests=\"{}\" \
             failures=\"{failures}\" errors=\"{errors}\" skipped=\"{skipped}\">\n{}</testsuite>\n",
            self.results.len(),
            self.results.iter().map(case).collect::<String>()
        )
    }
}
