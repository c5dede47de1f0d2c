//! All that the followed logs have held, in one file without a name.
//!
//! Rotation overwrites a log, and a page that is reloaded reads it all again.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::ops::Range;

pub(in crate::cli) struct Spool {
    file: File,
    end: u64,
    /// Every log was a pipe, and all have been closed.
    pub has_ended: bool,
    /// In order of their first bytes. Only the last of each log grows.
    pub pieces: Vec<Piece>,
}

/// What was read from one file in one go of its log.
pub(in crate::cli) struct Piece {
    pub log: usize,
    pub name: String,
    pub size: u64,
    /// Where its bytes lie in the spool, each with their offset in the piece.
    extents: Vec<(u64, Range<u64>)>,
}

impl Spool {
    pub fn new() -> io::Result<Self> {
        Ok(Self { file: tempfile::tempfile()?, end: 0, has_ended: false, pieces: Vec::new() })
    }

    /// Changes whenever anything is added, and at the end.
    pub fn version(&self) -> u64 {
        self.end + u64::from(self.has_ended)
    }

    /// Gives the new piece's index.
    pub fn begin(&mut self, log: usize, name: &str) -> usize {
        self.pieces.push(Piece { log, name: name.to_owned(), size: 0, extents: Vec::new() });
        self.pieces.len() - 1
    }

    pub fn append(&mut self, piece: usize, bytes: &[u8]) -> io::Result<()> {
        self.file.seek(SeekFrom::Start(self.end))?;
        self.file.write_all(bytes)?;
        let (piece, added) = (&mut self.pieces[piece], self.end..self.end + bytes.len() as u64);
        match piece.extents.last_mut() {
            Some((_, last)) if last.end == added.start => last.end = added.end,
            _ => piece.extents.push((piece.size, added.clone())),
        }
        (piece.size, self.end) = (piece.size + bytes.len() as u64, added.end);
        Ok(())
    }

    /// As `Read::read`, from `offset` in a piece.
    pub fn read(&mut self, piece: usize, offset: u64, buffer: &mut [u8]) -> io::Result<usize> {
        let extents = &self.pieces[piece].extents;
        let Some((first, extent)) = extents[..extents.partition_point(|it| it.0 <= offset)].last()
        else {
            return Ok(0);
        };
        let start = extent.start + (offset - first);
        self.file.seek(SeekFrom::Start(start))?;
        (&self.file).take(extent.end.saturating_sub(start)).read(buffer)
    }
}
