//! Profiles and binary traces: cut, damaged, and made by hand for what the recorded ones lack.

mod android;
mod blame;
mod dotnet;
mod go_trace;
mod heaptrack;
mod jfr;
mod joined;
mod pprof;
mod zstd;

use crate::support::{fixture_bytes, load};
use gclens::ReportOptions;
use proptest::prelude::Rng;
use proptest::test_runner::{RngAlgorithm, TestRng};
use serde_json::Value;
use std::io::Read;

fn unpacked(name: &str) -> Vec<u8> {
    let (packed, mut bytes) = (fixture_bytes(name), Vec::new());
    flate2::read::GzDecoder::new(&packed[..]).read_to_end(&mut bytes).unwrap();
    bytes
}

#[track_caller]
fn assert_refused(bytes: &[u8], why: &str) {
    let message = load(&[bytes]).expect_err("it was read").to_string();
    assert!(message.contains(why), "{message}");
}

#[track_caller]
fn assert_warns(report: &Value, what: &str) {
    assert!(report["warnings"].to_string().contains(what), "{}", report["warnings"]);
}

fn runs_of(files: &[&[u8]], options: &ReportOptions) -> Vec<Value> {
    load(files).unwrap().report(options).to_json()["runs"].as_array().unwrap().clone()
}

/// The message of a finding that has fired.
#[track_caller]
fn fired<'a>(run: &'a Value, name: &str) -> &'a str {
    let finding = crate::support::named(&run["findings"], name);
    assert_eq!(finding["status"], "fired", "{finding}");
    finding["message"].as_str().unwrap()
}

fn varint(mut value: u64) -> Vec<u8> {
    let mut bytes = Vec::new();
    while value >= 0x80 {
        bytes.push(value as u8 | 0x80);
        value >>= 7;
    }
    bytes.push(value as u8);
    bytes
}

/// Overwrites bytes in place, which keeps the framing and so reaches what lies inside it.
fn assert_survives_damage(original: &[u8], cases: usize) {
    let cases = std::env::var("GCLENS_MUTATIONS").map_or(cases, |cases| cases.parse().unwrap());
    let mut random = TestRng::from_seed(RngAlgorithm::ChaCha, &[15; 32]);
    let mut below = |bound: usize| random.next_u32() as usize % bound;
    for _ in 0..cases {
        let mut bytes = original.to_vec();
        for _ in 0..=below(12) {
            let (start, byte) = (below(bytes.len()), [0, 0x7f, 0xff, below(256) as u8][below(4)]);
            bytes.iter_mut().skip(start).take([1, 1, 8][below(3)]).for_each(|it| *it = byte);
        }
        match load(&[&bytes]) {
            Ok(trace) => assert!(trace.report(&ReportOptions::new()).to_json()["runs"].is_array()),
            Err(error) => assert!(error.to_string().starts_with("file-0"), "{error}"),
        }
    }
}
