//! Rules about allocators, arenas and memory outside the heap.

use super::{Run, lines};
use crate::support::{assert_near, fixture_bytes, project_path};
use gclens::ReportOptions;
use serde_json::{Value, json};

fn stream(events: &[Value]) -> Run {
    let header = json!({ "gclens": 1 });
    Run::of_text(
        [&header].into_iter().chain(events).map(|it| format!("{it}\n")).collect::<String>(),
    )
}

/// A tracking report for each size of one tag.
fn tracked(tag: &str, committed_mib: &[u64]) -> Run {
    Run::of_text(lines(committed_mib.len() as u64, |n| {
        let sizes = format!(
            "reserved={}KB, committed={}KB",
            (n + 1) << 20,
            committed_mib[n as usize] << 10
        );
        format!("Native Memory Tracking:\n\nTotal: {sizes}\n\n- {tag:>25} ({sizes})\n")
    }))
}

#[test]
fn write_after_free() {
    let profile = Run::of("mmgc/write-after-delete.txt");
    profile.assert_says(
        "write-after-free",
        "message",
        "OpenStream allocated and CloseStream freed",
    );
    let alloc = json!({ "ev": "alloc", "address": "0x10", "asked": 8, "stack": ["main"] });
    let [free, write] = ["free", "write"].map(|ev| json!({ "ev": ev, "address": "0x10" }));
    let answer = |events: &[&Value]| {
        let events: Vec<_> = events.iter().copied().cloned().collect();
        stream(&events).answer("write-after-free").to_owned()
    };
    assert_eq!(answer(&[&alloc, &free, &write]), "error");
    assert_eq!(answer(&[&alloc, &write, &free]), "clear");
    assert_eq!(answer(&[&alloc, &free, &alloc, &write]), "clear");
    assert_eq!(answer(&[&alloc, &free]), "cannot-tell");
}

#[test]
fn native_growth() {
    let leak = Run::of("nmt/jdk17-g1-direct-leak-series.txt");
    assert_eq!(leak.answer("native-growth"), "warning");
    leak.assert_says("native-growth", "next_step", "direct buffers");
    assert_eq!(tracked("Thread", &[40, 40, 40, 40]).answer("native-growth"), "clear");
    assert_eq!(Run::of("findings/jdk17-nmt-pool-filled.txt.gz").answer("native-growth"), "clear");
    assert_eq!(tracked("Code", &[10, 40, 70]).answer("native-growth"), "note");
    assert_eq!(Run::of("nmt/jdk17-g1-at-exit.txt").answer("native-growth"), "cannot-tell");
}

#[test]
fn malloc_retention() {
    const RULE: &str = "malloc-retention";
    // Nine in ten of 3,000 blocks of 40,000 bytes are freed.
    let pinned = Run::of("findings/glibc236-pinned.xml");
    assert_eq!(pinned.answer(RULE), "warning");
    assert_near(&pinned.number(RULE, "unused_bytes").into(), 108e6, 0.5e6);
    assert_eq!(Run::of("malloc/glibc217-series.xml").answer(RULE), "clear");
    assert_eq!(Run::of("findings/glibc236-burst.xml").answer(RULE), "note");
    Run::of("findings/jemalloc53-python.json.gz").assert_says(RULE, "next_step", "dirty_decay_ms");
}

#[test]
fn fragmented_free_list() {
    const RULE: &str = "fragmented-free-list";
    let summary = fixture_bytes("openj9-freelist/noloa-32bit-crlf.txt");
    assert_eq!(Run::of_text(&summary).answer(RULE), "note");
    let pool = |holes: Vec<u64>| {
        stream(&[json!({ "ev": "free_list", "pools": [{ "name": "old", "holes": holes }] })])
    };
    assert_eq!(pool([vec![4096; 1000], vec![8 << 20]].concat()).answer(RULE), "clear");

    let with_failure = |bytes: u64| {
        let log = format!(
            "<verbosegc xmlns=\"http://www.ibm.com/j9/verbosegc\" version=\"1\">\n\
             <exclusive-start id=\"1\" timestamp=\"2026-01-01T00:00:00.000\"/>\n\
             <af-start id=\"2\" totalBytesRequested=\"{bytes}\" timestamp=\"2026-01-01T00:00:00.000\"/>\n\
             <af-end id=\"3\" timestamp=\"2026-01-01T00:00:00.010\" success=\"false\"/>\n\
             <exclusive-end id=\"4\" timestamp=\"2026-01-01T00:00:00.010\" durationms=\"10.0\"/>\n</verbosegc>\n"
        );
        Run::with(&[&summary, log.as_bytes()], &ReportOptions::new())
    };
    assert_eq!(with_failure(4 << 20).answer(RULE), "warning");
    assert_eq!(with_failure(1 << 30).answer(RULE), "note", "no compaction would serve that");
}

#[test]
fn arena_waste() {
    let arena = |allocated: u64, freed: u64, reused: u64| {
        stream(&[
            json!({ "ev": "arena_begin", "id": 1, "name": "Parser" }),
            json!({ "ev": "arena_add", "id": 1, "allocated_bytes": allocated, "freelist_bytes": freed, "reuse_bytes": reused }),
        ])
    };
    let runs = [arena(1 << 20, 1 << 19, 0), arena(1 << 20, 1 << 19, 1 << 19), arena(4096, 4000, 0)];
    assert_eq!(runs.each_ref().map(|run| run.answer("arena-waste")), ["note", "clear", "clear"]);
    assert_eq!(Run::of("chakra/small.txt").answer("arena-waste"), "clear");
    let sample = std::fs::read(project_path("www/samples/mark-sweep.jsonl.gz")).unwrap();
    Run::of_text(sample).assert_says("arena-waste", "message", "that Tokens took");
}
