//! Finds the tags of XML as it streams by.
//!
//! Runtimes leave their XML unclosed, start a new document in the middle of one and share the
//! stream with the program, so nesting is not checked and the text between tags is skipped.

use super::Line;
use crate::base::scan::{self, Scan};
use crate::base::words::{self, Word};
use crate::model::{Source, limits};
use quick_xml::escape::unescape;
use quick_xml::events::attributes::{Attribute, Attributes};
use std::borrow::Cow;
use std::cell::Cell;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum TagKind {
    /// `<a>`
    Open,
    /// `</a>`
    Close,
    /// `<a/>`
    Empty,
    /// Another tag began, or the file ended, before its `>`. It has no attributes.
    Torn,
}

#[derive(Debug)]
pub(crate) struct Tag<'a> {
    pub kind: TagKind,
    pub name: &'a [u8],
    /// The lines that it stands on.
    pub source: Source,
    /// What follows the name.
    attributes: &'a [u8],
    /// The same as text, cut where the last search ended. Attributes are mostly asked for in the
    /// order they are written.
    searched: Cell<Option<(&'a str, usize)>>,
}

impl<'a> Tag<'a> {
    /// Declarations and stray signs in text are no tags.
    #[inline]
    fn read(text: &'a [u8], is_torn: bool, source: Source) -> Option<Self> {
        let (kind, inner) = match text {
            [b'/', rest @ ..] => (TagKind::Close, rest),
            [rest @ .., b'/'] => (TagKind::Empty, rest),
            _ => (TagKind::Open, text),
        };
        let mut scan = Scan(inner);
        let name = scan.take_while(|byte| !byte.is_ascii_whitespace());
        let (kind, attributes) = if is_torn { (TagKind::Torn, &[][..]) } else { (kind, scan.0) };
        name.first()?.is_ascii_alphabetic().then_some(Self {
            kind,
            name,
            source,
            attributes,
            searched: Cell::default(),
        })
    }

    /// An attribute's value as written.
    pub fn raw(&self, name: &str) -> Option<&'a [u8]> {
        let whole = || Some((str::from_utf8(self.attributes).ok()?, 0));
        let (text, cut) = self.searched.get().or_else(whole)?;
        let found = value_in(text, cut, name).or_else(|| value_in(&text[..cut], 0, name));
        let end_of = |value: &str| value.as_ptr().addr() + value.len() + 1 - text.as_ptr().addr();
        self.searched.set(Some((text, found.map_or(cut, end_of))));
        found.map(str::as_bytes)
    }

    /// An attribute's value with its entities decoded. An unknown one stays as it is.
    pub fn text(&self, name: &str) -> Option<Cow<'a, str>> {
        let text = scan::text(self.raw(name)?);
        Some(if text.contains('&') {
            text.split_inclusive(';')
                .map(|it| unescape(it).unwrap_or(it.into()))
                .collect::<String>()
                .into()
        } else {
            text
        })
    }

    /// An attribute that is wholly a decimal number, or a hexadecimal one after `0x`.
    #[inline]
    pub fn integer(&self, name: &str) -> Option<i64> {
        let mut scan = Scan(self.raw(name)?);
        let value = if scan.eat("0x") { scan.hex()?.try_into().ok()? } else { scan.integer()? };
        scan.0.is_empty().then_some(value)
    }
}

#[inline(always)]
fn value_in<'a>(text: &'a str, start: usize, name: &str) -> Option<&'a str> {
    let mut attributes = Attributes::new(text, start);
    attributes.with_checks(false);
    loop {
        if let Ok(Attribute { key, value: Cow::Borrowed(value) }) = attributes.next()?
            && key.0.len() == name.len()
            && key.0.bytes().eq(name.bytes())
        {
            return Some(value);
        }
    }
}

/// The position of the first `<` or `>`, if no quoted value can hold it. Counting the quotes spares
/// a branch at each.
fn plain_end(text: &[u8]) -> Option<usize> {
    let (mut start, mut quotes) = (0, 0);
    while start < text.len() {
        let word = Word::at(text, start);
        let stops = word.equal(b'<') | word.equal(b'>') | word.equal(b'\'');
        quotes ^= word.equal(b'"') & words::before_first(stops);
        if stops != 0 {
            let end = start + words::first_in(stops);
            return (quotes.count_ones() % 2 == 0 && text[end] != b'\'').then_some(end);
        }
        start += 8;
    }
    None
}

#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
#[error("one of its XML tags is longer than {} MiB", limits::ELEMENT_BYTES >> 20)]
pub(crate) struct TagTooLong;

#[derive(Clone, Debug, Default)]
pub(crate) struct XmlTokenizer {
    /// The lines so far of the tag or comment that is being read.
    open: Option<Source>,
    /// What earlier lines held of it.
    held: Vec<u8>,
    /// The quote that will end the value being read.
    quote: Option<u8>,
}

impl XmlTokenizer {
    /// Calls `each` with every tag that ends in this line or piece of a line.
    pub fn push(
        &mut self,
        line: &Line<'_>,
        mut each: impl FnMut(&Tag<'_>),
    ) -> Result<(), TagTooLong> {
        let mut rest = line.text;
        loop {
            let source = match self.open.take() {
                Some(begun) => begun.through(line.source),
                None => {
                    let Some(at) = words::position(rest, |word| word.equal(b'<')) else {
                        return Ok(());
                    };
                    rest = &rest[at + 1..];
                    line.source
                }
            };
            let Some(end) = self.find_end(rest) else { return self.hold(rest, line, source) };
            let mut inner = &rest[..end];
            if !self.held.is_empty() {
                self.held.extend_from_slice(inner);
                inner = &self.held;
            }

            Tag::read(inner, rest[end] != b'>', source).inspect(&mut each);
            self.held.clear();

            self.quote = None;
            rest = &rest[end + usize::from(rest[end] == b'>')..];
        }
    }

    /// The lines and the text so far of a tag that goes on in the next line.
    pub fn open_tag(&self) -> (Option<Source>, &[u8]) {
        (self.open, &self.held)
    }

    /// The tag that the file ended in, if it did.
    pub fn unfinished(&self) -> Option<Tag<'_>> {
        Tag::read(&self.held, true, self.open?)
    }

    /// The position of the `>` that ends the open tag or comment, or of the `<` that tears it.
    fn find_end(&mut self, text: &[u8]) -> Option<usize> {
        let mut begun = self.held.iter().chain(text);
        if begun.next() == Some(&b'!') && begun.take(2).eq(b"--") {
            let after_dashes =
                |&at: &usize| self.held.iter().chain(&text[..at]).rev().take(2).eq(b"--");
            return memchr::memchr_iter(b'>', text).find(after_dashes);
        }
        if let (None, Some(end)) = (self.quote, plain_end(text)) {
            return Some(end);
        }
        let may_matter =
            |word: Word| word.equal(b'"') | word.equal(b'\'') | word.equal(b'<') | word.equal(b'>');
        words::first_where(text, may_matter, |at| {
            match (text[at], self.quote) {
                (b'<', _) | (b'>', None) => return true,
                (byte @ (b'"' | b'\''), open) if open.is_none_or(|open| open == byte) => {
                    self.quote = open.xor(Some(byte));
                }
                _ => {}
            }
            false
        })
    }

    fn hold(&mut self, text: &[u8], line: &Line<'_>, source: Source) -> Result<(), TagTooLong> {
        self.held.extend_from_slice(text);
        self.held.extend((!line.continues).then_some(b'\n'));
        // A `<` in the program's output must not make the rest of that output one long tag.
        if self
            .held
            .first()
            .is_some_and(|byte| !byte.is_ascii_alphabetic() && !b"/!".contains(byte))
        {
            *self = Self::default();
            return Ok(());
        }
        self.open = Some(source);
        if self.held.len() > limits::ELEMENT_BYTES { Err(TagTooLong) } else { Ok(()) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each tag as its kind, its name and the value of `v`, from pieces of at most `bytes`.
    fn tags(xml: &str, bytes: usize) -> Vec<String> {
        let describe = |tag: &Tag<'_>| {
            format!("{:?} {} {}", tag.kind, scan::text(tag.name), tag.text("v").unwrap_or_default())
        };
        let (mut tokenizer, mut found) = (XmlTokenizer::default(), Vec::new());
        for line in xml.lines() {
            let mut pieces = line.as_bytes().chunks(bytes).peekable();
            while let Some(text) = pieces.next() {
                let continues = pieces.peek().is_some();
                let line = Line { text, source: Source::default(), continues };
                tokenizer.push(&line, |tag| found.push(describe(tag))).unwrap();
            }
        }
        found.extend(tokenizer.unfinished().as_ref().map(describe));
        found
    }

    #[test]
    fn tags_are_the_same_however_lines_are_cut() {
        let xml = "<?xml version='1.0'?><a\nw=\"v='0'\" v = '1>2'>1 < 2\n<!-- <no/> -->\
                   <b v=\"&lt;&#65;&#x42;&amp;lt;&x\"/></a><c v=\"cut<d/><e v=";
        let expected =
            ["Open a 1>2", "Empty b <AB&lt;&x", "Close a ", "Torn c ", "Empty d ", "Torn e "];
        for bytes in 1..=xml.len() {
            assert_eq!(tags(xml, bytes), expected, "pieces of {bytes}");
        }
    }

    #[test]
    fn integers_are_whole_values() {
        let text = br#"a d="12" h="0x1f" x="12k""#;
        let tag = Tag::read(text, false, Source::default()).unwrap();
        assert_eq!(
            ["d", "h", "x", "y"].map(|name| tag.integer(name)),
            [Some(12), Some(31), None, None]
        );
    }

    #[test]
    fn an_endless_tag_is_refused() {
        let mut text = vec![b'a'; limits::ELEMENT_BYTES + 2];
        text[0] = b'<';
        let line = Line { text: &text, source: Source::default(), continues: true };
        assert_eq!(XmlTokenizer::default().push(&line, |_| {}), Err(TagTooLong));
    }
}
