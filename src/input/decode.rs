//! Turns a file's bytes into UTF-8 lines that end in a line feed, without what log rotation,
//! terminals and mail put between them.

use anstream::adapter::StripBytes;
use memchr::{memchr, memchr_iter, memchr2, memchr3};

const ESCAPE: u8 = 0x1b;
/// This many NULs are a hole that rotation left, which ends its line. Fewer are dropped, which
/// also reads the ASCII of UTF-16 that was appended to a file.
const HOLE_BYTES: usize = 4;
/// More blank lines in a row than this mean nothing in any format.
const MOST_RETURNS: usize = 1 << 10;

pub(crate) struct Decoder {
    decoder: encoding_rs::Decoder,
    text: String,
    cleaner: Cleaner,
    /// Bytes taken, less bytes given out.
    bytes_lost: i64,
    has_replaced: bool,
}

impl Default for Decoder {
    fn default() -> Self {
        let decoder = encoding_rs::UTF_8.new_decoder();
        Self {
            decoder,
            text: String::new(),
            cleaner: Cleaner::default(),
            bytes_lost: 0,
            has_replaced: false,
        }
    }
}

impl Decoder {
    /// So far, the file has the same text at the same offsets.
    pub fn is_verbatim(&self) -> bool {
        self.bytes_lost == 0
            && !self.has_replaced
            && !self.cleaner.has_ended_a_line
            && self.decoder.encoding() == encoding_rs::UTF_8
    }

    pub fn decode(&mut self, bytes: &[u8]) -> &[u8] {
        self.text.clear();
        self.text.reserve(self.decoder.max_utf8_buffer_length(bytes.len()).unwrap_or(0));
        self.has_replaced |= self.decoder.decode_to_string(bytes, &mut self.text, false).2;
        let text = self.cleaner.clean(&self.text);
        self.bytes_lost += bytes.len() as i64 - text.len() as i64;
        text
    }
}

#[derive(Clone, Debug, Default)]
pub(super) struct Cleaner {
    /// NULs and carriage returns that wait for what follows them.
    nuls: usize,
    returns: usize,
    /// Text has been given out since the last line feed.
    in_line: bool,
    /// Present from an escape to the end of its line, so that a broken code costs no more.
    escapes: Option<StripBytes>,
    /// At a hole or at a lone carriage return.
    has_ended_a_line: bool,
    text: Vec<u8>,
}

impl Cleaner {
    pub fn clean<'a>(&'a mut self, text: &'a str) -> &'a [u8] {
        let bytes = text.as_bytes();
        let may_have_marks = memchr2(0xc2, 0xef, bytes).is_some();
        let is_lone = |at: usize| bytes.get(at + 1) != Some(&b'\n') || bytes[at] != b'\r';
        let is_waiting = self.nuls + self.returns > 0 || self.escapes.is_some();
        let needs_work =
            |_| memchr2(0, ESCAPE, bytes).is_some() || memchr_iter(b'\r', bytes).any(is_lone);
        if !may_have_marks
            && !is_waiting
            && !memchr3(0, ESCAPE, b'\r', bytes).is_some_and(needs_work)
        {
            self.in_line = bytes.last().map_or(self.in_line, |&last| last != b'\n');
            return bytes;
        }
        // Joined files have a byte order mark each, and mail makes spaces unbreakable.
        let plain = may_have_marks.then(|| text.replace('\u{feff}', "").replace('\u{a0}', " "));
        let mut rest = plain.as_deref().unwrap_or(text).as_bytes();
        self.text.clear();
        while let [first, ..] = rest {
            let length = match first {
                0 => count_nuls(rest),
                b'\r' | b'\n' => 1,
                _ => memchr3(0, b'\r', b'\n', rest).unwrap_or(rest.len()),
            };
            self.add(rest.split_off(..length).unwrap_or_default());
        }
        &self.text
    }

    /// `part` is NULs, one line end, or text with neither.
    fn add(&mut self, part: &[u8]) {
        match part[0] {
            0 => return self.nuls = self.nuls.saturating_add(part.len()),
            b'\r' => self.returns = MOST_RETURNS.min(self.returns + 1),
            b'\n' => self.end_lines(b'\r', 1),
            _ if self.returns > 0 => self.end_lines(b'\n', 0),
            _ if self.nuls >= HOLE_BYTES && self.in_line => self.end_lines(b'\n', 1),
            _ => {}
        }
        self.nuls = 0;
        if !b"\r\n".contains(&part[0]) {
            let plain =
                if self.escapes.is_some() { 0 } else { memchr(ESCAPE, part).unwrap_or(part.len()) };
            self.text.extend_from_slice(&part[..plain]);
            if plain < part.len() {
                let stripped = self.escapes.get_or_insert_default().strip_next(&part[plain..]);
                stripped.for_each(|text| self.text.extend_from_slice(text));
            }
            self.in_line = true;
        }
    }

    /// Gives out the carriage returns that wait, each as `held`, and then some line feeds.
    fn end_lines(&mut self, held: u8, line_feeds: usize) {
        self.text.extend(std::iter::repeat_n(held, std::mem::take(&mut self.returns)));
        self.text.extend(std::iter::repeat_n(b'\n', line_feeds));
        self.has_ended_a_line |= held == b'\n';
        (self.in_line, self.escapes) = (false, None);
    }
}

/// Padding can be gigabytes, so it is compared a block at a time.
fn count_nuls(bytes: &[u8]) -> usize {
    const BLOCK: [u8; 256] = [0; 256];
    let whole = bytes.chunks(BLOCK.len()).take_while(|block| *block == BLOCK).count() * BLOCK.len();
    whole + bytes[whole..].iter().take_while(|&&byte| byte == 0).count()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[track_caller]
    fn assert_decodes(bytes: &[u8], text: &str) {
        for chunk_bytes in 1..=bytes.len() {
            let mut decoder = Decoder::default();
            let decoded: Vec<u8> = bytes
                .chunks(chunk_bytes)
                .flat_map(|chunk| decoder.decode(chunk).to_vec())
                .collect();
            assert_eq!(String::from_utf8_lossy(&decoded), text, "in chunks of {chunk_bytes}");
        }
    }

    #[test]
    fn utf_16_is_read_in_either_order_and_a_stray_byte_costs_only_itself() {
        for order in [u16::to_le_bytes, u16::to_be_bytes] {
            let encoded = |text: &str| text.encode_utf16().flat_map(order).collect::<Vec<_>>();
            assert_decodes(&encoded("\u{feff}5 µs 😀 paused\n"), "5 µs 😀 paused\n");
            assert_decodes(&encoded("no mark\r\n"), "no mark\r\n");
        }
        assert_decodes(b"5 \xb5s\n", "5 \u{fffd}s\n");
    }

    #[test]
    fn colours_and_marks_go_and_other_characters_stay() {
        let text = "\u{feff}\x1b[1;36ma\x1b(B\x1b[m \x1b]0;title\x07ｂ\n\u{feff}c\x1b[\n";
        assert_decodes(text.as_bytes(), "a ｂ\nc\n");
    }

    #[test]
    fn a_hole_ends_the_line_that_it_cuts() {
        assert_decodes(b"\0\0\0\0\0one\ntw\0\0\0\0\0\0three\n\0\0\0\0", "one\ntw\nthree\n");
    }

    #[test]
    fn any_line_ending_ends_a_line() {
        assert_decodes(b"a\r\rb\r\nc\rd\n", "a\n\nb\r\nc\nd\n");
        assert_decodes(b"a\nb\rc\r\r\n", "a\nb\nc\r\r\n");
    }
}
