//! A stored track: what the head says of it, and its columns.

use super::{columns, schema};
use crate::base::Nanos;
use crate::base::bytes::ByteReader;
use crate::base::json::if_known;
use crate::model::{
    ClassId, Column, Event, FileId, Measure, PhaseId, PhaseTime, Run, Source, Track, TrackId,
    limits,
};
use serde::{Deserialize, Serialize};
use serde_json::Value;

#[derive(Serialize, Deserialize)]
pub(super) struct StoredTrack {
    /// Absent when this release does not know it.
    #[serde(deserialize_with = "if_known")]
    track: Option<TrackId>,
    rows: usize,
    /// Those that have a column, in the order of the columns.
    measures: Vec<Value>,
    /// The phase times of all rows together.
    phase_times: usize,
}

/// What stored ids stand for in the run being built.
pub(super) struct Ids {
    pub classes: Vec<ClassId>,
    pub phases: Vec<PhaseId>,
}

impl StoredTrack {
    pub fn write(id: TrackId, track: &Track, out: &mut Vec<u8>) -> Self {
        let rows = track.len();
        let mut write = |column: &Column, rows| columns::write(out, column, rows);
        let by_row = |cell: &dyn Fn(usize) -> u64| -> Column {
            (0..rows).map(|row| Some(cell(row) as i64)).collect()
        };
        for column in [track.starts(), track.durations(), track.classes(), track.lines()] {
            write(column, rows);
        }
        write(&by_row(&|row| track.source(row).file.0.into()), rows);
        // The text is not stored, so an offset serves only to order the rows of a one-line file.
        let is_one_line = track.lines().extremes(0..rows).is_some_and(|(_, last)| last <= 1);
        write(&by_row(&|row| if is_one_line { track.source(row).offset } else { 0 }), rows);

        let measures: Vec<_> = Measure::all().filter(|&it| !track.column(it).is_empty()).collect();
        measures.iter().for_each(|&measure| write(track.column(measure), rows));

        let by_phase = |cell: fn(PhaseTime) -> Option<i64>| -> Column {
            track.phases(0..rows).map(cell).collect()
        };
        let phases = by_phase(|time| Some(time.phase.0.into()));
        let phase_times = phases.len();
        if phase_times > 0 {
            write(&by_row(&|row| track.phases(row..row + 1).count() as u64), rows);
            write(&phases, phase_times);
            write(&by_phase(|time| Some(time.duration.0)), phase_times);
            write(&by_phase(|time| time.offset.map(|offset| offset.0)), phase_times);
        }
        Self {
            track: Some(id),
            rows,
            measures: measures.into_iter().map(schema::measure).collect(),
            phase_times,
        }
    }

    /// Adds the rows to `run`, whose clock says whether they have starts. Says whether
    /// this release knows the track and all its measures.
    pub fn read(&self, reader: &mut ByteReader<'_>, ids: &Ids, run: &mut Run) -> Option<bool> {
        let mut columns = |count: usize, rows: usize| -> Option<Vec<Column>> {
            (0..count).map(|_| columns::read(reader, rows)).collect()
        };
        let [starts, durations, classes, lines, files, offsets] = &columns(6, self.rows)?[..]
        else {
            return None;
        };
        let measures = columns(self.measures.len(), self.rows)?;
        let has_phases = usize::from(self.phase_times > 0);
        let (counts, times) =
            (columns(has_phases, self.rows)?, columns(3 * has_phases, self.phase_times)?);

        let Some(track) = self.track else { return Some(false) };
        let known = |name: &Value| Measure::all().find(|&it| schema::measure(it) == *name);
        let measures: Vec<_> = self
            .measures
            .iter()
            .zip(measures)
            .filter_map(|(name, column)| Some((known(name)?, column)))
            .collect();
        let (mut event, mut next_time) = (Event::default(), 0..self.phase_times);
        for row in 0..self.rows {
            let natural = |column: &Column| u64::try_from(column.get(row)?).ok();
            event.clear();
            event.start = starts.get(row).map(Nanos);
            event.duration = Nanos(durations.get(row)?);
            event.class = by_id(&ids.classes, classes.get(row))?;
            let file = FileId(natural(files)?.try_into().ok()?);
            event.source =
                Source { file, offset: natural(offsets)?, line: natural(lines)?, bytes: 0 };
            for (measure, column) in &measures {
                event.set(*measure, column.get(row));
            }
            for _ in 0..counts.first().map_or(Some(0), natural)? {
                event.phases.push(phase_time(&times, next_time.next()?, ids)?);
            }
            (event.start.is_some() == run.clock.span.is_some()).then(|| run.push(track, &event))?;
        }
        Some(measures.len() == self.measures.len())
    }

    /// See [`super::Allowance`].
    pub fn weight(&self) -> u64 {
        (self.rows as u64).saturating_add(self.phase_times as u64).saturating_mul(32)
    }

    /// With room for the measures of later releases.
    pub fn is_sound(&self) -> bool {
        self.measures.len() <= 256
    }
}

fn phase_time(columns: &[Column], at: usize, ids: &Ids) -> Option<PhaseTime> {
    let [phases, durations, offsets] = columns else { return None };
    // Rounding may put a phase a little before its event.
    let longest = limits::DURATIONS.end().0;
    let time = |column: &Column| column.get(at).map(|nanos| Nanos(nanos.clamp(-longest, longest)));
    Some(PhaseTime {
        phase: by_id(&ids.phases, phases.get(at))?,
        duration: time(durations)?.max(Nanos::ZERO),
        offset: time(offsets),
    })
}

fn by_id<Id: Copy>(ids: &[Id], stored: Option<i64>) -> Option<Id> {
    ids.get(usize::try_from(stored?).ok()?).copied()
}
