//! Pure functions of a run and a selection. Nothing here knows a format.

pub(crate) mod assists;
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
pub(crate) mod requests;
mod stopped;
mod view;

pub(crate) use stopped::Stopped;
pub(crate) use view::{Selection, View, covered};
