//! Gathers the events that point at code, by their stacks.

use super::meaning::matches;
use crate::base::Nanos;
use crate::base::order::Order;
use crate::model::allocations::{Frame, StackId, Stacks};
use crate::model::suspects::{Role, Suspect};
use foldhash::HashMap;
use std::cmp::Reverse;

const GATHERED: usize = 100_000;
/// Of each role. JFR samples 256 old objects unless told otherwise.
const KEPT: usize = 256;
const FRAMES: usize = 24;
/// The functions by which a program asks for a collection.
const REQUESTS: &[&str] =
    &["java.lang.runtime.gc", "java.lang.system.gc", "runtime.gc", "system.gc.*"];

/// One event.
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Clue {
    pub role: Role,
    pub stack: StackId,
    pub object: Option<String>,
    pub holder: Option<String>,
}

#[derive(Clone, Default)]
pub(super) struct SuspectTable(HashMap<Clue, Suspect>);

impl SuspectTable {
    pub fn add_request(&mut self, stack: StackId, at: Nanos) {
        if stack != StackId::EMPTY {
            self.add(Clue { role: Role::Collects, stack, ..Clue::default() }, None, Some(at));
        }
    }

    pub fn add(&mut self, clue: Clue, bytes: Option<u64>, at: Option<Nanos>) {
        if self.0.len() < GATHERED || self.0.contains_key(&clue) {
            let suspect = self.0.entry(clue).or_default();
            suspect.count += 1;
            suspect.bytes = bytes.map(|bytes| bytes.saturating_add(suspect.bytes.unwrap_or(0)));
            suspect.moments.extend(at);
        }
    }

    pub fn forget(&mut self, role: Role) {
        self.0.retain(|clue, _| clue.role != role);
    }

    /// Each frame becomes what `rename` makes of it.
    pub fn finish(self, stacks: &Stacks, rename: &dyn Fn(&Frame) -> Frame) -> Vec<Suspect> {
        let mut all: Vec<_> = self.0.into_iter().collect();
        let rank = |(clue, it): &(Clue, Suspect)| (clue.role, Reverse((it.bytes, it.count)));
        all.order_by(|a, b| (rank(a), &a.0).cmp(&(rank(b), &b.0)));
        let kept =
            all.chunk_by(|a, b| a.0.role == b.0.role).flat_map(|same| same.iter().take(KEPT));
        let suspect = |(Clue { role, stack, object, holder }, tally)| {
            let mut frames: Vec<_> = stacks.frames(stack).take(FRAMES).map(rename).collect();
            frames.retain(|frame| role != Role::Collects || !matches(&frame.name, REQUESTS));
            Suspect { role, frames, object, holder, ..tally }
        };
        kept.cloned().map(suspect).collect()
    }
}
