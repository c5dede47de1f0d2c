//! When each replica was stopped, by the wall clock.

use crate::analysis::{Stopped, View};
use crate::base::units::{self, MomentFormat};
use crate::base::{Interval, Nanos};
use serde::{Deserialize, Serialize};

pub(crate) const UTC: MomentFormat = MomentFormat { local_zero_ms: Some(0.0), shows_date: true };
const MOST_CELLS: i64 = 128;
/// 256 ms. Clocks of different machines agree no better.
const LEAST_SCALE: u32 = 8;
const MOST_SCALE: u32 = 40;
/// A cell stands out from this many times the replica's usual share, and from the least share.
const HEAVY_TIMES: f64 = 3.0;
const HEAVY_LEAST_SHARE: f64 = 0.01;

/// Cells last a power of two of milliseconds and count from 1970, so that any two grids nest.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct StoppedTime {
    scale: u32,
    first_cell: i64,
    stopped_ms: Vec<f32>,
}

impl StoppedTime {
    /// Counts pauses and stalls. Absent without a wall clock.
    pub fn of(view: &View<'_>) -> Option<Self> {
        let (span, clock) = (view.span()?, &view.run.clock);
        let zero = clock.wall_at(span.start)?.zero;
        let [first, last] = [span.start, span.end].map(|at| (zero + at).millis() as i64);
        let (scale, stopped) = (scale_for(first, last), Stopped::by_gc(view));
        let moment = |cell: i64| {
            let time = Nanos::from_millis(cell << scale);
            clock.find(|wall| wall.map(|it| time - it.zero).ok_or(())).unwrap_or(time - zero)
        };
        let in_cell =
            |cell| stopped.within(Interval { start: moment(cell), end: moment(cell + 1) });
        let stopped_ms = (first >> scale..=last >> scale).map(|it| in_cell(it).millis() as f32);
        Some(Self { scale, first_cell: first >> scale, stopped_ms: stopped_ms.collect() })
    }

    /// Absent for what no release wrote.
    fn bounds_ms(&self) -> Option<(i64, i64)> {
        let step = (self.scale <= MOST_SCALE).then(|| 1i64 << self.scale)?;
        let first = self.first_cell.checked_mul(step).filter(|it| it.unsigned_abs() < 1 << 50)?;
        Some((first, first.checked_add((self.stopped_ms.len() as i64).checked_mul(step)?)? - 1))
    }
}

fn scale_for(first_ms: i64, last_ms: i64) -> u32 {
    let fits = |scale: &u32| (last_ms >> scale) - (first_ms >> scale) < MOST_CELLS;
    (LEAST_SCALE..63).find(fits).unwrap_or(62)
}

/// The grids of some replicas, on one scale.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct HeatMap {
    /// Counted from 1970.
    pub start_ms: i64,
    pub step_ms: i64,
    /// For each replica and cell, the share of it that was stopped. Absent where it did not run.
    pub rows: Vec<Vec<Option<f32>>>,
}

impl HeatMap {
    /// Absent unless two replicas have a wall clock.
    pub fn of(replicas: &[Option<&StoppedTime>]) -> Option<Self> {
        let known = || replicas.iter().flatten().filter_map(|it| Some((it.scale, it.bounds_ms()?)));
        known().nth(1)?;
        let (first, last) = (known().map(|it| it.1.0).min()?, known().map(|it| it.1.1).max()?);
        let scale = known().map(|it| it.0).max()?.max(scale_for(first, last));
        let row = |own: &Option<&StoppedTime>| {
            let mut cells = vec![None; ((last >> scale) - (first >> scale) + 1) as usize];
            let Some(own) = own.filter(|it| it.bounds_ms().is_some()) else { return cells };
            for (cell, ms) in (own.first_cell..).zip(&own.stopped_ms) {
                let at = (cell >> (scale - own.scale)) - (first >> scale);
                *cells[at as usize].get_or_insert(0.0) += ms / (1i64 << scale) as f32;
            }
            cells
        };
        let rows = replicas.iter().map(row).collect();
        Some(Self { start_ms: first >> scale << scale, step_ms: 1 << scale, rows })
    }

    /// Whether the replicas paused together.
    pub fn togetherness(&self) -> String {
        let (cell, count) = self.most_together();
        let running = self.rows.iter().filter(|row| row[cell].is_some()).count();
        let step = units::duration(self.step_ms as f64);
        match count >= 2 && 2 * count > running {
            true => format!(
                "{} of {} were stopped far more than usual in the same {step}, from {} UTC. Look for a cause that they share.",
                units::count(count as u64),
                units::count(running as u64),
                UTC.format((self.start_ms + cell as i64 * self.step_ms) as f64),
            ),
            false => format!(
                "They did not pause together: in no {step} were most of them stopped far more than usual."
            ),
        }
    }

    /// The cell in which most replicas were stopped far more than they usually are, and how many.
    fn most_together(&self) -> (usize, usize) {
        let mut counts = vec![0; self.rows[0].len()];
        for row in &self.rows {
            let known = || row.iter().flatten().map(|&share| f64::from(share));
            let heavy = (HEAVY_TIMES * known().sum::<f64>() / known().count() as f64)
                .max(HEAVY_LEAST_SHARE);
            for (count, share) in counts.iter_mut().zip(row) {
                *count += usize::from(share.is_some_and(|share| f64::from(share) >= heavy));
            }
        }
        counts.into_iter().enumerate().rev().max_by_key(|&(_, count)| count).unwrap_or_default()
    }
}
