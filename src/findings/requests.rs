//! The rule on whether GC made requests slow.

use super::answer::{cannot_tell, clear, warning_if};
use super::context::RuleContext;
use super::recording;
use crate::report::findings::{Finding, Status};
use crate::report::requests::Doubt;

/// It has no step of its own: the findings about the pauses have those.
pub(super) fn slow_requests(cx: &RuleContext<'_>) -> Option<Finding> {
    let report = cx.figures.requests.as_ref()?;
    let message = report.message.clone();
    if let Some(in_gc @ 1..) = report.slow_in_gc() {
        let severity = Some(warning_if(report.is_gc_a_cause()));
        let finding = Finding { status: Status::Fired, severity, message, ..Finding::default() };
        let event = report.slowest.iter().find_map(|request| request.event);
        let finding =
            event.into_iter().fold(finding, |it, event| it.at(cx.run, event.track, event.index));
        return Some(finding.number("count", in_gc as f64).titled("Requests stopped by GC"));
    }
    let Some(doubt) = report.doubt else { return Some(clear(message)) };
    let needs = match doubt {
        Doubt::OpenReading => "What the times mark, and the unit",
        Doubt::NoWallClock => "The time at which the process started",
        Doubt::UnlistedPauses => recording::detail_flag(cx),
        Doubt::NoOverlap | Doubt::PartOverlap | Doubt::ClockOffset => {
            "A shift of the requests' times"
        }
        Doubt::EmptyRange => "A wider range",
        Doubt::EndsInPauses => "The requests of this process alone, by its clock",
        Doubt::CoarseStamps => {
            "Times with milliseconds, such as nginx's $msec or k6's timeFormat=unix_milli"
        }
    };
    Some(cannot_tell(message, needs))
}
