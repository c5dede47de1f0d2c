//! Rules about a heap that is full.

use super::advice;
use super::answer::{cannot_tell, clear, fired, interval_of, share, size, times, warning_if};
use super::context::{RuleContext, Tally};
use super::floors::{Floor, Floors};
use super::streak::{Streak, back_to_back_cycles};
use crate::base::{Interval, units};
use crate::model::{Collector, EventFlags, Measure, TrackId};
use crate::report::findings::{Finding, Severity};

const FUTILE_FREED_SHARE: f64 = 0.05;
const FUTILE_IN_A_ROW: u64 = 3;
/// V8 gives up after 4 collections in a row that leave the program less than this.
const V8_FUTILE_MUTATOR_MILLIONTHS: i64 = 400_000;
const V8_FUTILE_IN_A_ROW: u64 = 2;
const GO_CRAMPED_GOAL: f64 = 1.2;
const GO_CRAMPED_IN_A_ROW: u64 = 10;
pub(super) const TIGHT_SHARE: f64 = 0.8;
const TIGHT_IN_A_ROW: usize = 3;

pub(super) fn out_of_memory(cx: &RuleContext<'_>) -> Option<Finding> {
    let Some(notices) = cx.tally(TrackId::Notices, EventFlags::OUT_OF_MEMORY) else {
        let could_show = cx.collector.is_jvm() || cx.collector == Collector::V8;
        return could_show.then(|| {
            clear("The trace shows no out-of-memory error. The program's own output may.")
        });
    };
    let words = cx.cause(TrackId::Notices, notices.first_row).unwrap_or("no reason given");
    let times = times(notices.count);
    let next_step = match cx.flags(TrackId::Notices, notices.first_row) {
        it if it.contains(EventFlags::METADATA) => {
            "Look for class loaders that are never freed. Raising the limit on class metadata costs memory and only delays a leak."
        }
        it if it.contains(EventFlags::DIRECT_BUFFERS) => {
            "Find what holds direct buffers, or raise -XX:MaxDirectMemorySize, which costs native memory."
        }
        it if it.contains(EventFlags::THREADS) => {
            "Count the threads in a thread dump, and check the process's limits on threads and memory."
        }
        _ => advice::full_heap(cx),
    };
    let finding = fired(
        Severity::Error,
        format!("The program ran out of memory {times}: {words}."),
        next_step,
    );
    let interval = interval_of(cx.run, TrackId::Notices, notices.first_row, notices.last_row);
    Some(
        finding
            .number("count", notices.count as f64)
            .at(cx.run, TrackId::Notices, notices.first_row)
            .during(interval),
    )
}

pub(super) fn thrashing(cx: &RuleContext<'_>) -> Option<Finding> {
    match cx.collector {
        Collector::Zgc => return None,
        Collector::Go => return Some(cramped_go_heap(cx)),
        _ => {}
    }
    if let Some(futile) = futile_collections(cx) {
        let message = format!(
            "{} in a row each freed under 5% of the heap, and took {}.",
            futile.counted("full collection"),
            futile.lengths()
        );
        return Some(cx.citing(fired(Severity::Error, message, advice::full_heap(cx)), &futile));
    }
    if let Some(warnings) = cx.tally(TrackId::Notices, EventFlags::EXCESSIVE_GC) {
        let message = format!("The JVM warned of excessive GC {}.", times(warnings.count));
        let finding = fired(Severity::Warning, message, advice::full_heap(cx))
            .number("count", warnings.count as f64)
            .at(cx.run, TrackId::Notices, warnings.last_row);
        let (first, last) = (warnings.first_row, warnings.last_row);
        return Some(finding.during(interval_of(cx.run, TrackId::Notices, first, last)));
    }
    let is_last_resort = |flags: EventFlags| {
        flags.contains(EventFlags::LAST_RESORT) && !flags.contains(EventFlags::METADATA)
    };
    let pressed = cx
        .tally(TrackId::Pauses, EventFlags::PRESSURE | EventFlags::OLD)
        .filter(|it| it.count >= FUTILE_IN_A_ROW);
    Some(match cx.tally_where(TrackId::Pauses, &is_last_resort).or(pressed) {
        Some(last) => {
            let cause = cx.cause(TrackId::Pauses, last.longest_row).unwrap_or_default();
            let message = format!(
                "Memory was so short that {} ran for the reason {cause}.",
                last.counted("collection")
            );
            cx.citing(fired(Severity::Warning, message, advice::full_heap(cx)), &last)
        }
        None if cx.view.span().is_none() && !cx.old_pauses.is_empty() => advice::needs_clock(cx),
        None => clear("No full collections ran back to back and freed next to nothing."),
    })
}

/// The longest series of old collections that free little and leave the program little time.
fn futile_collections(cx: &RuleContext<'_>) -> Option<Tally> {
    let (pauses, mut streak) = (cx.pauses(), Streak::on(TrackId::Pauses));
    let mut previous = None;
    for &row in cx
        .old_pauses
        .iter()
        .filter(|&&row| cx.flags(TrackId::Pauses, row).contains(EventFlags::OLD))
    {
        let is_futile = || {
            let (before, after) =
                (pauses.get(row, Measure::BEFORE)?, pauses.get(row, Measure::AFTER)?);
            // A heap that is still being enlarged frees little too.
            let has_grown = previous
                .and_then(|last| pauses.get(last, Measure::AFTER))
                .is_some_and(|last| share(after, last) > 1.1);
            let is_crowded = pauses
                .get(row, Measure::MutatorShare)
                .is_none_or(|left| left < V8_FUTILE_MUTATOR_MILLIONTHS);
            Some(share(before - after, before) < FUTILE_FREED_SHARE && is_crowded && !has_grown)
        };
        let qualifies = cx.flags(TrackId::Pauses, row).contains(EventFlags::NEEDED)
            && is_futile() == Some(true);
        streak.push(row, qualifies.then(|| pauses.duration(row)));
        previous = Some(row);
    }
    match pauses.column(Measure::MutatorShare).is_empty() {
        true => streak.of_at_least(FUTILE_IN_A_ROW).filter(|it| cx.density_of(it) > Some(0.5)),
        false => streak.of_at_least(V8_FUTILE_IN_A_ROW),
    }
}

fn cramped_go_heap(cx: &RuleContext<'_>) -> Finding {
    // The goal comes from what the cycle before found live; a growing heap outruns it.
    let is_cramped = |row: usize| {
        let live = row.checked_sub(1).and_then(|last| cx.cycles().get(last, Measure::AFTER));
        let sizes = cx.cycles().get(row, Measure::Goal).zip(live);
        sizes.is_some_and(|(goal, live)| live >= 16 << 20 && share(goal, live) < GO_CRAMPED_GOAL)
    };
    let Some(cycles) = back_to_back_cycles(cx, &is_cramped).of_at_least(GO_CRAMPED_IN_A_ROW) else {
        return clear("Cycles do not run back to back against a heap goal close to the live heap.");
    };
    let busy = units::percent(cx.density_of(&cycles).unwrap_or(1.0));
    let message = format!(
        "{} ran back to back, {busy} of the time, with a heap goal less than 20% above the live heap.",
        cycles.counted("cycle")
    );
    cx.citing(fired(Severity::Error, message, advice::more_heap(cx)), &cycles)
}

pub(super) fn heap_tight(cx: &RuleContext<'_>) -> Option<Finding> {
    let flag = match cx.collector {
        Collector::V8 => "--trace-gc-verbose",
        jvm if jvm.is_jvm() => "The log from its first line, with the JVM's settings",
        _ => return None,
    };
    let Some(max) = cx.run.metadata.max_heap_bytes.map(|bytes| bytes as i64) else {
        return Some(cannot_tell("The trace does not give the maximum heap.", flag));
    };
    let of_max =
        |bytes| format!("{} of the {} maximum", units::percent(share(bytes, max)), size(max));
    let floors = cx.floors();
    let Some((tight, lowest)) = tight_floors(floors, max) else {
        let last_used = cx.figures.heap.heap.as_ref().and_then(|heap| heap.last_used_bytes);
        let least = floors.latest.iter().map(|floor| floor.point.bytes).chain(last_used).min();
        return Some(match least.filter(|&bytes| share(bytes, max) <= TIGHT_SHARE) {
            Some(bytes) => {
                clear(format!("The heap comes down to {}, {}.", size(bytes), of_max(bytes)))
            }
            None => cannot_tell("Too few old collections show how much is live.", "A longer trace"),
        });
    };
    // What a concurrent cycle leaves includes all that was allocated while it ran.
    let bytes = lowest.point.bytes;
    let is_exact = floors.track == TrackId::Pauses || share(bytes, max) > 0.9;
    let message =
        format!("Old collections kept leaving {} or more, {}.", size(bytes), of_max(bytes));
    let interval = interval_of(cx.run, floors.track, tight[0].row, tight[tight.len() - 1].row);
    // Its consequences go on until a floor shows that it is over.
    let is_last = floors.lowest.last().is_some_and(|last| last.row <= tight[tight.len() - 1].row);
    let rest = cx.view.span().filter(|_| is_last).map(|span| Interval { start: span.end, ..span });
    let finding = fired(warning_if(is_exact), message, advice::full_heap(cx))
        .number("floor_bytes", bytes as f64)
        .number("max_bytes", max as f64);
    Some(finding.at(cx.run, floors.track, lowest.row).during(interval).during(rest))
}

/// The latest series of floors that are all close to the maximum, and the lowest of them.
fn tight_floors(floors: &Floors, max_bytes: i64) -> Option<(&[Floor], &Floor)> {
    let has_room = |floor: &Floor| share(floor.point.bytes, max_bytes) <= TIGHT_SHARE;
    let mut series = floors.lowest.rsplit(has_room).chain(floors.latest.rsplit(has_room));
    let tight = series.find(|series| series.len() >= TIGHT_IN_A_ROW)?;
    Some((tight, tight.iter().min_by_key(|floor| floor.point.bytes)?))
}
