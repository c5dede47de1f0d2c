//! Rules about a collector that could not keep up.

use super::answer::{cannot_tell, clear, error_if, fired, share, time, times, warning_if};
use super::context::{RuleContext, SHORT_RUN};
use super::streak::Streak;
use super::{advice, go_marking, recording};
use crate::base::{Nanos, units};
use crate::model::{Collector, EventFlags, Measure, TrackId};
use crate::report::findings::{Finding, Severity};

/// Fewer failures than this, all within the goal, are a note.
const REPEATED: u64 = 3;
/// Pacing and relocation stalls are routine until some thread waits for this share of the time.
const NOTABLE_WAIT_SHARE: f64 = 0.05;
const GO_ASSIST_SHARE_OF_MARKING: f64 = 0.25;
const GO_ASSIST_SHARE_OF_CPU: f64 = 0.05;
const GO_CYCLES_IN_A_ROW: u64 = 5;
const GO_OVERSHOOT: f64 = 1.1;
/// Go prints whole MiB, and its smallest goal is 4.
const GO_LEAST_OVERSHOOT_BYTES: i64 = 4 << 20;

pub(super) fn full_gc_fallback(cx: &RuleContext<'_>) -> Option<Finding> {
    let (noun, how) = match cx.collector {
        Collector::G1 | Collector::Cms | Collector::Shenandoah => {
            ("full collection", "for lack of space")
        }
        Collector::OpenJ9 { is_balanced: true } => ("global collection", "for lack of space"),
        Collector::V8 => ("full collection", "without incremental marking"),
        Collector::SpiderMonkey => ("slice", "to reset a cycle, or to finish one that fell behind"),
        Collector::Custom if !cx.run.cycles.is_empty() => {
            ("slice", "to reset a cycle, or to finish one that fell behind")
        }
        _ => return None,
    };
    let unexplained = cx.tally(TrackId::Pauses, EventFlags::UNEXPLAINED);
    let after_failures =
        unexplained.filter(|_| cx.count(TrackId::Pauses, EventFlags::EVACUATION_FAILURE) > 0);
    let Some(full) = cx.tally(TrackId::Pauses, EventFlags::FALLBACK).or(after_failures) else {
        return Some(match unexplained {
            Some(full) => cannot_tell(
                format!("The log gives no cause for {}.", full.counted(noun)),
                recording::CAUSE_FLAGS,
            ),
            None => clear(format!("No {noun} ran {how}.")),
        });
    };
    let is_long = full.longest > cx.goal;
    let severity = if cx.collector.is_jvm() { error_if(is_long) } else { warning_if(is_long) };
    let ran = format!("{} ran {how}", full.counted(noun));
    // Some traces cut times to whole milliseconds.
    let message = match full.total > Nanos::ZERO {
        true => format!("{ran}, stopping the program for {}.", full.lengths()),
        false => ran + ".",
    };
    Some(cx.citing(fired(severity, message, advice::more_headroom(cx)), &full))
}

pub(super) fn evacuation_failure(cx: &RuleContext<'_>) -> Option<Finding> {
    if !matches!(cx.collector, Collector::G1 | Collector::OpenJ9 { .. }) {
        return None;
    }
    let Some(failed) = cx.tally(TrackId::Pauses, EventFlags::EVACUATION_FAILURE) else {
        return Some(clear("No collection ran out of space to copy into."));
    };
    let follows_failure = |row: usize| {
        (row.saturating_sub(2)..=row)
            .any(|it| cx.flags(TrackId::Pauses, it).contains(EventFlags::EVACUATION_FAILURE))
    };
    let ends_in_full = cx.old_pauses.iter().any(|&row| {
        cx.flags(TrackId::Pauses, row).contains(EventFlags::NEEDED) && follows_failure(row)
    });
    let (severity, outcome) = match ends_in_full {
        true => (Severity::Error, " A full collection followed."),
        false => (warning_if(failed.count >= REPEATED || failed.longest > cx.goal), ""),
    };
    let message = format!(
        "{} ran out of space to copy live objects into, and took {}.{outcome}",
        failed.counted("pause"),
        failed.lengths()
    );
    Some(cx.citing(fired(severity, message, advice::more_heap(cx)), &failed))
}

pub(super) fn allocation_stall(cx: &RuleContext<'_>) -> Option<Finding> {
    match cx.collector {
        Collector::Zgc | Collector::Shenandoah => Some(stalled_threads(cx)),
        _ if !cx.run.track(TrackId::Stalls).is_empty() && cx.collector != Collector::Go => {
            Some(stalled_threads(cx))
        }
        Collector::Go => {
            let lagging = mark_assists(cx).or_else(|| overshot_goals(cx));
            let is_short = !cx.run.assists.is_empty() && cx.view.running_time() < Some(SHORT_RUN);
            Some(lagging.unwrap_or_else(|| match is_short {
                true => {
                    cannot_tell("Under 5 s is too short to judge the assists.", "A longer trace")
                }
                false => clear("Goroutines lose little time to helping the collector mark."),
            }))
        }
        _ => None,
    }
}

fn stalled_threads(cx: &RuleContext<'_>) -> Finding {
    let next_step = advice::more_headroom(cx);
    if let Some(pauses) = cx.tally(TrackId::Pauses, EventFlags::DEGENERATED) {
        let message = format!(
            "The heap filled before the collector had finished, so {} stopped the program for {}.",
            pauses.counted("degenerated pause"),
            pauses.lengths()
        );
        return cx.citing(fired(error_if(pauses.longest > cx.goal), message, next_step), &pauses);
    }
    // Threads wait at once, so the sum of their waits can exceed the run. This share cannot.
    let waiting = cx.figures.pauses.stalls.as_ref().and_then(|stalls| stalls.share);
    let (stalls, severity) = match (
        cx.tally(TrackId::Stalls, EventFlags::HARD_STALL),
        cx.tally(TrackId::Stalls, EventFlags::empty()),
    ) {
        // A frame is dropped only if the thread was the main one.
        (Some(hard), _) if cx.collector == Collector::Android => {
            (hard, warning_if(hard.longest > cx.goal))
        }
        (Some(hard), _) => (hard, error_if(hard.longest > cx.goal)),
        (None, Some(paced)) if waiting >= Some(NOTABLE_WAIT_SHARE) => (paced, Severity::Note),
        (None, Some(_)) => {
            return clear("The collector slowed threads now and then, but none ran out of memory.");
        }
        (None, None) => return clear("No thread waited for memory."),
    };
    let mut message = format!(
        "Threads waited for memory {}, for up to {}.",
        times(stalls.count),
        time(stalls.longest)
    );
    if let Some(waiting) = waiting {
        message +=
            &format!(" At least one was waiting for {} of the time.", units::percent(waiting));
    }
    cx.citing(fired(severity, message, next_step), &stalls)
}

fn mark_assists(cx: &RuleContext<'_>) -> Option<Finding> {
    let mut streak = Streak::on(TrackId::Heap);
    for (row, marking) in go_marking::of_cycles(cx) {
        let marking = marking.map(|it| (it.assist, it.all()));
        let heavy = marking
            .filter(|&(assist, all)| assist as f64 > GO_ASSIST_SHARE_OF_MARKING * all as f64);
        streak.push(row, heavy.map(|(assist, _)| Nanos(assist)));
    }
    let cpus = f64::from(cx.run.metadata.cpus.unwrap_or(1).max(1));
    let heavy = streak.of_at_least(GO_CYCLES_IN_A_ROW).and_then(|cycles| {
        let length = cx.length_of(&cycles).filter(|&length| length >= Nanos::SECOND)?;
        Some((cycles, share(cycles.total.0, length.0) / cpus))
            .filter(|it| it.1 >= GO_ASSIST_SHARE_OF_CPU)
    });
    let (cycles, of_cpu) = heavy?;
    let message = format!(
        "For {} in a row, goroutines that allocated had to do over a quarter of the marking: {} of all CPU.",
        cycles.counted("cycle"),
        units::percent(of_cpu)
    );
    let finding = fired(Severity::Warning, message, advice::more_heap(cx));
    Some(cx.citing(finding, &cycles).number("cpu_share", of_cpu))
}

/// Healthy programs overshoot in single cycles, so only a series counts.
fn overshot_goals(cx: &RuleContext<'_>) -> Option<Finding> {
    let (rows, mut streak) = (cx.view.rows(TrackId::Heap), Streak::on(TrackId::Heap));
    let [peaks, goals] =
        [Measure::Peak, Measure::Goal].map(|it| cx.cycles().column(it).values(rows.clone()));
    for (row, (peak, goal)) in rows.zip(peaks.zip(goals)) {
        let overshoots = peak.zip(goal).is_some_and(|(peak, goal)| {
            share(peak, goal) > GO_OVERSHOOT && peak - goal >= GO_LEAST_OVERSHOOT_BYTES
        });
        streak.push(row, overshoots.then(|| cx.cycles().duration(row)));
    }
    let cycles = streak.of_at_least(GO_CYCLES_IN_A_ROW)?;
    let message = format!(
        "For {} in a row, the heap was more than 10% over its goal when marking ended.",
        cycles.counted("cycle")
    );
    let next_step = "Leave room above the heap goal and GOMEMLIMIT, which are soft, or allocate less at a time.";
    let finding = fired(Severity::Note, message, next_step).titled("Heap over its goal");
    Some(cx.citing(finding, &cycles))
}
