//! The part of a run that figures are computed from.

use super::durations::DurationHistogram;
use crate::base::order::Order;
use crate::base::{Interval, Nanos};
use crate::model::{Class, ClassId, Clock, Run, TrackId};
use serde::{Deserialize, Serialize};
use std::cell::OnceCell;
use std::ops::Range;

/// What the user chose to look at. The default is everything.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
pub(crate) struct Selection {
    /// Events that start in `[from, to)` count, whole.
    pub from_ms: Option<f64>,
    pub to_ms: Option<f64>,
    /// Kinds and causes of pause that are left out.
    pub hidden_kinds: Vec<String>,
    pub hidden_causes: Vec<String>,
    /// Whether MMU counts these as time taken from the program.
    pub count_stalls: bool,
    pub count_safepoints: bool,
}

impl Selection {
    pub fn shows(&self, class: &Class) -> bool {
        !self.hidden_kinds.contains(&class.kind)
            && !class.cause.as_ref().is_some_and(|cause| self.hidden_causes.contains(cause))
    }
}

pub(crate) struct View<'a> {
    pub run: &'a Run,
    pub selection: &'a Selection,
    /// Absent when the whole run is selected, or it has no clock to select by.
    pub range: Option<Interval>,
    /// At each class's index, whether its pauses count.
    shown: Vec<bool>,
    histograms: [OnceCell<DurationHistogram>; TrackId::ALL.len()],
    running_time: OnceCell<Nanos>,
}

impl<'a> View<'a> {
    pub fn new(run: &'a Run, selection: &'a Selection) -> Self {
        let is_cut = selection.from_ms.is_some() || selection.to_ms.is_some();
        let range = (is_cut && run.clock.span.is_some()).then(|| Interval {
            start: selection.from_ms.map_or(Nanos(i64::MIN + 1), Nanos::from_millis_f64),
            end: selection.to_ms.map_or(Nanos(i64::MAX), Nanos::from_millis_f64),
        });
        let shown = run.classes.all().iter().map(|class| selection.shows(class)).collect();
        Self {
            run,
            selection,
            range,
            shown,
            histograms: Default::default(),
            running_time: OnceCell::new(),
        }
    }

    /// The rows of a track that start in the range. Hidden pauses are among them.
    pub fn rows(&self, id: TrackId) -> Range<usize> {
        let track = self.run.track(id);
        self.range.map_or(0..track.len(), |range| track.rows_starting_in(range.start, range.end))
    }

    /// The same, from the first earlier row that reaches into the range.
    pub fn touching_rows(&self, id: TrackId) -> Range<usize> {
        let (track, rows) = (self.run.track(id), self.rows(id));
        let reaching = self.range.and_then(|range| {
            let (_, longest) = track.durations().extremes(0..rows.start)?;
            let from = Nanos(range.start.0.saturating_sub(longest));
            track
                .rows_starting_in(from, range.start)
                .find(|&row| track.end(row) > Some(range.start))
        });
        reaching.unwrap_or(rows.start)..rows.end
    }

    pub fn shows(&self, class: ClassId) -> bool {
        self.shown[class.index()]
    }

    /// Whether something at `moment` is in the range. What has no time always is.
    pub fn holds(&self, moment: Option<Nanos>) -> bool {
        self.range.zip(moment).is_none_or(|(range, at)| range.start <= at && at < range.end)
    }

    /// The time that figures refer to: the range within the run, to the end of its last pause.
    pub fn span(&self) -> Option<Interval> {
        let whole = self.run.clock.span?;
        let Some(range) = self.range else { return Some(whole) };
        let start = range.start.clamp(whole.start, whole.end);
        let last_pause =
            self.rows(TrackId::Pauses).last().and_then(|row| self.run.pauses().end(row));
        Some(Interval {
            start,
            end: range.end.clamp(start, whole.end).max(last_pause.unwrap_or(start)),
        })
    }

    /// The span without the gaps between files.
    pub fn running_time(&self) -> Option<Nanos> {
        let span = self.span()?;
        let sum = || covered(&self.run.clock, span).into_iter().map(Interval::length).sum();
        Some(*self.running_time.get_or_init(sum))
    }

    /// The count and total of each class among a track's selected events, worked out once.
    pub fn durations_of(&self, id: TrackId) -> &DurationHistogram {
        self.histograms[id as usize].get_or_init(|| DurationHistogram::of(self, id))
    }

    /// Whether the filter hides some class of pause.
    pub fn is_filtered(&self) -> bool {
        self.shown.contains(&false)
    }

    /// From the start to the end of each event that touches the range; nothing without a clock.
    pub fn intervals(&self, id: TrackId) -> impl Iterator<Item = Interval> + '_ {
        let (track, rows) = (self.run.track(id), self.touching_rows(id));
        let (mut starts, mut durations) =
            (track.starts().values(rows.clone()), track.durations().values(rows.clone()));
        let may_hide = id == TrackId::Pauses && self.is_filtered();
        rows.filter_map(move |row| {
            let (start, duration) = starts.next()?.zip(durations.next()?)?;
            (!may_hide || self.shows(track.class(row)))
                .then_some(Interval { start: Nanos(start), end: Nanos(start + duration) })
        })
    }

    /// The row, class and duration of each selected event. Only pauses can be hidden.
    pub fn events(&self, id: TrackId) -> impl Iterator<Item = (usize, ClassId, Nanos)> + '_ {
        let (track, rows) = (self.run.track(id), self.rows(id));
        let (mut classes, mut durations) =
            (track.classes().values(rows.clone()), track.durations().values(rows.clone()));
        let may_hide = id == TrackId::Pauses && self.is_filtered();
        rows.filter_map(
            #[inline(always)]
            move |row| {
                let (class, duration) = classes.next()?.zip(durations.next()?)?;
                let class = ClassId(class as u32);
                (!may_hide || self.shows(class)).then_some((row, class, Nanos(duration)))
            },
        )
    }
}

/// The parts of `span` between the clock's gaps, in order. The first starts where `span` does and
/// the last ends with it, so either may be empty.
pub(crate) fn covered(clock: &Clock, span: Interval) -> Vec<Interval> {
    let mut gaps: Vec<_> =
        clock.gaps.iter().filter(|gap| gap.overlap(span) > Nanos::ZERO).collect();
    gaps.order_by_key(|gap| gap.start);
    let (mut stretches, mut start) = (Vec::new(), span.start);
    for gap in gaps {
        if gap.start > start || stretches.is_empty() {
            stretches.push(Interval { start, end: gap.start.max(start) });
        }
        start = gap.end.clamp(start, span.end);
    }
    stretches.push(Interval { start, end: span.end });
    stretches
}
