//! What a format implements, and the form in which a load holds it.

use super::PartParser;
use super::join::{Folders, Join};
use crate::base::wire::{Decode, Encode};
use crate::input::{Line, Lines};
use crate::model::{Diagnostics, Run, Source};
use std::any::Any;
use std::io;

/// Reads one file of text. It never panics, and what it holds grows only with what the file says.
/// A snapshot of a load finishes a clone of it.
pub(crate) trait Importer: Clone + Default + Send + 'static {
    /// What a file holds of one process: a whole `Run`, unless runs can span files.
    type Piece: Join + Clone + Send + Encode + Decode;

    /// Says whether the line was understood as a part of the trace.
    fn line(&mut self, line: &Line<'_>, diag: &mut Diagnostics) -> bool;

    /// A short cut for a format with millions of tiny lines: takes as many of the next as it can,
    /// just as `line` would have understood them, and says how many.
    #[inline(always)]
    fn short_lines(&mut self, _lines: &mut Lines<'_>) -> u64 {
        0
    }

    /// Present if the next lines may be parsed elsewhere.
    fn part_parser(&mut self) -> Option<&mut dyn PartParser> {
        None
    }

    /// The file has ended, perhaps in the middle of a record.
    fn finish(self, diag: &mut Diagnostics) -> Vec<Self::Piece>;
}

/// The same for a binary file. Its result must not depend on where the chunks are cut.
pub(crate) trait ByteImporter: Clone + Default + Send + 'static {
    fn push(&mut self, bytes: &[u8], source: Source, diag: &mut Diagnostics);

    fn finish(self, diag: &mut Diagnostics) -> Vec<Run>;
}

/// A load hands a binary file on as the pieces of one endless line.
impl<I: ByteImporter> Importer for I {
    type Piece = Run;

    fn line(&mut self, line: &Line<'_>, diag: &mut Diagnostics) -> bool {
        self.push(line.text, line.source, diag);
        true
    }

    fn finish(self, diag: &mut Diagnostics) -> Vec<Run> {
        ByteImporter::finish(self, diag)
    }
}

/// An importer for each file of one format in a load, whatever their type.
pub(crate) trait FileImporters: Any + Send {
    fn line(&mut self, line: &Line<'_>, diag: &mut Diagnostics) -> bool;

    /// Reads on until a line is not understood or begins a tag, which may be another format's too.
    /// Says how many came before that line, and gives it and whether it was understood.
    fn read_on<'a>(
        &mut self,
        lines: &mut Lines<'a>,
        diag: &mut Diagnostics,
    ) -> (u64, Option<(Line<'a>, bool)>);

    fn part_parser(&mut self) -> Option<&mut dyn PartParser>;

    /// Ends the current file. One that is not kept leaves nothing behind.
    fn end_file(&mut self, keep: bool, diag: &mut Diagnostics);

    /// Takes the ended files of `later`, which is of the same format.
    fn take_files(&mut self, later: Box<dyn FileImporters>);

    /// The ended files, for `decode_files` in another worker. Threads need no such code, which is slow to compile.
    #[cfg(any(test, feature = "web"))]
    fn encode_files(&self, out: &mut Vec<u8>) -> io::Result<()>;

    #[cfg(any(test, feature = "web"))]
    fn decode_files(&mut self, bytes: &mut &[u8]) -> io::Result<()>;

    fn finish(self: Box<Self>, folders: &Folders<'_>, diag: &mut Diagnostics) -> Vec<Run>;

    fn boxed_clone(&self) -> Box<dyn FileImporters>;
}

impl Clone for Box<dyn FileImporters> {
    fn clone(&self) -> Self {
        self.boxed_clone()
    }
}

pub(crate) fn importers<I: Importer>() -> Box<dyn FileImporters> {
    Box::new(Files { ended: Vec::new(), current: I::default() })
}

#[derive(Clone)]
struct Files<I: Importer> {
    ended: Vec<Vec<I::Piece>>,
    current: I,
}

impl<I: Importer> FileImporters for Files<I> {
    fn line(&mut self, line: &Line<'_>, diag: &mut Diagnostics) -> bool {
        self.current.line(line, diag)
    }

    fn read_on<'a>(
        &mut self,
        lines: &mut Lines<'a>,
        diag: &mut Diagnostics,
    ) -> (u64, Option<(Line<'a>, bool)>) {
        let mut count = 0;
        while let Some(line) = lines.next() {
            let is_understood = self.current.line(&line, diag);
            if !is_understood || line.text.starts_with(b"<") {
                return (count, Some((line, is_understood)));
            }
            count += 1 + self.current.short_lines(lines);
        }
        (count, None)
    }

    fn part_parser(&mut self) -> Option<&mut dyn PartParser> {
        self.current.part_parser()
    }

    fn end_file(&mut self, keep: bool, diag: &mut Diagnostics) {
        let file = std::mem::take(&mut self.current);
        self.ended.extend(keep.then(|| file.finish(diag)));
    }

    fn take_files(&mut self, later: Box<dyn FileImporters>) {
        let later = (later as Box<dyn Any>).downcast::<Self>().expect("a format has one importer");
        self.ended.extend(later.ended);
    }

    #[cfg(any(test, feature = "web"))]
    fn encode_files(&self, out: &mut Vec<u8>) -> io::Result<()> {
        self.ended.serialize(out)
    }

    #[cfg(any(test, feature = "web"))]
    fn decode_files(&mut self, bytes: &mut &[u8]) -> io::Result<()> {
        Decode::deserialize(bytes).map(|files| self.ended = files)
    }

    fn finish(self: Box<Self>, folders: &Folders<'_>, diag: &mut Diagnostics) -> Vec<Run> {
        runs_of(self.ended, folders, diag)
    }

    fn boxed_clone(&self) -> Box<dyn FileImporters> {
        Box::new(self.clone())
    }
}

fn runs_of<P: Join>(files: Vec<Vec<P>>, folders: &Folders<'_>, diag: &mut Diagnostics) -> Vec<Run> {
    if folders.keeps_files_apart {
        return files.into_iter().flat_map(|pieces| P::join(pieces, folders, diag)).collect();
    }
    let mut pieces = Vec::new();
    files.into_iter().for_each(|mut more| pieces.append(&mut more));
    P::join(pieces, folders, diag)
}
