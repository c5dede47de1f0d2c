//! Rules about single stops that are too long.

use super::advice::Advice;
use super::answer::{cannot_tell, clear, fired, share, time, warning_if};
use super::context::{RuleContext, SHORT_RUN, Tally};
use super::recording::by_jdk;
use super::{advice, recording, triggers};
use crate::analysis::{pauses, phases};
use crate::base::{Nanos, units};
use crate::model::{Collector, EventFlags, Measure, Phase, PhaseId, PhaseRoles, TrackId};
use crate::report::findings::{Finding, Severity};

/// A slice may overrun its budget by this factor, or up to this length.
const SLICE_OVERRUN: i64 = 2;
const SHORT_SLICE: Nanos = Nanos::from_millis(10);
const MANY_SAFEPOINTS: u64 = 20;
const SAFEPOINT_SHARE_OF_RUN: f64 = 0.01;
const SAFEPOINT_SHARE_OF_STOPS: f64 = 0.2;

pub(super) fn long_pause(cx: &RuleContext<'_>) -> Option<Finding> {
    let Some(stats) = &cx.figures.pauses.pauses else { return Some(recording::needs_pauses(cx)) };
    let (pauses, goal) = (cx.pauses(), time(cx.goal));
    let is_felt = |row| !cx.flags(TrackId::Pauses, row).contains(EventFlags::SHUTDOWN);
    let overruns = |row| {
        pauses
            .get(row, Measure::Budget)
            .is_some_and(|budget| budget > 0 && pauses.duration(row).0 / SLICE_OVERRUN > budget)
    };
    let finding = if let Some(long) = cx.pauses_over(pauses.durations(), cx.goal, &is_felt) {
        let what = format!(
            "{} of {} exceeded the {goal} goal",
            units::count(long.count),
            units::counted(stats.count.unwrap_or(0).max(long.count), "pause")
        );
        described(cx, &long, missed_goal(cx, &long, stats.count), &what)
    } else if let Some(steps) =
        cx.pauses_over(pauses.column(Measure::LongestStep), cx.goal, &|_| true)
    {
        let message = format!(
            "A marking step exceeded the {goal} goal before {}. The longest took {}.",
            steps.counted("collection"),
            time(steps.longest)
        );
        let next_step = "Look for very large arrays, maps or sets, which are marked in one step, and split them.";
        cx.citing(fired(missed_goal(cx, &steps, stats.count), message, next_step), &steps)
    } else if let Some(slices) = (!pauses.column(Measure::Budget).is_empty() && !cx.goal_is_users)
        .then(|| cx.pauses_over(pauses.durations(), SHORT_SLICE, &overruns))
        .flatten()
    {
        described(
            cx,
            &slices,
            Severity::Note,
            &format!("{} took over twice the budget", slices.counted("slice")),
        )
    } else if let Some(sums) =
        cx.tally(TrackId::Summaries, EventFlags::empty()).filter(|_| stats.max_ms.is_none())
    {
        cannot_tell(
            format!("The trace gives {} of pauses only as sums.", time(sums.total)),
            recording::detail_flag(cx),
        )
    } else if let Some(longest_ms) = unlisted_longest_ms(cx).filter(|&ms| ms > cx.goal.millis()) {
        let message = format!(
            "A pause that the trace does not list took {}, over the {goal} goal.",
            units::duration(longest_ms)
        );
        fired(Severity::Warning, message, advice::more_heap(cx)).number("longest_ms", longest_ms)
    } else {
        clear(format!("No pause exceeded the {goal} goal while the program was running."))
    };
    Some(finding.number("goal_ms", cx.goal.millis()))
}

fn unlisted_longest_ms(cx: &RuleContext<'_>) -> Option<f64> {
    pauses::unlisted(cx.view)?.longest.map(Nanos::millis)
}

/// A goal that the user did not set is soft: a rare, near miss is only a note.
fn missed_goal(cx: &RuleContext<'_>, long: &Tally, of_count: Option<u64>) -> Severity {
    let is_rare = long.count == 1 || 100 * long.count <= of_count.unwrap_or(0);
    match long.longest.0 / cx.goal.0.max(1) {
        5.. if long.longest >= Nanos::SECOND => Severity::Error,
        times => warning_if(cx.goal_is_users || times >= 2 || !is_rare),
    }
}

fn described(cx: &RuleContext<'_>, long: &Tally, severity: Severity, what: &str) -> Finding {
    let row = long.longest_row;
    let kind = &cx.run.classes[cx.pauses().class(row)].kind;
    let phase = largest_phase(cx, row).filter(|&(_, part)| part >= 0.3);
    let in_phase =
        phase.map(|(it, part)| format!(", {} of it in {}", units::percent(part), it.name));
    let message = format!(
        "{what}. The longest ({kind}) took {}{}.",
        time(long.longest),
        in_phase.unwrap_or_default()
    );
    cx.citing(
        fired(
            severity,
            message,
            shortening(cx, row, phase.map(|it| it.0.roles).unwrap_or_default()),
        ),
        long,
    )
}

/// The phase with the most time of its own, and its share of the pause.
fn largest_phase<'a>(cx: &RuleContext<'a>, row: usize) -> Option<(&'a Phase, f64)> {
    let whole = cx.run.classes[cx.pauses().class(row)].phase;
    let timed =
        phases::of_event(cx.run, TrackId::Pauses, row).into_iter().filter_map(|(id, time)| {
            (Some(id) != whole && !cx.run.phases[id].outside_pauses).then_some((time?.own, id.0))
        });
    let (own, id) = timed.max().map(|(own, id)| (own, PhaseId(id)))?;
    Some((&cx.run.phases[id], share(own.0, cx.pauses().duration(row).0).min(1.0)))
}

fn shortening(cx: &RuleContext<'_>, row: usize, roles: PhaseRoles) -> Advice {
    let flags = cx.flags(TrackId::Pauses, row);
    let is_young = flags.contains(EventFlags::YOUNG) || flags.contains(EventFlags::MIXED);
    Advice::from(match cx.collector {
        Collector::Go => {
            "Go's pauses do little work, so check for CPU throttling. Before Go 1.25, fit GOMAXPROCS to the quota."
        }
        _ if flags.contains(EventFlags::EXPLICIT) => {
            return triggers::avoiding_requests(cx, (TrackId::Pauses, row), None);
        }
        _ if flags.contains(EventFlags::CODE_CACHE) => return triggers::larger_code_cache(cx),
        _ if roles.contains(PhaseRoles::ROOTS) => {
            "Roots take the time: look for many threads, deep stacks or much compiled code."
        }
        _ if roles.contains(PhaseRoles::REMEMBERED_SET) => {
            "Old objects point to many young ones: write less often into large, long-lived arrays and maps."
        }
        Collector::Zgc | Collector::Shenandoah | Collector::G1 | Collector::Cms
            if flags.contains(EventFlags::OLD) =>
        {
            return advice::more_headroom(cx);
        }
        Collector::Zgc | Collector::Shenandoah => {
            "These pauses do little work, so check the host for CPU throttling and swapping."
        }
        it if is_young && (it.is_jvm() || it == Collector::V8) => {
            return advice::smaller_young_space(cx);
        }
        // Not in the plan: beside the flag of the present collector, the JVM would not start.
        Collector::Serial | Collector::Parallel => {
            "A full collection takes as long as the live set is large. -XX:+UseG1GC, in place of the present collector's flag, spreads that work out, for some throughput."
        }
        Collector::DotNet if flags.contains(EventFlags::OLD) => {
            "Keep System.GC.Concurrent on, and hold less data. With cores and memory to spare, System.GC.Server shares the work out."
        }
        Collector::Android if cx.run.omits_collections() => {
            "See in a Perfetto trace which thread was slow to stop, and whether the CPU was busy."
        }
        _ => "Keep fewer objects alive: this pause grows with their number.",
    })
}

pub(super) fn slow_remark(cx: &RuleContext<'_>) -> Option<Finding> {
    if !matches!(cx.collector, Collector::G1 | Collector::Cms | Collector::Shenandoah) {
        return None;
    }
    let is_remark = |row| cx.flags(TrackId::Pauses, row).contains(EventFlags::REMARK);
    let has_slow =
        cx.tally(TrackId::Pauses, EventFlags::REMARK).is_some_and(|it| it.longest > cx.goal);
    let Some(slow) =
        has_slow.then(|| cx.pauses_over(cx.pauses().durations(), cx.goal, &is_remark)).flatten()
    else {
        return Some(clear("No remark pause exceeded the goal."));
    };
    let took = format!("A remark pause took {}", time(slow.longest));
    let Some((phase, part)) = largest_phase(cx, slow.longest_row) else {
        let flags = by_jdk(
            cx,
            "-XX:+PrintGCDetails -XX:+PrintReferenceGC",
            "'-Xlog:gc*,gc+phases=debug:file=gc.log:time,uptime,level,tags'",
        );
        return Some(cannot_tell(took + ", and the log does not say on what.", flags));
    };
    let message = format!("{took}, {} of it in {}.", units::percent(part), phase.name);
    let next_step = match part > 0.5 {
        true if phase.roles.contains(PhaseRoles::CLASS_UNLOADING) => {
            "Generate fewer classes, and intern fewer strings.".into()
        }
        true if phase.roles.contains(PhaseRoles::REFERENCES)
            && (cx.is_before_jdk9() || cx.collector == Collector::Cms)
            && !cx.run.metadata.is_on(&["ParallelRefProcEnabled"]) =>
        {
            Advice::with(
                "Add {}, which takes more CPU during the pause.",
                ["-XX:+ParallelRefProcEnabled"],
            )
        }
        true if phase.roles.contains(PhaseRoles::REFERENCES) => {
            "Use fewer finalizers, and fewer caches of weak or soft references.".into()
        }
        _ => return Some(clear(message + " References and class unloading are not the cause.")),
    };
    Some(cx.citing(fired(Severity::Warning, message, next_step), &slow))
}

pub(super) fn safepoint(cx: &RuleContext<'_>) -> Option<Finding> {
    if !cx.collector.is_hotspot() {
        return None;
    }
    if !cx.run.records_safepoints {
        let flag = by_jdk(cx, "-XX:+PrintGCApplicationStoppedTime", recording::WHOLE_LOG);
        return Some(cannot_tell("The log has no safepoint lines.", flag));
    }

    let severity = |longest: Nanos| warning_if(cx.goal_is_users || longest.0 / 2 >= cx.goal.0);
    if let Some(late) = cx.pauses_over(cx.pauses().column(Measure::TimeToStop), cx.goal, &|_| true)
    {
        let message = format!(
            "Threads took up to {} to stop before {}, which the pause times leave out.",
            time(late.longest),
            late.counted("pause")
        );
        return Some(cx.citing(
            fired(severity(late.longest), message, name_slow_thread(late.longest)),
            &late,
        ));
    }
    let Some(stops) = cx.tally(TrackId::Safepoints, EventFlags::empty()) else {
        return Some(clear("Only the collector stopped the program."));
    };
    let operation = cx
        .cause(TrackId::Safepoints, stops.longest_row)
        .map(|name| format!(" The longest was {name}."));
    let message = format!(
        "{} outside GC took {}.{}",
        stops.counted("safepoint"),
        stops.lengths(),
        operation.unwrap_or_default()
    );
    if stops.longest <= cx.goal && !is_costly(cx, &stops) {
        return Some(clear(message));
    }
    let waited =
        cx.run.track(TrackId::Safepoints).get(stops.longest_row, Measure::TimeToStop).unwrap_or(0);
    let next_step = match share(waited, stops.longest.0) > 0.5 {
        true => name_slow_thread(Nanos(waited)),
        false => by_jdk(
            cx,
            "Name the operations with -XX:+PrintSafepointStatistics, which writes to standard output.",
            "Find what asks for that operation: often a profiler, an agent or a thread dump.",
        ).into(),
    };
    let severity = if is_costly(cx, &stops) { Severity::Warning } else { severity(stops.longest) };
    Some(cx.citing(fired(severity, message, next_step), &stops))
}

fn name_slow_thread(wait: Nanos) -> Advice {
    let delay = format!("-XX:SafepointTimeoutDelay={}", (wait.millis() as i64 / 2).max(1));
    Advice::with(
        "Name the slow thread with {}, which only add log lines. Look there for a long counted loop.",
        ["-XX:+SafepointTimeout".to_owned(), delay],
    )
}

fn is_costly(cx: &RuleContext<'_>, stops: &Tally) -> bool {
    let paused =
        cx.tally(TrackId::Pauses, EventFlags::empty()).map_or(Nanos::ZERO, |pauses| pauses.total);
    let running = cx.view.running_time().filter(|&running| running >= SHORT_RUN);
    running.is_some_and(|running| share(stops.total.0, running.0) > SAFEPOINT_SHARE_OF_RUN)
        && stops.count >= MANY_SAFEPOINTS
        && share(stops.total.0, (stops.total + paused).0) > SAFEPOINT_SHARE_OF_STOPS
}
