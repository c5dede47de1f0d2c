//! `hotspot-unified`: what `-Xlog:gc` writes in JDK 9 and later (JEP 158 and JEP 271).
//!
//! ```text
//! [0.055s][info][gc,start ] GC(0) Pause Young (Normal) (G1 Evacuation Pause)
//! [0.057s][info][gc,phases] GC(0)   Evacuate Collection Set: 1.3ms
//! [0.057s][info][gc,heap  ] GC(0) Eden regions: 6->0(16)
//! [0.057s][info][gc       ] GC(0) Pause Young (Normal) (G1 Evacuation Pause) 6M->1M(64M) 2.095ms
//! [0.057s][info][gc,cpu   ] GC(0) User=0.00s Sys=0.00s Real=0.00s
//! ```
//!
//! Every bracket is optional, so lines are told by their message. A line is stamped when its work
//! ends; the start is that stamp less the duration. Sizes are cut to whole MiB. Nothing says which
//! JVM wrote a file, so `rotation` decides that from collection numbers and clocks.

mod clock;
mod concurrent;
mod entry;
mod figures;
mod header;
mod jvm;
mod labels;
mod lanes;
mod notices;
mod parser;
mod pauses;
mod phases;
mod piece;
mod rotation;
mod safepoints;
#[cfg(test)]
mod tests;
mod vocabulary;
mod zgc;

use crate::base::order::Order;
use crate::import::join::{self, Folders, Join};
use crate::import::{Format, Importer, Input, PartParser, importers};
use crate::input::Line;
use crate::model::{Diagnostics, Run, Runtime};
use entry::Entry;
use lanes::Lanes;
use notices::Notice;
use parser::Outcome;
use piece::Piece;

pub(crate) const FORMAT: Format = Format {
    id: "hotspot-unified",
    runtime: Runtime::HotSpot,
    title: "GC log, JDK 9 and later",
    recording: "java '-Xlog:gc*,safepoint:file=gc.log:time,uptime,level,tags' ...",
    input: Input::Lines {
        is_document: false,
        markers: &[
            "GC(",
            "Using ",
            "[gc",
            "[safepoint",
            "Safepoint \"",
            "Total time for ",
            " Stall (",
        ],
        detect,
    },
    importers: importers::<UnifiedLog>,
};

fn detect(line: &[u8]) -> bool {
    let entry = Entry::split(line, Default::default());
    let is_decorated = !entry.decorators.is_empty();
    let starts_with = |words: &str| entry.message.starts_with(words.as_bytes());
    match entry.number {
        Some(_) => is_decorated || ["Pause ", "Concurrent "].into_iter().any(starts_with),
        None => {
            header::named_collector(entry.message).is_some()
                || safepoints::Stop::read(entry.message).is_some_and(|_| is_decorated)
                || (is_decorated
                    && matches!(Notice::read(entry.message, None), Some(Notice::Stall(..))))
                || (entry.has_gc_tags() && entry.stamp().uptime.is_some())
        }
    }
}

/// One file, cut wherever another JVM's lines begin.
#[derive(Clone, Default)]
struct UnifiedLog {
    pieces: Vec<Piece>,
    /// Once a line has named its writer.
    lanes: Option<Box<Lanes>>,
}

impl Importer for UnifiedLog {
    type Piece = Piece;

    #[inline(always)]
    fn line(&mut self, line: &Line<'_>, diag: &mut Diagnostics) -> bool {
        if self.lanes.is_some() {
            return self.line_in_lane(line, diag);
        }
        match self
            .pieces
            .last_mut()
            .filter(|piece| piece.parser.understood_lines > 0 || !detect(line.text))
            .map(|piece| piece.read(line, diag))
        {
            Some(Outcome::Understood) => true,
            Some(Outcome::Foreign) => false,
            Some(Outcome::AnotherJvm) | None => self.begin_piece(line, diag),
        }
    }

    fn part_parser(&mut self) -> Option<&mut dyn PartParser> {
        self.lanes.is_none().then_some(self.pieces.last_mut()?)
    }

    fn finish(mut self, _: &mut Diagnostics) -> Vec<Piece> {
        if self.lanes.is_some_and(|lanes| lanes.tells_pids_apart()) {
            for piece in &mut self.pieces {
                piece.parser.process.pid = piece.writer.as_ref().and_then(|writer| writer.id);
            }
        }
        self.pieces
    }
}

impl Join for Piece {
    fn join(mut pieces: Vec<Self>, folders: &Folders<'_>, diag: &mut Diagnostics) -> Vec<Run> {
        pieces.retain(|piece| piece.parser.understood_lines > 0);
        pieces.order_by_key(Piece::order);
        join::rotated::<rotation::Pieces>(pieces, Piece::first_line, folders, diag)
    }
}

impl UnifiedLog {
    #[inline(never)]
    fn line_in_lane(&mut self, line: &Line<'_>, diag: &mut Diagnostics) -> bool {
        let lane =
            self.lanes.get_or_insert_default().lane_of(&Entry::split(line.text, line.source));
        let read = lane.piece.map(|index| (index, self.pieces[index].read(line, diag)));
        let (index, outcome) =
            read.filter(|read| read.1 != Outcome::AnotherJvm).unwrap_or_else(|| {
                let mut piece = Piece::new(FORMAT.new_run(line.source, diag));
                let outcome = piece.read(line, diag);
                self.pieces.push(piece);
                (self.pieces.len() - 1, outcome)
            });
        lane.piece = Some(index);
        if self.pieces[index].writer != lane.pause_writer {
            self.pieces[index].writer.clone_from(&lane.pause_writer);
        }
        outcome == Outcome::Understood
    }

    #[cold]
    fn begin_piece(&mut self, line: &Line<'_>, diag: &mut Diagnostics) -> bool {
        let unused = self.pieces.pop_if(|piece| piece.parser.understood_lines == 0);
        diag.uncount_runs(usize::from(unused.is_some()));
        if let Some(fragment) = self.pieces.pop_if(|piece| piece.is_cut_line()) {
            diag.warn(fragment.first_line(), "a line that has lost its timestamp was left out");
        }
        if detect(line.text) && Entry::split(line.text, line.source).writer().is_some() {
            return self.line_in_lane(line, diag);
        }
        let mut piece = Piece::new(FORMAT.new_run(line.source, diag));
        let outcome = piece.read(line, diag);
        self.pieces.push(piece);
        outcome == Outcome::Understood
    }
}
