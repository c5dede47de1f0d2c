//! The footprint of a JVM, and the rules on it. The sample's values are read off its text.

use crate::support::{fixture_bytes, load, named, project_path, stdout_of};
use serde_json::{Value, json};

const KIB: u64 = 1 << 10;
const MIB: u64 = 1 << 20;
const SAMPLE: [&str; 3] = ["gc.log", "nmt.txt", "malloc-info.xml"];
const SAMPLE_COMMITTED: u64 = 608_555 * KIB;
/// glibc prints each of 1,709 chunks one byte too large: its size field holds a flag.
const SAMPLE_MALLOC_FREE: u64 = 105_665_405 + 160 - 1709;
const SAMPLE_RESIDENT: u64 = 792_492 * KIB;

fn sample_path(name: &str) -> String {
    project_path(&format!("www/samples/footprint-{name}.gz")).display().to_string()
}

fn sample() -> [Vec<u8>; 3] {
    SAMPLE.map(|name| std::fs::read(sample_path(name)).unwrap())
}

fn runs(files: &[impl AsRef<[u8]>], limit: Option<u64>, resident: Option<u64>) -> Value {
    let options = json!({ "limit_bytes": limit, "resident_bytes": resident });
    let trace = load(&files.iter().map(AsRef::as_ref).collect::<Vec<_>>()).unwrap();
    trace.report(&serde_json::from_value(options).unwrap()).to_json()["runs"].take()
}

fn nmt(pid: u32, reserved_heap_mb: u64, heap_mb: u64, other_mb: u64) -> String {
    let (reserved, committed) = (reserved_heap_mb + 4096, heap_mb + other_mb);
    format!(
        "{pid}:\n\nNative Memory Tracking:\n\nTotal: reserved={reserved}MB, committed={committed}MB\n\
         - Java Heap (reserved={reserved_heap_mb}MB, committed={heap_mb}MB)\n\
         - Class (reserved=4096MB, committed={other_mb}MB)\n\n"
    )
}

fn g1_log(pid: u32, live_mb: u64) -> String {
    format!(
        "[0.01s][{pid}][99][info][gc] Using G1\n\
         [1.00s][{pid}][99][info][gc] GC(0) Pause Full (System.gc()) 400M->{live_mb}M(400M) 9.000ms\n"
    )
}

fn part(run: &Value, name: &str) -> u64 {
    named(&run["footprint"]["parts"], name)["bytes"].as_u64().unwrap()
}

fn parts(run: &Value) -> Vec<(&str, u64)> {
    let parts = run["footprint"]["parts"].as_array().unwrap().iter();
    parts.map(|part| (part["kind"].as_str().unwrap(), part["bytes"].as_u64().unwrap())).collect()
}

fn total(run: &Value) -> u64 {
    parts(run).iter().map(|(_, bytes)| bytes).sum()
}

#[track_caller]
fn assert_noted(run: &Value, words: &str) {
    let notes = run["footprint"]["notes"].to_string();
    assert!(notes.contains(words), "{notes}");
}

/// The severity of a rule that fired, or else its status.
fn answer(run: &Value, rule: &str) -> String {
    let finding = named(&run["findings"], rule);
    finding.get("severity").unwrap_or(&finding["status"]).as_str().unwrap().to_owned()
}

#[test]
fn the_parts_add_up_to_the_resident_size() {
    let runs = runs(&sample(), Some(780 * MIB), Some(SAMPLE_RESIDENT));
    let run = &runs[0];
    assert_eq!(part(run, "Live heap"), 159 * MIB);
    assert_eq!(part(run, "Committed but free heap"), (398 - 159) * MIB);
    assert_eq!(part(run, "Other"), 122_890 * KIB);
    assert_eq!(part(run, "Free in malloc"), SAMPLE_MALLOC_FREE);
    assert_eq!(part(run, "Unexplained"), SAMPLE_RESIDENT - SAMPLE_COMMITTED - SAMPLE_MALLOC_FREE);
    assert_eq!(total(run), SAMPLE_RESIDENT);
    assert_eq!(run["footprint"]["committed_bytes"], SAMPLE_COMMITTED);
    let sources = json!([
        { "format": "hotspot-nmt", "run": 2, "snapshot": 6 },
        { "format": "hotspot-unified", "run": 1 },
        { "format": "malloc-info", "run": 3, "snapshot": 6 },
    ]);
    assert_eq!(run["footprint"]["sources"], sources);
    assert_eq!(runs[1]["footprint"], run["footprint"]);
    assert_eq!(runs[2].get("footprint"), None);
}

#[test]
fn the_flags_give_the_same_footprint() {
    let files = SAMPLE.map(sample_path);
    let mut args = vec!["report", "--limit", "780Mi", "--resident", "792492 kB"];
    args.extend(files.iter().map(String::as_str));
    assert!(stdout_of(&args).contains("774 MiB is resident, 99.2% of the 780 MiB limit"));
    args.push("--json");
    let report: Value = serde_json::from_str(&stdout_of(&args)).unwrap();
    let expected = runs(&sample(), Some(780 * MIB), Some(SAMPLE_RESIDENT));
    assert_eq!(report["runs"][0]["footprint"], expected[0]["footprint"]);
}

#[test]
fn more_committed_than_resident_leaves_no_remainder() {
    let run = &runs(&[nmt(7, 512, 400, 100)], None, Some(300 * MIB))[0];
    assert_eq!(parts(run), [("heap", 400 * MIB), ("tag", 100 * MIB)]);
    assert_eq!(run["footprint"]["not_resident_bytes"], 200 * MIB);
    assert_noted(run, "exceed the resident size by 200 MiB");
}

#[test]
fn each_missing_input_is_named() {
    let run = &runs(&[nmt(7, 512, 400, 100)], None, None)[0];
    for words in ["resident size", "container's limit", "-Xlog:gc", "malloc_info"] {
        assert_noted(run, words);
    }
    assert_eq!(runs(&[g1_log(7, 50)], Some(MIB), None)[0].get("footprint"), None);
}

#[test]
fn the_limit_defaults_to_the_logged_memory() {
    let footprint = &runs(&sample(), None, None)[0]["footprint"];
    assert_eq!(footprint["limit_bytes"], 24_102 * MIB);
    assert_eq!(footprint["limit_from_log"], true);
}

#[test]
fn tags_too_small_to_be_printed_stay_in_the_total() {
    let report = nmt(7, 512, 400, 100).replace("committed=500MB", "committed=503MB");
    let run = &runs(&[report], None, None)[0];
    assert_eq!((part(run, "Unlisted tags"), total(run)), (3 * MIB, 503 * MIB));
}

#[test]
fn a_cut_report_gives_way_to_the_last_whole_one() {
    let cut = nmt(7, 512, 500, 200);
    let series = nmt(7, 512, 400, 100) + &cut[..cut.find("- Class").unwrap()];
    let run = &runs(&[series], None, None)[0];
    assert_eq!(total(run), 500 * MIB);
    assert_noted(run, "NMT report 1 of 2");
}

#[test]
fn runs_are_paired_by_process_id() {
    let files = [g1_log(7, 70), g1_log(8, 80), nmt(7, 512, 400, 100), nmt(9, 512, 400, 100)];
    let runs = runs(&files, None, None);
    assert_eq!([0, 2].map(|run| part(&runs[run], "Live heap")), [70 * MIB; 2]);
    assert_eq!(runs[1].get("footprint"), None);
    assert_eq!(part(&runs[3], "Java Heap"), 400 * MIB);
    assert_noted(&runs[3], "process id");
}

#[test]
fn a_live_heap_from_another_moment_divides_nothing() {
    let run = &runs(&[g1_log(7, 300), nmt(7, 512, 200, 100)], None, None)[0];
    assert_eq!(parts(run), [("heap", 200 * MIB), ("tag", 100 * MIB)]);
    assert_noted(run, "different moments");
}

#[test]
fn jemalloc_adds_what_is_resident_and_not_allocated() {
    let stats = r#"{"jemalloc": {"stats": {"allocated": 3000, "active": 4096, "resident": 8192}}}"#;
    let run = &runs(&[&*nmt(7, 512, 400, 100), stats], None, None)[0];
    assert_eq!(part(run, "Free in malloc"), 5192);
}

#[test]
fn oversubscribed_weighs_the_maximum_heap_and_the_rest() {
    // 512 MiB and 196 MiB.
    let at = |limit_mb| answer(&runs(&sample(), Some(limit_mb * MIB), None)[0], "oversubscribed");
    assert_eq!([700, 780, 1024].map(at), ["error", "warning", "clear"]);
}

#[test]
fn oversubscribed_does_not_take_reserved_for_the_maximum() {
    // ZGC reserves sixteen times its maximum.
    let report = [fixture_bytes("nmt/jdk25-zgc-detail.txt")];
    let at = |limit_mb| answer(&runs(&report, Some(limit_mb * MIB), None)[0], "oversubscribed");
    assert_eq!([120, 512, 4096].map(at), ["warning", "cannot-tell", "clear"]);
}

#[test]
fn a_gc_log_alone_can_fire_oversubscribed_but_not_clear_it() {
    let at =
        |limit_mb| answer(&runs(&sample()[..1], Some(limit_mb * MIB), None)[0], "oversubscribed");
    assert_eq!([540, 4096].map(at), ["warning", "cannot-tell"]);
}

#[test]
fn oversubscribed_weighs_the_heap_goal_of_go() {
    let log = [
        "gc 1 @0.5s 1%: 0.01+2+0.01 ms clock, 0.02+0/1/0+0.02 ms cpu, 90->92->50 MB, 95 MB goal, 2 P\n",
    ];
    let at = |limit_mb| answer(&runs(&log, Some(limit_mb * MIB), None)[0], "oversubscribed");
    assert_eq!([100, 200].map(at), ["warning", "clear"]);
}

#[test]
fn untracked_native_weighs_the_resident_size() {
    let files = sample();
    let of = |count: usize, resident| {
        answer(&runs(&files[..count], None, resident)[0], "untracked-native")
    };
    assert_eq!(of(2, Some(SAMPLE_RESIDENT)), "warning");
    assert_eq!(of(3, Some(SAMPLE_RESIDENT)), "note", "malloc's free space explains most of it");
    assert_eq!(of(3, Some(1024 * MIB)), "warning");
    assert_eq!(of(3, Some(620 * MIB)), "clear");
    assert_eq!(of(3, None), "cannot-tell");
}

#[test]
fn untracked_native_allows_for_libraries_and_for_a_heap_mapped_thrice() {
    let small = runs(&[nmt(7, 64, 16, 24)], None, Some(70 * MIB));
    assert_eq!(answer(&small[0], "untracked-native"), "clear");

    let zgc = "[0.01s][info][gc] Using The Z Garbage Collector\n\
               [1.00s][info][gc] GC(0) Garbage Collection (Warmup) 400M(40%)->50M(5%)\n";
    let files = [zgc, &nmt(7, 49_152, 400, 100)];
    let at =
        |resident_mb| answer(&runs(&files, None, Some(resident_mb * MIB))[0], "untracked-native");
    assert_eq!([520, 1300, 2000].map(at), ["clear", "cannot-tell", "warning"]);
}
