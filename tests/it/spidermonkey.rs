//! SpiderMonkey's forms: variants that no fixture has, cut files, and writing them back.

use crate::support::{
    assert_near, fixture, fixture_bytes, load, named, only_run, report, stdout_of,
};
use gclens::ReportOptions;
use serde_json::{Value, json};

const TWO_SLICES: &str = "\
GC(T+2.000s) =================================================================
  Reason: ALLOC_TRIGGER
  Incremental: no - GCBytesTrigger
  Zones Collected: 3 of 5 (-0)
  Compartments Collected: 4 of 9 (-0)
  MinorGCs since last GC: 63
  MMU 20ms:25.0%; 50ms:70.0%
  SCC Sweep Total (MaxPause): 0.098ms (0.073ms)
  HeapSize: 2.500 MiB
  Chunk Delta (magnitude): -3  (7)
  ---- Slice 0 ----
    Reason: ALLOC_TRIGGER
    Trigger: 40.500 MiB of 40.500 MiB threshold

    Reset: no
    Pause: 5.000ms of interruptible 5ms budget (@ 0.000ms)
      Evict Nursery For Major GC: 1.000ms
        Mark Roots: 0.500ms
      Mark: 3.000ms
        Other: 2.000ms
        Mark Roots: 1.000ms
      All Minor GCs: 40.000ms
render: 12.5ms
  ---- Slice 1 ----
    Reason: API
    Reset: yes - ZoneChange
    Pause: 10.000ms of unlimited budget (@ 8.000ms)
      Sweep: 9.000ms
        Mark: 4.000ms
          Mark Gray: 2.000ms
  ---- Totals ----
    Total Time: 15.000ms
    Max Pause: 10.000ms
      Mark: 3.000ms
      Sweep: 9.000ms
      All Minor GCs: 55.000ms
";

const TABLES: &str = "\
MajorGC: PID     Runtime        Timestamp  Reason               States FSNR   budget total  bgwrk  mark
MinorGC: PID     Runtime        Timestamp  Reason               PRate  OldSz  NewSz  Dedup  total  mkVals
MinorGC:      71 0x55d369de4500   1.000000 OUT_OF_NURSERY        89.3%    256    256      1   2000     15
MinorGC:      71 0x55d369de4500   1.987500 EVICT_NURSERY         50.0%    256    256      1    700     15
MajorGC:      71 0x55d369de4500   2.000000 ALLOC_TRIGGER        0 -> 3 F           5     12    100     11
MajorGC:      71 0x55d369de4500   3.000000 API                  3 -> 0 F N              345    200    321
";

fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

/// The runs of a text that may be no trace at all.
fn runs_if_any(text: &str) -> Vec<Value> {
    let report =
        load(&[text.as_bytes()]).map(|trace| trace.report(&ReportOptions::new()).to_json());
    report.map_or(Vec::new(), |report| list(&report["runs"]).to_vec())
}

fn with_flags(text: impl AsRef<[u8]>, flags: &[&str]) -> String {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, text).unwrap();
    stdout_of(&[&["report", file.path().to_str().unwrap()], flags].concat())
}

#[test]
fn a_cycle_shows_what_its_telemetry_would() {
    let expected = json!([{
        "index": 0, "start_ms": 2000.0, "end_ms": 2018.0, "reason": "ALLOC_TRIGGER",
        "first_pause": 0, "last_pause": 1, "slices": 2, "total_ms": 15.0, "max_pause_ms": 10.0,
        "slowest_phase": "Sweep", "slowest_phase_ms": 5.0,
        "mmu_20ms": 0.25, "mmu_50ms": 0.7, "reported_mmu_20ms": 0.25, "reported_mmu_50ms": 0.7,
        "mark_ms": 3.0, "sweep_ms": 9.0, "mark_roots_ms": 1.0, "mark_gray_ms": 2.0,
        "scc_total_ms": 0.098, "scc_max_ms": 0.073,
        "all_zones": false, "zones_collected": 3, "zones": 5, "compartments": 9,
        "nonincremental_reason": "GCBytesTrigger", "resets": 1, "minor_gcs": 63,
        "chunks_added": 2, "chunks_removed": 5, "heap_before_bytes": 2_621_440,
    }]);
    assert_eq!(only_run(TWO_SLICES)["cycles"], expected);
    assert_eq!(only_run(TWO_SLICES.replace('.', ","))["cycles"], expected);
}

#[test]
fn phases_are_counted_once_and_the_programs_timings_are_none() {
    let run = only_run(TWO_SLICES);
    let mark = named(&run["phases"], "Mark");
    assert_eq!((&mark["total_ms"], &mark["self_ms"]), (&json!(3.0), &json!(2.0)));
    let minors = named(&run["phases"], "All Minor GCs");
    assert_eq!((&minors["total_ms"], &minors["outside_pauses"]), (&json!(55.0), &json!(true)));
    assert_eq!(list(&run["phases"]).len(), 8);
    let says_so =
        |note: &Value| note["topic"] == "mmu" && note["text"].to_string().contains("Minor");
    assert!(list(&run["notes"]).iter().any(says_so));
}

#[test]
fn a_range_keeps_the_slices_that_start_in_it() {
    let report: Value =
        serde_json::from_str(&with_flags(TWO_SLICES, &["--json", "--from", "2001"])).unwrap();
    let cycle = &report["runs"][0]["cycles"][0];
    let keys = [
        "first_pause",
        "slices",
        "total_ms",
        "mmu_20ms",
        "mark_ms",
        "reported_mmu_20ms",
        "partial",
    ];
    assert_eq!(json!(keys.map(|key| &cycle[key])), json!([1, 1, 10.0, 0.5, 0.0, null, true]));
}

#[test]
fn a_start_rounded_into_the_previous_cycle_keeps_the_cycles_mmu() {
    let earlier = TWO_SLICES.replace("@ 8.000ms", "@ 8.400ms");
    let later = TWO_SLICES.replace("T+2.000s", "T+2.008s").replace("@ 8.000ms", "@ 12.000ms");
    assert_eq!(only_run(earlier + &later)["cycles"][1]["mmu_20ms"], 0.35);
}

#[test]
fn overlapping_cycles_belong_to_different_heaps() {
    let text = TWO_SLICES.to_owned() + &TWO_SLICES.replace("T+2.000s", "T+2.003s");
    let runs = runs_if_any(&text);
    assert_eq!(runs.len(), 2);
    assert!(runs.iter().all(|run| run["notes"].to_string().contains("names no process")));
}

#[test]
fn a_cycle_of_one_slice_may_have_totals_alone() {
    let run = only_run(
        "GC(T+0.500s) ====\n  Reason: API\n  ---- Totals ----\n    Total Time: 5.000ms\n    \
         Max Pause: 5.000ms\n      Mark: 4.000ms\n",
    );
    let cycle = &run["cycles"][0];
    assert_eq!(
        json!([cycle["slices"], cycle["mmu_20ms"], cycle["mark_ms"]]),
        json!([1, 0.75, 4.0])
    );
}

#[test]
fn the_earliest_form_times_a_slice_by_its_end() {
    let run = only_run(
        "GC(T+3.5) Total Time: 15.0ms, Type: global, MMU (20ms): 45%, Max Pause: 10.0ms\n    \
         Slice: 0, Time: 5.0ms (Pause: 5.0, Reason: PAGE_HIDE): Mark: 4.0ms\n    \
         Slice: 1, Time: 24.0ms (Pause: 10.0, Reason: API): Mark: 1.0ms, Cleanup: 2.0ms\n    \
         Totals: Mark: 5.0ms, Cleanup: 2.0ms\n",
    );
    assert_eq!(run["cycles"][0]["mmu_20ms"], 0.45);
    assert_eq!(named(&run["phases"], "Cleanup")["total_ms"], 2.0);
}

#[test]
fn hidden_slices_leave_no_percentiles_and_no_recomputed_mmu() {
    let run = only_run(fixture_bytes("spidermonkey/firefox31-hidden-slices.log"));
    let absent = [&run["pauses"]["p50_ms"], &run["mmu"], &run["cycles"][1]["mmu_50ms"]];
    assert_eq!(absent, [&Value::Null; 3]);
}

#[test]
fn a_programs_own_three_numbers_are_no_trace() {
    assert!(runs_if_any("1.000000 0.500000 0.250000\n").is_empty());
    assert_eq!(
        only_run(format!("9.123000 0.500000 0.250000\n{TWO_SLICES}"))["pauses"]["total_ms"],
        15.0
    );
}

#[test]
fn a_pause_that_is_not_understood_is_a_warning_with_its_line() {
    let report = report(TWO_SLICES.replace("Pause: 10.000ms of", "Pause: ten ms of"));
    assert!(list(&report["warnings"]).iter().any(|warning| warning["line"] == 27));
    let cycle = &report["runs"][0]["cycles"][0];
    assert_eq!(json!([cycle["total_ms"], cycle["partial"]]), json!([5.0, true]));
}

#[test]
fn a_cut_anywhere_gives_no_wrong_pause() {
    let old_form = with_flags(TWO_SLICES, &["--as", "spidermonkey-text"]);
    let json = with_flags(TWO_SLICES, &["--as", "spidermonkey-json"]);
    let cases: [(&str, &[f64]); 4] = [
        (TWO_SLICES, &[5.0, 15.0]),
        (&old_form, &[5.0, 15.0]),
        (&json, &[15.0]),
        (TABLES, &[0.0, 2.0, 2.7, 14.0, 359.0]),
    ];
    for (text, totals_ms) in cases {
        for end in (0..text.len()).step_by(1 + text.len() / 1500) {
            for run in runs_if_any(&text[..end]) {
                let total_ms = run["pauses"]["total_ms"].as_f64().unwrap();
                assert!(totals_ms.contains(&total_ms), "{total_ms} from {}", &text[..end]);
            }
        }
    }
}

#[test]
fn table_rows_wait_for_their_header() {
    let lines: Vec<_> = TABLES.lines().collect();
    let run = only_run([&lines[2..], &lines[..2]].concat().join("\n"));
    assert_eq!(run["cycles"], only_run(TABLES)["cycles"]);
    assert_eq!(json!([run["pauses"]["count"], run["pauses"]["total_ms"]]), json!([3, 359.0]));

    assert_eq!(only_run(lines[0])["pauses"]["count"], 0);
    let error = load(&[lines[2].as_bytes()]).err().unwrap().to_string();
    assert!(error.contains("header line is missing"), "{error}");
}

#[test]
fn a_table_gives_a_cycles_flags_and_says_when_slices_are_missing() {
    let cycle = &only_run(TABLES)["cycles"][0];
    let keys = ["start_ms", "all_zones", "nonincremental_reason", "resets", "mark_ms", "partial"];
    assert_eq!(
        json!(keys.map(|key| &cycle[key])),
        json!([1988.0, true, "unknown", 0, 332.0, null])
    );
    assert_eq!(only_run(TABLES.replace("3 -> 0", "5 -> 0"))["cycles"][0]["partial"], true);
}

#[test]
fn json_may_be_an_indented_list() {
    let lines = fixture_bytes("spidermonkey/firefox31-long-slices.jsonl");
    let cycles: Vec<Value> =
        serde_json::Deserializer::from_slice(&lines).into_iter().map(Result::unwrap).collect();
    let indented = serde_json::to_string_pretty(&cycles).unwrap();
    assert_eq!(only_run(indented)["cycles"], only_run(lines)["cycles"]);
}

#[test]
fn a_torn_json_line_loses_no_other() {
    let json = with_flags(TWO_SLICES, &["--as", "spidermonkey-json"]);
    let report = report(format!("{}\n{json}", &json[..json.len() / 2]));
    assert_eq!(report["warnings"][0]["line"], 1);
    assert_eq!(report["runs"][0]["pauses"]["total_ms"], 15.0);
}

#[test]
fn a_profile_reads_the_same_with_its_keys_sorted_and_indented() {
    let bytes = fixture_bytes("spidermonkey/firefox153-profile.json");
    let sorted =
        serde_json::to_string_pretty(&serde_json::from_slice::<Value>(&bytes).unwrap()).unwrap();
    let cycles = |report: Value| {
        list(&report["runs"]).iter().map(|run| run["cycles"].clone()).collect::<Vec<_>>()
    };
    assert_eq!(cycles(report(sorted)), cycles(report(bytes)));
}

#[test]
fn a_cut_profile_gives_the_markers_before_the_cut() {
    let bytes = fixture_bytes("spidermonkey/firefox153-profile.json");
    let in_last_major = bytes.windows(7).rposition(|word| word == b"GCMajor").unwrap();
    let (whole, cut) = (report(&bytes), report(&bytes[..in_last_major]));
    let (whole_cycle, cycle) = (&whole["runs"][1]["cycles"][1], &cut["runs"][1]["cycles"][1]);
    assert_eq!(json!([cycle["slices"], cycle["partial"]]), json!([7, true]));
    assert_near(&cycle["total_ms"], whole_cycle["total_ms"].as_f64().unwrap(), 0.01);
    assert_eq!(list(&cut["warnings"]).len(), 1);
}

#[test]
fn the_profiler_sites_form_has_columns_microseconds_and_shares() {
    let run = only_run(
        r#"{"meta":{"preprocessedProfileVersion":50},"threads":[{"name":"GeckoMain","pid":"7",
        "markers":{"data":[null,
          {"type":"GCMinor","nursery":{"reason":"EVICT_NURSERY","bytes_tenured":64}},
          {"type":"GCSlice","timings":{"slice":0,"reason":"API","phase_times":{"mark":4000}}},
          {"type":"GCMajor","timings":{"slices":1,"mmu_20ms":0.75,"phase_times":{"mark":4000}}},
          {"type":"GCMinor","nursery":{"status":"nursery empty"}}],
        "startTime":[1,101,100,100,200],"endTime":[null,102,105,105,201],"length":5}}]}"#,
    );
    let cycle = &run["cycles"][0];
    assert_eq!(json!([run["label"], run["pauses"]["total_ms"]]), json!(["GeckoMain, pid 7", 6.0]));
    assert_eq!(json!([cycle["mark_ms"], cycle["reported_mmu_20ms"]]), json!([4.0, 0.75]));
}

#[test]
fn a_profile_without_gc_markers_opens() {
    let run = only_run(r#"{"meta":{"gcpoison":0},"threads":[{"markers":{"data":[[1,2,3,1,0]]}}]}"#);
    assert_eq!(run["pauses"]["count"], 0);
}

#[test]
fn the_old_forms_are_written_as_the_engine_wrote_them() {
    let written = |name: &str, form| {
        let original = String::from_utf8(fixture_bytes(name)).unwrap();
        (with_flags(&original, &["--as", form]), original)
    };
    let (json, original) = written("spidermonkey/firefox31-long-slices.jsonl", "spidermonkey-json");
    assert_eq!(json, original);
    // The process's totals are sums of times that are already rounded.
    let (text, original) = written("spidermonkey/firefox31-hidden-slices.log", "spidermonkey-text");
    assert_eq!(text.split("TOTALS").next(), original.split("TOTALS").next());
}

#[test]
fn every_fixture_reads_back_from_both_forms() {
    for path in crate::fixtures::traces_in(&fixture("spidermonkey")) {
        let bytes = std::fs::read(&path).unwrap();
        let original = report(&bytes);
        for form in ["spidermonkey-text", "spidermonkey-json"] {
            let copy = report(with_flags(&bytes, &["--as", form]));
            assert_eq!(copy["warnings"], json!([]), "{} as {form}", path.display());
            assert_eq!(list(&copy["runs"]).len(), list(&original["runs"]).len());
            for (copy, original) in list(&copy["runs"]).iter().zip(list(&original["runs"])) {
                assert_same_cycles(list(&copy["cycles"]), list(&original["cycles"]));
            }
        }
    }
}

fn assert_same_cycles(copies: &[Value], originals: &[Value]) {
    assert_eq!(copies.len(), originals.len());
    for (copy, original) in copies.iter().zip(originals) {
        for key in
            ["slices", "reason", "nonincremental_reason", "zones", "minor_gcs", "chunks_added"]
        {
            assert_eq!(copy[key], original[key], "{key}");
        }
        for key in ["total_ms", "max_pause_ms", "mark_ms", "sweep_ms", "scc_total_ms"] {
            if let Some(time_ms) = original[key].as_f64().filter(|&time_ms| time_ms >= 0.1) {
                assert_near(&copy[key], time_ms, 0.1001);
            }
        }
    }
}

#[test]
fn phases_that_the_old_tree_lacks_keep_their_place() {
    let text = TWO_SLICES.replace("      All Minor GCs", "      Mark Weak");
    for (form, paths) in [
        (
            "spidermonkey-text",
            ["Evict Nursery For Major GC > Mark Roots", "Sweep > Mark > Mark Gray", "Mark Weak"],
        ),
        (
            "spidermonkey-json",
            ["evict_nursery_for_major_gc > mark_roots", "sweep > mark > mark_gray", "mark_weak"],
        ),
    ] {
        let copy = only_run(with_flags(&text, &["--as", form]));
        let totals = paths.map(|path| &named(&copy["phases"], path)["total_ms"]);
        assert_eq!(json!(totals), json!([0.5, 2.0, 40.0]));
    }
}

#[test]
fn an_event_stream_is_written_with_names_that_cannot_break_the_form() {
    let events = r#"{"gclens": 1, "name": "toy"}
        {"ev": "slice_begin", "t": 10, "reason": "a, b): \"c\"\n"}
        {"ev": "phase_begin", "t": 10, "name": "mark"}
        {"ev": "phase_begin", "t": 11, "name": "x: 9ms, \"y\""}
        {"ev": "phase_end", "t": 12}
        {"ev": "phase_end", "t": 13}
        {"ev": "slice_end", "t": 15, "more": true}
        {"ev": "slice_begin", "t": 18}
        {"ev": "slice_end", "t": 28}"#;
    for form in ["spidermonkey-text", "spidermonkey-json"] {
        let copy = only_run(with_flags(events, &["--as", form]));
        let cycle = &copy["cycles"][0];
        let figures = ["start_ms", "total_ms", "mmu_20ms", "mark_ms"].map(|key| &cycle[key]);
        assert_eq!(json!(figures), json!([10.0, 15.0, 0.25, 3.0]));
        assert_eq!(list(&copy["phases"]).len(), 2);
    }
}
