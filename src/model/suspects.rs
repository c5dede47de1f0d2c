//! Code that a recording points at, beside its allocation sites.

use super::allocations::Frame;
use crate::base::Nanos;
use crate::base::wire::{Decode, Encode};
use serde::{Deserialize, Serialize};

#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Serialize,
    Deserialize,
    Encode,
    Decode,
)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename = "SuspectRole"))]
#[serde(rename_all = "snake_case")]
pub(crate) enum Role {
    /// It allocated sampled objects that are still alive at the end.
    Retains,
    /// It asked for collections.
    Collects,
    /// It allocated objects that the collector treats as large.
    AllocatesLarge,
    /// From a link that a later release made.
    #[default]
    #[serde(other)]
    Unknown,
}

/// The events of one role that share a stack, a type and a holder.
#[derive(Clone, Debug, Default, PartialEq, Encode, Decode)]
pub(crate) struct Suspect {
    pub role: Role,
    /// The innermost ones. Empty when the stack was not recorded.
    pub frames: Vec<Frame>,
    /// The type of the objects.
    pub object: Option<String>,
    /// The field that keeps them alive: `Orders.AUDIT`.
    pub holder: Option<String>,
    pub count: u64,
    pub bytes: Option<u64>,
    /// When each call was made, or each object allocated.
    pub moments: Vec<Nanos>,
}

impl Suspect {
    /// The first frame outside the standard library, or else the first of all.
    pub fn caller(&self) -> Option<&Frame> {
        self.frames.iter().find(|frame| !frame.is_allocator).or(self.frames.first())
    }
}
