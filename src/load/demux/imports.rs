//! The importers of a load. Files are joined into one run only within a stream, so each has its own.

use crate::base::scan;
use crate::base::wire::{Decode, Encode};
use crate::import::{FORMATS, FileImporters, Folders};
use crate::input::Line;
use crate::model::{Diagnostics, Run, Source};
use foldhash::HashMap;
use std::io;

/// A stream and a format.
type Key = (Vec<u8>, usize);

#[derive(Clone, Default)]
pub(in crate::load) struct Imports {
    pub diag: Diagnostics,
    pub(super) importers: Vec<Box<dyn FileImporters>>,
    /// One for each of `importers`.
    keys: Vec<Key>,
    indices: HashMap<Key, usize>,
}

impl Imports {
    pub(super) fn index_for(&mut self, stream: &[u8], format: usize) -> usize {
        *self.indices.entry((stream.to_vec(), format)).or_insert_with_key(|key| {
            self.keys.push(key.clone());
            self.importers.push((FORMATS[format].importers)());
            self.importers.len() - 1
        })
    }

    /// Gives a binary file's next bytes to the importer of its format.
    pub fn push_bytes(&mut self, format: usize, bytes: &[u8], source: Source) {
        let index = self.index_for(&[], format);
        self.importers[index].line(&Line { text: bytes, source, continues: true }, &mut self.diag);
    }

    pub fn end_bytes(&mut self, format: usize, keep: bool) {
        let index = self.index_for(&[], format);
        self.importers[index].end_file(keep, &mut self.diag);
    }

    /// Takes the ended files of `later`, or changes nothing.
    pub fn append(&mut self, later: Self) -> Option<()> {
        self.diag.append(later.diag)?;
        for (importers, (stream, format)) in later.importers.into_iter().zip(later.keys) {
            let index = self.index_for(&stream, format);
            self.importers[index].take_files(importers);
        }
        Some(())
    }

    pub fn finish(mut self, folders: &Folders<'_>) -> (Vec<Run>, Diagnostics) {
        let mut runs = Vec::new();
        for (importers, (stream, _)) in self.importers.into_iter().zip(&self.keys) {
            for mut run in importers.finish(folders, &mut self.diag) {
                run.process.host =
                    (!stream.is_empty()).then(|| scan::text(stream).into()).or(run.process.host);
                runs.push(run);
            }
        }
        (runs, self.diag)
    }

    /// Of files that have all ended.
    #[cfg(any(test, feature = "web"))]
    pub fn encode(&self, out: &mut Vec<u8>) -> io::Result<()> {
        (&self.diag, &self.keys).serialize(out)?;
        self.importers.iter().try_for_each(|importers| importers.encode_files(out))
    }

    #[cfg(any(test, feature = "web"))]
    pub fn decode(bytes: &mut &[u8]) -> io::Result<Self> {
        let (diag, keys) = <(Diagnostics, Vec<Key>)>::deserialize(bytes)?;
        let mut imports = Self { diag, ..Self::default() };
        for (stream, format) in keys {
            let index = imports.index_for(&stream, format);
            imports.importers[index].decode_files(bytes)?;
        }
        Ok(imports)
    }
}
