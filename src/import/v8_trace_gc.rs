//! `v8-trace-gc`: not read yet.

use super::Format;

pub(super) const FORMAT: Format = Format::unwritten("v8-trace-gc");
