//! The few rows that stand for a run on the timeline.
//!
//! The events that are kept are exact. Occupancy between them is a rounded sample for each stretch
//! of time, with its highest and its lowest size.

use super::Cutter;
use crate::analysis::{Selection, View, heap};
use crate::base::{Interval, Nanos};
use crate::model::{
    Class, ClassId, Clock, Event, Measure, PhaseId, Run, Scope, Source, Track, TrackId,
};
use std::collections::BTreeSet;
use std::ops::Range;

/// Each track that is drawn, what its rows are called, and what one costs of the size.
const TRACKS: [(TrackId, &str, usize); 6] = [
    (TrackId::Pauses, "pauses", 1),
    (TrackId::Heap, "heap samples", 1),
    (TrackId::Stalls, "stalls", 4),
    (TrackId::Concurrent, "concurrent steps", 8),
    (TrackId::Safepoints, "safepoints", 8),
    (TrackId::Notices, "notices", 8),
];
const MEASURES: [Measure; 6] = [
    Measure::BEFORE,
    Measure::AFTER,
    Measure::CAPACITY,
    Measure::Peak,
    Measure::Goal,
    Measure::Cycle,
];

pub(in crate::share) struct Outline {
    pub run: Run,
    /// For each track, the rows of the full run that it holds.
    rows: [Vec<usize>; TrackId::ALL.len()],
}

impl Outline {
    pub(super) fn of(
        full: &Run,
        selection: &Selection,
        needed: &[(TrackId, usize)],
        cutter: &mut Cutter,
    ) -> Self {
        let view = View::new(full, selection);
        let mut rows: [Vec<usize>; _] = Default::default();
        for (id, _, cost) in TRACKS {
            let needed = needed.iter().filter(|it| it.0 == id && it.1 < full.track(id).len());
            let mut kept = BTreeSet::from_iter(needed.map(|it| it.1));
            kept.extend(longest_rows(&view, id, cutter.room(2, cost)));
            rows[id as usize] = kept.into_iter().collect();
        }
        let is_thinned = |&id: &TrackId| rows[id as usize].len() < full.track(id).len();
        let is_sampled = full.clock.span.is_some() && heap::TRACKS.iter().any(is_thinned);
        if is_sampled {
            rows[TrackId::Heap as usize].clear();
        }
        for (id, what, _) in TRACKS.into_iter().filter(|it| it.0 != TrackId::Heap || !is_sampled) {
            let (track, in_range) = (full.track(id), view.rows(id));
            let is_selected = |row: &usize| {
                in_range.contains(row) && (id != TrackId::Pauses || view.shows(track.class(*row)))
            };
            let selected =
                if view.is_filtered() { view.events(id).count() } else { in_range.len() };
            cutter.count(
                what,
                rows[id as usize].iter().filter(|row| is_selected(row)).count(),
                selected,
            );
        }

        let mut run = copy_rows(full, &rows, cutter.is_detailed());
        if is_sampled {
            add_samples(&view, cutter.room(12, 1) + cutter.size / 2, &mut run);
        }
        let mut gaps = full.clock.gaps.clone();
        cutter.first("gaps between files", &mut gaps, cutter.room(2, 4));
        let starts = TrackId::ALL
            .into_iter()
            .zip(&rows)
            .flat_map(|(id, rows)| rows.iter().filter_map(move |&row| full.track(id).start(row)));
        let ends =
            view.span().into_iter().chain(full.clock.span).flat_map(|span| [span.start, span.end]);
        let wall_changes =
            full.clock.wall_changes_for(&starts.chain(ends).collect::<Vec<_>>(), cutter.room(4, 4));
        // Without changes, the figures have it.
        let wall = full.clock.wall.filter(|_| !wall_changes.is_empty());
        run.clock = Clock { span: full.clock.span, gaps, wall, wall_changes, ..Clock::default() };
        Self { run, rows }
    }

    /// Where a row of the full run is now, if it was kept.
    pub fn row_of(&self, track: TrackId, row: usize) -> Option<usize> {
        self.rows[track as usize].binary_search(&row).ok()
    }
}

/// For each kind the longest pause of its first class. With those, kinds keep their colours, which
/// go by the order of classes.
pub(super) fn one_of_each_kind(run: &Run) -> Vec<usize> {
    let mut longest = vec![None; run.classes.all().len()];
    for (row, class, duration) in View::new(run, &Selection::default()).events(TrackId::Pauses) {
        longest[class.index()] = longest[class.index()].max(Some((duration, row)));
    }
    let mut kinds = foldhash::HashSet::default();
    let used = run.classes.all().iter().zip(longest).filter_map(|(class, it)| Some((class, it?.1)));
    used.filter(|(class, _)| kinds.insert(&class.kind)).map(|(_, row)| row).collect()
}

/// All rows if there is room, and else the longest of each stretch.
fn longest_rows(view: &View<'_>, id: TrackId, room: usize) -> Vec<usize> {
    let track = view.run.track(id);
    if track.len() <= room {
        return (0..track.len()).collect();
    }
    let edge = |step: usize| (step as u64 * track.len() as u64 / room as u64) as usize;
    let groups: Vec<_> = match view.run.clock.span {
        Some(_) => stretches(view, room)
            .iter()
            .map(|it| track.rows_starting_in(it.start, it.end))
            .collect(),
        None => (0..room).map(|step| edge(step)..edge(step + 1)).collect(),
    };
    groups.into_iter().filter_map(|rows| longest_row(track, rows)).collect()
}

/// By halving, since a column knows the extremes of its blocks.
fn longest_row(track: &Track, mut rows: Range<usize>) -> Option<usize> {
    let longest = |rows| track.durations().extremes(rows).map(|(_, most)| most);
    let wanted = Some(longest(rows.clone())?);
    while rows.len() > 1 {
        let middle = rows.start + rows.len() / 2;
        rows = if longest(rows.start..middle) == wanted {
            rows.start..middle
        } else {
            middle..rows.end
        };
    }
    Some(rows.start)
}

/// `count` equal stretches of the selected time, and a few on either side of it.
fn stretches(view: &View<'_>, count: usize) -> Vec<Interval> {
    let Some((whole, selected)) = view.run.clock.span.zip(view.span()) else { return Vec::new() };
    let parts = [
        (whole.start, selected.start, count / 4),
        (selected.start, selected.end + Nanos(1), count),
        (selected.end + Nanos(1), whole.end + Nanos(1), count / 4),
    ];
    let mut stretches = Vec::new();
    for (start, end, count) in parts.into_iter().filter(|part| part.0 < part.1 && part.2 > 0) {
        let width = (end - start).0 / count as i64 + 1;
        let edge = |step: usize| end.min(start + Nanos(width.saturating_mul(step as i64)));
        stretches
            .extend((0..count).map(|step| Interval { start: edge(step), end: edge(step + 1) }));
    }
    stretches
}

fn copy_rows(full: &Run, rows: &[Vec<usize>], keeps_phases: bool) -> Run {
    let events = || {
        TrackId::ALL
            .into_iter()
            .zip(rows)
            .flat_map(|(id, rows)| rows.iter().map(move |&row| (id, row)))
    };
    let mut run = Run::default();
    let mut class_ids = vec![ClassId::default(); full.classes.all().len()];
    for used in BTreeSet::from_iter(events().map(|(id, row)| full.track(id).class(row).index())) {
        let class = full.classes.all()[used].clone();
        let phase = class.phase.filter(|_| keeps_phases).map(|it| copy_phase(full, it, &mut run));
        class_ids[used] = run.classes.intern(Class { phase, ..class });
    }
    for (id, row) in events() {
        let mut event = full.track(id).event(row);
        let own_phase = full.classes[event.class].phase;
        event.class = class_ids[event.class.index()];
        event.source = Source { line: event.source.line, ..Source::default() };
        event.measures.retain(|(measure, _)| MEASURES.contains(measure));
        event.phases.retain(|time| keeps_phases && full.phases[time.phase].parent == own_phase);
        event
            .phases
            .iter_mut()
            .for_each(|time| time.phase = copy_phase(full, time.phase, &mut run));
        run.push(id, &event);
    }
    run
}

fn copy_phase(full: &Run, id: PhaseId, run: &mut Run) -> PhaseId {
    let phase = &full.phases[id];
    let parent = phase.parent.map(|parent| copy_phase(full, parent, run));
    run.phases.intern_as(parent, &phase.name, phase.outside_pauses)
}

fn add_samples(view: &View<'_>, count: usize, run: &mut Run) {
    const USED: [Measure; 3] = [Measure::BEFORE, Measure::AFTER, Measure::Peak];
    /// Finer than the lane has pixels.
    const LEVELS: i64 = 128;
    let extremes = |measures: &[Measure], within: Interval| {
        let tracks = heap::TRACKS.map(|id| view.run.track(id));
        let columns = tracks.iter().flat_map(|&track| measures.iter().map(move |&it| (track, it)));
        let found = columns.filter_map(|(track, measure)| {
            track.column(measure).extremes(track.rows_starting_in(within.start, within.end))
        });
        found.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))
    };
    let stretches = stretches(view, count);
    let Some(peak) = stretches.iter().filter_map(|&it| Some(extremes(&USED, it)?.1)).max() else {
        return;
    };
    let level = 1 << (peak / LEVELS).max(1).ilog2();
    let round = |bytes: i64| bytes / level * level;
    let class = run.classes.intern(Class::new("Outline", Scope::None));
    for stretch in stretches {
        let Some((low, high)) = extremes(&USED, stretch) else { continue };
        // Samples at round distances cost next to nothing.
        let step = 10i64.pow((stretch.length().0 / 2).max(1).ilog10());
        let middle = (stretch.start + Nanos(stretch.length().0 / 2)).0.div_euclid(step) * step;
        let mut sample = Event::new(Some(Nanos(middle)), Nanos::ZERO, class, Source::default());
        sample.set(Measure::BEFORE, round(high));
        sample.set(Measure::AFTER, round(low));
        for measure in [Measure::CAPACITY, Measure::Goal] {
            sample.set(measure, extremes(&[measure], stretch).map(|(_, most)| round(most)));
        }
        run.push(TrackId::Heap, &sample);
    }
}
