//! `v8-heapprofile`: not read yet.

use super::Format;

pub(super) const FORMAT: Format = Format::unwritten("v8-heapprofile");
