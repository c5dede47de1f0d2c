//! Moves what one loader has read of a file to another. See `load::apart`.

use super::FileLoader;
use crate::base::wire::{Decode, Encode};
use crate::load::assemble::Assembly;
use crate::load::demux::Imports;
use crate::model::FileId;
use crate::model::requests::RequestLog;
use foldhash::HashMap;
use std::io;

pub(crate) struct ReadApart {
    imports: Imports,
    assembly: Assembly,
    by_fingerprint: HashMap<(u64, u32), String>,
    requests: Vec<RequestLog>,
}

#[cfg(any(test, feature = "web"))]
impl ReadApart {
    pub fn encode(&self, out: &mut Vec<u8>) -> io::Result<()> {
        (&self.assembly, &self.by_fingerprint, &self.requests).serialize(out)?;
        self.imports.encode(out)
    }

    pub fn decode(bytes: &mut &[u8]) -> io::Result<Self> {
        let (assembly, by_fingerprint, requests) = Decode::deserialize(bytes)?;
        Ok(Self { imports: Imports::decode(bytes)?, assembly, by_fingerprint, requests })
    }
}

impl FileLoader {
    pub fn next_file(&self) -> FileId {
        self.assembly.next_file()
    }

    pub fn start_at(&mut self, file_id: u32) {
        self.assembly.first_id = file_id;
    }

    pub fn into_read_apart(self) -> Option<ReadApart> {
        let Self { imports, assembly, by_fingerprint, links, requests, .. } = self;
        let is_plain = links.names.is_empty() && assembly.is_plain();
        is_plain.then_some(ReadApart { imports, assembly, by_fingerprint, requests })
    }

    /// Takes all of it, or changes nothing.
    pub fn adopt(&mut self, file: ReadApart, is_in_folder: bool) -> Option<()> {
        let is_repeat = file.by_fingerprint.keys().any(|it| self.by_fingerprint.contains_key(it));
        if is_repeat || !self.assembly.can_append(&file.assembly, is_in_folder) {
            return None;
        }
        self.imports.append(file.imports)?;
        self.assembly.append(file.assembly, is_in_folder);
        self.by_fingerprint.extend(file.by_fingerprint);
        self.requests.extend(file.requests);
        Some(())
    }
}
