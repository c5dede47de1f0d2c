//! The rows of one runtime, as pauses and cycles.

use super::row::{Columns, Row, Table};
use crate::accumulate::slices::{OpenCycle, Slice, minor_class};
use crate::base::{Nanos, scan};
use crate::import::part::State;
use crate::import::spidermonkey::text::MAJOR_ONLY;
use crate::model::cycle::Cycle;
use crate::model::{
    Event, Measure, Note, PhaseTime, Run, Source, Space, ThreadKind, Topic, TrackId, phase_names,
};
use std::collections::VecDeque;

const IDLE: i64 = 0;
const KIB: i64 = 1 << 10;
/// More minor GCs than one slice ever runs.
const EVICTIONS: usize = 8;

#[derive(Clone)]
pub(super) struct Heap {
    pub run: Run,
    /// The latest minor GCs. The next slice may turn out to have run them.
    held_minors: VecDeque<Event>,
    cycle: Option<OpenCycle>,
    /// What the last slice left the collector in.
    state: i64,
    latest: Option<Nanos>,
}

impl Heap {
    pub fn new(mut run: Run, row: &Row<'_>) -> Self {
        let (pid, address) = (scan::text(row.process.0), scan::text(row.process.1));
        if !pid.is_empty() {
            run.process.pid = Some(pid.into());
            run.process.thread = Some((ThreadKind::Runtime, address.into()));
        }
        Self { run, held_minors: VecDeque::new(), cycle: None, state: IDLE, latest: None }
    }

    /// The row's clock is so far behind that it must be another process's.
    pub fn has_restarted_at(&self, row: &Row<'_>) -> bool {
        row.timestamp.zip(self.latest).is_some_and(|(now, latest)| now + Nanos::SECOND < latest)
    }

    pub fn forget_work(&mut self) {
        (self.held_minors, self.cycle, self.state) = (VecDeque::new(), None, IDLE);
    }

    pub fn describe(&self, state: &mut State<'_>) {
        let Self { run: _, held_minors, cycle, state: collector_state, latest } = self;
        state.add((cycle, collector_state, latest, held_minors.len()));
        held_minors.iter().for_each(|minor| state.add_event(minor));
    }

    pub fn add(
        &mut self,
        table: Table,
        row: &Row<'_>,
        columns: &Columns<'_>,
        source: Source,
    ) -> Option<()> {
        let duration = columns.total(table)?;
        self.latest = row.timestamp;
        match table {
            Table::Major => self.add_slice(row, columns, duration, source),
            Table::Minor => self.add_minor(row, columns, duration, source),
        }
        Some(())
    }

    fn add_minor(&mut self, row: &Row<'_>, columns: &Columns<'_>, duration: Nanos, source: Source) {
        let root = self.run.phases.intern(None, "MinorGC");
        let class = minor_class(&mut self.run, Some(scan::text(row.reason).into()), root);
        let mut minor = Event::new(row.timestamp, duration, class, source);
        minor.set(Measure::Capacity(Space::Young), columns.get(&["NewKB", "NewSz"], KIB));
        minor.set(Measure::PromotedShare, row.tenured_share);
        for (name, time) in columns.phases(Table::Minor) {
            minor.add_phase(self.run.phases.intern(Some(root), name), time);
        }
        self.held_minors.push_back(minor);
        self.release_minors(EVICTIONS);
    }

    fn release_minors(&mut self, keep: usize) {
        for minor in self.held_minors.drain(..self.held_minors.len().saturating_sub(keep)) {
            self.run.push(TrackId::Pauses, &minor);
        }
    }

    fn add_slice(&mut self, row: &Row<'_>, columns: &Columns<'_>, duration: Nanos, source: Source) {
        let phase_time = |(name, duration)| {
            let phase = phase_names::intern(&mut self.run.phases, None, name);
            PhaseTime { phase, duration, offset: None }
        };
        let slice = Slice {
            start: row.timestamp.map(|end| end - duration),
            duration,
            source,
            reason: Some(scan::text(row.reason).into()),
            reset: row.has_flag(b'R').then(String::new),
            nonincremental: row.has_flag(b'N').then(String::new),
            budget: columns.get(&["budget", "Budget"], Nanos::MILLISECOND.0).map(Nanos),
            heap_after_bytes: columns.get(&["SizeKB"], KIB),
            phases: columns.phases(Table::Major).map(phase_time).collect(),
            ..Slice::default()
        };
        while self.held_minors.back().is_some_and(|minor| self.ran_within(minor, &slice)) {
            self.held_minors.pop_back();
        }
        self.release_minors(0);

        let mut open = self.cycle_for(row, &slice);
        let count = |name| columns.get(&[name], 1)?.try_into().ok();
        (open.cycle.zones, open.cycle.compartments) = (count("Zs"), count("Cs"));
        if columns.header.has_flags {
            open.cycle.all_zones = open.cycle.all_zones.max(Some(row.has_flag(b'F')));
            open.cycle.resets.get_or_insert(0);
        }
        self.state = row.states.1;
        open.add(&mut self.run, slice, self.state != IDLE);
        self.cycle = (self.state != IDLE).then_some(open);
    }

    /// Whether the slice evicted the nursery with this minor GC, which is then no pause of its own.
    fn ran_within(&self, minor: &Event, slice: &Slice) -> bool {
        let reason = self.run.classes[minor.class].cause.as_deref();
        match minor.start.zip(slice.start) {
            // The slice's length is truncated, so it began up to a millisecond earlier.
            Some((at, start)) => {
                at > start - Nanos::MILLISECOND && reason != Some("OUT_OF_NURSERY")
            }
            None => reason == slice.reason.as_deref() || reason == Some("RESET"),
        }
    }

    fn cycle_for(&mut self, row: &Row<'_>, slice: &Slice) -> OpenCycle {
        let (begins_cycle, skips_rows) = (row.states.0 == IDLE, row.states.0 != self.state);
        if skips_rows {
            self.run.note(Topic::Pauses, MISSING_SLICES);
        }
        let mut open = self.cycle.take().filter(|_| !begins_cycle).unwrap_or_else(|| {
            let reason = slice.reason.clone().filter(|_| begins_cycle);
            OpenCycle::new(Cycle { start: slice.start, reason, ..Cycle::default() })
        });
        open.lacks_slices |= skips_rows && !begins_cycle;
        open
    }

    pub fn finish(mut self, has_minor_table: bool, has_major_table: bool) -> Run {
        self.release_minors(0);
        let notes = [
            (!has_minor_table, Note::mmu_bound(MAJOR_ONLY)),
            (!has_major_table, Note::mmu_bound(MINOR_ONLY)),
            (!self.run.cycles.is_empty(), Note::new(Topic::Pauses, TRUNCATED)),
            (self.latest.is_none(), Note::new(Topic::Mmu, NO_CLOCK)),
        ];
        notes.into_iter().filter(|it| it.0).for_each(|(_, note)| self.run.add_note(note));
        self.run
    }
}

const MINOR_ONLY: &str =
    "Major GCs are not listed, so pauses and MMU leave them out. JS_GC_PROFILE=0 records them.";
const TRUNCATED: &str = "The table cuts a slice down to whole milliseconds, so slice times are \
    lower bounds. MOZ_GCTIMER records them to the microsecond.";
const NO_CLOCK: &str =
    "This version's rows have no timestamps, so there is no MMU. MOZ_GCTIMER records them.";
const MISSING_SLICES: &str = "Some slices are missing: the trace is cut, or JS_GC_PROFILE had a \
    threshold above 0.";
