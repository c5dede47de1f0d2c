//! A run's own time, and how it stands to the time of day.

use crate::base::{Interval, Nanos, WallClock};

/// The two stamps of a line are read a moment apart, so less than this is no change.
const JITTER: Nanos = Nanos::from_millis(100);

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Clock {
    /// What the trace covers. Absent when it has no timestamps.
    pub span: Option<Interval>,
    /// The step of its timestamps; zero when they are exact.
    pub tick: Nanos,
    /// As at the first stamp.
    pub wall: Option<WallClock>,
    /// What holds from each moment on, once the wall clock has drifted, been set or changed zone.
    /// In order.
    pub wall_changes: Vec<(Nanos, WallClock)>,
    /// Stretches inside the span that no file covers. They are not running time.
    pub gaps: Vec<Interval>,
}

impl Clock {
    /// Takes in what a stamp at `moment` says of the wall clock.
    pub fn observe_wall(&mut self, moment: Nanos, wall: WallClock) {
        let Some(last) = self.last_wall() else { return self.wall = Some(wall) };
        let differs = (wall.zero - last.zero).abs() > JITTER
            || wall.utc_offset_minutes != last.utc_offset_minutes;
        if differs && self.wall_changes.last().is_none_or(|&(at, _)| at < moment) {
            self.wall_changes.push((moment, wall));
        }
    }

    /// Takes in the wall clock of a later piece of the run, whose moments move by `shift`.
    pub fn append_walls(&mut self, later: &Self, shift: Nanos) {
        let first = later.span.map(|span| span.start).zip(later.wall);
        for (at, wall) in first.into_iter().chain(later.wall_changes.iter().copied()) {
            self.observe_wall(at + shift, WallClock { zero: wall.zero - shift, ..wall });
        }
    }

    pub fn last_wall(&self) -> Option<WallClock> {
        self.wall_changes.last().map(|&(_, wall)| wall).or(self.wall)
    }

    /// The wall clock by which the log stamped `moment`.
    pub fn wall_at(&self, moment: Nanos) -> Option<WallClock> {
        let passed = self.wall_changes.partition_point(|&(at, _)| at <= moment);
        self.wall_changes[..passed].last().map(|&(_, wall)| wall).or(self.wall)
    }

    /// The first moment at which the log's stamps reach a clock time. `resolve` gives that time's
    /// moment by any one wall clock.
    pub fn find<E>(
        &self,
        resolve: impl Fn(Option<WallClock>) -> Result<Nanos, E>,
    ) -> Result<Nanos, E> {
        let mut moment = resolve(self.wall)?;
        for &(at, wall) in &self.wall_changes {
            if moment < at {
                break;
            }
            moment = resolve(Some(wall))?.max(at);
        }
        Ok(moment)
    }

    /// How far the wall clock ever parts from where the first stamp put it.
    pub fn greatest_drift(&self) -> Option<Nanos> {
        let first = self.wall?.zero;
        self.wall_changes.iter().map(|(_, wall)| (wall.zero - first).abs()).max()
    }
}
