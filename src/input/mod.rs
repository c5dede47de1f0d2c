//! From pushed chunks of bytes to lines, JSON values and XML tags. Nothing here knows a trace format.

mod backlog;
mod decode;
pub(crate) mod json;
pub(crate) mod lines;
mod markers;

mod timestamp;
pub(crate) mod unpack;

pub(crate) mod wrapper;
pub(crate) mod xml;

pub(crate) use backlog::Backlog;
pub(crate) use decode::Decoder;
pub(crate) use lines::{Line, LineSplitter, Lines};
pub(crate) use markers::Markers;
pub(crate) use timestamp::Timestamp;
