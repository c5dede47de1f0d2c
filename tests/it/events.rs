//! The event stream, as a file and through the recorder.

mod guards;
mod keys;

use crate::support::{fixture_bytes, load, named, only_run, project_path, report, stdout_of};
use gclens::ReportOptions;
use gclens::record::{Count, Gains, PageAction, Pool, Recorder, SliceBegin, SliceEnd};
use serde_json::{Value, json};
use std::collections::BTreeSet;
use std::io::{self, Write};
use std::process::Command;
use std::time::Duration;

const HEADER: &str = "{\"gclens\": 1, \"name\": \"test\"}\n";

fn stream(events: &[&str]) -> String {
    format!("{HEADER}{}\n", events.join("\n"))
}

fn at(micros: u64) -> Duration {
    Duration::from_micros(micros)
}

fn record_slices(recorder: &mut Recorder<impl Write>) {
    recorder.heap(at(500), 900, Some(4_096));
    let begin = SliceBegin::new().reason("a \"full\"\nheap").zones(1, 2).compartments(3).faults(10);
    recorder.slice_begin(at(1_001), begin);
    recorder.phase_begin(at(1_001), "mark");
    recorder.phase_begin(at(1_500), "roots");
    recorder.phase_end(at(2_000));
    recorder.phase_end(at(3_000));
    recorder.slice_end(at(3_001), SliceEnd::new().more(true).reset("zone change").faults(12));
    recorder.count(Count::MinorGc);
    recorder.slice_begin(at(9_000), SliceBegin::new());
    recorder.scc(0, at(250));
    recorder.slice_end(at(10_000), SliceEnd::new().nonincremental("no memory"));
}

fn record_arenas(recorder: &mut Recorder<impl Write>) {
    let gains = Gains::new().requests(1, 2).alignment(3).allocated(4).reuses(5, 6).frees(7, 8);
    recorder.arena_begin(1, "Parser", None);
    recorder.arena_begin(2, "Parser", Some(0xAB));
    recorder.at(at(11_000)).arena_add(1, gains);
    recorder.arena_reset(1);
    recorder.arena_end(2);
    recorder.pages("Thread", PageAction::AllocSegment, 4_096, None);
    recorder.recycler(gains, Some(0xAB));
    recorder.free_list("Global GC End", &[Pool::new("SOA", [10, 5_000]).address(0xF0)]);
}

fn record_native_memory(recorder: &mut Recorder<impl Write>) {
    recorder.file_open(1, "heap");
    recorder.file_open(2, "code");
    recorder.file_alloc(1, 1 << 60, 100, "Heap", &["0x10", "main"]);
    recorder.file_free(1, (1 << 60) + 10, 20);
    recorder.file_close(2);
    recorder.at(at(12_000)).native_snapshot();
    recorder.tag("Strings");
    recorder.alloc(0xA0, 10, Some(16), &["0x10", "main"]);
    recorder.alloc(0xB0, 7, None, &["main"]);
    recorder.free(0xB0, &["drop"]);
    recorder.write(0xB0);
    recorder.free(0xB0, &[]);
    recorder.symbol(0x10, "js::String::new", Some("string.cpp"), Some(7));
}

#[test]
fn a_recorder_and_the_stream_that_it_writes_give_one_report() {
    let mut written = Vec::new();
    let mut recorder = Recorder::with_writer("file-0", &mut written);
    record_slices(&mut recorder);
    record_arenas(&mut recorder);
    record_native_memory(&mut recorder);
    let recorded = recorder.finish().unwrap().report(&ReportOptions::new()).to_json();
    let read = report(&written);
    assert_eq!((&recorded["runs"], &recorded["warnings"]), (&read["runs"], &read["warnings"]));

    let run = &recorded["runs"][0];
    assert_eq!(run["pauses"]["total_ms"], 3.0);
    assert_eq!(run["cycles"][0]["slices"], 2);
    assert_eq!(named(&run["phases"], "mark > roots")["total_ms"], 0.5);
    assert_eq!(named(&run["arenas"]["all"], "Parser")["total"]["freelist_bytes"], 8);
    assert_eq!(run["free_lists"][0]["pools"][0]["largest_bytes"], 5_000);
    assert_eq!(run["native"][0]["committed_bytes"], 80);
    assert_eq!(named(&run["allocations"]["packages"], "js::")["live_bytes"], 16);
    assert_eq!(recorded["runs"][1]["label"], "thread 0xAB");
    assert_eq!(recorded["warnings"].as_array().unwrap().len(), 1);
}

#[test]
fn an_error_in_writing_comes_out_at_the_end() {
    let mut room = [0; 8];
    let mut recorder = Recorder::with_writer("test", room.as_mut_slice());
    record_slices(&mut recorder);
    assert_eq!(recorder.finish().unwrap_err().kind(), io::ErrorKind::WriteZero);
}

#[test]
fn a_recorder_past_a_limit_gives_no_figures() {
    let mut recorder = Recorder::new("test");
    recorder.arena_begin(1, &"n".repeat(1 << 20), None);
    assert_eq!(recorder.finish().unwrap_err().kind(), io::ErrorKind::InvalidData);
}

#[test]
fn a_misuse_is_a_warning_with_its_line_and_changes_no_figure() {
    let sound = [
        r#"{"ev":"slice_begin","t":1}"#,
        r#"{"ev":"slice_end","t":2}"#,
        r#"{"ev":"arena_begin","id":1,"name":"A"}"#,
        r#"{"ev":"file_open","id":1,"name":"F"}"#,
        r#"{"ev":"alloc","address":"0x1","asked":8,"stack":["f"]}"#,
        r#"{"ev":"alloc","address":"0x2","asked":8,"stack":["f"]}"#,
        r#"{"ev":"free","address":"0x2"}"#,
    ];
    let misuses = [
        r#"{"ev":"compact","t":99}"#,
        r#"{"event":"heap","t":99,"used":1}"#,
        r#"{"ev":"slice_end","t":99}"#,
        r#"{"ev":"slice_begin"}"#,
        r#"{"ev":"phase_end","t":99}"#,
        r#"{"ev":"concurrent_end","t":99}"#,
        r#"{"ev":"count","t":99,"name":"sheep"}"#,
        r#"{"ev":"heap","t":99,"used":-1}"#,
        r#"{"ev":"heap","t":1e300,"used":1}"#,
        r#"{"ev":"heap","t":99,"used":12"#,
        r#"{"ev":"arena_begin","t":99,"id":1,"name":"B","thread":5}"#,
        r#"{"ev":"arena_add","t":99,"id":2,"request_bytes":1}"#,
        r#"{"ev":"arena_add","t":99,"id":1,"request_count":1,"request_bytes":"many"}"#,
        r#"{"ev":"pages","t":99,"allocator":"P","action":"steal","bytes":1}"#,
        r#"{"ev":"free_list","t":99,"reason":"r","pools":[{"name":"P","holes":[-1]}]}"#,
        r#"{"ev":"file_alloc","t":99,"id":2,"offset":0,"size":1,"tag":"T"}"#,
        r#"{"ev":"alloc","t":99,"address":"0x1","asked":8,"stack":["g"]}"#,
        r#"{"ev":"free","t":99,"address":"0x2","stack":["g"]}"#,
        r#"{"ev":"write","t":99,"address":"0x3"}"#,
    ];
    let expected = only_run(stream(&sound));
    for misuse in misuses {
        let report = report(stream(&sound) + misuse);
        assert_eq!(report["runs"], json!([expected]), "{misuse}");
        assert_eq!(report["warnings"].as_array().unwrap().len(), 1, "{misuse}");
        assert_eq!(report["warnings"][0]["line"], sound.len() + 2, "{misuse}");
    }
}

#[test]
fn concurrent_phases_nest_by_id_and_take_nothing_from_the_program() {
    let report = report(stream(&[
        r#"{"ev":"concurrent_begin","t":0,"name":"mark"}"#,
        r#"{"ev":"concurrent_begin","t":1,"name":"sweep","id":"helper"}"#,
        r#"{"ev":"concurrent_begin","t":2,"name":"roots"}"#,
        r#"{"ev":"slice_begin","t":3}"#,
        r#"{"ev":"phase_begin","t":3,"name":"mark"}"#,
        r#"{"ev":"slice_end","t":4}"#,
        r#"{"ev":"concurrent_end","t":5}"#,
        r#"{"ev":"concurrent_end","t":8,"id":"helper"}"#,
        r#"{"ev":"concurrent_end","t":4}"#,
        r#"{"ev":"concurrent_end","t":20}"#,
        r#"{"ev":"concurrent_begin","t":20,"name":"sweep"}"#,
    ]));
    let run = &report["runs"][0];
    let names = ["mark", "Concurrent > mark", "Concurrent > mark > roots", "Concurrent > sweep"];
    assert_eq!(
        names.map(|name| named(&run["phases"], name)["total_ms"].as_f64().unwrap()),
        [1.0, 20.0, 3.0, 7.0]
    );
    assert_eq!(run["pauses"]["total_ms"], 1.0);
    assert_eq!([&report["warnings"][0]["line"], &report["warnings"][1]["line"]], [10, 12]);
}

#[test]
fn takes_what_a_printf_is_likely_to_write() {
    let run = only_run(stream(&[
        "starting up",
        r#"loading... {"t": 1e1, "size": [{}], "ev": "slice_begin", "reason": null}"#,
        r#"{"ev":"slice_end","t":12.500000,"more":0}"#,
        r#"{"ev":"arena_begin","id":"0xff","name":"caf\u00e9"}"#,
        r#"{"ev":"arena_add","id":255,"request_bytes":48.0}"#,
    ]));
    assert_eq!(run["pauses"]["total_ms"], 2.5);
    assert_eq!(named(&run["arenas"]["live"], "café")["total"]["request_bytes"], 48);
}

fn labels(report: &Value) -> Vec<&Value> {
    report["runs"].as_array().unwrap().iter().map(|run| &run["label"]).collect()
}

#[test]
fn runs_are_threads_and_streams_in_order_of_appearance() {
    let of_thread = r#"{"ev":"arena_begin","id":"a","name":"A","thread":"audio"}"#;
    let of_main = r#"{"ev":"heap","t":1,"used":1}"#;
    assert_eq!(labels(&report(stream(&[of_thread]))), ["thread audio"]);
    assert_eq!(labels(&report(stream(&[of_thread, of_main]))), ["thread audio", "test"]);
    assert_eq!(labels(&report(stream(&[of_main]) + &stream(&[of_main]))), ["test", "test"]);
    assert_eq!(labels(&report(HEADER)), ["test"]);
}

#[test]
fn a_stream_from_a_newer_version_says_so() {
    let error = load(&[b"{\"gclens\": 2}\n{\"ev\":\"heap\",\"t\":1,\"used\":1}\n"]).unwrap_err();
    assert!(error.to_string().contains("version 2, which needs a newer gclens"), "{error}");
}

#[test]
fn a_stream_without_its_head_or_its_last_end_is_read_with_warnings() {
    let report =
        report("d\":7}\n{\"ev\":\"heap\",\"t\":1,\"used\":5}\n{\"ev\":\"slice_begin\",\"t\":2}\n");
    assert_eq!(report["runs"][0]["heap"]["peak_used_bytes"], 5);
    assert_eq!([&report["warnings"][0]["line"], &report["warnings"][1]["line"]], [2, 3]);
}

#[test]
fn a_free_list_may_be_longer_than_a_line_of_a_log() {
    let pool = json!({"name": "P", "holes": vec![1u64 << 30; 400_000]});
    let event = json!({"ev": "free_list", "reason": "r", "pools": [pool]}).to_string();
    assert!(event.len() > 4 << 20);
    assert_eq!(only_run(stream(&[&event]))["free_lists"][0]["pools"][0]["holes"], 400_000);
}

#[test]
fn the_c_example_compiles_and_writes_its_sample() {
    let folder = tempfile::tempdir().unwrap();
    let program = folder.path().join("printf_only");
    let mut cc = Command::new("cc");
    cc.args(["-std=c99", "-Wall", "-Werror", "-o"]).arg(&program);
    assert!(cc.arg(project_path("examples/printf_only.c")).status().unwrap().success());
    let run = only_run(Command::new(program).output().unwrap().stdout);
    assert_eq!(run["allocations"]["site_count"], 10);
    assert_eq!(run["native"].as_array().unwrap().len(), 60);
    assert_eq!(run, sample("printf-only"));
}

#[test]
fn the_sample_of_the_rust_example_has_every_instrument_that_it_uses() {
    let run = sample("mark-sweep");
    for section in ["cycles", "phases", "heap", "arenas", "page_allocators", "free_lists"] {
        assert!(!run[section].is_null(), "{section}");
    }
}

fn sample(name: &str) -> Value {
    only_run(std::fs::read(project_path(&format!("www/samples/{name}.jsonl.gz"))).unwrap())
}

/// What gclens prints for a stream, and what the runtime's own code printed for those operations.
fn replayed(form: &str, stream: &str, original: &str) -> (String, String) {
    let printed = stdout_of(&["report", "--as", form, stream]);
    (printed, String::from_utf8(fixture_bytes(original)).unwrap())
}

#[test]
fn arenas_replay_to_chakracores_own_text() {
    let (printed, original) = replayed("chakra-memory", "events/arenas.jsonl", "chakra/small.txt");
    assert_eq!(printed, original);
}

#[test]
fn free_lists_replay_to_openj9s_own_text_without_wrapping() {
    let (printed, original) =
        replayed("openj9-freelist", "events/free-lists.jsonl", "openj9-freelist/boundaries.txt");
    let unwrapped =
        original.replace("-2147483648", "2147483648").replace("-1073741824", "3221225472");
    assert_eq!(printed, unwrapped);
}

#[test]
fn allocations_replay_to_mmgcs_own_text_but_for_ties() {
    let (printed, original) =
        replayed("mmgc-profile", "events/allocations.jsonl", "mmgc/small.txt");
    assert_same_but_for_ties(&rows(&printed, 0), &rows(&original, 0), 0);
}

/// The rows of an MMgc report that are indented `depth` tabs, each with the text below it.
fn rows(text: &str, depth: usize) -> Vec<(&str, String)> {
    let mut rows: Vec<(&str, String)> = Vec::new();
    for line in text.lines() {
        match rows.last_mut() {
            Some((_, below)) if line.starts_with(&"\t".repeat(depth + 1)) => {
                below.extend([line, "\n"]);
            }
            _ => rows.push((line, String::new())),
        }
    }
    rows
}

/// MMgc lists rows of one size in hash order, which also decides who survives the cap on a list.
fn assert_same_but_for_ties(printed: &[(&str, String)], original: &[(&str, String)], depth: usize) {
    const STACKS: usize = 2;
    let share =
        |row: &(&str, String)| row.0.split(' ').find(|word| word.ends_with('%')).map(str::to_owned);
    assert!(printed.iter().map(share).eq(original.iter().map(share)), "{printed:?}");
    let is_capped = Some(&original.len()) == [usize::MAX, 10, 5].get(depth);
    let lines = |text: &str| text.lines().map(str::to_owned).collect::<BTreeSet<_>>();
    for row in original {
        let namesakes = printed.iter().filter(|twin| twin.0 == row.0);
        let in_common = |twin: &&(&str, String)| (&lines(&twin.1) & &lines(&row.1)).len();
        match namesakes.max_by_key(in_common) {
            _ if printed.contains(row) => {}
            _ if is_capped && original.last().map(share) == Some(share(row)) => {}
            Some(twin) if depth < STACKS => {
                let below = depth + 1;
                assert_same_but_for_ties(&rows(&twin.1, below), &rows(&row.1, below), below);
            }
            _ => panic!("not printed: {row:?}"),
        }
    }
}
