//! No content of a link makes opening or reporting it panic. The input is the content before it is
//! packed, and gets a true length and checksum, since a fuzzer would never find those. An input that
//! is a link is unpacked first, so that the stored links can seed it.
//!
//! `cargo +nightly fuzz run --fuzz-dir .fuzz link .fuzz/corpus/link tests/fixtures/share`

#![no_main]

use base64::Engine;
use base64::alphabet::URL_SAFE;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use flate2::Compression;
use flate2::write::DeflateEncoder;
use gclens::Loader;
use gclens_fuzz::{report_on, store};
use libfuzzer_sys::fuzzer_mutate;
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
    // Both versions share this frame, and an odd length tries the older one's migration.
    let checked = format!("gc{}{length}{body}", 2 - content.len() % 2);
    format!("#r={checked}{:08x}", crc32fast::hash(checked.as_bytes()))
}

fn content_of(link: &[u8]) -> Option<Vec<u8>> {
    let payload = str::from_utf8(link).ok()?.split_once("#r=gc")?.1.split(['&', '\n']).next()?;
    let body = URL_SAFE_NO_PAD.decode(payload.get(6..payload.len().checked_sub(8)?)?).ok()?;
    let packed = &body[body.iter().position(|&byte| byte < 0x80)? + 1..];
    let dictionary: Vec<_> = WORDS.lines().flat_map(|line| line.bytes().chain([0xff])).collect();
    let (mut inflater, mut content) = (flate2::Decompress::new(false), Vec::with_capacity(1 << 20));
    inflater.set_dictionary(&dictionary).ok()?;
    inflater.decompress_vec(packed, &mut content, flate2::FlushDecompress::Finish).ok()?;
    Some(content)
}

/// Keeps the length, since the content states how long its parts are and is refused otherwise.
fn with_one_byte_changed(content: &mut [u8], seed: u32) -> Option<usize> {
    let [value, mask, place @ ..] = seed.to_le_bytes();
    let place = usize::from(u16::from_le_bytes(place)).checked_rem(content.len())?;
    // The tags that multiply a number by a power of ten start at 64.
    content[place] = [value, value % 12, 64 + value % 20, value % 128][usize::from(mask % 4)];
    Some(content.len())
}

libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, max_size: usize, seed: u32| {
    if seed.is_multiple_of(5) {
        return fuzzer_mutate(data, size, max_size);
    }
    let unpacked = content_of(&data[..size]).and_then(|it| store(&it, &mut data[..max_size]));
    let size = unpacked.unwrap_or(size).min(max_size);
    with_one_byte_changed(&mut data[..size], seed).unwrap_or(size)
});

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut loader = Loader::new();
    loader.begin_file("link");
    // Content ends each of its texts with a byte that UTF-8 never holds.
    let text = str::from_utf8(bytes).map_or_else(|_| link_of(bytes), str::to_owned);
    loader.push(text.as_bytes());
    loader.finish().iter().for_each(report_on);
});
