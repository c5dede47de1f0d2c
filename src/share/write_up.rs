//! What the user adds to a report: a title, and notes on moments and ranges.

use super::PageView;
use crate::base::order::Order;
use crate::base::text::shortened;
use crate::compare::{Comparison, ComparisonReport};
use crate::report::Report;
use serde::{Deserialize, Serialize};

/// The page's fields have the same limits.
const TITLE_CHARACTERS: usize = 120;
const NOTE_CHARACTERS: usize = 500;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub(crate) struct Annotation {
    /// From 0.
    pub run: usize,
    /// The two are equal for a moment.
    pub from_ms: f64,
    pub to_ms: f64,
    pub text: String,
}

/// Absent when it is blank.
pub(crate) fn title(text: &str) -> Option<String> {
    Some(shortened(text.trim(), TITLE_CHARACTERS)).filter(|it| !it.is_empty())
}

impl Annotation {
    /// `RUN,FROM,TO,TEXT`, with the run from 1, and no `TO` for a moment.
    pub(super) fn parse(value: &str) -> Option<Self> {
        let mut parts = value.splitn(4, ',');
        let run = (parts.next()?.parse::<u32>().ok()? as usize).checked_sub(1)?;
        let moment = |text: &str| text.parse().ok().filter(|ms: &f64| ms.abs() <= 1e15);
        let from_ms = moment(parts.next()?)?;
        let to_ms = moment(parts.next()?).unwrap_or(from_ms).max(from_ms);
        Some(Self { run, from_ms, to_ms, text: shortened(parts.next()?, NOTE_CHARACTERS) })
    }

    pub(super) fn format(&self) -> String {
        let to = if self.to_ms > self.from_ms { self.to_ms.to_string() } else { String::new() };
        format!("{},{},{to},{}", self.run.saturating_add(1), self.from_ms, self.text)
    }
}

impl PageView {
    /// In order of time.
    pub fn notes_of(&self, run: usize) -> Vec<&Annotation> {
        let mut notes: Vec<_> = self.notes.iter().filter(|note| note.run == run).collect();
        notes.order_by(|a, b| a.from_ms.total_cmp(&b.from_ms));
        notes
    }

    /// Gives up choices, the longest first, then the last notes, then the end of the title, until
    /// its parameters take no more than `room`.
    pub(super) fn fit(&mut self, room: usize) {
        while self.format().len() > room {
            let longest = self.choices.iter().max_by_key(|(_, value)| value.len());
            if let Some(name) = longest.map(|(name, _)| name.clone()) {
                self.choices.remove(&name);
            } else if self.notes.pop().is_none() {
                let Some(title) = self.title.take() else { return };
                let length = title.chars().count();
                self.title = (length > 8).then(|| shortened(&title, length / 2));
            }
        }
    }
}

/// A report as JSON, with what stood beside it.
#[derive(Serialize)]
pub(crate) struct WriteUp<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    title: Option<&'a str>,
    #[serde(flatten)]
    report: Report,
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    notes: &'a [Annotation],
    #[serde(skip_serializing_if = "Option::is_none")]
    comparison: Option<ComparisonReport>,
}

impl<'a> WriteUp<'a> {
    pub fn new(report: Report, view: &'a PageView, comparison: Option<&Comparison>) -> Self {
        let comparison = comparison.map(|it| it.clone().named(view.run_names()).report());
        Self { title: view.title.as_deref(), report, notes: &view.notes, comparison }
    }
}
