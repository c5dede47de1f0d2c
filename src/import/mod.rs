//! One importer for each format, behind one trait and one table.

mod chakra_memory;
mod chrome_trace;
mod dhat;
mod events;
mod firefox_profile;
mod go_gctrace;
mod hotspot_legacy;
mod hotspot_nmt;
mod hotspot_unified;
mod importer;
mod java_error;
mod jemalloc_stats;
mod log;
mod malloc_info;
mod mmgc_profile;
mod openj9_freelist;
mod openj9_verbosegc;
mod rotation;
mod spidermonkey_json;
mod spidermonkey_profile;
mod spidermonkey_text;
mod v8_heapprofile;
mod v8_trace_gc;
mod v8_zones;

pub(crate) use importer::{Batch, Importer, batch};
pub(crate) use log::{Log, LogMark, Problem, shortened};

use crate::model::Runtime;

/// Every format, in the order they are offered a line.
pub(crate) const FORMATS: &[Format] = &[
    events::FORMAT,
    hotspot_unified::FORMAT,
    hotspot_legacy::FORMAT,
    hotspot_nmt::FORMAT,
    openj9_verbosegc::FORMAT,
    openj9_freelist::FORMAT,
    v8_trace_gc::FORMAT,
    chrome_trace::FORMAT,
    v8_zones::FORMAT,
    v8_heapprofile::FORMAT,
    spidermonkey_text::FORMAT,
    spidermonkey_json::FORMAT,
    spidermonkey_profile::FORMAT,
    firefox_profile::FORMAT,
    go_gctrace::FORMAT,
    chakra_memory::FORMAT,
    mmgc_profile::FORMAT,
    malloc_info::FORMAT,
    jemalloc_stats::FORMAT,
    dhat::FORMAT,
];

pub(crate) struct Format {
    pub id: &'static str,
    pub runtime: Runtime,
    /// What users call it: `GC log, JDK 9 and later`.
    pub title: &'static str,
    /// A command or setting that records it, ready to copy.
    pub recording: &'static str,
    /// A JSON or XML document, whose lines may be of any length and arrive in pieces.
    pub is_document: bool,
    /// A line that `detect` accepts holds one of these. They rule out most lines cheaply.
    pub markers: &'static [&'static str],
    /// Whether this line, with any log wrapper's prefix gone, shows the file to be of the format.
    /// The importer then gets the lines shortly before it too, and all that follow.
    pub detect: fn(&[u8]) -> bool,
    pub batch: fn() -> Box<dyn Batch>,
}
