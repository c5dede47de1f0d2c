//! "Is it leaking?": the `live-set-growth` rule, and the floors and the trend behind its answer.

use super::advice;
use super::answer::{cannot_tell, clear, fired, time, warning_if};
use super::case::Case;
use super::collector::Collector;
use super::floors;
use super::signs::Sign;
use super::trend::{FEWEST_POINTS, Line, Point, Shape, median};
use crate::analysis::heap;
use crate::model::{Interval, Measure, Nanos, TrackId};
use crate::report::findings::{Finding, Severity};
use crate::report::leak::{FloorReport, LeakReport, TrendReport};
use crate::units;

/// A rise over less time is a burst, unless it fills the heap.
const SHORTEST_RISE: Nanos = Nanos::from_secs(10);
/// A rise over less time is only a note.
const CONVINCING_RISE: Nanos = Nanos::from_secs(30);
const SHORTEST_FORECAST_BASIS: Nanos = Nanos::from_secs(30 * 60);
const FULL_SHARE: f64 = 0.9;
const MORE_FLOORS: &str = "A longer trace, with more old collections";

/// The line through the floors after warm-up, and what they show.
pub(super) struct Growth {
    line: Line,
    shape: Shape,
    floor_count: usize,
}

fn after_warm_up(case: &Case<'_>, mut points: Vec<Point>) -> Vec<Point> {
    let end = case.warm_up_end();
    points.retain(|point| end.is_none_or(|end| point.at >= end));
    points
}

impl Growth {
    pub fn of(case: &Case<'_>) -> Option<Self> {
        let points = after_warm_up(case, case.floors().points());
        let line = Line::through(&points)?;
        let shape = line.shape(&points, case.floors().slack_bytes);
        Some(Self { line, shape, floor_count: points.len() })
    }

    pub fn is_steady(&self) -> bool {
        matches!(self.shape, Shape::Flat | Shape::LevelledOff)
    }

    fn fills_heap(&self, case: &Case<'_>) -> bool {
        let last = case.floors().latest.last().map(|floor| floor.point.bytes as f64);
        let is_full = last
            .zip(case.run.about.max_heap_bytes)
            .is_some_and(|(last, max)| last >= FULL_SHARE * max as f64);
        is_full || ran_out(case)
    }

    /// From the last floor, at the fitted pace.
    fn time_to_limit(&self, case: &Case<'_>) -> Option<Nanos> {
        let room = case.run.about.max_heap_bytes? as f64 - self.line.end_bytes();
        let is_founded =
            self.shape == Shape::Rising && self.line.length() >= SHORTEST_FORECAST_BASIS;
        (is_founded && room > 0.0 && !case.floors().is_stale(case))
            .then(|| Nanos::from_millis_f64(3.6e6 * room / self.line.bytes_per_hour))
    }
}

fn ran_out(case: &Case<'_>) -> bool {
    case.count(TrackId::Notices, &[Sign::OutOfMemory]) > 0
}

pub(super) fn live_set_growth(case: &Case<'_>) -> Option<Finding> {
    let Some(growth) = case.growth() else { return Some(without_floors(case)) };
    let line = &growth.line;
    let [from, to] = [line.start_bytes, line.end_bytes()].map(|bytes| units::bytes(bytes.max(0.0)));
    let length = time(line.length());
    let fills_heap = growth.fills_heap(case);
    let finding = match growth.shape {
        Shape::LevelledOff if ran_out(case) => growing(case, growth),
        Shape::Rising if fills_heap => growing(case, growth),
        Shape::Flat | Shape::LevelledOff if case.floors().is_stale(case) => without_floors(case),
        Shape::Flat if line.rises(0) || line.growth_bytes() > line.start_bytes / 2.0 + 4e6 => {
            cannot_tell(
                format!(
                    "The floor went from {from} to {to} in {length}, but too unevenly to call it growth."
                ),
                MORE_FLOORS,
            )
        }
        Shape::Flat => clear(format!(
            "The floor shows no lasting growth: its trend goes from {from} to {to} in {length}."
        )),
        Shape::LevelledOff => clear(
            "The floor rose and then levelled off or fell back, as it does when a cache fills.",
        ),
        Shape::RisingLately => cannot_tell(
            "The floor rises only in the last third: a burst, or the start of a leak.",
            MORE_FLOORS,
        ),
        Shape::Rising if case.floors().is_stale(case) => without_floors(case),
        Shape::Rising if line.length() < SHORTEST_RISE || growth.floor_count <= FEWEST_POINTS => {
            let floors = units::counted(growth.floor_count as u64, "floor");
            cannot_tell(
                format!(
                    "The floor rose from {from} to {to}, but {floors} in {length} cannot tell a leak from warm-up."
                ),
                MORE_FLOORS,
            )
        }
        Shape::Rising => growing(case, growth),
    };
    Some(finding)
}

fn growing(case: &Case<'_>, growth: &Growth) -> Finding {
    let (line, floors) = (&growth.line, case.floors());
    let [from, to, pace, low, high] = [
        line.start_bytes.max(0.0),
        line.end_bytes(),
        line.bytes_per_hour,
        line.low_bytes_per_hour,
        line.high_bytes_per_hour,
    ]
    .map(units::bytes);
    let mut message = format!(
        "What survives each {} grew from {from} to {to} in {}: {pace} an hour (95% interval {low} to {high}).",
        floors.basis,
        time(line.length())
    );
    let left = growth.time_to_limit(case);
    if let Some(left) = left {
        message += &format!(" At that pace the heap is full {} later.", time(left));
    }
    let severity = match ran_out(case) {
        true => Severity::Error,
        false => warning_if(line.length() >= CONVINCING_RISE || growth.fills_heap(case)),
    };
    let next_step = match has_growing_stacks(case) {
        true => {
            "Goroutine stacks grow too, so look for leaked goroutines in /debug/pprof/goroutine."
        }
        false => advice::compare_dumps(case),
    };
    let mut finding = fired(severity, message, next_step)
        .number("bytes_per_hour", line.bytes_per_hour)
        .number("low_bytes_per_hour", line.low_bytes_per_hour)
        .number("high_bytes_per_hour", line.high_bytes_per_hour)
        .during(case.view.span().map(|span| Interval { start: line.start, ..span }));
    if let Some(left) = left {
        finding = finding.number("time_to_limit_ms", left.millis());
    }
    floors
        .latest
        .last()
        .into_iter()
        .fold(finding, |it, last| it.at(case.run, floors.track, last.row))
}

fn has_growing_stacks(case: &Case<'_>) -> bool {
    let stacks = after_warm_up(case, floors::minima(case, TrackId::Heap, Measure::Stacks));
    Line::through(&stacks).is_some_and(|line| line.rises(0))
}

/// Any occupancy bounds the live set from above, so one that stays flat rules growth out. One that
/// rises shows nothing: old space always fills between its collections.
fn without_floors(case: &Case<'_>) -> Finding {
    const FEWEST_BOUNDS: usize = 8;
    if case.view.span().is_none() {
        return advice::needs_clock(case);
    }
    let bounds =
        heap::TRACKS.map(|id| after_warm_up(case, floors::minima(case, id, Measure::AFTER)));
    let is_flat = |points: &Vec<Point>| {
        Line::through(points).is_some_and(|line| {
            let most_bytes = line.high_bytes_per_hour * line.length().secs() / 3600.0;
            points.len() >= FEWEST_BOUNDS && most_bytes <= (line.start_bytes / 10.0).max(2e6)
        })
    };
    if bounds.iter().any(is_flat) {
        return clear("Old collections are rare, but the heap after the other ones does not grow.");
    }
    if case.collector == Collector::SpiderMonkey && case.pauses().column(Measure::AFTER).is_empty()
    {
        return cannot_tell(
            "The trace gives no heap size after a collection.",
            "A Firefox Profiler recording, or JS_GC_PROFILE=0",
        );
    }
    let message = match case.floors().is_stale(case) {
        true => "Old collections stop well before the end, so later growth may be garbage.",
        false => "There are too few old collections after warm-up to fit a trend.",
    };
    cannot_tell(message, MORE_FLOORS)
}

/// Absent when there are not two floors to draw.
pub(super) fn report(case: &Case<'_>) -> Option<LeakReport> {
    let floors = case.floors();
    if floors.lowest.len() < 2 || !case.has_collector() {
        return None;
    }
    let settled = Some(after_warm_up(case, floors.points())).filter(|points| !points.is_empty());
    let settled = settled.unwrap_or_else(|| floors.points());
    let trend = case.growth().map(|growth @ Growth { line, .. }| TrendReport {
        start_ms: line.start.millis(),
        end_ms: line.end.millis(),
        start_bytes: line.start_bytes,
        end_bytes: line.end_bytes(),
        bytes_per_hour: line.bytes_per_hour,
        low_bytes_per_hour: line.low_bytes_per_hour,
        high_bytes_per_hour: line.high_bytes_per_hour,
        time_to_limit_ms: growth.time_to_limit(case).map(Nanos::millis),
    });
    let floor = |floor: &floors::Floor| FloorReport {
        at_ms: floor.point.at.millis(),
        bytes: floor.point.bytes,
        index: floor.row,
    };
    Some(LeakReport {
        basis: floors.basis.to_owned(),
        track: floors.track,
        floor_count: floors.count,
        floors: floors.lowest.iter().map(floor).collect(),
        median_floor_bytes: median(settled.iter().map(|point| point.bytes).collect()) as i64,
        warm_up_end_ms: case.warm_up_end().map(Nanos::millis),
        limit_bytes: case.run.about.max_heap_bytes,
        trend,
    })
}
