//! Units, times and text, with no knowledge of traces.

pub(crate) mod bytes;
pub(crate) mod json;
pub(crate) mod order;
pub(crate) mod paths;
pub(crate) mod scan;
pub(crate) mod text;
mod time;
pub(crate) mod typed;
pub(crate) mod units;
pub(crate) mod wire;
pub(crate) mod words;

pub(crate) use time::{Interval, Nanos, WallClock};
