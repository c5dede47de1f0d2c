//! Allocations by call stack.

mod packages;
mod stacks;

use super::Source;
use crate::base::Nanos;
pub(crate) use packages::{Category, Package};
use serde::{Deserialize, Serialize};
pub(crate) use stacks::{Frame, FrameId, StackId, StackTable, Stacks, TOO_MANY_STACKS};

/// Why a file past `limits::ALLOCATION_SITES` is refused.
pub(crate) const TOO_MANY_SITES: &str = "it has more than 4 million sites or rows";
/// Distinct pairs of stacks that are listed as written to after a free; the rest are counted.
pub(crate) const LISTED_BAD_WRITES: usize = 100;

#[derive(Clone, Debug, Default, PartialEq)]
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
    /// Absent when the trace does not show that writes were checked.
    pub write_after_free_count: Option<u64>,
    pub writes_after_free: Vec<WriteAfterFree>,
    /// The stacks that allocated blocks which were written past their end.
    pub overruns: Vec<StackId>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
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
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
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
        ] {
            *sum = more.map(|more| more.saturating_add(sum.unwrap_or(0))).or(*sum);
        }
    }

    pub fn sum(sites: &[Site]) -> Self {
        let mut sum = Self::default();
        sites.iter().for_each(|site| sum.add(&site.figures));
        sum
    }

    /// Sorts the largest first: by live bytes, then by total bytes.
    pub fn rank(&self) -> impl Ord + use<> {
        std::cmp::Reverse((self.live_bytes, self.total_bytes))
    }
}

/// A stack that allocated.
#[derive(Clone, Debug, Default, PartialEq)]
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
        self.naming_frame(stacks).map_or("(no stack)", |(_, frame)| &frame.name)
    }
}

/// Writes to freed blocks that share both stacks; the other fields are of the first one.
#[derive(Clone, Debug, Default, PartialEq)]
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

    /// The tree of a flame graph: at each stack's index, the figures of the sites at or below it.
    /// `Stacks::caller` gives the parents. A stack that leads to no site has no figures.
    pub fn call_tree(&self) -> Vec<Figures> {
        let mut tree: Vec<_> = self.stacks.ids().map(|_| Figures::default()).collect();
        for site in &self.sites {
            if let Some(node) = tree.get_mut(site.stack.index()) {
                node.add(&site.figures);
            }
        }
        for stack in self.stacks.ids().rev() {
            if let Some(caller) = self.stacks.caller(stack) {
                let callee = tree[stack.index()];
                tree[caller.index()].add(&callee);
            }
        }
        tree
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_node_of_the_call_tree_holds_all_that_is_below_it() {
        let mut table = StackTable::default();
        let [read, write, main] = [&["read", "main"][..], &["write", "main"], &["main"]]
            .map(|names| table.stack_of_names(names).unwrap());
        let sites = [(read, 100), (write, 20), (main, 3)].map(|(stack, bytes)| Site {
            stack,
            figures: Figures::live(bytes, 1),
            ..Site::default()
        });
        let profile = Allocations { stacks: table.finish(), sites: sites.into(), ..<_>::default() };
        let tree = profile.call_tree();
        assert_eq!(tree[read.index()], Figures::live(100, 1));
        assert_eq!(tree[main.index()], Figures::live(123, 3));
        assert_eq!(tree[StackId::EMPTY.index()], Figures::live(123, 3));
    }
}
