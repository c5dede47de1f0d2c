//! Whole reports, which show any change in what gclens says. The expected values beside the
//! fixtures show that it is right. `INSTA_UPDATE=always cargo t snapshots` writes them again.

use crate::support::stdout_of;
use serde_json::Value;

/// One for each format.
const TRACES: [&str; 26] = [
    "android/android7-studio-old-leak.log",
    "chakra/small.txt",
    "dhat/rust-heap.json",
    "dotnet/net8-verbose-sites.nettrace.gz",
    "events/every-event.jsonl",
    "go-trace/go1.26-not-stopped.trace.gz",
    "go/go1.26-forced-with-app-output.log",
    "heaptrack/v1.4-c-leak.gz",
    "hotspot-legacy/jdk8-cms-scavenge-in-remark.log",
    "hotspot/jdk17-g1-rotated",
    "jfr/jdk25-g1-nmt.jfr.gz",
    "malloc/glibc236-sorted.xml",
    "malloc/jemalloc52-no-bins.json",
    "mmgc/write-after-delete.txt",
    "nmt/jdk17-serial-detail-diff.txt",
    "openj9-freelist/boundaries.txt",
    "openj9/gencon-unclosed.xml",
    "pprof/go1.26-leak-heap-1.pb.gz",
    "spidermonkey/firefox153-profile.json",
    "spidermonkey/firefox31-hidden-slices.log",
    "spidermonkey/firefox31-long-slices.jsonl",
    "spidermonkey/js78-major-and-minor.txt",
    "v8-heapprofile/node20.heapprofile",
    "v8-zones/node20-zones.jsonl",
    "v8/node20-leak-to-oom.log",
    "v8/node20-trace-events-v8-only.json",
];

#[test]
fn every_format_reports_as_before() {
    let mut formats = std::collections::BTreeSet::new();
    for trace in TRACES {
        let json: Value = serde_json::from_str(&stdout_of(&["report", "--json", trace])).unwrap();
        let format = json["runs"][0]["format"].as_str().unwrap().to_owned();
        let both = format!("{}\n{}", stdout_of(&["report", trace]), outline(&json, "", 0));
        insta::assert_snapshot!(format.as_str(), both, trace);
        assert!(formats.insert(format), "{trace} repeats a format");
    }
}

/// A line for each field of a run, and for each entry of its lists.
fn outline(value: &Value, name: &str, depth: usize) -> String {
    let line = |text: &str| format!("{:indent$}{name}{text}\n", "", indent = 2 * depth);
    let parts: Vec<String> = match value {
        Value::Object(fields) if depth < 3 && value.to_string().len() > 400 => {
            fields.iter().map(|(key, it)| outline(it, &format!("{key}: "), depth + 1)).collect()
        }
        Value::Array(items) if depth < 4 && !items.is_empty() => {
            let items = if name == "findings: " { items.clone() } else { abridged(items) };
            items.iter().map(|item| outline(item, "- ", depth + 1)).collect()
        }
        _ => return line(&with_short_lists(value).to_string()),
    };
    line("").trim_end().to_owned() + "\n" + &parts.concat()
}

fn with_short_lists(value: &Value) -> Value {
    match value {
        Value::Object(all) => all.iter().map(|(key, it)| (key, with_short_lists(it))).collect(),
        Value::Array(items) => abridged(items).iter().map(with_short_lists).collect(),
        _ => value.clone(),
    }
}

/// The first entries, and a checksum that stands for the rest.
fn abridged(items: &[Value]) -> Vec<Value> {
    let Some((first, rest @ [_, _, ..])) = items.split_at_checked(1) else { return items.to_vec() };
    let checksum = crc32fast::hash(Value::from(rest).to_string().as_bytes());
    [first, &[format!("{} more, CRC-32 {checksum:08x}", rest.len()).into()]].concat()
}
