//! `gclens compare`, and `gclens check` in `budgets`.

mod budgets;

use crate::support::{assert_near, gclens, named, stdout_of};
use serde_json::{Value, json};
use tempfile::NamedTempFile;

/// One load three times: twice with a small young generation, once with a large one.
const SMALL: &str = "compare/young16m-a.log";
const SMALL_AGAIN: &str = "compare/young16m-b.log";
const SHOP: &str = "findings/jdk17-g1-shop.log.gz";
const SHOP_ZGC: &str = "findings/jdk17-zgc-shop.log.gz";
const LARGE: &str = "compare/young256m.log";

fn compared(args: &[&str]) -> Value {
    serde_json::from_str(&stdout_of(&[&["compare", "--json"], args].concat())).unwrap()
}

fn file_of(text: &str) -> NamedTempFile {
    let file = NamedTempFile::new().unwrap();
    std::fs::write(&file, text).unwrap();
    file
}

fn path(file: &NamedTempFile) -> &str {
    file.path().to_str().unwrap()
}

/// Ten seconds with one pause each, of `pause_ms`, and `mib` allocated between them.
fn steady_log(pause_ms: &str, mib: u32) -> NamedTempFile {
    let pause = |second| {
        let sizes = format!("{}M->10M(900M)", mib + 10);
        format!(
            "[{second}.000s][info][gc] GC({second}) Pause Young (Normal) {sizes} {pause_ms}ms\n"
        )
    };
    file_of(&format!("[0.000s][info][gc] Using G1\n{}", (1..=10).map(pause).collect::<String>()))
}

#[test]
fn a_large_change_is_named_and_a_thin_percentile_is_not() {
    let report = compared(&[SMALL, LARGE]);
    assert!(report["headline"].as_str().unwrap().contains("paused share fell from 6.73% to 0.55%"));
    assert_eq!(report["warnings"], json!([]));
    assert_eq!(report["figures"][0]["name"], "allocation_bytes_per_s");
    let total = named(&report["figures"], "pause_total_ms");
    assert_eq!((&total["baseline"], &total["current"]), (&json!(2690.204), &json!(220.053)));
    assert_near(&total["change"], 220.053 / 2690.204 - 1.0, 1e-12);
    let p99 = named(&report["figures"], "p99_ms");
    assert_eq!(
        (&p99["reading"], &p99["samples"]),
        (&json!("too-few-pauses"), &json!("227 and 13 pauses"))
    );
    assert_eq!(
        report["notes"][0],
        "The current run has 13 pauses, so its p99 is just the maximum."
    );
    assert_eq!(report["current"]["percentile_curve"].as_array().unwrap().last().unwrap()[1], 39.82);
    assert_eq!(named(&report["rankings"], "phases")["changes"][0]["name"], "Pause Young");
}

#[test]
fn two_runs_with_the_same_flags_show_no_clear_change() {
    for pair in [[SMALL, SMALL_AGAIN], [SMALL_AGAIN, SMALL]] {
        let report = compared(&pair);
        assert!(report["headline"].as_str().unwrap().starts_with("No clear change"));
        let mut readings = report["figures"].as_array().unwrap().iter().map(|it| &it["reading"]);
        assert!(readings.all(|reading| reading != "lower" && reading != "higher"));
    }
    assert_eq!(compared(&[SMALL, SMALL])["headline"], "No figure changed.");
}

#[test]
fn twice_the_load_is_a_warning_and_no_regression() {
    let (light, heavy) = (steady_log("10.000", 100), steady_log("20.000", 200));
    let report = compared(&[path(&light), path(&heavy)]);
    assert!(report["warnings"][0].as_str().unwrap().starts_with("The loads differ"));
    assert_eq!(named(&report["figures"], "paused_share")["reading"], "not-comparable");
    assert_near(&named(&report["figures"], "pause_ms_per_gib")["current"], 102.4, 1.1);
}

#[test]
fn the_floor_is_what_full_collections_leave() {
    let leaving = |mib| {
        let full = |at| {
            format!(
                "[{at}.000s][info][gc] GC({at}) Pause Full (Ergonomics) 400M->{mib}M(512M) 9.000ms\n"
            )
        };
        file_of(&format!(
            "[0.000s][info][gc] Using Parallel\n{}",
            (1..=12).map(full).collect::<String>()
        ))
    };
    let (before, after) = (leaving(40), leaving(50));
    let report = compared(&[path(&before), path(&after)]);
    assert_eq!(report["headline"], "The heap floor rose from 40 MiB to 50 MiB.");
    assert_eq!(named(&report["figures"], "floor_bytes")["samples"], "12 and 12 floors");
}

#[test]
fn other_runtimes_and_collectors_are_pointed_out() {
    let report = compared(&[SMALL, "v8/node20-nvp.log"]);
    assert!(report["warnings"].to_string().contains("The runtimes differ, HotSpot and V8"));
    assert_eq!(report["rankings"], json!([]));
    let report = compared(&["hotspot/jdk17-serial-all.log", "hotspot/jdk17-g1-basic.log"]);
    let expected = json!({"name": "Collector", "baseline": "Serial", "current": "G1"});
    assert_eq!(*named(&report["settings"], "Collector"), expected);
}

#[test]
fn arenas_tags_and_sites_are_ranked_by_change() {
    let cases = [
        ("chakra/small.txt", "chakra/three-threads.txt", "arenas", "BE-GlobOpt temp"),
        ("nmt/jdk17-g1-at-exit.txt", "nmt/jdk17-g1-direct-leak-series.txt", "native_tags", "Other"),
        ("dhat/rust-heap.json", "dhat/valgrind-small.json", "live_sites", "insert_entry"),
    ];
    for (baseline, current, ranking, first) in cases {
        let report = compared(&[baseline, current]);
        let changes = named(&report["rankings"], ranking)["changes"].as_array().unwrap();
        assert!(changes[0]["name"].as_str().unwrap().ends_with(first));
        assert!(
            changes.iter().rev().is_sorted_by_key(|it| it["difference"].as_f64().unwrap().abs())
        );
    }
}

#[test]
fn a_folder_is_one_run_and_a_run_can_be_chosen() {
    let pauses =
        |args: &[&str]| named(&compared(args)["figures"], "pause_count")["current"].as_f64();
    let reported = |path| {
        let report: Value = serde_json::from_str(&stdout_of(&["report", "--json", path])).unwrap();
        let runs = report["runs"].as_array().unwrap().iter();
        runs.map(|run| run["pauses"]["count"].as_f64()).collect::<Vec<_>>()
    };
    let (rotated, workers) = ("hotspot/jdk17-g1-rotated", "v8/node26-workers.log");
    assert_eq!([pauses(&[SMALL, rotated])], reported(rotated)[..]);
    assert_eq!(pauses(&[SMALL, workers, "--run", "2"]), reported(workers)[1]);
    assert!(reported(workers).iter().all(|&count| count <= pauses(&[SMALL, workers])));
    assert_eq!(compared(&[workers, workers, "--run", "3"])["headline"], "No figure changed.");
}

#[test]
fn a_range_applies_to_both_runs() {
    let report = compared(&[LARGE, LARGE, "--from", "10s", "--to", "20s"]);
    let count = named(&report["figures"], "pause_count");
    assert_eq!((&count["baseline"], &count["current"]), (&json!(3.0), &json!(3.0)));
}

#[test]
fn what_cannot_be_compared_is_refused() {
    let cases: [(&[&str], &str); 4] = [
        (&[SMALL, "dhat/rust-heap.json"], "nothing in common"),
        (&[SMALL, LARGE, "--baseline-run", "2"], "--baseline-run 2: the trace has 1 run"),
        (&[SMALL, LARGE, "--from", "1h"], "the range holds nothing of"),
        (&["absent.log", LARGE], "absent.log"),
    ];
    for (args, message) in cases {
        let output = gclens(&[&["compare"], args].concat());
        assert_eq!((output.status.code(), output.stdout.len()), (Some(2), 0));
        assert!(String::from_utf8_lossy(&output.stderr).contains(message), "{args:?}");
    }
}

#[test]
fn markdown_has_a_link_that_can_be_the_next_baseline() {
    let base = "https://example.com/gclens/";
    assert!(!stdout_of(&["compare", "--markdown", LARGE, SMALL]).contains("http"));
    let markdown = stdout_of(&["compare", "--markdown", "--base", base, LARGE, SMALL]);
    assert!(
        markdown.starts_with("**The baseline is better: its paused share")
            && !markdown.contains("young")
    );
    let link = markdown[markdown.find(base).unwrap()..].split([')', '>', '\n']).next().unwrap();
    assert!(link.len() <= 2000, "{}", link.len());
    let report = compared(&[link, LARGE]);
    assert_eq!(named(&report["figures"], "pause_count")["baseline"], 227.0);
    assert_near(&named(&report["figures"], "pause_total_ms")["baseline"], 2690.204, 0.5);
}

#[test]
fn markdown_names_files_only_when_asked() {
    assert!(
        stdout_of(&["compare", "--markdown", "--include-private", SMALL, LARGE]).contains(LARGE)
    );
}

#[test]
fn names_from_a_trace_stay_text() {
    let arena = |bytes| {
        let begin = json!({"ev": "arena_begin", "id": 1, "name": "<b>|\u{1b}[2J"});
        let add = json!({"ev": "arena_add", "id": 1, "allocated_bytes": bytes});
        file_of(&format!("{{\"gclens\": 1}}\n{begin}\n{add}\n"))
    };
    let (before, after) = (arena(1024), arena(4096));
    let text = stdout_of(&["compare", path(&before), path(&after)]);
    assert!(text.contains("<b>|") && !text.contains('\u{1b}'), "{text}");
    let markdown = stdout_of(&["compare", "--markdown", path(&before), path(&after)]);
    assert!(markdown.contains(r"| \<b\>\|") && markdown.contains("| 1 KiB | 4 KiB |"));
}

#[test]
fn a_comparison_opens_with_the_better_run_its_price_and_the_findings() {
    let text = stdout_of(&["compare", SHOP, "findings/jdk17-g1-shop-advised.log.gz"]);
    let lines: Vec<_> = text.lines().collect();
    assert!(
        lines[0].starts_with("The current run is better")
            && lines[0].contains("at a price: its share with concurrent work"),
        "{text}"
    );
    assert!(lines[1].starts_with("Fixed: ") && lines[1].contains("Humongous"), "{text}");
    let text = stdout_of(&["compare", SHOP, SHOP_ZGC]);
    assert!(
        text.starts_with("The baseline is better") && text.contains("New: Allocation stalls"),
        "{text}"
    );
}
