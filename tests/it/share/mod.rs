//! Links, saved reports, Markdown and CSV, through the command.

mod outputs;
mod stored;

use crate::fixtures::traces_in;
use crate::support::{command, corpus, fixture, gclens, report, stdout_of};
use serde_json::Value;
use std::fmt::Write;
use std::path::Path;

const BASE: &str = "https://example.com/tools/gclens/";
/// Too long to go whole into a short link.
const LONG_TRACE: &str = "hotspot/jdk25-shenandoah-generational.log";
/// What every link keeps exactly.
const KEY_FIGURES: [&str; 14] = [
    "/format",
    "/collector",
    "/time",
    "/pauses",
    "/stalls",
    "/heap",
    "/mmu",
    "/longest_pauses/0/duration_ms",
    "/arenas/all/0",
    "/arena_totals",
    "/allocations/live_bytes",
    "/allocations/total_count",
    "/allocations/site_count",
    "/footprint/parts",
];

fn link(args: &[&str]) -> String {
    stdout_of(&[&["link", "--base", BASE], args].concat()).trim_end().to_owned()
}

fn json_of(args: &[&str]) -> Value {
    serde_json::from_str(&stdout_of(&[&["report", "--json"], args].concat())).unwrap()
}

#[track_caller]
fn failure_of(args: &[&str]) -> String {
    let output = gclens(args);
    assert_eq!((output.status.code(), &output.stdout[..]), (Some(2), &[][..]));
    String::from_utf8(output.stderr).unwrap()
}

fn is_reduced(run: &Value) -> bool {
    run["notes"][0]["text"].as_str().is_some_and(|text| text.contains("shortened for a link"))
}

#[track_caller]
fn assert_same_key_figures(shared: &Value, full: &Value, name: &str) {
    for pointer in KEY_FIGURES {
        assert_eq!(shared.pointer(pointer), full.pointer(pointer), "{name}: {pointer}");
    }
    let last = |run: &Value, list: &str| run[list].as_array().and_then(|list| list.last().cloned());
    let committed = |run| last(run, "native").map(|last| last["committed_bytes"].clone());
    assert_eq!(committed(shared), committed(full), "{name}");
    assert_eq!(last(shared, "free_lists"), last(full, "free_lists"), "{name}");
}

fn check_short_links(folder: &Path) {
    for trace in traces_in(folder) {
        let name = trace.to_str().unwrap();
        let (link, full) = (link(&["--run", "1", name]), json_of(&["--run", "1", name]));
        assert!(link.len() <= 2000 && link.ends_with(char::is_alphanumeric), "{name}");
        let (shared, full) = (&report(&link)["runs"][0], &full["runs"][0]);
        assert_same_key_figures(shared, full, name);
        for section in ["pause_histogram", "mmu_curve", "phases", "native", "free_lists"] {
            assert_eq!(shared[section].is_null(), full[section].is_null(), "{name}: {section}");
        }
        let counts = |run: &Value| {
            let bins = run["pause_histogram"].as_array().into_iter().flatten();
            bins.map(|bin| ["from_ms", "to_ms", "count"].map(|it| bin[it].clone()))
                .collect::<Vec<_>>()
        };
        assert_eq!(counts(shared), counts(full), "{name}");
        if full["findings"][0]["status"] == "fired" {
            assert_eq!(shared["findings"][0]["name"], full["findings"][0]["name"], "{name}");
        }
    }
}

#[test]
fn every_fixture_gives_a_short_link_with_its_key_figures() {
    check_short_links(&fixture(""));
}

#[test]
#[ignore = "needs GCLENS_CORPUS"]
fn every_corpus_trace_gives_a_short_link_with_its_key_figures() {
    check_short_links(&corpus());
}

#[test]
fn a_whole_trace_gives_the_same_report() {
    let mut whole = 0;
    for trace in traces_in(&fixture("")) {
        let name = trace.to_str().unwrap();
        let shared = report(link(&["--detailed", "--include-private", name]));
        if !is_reduced(&shared["runs"][0]) {
            assert!(shared == json_of(&[name]), "{name}");
            whole += 1;
        }
    }
    assert!(whole > 60, "only {whole} went in whole");
}

#[test]
fn a_large_log_with_long_names_and_a_long_address_fits() {
    let (mut log, mut random) = (String::new(), 1u64);
    for number in 0..60_000u64 {
        random = random.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        let micros = if number == 41_234 { 190_001 } else { 500 + (random >> 50) };
        let cause = format!("{:x}", (number % 50 + 7).pow(10)).repeat(6);
        let (start, duration, before) =
            (number as f64 * 0.25 + 1.0, micros as f64 / 1e3, 200 + (random >> 58));
        writeln!(log, "[{start:.3}s][info][gc] GC({number}) Pause Young (Normal) (C{cause}) {before}M->90M(512M) {duration:.3}ms").unwrap();
    }
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("gc.log");
    std::fs::write(&path, &log).unwrap();
    let (path, full) = (path.to_str().unwrap(), &report(&log)["runs"][0]);
    let base = format!("https://example.com/{}/", "a".repeat(200));
    for (flags, most) in [(&[][..], 2000), (&["--detailed"], 30_000)] {
        let link = stdout_of(&[&["link", "--base", &base, path], flags].concat());
        assert!((most / 2..=most).contains(&link.trim_end().len()));
        let shared = &report(link)["runs"][0];
        assert_same_key_figures(shared, full, "the large log");
        assert_eq!(shared["longest_pauses"][0]["line"], 41_235);
    }
    let endless = format!("https://example.com/{}", "a".repeat(1990));
    assert!(failure_of(&["link", "--base", &endless, LONG_TRACE]).contains("no room"));
}

#[test]
fn a_link_keeps_its_range_and_its_run() {
    for length in [&[][..], &["--detailed"]] {
        let range = ["--from", "8s", "--to", "11s", LONG_TRACE];
        let link = link(&[length, &range].concat());
        assert!(link.ends_with("&from=8000&to=11000"));
        assert_same_key_figures(
            &json_of(&[&link])["runs"][0],
            &json_of(&range)["runs"][0],
            "a range",
        );
    }
    let second = ["--run", "2", "hotspot/jdk21-two-lifetimes.log"];
    let again = link(&[&link(&second)]);
    assert!(again.ends_with("&run=2"));
    assert_eq!(json_of(&[&again])["runs"][1]["pauses"], json_of(&second)["runs"][0]["pauses"]);
    assert!(failure_of(&["link", "--run", "3", second[2]]).contains("has 2 runs"));
}

#[test]
fn a_reduced_report_never_computes_from_its_few_rows() {
    let (short, full) = (link(&[LONG_TRACE]), &json_of(&[LONG_TRACE])["runs"][0]);
    assert!(is_reduced(&report(&short)["runs"][0]));
    for flags in
        ["--from 1s", "--mmu 7", "--as spidermonkey-text", "--csv pauses", "--pause-goal 1"]
    {
        let args: Vec<_> = ["report", &short].into_iter().chain(flags.split(' ')).collect();
        assert!(failure_of(&args).contains("needs every row"), "{flags}");
    }
    assert_eq!(json_of(&["--mmu", "50", &short])["runs"][0]["mmu"][0], full["mmu"][1]);

    let again = &report(link(&["--detailed", &short]))["runs"][0];
    assert_same_key_figures(again, full, "shared again");
    let of_all = format!("of {} pauses", full["pauses"]["count"]);
    assert!(again["notes"][0]["text"].as_str().unwrap().contains(&of_all));
}

#[test]
fn a_link_is_found_in_text_and_through_mail() {
    let link = link(&["--detailed", "--from", "7234.5", "--to", "10456.75", LONG_TRACE]);
    let expected = json_of(&[&link]);
    let wrapped = |width: usize| {
        let lines: Vec<_> = link.as_bytes().chunks(width).map(String::from_utf8_lossy).collect();
        format!("> Look:\r\n> {}\r\n> Thanks\r\n", lines.join("\r\n> "))
    };
    let filtered = link.replace('#', "%23").replace('=', "%3D").replace('&', "%26");
    let mut texts = vec![
        format!("See [this]({link})."),
        format!("It is at {link}. Have a look"),
        format!("<a href=\"{}\">", link.replace('&', "&amp;")),
        format!("https://filter.example/?url={filtered}&data=1"),
    ];
    texts.extend((60..80).filter(|width| !link.len().is_multiple_of(*width)).map(wrapped));
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("mail.txt");
    for (number, text) in texts.iter().enumerate() {
        std::fs::write(&path, text).unwrap();
        assert!(json_of(&[path.to_str().unwrap()]) == expected, "text {number}");
    }
}

#[test]
fn a_cut_or_changed_link_says_so() {
    let link = link(&[LONG_TRACE]);
    assert!(failure_of(&["report", &link[..link.len() - 1]]).contains("is cut short"));
    let changed = [&link[..100], if &link[100..101] == "A" { "B" } else { "A" }, &link[101..]];
    assert!(failure_of(&["report", &changed.concat()]).contains("checksum"));
}

#[test]
fn a_link_opens_only_by_itself() {
    let both = json_of(&[&link(&[LONG_TRACE]), "chakra/small.txt"]);
    assert_eq!(both["runs"][0]["format"], "chakra-memory");
    assert_eq!(both["warnings"][0]["message"], "it is a shared report, which opens only by itself");
}

#[test]
fn the_address_comes_from_a_flag_or_the_environment_and_is_never_invented() {
    let output = gclens(&["link", LONG_TRACE]);
    assert!(output.stdout.starts_with(b"#r=gc2"));
    assert!(String::from_utf8_lossy(&output.stderr).contains("hosted copy"));
    assert_eq!(report(output.stdout)["runs"][0]["collector"], "Shenandoah");

    let output = command().env("GCLENS_URL", BASE).args(["link", LONG_TRACE]).output().unwrap();
    assert!(output.stdout.starts_with(BASE.as_bytes()) && output.stderr.is_empty());
    let refusal = failure_of(&["link", "--base", "javascript:alert(1)", LONG_TRACE]);
    assert!(refusal.contains("not an http or https address"));
}

#[test]
fn names_that_do_not_look_private_stay_out_too() {
    let stream = r#"{"gclens": 1, "name": "db7"}
{"ev": "file_open", "id": 1, "name": "tenants/acme"}
{"ev": "file_alloc", "id": 1, "offset": 0, "size": 4096, "tag": "heap"}
{"ev": "payroll"}
"#;
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("events.jsonl");
    std::fs::write(&path, stream).unwrap();
    let shared = |flags: &[&str]| report(link(&[flags, &[path.to_str().unwrap()]].concat()));
    for secret in ["db7", "acme", "payroll"] {
        assert!(shared(&["--include-private"]).to_string().contains(secret), "{secret}");
        assert!(!shared(&[]).to_string().contains(secret), "{secret}");
    }
}

#[test]
fn private_text_stays_out_unless_asked_for() {
    let secrets = [
        ("hotspot-legacy/jdk8-parallel-details.log", "StartFlightRecording"),
        ("hotspot-legacy/jdk8-parallel-details.log", "jdk8-parallel-details"),
        ("dhat/valgrind-small.json", ".c:"),
        ("v8-heapprofile/node20.heapprofile", "node:internal"),
    ];
    for (trace, secret) in secrets {
        let shared = |flags: &[&str]| report(link(&[flags, &[trace]].concat())).to_string();
        assert!(shared(&["--detailed", "--include-private"]).contains(secret), "{secret}");
        for public in
            [shared(&[]), shared(&["--detailed"]), stdout_of(&["report", "--markdown", trace])]
        {
            assert!(!public.contains(secret), "{secret}");
        }
    }
}
