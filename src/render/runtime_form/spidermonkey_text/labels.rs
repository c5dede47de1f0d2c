//! Names the phases of any run so that the flat forms read back to the same tree.

use crate::base::Nanos;
use crate::model::cycle::phase_key;
use crate::model::phase_names::{OLD_TREE, Spelling, old_parent};
use crate::model::{PhaseTime, Phases};
use foldhash::HashMap;
use std::collections::BTreeMap;

/// A phase in its place in the old tree has its old name. Any other has its path from the root.
pub(crate) struct Labels {
    /// In printing order: the old tree, then the run's other phases.
    labels: Vec<String>,
    /// At each phase's index, its position in `labels`.
    positions: Vec<usize>,
    spelling: Spelling,
}

impl Labels {
    pub fn of(phases: &Phases, spelling: Spelling) -> Self {
        let mut labels: Vec<_> = (0..OLD_TREE.len()).map(|old| spelling.of_old(old)).collect();
        let old_keys: Vec<_> = (0..OLD_TREE.len()).map(|old| Spelling::Json.of_old(old)).collect();
        let mut by_label: HashMap<_, _> = labels.iter().cloned().zip(0..).collect();
        let (mut positions, mut paths): (Vec<usize>, Vec<String>) = Default::default();
        for phase in phases.all() {
            let (key, parent) = (phase_key(&phase.name), phase.parent.map(|id| id.index()));
            let is_in_place = |&old: &usize| old_parent(old) == parent.map(|id| positions[id]);
            let old = old_keys.iter().position(|old| *old == key).filter(is_in_place);
            let name = match (old, spelling) {
                (Some(old), _) => labels[old].clone(),
                (None, Spelling::Text) => super::plain(&phase.name),
                (None, Spelling::Json) => key,
            };
            // A root is set off too where its bare name would be read as one deeper in the old tree.
            let is_mistakable = old.is_none() && spelling.find_old(&name).is_some();
            let path = match parent {
                Some(id) => [paths[id].as_str(), &name].join(spelling.separator()),
                None if is_mistakable => [spelling.separator().trim_start(), &name].concat(),
                None => name,
            };
            positions.push(old.unwrap_or_else(|| {
                *by_label.entry(path.clone()).or_insert_with(|| {
                    labels.push(path.clone());
                    labels.len() - 1
                })
            }));
            paths.push(path);
        }
        Self { labels, positions, spelling }
    }

    /// The time under each label, in printing order. JSON lists the whole old tree, used or not.
    pub fn sums(&self, times: impl Iterator<Item = PhaseTime>) -> Vec<(&str, Nanos)> {
        let listed = if self.spelling == Spelling::Json { OLD_TREE.len() } else { 0 };
        let mut sums: BTreeMap<_, _> = (0..listed).map(|old| (old, Nanos::ZERO)).collect();
        for time in times {
            *sums.entry(self.positions[time.phase.index()]).or_default() += time.duration;
        }
        sums.into_iter().map(|(position, sum)| (self.labels[position].as_str(), sum)).collect()
    }
}
