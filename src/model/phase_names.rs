//! Where SpiderMonkey's phases stand in their tree, for the forms that print them flat.

use crate::model::cycle::phase_key;
use crate::model::{PhaseId, Phases};
use foldhash::HashMap;

/// The tree of about Firefox 31 in the order it prints: each name with its depth.
pub(crate) const OLD_TREE: [(usize, &str); 38] = [
    (0, "Begin Callback"),
    (0, "Wait Background Thread"),
    (0, "Mark Discard Code"),
    (0, "Purge"),
    (0, "Mark"),
    (1, "Mark Roots"),
    (1, "Mark Delayed"),
    (0, "Sweep"),
    (1, "Mark During Sweeping"),
    (2, "Mark Types During Sweeping"),
    (2, "Mark Incoming Black Pointers"),
    (2, "Mark Weak"),
    (2, "Mark Incoming Gray Pointers"),
    (2, "Mark Gray"),
    (2, "Mark Gray and Weak"),
    (1, "Finalize Start Callback"),
    (1, "Sweep Atoms"),
    (1, "Sweep Compartments"),
    (2, "Sweep Discard Code"),
    (2, "Sweep Tables"),
    (3, "Sweep Cross Compartment Wrappers"),
    (3, "Sweep Base Shapes"),
    (3, "Sweep Initial Shapes"),
    (3, "Sweep Type Objects"),
    (3, "Sweep Breakpoints"),
    (3, "Sweep Regexps"),
    (2, "Discard Analysis"),
    (3, "Discard TI"),
    (3, "Free TI Arena"),
    (3, "Sweep Types"),
    (1, "Sweep Object"),
    (1, "Sweep String"),
    (1, "Sweep Script"),
    (1, "Sweep Shape"),
    (1, "Sweep JIT code"),
    (1, "Finalize End Callback"),
    (1, "Deallocate"),
    (0, "End Callback"),
];

/// The roots that are timed between slices or on other threads, as the text, the JSON and the
/// profile tables name them.
const OUTSIDE_PAUSES: [&str; 13] = [
    "all_minor_gcs",
    "minor_gc",
    "minor",
    "minor_gcs_to_evict_nursery",
    "evict_nursery",
    "evict",
    "barriers",
    "barrier",
    "brrier",
    "mutator_running",
    "mutator",
    "trace_heap",
    "bgwrk",
];

/// The position in [`OLD_TREE`] of the parent of the phase at `position`.
pub(crate) fn old_parent(position: usize) -> Option<usize> {
    OLD_TREE[..position].iter().rposition(|&(depth, _)| depth < OLD_TREE[position].0)
}

/// How a form writes the name of a phase.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Spelling {
    /// `Mark Roots`, and `Mark > Parallel marking` for a phase that the old tree lacks.
    Text,
    /// `mark_roots` and `mark.parallel_marking`.
    Json,
}

impl Spelling {
    pub fn separator(self) -> &'static str {
        match self {
            Self::Text => " > ",
            Self::Json => ".",
        }
    }

    pub fn of_old(self, position: usize) -> String {
        match self {
            Self::Text => OLD_TREE[position].1.to_owned(),
            Self::Json => phase_key(OLD_TREE[position].1),
        }
    }

    pub fn find_old(self, name: &str) -> Option<usize> {
        (0..OLD_TREE.len()).find(|&position| self.of_old(position) == name)
    }
}

/// Turns the labels of one run into its phases, and remembers them.
#[derive(Clone, Debug, Default)]
pub(crate) struct PhaseNames(HashMap<Vec<u8>, PhaseId>);

impl PhaseNames {
    /// `label` is a name from the old tree, or else a path from the root.
    pub fn flat(&mut self, phases: &mut Phases, label: &[u8], spelling: Spelling) -> PhaseId {
        if let Some(&known) = self.0.get(label) {
            return known;
        }
        let text = crate::base::scan::text(label);
        let phase = match spelling.find_old(&text) {
            Some(position) => {
                let mut lineage: Vec<_> =
                    std::iter::successors(Some(position), |&child| old_parent(child)).collect();
                lineage.reverse();
                intern_path(phases, lineage.into_iter().map(|old| spelling.of_old(old)))
            }
            None => {
                let path = text.strip_prefix(spelling.separator().trim_start()).unwrap_or(&text);
                intern_path(phases, path.split(spelling.separator()))
            }
        };
        if !phases.overflowed() {
            self.0.insert(label.to_vec(), phase);
        }
        phase
    }
}

/// The phase at the end of a path from the root. Empty names are passed over.
fn intern_path(phases: &mut Phases, names: impl Iterator<Item = impl AsRef<str>>) -> PhaseId {
    let named = names.filter(|name| !name.as_ref().is_empty());
    let phase = named.fold(None, |parent, name| Some(intern(phases, parent, name.as_ref())));
    phase.unwrap_or_else(|| phases.intern(None, "(unnamed)"))
}

pub(crate) fn intern(phases: &mut Phases, parent: Option<PhaseId>, name: &str) -> PhaseId {
    let is_spelled = |key: &&str| {
        let same = |(a, b): (u8, u8)| a == b.to_ascii_lowercase() || (a, b) == (b'_', b' ');
        key.len() == name.len() && key.bytes().zip(name.bytes()).all(same)
    };
    match parent.is_none() && OUTSIDE_PAUSES.iter().any(is_spelled) {
        true => phases.intern_outside_pauses(None, name),
        false => phases.intern(parent, name),
    }
}
