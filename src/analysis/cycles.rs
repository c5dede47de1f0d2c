//! A cycle's figures, from its slices.

use super::{View, mmu};
use crate::base::order::Order;
use crate::base::{Interval, Nanos};
use crate::model::cycle::{Cycle, Reported, phase_key};
use crate::model::{Measure, PhaseTime, Phases, Run, TrackId};

/// The selected part of one cycle.
pub(crate) struct CycleView<'a> {
    run: &'a Run,
    pub index: usize,
    pub cycle: &'a Cycle,
    /// Its selected rows in the track of pauses.
    pub pauses: Vec<usize>,
    summaries: Vec<usize>,
    /// The selection leaves none of it out.
    pub is_whole: bool,
}

/// The cycles that have a selected slice, in order.
pub(crate) fn selected<'a>(view: &View<'a>) -> impl Iterator<Item = CycleView<'a>> + use<'a> {
    let run = view.run;
    let mut pauses = members(view, TrackId::Pauses).into_iter().peekable();
    let mut summaries = members(view, TrackId::Summaries).into_iter().peekable();
    run.cycles.iter().enumerate().filter_map(move |(index, cycle)| {
        let mut is_whole = true;
        let [pauses, summaries] = [&mut pauses, &mut summaries].map(|members| {
            std::iter::from_fn(|| members.next_if(|member| member.cycle == index))
                .inspect(|member| is_whole &= member.is_selected)
                .filter_map(|member| member.is_selected.then_some(member.row))
                .collect()
        });
        let part = CycleView { run, index, cycle, pauses, summaries, is_whole };
        (!part.pauses.is_empty() || part.unlisted().next().is_some()).then_some(part)
    })
}

struct Member {
    cycle: usize,
    row: usize,
    is_selected: bool,
}

/// The rows of a track that belong to a cycle, by cycle.
fn members(view: &View<'_>, id: TrackId) -> Vec<Member> {
    let (track, in_range) = (view.run.track(id), view.rows(id));
    let column = track.column(Measure::Cycle);
    let member = |(row, cycle): (usize, Option<i64>)| {
        let cycle = usize::try_from(cycle?).ok()?;
        let is_shown = id != TrackId::Pauses || view.shows(track.class(row));
        Some(Member { cycle, row, is_selected: is_shown && in_range.contains(&row) })
    };
    let mut members: Vec<_> =
        column.values(0..column.len()).enumerate().filter_map(member).collect();
    // Already in order unless cycles overlap, and then the sort is one pass.
    members.order_by_key(|member| member.cycle);
    members
}

impl CycleView<'_> {
    /// The engine's figures, which hold for the whole cycle only.
    pub fn reported(&self) -> Reported {
        if self.is_whole { self.cycle.reported } else { Reported::default() }
    }

    /// The summaries that stand for slices, and not for phase time alone.
    fn unlisted(&self) -> impl Iterator<Item = usize> + '_ {
        let rows = self.summaries.iter().copied();
        rows.filter(|&row| self.summary(row, Measure::Count) != Some(0))
    }

    fn summary(&self, row: usize, measure: Measure) -> Option<i64> {
        self.run.track(TrackId::Summaries).get(row, measure)
    }

    fn durations(&self) -> impl Iterator<Item = Nanos> + '_ {
        self.pauses.iter().map(|&row| self.run.pauses().duration(row))
    }

    pub fn start(&self) -> Option<Nanos> {
        let first_pause = self.pauses.first().map(|&row| self.run.pauses().start(row));
        first_pause
            .or_else(|| Some(self.run.track(TrackId::Summaries).start(self.unlisted().next()?)))?
    }

    pub fn end(&self) -> Option<Nanos> {
        self.run.pauses().end(*self.pauses.last()?)
    }

    pub fn slices(&self) -> Option<u64> {
        self.reported().slices.map(u64::from).or_else(|| {
            self.unlisted().try_fold(self.pauses.len() as u64, |count, row| {
                count.checked_add_signed(self.summary(row, Measure::Count)?)
            })
        })
    }

    pub fn total(&self) -> Nanos {
        let unlisted = self.unlisted().map(|row| self.run.track(TrackId::Summaries).duration(row));
        self.reported().total.unwrap_or_else(|| self.durations().chain(unlisted).sum())
    }

    pub fn longest(&self) -> Option<Nanos> {
        self.reported().longest.or_else(|| {
            self.unlisted().try_fold(self.durations().max().unwrap_or_default(), |longest, row| {
                Some(longest.max(Nanos(self.summary(row, Measure::Longest)?)))
            })
        })
    }

    /// From this cycle's slices alone; a window may stick out of the cycle. Absent unless every
    /// slice is listed with its time.
    pub fn mmu(&self, window: Nanos) -> Option<f64> {
        if self.slices() != Some(self.pauses.len() as u64) {
            return None;
        }
        let track = self.run.pauses();
        let stop = |&row: &usize| Some(Interval { start: track.start(row)?, end: track.end(row)? });
        let stops: Vec<_> = self.pauses.iter().map(stop).collect::<Option<_>>()?;
        mmu::unclipped_mmu(stops, window)
    }

    pub fn phases(&self) -> impl Iterator<Item = PhaseTime> + '_ {
        let of = |id| move |&row: &usize| self.run.track(id).phases(row..row + 1);
        let listed = self.pauses.iter().flat_map(of(TrackId::Pauses));
        listed.chain(self.summaries.iter().flat_map(of(TrackId::Summaries)))
    }
}

/// The phases that SpiderMonkey's telemetry singles out.
#[derive(Clone, Copy, Debug)]
enum KeyPhase {
    Mark,
    Sweep,
    Roots,
    Gray,
}

/// Finds the key phases among those of a run, by any of the names that they go by.
pub(crate) struct KeyPhases {
    /// At each phase's index.
    roles: Vec<Option<KeyPhase>>,
    /// Zero for a key phase that the run has, absent for the others.
    zeros: [Option<Nanos>; 4],
}

impl KeyPhases {
    pub fn of(phases: &Phases) -> Self {
        let mut found = Self { roles: Vec::new(), zeros: [None; 4] };
        for phase in phases.all() {
            let parent = phase.parent.map(|id| found.roles.get(id.index()).copied().flatten());
            let role = match (parent, phase_key(&phase.name).as_str()) {
                _ if phase.outside_pauses => None,
                (None, "mark") => Some(KeyPhase::Mark),
                (None, "sweep") => Some(KeyPhase::Sweep),
                (None | Some(Some(KeyPhase::Mark)), "mark_roots" | "roots") => {
                    Some(KeyPhase::Roots)
                }
                (Some(Some(KeyPhase::Gray)), _) => None,
                (_, "mark_gray" | "sweep_mark_gray" | "gray") => Some(KeyPhase::Gray),
                _ => None,
            };
            role.inspect(|&role| found.zeros[role as usize] = Some(Nanos::ZERO));
            found.roles.push(role);
        }
        found
    }

    /// The time in marking, sweeping, marking roots and marking gray.
    pub fn times(&self, cycle: &CycleView<'_>) -> [Option<Nanos>; 4] {
        let mut times = self.zeros;
        for time in cycle.phases() {
            if let Some(&Some(role)) = self.roles.get(time.phase.index()) {
                *times[role as usize].get_or_insert_default() += time.duration;
            }
        }
        times
    }
}
