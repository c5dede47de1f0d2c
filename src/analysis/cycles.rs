//! A cycle's figures, from its slices.

use super::{View, mmu};
use crate::base::order::Order;
use crate::base::{Interval, Nanos};
use crate::model::cycle::{Cycle, Reported};
use crate::model::{Measure, PhaseRoles, PhaseTime, Run, TrackId};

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

    /// Its row among the pauses. Absent when the trace does not list it.
    pub fn longest_slice(&self) -> Option<usize> {
        let rows = self.pauses.iter().copied().filter(|_| self.unlisted().next().is_none());
        rows.max_by_key(|&row| self.run.pauses().duration(row))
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

    /// Each is absent when no phase of the run has that role.
    pub fn times_in<const N: usize>(&self, roles: [PhaseRoles; N]) -> [Option<Nanos>; N] {
        let phases = &self.run.phases;
        let is_known = |role| phases.all().iter().any(|phase| phase.roles.contains(role));
        let mut sums = roles.map(|role| is_known(role).then_some(Nanos::ZERO));
        self.phases().for_each(|time| {
            for (sum, role) in sums.iter_mut().zip(roles) {
                if let Some(sum) = sum.as_mut().filter(|_| phases[time.phase].roles.contains(role))
                {
                    *sum += time.duration;
                }
            }
        });
        sums
    }
}
