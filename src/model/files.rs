//! The files of a load, and what was wrong with them.

use crate::base::paths::folder_of;
use crate::base::units;
use crate::base::wire::{Decode, Encode};
use serde::{Deserialize, Serialize};
use std::fmt;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, Encode, Decode)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub(crate) struct FileSummary {
    pub name: String,
    /// Absent when the file is no trace.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub format: Option<String>,
    pub lines: u64,
    /// Blank lines count as understood.
    pub understood_lines: u64,
    /// It was refused, or named by the user and no trace. A warning says why.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub unreadable: bool,
    /// Absent in a trace that was not read from files.
    #[serde(skip)]
    pub origin: Option<Origin>,
}

impl FileSummary {
    /// An archive counts as a folder. Empty for a bare name.
    pub fn folder(&self) -> &str {
        folder_of(&self.name)
    }
}

/// Where to find a file's text again.
#[derive(Clone, Copy, Debug, PartialEq, Encode, Decode)]
pub(crate) struct Origin {
    /// Among the files given to the loader.
    pub given_index: usize,
    /// Among the plain files that came out of that one.
    pub member_index: usize,
    /// Offsets in the text are offsets in the given file.
    pub is_verbatim: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Encode, Decode)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub(crate) struct Warning {
    pub file: String,
    /// Where it first occurred. Absent when it is about the whole file.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub line: Option<u64>,
    pub message: String,
    /// How often it occurred in the file.
    pub count: u64,
    /// The message without what it quotes or names. Absent in a warning that was read back.
    #[serde(skip)]
    pub public_message: Option<String>,
}

impl fmt::Display for Warning {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}", self.file)?;
        if let Some(line) = self.line {
            write!(out, ":{line}")?;
        }
        write!(out, ": {}", self.message)?;
        if self.count > 1 {
            write!(out, " ({} times)", units::count(self.count))?;
        }
        Ok(())
    }
}
