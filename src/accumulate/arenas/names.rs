//! A value for each name, within the limits on names.

use super::ArenaError;
use crate::model::limits;
use foldhash::HashMap;

#[derive(Clone, Debug, Default)]
pub(super) struct ByName<T> {
    /// In order of first appearance.
    pub entries: Vec<(String, T)>,
    indexes: HashMap<String, usize>,
}

impl<T: Default> ByName<T> {
    pub fn get(&self, name: &str) -> Option<&T> {
        self.indexes.get(name).map(|&index| &self.entries[index].1)
    }

    /// The index of the name's entry, which is made if there is none.
    pub fn intern(&mut self, name: &str) -> Result<usize, ArenaError> {
        if let Some(&index) = self.indexes.get(name) {
            return Ok(index);
        }
        let index = self.entries.len();
        if index >= limits::NAMES_PER_RUN || name.len() > limits::NAME_BYTES {
            return Err(ArenaError::TooManyNames);
        }
        self.indexes.insert(name.to_owned(), index);
        self.entries.push((name.to_owned(), T::default()));
        Ok(index)
    }
}
