//! A folder for each runtime, with an importer for each of its formats, behind one table.

mod chakra;
mod events;
mod go;
mod hotspot;
mod importer;
mod mmgc;
mod native;
mod openj9;
mod spidermonkey;
mod v8;

mod rotation;

pub(crate) use importer::{Batch, Importer, batch};

use crate::model::{Diagnostics, Run, Runtime, Source};

/// Every format, in the order they are offered a line.
pub(crate) const FORMATS: &[Format] = &[
    events::FORMAT,
    hotspot::unified::FORMAT,
    hotspot::legacy::FORMAT,
    hotspot::nmt::FORMAT,
    openj9::verbosegc::FORMAT,
    openj9::freelist::FORMAT,
    v8::trace_gc::FORMAT,
    v8::chrome_trace::FORMAT,
    v8::zones::FORMAT,
    v8::heapprofile::FORMAT,
    spidermonkey::text::FORMAT,
    spidermonkey::json::FORMAT,
    spidermonkey::profile::FORMAT,
    spidermonkey::firefox_profile::FORMAT,
    go::gctrace::FORMAT,
    chakra::FORMAT,
    mmgc::FORMAT,
    native::malloc_info::FORMAT,
    native::jemalloc_stats::FORMAT,
    native::dhat::FORMAT,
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

impl Format {
    /// An empty run that starts at `origin`.
    fn new_run(&self, origin: Source, log: &mut Diagnostics) -> Run {
        log.count_run(origin);
        Run::new(self.id, self.runtime, origin)
    }
}
