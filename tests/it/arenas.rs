//! Arenas from ChakraCore, V8's zones and the event stream.

use crate::support::{fixture_bytes, load, named, only_run, report, stdout_of};
use gclens::ReportOptions;
use serde_json::{Value, json};

pub fn fixture_text(name: &str) -> String {
    String::from_utf8(fixture_bytes(name)).unwrap()
}

/// What `gclens report --as FORM` prints of a trace.
pub fn written_as(form: &str, trace: &str) -> String {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, trace).unwrap();
    stdout_of(&["report", "--as", form, file.path().to_str().unwrap()])
}

pub fn warning_lines(report: &Value) -> Vec<u64> {
    let warnings = report["warnings"].as_array().unwrap();
    warnings.iter().map(|warning| warning["line"].as_u64().unwrap()).collect()
}

pub fn run_in_range(trace: &str, from_ms: f64, to_ms: f64) -> Value {
    let options = ReportOptions::new().range_ms(Some(from_ms), Some(to_ms));
    load(&[trace.as_bytes()]).unwrap().report(&options).to_json()["runs"][0].take()
}

pub fn event_stream(events: impl IntoIterator<Item = Value>) -> String {
    let lines = std::iter::once(json!({"gclens": 1, "name": "test"})).chain(events);
    lines.map(|line| format!("{line}\n")).collect()
}

#[test]
fn chakra_text_is_written_back_byte_for_byte() {
    let text = fixture_text("chakra/small.txt");
    assert_eq!(written_as("chakra-memory", &text), text);
}

#[test]
fn wrapped_chakra_figures_are_written_whole_and_read_back() {
    let text = fixture_text("chakra/past-4gib.txt");
    let written = written_as("chakra-memory", &text);
    assert!(text.contains(":-1935220736") && written.contains("Thread    :2359746560 "));
    let (original, read_back) = (only_run(text), only_run(written));
    for section in ["arenas", "page_allocators", "recycler"] {
        assert_eq!(read_back[section], original[section]);
    }
    assert!(original["notes"].is_array() && read_back["notes"].is_null());
}

#[test]
fn counters_that_a_trace_lacks_read_back_as_absent() {
    for name in ["v8-zones/node20-zones.jsonl", "malloc/jemalloc52-no-bins.json"] {
        let text = fixture_text(name);
        let read_back = only_run(written_as("chakra-memory", &text));
        assert_eq!(read_back["arenas"], json!({"live": only_run(text)["arenas"]["live"]}));
    }
}

#[test]
fn a_later_chakra_report_replaces_the_earlier_unless_it_is_cut() {
    let first = fixture_text("chakra/small.txt");
    let second = first.replace("          :     52 ", "          :     99 ");
    let requests = |later: &str| {
        let report = report(format!("{first}script output\n{later}"));
        assert_eq!(report["runs"].as_array().unwrap().len(), 2);
        (report["runs"][1]["recycler"]["request_count"].clone(), warning_lines(&report).len())
    };
    assert_eq!(requests(&second), (json!(99), 0));
    assert_eq!(requests(&second[..second.rfind("temp ").unwrap()]), (json!(52), 1));
}

/// Whether `whole` has every figure that `part` has.
fn agrees(part: &Value, whole: &Value) -> bool {
    match part {
        Value::Object(fields) => fields.iter().all(|(key, value)| agrees(value, &whole[key])),
        Value::Array(entries) => {
            entries.iter().all(|entry| agrees(entry, named(whole, entry["name"].as_str().unwrap())))
        }
        _ => part.is_null() || part == whole,
    }
}

#[test]
fn a_chakra_report_cut_at_either_end_has_no_wrong_figure() {
    let text = fixture_text("chakra/small.txt");
    let text = &text[text.rfind("Allocation for").unwrap()..];
    let whole = only_run(text);
    for at in (40..text.len() - 700).step_by(7) {
        for piece in [&text[..at], &text[at..]] {
            let Ok(trace) = load(&[piece.as_bytes()]) else { continue };
            let cut = trace.report(&ReportOptions::new()).to_json();
            assert!(!warning_lines(&cut).is_empty(), "{piece}");
            assert_ne!(cut["runs"][0]["arenas"]["live"], json!([]));
            for section in ["arenas", "page_allocators", "recycler"] {
                assert!(agrees(&cut["runs"][0][section], &whole[section]), "{section}: {piece}");
            }
        }
    }
}

#[test]
fn a_damaged_chakra_row_is_a_warning_with_its_line() {
    let text = fixture_text("chakra/small.txt").replacen("     24576      3184", " oops", 1);
    let report = report(text);
    assert_eq!(warning_lines(&report), [16]);
    assert_eq!(report["runs"][0]["arenas"]["all"].as_array().unwrap().len(), 2);
}

fn zones(isolate: &str, time: u64, sizes: &[u64]) -> String {
    let zones: Vec<_> = sizes.iter().map(|size| json!({"name": "z", "allocated": size})).collect();
    let stats = json!({"isolate": isolate, "time": time, "zones": zones});
    format!("{{\"type\": \"v8-zone-trace\", \"stats\": {stats}}}\n")
}

#[test]
fn zones_follow_the_range_and_show_their_peak() {
    let trace = [zones("0x1", 10, &[100]), zones("0x1", 20, &[300, 500]), zones("0x1", 30, &[50])];
    let arenas = &only_run(format!("unfinished line{}", trace.concat()))["arenas"];
    assert_eq!(arenas["live"][0]["total"], json!({"allocated_bytes": 50}));
    assert_eq!(arenas["at_peak"][0]["max"], json!({"allocated_bytes": 500}));
    assert_eq!(arenas["at_peak"][0]["average"], json!({"allocated_bytes": 400}));
    let usage = json!([[10.0, 100], [20.0, 800], [30.0, 50]]);
    assert_eq!(arenas["usage"], json!({"axis": "time_ms", "series": {"arena_bytes": usage}}));

    let early = &run_in_range(&trace.concat(), 0.0, 30.0)["arenas"];
    assert_eq!((&early["live"], &early["at_peak"]), (&arenas["at_peak"], &Value::Null));
}

#[test]
fn zones_are_read_with_their_keys_sorted() {
    let line = zones("0x1", 10, &[100]);
    let sorted = serde_json::from_str::<Value>(&line).unwrap().to_string();
    assert!(sorted.starts_with(r#"{"stats""#));
    assert_eq!(only_run(sorted), only_run(line));
}

#[test]
fn a_long_usage_series_is_thinned_to_its_extremes() {
    let size = |time| match time {
        1234 => 9000,
        2345 => 1,
        _ => 100 + time % 7,
    };
    let run = only_run((0..3000).map(|at| zones("0x1", at, &[size(at)])).collect::<String>());
    let points = run["arenas"]["usage"]["series"]["arena_bytes"].as_array().unwrap();
    assert!((900..=1000).contains(&points.len()), "{}", points.len());
    assert!(points.contains(&json!([1234.0, 9000])) && points.contains(&json!([2345.0, 1])));
}

#[test]
fn each_isolate_is_a_run_even_at_a_reused_address() {
    let lines = [zones("0x1", 900, &[1]), zones("0x2", 5, &[2]), zones("0x1", 4, &[3])].concat();
    let report = report(format!("{lines}{}", &zones("0x2", 6, &[4000])[..70]));
    let labels: Vec<_> =
        report["runs"].as_array().unwrap().iter().map(|run| &run["label"]).collect();
    assert_eq!(labels, ["isolate 0x1", "isolate 0x2", "isolate 0x1"]);
    assert_eq!(warning_lines(&report), [4]);
}

#[test]
fn the_usage_of_timed_events_starts_a_range_at_the_level_it_inherits() {
    let trace = event_stream([
        json!({"ev": "arena_begin", "id": 1, "name": "temp", "t": 0}),
        json!({"ev": "arena_add", "id": 1, "allocated_bytes": 4096, "t": 10}),
        json!({"ev": "arena_add", "id": 1, "allocated_bytes": 4096, "t": 20}),
        json!({"ev": "arena_end", "id": 1, "t": 30}),
    ]);
    let arenas = &run_in_range(&trace, 15.0, 25.0)["arenas"];
    let usage = json!([[15.0, 4096], [20.0, 8192], [25.0, 8192]]);
    assert_eq!(arenas["usage"]["series"]["arena_bytes"], usage);
    assert_eq!(arenas["covers_whole_run"], true);
}

#[test]
fn odd_names_and_wide_counters_survive_chakra_text() {
    let names =
        ["pass 1 2", "a | 3", "Arena Size: #Alloc", "Memory Profile (x)", "<b>типы</b>", ""];
    let trace = event_stream((1u64..).zip(names).flat_map(|(id, name)| {
        [
            json!({"ev": "arena_begin", "id": id, "name": name}),
            json!({"ev": "arena_add", "id": id, "allocated_bytes": (id << 32) + 5}),
        ]
    }));
    assert_eq!(only_run(written_as("chakra-memory", &trace))["arenas"], only_run(trace)["arenas"]);
}
