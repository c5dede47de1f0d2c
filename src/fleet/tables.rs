//! A fleet in sentences and tables.

use super::heat_map::UTC;
use super::report::{FleetReport, NAMED};
use crate::base::units;
use crate::report::table::{Cell, Table, TableId, Unit, col, row};

impl FleetReport {
    /// In [`Self::replica_table`], beside which the page draws the small charts.
    pub const PAUSE_COLUMN: usize = 4;
    pub const HEAP_COLUMN: usize = 5;

    /// Which replica is bad.
    pub fn headline(&self) -> String {
        let runs = units::counted(self.count, "run");
        match (self.outlier_count, self.rows.first()) {
            _ if self.compared_count == 0 => {
                format!("{runs}: too few of one runtime to tell an outlier.")
            }
            (0, _) => format!(
                "None of {} differs from its peers.",
                units::counted(self.compared_count, "run")
            ),
            (1, Some(only)) => {
                format!(
                    "{} is the one outlier of {runs}: {}.",
                    self.name(0),
                    only.reasons.join("; ")
                )
            }
            (count, _) => {
                format!(
                    "{} of {runs} are outliers: {}.",
                    units::count(count),
                    self.listed(0.., count)
                )
            }
        }
    }

    /// Its rows' keys are ranks.
    pub fn replica_table(&self) -> Table {
        let columns = [
            col("Source", Unit::Text),
            col("Stopped", Unit::Share)
                .hint("The share of its time in pauses and allocation stalls."),
            col("Pauses", Unit::Count),
            col("p99", Unit::Millis),
            col("Longest", Unit::Millis),
            col("Heap floor", Unit::Bytes)
                .hint("The least that a collection left in the last quarter of the run."),
            col("Length", Unit::Millis).detail(),
            col("Findings", Unit::Text),
        ];
        let rows = self.rows.iter().enumerate().map(|(rank, it)| {
            row![self.name(rank), it.stopped_share, it.count, it.p99_ms, it.max_ms, it.floor_bytes]
                .and([Cell::from(it.running_ms), it.remarks.as_ref().into()])
        });
        Table::new(TableId::Replicas, "Runs, the worst first", &columns, rows)
    }

    pub fn finding_table(&self) -> Table {
        let columns = ["Finding", "Worst", "Runs", "Which"].map(|title| col(title, Unit::Text));
        let rows = self.findings.iter().map(|it| {
            let mut count = format!("{} of {}", units::count(it.count), units::count(self.count));
            if it.cannot_tell_count > 0 {
                count += &format!(" ({} cannot tell)", units::count(it.cannot_tell_count));
            }
            let which = match it.count == self.count {
                true => "all".to_owned(),
                false => self.listed(it.ranks.iter().copied(), it.count),
            };
            row![
                &it.title,
                it.severity.map(|it| it.name()),
                Cell::Worded(it.count as f64, count),
                which
            ]
        });
        Table::new(TableId::Other, "Findings", &columns, rows)
    }

    pub fn pooled_table(&self) -> Table {
        let times =
            ["Median", "p90", "p99", "p99.9", "Longest"].map(|title| col(title, Unit::Millis));
        let columns =
            [&[col("Count", Unit::Count), col("Of time", Unit::Share)][..], &times].concat();
        let all = &self.pauses;
        let row =
            row![all.count, all.share, all.p50_ms, all.p90_ms, all.p99_ms, all.p999_ms, all.max_ms];
        Table::new(
            TableId::Other,
            "All pauses together, with percentiles within 0.8%",
            &columns,
            [row],
        )
    }

    /// The heat map column by column. Its rows' keys are the ranks of the most stopped.
    pub fn heat_table(&self) -> Option<Table> {
        let (start_ms, step_ms) = self.grid?;
        let columns = [
            col("From (UTC)", Unit::Text),
            col("Running", Unit::Count),
            col("Mean stopped", Unit::Share),
            col("Most stopped", Unit::Share),
            col("Which", Unit::Text),
        ];
        let rows = (0..self.rows.first()?.heat.len()).filter_map(|cell| {
            let shares =
                self.rows.iter().enumerate().filter_map(|(rank, it)| Some((rank, it.heat[cell]?)));
            let (rank, most) = shares.clone().rev().max_by(|a, b| a.1.total_cmp(&b.1))?;
            let (count, sum) = (shares.clone().count(), shares.map(|it| it.1).sum::<f64>());
            let from = UTC.format((start_ms + cell as i64 * step_ms) as f64);
            let which = (most > 0.0).then(|| self.name(rank));
            Some(row![from, count, sum / count as f64, most, which].key(rank))
        });
        Some(Table::new(TableId::Other, "Stopped time by the clock", &columns, rows))
    }

    fn listed(&self, ranks: impl Iterator<Item = usize>, count: u64) -> String {
        let shown = if count > NAMED as u64 { NAMED - 1 } else { count as usize };
        let names: Vec<_> = ranks.take(shown).map(|rank| self.name(rank)).collect();
        match count - names.len() as u64 {
            0 => names.join(", "),
            more => format!("{} and {} more", names.join(", "), units::count(more)),
        }
    }
}
