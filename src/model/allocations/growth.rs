//! What grew between two heap profiles of one process.

use super::{Allocations, Frame, StackId, StackTable};
use crate::base::Nanos;
use crate::base::order::Order;
use crate::base::wire::{Decode, Encode};
use foldhash::HashMap;

/// What a profile keeps of the earlier one, beside the `grown_bytes` of its sites.
#[derive(Clone, Debug, Default, PartialEq, Encode, Decode)]
pub(crate) struct Earlier {
    pub live_bytes: u64,
    /// How much earlier, where the profiles are dated.
    pub by: Option<Nanos>,
    /// For each caller, what it held in stacks that the later profile lacks.
    pub gone: Vec<(String, u64)>,
}

/// The live and the total bytes of a stack.
#[derive(Clone, Copy, Default)]
struct Held {
    live: u64,
    total: u64,
}

fn signed(bytes: u64) -> i64 {
    bytes.min(i64::MAX as u64) as i64
}

impl Allocations {
    /// Each site's stack in `table`, where frames of one function and line are the same.
    fn stacks_in(&self, table: &mut StackTable) -> Vec<StackId> {
        let adopted = table.adopt(&self.stacks, &Frame::clone);
        self.sites.iter().map(|site| adopted[site.stack.index()]).collect()
    }

    fn held_by(&self, stacks: &[StackId]) -> HashMap<StackId, Held> {
        let mut sums: HashMap<StackId, Held> = HashMap::default();
        for (site, &stack) in self.sites.iter().zip(stacks) {
            let sum = sums.entry(stack).or_default();
            sum.live = sum.live.saturating_add(site.figures.live_bytes.unwrap_or(0));
            sum.total = sum.total.saturating_add(site.figures.total_bytes.unwrap_or(0));
        }
        sums
    }

    /// Gives this profile its growth since `earlier`. Absent, with nothing changed, when the two
    /// cannot be of one process.
    pub fn measure_growth(&mut self, earlier: &Self) -> Option<()> {
        let (live_before, live_now) = earlier.figures.live_bytes.zip(self.figures.live_bytes)?;
        let mut table = StackTable::default();
        let (old_stacks, new_stacks) = (earlier.stacks_in(&mut table), self.stacks_in(&mut table));
        let (mut before, now) = (earlier.held_by(&old_stacks), self.held_by(&new_stacks));
        let by = self.taken_at.zip(earlier.taken_at).map(|(now, then)| now - then);
        let is_one_process = match by {
            // Such totals count from the start of the process, so none can fall.
            Some(_) => {
                before.iter().all(|(stack, it)| it.total <= now.get(stack).map_or(0, |it| it.total))
            }
            None => before.is_empty() || before.keys().any(|stack| now.contains_key(stack)),
        };
        if !is_one_process || table.overflowed() {
            return None;
        }

        // A stack that a capped profile does not list may have held all that is not listed.
        let listed = before.values().fold(0, |sum: u64, it| sum.saturating_add(it.live));
        let unlisted =
            if earlier.sites_are_capped { live_before.saturating_sub(listed) } else { 0 };
        let last_sites: HashMap<_, _> = new_stacks.iter().zip(0..).collect();
        for (index, (site, stack)) in self.sites.iter_mut().zip(&new_stacks).enumerate() {
            let live = site.figures.live_bytes.unwrap_or(0);
            // Two calls on one line are two sites, which share what the line held.
            let held = before.get_mut(stack).map_or(unlisted.min(live), |left| {
                let part = if last_sites[stack] == index { left.live } else { left.live.min(live) };
                left.live -= part;
                part
            });
            site.figures.grown_bytes = Some(signed(live) - signed(held));
        }

        let mut gone: HashMap<&str, u64> = HashMap::default();
        for (site, stack) in earlier.sites.iter().zip(&old_stacks) {
            if !now.contains_key(stack) && !self.sites_are_capped {
                let sum = gone.entry(site.caller_name(&earlier.stacks)).or_default();
                *sum = sum.saturating_add(site.figures.live_bytes.unwrap_or(0));
            }
        }
        let mut gone: Vec<_> =
            gone.into_iter().map(|(name, bytes)| (name.to_owned(), bytes)).collect();
        gone.order();
        self.figures.grown_bytes = Some(signed(live_now) - signed(live_before));
        self.earlier = Some(Earlier { live_bytes: live_before, by, gone });
        Some(())
    }
}
