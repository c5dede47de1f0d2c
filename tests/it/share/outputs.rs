//! Markdown, CSV and the saved page.

use super::{BASE, LONG_TRACE, failure_of, json_of};
use crate::support::{fixture_bytes, gclens, report, stdout_of};

#[test]
fn markdown_has_the_verdict_the_figures_and_a_link_that_opens() {
    let trace = "v8/node20-leak-to-oom.log";
    let (text, full) =
        (stdout_of(&["report", "--markdown", "--base", BASE, trace]), json_of(&[trace]));
    assert!(text.starts_with("### V8") && text.contains("ran out of memory"));
    assert!(text.contains(&format!("| GC pauses | {} |", full["runs"][0]["pauses"]["count"])));
    assert!(text.contains(&format!("]({BASE}#r=gc2")));
    assert_eq!(report(text)["runs"][0]["pauses"], full["runs"][0]["pauses"]);
}

#[test]
fn csv_lists_every_pause_of_a_range_and_names_the_tables() {
    let rows =
        stdout_of(&["report", "--csv", "pauses", "--from", "9s", LONG_TRACE]).lines().count();
    assert_eq!(json_of(&["--from", "9s", LONG_TRACE])["runs"][0]["pauses"]["count"], rows - 1);
    assert!(stdout_of(&["report", "--csv", "mmu", LONG_TRACE]).starts_with("Window (ms),"));
    let refusal = failure_of(&["report", "--csv", "nothing", LONG_TRACE]);
    assert!(refusal.contains("has: pauses, ") && refusal.contains("pause-totals"), "{refusal}");
}

#[cfg(feature = "page")]
#[test]
fn a_saved_page_opens_again_and_a_failure_leaves_the_old_file() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("report.html");
    let path = path.to_str().unwrap();
    stdout_of(&["report", "--html", path, "--include-private", "--from", "9s", LONG_TRACE]);
    assert!(json_of(&[path]) == json_of(&["--from", "9s", LONG_TRACE]));

    let saved = std::fs::read(path).unwrap();
    assert!(failure_of(&["report", "--html", path, path]).contains("one of the inputs"));
    assert!(failure_of(&["report", "--html", path, "--run", "9", LONG_TRACE]).contains("no run 9"));
    assert!(
        std::fs::read(path).unwrap() == saved && folder.path().read_dir().unwrap().count() == 1
    );
}

#[test]
fn a_saved_report_never_replaces_a_trace() {
    let (folder, log) = (tempfile::tempdir().unwrap(), fixture_bytes("hotspot/jdk17-g1-basic.log"));
    let path = |name: &str| folder.path().join(name).to_str().unwrap().to_owned();
    std::fs::create_dir(path("old")).unwrap();
    // The second is a copy, which counts once and is a trace all the same.
    let traces = [path("gc.log"), path("old/gc.log")];
    traces.iter().for_each(|trace| std::fs::write(trace, &log).unwrap());
    let refuses = |input: &str, output: &str| {
        let said = gclens(&["report", input, "--html", output]).stderr;
        String::from_utf8_lossy(&said).contains("it is one of the inputs")
    };
    for trace in &traces {
        assert!(refuses(trace, trace) && refuses(&path(""), trace), "{trace}");
        assert_eq!(std::fs::read(trace).unwrap(), log);
    }

    std::fs::write(path("report.html"), fixture_bytes("share/saved.html")).unwrap();
    assert!(!refuses(&path(""), &path("report.html")));
    std::fs::write(path("report.html"), fixture_bytes("share/saved.html")).unwrap();
    traces.iter().for_each(|trace| std::fs::remove_file(trace).unwrap());
    assert!(refuses(&path(""), &path("report.html")));
}
