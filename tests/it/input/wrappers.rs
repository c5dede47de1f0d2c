//! Encodings, and what log collectors and people put around a trace.

use super::{G1, GO, figures, outcome, text_of, warnings};
use crate::support::{load, report};
use serde_json::json;

const TRACES: &[&str] = &[
    G1,
    GO,
    "hotspot/jdk11-parallel-time-only.log",
    "hotspot/jdk17-parallel-no-decorators.log",
    "hotspot-legacy/jdk8-parallel-details.log",
    "hotspot-legacy/jdk8-serial-plain.log",
    "openj9/gencon-unclosed.xml",
    "openj9-freelist/boundaries.txt",
    "nmt/jdk11-g1-summary-mb.txt",
    "v8/node20-leak-to-oom.log",
    "v8/node20-trace-events-v8-only.json",
    "spidermonkey/firefox31-hidden-slices.log",
    "spidermonkey/js78-major-and-minor.txt",
    "chakra/small.txt",
    "mmgc/small.txt",
    "malloc/glibc236-sorted.xml",
    "dhat/rust-heap.json",
    "events/free-lists.jsonl",
];

/// Each form is a name and what it makes of a file's text.
fn assert_read_as_clean<F: Fn(&str) -> Vec<u8>>(forms: &[(&str, F)]) {
    let mut failures = Vec::new();
    for trace in TRACES {
        let text = text_of(trace);
        let essence = |report| (figures(&report), warnings(&report).len());
        let clean = Ok(essence(report(&text)));
        // A stamp in brackets before an undecorated line is that format's own `time` decorator.
        let is_ambiguous = |name| name == "[STAMP] " && trace.contains("no-decorators");
        for (name, save) in forms.iter().filter(|form| !is_ambiguous(form.0)) {
            if outcome(load(&[&save(&text)])).map(essence) != clean {
                failures.push(format!("{trace} as {name:?}"));
            }
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

fn each_line(text: &str, wrap: impl Fn(usize, &str) -> String) -> Vec<u8> {
    text.lines()
        .enumerate()
        .flat_map(|(index, line)| (wrap(index, line) + "\n").into_bytes())
        .collect()
}

fn time(index: usize) -> String {
    format!("10:{:02}:{:02}", index / 60 % 60, index % 60)
}

fn stamp(index: usize) -> String {
    format!("2026-03-04T{}.{index:06}Z", time(index))
}

fn halves(line: &str) -> (&str, &str) {
    line.split_at(line.floor_char_boundary(line.len() / 2))
}

type Form = (&'static str, fn(&str) -> Vec<u8>);

#[test]
fn encodings_line_ends_and_surroundings_change_nothing() {
    let forms: &[Form] = &[
        ("BOM", |text| format!("\u{feff}{text}").into()),
        ("UTF-16 LE", |text| text.encode_utf16().flat_map(u16::to_le_bytes).collect()),
        ("UTF-16 BE", |text| {
            format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_be_bytes).collect()
        }),
        ("CR CR LF", |text| text.replace('\n', "\r\r\n").into()),
        ("CR", |text| text.replace('\n', "\r").into()),
        ("no-break spaces", |text| text.replace(' ', "\u{a0}").into()),
        ("NULs", |text| [&[0; 70_001], text.as_bytes(), &[0; 513]].concat()),
        ("colours", |text| each_line(text, |_, line| format!("\x1b[1;32m{line}\x1b[0m"))),
        ("pasted", |text| [b"Caf\xe9 log\n\n```\n", text.as_bytes(), b"\n```\n"].concat()),
    ];
    assert_read_as_clean(forms);
}

#[test]
fn any_prefix_is_taken_off() {
    let patterns = [
        "STAMP ",
        "[pod/web-7d4b9/app] STAMP ",
        "\x1b[36mapp-1  | \x1b[0m",
        "Mar  4 TIME web-1 java[812]: ",
        "[STAMP] ",
        "build\tRun the tests\tSTAMP ",
        "INFO   | jvm 1    | 2026/03/04 TIME | ",
        "2026-03-04 TIME,123 INFO  [stdout] (Thread-INDEX) ",
        "<14>1 STAMP web-1 app 812 - - ",
        "IDENT STAMP ",
        "> ",
        "gc.log:INDEX:",
    ];
    let prefixed = |pattern: &'static str| {
        move |text: &str| {
            each_line(text, |index, line| {
                let id = format!("id{:x}", (index as u64 + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15));
                let prefix = pattern.replace("STAMP", &stamp(index)).replace("TIME", &time(index));
                prefix.replace("INDEX", &index.to_string()).replace("IDENT", &id) + line
            })
        }
    };
    let forms: Vec<_> = patterns.iter().map(|&pattern| (pattern, prefixed(pattern))).collect();
    assert_read_as_clean(&forms);
}

#[test]
fn envelopes_are_opened_and_partial_lines_joined() {
    fn docker(index: usize, log: &str) -> String {
        json!({"log": log, "stream": "stdout", "time": stamp(index)}).to_string()
    }
    let forms: &[Form] = &[
        ("Docker", |text| {
            each_line(text, |index, line| {
                let (head, tail) = halves(line);
                match index % 7 {
                    0 => docker(index, head) + "\n" + &docker(index, &format!("{tail}\n")),
                    _ => docker(index, &format!("{line}\n")),
                }
            })
        }),
        ("containerd", |text| {
            let noise = format!("{} stderr P working", stamp(0));
            each_line(text, |index, line| {
                let ((head, tail), stamp) = (halves(line), stamp(index));
                format!("{stamp} stdout P {head}\n{noise}\n{stamp} stdout F {tail}")
            })
        }),
        ("journald", |text| {
            each_line(text, |_, line| {
                json!({"__REALTIME_TIMESTAMP": "1772618400000000", "_PID": "8", "MESSAGE": line})
                    .to_string()
            })
        }),
        ("a prefix in Docker", |text| {
            each_line(text, |index, line| docker(index, &format!("jvm 1 | {line}\n")))
        }),
    ];
    assert_read_as_clean(forms);
}

#[test]
fn interleaved_containers_are_separate_runs() {
    let (g1, go) = (text_of(G1), text_of(GO));
    let go_line = |index| go.lines().nth(index).unwrap_or("");
    let text = each_line(&g1, |index, line| {
        format!("web-1  | {line}\nweb-10 | {line}\nproxy  | {}", go_line(index))
    });
    let found = report(text);
    let runs = found["runs"].as_array().unwrap();
    assert_eq!(
        runs.iter().map(|run| &run["label"]).collect::<Vec<_>>(),
        ["web-1", "web-10", "proxy"]
    );
    for (run, clean) in runs.iter().zip([&g1, &g1, &go]) {
        assert_eq!(run["pauses"]["total_ms"], report(clean)["runs"][0]["pauses"]["total_ms"]);
    }
}

#[test]
fn a_head_cut_anywhere_in_a_prefixed_line_leaves_one_run() {
    let text = each_line(&text_of(G1), |_, line| format!("web-1  | {line}"));
    let second_line = text.iter().position(|&byte| byte == b'\n').unwrap() + 1;
    for cut in second_line..second_line + 40 {
        let runs = report(&text[cut..])["runs"].take();
        assert_eq!(runs.as_array().unwrap().len(), 1, "cut at {cut}");
        assert!(matches!(runs[0]["pauses"]["count"].as_u64(), Some(117 | 118)), "cut at {cut}");
    }
}

#[test]
fn the_wrappers_clock_serves_only_a_trace_without_one() {
    let pause = "[0.840s][info][gc] GC(0) Pause Young (Normal) 6M->2M(96M) 10.000ms\n";
    let run = |prefix: &str| report(format!("{prefix}{pause}"))["runs"][0].take();
    let zero_ms = |prefix| run(prefix)["time"]["wall_zero_ms"].as_f64();
    assert_eq!(zero_ms("2001-09-09T01:46:40.840Z "), Some(1e12));
    assert_eq!(zero_ms("2026-03-04T10:00:00Z [2001-09-09T01:46:40.840+0000]"), Some(1e12));
    let undated = "Mar 04 10:00:00 web-1 app[812]: ";
    assert_eq!(zero_ms(undated), None);
    assert!(run(undated)["notes"].to_string().contains("no full date"));
}

#[test]
fn a_preamble_longer_than_the_backlog_keeps_line_numbers() {
    let text = "starting\n".repeat(20_000) + &text_of(G1);
    let found = report(&text);
    assert_eq!(figures(&found), figures(&report(text_of(G1))));
    assert_eq!(found["files"][0]["lines"], text.lines().count());
}

#[test]
fn one_process_may_print_two_formats() {
    for pair in [
        [G1, "nmt/jdk17-g1-at-exit.txt"],
        ["openj9/gencon-unclosed.xml", "openj9-freelist/boundaries.txt"],
    ] {
        let texts = pair.map(text_of);
        let files = texts.each_ref().map(|text| text.as_bytes());
        let apart = crate::support::load(&files).unwrap().report(&Default::default()).to_json();
        assert_eq!(apart["runs"].as_array().unwrap().len(), 2);
        assert!(figures(&report(texts.concat())) == figures(&apart), "{pair:?}");
    }
}

#[test]
fn a_record_may_be_wrapped_at_any_space_after_its_cause() {
    let head = "4.179: [GC (Allocation Failure) ";
    let rest = "[PSYoungGen: 900K->100K(1000K)] 1900K->1100K(4000K), 0.0361462 secs]";
    for (at, _) in rest.match_indices(' ') {
        let run = &report(format!("{head}{}\n{}\n", &rest[..at], &rest[at + 1..]))["runs"][0];
        assert_eq!(run["pauses"]["total_ms"], 36.1462, "at {at}");
        assert_eq!(run["heap"]["last_used_bytes"], 1100 << 10, "at {at}");
    }
}
