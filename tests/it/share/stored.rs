//! What each format version wrote; names that begin `v2-` are of version 2.
//! These files are never made again: a change that fails here has broken links
//! that people hold. `figures.json` has, by JSON pointer, the figures of the traces that they came from.

use super::json_of;
use crate::support::{fixture, fixture_bytes, named, project_path};
use serde_json::{Map, Value};

#[test]
fn stored_links_and_a_saved_report_give_their_figures() {
    let expected: Map<_, _> = serde_json::from_slice(&fixture_bytes("share/figures.json")).unwrap();
    assert_eq!(expected.len() + 1, fixture("share").read_dir().unwrap().count());
    for (name, figures) in expected {
        let report = json_of(&[&format!("share/{name}")]);
        for (pointer, figure) in figures.as_object().unwrap() {
            assert_eq!(
                report.pointer(pointer).unwrap_or(&Value::Null),
                figure,
                "{name}: {pointer}"
            );
        }
    }
}

#[test]
fn version_1_keeps_its_findings() {
    let run = &json_of(&["share/cms-range-detailed.txt"])["runs"][0];
    assert_eq!(named(&run["findings"], "full-gc-fallback")["status"], "fired");
}

/// The stored links use only a part of it, and other links the rest.
#[test]
fn the_dictionary_never_changes() {
    for (name, checksum) in [("dictionary", 0x5c44_d528), ("dictionary-start", 0x3245_fcd6)] {
        let path = project_path(&format!("src/share/format/{name}.txt"));
        let words = std::fs::read_to_string(path).unwrap();
        assert_eq!(crc32fast::hash(words.replace('\r', "").as_bytes()), checksum);
    }
}
