//! Rules about single stops that are too long.

use super::advice::{self, by_jdk};
use super::answer::{cannot_tell, clear, fired, share, time, warning_if};
use super::case::{Case, SHORT_RUN, Tally};
use super::collector::{Collector, is_before_jdk9};
use super::signs::Sign;
use crate::analysis::{pauses, phases};
use crate::base::{Nanos, units};
use crate::model::{Measure, PhaseId, TrackId};
use crate::report::findings::{Finding, Severity};

/// A slice may overrun its budget by this factor, or up to this length.
const SLICE_OVERRUN: i64 = 2;
const SHORT_SLICE: Nanos = Nanos::from_millis(10);
const MANY_SAFEPOINTS: u64 = 20;
const SAFEPOINT_SHARE_OF_RUN: f64 = 0.01;
const SAFEPOINT_SHARE_OF_STOPS: f64 = 0.2;
const REFERENCE_PHASES: [&str; 3] = ["ref", "weak", "finaliz"];
const UNLOADING_PHASES: [&str; 3] = ["unloading", "scrub", "purge"];

pub(super) fn long_pause(case: &Case<'_>) -> Option<Finding> {
    let Some(stats) = &case.figures.pauses.pauses else { return Some(advice::needs_pauses(case)) };
    let (pauses, goal) = (case.pauses(), time(case.goal));
    let is_felt = |row| !case.signs(TrackId::Pauses, row).has(Sign::Shutdown);
    let overruns = |row| {
        pauses
            .get(row, Measure::Budget)
            .is_some_and(|budget| budget > 0 && pauses.duration(row).0 / SLICE_OVERRUN > budget)
    };
    let finding = if let Some(long) = case.pauses_over(pauses.durations(), case.goal, &is_felt) {
        let what = format!(
            "{} of {} exceeded the {goal} goal",
            units::count(long.count),
            units::counted(stats.count.unwrap_or(long.count), "pause")
        );
        described(case, &long, missed_goal(case, &long, stats.count), &what)
    } else if let Some(steps) =
        case.pauses_over(pauses.column(Measure::LongestStep), case.goal, &|_| true)
    {
        let message = format!(
            "A marking step exceeded the {goal} goal before {}. The longest took {}.",
            steps.counted("collection"),
            time(steps.longest)
        );
        let next_step = "Look for very large arrays, maps or sets, which are marked in one step, and split them.";
        case.citing(fired(missed_goal(case, &steps, stats.count), message, next_step), &steps)
    } else if let Some(slices) = (!pauses.column(Measure::Budget).is_empty() && !case.goal_is_users)
        .then(|| case.pauses_over(pauses.durations(), SHORT_SLICE, &overruns))
        .flatten()
    {
        described(
            case,
            &slices,
            Severity::Note,
            &format!("{} took over twice the budget", slices.counted("slice")),
        )
    } else if let Some(sums) =
        case.tally(TrackId::Summaries, &[Sign::Any]).filter(|_| stats.max_ms.is_none())
    {
        cannot_tell(
            format!("The trace gives {} of pauses only as sums.", time(sums.total)),
            advice::detail_flag(case),
        )
    } else if let Some(longest_ms) = unlisted_longest_ms(case).filter(|&ms| ms > case.goal.millis())
    {
        let message = format!(
            "A pause that the trace does not list took {}, over the {goal} goal.",
            units::duration(longest_ms)
        );
        fired(Severity::Warning, message, advice::more_heap(case)).number("longest_ms", longest_ms)
    } else {
        clear(format!("No pause exceeded the {goal} goal while the program was running."))
    };
    Some(finding.number("goal_ms", case.goal.millis()))
}

fn unlisted_longest_ms(case: &Case<'_>) -> Option<f64> {
    pauses::unlisted(case.view)?.longest.map(Nanos::millis)
}

/// A goal that the user did not set is soft: a rare, near miss is only a note.
fn missed_goal(case: &Case<'_>, long: &Tally, of_count: Option<u64>) -> Severity {
    let is_rare = long.count == 1 || 100 * long.count <= of_count.unwrap_or(0);
    match long.longest.0 / case.goal.0.max(1) {
        5.. if long.longest >= Nanos::SECOND => Severity::Error,
        times => warning_if(case.goal_is_users || times >= 2 || !is_rare),
    }
}

fn described(case: &Case<'_>, long: &Tally, severity: Severity, what: &str) -> Finding {
    let row = long.longest_row;
    let kind = &case.run.classes[case.pauses().class(row)].kind;
    let phase = largest_phase(case, row).filter(|&(_, part)| part >= 0.3);
    let in_phase = phase.map(|(name, part)| format!(", {} of it in {name}", units::percent(part)));
    let message = format!(
        "{what}. The longest ({kind}) took {}{}.",
        time(long.longest),
        in_phase.unwrap_or_default()
    );
    case.citing(fired(severity, message, shortening(case, row, phase.map_or("", |it| it.0))), long)
}

/// The name of the phase with the most time of its own, and its share of the pause.
fn largest_phase<'a>(case: &Case<'a>, row: usize) -> Option<(&'a str, f64)> {
    let whole = case.run.classes[case.pauses().class(row)].phase;
    let timed =
        phases::of_event(case.run, TrackId::Pauses, row).into_iter().filter_map(|(id, time)| {
            (Some(id) != whole && !case.run.phases[id].outside_pauses).then_some((time?.own, id.0))
        });
    let (own, id) = timed.max().map(|(own, id)| (own, PhaseId(id)))?;
    Some((&case.run.phases[id].name, share(own.0, case.pauses().duration(row).0).min(1.0)))
}

fn is_among(phase: &str, words: &[&str]) -> bool {
    let phase = phase.to_ascii_lowercase();
    words.iter().any(|word| phase.contains(word))
}

fn shortening(case: &Case<'_>, row: usize, phase: &str) -> &'static str {
    let signs = case.signs(TrackId::Pauses, row);
    let is_young = signs.has(Sign::Young) || signs.has(Sign::Mixed);
    match case.collector {
        Collector::Go => {
            "Go's pauses do little work, so check for CPU throttling, and fit GOMAXPROCS to the quota. That lowers peak parallelism."
        }
        _ if signs.has(Sign::Explicit) => {
            "Find the code or the tool that asks for this collection."
        }
        _ if is_among(phase, &["root"]) => {
            "Roots take the time: look for many threads, deep stacks or much compiled code."
        }
        _ if is_among(phase, &["card", "scan rs", "update rs", "remembered"]) => {
            "Old objects point to many young ones: write less often into large, long-lived arrays and maps."
        }
        Collector::Zgc | Collector::Shenandoah if signs.has(Sign::Old) => {
            advice::more_headroom(case)
        }
        Collector::Zgc | Collector::Shenandoah => {
            "These pauses do little work, so check the host for CPU throttling and swapping."
        }
        Collector::G1 if is_young => {
            "Lower -XX:MaxGCPauseMillis and drop any -Xmn, so that G1 copies less at a time. It then pauses more often."
        }
        jvm if jvm.is_jvm() && is_young => {
            "Survivors take the time: shrink the young generation with -Xmn. It is then collected more often."
        }
        Collector::V8 if is_young => {
            "Survivors take the time: lower --max-semi-space-size. Scavenges then run more often."
        }
        Collector::Serial | Collector::Parallel => {
            "A full collection takes as long as the live set is large. -XX:+UseG1GC spreads that work out, for some throughput."
        }
        Collector::G1 | Collector::Cms if signs.has(Sign::Old) => advice::more_headroom(case),
        _ => "Keep fewer objects alive: this pause grows with their number.",
    }
}

pub(super) fn slow_remark(case: &Case<'_>) -> Option<Finding> {
    if !matches!(case.collector, Collector::G1 | Collector::Cms | Collector::Shenandoah) {
        return None;
    }
    let is_remark = |row| case.signs(TrackId::Pauses, row).has(Sign::Remark);
    let has_slow =
        case.tally(TrackId::Pauses, &[Sign::Remark]).is_some_and(|it| it.longest > case.goal);
    let Some(slow) = has_slow
        .then(|| case.pauses_over(case.pauses().durations(), case.goal, &is_remark))
        .flatten()
    else {
        return Some(clear("No remark pause exceeded the goal."));
    };
    let took = format!("A remark pause took {}", time(slow.longest));
    let Some((phase, part)) = largest_phase(case, slow.longest_row) else {
        let flags =
            by_jdk(case, "-XX:+PrintGCDetails -XX:+PrintReferenceGC", "-Xlog:gc*,gc+phases=debug");
        return Some(cannot_tell(took + ", and the log does not say on what.", flags));
    };
    let message = format!("{took}, {} of it in {phase}.", units::percent(part));
    let next_step = match part > 0.5 {
        true if is_among(phase, &UNLOADING_PHASES) => {
            "Generate fewer classes, and intern fewer strings."
        }
        true if is_among(phase, &REFERENCE_PHASES)
            && (is_before_jdk9(case.run) || case.collector == Collector::Cms) =>
        {
            "Add -XX:+ParallelRefProcEnabled, which takes more CPU during the pause."
        }
        true if is_among(phase, &REFERENCE_PHASES) => {
            "Use fewer finalizers, and fewer caches of weak or soft references."
        }
        _ => return Some(clear(message + " References and class unloading are not the cause.")),
    };
    Some(case.citing(fired(Severity::Warning, message, next_step), &slow))
}

pub(super) fn safepoint(case: &Case<'_>) -> Option<Finding> {
    if !case.collector.is_hotspot() {
        return None;
    }
    if !case.run.records_safepoints {
        let flag = by_jdk(case, "-XX:+PrintGCApplicationStoppedTime", "-Xlog:safepoint");
        return Some(cannot_tell("The log has no safepoint lines.", flag));
    }
    const SLOW_THREADS: &str = "Name the slow thread with -XX:+SafepointTimeout and a low -XX:SafepointTimeoutDelay, which only add log lines. Look there for a long counted loop.";
    let severity = |longest: Nanos| warning_if(case.goal_is_users || longest.0 / 2 >= case.goal.0);
    if let Some(late) =
        case.pauses_over(case.pauses().column(Measure::TimeToStop), case.goal, &|_| true)
    {
        let message = format!(
            "Threads took up to {} to stop before {}, which the pause times leave out.",
            time(late.longest),
            late.counted("pause")
        );
        return Some(case.citing(fired(severity(late.longest), message, SLOW_THREADS), &late));
    }
    let Some(stops) = case.tally(TrackId::Safepoints, &[Sign::Any]) else {
        return Some(clear("Only the collector stopped the program."));
    };
    let operation = case
        .cause(TrackId::Safepoints, stops.longest_row)
        .map(|name| format!(" The longest was {name}."));
    let message = format!(
        "{} outside GC took {}.{}",
        stops.counted("safepoint"),
        stops.lengths(),
        operation.unwrap_or_default()
    );
    if stops.longest <= case.goal && !is_costly(case, &stops) {
        return Some(clear(message));
    }
    let waited = case
        .run
        .track(TrackId::Safepoints)
        .get(stops.longest_row, Measure::TimeToStop)
        .unwrap_or(0);
    let next_step = match share(waited, stops.longest.0) > 0.5 {
        true => SLOW_THREADS,
        false => by_jdk(
            case,
            "Name the operations with -XX:+PrintSafepointStatistics, which writes to standard output.",
            "Find what asks for that operation: often a profiler, an agent or a thread dump.",
        ),
    };
    let severity =
        if is_costly(case, &stops) { Severity::Warning } else { severity(stops.longest) };
    Some(case.citing(fired(severity, message, next_step), &stops))
}

fn is_costly(case: &Case<'_>, stops: &Tally) -> bool {
    let paused =
        case.tally(TrackId::Pauses, &[Sign::Any]).map_or(Nanos::ZERO, |pauses| pauses.total);
    let running = case.view.running_time().filter(|&running| running >= SHORT_RUN);
    running.is_some_and(|running| share(stops.total.0, running.0) > SAFEPOINT_SHARE_OF_RUN)
        && stops.count >= MANY_SAFEPOINTS
        && share(stops.total.0, (stops.total + paused).0) > SAFEPOINT_SHARE_OF_STOPS
}
