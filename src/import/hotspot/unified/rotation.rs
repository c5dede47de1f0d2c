//! Joins the files of a rotated log, given in any order, into one run for each JVM.
//!
//! A file is read as it streams in, before its predecessor is known, and rotation can fall between
//! any two lines. So a piece keeps the text of its head. Its predecessor's parser later reads on
//! through that text, and the piece supplies only the events that came after it, by which time its
//! own parser had seen enough to stand where the predecessor's does.

use super::header;
use super::parser::Parser;
use super::piece::{Piece, RowCounts};
use crate::base::{Interval, Nanos};
use crate::import::join::{CLOCK_SET, Chain, Link, MISSING_FILE};
use crate::input::Line;
use crate::model::{Diagnostics, Run, Source, TrackId};

/// The pieces of one JVM in order, each with how many of its first events an earlier one has.
pub(super) struct Pieces {
    earlier: Vec<(Piece, RowCounts)>,
    last: (Piece, RowCounts),
    gaps: Vec<Interval>,
    /// Where all gaps are reported, as one warning.
    first_gap: Option<Source>,
}

impl Chain for Pieces {
    type Piece = Piece;

    fn new(first: Piece) -> Self {
        Self {
            earlier: Vec::new(),
            last: (first, RowCounts::default()),
            gaps: Vec::new(),
            first_gap: None,
        }
    }

    fn link(&self, next: &Piece) -> Option<(Link, Option<Nanos>)> {
        Some((self.last.0.link(next)?, self.last.0.distance_to(next)))
    }

    fn births(piece: &Piece) -> Option<[Nanos; 2]> {
        let clock = &piece.run().clock;
        (piece.origin() == Nanos::ZERO).then_some([clock.wall?.zero, clock.last_wall()?.zero])
    }

    fn add(&mut self, mut next: Piece, link: Link, diag: &mut Diagnostics) {
        let last = &mut self.last.0;
        let clock = &last.parser.jvm.clock;
        let set_back = clock.set_back_earlier + clock.set_back;
        next.parser.jvm.clock.set_back_earlier = set_back;
        if link == Link::ClockSet {
            diag.warn(next.first_line(), CLOCK_SET);
        }
        let repeated = match link {
            Link::Adjacent | Link::Later { .. } | Link::ClockSet => {
                // The piece has already warned of these lines.
                let mut unheard = Diagnostics::default();
                for (text, source) in std::mem::take(&mut next.head) {
                    last.parser.read(&Line { text: &text, source, continues: false }, &mut unheard);
                }
                let Some(rows) = next.rows_in_head else { return };
                rows
            }
            Link::Gap { .. } => {
                last.parser.flush();
                diag.warn(*self.first_gap.get_or_insert(next.first_line()), MISSING_FILE);
                let resumed = next.run().clock.span.map(|it| it.start + next.origin());
                let gap = last
                    .last_reading()
                    .zip(resumed)
                    .map(|(start, end)| Interval { start: start + set_back, end: end + set_back });
                self.gaps.extend(gap.filter(|gap| gap.start < gap.end));
                RowCounts::default()
            }
            Link::Overlap => {
                let reach = |it: &Piece| (it.last_reading(), it.parser.highest_number);
                if reach(&next) <= reach(last) {
                    return;
                }
                // What the earlier copy still holds back, the later one has in full.
                TrackId::ALL.map(|id| next.rows_shared_with(last, id))
            }
        };
        self.earlier.push(std::mem::replace(&mut self.last, (next, repeated)));
    }

    fn into_run(mut self) -> Run {
        self.last.0.parser.flush();
        self.earlier.push(self.last);
        let (mut whole, _) = self.earlier.remove(0);
        for (piece, repeated) in self.earlier {
            let shift = piece.origin() - whole.origin() + piece.parser.jvm.clock.set_back_earlier;
            let (jvm, later) = (&mut whole.parser.jvm, piece.parser.jvm);
            jvm.collector = jvm.collector.or(later.collector);
            let metadata = &mut jvm.run.metadata;
            metadata.pause_goal = metadata.pause_goal.or(later.run.metadata.pause_goal);
            if metadata.settings.len() < later.run.metadata.settings.len() {
                *metadata = later.run.metadata.clone();
            }
            jvm.run.origin = jvm.run.origin.min(later.run.origin);
            jvm.run.clock.append_walls(&later.run.clock, shift);
            jvm.run.append_events_from(&later.run, shift, repeated);
        }
        let Parser { mut jvm, process, .. } = whole.parser;
        let origin = jvm.clock.origin;
        let moved = |gap: Interval| Interval { start: gap.start - origin, end: gap.end - origin };
        jvm.run.clock.gaps = self.gaps.into_iter().map(moved).collect();
        jvm.run.process.pid = process.pid.map(|pid| pid.to_string());
        if let Some(host) = process.host {
            header::keep("Host", &host, true, &mut jvm);
            jvm.run.process.host = Some(host);
        }
        jvm.describe();
        jvm.run
    }
}
