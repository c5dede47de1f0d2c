//! Go's traces and heap profiles.

pub(super) mod gctrace;
pub(super) mod pprof;
pub(super) mod trace;
