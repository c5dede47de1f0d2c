//! Prints runs as their runtime would have. Each form reads back through its importer.

mod chakra_memory;
mod hotspot_nmt;
mod mmgc_profile;
mod openj9_freelist;
mod spidermonkey_json;
mod spidermonkey_text;

use crate::analysis::View;

/// The text for some runs, or what they lack for it: `arenas`, `slices with times`.
pub(crate) type Writer = fn(&[View<'_>]) -> Result<String, &'static str>;

/// By the id of the format that they write.
pub(crate) const WRITERS: &[(&str, Writer)] = &[
    ("spidermonkey-text", spidermonkey_text::write),
    ("spidermonkey-json", spidermonkey_json::write),
    ("chakra-memory", chakra_memory::write),
    ("openj9-freelist", openj9_freelist::write),
    ("hotspot-nmt", hotspot_nmt::write),
    ("mmgc-profile", mmgc_profile::write_grouped),
];

/// `mmgc-profile` as a plain list of stacks.
pub(crate) const FLAT_MMGC_WRITER: Writer = mmgc_profile::write_flat;
