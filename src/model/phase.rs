//! The tree of phase names of a run.

use super::PhaseRoles;
use crate::base::wire::{Decode, Encode};
use crate::model::limits;
use foldhash::HashMap;

/// A parent's id is always below its children's.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord, Encode, Decode)]
pub(crate) struct PhaseId(pub u32);

impl PhaseId {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

#[derive(Clone, Debug, Default, Encode, Decode)]
pub(crate) struct Phase {
    pub name: String,
    pub parent: Option<PhaseId>,
    /// Concurrent or background work, which is no part of any pause. Children inherit it.
    pub outside_pauses: bool,
    pub roles: PhaseRoles,
    depth: usize,
    /// Of its name and those above it, which a report repeats for each phase below.
    path_bytes: usize,
    children: HashMap<String, PhaseId>,
}

#[derive(Clone, Debug, Default, Encode, Decode)]
pub(crate) struct Phases {
    list: Vec<Phase>,
    roots: HashMap<String, PhaseId>,
    overflowed: bool,
}

impl Phases {
    /// Between the names of a path.
    pub const SEPARATOR: &str = " > ";

    /// The phase called `name` under `parent`. Allocates only when it is new.
    pub fn intern(&mut self, parent: Option<PhaseId>, name: &str) -> PhaseId {
        self.intern_as(parent, name, false)
    }

    /// As `intern`, for work that is no part of a pause.
    pub fn intern_outside_pauses(&mut self, parent: Option<PhaseId>, name: &str) -> PhaseId {
        self.intern_as(parent, name, true)
    }

    /// Past a limit every new phase gets the first id, and the run is refused when it ends.
    pub fn intern_as(
        &mut self,
        parent: Option<PhaseId>,
        name: &str,
        outside_pauses: bool,
    ) -> PhaseId {
        if let Some(&id) = self.children_of(parent).get(name) {
            return id;
        }
        let depth = parent.map_or(0, |parent| self[parent].depth + 1);
        let path_bytes = name.len() + parent.map_or(0, |parent| self[parent].path_bytes);
        if self.list.len() >= limits::NAMES_PER_RUN
            || path_bytes > limits::NAME_BYTES
            || depth >= limits::PHASE_DEPTH
        {
            self.overflowed = true;
            self.list.resize_with(self.list.len().max(1), Phase::default);
            return PhaseId::default();
        }
        let id = PhaseId(self.list.len() as u32);
        let outside_pauses = outside_pauses || parent.is_some_and(|id| self[id].outside_pauses);
        self.children_of(parent).insert(name.to_owned(), id);
        self.list.push(Phase {
            name: name.to_owned(),
            parent,
            outside_pauses,
            depth,
            path_bytes,
            ..Phase::default()
        });
        id
    }

    fn children_of(&mut self, parent: Option<PhaseId>) -> &mut HashMap<String, PhaseId> {
        match parent {
            Some(parent) => &mut self.list[parent.index()].children,
            None => &mut self.roots,
        }
    }

    /// How many ancestors the phase has.
    pub fn depth(&self, id: PhaseId) -> usize {
        self[id].depth
    }

    /// The names from the root down, joined by ` > `.
    pub fn path(&self, id: PhaseId) -> String {
        let lineage = std::iter::successors(Some(id), |&id| self[id].parent);
        let mut names: Vec<_> = lineage.map(|id| self[id].name.as_str()).collect();
        names.reverse();
        names.join(Self::SEPARATOR)
    }

    pub fn overflowed(&self) -> bool {
        self.overflowed
    }

    /// Every phase, at the index of its id.
    pub fn all(&self) -> &[Phase] {
        &self.list
    }

    pub fn all_mut(&mut self) -> &mut [Phase] {
        &mut self.list
    }
}

impl std::ops::Index<PhaseId> for Phases {
    type Output = Phase;
    fn index(&self, id: PhaseId) -> &Phase {
        &self.list[id.index()]
    }
}
