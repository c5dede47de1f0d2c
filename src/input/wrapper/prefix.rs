//! Learns the shape of a collector's prefix from lines where it is known to end, and takes it off
//! every line of that shape.
//!
//! ```text
//! Mar 04 10:00:00 web-1 app[812]:   indented text
//! └─┘ └┘ └──────┘ └───┘ └───────┘└ five fields, then a gap of one
//! ```

use super::{Entry, Stamps, stream};
use crate::base::order::Order;
use crate::base::scan::Scan;
use foldhash::HashSet;

const PREFIX_BYTES: usize = 400;
const CUTS: usize = 64;
const SHAPES: usize = 8;
/// The lines of a sample that decide the shapes. The rest only show which words repeat.
const VOTERS: usize = 304;
/// What may end a prefix that has no space after it.
const DELIMITERS: &[u8] = b":|]>,;\"";

/// Where in `text` a prefix could end, in order. None holds the start of a JSON object.
pub(crate) fn possible_cuts(text: &[u8]) -> impl Iterator<Item = usize> {
    let head = text.iter().take(PREFIX_BYTES).take_while(|&&byte| byte != b'{');
    let is_cut = |&cut: &usize| match (&text[..cut], &text[cut..]) {
        (_, []) => false,
        ([.., b' ' | b'\t'], _) => true,
        // Inside a time of day, or a number with a decimal comma.
        ([.., b'0'..=b'9', b':'], [b'0'..=b'5', b'0'..=b'9', b':' | b'.' | b',', ..])
        | ([.., b'0'..=b'9', b','], [b'0'..=b'9', ..]) => false,
        ([.., last], [next, ..]) => DELIMITERS.contains(last) && !is_space(*next),
        ([], _) => false,
    };
    // Brackets and commas alone belong to a JSON document.
    let says_something = |&cut: &usize| {
        text[..cut].trim_ascii().is_empty()
            || text[..cut].iter().any(|byte| !b"[]}, \t".contains(byte))
    };
    (1..=head.count()).filter(is_cut).filter(says_something).take(CUTS)
}

/// The start of one of the lines that a file's prefixes are learned from.
#[derive(Clone)]
pub(crate) struct Sampled {
    text: Vec<u8>,
    /// Where the trace's own text starts, if the line is known to be of a trace.
    pub cut: Option<usize>,
}

impl Sampled {
    pub fn new(text: &[u8], cut: Option<usize>) -> Self {
        Self { text: text[..text.len().min(2 * PREFIX_BYTES)].to_vec(), cut }
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Prefixes {
    /// The commonest first.
    shapes: Vec<Shape>,
    /// Who wrote the latest line. A line with no prefix is taken to be theirs too.
    stream: Vec<u8>,
    /// The writers in the sample.
    known_writers: HashSet<Vec<u8>>,
    in_long_line: bool,
}

impl Prefixes {
    /// `None` when most of the sample's trace lines have no prefix.
    pub fn learn(sample: &[Sampled]) -> Option<Self> {
        let voters = &sample[..sample.len().min(VOTERS)];
        let bare: Vec<_> = voters.iter().filter(|line| line.cut == Some(0)).collect();
        // What the trace's own lines start with is no wrapper's.
        let is_foreign = |shape: &Shape| !bare.iter().any(|line| shape.fits(&line.text));
        let mut found: Vec<_> = voters
            .iter()
            .filter_map(|line| Some((Shape::of(&line.text, line.cut?)?, &line.text)))
            .filter(|(shape, _)| is_foreign(shape))
            .collect();
        if found.len() <= bare.len() {
            return None;
        }
        let shapes: Vec<_> = found.iter().map(|(shape, _)| shape.clone()).collect();
        let rank =
            |shape: &Shape| shapes.iter().filter(|other| other.fields == shape.fields).count();
        found.order_by_key(|(shape, _)| (std::cmp::Reverse(rank(shape)), shape.gap));

        let mut prefixes = Self::default();
        for (shape, text) in found {
            if prefixes.shapes.len() < SHAPES && prefixes.read(text).is_none() {
                prefixes.shapes.push(shape.fitted_to(sample));
            }
        }
        for line in sample.iter().rev().filter(|line| line.cut.is_some()) {
            if prefixes.read(&line.text).is_some() {
                prefixes.known_writers.insert(prefixes.stream.clone());
            }
        }
        Some(prefixes)
    }

    /// Whether some word that looks like a name was different on nearly every line.
    pub fn has_changing_words(&self) -> bool {
        self.shapes.iter().any(|shape| !shape.changing_words.is_empty())
    }

    /// The entry without its prefix. `find_cut` is asked about a line of no known shape.
    pub fn strip<'a>(
        &'a mut self,
        entry: &Entry<'a>,
        stamps: &mut Stamps,
        find_cut: impl Fn(&[u8]) -> Option<usize>,
    ) -> Entry<'a> {
        let mut text = entry.line.text;
        let source = entry.line.source;
        if !std::mem::replace(&mut self.in_long_line, entry.line.continues) {
            // The first line may have lost its start, so nothing is learned from it.
            let cut = match source.line {
                1 => self.read_first(text),
                _ => self.read(text).or_else(|| self.read_unknown(text, find_cut(text)?)),
            };
            let prefix;
            (prefix, text) = text.split_at(cut.unwrap_or(0));
            stamps.read(prefix, source.offset);
            // A column of a CSV file.
            if prefix.ends_with(b"\"") {
                text = &text[..memchr::memrchr(b'"', text).unwrap_or(text.len())];
            }
        }
        let stream = if entry.stream.is_empty() { &self.stream } else { entry.stream };
        Entry { stream, ..entry.with_text(text) }
    }

    /// The length of the line's prefix, if it has a known shape.
    fn read(&mut self, text: &[u8]) -> Option<usize> {
        let (shape, end) =
            self.shapes.iter().find_map(|shape| Some((shape, shape.end_in(text)?)))?;
        self.stream.clear();
        for (index, word) in stream::words(&text[..end]).enumerate() {
            if !shape.changing_words.contains(&index) {
                stream::append(&mut self.stream, word);
            }
        }
        Some(end + Scan(&text[end..]).spaces().min(shape.gap))
    }

    fn read_first(&mut self, text: &[u8]) -> Option<usize> {
        let cut = self.read(text)?;
        if !self.known_writers.contains(&self.stream)
            && let Some(whole) = self.known_writers.iter().find(|name| name.ends_with(&self.stream))
        {
            self.stream.clone_from(whole);
        }
        Some(cut)
    }

    fn read_unknown(&mut self, text: &[u8], cut: usize) -> Option<usize> {
        if cut == 0 {
            self.stream.clear();
        }
        self.shapes.extend(Shape::of(text, cut).filter(|_| self.shapes.len() < SHAPES));
        self.read(text)
    }
}

#[derive(Clone, Debug)]
struct Shape {
    fields: Vec<Field>,
    /// How many spaces after the last field belong to the prefix; the rest are indentation.
    gap: usize,
    /// With no gap: the byte that ends the last field, and which of its occurrences does.
    delimiter: Option<(u8, usize)>,
    /// Which of the words that look like a writer's name differ from line to line.
    changing_words: Vec<usize>,
}

/// What is alike in one field on every line.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Field {
    first_mark: Option<u8>,
    last_mark: Option<u8>,
    has_time: bool,
}

impl Field {
    fn of(text: &[u8]) -> Self {
        let mark = |byte: Option<&u8>| byte.copied().filter(u8::is_ascii_punctuation);
        let is_time = |part: &[u8]| matches!(part, [b'0'..=b'9', b':', b'0'..=b'5', b'0'..=b'9']);
        Self {
            first_mark: mark(text.first()),
            last_mark: mark(text.last()),
            has_time: text.windows(4).any(is_time),
        }
    }
}

impl Shape {
    fn of(text: &[u8], cut: usize) -> Option<Self> {
        let prefix = text.get(..cut).filter(|prefix| !prefix.is_empty())?;
        let mut rest = Scan(prefix.trim_ascii_end());
        let gap = cut - rest.0.len();
        let (mut fields, mut last) = (Vec::new(), prefix);
        while let Some(field) = next_field(&mut rest) {
            fields.push(Field::of(field));
            last = field;
        }
        let delimiter = last.last().filter(|_| gap == 0);
        let delimiter = delimiter.map(|&byte| (byte, memchr::memchr_iter(byte, last).count()));
        Some(Self { fields, gap, delimiter, changing_words: Vec::new() })
    }

    /// Where the last field ends, if the line has this shape.
    fn end_in(&self, text: &[u8]) -> Option<usize> {
        let head = &text[..text.len().min(2 * PREFIX_BYTES)];
        let (mut rest, mut end) = (Scan(head), 0);
        for (index, expected) in self.fields.iter().enumerate() {
            let mut field = next_field(&mut rest)?;
            let start = head.len() - rest.0.len() - field.len();
            if let Some((byte, count)) = self.delimiter.filter(|_| index + 1 == self.fields.len()) {
                field = &field[..=memchr::memchr_iter(byte, field).nth(count - 1)?];
            }
            end = (Field::of(field) == *expected).then_some(start + field.len())?;
        }
        Some(end)
    }

    fn fits(&self, text: &[u8]) -> bool {
        !self.fields.is_empty() && self.end_in(text).is_some()
    }

    fn fitted_to(mut self, sample: &[Sampled]) -> Self {
        let lines =
            sample.iter().filter_map(|line| line.text.split_at_checked(self.end_in(&line.text)?));
        let (prefixes, texts): (Vec<_>, Vec<_>) = lines.unzip();
        if self.delimiter.is_none() {
            let printed = texts.iter().filter(|text| !text.trim_ascii().is_empty());
            self.gap = self.gap.max(printed.map(|text| Scan(text).spaces()).min().unwrap_or(0));
        }
        let mut values: Vec<HashSet<&[u8]>> = Vec::new();
        for (index, word) in prefixes.iter().flat_map(|prefix| stream::words(prefix).enumerate()) {
            values.resize_with(values.len().max(index + 1), HashSet::default);
            values[index].insert(word);
        }
        let hardly_repeats = |count: usize| count >= 4 && count * 4 > prefixes.len() * 3;
        let names = usize::from(prefixes.iter().all(|prefix| stream::starts_with_name(prefix)));
        self.changing_words =
            (names..values.len()).filter(|&at| hardly_repeats(values[at].len())).collect();
        self
    }
}

/// Up to the next space, but for those in brackets: `[   12.5]`, `(Thread 4)`.
fn next_field<'a>(rest: &mut Scan<'a>) -> Option<&'a [u8]> {
    rest.spaces();
    let text = rest.0;
    let closing = match text.first()? {
        b'[' => memchr::memchr(b']', text),
        b'(' => memchr::memchr(b')', text),
        _ => None,
    };
    rest.0 = &text[closing.unwrap_or(0)..];
    rest.take_while(|byte| !is_space(byte));
    Some(&text[..text.len() - rest.0.len()])
}

fn is_space(byte: u8) -> bool {
    byte == b' ' || byte == b'\t'
}
