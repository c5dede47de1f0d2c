//! The accumulators: slices and phases, arenas, free lists, memory files and allocations.

pub(crate) mod allocations;
pub(crate) mod arenas;
pub(crate) mod free_lists;
pub(crate) mod memory_files;
pub(crate) mod slices;
