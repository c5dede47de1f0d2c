//! The verbose GC log of OpenJ9 and IBM Java, as OpenJ9's manual and `schema.xsd` describe it.
//!
//! ```text
//! <exclusive-start id="2" timestamp="2026-03-04T10:00:00.120" />
//! <gc-start type="scavenge"><mem-info free="100" total="900" /></gc-start>
//! <gc-end type="scavenge" durationms="4.750"><mem-info free="700" total="900" /></gc-end>
//! <exclusive-end id="9" timestamp="2026-03-04T10:00:00.125" durationms="5.000" />
//! ```
//!
//! A pause runs from `exclusive-start` to `exclusive-end`. In the schema of Java 5 and 6 it is one
//! `af`, `sys` or `con` element. A running JVM has not closed its document, so tags are read as a
//! stream. Stamps are local time with no zone and no uptime; Metronome only sums its pauses up.

mod clock;
mod jvm;
mod metronome;
mod old_schema;
mod pause;
mod reader;

use crate::base::Nanos;
use crate::base::scan::{self, Scan};
use crate::import::hotspot::java_error::out_of_memory_cause;
use crate::import::{Format, Importer, batch, rotation};
use crate::input::Line;
use crate::input::xml::{Tag, XmlTokenizer};
use crate::model::{Diagnostics, Run, Runtime, Topic};
use foldhash::HashSet;
use jvm::Jvm;
use reader::Reader;

pub(crate) const FORMAT: Format = Format {
    id: "openj9-verbosegc",
    runtime: Runtime::OpenJ9,
    title: "Verbose GC log",
    recording: "java -Xverbosegclog:gc.xml",
    is_document: true,
    markers: &OPENINGS,
    detect,
    batch: batch::<VerboseGc>,
};

const OPENINGS: [&str; 9] = [
    "<verbosegc",
    "<exclusive-start ",
    "<exclusive-end ",
    "<gc-start ",
    "<gc-op ",
    "<af type=",
    "<sys id=",
    "<con event=",
    "<gc type=\"heartbeat\"",
];

fn detect(line: &[u8]) -> bool {
    let line = line.trim_ascii_start();
    OPENINGS.iter().any(|opening| Scan(line).eat(opening))
        || line.starts_with(b"<?xml") && scan::contains(line, "<verbosegc")
}

/// An attribute in milliseconds.
fn millis(tag: &Tag<'_>, name: &str) -> Option<Nanos> {
    let mut scan = Scan(tag.raw(name)?);
    scan.decimal().filter(|_| scan.0.is_empty())?.of(Nanos::MILLISECOND)
}

#[derive(Default)]
struct VerboseGc {
    tokenizer: XmlTokenizer,
    reader: Option<Reader>,
}

impl VerboseGc {
    fn into_pieces(self, log: &mut Diagnostics) -> Vec<Jvm> {
        let Some(mut reader) = self.reader else { return Vec::new() };
        self.tokenizer.unfinished().inspect(|tag| _ = reader.tag(tag, log));
        reader.finish(log)
    }
}

impl Importer for VerboseGc {
    fn line(&mut self, line: &Line<'_>, log: &mut Diagnostics) -> bool {
        let reader = self.reader.get_or_insert_with(|| Reader::new(line.source, log));
        let mut is_understood = line.text.is_empty();
        if let Err(limit) = self.tokenizer.push(line, |tag| is_understood |= reader.tag(tag, log)) {
            log.refuse(line.source, limit);
        }
        if !is_understood && let Some(cause) = out_of_memory_cause(line.text) {
            reader.jvm.add_notice(jvm::OUT_OF_MEMORY, cause, line.source);
            return true;
        }
        is_understood
    }

    fn finish(self, log: &mut Diagnostics) -> Vec<Run> {
        Self::finish_all(vec![self], log)
    }

    fn finish_all(files: Vec<Self>, log: &mut Diagnostics) -> Vec<Run> {
        let pieces = files.into_iter().flat_map(|file| file.into_pieces(log));
        let (mut pieces, headers): (Vec<_>, Vec<_>) =
            pieces.partition(|piece| piece.serials.is_some() || jvm::has_collections(&piece.run));
        // A file that rotation has only just begun is no run of its own.
        let launches: HashSet<_> = pieces.iter().map(Jvm::first_date).collect();
        let is_launch =
            |header: &Jvm| header.has_first_header && !launches.contains(&header.first_date());
        pieces
            .extend(headers.into_iter().filter(|header| launches.is_empty() || is_launch(header)));
        let mut runs = rotation::join(pieces, log);
        for run in &mut runs {
            if !jvm::has_collections(run) {
                run.note(Topic::Pauses, "The log has no collection yet.");
            }
        }
        runs
    }
}
