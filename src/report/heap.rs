//! Occupancy, and how fast memory was allocated and promoted.

use super::table::{Table, Unit, row};
use crate::analysis::{View, heap};
use crate::model::Measure;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct HeapSection {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub heap: Option<HeapReport>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct HeapReport {
    pub peak_used_bytes: i64,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub last_used_bytes: Option<i64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub peak_committed_bytes: Option<i64>,
    /// What the heap may grow to.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub max_bytes: Option<u64>,
    /// Estimated from the growth between collections, unless the runtime counts it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub allocated_bytes: Option<i64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub allocation_bytes_per_s: Option<f64>,
    /// Estimated from the growth of old space across young pauses, unless the runtime counts it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub promoted_bytes: Option<i64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub promotion_bytes_per_s: Option<f64>,
}

impl HeapSection {
    pub fn of(view: &View<'_>) -> Self {
        let peak = heap::greatest(view, &[Measure::BEFORE, Measure::AFTER, Measure::Peak]);
        let heap = peak.map(|peak_used_bytes| HeapReport {
            peak_used_bytes,
            last_used_bytes: heap::last(view, Measure::AFTER),
            peak_committed_bytes: heap::greatest(view, &[Measure::CAPACITY]),
            max_bytes: view.run.about.max_heap_bytes,
            ..HeapReport::default()
        });
        Self { heap }
    }

    pub fn tables(&self) -> Vec<Table> {
        let columns = [("Peak used", Unit::Bytes), ("After last GC", Unit::Bytes)];
        let rows = self.heap.iter().map(|heap| row![heap.peak_used_bytes, heap.last_used_bytes]);
        vec![Table::new("heap", "Heap", &columns, rows)]
    }
}
