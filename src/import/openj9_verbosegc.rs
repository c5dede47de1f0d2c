//! `openj9-verbosegc`: not read yet.

use super::Format;

pub(super) const FORMAT: Format = Format::unwritten("openj9-verbosegc");
