//! Allocations by call stack.

mod demangle;
mod growth;
mod packages;
mod stacks;

use super::Source;
use crate::base::wire::{Decode, Encode};
use crate::base::{Interval, Nanos};
pub(crate) use demangle::demangled;
pub(crate) use growth::Earlier;
pub(crate) use packages::{Category, Package};
use serde::{Deserialize, Serialize};
pub(crate) use stacks::{
    Frame, FrameId, StackId, StackTable, Stacks, TOO_MANY_FRAMES, TOO_MANY_STACKS,
};
use std::borrow::Cow;

/// Why a file past `limits::ALLOCATION_SITES` is refused.
pub(crate) const TOO_MANY_SITES: &str = "it has more than 4 million sites or rows";
/// Stands for the name of a function where none was recorded.
pub(crate) const NO_STACK: &str = "(no stack)";
/// Distinct pairs of stacks that are listed as written to after a free; the rest are counted.
pub(crate) const LISTED_BAD_WRITES: usize = 100;

#[derive(Clone, Debug, Default, PartialEq, Encode, Decode)]
pub(crate) struct Allocations {
    pub figures: Figures,
    /// Absent when the figures are exact.
    pub accuracy: Option<Accuracy>,
    pub stacks: Stacks,
    pub sites: Vec<Site>,
    /// The trace lists only the largest sites, so they do not add up to the whole.
    pub sites_are_capped: bool,
    /// Stacks that freed blocks and allocated none.
    pub freeing_stack_count: u64,
    /// Largest first. Empty when the trace has no such thing.
    pub packages: Vec<Package>,
    /// At index `i`, the blocks whose size has `i` binary digits. Empty when sizes are unknown.
    pub sizes: Vec<Figures>,
    /// The live bytes at some moments, each the highest since the one before.
    pub live_over_time: Vec<(Nanos, u64)>,
    /// The same, each the lowest. Empty when the trace has no such thing.
    pub live_floors: Vec<(Nanos, u64)>,
    /// When the sites allocated. Absent when the trace does not say.
    pub timed: Option<TimedTotals>,
    /// When the profile was taken, counted from 1970, if its totals count from the process's start.
    pub taken_at: Option<Nanos>,
    pub earlier: Option<Earlier>,
    /// The most that the system saw the process hold.
    pub peak_resident_bytes: Option<u64>,
    /// Absent when the trace does not show that writes were checked.
    pub write_after_free_count: Option<u64>,
    pub writes_after_free: Vec<WriteAfterFree>,
    /// The stacks that allocated blocks which were written past their end.
    pub overruns: Vec<StackId>,
}

#[derive(Clone, Debug, Default, PartialEq, Encode, Decode)]
pub(crate) struct TimedTotals {
    /// Moments are rounded down to a multiple of it. Zero when they are exact.
    pub step: Nanos,
    /// A moment, the index of a site, and the bytes and blocks that it allocated then.
    pub rows: Vec<(Nanos, u32, u64, u64)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Encode, Decode)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub(crate) enum Accuracy {
    /// Sizes were printed in whole KiB.
    Rounded,
    /// Sizes are estimated from samples.
    Sampled,
    /// Some sites may be missing from the sums.
    LowerBound,
}

/// What some blocks amount to. Live is at the end of the trace, total is over all of it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, Encode, Decode)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub(crate) struct Figures {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub live_bytes: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub live_count: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub total_bytes: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub total_count: Option<u64>,
    /// Live at the moment when the whole heap was largest.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub peak_bytes: Option<u64>,
    /// Got beyond what was asked for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub live_waste_bytes: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub total_waste_bytes: Option<u64>,
    /// Freed before anything else was allocated or freed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub temporary_count: Option<u64>,
    /// Live beyond what was live in an earlier profile.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub grown_bytes: Option<i64>,
}

impl Figures {
    pub fn live(bytes: u64, count: u64) -> Self {
        Self { live_bytes: Some(bytes), live_count: Some(count), ..Self::default() }
    }

    pub fn add(&mut self, other: &Self) {
        for (sum, more) in [
            (&mut self.live_bytes, other.live_bytes),
            (&mut self.live_count, other.live_count),
            (&mut self.total_bytes, other.total_bytes),
            (&mut self.total_count, other.total_count),
            (&mut self.peak_bytes, other.peak_bytes),
            (&mut self.live_waste_bytes, other.live_waste_bytes),
            (&mut self.total_waste_bytes, other.total_waste_bytes),
            (&mut self.temporary_count, other.temporary_count),
        ] {
            *sum = more.map(|more| more.saturating_add(sum.unwrap_or(0))).or(*sum);
        }
        let grown = self.grown_bytes;
        self.grown_bytes =
            other.grown_bytes.map(|more| more.saturating_add(grown.unwrap_or(0))).or(grown);
    }

    pub fn sum(sites: &[Site]) -> Self {
        let mut sum = Self::default();
        sites.iter().for_each(|site| sum.add(&site.figures));
        sum
    }

    /// Sorts the largest first: by growth, by live bytes, then by total bytes.
    pub fn rank(&self) -> impl Ord + use<> {
        std::cmp::Reverse((self.grown_bytes, self.live_bytes, self.total_bytes))
    }
}

/// A stack that allocated.
#[derive(Clone, Debug, Default, PartialEq, Encode, Decode)]
pub(crate) struct Site {
    pub stack: StackId,
    /// How many of the innermost frames are the allocator's own.
    pub allocator_frames: usize,
    /// The category that the program gave it.
    pub tag: Option<String>,
    pub figures: Figures,
}

impl Site {
    /// From the allocator's caller outwards.
    pub fn frames<'a>(&self, stacks: &'a Stacks) -> impl Iterator<Item = &'a Frame> + use<'a> {
        stacks.frames(self.stack).skip(self.allocator_frames)
    }

    /// The allocator's caller, or the outermost frame when all are the allocator's.
    fn naming_frame<'a>(&self, stacks: &'a Stacks) -> Option<(FrameId, &'a Frame)> {
        stacks.frames_and_ids(self.stack).take(self.allocator_frames.saturating_add(1)).last()
    }

    pub fn name<'a>(&self, stacks: &'a Stacks) -> &'a str {
        self.naming_frame(stacks).map_or(NO_STACK, |(_, frame)| &frame.name)
    }

    /// The first frame outside the standard library too, or else the one that names the site.
    pub fn caller<'a>(&self, stacks: &'a Stacks) -> Option<&'a Frame> {
        let own = self.frames(stacks).find(|frame| !frame.is_allocator);
        own.or_else(|| Some(self.naming_frame(stacks)?.1))
    }

    pub fn caller_name<'a>(&self, stacks: &'a Stacks) -> &'a str {
        self.caller(stacks).map_or(NO_STACK, |frame| &frame.name)
    }
}

/// Writes to freed blocks that share both stacks; the other fields are of the first one.
#[derive(Clone, Debug, Default, PartialEq, Encode, Decode)]
pub(crate) struct WriteAfterFree {
    pub allocated_by: StackId,
    pub freed_by: StackId,
    pub count: u64,
    pub address: String,
    pub block_bytes: Option<u64>,
    pub at: Option<Nanos>,
    pub source: Source,
}

impl Allocations {
    /// Largest first.
    pub fn sites_of<'a>(&'a self, category: &'a Category) -> impl Iterator<Item = &'a Site> {
        category.sites.iter().filter_map(|&index| self.sites.get(index))
    }

    /// The sites, with the totals of `range` where the trace has times. Live and peak stay as they are.
    pub fn sites_in(&self, range: Option<Interval>) -> Cow<'_, [Site]> {
        let Some((range, timed)) = range.zip(self.timed.as_ref()) else {
            return Cow::Borrowed(&self.sites);
        };
        let mut sites = self.sites.clone();
        for Site { figures, .. } in &mut sites {
            (figures.total_bytes, figures.temporary_count) = (Some(0), None);
            figures.total_count = figures.total_count.and(Some(0));
        }
        let rows = timed.rows.iter().filter(|row| (range.start..range.end).contains(&row.0));
        for &(_, site, bytes, count) in rows {
            if let Some(Site { figures, .. }) = sites.get_mut(site as usize) {
                let total_count = figures.total_count.and(Some(count));
                figures.add(&Figures {
                    total_bytes: Some(bytes),
                    total_count,
                    ..Figures::default()
                });
            }
        }
        Cow::Owned(sites)
    }

    /// Counts the write, and lists it unless its stacks are listed or the list is full.
    pub fn add_write_after_free(&mut self, write: WriteAfterFree) {
        *self.write_after_free_count.get_or_insert(0) += write.count;
        let listed = &mut self.writes_after_free;
        let stacks = |write: &WriteAfterFree| (write.allocated_by, write.freed_by);
        match listed.iter().position(|known| stacks(known) == stacks(&write)) {
            Some(index) => listed[index].count += write.count,
            None if listed.len() < LISTED_BAD_WRITES => listed.push(write),
            None => {}
        }
    }
}
