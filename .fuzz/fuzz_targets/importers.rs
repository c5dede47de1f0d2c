//! No text makes an importer, an analysis or a report panic. A form feed starts another file, so
//! that rotated logs and series are joined too.
//!
//! `cargo +nightly fuzz run --fuzz-dir .fuzz importers .fuzz/corpus/importers tests/fixtures -- -max_len=16384`

#![no_main]

use gclens::Loader;
use gclens_fuzz::{report_on, store, with_extreme_numbers};
use libfuzzer_sys::fuzzer_mutate;

libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, max_size: usize, seed: u32| {
    let extreme = seed.is_multiple_of(3).then(|| with_extreme_numbers(&data[..size], seed));
    let stored = extreme.flatten().and_then(|text| store(&text, &mut data[..max_size]));
    stored.unwrap_or_else(|| fuzzer_mutate(data, size, max_size))
});

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut loader = Loader::new();
    for file in bytes.split(|&byte| byte == b'\x0c') {
        loader.begin_file("file");
        loader.push(file);
    }
    loader.finish().iter().for_each(report_on);
});
