//! Sets requests beside a run's pauses and stalls.

pub(crate) mod offset;
pub(crate) mod thinned;

use super::{Selection, Stopped, View};
use crate::base::order::Order;
use crate::base::{Interval, Nanos};
use crate::model::requests::{RequestLog, StampAt, TimeUnit};
use crate::model::{Run, TrackId};
use serde::{Deserialize, Serialize};
use std::borrow::Cow;
use std::cmp::Reverse;
use std::collections::BinaryHeap;

const BLOCK_ROWS: usize = 4096;

/// What the user says of the requests. It goes before what their files say.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
pub(crate) struct RequestOptions {
    /// By default the 99th percentile.
    pub slow_ms: Option<f64>,
    pub stamp_at: Option<StampAt>,
    pub unit: Option<TimeUnit>,
    /// Added to every stamp.
    pub shift_ms: Option<f64>,
}

impl RequestOptions {
    /// How the file's stamps and durations are taken, each as far as it is settled.
    pub fn reading(&self, log: &RequestLog) -> (Option<StampAt>, Option<TimeUnit>) {
        match log.layout.duration_field {
            Some(_) => (self.stamp_at.or(log.layout.stamp_at), self.unit.or(log.layout.unit)),
            None => (log.layout.stamp_at, log.layout.unit),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Request {
    pub duration: Nanos,
    /// On the run's clock.
    pub start: Nanos,
    /// Which file, and which of its rows.
    pub place: (usize, usize),
}

impl Request {
    pub fn interval(self) -> Interval {
        Interval { start: self.start, end: self.start + self.duration }
    }
}

/// The requests of some files on one run's clock.
pub(crate) struct Requests<'a> {
    logs: Vec<Placed<'a>>,
    /// From each time of day on, counted from 1970, the run's moment zero by its wall clock.
    zeros: Vec<(Nanos, Nanos)>,
    /// The stretches of which the trace can tell whether the program was stopped.
    pub covered: Vec<Interval>,
    /// The step of the coarsest stamps, where that is a second or more.
    pub tick: Nanos,
    pub paused: Stopped,
    /// By pauses or stalls.
    pub held: Stopped,
}

struct Placed<'a> {
    log: Cow<'a, RequestLog>,
    stamp_at: StampAt,
    unit: TimeUnit,
    /// Takes a stamp to the run's wall clock.
    shift: Nanos,
}

impl<'a> Requests<'a> {
    /// Absent when the run has no wall clock, or a file's reading is not settled.
    pub fn of(view: &View<'_>, logs: &'a [RequestLog], options: &RequestOptions) -> Option<Self> {
        let (run, wall) = (view.run, view.run.clock.wall?);
        let zone = Nanos::from_secs(60 * i64::from(wall.utc_offset_minutes.unwrap_or(0)));
        let tick = |log: &RequestLog| Nanos::from_secs(log.layout.tick_s.into());
        let place = |log: &'a RequestLog| {
            let (stamp_at, unit) = options.reading(log);
            // A stamp that was cut is on average half a step early.
            let shift =
                Nanos::from_millis_f64(options.shift_ms.unwrap_or(0.0)) + Nanos(tick(log).0 / 2);
            let shift = if log.layout.lacks_zone { shift - zone } else { shift };
            Some(Placed { log: Cow::Borrowed(log), stamp_at: stamp_at?, unit: unit?, shift })
        };
        let changes = run.clock.wall_changes.iter().map(|&(at, it)| (at + it.zero, it.zero));
        let mut zeros: Vec<_> = changes.chain([(Nanos(i64::MIN), wall.zero)]).collect();
        zeros.order();
        // A request that starts in the range may be stopped after it.
        let unbounded = Selection { from_ms: None, to_ms: None, ..view.selection.clone() };
        let whole = View::new(run, &unbounded);

        Some(Self {
            logs: logs.iter().map(place).collect::<Option<_>>()?,
            zeros,
            covered: covered(run)?,
            tick: logs.iter().map(tick).max()?,
            paused: Stopped::of(whole.intervals(TrackId::Pauses)),
            held: Stopped::by_gc(&whole),
        })
    }

    /// The copies share their rows.
    fn into_owned(self) -> Requests<'static> {
        let Self { logs, zeros, covered, tick, paused, held } = self;
        let owned = |it: Placed<'_>| Placed {
            log: Cow::Owned(it.log.into_owned()),
            stamp_at: it.stamp_at,
            unit: it.unit,
            shift: it.shift,
        };
        Requests { logs: logs.into_iter().map(owned).collect(), zeros, covered, tick, paused, held }
    }

    pub fn log(&self, file: usize) -> &RequestLog {
        &self.logs[file].log
    }

    pub fn has_several_files(&self) -> bool {
        self.logs.len() > 1
    }

    fn all_covered(&self) -> Interval {
        self.covered[0].hull(self.covered[self.covered.len() - 1])
    }

    fn covers(&self, moment: Nanos) -> bool {
        let next = self.covered.partition_point(|it| it.end <= moment);
        self.covered.get(next).is_some_and(|it| it.start <= moment)
    }

    fn moment(&self, time: Nanos) -> Nanos {
        time - self.zeros[self.zeros.partition_point(|&(from, _)| from <= time) - 1].1
    }

    pub fn total_count(&self) -> usize {
        self.logs.iter().map(|it| it.log.len()).sum()
    }

    /// Every request that touches `within`, whether or not the trace covers it.
    pub fn each_touching(&self, within: Interval, visit: &mut dyn FnMut(Request)) {
        let zeros = self.zeros.iter().map(|&(_, zero)| zero);
        let (least, most) =
            (zeros.clone().min().unwrap_or_default(), zeros.max().unwrap_or_default());
        for (file, &Placed { ref log, stamp_at, unit, shift }) in self.logs.iter().enumerate() {
            for first in (0..log.len()).step_by(BLOCK_ROWS) {
                let rows = first..log.len().min(first + BLOCK_ROWS);
                let Some([from, to, longest]) = log.bounds(rows.clone(), unit) else { continue };
                if to + shift + longest - least < within.start
                    || from + shift - longest - most > within.end
                {
                    continue;
                }
                for (row, (stamp, duration)) in rows.clone().zip(log.rows(rows, unit)) {
                    let at = self.moment(stamp + shift);
                    let start = if stamp_at == StampAt::End { at - duration } else { at };
                    if start <= within.end && start + duration >= within.start {
                        visit(Request { duration, start, place: (file, row) });
                    }
                }
            }
        }
    }

    /// Those that start in the range, at a time that the trace covers.
    pub fn each_in(&self, range: Option<Interval>, visit: &mut dyn FnMut(Request)) {
        let within = range.unwrap_or(self.all_covered());
        self.each_touching(within, &mut |request| {
            if self.covers(request.start) && (within.start..within.end).contains(&request.start) {
                visit(request);
            }
        });
    }

    /// From the first start to the last end of all requests.
    pub fn span(&self) -> Option<Interval> {
        let mut span: Option<Interval> = None;
        let widen = &mut |it: Request| {
            span = Some(span.map_or(it.interval(), |span| span.hull(it.interval())))
        };
        self.each_touching(ALL_TIME, widen);
        span
    }
}

pub(crate) const ALL_TIME: Interval = Interval { start: Nanos(i64::MIN), end: Nanos(i64::MAX) };

/// A log is silent between collections, so it speaks for some time beyond its first and last line.
fn covered(run: &Run) -> Option<Vec<Interval>> {
    let span = run.clock.span?;
    let usual_gap = span.length().0 / run.pauses().len().max(1) as i64;
    let margin = Nanos(usual_gap.saturating_mul(2)).max(Nanos::SECOND);
    let start = if run.metadata.from_process_start { span.start } else { span.start - margin };
    Some(super::covered(&run.clock, Interval { start, end: span.end + margin }))
}

/// The greatest few of many values.
pub(crate) struct Greatest<T> {
    count: usize,
    kept: BinaryHeap<Reverse<T>>,
}

impl<T: Ord + Copy> Greatest<T> {
    pub fn new(count: usize) -> Self {
        Self { count, kept: BinaryHeap::new() }
    }

    /// Enough of `total` values that the least is their nearest-rank 99th percentile.
    pub fn above_p99(total: usize) -> Self {
        Self::new(total / 100 + 1)
    }

    pub fn add(&mut self, value: T) {
        if self.kept.len() < self.count {
            self.kept.push(Reverse(value));
        } else if let Some(mut least) = self.kept.peek_mut().filter(|least| least.0 < value) {
            least.0 = value;
        }
    }

    pub fn is_full(&self) -> bool {
        self.kept.len() == self.count
    }

    pub fn least(&self) -> Option<T> {
        self.kept.peek().map(|it| it.0)
    }

    /// The greatest first.
    pub fn into_sorted(self) -> Vec<T> {
        self.kept.into_sorted_vec().into_iter().map(|it| it.0).collect()
    }
}
