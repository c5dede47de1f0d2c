//! Sums the samples of a profile by stack and tag.

use super::sample_times::SampleTimes;
use crate::base::{Interval, Nanos};
use crate::model::allocations::{
    Accuracy, Allocations, Figures, Frame, Site, StackId, StackTable, TOO_MANY_SITES,
};
use crate::model::{Diagnostics, Source, limits};
use foldhash::HashMap;

#[derive(Clone, Default)]
pub(super) struct SiteTable {
    pub stacks: StackTable,
    sites: Vec<Site>,
    /// At each stack's index, its site without a tag. Most sites have none.
    untagged: Vec<Option<u32>>,
    tagged: HashMap<(StackId, String), u32>,
    times: SampleTimes,
}

impl SiteTable {
    /// Gives the site's index.
    pub fn add(&mut self, stack: StackId, tag: Option<String>, figures: &Figures) -> usize {
        if self.sites.len() > limits::ALLOCATION_SITES {
            return 0;
        }
        let next = self.sites.len() as u32;
        let position = *match &tag {
            None => {
                self.untagged.resize(self.untagged.len().max(stack.index() + 1), None);
                self.untagged[stack.index()].get_or_insert(next)
            }
            Some(tag) => self.tagged.entry((stack, tag.clone())).or_insert(next),
        } as usize;
        if position == self.sites.len() {
            self.sites.push(Site { stack, tag, ..Site::default() });
        }
        self.sites[position].figures.add(figures);
        position
    }

    /// A sample of the site at that index, which tells only how much was allocated, and when.
    #[inline]
    pub fn add_sample(&mut self, site: usize, bytes: u64, at: Nanos) {
        let total = self.sites[site].figures.total_bytes.get_or_insert(0);
        *total = total.saturating_add(bytes);
        self.times.add(at, site, bytes, 0);
    }

    /// Adds the samples of `other` that lie in `range`, with each frame as `rename` gives it.
    pub fn absorb(
        &mut self,
        other: &Allocations,
        range: Option<Interval>,
        rename: &dyn Fn(&Frame) -> Frame,
    ) {
        let stacks = self.stacks.adopt(&other.stacks, rename);
        let mut add = |site: &Site| {
            let is_kept = range.is_none() || site.figures.total_bytes > Some(0);
            is_kept.then(|| self.add(stacks[site.stack.index()], site.tag.clone(), &site.figures))
        };
        let positions: Vec<_> = other.sites_in(range).iter().map(&mut add).collect();
        let Some(timed) = &other.timed else { return self.times.give_up() };
        self.times.coarsen(timed.step);
        for &(at, site, bytes, count) in &timed.rows {
            let is_kept = range.is_none_or(|range| (range.start..range.end).contains(&at));
            if let Some(site) = positions[site as usize].filter(|_| is_kept) {
                self.times.add(at, site, bytes, count);
            }
        }
    }

    pub fn is_empty(&self) -> bool {
        self.sites.is_empty()
    }

    /// Which limit it has passed.
    pub fn refusal(&self) -> Option<&'static str> {
        self.stacks
            .refusal()
            .or((self.sites.len() > limits::ALLOCATION_SITES).then_some(TOO_MANY_SITES))
    }

    /// Refuses the file of `origin` if it is past a limit.
    pub fn finish(self, origin: Source, diag: &mut Diagnostics) -> Allocations {
        self.refusal().into_iter().for_each(|why| diag.refuse(origin, why));
        self.into_allocations()
    }

    pub fn into_allocations(self) -> Allocations {
        Allocations {
            figures: Figures::sum(&self.sites),
            accuracy: Some(Accuracy::Sampled),
            stacks: self.stacks.finish(),
            sites: self.sites,
            timed: self.times.finish(&|site| site),
            ..Allocations::default()
        }
    }
}

/// Adds blocks of `block_bytes` each to `Allocations::sizes`.
pub(super) fn add_size(sizes: &mut Vec<Figures>, block_bytes: u64, figures: &Figures) {
    let digits = (u64::BITS - block_bytes.leading_zeros()) as usize;
    sizes.resize(sizes.len().max(digits + 1), Figures::default());
    sizes[digits].add(figures);
}
