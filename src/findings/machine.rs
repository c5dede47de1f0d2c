//! Rules about pauses that the machine made longer.

use super::answer::{cannot_tell, clear, fired, share, time, warning_if};
use super::context::{RuleContext, Tally};
use super::recording;
use crate::base::{Nanos, units};
use crate::findings::advice::Advice;
use crate::model::{Collector, EventFlags, Measure, TrackId};
use crate::report::findings::Finding;

/// CPU times come in ticks of 10 ms, so shorter pauses show nothing.
const TELLING_TIME: Nanos = Nanos::from_millis(50);
const CPU_TICK: Nanos = Nanos::from_millis(10);
const STARVED_CPU_SHARE: f64 = 0.8;
/// Fewer are put down to chance.
const FEWEST_PAUSES: u64 = 3;
const MANY_PAGE_FAULTS: i64 = 100;

/// User and system time.
fn cpu_times(cx: &RuleContext<'_>, row: usize) -> Option<(Nanos, Nanos)> {
    let time = |measure| cx.pauses().get(row, measure).map(Nanos);
    time(Measure::UserCpu).zip(time(Measure::SystemCpu))
}

/// Runs `rule` for the collectors that can log CPU times, if this log has them.
fn with_cpu_times(cx: &RuleContext<'_>, rule: fn(&RuleContext<'_>) -> Finding) -> Option<Finding> {
    if !cx.collector.is_jvm() || cx.collector.is_concurrent() {
        return None;
    }
    Some(match cx.pauses().column(Measure::UserCpu).is_empty() {
        true => cannot_tell("The log has no CPU times.", recording::detail_flag(cx)),
        false => rule(cx),
    })
}

pub(super) fn cpu_starved(cx: &RuleContext<'_>) -> Option<Finding> {
    with_cpu_times(cx, |cx| {
        let is_starved = |row| {
            let most_cpu = cpu_times(cx, row).map(|(user, system)| user + system + CPU_TICK);
            most_cpu.is_some_and(|cpu| {
                cpu.secs() < STARVED_CPU_SHARE * cx.pauses().duration(row).secs()
            })
        };
        let starved = cx.pauses_over(cx.pauses().durations(), TELLING_TIME, &is_starved);
        let Some(starved) = starved.filter(|it| it.count >= FEWEST_PAUSES || it.longest > cx.goal)
        else {
            return clear("Pauses over 50 ms do not keep getting less CPU time than they last.");
        };
        let (user, system) = cpu_times(cx, starved.longest_row).unwrap_or_default();
        let message = format!(
            "In {} the collector was not running for much of the time. The longest took {} on {} of CPU.",
            starved.counted("pause"),
            time(starved.longest),
            time(user + system)
        );
        slowed(cx, &starved, message, fewer_threads(cx))
    })
}

/// As many threads as the pauses got CPUs, where the collector has more.
fn fewer_threads(cx: &RuleContext<'_>) -> Advice {
    const CHECK: &str = "Check for CPU throttling, swapping and a slow log disk.";
    let metadata = &cx.run.metadata;
    let cpu = [Measure::UserCpu, Measure::SystemCpu].map(|it| cx.sum(TrackId::Pauses, it));
    let paused = cx.tally(TrackId::Pauses, EventFlags::empty()).map_or(0, |it| it.total.0);
    let cpus = (share(cpu[0].saturating_add(cpu[1]), paused).ceil() as i64).max(1);
    let threads = metadata.size_option(&["Parallel Workers", "ParallelGCThreads", "gcthreads"]);
    let flag = match cx.collector {
        Collector::Serial => return CHECK.into(),
        _ if threads.or(metadata.cpus.map(i64::from)).is_some_and(|it| it <= cpus) => {
            return CHECK.into();
        }
        Collector::OpenJ9 { .. } => format!("-Xgcthreads{cpus}"),
        _ => format!("-XX:ParallelGCThreads={cpus}"),
    };
    // Not among the flags to try, since it slows a collector that has no quota.
    let got = units::counted(cpus as u64, "CPU");
    format!("{CHECK} Pauses used about {got}: if that is the quota, add {flag}.").as_str().into()
}

pub(super) fn kernel_time(cx: &RuleContext<'_>) -> Option<Finding> {
    if !cx.pauses().column(Measure::PageFaults).is_empty() {
        return Some(page_faults(cx));
    }
    with_cpu_times(cx, |cx| {
        let is_heavy = |row| {
            cpu_times(cx, row).is_some_and(|(user, system)| system > user) && !has_grown(cx, row)
        };
        let heavy = cx.pauses_over(
            cx.pauses().column(Measure::SystemCpu),
            TELLING_TIME - Nanos(1),
            &is_heavy,
        );
        let Some(heavy) = heavy.filter(|heavy| heavy.count >= FEWEST_PAUSES) else {
            return clear(
                "Pauses do not keep spending more time in the kernel than in the collector.",
            );
        };
        let (user, system) = cpu_times(cx, heavy.longest_row).unwrap_or_default();
        let message = format!(
            "{} spent more CPU in the kernel than in the collector: {} against {} in the worst.",
            heavy.counted("pause"),
            time(system),
            time(user)
        );
        let is_touched = cx.run.metadata.is_on(&["Pre-touch", "AlwaysPreTouch"]);
        let next_step = match cx.collector {
            it if is_touched || !it.is_hotspot() => {
                "Check for swapping and for compaction of transparent huge pages."
            }
            _ => {
                "Check for swapping and for compaction of transparent huge pages. -XX:+AlwaysPreTouch with -Xms equal to -Xmx moves page faults to start-up, which gets slower."
            }
        };
        slowed(cx, &heavy, message, next_step.into())
    })
}

/// Whether the heap was enlarged in this pause or the one before, so that its pages were new.
fn has_grown(cx: &RuleContext<'_>, row: usize) -> bool {
    let committed = |row| cx.pauses().get(row, Measure::CAPACITY);
    row.checked_sub(2).is_none_or(|earlier| committed(row) > committed(earlier))
}

fn page_faults(cx: &RuleContext<'_>) -> Finding {
    let faults = |row| cx.pauses().get(row, Measure::PageFaults).unwrap_or(0);
    let Some(slices) = cx
        .pauses_over(cx.pauses().durations(), TELLING_TIME, &|row| faults(row) >= MANY_PAGE_FAULTS)
    else {
        return clear("No slice over 50 ms had many page faults.");
    };
    let message = format!(
        "{} waited for pages. The longest took {} with {}.",
        slices.counted("slice"),
        time(slices.longest),
        units::counted(faults(slices.longest_row) as u64, "page fault")
    );
    slowed(cx, &slices, message, "Check whether the machine is swapping.".into())
}

fn slowed(cx: &RuleContext<'_>, pauses: &Tally, message: String, next_step: Advice) -> Finding {
    cx.citing(
        fired(warning_if(cx.pauses().duration(pauses.longest_row) > cx.goal), message, next_step),
        pauses,
    )
}
