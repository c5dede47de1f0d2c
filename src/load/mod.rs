//! Turns the bytes of some files into a trace, in four stages: `unpack`, `sniff`, `demux` and
//! `assemble`.

pub(crate) mod apart;
mod assemble;
mod demux;
mod error;
mod excerpt;
mod follow;
pub(crate) mod part;
mod sniff;
mod unpack;

use crate::input::unpack::Unpacker;
use crate::trace::Trace;
pub(crate) use assemble::assemble;
pub use error::{LoadError, LoadErrorKind};
pub(crate) use excerpt::Excerpt;
pub(crate) use follow::Follower;
pub(crate) use sniff::link::open_link;
use std::fmt::Display;
use unpack::Members;

/// Limits are checked at multiples of this many bytes, however the caller cuts its chunks. A block
/// also stays in the processor's cache from one pass over it to the next.
const BLOCK_BYTES: u64 = 256 << 10;

/// Reads files that are pushed to it chunk by chunk, and never holds one whole.
///
/// A file may be gzip, zip or tar, in UTF-8 or UTF-16, with its lines wrapped by a log shipper; or
/// it may hold a shared link or a saved report. The result does not depend on where the chunks are
/// cut.
#[derive(Default)]
pub struct Loader {
    /// Absent between files, and once the rest of the current one is not needed.
    unpacker: Option<Unpacker>,
    /// Of the current file.
    bytes_pushed: u64,
    members: Members,
}

impl Loader {
    /// A loader with no files yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Joins no files into one run, even those that look like the rotated files of one process.
    pub fn keep_files_apart(&mut self) {
        self.members.files.keep_files_apart();
    }

    /// Takes every file from here on for one of requests, and says why if it is none.
    pub(crate) fn expect_requests(&mut self) {
        self.set_expects_requests(true);
    }

    pub(crate) fn set_expects_requests(&mut self, expects: bool) {
        self.end_file();
        self.members.files.expects_requests = expects;
    }

    /// Ends the current file, and says whether any has listed requests.
    pub(crate) fn has_requests(&mut self) -> bool {
        self.end_file();
        !self.members.files.requests.is_empty()
    }

    /// Starts the next file. The name appears in messages; it never decides the format.
    pub fn begin_file(&mut self, name: &str) {
        self.begin_folder(name);
        self.begin(name, false);
    }

    /// Starts a folder, whose files follow by `begin_file_in_folder`.
    pub(crate) fn begin_folder(&mut self, name: &str) {
        self.end_file();
        self.members.files.begin_group(name);
    }

    /// As `begin_file`, but a file that is no trace is passed over in silence.
    pub(crate) fn begin_file_in_folder(&mut self, name: &str) {
        self.end_file();
        self.begin(name, true);
    }

    fn begin(&mut self, name: &str, in_folder: bool) {
        self.members.begin_input(name, in_folder);
        self.unpacker = Some(Unpacker::new(name));
        self.bytes_pushed = 0;
    }

    /// Takes the next bytes of the current file. Returns false once the rest is not needed.
    pub fn push(&mut self, mut chunk: &[u8]) -> bool {
        while let (Some(unpacker), [_, ..]) = (&mut self.unpacker, chunk) {
            let room = BLOCK_BYTES - self.bytes_pushed % BLOCK_BYTES;
            let (block, rest) = chunk.split_at(chunk.len().min(room as usize));
            if room == BLOCK_BYTES {
                self.members.allow_unpacking(BLOCK_BYTES);
            }
            self.bytes_pushed += block.len() as u64;
            if !unpacker.push(block, &mut self.members) {
                self.end_file();
            }
            chunk = rest;
        }
        self.unpacker.is_some()
    }

    /// The current file cannot be opened, or read to its end.
    pub(crate) fn fail_file(&mut self, why: impl Display) {
        if self.unpacker.take().is_some() {
            self.members.refuse_input(why);
        }
    }

    fn end_file(&mut self) {
        if let Some(unpacker) = self.unpacker.take() {
            unpacker.finish(&mut self.members);
        }
    }

    /// The trace so far, while the current file may still grow. A last line that has not ended is
    /// left out.
    pub fn snapshot(&self) -> Result<Trace, LoadError> {
        self.files_so_far().finish()
    }

    fn files_so_far(&self) -> sniff::FileLoader {
        let mut members = self.members.snapshot();
        self.unpacker.iter().for_each(|unpacker| unpacker.peek(&mut members));
        members.files.end_growing();
        members.files
    }

    /// Ends the last file. A file that cannot be read is a warning, unless no file can be.
    pub fn finish(mut self) -> Result<Trace, LoadError> {
        self.end_file();
        self.members.files.finish()
    }
}
