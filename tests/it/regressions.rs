//! Inputs that once made a panic, or asked for time or memory out of all proportion to their size.

use crate::support::{load, only_run};
use base64::Engine;
use base64::alphabet::URL_SAFE;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use flate2::Compression;
use flate2::write::DeflateEncoder;
use serde_json::{Value, json};
use std::io::Write;

fn refusal(text: &str) -> String {
    load(&[text.as_bytes()]).map(drop).expect_err("it should be refused").to_string()
}

fn stream(events: impl IntoIterator<Item = Value>) -> String {
    [json!({ "gclens": 1 })].into_iter().chain(events).map(|event| format!("{event}\n")).collect()
}

fn varint(value: usize) -> Vec<u8> {
    match value {
        ..0x80 => vec![value as u8],
        _ => [vec![value as u8 | 0x80], varint(value >> 7)].concat(),
    }
}

/// A link to one run without rows, as `docs/link-format.md` describes it.
fn link_to(body: Value) -> String {
    let head = json!({ "runs": [{ "body": body }] }).to_string();
    let content = [vec![1], varint(head.len()), head.into_bytes()].concat();
    let mut packer = DeflateEncoder::new(varint(content.len()), Compression::fast());
    packer.write_all(&content).unwrap();
    let packed = URL_SAFE_NO_PAD.encode(packer.finish().unwrap());
    let digit =
        |place: usize| URL_SAFE.as_str().as_bytes()[(packed.len() + 16) >> (6 * place) & 63];
    let length: String = (0..5).rev().map(digit).map(char::from).collect();
    let checked = format!("gc1{length}{packed}");
    format!("#r={checked}{:08x}", crc32fast::hash(checked.as_bytes()))
}

#[test]
fn a_link_cannot_repeat_a_long_name_for_nothing() {
    let bodies = |name: &str| {
        let holdings = vec![json!({ "name": 0, "count": 1 }); 1000];
        let snapshot = json!({ "holdings": holdings, "totals": {} });
        let mut pool = json!({ "name": "pool", "buckets": vec![0; 22] });
        (pool["largest_is_lower_bound"], pool["buckets_are_estimates"]) =
            (json!(false), json!(false));
        let site = json!({ "stack": 0, "allocator_frames": 0, "tag": name, "figures": {} });
        let category = json!({ "name": "", "figures": {}, "sites": vec![0; 1000] });
        let package = json!({ "name": "", "figures": {}, "categories": [category] });
        [
            json!({ "arenas": { "names": [name], "snapshots": [snapshot] } }),
            json!({ "free_lists": [{ "reason": name, "pools": vec![pool; 1000] }] }),
            json!({ "allocations": { "sites": [site], "packages": [package] } }),
        ]
    };
    for (short, long) in bodies("a").into_iter().zip(bodies(&"a".repeat(100_000))) {
        only_run(link_to(short));
        assert!(refusal(&link_to(long)).contains("unpacks to far more than a report"));
    }
}

#[test]
fn the_names_above_a_phase_count_toward_its_length() {
    let nested = |depth| {
        let phases = vec![json!({ "ev": "phase_begin", "t": 1, "name": "a".repeat(1024) }); depth];
        let [begin, end] = ["slice_begin", "slice_end"].map(|ev| vec![json!({ "ev": ev, "t": 1 })]);
        let ends = vec![json!({ "ev": "phase_end", "t": 1 }); depth];
        stream([begin, phases, ends, end].concat())
    };
    assert_eq!(only_run(nested(4))["phases"][3]["depth"], 3);
    assert!(refusal(&nested(5)).ends_with("it has too many or too long names"));
}

#[test]
fn the_reason_for_a_free_list_summary_is_limited_like_any_name() {
    let pool = format!(r#"address="10" name="SOA" largest="0">{} </memory_pool>"#, " 0".repeat(22));
    let summary = |reason: &str| {
        format!(
            "<free_list_summary reason=\"{reason}\">\n<memory_pool {pool}\n</free_list_summary>\n"
        )
    };
    assert_eq!(only_run(summary("Start"))["free_lists"][0]["reason"], "Start");
    assert!(refusal(&summary(&"a".repeat(5000))).ends_with("too long a name"));
}
