//! The plan and the sizing.

use super::{Run, full, jvm_log, young};
use crate::support::assert_near;

const MIB: f64 = 1048576.0;

#[test]
fn the_plan_has_values_from_the_log() {
    let run = Run::recorded("jdk17-g1-shop");
    assert_eq!(run.0["plan"], "-XX:+ExplicitGCInvokesConcurrent -XX:G1HeapRegionSize=16m");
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
    assert_eq!([&run.0["plan"], &run.0["sizing"]["flags"]], ["-Xms2048m -Xmx2048m"; 2]);
}

#[test]
fn long_and_frequent_young_pauses_get_no_opposite_advice() {
    let run = Run::of_text(jvm_log("Parallel", 60, 900, |_| young(100, 300)));
    for rule in ["long-pause", "frequent-young"] {
        run.assert_says(rule, "next_step", "Allocate less");
    }
}

#[test]
fn a_plain_log_says_how_to_name_the_code() {
    Run::recorded("jdk17-g1-shop").assert_says("humongous", "next_step", "JFR.start");
}

#[test]
fn android_gets_its_own_advice_and_no_all_clear_on_rates() {
    let run = Run::of("android/android7-studio-old-leak.log");
    run.assert_says("live-set-growth", "next_step", "dumpheap");
    assert_ne!(run.answer("gc-overhead"), "clear");
}
