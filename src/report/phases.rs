//! The phase tree with total and self time.

use super::table::{Table, Unit, row};
use crate::analysis::{View, phases};
use crate::base::order::Order;
use crate::model::PhaseId;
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
    /// These three are absent for a parent that the trace names but does not time.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub total_ms: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub self_ms: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub count: Option<u64>,
    /// Concurrent or background work.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub outside_pauses: bool,
    /// Absent in a report that was read back.
    #[serde(skip)]
    pub id: Option<PhaseId>,
}

impl PhaseSection {
    pub fn of(view: &View<'_>) -> Self {
        let tree = &view.run.phases;
        let phases = phases::in_tree_order(view).into_iter().map(|(id, time)| PhaseReport {
            name: tree.path(id),
            depth: tree.depth(id),
            total_ms: time.map(|time| time.total.millis()),
            self_ms: time.map(|time| time.own.millis()),
            count: time.map(|time| time.count),
            outside_pauses: tree[id].outside_pauses,
            id: Some(id),
        });
        Self { phases: phases.collect() }
    }

    /// By self time, so that the first rows say where the time went.
    pub fn tables(&self) -> Vec<Table> {
        let columns = [
            ("Phase", Unit::Text),
            ("Self", Unit::Millis),
            ("Total", Unit::Millis),
            ("Count", Unit::Count),
        ];
        let mut timed: Vec<_> =
            self.phases.iter().filter_map(|phase| Some((phase.self_ms?, phase))).collect();
        timed.order_by(|a, b| b.0.total_cmp(&a.0));
        let rows = |outside_pauses: bool| {
            let chosen = timed.iter().filter(move |(_, of)| of.outside_pauses == outside_pauses);
            chosen.map(|(self_ms, of)| row![&of.name, *self_ms, of.total_ms, of.count])
        };
        vec![
            Table::new("phases", "Phases in pauses", &columns, rows(false)),
            Table::new("concurrent-phases", "Phases outside pauses", &columns, rows(true)),
        ]
    }
}
