//! A run's own time, and how it stands to the time of day.

use crate::base::typed::TypedTime;
use crate::base::wire::{Decode, Encode};
use crate::base::{Interval, Nanos, WallClock};
use std::collections::BTreeSet;

/// The two stamps of a line are read a moment apart, so less than this is no change.
const JITTER: Nanos = Nanos::from_millis(100);

#[derive(Clone, Debug, Default, PartialEq, Encode, Decode)]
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

    /// Each time that the log's stamps pass `time`, in order. If they never do, it is the nearest.
    pub fn occurrences(
        &self,
        time: &TypedTime,
        zone: Option<i32>,
    ) -> Result<Vec<Interval>, String> {
        let nearest = self.find(|wall| time.resolve(self.span, wall, zone).map(|it| it.start))?;
        let mut found: Vec<Interval> = Vec::new();
        if let Some((span, first)) = self.span.zip(self.wall) {
            let walls =
                std::iter::once((span.start, first)).chain(self.wall_changes.iter().copied());
            let ends = self.wall_changes.iter().map(|change| change.0).chain([span.end]);
            for ((start, wall), end) in walls.zip(ends) {
                for next in time.within(Interval { start, end }, wall, zone)? {
                    // A drift may fall in the middle of one.
                    found.extend(
                        found.last().is_none_or(|last| last.end <= next.start).then_some(next),
                    );
                }
            }
        }
        found.extend(found.is_empty().then(|| time.starting_at(nearest)));
        Ok(found)
    }

    /// The changes that give `moments` their own stamps, and the first `steps` of a second or more.
    pub fn wall_changes_for(&self, moments: &[Nanos], steps: usize) -> Vec<(Nanos, WallClock)> {
        let passed = |&moment: &Nanos| self.wall_changes.partition_point(|&(at, _)| at <= moment);
        let mut kept: BTreeSet<_> =
            moments.iter().filter_map(|it| passed(it).checked_sub(1)).collect();
        let earlier = self.wall.into_iter().chain(self.wall_changes.iter().map(|change| change.1));
        let is_step = |(before, (_, after)): (WallClock, &(Nanos, WallClock))| {
            (after.zero - before.zero).abs() >= Nanos::SECOND
                || after.utc_offset_minutes != before.utc_offset_minutes
        };
        let all = earlier.zip(&self.wall_changes).map(is_step).enumerate();
        kept.extend(all.filter_map(|(index, is_step)| is_step.then_some(index)).take(steps));
        kept.into_iter().map(|index| self.wall_changes[index]).collect()
    }

    /// How far the wall clock ever parts from where the first stamp put it.
    pub fn greatest_drift(&self) -> Option<Nanos> {
        let first = self.wall?.zero;
        self.wall_changes.iter().map(|(_, wall)| (wall.zero - first).abs()).max()
    }
}
