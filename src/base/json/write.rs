//! Writes JSON. Both layouts share one serializer, since each would compile every type again.

use crate::base::scan;
use crate::base::text::is_unprintable;
use serde::Serialize;
use serde_json::ser::{Formatter, Serializer};
use std::io::{BufWriter, Result, Write};

/// The report, its runs, a run, a section's list and one entry of that.
const INDENTED_DEPTH: usize = 5;
/// Half of what a pipe holds, so that its reader works meanwhile.
const PIPE_BYTES: usize = 32 << 10;

/// Indented, but each value of an entry stays on one line: a line for each bucket of each pool
/// would make the report of a long series several times the size of its trace.
pub(crate) fn to_text(value: &impl Serialize) -> String {
    collected(|out| write_text(value, out))
}

/// As `to_text`, without holding it all.
pub(crate) fn write_text(value: &impl Serialize, out: &mut dyn Write) -> Result<()> {
    write(value, 0, BufWriter::with_capacity(PIPE_BYTES, &mut Printable(out)))?;
    out.write_all(b"\n")
}

/// Is given whole characters, since a `BufWriter` cuts no write in two.
struct Printable<'a>(&'a mut dyn Write);

impl Write for Printable<'_> {
    fn write(&mut self, json: &[u8]) -> Result<usize> {
        match is_plain(json) {
            true => self.0.write_all(json)?,
            false => self.0.write_all(escape_unprintable(&scan::text(json)).as_bytes())?,
        }
        Ok(json.len())
    }

    fn flush(&mut self) -> Result<()> {
        self.0.flush()
    }
}

fn is_plain(json: &[u8]) -> bool {
    json.iter().fold(0, |highest, &byte| byte.max(highest)) < 0x7f
}

/// JSON itself escapes only the controls below the space. The others can stand only in strings.
pub(crate) fn escape_unprintable(json: &str) -> String {
    if is_plain(json.as_bytes()) {
        return json.to_owned();
    }
    let mut out = String::with_capacity(json.len());
    for character in json.chars() {
        match character > ' ' && is_unprintable(character) {
            true => out += &format!("\\u{:04x}", u32::from(character)),
            false => out.push(character),
        }
    }
    out
}

pub(crate) fn to_compact(value: &impl Serialize) -> String {
    collected(|out| write(value, INDENTED_DEPTH, BufWriter::new(out)))
}

fn write(value: &impl Serialize, depth: usize, mut out: BufWriter<&mut dyn Write>) -> Result<()> {
    let layout = Layout { depth, is_empty: false };
    value.serialize(&mut Serializer::with_formatter(&mut out, layout))?;
    out.flush()
}

pub(crate) fn collected(write: impl FnOnce(&mut dyn Write) -> Result<()>) -> String {
    let mut text = Vec::new();
    write(&mut text).expect("every key is a string");
    String::from_utf8(text).expect("JSON is UTF-8")
}

struct Layout {
    depth: usize,
    /// The innermost open object or array has nothing in it yet.
    is_empty: bool,
}

impl Layout {
    #[inline]
    fn open<W: ?Sized + Write>(&mut self, out: &mut W, bracket: u8) -> Result<()> {
        (self.depth, self.is_empty) = (self.depth + 1, true);
        out.write_all(&[bracket])
    }

    #[inline]
    fn next<W: ?Sized + Write>(&mut self, out: &mut W) -> Result<()> {
        if !std::mem::take(&mut self.is_empty) {
            out.write_all(b",")?;
        }
        self.break_line(out, self.depth)
    }

    #[inline]
    fn close<W: ?Sized + Write>(&mut self, out: &mut W, bracket: u8) -> Result<()> {
        if !std::mem::take(&mut self.is_empty) {
            self.break_line(out, self.depth - 1)?;
        }
        self.depth -= 1;
        out.write_all(&[bracket])
    }

    #[inline]
    fn break_line<W: ?Sized + Write>(&self, out: &mut W, indents: usize) -> Result<()> {
        const DEEPEST: &[u8; 1 + 2 * INDENTED_DEPTH] = b"\n          ";
        if self.depth > INDENTED_DEPTH { Ok(()) } else { out.write_all(&DEEPEST[..=2 * indents]) }
    }
}

impl Formatter for Layout {
    #[inline]
    fn begin_array<W: ?Sized + Write>(&mut self, out: &mut W) -> Result<()> {
        self.open(out, b'[')
    }

    #[inline]
    fn begin_array_value<W: ?Sized + Write>(&mut self, out: &mut W, _first: bool) -> Result<()> {
        self.next(out)
    }

    #[inline]
    fn end_array<W: ?Sized + Write>(&mut self, out: &mut W) -> Result<()> {
        self.close(out, b']')
    }

    #[inline]
    fn begin_object<W: ?Sized + Write>(&mut self, out: &mut W) -> Result<()> {
        self.open(out, b'{')
    }

    #[inline]
    fn begin_object_key<W: ?Sized + Write>(&mut self, out: &mut W, _first: bool) -> Result<()> {
        self.next(out)
    }

    #[inline]
    fn begin_object_value<W: ?Sized + Write>(&mut self, out: &mut W) -> Result<()> {
        if self.depth > INDENTED_DEPTH { out.write_all(b":") } else { out.write_all(b": ") }
    }

    #[inline]
    fn end_object<W: ?Sized + Write>(&mut self, out: &mut W) -> Result<()> {
        self.close(out, b'}')
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    #[test]
    fn controls_are_escaped_all_through_a_long_text() {
        let words = vec!["é\u{9b}\u{202e}x"; super::PIPE_BYTES];
        let text = super::to_text(&words);
        assert_eq!(text.matches(r#""é\u009b\u202ex""#).count(), words.len());
    }

    #[test]
    fn only_the_values_of_an_entry_stay_on_one_line() {
        let report = |pools| json!({"runs": [{"a": [], "list": [{"pools": pools}]}], "z": {}});
        let pools = json!([{"buckets": [1, 2], "name": "x"}, {}]);
        let indented = serde_json::to_string_pretty(&report(json!("POOLS"))).unwrap();
        assert_eq!(
            super::to_text(&report(pools.clone())),
            indented.replace("\"POOLS\"", &pools.to_string()) + "\n"
        );
    }
}
