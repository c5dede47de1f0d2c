//! The figures of a log, through the library.

use crate::support::{assert_near, load, named, only_run};
use gclens::ReportOptions;
use serde_json::{Value, json};

/// Pauses from 0.99 s, 1.98 s and 2.9 s.
const LOG: &str = "\
[0.000s][info][gc] Using Serial
[1.000s][info][gc] GC(0) Pause Young (Allocation Failure) 10M->2M(64M) 10.000ms
[2.000s][info][gc] GC(1) Pause Young (Allocation Failure) 12M->4M(64M) 20.000ms
[3.000s][info][gc] GC(2) Pause Full (System.gc()) 14M->1M(32M) 100.000ms
";

fn run_with(options: ReportOptions) -> Value {
    load(&[LOG.as_bytes()]).unwrap().report(&options).to_json()["runs"][0].take()
}

#[test]
fn pauses_are_broken_down_by_kind_cause_and_length() {
    let run = only_run(LOG);
    assert_near(&run["pauses"]["share"], 0.13 / 3.0, 1e-12);
    assert_eq!(run["pauses_by_kind"][0]["name"], "Full");
    assert_eq!(named(&run["pauses_by_cause"], "Allocation Failure")["total_ms"], 30.0);
    let first_bin = json!({"from_ms": 10.0, "to_ms": 12.5, "count": 1, "count_by_kind": [0, 1]});
    assert_eq!(run["pause_histogram"][0], first_bin);
    assert_eq!(run["longest_pauses"][0]["line"], 4);
    assert_near(&run["heap"]["allocation_bytes_per_s"], 10.0 * 1024.0 * 1024.0, 1e-3);
}

#[test]
fn mmu_comes_in_the_order_asked_and_is_absent_past_the_runs_length() {
    let run = run_with(ReportOptions::new().mmu_windows_ms(&[1020.0, 50.0, 3001.0]));
    assert_near(&run["mmu"][0]["utilization"], 900.0 / 1020.0, 1e-12);
    assert_eq!(run["mmu"][0]["start_ms"], 1980.0);
    assert_eq!(run["mmu"][1]["utilization"], 0.0);
    assert_eq!(run["mmu"][2], json!({"window_ms": 3001.0}));
    assert_eq!(run["mmu_curve"].as_array().unwrap().last().unwrap()["window_ms"], 3000.0);
}

#[test]
fn a_range_keeps_whole_the_pauses_that_start_in_it() {
    let run = run_with(ReportOptions::new().range_ms(Some(995.0), Some(1981.0)));
    assert_eq!((&run["pauses"]["count"], &run["pauses"]["total_ms"]), (&json!(1), &json!(20.0)));
    assert_eq!(run["time"]["end_ms"], 2000.0);
    assert_eq!(run["heap"]["last_used_bytes"], 4 << 20);
}

#[test]
fn a_log_without_timestamps_has_pauses_but_nothing_over_time() {
    let run = only_run(LOG.lines().map(|line| line[8..].to_owned() + "\n").collect::<String>());
    assert_eq!(run["pauses"]["p50_ms"], 20.0);
    for absent in ["/time", "/mmu", "/pauses/share", "/heap/allocation_bytes_per_s"] {
        assert_eq!(run.pointer(absent), None, "{absent}");
    }
}

#[test]
fn a_pause_is_printed_at_its_own_stamp_after_the_clock_was_set() {
    let pause = |stamp: &str, uptime: u32, ms: u32| {
        format!(
            "[2026-04-01T{stamp}.000+0000][{uptime}.000s][info][gc] GC({uptime}) Pause Young (Normal) 9M->2M(96M) {ms}.000ms\n"
        )
    };
    let log =
        [pause("04:00:01", 1, 5), pause("05:00:02", 2, 5), pause("05:00:03", 3, 900)].concat();
    let trace = crate::support::load(&[log.as_bytes()]).unwrap();
    let text = trace.report(&gclens::ReportOptions::new()).to_string();
    assert!(
        text.lines().any(|line| line.contains("900 ms") && line.contains("05:00:02.100")),
        "{text}"
    );
}
