//! Reads an event's lines back from its file, and from the next where the log was rotated in it.

use super::checksums::BLOCK_BYTES;
use super::{Answer, EventRef, Session};
use crate::load::Excerpt;
use crate::model::Source;
use serde::Serialize;

/// Which of the input files to read, and from where.
#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub(super) struct ExcerptPlan {
    input: usize,
    offset: u64,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub(super) struct Lines {
    file: String,
    /// Each with its number.
    lines: Vec<(u64, String)>,
}

#[derive(Default)]
pub(super) struct Excerpts {
    /// What is still to be read, the next one last.
    waiting: Vec<Source>,
    reading: Option<Reading>,
    read: Vec<Lines>,
    /// How many lines the event's own file has.
    last_line: u64,
}

/// Passes a block on only once it is known to be as it was.
struct Reading {
    source: Source,
    excerpt: Excerpt,
    /// Of `block` in the input file.
    offset: u64,
    block: Vec<u8>,
    is_done: bool,
}

impl Session {
    pub(super) fn begin_excerpt(&mut self, (id, index): EventRef) -> Answer<()> {
        let track = self.scene()?.run.track(id);
        let own = track.source(index);
        let next = Some(index + 1).filter(|&row| row < track.len()).map(|row| track.source(row));
        let mut waiting = vec![own];
        if let Some(next) = next.filter(|next| next.file != own.file) {
            let head = Source { offset: 0, line: 1, bytes: next.offset, ..next };
            waiting = vec![head, Source { bytes: 1 << 20, ..own }, own];
        }
        let last_line = self.trace.data.files.get(own.file.0 as usize).map_or(0, |file| file.lines);
        self.excerpts = Excerpts { waiting, last_line, ..Excerpts::default() };
        Ok(())
    }

    /// Ends the read before it. Absent when there is no more to read.
    pub(super) fn continue_excerpt(&mut self, _: ()) -> Answer<Option<ExcerptPlan>> {
        if let Some(Reading { source, excerpt, is_done, .. }) = self.excerpts.reading.take() {
            let file = self.trace.data.files[source.file.0 as usize].name.clone();
            if is_done {
                self.excerpts.read.push(Lines { file, lines: excerpt.finish() });
            } else if self.excerpts.read.is_empty() {
                return Err(format!(
                    "{file} has changed since it was read. Open it again to see its lines."
                )
                .into());
            } else {
                return Ok(None);
            }
        }
        let next = self.excerpts.waiting.pop();
        let Some((source, excerpt)) =
            next.and_then(|it| Some((it, Excerpt::new(&self.trace, it)?)))
        else {
            return Ok(None);
        };
        let (input, offset) =
            (excerpt.given_index(), excerpt.start_offset() / BLOCK_BYTES * BLOCK_BYTES);
        self.excerpts.reading =
            Some(Reading { source, excerpt, offset, block: Vec::new(), is_done: false });
        Ok(Some(ExcerptPlan { input, offset }))
    }

    /// Says whether more of the file is needed.
    pub fn push_excerpt(&mut self, mut chunk: &[u8]) -> bool {
        let Some(Reading { excerpt, offset, block, is_done, .. }) = &mut self.excerpts.reading
        else {
            return false;
        };
        let Some(sums) = self.checksums.get(excerpt.given_index()) else { return false };
        while !*is_done {
            let missing = sums.block_length(*offset) - block.len();
            let (part, rest) = chunk.split_at(chunk.len().min(missing));
            block.extend(part);
            if part.len() < missing {
                return true;
            } else if !sums.holds(*offset, block) {
                return false;
            }
            let before = (excerpt.start_offset().saturating_sub(*offset) as usize).min(block.len());
            *offset += block.len() as u64;
            *is_done = !excerpt.push(&block[before..]) || sums.block_length(*offset) == 0;
            block.clear();
            chunk = rest;
        }
        false
    }

    pub(super) fn finish_excerpt(&mut self, _: ()) -> Answer<Vec<Lines>> {
        let Excerpts { read, last_line, .. } = std::mem::take(&mut self.excerpts);
        let mut read = read.into_iter();
        let (own, tail, head) = (read.next(), read.next(), read.next());
        Ok(tail
            .zip(head)
            .and_then(|(tail, head)| across_files(tail, head, last_line))
            .unwrap_or(Vec::from_iter(own)))
    }
}

/// HotSpot rotates its log between any two lines, and marks those of one collection with `GC(135)`.
/// Absent unless the collection's lines end the one file and begin the other.
fn across_files(mut tail: Lines, mut head: Lines, last_line: u64) -> Option<Vec<Lines>> {
    let first = &tail.lines.first()?.1;
    let mark = first[first.find(" GC(")?..].split_inclusive(')').next()?.to_owned();
    tail.lines.retain(|(_, text)| text.contains(&mark));
    head.lines.truncate(head.lines.iter().take_while(|(_, text)| text.contains(&mark)).count());
    (tail.lines.last()?.0 == last_line && !head.lines.is_empty()).then(|| vec![tail, head])
}
