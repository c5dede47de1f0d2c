//! Where rows lie along the timeline: at their time, or at their number when there is no clock.

use super::Slot;
use crate::analysis::heap;
use crate::base::Nanos;
use crate::model::{Run, TrackId};
use std::ops::Range;

pub(super) struct Ruler<'a> {
    run: &'a Run,
    pub is_timed: bool,
    /// What is in view, in milliseconds or in rows counted from 1.
    pub range: (f64, f64),
}

/// Without a clock, rows of different tracks cannot be lined up, so only one track is drawn.
pub(super) fn tracks_with_sizes(run: &Run) -> impl Iterator<Item = TrackId> + '_ {
    let filled = heap::TRACKS.into_iter().filter(|&id| !run.track(id).is_empty());
    filled.take(if run.clock.span.is_some() { heap::TRACKS.len() } else { 1 })
}

impl<'a> Ruler<'a> {
    pub fn new(run: &'a Run, range: Option<(f64, f64)>) -> Self {
        let rows = tracks_with_sizes(run).next().map_or(0, |id| run.track(id).len());
        let whole = match run.clock.span {
            Some(span) => (span.start.millis(), span.end.millis().max(span.start.millis() + 1.0)),
            None => (0.0, rows as f64 + 1.0),
        };
        Self { run, is_timed: run.clock.span.is_some(), range: range.unwrap_or(whole) }
    }

    pub fn start(&self, id: TrackId, row: usize) -> f64 {
        self.run.track(id).start(row).map_or(row as f64 + 1.0, Nanos::millis)
    }

    pub fn end(&self, id: TrackId, row: usize) -> f64 {
        self.run.track(id).end(row).map_or(row as f64 + 1.0, Nanos::millis)
    }

    /// The first row that starts at `position` or later.
    pub fn first_from(&self, id: TrackId, position: f64) -> usize {
        let track = self.run.track(id);
        match self.is_timed {
            true => track.starts().first_at_least(Nanos::from_millis_f64(position).0),
            false => ((position - 1.0).ceil().max(0.0) as usize).min(track.len()),
        }
    }

    /// The rows that start in view.
    pub fn rows(&self, id: TrackId) -> Range<usize> {
        let first = self.first_from(id, self.range.0);
        first..self.first_from(id, self.range.1 + 1e-6).max(first)
    }

    /// The few rows that started before the view and last into it.
    pub fn rows_lasting_in(&self, id: TrackId) -> impl Iterator<Item = usize> + '_ {
        const LOOK_BACK: usize = 64;
        let first = self.rows(id).start;
        (first.saturating_sub(LOOK_BACK)..first)
            .filter(move |&row| self.end(id, row) > self.range.0)
    }

    /// The rows that start in each column of `width` pixels, with its left edge. None are empty.
    pub fn columns(&self, id: TrackId, slot: &Slot<'_>, width: i32) -> Vec<(i32, Range<usize>)> {
        let all = self.rows(id);
        let mut columns = Vec::new();
        let mut first = all.start;
        for left in (slot.rect.left..slot.rect.right)
            .step_by(width as usize)
            .take_while(|_| !all.is_empty())
        {
            let end = match left + width < slot.rect.right {
                true => self.first_from(id, slot.x.value_at(left + width)).clamp(first, all.end),
                false => all.end,
            };
            if first < end {
                columns.push((left, first..end));
            }
            first = end;
        }
        columns
    }
}
