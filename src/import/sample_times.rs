//! Keeps when each site allocated, in bounded memory: past a limit, close moments become one.

use crate::base::Nanos;
use crate::model::allocations::TimedTotals;
use crate::model::limits;

const ROWS: usize = 250_000;
const LONGEST_STEP: Nanos = Nanos::from_secs(86_400);

type Row = (Nanos, u32, u64, u64);

#[derive(Clone, Default)]
pub(super) struct SampleTimes {
    timed: TimedTotals,
    /// At each site's index, where its latest row lies. Samples come roughly in order of time, so
    /// that is the only row which the next can join.
    latest: Vec<Option<u32>>,
    /// There are too many sites for any step.
    is_given_up: bool,
}

impl SampleTimes {
    #[inline]
    pub fn add(&mut self, at: Nanos, site: usize, bytes: u64, count: u64) {
        let at = at.clamp(*limits::MOMENTS.start(), *limits::MOMENTS.end());
        let row = (at, site as u32, bytes, count);
        if !self.is_given_up && !self.join(row) {
            self.push(row);
        }
    }

    /// Says whether the site's latest row covers the moment, and so has taken the figures.
    #[inline]
    fn join(&mut self, (at, site, bytes, count): Row) -> bool {
        let Some(&Some(index)) = self.latest.get(site as usize) else { return false };
        let row = &mut self.timed.rows[index as usize];
        let covers = (0..self.timed.step.0).contains(&(at.0 - row.0.0));
        if covers {
            (row.2, row.3) = (row.2.saturating_add(bytes), row.3.saturating_add(count));
        }
        covers
    }

    /// Makes the row its site's latest, at that index.
    fn place(&mut self, index: usize, (at, site, bytes, count): Row) {
        self.latest.resize(self.latest.len().max(site as usize + 1), None);
        self.latest[site as usize] = Some(index as u32);
        let rounded = at.0 - at.0.rem_euclid(self.timed.step.0.max(1));
        self.timed.rows[index] = (Nanos(rounded), site, bytes, count);
    }

    fn push(&mut self, row: Row) {
        self.timed.rows.push(row);
        self.place(self.timed.rows.len() - 1, row);
        if self.timed.rows.len() > ROWS {
            while self.timed.rows.len() > ROWS * 3 / 4 {
                self.coarsen(Nanos(self.timed.step.0 * 2).max(Nanos::MILLISECOND));
            }
        }
    }

    /// Makes the step at least that long.
    pub fn coarsen(&mut self, step: Nanos) {
        if step > LONGEST_STEP {
            self.give_up();
        } else if step > self.timed.step {
            self.timed.step = step;
            self.latest.clear();
            let mut kept = 0;
            for index in 0..self.timed.rows.len() {
                let row = self.timed.rows[index];
                if !self.join(row) {
                    self.place(kept, row);
                    kept += 1;
                }
            }
            self.timed.rows.truncate(kept);
        }
    }

    pub fn give_up(&mut self) {
        *self = Self { is_given_up: true, ..Self::default() };
    }

    /// `position` gives the index of each site that was added.
    pub fn finish(mut self, position: &dyn Fn(usize) -> usize) -> Option<TimedTotals> {
        self.timed.rows.iter_mut().for_each(|row| row.1 = position(row.1 as usize) as u32);
        Some(self.timed).filter(|timed| !timed.rows.is_empty())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn coarser_moments_lose_no_bytes() {
        let mut times = SampleTimes::default();
        (0..300_000).for_each(|at| times.add(Nanos::from_micros(at * 10), at as usize % 2, 3, 1));
        let TimedTotals { step, rows } = times.finish(&|site| site).unwrap();
        assert_eq!((step, rows.len()), (Nanos::MILLISECOND, 6000));
        assert!(rows.iter().all(|row| (row.2, row.3) == (150, 50)));
    }
}
