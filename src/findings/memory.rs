//! Rules about a heap that is full.

use super::answer::{cannot_tell, clear, fired, interval_of, share, size, times, warning_if};
use super::context::{RuleContext, Tally};
use super::fill::{self, Bound, Fill};
use super::streak::{Streak, back_to_back_cycles};
use super::{advice, recording};
use crate::base::{Interval, units};
use crate::findings::advice::Advice;
use crate::model::{Collector, EventFlags, Measure, TrackId};
use crate::report::findings::{Finding, Severity};

const FUTILE_FREED_SHARE: f64 = 0.05;
const FUTILE_IN_A_ROW: u64 = 3;
/// V8 gives up after 4 collections in a row that leave the program less than this.
const V8_FUTILE_MUTATOR_MILLIONTHS: i64 = 400_000;
const V8_FUTILE_IN_A_ROW: u64 = 2;
const GO_CRAMPED_GOAL: f64 = 1.2;
const GO_CRAMPED_IN_A_ROW: u64 = 10;

pub(super) fn out_of_memory(cx: &RuleContext<'_>) -> Option<Finding> {
    let Some(notices) = cx.tally(TrackId::Notices, EventFlags::OUT_OF_MEMORY) else {
        if cx.collector == Collector::DotNet {
            let needs = "The program's own output, or a trace with --profile gc-verbose";
            return Some(cannot_tell(
                "The trace has no such exception, but may not record any.",
                needs,
            ));
        }
        let could_show =
            cx.collector.is_jvm() || matches!(cx.collector, Collector::V8 | Collector::Go);
        return could_show.then(|| {
            clear("Collections kept freeing memory, and the trace has no out-of-memory error. Only the program's own output shows every one.")
        });
    };
    let words = cx.cause(TrackId::Notices, notices.first_row).unwrap_or("no reason given");
    let count = cx.most_of_a_class(TrackId::Notices, EventFlags::OUT_OF_MEMORY);
    let times =
        if count < notices.count { format!("at least {}", times(count)) } else { times(count) };
    let next_step = match cx.flags(TrackId::Notices, notices.first_row) {
        it if it.contains(EventFlags::METADATA) => {
            "Look for class loaders that are never freed. Raising the limit on class metadata costs memory and only delays a leak.".into()
        }
        it if it.contains(EventFlags::DIRECT_BUFFERS) => more_direct_memory(cx),
        it if it.contains(EventFlags::THREADS) => {
            "Count the threads in a thread dump, and check the process's limits on threads and memory.".into()
        }
        it if it.contains(EventFlags::ARRAY_LIMIT) => {
            "Split the array that the error's stack trace allocates. No size of heap allows it.".into()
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
            .number("count", count as f64)
            .at(cx.run, TrackId::Notices, notices.first_row)
            .during(interval),
    )
}

fn more_direct_memory(cx: &RuleContext<'_>) -> Advice {
    let metadata = &cx.run.metadata;
    let (limit, unless) = match metadata.size_option(&["MaxDirectMemorySize"]).filter(|&it| it > 0)
    {
        Some(limit) => (Some(limit), ""),
        None => (metadata.max_heap_bytes.map(|max| max as i64), ", if it is the default,"),
    };
    let Some(limit) = limit else {
        return "Find what holds direct buffers. Their limit is by default the maximum heap, which this log does not give.".into();
    };
    Advice::with(
        &format!(
            "Find what holds direct buffers, or double their limit{unless} with {{}}, which costs native memory."
        ),
        [format!("-XX:MaxDirectMemorySize={}m", ((limit - 1) >> 19) + 1)],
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
        None if cx.view.span().is_none() && !cx.old_pauses.is_empty() => recording::needs_clock(cx),
        None if !cx.old_pauses.is_empty()
            && cx.pauses().column(Measure::BEFORE).is_empty()
            && cx.collector.is_jvm() =>
        {
            cannot_tell(
                "The trace does not say what its collections freed.",
                recording::detail_flag(cx),
            )
        }
        None => clear("No full collections ran back to back and freed next to nothing."),
    })
}

/// The longest series of old collections that free little and leave the program little time.
pub(super) fn futile_collections(cx: &RuleContext<'_>) -> Option<Tally> {
    let (pauses, mut streak) = (cx.pauses(), Streak::on(TrackId::Pauses));
    // The same, but broken by each lull, so that a quiet hour does not dilute what came before.
    let (mut dense, mut previous) = (Streak::on(TrackId::Pauses), None);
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
        let is_lull = |last| {
            let gap = pauses.start(row).zip(pauses.end(last)).map(|(start, end)| start - end);
            gap > Some(pauses.duration(row).max(pauses.duration(last)))
        };
        if previous.is_some_and(is_lull) {
            dense.push(row, None);
        }
        dense.push(row, qualifies.then(|| pauses.duration(row)));
        previous = Some(row);
    }
    match pauses.column(Measure::MutatorShare).is_empty() {
        true => [streak, dense].into_iter().find_map(|series| {
            series.of_at_least(FUTILE_IN_A_ROW).filter(|it| cx.density_of(it) > Some(0.5))
        }),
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
    if !cx.collector.is_jvm() && cx.collector != Collector::V8 {
        return None;
    }
    let Some(tight) = fill::latest_series(cx, Fill::is_tight) else {
        return Some(room_in_heap(cx));
    };
    let (floors, last) = (cx.floors(), tight[tight.len() - 1].row);
    let lowest = tight.iter().min_by_key(|floor| floor.point.bytes)?;
    let fill = Fill::at(cx, lowest)?;
    let message =
        format!("Old collections kept leaving {} or more, {}.", size(fill.bytes), of_limit(fill));
    // Its consequences go on until a floor shows that it is over.
    let is_last = floors.lowest.last().is_some_and(|it| it.row <= last);
    let rest = cx.view.span().filter(|_| is_last).map(|span| Interval { start: span.end, ..span });
    // What a concurrent cycle leaves includes all that was allocated while it ran.
    let severity = warning_if(floors.track == TrackId::Pauses || fill.is_full());
    let finding = fired(severity, message, advice::full_heap(cx))
        .number("floor_bytes", fill.bytes as f64)
        .number("max_bytes", fill.limit_bytes as f64);
    let interval = interval_of(cx.run, floors.track, tight[0].row, last);
    Some(finding.at(cx.run, floors.track, lowest.row).during(interval).during(rest))
}

fn of_limit(fill: Fill) -> String {
    let limit = match fill.bound {
        Bound::Maximum => "maximum",
        Bound::Committed => "that the heap can use",
        Bound::OldSpace => "of old space",
    };
    format!("{} of the {} {limit}", units::percent(fill.share()), size(fill.limit_bytes))
}

fn room_in_heap(cx: &RuleContext<'_>) -> Finding {
    let (heap, latest) = (cx.figures.heap.heap.as_ref(), &cx.floors().latest);
    let least = latest
        .iter()
        .map(|floor| floor.point.bytes)
        .chain(heap.and_then(|it| it.last_used_bytes))
        .min();
    let max = cx.run.metadata.max_heap_bytes.map(|limit| (limit as i64, Bound::Maximum));
    // What was committed is there to use, whatever the maximum is.
    let committed = heap.and_then(|it| it.peak_committed_bytes).filter(|_| cx.collector.is_jvm());
    let limit = max.or(committed.map(|limit| (limit, Bound::Committed)));
    let fill =
        least.zip(limit).map(|(bytes, (limit_bytes, bound))| Fill { bytes, limit_bytes, bound });
    let ends_tight =
        latest.last().and_then(|floor| Fill::at(cx, floor)).is_some_and(|it| it.is_tight());
    // Old space is two thirds of a generational heap, and may be full above that share of it.
    let has_room =
        |fill: &Fill| !ends_tight && !fill.is_tight() && (max.is_some() || fill.share() < 0.6);
    match (fill.filter(has_room), max) {
        (Some(fill), _) => {
            clear(format!("The heap comes down to {}, {}.", size(fill.bytes), of_limit(fill)))
        }
        (None, Some(_)) => {
            cannot_tell("Too few old collections show how much is live.", "A longer trace")
        }
        (None, None) => {
            let needs = match cx.collector {
                Collector::V8 => "The limit of old space, from v8.getHeapStatistics()",
                _ if cx.run.metadata.from_process_start => recording::detail_flag(cx),
                _ => "The log from its first line, with the JVM's settings",
            };
            cannot_tell("The trace does not give the maximum heap.", needs)
        }
    }
}
