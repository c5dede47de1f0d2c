//! Parses a part of a log apart from the lines before it, and appends it to those.
//!
//! A parser forgets: after a few collections its state no longer depends on where it began. So one
//! reads the file's head, skips to shortly before the part, and reads on from there. The parser of
//! the whole file takes the part only if their states are equal where it begins. It then skips to
//! the part's tail in the same way, and their states must be equal again.

use super::{Outcome, Parser};
use crate::import::hotspot::unified::jvm::Jvm;
use crate::import::hotspot::unified::state::State;
use crate::input::{Line, Lines};
use crate::model::part::{NameCounts, RunPart};
use crate::model::{Diagnostics, Run};
use serde::{Deserialize, Serialize};
use std::mem::take;

#[derive(Serialize, Deserialize)]
pub(crate) struct ParsedPart {
    pub rows: RunPart,
    /// The parser's, before and after.
    states: [u64; 2],
}

/// Is given the head, then the lines that lead up to the part, and then the part.
pub(crate) struct PartParser {
    parser: Parser,
    diag: Diagnostics,
    /// Where the part began.
    start: Option<(u64, NameCounts)>,
}

impl PartParser {
    pub fn new() -> Self {
        Self { parser: Parser::new(Run::default()), diag: Diagnostics::default(), start: None }
    }

    /// Says whether the line needs no other reader.
    #[inline]
    pub fn line(&mut self, line: &Line<'_>) -> bool {
        self.parser.read(line, &mut self.diag) == Outcome::Understood
            && !line.continues
            && !line.text.starts_with(b"<")
    }

    pub fn begin_part(&mut self, lead: Lines<'_>) {
        self.parser.resume(lead);
        let jvm = &mut self.parser.jvm;
        (jvm.run, jvm.dates) = (jvm.run.without_events(), Some(Vec::new()));
        self.start = Some((self.parser.state(), self.parser.jvm.run.name_counts()));
        self.diag = Diagnostics::default();
    }

    /// Absent when the part has a warning.
    pub fn finish(self) -> Option<ParsedPart> {
        let (first_state, names) = self.start.filter(|_| self.diag.is_empty())?;
        let (states, jvm) = ([first_state, self.parser.state()], self.parser.jvm);
        Some(ParsedPart { rows: RunPart::of(jvm.run, names, jvm.dates?)?, states })
    }
}

impl Parser {
    /// Leaves the parser as if it had read the part, or else as it was.
    pub fn append(&mut self, part: ParsedPart, tail: Lines<'_>) -> Option<()> {
        if self.state() != part.states[0] || !part.rows.follows(&self.jvm.run) {
            return None;
        }
        let run = take(&mut self.jvm.run);
        let mut later = self.clone();
        (later.jvm.run, self.jvm.run) = (run.without_events(), run);
        let ids = part.rows.intern_in(&mut later.jvm.run)?;
        let names = later.jvm.run.name_counts();
        later.resume(tail);
        let is_same = later.state() == part.states[1] && later.jvm.run.name_counts() == names;
        if !is_same || later.jvm.run.has_too_many_names() {
            return None;
        }
        let mut run = take(&mut self.jvm.run);
        later.jvm.run.metadata.pause_goal = run.metadata.pause_goal;
        run.take_names_of(&later.jvm.run);
        part.rows.append_to(&mut run, &ids);
        later.jvm.run = run;
        *self = later;
        Some(())
    }

    /// Forgets what was under way, and reads lines from later in the file.
    fn resume(&mut self, mut lines: Lines<'_>) {
        (self.pauses, self.cycles, self.zgc) = Default::default();
        // Half of a pause would put its phases under the wrong parents.
        let ends_pause = |line: Line<'_>| super::unnumbered::looks_like_pause(line.text);
        lines.any(ends_pause);
        let mut unheard = Diagnostics::default();
        for line in lines {
            self.read(&line, &mut unheard);
        }
    }

    fn state(&self) -> u64 {
        let Self { jvm, highest_number, decorator_width, labels, .. } = self;
        let Jvm { run, clock, collector, named_its_collector, has_exited, region_bytes, dates: _ } =
            jvm;
        let mut state = State::new(run, labels);
        state.add((highest_number, decorator_width, clock, region_bytes));
        state.add((collector, named_its_collector, has_exited));
        let about = &run.metadata;
        state.add((about.max_heap_bytes, about.from_process_start, run.records_safepoints));
        about.settings.iter().for_each(|setting| state.add((&setting.name, &setting.value)));
        self.pauses.describe(&mut state);
        self.cycles.describe(&mut state);
        self.zgc.describe(&mut state);
        self.safepoints.describe(&mut state);
        state.checksum()
    }
}
