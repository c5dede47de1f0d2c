//! OpenJ9's verbose GC log and free-list summaries.

pub(super) mod freelist;
pub(super) mod meaning;
pub(super) mod verbosegc;
