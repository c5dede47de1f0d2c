//! Floors: the occupancy after old space was reclaimed.
//!
//! A full collection leaves less than a concurrent cycle of the same live set does, so the two are
//! never mixed in one series.

use super::context::RuleContext;
use super::trend::{FEWEST_POINTS, Point};
use crate::base::{Interval, Nanos};
use crate::model::{Collector, EventFlags, Measure, Space, Track, TrackId};
use std::ops::Range;

/// A series keeps the lowest floor in each of this many equal stretches of time.
const STRETCHES: usize = 200;
const LATEST_KEPT: usize = 3;
/// G1 spreads a cycle over 8 mixed pauses unless told otherwise.
const MOST_PAUSES_AFTER_MARKING: usize = 64;

#[derive(Clone, Copy, Debug)]
pub(super) struct Floor {
    pub point: Point,
    pub row: usize,
}

#[derive(Debug)]
pub(super) struct Floors {
    pub track: TrackId,
    /// What each is the occupancy after.
    pub basis: &'static str,
    /// How much may be garbage that the collector did not find worth reclaiming.
    pub slack_bytes: i64,
    /// They also hold garbage whose amount the trace does not give, and which may grow with the
    /// live set: Shenandoah's can rise twice as fast as a leak.
    pub include_garbage: bool,
    pub count: u64,
    /// The lowest of each stretch. Empty without a clock.
    pub lowest: Vec<Floor>,
    /// The last few, whether or not they are among the lowest.
    pub latest: Vec<Floor>,
    stretch: Nanos,
    stretch_end: Nanos,
}

impl Floors {
    /// The series that tells most about the selection.
    pub fn of(cx: &RuleContext<'_>) -> Self {
        let full = Self::after_pauses(cx);
        let cycles = match cx.collector {
            Collector::G1 => Self::after_mixed_pauses(cx),
            _ => Self::after_cycles(cx),
        };
        let is_usable = |series: &Self| series.lowest.len() > FEWEST_POINTS && !series.is_stale(cx);
        let prefers_full = match (is_usable(&full), is_usable(&cycles)) {
            (true, true) => full.length() + full.length() >= cycles.length(),
            (false, false) => full.count >= cycles.count,
            (is_full_usable, _) => is_full_usable,
        };
        if prefers_full { full } else { cycles }
    }

    fn new(cx: &RuleContext<'_>, track: TrackId, basis: &'static str) -> Self {
        let length = cx.view.span().map_or(Nanos::ZERO, Interval::length);
        Self {
            track,
            basis,
            slack_bytes: 0,
            include_garbage: false,
            count: 0,
            lowest: Vec::new(),
            latest: Vec::new(),
            stretch: Nanos(length.0 / STRETCHES as i64 + 1),
            stretch_end: Nanos(i64::MIN),
        }
    }

    fn after_pauses(cx: &RuleContext<'_>) -> Self {
        let mut floors = Self::new(cx, TrackId::Pauses, "full collection");
        for &row in &cx.old_pauses {
            let flags = cx.flags(TrackId::Pauses, row);
            if flags.contains(EventFlags::OLD) && !flags.contains(EventFlags::SHUTDOWN) {
                floors.push(row, cx.pauses().start(row), cx.pauses().get(row, Measure::AFTER));
            }
        }
        floors
    }

    fn after_cycles(cx: &RuleContext<'_>) -> Self {
        let mut floors = Self::new(cx, TrackId::Heap, "concurrent cycle");
        let (track, rows) = (cx.cycles(), cx.view.rows(TrackId::Heap));
        let best_first = [Measure::Live, Measure::AFTER, Measure::After(Space::Old)];
        let Some(measure) = best_first.into_iter().find(|&it| !track.column(it).is_empty()) else {
            return floors;
        };
        // Go's size after a cycle is what it marked.
        floors.include_garbage = measure != Measure::Live && cx.collector != Collector::Go;
        let sizes = track.column(measure);
        let [mut classes, mut starts, mut sizes] =
            [track.classes(), track.starts(), sizes].map(|column| column.values(rows.clone()));
        for row in rows {
            let (class, start, bytes) = (classes.next().flatten(), starts.next(), sizes.next());
            if class.is_some_and(|class| cx.flags_of_class(class).contains(EventFlags::OLD)) {
                floors.push(row, start.flatten().map(Nanos), bytes.flatten());
            }
        }
        floors
    }

    fn after_mixed_pauses(cx: &RuleContext<'_>) -> Self {
        let mut floors = Self::new(cx, TrackId::Pauses, "cycle of mixed collections");
        // G1HeapWastePercent.
        let heap = cx.figures.heap.heap.as_ref().and_then(|heap| heap.peak_committed_bytes);
        floors.slack_bytes = heap.unwrap_or(0) / 20;
        // Only the lowest of each stretch is kept, so of very many cycles a sample will do.
        let stride = cx.old_pauses.len() / (20 * STRETCHES) + 1;
        for &cleanup in cx.old_pauses.iter().rev().step_by(stride).rev() {
            if let Some((bytes, row)) = trough_after_marking(cx, cleanup) {
                floors.push(row, cx.pauses().start(row), Some(bytes));
            }
        }
        floors.count *= stride as u64;
        floors
    }

    #[inline]
    fn push(&mut self, row: usize, start: Option<Nanos>, bytes: Option<i64>) {
        let Some(bytes) = bytes else { return };
        let floor = Floor { point: Point { at: start.unwrap_or_default(), bytes }, row };
        self.count += 1;
        if self.latest.len() == LATEST_KEPT {
            self.latest.remove(0);
        }
        self.latest.push(floor);
        match (start, self.lowest.last_mut()) {
            (None, _) => {}
            (Some(at), Some(last)) if at < self.stretch_end => {
                if bytes < last.point.bytes {
                    *last = floor;
                }
            }
            (Some(at), _) => {
                self.stretch_end = at + self.stretch;
                self.lowest.push(floor);
            }
        }
    }

    fn length(&self) -> Nanos {
        let ends = self.lowest.first().zip(self.lowest.last());
        ends.map_or(Nanos::ZERO, |(first, last)| last.point.at - first.point.at)
    }

    /// Whether old collections stopped well before the end, as they do once a cache is full.
    pub fn is_stale(&self, cx: &RuleContext<'_>) -> bool {
        let Some((span, [.., before, last])) = cx.view.span().map(|it| (it, &self.lowest[..]))
        else {
            return false;
        };
        let (silence, gap) = (span.end - last.point.at, last.point.at - before.point.at);
        silence.0 > span.length().0 / 5 && silence.0 / 2 > gap.0
    }

    pub fn points(&self) -> Vec<Point> {
        self.lowest.iter().map(|floor| floor.point).collect()
    }
}

/// The lowest occupancy from G1's Cleanup to the last mixed pause after it, and its row. Absent
/// when a full collection or the end of the log cuts those short.
fn trough_after_marking(cx: &RuleContext<'_>, cleanup: usize) -> Option<(i64, usize)> {
    let pauses = cx.pauses();
    let after = |row| Some((pauses.get(row, Measure::AFTER)?, row));
    let mut trough = after(cleanup)
        .filter(|_| cx.flags(TrackId::Pauses, cleanup).contains(EventFlags::ENDS_MARKING))?;
    for row in (cleanup + 1..pauses.len()).take(MOST_PAUSES_AFTER_MARKING) {
        let flags = cx.flags(TrackId::Pauses, row);
        if flags.contains(EventFlags::OLD) {
            return None;
        }
        // One young pause comes between Cleanup and the first mixed one.
        if row > cleanup + 1 && !flags.contains(EventFlags::MIXED) {
            return Some(trough);
        }
        trough = trough.min(after(row).unwrap_or(trough));
    }
    None
}

/// The least of a measure in each of up to [`STRETCHES`] groups of selected rows.
pub(super) fn minima(cx: &RuleContext<'_>, id: TrackId, measure: Measure) -> Vec<Point> {
    minima_of(cx.run.track(id), cx.view.rows(id), measure)
}

pub(super) fn minima_of(track: &Track, rows: Range<usize>, measure: Measure) -> Vec<Point> {
    let group_rows = rows.len().div_ceil(STRETCHES).max(1);
    let least_from = |first: usize| {
        let (bytes, _) = track.column(measure).extremes(first..rows.end.min(first + group_rows))?;
        Some(Point { at: track.start(first)?, bytes })
    };
    rows.clone().step_by(group_rows).filter_map(least_from).collect()
}
