//! Collects snapshots of live arenas, for allocators that tell nothing in between.

use super::ArenaError;
use crate::model::ByName;
use crate::model::arenas::{ArenaSnapshot, Arenas};

#[derive(Clone, Debug, Default)]
pub(crate) struct SnapshotSeries {
    names: ByName<()>,
    pub snapshots: Vec<ArenaSnapshot>,
}

impl SnapshotSeries {
    /// What a `Holding` calls `name`.
    pub fn name_index(&mut self, name: &str) -> Result<u32, ArenaError> {
        self.names.id(name).ok_or(ArenaError::TooManyNames)
    }

    pub fn finish(self) -> Arenas {
        let names = self.names.entries.into_iter().map(|(name, ())| name).collect();
        Arenas { snapshots: self.snapshots, names, ..Arenas::default() }
    }
}
