//! Replays allocations and frees, keeping nothing for each: a long run has hundreds of millions.

use crate::base::Nanos;
use crate::import::sample_times::SampleTimes;
use crate::import::sites::add_size;
use crate::model::allocations::{Allocations, Figures, Frame, Site, StackId, Stacks};
use crate::model::limits;
use foldhash::HashMap;
use std::hint::select_unpredictable;

/// Of the live bytes over time. Past it, neighbours are merged.
const POINTS: usize = 2048;

/// Blocks of one size from one stack node.
#[derive(Clone, Default)]
struct Kind {
    bytes: u64,
    node: usize,
    stack: StackId,
    total: u64,
    live: u64,
    temporary: u64,
    /// How much of `total` has been given its time.
    timed: u64,
    /// How many were live at the peak of that number, saved before `live` first changed after it.
    at_peak: (u64, u64),
}

impl Kind {
    fn live_at_peak(&self, peak_number: u64) -> u64 {
        if self.at_peak.0 == peak_number { self.at_peak.1 } else { self.live }
    }
}

#[derive(Clone, Default)]
pub(super) struct Heap {
    kinds: Vec<Kind>,
    live_bytes: u64,
    peak_bytes: u64,
    peak_number: u64,
    /// Since the last point.
    highest_bytes: u64,
    lowest_bytes: u64,
    /// Each with the highest and the lowest live bytes since the one before.
    points: Vec<(Nanos, u64, u64)>,
    /// One more than the kind of the latest event if that was an allocation, and otherwise zero.
    just_allocated: usize,
    /// The kinds that have allocated since the last stamp.
    untimed: Vec<usize>,
    /// By node.
    times: SampleTimes,
    /// The least time between points.
    step: Nanos,
    now: Option<Nanos>,
}

impl Heap {
    pub fn add_kind(&mut self, bytes: u64, node: usize, stack: StackId) {
        self.kinds.push(Kind { bytes, node, stack, ..Kind::default() });
    }

    pub fn has_overflowed(&self) -> bool {
        self.kinds.len() > limits::ALLOCATION_SITES
    }

    /// Allocates or frees a block of that kind. The two alternate at random, so neither is a branch.
    /// Absent, with no change, for an unknown kind, a free of nothing or sizes that no memory holds.
    #[inline(always)]
    pub fn change(&mut self, index: usize, is_allocation: bool) -> Option<()> {
        let kind = self.kinds.get_mut(index)?;
        let live = (kind.live + 2 * u64::from(is_allocation)).checked_sub(1)?;
        let (more, fewer) =
            (self.live_bytes.checked_add(kind.bytes)?, self.live_bytes.wrapping_sub(kind.bytes));
        if kind.timed == kind.total && is_allocation {
            self.untimed.push(index);
        }
        if kind.at_peak.0 != self.peak_number {
            kind.at_peak = (self.peak_number, kind.live);
        }
        (kind.total, kind.live) = (kind.total + u64::from(is_allocation), live);
        kind.temporary += u64::from((self.just_allocated == index + 1) & !is_allocation);
        self.just_allocated = select_unpredictable(is_allocation, index + 1, 0);
        self.live_bytes = select_unpredictable(is_allocation, more, fewer);
        if !(self.lowest_bytes..=self.highest_bytes).contains(&self.live_bytes) {
            self.note_extreme();
        }
        Some(())
    }

    fn note_extreme(&mut self) {
        self.highest_bytes = self.highest_bytes.max(self.live_bytes);
        self.lowest_bytes = self.lowest_bytes.min(self.live_bytes);
        if self.live_bytes > self.peak_bytes {
            (self.peak_bytes, self.peak_number) = (self.live_bytes, self.peak_number + 1);
        }
    }

    /// What was allocated since the last stamp gets that stamp's time.
    fn add_times(&mut self) {
        for index in self.untimed.drain(..) {
            let kind = &mut self.kinds[index];
            let count = kind.total - std::mem::replace(&mut kind.timed, kind.total);
            self.times.add(
                self.now.unwrap_or_default(),
                kind.node,
                kind.bytes.saturating_mul(count),
                count,
            );
        }
    }

    pub fn stamp(&mut self, at: Nanos) {
        self.add_times();
        let at = self.now.map_or(at, |now| now.max(at));
        self.now = Some(at);
        if self.points.last().is_none_or(|&(last, ..)| at - last > self.step) {
            self.add_point(at);
        }
        if self.points.len() == POINTS {
            let (pairs, _) = self.points.as_chunks::<2>();
            self.points = pairs.iter().map(|[a, b]| (b.0, a.1.max(b.1), a.2.min(b.2))).collect();
            self.step = Nanos(at.0 / (POINTS as i64 / 2));
        }
    }

    fn add_point(&mut self, at: Nanos) {
        let [highest, lowest] = [&mut self.highest_bytes, &mut self.lowest_bytes]
            .map(|bytes| std::mem::replace(bytes, self.live_bytes));
        self.points.push((at, highest, lowest));
    }

    pub fn finish(mut self, stacks: Stacks) -> Allocations {
        self.add_times();
        if let Some(now) = self.now {
            // Events after the last stamp join its point.
            if let Some((_, highest, lowest)) = self.points.pop_if(|point| point.0 == now) {
                self.highest_bytes = self.highest_bytes.max(highest);
                self.lowest_bytes = self.lowest_bytes.min(lowest);
            }
            self.add_point(now);
        }
        let figures_of = |kind: &Kind| Figures {
            total_bytes: Some(kind.bytes.saturating_mul(kind.total)),
            total_count: Some(kind.total),
            temporary_count: Some(kind.temporary),
            peak_bytes: Some(kind.bytes.saturating_mul(kind.live_at_peak(self.peak_number))),
            ..Figures::live(kind.bytes.saturating_mul(kind.live), kind.live)
        };
        let mut profile =
            Allocations { figures: figures_of(&Kind::default()), ..Allocations::default() };
        let mut positions = HashMap::default();
        for kind in self.kinds.iter().filter(|kind| kind.total > 0) {
            let position = *positions.entry(kind.node).or_insert_with(|| {
                profile.sites.push(Site { stack: kind.stack, ..Site::default() });
                profile.sites.len() - 1
            });
            let figures = figures_of(kind);
            profile.sites[position].figures.add(&figures);
            profile.figures.add(&figures);
            add_size(&mut profile.sizes, kind.bytes, &figures);
        }
        count_library_frames(&mut profile.sites, &stacks);
        Allocations {
            stacks,
            live_over_time: self.points.iter().map(|&(at, highest, _)| (at, highest)).collect(),
            live_floors: self.points.iter().map(|&(at, _, lowest)| (at, lowest)).collect(),
            timed: self.times.finish(&|node| positions[&node]).filter(|_| self.now.is_some()),
            ..profile
        }
    }
}

/// Of a stack that ends inside the library, the outermost frame says most.
fn count_library_frames(sites: &mut [Site], stacks: &Stacks) {
    let is_library = stacks.innermost(is_library);
    let mut counts = vec![0];
    for stack in stacks.ids().skip(1) {
        let caller =
            stacks.caller(stack).filter(|&it| it != StackId::EMPTY && is_library[stack.index()]);
        counts.push(caller.map_or(0, |caller| counts[caller.index()] + 1));
    }
    sites.iter_mut().for_each(|site| site.allocator_frames = counts[site.stack.index()]);
}

/// The standard libraries of C++ and Rust. A template function's name follows its return type.
fn is_library(frame: &Frame) -> bool {
    const STARTS: [&str; 10] = [
        "operator new",
        "hashbrown::",
        "__rustc::",
        "__rdl_",
        "std::",
        "__gnu_cxx::",
        "alloc::",
        "<alloc::",
        "core::",
        "__rust_",
    ];
    let is_header = frame.file.as_ref().is_some_and(|file| file.contains("/include/c++/"));
    let name = frame.name.strip_prefix("void ").unwrap_or(&frame.name);
    is_header || STARTS.iter().any(|start| name.starts_with(start))
}
