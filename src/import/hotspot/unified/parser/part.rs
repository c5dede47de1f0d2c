//! Lets a parser skip lines. See `import::part`.

use super::Parser;
use crate::import::hotspot::unified::jvm::Jvm;
use crate::import::hotspot::unified::piece::Piece;
use crate::import::part::{Readings, Resumable, State, read_silently};
use crate::input::{Line, Lines};
use crate::model::Run;

impl Resumable for Piece {
    fn run(&mut self) -> Option<&mut Run> {
        Some(&mut self.parser.jvm.run)
    }

    fn resume(&mut self, mut lines: Lines<'_>) {
        let parser = &mut self.parser;
        (parser.pauses, parser.cycles, parser.zgc) = Default::default();
        // Half of a pause would put its phases under the wrong parents.
        let ends_pause = |line: Line<'_>| super::unnumbered::looks_like_pause(line.text);
        lines.any(ends_pause);
        read_silently(lines, |line, diag| parser.read(line, diag));
    }

    fn checksum(&self) -> Option<u64> {
        let parser @ Parser { jvm, highest_number, decorator_width, labels, .. } = &self.parser;
        let Jvm { run, clock, collector, named_its_collector, has_exited, region_bytes, dates: _ } =
            jvm;
        let mut state = State::new(run);
        state.add((highest_number, decorator_width, clock, region_bytes));
        state.add((collector, named_its_collector, has_exited));
        parser.pauses.describe(labels, &mut state);
        parser.cycles.describe(&mut state);
        parser.zgc.describe(&mut state);
        parser.safepoints.describe(&mut state);
        // Until then, each line is kept for the file before this one.
        self.rows_in_head.map(|_| state.checksum())
    }

    fn begin_readings(&mut self) {
        self.parser.jvm.dates = Some(Vec::new());
        self.rows_in_head.get_or_insert_default();
    }

    fn take_readings(&mut self) -> Readings {
        Readings { dates: self.parser.jvm.dates.take().unwrap_or_default(), ..Readings::default() }
    }

    fn add_readings(&mut self, _: &Self, of_part: Readings) {
        let clock = &mut self.parser.jvm.run.clock;
        of_part.dates.into_iter().for_each(|(moment, wall)| clock.observe_wall(moment, wall));
    }
}
