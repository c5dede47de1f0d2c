//! No text makes an importer, an analysis or a report panic. A form feed starts another file, so
//! that rotated logs and series are joined too.
//!
//! `cargo +nightly fuzz run importers fuzz/corpus/importers tests/fixtures -- -max_len=16384`

#![no_main]

use gclens::{Loader, ReportOptions};
use std::hint::black_box;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut loader = Loader::new();
    for file in bytes.split(|&byte| byte == b'\x0c') {
        loader.begin_file("file");
        loader.push(file);
    }
    let Ok(trace) = loader.finish() else { return };
    for options in [ReportOptions::new(), ReportOptions::new().range_ms(Some(100.0), Some(2000.0))]
    {
        let report = trace.report(&options);
        black_box((report.to_json(), report.to_string()));
    }
});
