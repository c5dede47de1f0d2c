//! Passes over JSON text that need no tree of it.

use std::ops::Range;

/// The place of each string, with its quotes.
fn strings(json: &[u8]) -> impl Iterator<Item = Range<usize>> {
    let mut at = 0;
    std::iter::from_fn(move || {
        let start = at + memchr::memchr(b'"', &json[at..])?;
        at = start + 1;
        loop {
            at += memchr::memchr2(b'"', b'\\', json.get(at..)?)? + 1;
            if json[at - 1] == b'"' {
                return Some(start..at);
            }
            at += 1;
        }
    })
}

/// How many objects, lists and strings there are, but for the names of fields.
pub(super) fn count_allocations(json: &[u8]) -> usize {
    let brackets = |text| memchr::memchr2_iter(b'{', b'[', text).count();
    let is_value = |place: &Range<usize>| json.get(place.end) != Some(&b':');
    brackets(json) + strings(json).filter(is_value).count()
}

/// Replaces the strings for which `change` gives another. The names of fields stay.
pub(super) fn change_strings(json: &str, change: &mut dyn FnMut(&str) -> Option<String>) -> String {
    let (mut out, mut copied) = (String::with_capacity(json.len()), 0);
    for place in strings(json.as_bytes()).filter(|place| !json[place.end..].starts_with(':')) {
        let text = serde_json::from_slice::<String>(json[place.clone()].as_bytes());
        if let Some(changed) = text.ok().and_then(|text| change(&text)) {
            out.extend([&json[copied..place.start], &serde_json::Value::from(changed).to_string()]);
            copied = place.end;
        }
    }
    out + &json[copied..]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_values_change_and_escapes_hold() {
        let changed =
            change_strings(r#"{"a\"":["b\\","c\":"]}"#, &mut |text| Some(text.to_uppercase()));
        assert_eq!(changed, r#"{"a\"":["B\\","C\":"]}"#);
    }
}
