//! Finds the lines behind an event in the file that it was read from.

use crate::base::scan;
use crate::input::unpack::{Place, Sink, Unpacker};
use crate::input::{Decoder, lines};
use crate::model::{Origin, Source};
use crate::trace::Trace;

const LINES: usize = 200;
const LINE_CHARACTERS: usize = 1000;
const LINE_BYTES: usize = 4 * LINE_CHARACTERS + 1;

/// Is pushed one given file from `start_offset` on.
pub(crate) struct Excerpt {
    /// Absent when the file can be read from the middle.
    unpacker: Option<Unpacker>,
    finder: Finder,
}

struct Finder {
    source: Source,
    origin: Origin,
    members_seen: usize,
    /// Present inside the wanted member.
    decoder: Option<Decoder>,
    /// Of the next byte of its text.
    offset: u64,
    lines: Vec<Vec<u8>>,
    has_enough: bool,
}

impl Excerpt {
    /// `None` when there is no text behind `source`, as in a trace from a link.
    pub fn new(trace: &Trace, source: Source) -> Option<Self> {
        let origin =
            trace.data.files.get(source.file.0 as usize)?.origin.filter(|_| source.line > 0)?;
        let finder = Finder {
            source,
            origin,
            members_seen: 0,
            decoder: None,
            offset: if origin.is_verbatim { source.offset } else { 0 },
            lines: vec![Vec::new()],
            has_enough: false,
        };
        Some(Self { unpacker: (!origin.is_verbatim).then(|| Unpacker::new("")), finder })
    }

    /// Which of the files given to the loader to read, from 0.
    pub fn given_index(&self) -> usize {
        self.finder.origin.given_index
    }

    pub fn start_offset(&self) -> u64 {
        if self.finder.origin.is_verbatim { self.finder.source.offset } else { 0 }
    }

    /// Returns false once it has enough.
    pub fn push(&mut self, chunk: &[u8]) -> bool {
        match &mut self.unpacker {
            Some(unpacker) => unpacker.push(chunk, &mut self.finder) && !self.finder.has_enough,
            None => self.finder.collect(chunk),
        }
    }

    /// Each line with its number.
    pub fn finish(mut self) -> Vec<(u64, String)> {
        if let Some(unpacker) = self.unpacker {
            unpacker.finish(&mut self.finder);
        }
        (self.finder.source.line..).zip(self.finder.lines.iter().map(|line| shown(line))).collect()
    }
}

impl Finder {
    fn collect(&mut self, text: &[u8]) -> bool {
        let end = self.source.offset + self.source.bytes;
        let within =
            |offset: u64| offset.saturating_sub(self.offset).min(text.len() as u64) as usize;
        let wanted = &text[within(self.source.offset)..within(end)];
        self.offset += text.len() as u64;
        for (index, part) in wanted.split(|&byte| byte == b'\n').enumerate() {
            self.has_enough |= index > 0 && self.lines.len() == LINES;
            if self.has_enough {
                break;
            }
            self.lines.extend((index > 0).then(Vec::new));
            if let Some(line) = self.lines.last_mut() {
                line.extend(part.iter().take(LINE_BYTES - line.len()));
            }
        }
        self.has_enough |= self.offset >= end;
        !self.has_enough
    }
}

impl Sink for Finder {
    fn begin(&mut self, _place: &Place, _head: &[u8]) {
        self.decoder = (self.members_seen == self.origin.member_index).then(Decoder::default);
        self.members_seen += 1;
    }

    fn push(&mut self, bytes: &[u8]) -> bool {
        let Some(mut decoder) = self.decoder.take() else { return false };
        let wants_more = self.collect(decoder.decode(bytes));
        self.decoder = Some(decoder);
        wants_more
    }

    fn end(&mut self, _is_whole: bool) {
        self.has_enough |= self.decoder.take().is_some();
    }

    fn allows(&mut self, _bytes: usize) -> bool {
        !self.has_enough
    }
}

fn shown(line: &[u8]) -> String {
    crate::base::text::shortened(&scan::text(lines::without_returns(line)), LINE_CHARACTERS)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::load::Loader;
    use std::io::Write;

    const PAUSE: &str = "[0.840s][info][gc] GC(0) Pause Young (Normal) 6M->2M(96M) 10.673ms";

    #[test]
    fn finds_a_pause_in_plain_decoded_and_packed_files() {
        let text = format!("title\r\n{PAUSE}\r\nafter\r\n");
        let mut packer = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
        packer.write_all(text.as_bytes()).unwrap();
        let files = [
            (text.clone().into_bytes(), 7),
            (text.encode_utf16().flat_map(u16::to_le_bytes).collect(), 0),
            ([&[0; 900], text.as_bytes()].concat(), 0),
            (packer.finish().unwrap(), 0),
        ];
        for (bytes, start_offset) in files {
            let mut loader = Loader::new();
            loader.begin_file("empty");
            loader.begin_file("gc.log");
            loader.push(&bytes);
            let trace = loader.finish().unwrap();
            let mut excerpt =
                Excerpt::new(&trace, trace.data.outlines()[0].pauses().source(0)).unwrap();
            assert_eq!((excerpt.given_index(), excerpt.start_offset()), (1, start_offset));
            bytes[start_offset as usize..].chunks(5).all(|chunk| excerpt.push(chunk));
            assert_eq!(excerpt.finish(), [(2, PAUSE.to_owned())]);
        }
    }
}
