//! The labels that a run has used, so that each is interpreted once.
//!
//! A collector writes its lines in much the same order each time. Each label remembers which came
//! after it, and one comparison usually identifies a line, with no search and no hashing.

use super::entry::Entry;
use super::figures::Figures;
use super::jvm::Jvm;
use super::vocabulary::{self, Meaning, Role};
use crate::base::wire::{Decode, Encode};
use crate::base::words;
use crate::model::{Class, ClassId, PhaseId, Run, limits};
use foldhash::HashMap;

/// Longer than any label with its figures.
const MESSAGE_BYTES: usize = 300;

#[derive(Clone, Copy, Default, Encode, Decode)]
pub(super) struct LabelId(usize);

#[derive(Clone, Encode, Decode)]
pub(super) struct Label {
    pub text: Box<[u8]>,
    pub meaning: Meaning,
    announces_work: bool,
    /// What last came next: after the line that announces the work, and after the one that ends it.
    successors: [LabelId; 2],
    class: Option<ClassId>,
    /// The parent that it last had, and its phase under that parent.
    placement: Option<(PhaseId, PhaseId)>,
}

impl Label {
    /// The class of its events, whose time counts toward a root phase of its name.
    #[inline]
    pub fn class(&mut self, run: &mut Run) -> ClassId {
        let Meaning { role, name, class, .. } = &self.meaning;
        *self.class.get_or_insert_with(|| {
            let phase = match role {
                Role::Pause => Some(run.phases.intern(None, name)),
                Role::Collection => None,
                _ => Some(run.phases.intern_outside_pauses(None, name)),
            };
            run.classes.intern(Class { phase, ..class.clone() })
        })
    }

    #[inline]
    pub fn phase_under(&mut self, parent: PhaseId, run: &mut Run) -> PhaseId {
        match self.placement {
            Some((known, phase)) if known == parent => phase,
            _ => {
                let phase = run.phases.intern(Some(parent), &self.meaning.name);
                self.placement = Some((parent, phase));
                phase
            }
        }
    }
}

#[derive(Clone, Default, Encode, Decode)]
pub(super) struct Labels {
    list: Vec<Label>,
    ids: HashMap<Box<[u8]>, LabelId>,
    /// The last label found, and which of its successors applies.
    previous: (LabelId, usize),
}

impl Labels {
    /// The label and the figures of a message, if it names work of the collector.
    #[inline(always)]
    pub fn find(&mut self, entry: &Entry<'_>, jvm: &mut Jvm) -> Option<(LabelId, Figures)> {
        let (id, figures) = match self.predicted(entry.message) {
            Some(found) => found,
            None => self.search(entry, jvm)?,
        };
        // Else what a line does would depend on the labels that came before it.
        if figures.duration.is_none() && !self[id].announces_work {
            return None;
        }
        self.previous = (id, figures.duration.is_some().into());
        Some((id, figures))
    }

    #[inline(always)]
    fn predicted(&self, message: &[u8]) -> Option<(LabelId, Figures)> {
        let (previous, side) = self.previous;
        let id = self.list.get(previous.0)?.successors[side];
        Some((id, Figures::read(words::strip_prefix(message, &self[id].text)?)?))
    }

    #[inline(never)]
    fn search(&mut self, entry: &Entry<'_>, jvm: &mut Jvm) -> Option<(LabelId, Figures)> {
        let message = entry.message.trim_ascii_end();
        let is_announcement = announces_work(message);
        if message.len() > MESSAGE_BYTES || !(is_announcement || message.ends_with(b"s")) {
            return None;
        }
        let (text, figures) = Figures::split(message);
        let id = match self.ids.get(text) {
            Some(&id) => id,
            None if is_announcement || figures.duration.is_some() => self.add(text, entry, jvm)?,
            None => return None,
        };
        let (previous, side) = self.previous;
        self[previous].successors[side] = id;
        Some((id, figures))
    }

    fn add(&mut self, text: &[u8], entry: &Entry<'_>, jvm: &mut Jvm) -> Option<LabelId> {
        let id = LabelId(self.list.len());
        let meaning =
            vocabulary::interpret(text, entry).filter(|_| id.0 < limits::NAMES_PER_RUN)?;
        jvm.collector = jvm.collector.or(meaning.collector);
        self.ids.insert(text.into(), id);
        let successors = [id; 2];
        self.list.push(Label {
            text: text.into(),
            meaning,
            announces_work: announces_work(text),
            successors,
            class: None,
            placement: None,
        });
        Some(id)
    }
}

/// Whether the message is one that matters even without a duration.
fn announces_work(message: &[u8]) -> bool {
    let starts = ["Pause ", "Garbage Collection (", "Major Collection (", "Minor Collection ("];
    let (_, words) = vocabulary::split_generation(message);
    starts.iter().any(|start| words.starts_with(start.as_bytes()))
}

impl std::ops::Index<LabelId> for Labels {
    type Output = Label;
    fn index(&self, id: LabelId) -> &Label {
        &self.list[id.0]
    }
}

impl std::ops::IndexMut<LabelId> for Labels {
    fn index_mut(&mut self, id: LabelId) -> &mut Label {
        &mut self.list[id.0]
    }
}
