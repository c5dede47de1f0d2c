//! What the pointer is on: a tooltip with exact values, and what a click there selects.

use super::canvas::Rect;
use super::style::{Color, Style};
use crate::base::units;
use crate::model::{Run, TrackId};
use crate::report::pauses::EventReport;
use serde::Serialize;

#[derive(Debug, Default, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub(crate) struct Tip {
    pub title: String,
    pub color: Option<Color>,
    /// Each a label and its value.
    pub rows: Vec<(String, String)>,
    /// Shown below in a fixed-width font: the frames of a stack.
    pub lines: Vec<String>,
    /// The mark to outline.
    pub mark: Option<Rect>,
    /// The moment that other charts put their crosshair on.
    pub moment_ms: Option<f64>,
    pub target: Option<Target>,
}

#[derive(Debug, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub(crate) enum Target {
    Event {
        track: TrackId,
        index: usize,
    },
    Durations {
        from_ms: f64,
        to_ms: f64,
    },
    Window {
        window_ms: f64,
    },
    /// Whatever the chart numbers: a snapshot, a bar, a frame.
    Item(usize),
}

impl Tip {
    pub fn new(title: impl Into<String>) -> Self {
        Self { title: title.into(), ..Self::default() }
    }

    /// Adds a row, unless its value is absent.
    pub fn row(mut self, label: &str, value: impl Into<Option<String>>) -> Self {
        self.rows.extend(value.into().map(|value| (label.to_owned(), value)));
        self
    }

    pub fn colored(self, color: Color) -> Self {
        Self { color: Some(color), ..self }
    }

    pub fn selecting(self, target: Target) -> Self {
        Self { target: Some(target), ..self }
    }

    pub fn of_event(run: &Run, track: TrackId, index: usize, style: &Style) -> Self {
        let event = EventReport::of(run, track, index);
        let size = |bytes: Option<i64>| bytes.map(|bytes| units::bytes(bytes as f64));
        let occupancy = match (size(event.before_bytes), size(event.after_bytes)) {
            (Some(before), Some(after)) => Some(format!("{before} → {after}")),
            (before, after) => before.map(|size| size + " before").or(after),
        };
        let remarks = (!event.remarks.is_empty()).then(|| event.remarks.join(", "));
        let duration = (track != TrackId::Notices).then(|| exact_millis(event.duration_ms));
        Self { moment_ms: event.start_ms, ..Self::new(event.kind) }
            .row("Duration", duration)
            .row("Start", event.start_ms.map(|start| exact_moment(start, style)))
            .row("Cause", event.cause)
            .row("Remarks", remarks)
            .row("Heap", occupancy)
            .row("File", event.file)
            .row("Line", event.line.map(units::count))
            .selecting(Target::Event { track, index })
    }
}

/// To the microsecond, or the nanosecond below one.
pub(super) fn exact_millis(ms: f64) -> String {
    if ms > 0.0 && ms < 0.001 { units::duration(ms) } else { format!("{ms:.3} ms") }
}

pub(super) fn exact_moment(ms: f64, style: &Style) -> String {
    style.clock.moment(ms)
}
