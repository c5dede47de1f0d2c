//! A checksum of all that decides how a parser reads its next lines.
//!
//! Two parsers that began at different lines number their lines, labels, classes and phases
//! differently. So those count by their offsets and their names.

use super::labels::Labels;
use crate::model::{Class, Event, Run};
use foldhash::quality::{FixedState, FoldHasher};
use std::hash::{BuildHasher, Hash, Hasher};

pub(super) struct State<'a> {
    hasher: FoldHasher<'static>,
    run: &'a Run,
    pub labels: &'a Labels,
}

impl<'a> State<'a> {
    pub fn new(run: &'a Run, labels: &'a Labels) -> Self {
        Self { hasher: FixedState::default().build_hasher(), run, labels }
    }

    pub fn add(&mut self, value: impl Hash) {
        value.hash(&mut self.hasher);
    }

    pub fn add_event(&mut self, event: &Event) {
        let (Event { start, duration, class, source, measures, phases }, run) = (event, self.run);
        self.add((start, duration, source.offset, source.bytes, measures, phases.len()));
        if let Some(class) = run.classes.all().get(class.index()) {
            self.add(Class { phase: None, ..class.clone() });
            self.add(class.phase.map(|phase| run.phases.path(phase)));
        }
        for time in phases {
            self.add((run.phases.path(time.phase), time.duration, time.offset));
        }
    }

    pub fn checksum(&self) -> u64 {
        self.hasher.finish()
    }
}
