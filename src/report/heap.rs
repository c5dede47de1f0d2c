//! Occupancy, and how fast memory was allocated and promoted.

use super::table::{Table, Unit, row};
use crate::analysis::{View, heap, rates};
use crate::model::Measure;
use crate::report::table::{TableId, col};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
pub(crate) struct HeapSection {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub heap: Option<HeapReport>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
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
        let heap = peak.map(|peak_used_bytes| {
            let (allocated, promoted) = (rates::allocated(view), rates::promoted(view));
            HeapReport {
                peak_used_bytes,
                last_used_bytes: heap::after_last_collection(view),
                // Logs give the capacity after a collection, which may have shrunk the heap.
                peak_committed_bytes: heap::greatest(view, &[Measure::CAPACITY])
                    .map(|bytes| bytes.max(peak_used_bytes)),
                max_bytes: view.run.metadata.max_heap_bytes,
                allocated_bytes: allocated.map(|amount| amount.bytes),
                allocation_bytes_per_s: allocated.and_then(|amount| amount.bytes_per_s),
                promoted_bytes: promoted.map(|amount| amount.bytes),
                promotion_bytes_per_s: promoted.and_then(|amount| amount.bytes_per_s),
            }
        });
        Self { heap }
    }

    pub fn tables(&self) -> Vec<Table> {
        let Some(heap) = &self.heap else { return Vec::new() };
        let sizes = [
            col("Peak used", Unit::Bytes),
            col("After last GC", Unit::Bytes),
            col("Peak committed", Unit::Bytes),
            col("Limit", Unit::Bytes),
        ];
        let size_row = row![
            heap.peak_used_bytes,
            heap.last_used_bytes,
            heap.peak_committed_bytes,
            heap.max_bytes
        ];
        let flows =
            [col("What", Unit::Text), col("Total", Unit::Bytes), col("Rate", Unit::BytesPerSecond)];
        let flow_rows = [
            heap.allocated_bytes.map(|bytes| row!["Allocated", bytes, heap.allocation_bytes_per_s]),
            heap.promoted_bytes.map(|bytes| row!["Promoted", bytes, heap.promotion_bytes_per_s]),
        ];
        vec![
            Table::new(TableId::Heap, "Heap", &sizes, [size_row]),
            Table::new(
                TableId::Rates,
                "Allocation, estimated",
                &flows,
                flow_rows.into_iter().flatten(),
            ),
        ]
    }
}
