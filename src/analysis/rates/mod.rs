//! How fast memory was allocated and promoted.
//!
//! The run is cut into steps between collections, each with its bytes, spread evenly over its time.

mod steps;
#[cfg(test)]
mod tests;

use super::View;
use crate::base::{Interval, Nanos};
use crate::model::{Column, Run};
use steps::{Flow, Grain, Step};

/// What was allocated or promoted in some time.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Amount {
    pub bytes: i64,
    /// Over the part of that time that lies between collections. Absent without a clock.
    pub bytes_per_s: Option<f64>,
}

pub(crate) fn allocated(view: &View<'_>) -> Option<Amount> {
    amount_in(view, Flow::Allocation)
}

pub(crate) fn promoted(view: &View<'_>) -> Option<Amount> {
    amount_in(view, Flow::Promotion)
}

fn amount_in(view: &View<'_>, flow: Flow) -> Option<Amount> {
    let (mut sum, mut is_known) = (Sum::default(), false);
    let grain = if view.range.is_some() { Grain::EachCollection } else { Grain::Total };
    steps::for_each(view.run, flow, grain, |step| {
        let whole = Sum::of(step);
        let part = match view.range {
            Some(range) if !view.holds(Some(step.time.start)) || step.time.end > range.end => {
                match step.time.overlap(range) {
                    Nanos::ZERO => return,
                    inside => whole.scaled(inside, step.time.length()),
                }
            }
            _ => whole,
        };
        sum = sum.zip(part, i64::saturating_add);
        is_known |= step.bytes.is_some();
    });
    sum.amount().filter(|_| is_known)
}

/// Running totals that answer for any interval in logarithmic time.
pub(crate) struct Rates {
    allocation: Cumulative,
    promotion: Cumulative,
}

impl Rates {
    pub fn of(run: &Run) -> Self {
        Self {
            allocation: Cumulative::of(run, Flow::Allocation),
            promotion: Cumulative::of(run, Flow::Promotion),
        }
    }

    /// Absent where the trace cannot tell.
    pub fn allocated_between(&self, interval: Interval) -> Option<Amount> {
        self.allocation.between(interval)
    }

    pub fn promoted_between(&self, interval: Interval) -> Option<Amount> {
        self.promotion.between(interval)
    }
}

/// Steps added up.
#[derive(Clone, Copy, Default)]
struct Sum {
    bytes: i64,
    /// The time of the steps whose bytes are known, and of the others.
    seen_ns: i64,
    hidden_ns: i64,
}

impl Sum {
    #[inline]
    fn of(step: Step) -> Self {
        let time = step.time.length().0;
        match step.bytes {
            Some(bytes) => Self { bytes, seen_ns: time, hidden_ns: 0 },
            None => Self { bytes: 0, seen_ns: 0, hidden_ns: time },
        }
    }

    #[inline]
    fn zip(self, other: Self, combine: impl Fn(i64, i64) -> i64) -> Self {
        Self {
            bytes: combine(self.bytes, other.bytes),
            seen_ns: combine(self.seen_ns, other.seen_ns),
            hidden_ns: combine(self.hidden_ns, other.hidden_ns),
        }
    }

    fn scaled(self, part: Nanos, whole: Nanos) -> Self {
        self.zip(self, |value, _| {
            (i128::from(value) * i128::from(part.0) / i128::from(whole.0)) as i64
        })
    }

    /// Hidden time is taken to go at the rate of the rest, unless there is more of it.
    fn amount(self) -> Option<Amount> {
        let rate = (self.seen_ns > 0).then(|| self.bytes as f64 / Nanos(self.seen_ns).secs());
        let unseen = rate.unwrap_or(0.0) * Nanos(self.hidden_ns).secs();
        // A sum that has reached the largest number is no longer the sum.
        let bytes = Some(self.bytes.saturating_add(unseen as i64)).filter(|&it| it < i64::MAX)?;
        (self.hidden_ns <= self.seen_ns).then_some(Amount { bytes, bytes_per_s: rate })
    }
}

/// The sum of all steps up to each of `moments`.
#[derive(Default)]
struct Cumulative {
    moments: Column,
    bytes: Column,
    seen_ns: Column,
    hidden_ns: Column,
}

impl Cumulative {
    fn of(run: &Run, flow: Flow) -> Self {
        let (mut columns, mut sum, mut reached) = (Self::default(), Sum::default(), None);
        steps::for_each(run, flow, Grain::EachCollection, |step| {
            if reached.replace(step.time.end) != Some(step.time.start) {
                columns.push(step.time.start, sum);
            }
            sum = sum.zip(Sum::of(step), i64::saturating_add);
            columns.push(step.time.end, sum);
        });
        columns
    }

    fn push(&mut self, moment: Nanos, sum: Sum) {
        self.moments.push(Some(moment.0));
        self.bytes.push(Some(sum.bytes));
        self.seen_ns.push(Some(sum.seen_ns));
        self.hidden_ns.push(Some(sum.hidden_ns));
    }

    fn between(&self, interval: Interval) -> Option<Amount> {
        let sum = self.until(interval.end).zip(self.until(interval.start), i64::saturating_sub);
        sum.amount().filter(|_| sum.seen_ns > 0)
    }

    fn until(&self, moment: Nanos) -> Sum {
        let next = self.moments.first_at_least(moment.0);
        let Some(previous) = next.checked_sub(1) else { return Sum::default() };
        let before = self.row(previous);
        let (Some(from), Some(to)) = (self.moments.get(previous), self.moments.get(next)) else {
            return before;
        };
        let step = self.row(next).zip(before, i64::saturating_sub);
        before.zip(step.scaled(moment - Nanos(from), Nanos(to - from)), i64::saturating_add)
    }

    fn row(&self, row: usize) -> Sum {
        let at = |column: &Column| column.get(row).unwrap_or(0);
        Sum { bytes: at(&self.bytes), seen_ns: at(&self.seen_ns), hidden_ns: at(&self.hidden_ns) }
    }
}
