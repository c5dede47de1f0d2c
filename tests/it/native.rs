//! Native Memory Tracking reports, read and written.

use crate::support::{fixture_bytes, load, named, only_run, report, stdout_of};
use gclens::ReportOptions;
use serde_json::{Value, json};

fn summary(pid: u32, tag: &str, committed_kib: u64) -> String {
    let sizes = format!("reserved=9000KB, committed={committed_kib}KB");
    format!("{pid}:\n\nNative Memory Tracking:\n\nTotal: {sizes}\n\n-  {tag} ({sizes})\n")
}

fn runs_of(files: &[String]) -> Value {
    let files: Vec<_> = files.iter().map(String::as_bytes).collect();
    load(&files).unwrap().report(&ReportOptions::new()).to_json()["runs"].take()
}

#[test]
fn files_of_one_process_are_a_series_in_the_order_given() {
    let runs = runs_of(&[summary(7, "GC", 30), summary(8, "GC", 1), summary(7, "Other", 20)]);
    assert_eq!((&runs[0]["label"], &runs[1]["label"]), (&json!("pid 7"), &json!("pid 8")));
    assert_eq!(
        runs[0]["native_growth"],
        json!([
            {"name": "Other", "first_bytes": 0, "last_bytes": 20480, "growth_bytes": 20480},
            {"name": "GC", "first_bytes": 30720, "last_bytes": 0, "growth_bytes": -30720},
        ])
    );
    assert_eq!(runs[1]["native_growth"], Value::Null);
}

#[test]
fn a_leak_leads_the_growth_of_a_series() {
    let run = only_run(fixture_bytes("nmt/jdk17-g1-direct-leak-series.txt"));
    assert_eq!(run["native_growth"][0]["name"], "Other");
}

#[test]
fn call_sites_are_read_in_the_words_of_each_version() {
    for (name, tag, bytes, count) in [
        ("jdk8-parallel-detail", "Internal", 8192 << 10, 8),
        ("jdk17-serial-detail-diff", "Other", 19978 << 10, 80),
        ("jdk25-zgc-detail", "Other", 8192 << 10, 8),
    ] {
        let run = only_run(fixture_bytes(&format!("nmt/{name}.txt")));
        let sites = run["native_sites"].as_array().unwrap();
        let site = sites.iter().find(|site| site["kind"] == "malloc").unwrap();
        let found = json!([site["tag"], site["committed_bytes"], site["count"]]);
        assert_eq!(found, json!([tag, bytes, count]), "{name}");
    }
}

#[test]
fn a_diff_has_sites_without_a_tag_and_sites_that_shrank() {
    let sites = "\n[0x10] grow()+0x1\n   (9KB +1KB #7 +1)\n\n\
                 [0x20]\n   (mmap: reserved=8KB -2KB, committed=4KB -1KB, Type=Thread Stack)\n";
    assert_eq!(
        only_run(summary(7, "GC", 30) + sites)["native_sites"],
        json!([
            {"kind": "malloc", "reserved_bytes": 9216, "committed_bytes": 9216,
             "committed_change_bytes": 1024, "count": 7, "stack": ["grow()+0x1"]},
            {"kind": "mmap", "tag": "Thread Stack", "reserved_bytes": 8192, "committed_bytes": 4096,
             "committed_change_bytes": -1024, "stack": ["0x20"]},
        ])
    );
}

#[test]
fn a_cut_never_gives_a_wrong_size() {
    for name in ["nmt/jdk17-g1-at-exit.txt", "nmt/jdk11-g1-summary-mb.txt"] {
        let text = fixture_bytes(name);
        let whole = &only_run(&text)["native"][0];
        for piece in (0..400).flat_map(|at| [&text[..at], &text[at..]]) {
            let Ok(trace) = load(&[piece]) else { continue };
            let cut = &trace.report(&ReportOptions::new()).to_json()["runs"][0]["native"][0];
            assert!([&Value::Null, &whole["committed_bytes"]].contains(&&cut["committed_bytes"]));
            for tag in cut["tags"].as_array().unwrap() {
                assert_eq!(tag, named(&whole["tags"], tag["name"].as_str().unwrap()));
            }
        }
    }
}

#[test]
fn a_cut_snapshot_is_no_end_of_a_growth() {
    let cut =
        "Native Memory Tracking:\nTotal: reserved=9000KB, committed=500KB\n-  GC (reserved=90";
    let report = report(summary(7, "GC", 100) + &summary(7, "GC", 300) + cut);
    assert_eq!(report["runs"][0]["native"][2]["partial"], true);
    assert_eq!(report["runs"][0]["native_growth"][0]["growth_bytes"], 200 << 10);
    assert_eq!(report["warnings"].as_array().unwrap().len(), 2);
}

#[test]
fn a_process_without_tracking_is_told_the_flag() {
    let error = load(&[b"812:\nNative memory tracking is not enabled\n"]).unwrap_err();
    assert!(error.to_string().contains("-XX:NativeMemoryTracking"), "{error}");
}

#[test]
fn what_is_written_reads_back() {
    for name in ["jdk25-zgc-detail", "jdk17-g1-at-exit", "jdk17-g1-summary-diff"] {
        let name = format!("nmt/{name}.txt");
        let written = stdout_of(&["report", "--as", "hotspot-nmt", &name]);
        assert_eq!(only_run(written)["native"], only_run(fixture_bytes(&name))["native"]);
    }
}

#[test]
fn memory_file_details_are_written_as_hotspot_does() {
    let original = String::from_utf8(fixture_bytes("nmt/jdk25-zgc-detail.txt")).unwrap();
    let written = stdout_of(&["report", "--as", "hotspot-nmt", "nmt/jdk25-zgc-detail.txt"]);
    let details = &written[written.find("Memory file details").unwrap()..];
    assert!(original.contains(&format!("{details}Details:")), "{details}");
}
