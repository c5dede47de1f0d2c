//! Keeps when each site allocated, in bounded memory: past a limit, close moments become one.

use crate::base::Nanos;
use crate::base::order::Order;
use crate::model::allocations::TimedTotals;
use crate::model::limits;
use foldhash::HashMap;

const ROWS: usize = 100_000;

/// Bytes and blocks.
type Sum = (u64, u64);

fn add_to(sum: &mut Sum, (bytes, count): Sum) {
    *sum = (sum.0.saturating_add(bytes), sum.1.saturating_add(count));
}

#[derive(Clone, Default)]
pub(super) struct SampleTimes {
    /// By moment and site.
    sums: HashMap<(i64, u32), Sum>,
    /// At each site's index, its latest moment with what is not yet in `sums`. It spares most look-ups.
    latest: Vec<(i64, Sum)>,
    step: Nanos,
    /// There are too many sites for any step.
    is_given_up: bool,
}

impl SampleTimes {
    #[inline]
    pub fn add(&mut self, at: Nanos, site: usize, bytes: u64, count: u64) {
        let at = at.clamp(*limits::MOMENTS.start(), *limits::MOMENTS.end()).0;
        match self.latest.get_mut(site) {
            Some((start, sum)) if (0..self.step.0).contains(&(at - *start)) => {
                add_to(sum, (bytes, count))
            }
            _ if self.is_given_up => {}
            _ => self.move_on(at, site, (bytes, count)),
        }
    }

    fn move_on(&mut self, at: i64, site: usize, sum: Sum) {
        self.latest.resize(self.latest.len().max(site + 1), (0, (0, 0)));
        let next = (self.rounded(at), sum);
        let (at, sum) = std::mem::replace(&mut self.latest[site], next);
        self.insert(at, site as u32, sum);
        if self.sums.len() > ROWS {
            while self.sums.len() > ROWS / 2 {
                self.coarsen(Nanos(self.step.0 * 4).max(Nanos::MILLISECOND));
            }
        }
    }

    fn rounded(&self, at: i64) -> i64 {
        at - at.rem_euclid(self.step.0.max(1))
    }

    fn flush(&mut self) {
        for (site, (at, sum)) in (0..).zip(std::mem::take(&mut self.latest)) {
            self.insert(at, site, sum);
        }
    }

    fn insert(&mut self, at: i64, site: u32, sum: Sum) {
        if sum != (0, 0) {
            add_to(self.sums.entry((self.rounded(at), site)).or_default(), sum);
        }
    }

    /// Makes the step at least that long.
    pub fn coarsen(&mut self, step: Nanos) {
        if step > self.step {
            self.flush();
            self.step = step;
            self.is_given_up |= step > Nanos::from_secs(86_400);
            for ((at, site), sum) in std::mem::take(&mut self.sums) {
                if !self.is_given_up {
                    self.insert(at, site, sum);
                }
            }
        }
    }

    pub fn give_up(&mut self) {
        *self = Self { is_given_up: true, ..Self::default() };
    }

    /// `position` gives the index of each site that was added.
    pub fn finish(mut self, position: &dyn Fn(usize) -> usize) -> Option<TimedTotals> {
        self.flush();
        let row = |((at, site), (bytes, count))| {
            (Nanos(at), position(site as usize) as u32, bytes, count)
        };
        let mut rows: Vec<_> = self.sums.into_iter().map(row).collect();
        rows.order();
        (!rows.is_empty()).then_some(TimedTotals { step: self.step, rows })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn coarser_moments_lose_no_bytes() {
        let mut times = SampleTimes::default();
        (0..150_000).for_each(|at| times.add(Nanos::from_micros(at * 10), at as usize % 2, 3, 1));
        let TimedTotals { step, rows } = times.finish(&|site| site).unwrap();
        assert_eq!((step, rows.len()), (Nanos::MILLISECOND, 3000));
        assert!(rows.iter().all(|row| (row.2, row.3) == (150, 50)));
    }
}
