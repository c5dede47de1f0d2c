//! Shortening, sorting and showing text that may be of any length and hold anything.

use std::borrow::Cow;

/// The first `characters`, and an ellipsis if there were more.
pub(crate) fn shortened(text: &str, characters: usize) -> String {
    match text.char_indices().nth(characters) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}

/// Keeps both ends: paths and qualified names differ at their last part.
pub(crate) fn shortened_in_middle(text: String, characters: usize) -> String {
    let length = text.chars().count();
    if length <= characters {
        return text;
    }
    let head = text.chars().take(characters / 2 - 1);
    head.chain(['…']).chain(text.chars().skip(length - characters / 2)).collect()
}

/// A word with digits, such as `p99`, is a symbol and stays.
pub(crate) fn capitalized(text: &str) -> String {
    let (first, rest) = text.split_at(text.ceil_char_boundary(1));
    if rest.starts_with(|it: char| it.is_ascii_digit()) {
        text.to_owned()
    } else {
        first.to_uppercase() + rest
    }
}

/// Sorts names with their numbers as numbers: `nmt-99` before `nmt-100`.
pub(crate) fn natural_key(name: &str) -> Vec<u8> {
    let mut key = Vec::new();
    for part in name.as_bytes().chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit()) {
        let width = if part[0].is_ascii_digit() { 20_usize } else { 0 };
        key.extend(std::iter::repeat_n(b'0', width.saturating_sub(part.len())));
        key.extend_from_slice(part);
    }
    key
}

/// Whether the character could drive a terminal, reorder the text around it, or break XML.
pub(crate) fn is_unprintable(character: char) -> bool {
    character.is_control()
        || matches!(character, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{202a}'..='\u{202e}')
        || matches!(character, '\u{2066}'..='\u{2069}' | '\u{fffe}' | '\u{ffff}')
}

/// With unprintable characters as visible escapes, but for those that are `kept`.
pub(crate) fn printable<'a>(text: &'a str, kept: &[char]) -> Cow<'a, str> {
    let is_escaped = |character| is_unprintable(character) && !kept.contains(&character);
    if !text.contains(is_escaped) {
        return text.into();
    }
    let mut out = String::with_capacity(text.len());
    for character in text.chars() {
        match is_escaped(character) {
            true => out.extend(character.escape_default()),
            false => out.push(character),
        }
    }
    out.into()
}
