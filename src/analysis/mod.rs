//! Pure functions of a run and a selection. Nothing here knows a format.

pub(crate) mod cycles;
pub(crate) mod durations;
pub(crate) mod heap;
pub(crate) mod histogram;
pub(crate) mod listing;
mod merge;
pub(crate) mod mmu;
pub(crate) mod pauses;
pub(crate) mod phases;
pub(crate) mod rates;
mod view;

pub(crate) use view::{Selection, View, covered};
