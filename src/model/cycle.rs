//! A major collection made of slices.

use crate::base::Nanos;
use crate::base::wire::{Decode, Encode};

/// What is known of a cycle beside its slices. Those are the pauses, and the summaries of pauses
/// that the trace leaves out, whose `Measure::Cycle` is its position in the run.
#[derive(Clone, Debug, Default, PartialEq, Encode, Decode)]
pub(crate) struct Cycle {
    pub start: Option<Nanos>,
    /// Why its first slice ran.
    pub reason: Option<String>,
    /// It had to finish in one go, and why: empty when the trace does not say why.
    pub nonincremental: Option<String>,
    /// How many of its slices threw the work so far away.
    pub resets: Option<u32>,
    /// The trace begins or ends inside it.
    pub is_partial: bool,
    pub all_zones: Option<bool>,
    pub zones_collected: Option<u32>,
    pub zones: Option<u32>,
    pub compartments: Option<u32>,
    /// Since the previous cycle ended, as are the chunks.
    pub minor_gcs: Option<u32>,
    pub chunks_added: Option<u32>,
    pub chunks_removed: Option<u32>,
    /// Sweeping, over the strongly connected components of zones.
    pub scc_total: Option<Nanos>,
    pub scc_longest: Option<Nanos>,
    pub heap_before_bytes: Option<i64>,
    pub heap_after_bytes: Option<i64>,
    pub reported: Reported,
    /// The engine's number for each listed slice. Empty when they simply count from 0.
    pub slice_numbers: Vec<u32>,
}

/// The engine's own figures for a whole cycle.
#[derive(Clone, Copy, Debug, Default, PartialEq, Encode, Decode)]
pub(crate) struct Reported {
    /// These three are kept where the listed slices may not add up to them.
    pub slices: Option<u32>,
    pub total: Option<Nanos>,
    pub longest: Option<Nanos>,
    /// From 0 to 1.
    pub mmu_20ms: Option<f64>,
    pub mmu_50ms: Option<f64>,
}

impl Cycle {
    /// Starts the remark of a slice that reset; `: ` and the reason follow where it is known.
    pub const RESET: &str = "Reset";
    /// The same for a slice that had to finish its cycle, and the kind of such a slice.
    pub const NONINCREMENTAL: &str = "Non-incremental";

    /// The reason for a reset or a non-incremental finish, as it is shown.
    pub fn or_unknown(why: &str) -> &str {
        if why.is_empty() { "unknown" } else { why }
    }

    pub fn collected_all_zones(&self) -> Option<bool> {
        self.all_zones.or(self.zones_collected.zip(self.zones).map(|(some, all)| some >= all))
    }
}

/// A phase's name as SpiderMonkey's JSON spells it: `Mark Roots` is `mark_roots`.
pub(crate) fn phase_key(name: &str) -> String {
    let letter = |letter: char| if letter.is_alphanumeric() { letter } else { '_' };
    name.chars().map(letter).flat_map(char::to_lowercase).collect()
}
