//! The evidence that the rules share, gathered in one pass over each track.

use super::answer::{interval_of, time};
use super::floors::Floors;
use super::leak::Growth;
use crate::analysis::View;
use crate::base::{Nanos, units};
use crate::model::{Class, Collector, Column, EventFlags, Measure, Run, Track, TrackId};
use crate::report::findings::Finding;
use crate::report::{ReportOptions, RunReport};
use std::cell::OnceCell;

/// Shares of time mean little in less than this.
pub(super) const SHORT_RUN: Nanos = Nanos::from_secs(5);
/// Of the time since the process started.
const WARM_UP_SHARE: f64 = 0.2;

pub(super) struct RuleContext<'a> {
    pub runs: &'a [Run],
    pub view: &'a View<'a>,
    pub run: &'a Run,
    pub figures: &'a RunReport,
    pub collector: Collector,
    pub goal: Nanos,
    pub goal_is_users: bool,
    /// The selected pauses that end an old collection or G1's marking.
    pub old_pauses: Vec<usize>,
    /// At each class's index.
    flags: Vec<EventFlags>,
    /// For each track, a tally of each class that occurs in it.
    tallies: Vec<Vec<(EventFlags, Tally)>>,
    floors: OnceCell<Floors>,
    growth: OnceCell<Option<Growth>>,
    leak: OnceCell<Finding>,
}

/// Some events of one track. There is at least one.
#[derive(Clone, Copy, Debug)]
pub(super) struct Tally {
    pub track: TrackId,
    pub count: u64,
    pub total: Nanos,
    pub longest: Nanos,
    pub longest_row: usize,
    pub first_row: usize,
    pub last_row: usize,
}

impl Tally {
    #[inline]
    pub fn one(track: TrackId, row: usize, total: Nanos) -> Self {
        Self {
            track,
            count: 1,
            total,
            longest: total,
            longest_row: row,
            first_row: row,
            last_row: row,
        }
    }

    #[inline]
    pub fn join(self, other: Self) -> Self {
        let longer = if other.longest > self.longest { other } else { self };
        Self {
            count: self.count + other.count,
            total: self.total + other.total,
            first_row: self.first_row.min(other.first_row),
            last_row: self.last_row.max(other.last_row),
            ..longer
        }
    }

    /// `3 pauses`.
    pub fn counted(&self, noun: &str) -> String {
        units::counted(self.count, noun)
    }

    /// `12 ms`, or `30 ms in all, 12 ms at most`.
    pub fn lengths(&self) -> String {
        match self.count {
            1 => time(self.total),
            _ => format!("{} in all, {} at most", time(self.total), time(self.longest)),
        }
    }
}

impl<'a> RuleContext<'a> {
    pub fn new(
        runs: &'a [Run],
        view: &'a View<'a>,
        figures: &'a RunReport,
        options: &ReportOptions,
    ) -> Self {
        let (run, collector) = (view.run, view.run.metadata.collector);

        let users_goal = options.pause_goal_ms.filter(|&ms| ms > 0.0).map(Nanos::from_millis_f64);
        let mut cx = Self {
            runs,
            view,
            run,
            figures,
            collector,
            goal: users_goal.or(run.metadata.pause_goal).unwrap_or(collector.usual_goal()),
            goal_is_users: users_goal.is_some(),
            old_pauses: Vec::new(),
            flags: run.classes.all().iter().map(|class| class.flags).collect(),
            tallies: Vec::new(),
            floors: OnceCell::new(),
            growth: OnceCell::new(),
            leak: OnceCell::new(),
        };
        cx.tallies = TrackId::ALL.into_iter().map(|id| cx.scan(id)).collect();
        cx
    }

    fn scan(&mut self, id: TrackId) -> Vec<(EventFlags, Tally)> {
        if id == TrackId::Concurrent {
            return Vec::new();
        }
        let mut tallies: Vec<Option<Tally>> = vec![None; self.flags.len()];
        let track = self.run.track(id);
        let earlier = (self.view.touching_rows(id).start..self.view.rows(id).start)
            .filter(|&row| {
                self.view.holds(track.end(row))
                    || track.end(row) >= self.view.range.map(|it| it.end)
            })
            .filter(|&row| id != TrackId::Pauses || self.view.shows(track.class(row)))
            .map(|row| (row, track.class(row), track.duration(row)));
        earlier.chain(self.view.events(id)).for_each(|(row, class, duration)| {
            match &mut tallies[class.index()] {
                Some(tally) => {
                    (tally.count, tally.last_row) = (tally.count + 1, row);
                    tally.total += duration;
                    if duration > tally.longest {
                        (tally.longest, tally.longest_row) = (duration, row);
                    }
                }
                none => *none = Some(Tally::one(id, row, duration)),
            }
            let flags = self.flags[class.index()];
            if id == TrackId::Pauses
                && (flags.contains(EventFlags::OLD) || flags.contains(EventFlags::ENDS_MARKING))
            {
                self.old_pauses.push(row);
            }
        });
        self.flags.iter().zip(tallies).filter_map(|(&flags, it)| Some((flags, it?))).collect()
    }

    /// Whether the run is of a collector, and not only of an allocator or a profiler.
    pub fn has_collector(&self) -> bool {
        let has = |id| !self.run.track(id).is_empty();
        let lists_none = self.collector == Collector::Custom && !has(TrackId::Pauses);
        (self.run.records_pauses && !lists_none)
            || has(TrackId::Summaries)
            || has(TrackId::Notices)
            || has(TrackId::Stalls)
            || has(TrackId::Safepoints)
            || (has(TrackId::Heap) && self.collector.is_jvm())
    }

    /// Flags of HotSpot differ from JDK 9 on.
    pub fn is_before_jdk9(&self) -> bool {
        self.run.metadata.newest_release.is_some_and(|release| release < 9)
    }

    /// False for a trace of only stalls, safepoints or errors, and for one that may have been cut
    /// before its first collection.
    pub fn shows_collections(&self) -> bool {
        let has = |id| !self.run.track(id).is_empty();
        let has_others =
            [TrackId::Stalls, TrackId::Safepoints, TrackId::Notices].into_iter().any(has);
        [TrackId::Pauses, TrackId::Heap, TrackId::Summaries].into_iter().any(has)
            || (self.run.metadata.from_process_start && !has_others)
    }

    /// Whether the trace would say why an old collection ran.
    pub fn names_causes(&self) -> bool {
        let is_old =
            |class: &&Class| class.flags.intersects(EventFlags::OLD | EventFlags::STARTS_MARKING);
        let classes = self.run.classes.all();
        !self.collector.is_hotspot()
            || !classes.iter().any(|class| is_old(&class))
            || classes.iter().any(|class| class.cause.is_some())
    }

    pub fn pauses(&self) -> &'a Track {
        self.run.pauses()
    }

    pub fn cycles(&self) -> &'a Track {
        self.run.track(TrackId::Heap)
    }

    #[inline]
    pub fn flags_of_class(&self, class: i64) -> EventFlags {
        self.flags[class as usize]
    }

    #[inline]
    pub fn flags(&self, id: TrackId, row: usize) -> EventFlags {
        self.flags[self.run.track(id).class(row).index()]
    }

    /// The selected events that have every one of `wanted`.
    pub fn tally(&self, id: TrackId, wanted: EventFlags) -> Option<Tally> {
        self.tally_where(id, &|flags| flags.contains(wanted))
    }

    pub fn tally_where(&self, id: TrackId, accepts: &dyn Fn(EventFlags) -> bool) -> Option<Tally> {
        let tallies = self.tallies[id as usize].iter().filter(|(flags, _)| accepts(*flags));
        tallies.map(|&(_, tally)| tally).reduce(Tally::join)
    }

    /// The most events of one class. A runtime may report one error in several ways.
    pub fn most_of_a_class(&self, id: TrackId, wanted: EventFlags) -> u64 {
        let tallies = self.tallies[id as usize].iter().filter(|(flags, _)| flags.contains(wanted));
        tallies.map(|(_, tally)| tally.count).max().unwrap_or(0)
    }

    pub fn count(&self, id: TrackId, wanted: EventFlags) -> u64 {
        self.tally(id, wanted).map_or(0, |tally| tally.count)
    }

    /// The selected pauses that `accepts` and whose time in `column` exceeds `limit`, tallied by
    /// that time. Stretches with no such time cost next to nothing.
    pub fn pauses_over(
        &self,
        column: &Column,
        limit: Nanos,
        accepts: &dyn Fn(usize) -> bool,
    ) -> Option<Tally> {
        const CHUNK_ROWS: usize = 512;
        let rows = self.view.touching_rows(TrackId::Pauses);
        let chunks = (rows.start / CHUNK_ROWS..rows.end.div_ceil(CHUNK_ROWS))
            .map(|at| rows.start.max(at * CHUNK_ROWS)..rows.end.min((at + 1) * CHUNK_ROWS))
            .filter(|chunk| column.extremes(chunk.clone()).is_some_and(|(_, most)| most > limit.0));
        let over = chunks.flat_map(|chunk| chunk.clone().zip(column.values(chunk)));
        over.filter_map(|(row, value)| Some((row, value.filter(|&value| value > limit.0)?)))
            .filter(|&(row, _)| self.view.shows(self.pauses().class(row)) && accepts(row))
            .map(|(row, value)| Tally::one(TrackId::Pauses, row, Nanos(value)))
            .reduce(Tally::join)
    }

    /// The sum of a measure over a track's selected rows.
    pub fn sum(&self, id: TrackId, measure: Measure) -> i64 {
        let values = self.run.track(id).column(measure).values(self.view.rows(id));
        values.flatten().fold(0, i64::saturating_add)
    }

    pub fn floors(&self) -> &Floors {
        self.floors.get_or_init(|| Floors::of(self))
    }

    /// Absent when there are too few floors.
    pub fn growth(&self) -> Option<&Growth> {
        self.growth.get_or_init(|| Growth::of(self)).as_ref()
    }

    /// The leak rule's answer, on which advice and sizing depend too.
    pub fn leak(&self) -> &Finding {
        self.leak.get_or_init(|| super::leak::judge(self))
    }

    /// Absent unless the trace begins with the process.
    pub fn warm_up_end(&self) -> Option<Nanos> {
        let start = self.run.clock.span.filter(|_| self.run.metadata.from_process_start)?.start;
        let age = self.view.span()?.end - start;
        Some(start + Nanos((age.0 as f64 * WARM_UP_SHARE) as i64))
    }

    /// Gives a finding the tally's numbers and time, and points it at the longest event.
    pub fn citing(&self, finding: Finding, tally: &Tally) -> Finding {
        finding
            .number("count", tally.count as f64)
            .number("total_ms", tally.total.millis())
            .number("longest_ms", tally.longest.millis())
            .at(self.run, tally.track, tally.longest_row)
            .during(interval_of(self.run, tally.track, tally.first_row, tally.last_row))
    }

    /// The runtime's own words for why an event ran.
    pub fn cause(&self, id: TrackId, row: usize) -> Option<&'a str> {
        self.run.classes[self.run.track(id).class(row)].cause.as_deref()
    }
}
