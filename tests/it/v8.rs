//! V8's GC log and trace events.

use crate::support::{assert_near, fixture_bytes, load, named, only_run, report};
use gclens::ReportOptions;
use serde_json::{Value, json};

fn scavenge(end_ms: u32, pause_ms: u32) -> String {
    format!(
        "[7:0x5f20] {end_ms:8} ms: Scavenge 4.0 (8.0) -> 2.0 (9.0) MB, {pause_ms}.25 / 0.00 ms  \
         (average mu = 1.000, current mu = 1.000) allocation failure; \n"
    )
}

fn crash_report(collections: &str) -> String {
    format!(
        "\n<--- Last few GCs --->\n{collections}\n<--- JS stacktrace --->\n\nFATAL ERROR: Reached \
         heap limit Allocation failed - JavaScript heap out of memory\n"
    )
}

fn pause_counts(report: &Value) -> Vec<u64> {
    let runs = report["runs"].as_array().unwrap();
    runs.iter().map(|run| run["pauses"]["count"].as_u64().unwrap()).collect()
}

fn has_note(run: &Value, words: &str) -> bool {
    let notes = run["notes"].as_array().unwrap();
    notes.iter().any(|note| note["text"].as_str().unwrap().contains(words))
}

#[test]
fn a_pause_ends_at_its_timestamp_and_mmu_is_called_a_bound() {
    let run = only_run(scavenge(100, 10));
    assert_eq!((&run["time"]["start_ms"], &run["time"]["end_ms"]), (&json!(89.75), &json!(100.0)));
    assert_eq!(run["heap"]["peak_committed_bytes"], 9 << 20);
    assert_eq!(run["label"], "pid 7, isolate 0x5f20");
    assert!(has_note(&run, "upper bound"));
}

#[test]
fn windows_prints_addresses_without_a_prefix() {
    let run = only_run(scavenge(100, 1).replace("0x5f20", "000001F2A3B4C5D0"));
    assert_eq!(run["label"], "pid 7, isolate 0x1f2a3b4c5d0");
}

#[test]
fn a_clock_that_goes_back_is_a_new_process() {
    let log = [scavenge(100, 1), scavenge(900, 1), scavenge(50, 1)].concat();
    assert_eq!(pause_counts(&report(log)), [2, 1]);
}

#[test]
fn rotated_files_are_one_run_in_any_order() {
    let (early, late) = (scavenge(100, 1), scavenge(900, 2));
    let trace = load(&[late.as_bytes(), early.as_bytes()]).unwrap();
    assert_eq!(pause_counts(&trace.report(&ReportOptions::new()).to_json()), [2]);
}

#[test]
fn a_crash_report_alone_gives_the_last_collections() {
    let ring = format!("ilure; {}{}", scavenge(100, 1).trim_end(), &scavenge(200, 2)[..90]);
    let run = only_run(crash_report(&ring));
    assert_eq!(run["pauses"]["total_ms"], 3.5);
    assert!(has_note(&run, "crash report"));
}

#[test]
fn a_crash_report_that_overtakes_the_log_counts_once() {
    let last_two = [scavenge(200, 2), scavenge(300, 3)].concat();
    let run = only_run([scavenge(100, 1), crash_report(&last_two), last_two].concat());
    assert_eq!(run["pauses"]["count"], 3);
}

#[test]
fn each_crash_of_a_restart_loop_is_a_run() {
    let crash = crash_report(&[scavenge(200, 2), scavenge(300, 3)].concat());
    assert_eq!(pause_counts(&report(crash.repeat(2))), [2, 2]);
}

#[test]
fn a_line_cut_anywhere_gives_its_true_figures_or_none() {
    let nvp = "[7:0x5f20] 900 ms: pause=12.25 gc=s total_size_after=2097152 allocated=1\n";
    let json =
        r#"[7:0x5f20:0] 900 ms: GC: {"pause":12.25,"gc":"s","end_object_size":2097152,"a":1}"#;
    for line in [&scavenge(900, 12), nvp, json] {
        for cut in 0..line.len() {
            for part in [&line[..cut], &line[cut..]] {
                let run = &report(scavenge(100, 1) + part)["runs"][0];
                let total = run["pauses"]["total_ms"].as_f64().unwrap();
                assert!(total == 1.25 || total == 13.5, "{part}");
                assert_eq!(run["heap"]["last_used_bytes"], 2 << 20, "{part}");
            }
        }
    }
}

#[test]
fn a_damaged_collection_is_a_warning_with_its_line() {
    let report = report(scavenge(100, 1) + "hello\n" + &scavenge(200, 2).replace("2.25", "?"));
    assert_eq!(report["warnings"][0]["line"], 3);
    assert_eq!(pause_counts(&report), [1]);
}

#[test]
fn only_known_scopes_are_phases_and_a_group_sums_its_members() {
    let run = only_run(
        "[7:0x5f20] 900 ms: pause=9.0 mutator=70.0 gc=mc mark=4.0 mark.roots=1.5 \
         background.mark=20.0 background.sweep=5.0 incremental.steps_count=3 promoted=8 end=0\n",
    );
    assert_eq!(run["phases"].as_array().unwrap().len(), 5);
    assert_eq!(named(&run["phases"], "mark")["self_ms"], 2.5);
    assert_eq!(named(&run["phases"], "background")["total_ms"], 25.0);
}

#[test]
fn verbose_statistics_do_not_give_the_limit_of_old_space() {
    let run = only_run(fixture_bytes("v8/node20-verbose.log"));
    assert_eq!(run["heap"]["max_bytes"], Value::Null);
    assert!(run["heap"]["peak_used_bytes"].is_u64());
}

fn event(ph: &str, name: &str, ts: u64, dur: u64) -> Value {
    json!({"pid": 1, "tid": 2, "ph": ph, "cat": "v8", "name": name, "ts": ts, "dur": dur})
}

fn nested_events() -> Vec<Value> {
    vec![
        event("X", "V8.GCHandleGCRequest", 5_000, 9_000),
        event("B", "MajorGC", 6_000, 0),
        event("X", "V8.GCFinalizeMC", 6_000, 4_000),
        event("X", "V8.GCIncrementalMarking", 7_000, 1_000),
        event("E", "MajorGC", 11_000, 0),
        event("X", "MinorGC", 20_000, 2_000),
        json!({"pid": 1, "tid": 2, "ph": "M", "name": "thread_name", "args": {"name": "Main"}}),
        json!({"pid": 1, "tid": 0, "ph": "M", "name": "process_name", "args": {"name": "Tab"}}),
    ]
}

#[test]
fn only_the_outermost_events_are_pauses_in_any_order_and_layout() {
    let mut events = nested_events();
    for _ in 0..events.len() {
        events.rotate_left(1);
        let wrapped = json!({"metadata": {"a": [{"ph": "X"}]}, "traceEvents": events});
        for text in [format!("{wrapped}"), format!("{wrapped:#}"), format!("{:#}", json!(events))] {
            let run = only_run(text);
            assert_eq!(run["label"], "Tab (pid 1), Main (tid 2)");
            assert_eq!(
                (&run["pauses"]["count"], &run["time"]["end_ms"]),
                (&json!(2), &json!(17.0))
            );
            let step = "MajorGC > V8.GCFinalizeMC > V8.GCIncrementalMarking";
            assert_eq!(named(&run["phases"], step)["total_ms"], 1.0);
        }
    }
}

#[test]
fn an_end_need_not_repeat_the_name_and_may_never_come() {
    let run = only_run(
        json!([
            event("B", "MinorGC", 1_000, 0),
            event("B", "Callback", 1_100, 0),
            event("E", "", 1_200, 0),
            event("E", "", 3_000, 0),
            event("B", "MajorGC", 9_000, 0),
            {"pid": 1, "tid": 3, "ph": "B", "name": "MinorGC", "ts": 9_000},
        ])
        .to_string(),
    );
    assert_near(&run["pauses"]["total_ms"], 2.0, 0.0);
    assert!(has_note(&run, "left out"));
}

#[test]
fn a_trace_cut_at_either_end_gives_the_rest_and_a_warning() {
    let events: Vec<_> = (1..=4).map(|n| event("X", "MinorGC", n * 1_000, 100)).collect();
    let text = json!({"traceEvents": events}).to_string();
    for (part, count) in [(&text[..text.len() - 20], 3), (&text[30..], 3)] {
        let report = report(part);
        assert_eq!(pause_counts(&report), [count], "{part}");
        assert_eq!(report["warnings"].as_array().unwrap().len(), 1, "{part}");
    }
}

#[test]
fn a_trace_without_collections_opens_and_says_so() {
    let run = only_run(json!({"traceEvents": [event("X", "V8.Execute", 5, 10)]}).to_string());
    assert!(has_note(&run, "no collection"));
}

#[test]
fn numbers_may_be_quoted_but_a_damaged_one_is_a_warning() {
    let pause =
        |dur| json!({"pid": "1", "tid": "2", "ph": "X", "name": "MinorGC", "ts": "5", "dur": dur});
    let report = report(json!([pause("1500.25"), pause("long")]).to_string());
    assert_eq!(report["runs"][0]["pauses"]["total_ms"], 1.50025);
    assert_eq!(report["warnings"].as_array().unwrap().len(), 1);
}
