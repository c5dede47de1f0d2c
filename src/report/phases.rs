//! The phase tree with total and self time.

use super::table::{Table, Unit, row};
use crate::analysis::{View, phases};
use crate::base::order::Order;
use crate::model::PhaseId;
use crate::report::table::{TableId, col};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
pub(crate) struct PhaseSection {
    /// Each parent before its children; among siblings, those in pauses first, then by total.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub phases: Vec<PhaseReport>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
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
        let mut timed: Vec<_> =
            self.phases.iter().filter_map(|phase| Some((phase.self_ms?, phase))).collect();
        timed.order_by(|a, b| b.0.total_cmp(&a.0));
        let of = |outside_pauses| table(outside_pauses, &mut timed.iter().map(|it| it.1));
        vec![of(false), of(true)]
    }

    pub fn tree(&self, outside_pauses: bool) -> Table {
        let listed = self.phases.iter().filter(|phase| phase.outside_pauses == outside_pauses);
        table(outside_pauses, &mut listed.clone()).into_tree(listed.map(|phase| phase.depth))
    }
}

fn table(outside_pauses: bool, phases: &mut dyn Iterator<Item = &PhaseReport>) -> Table {
    let columns = [
        col("Phase", Unit::Text),
        col("Self", Unit::Millis).hint("The total less that of the phases inside it"),
        col("Total", Unit::Millis).bar(),
        col("Count", Unit::Count),
    ];
    let phases = phases.filter(|phase| phase.outside_pauses == outside_pauses);
    let rows = phases.map(|it| row![&it.name, it.self_ms, it.total_ms, it.count]);
    match outside_pauses {
        false => Table::new(TableId::Phases, "Phases in pauses", &columns, rows),
        true => Table::new(TableId::ConcurrentPhases, "Phases outside pauses", &columns, rows),
    }
}
