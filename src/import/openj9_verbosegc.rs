//! `openj9-verbosegc`: not read yet.

#[path = "../input/xml.rs"]
pub(super) mod xml;

use super::Format;

pub(super) const FORMAT: Format = Format::unwritten("openj9-verbosegc");
