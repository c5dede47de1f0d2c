//! Native allocators and heap profilers.

pub(super) mod dhat;
pub(super) mod jemalloc_stats;
pub(super) mod malloc_info;
