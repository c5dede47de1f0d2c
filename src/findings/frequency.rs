//! Rules about how often the collector runs, and what that costs.

use super::answer::{cannot_tell, clear, error_if, fired, share, time, warning_if};
use super::context::{RuleContext, Tally};
use super::streak::{Streak, back_to_back_cycles};
use super::{advice, go_marking, recording};
use crate::base::{Interval, Nanos, units};
use crate::model::{Collector, EventFlags, Measure, Scope, Space, TrackId};
use crate::report::findings::{Finding, Severity};

/// The point of the MMU curve that is closest to a minute from below.
const SUSTAINED_WINDOW_MS: f64 = 50e3;
const SUSTAINED_PAUSED_SHARE: f64 = 0.1;
const BURST_PAUSED_SHARE: f64 = 0.5;
const FEWEST_YOUNG: u64 = 20;
const YOUNG_PAUSED_SHARE: f64 = 0.05;
const GO_CYCLES_PER_S: f64 = 10.0;
const GO_CPU_SHARE: f64 = 0.1;
const OLD_IN_A_ROW: u64 = 10;
const BUSY_CYCLES_TIME: Nanos = Nanos::from_secs(60);
const BUSY_CYCLE_FREED_SHARE: f64 = 0.1;
const PROMOTED_SHARE: f64 = 0.2;

pub(super) fn gc_overhead(cx: &RuleContext<'_>) -> Option<Finding> {
    if cx.run.omits_collections() {
        return Some(recording::needs_every_collection());
    }
    let Some(pauses) = &cx.figures.pauses.pauses else { return Some(recording::needs_pauses(cx)) };
    let window = |least_ms: f64| {
        let point = cx.figures.mmu.mmu_curve.iter().find(|point| point.window_ms >= least_ms)?;
        let [start, length] = [point.start_ms?, point.window_ms].map(Nanos::from_millis_f64);
        Some((1.0 - point.utilization?, Interval { start, end: start + length }))
    };
    if pauses.count == Some(1) && pauses.share > Some(SUSTAINED_PAUSED_SHARE) {
        return Some(cannot_tell("One pause shows no rate.", "A longer trace"));
    }
    let running = recording::running_time(cx);
    let whole = pauses.share.zip(cx.view.span()).filter(|_| running.is_ok());
    let sustained = window(SUSTAINED_WINDOW_MS).or(whole);
    // One long pause is a finding of its own, and no burst.
    let burst_ms = (10.0 * cx.goal.millis()).max(1e3).max(2.0 * pauses.max_ms.unwrap_or(0.0));
    let burst = window(burst_ms).filter(|it| it.0 > BURST_PAUSED_SHARE);
    let heavy = sustained.filter(|it| it.0 > SUSTAINED_PAUSED_SHARE);
    let Some((paused, worst)) = heavy.or(burst) else {
        let Some((paused, worst)) = sustained else { return running.err().map(|why| *why) };
        let unseen = match cx.collector {
            Collector::Go | Collector::V8 => {
                " Marking by the program's own threads may add to that."
            }
            _ => "",
        };
        return Some(clear(format!(
            "Pauses take at most {} of any {}.{unseen}",
            units::percent(paused),
            time(worst.length())
        )));
    };
    let message = match pauses.share.filter(|_| Some(worst) != cx.view.span()).map(units::percent) {
        Some(all) => format!(
            "Pauses took {} of the worst {}, and {all} overall.",
            units::percent(paused),
            time(worst.length())
        ),
        None => format!("Pauses took {} of the time.", units::percent(paused)),
    };
    let young =
        cx.tally(TrackId::Pauses, EventFlags::YOUNG).map_or(0.0, |young| young.total.millis());
    let next_step = if 2.0 * young > pauses.total_ms {
        advice::larger_young_space(cx)
    } else {
        advice::more_heap(cx)
    };
    let finding =
        fired(error_if(heavy.is_some() && paused > BURST_PAUSED_SHARE), message, next_step);
    Some(
        finding
            .number("paused_share", paused)
            .number("window_ms", worst.length().millis())
            .during(Some(worst)),
    )
}

pub(super) fn frequent_young(cx: &RuleContext<'_>) -> Option<Finding> {
    if cx.collector != Collector::Go && !has_young_pauses(cx) {
        return None;
    }
    let running = match recording::running_time(cx) {
        Ok(running) => running,
        Err(why) => return Some(*why),
    };
    if cx.collector == Collector::Go {
        return Some(frequent_go_cycles(cx, running));
    }
    let Some(young) = cx.tally(TrackId::Pauses, EventFlags::YOUNG) else {
        return Some(clear("There was no young collection."));
    };
    let (gap, paused) = (Nanos(running.0 / young.count as i64), share(young.total.0, running.0));
    let message = format!(
        "A young collection runs every {} and they take {} of the time{}.",
        time(gap),
        units::percent(paused),
        allocating(cx)
    );
    if young.count < FEWEST_YOUNG || gap >= Nanos::SECOND || paused <= YOUNG_PAUSED_SHARE {
        return Some(clear(message));
    }
    let message = match advice::store_buffer_share(cx) {
        Some(share) => {
            format!("{message} A full store buffer started {} of them.", units::percent(share))
        }
        None => message,
    };
    let severity = warning_if(paused > SUSTAINED_PAUSED_SHARE);
    let finding = fired(severity, message, advice::larger_young_space(cx));
    Some(cx.citing(finding, &young).number("paused_share", paused))
}

fn has_young_pauses(cx: &RuleContext<'_>) -> bool {
    !cx.collector.is_concurrent()
        && cx.run.classes.all().iter().any(|class| class.scope == Scope::Young)
}

fn allocating(cx: &RuleContext<'_>) -> String {
    let rate = cx.figures.heap.heap.as_ref().and_then(|heap| heap.allocation_bytes_per_s);
    rate.map(|rate| format!(", at {}/s allocated", units::bytes(rate))).unwrap_or_default()
}

fn frequent_go_cycles(cx: &RuleContext<'_>, running: Nanos) -> Finding {
    let Some(cycles) = cx.tally(TrackId::Heap, EventFlags::NEEDED) else {
        return clear("Allocation started no cycle.");
    };
    let gap = Nanos(running.0 / cycles.count as i64);
    if gap.secs() * GO_CYCLES_PER_S >= 1.0 {
        return clear(format!("A cycle runs every {}.", time(gap)));
    }
    // The share that Go prints is since the process started, so it cannot follow a range.
    let marking = go_marking::of_cycles(cx)
        .filter_map(|(_, it)| Some(it?.all()))
        .fold(0, i64::saturating_add);
    let stopped = cx.tally(TrackId::Pauses, EventFlags::empty()).map_or(0, |pauses| pauses.total.0);
    let of_cpu = share(marking, running.0) / f64::from(cx.run.metadata.cpus.unwrap_or(1).max(1))
        + share(stopped, running.0);
    let message = format!(
        "A cycle runs every {} and they take {} of all CPU{}.",
        time(gap),
        units::percent(of_cpu),
        allocating(cx)
    );
    if of_cpu <= GO_CPU_SHARE {
        return clear(message);
    }
    cx.citing(fired(Severity::Warning, message, advice::more_heap(cx)), &cycles)
        .number("cpu_share", of_cpu)
}

pub(super) fn frequent_old(cx: &RuleContext<'_>) -> Option<Finding> {
    let found = match cx.collector {
        Collector::G1 | Collector::Cms | Collector::Zgc if cx.view.span().is_none() => return Some(recording::needs_clock(cx)),
        Collector::G1 | Collector::Cms | Collector::Zgc => busy_cycles(cx).map(|cycles| {
            let busy = units::percent(cx.density_of(&cycles).unwrap_or(1.0));
            let message = format!("{} ran back to back, {busy} of the time, and freed little.", cycles.counted("concurrent cycle"));
            (cycles, message)
        }),
        Collector::Serial | Collector::Parallel => only_full_collections(cx).map(|full| {
            let message = format!("{} ran with no young one between them, so old space is too small for the live set.", full.counted("full collection"));
            (full, message)
        }),
        _ => return None,
    };
    Some(match found {
        // ZGC spends spare CPU on cycles by design.
        Some((tally, message)) => cx.citing(
            fired(warning_if(cx.collector != Collector::Zgc), message, advice::more_heap(cx)),
            &tally,
        ),
        None => clear("Old collections do not follow each other without a break."),
    })
}

fn busy_cycles(cx: &RuleContext<'_>) -> Option<Tally> {
    let frees_little = |row| {
        let freed = |space| {
            let before = cx.cycles().get(row, Measure::Before(space))?;
            Some(share(before - cx.cycles().get(row, Measure::After(space))?, before))
        };
        freed(Space::Heap).or(freed(Space::Old)).is_none_or(|freed| freed < BUSY_CYCLE_FREED_SHARE)
    };
    let cycles = back_to_back_cycles(cx, &frees_little).of_at_least(OLD_IN_A_ROW / 2)?;
    (cx.length_of(&cycles)? >= BUSY_CYCLES_TIME).then_some(cycles)
}

fn only_full_collections(cx: &RuleContext<'_>) -> Option<Tally> {
    let mut streak = Streak::on(TrackId::Pauses);
    for pair in cx.old_pauses.windows(2) {
        let qualifies = pair[1] == pair[0] + 1
            && cx.flags(TrackId::Pauses, pair[1]).contains(EventFlags::NEEDED);
        streak.push(pair[1], qualifies.then(|| cx.pauses().duration(pair[1])));
    }
    streak.of_at_least(OLD_IN_A_ROW)
}

pub(super) fn promotion(cx: &RuleContext<'_>) -> Option<Finding> {
    if !has_young_pauses(cx) {
        return None;
    }
    let Some(young) =
        cx.tally(TrackId::Pauses, EventFlags::YOUNG).filter(|young| young.count >= FEWEST_YOUNG)
    else {
        return Some(cannot_tell("There are fewer than 20 young collections.", "A longer trace"));
    };
    let Some(promoted) = promoted_share(cx, &young) else {
        return Some(cannot_tell(
            "The trace does not show what is promoted.",
            recording::detail_flag(cx),
        ));
    };
    let message =
        format!("{} of what is allocated moves to the old generation", units::percent(promoted));
    let is_steady = cx.growth().map(|growth| growth.is_steady());
    Some(match is_steady {
        _ if promoted <= PROMOTED_SHARE => clear(message + "."),
        Some(false) => clear(message + ", where the live set grows."),
        None => cannot_tell(
            message + ", but it may be meant to stay.",
            "A longer trace, with more old collections",
        ),
        Some(true) => {
            let finding = fired(
                Severity::Note,
                message + ", only to die there.",
                advice::larger_young_space(cx),
            );
            finding.number("promoted_share", promoted).during(cx.view.span())
        }
    })
}

fn promoted_share(cx: &RuleContext<'_>, young: &Tally) -> Option<f64> {
    if !cx.pauses().column(Measure::PromotedShare).is_empty() {
        return Some(
            cx.sum(TrackId::Pauses, Measure::PromotedShare) as f64 / 1e6 / young.count as f64,
        );
    }
    let heap = cx.figures.heap.heap.as_ref()?;
    Some(share(heap.promoted_bytes?, heap.allocated_bytes?).min(1.0))
}
