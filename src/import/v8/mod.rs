//! V8's traces and profiles.

pub(super) mod chrome_trace;
pub(super) mod heapprofile;
pub(super) mod meaning;
pub(super) mod trace_gc;
pub(super) mod zones;
