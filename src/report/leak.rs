//! The `leak` section: the floors, and the line through them. Its size is bounded.

use super::table::{Table, Unit, row};
use crate::model::TrackId;
use crate::report::table::{TableId, col};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub(crate) struct LeakReport {
    /// What each floor is the occupancy after: `full collection`.
    pub basis: String,
    /// Where the floors' events are.
    pub track: TrackId,
    /// The floors are more than what was live, so the trend may be too steep.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub includes_garbage: bool,
    pub floor_count: u64,
    /// In order of time. Of floors that lie close together, only the lowest.
    pub floors: Vec<FloorReport>,
    /// After warm-up, unless every floor lies in it.
    pub median_floor_bytes: i64,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub warm_up_end_ms: Option<f64>,
    /// What the heap may grow to.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub limit_bytes: Option<u64>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub trend: Option<TrendReport>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub(crate) struct FloorReport {
    pub at_ms: f64,
    pub bytes: i64,
    /// Of its event in the track.
    pub index: usize,
}

/// The line through the floors after warm-up.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub(crate) struct TrendReport {
    pub start_ms: f64,
    pub end_ms: f64,
    pub start_bytes: f64,
    pub end_bytes: f64,
    pub bytes_per_hour: f64,
    /// The 95% interval of the slope.
    pub low_bytes_per_hour: f64,
    pub high_bytes_per_hour: f64,
    /// From the last floor. Only for growth that lasted half an hour or more, in floors without
    /// garbage.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub time_to_limit_ms: Option<f64>,
}

impl LeakReport {
    pub fn table(&self) -> Table {
        let columns = [col("At", Unit::Moment), col("Floor", Unit::Bytes)];
        let rows = self.floors.iter().map(|floor| row![floor.at_ms, floor.bytes]);
        Table::new(TableId::Floors, format!("Heap after each {}", self.basis), &columns, rows)
    }
}
