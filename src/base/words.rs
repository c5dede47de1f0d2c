//! Searches text eight bytes at a time, with plain integer arithmetic.
//!
//! Over the few bytes to the next quote or bracket this beats both a loop, whose end is hard to
//! predict, and `memchr`, which takes time to start. A mask has the top bit of each byte that matches.

const ONES: u64 = u64::from_le_bytes([1; 8]);
const TOPS: u64 = 0x80 * ONES;

/// Eight bytes of text, the first of them lowest.
#[derive(Clone, Copy)]
pub(crate) struct Word(u64);

impl Word {
    #[inline(always)]
    pub fn of(bytes: &[u8; 8]) -> Self {
        Self(u64::from_le_bytes(*bytes))
    }

    /// From `start`, which lies in `text`, with zeros for the bytes past its end.
    #[inline(always)]
    pub fn at(text: &[u8], start: usize) -> Self {
        match (text[start..].first_chunk(), text.last_chunk()) {
            (Some(bytes), _) => Self::of(bytes),
            (None, Some(last)) => Self(Self::of(last).0 >> (8 * (start + 8 - text.len()))),
            (None, None) => {
                Self(text[start..].iter().rfold(0, |word, &byte| word << 8 | u64::from(byte)))
            }
        }
    }

    #[inline(always)]
    pub fn equal(self, byte: u8) -> u64 {
        self.within(byte, 1)
    }

    /// The bytes from `first` on, `count` of them. `first` is a multiple of a power of two that is
    /// no less than `count`.
    #[inline(always)]
    pub fn within(self, first: u8, count: u8) -> u64 {
        let distances = self.0 ^ (u64::from(first) * ONES);
        !(((distances & !TOPS) + u64::from(0x80 - count) * ONES) | distances) & TOPS
    }

    /// Letters in upper case, and with them braces as square brackets.
    #[inline(always)]
    pub fn folded(self) -> Self {
        Self(self.0 & !(0x20 * ONES))
    }

    /// How many decimal digits it begins with, and those digits with zeros after them, up to eight.
    #[inline(always)]
    pub fn digits(self) -> (usize, Digits) {
        let others = !self.within(b'0', 10) & TOPS;
        (first_in(others), Digits(self.0 & (0x0f * ONES) & before_first(others >> 7)))
    }
}

/// Eight decimal digits, one in each byte.
#[derive(Clone, Copy)]
pub(crate) struct Digits(u64);

impl Digits {
    /// The first `count` of them, from 1 to 8, as a number.
    #[inline(always)]
    pub fn value(self, count: usize) -> i64 {
        let digits = self.0 << (64 - 8 * count);
        let pairs = (digits.wrapping_mul(10 << 8 | 1) >> 8) & 0x00ff_00ff_00ff_00ff;
        let fours = (pairs.wrapping_mul(100 << 16 | 1) >> 16) & 0x0000_ffff_0000_ffff;
        (fours.wrapping_mul(10_000 << 32 | 1) >> 32) as i64
    }
}

/// The position of a mask's first byte; 8 when it has none.
#[inline(always)]
pub(crate) fn first_in(mask: u64) -> usize {
    mask.trailing_zeros() as usize / 8
}

/// All the bits below the mask's lowest.
#[inline(always)]
pub(crate) fn before_first(mask: u64) -> u64 {
    mask.wrapping_sub(1) & !mask
}

/// For a prefix that is no constant, which WebAssembly would compare byte by byte.
#[inline(always)]
pub(crate) fn strip_prefix<'a>(text: &'a [u8], prefix: &[u8]) -> Option<&'a [u8]> {
    let (start, rest) = text.split_at_checked(prefix.len())?;
    let Some(last) = prefix.last_chunk::<8>() else { return (start == prefix).then_some(rest) };
    let mut words = start.as_chunks::<8>().0.iter().zip(prefix.as_chunks::<8>().0);
    (start.last_chunk() == Some(last) && words.all(|(found, wanted)| found == wanted))
        .then_some(rest)
}

/// The position of the first byte that `mask_of` marks.
#[inline(always)]
pub(crate) fn position(text: &[u8], mask_of: impl Fn(Word) -> u64) -> Option<usize> {
    first_where(text, mask_of, |_| true)
}

/// Offers `is_it` the position of each byte that `mask_of` marks, until it accepts one. A zero byte
/// must not be marked.
#[inline(always)]
pub(crate) fn first_where(
    text: &[u8],
    mask_of: impl Fn(Word) -> u64,
    mut is_it: impl FnMut(usize) -> bool,
) -> Option<usize> {
    let mut start = 0;
    while start < text.len() {
        let mut mask = mask_of(Word::at(text, start));
        while mask != 0 {
            if is_it(start + first_in(mask)) {
                return Some(start + first_in(mask));
            }
            mask &= mask - 1;
        }
        start += 8;
    }
    None
}

/// Compares `needle` only where its first and its last byte are in place.
#[inline]
pub(crate) fn find(text: &[u8], needle: &[u8]) -> Option<usize> {
    let (Some(&first), Some(&last)) = (needle.first(), needle.last()) else { return Some(0) };
    let ends = text.get(needle.len() - 1..)?;
    let Some(last_word) = ends.len().checked_sub(8) else {
        return (0..ends.len()).find(|&at| text[at] == first && text[at..].starts_with(needle));
    };
    let (starts, mut at) = (&text[..ends.len()], 0);
    loop {
        let word = |text: &[u8]| text[at..].first_chunk().map_or(0, |it| Word::of(it).0);
        let differences =
            word(starts) ^ (u64::from(first) * ONES) | word(ends) ^ (u64::from(last) * ONES);
        // Marks every zero byte, and perhaps the one after it.
        let mut mask = differences.wrapping_sub(ONES) & !differences & TOPS;
        while mask != 0 {
            if strip_prefix(&text[at + first_in(mask)..], needle).is_some() {
                return Some(at + first_in(mask));
            }
            mask &= mask - 1;
        }
        if at == last_word {
            return None;
        }
        at = last_word.min(at + 8);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::seeded;
    use proptest::prelude::*;

    /// Few bytes, so that needles occur; among them the neighbours of digits and their twins past 127.
    fn text(most: usize) -> impl Strategy<Value = Vec<u8>> {
        prop::collection::vec(prop::sample::select(&b"0019/:\x00\xb0\xff"[..]), 0..most)
    }

    proptest! {
        #![proptest_config(seeded(2000))]

        #[test]
        fn searches_as_a_plain_loop(text in text(40), needle in text(4), byte in prop::sample::select(&b"9:\xb0"[..])) {
            prop_assert_eq!(find(&text, &needle), (0..=text.len()).find(|&at| text[at..].starts_with(&needle)));
            prop_assert_eq!(position(&text, |word| word.equal(byte)), text.iter().position(|&it| it == byte));
        }

        #[test]
        fn reads_digits_as_parse_does(digits in "[0-9]{1,8}", rest in text(8)) {
            let text = [digits.as_bytes(), b":", &rest, &[0; 8]].concat();
            let (count, read) = Word::of(text.first_chunk().unwrap()).digits();
            prop_assert_eq!((count, read.value(count)), (digits.len(), digits.parse().unwrap()));
            prop_assert_eq!(read.value(8), format!("{digits:0<8}").parse::<i64>().unwrap());
        }
    }
}
