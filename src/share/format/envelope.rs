//! A payload as text: `gc`, the version, a length, the body in base64url, and a checksum.
//!
//! Every version keeps this frame, so that any release can tell a newer link from a damaged one.

use super::OpenError;
use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;

const MAGIC: &[u8] = b"gc";
pub(super) const VERSION_1: u8 = b'1';
const VERSION: u8 = b'2';
const DIGITS: &[u8; 64] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_";
const LENGTH_DIGITS: usize = 5;
const HEADER_CHARS: usize = MAGIC.len() + 1 + LENGTH_DIGITS;
/// In hexadecimal, so that the last character is none that chat or mail would trim.
const CHECKSUM_CHARS: usize = 8;
/// Well within what the length's digits can say, and what a browser keeps in one string.
pub(crate) const MAX_PAYLOAD_CHARS: usize = 400 << 20;

pub(super) fn seal(body: &[u8]) -> String {
    let length = HEADER_CHARS + (body.len() * 4).div_ceil(3) + CHECKSUM_CHARS;
    let digits = (0..LENGTH_DIGITS).rev().map(|place| DIGITS[length >> (6 * place) & 63]);
    let mut text: String =
        MAGIC.iter().copied().chain([VERSION]).chain(digits).map(char::from).collect();
    URL_SAFE_NO_PAD.encode_string(body, &mut text);
    let checksum = checksum(text.as_bytes());
    text + &checksum
}

pub(crate) fn is_payload_char(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'-' || byte == b'_'
}

pub(crate) fn starts_like_payload(text: &[u8]) -> bool {
    text.starts_with(MAGIC)
}

/// How long the payload that starts like this says that it is.
pub(crate) fn stated_length(start: &[u8]) -> Option<usize> {
    let digits = start.get(HEADER_CHARS - LENGTH_DIGITS..HEADER_CHARS)?;
    digits.iter().try_fold(0, |length, &digit| Some(length << 6 | memchr::memchr(digit, DIGITS)?))
}

/// The version and the body.
pub(super) fn open(payload: &[u8]) -> Result<(u8, Vec<u8>), OpenError> {
    if !MAGIC.starts_with(&payload[..payload.len().min(MAGIC.len())]) {
        return Err(OpenError::Mangled);
    }
    let length = stated_length(payload).ok_or(OpenError::Cut)?;
    if !(HEADER_CHARS + CHECKSUM_CHARS..=MAX_PAYLOAD_CHARS).contains(&length) {
        return Err(OpenError::Mangled);
    }
    let (checked, sum) =
        payload.get(..length).ok_or(OpenError::Cut)?.split_at(length - CHECKSUM_CHARS);
    let version = checked[MAGIC.len()];
    match ((VERSION_1..=VERSION).contains(&version), checksum(checked).as_bytes() == sum) {
        (true, true) => URL_SAFE_NO_PAD
            .decode(&checked[HEADER_CHARS..])
            .map(|body| (version, body))
            .or(Err(OpenError::Invalid)),
        (false, true) => Err(OpenError::Newer),
        (_, false) => Err(OpenError::Mangled),
    }
}

fn checksum(text: &[u8]) -> String {
    // The inflater brings this one's tables anyway.
    let mut crc = flate2::Crc::new();
    crc.update(text);
    format!("{:08x}", crc.sum())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_cut_and_every_changed_character_is_told() {
        let payload = seal(b"any body at all").into_bytes();
        assert_eq!(open(&payload).unwrap().1, b"any body at all");
        for at in 0..payload.len() {
            assert_eq!(open(&payload[..at]), Err(OpenError::Cut));
            let mut changed = payload.clone();
            changed[at] = if changed[at] == b'x' { b'y' } else { b'x' };
            assert!(matches!(open(&changed), Err(OpenError::Mangled | OpenError::Cut)));
        }
    }

    #[test]
    fn another_version_with_a_true_checksum_is_newer() {
        let payload = seal(b"body").replacen("gc2", "gc3", 1);
        let checked = &payload[..payload.len() - CHECKSUM_CHARS];
        let newer = format!("{checked}{}", checksum(checked.as_bytes()));
        assert_eq!(open(newer.as_bytes()), Err(OpenError::Newer));
    }
}
