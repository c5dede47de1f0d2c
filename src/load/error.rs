//! Why a load gave no trace.

/// Why nothing could be read. The message names the file and, where there is one, the line.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{message}")]
pub struct LoadError {
    pub(super) kind: LoadErrorKind,
    pub(super) message: String,
    /// Where the first reason in the message lies.
    pub(crate) file: Option<String>,
    pub(crate) line: Option<u64>,
}

/// What a program can do about a [`LoadError`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum LoadErrorKind {
    /// There is no whole record yet. More of the same input may give a trace.
    Incomplete,
    /// The input is no trace that gclens knows.
    UnknownFormat,
    /// It is damaged, past a limit or of no use, or could not be opened.
    Unreadable,
    /// It is a link or a saved report that does not open.
    BrokenLink,
}

impl LoadError {
    /// Tells "not yet" from "never".
    pub fn kind(&self) -> LoadErrorKind {
        self.kind
    }
}
