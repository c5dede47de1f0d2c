//! JFR's numbers and strings.

use crate::base::bytes::ByteReader;
use crate::base::scan;

/// More than any name, and than most command lines. Longer texts are cut.
const TEXT_UNITS: usize = 4 << 10;

/// Seven bits a byte, the lowest first. Unlike in LEB128, a ninth byte gives all eight.
#[inline(always)]
pub(super) fn number(reader: &mut ByteReader<'_>) -> Option<u64> {
    let mut value = 0;
    for shift in (0..56).step_by(7) {
        let byte = reader.byte()?;
        value |= u64::from(byte & 0x7f) << shift;
        if byte < 0x80 {
            return Some(value);
        }
    }
    Some(value | u64::from(reader.byte()?) << 56)
}

/// How many things follow. Each takes a byte or more, so a false count shows at once.
pub(super) fn count(reader: &mut ByteReader<'_>) -> Option<usize> {
    usize::try_from(number(reader)?).ok().filter(|&count| count <= reader.0.len())
}

/// A string as it lies in the file.
pub(super) enum Text<'a> {
    Null,
    /// In the pool of `java.lang.String`.
    Key(u64),
    Utf8(&'a [u8]),
    /// Each unit is a number.
    Utf16(&'a [u8]),
    Latin1(&'a [u8]),
}

impl<'a> Text<'a> {
    pub fn read(reader: &mut ByteReader<'a>) -> Option<Self> {
        Some(match reader.byte()? {
            0 => Self::Null,
            1 => Self::Utf8(&[]),
            2 => Self::Key(number(reader)?),
            3 => Self::Utf8(count(reader).and_then(|length| reader.take(length))?),
            4 => {
                let (units, start) = (count(reader)?, reader.0);
                (0..units).try_for_each(|_| number(reader).map(drop))?;
                Self::Utf16(&start[..start.len() - reader.0.len()])
            }
            5 => Self::Latin1(count(reader).and_then(|length| reader.take(length))?),
            _ => return None,
        })
    }

    pub fn decode(&self) -> Option<String> {
        Some(match *self {
            Self::Null | Self::Key(_) => return None,
            Self::Utf8(bytes) => scan::text(&bytes[..bytes.len().min(TEXT_UNITS)]).into_owned(),
            Self::Utf16(bytes) => {
                let mut reader = ByteReader(bytes);
                let units = std::iter::from_fn(|| Some(number(&mut reader)? as u16));
                String::from_utf16_lossy(&units.take(TEXT_UNITS).collect::<Vec<_>>())
            }
            Self::Latin1(bytes) => {
                bytes.iter().take(TEXT_UNITS).map(|&it| char::from(it)).collect()
            }
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_ninth_byte_gives_all_its_bits() {
        assert_eq!(number(&mut ByteReader(&[0xff; 9])), Some(u64::MAX));
        assert_eq!(number(&mut ByteReader(&[0x85, 0x80, 0x80, 0])), Some(5));
        assert_eq!(number(&mut ByteReader(&[0xff; 8])), None);
    }

    #[test]
    fn every_encoding_gives_the_same_text() {
        for bytes in [&b"\x03\x03a\xc3\xa9"[..], b"\x04\x02a\xe9\x01", b"\x05\x02a\xe9"] {
            assert_eq!(Text::read(&mut ByteReader(bytes)).unwrap().decode().unwrap(), "aé");
        }
        assert!(Text::read(&mut ByteReader(b"\x03\x7fa")).is_none());
    }
}
