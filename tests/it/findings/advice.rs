//! The plan and the sizing.

use super::{Run, full, jvm_log, lines, young};
use crate::support::assert_near;

const MIB: f64 = 1048576.0;

#[test]
fn the_plan_has_values_from_the_log() {
    let run = Run::recorded("jdk17-g1-shop");
    assert_eq!(run.0["plan"]["flags"], "-XX:+ExplicitGCInvokesConcurrent -XX:G1HeapRegionSize=16m");
    assert_near(&run.0["sizing"]["live_bytes"], 92.0 * MIB, 2.0 * MIB);
    assert_eq!(run.0["sizing"]["flags"], "-Xms288m -Xmx288m");
}

#[test]
fn what_is_set_or_cannot_be_is_not_advised() {
    assert!(Run::recorded("jdk17-g1-shop-advised").finding("explicit-gc")["flags"].is_null());
    assert!(Run::of("faults/jdk17-g1-largest-region.log").finding("humongous")["flags"].is_null());
}

#[test]
fn a_growing_live_set_gets_no_size_and_no_more_heap() {
    for service in ["jdk21-g1", "jdk17-parallel", "node20", "go1.26"] {
        let [leak, steady] = ["leak", "steady"].map(|it| Run::recorded(&format!("{service}-{it}")));
        assert!(
            leak.0["sizing"].is_null() && !leak.0["plan"].to_string().contains("-Xmx"),
            "{service}"
        );
        let size = |name: &str| steady.0["sizing"][name].as_i64().unwrap();
        assert!(
            2 * size("live_bytes") <= size("heap_bytes")
                && size("heap_bytes") < size("limit_bytes")
        );
    }
}

#[test]
fn the_sizing_is_the_heap_that_the_plan_sets() {
    let run =
        Run::of_text(jvm_log("G1", 40, 10_000, |_| full("G1 Compaction Pause", 990, 100, 50)));
    assert_eq!([&run.0["plan"]["flags"], &run.0["sizing"]["flags"]], ["-Xms2048m -Xmx2048m"; 2]);
}

#[test]
fn long_and_frequent_young_pauses_get_no_opposite_advice() {
    let run = Run::of_text(jvm_log("Parallel", 60, 900, |_| young(100, 300)));
    for rule in ["long-pause", "frequent-young"] {
        run.assert_says(rule, "next_step", "Allocate less");
    }
}

#[test]
fn no_step_speaks_against_the_size_that_another_advises() {
    let run = Run::recorded("node20-buffer-leak");
    run.assert_says("frequent-young", "next_step", "Enlarge the young generation");
    assert_eq!(
        run.finding("long-pause")["next_step"],
        "Allocate less, or keep fewer new objects alive."
    );
}

#[test]
fn a_limit_that_the_log_does_not_give_is_never_lowered() {
    let node = Run::recorded("node20-buffer-leak");
    node.assert_says("full-gc-fallback", "next_step", "If you have limited the heap to less");
    assert!(!node.0["plan"]["flags"].to_string().contains("old-space"));

    let frequent = |header: &str| {
        let pause = |n| format!("[{}ms][gc] GC({n}) {}", 100 * (n + 1), young(100, 20));
        let run = Run::of_text(format!("[1ms][gc] Using G1\n{header}{}", lines(100, pause)));
        run.finding("frequent-young")["next_step"].as_str().unwrap().to_owned()
    };
    assert!(frequent("").ends_with("If your -Xmx is larger, keep it."));
    assert!(frequent("[2ms][gc,init] Heap Max Capacity: 1G\n").ends_with("may be longer."));
}

#[test]
fn memory_outside_the_heap_that_may_grow_gets_no_size() {
    assert!(Run::recorded("node20-buffer-leak").0["sizing"].is_null());
}

#[test]
fn a_tiny_live_set_is_told_why_its_heap_is_so_large() {
    let run = Run::of("faults/node20-heap-snapshot.log");
    let message = run.0["sizing"]["message"].as_str().unwrap();
    assert!(message.contains("32 MiB (the least that is advised)"), "{message}");
}

#[test]
fn a_plain_log_says_how_to_name_the_code() {
    Run::recorded("jdk17-g1-shop").assert_says("humongous", "message", "JFR.start");
}

#[test]
fn android_gets_its_own_advice_and_no_all_clear_on_rates() {
    let run = Run::of("android/android7-studio-old-leak.log");
    run.assert_says("live-set-growth", "next_step", "dumpheap");
    assert_ne!(run.answer("gc-overhead"), "clear");
}

#[test]
fn the_plan_is_one_list_with_causes_first_and_no_step_twice() {
    let plan = &Run::recorded("jdk17-g1-shop").0["plan"];
    assert_eq!(plan["steps"][0]["findings"][0], "explicit-gc");
    // All three long pauses are explicit ones, and only the longest was short of CPU too.
    assert_eq!(Run::recorded("jdk17-g1-shop").finding("long-pause")["folded_under"], "explicit-gc");
    for fixture in ["faults/jdk25-parallel-old-full.log", "faults/thrashing-then-idle.log"] {
        let run = Run::of(fixture);
        let steps = run.0["plan"]["steps"].as_array().unwrap();
        let texts: std::collections::HashSet<_> = steps.iter().map(|step| &step["text"]).collect();
        assert_eq!(texts.len(), steps.len());
        // Those of consequences too.
        let flags = run.findings().iter().filter_map(|it| it["flags"].as_array()).flatten();
        for flag in flags.map(|flag| flag.as_str().unwrap()) {
            assert_eq!(run.0["plan"]["flags"].as_str().unwrap().matches(flag).count(), 1);
        }
    }
}

#[test]
fn every_option_comes_with_its_value() {
    let error = "java.lang.OutOfMemoryError: Cannot reserve 8 bytes of direct buffer memory \
                 (allocated: 16777216, limit: 16777216)\n";
    let direct = Run::of_text(jvm_log("G1", 9, 900, |_| young(100, 3)) + error);
    assert_eq!(direct.0["plan"]["flags"], "-XX:MaxDirectMemorySize=32m");
    let code = Run::of("faults/jdk21-serial-code-cache.log");
    code.assert_says("metaspace", "next_step", "-XX:ReservedCodeCacheSize=480m");
    let hourly = Run::of_text(jvm_log("G1", 5, 3_600_000, |_| full("System.gc()", 200, 100, 50)));
    hourly.assert_says("explicit-gc", "next_step", "server.gcInterval=86400000");
    let starved = |_| young(100, 300) + "\nUser=0.20s Sys=0.00s Real=0.30s";
    let starved = Run::of_text(jvm_log("G1", 5, 9000, starved));
    starved.assert_says("cpu-starved", "next_step", "-XX:ParallelGCThreads=1");
}

#[test]
fn the_advised_limit_holds_the_advised_heap() {
    let log = jvm_log("G1", 40, 10_000, |_| full("G1 Compaction Pause", 990, 100, 50));
    let run = Run::of_text(log.replacen('\n', "\n[0ms][info][gc,init] Memory: 1024M\n", 1));
    run.assert_says("oversubscribed", "next_step", "Raise the limit to 2.75 GiB, which has room");
    assert_eq!(run.0["sizing"]["limit_bytes"], 2816_i64 << 20);
}
