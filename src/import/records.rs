//! Cuts the pushed bytes of a binary file into its records, holding no more than one.

use crate::model::Source;

/// What a format made of the bytes that are at hand.
pub(super) enum Progress {
    /// It has read this many, and at least one.
    Read(usize),
    NeedsMore,
    /// The rest of the file is of no use.
    Stop,
}

#[derive(Clone, Default)]
pub(super) struct Records {
    /// The start of the next record.
    held: Vec<u8>,
    /// Where `held` starts.
    source: Source,
    has_stopped: bool,
}

impl Records {
    /// `read` is given the bytes from the start of a record on, and must refuse one that is too long.
    pub fn push(
        &mut self,
        bytes: &[u8],
        source: Source,
        read: &mut dyn FnMut(&[u8], Source) -> Progress,
    ) {
        if self.has_stopped {
            return;
        }
        self.source.file = source.file;
        self.held.extend_from_slice(bytes);
        let mut done = 0;
        while done < self.held.len() {
            match read(&self.held[done..], self.source) {
                Progress::Read(length) => {
                    done += length;
                    self.source.offset += length as u64;
                }
                Progress::NeedsMore => break,
                Progress::Stop => (done, self.has_stopped) = (self.held.len(), true),
            }
        }
        self.held.drain(..done);
        if self.held.is_empty() {
            // The file may have ended, and its room would stay until the load does.
            self.held = Vec::new();
        }
    }

    /// The record that the file ended in, if any, and its place.
    pub fn rest(&self) -> (&[u8], Source) {
        (&self.held, self.source)
    }
}

/// A place in a file that has no lines, for a message.
pub(super) fn at_byte(source: Source) -> String {
    format!("at byte {}", source.offset)
}
