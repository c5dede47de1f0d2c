//! `spidermonkey-profile`: not read yet.

use super::Format;

pub(super) const FORMAT: Format = Format::unwritten("spidermonkey-profile");
