//! A value for each name, within the limits on names.

use crate::base::wire::{Decode, Encode};
use crate::model::limits;
use foldhash::HashMap;

#[derive(Clone, Debug, Default, Encode, Decode)]
pub(crate) struct ByName<T> {
    /// In order of first appearance.
    pub entries: Vec<(String, T)>,
    indexes: HashMap<String, usize>,
}

impl<T: Default> ByName<T> {
    pub fn names(&self) -> Vec<String> {
        self.entries.iter().map(|(name, _)| name.clone()).collect()
    }

    /// As `intern`, for a column of 32 bits.
    pub fn id(&mut self, name: &str) -> Option<u32> {
        self.intern(name).map(|index| index as u32)
    }

    pub fn get(&self, name: &str) -> Option<&T> {
        self.indexes.get(name).map(|&index| &self.entries[index].1)
    }

    /// The index of the name's entry, which is made if there is none. Absent past the limits.
    pub fn intern(&mut self, name: &str) -> Option<usize> {
        if let Some(&index) = self.indexes.get(name) {
            return Some(index);
        }
        let index = self.entries.len();
        if index >= limits::NAMES_PER_RUN || name.len() > limits::NAME_BYTES {
            return None;
        }
        self.indexes.insert(name.to_owned(), index);
        self.entries.push((name.to_owned(), T::default()));
        Some(index)
    }
}
