//! Finds a link in text, as it arrives through chat, mail or a saved page.

use super::Shared;
use super::format::envelope::{is_payload_char, starts_like_payload, stated_length};
use super::format::{self, OpenError};
use crate::dataset::Dataset;
use memchr::memmem;
use std::borrow::Cow;

/// Of the view parameters.
const MAX_VIEW_BYTES: usize = 64 << 10;

pub(crate) struct FoundLink {
    payload: Vec<u8>,
    view: String,
}

impl FoundLink {
    pub fn open(self) -> Result<(Dataset, Shared), OpenError> {
        format::open(&self.payload, self.view)
    }
}

/// The first link in `text`.
pub(crate) fn find_link(text: &[u8]) -> Option<FoundLink> {
    plain_link(text).or_else(|| {
        // A mail filter puts the whole link into a parameter of its own.
        let escaped = &text[memmem::find(text, b"%23r%3Dgc")?..];
        let escaped = escaped.split(|byte| b"& \r\n".contains(byte)).next()?;
        plain_link(&Cow::from(percent_encoding::percent_decode(escaped)))
    })
}

fn plain_link(text: &[u8]) -> Option<FoundLink> {
    let mut lines = Wrapped { rest: after_marker(text)?, line_chars: 0, widest_line: None };
    Some(FoundLink { payload: lines.payload(), view: lines.view() })
}

/// A link that stands alone counts whatever its payload starts with, so that it can be told broken.
fn after_marker(text: &[u8]) -> Option<&[u8]> {
    let stands_alone = !text.trim_ascii().iter().any(u8::is_ascii_whitespace);
    let mut rests = memmem::find_iter(text, b"#r=").map(|at| &text[at + 3..]);
    rests.find(|rest| stands_alone || starts_like_payload(rest))
}

/// Text that mail may have broken into lines, quoted, or both.
struct Wrapped<'a> {
    rest: &'a [u8],
    /// Taken from the current line.
    line_chars: usize,
    /// Absent until a line break was crossed.
    widest_line: Option<usize>,
}

impl<'a> Wrapped<'a> {
    /// Up to its stated length, which says whether it goes on past a line's end.
    fn payload(&mut self) -> Vec<u8> {
        let mut payload = Vec::new();
        loop {
            payload.extend(self.take_while(is_payload_char));
            let is_whole = stated_length(&payload).is_some_and(|length| payload.len() >= length);
            if is_whole || !self.cross_line_break() {
                return payload;
            }
        }
    }

    /// They go on past the end of a line that is as long as the wrapped ones before it.
    fn view(&mut self) -> String {
        let mut view = Vec::new();
        loop {
            view.extend(
                self.take_while(|it| it.is_ascii_alphanumeric() || b"-_.*%+=&;".contains(&it)),
            );
            let is_full = self.widest_line.is_some_and(|widest| self.line_chars >= widest);
            if !is_full || view.len() > MAX_VIEW_BYTES || !self.cross_line_break() {
                break;
            }
        }
        let view = String::from_utf8_lossy(&view).replace("&amp;", "&");
        let parameters = view.strip_prefix('&').filter(|it| it.len() <= MAX_VIEW_BYTES);
        parameters.unwrap_or_default().trim_end_matches(['.', ';']).to_owned()
    }

    fn take_while(&mut self, wanted: fn(u8) -> bool) -> &'a [u8] {
        let length = self.rest.iter().position(|&byte| !wanted(byte)).unwrap_or(self.rest.len());
        self.line_chars += length;
        self.rest.split_off(..length).unwrap_or_default()
    }

    /// A space counts too, since a chat makes one of a line break. A blank line ends the link.
    fn cross_line_break(&mut self) -> bool {
        self.widest_line = self.widest_line.max(Some(self.line_chars));
        let gap = self.take_while(|byte| byte.is_ascii_whitespace() || byte == b'>');
        self.line_chars = 0;
        gap.first().is_some_and(u8::is_ascii_whitespace)
            && memchr::memchr_iter(b'\n', gap).count() < 2
    }
}
