//! The five instruments, which add events up as they come: slices and phases, arenas, free lists,
//! memory files and allocations. `stream` feeds them from an event stream or a recorder.

pub(crate) mod allocations;
pub(crate) mod arenas;
pub(crate) mod arguments;
pub(crate) mod free_lists;
pub(crate) mod memory_files;
pub(crate) mod slices;
pub(crate) mod stream;
