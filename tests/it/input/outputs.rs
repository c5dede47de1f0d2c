//! A trace's text stays text, and a message says what to do.

use super::refusal;
use crate::support::stdout_of;
use serde_json::{Value, json};
use std::io::Write;

#[test]
fn no_control_of_a_trace_reaches_the_terminal() {
    let name = "a\x1b]0;title\x07\x7f\u{9b}31m\u{202e}b\u{fffe}";
    let events = [
        json!({"gclens": 1}),
        json!({"ev": "slice_begin", "t": 1, "reason": name}),
        json!({"ev": "slice_end", "t": 3}),
    ];
    let mut file = tempfile::NamedTempFile::new().unwrap();
    events.iter().for_each(|event| writeln!(file, "{event}").unwrap());
    let print = |flag| stdout_of(&["report", file.path().to_str().unwrap(), flag]);
    for flag in ["--json", "--csv=pauses", "--as=spidermonkey-text", "--as=spidermonkey-json"] {
        let printed = print(flag);
        assert!(printed.is_ascii() && !printed.contains(['\x1b', '\x07', '\x7f']), "{printed:?}");
        assert!(printed.contains("title"), "{printed}");
    }
    let found: Value = serde_json::from_str(&print("--json")).unwrap();
    assert_eq!(found["runs"][0]["longest_pauses"][0]["cause"], name);
}

#[test]
fn a_log_that_only_speaks_of_collections_is_told_where_the_gc_log_is() {
    for (line, advice) in [
        ("[WARN ][o.e.m.j.JvmGcMonitorService] [n1] [gc][9] overhead, spent [1s]", "logs/gc.log"),
        ("INFO org.apache.hadoop.util.JvmPauseMonitor: Detected pause in JVM", "HADOOP_OPTS"),
        ("# A fatal error has been detected by the Java Runtime Environment:", "Command Line"),
    ] {
        assert!(refusal(format!("#\n{line}\n").as_bytes()).contains(advice), "{line}");
    }
}
