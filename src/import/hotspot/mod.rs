//! HotSpot's GC logs, flight recordings and native memory reports.

pub(super) mod java_error;
pub(super) mod jfr;
pub(super) mod legacy;
pub(super) mod meaning;
pub(super) mod nmt;
pub(super) mod unified;
