//! Reads separate files side by side.
//!
//! Whoever has the threads or workers gives each file to a loader of its own, and what that has read to the
//! main loader, in order. That refuses it unless it adds exactly what the file's bytes would have,
//! and is then pushed those. So no result depends on the threads.

use super::Loader;
pub(crate) use super::sniff::apart::ReadApart;
use super::unpack::Members;
use serde::{Deserialize, Serialize};

/// Where a file stands in a load.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub(crate) struct Turn {
    input: usize,
    /// An archive takes several ids, and a folder's file that is no trace takes none.
    file_id: u32,
}

impl Turn {
    /// If each of the files between is one trace.
    pub fn later(self, files: usize) -> Self {
        Self { input: self.input + files, file_id: self.file_id + files as u32 }
    }
}

impl Loader {
    /// Ends the current file, and says where the next will stand. Absent if it must be of requests.
    pub(crate) fn next_turn(&mut self) -> Option<Turn> {
        self.end_file();
        let Members { input_count, files, .. } = &self.members;
        (!files.expects_requests)
            .then_some(Turn { input: *input_count, file_id: files.next_file().0 })
    }

    /// A loader for that one file.
    pub(crate) fn apart(turn: Turn) -> Self {
        let mut loader = Self::new();
        loader.members.input_count = turn.input;
        loader.members.files.start_at(turn.file_id);
        loader
    }

    /// Absent if the file was of no known format, or held a link.
    pub(crate) fn finish_apart(mut self) -> Option<ReadApart> {
        self.end_file();
        self.members.files.into_read_apart()
    }

    /// Takes the next file. Returns false if it must be begun and pushed instead.
    pub(crate) fn adopt(&mut self, file: ReadApart, is_in_folder: bool) -> bool {
        self.end_file();
        let is_taken = self.members.files.adopt(file, is_in_folder).is_some();
        self.members.input_count += usize::from(is_taken);
        is_taken
    }
}

#[cfg(test)]
mod tests;
