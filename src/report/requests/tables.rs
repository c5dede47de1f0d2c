//! The tables of requests.

use super::{RequestEntry, RequestReport};
use crate::report::table::{Table, TableId, Unit, col, row};

impl RequestReport {
    pub fn tables(&self) -> Vec<Table> {
        let columns = [
            col("Count", Unit::Count),
            col("p99", Unit::Millis),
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
        vec![
            Table::new(TableId::Requests, "Requests", &columns, figures),
            RequestEntry::table("Slowest requests", &self.slowest),
        ]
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
