//! Reads allocation and promotion from the runtime's counters or, lacking those, from occupancy.

use crate::analysis::heap::TRACKS;
use crate::analysis::merge;
use crate::base::{Interval, Nanos};
use crate::model::{ClassId, Measure, Run, Scope, Space, Track, TrackId};
use std::cmp::Reverse;

#[derive(Clone, Copy)]
pub(super) enum Flow {
    Allocation,
    Promotion,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Grain {
    EachCollection,
    /// Steps may be joined, which spares reading when most pauses ended.
    Total,
}

#[derive(Clone, Copy)]
pub(super) struct Step {
    /// Empty when the run has no clock.
    pub time: Interval,
    /// Absent when the collector freed memory meanwhile, which hides what the program took.
    pub bytes: Option<i64>,
}

/// Visits the steps in order. They do not overlap, and none touches a gap between files.
pub(super) fn for_each(run: &Run, flow: Flow, grain: Grain, visit: impl FnMut(Step)) {
    if run.omits_collections() {
        return;
    }
    let start = run.clock.span.map_or(Nanos::ZERO, |span| span.start.min(Nanos::ZERO));
    let mut gaps: Vec<_> = run.clock.gaps.iter().copied().filter(|it| it.start < it.end).collect();
    gaps.sort_unstable_by_key(|gap| Reverse(gap.start));
    // With dates alone the clock starts at the first collection, and what came before has no time.
    let has_lead_in =
        run.clock.wall.is_none() || run.pauses().is_empty() || run.pauses().start(0) != Some(start);
    let reached = (run.metadata.from_process_start && has_lead_in).then_some(start);
    let mut steps = Steps { run, reached, gaps, visit };
    let is_counted = |measure| TRACKS.iter().any(|&id| !run.track(id).column(measure).is_empty());
    match flow {
        Flow::Allocation if is_counted(Measure::Allocated) => steps.counted(Measure::Allocated),
        Flow::Allocation if is_counted(Measure::BEFORE) => steps.heap_growth(grain),
        Flow::Allocation => {}
        Flow::Promotion if is_counted(Measure::Promoted) => steps.counted(Measure::Promoted),
        Flow::Promotion => steps.old_growth(),
    }
}

struct Steps<'a, F> {
    run: &'a Run,
    /// Where the next step starts. Absent until the first collection of a trace that begins late.
    reached: Option<Nanos>,
    /// Those not yet passed, the next one last.
    gaps: Vec<Interval>,
    visit: F,
}

/// The heap around a collection.
#[derive(Clone, Copy)]
struct Collection {
    track: TrackId,
    row: usize,
    /// Before and after. Absent when the trace does not say what it freed.
    sizes: Option<(i64, i64)>,
    has_young_sizes: bool,
}

impl Collection {
    fn time(self, run: &Run) -> Interval {
        let track = run.track(self.track);
        let timed = |start| Interval { start, end: start + track.duration(self.row) };
        track.start(self.row).map(timed).unwrap_or_default()
    }
}

impl<F: FnMut(Step)> Steps<'_, F> {
    #[inline]
    fn step_to(&mut self, end: Nanos, bytes: Option<i64>) {
        let Some(start) = self.reached else { return self.reached = Some(end) };
        let time = Interval { start, end: end.max(start) };
        self.reached = Some(time.end);
        while self.gaps.pop_if(|gap| gap.end <= start).is_some() {}
        if self.gaps.last().is_none_or(|gap| gap.overlap(time) == Nanos::ZERO) {
            (self.visit)(Step { time, bytes });
        }
    }

    fn counted(&mut self, measure: Measure) {
        let [pauses, others] = TRACKS.map(|id| {
            let track = self.run.track(id);
            let counts = track.column(measure);
            times(track).zip(counts.values(0..counts.len())).filter(|(_, bytes)| bytes.is_some())
        });
        for (time, bytes) in merge::by_key(pauses, others, |(time, _)| time.end) {
            self.step_to(time.end, bytes);
        }
    }

    fn heap_growth(&mut self, grain: Grain) {
        let run = self.run;
        if run.track(TrackId::Heap).column(Measure::BEFORE).is_empty() {
            self.growth_between_pauses(grain == Grain::Total && run.clock.gaps.is_empty());
        } else if run.clock.span.is_some() {
            let [pauses, concurrent] =
                TRACKS.map(|id| collections(run, id).map(|next| (next, next.time(run))));
            let mut last = None;
            for (next, time) in merge::by_key(pauses, concurrent, |(_, time)| time.start) {
                self.grow_to(next, time, &mut last);
            }
        }
    }

    fn growth_between_pauses(&mut self, may_join: bool) {
        let run = self.run;
        // `joined` is the growth up to `last` that no step holds yet.
        let (mut last, mut joined) = (None, None);
        for next in collections(run, TrackId::Pauses) {
            match self.growth(last, next) {
                Some(bytes) if may_join && last.is_some() => {
                    joined = Some(bytes.saturating_add(joined.unwrap_or(0)));
                }
                growth => {
                    if let Some((last, bytes)) = last.zip(joined.take()) {
                        self.step_to(last.time(run).end, Some(bytes));
                    }
                    self.step_to(next.time(run).end, growth);
                }
            }
            last = Some(next);
        }
        if let Some((last, bytes)) = last.zip(joined) {
            self.step_to(last.time(run).end, Some(bytes));
        }
    }

    /// `last` is the collection that ended latest so far, with its end.
    fn grow_to(
        &mut self,
        next: Collection,
        time: Interval,
        last: &mut Option<(Collection, Nanos)>,
    ) {
        let tick = self.run.clock.tick;
        let overlapped = last.filter(|&(last, end)| {
            (last.track == TrackId::Heap || next.track == TrackId::Heap)
                && time.start + tick + tick < end
        });
        if let Some((_, end)) = overlapped {
            if time.end > end {
                self.step_to(time.end, None);
                *last = Some((next, time.end));
            }
            return;
        }
        let growth = self.growth(last.replace((next, time.end)).map(|(last, _)| last), next);
        if next.track == TrackId::Pauses {
            return self.step_to(time.end, growth);
        }
        // Up to its peak, a concurrent collection has only marked.
        let peak = self.run.track(next.track).get(next.row, Measure::Peak);
        let during = peak.zip(next.sizes).map(|(peak, (before, _))| (peak - before).max(0));
        // One that is logged only at its end may have run for any part of the time since the last.
        let is_timed = time.length() > Nanos::ZERO || during.is_some();
        self.step_to(time.start, growth.filter(|_| is_timed));
        self.step_to(time.end, during);
    }

    /// A sweep beside the program shrinks the heap but not the young generation, so the larger
    /// growth of the two is the truer.
    #[inline(always)]
    fn growth(&self, last: Option<Collection>, next: Collection) -> Option<i64> {
        let (before, _) = next.sizes?;
        let Some(last) = last else { return Some(before) };
        let size = |of: Collection, measure| self.run.track(of.track).get(of.row, measure);
        let young = next
            .has_young_sizes
            .then(|| size(next, Measure::Before(Space::Young)))
            .flatten()
            .and_then(|before| Some(before - size(last, Measure::After(Space::Young))?));
        last.sizes.map(|(_, after)| before - after).max(young).filter(|&bytes| bytes >= 0)
    }

    /// Only across young pauses: the others also free old space.
    fn old_growth(&mut self) {
        let (run, pauses) = (self.run, self.run.pauses());
        let spaces = [Space::Old, Space::Young, Space::Survivor];
        let rows = spaces.map(|space| pauses.column(Measure::After(space)).len());
        for (row, time) in times(pauses).take(rows.into_iter().fold(0, usize::max)).enumerate() {
            if run.classes[pauses.class(row)].scope == Scope::Young
                && let Some(bytes) = promoted_by(pauses, row)
            {
                self.step_to(time.end, Some(bytes.max(0)));
            }
        }
    }
}

/// The growth of old space or, where the trace lacks it, of all but the young generation.
fn promoted_by(pauses: &Track, row: usize) -> Option<i64> {
    let growth = |space| {
        Some(pauses.get(row, Measure::After(space))? - pauses.get(row, Measure::Before(space))?)
    };
    let young =
        || growth(Space::Young).or_else(|| Some(growth(Space::Eden)? + growth(Space::Survivor)?));
    growth(Space::Old).or_else(|| Some(growth(Space::Heap)? - young()?))
}

/// The events of a track that freed memory, or may have.
fn collections(run: &Run, id: TrackId) -> impl Iterator<Item = Collection> {
    let track = run.track(id);
    let values = |measure| track.column(measure).values(0..track.len());
    let (mut befores, mut afters) = (values(Measure::BEFORE), values(Measure::AFTER));
    let has_young_sizes = !track.column(Measure::Before(Space::Young)).is_empty();
    (0..track.len()).filter_map(move |row| {
        let sizes = befores.next()?.zip(afters.next()?);
        let collects = |class: ClassId| match run.classes[class].scope {
            Scope::Young | Scope::Mixed | Scope::Full => true,
            Scope::Major => sizes.is_some(),
            Scope::None | Scope::Step => false,
        };
        (sizes.is_some_and(|(before, after)| after < before) || collects(track.class(row)))
            .then_some(Collection { track: id, row, sizes, has_young_sizes })
    })
}

fn times(track: &Track) -> impl Iterator<Item = Interval> {
    let rows = 0..track.len();
    let (mut starts, mut durations) =
        (track.starts().values(rows.clone()), track.durations().values(rows.clone()));
    rows.map(move |_| match (starts.next().flatten(), durations.next().flatten()) {
        (Some(start), Some(duration)) => {
            Interval { start: Nanos(start), end: Nanos(start + duration) }
        }
        _ => Interval::default(),
    })
}
