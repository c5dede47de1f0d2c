//! The answer about requests, and how their files were read, in words.

use super::{Doubt, RequestReport};
use crate::analysis::View;
use crate::analysis::requests::offset::Agreement;
use crate::analysis::requests::{RequestOptions, Requests};
use crate::base::units::{self, MomentFormat};
use crate::base::{Interval, WallClock};
use crate::model::Run;
use crate::model::requests::{RequestLog, StampAt};

pub(super) const NO_WALL_CLOCK: &str = "The trace has no times of day, so the requests cannot be set \
    beside it. Give the time at which the process started.";

/// What the file leaves open, if anything.
pub(super) fn question(log: &RequestLog, options: &RequestOptions) -> Option<String> {
    let unit =
        format!("the unit of {}", log.layout.duration_field.as_deref().unwrap_or("its durations"));
    let stamp = "whether its times mark the start or the end of a request";
    let open = match options.reading(log) {
        (Some(_), Some(_)) => return None,
        (None, Some(_)) => stamp.to_owned(),
        (Some(_), None) => unit,
        (None, None) => format!("{stamp}, nor {unit}"),
    };
    Some(format!("The file of requests does not say {open}."))
}

pub(super) fn reading(run: &Run, log: &RequestLog, options: &RequestOptions) -> String {
    let (layout, (stamp_at, unit)) = (&log.layout, options.reading(log));
    let run_zone = run.clock.wall.map(|wall| wall.utc_offset_minutes);
    let parts = [
        stamp_at.map(|at| match at {
            _ if layout.duration_field.is_none() => "each has a start and an end".to_owned(),
            StampAt::Start => "a time marks the start".to_owned(),
            StampAt::End => "a time marks the end".to_owned(),
        }),
        layout
            .duration_field
            .as_ref()
            .zip(unit)
            .map(|(field, unit)| format!("{field} is the duration in {}", unit.name())),
        match (layout.lacks_zone, run_zone) {
            (true, _) => {
                Some("the times name no zone and are taken to be in the trace's".to_owned())
            }
            (false, Some(None)) => {
                Some("the trace names no zone and is taken to be in UTC".to_owned())
            }
            _ => None,
        },
        options
            .shift_ms
            .filter(|&ms| ms != 0.0)
            .map(|ms| format!("the times are moved {}", direction(ms))),
    ];
    let parts: String = parts.into_iter().flatten().map(|part| format!("; {part}")).collect();
    format!("{} read as {}{parts}.", units::counted(log.len() as u64, "request"), layout.title)
}

pub(super) fn left_out(count: usize) -> String {
    format!(
        "Left out, since the trace does not cover their time: {}.",
        units::counted(count as u64, "request")
    )
}

fn direction(shift_ms: f64) -> String {
    format!(
        "{} {}",
        units::duration(shift_ms.abs()),
        if shift_ms < 0.0 { "earlier" } else { "later" }
    )
}

pub(super) fn answer(
    report: &RequestReport,
    view: &View<'_>,
    requests: &Requests<'_>,
    agreement: Agreement,
) -> String {
    let slow = units::counted(report.slow_count.unwrap_or(0), "slow request");
    let fit = report.suggested_shift_ms.map(|ms| match ms {
        0.0 => " The requests would fit without the shift.".to_owned(),
        _ => format!(" The requests would fit if their times were about {}.", direction(ms)),
    });
    let ended = match agreement {
        Agreement::Contradicted(count) => {
            format!("{} ended while the program was stopped", units::counted(count, "request"))
        }
        _ => "The slowest requests miss the pauses".to_owned(),
    };
    match report.doubt {
        Some(doubt @ (Doubt::NoOverlap | Doubt::PartOverlap)) => {
            let overlap = if doubt == Doubt::NoOverlap {
                "do not overlap"
            } else {
                "overlap only in part, and may be offset"
            };
            let [theirs, own] =
                [requests.span(), view.run.clock.span].map(|span| clock_times(view.run, span));
            format!(
                "The clocks {overlap}: the requests are from {theirs}, and the trace from {own}.{}",
                fit.unwrap_or_default()
            )
        }
        Some(Doubt::ClockOffset) => {
            format!("{ended}, so the clocks seem to be offset.{}", fit.unwrap_or_default())
        }
        Some(Doubt::EndsInPauses) => {
            let doubt = format!("{ended}: the clocks are offset, or other processes served them.");
            match report.slow_in_gc() {
                Some(1..) => format!("{} But {doubt}", blame(report, &slow)),
                _ => doubt,
            }
        }
        Some(Doubt::EmptyRange) => "No request starts in the range.".to_owned(),
        Some(Doubt::UnlistedPauses) => {
            format!("The trace does not list every pause, so it cannot explain the {slow}.")
        }
        Some(Doubt::CoarseStamps) => format!(
            "At most {} of {slow} were stopped by GC. Their times are only exact to {}, which is too coarse to tell.",
            units::count(report.slow_in_gc_at_most.unwrap_or(0)),
            units::duration(requests.tick.millis()),
        ),
        _ => blame(report, &slow),
    }
}

fn blame(report: &RequestReport, slow: &str) -> String {
    let time = |ms: Option<f64>| units::duration(ms.unwrap_or(0.0));
    let (p99, unpaused, limit) =
        (time(report.p99_ms), time(report.p99_without_pauses_ms), time(report.slow_ms));
    let effect = match report.p99_without_pauses_ms {
        Some(_) if p99 != unpaused => {
            format!("; without pauses p99 would be {unpaused}, not {p99}")
        }
        Some(_) => format!("; without pauses p99 would still be {p99}"),
        None => String::new(),
    };
    let (in_gc, in_stalls) = (report.slow_in_gc().unwrap_or(0), report.slow_in_stalls.unwrap_or(0));
    let how = match in_stalls {
        0 => String::new(),
        _ if in_stalls == in_gc => ", all in allocation stalls".to_owned(),
        _ => format!(", {} of them in allocation stalls", units::count(in_stalls)),
    };
    let (count, verb) = (units::count(in_gc), if in_gc == 1 { "was" } else { "were" });
    match report.slow_count.unwrap_or(0) {
        0 => format!("No request took {limit} or more{effect}."),
        _ if in_gc == 0 => format!(
            "GC is not the cause: it stopped none of the {slow} for half its time{effect}. Slow is {limit} or more."
        ),
        _ if report.is_gc_a_cause() => {
            format!("{count} of {slow} {verb} stopped by GC{how}{effect}. Slow is {limit} or more.")
        }
        _ => format!(
            "GC is not the main cause: it stopped {count} of {slow}{how}{effect}. Slow is {limit} or more."
        ),
    }
}

/// In the trace's zone.
fn clock_times(run: &Run, span: Option<Interval>) -> String {
    let local =
        |it: WallClock| it.zero.millis() + 60e3 * f64::from(it.utc_offset_minutes.unwrap_or(0));
    let format = MomentFormat { local_zero_ms: run.clock.wall.map(local), shows_date: true };
    let span = span.unwrap_or_default();
    let [start, end] = [span.start, span.end].map(|at| format.format(at.millis()));
    let to_seconds = |text: &str| text.split('.').next().unwrap_or_default().to_owned();
    format!("{} to {}", to_seconds(&start), to_seconds(&end))
}
