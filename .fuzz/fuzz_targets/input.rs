//! Any bytes, plain or gzipped, give the same result whole and in chunks.
//!
//! `cargo +nightly fuzz run --fuzz-dir .fuzz input .fuzz/corpus/input tests/fixtures/as-saved`

#![no_main]

use flate2::Compression;
use flate2::write::GzEncoder;
use gclens::{Loader, ReportOptions};
use std::io::Write;

fn outcome(bytes: &[u8], chunk_bytes: usize) -> Result<String, String> {
    let mut loader = Loader::new();
    loader.begin_file("file");
    bytes.chunks(chunk_bytes).all(|chunk| loader.push(chunk));
    let trace = loader.finish().map_err(|error| error.to_string())?;
    Ok(trace.report(&ReportOptions::new()).to_json().to_string())
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let chunk_bytes = 1 + bytes.len() % 97;
    assert_eq!(outcome(bytes, usize::MAX), outcome(bytes, chunk_bytes));

    let mut packer = GzEncoder::new(Vec::new(), Compression::fast());
    packer.write_all(bytes).unwrap();
    let packed = packer.finish().unwrap();
    assert_eq!(outcome(&packed, usize::MAX), outcome(&packed, chunk_bytes));
});
