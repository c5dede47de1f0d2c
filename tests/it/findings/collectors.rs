//! Rules about a full heap, a collector that falls behind, and what starts collections.

use super::{Run, full, jvm_log, lines, young};

fn g1_young(remarks: &str) -> String {
    format!("Pause Young {remarks} 600M->500M(1000M) 5.000ms")
}

/// Cycles of 90 ms with 100 MiB live, on 4 processors.
fn go_log(every_ms: u64, assist_ms: u64, goal_mib: u64) -> Run {
    Run::of_text(lines(100, |n| {
        let at = ((n + 1) * every_ms) as f64 / 1e3;
        format!(
            "gc {} @{at:.3}s 1%: 0.1+90+0.1 ms clock, 0.4+{assist_ms}/90/0+0.4 ms cpu, 104->106->100 MB, {goal_mib} MB goal, 4 P",
            n + 1
        )
    }))
}

#[test]
fn out_of_memory() {
    let crashed = Run::of("v8/node20-leak-to-oom.log");
    assert_eq!(crashed.answer("out-of-memory"), "error");
    crashed.assert_says("out-of-memory", "message", "Reached heap limit");
    assert_eq!(Run::healthy_g1().answer("out-of-memory"), "clear");
    let just_stops = jvm_log("Serial", 5, 1000, |_| young(900, 5)) + "[5100ms][info][gc] GC(5) Pau";
    assert_eq!(Run::of_text(just_stops).answer("out-of-memory"), "clear");
}

#[test]
fn thrashing() {
    assert_eq!(Run::recorded("jdk21-g1-leak-oom").answer("thrashing"), "error");
    assert_eq!(Run::recorded("jdk21-g1-warmup").answer("thrashing"), "clear");
    let futile = |cause| Run::of_text(jvm_log("Serial", 9, 100, |_| full(cause, 300, 299, 90)));
    assert_eq!(futile("Allocation Failure").answer("thrashing"), "error");
    assert_eq!(futile("System.gc()").answer("thrashing"), "clear");
}

#[test]
fn thrashing_in_go_needs_a_cramped_goal_and_no_rest() {
    let answers = [go_log(100, 0, 105), go_log(100, 0, 200), go_log(1000, 0, 105)];
    assert_eq!(answers.each_ref().map(|run| run.answer("thrashing")), ["error", "clear", "clear"]);
}

#[test]
fn heap_tight() {
    assert_eq!(Run::recorded("jdk17-parallel-tight").answer("heap-tight"), "warning");
    assert_eq!(Run::healthy_g1().answer("heap-tight"), "clear");
    let small_so_far = jvm_log("Serial", 9, 9000, |_| {
        "Pause Full (Allocation Failure) 99M->95M(100M) 5.000ms".into()
    });
    assert_eq!(Run::of_text(small_so_far).answer("heap-tight"), "clear");
    assert_eq!(Run::recorded("node20-steady").finding("heap-tight")["needs"], "--trace-gc-verbose");
}

#[test]
fn full_gc_fallback() {
    assert_eq!(Run::recorded("jdk21-g1-leak").number("full-gc-fallback", "count"), 14.0);
    let cms = Run::of("hotspot-legacy/jdk8-cms-tenuring-stopped.log");
    cms.assert_says("full-gc-fallback", "next_step", "CMSInitiatingOccupancyFraction");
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
    let at_once = "[0ms][info][gc] Using The Z Garbage Collector\n".to_owned()
        + &lines(8, |n| format!("[1000ms][info][gc] Allocation Stall (worker-{n}) 250.000ms"))
        + "[1000ms][info][gc] GC(0) Garbage Collection (Allocation Stall) 90M(90%)->20M(20%)\n";
    Run::of_text(at_once).assert_says("allocation-stall", "message", "waiting for 25% of the time");
}

#[test]
fn mark_assists_count_only_when_they_cost_cpu() {
    assert_eq!(Run::of("findings/go1.19-assists.log").answer("allocation-stall"), "warning");
    assert_eq!(Run::recorded("go1.26-steady").answer("allocation-stall"), "clear");
    assert_eq!(go_log(5000, 90, 200).answer("allocation-stall"), "clear");
}

#[test]
fn humongous() {
    Run::of("hotspot/jdk17-g1-basic.log").assert_says("humongous", "message", "started 10 of 17");
    assert_eq!(Run::healthy_g1().answer("humongous"), "clear");
    let cause = |n| if n < 2 { "G1 Humongous Allocation" } else { "G1 Evacuation Pause" };
    let a_few = jvm_log("G1", 4, 1000, |n| g1_young(&format!("(Concurrent Start) ({})", cause(n))));
    assert_eq!(Run::of_text(a_few).answer("humongous"), "clear");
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
    assert_eq!(hourly("G1 Periodic Collection").answer("explicit-gc"), "clear");
}

#[test]
fn metaspace() {
    assert_eq!(Run::of("findings/jdk17-serial-metaspace.log").answer("metaspace"), "note");
    assert_eq!(Run::healthy_g1().answer("metaspace"), "clear");
    assert_eq!(Run::of("findings/jdk17-g1-metaspace.log").answer("metaspace"), "clear");
    let all_day = jvm_log("Serial", 24, 3_600_000, |_| full("Metadata GC Threshold", 300, 200, 90));
    assert_eq!(Run::of_text(all_day).answer("metaspace"), "warning");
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
    let cheap = jvm_log("Serial", 200, 50, |_| young(100, 1));
    assert_eq!(Run::of_text(cheap).answer("frequent-young"), "clear");
}

#[test]
fn frequent_old() {
    assert_eq!(Run::recorded("jdk17-parallel-tight").answer("frequent-old"), "warning");
    assert_eq!(Run::healthy_g1().answer("frequent-old"), "clear");
    let cycles = |cause| {
        let cycle = |_| format!("Major Collection ({cause}) 500M(50%)->490M(49%) 0.900s");
        Run::of_text(jvm_log("The Z Garbage Collector", 90, 1000, cycle))
    };
    assert_eq!(cycles("Allocation Rate").answer("frequent-old"), "note");
    assert_eq!(cycles("Proactive").answer("frequent-old"), "clear");
}
