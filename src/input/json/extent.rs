//! Finds where a JSON value ends, by its quotes and brackets alone.

use super::JsonLimit;
use crate::base::words::{self, Word};

/// What is open in the part of a value that has gone by.
#[derive(Clone, Debug, Default)]
pub(super) struct Extent {
    depth: usize,
    in_string: bool,
    after_backslash: bool,
}

impl Extent {
    /// How many bytes of `text` complete the value, or `None` when it goes on.
    #[inline(always)]
    pub fn find_end(
        &mut self,
        text: &[u8],
        ends_line: bool,
        max_depth: usize,
    ) -> Result<Option<usize>, JsonLimit> {
        let mut at = 0;
        loop {
            if !self.after_backslash {
                at += self.skip_plain(&text[at..]);
            }
            let Some(&byte) = text.get(at) else {
                return Ok((ends_line && self.depth == 0 && !self.in_string).then_some(at));
            };
            match byte {
                _ if self.after_backslash => self.after_backslash = false,
                b'"' if self.in_string && self.depth == 0 => return Ok(Some(at + 1)),
                b'"' => self.in_string = !self.in_string,
                _ if self.in_string => self.after_backslash = byte == b'\\',
                b'{' | b'[' if self.depth >= max_depth => return Err(JsonLimit::Nesting),
                b'{' | b'[' => self.depth += 1,
                b'}' | b']' | b',' | b' ' | b'\t' if self.depth == 0 => return Ok(Some(at)),
                b'}' | b']' if self.depth == 1 => return Ok(Some(at + 1)),
                b'}' | b']' => self.depth -= 1,
                _ => {}
            }
            at += 1;
        }
    }

    /// Passes over bytes that cannot end the value, and says how many.
    #[inline(always)]
    fn skip_plain(&mut self, text: &[u8]) -> usize {
        if self.depth > 0 {
            self.skip_to_bracket(text)
        } else if self.in_string {
            quote_or_backslash(text).unwrap_or(text.len())
        } else {
            0
        }
    }

    /// Up to the next bracket or backslash, all that matters of quotes is whether their count is odd.
    #[inline(always)]
    fn skip_to_bracket(&mut self, text: &[u8]) -> usize {
        let (mut length, mut quotes) = (0, 0);
        while length < text.len() {
            let word = Word::at(text, length);
            // `[`, `\` and `]` are the last three of the six from `X`.
            let stops = word.folded().within(b'X', 6) & !word.folded().within(b'X', 3);
            quotes ^= word.equal(b'"') & words::before_first(stops);
            if stops != 0 {
                length += words::first_in(stops);
                break;
            }
            length += 8;
        }
        self.in_string ^= quotes.count_ones() % 2 == 1;
        length.min(text.len())
    }
}

#[inline(always)]
pub(super) fn quote_or_backslash(text: &[u8]) -> Option<usize> {
    words::position(text, |word| word.equal(b'"') | word.equal(b'\\'))
}
