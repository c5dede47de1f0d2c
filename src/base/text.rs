//! Shortening text that may be of any length.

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
