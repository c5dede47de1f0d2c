//! Exact percentiles of many groups of events, in two passes and without sorting.
//!
//! The first pass counts each class's durations in narrow bins, which tells the bin that holds each
//! percentile of each group. The second keeps only the durations in those bins, to select from.

use super::View;
use crate::base::Nanos;
use crate::model::{ClassId, TrackId};

/// The median, p90, p99, p99.9 and the longest.
const PER_MILLE: [u64; 5] = [500, 900, 990, 999, 1000];
const MOST_BINS: usize = 1024;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Totals {
    pub count: u64,
    pub total: Nanos,
    /// Nearest-rank: the median, p90, p99, p99.9 and the longest. Absent when there is no event.
    pub percentiles: Option<[Nanos; 5]>,
}

/// The first pass over the selected events of one track.
pub(crate) struct DurationHistogram {
    track: TrackId,
    scale: Scale,
    /// A cell for each class and bin.
    counts: Vec<u32>,
    /// At each class's index.
    totals: Vec<Nanos>,
}

/// Where a percentile lies: at `index`, from 0, among a group's durations in `bin`.
#[derive(Clone, Copy)]
struct Place {
    bin: usize,
    index: usize,
}

impl DurationHistogram {
    pub(super) fn of(view: &View<'_>, track: TrackId) -> Self {
        let (rows, classes) = (view.rows(track), view.run.classes.all().len());
        let extremes = view.run.track(track).durations().extremes(rows.clone());
        // No more cells than events, however many classes there are.
        let bins = (rows.len() / classes.max(1)).clamp(1, MOST_BINS);
        let scale = Scale::new(extremes.unwrap_or_default(), bins);
        let (mut counts, mut totals) = (vec![0; classes * bins], vec![Nanos::ZERO; classes]);
        view.events(track).for_each(|(_, class, duration)| {
            counts[scale.cell(class, duration)] += 1;
            totals[class.index()] += duration;
        });
        Self { track, scale, counts, totals }
    }

    /// The classes that have an event.
    pub fn classes(&self) -> impl Iterator<Item = ClassId> {
        (0..self.totals.len() as u32).map(ClassId).filter(|&class| self.count(class) > 0)
    }

    pub fn count(&self, class: ClassId) -> u64 {
        let counts = &self.counts[class.index() * self.scale.bins..][..self.scale.bins];
        counts.iter().copied().map(u64::from).sum()
    }

    pub fn total(&self, group: &[ClassId]) -> Nanos {
        group.iter().map(|class| self.totals[class.index()]).sum()
    }

    /// The figures of each group of classes, in the view that the census is of. `visit` sees every
    /// event on the way, which saves the caller a pass.
    pub fn summarize(
        &self,
        view: &View<'_>,
        groups: &[Vec<ClassId>],
        mut visit: impl FnMut(ClassId, Nanos),
    ) -> Vec<Totals> {
        let located: Vec<_> = groups.iter().map(|group| self.locate(group)).collect();
        let mut kept = vec![None; self.counts.len()];
        for (group, (_, places)) in groups.iter().zip(&located) {
            for cell in places.iter().flatten().flat_map(|place| self.cells(group, place.bin)) {
                kept[cell].get_or_insert_with(|| Vec::with_capacity(self.counts[cell] as usize));
            }
        }
        let scale = self.scale;
        view.events(self.track).for_each(|(_, class, duration)| {
            if let Some(durations) = &mut kept[scale.cell(class, duration)] {
                durations.push(duration);
            }
            visit(class, duration);
        });
        let summary = |(group, (count, places)): (&Vec<_>, (_, Option<_>))| Totals {
            count,
            total: self.total(group),
            percentiles: places.map(|places| self.select(group, places, &kept)),
        };
        groups.iter().zip(located).map(summary).collect()
    }

    fn cells(&self, group: &[ClassId], bin: usize) -> impl Iterator<Item = usize> {
        group.iter().map(move |class| class.index() * self.scale.bins + bin)
    }

    /// How many events the group has, and where its percentiles lie.
    fn locate(&self, group: &[ClassId]) -> (u64, Option<[Place; 5]>) {
        let mut below = vec![0u64];
        for bin in 0..self.scale.bins {
            let within: u64 = self.cells(group, bin).map(|cell| u64::from(self.counts[cell])).sum();
            below.push(below[bin] + within);
        }
        let count = below[self.scale.bins];
        let place = |per_mille: u64| {
            let index = (count * per_mille).div_ceil(1000) - 1;
            let bin = below.partition_point(|&below| below <= index) - 1;
            Place { bin, index: (index - below[bin]) as usize }
        };
        (count, (count > 0).then(|| PER_MILLE.map(place)))
    }

    fn select(
        &self,
        group: &[ClassId],
        places: [Place; 5],
        kept: &[Option<Vec<Nanos>>],
    ) -> [Nanos; 5] {
        // Places ascend, so each selection need only look above the last.
        let (mut gathered_bin, mut durations, mut settled) = (None, Vec::new(), 0);
        places.map(|Place { bin, index }| {
            if gathered_bin.replace(bin) != Some(bin) {
                let cells = self.cells(group, bin).filter_map(|cell| kept[cell].as_deref());
                (durations, settled) = (cells.collect::<Vec<_>>().concat(), 0);
            }
            let from = std::mem::replace(&mut settled, index);
            let above = &mut durations[from..];
            match above.iter().all(|&duration| duration == above[0]) {
                true => above[0],
                false => *above.select_nth_unstable(index - from).1,
            }
        })
    }
}

/// Bins on a log scale between two durations.
#[derive(Clone, Copy)]
struct Scale {
    bins: usize,
    least_key: u64,
    shift: u32,
}

impl Scale {
    fn new((least, most): (i64, i64), bins: usize) -> Self {
        let least_key = log_key(Nanos(least));
        let width = (log_key(Nanos(most)) - least_key + 1).div_ceil(bins as u64);
        Self { bins, least_key, shift: width.next_power_of_two().ilog2() }
    }

    #[inline]
    fn cell(self, class: ClassId, duration: Nanos) -> usize {
        class.index() * self.bins + ((log_key(duration) - self.least_key) >> self.shift) as usize
    }
}

/// The bits of a positive float ascend with it, nearly as its logarithm does.
#[inline]
pub(super) fn log_key(duration: Nanos) -> u64 {
    ((duration.0 + 1) as f64).to_bits()
}
