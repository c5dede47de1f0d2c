//! Raw deflate with the format's preset dictionary.

use super::tree::END;
use flate2::{Compress, Compression, Decompress, FlushCompress, FlushDecompress, Status};

/// What reports usually say, one text a line. Every stored link depends on these files, so they never
/// change. Deflate counts back from the end, which lets more be put before them.
const WORDS: &str = concat!(include_str!("dictionary-start.txt"), include_str!("dictionary.txt"));
/// Past this, the best compression is slow and no length is at stake.
const THOROUGH_BYTES: usize = 1 << 20;

fn dictionary() -> Vec<u8> {
    WORDS.lines().flat_map(|line| line.bytes().chain([END])).collect()
}

/// Each part starts a block, which gives it codes of its own.
pub(super) fn pack(parts: &[Vec<u8>], out: &mut Vec<u8>) {
    let is_small = parts.iter().map(Vec::len).sum::<usize>() <= THOROUGH_BYTES;
    let mut deflater = Compress::new(Compression::new(if is_small { 9 } else { 3 }), false);
    deflater.set_dictionary(&dictionary()).expect("nothing was compressed yet");
    for (number, part) in (1..).zip(parts) {
        let flush =
            if number < parts.len() { FlushCompress::Partial } else { FlushCompress::Finish };
        // More than deflate can grow anything by, so one call does it.
        out.reserve(part.len() + part.len() / 4 + 256);
        if !part.is_empty() || number == parts.len() {
            deflater.compress_vec(part, out, flush).expect("the stream is open and has room");
        }
    }
}

/// Absent unless the stream holds exactly `length` bytes. What follows it is ignored.
pub(super) fn unpack(packed: &[u8], length: usize) -> Option<Vec<u8>> {
    let (mut inflater, mut out) = (Decompress::new(false), Vec::new());
    inflater.set_dictionary(&dictionary()).ok()?;
    out.try_reserve_exact(length + 1).ok()?;
    let status = inflater.decompress_vec(packed, &mut out, FlushDecompress::Finish).ok()?;
    (status == Status::StreamEnd && out.len() == length).then_some(out)
}
