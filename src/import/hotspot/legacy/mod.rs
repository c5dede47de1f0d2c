//! HotSpot's GC log up to JDK 8, from `-Xloggc` or `-verbose:gc`. Its only specification is the
//! JVM's source, where `GCTraceTime` prints the brackets.
//!
//! ```text
//! 4.179: [GC (Allocation Failure) 4.179: [ParNew
//! Desired survivor size 1671168 bytes, new threshold 1 (max 6)
//! : 26240K->3264K(29504K), 0.0360244 secs] 26240K->3544K(95040K), 0.0361462 secs]
//! ```
//!
//! A pause is an outermost record, stamped at its start. Records nest and span lines, and other
//! threads print into the middle of them, so the reader follows brackets and not lines.
//!
//! Without `-XX:+PrintGCDetails` the log does not tell Serial from Parallel, nor before JDK 8 an
//! initial mark from a remark. It never says why a safepoint that is not GC was taken.

mod clock;
mod details;
mod header;
mod jvm;
mod lines;
mod part;
mod pause;
mod reader;
mod syntax;

use crate::base::scan::{self, Scan};
use crate::import::join::{self, Folders, Join};
use crate::import::{Format, Importer, Input, PartParser, importers};
use crate::input::Line;
use crate::model::{Diagnostics, Run, Runtime};
use jvm::{Beginning, Jvm};
use reader::Reader;
use syntax::{Opening, STOPPED};

pub(crate) const FORMAT: Format = Format {
    id: "hotspot-legacy",
    runtime: Runtime::HotSpot,
    title: "GC log, JDK 8 and older",
    recording: "java -Xloggc:gc.log -XX:+PrintGCDetails -XX:+PrintGCDateStamps -XX:+PrintGCApplicationStoppedTime",
    input: Input::Lines {
        is_document: false,
        markers: &[
            "[GC",
            "[Full GC",
            "[ParNew",
            "[CMS-concurrent-",
            "[Pause ",
            STOPPED,
            header::FLAGS,
            header::RELEASE,
        ],
        detect,
    },
    importers: importers::<LegacyLog>,
};

fn detect(line: &[u8]) -> bool {
    let mut scan = Scan(line.trim_ascii_start());
    let is_stamped = syntax::skip_stamps(&mut scan);
    if !scan.eat("[") {
        return match is_stamped {
            true => scan.eat(STOPPED),
            false => scan.eat(header::FLAGS) || header::starts_with_version(scan.0),
        };
    }
    match Opening::read(&mut scan, is_stamped) {
        Opening::Pause(_) => {
            is_stamped
                || [" secs]", " ms]", "[ParNew", "[DefNew"]
                    .iter()
                    .any(|sign| scan::contains(line, sign))
                || scan.eat(" (")
        }
        Opening::Concurrent(_) => true,
        // A later line of a record. What follows in it must not pass for the start of the line.
        Opening::Generation(_) => is_stamped,
        _ => false,
    }
}

#[derive(Clone, Default)]
struct LegacyLog(Option<Reader>);

impl Importer for LegacyLog {
    type Piece = Jvm;

    fn line(&mut self, line: &Line<'_>, diag: &mut Diagnostics) -> bool {
        self.0.get_or_insert_with(|| Reader::new(line.source, diag)).line(line, diag)
    }

    fn part_parser(&mut self) -> Option<&mut dyn PartParser> {
        self.0.as_mut().filter(|reader| reader.takes_parts()).map(|reader| reader as _)
    }

    fn finish(self, diag: &mut Diagnostics) -> Vec<Jvm> {
        self.0.map(|reader| reader.finish(diag)).unwrap_or_default()
    }
}

impl Join for Jvm {
    fn join(mut pieces: Vec<Self>, folders: &Folders<'_>, diag: &mut Diagnostics) -> Vec<Run> {
        if pieces.iter().any(Jvm::has_events) {
            // A file that rotation has only just begun is no run of its own.
            pieces.retain(|piece| {
                piece.has_events() || !matches!(piece.beginning, Beginning::Rotation(_))
            });
        }
        let mut runs = join::by_time(pieces, folders, diag);
        runs.iter_mut().for_each(jvm::note_what_is_missing);
        runs
    }
}
