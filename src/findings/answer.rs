//! How a rule puts its answer together.

use super::advice::Advice;
use crate::base::{Interval, Nanos, units};
use crate::model::{Run, TrackId};
use crate::report::findings::{EventId, Finding, Number, Severity, Status};

pub(super) fn fired(severity: Severity, message: String, advice: impl Into<Advice>) -> Finding {
    let Advice { text, flags, enlarges_heap } = advice.into();
    let (severity, next_step) = (Some(severity), Some(text));
    Finding {
        status: Status::Fired,
        severity,
        message,
        next_step,
        flags,
        enlarges_heap,
        ..Finding::default()
    }
}

pub(super) fn clear(message: impl Into<String>) -> Finding {
    Finding { status: Status::Clear, message: message.into(), ..Finding::default() }
}

pub(super) fn cannot_tell(message: impl Into<String>, needs: &str) -> Finding {
    let (message, needs) = (message.into(), Some(needs.to_owned()));
    Finding { status: Status::CannotTell, message, needs, ..Finding::default() }
}

pub(super) fn warning_if(is_serious: bool) -> Severity {
    if is_serious { Severity::Warning } else { Severity::Note }
}

pub(super) fn error_if(is_grave: bool) -> Severity {
    if is_grave { Severity::Error } else { Severity::Warning }
}

pub(super) fn time(length: Nanos) -> String {
    units::duration(length.millis())
}

pub(super) fn size(bytes: i64) -> String {
    units::bytes(bytes as f64)
}

pub(super) fn times(count: u64) -> String {
    if count == 1 { "once".to_owned() } else { units::counted(count, "time") }
}

/// Zero when there is no whole.
pub(super) fn share(part: i64, whole: i64) -> f64 {
    if whole > 0 { part as f64 / whole as f64 } else { 0.0 }
}

impl Finding {
    pub(super) fn number(mut self, name: &str, value: f64) -> Self {
        self.numbers.push(Number { name: name.to_owned(), value });
        self
    }

    /// In place of the rule's title, where that does not fit the runtime.
    pub(super) fn titled(self, title: &str) -> Self {
        Self { title: title.to_owned(), ..self }
    }

    /// Widens the finding's time to hold `interval`.
    pub(super) fn during(mut self, interval: Option<Interval>) -> Self {
        if let Some(Interval { start, end }) = interval {
            self.start_ms = Some(start.millis().min(self.start_ms.unwrap_or(f64::MAX)));
            self.end_ms = Some(end.millis().max(self.end_ms.unwrap_or(f64::MIN)));
        }
        self
    }

    /// Points at the event that shows it best.
    pub(super) fn at(self, run: &Run, track: TrackId, index: usize) -> Self {
        let source = run.track(track).source(index);
        let line = Some(source.line).filter(|&line| line > 0);
        let file = line.and(run.file_names.get(&source.file)).cloned();
        Self { event: Some(EventId { track, index }), line, file, ..self }
            .during(interval_of(run, track, index, index))
    }
}

/// From the start of one row to the end of another.
pub(super) fn interval_of(run: &Run, id: TrackId, first: usize, last: usize) -> Option<Interval> {
    Some(Interval { start: run.track(id).start(first)?, end: run.track(id).end(last)? })
}
