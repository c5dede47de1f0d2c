//! Separate files, as bytes between the workers that parse them and the one that loads.

use super::checksums::Checksums;
use super::parts::reader_count;
use super::{Answer, Session};
use crate::base::wire::{Decode, Encode};
use crate::load::Loader;
use crate::load::apart::{ReadApart, Turn};
use crate::load::part::HEAD_BYTES;
use serde::Deserialize;

/// One worker would be busy with a larger file long after the others, so it is cut if it can be.
const MOST_WHOLE_BYTES: u64 = 16 << 20;

#[derive(Deserialize)]
pub(crate) struct FilePlan {
    /// Of the file that the loader is at, which this one follows by `later`.
    turn: Turn,
    later: usize,
    name: String,
    is_in_folder: bool,
    size: u64,
    cores: usize,
}

pub(crate) struct FileJob {
    plan: FilePlan,
    /// Absent once the file is left to be read in parts.
    loader: Option<Loader>,
    checksums: Checksums,
}

impl FileJob {
    pub fn new(plan: FilePlan) -> Self {
        let mut loader = Loader::apart(plan.turn.later(plan.later));
        match plan.is_in_folder {
            true => loader.begin_file_in_folder(&plan.name),
            false => loader.begin_file(&plan.name),
        }
        Self { plan, loader: Some(loader), checksums: Checksums::default() }
    }

    /// Returns false once the rest of the file is not needed.
    pub fn push(&mut self, chunk: &[u8]) -> bool {
        let (FilePlan { size, cores, .. }, offset) = (&self.plan, self.checksums.length);
        let ends_head = (offset..offset + chunk.len() as u64).contains(&HEAD_BYTES);
        self.checksums.push(chunk);
        let wants_more = self.loader.as_mut().is_some_and(|loader| loader.push(chunk));
        let can_be_cut = |it: &mut Loader| !it.plan_parts(*size, reader_count(*cores)).is_empty();
        self.loader.take_if(|it| ends_head && *size > MOST_WHOLE_BYTES && can_be_cut(it));
        wants_more && self.loader.is_some()
    }

    pub fn finish(self) -> Option<Vec<u8>> {
        let mut bytes = Vec::new();
        (self.plan.is_in_folder, self.checksums).serialize(&mut bytes).ok()?;
        self.loader?.finish_apart()?.encode(&mut bytes).ok()?;
        Some(bytes)
    }
}

impl Session {
    /// Out of line, so that a worker asks for this part of the engine before its helpers need it.
    #[inline(never)]
    pub(super) fn next_turn(&mut self, _: ()) -> Answer<Option<Turn>> {
        Ok(self.loader.next_turn())
    }

    /// Takes what a `FileJob` gave. Returns false if the file must be begun and pushed instead.
    pub fn adopt_file(&mut self, mut bytes: &[u8]) -> bool {
        let Ok((is_in_folder, checksums)) = Decode::deserialize(&mut bytes) else { return false };
        let is_taken =
            ReadApart::decode(&mut bytes).is_ok_and(|file| self.loader.adopt(file, is_in_folder));
        if is_taken {
            self.checksums.push(checksums);
        }
        is_taken
    }
}
