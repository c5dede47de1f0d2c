//! What ART and Dalvik write to logcat.

pub(super) mod logcat;
pub(super) mod meaning;
