//! Why an event changed no figure.

use super::keys;
use crate::accumulate::arenas::ArenaError;
use crate::accumulate::free_lists::FreeListError;
use crate::accumulate::slices::SliceError;
use crate::accumulate::{allocations, memory_files};
use crate::model::{Diagnostics, Source};

#[derive(Debug)]
pub(crate) enum Misuse {
    /// What is wrong, and the key or the value at fault.
    Event(&'static str, Option<String>),
    /// The first that was looked for. A `KeyChecker` names them all.
    MissingKey(&'static str),
    UnknownEvent(String),
    /// The stream is past a limit, so later figures could not be trusted either.
    Limit(&'static str),
}

impl Misuse {
    pub fn metadata(what: &'static str, detail: &str) -> Self {
        Self::Event(what, Some(detail.to_owned()))
    }

    fn new(what: &'static str, is_limit: bool) -> Self {
        if is_limit { Self::Limit(what) } else { Self::Event(what, None) }
    }

    pub fn report(self, source: Source, diag: &mut Diagnostics) {
        match self {
            Self::Event(what, Some(detail)) => diag.warn_about(source, what, detail),
            Self::Event(what, None) => diag.warn(source, what),
            Self::MissingKey(key) => diag.warn_about_each(source, keys::MISSING, key),
            Self::UnknownEvent(kind) => {
                let detail = keys::with_nearest_event(&kind);
                diag.warn_about_each(source, "an event of an unknown kind", detail);
            }
            Self::Limit(what) => diag.refuse(source, what),
        }
    }
}

impl From<SliceError> for Misuse {
    fn from(error: SliceError) -> Self {
        Self::new(error.message(), false)
    }
}

impl From<ArenaError> for Misuse {
    fn from(error: ArenaError) -> Self {
        Self::new(error.message(), error == ArenaError::TooManyNames)
    }
}

impl From<FreeListError> for Misuse {
    fn from(error: FreeListError) -> Self {
        Self::new(error.message(), error == FreeListError::TooManyNames)
    }
}

impl From<memory_files::FileError> for Misuse {
    fn from(error: memory_files::FileError) -> Self {
        use memory_files::FileError::{TooManyNames, TooManySnapshots};
        Self::new(error.message(), matches!(error, TooManyNames | TooManySnapshots))
    }
}

impl From<allocations::BlockError> for Misuse {
    fn from(error: allocations::BlockError) -> Self {
        Self::new(error.message(), error == allocations::BlockError::TooManyNames)
    }
}
