//! Asks the formats about one line: is it theirs, and where does their part of it start?

use crate::import::{FORMATS, Format};
use crate::input::Markers;
use crate::input::wrapper::possible_cuts;
use crate::model::Runtime;
use std::sync::LazyLock;

/// How much of a long line is offered again at each possible end of a prefix.
const RETRIED_BYTES: usize = 16 << 10;

static MARKERS: LazyLock<Markers> = LazyLock::new(|| {
    let formats = FORMATS.iter().enumerate();
    Markers::new(formats.flat_map(|(index, format)| {
        format.markers().iter().map(move |&marker| (marker, 1 << index))
    }))
});

/// The formats whose lines are XML tags.
static TAGGED: LazyLock<Formats> = LazyLock::new(|| {
    let is_tagged = |&index: &usize| FORMATS[index].markers().iter().any(|it| it.starts_with('<'));
    Formats(Formats::ALL.indices().filter(is_tagged).map(|index| 1 << index).sum())
});

/// Some formats, as one bit at the index of each.
#[derive(Clone, Copy, Debug)]
pub(super) struct Formats(u64);

impl Formats {
    pub const ALL: Self = Self(u64::MAX >> (u64::BITS as usize - FORMATS.len()));

    pub fn without(self, index: usize) -> Self {
        Self(self.0 & !(1 << index))
    }

    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// The index of the first that accepts the line.
    pub fn detect(self, text: &[u8]) -> Option<usize> {
        self.marked_in(text).indices().find(|&index| FORMATS[index].accepts_line(text))
    }

    /// Asked of every line of an XML file, so markers are sought only in one that is accepted.
    pub fn accepts_tag(self, text: &[u8]) -> bool {
        let tagged = Self(self.0 & TAGGED.0);
        tagged.indices().any(|index| FORMATS[index].accepts_line(text))
            && tagged.detect(text).is_some()
    }

    fn marked_in(self, text: &[u8]) -> Self {
        Self(MARKERS.flags_in(text, self.0))
    }

    fn indices(self) -> impl Iterator<Item = usize> {
        let without_lowest = |bits: &u64| Some(bits & bits.wrapping_sub(1));
        let rests = std::iter::successors(Some(self.0), without_lowest);
        rests.take_while(|&bits| bits != 0).map(|bits| bits.trailing_zeros() as usize)
    }
}

/// What a line shows of a trace.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum PrefixMatch {
    /// The trace's own text starts at this offset.
    At(usize),
    /// It is a trace's line whatever stands before it, so it cannot show where a prefix ends.
    Loose,
}

impl PrefixMatch {
    /// The earliest place wins, so that the trace keeps its own stamps.
    pub fn in_line(text: &[u8]) -> Option<Self> {
        let marked = Formats::ALL.marked_in(text);
        if marked.is_empty() {
            return None;
        }
        let accepting = |text: &[u8]| {
            marked.indices().map(|index| &FORMATS[index]).find(|format| format.accepts_line(text))
        };
        let head = &text[..text.len().min(RETRIED_BYTES)];
        match accepting(text) {
            Some(format)
                if format.is_document() || format.accepts_line(&[b"~ ~ ", head].concat()) =>
            {
                Some(last_record_start(format, head).map_or(Self::Loose, Self::At))
            }
            Some(_) => Some(Self::At(0)),
            None => {
                possible_cuts(head).find(|&cut| accepting(&head[cut..]).is_some()).map(Self::At)
            }
        }
    }

    /// As `cut`, for a line that lacks the file's prefix. One that names its own process, as V8's
    /// do, is left with the writer of the line before.
    pub fn cut_of_stray(text: &[u8]) -> Option<usize> {
        let names_process =
            || Formats::ALL.detect(text).is_some_and(|at| FORMATS[at].runtime == Runtime::V8);
        Self::in_line(text)?.cut().filter(|&cut| cut > 0 || !names_process())
    }

    pub fn cut(self) -> Option<usize> {
        match self {
            Self::At(cut) => Some(cut),
            Self::Loose => None,
        }
    }
}

/// A format that finds its records anywhere in a line accepts a prefix too. Its text then starts
/// at the last bracket or quote from which it still accepts the line.
fn last_record_start(format: &Format, text: &[u8]) -> Option<usize> {
    let first_quote = memchr::memchr(b'"', text).unwrap_or(text.len());
    let follows_word = |&cut: &usize| {
        matches!(text[..cut], [.., b'!'..=u8::MAX, b' ' | b'\t'] | [.., b':' | b'|'])
    };
    let opens_record = |&cut: &usize| match text[cut..].trim_ascii_start() {
        [b'{' | b'"', ..] | [b'[', b'{', ..] | [b'<', b'a'..=b'z', ..] => true,
        // A wrapper's stamp may start so too, but the line would be accepted without its bracket.
        [b'[', b'0'..=b'9', ..] => !format.is_document() && !format.accepts_line(&text[cut + 1..]),
        _ => false,
    };
    let cuts = possible_cuts(text).take_while(|&cut| cut <= first_quote).filter(follows_word);
    let starts = std::iter::once(0).chain(cuts).filter(opens_record);
    // A crash report runs records together, and the first is no prefix of the second.
    let is_first = |&cut: &usize| format.is_document() || !format.accepts_line(&text[..cut]);
    starts.filter(|&cut| format.accepts_line(&text[cut..])).filter(is_first).last()
}
