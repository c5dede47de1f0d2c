//! Every fixture, in chunks of any size, cut short and mutated.

use super::outcome;
use crate::fixtures::{files_of, traces_in};
use crate::support::{command, fixture, load};
use gclens::{LoadError, Loader, ReportOptions, Trace};
use proptest::prelude::Rng;
use proptest::test_runner::{RngAlgorithm, TestRng};
use std::panic::catch_unwind;

/// Cases for each fixture. `GCLENS_MUTATIONS` asks for more.
const MUTATIONS: usize = 6;
/// Damage to the start of a large fixture finds as much, sooner.
const MUTATED_BYTES: usize = 16 << 10;

pub fn load_in_chunks(files: &[&[u8]], chunk_bytes: usize) -> Result<Trace, LoadError> {
    let mut loader = Loader::new();
    for (index, bytes) in files.iter().enumerate() {
        loader.begin_file(&format!("file-{index}"));
        bytes.chunks(chunk_bytes).all(|chunk| loader.push(chunk));
    }
    loader.finish()
}

#[test]
fn every_fixture_gives_the_same_report_however_it_is_chunked() {
    for trace in traces_in(&fixture("")) {
        let files: Vec<_> =
            files_of(&trace).iter().map(|file| std::fs::read(file).unwrap()).collect();
        let files: Vec<_> = files.iter().map(Vec::as_slice).collect();
        let whole = outcome(load(&files));
        let smallest = if files[0].len() < 25_000 { 1 } else { 61 };
        for chunk_bytes in [smallest, 4093] {
            let chunked = outcome(load_in_chunks(&files, chunk_bytes));
            assert!(chunked == whole, "{} in chunks of {chunk_bytes}", trace.display());
        }
    }
}

#[test]
fn truncations_and_mutations_never_panic() {
    let cases = std::env::var("GCLENS_MUTATIONS").map_or(MUTATIONS, |cases| cases.parse().unwrap());
    let mut failures = Vec::new();
    for trace in traces_in(&fixture("")) {
        let mut original = std::fs::read(&files_of(&trace)[0]).unwrap();
        original.truncate(MUTATED_BYTES);
        let mut random = TestRng::from_seed(RngAlgorithm::ChaCha, &[7; 32]);
        for case in 0..cases {
            let bytes = mutated(&original, &mut |bound| random.next_u32() as usize % bound.max(1));
            if catch_unwind(|| render(&bytes)).is_err() {
                failures.push(format!("{}, case {case}", trace.display()));
            }
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

fn mutated(original: &[u8], below: &mut impl FnMut(usize) -> usize) -> Vec<u8> {
    const INSERTS: [&str; 10] =
        ["9223372036854775807", "999999999999", "0", "-", "e308", "\n", "[", "}", "\"", "é"];
    let mut bytes = original.to_vec();
    if below(3) == 0 {
        bytes.truncate(below(bytes.len()));
    }
    if below(4) == 0 {
        bytes.drain(..below(bytes.len()));
    }
    for _ in 0..below(24) {
        let start = below(bytes.len());
        let end = bytes.len().min(start + below(200));
        let digit = start + bytes[start..].iter().position(u8::is_ascii_digit).unwrap_or(0);
        let (place, replacement) = match below(5) {
            0 => (start..end, Vec::new()),
            1 => (start..end.min(start + 1), vec![below(256) as u8]),
            2 => (
                start..start,
                original[below(original.len())..].iter().take(300).copied().collect(),
            ),
            _ => (digit..digit, INSERTS[below(INSERTS.len())].into()),
        };
        bytes.splice(place, replacement);
    }
    bytes
}

/// The report as JSON and as text, and the runtime's own form where there is a writer for it.
fn render(bytes: &[u8]) {
    const FORMS: [&str; 6] = [
        "spidermonkey-text",
        "spidermonkey-json",
        "chakra-memory",
        "openj9-freelist",
        "hotspot-nmt",
        "mmgc-profile",
    ];
    let Ok(trace) = load(&[bytes]) else { return };
    let report = trace.report(&ReportOptions::new());
    assert!(!report.to_string().is_empty());
    let json = report.to_json();
    if let Some(form) = FORMS.into_iter().find(|&form| json["runs"][0]["format"] == form) {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, bytes).unwrap();
        let output = command().args(["report", "--as", form]).arg(file.path()).output().unwrap();
        let complaint = String::from_utf8_lossy(&output.stderr);
        assert!(matches!(output.status.code(), Some(0 | 2)), "{complaint}");
    }
}
