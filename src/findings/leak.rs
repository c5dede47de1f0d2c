//! "Is it leaking?": the `live-set-growth` rule, and the floors and the trend behind its answer.

use super::answer::{cannot_tell, clear, error_if, fired, size, time, warning_if};
use super::context::{RuleContext, SHORT_RUN};
use super::fill::{self, Bound, Fill};
use super::floors::Floor;
use super::trend::{FEWEST_POINTS, Line, Point, Shape, median};
use super::{advice, external_memory, floors, recording, suspects, trend};
use crate::analysis::heap;
use crate::base::order::Order;
use crate::base::{Interval, Nanos, units};
use crate::model::{Collector, EventFlags, Measure, TrackId};
use crate::report::findings::{Finding, Severity, Status};
use crate::report::leak::{FloorReport, LeakReport, TrendReport};

/// A rise over less time is a burst, unless it fills the heap.
pub(super) const SHORTEST_RISE: Nanos = Nanos::from_secs(10);
/// A rise over less time is only a note.
const CONVINCING_RISE: Nanos = Nanos::from_secs(30);
const SHORTEST_FORECAST_BASIS: Nanos = Nanos::from_secs(30 * 60);
const LEAST_COVERED_SHARE: f64 = 0.3;

const MORE_FLOORS: &str = "A longer trace, with more old collections";

/// The line through the floors after warm-up, and what they show.
pub(super) struct Growth {
    line: Line,
    shape: Shape,
    floor_count: usize,
}

fn after_warm_up(cx: &RuleContext<'_>, mut points: Vec<Point>) -> Vec<Point> {
    let end = cx.warm_up_end();
    points.retain(|point| end.is_none_or(|end| point.at >= end));
    points
}

/// Whether floors that lie `length` apart are enough to say that nothing grows.
fn covers_enough(cx: &RuleContext<'_>, length: Nanos) -> bool {
    let span = cx.view.span().unwrap_or_default();
    length.secs() >= LEAST_COVERED_SHARE * span.length().secs() && !cx.floors().is_stale(cx)
}

impl Growth {
    pub fn of(cx: &RuleContext<'_>) -> Option<Self> {
        let points = after_warm_up(cx, cx.floors().points());
        let line = Line::through(&points)?;
        let growth = Self {
            line,
            shape: line.shape(&points, cx.floors().slack_bytes),
            floor_count: points.len(),
        };
        (!growth.is_steady() || covers_enough(cx, line.length())).then_some(growth)
    }

    pub fn is_steady(&self) -> bool {
        matches!(self.shape, Shape::Flat | Shape::LevelledOff)
    }

    /// Rises for certain, though too little to count as growth.
    pub fn creeps_by(&self, bytes: f64) -> bool {
        self.shape == Shape::Flat
            && self.floor_count >= trend::ENOUGH_POINTS
            && self.line.low_bytes_per_hour > 0.0
            && self.line.growth_bytes() >= bytes
    }

    /// From the last floor, at the fitted pace.
    fn time_to_limit(&self, cx: &RuleContext<'_>) -> Option<Nanos> {
        let room = cx.run.metadata.max_heap_bytes? as f64 - self.line.end_bytes();
        let is_founded = self.shape == Shape::Rising
            && self.line.length() >= SHORTEST_FORECAST_BASIS
            && !cx.floors().include_garbage;
        (is_founded && room > 0.0 && !cx.floors().is_stale(cx))
            .then(|| Nanos::from_millis_f64(3.6e6 * room / self.line.bytes_per_hour))
    }
}

/// Of heap, and not of something beside it.
pub(super) fn ran_out(cx: &RuleContext<'_>) -> bool {
    let others = EventFlags::METADATA
        | EventFlags::DIRECT_BUFFERS
        | EventFlags::THREADS
        | EventFlags::ARRAY_LIMIT;
    let is_of_heap =
        |it: EventFlags| it.contains(EventFlags::OUT_OF_MEMORY) && !it.intersects(others);
    cx.tally_where(TrackId::Notices, &is_of_heap).is_some()
}

/// The floor from which the heap stayed full until about the end.
fn full_from<'a>(cx: &'a RuleContext<'_>) -> Option<&'a Floor> {
    let (floors, span) = (cx.floors(), cx.view.span()?);
    // A program that dies of it lets go of its data first.
    let has_recovered = |series: &&[Floor]| {
        let last = series[series.len() - 1];
        floors
            .lowest
            .last()
            .is_some_and(|it| (it.point.at - last.point.at).0 > span.length().0 / 10)
    };
    let series = fill::latest_series(cx, Fill::is_full).filter(|series| !has_recovered(series));
    let highest = || floors.lowest.iter().rev().max_by_key(|floor| floor.point.bytes);
    series.map(|series| &series[0]).or_else(|| highest().filter(|_| ran_out(cx)))
}

pub(super) fn ends_full(cx: &RuleContext<'_>) -> bool {
    let is_full =
        |floor| Fill::at(cx, floor).is_some_and(|it| it.is_full() && it.bound == Bound::Maximum);
    ran_out(cx) || full_from(cx).is_some() || cx.floors().latest.iter().any(is_full)
}

fn ends_tight(cx: &RuleContext<'_>) -> bool {
    cx.floors().latest.iter().any(|it| Fill::at(cx, it).is_some_and(|it| it.is_tight()))
}

pub(super) fn live_set_growth(cx: &RuleContext<'_>) -> Option<Finding> {
    Some(cx.leak().clone())
}

pub(super) fn judge(cx: &RuleContext<'_>) -> Finding {
    let rising = cx.growth().filter(|growth| growth.shape == Shape::Rising);
    let finding = match rising {
        Some(growth) if ends_full(cx) => growing(cx, growth),
        Some(_) if cx.floors().is_stale(cx) => without_trend(cx),
        Some(growth) if growth.line.length() >= SHORTEST_RISE => growing(cx, growth),
        _ => filled_heap(cx).unwrap_or_else(|| {
            cx.growth().map_or_else(|| without_trend(cx), |it| not_growing(cx, it))
        }),
    };
    match finding.status {
        Status::Clear if ends_full(cx) => cannot_tell(
            "The heap is full, and a full heap cannot show growth.",
            "The same load with a larger heap",
        ),
        Status::Clear if let Some(hint) = external_memory::hint(cx) => {
            cannot_tell(hint, external_memory::NEEDS)
        }
        Status::Clear if cx.view.running_time() < Some(SHORT_RUN) => {
            cannot_tell("Under 5 s is too short to rule out growth.", "A longer trace")
        }
        Status::Clear if cx.collector == Collector::V8 => {
            clear(format!("{} {}", finding.message, external_memory::UNSEEN))
        }
        Status::CannotTell => suspects::piling_up(cx).unwrap_or(finding),
        _ => finding,
    }
}

fn not_growing(cx: &RuleContext<'_>, growth: &Growth) -> Finding {
    let line = &growth.line;
    let [from, to] = [line.start_bytes, line.end_bytes()].map(|bytes| units::bytes(bytes.max(0.0)));
    let course = format!("from {from} to {to} in {}", time(line.length()));
    let doubt = match growth.shape {
        Shape::LevelledOff if ends_tight(cx) => {
            "The floor stopped rising close to the maximum heap, where a leak would stop too."
                .to_owned()
        }
        Shape::Doubtful => {
            format!("The floor went {course}, too little or too unevenly to call that growth.")
        }
        Shape::Flat if !line.is_flat(trend::FLAT_SHARE) => {
            return clear("The floor rises and falls, and comes back down to where it was.");
        }
        Shape::Flat => {
            return clear(format!("The floor shows no lasting growth: it goes {course}."));
        }
        Shape::LevelledOff => {
            return clear(
                "The floor rose and then levelled off or fell back, as it does when a cache fills.",
            );
        }
        Shape::RisingLately => {
            "The floor rises only in the last third: a burst, or the start of a leak.".to_owned()
        }
        Shape::Rising => {
            format!("The floor rose {course}, which is too short to tell from warm-up.")
        }
    };
    cannot_tell(doubt, MORE_FLOORS)
}

/// Floors stop rising at the limit. What shows the leak then is the climb that led there.
fn filled_heap(cx: &RuleContext<'_>) -> Option<Finding> {
    let (floors, span) = (cx.floors(), cx.view.span()?);
    let full = full_from(cx)?;
    let rows = cx.view.rows(floors.track).start..full.row + 1;
    let mut climb = floors::minima_of(cx.run.track(floors.track), rows, Measure::AFTER);
    // However long it then thrashed, only the first part of the climb was warm-up.
    let settled =
        cx.warm_up_end().map(|end| end.min(span.start + Nanos((full.point.at - span.start).0 / 5)));
    climb.retain(|point| Some(point.at) >= settled);
    let line = Line::through(&climb)?;
    let first_bytes = climb[..=climb.len() / 10].iter().map(|point| point.bytes).min()?;
    // A jump at the end of a level run is a burst.
    let has_climbed = line.rises(0)
        && full.point.bytes as f64 > 1.25 * first_bytes as f64
        && line.growth_bytes() >= 0.4 * (full.point.bytes - first_bytes) as f64;
    // A heap that is too small from the start fills at once.
    let is_gradual =
        line.length() >= SHORTEST_RISE || (span.end - full.point.at).0 <= span.length().0 / 3;
    (is_gradual && has_climbed).then(|| {
        let (from, to) = (size(first_bytes), size(full.point.bytes));
        let message = format!("What survives collections climbed from at most {from} to {to} in {}, until the heap was full.", time(full.point.at - line.start));
        fired(error_if(ran_out(cx)), message, advice::compare_dumps(cx))
            .number("floor_bytes", full.point.bytes as f64)
            .at(cx.run, floors.track, full.row)
            .during(Some(Interval { start: line.start, ..span }))
    })
}

/// Whether more heap would only put the trouble off.
pub(super) fn is_growing(cx: &RuleContext<'_>) -> bool {
    cx.leak().status == Status::Fired
}

/// What nine floors in ten stay under, where they do not grow.
pub(super) fn steady_live_bytes(cx: &RuleContext<'_>) -> Option<i64> {
    let is_steady = match cx.leak().status {
        Status::Clear => true,
        Status::CannotTell if ends_full(cx) || external_memory::hint(cx).is_some() => false,
        Status::CannotTell => cx.growth().is_some_and(Growth::is_steady),
        Status::Fired => false,
    };
    let mut sizes: Vec<_> =
        after_warm_up(cx, cx.floors().points()).iter().map(|it| it.bytes).collect();
    sizes.order();
    sizes.get((sizes.len() * 9).div_ceil(10).checked_sub(1)?).copied().filter(|_| is_steady)
}

fn growing(cx: &RuleContext<'_>, growth: &Growth) -> Finding {
    let (line, floors) = (&growth.line, cx.floors());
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
    if floors.include_garbage {
        message += " These sizes include garbage, so that rate may be too high.";
    }
    let left = growth.time_to_limit(cx);
    if let Some(left) = left {
        message += &format!(" At that pace the heap is full {} later.", time(left));
    }
    let severity = match ran_out(cx) {
        true => Severity::Error,
        false if ends_full(cx) || ends_tight(cx) => Severity::Warning,
        false => warning_if(line.length() >= CONVINCING_RISE && growth.floor_count > FEWEST_POINTS),
    };
    let next_step = match has_growing_stacks(cx) {
        true => {
            "Goroutine stacks grow too, so look for leaked goroutines in /debug/pprof/goroutine."
        }
        false => advice::compare_dumps(cx),
    };
    let mut finding = fired(severity, message, next_step)
        .number("bytes_per_hour", line.bytes_per_hour)
        .number("low_bytes_per_hour", line.low_bytes_per_hour)
        .number("high_bytes_per_hour", line.high_bytes_per_hour)
        .during(cx.view.span().map(|span| Interval { start: line.start, ..span }));
    if let Some(left) = left {
        finding = finding.number("time_to_limit_ms", left.millis());
    }
    floors.latest.last().into_iter().fold(finding, |it, last| it.at(cx.run, floors.track, last.row))
}

fn has_growing_stacks(cx: &RuleContext<'_>) -> bool {
    let stacks = after_warm_up(cx, floors::minima(cx, TrackId::Heap, Measure::Stacks));
    Line::through(&stacks).is_some_and(|line| line.rises(0))
}

/// Any occupancy bounds the live set from above, so one that stays flat rules growth out. One that
/// rises shows nothing: old space always fills between its collections.
fn without_trend(cx: &RuleContext<'_>) -> Finding {
    const FEWEST_BOUNDS: usize = 8;
    if cx.view.span().is_none() {
        return recording::needs_clock(cx);
    }
    if let [first, last] = after_warm_up(cx, cx.floors().points())[..]
        && covers_enough(cx, last.at - first.at)
        && last.bytes - first.bytes <= (first.bytes / 50).max(1 << 20)
    {
        let (from, to) = (size(first.bytes), size(last.bytes));
        return clear(format!(
            "The only two floors after warm-up, {from} and {to}, show no growth."
        ));
    }
    let bounds = heap::TRACKS.map(|id| after_warm_up(cx, floors::minima(cx, id, Measure::AFTER)));
    let is_flat = |points: &Vec<Point>| {
        Line::through(points).is_some_and(|line| {
            let most_bytes = line.high_bytes_per_hour * line.length().secs() / 3600.0;
            points.len() >= FEWEST_BOUNDS && most_bytes <= (line.start_bytes / 10.0).max(2e6)
        })
    };
    if bounds.iter().any(is_flat) {
        return clear("Old collections are rare, but the heap after the other ones does not grow.");
    }
    if cx.collector == Collector::SpiderMonkey && cx.pauses().column(Measure::AFTER).is_empty() {
        return cannot_tell(
            "The trace gives no heap size after a collection.",
            "A Firefox Profiler recording, or JS_GC_PROFILE=0",
        );
    }
    let message = match cx.floors().is_stale(cx) {
        true => "Old collections stop well before the end, so later growth may be garbage.",
        false => "Too few old collections follow warm-up to show a trend.",
    };
    cannot_tell(message, MORE_FLOORS)
}

/// Absent when there are not two floors to draw.
pub(super) fn report(cx: &RuleContext<'_>) -> Option<LeakReport> {
    let floors = cx.floors();
    if floors.lowest.len() < 2 || !cx.has_collector() {
        return None;
    }
    let settled = Some(after_warm_up(cx, floors.points())).filter(|points| !points.is_empty());
    let settled = settled.unwrap_or_else(|| floors.points());
    let trend = cx.growth().map(|growth @ Growth { line, .. }| TrendReport {
        start_ms: line.start.millis(),
        end_ms: line.end.millis(),
        start_bytes: line.start_bytes,
        end_bytes: line.end_bytes(),
        bytes_per_hour: line.bytes_per_hour,
        low_bytes_per_hour: line.low_bytes_per_hour,
        high_bytes_per_hour: line.high_bytes_per_hour,
        time_to_limit_ms: growth.time_to_limit(cx).map(Nanos::millis),
    });
    let floor = |floor: &floors::Floor| FloorReport {
        at_ms: floor.point.at.millis(),
        bytes: floor.point.bytes,
        index: floor.row,
    };
    Some(LeakReport {
        basis: floors.basis.to_owned(),
        track: floors.track,
        includes_garbage: floors.include_garbage,
        floor_count: floors.count,
        floors: floors.lowest.iter().map(floor).collect(),
        median_floor_bytes: median(settled.iter().map(|point| point.bytes).collect()) as i64,
        warm_up_end_ms: cx.warm_up_end().map(Nanos::millis),
        limit_bytes: cx.run.metadata.max_heap_bytes,
        trend,
    })
}
