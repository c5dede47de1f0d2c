//! Free lists from OpenJ9, glibc, jemalloc and the event stream.

use crate::arenas::{event_stream, fixture_text, run_in_range, warning_lines, written_as};
use crate::support::{load, only_run, report, stdout_of};
use gclens::ReportOptions;
use serde_json::{Value, json};

fn runs_of(files: &[String]) -> Vec<Value> {
    let files: Vec<_> = files.iter().map(String::as_bytes).collect();
    let report = load(&files).unwrap().report(&ReportOptions::new()).to_json();
    assert_eq!(report["warnings"], json!([]));
    report["runs"].as_array().unwrap().clone()
}

fn each(list: &Value, key: &str) -> Value {
    list.as_array().unwrap().iter().map(|entry| entry[key].clone()).collect()
}

#[test]
fn openj9_text_is_written_back_but_for_its_wrapped_sizes() {
    let text = fixture_text("openj9-freelist/boundaries.txt");
    let whole = text.replace("-2147483648", "2147483648").replace("-1073741824", "3221225472");
    assert_eq!(written_as("openj9-freelist", &text), whole);
    assert_eq!(written_as("openj9-freelist", &whole), whole);
}

#[test]
fn a_largest_hole_that_may_have_wrapped_is_not_given_as_a_fact() {
    let text = fixture_text("openj9-freelist/past-4gib.txt");
    let pool = |run: &Value, snapshot: usize| run["free_lists"][snapshot]["pools"][0].clone();
    let run = only_run(&text);
    assert_eq!(pool(&run, 0)["largest_is_lower_bound"], true);
    assert_eq!(pool(&run, 1)["largest_bytes"], Value::Null);
    assert_eq!(pool(&only_run(written_as("openj9-freelist", &text)), 1), pool(&run, 1));
}

#[test]
fn a_torn_pool_line_is_left_out_with_a_warning() {
    let text = fixture_text("openj9-freelist/boundaries.txt").replacen(" 2 2 1", " 2 done\n2 1", 1);
    let report = report(text);
    assert_eq!(warning_lines(&report), [3]);
    assert_eq!(each(&report["runs"][0]["free_lists"][0]["pools"], "name"), json!(["LOA"]));
}

#[test]
fn openj9_text_cut_at_both_ends_keeps_its_whole_pools() {
    let text = fixture_text("openj9-freelist/boundaries.txt");
    let report = report(&text[60..text.len() - 45]);
    let snapshots = report["runs"][0]["free_lists"].as_array().unwrap();
    let pools: Vec<_> = snapshots.iter().map(|it| each(&it["pools"], "holes")).collect();
    assert_eq!(pools, [json!([0]), json!([42, 1]), json!([3, 1]), json!([2])]);
    assert_eq!(warning_lines(&report).len(), 3);
}

#[test]
fn timed_snapshots_follow_the_range_and_pair_up_within_it() {
    let snapshot = |(t, reason)| {
        let pools = json!([{"name": "a \"b\"", "holes": [(1u64 << 32) + 7]}]);
        json!({"ev": "free_list", "t": t, "reason": reason, "pools": pools})
    };
    let moments = [(1, "before gc"), (2, "after gc"), (3, "before gc"), (4, "after gc")];
    let trace = event_stream(moments.map(snapshot));
    let snapshots = &run_in_range(&trace, 2.0, 5.0)["free_lists"];
    assert_eq!(each(snapshots, "number"), json!([2, 3, 4]));
    assert_eq!(each(snapshots, "ends_collection"), json!([null, null, true]));

    let read_back = &only_run(written_as("openj9-freelist", &trace))["free_lists"][0]["pools"][0];
    assert_eq!(read_back["name"], "a \"b\"");
    assert_eq!(read_back["largest_bytes"], (1u64 << 32) + 7);
}

#[test]
fn the_summary_compares_the_last_collection() {
    let summary = stdout_of(&["report", "openj9-freelist/boundaries.txt"]);
    let row = summary.lines().find(|line| line.contains("1 GiB and up")).unwrap();
    assert!(row.split_whitespace().eq("1 GiB and up 1 3".split(' ')), "{summary}");
}

/// Two fast chunks of 32 bytes, unsorted ones of 48, 2000, 4000 and 8192, and a top of 50,000.
fn malloc_info(system_bytes: u64) -> String {
    format!(
        r#"<malloc version="1">
<heap nr="0">
<sizes>
  <size from="17" to="32" total="64" count="2"/>
  <unsorted from="49" to="8193" total="14244" count="4"/>
</sizes>
<total type="fast" count="2" size="64"/>
<total type="rest" count="5" size="64244"/>
<system type="current" size="{system_bytes}"/>
<system type="max" size="{system_bytes}"/>
</heap>
<total type="rest" count="5" size="64244"/>
<total type="mmap" count="1" size="200704"/>
</malloc>
"#
    )
}

#[test]
fn glibc_holes_lose_their_flag_bit_and_gain_the_top_chunk() {
    let run = only_run(malloc_info(135_168));
    let pool = &run["free_lists"][0]["pools"][0];
    assert_eq!(pool["buckets"].as_array().unwrap()[..7], [3, 0, 2, 0, 1, 0, 1]);
    assert_eq!(pool["buckets_are_estimates"], true);
    assert_eq!(pool["largest_bytes"], 50_000);
    let totals = json!({"system_bytes": 135_168, "free_bytes": 64_304, "mmap_bytes": 200_704});
    assert_eq!(run["allocator"], totals);
    assert_eq!(only_run(malloc_info(135_168).replace('\n', ""))["allocator"], totals);
}

#[test]
fn a_glibc_that_leaves_out_the_top_chunk_gives_a_lower_bound() {
    let run = only_run(fixture_text("malloc/glibc217-series.xml"));
    assert_eq!(run["free_lists"][0]["pools"][0]["largest_is_lower_bound"], true);
}

#[test]
fn files_of_one_snapshot_are_a_series_and_longer_ones_stand_alone() {
    let runs = runs_of(&[malloc_info(300_000), malloc_info(100_000), malloc_info(9).repeat(2)]);
    assert_eq!(runs.len(), 2);
    let usage = &runs[0]["arenas"]["usage"];
    assert_eq!(usage["axis"], "snapshot");
    assert_eq!(usage["series"]["system_bytes"], json!([[1.0, 100_000], [2.0, 300_000]]));
}

#[test]
fn a_cut_glibc_snapshot_does_not_hide_the_heaps_of_the_whole_one() {
    let text = fixture_text("malloc/glibc236-threads.xml");
    let report = report(format!("{text}{}", &text[..text.len() / 2]));
    assert_eq!(warning_lines(&report), [text.lines().count() as u64 + 1]);
    assert_eq!(report["runs"][0]["arenas"]["live"], only_run(text)["arenas"]["live"]);
    assert_eq!(report["runs"][0]["free_lists"].as_array().unwrap().len(), 2);
}

#[test]
fn glibc_bins_that_do_not_add_up_are_left_out() {
    let report = report(malloc_info(135_168).replace("<unsorted", "<lost"));
    assert_eq!(warning_lines(&report), [11]);
    assert_eq!(report["runs"][0]["free_lists"], Value::Null);
    assert_eq!(report["runs"][0]["allocator"]["free_bytes"], Value::Null);
}

fn jemalloc(version: &str, uptime_ms: u64) -> String {
    let bins = json!([{"curslabs": 2, "curregs": 1000}]);
    let arena = json!({"uptime_ns": uptime_ms * 1_000_000, "pactive": 2, "bins": bins});
    let document = json!({"jemalloc": {
        "version": version,
        "arenas": {"page": 4096, "bin": [{"size": 8, "nregs": 512}]},
        "stats": {"allocated": 8000, "resident": 1000 * uptime_ms},
        "stats.arenas": {"0": arena, "destroyed": arena},
    }});
    document.to_string()
}

#[test]
fn jemalloc_documents_are_timed_by_their_uptime() {
    let trace = format!("[oops {{\n{}{} \"done\n", jemalloc("5.3.0", 10), jemalloc("5.3.0", 20));
    let run = only_run(&trace);
    assert_eq!(each(&run["free_lists"], "time_ms"), json!([10.0, 20.0]));
    assert_eq!(each(&run["free_lists"][0]["pools"], "free_bytes"), json!([24 * 8]));
    assert_eq!(run["allocator"], json!({"allocated_bytes": 8000, "resident_bytes": 20_000}));
    assert_eq!(run_in_range(&trace, 0.0, 15.0)["allocator"]["resident_bytes"], 10_000);
}

#[test]
fn a_cut_jemalloc_document_does_not_hide_the_next() {
    let report = report(format!("{}\n{}", &jemalloc("5.3.0", 10)[..40], jemalloc("5.3.0", 20)));
    assert_eq!(warning_lines(&report), [1]);
    assert_eq!(each(&report["runs"][0]["free_lists"], "time_ms"), json!([20.0]));
}

#[test]
fn a_jemalloc_key_is_found_across_the_pieces_of_a_long_line() {
    let document = jemalloc("5.3.0", 10);
    let padding = " ".repeat((4 << 20) - document.len() - 5);
    let run = only_run(format!("{document}{padding}{document}"));
    assert_eq!(each(&run["free_lists"], "number"), json!([1, 2]));
}

#[test]
fn jemalloc_files_join_in_order_of_uptime_within_a_version() {
    let runs = runs_of(&[jemalloc("5.3.0", 20), jemalloc("5.2.1", 15), jemalloc("5.3.0", 10)]);
    let times: Vec<_> = runs.iter().map(|run| each(&run["free_lists"], "time_ms")).collect();
    assert_eq!(times, [json!([10.0, 20.0]), json!([15.0])]);
}

#[test]
fn jemalloc_text_is_refused_with_the_option_that_gives_json() {
    let error = load(&[b"___ Begin jemalloc statistics ___\nVersion: \"5.3.0\"\n"]).unwrap_err();
    assert!(error.to_string().contains("add J to stats_print_opts"), "{error}");
}
