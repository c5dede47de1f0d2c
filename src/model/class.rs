//! What an event is, in the runtime's own words. Events share their class, so a row holds no text.

use super::{EventFlags, PhaseId};
use crate::base::wire::{Decode, Encode};
use crate::model::limits;
use foldhash::HashMap;

/// What a collection reclaimed, which says what its occupancy after means.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord, Encode, Decode)]
pub(crate) enum Scope {
    /// No collection: a sample, a stall, a safepoint.
    #[default]
    None,
    /// The young generation alone.
    Young,
    /// The young generation and a part of the old one.
    Mixed,
    /// The whole heap, in one pause.
    Full,
    /// A step of a concurrent or incremental collection; old garbage may remain after it.
    Step,
    /// A whole concurrent or incremental collection, or its last step: old garbage is gone.
    Major,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord, Encode, Decode)]
pub(crate) struct Class {
    /// What charts colour by: `Young`, `Mixed`, `Remark`, `Scavenge`. Few in a run.
    pub kind: String,
    /// Why it ran: `G1 Evacuation Pause`, `System.gc()`, `ALLOC_TRIGGER`.
    pub cause: Option<String>,
    /// What else the runtime said of it, without numbers: `Concurrent Start`, `To-space exhausted`.
    pub remarks: Vec<String>,
    pub scope: Scope,
    /// The phase that the event's whole duration counts toward.
    pub phase: Option<PhaseId>,
    pub flags: EventFlags,
    /// The kind without what its track says already: `Mark` for `Concurrent Mark`.
    pub short_kind: Option<String>,
}

impl Class {
    pub fn new(kind: impl Into<String>, scope: Scope) -> Self {
        Self { kind: kind.into(), scope, ..Self::default() }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Encode, Decode)]
pub(crate) struct ClassId(pub u32);

impl ClassId {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// The classes of one run, each held once.
#[derive(Clone, Debug, Default, Encode, Decode)]
pub(crate) struct Classes {
    list: Vec<Class>,
    ids: HashMap<Class, ClassId>,
    overflowed: bool,
}

impl Classes {
    /// Past the limit every new class gets the first id, and the run is refused when it ends.
    pub fn intern(&mut self, class: Class) -> ClassId {
        if let Some(&id) = self.ids.get(&class) {
            return id;
        }
        let words = class.cause.iter().chain(&class.remarks).chain([&class.kind]);
        if self.list.len() >= limits::NAMES_PER_RUN
            || words.map(|word| word.len().max(1)).sum::<usize>() > limits::NAME_BYTES
        {
            self.overflowed = true;
            self.list.resize_with(self.list.len().max(1), Class::default);
            return ClassId::default();
        }
        let id = ClassId(self.list.len() as u32);
        self.list.push(class.clone());
        self.ids.insert(class, id);
        id
    }

    pub fn overflowed(&self) -> bool {
        self.overflowed
    }

    /// Every class, at the index of its id.
    pub fn all(&self) -> &[Class] {
        &self.list
    }

    pub fn all_mut(&mut self) -> &mut [Class] {
        &mut self.list
    }
}

impl std::ops::Index<ClassId> for Classes {
    type Output = Class;
    fn index(&self, id: ClassId) -> &Class {
        &self.list[id.index()]
    }
}
