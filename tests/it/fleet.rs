//! `gclens fleet`. Of the twelve recorded pods only shop-07 leaks.

use crate::support::{assert_near, command, fixture_bytes, gclens, named, stdout_of};
use serde_json::Value;
use std::path::Path;

fn json(args: &[&str]) -> Value {
    serde_json::from_str(&stdout_of(args)).unwrap()
}

fn fleet_in(folder: &Path) -> Value {
    json(&["fleet", "--json", folder.to_str().unwrap()])
}

fn outliers(fleet: &Value) -> Vec<&str> {
    let runs = fleet["runs"].as_array().unwrap().iter();
    runs.filter(|run| run["outlier"] == true).map(|run| run["source"].as_str().unwrap()).collect()
}

/// Collections `from..to` of a JVM that started `late_s` after noon.
fn log(late_s: u64, collections: std::ops::Range<u64>, pause_ms: u64) -> String {
    let line = |n: u64| {
        let (uptime, wall) = (n + 1, n + 1 + late_s);
        format!(
            "[2026-03-04T12:{:02}:{:02}.000+0000][{uptime}.000s][info][gc] GC({n}) Pause Young (Normal) (G1 Evacuation Pause) 60M->20M(128M) {pause_ms}.000ms\n",
            wall / 60,
            wall % 60
        )
    };
    collections.map(line).collect()
}

#[test]
fn the_leaking_pod_is_the_only_outlier_and_comes_first() {
    let fleet = json(&["fleet", "--json", "fleet"]);
    assert_eq!(fleet["runs"].as_array().unwrap().len(), 12);
    assert_eq!(
        (outliers(&fleet), &fleet["runs"][0]["source"]),
        (vec!["shop-07"], &"shop-07".into())
    );
    assert_eq!(
        named(&fleet["findings"], "live-set-growth")["sources"],
        serde_json::json!(["shop-07"])
    );
}

#[test]
fn a_uniform_fleet_has_no_outlier_even_if_all_are_sick() {
    let healthy: Vec<_> =
        [1, 2, 3, 4, 5, 6, 8, 9, 10, 11, 12].map(|it| format!("fleet/shop-{it:02}")).into();
    let args: Vec<_> =
        ["fleet", "--json"].into_iter().chain(healthy.iter().map(|it| &**it)).collect();
    assert!(outliers(&json(&args)).is_empty());
    let folder = tempfile::tempdir().unwrap();
    for pod in 0..4 {
        std::fs::write(
            folder.path().join(format!("pod-{pod}.log.gz")),
            fixture_bytes("fleet/shop-07/gc.log.gz"),
        )
        .unwrap();
    }
    let fleet = fleet_in(folder.path());
    assert_eq!((fleet["runs"].as_array().unwrap().len(), outliers(&fleet).len()), (4, 0));
}

#[test]
fn pooled_percentiles_are_those_of_all_pauses() {
    let mut all: Vec<f64> = Vec::new();
    for pod in 1..=12 {
        let table = stdout_of(&["report", "--csv", "pauses", &format!("fleet/shop-{pod:02}")]);
        let column = table
            .lines()
            .next()
            .unwrap()
            .split(',')
            .position(|it| it.starts_with("Duration"))
            .unwrap();
        all.extend(
            table
                .lines()
                .skip(1)
                .map(|row| row.split(',').nth(column).unwrap().parse::<f64>().unwrap()),
        );
    }
    all.sort_by(f64::total_cmp);
    let pooled = &json(&["fleet", "--json", "fleet"])["pauses"];
    assert_eq!(pooled["count"], all.len());
    for (name, percent) in [("p50_ms", 50), ("p90_ms", 90), ("p99_ms", 99)] {
        let exact = all[(all.len() * percent).div_ceil(100) - 1];
        assert_near(&pooled[name], exact, 0.008 * exact);
    }
}

#[test]
fn summaries_merge_in_any_order_and_grouping() {
    let whole = stdout_of(&["fleet", "--json", "fleet"]);
    let parts: Vec<_> = (1..=12)
        .map(|pod| stdout_of(&["fleet", "--summaries", &format!("fleet/shop-{pod:02}")]))
        .collect();
    let folder = tempfile::tempdir().unwrap();
    let write = |name: &str, text: String| {
        std::fs::write(folder.path().join(name), text).unwrap();
        folder.path().join(name).to_str().unwrap().to_owned()
    };
    for stride in [5, 7, 11] {
        let shuffled: Vec<_> = (0..12).map(|at| parts[at * stride % 12].clone()).collect();
        // The groups overlap, as they do when a task runs twice.
        let first = write("first", shuffled[..stride].concat());
        let merged_once = write("once", stdout_of(&["fleet", "--merge", "--summaries", &first]));
        let rest = write("rest", shuffled[stride - 1..].concat());
        assert_eq!(stdout_of(&["fleet", "--merge", "--json", &rest, &merged_once]), whole);
    }
    let broken = gclens(&["fleet", "--merge", &write("broken", parts[0].clone() + "{}\n")]);
    assert!(String::from_utf8_lossy(&broken.stderr).contains("broken:2:"));
}

#[test]
fn rotated_files_are_one_replica_under_any_names() {
    for names in [["gc.log.0", "gc.log"], ["gc-1.log", "gc-2.log"]] {
        let folder = tempfile::tempdir().unwrap();
        for pod in 0..4 {
            let own = folder.path().join(format!("pod-{pod}"));
            std::fs::create_dir(&own).unwrap();
            for (name, collections) in names.iter().zip([0..50, 50..100]) {
                std::fs::write(
                    own.join(name),
                    log(pod * 20, collections, if pod == 2 { 90 } else { 5 }),
                )
                .unwrap();
            }
            std::fs::write(own.join("notes.txt"), "no trace").unwrap();
        }
        let fleet = fleet_in(folder.path());
        assert_eq!((outliers(&fleet), &fleet["warnings"]), (vec!["pod-2"], &serde_json::json!([])));
        assert!(fleet["runs"].as_array().unwrap().iter().all(|run| run["pauses"]["count"] == 100));
    }
}

#[test]
fn a_log_that_cannot_be_read_is_missed_after_a_merge() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let summaries = command()
        .args(["fleet", "--summaries", "--host", "web-1", "fleet/shop-01", "gone.log"])
        .output();
    std::fs::write(&file, summaries.unwrap().stdout).unwrap();
    let fleet = json(&["fleet", "--merge", "--json", file.path().to_str().unwrap()]);
    assert_eq!(fleet["warnings"][0]["file"], "web-1/gone.log");
}

#[test]
fn a_summary_that_an_earlier_release_wrote_still_merges() {
    let stored = json(&["fleet", "--merge", "--json", "fleet-summary.jsonl"]);
    let (run, pooled) = (&stored["runs"][0], &stored["pauses"]);
    assert_eq!(
        (&run["file"], &run["runtime"]),
        (&"fleet/shop-07/gc.log.gz".into(), &"HotSpot".into())
    );
    assert_eq!((&pooled["count"], &run["floor_bytes"]), (&121.into(), &(46 << 20).into()));
    assert_near(&pooled["p99_ms"], 184.0, 2.0);
    assert_eq!(named(&run["findings"], "live-set-growth")["status"], "fired");
    // Every field is read, and so written again.
    let line: Value = serde_json::from_slice(&fixture_bytes("fleet-summary.jsonl")).unwrap();
    let again = json(&["fleet", "--merge", "--summaries", "fleet-summary.jsonl"]);
    for (name, value) in line["run"].as_object().unwrap() {
        assert_eq!(again["run"][name].to_string().len(), value.to_string().len(), "{name}");
    }
}

#[test]
fn a_link_carries_the_fleet_and_opens_at_its_worst_run() {
    let ticket_of = |flags: &[&str]| {
        let link = stdout_of(&[&["link", "fleet"], flags].concat());
        let ticket = stdout_of(&["report", "--markdown", "--include-private", link.trim()]);
        (link.trim().len(), ticket)
    };
    let (length, short) = ticket_of(&[]);
    assert!(length <= 2000 && short.contains("Replica 1 is the one outlier of 12 runs"), "{short}");
    assert!(short.contains("The rest is about Replica 1.") && !short.contains("shop-"), "{short}");
    let (_, of_range) = ticket_of(&["--from", "5s"]);
    assert!(of_range.contains("Growing live set"), "{of_range}");
    for flags in [&["--include-private"][..], &["--include-private", "--detailed"]] {
        let (_, ticket) = ticket_of(flags);
        assert!(ticket.contains("shop-07 is the one outlier of 12 runs"), "{ticket}");
    }
}

#[test]
fn identical_logs_of_one_load_are_a_replica_each() {
    let folder = tempfile::tempdir().unwrap();
    for pod in 0..5 {
        let text = log(0, 0..50, if pod == 2 { 90 } else { 5 });
        std::fs::write(folder.path().join(format!("pod-{pod}.log")), &text).unwrap();
        std::fs::write(folder.path().join(format!("pod-{pod}.log.1")), &text).unwrap();
    }
    let headline = "pod-2.log is the one outlier of 5 runs";
    assert!(fleet_in(folder.path())["message"].as_str().unwrap().starts_with(headline));
    let ticket =
        stdout_of(&["report", "--markdown", "--include-private", folder.path().to_str().unwrap()]);
    assert!(ticket.contains(headline), "{ticket}");
}
