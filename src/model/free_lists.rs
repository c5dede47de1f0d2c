//! The holes of each memory pool at one moment.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct FreeListSnapshot {}
