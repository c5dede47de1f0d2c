//! Native allocators and heap profilers.

pub(super) mod dhat;
pub(super) mod heaptrack;
pub(super) mod jemalloc_stats;
pub(super) mod malloc_info;

use crate::model::Run;
use crate::model::arenas::ArenaKind;

pub(super) fn interpret(run: &mut Run) {
    run.metadata.arena_kind =
        if run.format == malloc_info::FORMAT.id { ArenaKind::Heaps } else { ArenaKind::PageArenas };
}
