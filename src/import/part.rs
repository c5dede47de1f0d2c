//! Parses a part of a log apart from the lines before it, and appends it to those.
//!
//! The parser of a GC log forgets: after a few collections its state no longer depends on where it
//! began. So one reads the file's head, skips to shortly before the part, and reads on from there.
//! The parser of the whole file takes the part only if their states are equal where it begins. It
//! then skips to the part's tail in the same way, and their states must be equal again.
//!
//! Where few lines matter, as in logcat, a part is just those lines, which the first parser reads.

use crate::base::wire::{Decode, Encode};
use crate::base::{Nanos, WallClock};
use crate::input::{Backlog, Line, Lines};
use crate::model::part::{NameCounts, RunPart};
use crate::model::{Class, Diagnostics, Event, FileId, Metadata, PhaseId, Run, Source};
use foldhash::quality::{FixedState, FoldHasher};
use std::hash::{BuildHasher, Hash, Hasher};
use std::mem::take;

/// The parser of one run. It must not read the run's events or its span, which a part lacks.
pub(super) trait Resumable: Clone {
    /// An event lists its phases by their ids, so a part must have met them in the same order.
    const SORTS_PHASES: bool = false;

    fn run(&mut self) -> Option<&mut Run>;

    /// Forgets what was under way, and reads lines from later in the file.
    fn resume(&mut self, lines: Lines<'_>);

    /// Of all that decides how it reads its next lines. See `State`.
    fn checksum(&self) -> Option<u64>;

    fn begin_readings(&mut self) {}

    fn take_readings(&mut self) -> Readings {
        Readings::default()
    }

    /// It has skipped a part, at whose start it was `before`.
    fn add_readings(&mut self, _before: &Self, _of_part: Readings) {}
}

/// Another parser reads these lines in their place, and gives their warnings.
pub(super) fn read_silently<T>(
    lines: Lines<'_>,
    mut read: impl FnMut(&Line<'_>, &mut Diagnostics) -> T,
) {
    let mut unheard = Diagnostics::default();
    lines.for_each(|line| _ = read(&line, &mut unheard));
}

/// What a part's stamps say of the clock, which a parser that skips them would miss.
#[derive(Default, Encode, Decode)]
pub(super) struct Readings {
    pub dates: Vec<(Nanos, WallClock)>,
    pub longest_silence: Nanos,
}

/// Two parsers that began at different lines number their lines, classes and phases differently. So
/// those count by their offsets and their names.
pub(super) struct State<'a> {
    hasher: FoldHasher<'static>,
    run: &'a Run,
}

impl<'a> State<'a> {
    pub fn new(run: &'a Run) -> Self {
        let mut state = Self { hasher: FixedState::default().build_hasher(), run };
        // The first goal may lie anywhere in a log, and comes with the part.
        state.add(Metadata { pause_goal: None, ..run.metadata.clone() });
        state.add((run.clock.tick, run.records_pauses, run.records_safepoints));
        state
    }

    pub fn add(&mut self, value: impl Hash) {
        value.hash(&mut self.hasher);
    }

    pub fn add_source(&mut self, source: Option<Source>) {
        self.add(source.map(|source| (source.offset, source.bytes)));
    }

    pub fn add_phase(&mut self, phase: Option<PhaseId>) {
        self.add(phase.map(|phase| self.run.phases.path(phase)));
    }

    pub fn add_event(&mut self, event: &Event) {
        let Event { start, duration, class, source, measures, phases } = event;
        self.add((start, duration, measures, phases.len()));
        self.add_source(Some(*source));
        if let Some(class) = self.run.classes.all().get(class.index()) {
            self.add(Class { phase: None, ..class.clone() });
            self.add_phase(class.phase);
        }
        for time in phases {
            self.add_phase(Some(time.phase));
            self.add((time.duration, time.offset));
        }
    }

    pub fn checksum(&self) -> u64 {
        self.hasher.finish()
    }
}

#[derive(Clone, Copy, Default)]
pub(crate) struct PartStart {
    checksum: u64,
    names: NameCounts,
}

#[derive(Encode, Decode)]
#[expect(clippy::large_enum_variant, reason = "there is one for some megabytes of text")]
pub(crate) enum ParsedPart {
    Rows(RowsPart),
    /// Those that matter.
    Lines(Backlog),
}

#[derive(Encode, Decode)]
pub(crate) struct RowsPart {
    rows: RunPart,
    readings: Readings,
    /// The parser's, before and after.
    checksums: [u64; 2],
}

impl ParsedPart {
    /// A part is parsed as of the first file, and without knowing how many lines precede it.
    pub fn renumber(&mut self, file: FileId, earlier_lines: i64) {
        match self {
            Self::Rows(part) => part.rows.renumber(file, earlier_lines),
            Self::Lines(lines) => lines.renumber(file, earlier_lines),
        }
    }
}

pub(crate) trait PartParser {
    /// After the file's head, takes the lines that lead up to the part.
    fn begin_part(&mut self, lead: Lines<'_>) -> Option<PartStart>;

    fn end_part(&mut self, start: PartStart) -> Option<ParsedPart>;

    /// Leaves the parser as if it had read the part, whose last lines are `tail`, or else as it was.
    fn append_part(
        &mut self,
        part: ParsedPart,
        tail: Lines<'_>,
        diag: &mut Diagnostics,
    ) -> Option<()>;
}

impl<R: Resumable> PartParser for R {
    fn begin_part(&mut self, lead: Lines<'_>) -> Option<PartStart> {
        self.resume(lead);
        self.begin_readings();
        let run = self.run()?;
        *run = run.without_events();
        let names = run.name_counts();
        Some(PartStart { checksum: self.checksum()?, names })
    }

    fn end_part(&mut self, start: PartStart) -> Option<ParsedPart> {
        let (checksums, readings) = ([start.checksum, self.checksum()?], self.take_readings());
        let rows = RunPart::of(take(self.run()?), start.names)?;
        Some(ParsedPart::Rows(RowsPart { rows, readings, checksums }))
    }

    fn append_part(
        &mut self,
        part: ParsedPart,
        tail: Lines<'_>,
        _: &mut Diagnostics,
    ) -> Option<()> {
        let ParsedPart::Rows(part) = part else { return None };
        if self.checksum()? != part.checksums[0] || !part.rows.follows(self.run()?) {
            return None;
        }
        let run = take(self.run()?);
        let (mut later, mut bare) = (self.clone(), run.without_events());
        *self.run()? = run;
        let ids =
            part.rows.intern_in(&mut bare).filter(|it| !R::SORTS_PHASES || it.keeps_order())?;
        let names = bare.name_counts();
        *later.run()? = bare;
        later.resume(tail);
        later.checksum().filter(|&checksum| checksum == part.checksums[1])?;
        let (skipping, run) = (later.run()?, self.run()?);
        if skipping.name_counts() != names || skipping.has_too_many_names() {
            return None;
        }
        run.take_names_of(skipping);
        part.rows.append_to(run, &ids);
        *skipping = take(run);
        later.add_readings(self, part.readings);
        *self = later;
        Some(())
    }
}
