//! Zstandard (RFC 8878). Frames that follow one another are one file.

use super::{Container, Damage, Out, Piece, gather, take};
use ruzstd::decoding::{BlockDecodingStrategy, FrameDecoder};

const NAME: &str = "Zstandard";
const MAGIC: &[u8] = b"\x28\xb5\x2f\xfd";
const BLOCK_HEADER_BYTES: usize = 3;
const CHECKSUM_BYTES: usize = 4;
const SKIPPABLE_HEADER_BYTES: usize = 8;

pub(super) fn starts_frame(head: &[u8]) -> bool {
    head.starts_with(MAGIC) || is_skippable(head)
}

/// A frame of other data, such as `pzstd` starts with.
fn is_skippable(head: &[u8]) -> bool {
    matches!(head, [0x50..=0x5f, 0x2a, 0x4d, 0x18, ..])
}

#[derive(Default)]
pub(super) struct Zstd {
    /// It refuses a window of over 128 MiB, as `zstd -d` does.
    decoder: FrameDecoder,
    /// The decoder takes only a whole header or block.
    held: Vec<u8>,
    in_frame: bool,
    has_checksum: bool,
    bytes_to_skip: u64,
}

impl Zstd {
    /// How long the header or the block that starts with `held` is, as far as that shows.
    fn wanted_bytes(&self) -> usize {
        match (self.in_frame, &self.held[..]) {
            (true, &[low, middle, high, ..]) => {
                let header = u32::from_le_bytes([low, middle, high, 0]) as usize;
                let (is_last, repeats_one_byte) = (header & 1 == 1, header >> 1 & 3 == 1);
                let content = if repeats_one_byte { 1 } else { header >> 3 };
                let checksum = if is_last && self.has_checksum { CHECKSUM_BYTES } else { 0 };
                BLOCK_HEADER_BYTES + content + checksum
            }
            (true, _) => BLOCK_HEADER_BYTES,
            (false, head) if is_skippable(head) => SKIPPABLE_HEADER_BYTES,
            (false, &[_, _, _, _, descriptor, ..]) => {
                let is_one_segment = usize::from(descriptor >> 5 & 1);
                let dictionary = [0, 1, 2, 4][usize::from(descriptor & 3)];
                let size = [is_one_segment, 2, 4, 8][usize::from(descriptor >> 6)];
                MAGIC.len() + 1 + (1 - is_one_segment) + dictionary + size
            }
            (false, _) => MAGIC.len() + 1,
        }
    }

    /// Reads what is held. `None` when it is corrupt; else whether more is wanted.
    fn read(&mut self, out: Out<'_>) -> Option<bool> {
        if self.in_frame {
            let one_block = BlockDecodingStrategy::UptoBlocks(1);
            self.in_frame = !self.decoder.decode_blocks(&self.held[..], one_block).ok()?;
            let is_wanted = self.decoder.collect().is_none_or(|bytes| out(Piece::Data(&bytes)));
            let is_sound = self.in_frame
                || !self.has_checksum
                || self.decoder.get_checksum_from_data() == self.decoder.get_calculated_checksum();
            return (is_sound || !is_wanted).then_some(is_wanted);
        }
        if is_skippable(&self.held) {
            self.bytes_to_skip = u32::from_le_bytes(*self.held.last_chunk()?).into();
        } else {
            self.decoder.reset(&self.held[..]).ok()?;
            (self.in_frame, self.has_checksum) = (true, self.held[MAGIC.len()] & 4 != 0);
        }
        Some(out(Piece::Restart))
    }
}

impl Container for Zstd {
    fn push(&mut self, mut input: &[u8], out: Out<'_>) -> bool {
        loop {
            self.bytes_to_skip -= take(&mut input, self.bytes_to_skip).len() as u64;
            let wanted = self.wanted_bytes();
            if !gather(&mut self.held, wanted, &mut input) {
                return true;
            }
            if self.wanted_bytes() > wanted {
                continue;
            }
            match self.read(out) {
                Some(true) => self.held.clear(),
                Some(false) => return false,
                None => {
                    self.flush(out);
                    out(Piece::Damage(Damage::Corrupt(NAME)));
                    return false;
                }
            }
        }
    }

    /// The decoder keeps a window of output until its frame ends, so it is given a last block.
    fn flush(&mut self, out: Out<'_>) {
        const EMPTY_LAST_BLOCK: &[u8] = &[1, 0, 0, 0, 0, 0, 0];
        if self.in_frame
            && self.decoder.decode_blocks(EMPTY_LAST_BLOCK, BlockDecodingStrategy::All).is_ok()
            && let Some(bytes) = self.decoder.collect()
        {
            out(Piece::Data(&bytes));
        }
    }

    fn damage_at_end(&self) -> Option<Damage> {
        let is_cut = self.in_frame || self.bytes_to_skip > 0 || !self.held.is_empty();
        is_cut.then_some(Damage::Cut(NAME))
    }
}
