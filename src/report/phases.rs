//! The phase tree with total and self time.

use super::table::{Table, Unit, row};
use crate::analysis::{View, phases};
use crate::model::{Nanos, PhaseId};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct PhaseSection {
    /// Each parent before its children; among siblings, those in pauses first, then by total.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub phases: Vec<PhaseReport>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct PhaseReport {
    /// The path from the root, joined by ` > `.
    pub name: String,
    /// How many ancestors it has.
    pub depth: usize,
    pub total_ms: f64,
    pub self_ms: f64,
    pub count: u64,
    /// Concurrent or background work.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub outside_pauses: bool,
}

impl PhaseSection {
    pub fn of(view: &View<'_>) -> Self {
        let tree = &view.run.phases;
        let totals = phases::totals(view).into_iter().zip(0..);
        let phases = totals.filter(|(time, _)| time.count > 0).map(|(time, id)| PhaseReport {
            name: tree.path(PhaseId(id)),
            depth: tree.depth(PhaseId(id)),
            total_ms: time.total.millis(),
            self_ms: (time.total - time.children).max(Nanos::ZERO).millis(),
            count: time.count,
            outside_pauses: tree[PhaseId(id)].outside_pauses,
        });
        Self { phases: phases.collect() }
    }

    pub fn tables(&self) -> Vec<Table> {
        let columns = [("Phase", Unit::Text), ("Total", Unit::Millis), ("Self", Unit::Millis)];
        let rows = self.phases.iter().map(|phase| row![&phase.name, phase.total_ms, phase.self_ms]);
        vec![Table::new("phases", "Phases", &columns, rows)]
    }
}
