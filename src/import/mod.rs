//! A folder for each runtime, with an importer for each of its formats, behind one table.

mod android;
mod chakra;
mod dotnet;
mod events;
mod go;
mod hotspot;
mod importer;
mod library;
mod meaning;
mod mmgc;
mod native;
mod openj9;
mod part;
mod records;
pub(crate) mod requests;
mod sample_times;
mod sites;
mod spidermonkey;
mod suspects;
mod ticks;
mod v8;

mod join;

use crate::model::{Diagnostics, Run, Runtime, Source};
pub(crate) use importer::{FileImporters, Importer, importers};
pub(crate) use join::Folders;
pub(crate) use meaning::interpret;
pub(crate) use part::{ParsedPart, PartParser, PartStart};

/// Whether a file that starts so is of a format whose real files pack thousands of times.
pub(crate) fn packs_tightly(head: &[u8]) -> bool {
    let first_line = head.split(|&byte| byte == b'\n').next().unwrap_or_default();
    native::heaptrack::FORMAT.accepts_line(first_line.trim_ascii_end())
}

/// Whether the run is from a binary recording, and not from a log.
pub(crate) fn is_recording(run: &Run) -> bool {
    FORMATS.iter().any(|it| it.id == run.format && matches!(it.input, Input::Bytes { .. }))
}

/// Every format, in the order they are offered a line.
pub(crate) const FORMATS: &[Format] = &[
    events::FORMAT,
    hotspot::unified::FORMAT,
    hotspot::legacy::FORMAT,
    hotspot::nmt::FORMAT,
    hotspot::jfr::FORMAT,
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
    go::trace::FORMAT,
    go::pprof::FORMAT,
    dotnet::nettrace::FORMAT,
    android::logcat::FORMAT,
    chakra::FORMAT,
    mmgc::FORMAT,
    native::malloc_info::FORMAT,
    native::jemalloc_stats::FORMAT,
    native::dhat::FORMAT,
    native::heaptrack::FORMAT,
];

pub(crate) struct Format {
    pub id: &'static str,
    pub runtime: Runtime,
    /// What users call it: `GC log, JDK 9 and later`.
    pub title: &'static str,
    /// A command or setting that records it, ready to copy.
    #[cfg_attr(
        not(test),
        expect(dead_code, reason = "a test writes it into www/engine/formats.js")
    )]
    pub recording: &'static str,
    pub input: Input,
    pub importers: fn() -> Box<dyn FileImporters>,
}

/// What a format's importer is given, and how its files are recognised.
pub(crate) enum Input {
    Lines {
        /// A JSON or XML document, whose lines may be of any length and arrive in pieces.
        is_document: bool,
        /// A line that `detect` accepts holds one of these, of three bytes or more. They rule out
        /// most lines cheaply.
        markers: &'static [&'static str],
        /// Whether this line, with any log wrapper's prefix gone, shows the file to be of the
        /// format. The importer then gets the lines shortly before it too, and all that follow.
        detect: fn(&[u8]) -> bool,
    },
    /// For a `ByteImporter`. `sniff` sees up to the first 512 bytes of the unpacked file.
    Bytes { sniff: fn(&[u8]) -> bool },
}

impl Format {
    pub fn is_document(&self) -> bool {
        matches!(self.input, Input::Lines { is_document: true, .. })
    }

    pub fn markers(&self) -> &'static [&'static str] {
        match self.input {
            Input::Lines { markers, .. } => markers,
            Input::Bytes { .. } => &[],
        }
    }

    pub fn accepts_line(&self, line: &[u8]) -> bool {
        matches!(self.input, Input::Lines { detect, .. } if detect(line))
    }

    pub fn accepts_head(&self, head: &[u8]) -> bool {
        matches!(self.input, Input::Bytes { sniff } if sniff(head))
    }

    /// An empty run that starts at `origin`.
    fn new_run(&self, origin: Source, diag: &mut Diagnostics) -> Run {
        diag.count_run(origin);
        Run::new(self.id, self.runtime, origin)
    }
}
