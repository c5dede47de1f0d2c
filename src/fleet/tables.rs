//! A fleet in sentences and tables.

use super::{Fleet, Member};
use crate::base::units::{self, MomentFormat};
use crate::report::table::{Table, TableId, Unit, col, row};

const NAMED: usize = 3;

impl Fleet {
    /// Which replica is bad.
    pub fn headline(&self) -> String {
        let outliers: Vec<_> = self.members.iter().filter(|it| !it.reasons.is_empty()).collect();
        let runs = units::counted(self.members.len() as u64, "run");
        let compared = self.members.iter().filter(|it| it.has_peers).count();
        match outliers[..] {
            [] if compared == 0 => format!("{runs}: too few of one runtime to tell an outlier."),
            [] => format!(
                "None of {} differs from its peers.",
                units::counted(compared as u64, "run")
            ),
            [only] => format!(
                "{} is the one outlier of {runs}: {}.",
                only.source,
                only.reasons.join("; ")
            ),
            _ => {
                let names = listed(&outliers.iter().map(|it| &*it.source).collect::<Vec<_>>());
                format!("{} of {runs} are outliers: {names}.", units::count(outliers.len() as u64))
            }
        }
    }

    /// Whether they paused together. Absent without wall clocks.
    pub fn togetherness(&self) -> Option<String> {
        let map = self.heat_map.as_ref()?;
        let (cell, count) = map.most_together();
        let running = map.rows.iter().filter(|row| row[cell].is_some()).count();
        let step = units::duration(map.step_ms as f64);
        let utc = MomentFormat { local_zero_ms: Some(0.0), shows_date: true };
        Some(match count >= 2 && 2 * count > running {
            true => format!(
                "{} of {} were stopped far more than usual in the same {step}, from {} UTC. Look for a cause that they share.",
                units::count(count as u64),
                units::count(running as u64),
                utc.format((map.start_ms + cell as i64 * map.step_ms) as f64),
            ),
            false => format!("No {step} has most of them stopped more than usual."),
        })
    }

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
        let rows = self.members.iter().map(|member| {
            let Member { source, replica: it, .. } = member;
            let pauses = &it.pauses;
            row![
                source,
                it.stopped_share(),
                pauses.count,
                pauses.p99_ms,
                pauses.max_ms,
                it.floor_bytes,
                it.running_ms,
                member.remarks()
            ]
            .key(member.index)
        });
        Table::new(TableId::Replicas, "Runs, the worst first", &columns, rows)
    }

    pub fn finding_table(&self) -> Table {
        let columns = [
            col("Finding", Unit::Text),
            col("Worst", Unit::Text),
            col("Runs", Unit::Text),
            col("Which", Unit::Text),
        ];
        let all = units::count(self.members.len() as u64);
        let rows = self.finding_groups().into_iter().map(|group| {
            let mut count = format!("{} of {all}", units::count(group.sources.len() as u64));
            if group.cannot_tell_count > 0 {
                count +=
                    &format!(" ({} cannot tell)", units::count(group.cannot_tell_count as u64));
            }
            let which = if group.sources.len() == self.members.len() {
                "all".to_owned()
            } else {
                listed(&group.sources)
            };
            row![group.title, group.severity.map(|it| it.name()), count, which]
        });
        Table::new(TableId::Other, "Findings", &columns, rows)
    }

    pub fn pooled_table(&self) -> Table {
        let times =
            ["Median", "p90", "p99", "p99.9", "Longest"].map(|title| col(title, Unit::Millis));
        let columns =
            [&[col("Count", Unit::Count), col("Of time", Unit::Share)][..], &times].concat();
        let all = self.pooled_pauses();
        let row =
            row![all.count, all.share, all.p50_ms, all.p90_ms, all.p99_ms, all.p999_ms, all.max_ms];
        Table::new(
            TableId::Other,
            "All pauses together, with percentiles within 0.8%",
            &columns,
            [row],
        )
    }
}

impl Member {
    fn remarks(&self) -> Option<String> {
        let outlier = (!self.reasons.is_empty()).then(|| "Outlier".to_owned());
        let mut titles = self.replica.fired().map(|it| it.title.clone());
        let mut remarks: Vec<_> = outlier.into_iter().chain(titles.by_ref().take(2)).collect();
        remarks.extend(
            Some(titles.count()).filter(|&more| more > 0).map(|more| format!("{more} more")),
        );
        (!remarks.is_empty()).then(|| remarks.join(", "))
    }
}

fn listed(names: &[&str]) -> String {
    match names.len().checked_sub(NAMED + 1) {
        Some(1..) => format!(
            "{} and {} more",
            names[..NAMED].join(", "),
            units::count((names.len() - NAMED) as u64)
        ),
        _ => names.join(", "),
    }
}
