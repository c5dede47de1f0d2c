//! Rules about a full heap, a collector that falls behind, and what starts collections.

use super::{Run, full, jvm_log, lines};
use crate::support::fixture_bytes;
use gclens::ReportOptions;

fn g1_young(remarks: &str) -> String {
    format!("Pause Young {remarks} 600M->500M(1000M) 5.000ms")
}

#[test]
fn out_of_memory() {
    let crashed = Run::of("v8/node20-leak-to-oom.log");
    assert_eq!(crashed.answer("out-of-memory"), "error");
    crashed.assert_says("out-of-memory", "message", "Reached heap limit");
    assert_eq!(Run::healthy_g1().answer("out-of-memory"), "clear");
    let log = fixture_bytes("v8/node20-leak-to-oom.log");
    assert_eq!(Run::of_text(&log[..log.len() / 4]).answer("out-of-memory"), "clear");
}

#[test]
fn thrashing() {
    assert_eq!(Run::recorded("jdk21-g1-leak-oom").answer("thrashing"), "error");
    assert_eq!(Run::recorded("jdk21-g1-warmup").answer("thrashing"), "clear");
    assert_eq!(Run::recorded("jdk17-serial-idle-explicit").answer("thrashing"), "clear");
    assert_eq!(Run::recorded("jdk17-parallel-growing").answer("thrashing"), "clear");
}

#[test]
fn thrashing_in_go_needs_a_cramped_goal_and_no_rest() {
    let runs = ["go1.26-memory-limit", "go1.26-steady", "go1.26-gogc10-paced"].map(Run::recorded);
    assert_eq!(runs.each_ref().map(|run| run.answer("thrashing")), ["error", "clear", "clear"]);
    runs[0].assert_says("thrashing", "next_step", "GOMEMLIMIT");
}

#[test]
fn heap_tight() {
    assert_eq!(Run::recorded("jdk17-parallel-tight").answer("heap-tight"), "warning");
    assert_eq!(Run::healthy_g1().answer("heap-tight"), "clear");
    assert_eq!(Run::recorded("jdk17-parallel-growing").answer("heap-tight"), "clear");
    Run::recorded("node20-steady").assert_says("heap-tight", "needs", "limit of old space");
}

#[test]
fn full_gc_fallback() {
    assert_eq!(Run::recorded("jdk21-g1-leak").number("full-gc-fallback", "count"), 14.0);
    Run::recorded("jdk21-g1-leak").assert_says("full-gc-fallback", "next_step", "heap dumps");
    Run::recorded("jdk21-g1-warmup").assert_says("full-gc-fallback", "next_step", "-Xmx");
    let cms = Run::of("hotspot-legacy/jdk8-cms-tenuring-stopped.log");
    // This JVM has the flag already.
    cms.assert_says("full-gc-fallback", "next_step", "-Xmx");
    Run::altered(
        "hotspot-legacy/jdk8-cms-tenuring-stopped.log",
        "-XX:CMSInitiatingOccupancyFraction=60 ",
        "",
    )
    .assert_says("full-gc-fallback", "next_step", "CMSInitiatingOccupancyFraction=60");
    assert_eq!(Run::healthy_g1().answer("full-gc-fallback"), "clear");
    assert_eq!(Run::of("hotspot/jdk17-g1-basic.log").answer("full-gc-fallback"), "clear");
    assert!(!Run::recorded("jdk17-parallel-steady").lists("full-gc-fallback"));
}

#[test]
fn evacuation_failure() {
    assert_eq!(Run::recorded("jdk21-g1-warmup").answer("evacuation-failure"), "error");
    assert_eq!(Run::healthy_g1().answer("evacuation-failure"), "clear");
    let failing = |why| {
        let pause =
            |_| g1_young(&format!("(Normal) (G1 Evacuation Pause) (Evacuation Failure: {why})"));
        Run::of_text(jvm_log("G1", 5, 1000, pause))
    };
    assert_eq!(failing("Allocation").answer("evacuation-failure"), "warning");
    assert_eq!(failing("Pinned").answer("evacuation-failure"), "clear");
}

#[test]
fn allocation_stall() {
    assert_eq!(Run::of("hotspot/jdk17-zgc-basic.log").answer("allocation-stall"), "error");
    assert_eq!(Run::recorded("jdk17-zgc-steady").answer("allocation-stall"), "clear");
    // Eight threads wait at once, for longer in all than the run lasts.
    let at_once = Run::recorded("jdk17-zgc-stalls");
    let length_ms = at_once.0["time"]["end_ms"].as_f64().unwrap();
    assert!(at_once.number("allocation-stall", "total_ms") > length_ms);
    at_once.assert_says("allocation-stall", "message", "waiting for 77.1% of the time");
}

#[test]
fn mark_assists_count_only_when_they_cost_cpu() {
    assert_eq!(Run::of("findings/go1.19-assists.log").answer("allocation-stall"), "warning");
    assert_eq!(Run::recorded("go1.26-steady").answer("allocation-stall"), "clear");
    assert_eq!(Run::recorded("go1.26-gogc10-paced").answer("allocation-stall"), "clear");
}

#[test]
fn a_go_heap_over_its_goal_counts_only_in_a_series() {
    let overshooting = |cycles| {
        Run::of_text(lines(cycles, |n| {
            let number = n + 1;
            format!(
                "gc {number} @{number}.000s 1%: 0.1+90+0.1 ms clock, 0.4+0/90/0+0.4 ms cpu, 190->240->100 MB, 200 MB goal, 4 P"
            )
        }))
    };
    assert_eq!(overshooting(5).answer("allocation-stall"), "note");
    assert_eq!(overshooting(4).answer("allocation-stall"), "clear");
    assert_eq!(Run::recorded("go1.26-gogc25").answer("allocation-stall"), "clear");
}

#[test]
fn humongous() {
    Run::of("hotspot/jdk17-g1-basic.log").assert_says("humongous", "message", "started 10 of 17");
    assert_eq!(Run::healthy_g1().answer("humongous"), "clear");
    assert_eq!(Run::recorded("jdk17-g1-few-humongous").answer("humongous"), "clear");
}

#[test]
fn explicit_gc() {
    // Parallel logs a young and a full pause for each call.
    assert_eq!(
        Run::of("hotspot-legacy/jdk8-parallel-details.log").number("explicit-gc", "count"),
        2.0
    );
    assert_eq!(Run::of("go/go1.26-forced-with-app-output.log").answer("explicit-gc"), "note");
    assert_eq!(Run::healthy_g1().answer("explicit-gc"), "clear");
    let hourly = |cause| Run::of_text(jvm_log("G1", 4, 3_600_000, |_| full(cause, 300, 200, 900)));
    assert_eq!(hourly("System.gc()").answer("explicit-gc"), "warning");
    hourly("System.gc()").assert_says("explicit-gc", "next_step", "RMI");
    assert_eq!(Run::recorded("jdk17-g1-periodic").answer("explicit-gc"), "clear");
}

#[test]
fn metaspace() {
    assert_eq!(Run::of("findings/jdk17-serial-metaspace.log").answer("metaspace"), "note");
    assert_eq!(Run::healthy_g1().answer("metaspace"), "clear");
    assert_eq!(Run::of("findings/jdk17-g1-metaspace.log").answer("metaspace"), "clear");
    let all_day = jvm_log("Serial", 24, 3_600_000, |_| full("Metadata GC Threshold", 300, 200, 90));
    assert_eq!(Run::of_text(all_day).answer("metaspace"), "warning");
    assert_eq!(Run::recorded("jdk17-serial-metaspace-limit").answer("metaspace"), "error");
}

#[test]
fn metaspace_that_grows_counts_only_after_start_up() {
    let log = fixture_bytes("findings/jdk17-serial-class-leak.log.gz");
    let run = Run::of_text(&log);
    assert_eq!(run.answer("metaspace"), "warning");
    run.assert_says("metaspace", "next_step", "class loaders");
    let starting = Run::with(&[&log], &ReportOptions::new().range_ms(None, Some(290e3)));
    assert_eq!(starting.answer("metaspace"), "clear");
}

#[test]
fn the_permanent_generation_has_its_own_flags() {
    let run = Run::of_text(
        "9.000: [Full GC (Permanent Generation Full)  5100K->5000K(9900K), 0.0900000 secs]\n",
    );
    run.assert_says("metaspace", "next_step", "-XX:PermSize");
}

#[test]
fn promotion() {
    assert_eq!(Run::recorded("jdk17-parallel-steady").answer("promotion"), "note");
    assert_eq!(Run::of("hotspot/jdk21-parallel-uptimemillis.log").answer("promotion"), "clear");
    Run::recorded("jdk17-parallel-leak").assert_says(
        "promotion",
        "message",
        "where the live set grows",
    );
}

#[test]
fn frequent_young() {
    assert_eq!(Run::recorded("small-young").answer("frequent-young"), "note");
    assert_eq!(Run::recorded("go1.26-gogc25").answer("frequent-young"), "warning");
    assert_eq!(Run::healthy_g1().answer("frequent-young"), "clear");
    assert_eq!(Run::recorded("jdk17-serial-cheap").answer("frequent-young"), "clear");
}

#[test]
fn frequent_old() {
    assert_eq!(Run::recorded("jdk17-parallel-tight").answer("frequent-old"), "warning");
    assert_eq!(Run::healthy_g1().answer("frequent-old"), "clear");
    assert_eq!(Run::recorded("jdk17-serial-idle-explicit").answer("frequent-old"), "clear");
    let cycles = |cause| {
        let cycle = |_| format!("Major Collection ({cause}) 500M(50%)->490M(49%) 0.900s");
        Run::of_text(jvm_log("The Z Garbage Collector", 90, 1000, cycle))
    };
    assert_eq!(cycles("Allocation Rate").answer("frequent-old"), "note");
    assert_eq!(cycles("Proactive").answer("frequent-old"), "clear");
}
