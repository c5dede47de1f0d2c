//! Go's GC trace.

pub(super) mod gctrace;
