//! Rules about heap profiles, which have sites and no collector.

use super::answer::{cannot_tell, clear, fired, share, time, warning_if};
use super::context::{RuleContext, SHORT_RUN};
use super::trend::{ENOUGH_POINTS, Line, Point};
use crate::base::text::shortened;
use crate::base::{Interval, Nanos, units};
use crate::model::allocations::{Accuracy, Earlier};
use crate::report::allocations::{AllocationReport, Measure};
use crate::report::findings::{Finding, Severity};

const GROWTH_SHARE: f64 = 0.1;
const GROWTH_BYTES: i64 = 64 << 10;
/// A few samples at the usual rate of Go and V8.
const SAMPLED_GROWTH_BYTES: i64 = 2 << 20;
const SERIOUS_BYTES: i64 = 4 << 20;
const CONVINCING_TIME: Nanos = Nanos::from_secs(30);
const STRETCHES: usize = 100;
const TEMPORARY_SHARE: f64 = 0.3;
const FEWEST_CALLS: u64 = 100_000;
const UNTRACKED_BYTES: u64 = 64 << 20;
const UNTRACKED_SHARE: f64 = 0.2;

fn size(bytes: u64) -> String {
    units::bytes(bytes as f64)
}

fn signed(bytes: u64) -> i64 {
    bytes.min(1 << 60) as i64
}

pub(super) fn live_set_growth(cx: &RuleContext<'_>) -> Option<Finding> {
    let profile = cx.run.allocations.as_ref().filter(|_| !cx.has_collector())?;
    let report = cx.figures.allocations.allocations.as_ref()?;
    match &profile.earlier {
        Some(earlier) => between_profiles(earlier, report),
        None => {
            (!profile.live_floors.is_empty()).then(|| over_time(cx, &profile.live_floors, report))
        }
    }
}

/// Sentences to append, on who has most. That may be a wrapper, so its own caller is named too.
fn suspect(report: &AllocationReport, measure: Measure) -> String {
    let called_by = report.leader(measure).and_then(|(caller, ..)| caller.called_by.as_ref());
    let called_by = called_by
        .filter(|_| measure != Measure::PeakBytes)
        .map(|name| format!(" Most of that is in calls from {}.", shortened(name, 120)));
    report
        .sentence(measure)
        .map(|it| format!(" {it}{}", called_by.unwrap_or_default()))
        .unwrap_or_default()
}

fn between_profiles(earlier: &Earlier, report: &AllocationReport) -> Option<Finding> {
    let (grown, live) = report.figures.grown_bytes.zip(report.figures.live_bytes)?;
    let when = earlier.by.map(|by| format!(", {} apart", time(by))).unwrap_or_default();
    let course = format!(
        "from {} to {} between the two profiles{when}.",
        size(earlier.live_bytes),
        size(live)
    );
    let least = if report.accuracy == Some(Accuracy::Sampled) {
        SAMPLED_GROWTH_BYTES
    } else {
        GROWTH_BYTES
    };
    let part = share(grown, signed(earlier.live_bytes).max(1));
    let suspect = suspect(report, Measure::GrownBytes);
    if grown >= least && part >= GROWTH_SHARE {
        let next_step = "See what keeps that code's objects alive. Two profiles cannot tell a leak from a cache that is filling: take a third later.";
        let finding = fired(
            warning_if(grown >= SERIOUS_BYTES),
            format!("What is live grew {course}{suspect}"),
            next_step,
        );
        return Some(finding.number("growth_bytes", grown as f64));
    }
    // One caller may leak while another lets go.
    let most = report.leader(Measure::GrownBytes).map_or(0, |(_, bytes, _)| signed(bytes));
    Some(match earlier.by >= Some(CONVINCING_TIME) && grown.max(most) < least {
        true => clear(format!("What is live did not grow: it went {course}")),
        false => cannot_tell(
            format!("What is live went {course}{suspect}"),
            "Two profiles that lie further apart",
        ),
    })
}

/// The lowest of each stretch, after start-up and before the frees at exit.
fn settled_floors(cx: &RuleContext<'_>, floors: &[(Nanos, u64)]) -> Vec<Point> {
    let end = cx.run.clock.span.map(|span| span.end - Nanos(span.length().0 / 50));
    let is_settled =
        |at: Nanos| Some(at) >= cx.warm_up_end() && Some(at) < end && cx.view.holds(Some(at));
    let settled: Vec<_> = floors.iter().filter(|floor| is_settled(floor.0)).collect();
    let stretches = settled.chunks(settled.len().div_ceil(STRETCHES).max(1));
    let lowest = stretches.filter_map(|stretch| stretch.iter().min_by_key(|floor| floor.1));
    lowest.map(|&&(at, bytes)| Point { at, bytes: signed(bytes) }).collect()
}

fn over_time(cx: &RuleContext<'_>, floors: &[(Nanos, u64)], report: &AllocationReport) -> Finding {
    let (points, live) = (settled_floors(cx, floors), report.figures.live_bytes.unwrap_or(0));
    let holder = |measure| suspect(report, measure);
    let left = match live {
        0 => "Every block was freed by the end.".to_owned(),
        _ => format!("{} was not freed by the end.{}", size(live), holder(Measure::LiveBytes)),
    };
    let open = |why: &str| cannot_tell(format!("{why} {left}"), "A longer run");
    let line = Line::through(&points).filter(|_| points.len() >= ENOUGH_POINTS);
    let lately = Line::through(&points[points.len() * 2 / 3..]);
    let Some(line) = line else { return open("The run is too short to show a trend.") };
    let rises = line.low_bytes_per_hour > 0.0
        && line.growth_bytes() >= (GROWTH_SHARE * line.start_bytes).max(GROWTH_BYTES as f64);
    let goes_on = lately.is_some_and(|it| it.bytes_per_hour >= 0.4 * line.bytes_per_hour);
    let stays = live as f64 >= line.growth_bytes() / 2.0;
    if !rises || !goes_on || (!stays && line.length() < CONVINCING_TIME) {
        return match () {
            _ if rises => open("What is live rose, but stopped or was freed."),
            _ if line.length() < SHORT_RUN => open("Under 5 s is too short to rule out growth."),
            _ if line.growth_bytes() >= GROWTH_BYTES as f64 => {
                open("What is live rose a little, or unevenly.")
            }
            _ => clear(format!("What is live does not keep rising. {left}")),
        };
    }
    let [from, to] = [points[0], points[points.len() - 1]].map(|point| size(point.bytes as u64));
    let end = if stays {
        left
    } else {
        format!("It was freed at the end.{}", holder(Measure::PeakBytes))
    };
    let message =
        format!("What is live kept rising, from {from} to {to} in {}. {end}", time(line.length()));
    let next_step = "Free those blocks, or bound what holds them. LeakSanitizer tells lost blocks from held ones.";

    fired(warning_if(stays), message, next_step)
        .number("bytes_per_hour", line.bytes_per_hour)
        .during(Some(Interval { start: line.start, end: line.end }))
}

pub(super) fn temporary_blocks(cx: &RuleContext<'_>) -> Option<Finding> {
    let report = cx.figures.allocations.allocations.as_ref()?;
    let (count, all) = report.figures.temporary_count.zip(report.figures.total_count)?;
    let part = share(signed(count), signed(all));
    let message = format!(
        "{} of {} were freed before anything else was allocated.",
        units::percent(part),
        units::counted(all, "block")
    );
    if all < FEWEST_CALLS || part <= TEMPORARY_SHARE {
        return Some(clear(message));
    }
    let leader = report.leader(Measure::TemporaryCount);
    let most = leader.map(|(it, _, share)| {
        format!(" {} made {} of those.", it.located(), units::percent(share))
    });
    let next_step = "Reserve the room once, reuse the buffer, or use the stack.";
    Some(
        fired(Severity::Note, message + &most.unwrap_or_default(), next_step)
            .number("temporary_count", count as f64),
    )
}

pub(super) fn untracked(cx: &RuleContext<'_>) -> Option<Finding> {
    let profile = cx.run.allocations.as_ref()?;
    let (resident, peak) = profile.peak_resident_bytes.zip(profile.figures.peak_bytes)?;
    let message = format!(
        "The process held up to {}, with the profiler, and its blocks took up to {}.",
        size(resident),
        size(peak)
    );
    let beyond = resident.saturating_sub(peak);
    if beyond <= UNTRACKED_BYTES || beyond as f64 <= UNTRACKED_SHARE * peak as f64 {
        return Some(clear(message));
    }
    let next_step = "Look for mmap and thread stacks, and open the output of malloc_info() to see what malloc keeps free.";
    Some(fired(Severity::Note, message, next_step).number("untracked_bytes", beyond as f64))
}
