//! A table of events of one role, such as pauses, stored as columns.

use super::{ClassId, Column, FileId, Measure, PhaseId, Source};
use crate::base::Nanos;
use crate::base::order::Order;
use crate::base::wire::{Decode, Encode};
use std::ops::Range;

/// One row on its way into or out of a [`Track`]. Reuse it with `clear` to avoid allocating.
#[derive(Clone, Debug, Default, PartialEq, Encode, Decode)]
pub(crate) struct Event {
    /// Absent when the trace has no clock.
    pub start: Option<Nanos>,
    /// Zero for a sample or a notice.
    pub duration: Nanos,
    pub class: ClassId,
    pub source: Source,
    /// Of two values for one measure the first counts; `set` replaces.
    pub measures: Vec<(Measure, i64)>,
    /// Each phase's own total, children included. A phase entered twice may be listed twice.
    pub phases: Vec<PhaseTime>,
}

impl Event {
    pub fn new(start: Option<Nanos>, duration: Nanos, class: ClassId, source: Source) -> Self {
        Self { start, duration, class, source, ..Self::default() }
    }

    pub fn clear(&mut self) {
        self.measures.clear();
        self.phases.clear();
    }

    #[inline(always)]
    pub fn get(&self, measure: Measure) -> Option<i64> {
        self.measures.iter().find(|(held, _)| *held == measure).map(|&(_, value)| value)
    }

    /// Takes a value or an `Option`; `None` changes nothing.
    #[inline(always)]
    pub fn set(&mut self, measure: Measure, value: impl Into<Option<i64>>) {
        let Some(value) = value.into() else { return };
        match self.measures.iter_mut().find(|(held, _)| *held == measure) {
            Some(entry) => entry.1 = value,
            None => self.measures.push((measure, value)),
        }
    }

    /// As `set`, without the search, for a measure that it does not have.
    #[inline(always)]
    pub fn add(&mut self, measure: Measure, value: impl Into<Option<i64>>) {
        if let Some(value) = value.into() {
            self.measures.push((measure, value));
        }
    }

    #[inline(always)]
    pub fn add_phase(&mut self, phase: PhaseId, duration: Nanos) {
        self.phases.push(PhaseTime { phase, duration, offset: None });
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Encode, Decode)]
pub(crate) struct PhaseTime {
    pub phase: PhaseId,
    pub duration: Nanos,
    /// How long after its event's start the phase began, where the trace says.
    pub offset: Option<Nanos>,
}

static NO_VALUES: Column = Column::new();

/// In a finished run, rows are in order of start, and either all have one or none has.
#[derive(Clone, Debug, Default, Encode, Decode)]
pub(crate) struct Track {
    starts: Column,
    durations: Column,
    classes: Column,
    files: Column,
    offsets: Column,
    lines: Column,
    source_bytes: Column,
    /// At each measure's index; only as many as are in use.
    measures: Vec<Column>,
    /// For each row, where its phases end in the three columns below; absent past the last row
    /// that has any.
    phase_ends: Column,
    phase_ids: Column,
    phase_durations: Column,
    phase_offsets: Column,
    /// The latest start so far.
    latest_start: Option<Nanos>,
    /// The same, of the track that this is the sequel of.
    follows: Option<Nanos>,
    out_of_order: bool,
}

impl Track {
    pub fn len(&self) -> usize {
        self.durations.len()
    }

    pub fn is_empty(&self) -> bool {
        self.durations.is_empty()
    }

    /// `tick` is the step of the trace's clock. Rounding to it can put a start before the previous
    /// one, so within a tick the order of the file wins.
    pub(super) fn push(&mut self, event: &Event, tick: Nanos) {
        let row = self.len();
        if let Some(mut start) = event.start {
            match self.latest_start {
                Some(latest) if start < latest && latest - start <= tick => start = latest,
                Some(latest) if start < latest => self.out_of_order = true,
                _ => self.latest_start = Some(start),
            }
            self.starts.push_at(row, start.0);
        }
        self.durations.push(Some(event.duration.0));
        self.classes.push(Some(event.class.0.into()));
        self.files.push(Some(event.source.file.0.into()));
        self.offsets.push(Some(event.source.offset as i64));
        self.lines.push(Some(event.source.line as i64));
        self.source_bytes.push(Some(event.source.bytes as i64));
        for &(measure, value) in &event.measures {
            if self.measures.len() <= measure.index() {
                self.measures.resize(measure.index() + 1, Column::new());
            }
            self.measures[measure.index()].push_at(row, value);
        }
        if !event.phases.is_empty() {
            self.push_phases(row, &event.phases);
        }
    }

    fn push_phases(&mut self, row: usize, phases: &[PhaseTime]) {
        self.end_phases_before(row);
        for time in phases {
            if let Some(offset) = time.offset {
                self.phase_offsets.push_at(self.phase_ids.len(), offset.0);
            }
            self.phase_ids.push(Some(time.phase.0.into()));
            self.phase_durations.push(Some(time.duration.0));
        }
        self.phase_ends.push(Some(self.phase_ids.len() as i64));
    }

    #[inline]
    fn end_phases_before(&mut self, row: usize) {
        while self.phase_ends.len() < row {
            self.phase_ends.push(Some(self.phase_ids.len() as i64));
        }
    }

    /// Without rows, for those that follow.
    pub(super) fn sequel(&self) -> Self {
        Self { latest_start: self.latest_start, follows: self.latest_start, ..Self::default() }
    }

    /// Whether `append` gives what pushing each row would have.
    pub(super) fn precedes(&self, later: &Self) -> bool {
        later.is_empty()
            || self.latest_start == later.follows
            || self.latest_start.max(later.follows) < later.start(0)
    }

    /// `classes` and `phases` give the ids of `later` their values here.
    pub(super) fn append(&mut self, mut later: Self, classes: &[ClassId], phases: &[PhaseId]) {
        if later.is_empty() {
            return;
        }
        let (row, entries) = (self.len(), self.phase_ids.len());
        self.measures.resize(self.measures.len().max(later.measures.len()), Column::new());
        let plain = [
            (&mut self.starts, &later.starts),
            (&mut self.durations, &later.durations),
            (&mut self.files, &later.files),
            (&mut self.offsets, &later.offsets),
            (&mut self.lines, &later.lines),
            (&mut self.source_bytes, &later.source_bytes),
        ];
        for (own, more) in plain.into_iter().chain(self.measures.iter_mut().zip(&later.measures)) {
            own.append_at(row, more, None);
        }
        let of_class = |ids: &mut [i64]| {
            ids.iter_mut().for_each(|id| *id = classes[*id as usize].0.into());
        };
        self.classes.append_at(row, &later.classes, Some(&of_class));
        if !later.phase_ids.is_empty() {
            let of_phase = |ids: &mut [i64]| {
                ids.iter_mut().for_each(|id| *id = phases[*id as usize].0.into());
            };
            self.end_phases_before(row);
            later.phase_ends.add_to_all(entries as i64);
            self.phase_ends.append_at(row, &later.phase_ends, None);
            self.phase_ids.append_at(entries, &later.phase_ids, Some(&of_phase));
            self.phase_durations.append_at(entries, &later.phase_durations, None);
            self.phase_offsets.append_at(entries, &later.phase_offsets, None);
        }
        self.latest_start = later.latest_start;
        self.out_of_order |= later.out_of_order;
    }

    pub(super) fn renumber_lines(&mut self, amount: i64) {
        self.lines.add_to_all(amount);
    }

    pub(super) fn renumber_cycles(&mut self, amount: i64) {
        if let Some(cycles) = self.measures.get_mut(Measure::Cycle.index()) {
            cycles.add_to_all(amount);
        }
    }

    pub(super) fn sort(&mut self) {
        if !self.out_of_order {
            return;
        }
        let mut order: Vec<_> = self.starts.values(0..self.len()).zip(0..).collect();
        order.order();
        let (mut sorted, mut event) = (Self::default(), Event::default());
        for (_, row) in order {
            self.read(row, &mut event);
            sorted.push(&event, Nanos::ZERO);
        }
        *self = sorted;
    }

    pub(super) fn renumber_files(&mut self, first: u32) {
        self.files.add_to_all(first.into());
    }

    pub(super) fn forget_starts(&mut self) {
        (self.starts, self.latest_start, self.out_of_order) = (Column::new(), None, false);
    }

    pub fn starts(&self) -> &Column {
        &self.starts
    }

    pub fn durations(&self) -> &Column {
        &self.durations
    }

    /// The index of each row's class.
    pub fn classes(&self) -> &Column {
        &self.classes
    }

    /// The id of each row's file.
    pub fn files(&self) -> &Column {
        &self.files
    }

    /// The first source line of each row.
    pub fn lines(&self) -> &Column {
        &self.lines
    }

    /// Empty when no row has the measure.
    pub fn column(&self, measure: Measure) -> &Column {
        self.measures.get(measure.index()).unwrap_or(&NO_VALUES)
    }

    pub fn start(&self, row: usize) -> Option<Nanos> {
        self.starts.get(row).map(Nanos)
    }

    pub fn duration(&self, row: usize) -> Nanos {
        Nanos(self.durations.get(row).unwrap_or(0))
    }

    pub fn end(&self, row: usize) -> Option<Nanos> {
        Some(self.start(row)? + self.duration(row))
    }

    pub fn class(&self, row: usize) -> ClassId {
        ClassId(self.classes.get(row).unwrap_or(0) as u32)
    }

    pub fn get(&self, row: usize, measure: Measure) -> Option<i64> {
        self.column(measure).get(row)
    }

    pub fn source(&self, row: usize) -> Source {
        let at = |column: &Column| column.get(row).unwrap_or(0) as u64;
        Source {
            file: FileId(at(&self.files) as u32),
            offset: at(&self.offsets),
            line: at(&self.lines),
            bytes: at(&self.source_bytes),
        }
    }

    /// The phases of all of `rows`, in order.
    pub fn phases(&self, rows: Range<usize>) -> impl Iterator<Item = PhaseTime> + '_ {
        let entries = self.phases_before(rows.start)..self.phases_before(rows.end);
        let times = self.phase_durations.values(entries.clone());
        let offsets = self.phase_offsets.values(entries.clone());
        self.phase_ids.values(entries).zip(times).zip(offsets).map(|((id, duration), offset)| {
            PhaseTime {
                phase: PhaseId(id.unwrap_or(0) as u32),
                duration: Nanos(duration.unwrap_or(0)),
                offset: offset.map(Nanos),
            }
        })
    }

    /// How many phases the rows before `row` have.
    fn phases_before(&self, row: usize) -> usize {
        let Some(previous) = row.checked_sub(1) else { return 0 };
        self.phase_ends.get(previous).map_or(self.phase_ids.len(), |end| end as usize)
    }

    /// The rows that start in `[from, to)`.
    pub fn rows_starting_in(&self, from: Nanos, to: Nanos) -> Range<usize> {
        let first = self.starts.first_at_least(from.0);
        first..self.starts.first_at_least(to.0).max(first)
    }

    /// Fills `event` with the whole row. Too slow for a scan: use the columns or `for_each`.
    pub fn read(&self, row: usize, event: &mut Event) {
        event.clear();
        event.start = self.start(row);
        event.duration = self.duration(row);
        event.class = self.class(row);
        event.source = self.source(row);
        let measures = Measure::all().zip(&self.measures);
        event.measures.extend(measures.filter_map(|(name, column)| Some((name, column.get(row)?))));
        event.phases.extend(self.phases(row..row + 1));
    }

    /// As `read` for each of `rows` in turn, several times faster.
    pub fn for_each(&self, rows: Range<usize>, mut visit: impl FnMut(&mut Event)) {
        let mut starts = self.starts.values(rows.clone());
        let mut always_known = [
            &self.durations,
            &self.classes,
            &self.files,
            &self.offsets,
            &self.lines,
            &self.source_bytes,
        ]
        .map(|column| column.values(rows.clone()));
        let in_use = Measure::all().zip(&self.measures).filter(|(_, column)| !column.is_empty());
        let mut measures: Vec<_> =
            in_use.map(|(name, column)| (name, column.values(rows.clone()))).collect();
        let (mut phases, mut phases_read) =
            (self.phases(rows.clone()), self.phases_before(rows.start));
        let mut event = Event::default();
        for row in rows {
            let [duration, class, file, offset, line, bytes] =
                always_known.each_mut().map(|values| values.next().flatten().unwrap_or(0) as u64);
            event.clear();
            event.start = starts.next().flatten().map(Nanos);
            (event.duration, event.class) = (Nanos(duration as i64), ClassId(class as u32));
            event.source = Source { file: FileId(file as u32), offset, line, bytes };
            event.measures.extend(
                measures.iter_mut().filter_map(|(name, values)| Some((*name, values.next()??))),
            );
            event.phases.extend(phases.by_ref().take(self.phases_before(row + 1) - phases_read));
            phases_read += event.phases.len();
            visit(&mut event);
        }
    }

    pub fn event(&self, row: usize) -> Event {
        let mut event = Event::default();
        self.read(row, &mut event);
        event
    }
}
