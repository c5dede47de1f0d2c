//! Several files at once, folders, pipes, and files that are no trace.

use super::packing::gzip;
use super::{G1, GO, figures, outcome, refusal, warnings};
use crate::support::{command, fixture_bytes, gclens, load, report, stdout_of};
use serde_json::Value;
use std::io::Write;
use std::process::Stdio;

#[test]
fn the_same_file_counts_once_even_when_gzipped() {
    let go = fixture_bytes(GO);
    let found = outcome(load(&[&go, &gzip(&go)])).unwrap();
    assert_eq!(figures(&found), figures(&report(&go)));
    assert_eq!(warnings(&found), ["file-1: it is the same as file-0, and is counted once"]);
}

#[test]
fn a_file_that_is_no_trace_is_shown_with_what_is_accepted() {
    let message = refusal(b"\nname,price\ntea,3\n");
    assert!(message.starts_with("file-0: it is no known trace; its first line is `name,price`\n"));
    assert!(message.contains("HotSpot") && message.contains("V8"), "{message}");
    assert!(refusal(b"").starts_with("file-0: it is empty"));
}

#[test]
fn related_files_are_named_with_what_to_do() {
    let files: [(&[u8], &str); 6] = [
        (b"JAVA PROFILE 1.0.2\0", "Eclipse MAT"),
        (b"\0\x12portable heap dump", "phd"),
        (br#"{"snapshot":{"meta":{"node_fields":["#, "DevTools"),
        (b"\xfd7zXZ\0", "xz -d"),
        (b"BZh91AY&SY", "bzip2 -d"),
        (b"7z\xbc\xaf\x27\x1c", "7z x"),
    ];
    for (bytes, advice) in files {
        assert!(refusal(bytes).contains(advice), "{}", refusal(bytes));
    }
}

#[test]
fn bad_files_lose_no_other_and_are_marked() {
    let found: Value =
        serde_json::from_str(&stdout_of(&["report", "--json", "missing.log", G1, "../it/main.rs"]))
            .unwrap();
    assert_eq!(found["runs"][0]["pauses"]["count"], 118);
    assert_eq!(warnings(&found).len(), 2);
    let marks = [0, 1, 2].map(|index| found["files"][index]["unreadable"] == true);
    assert_eq!(marks, [true, false, true]);
    assert_eq!(gclens(&["report", "missing.log"]).status.code(), Some(2));
}

#[test]
fn blank_lines_count_as_understood() {
    let file = &report("\nUsing G1\n  \nhello\n")["files"][0];
    assert_eq!((&file["lines"], &file["understood_lines"]), (&4.into(), &3.into()));
}

#[test]
fn a_folder_is_read_to_its_depth_in_order() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name);
    std::fs::create_dir(path("a")).unwrap();
    std::fs::write(path("a/go.log"), fixture_bytes(GO)).unwrap();
    std::fs::write(path("b.log"), fixture_bytes(G1)).unwrap();
    std::fs::write(path("notes.txt"), "unrelated").unwrap();
    #[cfg(unix)]
    std::os::unix::fs::symlink(folder.path(), path("a/loop")).unwrap();
    let printed = stdout_of(&["report", "--json", folder.path().to_str().unwrap()]);
    let found: Value = serde_json::from_str(&printed).unwrap();
    assert_eq!(warnings(&found), [""; 0]);
    assert_eq!(
        [0, 1].map(|index| &found["runs"][index]["format"]),
        ["go-gctrace", "hotspot-unified"]
    );
}

#[test]
fn standard_input_may_be_longer_than_all_buffers() {
    let mut command = command();
    command.args(["report", "--json", "-"]).stdin(Stdio::piped()).stdout(Stdio::piped());
    let mut child = command.spawn().unwrap();
    let bytes = [vec![0; (3 << 20) - 5000], fixture_bytes(G1)].concat();
    child.stdin.take().unwrap().write_all(&bytes).unwrap();
    let found: Value = serde_json::from_slice(&child.wait_with_output().unwrap().stdout).unwrap();
    assert_eq!(found["runs"][0]["pauses"]["count"], 118);
}
