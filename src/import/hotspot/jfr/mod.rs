//! `jfr`: Java Flight Recorder files, versions 2.0 (JDK 8 and 11) and 2.1.
//!
//! A file is chunks, end to end. Each has its own types and constants, and may use them before it
//! defines them, so one chunk is held at a time. A recording holds secrets, such as the environment
//! and every command line on the machine; only the events that `jvm.rs` names are decoded.

mod chunk;
mod collections;
mod encoding;
mod jvm;
mod launch;
mod old_objects;
mod part;
mod samples;
mod types;

use crate::import::records::{Progress, Records, at_byte};
use crate::import::{Format, Importer, Input, importers};
use crate::input::Line;
use crate::model::{Diagnostics, Runtime, Source};
use chunk::{Chunk, HEADER_BYTES, Header, MAGIC};
use jvm::Jvm;
use part::Part;

pub(crate) const FORMAT: Format = Format {
    id: "jfr",
    runtime: Runtime::HotSpot,
    title: "Flight Recorder file",
    recording: "java -XX:StartFlightRecording=filename=app.jfr -jar app.jar",
    input: Input::Bytes { sniff: |head| head.starts_with(MAGIC) },
    importers: importers::<Recording>,
};

/// A JVM starts another chunk at about 12 MB.
const CHUNK_BYTES: u64 = 256 << 20;

#[derive(Clone, Default)]
struct Recording {
    records: Records,
    jvms: Jvms,
}

#[derive(Clone, Default)]
struct Jvms {
    all: Vec<Jvm>,
    /// Bytes that were never flushed may follow the last chunk.
    last_is_unfinished: bool,
}

impl Jvms {
    fn read(&mut self, bytes: &[u8], source: Source, diag: &mut Diagnostics) -> Progress {
        let Some(header) = Header::read(bytes) else { return Progress::NeedsMore };
        if !bytes.starts_with(MAGIC) {
            if !self.last_is_unfinished {
                diag.warn_about(source, "what follows the last chunk is no chunk", at_byte(source));
            }
            return Progress::Stop;
        }
        let (major, minor) = header.version;
        if major != 2 {
            let why = format!("it is JFR version {major}.{minor}, and gclens reads version 2");
            diag.refuse(source, why);
            return Progress::Stop;
        }
        if header.bytes > CHUNK_BYTES {
            let limit = CHUNK_BYTES >> 20;
            diag.refuse(source, format!("its JFR chunk {} is over {limit} MiB", at_byte(source)));
            return Progress::Stop;
        }
        if header.bytes <= HEADER_BYTES as u64 {
            diag.warn_about(source, "a chunk was never finished, and is left out", at_byte(source));
            return Progress::Stop;
        }
        let Some(bytes) = bytes.get(..header.bytes as usize) else { return Progress::NeedsMore };
        self.last_is_unfinished = !header.is_finished;
        if self.last_is_unfinished {
            diag.warn(source, "the JVM did not finish the recording, so its end is missing");
        }
        self.add(header, bytes, source, diag);
        Progress::Read(bytes.len())
    }

    fn add(&mut self, header: Header, bytes: &[u8], source: Source, diag: &mut Diagnostics) {
        let Some(chunk) = Chunk::read(header, bytes, source) else {
            return diag.warn_about(
                source,
                "a chunk cannot be read, and is left out",
                at_byte(source),
            );
        };
        if !self.all.last().is_some_and(|jvm| jvm.goes_on_in(&chunk)) {
            self.all.push(Jvm::new(FORMAT.new_run(source, diag)));
        }
        if let Some(jvm) = self.all.last_mut() {
            jvm.add(&chunk, diag);
        }
    }
}

impl Importer for Recording {
    type Piece = Part;

    fn line(&mut self, line: &Line<'_>, diag: &mut Diagnostics) -> bool {
        self.records.push(line.text, line.source, &mut |bytes, at| self.jvms.read(bytes, at, diag));
        true
    }

    fn finish(mut self, diag: &mut Diagnostics) -> Vec<Part> {
        let (rest, source) = self.records.rest();
        if !rest.is_empty() && (rest.starts_with(MAGIC) || !self.jvms.last_is_unfinished) {
            diag.warn_about(source, "the recording is cut off in its last chunk", at_byte(source));
        }
        if let Some(header) = Header::read(rest) {
            self.jvms.add(header, rest, source, diag);
        }
        if self.jvms.all.is_empty() {
            diag.refuse(source, "it is a JFR file that is cut off or damaged in its first chunk");
        }
        let parts: Vec<_> = self.jvms.all.into_iter().filter_map(|jvm| jvm.finish(diag)).collect();
        if parts.is_empty() {
            let why = "it is a JFR file with no GC, allocation or native memory events; \
                       record with settings=default or settings=profile";
            diag.refuse(source, why);
        }
        parts
    }
}
