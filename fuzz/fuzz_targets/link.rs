//! No content of a link makes opening or reporting it panic. The input is the content before it is
//! packed, and gets a true length and checksum, since a fuzzer would never find those. An input that
//! is a link is unpacked first, so that the stored links can seed it.
//!
//! `cargo +nightly fuzz run link fuzz/corpus/link tests/fixtures/share`

#![no_main]

use base64::Engine;
use base64::alphabet::URL_SAFE;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use flate2::Compression;
use flate2::write::DeflateEncoder;
use gclens::{Loader, ReportOptions};
use libfuzzer_sys::fuzzer_mutate;
use std::hint::black_box;
use std::io::Write;

const WORDS: &str = include_str!("../../src/share/format/dictionary.txt");

fn link_of(content: &[u8]) -> String {
    let (mut body, mut length) = (Vec::new(), content.len());
    while length >= 0x80 {
        body.push(length as u8 | 0x80);
        length >>= 7;
    }
    body.push(length as u8);
    let mut packer = DeflateEncoder::new(body, Compression::none());
    packer.write_all(content).unwrap();
    let body = URL_SAFE_NO_PAD.encode(packer.finish().unwrap());
    let digit = |place: usize| URL_SAFE.as_str().as_bytes()[(body.len() + 16) >> (6 * place) & 63];
    let length: String = (0..5).rev().map(digit).map(char::from).collect();
    let checked = format!("gc1{length}{body}");
    format!("#r={checked}{:08x}", crc32fast::hash(checked.as_bytes()))
}

fn content_of(link: &[u8]) -> Option<Vec<u8>> {
    let payload = str::from_utf8(link).ok()?.split_once("#r=gc1")?.1.split(['&', '\n']).next()?;
    let body = URL_SAFE_NO_PAD.decode(payload.get(5..payload.len().checked_sub(8)?)?).ok()?;
    let packed = &body[body.iter().position(|&byte| byte < 0x80)? + 1..];
    let dictionary: Vec<_> = WORDS.lines().flat_map(|line| line.bytes().chain([0xff])).collect();
    let (mut inflater, mut content) = (flate2::Decompress::new(false), Vec::with_capacity(1 << 20));
    inflater.set_dictionary(&dictionary).ok()?;
    inflater.decompress_vec(packed, &mut content, flate2::FlushDecompress::Finish).ok()?;
    Some(content)
}

libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, max_size: usize, _seed: u32| {
    let content = content_of(&data[..size]).filter(|content| content.len() <= data.len());
    let size = content.map_or(size, |content| {
        data[..content.len()].copy_from_slice(&content);
        content.len()
    });
    fuzzer_mutate(data, size, max_size)
});

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    for text in [bytes, link_of(bytes).as_bytes()] {
        let mut loader = Loader::new();
        loader.begin_file("link");
        loader.push(text);
        if let Ok(trace) = loader.finish() {
            let report = trace.report(&ReportOptions::new());
            black_box((report.to_json(), report.to_string()));
        }
    }
});
