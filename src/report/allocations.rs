//! The `allocations` section.

use super::table::Table;
use crate::analysis::View;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct AllocationSection {}

impl AllocationSection {
    pub fn of(_view: &View<'_>) -> Self {
        Self {}
    }

    pub fn tables(&self) -> Vec<Table> {
        Vec::new()
    }
}
