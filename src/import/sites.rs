//! Sums the samples of a profile by stack and tag.

use crate::model::allocations::{
    Accuracy, Allocations, Figures, Site, StackId, StackTable, TOO_MANY_SITES, TOO_MANY_STACKS,
};
use crate::model::{Diagnostics, Source, limits};
use foldhash::HashMap;

#[derive(Clone, Default)]
pub(super) struct SiteTable {
    pub stacks: StackTable,
    sites: Vec<Site>,
    positions: HashMap<(StackId, Option<String>), usize>,
}

impl SiteTable {
    pub fn add(&mut self, stack: StackId, tag: Option<String>, figures: &Figures) {
        if self.sites.len() > limits::ALLOCATION_SITES {
            return;
        }
        let position = *self.positions.entry((stack, tag)).or_insert_with_key(|(_, tag)| {
            self.sites.push(Site { stack, tag: tag.clone(), ..Site::default() });
            self.sites.len() - 1
        });
        self.sites[position].figures.add(figures);
    }

    pub fn is_empty(&self) -> bool {
        self.sites.is_empty()
    }

    /// Refuses the file of `origin` if it is past a limit.
    pub fn finish(self, origin: Source, diag: &mut Diagnostics) -> Allocations {
        if self.stacks.overflowed() {
            diag.refuse(origin, TOO_MANY_STACKS);
        } else if self.sites.len() > limits::ALLOCATION_SITES {
            diag.refuse(origin, TOO_MANY_SITES);
        }
        Allocations {
            figures: Figures::sum(&self.sites),
            accuracy: Some(Accuracy::Sampled),
            stacks: self.stacks.finish(),
            sites: self.sites,
            ..Allocations::default()
        }
    }
}

/// The figures of a sample that tells only how much was allocated.
pub(super) fn allocated(bytes: u64) -> Figures {
    Figures { total_bytes: Some(bytes), ..Figures::default() }
}

/// Adds blocks of `block_bytes` each to `Allocations::sizes`.
pub(super) fn add_size(sizes: &mut Vec<Figures>, block_bytes: u64, figures: &Figures) {
    let digits = (u64::BITS - block_bytes.leading_zeros()) as usize;
    sizes.resize(sizes.len().max(digits + 1), Figures::default());
    sizes[digits].add(figures);
}
