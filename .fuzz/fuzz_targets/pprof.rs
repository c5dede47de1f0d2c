//! No pprof profile causes a panic, or reads otherwise when it arrives in pieces.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| -> libfuzzer_sys::Corpus {
    gclens_fuzz::read_whole_and_in_pieces(b"", bytes)
});
