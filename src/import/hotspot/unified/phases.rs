//! The tree of one pause's phases, which are logged before the line that names the pause.

use super::jvm::Jvm;
use super::labels::{LabelId, Labels};
use crate::base::Nanos;
use crate::base::wire::{Decode, Encode};
use crate::import::part::State;
use crate::model::{Collector, Event, PhaseId, Run, Scope};

/// Several times what trace level writes for one pause.
const PHASES_PER_PAUSE: usize = 400;
const DEEPEST_INDENT: usize = 16;

/// The phases that a full collection logs at info level.
const MAIN_PHASES: [&str; 16] = [
    "Phase 1: Mark live objects",
    "Phase 2: Compute new object addresses",
    "Phase 2: Prepare compaction",
    "Phase 2: Prepare for compaction",
    "Phase 3: Adjust pointers",
    "Phase 4: Compact heap",
    "Phase 4: Move objects",
    "Phase 5: ",
    "Pre Compact",
    "Marking Phase",
    "Summary Phase",
    "Forward",
    "Adjust Pointers",
    "Adjust Roots",
    "Compaction Phase",
    "Post Compact",
];
const PARTS_OF_CLASS_UNLOADING: [&str; 10] = [
    "ClassLoaderData",
    "Dictionary",
    "Free Code Blobs",
    "G1 Complete Cleaning",
    "ProtectionDomainCacheTable",
    "Purge Class Loader Data",
    "Purge Unlinked NMethods",
    "ResolvedMethodTable",
    "Trigger cleanups",
    "Unregister NMethods",
];

/// How a line shows its place in the tree.
#[derive(Clone, Copy, Debug, PartialEq, Encode, Decode)]
pub(super) enum Nesting {
    /// `  Name: 1.2ms`, in G1's evacuations: a parent comes first, and is indented less.
    Indented(u8),
    /// `Name 1.234ms`: a parent comes last, and only its name gives it a lower rank.
    Ranked(u8),
}

impl Nesting {
    /// `None` for the lines that sum up other phases.
    pub fn of(label: &str, name: &str) -> Option<Self> {
        let indent = label.len() - label.trim_start().len();
        if label.ends_with(':') {
            let is_phase = (1..=DEEPEST_INDENT).contains(&indent) && name != "Total";
            is_phase.then_some(Self::Indented(indent as u8))
        } else if MAIN_PHASES.iter().any(|main| name.starts_with(main)) {
            Some(Self::Ranked(0))
        } else {
            Some(Self::Ranked(if PARTS_OF_CLASS_UNLOADING.contains(&name) { 2 } else { 1 }))
        }
    }
}

#[derive(Clone, Encode, Decode)]
struct Row {
    label: LabelId,
    nesting: Nesting,
    duration: Nanos,
    /// A row that is indented less or ranked lower, so following these always ends.
    parent: Option<usize>,
}

#[derive(Clone, Default, Encode, Decode)]
pub(super) struct PhaseRows(Vec<Row>);

impl PhaseRows {
    pub fn describe(&self, labels: &Labels, state: &mut State<'_>) {
        for Row { label, nesting: _, duration, parent } in &self.0 {
            state.add((&labels[*label].text, duration, parent));
        }
    }

    #[inline]
    pub fn clear(&mut self) {
        self.0.clear();
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    #[inline]
    pub fn push(&mut self, label: LabelId, nesting: Nesting, duration: Nanos) {
        if self.0.len() == PHASES_PER_PAUSE {
            return;
        }
        let parent = match nesting {
            Nesting::Indented(indent) => {
                let encloses =
                    |row: &Row| matches!(row.nesting, Nesting::Indented(it) if it < indent);
                self.0.iter().rposition(encloses)
            }
            Nesting::Ranked(rank) => {
                self.adopt(rank, duration);
                None
            }
        };
        self.0.push(Row { label, nesting, duration, parent });
    }

    /// Gives the row that comes next the rows of higher rank before it, as far as they fit in it.
    fn adopt(&mut self, rank: u8, mut room: Nanos) {
        let next = self.0.len();
        for row in self.0.iter_mut().rev().filter(|row| row.parent.is_none()) {
            let Nesting::Ranked(own) = row.nesting else { continue };
            if own <= rank || row.duration > room + Nanos::MICROSECOND {
                break;
            }
            room = room - row.duration;
            row.parent = Some(next);
        }
    }

    pub fn add_to(&self, pause: &mut Event, labels: &mut Labels, jvm: &mut Jvm) {
        let run = &mut jvm.run;
        let class = &run.classes[pause.class];
        let Some(root) = class.phase else { return };
        // Elsewhere, indented lines break down reference processing, which has its own line.
        let is_evacuation = matches!(class.scope, Scope::Young | Scope::Mixed)
            && jvm.collector == Some(Collector::G1);
        for row in &self.0 {
            if is_evacuation == matches!(row.nesting, Nesting::Indented(_)) {
                pause.add_phase(self.place(row, root, labels, run), row.duration);
            }
        }
    }

    #[inline]
    fn place(&self, row: &Row, root: PhaseId, labels: &mut Labels, run: &mut Run) -> PhaseId {
        let parent = row.parent.map_or(root, |at| self.place(&self.0[at], root, labels, run));
        labels[row.label].phase_under(parent, run)
    }
}
