//! The verdict: what each rule found, and the floors behind "Is it leaking?".

use super::leak::LeakReport;
use super::table::{Table, Unit, row};
use crate::base::json::if_known;
use crate::base::units;
use crate::model::TrackId;
use crate::report::plan::Plan;
use crate::report::table::{TableId, col};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
pub(crate) struct FindingSection {
    /// Every rule that applies to the run: the fired ones, worst first, then those that cannot
    /// tell, then the clear ones.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub findings: Vec<Finding>,
    /// What pauses were judged against: the user's goal, the logged one or the runtime's usual one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pause_goal_ms: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[serde(deserialize_with = "if_known")]
    pub leak: Option<LeakReport>,
    /// It follows from the findings, so a link does not carry it.
    #[serde(skip_serializing_if = "Option::is_none", skip_deserializing)]
    pub plan: Option<Plan>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sizing: Option<Sizing>,
}

/// How large the heap and the container should be.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
pub(crate) struct Sizing {
    pub live_bytes: i64,
    pub heap_bytes: i64,
    pub limit_bytes: i64,
    /// Sets that heap.
    pub flags: String,
    /// The sizes and the reasoning, in a line.
    pub message: String,
}

/// One rule's answer.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
pub(crate) struct Finding {
    /// The rule's id: `long-pause`.
    pub name: String,
    pub status: Status,
    /// Only a fired finding has one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub severity: Option<Severity>,
    /// What the rule looks for, in a few words.
    pub title: String,
    pub message: String,
    /// The figures of the message, unrounded.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub numbers: Vec<Number>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub start_ms: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub end_ms: Option<f64>,
    /// The event that shows it best.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[serde(deserialize_with = "if_known")]
    pub event: Option<EventId>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub line: Option<u64>,
    /// The file of that line, where the run has several. Private.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub file: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub next_step: Option<String>,
    /// Those of the next step, with their values.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub flags: Vec<String>,
    /// The next step asks for a larger heap, which sizing and the memory limit must then allow.
    #[serde(skip)]
    pub enlarges_heap: bool,
    /// What to record so that a rule which cannot tell could.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub needs: Option<String>,
    /// The fired finding that probably caused this one. That one is under no other.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub folded_under: Option<String>,
    /// The same, where this one is the more severe, and so stays in sight.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub caused_by: Option<String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Status {
    Fired,
    CannotTell,
    #[default]
    Clear,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Severity {
    Note,
    Warning,
    Error,
}

impl Severity {
    pub fn name(self) -> &'static str {
        match self {
            Self::Note => "note",
            Self::Warning => "warning",
            Self::Error => "error",
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename = "FindingNumber"))]
pub(crate) struct Number {
    /// Ends in its unit, as the report's fields do: `longest_ms`.
    pub name: String,
    pub value: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub(crate) struct EventId {
    pub track: TrackId,
    /// Among all the run's events of that track, from 0.
    pub index: usize,
}

impl FindingSection {
    /// The worst first.
    pub fn fired(&self) -> impl Iterator<Item = &Finding> {
        self.findings.iter().filter(|finding| finding.status == Status::Fired)
    }

    /// The fired findings that are under no other: the worst first, but each after its cause.
    pub fn causes(&self) -> Vec<&Finding> {
        let named = |name: &Option<String>| self.fired().find(|it| name.as_ref() == Some(&it.name));
        let mut causes: Vec<&Finding> = Vec::new();
        for finding in self.fired() {
            let shown = named(&finding.folded_under).unwrap_or(finding);
            for next in named(&shown.caused_by).into_iter().chain([shown]) {
                if causes.iter().all(|known| known.name != next.name) {
                    causes.push(next);
                }
            }
        }
        causes
    }

    pub fn consequences<'a>(&'a self, cause: &'a Finding) -> impl Iterator<Item = &'a Finding> {
        self.fired().filter(|finding| finding.folded_under.as_ref() == Some(&cause.name))
    }

    /// `1 error, 2 warnings`, or that nothing fired.
    pub fn tally(&self) -> String {
        let of_severity = |severity: Severity| {
            let count = self.fired().filter(|finding| finding.severity == Some(severity)).count();
            (count > 0).then(|| units::counted(count as u64, severity.name()))
        };
        let counts = [Severity::Error, Severity::Warning, Severity::Note].map(of_severity);
        let counts: Vec<_> = counts.into_iter().flatten().collect();
        if counts.is_empty() { "no findings".to_owned() } else { counts.join(", ") }
    }

    pub fn tables(&self) -> Vec<Table> {
        let columns = [
            col("Rule", Unit::Text),
            col("Answer", Unit::Text),
            col("Message", Unit::Text),
            col("From", Unit::Moment),
            col("To", Unit::Moment),
            col("Line", Unit::Ordinal),
            col("Next step", Unit::Text),
            col("Needs", Unit::Text),
            col("Folded under", Unit::Text),
            col("File", Unit::Text),
        ];
        let rows = self.findings.iter().map(|finding| {
            let answer = match finding.status {
                Status::Fired => finding.severity.map_or("fired", Severity::name),
                Status::CannotTell => "cannot tell",
                Status::Clear => "clear",
            };
            row![
                &finding.name,
                answer,
                &finding.message,
                finding.start_ms,
                finding.end_ms,
                finding.line,
                finding.next_step.as_ref(),
                finding.needs.as_ref(),
                finding.folded_under.as_ref(),
                finding.file.as_ref(),
            ]
        });
        let findings = Table::new(TableId::Findings, "Findings", &columns, rows);
        [findings].into_iter().chain(self.leak.as_ref().map(LeakReport::table)).collect()
    }
}
