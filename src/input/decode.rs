//! Turns a file's bytes into plain text: no UTF-16, byte order marks, NUL padding or colour codes,
//! and a line feed at the end of each line. Text that is so already passes without a copy.

const ESCAPE: u8 = 0x1b;
const BELL: u8 = 0x07;
const BOM: [u8; 3] = [0xef, 0xbb, 0xbf];
/// Web pages and mail put it for a space, so pasted logs have it.
const NO_BREAK_SPACE: [u8; 2] = [0xc2, 0xa0];
/// This many NULs are a hole, which ends its line. Fewer are halves of UTF-16
/// characters, appended to a file that began otherwise.
const HOLE_BYTES: usize = 4;

#[derive(Debug, Default)]
pub(crate) struct Decoder {
    utf16: Option<Utf16>,
    cleaner: Cleaner,
    line_ends: LineEnds,
    /// Bytes taken, less bytes given out.
    bytes_lost: i64,
}

impl Decoder {
    /// For a file that starts with `head`.
    pub fn new(head: &[u8]) -> Self {
        Self { utf16: Utf16::of(head), ..Self::default() }
    }

    /// So far, an offset in the text is the same offset in the file.
    pub fn is_verbatim(&self) -> bool {
        self.bytes_lost == 0
            && self.utf16.is_none()
            && self.line_ends.uses_lone_returns != Some(true)
    }

    pub fn decode<'a>(&'a mut self, bytes: &'a [u8]) -> &'a [u8] {
        let text = self.utf16.as_mut().map_or(bytes, |utf16| utf16.decode(bytes));
        let text = self.line_ends.mend(self.cleaner.clean(text));
        self.bytes_lost += bytes.len() as i64 - text.len() as i64;
        text
    }
}

#[derive(Debug, Default)]
struct Utf16 {
    is_big_endian: bool,
    /// Half a code unit, or a surrogate that waits for its other half.
    held: Vec<u8>,
    text: String,
}

impl Utf16 {
    /// Without a byte order mark, ASCII shows by every other byte being zero.
    fn of(head: &[u8]) -> Option<Self> {
        let units = head.as_chunks::<2>().0;
        let is_mostly =
            |ascii: fn(&&[u8; 2]) -> bool| units.iter().filter(ascii).count() * 2 > units.len();
        let is_big_endian = match head {
            [0xff, 0xfe, ..] => false,
            [0xfe, 0xff, ..] => true,
            _ if is_mostly(|unit| matches!(unit, [1..=0x7f, 0])) => false,
            _ if is_mostly(|unit| matches!(unit, [0, 1..=0x7f])) => true,
            _ => return None,
        };
        Some(Self { is_big_endian, ..Self::default() })
    }

    fn decode(&mut self, bytes: &[u8]) -> &[u8] {
        self.held.extend_from_slice(bytes);
        let value = |&unit: &[u8; 2]| match self.is_big_endian {
            true => u16::from_be_bytes(unit),
            false => u16::from_le_bytes(unit),
        };
        let units = match self.held.as_chunks::<2>().0 {
            [whole @ .., last] if (0xd800..0xdc00).contains(&value(last)) => whole,
            whole => whole,
        };
        let characters = char::decode_utf16(units.iter().map(value));
        self.text.clear();
        self.text.extend(characters.map(|read| read.unwrap_or(char::REPLACEMENT_CHARACTER)));
        self.held.drain(..units.len() * 2);
        self.text.as_bytes()
    }
}

/// Removes NULs, byte order marks and terminal escape sequences, and makes no-break spaces plain.
#[derive(Debug, Default)]
pub(super) struct Cleaner {
    inside: Inside,
    /// Text has been given out since the last line feed.
    in_line: bool,
    text: Vec<u8>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum Inside {
    #[default]
    Text,
    /// After this many NULs.
    Nuls(usize),
    /// After this many bytes of what may be a byte order mark.
    Bom(usize),
    /// After the first byte of what may be a no-break space.
    Space,
    Escape,
    /// `ESC [`, up to a letter.
    ControlSequence,
    /// `ESC ]`, up to a bell or another escape.
    Command,
}

impl Cleaner {
    pub fn clean<'a>(&'a mut self, mut bytes: &'a [u8]) -> &'a [u8] {
        if self.inside == Inside::Text
            && memchr::memchr3(0, ESCAPE, BOM[0], bytes).is_none()
            && memchr::memchr(NO_BREAK_SPACE[0], bytes).is_none()
        {
            self.in_line = bytes.last().map_or(self.in_line, |&last| last != b'\n');
            return bytes;
        }
        let is_special =
            |&byte: &u8| matches!(byte, 0 | ESCAPE) || byte == BOM[0] || byte == NO_BREAK_SPACE[0];
        self.text.clear();
        loop {
            let run = match self.inside {
                Inside::Text => bytes.iter().position(is_special).unwrap_or(bytes.len()),
                Inside::Nuls(HOLE_BYTES) => count_nuls(bytes),
                _ => 0,
            };
            if self.inside == Inside::Text {
                self.keep(&bytes[..run]);
            }
            let Some((&byte, rest)) = bytes[run..].split_first() else { return &self.text };
            self.inside = self.step(byte);
            bytes = rest;
        }
    }

    fn step(&mut self, byte: u8) -> Inside {
        match (self.inside, byte) {
            (Inside::Nuls(count), 0) => return Inside::Nuls(HOLE_BYTES.min(count + 1)),
            (Inside::Nuls(HOLE_BYTES), _) if self.in_line && !b"\r\n".contains(&byte) => {
                self.keep(b"\n");
            }
            (Inside::Bom(2), _) if byte == BOM[2] => return Inside::Text,
            (Inside::Bom(1), _) if byte == BOM[1] => return Inside::Bom(2),
            (Inside::Bom(count), _) => self.keep(&BOM[..count]),
            (Inside::Space, _) if byte == NO_BREAK_SPACE[1] => return self.step_as_text(b' '),
            (Inside::Space, _) => self.keep(&NO_BREAK_SPACE[..1]),
            (Inside::Escape, b'[') => return Inside::ControlSequence,
            (Inside::Escape, b']') => return Inside::Command,
            (Inside::Escape, b' '..=b'/') | (Inside::ControlSequence, b' '..=b'?') => {
                return self.inside;
            }
            (Inside::Escape | Inside::ControlSequence, b'0'..=b'~') | (Inside::Command, BELL) => {
                return Inside::Text;
            }
            (Inside::Command, b' '..) => return Inside::Command,
            _ => {}
        }
        self.step_as_text(byte)
    }

    fn step_as_text(&mut self, byte: u8) -> Inside {
        match byte {
            0 => Inside::Nuls(1),
            ESCAPE => Inside::Escape,
            _ if byte == BOM[0] => Inside::Bom(1),
            _ if byte == NO_BREAK_SPACE[0] => Inside::Space,
            _ => {
                self.keep(&[byte]);
                Inside::Text
            }
        }
    }

    fn keep(&mut self, text: &[u8]) {
        self.in_line = text.last().map_or(self.in_line, |&last| last != b'\n');
        self.text.extend_from_slice(text);
    }
}

/// Padding can be gigabytes, so it is compared a block at a time.
fn count_nuls(bytes: &[u8]) -> usize {
    const BLOCK: [u8; 256] = [0; 256];
    let whole = bytes.chunks(BLOCK.len()).take_while(|block| *block == BLOCK).count() * BLOCK.len();
    whole + bytes[whole..].iter().take_while(|&&byte| byte == 0).count()
}

/// Where a file's first line ends with a lone CR, turns each such CR into a line feed.
#[derive(Debug, Default)]
struct LineEnds {
    /// Absent until the first line has ended.
    uses_lone_returns: Option<bool>,
    /// CRs held back, because a line feed may yet follow.
    returns: usize,
    text: Vec<u8>,
}

impl LineEnds {
    /// More blank lines in a row than this mean nothing in any format.
    const MOST_RETURNS: usize = 1 << 10;

    fn mend<'a>(&'a mut self, bytes: &'a [u8]) -> &'a [u8] {
        if self.uses_lone_returns.is_none() && self.returns == 0 {
            match memchr::memchr2(b'\r', b'\n', bytes).map(|at| &bytes[at..]) {
                None => return bytes,
                Some([b'\n', ..] | [b'\r', b'\n', ..]) => self.uses_lone_returns = Some(false),
                Some(_) => {}
            }
        }
        if self.uses_lone_returns == Some(false) {
            return bytes;
        }
        self.text.clear();
        for &byte in bytes {
            self.step(byte);
        }
        &self.text
    }

    fn step(&mut self, byte: u8) {
        if byte == b'\r' && self.uses_lone_returns != Some(false) {
            self.returns = Self::MOST_RETURNS.min(self.returns + 1);
            return;
        }
        if byte == b'\n' || self.returns > 0 {
            self.uses_lone_returns.get_or_insert(byte != b'\n');
        }
        let held = if byte == b'\n' { b'\r' } else { b'\n' };
        self.text.extend(std::iter::repeat_n(held, self.returns).chain([byte]));
        self.returns = 0;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[track_caller]
    fn assert_decodes(bytes: &[u8], text: &str) {
        for chunk_bytes in 1..=bytes.len() {
            let mut decoder = Decoder::new(bytes);
            let decoded: Vec<u8> = bytes
                .chunks(chunk_bytes)
                .flat_map(|chunk| decoder.decode(chunk).to_vec())
                .collect();
            assert_eq!(String::from_utf8_lossy(&decoded), text, "in chunks of {chunk_bytes}");
        }
    }

    #[test]
    fn utf_16_is_read_in_either_order_with_or_without_a_mark() {
        let text = "5 µs 😀 paused\n";
        for marked in [text.to_owned(), format!("\u{feff}{text}")] {
            for order in [u16::to_le_bytes, u16::to_be_bytes] {
                assert_decodes(&marked.encode_utf16().flat_map(order).collect::<Vec<_>>(), text);
            }
        }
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
    fn lone_returns_end_lines_only_where_the_first_line_has_one() {
        assert_decodes(b"a\r\rb\r\nc\rd\n", "a\n\nb\r\nc\nd\n");
        assert_decodes(b"a\nb\rc\r\n", "a\nb\rc\r\n");
    }
}
