//! The tables of requests.

use super::{RequestEntry, RequestReport};
use crate::report::table::{Table, TableId, Unit, col, row};

impl RequestReport {
    /// The fields that are the columns of [`Self::figure_table`].
    pub const FIGURES: [&str; 7] = [
        "count",
        "p99_ms",
        "p99_without_pauses_ms",
        "slow_ms",
        "slow_count",
        "slow_in_pauses",
        "slow_in_stalls",
    ];

    pub fn tables(&self) -> Vec<Table> {
        vec![self.figure_table(), RequestEntry::table("Slowest requests", &self.slowest)]
    }

    pub fn figure_table(&self) -> Table {
        let columns = [
            col("Requests", Unit::Count),
            col("Request p99", Unit::Millis),
            col("p99 without pauses", Unit::Millis),
            col("Slow from", Unit::Millis),
            col("Slow", Unit::Count),
            col("In pauses", Unit::Count).hint("Pauses cover half of the request or more."),
            col("In stalls", Unit::Count).hint("Pauses and allocation stalls together do."),
        ];
        let figures = self.count.map(|count| {
            row![
                count,
                self.p99_ms,
                self.p99_without_pauses_ms,
                self.slow_ms,
                self.slow_count,
                self.slow_in_pauses,
                self.slow_in_stalls
            ]
        });
        Table::new(TableId::Requests, "Requests", &columns, figures)
    }
}

impl RequestEntry {
    pub fn table(title: &str, entries: &[Self]) -> Table {
        let columns = [
            col("Took", Unit::Millis),
            col("At", Unit::Moment),
            col("Paused", Unit::Millis),
            col("Stalled", Unit::Millis),
            col("Request", Unit::Text),
            col("File", Unit::Text),
            col("Line", Unit::Ordinal),
        ];
        let rows = entries.iter().map(|it| {
            row![
                it.duration_ms,
                it.start_ms,
                it.paused_ms,
                it.stalled_ms,
                it.label.as_ref(),
                it.file.as_ref(),
                it.line
            ]
        });
        Table::new(TableId::SlowRequests, title, &columns, rows)
    }
}
