//! Walks JSON as it streams by and hands out the values that a visitor asks for, one at a time.
//!
//! No document is held whole and nothing recurses. Documents may follow one another, with any text
//! between them. Only the values handed out are checked for syntax, by whoever parses them.

mod extent;
mod parts;

use super::Line;
use crate::model::{Source, limits};
use extent::Extent;
pub(crate) use parts::{elements, members, whole_numbers};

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

#[derive(Clone, Debug, Default)]
pub(crate) struct JsonWalker {
    path: Vec<Step>,
    /// The next string is a member's key.
    wants_key: bool,
    /// The key or value that is being read to its end.
    open: Option<Token>,
    /// What earlier lines held of it, if it is wanted.
    held: Vec<u8>,
    /// The buffers of the keys of objects that have ended, for those to come.
    spare_keys: Vec<Vec<u8>>,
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
            while matches!(line.text.get(at), Some(b' ' | b'\t' | b':')) {
                at += 1;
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
                if let Some(Step::Key(mut key)) = self.path.pop() {
                    key.clear();
                    self.spare_keys.push(key);
                }
                self.wants_key = false;
                visitor.leave(&self.path);
            }
            (b'{' | b'[', _) | (b'"' | b'-' | b'0'..=b'9' | b'a'..=b'z', Some(_)) => {
                match (visitor.begin(&self.path, byte), byte) {
                    (Visit::Enter, b'{') => {
                        let key = self.spare_keys.pop().unwrap_or_default();
                        self.enter(Step::Key(key))?;
                    }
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
        let length =
            token.extent.find_end(rest, !line.continues, limits::NESTING - self.path.len())?;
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
                key.extend_from_slice(&json[1..(json.len() - 1).min(1 + limits::NAME_BYTES)]);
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

#[derive(Clone, Debug)]
struct Token {
    role: Role,
    source: Source,
    extent: Extent,
}

impl Token {
    fn new(role: Role, source: Source) -> Self {
        Self { role, source, extent: Extent::default() }
    }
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
