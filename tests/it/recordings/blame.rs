//! Findings that name code, and figures that follow a range.

use super::{fired, runs_of};
use crate::support::{fixture, fixture_bytes, named, only_run, project_path, report, stdout_of};
use gclens::ReportOptions;
use serde_json::{Value, json};

const JFR_LEAK: &str = "www/samples/jdk21-leak.jfr.gz";
const HEAPS: [&str; 2] = ["pprof/go1.26-leak-heap-1.pb.gz", "pprof/go1.26-leak-heap-2.pb.gz"];

fn jfr_leak() -> Vec<u8> {
    std::fs::read(project_path(JFR_LEAK)).unwrap()
}

#[track_caller]
fn assert_has(text: &str, part: &str) {
    assert!(text.contains(part), "{text}");
}

#[test]
fn old_objects_name_the_line_that_leaks_and_the_field_that_holds() {
    let run = only_run(jfr_leak());
    // As `jfr print --events OldObjectSample` lists them.
    let counted = "Of 207 sampled objects that are still alive, 205 are byte[]";
    assert_has(
        fired(&run, "live-set-growth"),
        &format!("{counted} from Orders.audit (line 69), held by Orders.AUDIT."),
    );
    assert_has(fired(&run, "explicit-gc"), "The caller is Orders.main (line 31).");
}

#[test]
fn the_caller_of_a_collection_is_named_in_dotnet() {
    let run = only_run(fixture_bytes("dotnet/net10-induced.nettrace.gz"));
    assert_has(fired(&run, "explicit-gc"), "The caller is Shop.Program.Induced");
    assert_has(fired(&run, "explicit-gc"), "15 collections");
}

#[test]
fn a_plain_log_says_how_to_name_the_code() {
    let run = only_run(fixture_bytes("jfr/jdk17-g1-default.log.gz"));
    assert_has(fired(&run, "explicit-gc"), "record with jcmd PID JFR.start");
}

#[test]
fn two_go_profiles_name_what_grew_in_either_order() {
    let [first, second] = HEAPS.map(fixture_bytes);
    for (files, later) in [([&first[..], &second], 1), ([&second[..], &first], 0)] {
        let runs = runs_of(&files, &ReportOptions::new());
        assert_has(fired(&runs[later], "live-set-growth"), "main.(*sessions).remember (leaky.go:");
        // As `go tool pprof -base` has it.
        assert_eq!(runs[later]["allocations"]["callers"][0]["grown_bytes"], 55_185_942);
        assert!(runs[1 - later]["allocations"]["grown_bytes"].is_null());
    }
}

#[test]
fn profiles_of_two_go_processes_show_no_growth() {
    let files = [HEAPS[1], "pprof/go1.22-rate4096-heap.pb.gz"].map(fixture_bytes);
    let runs = Value::from(runs_of(&[&files[0], &files[1]], &ReportOptions::new())).to_string();
    assert!(!runs.contains("grown_bytes") && runs.contains("not of this process"), "{runs}");
}

#[test]
fn growth_is_net_of_what_the_same_caller_let_go() {
    let node = |name: &str, bytes: u64, children: Value| json!({"callFrame": {"functionName": name}, "selfSize": bytes << 20, "children": children});
    let v8 = |under: &str, moved, kept| {
        let children = json!([
            node(under, 0, json!([node("moved", moved, json!([]))])),
            node("kept", kept, json!([]))
        ]);
        json!({"head": node("(root)", 0, children)}).to_string()
    };
    let dhat = |under: u8, moved: u64, kept: u64| {
        let site = |bytes: u64, frames| json!({"tb": bytes << 20, "tbk": 1, "eb": bytes << 20, "ebk": 1, "fs": frames});
        let sites = [site(moved, vec![1, under]), site(kept, vec![2])];
        json!({"dhatFileVersion": 2, "mode": "heap", "pps": sites, "ftbl": ["[root]", "moved", "kept", "a", "b"]}).to_string()
    };
    let mmgc = |under: &str, moved: u64, kept: u64| {
        let rows = format!(
            "{} b - 1 items - \n\t\t\tmoved\n\t\t\t{under}\n{} b - 1 items - \n\t\t\tkept\n",
            moved << 20,
            kept << 20
        );
        format!("ReferenceAddress VMPI_captureStackTrace 0x1\n{rows}2 traces\n")
    };
    let dumps = [mmgc("a", 50, 1), mmgc("b", 51, 21)];
    for files in [
        &[v8("a", 50, 1), v8("b", 51, 21)][..],
        &[dhat(3, 50, 1), dhat(4, 51, 21)],
        &dumps,
        &[dumps.concat()],
    ] {
        let files: Vec<_> = files.iter().map(String::as_bytes).collect();
        let run = runs_of(&files, &ReportOptions::new()).pop().unwrap();
        assert_has(fired(&run, "live-set-growth"), "kept grew most");
        assert_eq!(run["allocations"]["grown_bytes"], 21 << 20);
        assert_eq!(named(&run["allocations"]["callers"], "moved")["grown_bytes"], 1 << 20);
    }
}

#[test]
fn heaptrack_names_a_leak_and_counts_temporary_blocks() {
    let run = only_run(fixture_bytes("heaptrack/v1.5-c-leak.zst"));
    assert_has(fired(&run, "live-set-growth"), "new_token::take (sessions.c:16) holds most");
    // heaptrack_print has one more in each: it counts a free of kind 0 that follows another free.
    assert_eq!(run["allocations"]["temporary_count"], 5001);
    let run = only_run(fixture_bytes("heaptrack/v1.4-cxx-temporary.zst"));
    assert_ne!(named(&run["findings"], "live-set-growth")["status"], "fired");
    assert_eq!(run["allocations"]["temporary_count"], 7885);
}

#[test]
fn two_ranges_share_out_the_samples() {
    let others = ["dotnet/net8-verbose-sites.nettrace.gz", "heaptrack/v1.5-c-leak.zst"];
    for file in others.map(fixture_bytes).into_iter().chain([jfr_leak()]) {
        let whole = only_run(&file);
        let middle = ["start_ms", "end_ms"]
            .map(|end| whole["time"][end].as_f64().unwrap() / 2.0)
            .iter()
            .sum();
        let halves = [(None, Some(middle)), (Some(middle), None)].map(|(from, to)| {
            let run = &runs_of(&[&file], &ReportOptions::new().range_ms(from, to))[0];
            run["allocations"]["total_bytes"].as_u64().unwrap()
        });
        assert!(!halves.contains(&0), "{halves:?}");
        assert_eq!(whole["allocations"]["total_bytes"], halves[0] + halves[1]);
    }
}

#[test]
fn mangled_frames_are_named_after_the_caller_of_the_allocator() {
    let profile = &only_run(fixture_bytes("mmgc/linux-mangled.txt"))["allocations"];
    assert_eq!(profile["callers"][0]["name"], "render::Bitmap::decode()");
    assert!(!profile.to_string().contains("_ZN"), "{profile}");
}

#[test]
fn a_link_has_the_functions_and_no_command_line_or_path() {
    let [first, second] = HEAPS.map(fixture);
    let logcat = tempfile::NamedTempFile::new().unwrap();
    let start = b"I/ActivityManager(  1): Start proc 5120:com.example/u0a1 for x\n";
    std::fs::write(
        &logcat,
        [&start[..], &fixture_bytes("android/android7-studio-old-leak.log")].concat(),
    )
    .unwrap();
    for (files, shared, private) in [
        (vec![project_path(JFR_LEAK)], "Orders.AUDIT", "Orders 250 2 leak"),
        (vec![first, second], "main.(*sessions).remember", "leaky.go"),
        (vec![fixture("pprof/go-module-heap.pb.gz")], "example.com/shop/cart.add", "c.go"),
        (vec![fixture("heaptrack/v1.5-c-leak.zst")], "new_token::take", "sessions"),
        (vec![logcat.path().to_owned()], "android-art", "com.example"),
    ] {
        let files: Vec<_> = files.iter().map(|file| file.to_str().unwrap()).collect();
        let text = |flags: &[&str]| {
            report(stdout_of(
                &[&["link", "--base", "https://example.com/"], flags, &files].concat(),
            ))
            .to_string()
        };
        assert_has(&text(&["--detailed", "--include-private"]), private);
        for flags in [&[][..], &["--detailed"]] {
            let text = text(flags);
            assert!(
                text.contains(shared) && !text.contains(private) && !text.contains("path 1"),
                "{text}"
            );
        }
    }
}
