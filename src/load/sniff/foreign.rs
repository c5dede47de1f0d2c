//! What to say of a file that is no trace.

use crate::base::scan;
use crate::import::FORMATS;
use crate::model::limits;

/// Of the file's first line.
pub(in crate::load) const SHOWN_BYTES: usize = 100;

const JVM_ADVICE: &str = "for pauses, give gclens a GC log ('-Xlog:gc*:file=gc.log')";

/// What a related file is and what to do instead, when its first bytes leave no doubt.
pub(in crate::load) fn by_signature(head: &[u8]) -> Option<String> {
    let starts = |signature: &[u8]| head.starts_with(signature);
    let packed = |by: &str, command: &str| {
        format!(
            "it is packed with {by}, which gclens does not read; unpack it first: {command} FILE"
        )
    };
    let dump = |what: &str, tool: &str, advice: &str| {
        format!("it is {what}, not a trace; open it in {tool}, or, {advice}")
    };
    Some(match head {
        _ if starts(b"JAVA PROFILE 1.0") => {
            dump("a Java heap dump (hprof)", "Eclipse MAT", JVM_ADVICE)
        }
        _ if starts(b"\0\x12portable heap dump") => dump(
            "an OpenJ9 heap dump (phd)",
            "Eclipse MAT",
            "for pauses, give gclens a verbose GC log (-Xverbosegclog:gc.xml)",
        ),
        _ if is_heap_snapshot(head) => dump(
            "a V8 heap snapshot",
            "the Memory panel of Chrome DevTools",
            "for pauses and allocations, run node with --trace-gc or --heap-prof",
        ),
        _ if starts(b"\xfd7zXZ\0") => packed("xz", "xz -d"),
        [b'B', b'Z', b'h', b'1'..=b'9', b'1', b'A', b'Y', ..] => packed("bzip2", "bzip2 -d"),
        _ if starts(b"7z\xbc\xaf\x27\x1c") => packed("7z", "7z x"),
        _ if starts(b"\x04\x22\x4d\x18") => packed("lz4", "lz4 -d"),
        _ if starts(b"Rar!\x1a\x07") => packed("RAR", "unrar x"),
        _ => return None,
    })
}

fn is_heap_snapshot(head: &[u8]) -> bool {
    const START: &[u8] = br#"{"snapshot":{"#;
    let printed = head.iter().filter(|byte| !byte.is_ascii_whitespace());
    printed.take(START.len()).eq(START) && scan::contains(head, "node_fields")
}

/// For a file that was read and had no trace line.
pub(in crate::load) fn no_trace(first_line: &[u8], has_long_line: bool) -> String {
    let is_control = |byte: &u8| byte.is_ascii_control() && *byte != b'\t';
    let is_binary = first_line.iter().any(is_control);
    let what = match first_line {
        [] if !has_long_line => return "it is empty".to_owned(),
        _ if is_binary => "it is binary".to_owned(),
        _ => format!("its first line is `{}`", scan::text(first_line)),
    };
    match has_long_line {
        true => format!("it is no known trace, and {}; {what}", long_line()),
        false => format!("it is no known trace; {what}"),
    }
}

pub(in crate::load) fn long_line() -> String {
    format!("a line is longer than {} MiB", limits::LINE_BYTES >> 20)
}

/// One line for each runtime.
pub(in crate::load) fn accepted() -> String {
    let mut runtimes: Vec<(&str, Vec<&str>)> = Vec::new();
    for format in FORMATS {
        match runtimes.iter_mut().find(|(name, _)| *name == format.runtime.name()) {
            Some((_, titles)) => titles.push(format.title),
            None => runtimes.push((format.runtime.name(), vec![format.title])),
        }
    }
    let lines = runtimes.iter().map(|(name, titles)| format!("\n  {name}: {}", titles.join("; ")));
    format!(
        "gclens reads these, plain or in gzip, Zstandard, zip or tar:{}",
        lines.collect::<String>()
    )
}
