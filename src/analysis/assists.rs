//! Go's MMU with mark assists, as `go tool trace` gives it with "STW" and "Mark assist" ticked.
//!
//! A pause takes the whole program, and an assist one processor's share of it.

use super::View;
use crate::base::order::Order;
use crate::base::{Interval, Nanos};
use crate::model::TrackId;

/// From each moment on, the time lost so far and the share that is being lost.
pub(crate) struct Losses(Vec<(Nanos, f64, f64)>);

impl Losses {
    /// Absent unless the trace says when assists ran.
    pub fn of(view: &View<'_>) -> Option<Self> {
        let span = view.span().filter(|_| !view.run.assists.is_empty())?;
        let pauses = view.intervals(TrackId::Pauses).map(|pause| (pause, 1.0));
        let assists = view.run.assists.iter().map(|&(start, length, processors)| {
            (Interval { start, end: start + length }, 1.0 / f64::from(processors.max(1)))
        });
        Some(Self::within(span, pauses.chain(assists)))
    }

    fn within(span: Interval, shares: impl Iterator<Item = (Interval, f64)>) -> Self {
        let mut edges = vec![(span.start, 0.0), (span.end, 0.0)];
        for (time, share) in shares.filter(|(time, _)| time.overlap(span) > Nanos::ZERO) {
            edges.extend([(time.start.max(span.start), share), (time.end.min(span.end), -share)]);
        }
        edges.order_by_key(|&(at, _)| at);
        let (mut last, mut sum) = ((span.start, 0.0, 0.0), 0.0f64);
        let step = |(at, change): (Nanos, f64)| {
            sum += change;
            last = (at, lost_until(last, at), sum.clamp(0.0, 1.0));
            last
        };
        Self(edges.into_iter().map(step).collect())
    }

    /// Absent for a window that is longer than the span. The worst starts or ends at an edge.
    pub fn least_utilization(&self, length: Nanos) -> Option<f64> {
        let (first, last) = (self.0.first()?.0, self.0.last()?.0);
        let worst = [length, Nanos::ZERO - length].into_iter().flat_map(|reach| {
            let mut other = 0;
            self.0.iter().filter(move |edge| (first..=last).contains(&(edge.0 + reach))).map(
                move |&(at, lost, _)| {
                    while self.0.get(other + 1).is_some_and(|next| next.0 <= at + reach) {
                        other += 1;
                    }
                    (lost_until(self.0[other], at + reach) - lost).abs()
                },
            )
        });
        Some((1.0 - worst.reduce(f64::max)? / length.0 as f64).clamp(0.0, 1.0))
    }
}

fn lost_until((since, lost, share): (Nanos, f64, f64), moment: Nanos) -> f64 {
    lost + share * (moment - since).0 as f64
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    proptest! {
        #![proptest_config(crate::testing::seeded(64))]
        #[test]
        fn agrees_with_every_window(stops in prop::collection::vec((0..60i64, 1..9i64, 1..4u32), 0..12), length in 1..60i64) {
            let share = |at| stops.iter().filter(|it| (it.0..it.0 + it.1).contains(&at)).map(|it| 1.0 / f64::from(it.2)).sum::<f64>().min(1.0);
            let worst = (0..=60 - length).map(|start| (start..start + length).map(share).sum()).fold(0.0, f64::max);
            let interval = |start, end| Interval { start: Nanos(start), end: Nanos(end) };
            let losses = Losses::within(interval(0, 60), stops.iter().map(|it| (interval(it.0, it.0 + it.1), 1.0 / f64::from(it.2))));
            let found = losses.least_utilization(Nanos(length)).unwrap();
            prop_assert!((found - (1.0 - worst / length as f64)).abs() < 1e-9);
        }
    }
}
