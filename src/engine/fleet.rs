//! What the section of a fleet needs beside its tables and its heat map.

use crate::fleet::{FleetReport, LEVELS};
use crate::report::findings::Severity;
use serde::Serialize;

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub(super) struct FleetView<'a> {
    headline: String,
    togetherness: Option<&'a str>,
    has_heat_map: bool,
    /// The titles of the findings that are an error in some run.
    errors: Vec<&'a str>,
    count: u64,
    /// By rank.
    rows: Vec<ReplicaView<'a>>,
    /// The top of the small charts.
    levels: u8,
    pause_column: usize,
    heap_column: usize,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
struct ReplicaView<'a> {
    name: String,
    run: Option<usize>,
    /// A rank.
    typical: Option<usize>,
    reasons: &'a [String],
    heap_line: &'a [Option<u8>],
    pause_line: &'a [Option<u8>],
}

impl<'a> FleetView<'a> {
    pub fn of(fleet: &'a FleetReport) -> Self {
        let rows = fleet.rows.iter().enumerate().map(|(rank, row)| ReplicaView {
            name: fleet.name(rank),
            run: row.run,
            typical: row.typical.filter(|&rank| rank < fleet.rows.len()),
            reasons: &row.reasons,
            heap_line: &row.heap_line,
            pause_line: &row.pause_line,
        });
        let errors = fleet.findings.iter().filter(|it| it.severity == Some(Severity::Error));
        Self {
            headline: fleet.headline(),
            togetherness: fleet.togetherness.as_deref(),
            has_heat_map: fleet.grid.is_some(),
            errors: errors.map(|it| &*it.title).collect(),
            count: fleet.count,
            rows: rows.collect(),
            levels: LEVELS,
            pause_column: FleetReport::PAUSE_COLUMN,
            heap_column: FleetReport::HEAP_COLUMN,
        }
    }
}
