//! Cuts one whole object or array into its parts, in a fraction of the time that parsing takes.
//!
//! A part is known to begin and end as a value does. What lies within is for its reader to check.

use super::extent::{Extent, quote_or_backslash};
use crate::base::scan::Scan;
use crate::model::limits;

/// Gives `each` every key, as written between its quotes, and its value. `None` unless `json` is one
/// object and `each` accepts all of it.
#[inline]
pub(crate) fn members<'a>(
    json: &'a str,
    mut each: impl FnMut(&'a str, &'a str) -> Option<()>,
) -> Option<()> {
    Cursor { json, at: 0 }.list(*b"{}", |cursor| {
        let key = cursor.value()?.strip_prefix('"')?.strip_suffix('"')?;
        cursor.eat(b':').then_some(())?;
        each(key, cursor.value()?)
    })
}

/// As `members`, for an array.
#[inline]
pub(crate) fn elements<'a>(
    json: &'a str,
    mut each: impl FnMut(&'a str) -> Option<()>,
) -> Option<()> {
    Cursor { json, at: 0 }.list(*b"[]", |cursor| each(cursor.value()?))
}

/// As `elements` for an array of whole numbers from zero up, and quicker.
pub(crate) fn whole_numbers(json: &str, mut each: impl FnMut(i64) -> Option<()>) -> Option<()> {
    Cursor { json, at: 0 }.list(*b"[]", |cursor| {
        cursor.peek()?;
        let mut scan = Scan(&json.as_bytes()[cursor.at..]);
        each(scan.integer()?)?;
        cursor.at = json.len() - scan.0.len();
        Some(())
    })
}

struct Cursor<'a> {
    json: &'a str,
    at: usize,
}

impl<'a> Cursor<'a> {
    #[inline(always)]
    fn list(
        mut self,
        [opening, closing]: [u8; 2],
        mut part: impl FnMut(&mut Self) -> Option<()>,
    ) -> Option<()> {
        self.eat(opening).then_some(())?;
        let mut has_ended = self.eat(closing);
        while !has_ended {
            part(&mut self)?;
            if !self.eat(b',') {
                has_ended = self.eat(closing).then_some(true)?;
            }
        }
        self.peek().is_none().then_some(())
    }

    /// Moves past any white space.
    #[inline(always)]
    fn peek(&mut self) -> Option<u8> {
        loop {
            let byte = *self.json.as_bytes().get(self.at)?;
            if byte > b' ' {
                return Some(byte);
            }
            self.at += 1;
        }
    }

    #[inline(always)]
    fn eat(&mut self, byte: u8) -> bool {
        if self.peek() != Some(byte) {
            return false;
        }
        self.at += 1;
        true
    }

    #[inline(always)]
    fn value(&mut self) -> Option<&'a str> {
        self.peek()?;
        let (start, rest) = (self.at, &self.json.as_bytes()[self.at..]);
        self.at += match rest {
            [b'"', inner @ ..] => match quote_or_backslash(inner)? {
                end if inner[end] == b'"' => end + 2,
                _ => other_length(rest)?,
            },
            [b'0'..=b'9', ..] | [b'-', b'0'..=b'9', ..] => {
                let is_part = |byte: u8| {
                    byte.is_ascii_digit() || matches!(byte, b'.' | b'-' | b'+' | b'e' | b'E')
                };
                rest.iter().position(|&byte| !is_part(byte))?
            }
            _ => other_length(rest)?,
        };
        self.json.get(start..self.at)
    }
}

#[inline(never)]
fn other_length(text: &[u8]) -> Option<usize> {
    match text.first()? {
        b'"' | b'{' | b'[' => Extent::default().find_end(text, true, limits::NESTING).ok()?,
        _ => ["true", "false", "null"]
            .iter()
            .find(|word| text.starts_with(word.as_bytes()))
            .map(|word| word.len()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn members_of(json: &str) -> Option<Vec<(&str, &str)>> {
        let mut found = Vec::new();
        members(json, |key, value| {
            found.push((key, value));
            Some(())
        })?;
        Some(found)
    }

    #[test]
    fn an_object_falls_into_its_members() {
        let json = r#" {"a" : -1.5e3, "é\"":"}\\","list":[{"long enough to be ]skipped":"\"["}], "b":null} "#;
        let list = r#"[{"long enough to be ]skipped":"\"["}]"#;
        let expected = [("a", "-1.5e3"), (r#"é\""#, r#""}\\""#), ("list", list), ("b", "null")];
        assert_eq!(members_of(json), Some(expected.to_vec()));
        assert_eq!(members_of("{ }"), Some(Vec::new()));
    }

    #[test]
    fn whole_numbers_are_read_and_no_others() {
        let read = |json| {
            let mut found = Vec::new();
            whole_numbers(json, |number| u32::try_from(number).ok().map(|it| found.push(it)))?;
            Some(found)
        };
        assert_eq!(read("[1, 20 ,123456789,0]"), Some(vec![1, 20, 123_456_789, 0]));
        assert_eq!(["[1.5]", "[-1]", "[1e3]", "[1,]", r#"["1"]"#].map(read), [const { None }; 5]);
    }

    #[test]
    fn what_is_not_one_whole_object_has_none() {
        let bad = [
            r#"{"a":1"#,
            r#"{"a":1,}"#,
            r#"{"a":1,5}"#,
            r#"{"a":nan}"#,
            r#"{"a":-inf}"#,
            r#"{"a":[1}"#,
            r#"{a:1}"#,
            "{}{}",
            "[]",
        ];
        assert_eq!(bad.map(members_of), [const { None }; 9]);
    }
}
