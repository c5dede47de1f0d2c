//! From pushed chunks of bytes to lines and JSON values. Nothing here knows a trace format.

pub(crate) mod json;
mod lines;
pub(crate) mod scan;
mod timestamp;

pub(crate) use lines::{Line, LineSplitter};
pub(crate) use timestamp::Timestamp;
