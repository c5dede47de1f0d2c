//! Unified GC logs: their decorators, their phases, and the ways they come in pieces.

use crate::support::{assert_near, fixture_bytes, load, named, only_run, report};
use gclens::ReportOptions;
use serde_json::{Value, json};
use std::ops::Range;

const PAUSE: &str = "Pause Young (Normal) (G1 Evacuation Pause)";

fn report_of(files: &[impl AsRef<[u8]>]) -> Value {
    let files: Vec<_> = files.iter().map(AsRef::as_ref).collect();
    load(&files).unwrap().report(&ReportOptions::new()).to_json()
}

fn pause_counts(report: &Value) -> Vec<u64> {
    let runs = report["runs"].as_array().unwrap();
    runs.iter().map(|run| run["pauses"]["count"].as_u64().unwrap()).collect()
}

/// One pause a second, from a JVM that started `minute` minutes into an hour.
fn pauses(numbers: Range<u32>, minute: u32) -> String {
    let line = |n: u32| {
        let date = format!("2026-03-04T10:{:02}:{:02}.000+0100", minute + n / 60, n % 60);
        format!("[{date}][{n}.000s] GC({n}) {PAUSE} 6M->1M(64M) 2.{n:03}ms\n")
    };
    numbers.map(line).collect()
}

#[test]
fn every_subset_of_decorators_gives_the_same_pauses() {
    let decorators = |second: u64| {
        [
            format!("[2001-09-09T02:46:4{second}.000+0100]"),
            format!("[{second},000s]"),
            format!("[{}ms]", 1_000_000_000_000 + second * 1000),
            format!("[{}ms ]", second * 1000),
            format!("[{}ns]", (86_400 + second) * 1_000_000_000),
            format!("[{}ns]", second * 1_000_000_000),
            "[3f2a-host]".to_owned(),
            "[812][813]".to_owned(),
            "[info][gc   ]".to_owned(),
        ]
    };
    for subset in 0..1 << 9 {
        let line = |second, message: &str| {
            let chosen = decorators(second).into_iter().enumerate();
            let prefix: String =
                chosen.filter(|(bit, _)| subset >> bit & 1 == 1).map(|(_, it)| it).collect();
            format!("{}\n", format!("{prefix} {message}").trim_start())
        };
        let log = line(0, "Using G1")
            + &line(1, &format!("GC(0) {PAUSE} 6M->1M(64M) 2,500ms"))
            + "[main] INFO a pause of 7ms\n"
            + &line(4, &format!("GC(1) {PAUSE} 6M->1M(64M) 1.250ms"));
        let run = only_run(&log);
        assert_eq!(run["pauses"]["total_ms"], 3.75, "{log}");
        let start = if subset & 0b11_1111 == 0 { Value::Null } else { json!(997.5) };
        assert_eq!(run["longest_pauses"][0]["start_ms"], start, "{log}");
        let zero = if subset & 0b101 == 0 { Value::Null } else { json!(1e12) };
        assert_eq!(run["time"]["wall_zero_ms"], zero, "{log}");
    }
}

#[test]
fn the_collector_is_inferred_only_from_its_own_words() {
    for (message, collector) in [
        (PAUSE, json!("G1")),
        ("Pause Full (Ergonomics)", json!("Parallel")),
        ("Pause Initial Mark", json!("CMS")),
        ("y: Pause Mark End", json!("ZGC")),
        ("Pause Final Mark (Young)", json!("Shenandoah")),
        ("Pause Young (Allocation Failure)", Value::Null),
        ("Pause Remark", Value::Null),
    ] {
        assert_eq!(only_run(format!("[9.0s] GC(5) {message} 1.0ms\n"))["collector"], collector);
    }
}

#[test]
fn debug_phases_nest_by_indent_and_by_name() {
    let run = only_run(format!(
        "GC(0) {PAUSE}
GC(0)   Evacuate Collection Set: 3.0ms
GC(0)     Object Copy (ms):  Min:  2.0, Avg:  2.5, Max: 3.0, Diff:  1.0, Sum: 5.0, Workers: 2
GC(0)   Post Evacuate Collection Set: 2.0ms
GC(0)     Weak Processing: 1.5ms
GC(0) {PAUSE} 6M->1M(64M) 6.000ms
GC(1) ClassLoaderData 1.000ms
GC(1) Phase 1: Class Unloading and Cleanup 3.000ms
GC(1) Phase 1: Mark live objects 7.000ms
GC(1) Phase 3: Adjust pointers 8.000ms
GC(1) Pause Full (System.gc()) 6M->1M(64M) 20.000ms
"
    ));
    let mark = "Pause Full > Phase 1: Mark live objects";
    for (path, self_ms) in [
        ("Pause Young", 1.0),
        ("Pause Young > Post Evacuate Collection Set", 0.5),
        ("Pause Full", 5.0),
        (mark, 4.0),
        (&format!("{mark} > Phase 1: Class Unloading and Cleanup"), 2.0),
    ] {
        assert_near(&named(&run["phases"], path)["self_ms"], self_ms, 1e-9);
    }
}

#[test]
fn concurrent_time_counts_once() {
    let cycle = "[2.0s] GC(1) Concurrent Mark Cycle 90.000ms\n";
    let steps = "[1.9s] GC(1) Concurrent Mark From Roots 50.000ms
[1.9s] GC(1) Concurrent Mark (1.850s, 1.910s) 60.000ms\n";
    for (log, name) in [
        (cycle.to_owned(), "Concurrent Mark Cycle"),
        (format!("{steps}{cycle}"), "Concurrent Mark From Roots"),
    ] {
        let run = only_run(log);
        assert_eq!(run["phases"].as_array().unwrap().len(), 1);
        assert_eq!(run["phases"][0]["name"], name);
    }
}

#[test]
fn a_log_with_no_collection_opens() {
    for collector in ["G1", "Epsilon", "The Z Garbage Collector"] {
        assert_eq!(
            only_run(format!("[0.005s][info][gc] Using {collector}\n"))["pauses"]["count"],
            0
        );
    }
}

#[test]
fn a_damaged_pause_is_a_warning_and_no_number() {
    let whole = pauses(1..3, 0);
    for damaged in ["6M->1M(64M) 12.3", "6M->1M(64M)", "6M->", "(Evacuation Fai"] {
        let report = report(format!("{whole}[3.000s] GC(3) {PAUSE} {damaged}\n"));
        assert_eq!(pause_counts(&report), [2]);
        assert_eq!(report["warnings"][0]["line"], 3, "{damaged}");
    }
}

#[test]
fn no_space_in_a_pause_can_be_damaged_silently() {
    let (first, second) = (pauses(1..2, 0), pauses(2..3, 0));
    for (at, _) in second.match_indices(' ') {
        let report = report(format!("{first}{}\u{a0}{}", &second[..at], &second[at + 1..]));
        assert!(pause_counts(&report) == [2] || report["warnings"][0]["line"] == 2, "{at}");
    }
}

#[test]
fn shenandoahs_statistics_are_no_pauses() {
    let log = "[1.0s] GC(0) Pause Init Mark 0.123ms\n[1.1s] GC(0) Pause Init Mark (G)   150 us\n";
    assert_eq!(only_run(log)["pauses"]["count"], 1);
}

#[test]
fn a_pause_after_unfinished_output_counts() {
    let run = only_run(format!("{}Loading [50%]...{}", pauses(1..2, 0), pauses(2..3, 0)));
    assert_eq!(run["longest_pauses"][0]["start_ms"], 1997.998);
}

#[test]
fn a_first_line_cut_anywhere_leaves_the_clock() {
    let log = pauses(1..4, 0);
    for cut in 0..log.find('\n').unwrap() {
        let report = report(&log[cut..]);
        assert!(matches!(pause_counts(&report)[..], [2 | 3]), "{cut}");
        assert_eq!(report["runs"][0]["time"]["end_ms"], 3000.0, "{cut}");
    }
}

fn figures(report: &Value) -> Value {
    assert_eq!(report["warnings"], json!([]));
    assert_eq!(pause_counts(report).len(), 1);
    let keys = ["collector", "pauses", "pauses_by_kind", "phases", "heap", "mmu", "time"];
    keys.iter().map(|key| report["runs"][0][key].clone()).collect()
}

#[test]
fn a_log_cut_between_any_lines_gives_the_same_figures() {
    for name in [
        "jdk11-cms-all.log",
        "jdk11-parallel-time-only.log",
        "jdk17-parallel-no-decorators.log",
        "jdk21-zgc-generational.log",
        "jdk25-g1-uptimenanos.log",
        "jdk25-shenandoah-generational.log",
    ] {
        let log = fixture_bytes(&format!("hotspot/{name}"));
        let whole = figures(&report(&log));
        let lines: Vec<_> = log.split_inclusive(|&byte| byte == b'\n').collect();
        for first in (lines.len() / 4..).take(16) {
            let second = first * 2;
            let files = [&lines[second..], &lines[..first], &lines[first..second]];
            assert_eq!(figures(&report_of(&files.map(<[_]>::concat))), whole, "{name} {first}");
        }
    }
}

#[test]
fn files_longer_than_their_heads_join_too() {
    let files = [pauses(1500..3000, 0), pauses(3000..3010, 0), pauses(1..1500, 0)];
    assert_eq!(figures(&report_of(&files)), figures(&report(pauses(1..3010, 0))));
}

#[test]
fn files_concatenated_out_of_order_are_one_run() {
    let log = pauses(20..30, 0) + &pauses(1..20, 0);
    assert_eq!(figures(&report(log)), figures(&report(pauses(1..30, 0))));
}

#[test]
fn overlapping_copies_count_a_pause_once() {
    let whole = figures(&report(pauses(1..30, 0)));
    for (a, b) in [(1..20, 10..30), (1..20, 19..30), (1..30, 5..6), (1..30, 1..9)] {
        assert_eq!(figures(&report_of(&[pauses(b, 0), pauses(a, 0)])), whole);
    }
}

#[test]
fn a_missing_file_is_a_gap() {
    let report = report_of(&[pauses(40..51, 0), pauses(1..11, 0)]);
    assert_eq!(pause_counts(&report), [21]);
    assert_eq!(report["warnings"][0]["file"], "file-0");
    assert_near(&report["runs"][0]["time"]["running_ms"], 19_000.0, 5.0);
}

#[test]
fn other_jvms_stay_apart() {
    assert_eq!(pause_counts(&report_of(&[pauses(1..10, 0), pauses(10..15, 7)])), [9, 5]);
    assert_eq!(pause_counts(&report(pauses(1..10, 0) + &pauses(0..4, 7))), [9, 4]);
    let alike = format!("[0.005s] Using G1\n{}", pauses(1..4, 0));
    assert_eq!(pause_counts(&report(alike.repeat(2))), [3, 3]);
    assert_eq!(pause_counts(&report_of(&[&alike, &alike.replace("2.003ms", "9.000ms")])), [3, 3]);
    let of = |pid, n| format!("[{n}.0s][{pid}][9] GC({n}) {PAUSE} 6M->1M(64M) 1.0ms\n");
    assert_eq!(pause_counts(&report_of(&[of(100, 1), of(200, 2)])), [1, 1]);
}

#[test]
fn an_allocated_total_past_what_a_number_holds_is_absent() {
    let line = |n| {
        format!(
            "[{n}.000s][info][gc] GC({n}) Pause Young (Normal) 900000000G->1M(900000000G) 1.000ms\n"
        )
    };
    let heap = |count| only_run((1..=count).map(line).collect::<String>())["heap"].take();
    assert!(heap(3)["allocated_bytes"].is_number());
    assert!(heap(20)["allocated_bytes"].is_null());
}
