//! Walks JSON as it streams by and hands out the values that a visitor asks for, one at a time.
//!
//! No document is held whole and nothing recurses. Documents may follow one another, with any text
//! between them. Only the values handed out are checked for syntax, by whoever parses them.

use super::Line;
use crate::limits;
use crate::model::Source;

/// One step from a document's root toward a value.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Step {
    /// As written, escapes and all.
    Key(Vec<u8>),
    Index(u64),
}

impl Step {
    pub fn is(&self, key: &str) -> bool {
        matches!(self, Self::Key(held) if held == key.as_bytes())
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Visit {
    /// Walk its members. A string or a number has none, and is skipped.
    Enter,
    /// Hand it over whole.
    Take,
    Skip,
}

pub(crate) trait Visitor {
    /// A value begins at `path` with the byte `first`. The path of a document is empty.
    fn begin(&mut self, path: &[Step], first: u8) -> Visit;
    /// A value that was asked for is complete.
    fn take(&mut self, path: &[Step], json: &[u8], source: Source);
    /// A value that was entered is complete.
    fn leave(&mut self, _path: &[Step]) {}
}

#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
pub(crate) enum JsonLimit {
    #[error("its JSON is nested more than {} deep", limits::NESTING)]
    Nesting,
    #[error("one of its JSON values is longer than {} MiB", limits::ELEMENT_BYTES >> 20)]
    Element,
}

#[derive(Debug, Default)]
pub(crate) struct JsonWalker {
    path: Vec<Step>,
    /// The next string is a member's key.
    wants_key: bool,
    /// The key or value that is being read to its end.
    open: Option<Token>,
    /// What earlier lines held of it, if it is wanted.
    held: Vec<u8>,
}

impl JsonWalker {
    /// A document has begun and not ended: at the end of a file, it was cut.
    pub fn is_inside_document(&self) -> bool {
        !self.path.is_empty() || self.open.is_some()
    }

    pub fn push(&mut self, line: &Line<'_>, visitor: &mut impl Visitor) -> Result<(), JsonLimit> {
        let mut at = 0;
        loop {
            if self.open.is_some() {
                at = self.read_token(line, at, visitor)?;
            }
            let Some(&byte) = line.text.get(at) else { return Ok(()) };
            let source = Source { offset: line.source.offset + at as u64, ..line.source };
            self.read_structure(byte, source, visitor)?;
            at += usize::from(self.open.is_none());
        }
    }

    fn read_structure(
        &mut self,
        byte: u8,
        source: Source,
        visitor: &mut impl Visitor,
    ) -> Result<(), JsonLimit> {
        match (byte, self.path.last_mut()) {
            (b'"', Some(_)) if self.wants_key => self.open = Some(Token::new(Role::Key, source)),
            (b',', Some(Step::Index(index))) => *index += 1,
            (b',', Some(Step::Key(_))) => self.wants_key = true,
            (b'}' | b']', Some(_)) => {
                self.path.pop();
                self.wants_key = false;
                visitor.leave(&self.path);
            }
            (b'{' | b'[', _) | (b'"' | b'-' | b'0'..=b'9' | b'a'..=b'z', Some(_)) => {
                match (visitor.begin(&self.path, byte), byte) {
                    (Visit::Enter, b'{') => self.enter(Step::Key(Vec::new()))?,
                    (Visit::Enter, b'[') => self.enter(Step::Index(0))?,
                    (Visit::Take, _) => self.open = Some(Token::new(Role::Taken, source)),
                    _ => self.open = Some(Token::new(Role::Skipped, source)),
                }
            }
            _ => {}
        }
        Ok(())
    }

    fn enter(&mut self, step: Step) -> Result<(), JsonLimit> {
        self.wants_key = matches!(step, Step::Key(_));
        self.path.push(step);
        if self.path.len() > limits::NESTING { Err(JsonLimit::Nesting) } else { Ok(()) }
    }

    /// Reads the open token from `start`, and says where in the line it stopped.
    fn read_token(
        &mut self,
        line: &Line<'_>,
        start: usize,
        visitor: &mut impl Visitor,
    ) -> Result<usize, JsonLimit> {
        let Some(token) = &mut self.open else { return Ok(start) };
        let rest = &line.text[start..];
        let length = token.find_end(rest, !line.continues, limits::NESTING - self.path.len())?;
        let mut json = &rest[..length.unwrap_or(rest.len())];
        token.source.bytes =
            (line.source.offset + (start + json.len()) as u64).saturating_sub(token.source.offset);
        let end = start + json.len();
        if token.role != Role::Skipped && (length.is_none() || !self.held.is_empty()) {
            if self.held.len() + json.len() > limits::ELEMENT_BYTES {
                return Err(JsonLimit::Element);
            }
            self.held.extend_from_slice(json);
            json = &self.held;
        }
        if length.is_none() {
            return Ok(end);
        }
        match (token.role, self.path.last_mut()) {
            (Role::Key, Some(Step::Key(key))) => {
                key.clear();
                key.extend(json.iter().take(json.len() - 1).skip(1).take(limits::NAME_BYTES));
                self.wants_key = false;
            }
            (Role::Taken, _) => visitor.take(&self.path, json, token.source),
            _ => {}
        }
        self.open = None;
        self.held.clear();
        Ok(end)
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Role {
    Key,
    Taken,
    Skipped,
}

#[derive(Debug)]
struct Token {
    role: Role,
    source: Source,
    depth: usize,
    in_string: bool,
    after_backslash: bool,
}

impl Token {
    fn new(role: Role, source: Source) -> Self {
        Self { role, source, depth: 0, in_string: false, after_backslash: false }
    }

    /// How many bytes of `text` complete the token, or `None` when it goes on.
    fn find_end(
        &mut self,
        text: &[u8],
        ends_line: bool,
        max_depth: usize,
    ) -> Result<Option<usize>, JsonLimit> {
        let mut at = 0;
        while at < text.len() {
            if self.in_string {
                at = self.skip_string(text, at);
                if !self.in_string && self.depth == 0 {
                    return Ok(Some(at));
                }
                continue;
            }
            match text[at] {
                b'"' => self.in_string = true,
                b'{' | b'[' if self.depth >= max_depth => return Err(JsonLimit::Nesting),
                b'{' | b'[' => self.depth += 1,
                b'}' | b']' | b',' | b' ' | b'\t' if self.depth == 0 => return Ok(Some(at)),
                b'}' | b']' if self.depth == 1 => return Ok(Some(at + 1)),
                b'}' | b']' => self.depth -= 1,
                _ => {}
            }
            at += 1;
        }
        Ok((ends_line && self.depth == 0 && !self.in_string).then_some(text.len()))
    }

    fn skip_string(&mut self, text: &[u8], mut at: usize) -> usize {
        while at < text.len() {
            if std::mem::take(&mut self.after_backslash) {
                at += 1;
                continue;
            }
            let Some(length) = quote_or_backslash(&text[at..]) else { return text.len() };
            at += length + 1;
            if text[at - 1] == b'"' {
                self.in_string = false;
                break;
            }
            self.after_backslash = true;
        }
        at
    }
}

/// Most strings are keys, which end before a vector search has started up. Some are screenshots.
#[inline]
fn quote_or_backslash(text: &[u8]) -> Option<usize> {
    let (near, far) = text.split_at(text.len().min(16));
    let in_far = || Some(near.len() + memchr::memchr2(b'"', b'\\', far)?);
    near.iter().position(|&byte| byte == b'"' || byte == b'\\').or_else(in_far)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Takes the elements of `events`.
    #[derive(Default)]
    struct Events(Vec<String>);

    impl Visitor for Events {
        fn begin(&mut self, path: &[Step], _first: u8) -> Visit {
            match path {
                [] => Visit::Enter,
                [key] if key.is("events") => Visit::Enter,
                [_, Step::Index(_)] => Visit::Take,
                _ => Visit::Skip,
            }
        }

        fn take(&mut self, _path: &[Step], json: &[u8], _source: Source) {
            self.0.push(String::from_utf8_lossy(json).into_owned());
        }
    }

    fn walk(text: &str, piece_bytes: usize) -> Result<Vec<String>, JsonLimit> {
        let (mut walker, mut events) = (JsonWalker::default(), Events::default());
        for text in text.as_bytes().chunks(piece_bytes) {
            walker.push(&Line { text, source: Source::default(), continues: true }, &mut events)?;
        }
        Ok(events.0)
    }

    #[test]
    fn takes_the_same_values_however_the_text_is_cut() {
        let text = r#"log {"a":{"events":[0]},"events": [{"s":"]\"}"}, -1.5,"x",[[]],null]}{"events":[2]}"#;
        for piece_bytes in 1..=text.len() {
            let expected = [r#"{"s":"]\"}"}"#, "-1.5", r#""x""#, "[[]]", "null", "2"];
            assert_eq!(walk(text, piece_bytes).unwrap(), expected);
        }
    }

    #[test]
    fn long_strings_end_at_their_own_quote() {
        let string = format!(r#""{0}\"]{0}\\""#, "x".repeat(40));
        let text = format!(r#"{{"events":[{string},1]}}"#);
        for piece_bytes in 1..=text.len() {
            assert_eq!(walk(&text, piece_bytes).unwrap(), [&string, "1"]);
        }
    }

    #[test]
    fn refuses_endless_nesting() {
        let text = format!(r#"{{"a":{}"#, "[".repeat(1_000_000));
        assert_eq!(walk(&text, 4096), Err(JsonLimit::Nesting));
    }
}
