//! What a stream that was written by hand is told about its keys.

use super::stream;
use crate::support::report;

/// Each as its line, its count and its message.
fn warnings(events: &[&str]) -> Vec<String> {
    let report = report(stream(events));
    let text = |it: &serde_json::Value| {
        format!(
            "{} x{} {}",
            it["line"],
            it["count"],
            it["message"].as_str().unwrap().replace('"', "'")
        )
    };
    report["warnings"].as_array().unwrap().iter().map(text).collect()
}

#[test]
fn every_missing_key_is_named_and_counted() {
    let alloc = r#"{"ev":"alloc","address":"0x1","size":8,"stack":[]}"#;
    let found = warnings(&[
        alloc,
        r#"{"ev":"file_alloc","id":1,"ofset":0,"tag":null}"#,
        alloc,
        r#"{"ev":"heap","time":1,"Used":1}"#,
        r#"{"event":"heap","t":1,"used":1}"#,
        r#"{"level":"info"}"#,
    ]);
    let expected = [
        "2 x2 an event lacks a key: 'asked' in alloc, which has no use for 'size'",
        "3 x1 an event lacks a key: 'offset' in file_alloc, which has 'ofset' in its place",
        "3 x1 an event lacks a key: 'size' in file_alloc",
        "3 x1 an event lacks a key: 'tag' in file_alloc",
        "5 x1 an event lacks a key: 't' in heap, which has 'time' in its place",
        "5 x1 an event lacks a key: 'used' in heap, which has 'Used' in its place",
        "6 x1 an event lacks a key: 'ev' in a line, which has 'event' in its place",
        "7 x1 an event lacks a key: 'ev' in a line",
    ];
    assert_eq!(found, expected);
}

#[test]
fn a_misspelt_key_that_may_be_left_out_is_named_with_the_nearest() {
    let arena = r#"{"ev":"arena_begin","id":1,"name":"A"}"#;
    for (event, typed, meant) in [
        (
            r#"{"ev":"arena_add","id":1,"reuse_count":1,"requestBytes":9}"#,
            "requestBytes",
            "request_bytes",
        ),
        (
            r#"{"ev":"arena_add","id":1,"reuse_count":1,"allocated":9}"#,
            "allocated",
            "allocated_bytes",
        ),
        (r#"{"ev":"arena_add","id":1,"alloc_bytes":9}"#, "alloc_bytes", "allocated_bytes"),
        (r#"{"ev":"recycler","request_count":1,"bytes":9}"#, "bytes", "request_bytes"),
        (r#"{"ev":"arena_reset","id":1,"timestamp":9}"#, "timestamp", "t"),
        (r#"{"ev":"heap","t":1,"used":1,"commited":9}"#, "commited", "committed"),
        (
            r#"{"ev":"free_list","pools":[{"name":"P","adress":"1","holes":[]}]}"#,
            "adress",
            "address",
        ),
        (r#"{"gclens":1,"nmae":"second"}"#, "nmae", "name"),
    ] {
        let found = warnings(&[arena, event, event]);
        let start = format!("3 x2 a key is unknown to its event, and is ignored: '{typed}' in ");
        let end = format!("; the nearest known key is '{meant}'");
        assert!(
            matches!(&found[..], [it] if it.starts_with(&start) && it.ends_with(&end)),
            "{found:?}"
        );
    }
}

#[test]
fn every_unknown_event_is_named_with_the_nearest() {
    let found = warnings(&[r#"{"ev":"slice_start"}"#, r#"{"ev":"aloc"}"#, r#"{"ev":"compact"}"#]);
    let expected = [
        "2 x1 an event of an unknown kind: 'slice_start'; the nearest known one is 'slice_begin'",
        "3 x1 an event of an unknown kind: 'aloc'; the nearest known one is 'alloc'",
        "4 x1 an event of an unknown kind: 'compact'",
    ];
    assert_eq!(found, expected);
}

#[test]
fn a_writers_own_keys_pass_in_silence_and_hide_no_fault() {
    let found = warnings(&[
        r#"{"ev":"heap","t":1,"us\u0065d":1,"pid":7,"type":"x","name":"old"}"#,
        r#"{"ev":"heap","t":2,"used":1,"pid":7,"type":"x","name":"old"}"#,
        r#"{"ev":"heap","t":3,"used":null,"pid":7,"type":"x","name":"old"}"#,
    ]);
    let hint = "which has no use for 'pid', 'type', 'name'";
    assert_eq!(found, [format!("4 x1 an event lacks a key: 'used' in heap, {hint}")]);
}

#[test]
fn endless_faults_leave_room_for_other_warnings() {
    let unknown: Vec<_> = (0..500).map(|n| format!(r#"{{"ev":"kind{n}"}}"#)).collect();
    let found = warnings(&[&unknown.join("\n"), r#"{"ev":"slice_end","t":1}"#]);
    assert_eq!(found.len(), 42);
    assert!(found[40].contains("x460") && found[41].contains("has not begun"), "{found:?}");
}
