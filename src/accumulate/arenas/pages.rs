//! The page allocators of one thread.

use super::ArenaError;
use crate::model::ByName;
use crate::model::arenas::PageAllocator;
use serde::{Deserialize, Serialize};

/// What a page allocator did.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum PageAction {
    /// Took a segment from the system, which commits it.
    AllocSegment,
    /// Gave a segment back, with this much of it still committed.
    ReleaseSegment,
    /// Handed pages out. What is committed stays the same.
    Alloc,
    /// Was handed pages back. What is committed stays the same.
    Release,
    /// Gave up pages and kept their addresses.
    Decommit,
    /// Committed such pages again.
    Recommit,
}

impl PageAction {
    /// Whether doing this to `bytes` leaves less committed.
    pub(super) fn subtracts(self, bytes: u64) -> bool {
        bytes > 0 && matches!(self, Self::ReleaseSegment | Self::Decommit)
    }
}

#[derive(Clone, Debug, Default)]
pub(super) struct Pages {
    /// Their own `name` stays empty until they are listed.
    allocators: ByName<PageAllocator>,
    committed_bytes: u64,
}

impl Pages {
    pub fn apply(&mut self, name: &str, action: PageAction, bytes: u64) -> Result<(), ArenaError> {
        if action.subtracts(bytes)
            && self.allocators.get(name).is_none_or(|pages| pages.current_bytes < bytes)
        {
            return Err(ArenaError::NotCommitted);
        }
        let index = self.allocators.intern(name).ok_or(ArenaError::TooManyNames)?;
        let pages = &mut self.allocators.entries[index].1;
        pages.allocated_segment_count += u64::from(action == PageAction::AllocSegment);
        pages.released_segment_count += u64::from(action == PageAction::ReleaseSegment);
        let (sum, change): (_, fn(u64, u64) -> u64) = match action {
            PageAction::AllocSegment => (&mut pages.allocated_segment_bytes, u64::saturating_add),
            PageAction::Recommit => (&mut pages.recommitted_bytes, u64::saturating_add),
            PageAction::ReleaseSegment => (&mut pages.released_segment_bytes, u64::saturating_sub),
            PageAction::Decommit => (&mut pages.decommitted_bytes, u64::saturating_sub),
            PageAction::Alloc => (&mut pages.requested_bytes, |committed, _| committed),
            PageAction::Release => (&mut pages.released_bytes, |committed, _| committed),
        };
        *sum = sum.saturating_add(bytes);
        pages.current_bytes = change(pages.current_bytes, bytes);
        pages.peak_bytes = pages.peak_bytes.max(pages.current_bytes);
        self.committed_bytes = change(self.committed_bytes, bytes);
        Ok(())
    }

    /// Absent until there is an allocator.
    pub fn committed_bytes(&self) -> Option<u64> {
        (!self.allocators.entries.is_empty()).then_some(self.committed_bytes)
    }

    pub fn list(&self) -> Vec<PageAllocator> {
        let entries = self.allocators.entries.iter().cloned();
        entries.map(|(name, pages)| PageAllocator { name, ..pages }).collect()
    }
}
