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
mod part;
mod pause;
mod reader;

use crate::base::Nanos;
use crate::base::scan::{self, Scan};
use crate::import::hotspot::java_error::{keep_direct_limit, out_of_memory_cause};
use crate::import::join::{self, Folders, Join};
use crate::import::meaning::OUT_OF_MEMORY;
use crate::import::{Format, Importer, Input, PartParser, importers};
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
    input: Input::Lines { is_document: true, markers: &OPENINGS, detect },
    importers: importers::<VerboseGc>,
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

#[derive(Clone, Default)]
struct VerboseGc {
    tokenizer: XmlTokenizer,
    reader: Option<Reader>,
}

impl VerboseGc {
    fn into_pieces(self, diag: &mut Diagnostics) -> Vec<Jvm> {
        let Some(mut reader) = self.reader else { return Vec::new() };
        self.tokenizer.unfinished().inspect(|tag| _ = reader.tag(tag, diag));
        reader.finish(diag)
    }
}

impl Importer for VerboseGc {
    type Piece = Jvm;

    fn line(&mut self, line: &Line<'_>, diag: &mut Diagnostics) -> bool {
        let reader = self.reader.get_or_insert_with(|| Reader::new(line.source, diag));
        let mut is_understood = line.text.is_empty();
        if let Err(limit) = self.tokenizer.push(line, |tag| is_understood |= reader.tag(tag, diag))
        {
            diag.refuse(line.source, limit);
        }
        if !is_understood && let Some(cause) = out_of_memory_cause(line.text) {
            keep_direct_limit(line.text, &mut reader.jvm.run);
            reader.jvm.add_notice(OUT_OF_MEMORY, cause, line.source);
            return true;
        }
        is_understood
    }

    fn part_parser(&mut self) -> Option<&mut dyn PartParser> {
        self.reader.as_ref()?.takes_parts().then_some(self)
    }

    fn finish(self, diag: &mut Diagnostics) -> Vec<Jvm> {
        self.into_pieces(diag)
    }
}

impl Join for Jvm {
    fn join(pieces: Vec<Self>, folders: &Folders<'_>, diag: &mut Diagnostics) -> Vec<Run> {
        let (mut pieces, headers): (Vec<_>, Vec<_>) = pieces
            .into_iter()
            .partition(|piece| piece.serials.is_some() || jvm::has_collections(&piece.run));
        // A file that rotation has only just begun is no run of its own.
        let launches: HashSet<_> = pieces.iter().map(Jvm::first_date).collect();
        let is_launch =
            |header: &Jvm| header.has_first_header && !launches.contains(&header.first_date());
        pieces
            .extend(headers.into_iter().filter(|header| launches.is_empty() || is_launch(header)));
        let mut runs = join::by_time(pieces, folders, diag);
        for run in &mut runs {
            if !jvm::has_collections(run) {
                run.note(Topic::Pauses, "The log has no collection yet.");
            }
        }
        runs
    }
}
