//! A fleet as text and as JSON.

use super::terminal::{write_table, write_wrapped};
use crate::base::json;
use crate::fleet::{Answer, FindingGroup, Fleet, FleetReport};
use crate::model::Warning;
use crate::report::Report;
use crate::report::pauses::PauseStats;
use serde::Serialize;
use std::fmt;

const RUNS_LISTED: usize = 20;

impl fmt::Display for FleetReport {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write_wrapped(out, &self.headline(), 0)?;
        let outliers =
            self.rows.iter().enumerate().take(RUNS_LISTED.min(self.outlier_count as usize));
        for (rank, row) in outliers.clone().filter(|_| self.outlier_count > 1) {
            write_wrapped(out, &format!("{}: {}", self.name(rank), row.reasons.join("; ")), 2)?;
        }
        if let Some(typical) = outliers.take(1).find_map(|(_, worst)| worst.typical) {
            write_wrapped(
                out,
                &format!("A typical one to compare with is {}.", self.name(typical)),
                0,
            )?;
        }
        self.togetherness.iter().try_for_each(|text| write_wrapped(out, text, 0))?;
        for table in [self.finding_table(), self.replica_table(), self.pooled_table()] {
            if !table.rows.is_empty() {
                writeln!(out)?;
                write_table(out, &table, RUNS_LISTED)?;
            }
        }
        Ok(())
    }
}

#[derive(Serialize)]
struct FleetJson<'a> {
    version: u32,
    message: String,
    warnings: &'a [Warning],
    pauses: PauseStats,
    findings: Vec<FindingGroup<'a>>,
    runs: Vec<RunJson<'a>>,
}

#[derive(Serialize)]
struct RunJson<'a> {
    source: &'a str,
    outlier: bool,
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    reasons: &'a [String],
    file: &'a str,
    runtime: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    collector: Option<&'a str>,
    pauses: &'a PauseStats,
    #[serde(skip_serializing_if = "Option::is_none")]
    stalls: Option<&'a PauseStats>,
    #[serde(skip_serializing_if = "Option::is_none")]
    floor_bytes: Option<i64>,
    findings: &'a [Answer],
}

pub(crate) fn to_json(fleet: &Fleet, warnings: &[Warning]) -> String {
    let runs = fleet.members.iter().map(|member| RunJson {
        source: &member.source,
        outlier: !member.reasons.is_empty(),
        reasons: &member.reasons,
        file: &member.replica.path,
        runtime: &member.replica.runtime,
        collector: member.replica.collector.as_deref(),
        pauses: &member.replica.pauses,
        stalls: member.replica.stalls.as_ref(),
        floor_bytes: member.replica.floor_bytes,
        findings: &member.replica.findings,
    });
    json::to_text(&FleetJson {
        version: Report::VERSION,
        message: fleet.report().headline(),
        warnings,
        pauses: fleet.pooled_pauses(),
        findings: fleet.finding_groups(),
        runs: runs.collect(),
    })
}
