//! Reads numbers and words from the bytes of a line, without allocating.

use super::words::{self, Digits, Word};
use crate::base::Nanos;
use std::borrow::Cow;

/// The unread part of a line. A method that does not match consumes nothing.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Scan<'a>(pub &'a [u8]);

impl<'a> Scan<'a> {
    #[inline(always)]
    pub fn eat(&mut self, literal: &str) -> bool {
        self.0.strip_prefix(literal.as_bytes()).map(|rest| self.0 = rest).is_some()
    }

    /// As `eat`, for each entry of a long table: the first byte spares most a call to compare.
    #[inline(always)]
    pub fn eat_entry(&mut self, entry: &str) -> bool {
        self.0.first() == entry.as_bytes().first() && self.eat(entry)
    }

    /// As `eat`, for use with `?`.
    #[inline(always)]
    pub fn expect(&mut self, literal: &str) -> Option<()> {
        self.eat(literal).then_some(())
    }

    #[inline(always)]
    pub fn take_while(&mut self, wanted: impl Fn(u8) -> bool) -> &'a [u8] {
        let length = self.0.iter().position(|&byte| !wanted(byte)).unwrap_or(self.0.len());
        let (taken, rest) = self.0.split_at(length);
        self.0 = rest;
        taken
    }

    /// Skips spaces and tabs, and says how many.
    #[inline(always)]
    pub fn spaces(&mut self) -> usize {
        self.take_while(|byte| byte == b' ' || byte == b'\t').len()
    }

    /// What comes before the next `literal`, which is consumed too.
    #[inline]
    pub fn until(&mut self, literal: &str) -> Option<&'a [u8]> {
        let (before, after) = split_once(self.0, literal)?;
        self.0 = after;
        Some(before)
    }

    /// From one to seven digits, where enough of the line is left to read them all at once.
    #[inline(always)]
    fn few_digits(&mut self) -> Option<(usize, Digits)> {
        let (count @ 1..8, digits) = Word::of(self.0.first_chunk()?).digits() else { return None };
        self.0 = &self.0[count..];
        Some((count, digits))
    }

    /// Decimal digits; `None` when there are none or too many.
    #[inline(always)]
    pub fn integer(&mut self) -> Option<i64> {
        if let Some((count, digits)) = self.few_digits() {
            return Some(digits.value(count));
        }
        let [first @ b'0'..=b'9', rest @ ..] = self.0 else { return None };
        let (mut value, mut rest) = (i64::from(first - b'0'), rest);
        while let [digit @ b'0'..=b'9', after @ ..] = rest {
            value = value.checked_mul(10)?.checked_add(i64::from(digit - b'0'))?;
            rest = after;
        }
        self.0 = rest;
        Some(value)
    }

    /// Hexadecimal digits, after an optional `0x`.
    pub fn hex(&mut self) -> Option<u64> {
        let mut ahead = *self;
        ahead.eat("0x");
        let digits = ahead.take_while(|byte| byte.is_ascii_hexdigit());
        let add = |value: u64, &digit: &u8| {
            Some(value.checked_mul(16)? | u64::from(char::from(digit).to_digit(16)?))
        };
        let value = digits.iter().try_fold(0, add).filter(|_| !digits.is_empty())?;
        *self = ahead;
        Some(value)
    }

    /// `12`, `12.5` or `12,5`.
    #[inline(always)]
    pub fn decimal(&mut self) -> Option<Decimal> {
        let mut number = Decimal { whole: self.integer()?, billionths: 0 };
        if let [b'.' | b',', b'0'..=b'9', ..] = self.0 {
            self.0 = &self.0[1..];
            if let Some((_, digits)) = self.few_digits() {
                return Some(Decimal { billionths: 10 * digits.value(8), ..number });
            }
            for place in DECIMAL_PLACES {
                let [digit @ b'0'..=b'9', rest @ ..] = self.0 else { return Some(number) };
                number.billionths += i64::from(digit - b'0') * place;
                self.0 = rest;
            }
            self.take_while(|byte| byte.is_ascii_digit());
        }
        Some(number)
    }

    /// A number with a binary unit, in bytes: `12M`, `7168.0K`, `16384KB`, `25.8 MiB`, `512B`.
    #[inline(always)]
    pub fn size(&mut self) -> Option<i64> {
        // Nearly all are whole, and followed by a bracket or an arrow.
        let mut ahead = *self;
        let count = ahead.integer()?;
        let [letter @ (b'K' | b'M'), b'(' | b')' | b'-', ..] = ahead.0 else {
            return self.any_size();
        };
        let bytes = count.checked_mul(if *letter == b'K' { 1 << 10 } else { 1 << 20 })?;
        self.0 = &ahead.0[1..];
        Some(bytes)
    }

    #[inline(never)]
    fn any_size(&mut self) -> Option<i64> {
        let mut ahead = *self;
        let number = ahead.decimal()?;
        ahead.eat(" ");
        let (&letter, rest) = ahead.0.split_first()?;
        let shift = match letter {
            b'B' => 0,
            b'K' | b'k' => 10,
            b'M' => 20,
            b'G' => 30,
            b'T' => 40,
            _ => return None,
        };
        ahead.0 = rest;
        let _ = shift > 0 && (ahead.eat("B") || ahead.eat("iB"));
        let bytes = number.times(1 << shift)?;
        *self = ahead;
        Some(bytes)
    }
}

/// In billionths.
const DECIMAL_PLACES: [i64; 9] =
    [100_000_000, 10_000_000, 1_000_000, 100_000, 10_000, 1_000, 100, 10, 1];

/// A printed number, exact to nine decimals.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Decimal {
    pub whole: i64,
    pub billionths: i64,
}

impl Decimal {
    /// Rounded to the nearest integer; `None` on overflow.
    #[inline(always)]
    pub fn times(self, factor: i64) -> Option<i64> {
        let fraction = match self.billionths.checked_mul(factor) {
            Some(0) => 0,
            Some(scaled) => scaled.saturating_add(500_000_000) / 1_000_000_000,
            None => (i128::from(self.billionths) * i128::from(factor) / 1_000_000_000) as i64,
        };
        self.whole.checked_mul(factor)?.checked_add(fraction)
    }

    /// This many of `unit`.
    #[inline(always)]
    pub fn of(self, unit: Nanos) -> Option<Nanos> {
        // The unit is a constant at most calls, so only one arm is left of this.
        let fraction = match unit {
            Nanos::SECOND => self.billionths,
            Nanos::MILLISECOND => (self.billionths + 500) / 1000,
            _ => return self.times(unit.0).map(Nanos),
        };
        // `checked_mul` would be a call in WebAssembly.
        let whole = (self.whole <= i64::MAX / unit.0).then(|| self.whole * unit.0)?;
        whole.checked_add(fraction).map(Nanos)
    }
}

#[inline]
pub(crate) fn find(text: &[u8], literal: &str) -> Option<usize> {
    /// A search on vectors takes as long to set up as a plain one takes over this much.
    const SHORT_BYTES: usize = 512;
    match literal.as_bytes() {
        &[byte] => memchr::memchr(byte, text),
        bytes if text.len() <= SHORT_BYTES => words::find(text, bytes),
        bytes => find_in_long(text, bytes),
    }
}

#[inline(never)]
fn find_in_long(text: &[u8], needle: &[u8]) -> Option<usize> {
    memchr::memmem::find(text, needle)
}

/// As `find`, for the last place in a line.
#[inline]
pub(crate) fn rfind(text: &[u8], literal: &str) -> Option<usize> {
    let mut last = find(text, literal)?;
    while let Some(further) = find(text.get(last + 1..)?, literal) {
        last += 1 + further;
    }
    Some(last)
}

#[inline]
pub(crate) fn contains(text: &[u8], literal: &str) -> bool {
    find(text, literal).is_some()
}

#[inline]
pub(crate) fn split_once<'a>(text: &'a [u8], literal: &str) -> Option<(&'a [u8], &'a [u8])> {
    let at = find(text, literal)?;
    Some((&text[..at], &text[at + literal.len()..]))
}

pub(crate) fn text(bytes: &[u8]) -> Cow<'_, str> {
    encoding_rs::UTF_8.decode_without_bom_handling(bytes).0
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn decimals_are_exact_with_either_mark() {
        let millis = |text: &str| Scan(text.as_bytes()).decimal()?.of(Nanos::MILLISECOND);
        assert_eq!(millis("10.673ms"), Some(Nanos(10_673_000)));
        assert_eq!(millis("10,673ms"), Some(Nanos(10_673_000)));
        assert_eq!(millis("10, then"), Some(Nanos(10_000_000)));
        assert_eq!(millis("99999999999999999"), None);
    }

    #[test]
    fn sizes_are_binary() {
        let size = |text: &str| Scan(text.as_bytes()).size();
        let sizes = ["12M->", "1.5K", "2KB", "0.5 MiB", "7B", "7"].map(size);
        assert_eq!(sizes, [Some(12 << 20), Some(1536), Some(2048), Some(1 << 19), Some(7), None]);
    }
}
