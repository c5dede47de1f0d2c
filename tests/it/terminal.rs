//! The command as someone at a terminal sees it, through util-linux's `script`.

#![cfg(target_os = "linux")]

use crate::support::{fixture, gclens, project_path, stdout_of};
use std::process::{Command, Stdio};

const SHOP: &str = "findings/jdk17-g1-shop.log.gz";

/// All that a terminal of this size receives. `$G` is the command.
fn on_terminal((columns, rows): (usize, usize), line: &str) -> String {
    let mut script = Command::new("script");
    script.args(["-qec", &format!("stty cols {columns} rows {rows}; {line}"), "/dev/null"]);
    script.current_dir(fixture("")).env_clear().env("PATH", std::env::var_os("PATH").unwrap());
    script.env("TERM", "xterm").env("G", env!("CARGO_BIN_EXE_gclens")).stdin(Stdio::null());
    String::from_utf8(script.output().expect("install script, of util-linux").stdout)
        .unwrap()
        .replace("\r\n", "\n")
}

fn screen(arguments: &str) -> String {
    on_terminal((80, 24), &format!("NO_COLOR=1 $G {arguments}"))
}

fn in_one_line(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

#[track_caller]
fn assert_fits(text: &str, (columns, rows): (usize, usize)) {
    let used: usize = text.lines().map(|line| line.chars().count().div_ceil(columns).max(1)).sum();
    assert!((3..=rows - 2).contains(&used), "{used} rows:\n{text}");
    let is_narrow = |line: &str| line.chars().count() < columns || line.starts_with("Flags to try");
    assert!(text.lines().all(is_narrow), "{text}");
}

#[test]
fn every_sample_fits_one_screen() {
    let samples: Vec<_> = project_path("www/samples").read_dir().unwrap().collect();
    assert!(samples.len() > 10);
    for sample in samples {
        let path = sample.unwrap().path();
        let log = if path.ends_with("shop-client.jtl.gz") { SHOP } else { "" };
        let text = screen(&format!("{log} '{}'", path.display()));
        assert!(text.contains("--all prints"), "{text}");
        assert_fits(&text, (80, 24));
    }
}

#[test]
fn the_screen_has_the_verdict_the_requests_the_figures_a_picture_and_the_plan() {
    let arguments = format!("{SHOP} --requests requests/shop-g1.jtl.gz");
    let words: Vec<_> = arguments.split(' ').chain(["--json"]).collect();
    let report: serde_json::Value = serde_json::from_str(&stdout_of(&words)).unwrap();
    let run = &report["runs"][0];
    let text = screen(&arguments);
    assert_fits(&text, (80, 24));
    for part in
        [&run["requests"]["message"], &run["plan"]["steps"][0]["text"], &run["plan"]["flags"]]
    {
        assert!(in_one_line(&text).contains(part.as_str().unwrap()), "{part} is not in\n{text}");
    }
    for part in ["Verdict: ", &format!("Pauses {} ", run["pauses"]["count"]), "Heap after GC ", "█"]
    {
        assert!(text.contains(part), "{part} is not in\n{text}");
    }
    let small = on_terminal((60, 14), &format!("NO_COLOR=1 $G {arguments}"));
    assert_fits(&small, (60, 14));
    assert!(small.contains("Verdict: ") && small.contains("Not shown: "), "{small}");
}

#[test]
fn all_and_a_pipe_give_the_whole_report() {
    let whole = stdout_of(&["report", SHOP]);
    assert!(whole.lines().count() > 60 && !whole.contains('\x1b'));
    assert_eq!(screen(&format!("{SHOP} --all")), whole);
    assert_eq!(on_terminal((80, 24), &format!("$G {SHOP} | cat")), whole);
}

#[test]
fn colour_is_all_that_no_color_takes_away() {
    let coloured = on_terminal((80, 24), &format!("$G {SHOP}"));
    assert!(coloured.contains("\x1b["));
    assert_eq!(anstream::adapter::strip_str(&coloured).to_string(), screen(SHOP));
}

#[test]
fn the_worst_run_is_shown_and_the_others_and_an_unread_file_are_counted() {
    let text = screen("compare/young256m.log faults/leak-fills-parallel.log missing.log");
    assert!(text.starts_with("Run 2 of 2: ") && text.contains("In 1 other run: "), "{text}");
    assert!(text.contains("Input: missing.log: "), "{text}");
}

#[test]
fn a_trace_and_its_name_cannot_drive_the_terminal() {
    let folder = tempfile::tempdir().unwrap();
    let stream = std::fs::read_to_string(fixture("events/every-event.jsonl")).unwrap();
    let hostile = stream.replace(r#""name": ""#, r#""name": "\u001b]0;x\u0007\u009b\u202e"#);
    assert_ne!(hostile, stream);
    std::fs::write(folder.path().join("a\x1b[2J.jsonl"), hostile + "{\n").unwrap();
    for arguments in
        ["a*", "a* --all", "a* --run 2", "a* --title \"$(printf '\\033[H')\"", "compare a* a*"]
    {
        let line = format!("cd '{}'; NO_COLOR=1 $G {arguments}", folder.path().display());
        let text = on_terminal((80, 24), &line);
        assert!(text.contains("[2J"), "{text}");
        assert!(!text.contains(['\x1b', '\x07', '\u{9b}', '\u{202e}']), "{text:?}");
    }
}

#[test]
fn compare_leads_with_its_reading_and_what_changed() {
    let text = screen("compare compare/young16m-a.log compare/young256m.log");
    assert_fits(&text, (80, 24));
    assert!(text.starts_with("The current run is better"), "{text}");
    assert!(in_one_line(&text).contains("Paused share 6.73% → 0.55% -91.8%"), "{text}");
    assert!(!text.contains("not set"), "{text}");
}

#[test]
fn waiting_on_standard_input_says_so() {
    assert!(screen("-").contains("waiting for a trace on standard input"));
    assert_eq!(gclens(&["-"]).status.code(), Some(2));
    assert!(!String::from_utf8_lossy(&gclens(&["-"]).stderr).contains("waiting"));
}
