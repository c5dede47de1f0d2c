//! Finds a recording's pauses in a log, which proves that both are of one process.
//!
//! Neither a pid nor a date can: many logs have neither. The two clocks start apart and may run a
//! few parts in a thousand apart, so each pause that both have ties them anew.

use crate::analysis::{Selection, View, pauses};
use crate::base::Nanos;
use crate::model::{Measure, Run};

/// This many of the recording's longest pauses are looked for, since the log may lack some.
const SEEDS: usize = 3;
/// Of the recording's pauses that lie within the log.
const FOUND_SHARE: f64 = 0.8;
/// With fewer, every one must be found, under the same number.
const CONVINCING: usize = 4;
/// How many pauses may be looked up in all.
const WORK: usize = 2_000_000;

/// Moments in the recording, each with the same moment in the log. In order, and not empty.
pub(super) struct Alignment(Vec<(Nanos, Nanos)>);

struct Pair<'a> {
    recording: &'a Run,
    log: &'a Run,
    work_left: usize,
}

impl Alignment {
    pub fn of(recording: &Run, log: &Run) -> Option<Self> {
        let mut pair = Pair { recording, log, work_left: WORK };
        let seeds = pauses::longest(&View::new(recording, &Selection::default()), SEEDS);
        seeds
            .into_iter()
            .find_map(|seed| (0..log.pauses().len()).find_map(|row| pair.align(seed, row)))
    }

    /// Between two shared pauses the clocks part evenly.
    pub fn in_log(&self, moment: Nanos) -> Nanos {
        let next = self.0.partition_point(|&(at, _)| at <= moment);
        let [before, after] =
            [next.saturating_sub(1), next.min(self.0.len() - 1)].map(|at| self.0[at]);
        let drift = (after.1 - after.0) - (before.1 - before.0);
        let passed = (moment - before.0).secs() / (after.0 - before.0).secs().max(1e-9);
        moment + (before.1 - before.0) + Nanos((drift.0 as f64 * passed) as i64)
    }
}

impl Pair<'_> {
    /// Logs round durations and sizes, and stop their clocks a little sooner or later.
    fn are_alike(&self, own: usize, logged: usize) -> bool {
        let (recording, log) = (self.recording.pauses(), self.log.pauses());
        let (a, b) = (recording.duration(own), log.duration(logged));
        let both = |measure| recording.get(own, measure).zip(log.get(logged, measure));
        (a - b).abs() <= Nanos::MILLISECOND + Nanos(a.0 / 10)
            && both(Measure::Number).is_none_or(|(a, b)| a == b)
            && both(Measure::AFTER).is_none_or(|(a, b)| (a - b).abs() <= (2 << 20) + a / 50)
    }

    /// The two starts of a pause, given those of a neighbour. `None` outside the log.
    fn find(&self, own: usize, near: (Nanos, Nanos)) -> Option<Option<(Nanos, Nanos)>> {
        let (start, log) = (self.recording.pauses().start(own)?, self.log.pauses());
        let (expected, span) = (near.1 + (start - near.0), self.log.clock.span?);
        let slack =
            Nanos::from_millis(2) + self.log.clock.tick + Nanos((start - near.0).abs().0 / 200);
        let is_covered = (span.start - slack..=span.end).contains(&expected)
            && !self.log.clock.gaps.iter().any(|gap| (gap.start..gap.end).contains(&expected));
        let rows = log.rows_starting_in(expected - slack, expected + slack).take(100);
        let starts = rows.filter(|&row| self.are_alike(own, row)).filter_map(|row| log.start(row));
        is_covered.then(|| Some((start, starts.min_by_key(|&at| (at - expected).abs())?)))
    }

    /// Takes the two rows for one pause, and looks for the others outward from there.
    fn align(&mut self, seed: usize, row: usize) -> Option<Alignment> {
        let (recording, log) = (self.recording.pauses(), self.log.pauses());
        let first =
            self.are_alike(seed, row).then(|| recording.start(seed).zip(log.start(row)))??;
        let (mut found, mut missed) = (vec![first], 0);
        let sides: [&mut dyn Iterator<Item = usize>; 2] =
            [&mut (0..seed).rev(), &mut (seed + 1..recording.len())];
        for side in sides {
            found.reverse();
            let mut near = first;
            for own in side {
                self.work_left = self.work_left.checked_sub(1)?;
                match self.find(own, near) {
                    Some(Some(starts)) => {
                        found.push(starts);
                        near = starts;
                    }
                    Some(None) if missed > CONVINCING + found.len() / 2 => return None,
                    Some(None) => missed += 1,
                    None => {}
                }
            }
        }
        let is_numbered =
            recording.get(seed, Measure::Number).and(log.get(row, Measure::Number)).is_some();
        let is_proven = match found.len() {
            // A few pauses at the edge of a log are alike by chance.
            ..CONVINCING => {
                is_numbered
                    && found.len() == recording.len()
                    && (first.0 - first.1).abs() < Nanos::SECOND + Nanos(first.0.0 / 200)
            }
            count => {
                count as f64 >= FOUND_SHARE * (count + missed) as f64
                    && (is_numbered || 2 * count >= recording.len().min(log.len()))
            }
        };
        is_proven.then_some(Alignment(found))
    }
}
