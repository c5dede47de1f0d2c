//! A fleet as it is shown. Links and saved reports store it, so fields may only be added.

use super::{Fleet, Member};
use crate::base::json::if_known;
use crate::base::order::Order;
use crate::report::findings::Severity;
use crate::report::pauses::PauseStats;
use serde::{Deserialize, Serialize};

/// The top of a small chart.
pub(crate) const LEVELS: u8 = 20;
/// Of the runs that share a finding.
pub(super) const NAMED: usize = 4;

/// A run goes by its rank, from 0, so that its name stands in one place.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct FleetReport {
    pub count: u64,
    /// How many have enough peers to be compared with.
    pub compared_count: u64,
    pub outlier_count: u64,
    /// Whether they paused together. Absent without wall clocks.
    pub togetherness: Option<String>,
    /// Of all runs together.
    pub pauses: PauseStats,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub findings: Vec<SharedFinding>,
    /// The worst first. A link may keep only the first few.
    pub rows: Vec<Standing>,
    /// Where the heat map starts, counted from 1970, and the length of a cell, in milliseconds.
    pub grid: Option<(i64, i64)>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct SharedFinding {
    pub title: String,
    #[serde(deserialize_with = "if_known")]
    pub severity: Option<Severity>,
    pub count: u64,
    pub cannot_tell_count: u64,
    /// Of the first few that have it.
    pub ranks: Vec<usize>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Standing {
    /// Among the runs of the trace. Absent where that does not hold it.
    pub run: Option<usize>,
    /// Private.
    pub source: Option<String>,
    pub reasons: Vec<String>,
    /// The rank of the peer to compare it with.
    pub typical: Option<usize>,
    pub stopped_share: Option<f64>,
    pub count: Option<u64>,
    pub p99_ms: Option<f64>,
    pub max_ms: Option<f64>,
    pub floor_bytes: Option<i64>,
    pub running_ms: Option<f64>,
    pub remarks: Option<String>,
    /// Up to [`LEVELS`], on one scale for all runs.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub heap_line: Vec<Option<u8>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub pause_line: Vec<Option<u8>>,
    /// For each cell of the grid, the share of it that was stopped. Absent where it did not run.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub heat: Vec<Option<f64>>,
}

impl Fleet {
    pub fn report(&self) -> FleetReport {
        let replicas = || self.members.iter().map(|it| &it.replica);
        let most_bytes = replicas().flat_map(|it| &it.heap_line).flatten().max().copied();
        let most_ms =
            replicas().flat_map(|it| &it.pause_line).flatten().copied().fold(0.0, f32::max);
        let level = |value: f64, most: f64| (value / most * f64::from(LEVELS)).ceil() as u8;
        let heap = |bytes: &Option<i64>| Some(level((*bytes)? as f64, most_bytes? as f64));
        let pause = |ms: &Option<f32>| ms.map(|ms| level(ms.into(), most_ms.into()));
        let row = |(rank, (member, typical)): (usize, (&Member, _))| {
            let (it, heat) = (&member.replica, self.heat_map.iter().flat_map(|it| &it.rows[rank]));
            Standing {
                run: None,
                source: Some(member.source.clone()),
                reasons: member.reasons.clone(),
                typical,
                stopped_share: it.stopped_share(),
                count: it.pauses.count,
                p99_ms: it.pauses.p99_ms,
                max_ms: it.pauses.max_ms,
                floor_bytes: it.floor_bytes,
                running_ms: it.running_ms,
                remarks: member.remarks(),
                heap_line: it.heap_line.iter().map(heap).collect(),
                pause_line: it.pause_line.iter().map(pause).collect(),
                heat: heat.map(|share| share.map(|it| rounded_share(it.into()))).collect(),
            }
        };
        let findings = self.finding_groups().into_iter().map(|group| SharedFinding {
            title: group.title.to_owned(),
            severity: group.severity,
            count: group.ranks.len() as u64,
            cannot_tell_count: group.cannot_tell_count as u64,
            ranks: group.ranks.into_iter().take(NAMED).collect(),
        });
        let count = |is: fn(&&Member) -> bool| self.members.iter().filter(is).count() as u64;
        FleetReport {
            count: count(|_| true),
            compared_count: count(|it| it.has_peers),
            outlier_count: count(|it| !it.reasons.is_empty()),
            togetherness: self.heat_map.as_ref().map(|it| it.togetherness()),
            pauses: self.pooled_pauses(),
            findings: findings.collect(),
            rows: self.members.iter().zip(self.typical_peers()).enumerate().map(row).collect(),
            grid: self.heat_map.as_ref().map(|it| (it.start_ms, it.step_ms)),
        }
    }

    /// For each member, the rank of the one in the middle of its peers that are no outliers.
    fn typical_peers(&self) -> Vec<Option<usize>> {
        let members = &self.members;
        let mut ranks: Vec<_> = (0..members.len()).collect();
        let key = |&rank: &usize| {
            let replica = &members[rank].replica;
            (&replica.runtime, replica.stopped_share().unwrap_or(0.0).to_bits())
        };
        ranks.order_by(|a, b| key(a).cmp(&key(b)));
        let mut typical = vec![None; members.len()];
        for peers in ranks.chunk_by(|a, b| key(a).0 == key(b).0) {
            let usual: Vec<_> =
                peers.iter().copied().filter(|&it| members[it].reasons.is_empty()).collect();
            let mut nearest = usual.iter().skip(usual.len().saturating_sub(1) / 2).copied();
            let (middle, next) = (nearest.next(), nearest.next());
            peers
                .iter()
                .for_each(|&it| typical[it] = if middle == Some(it) { next } else { middle });
        }
        typical
    }
}

impl FleetReport {
    pub fn name(&self, rank: usize) -> String {
        let source = self.rows.get(rank).and_then(|it| it.source.clone());
        source.unwrap_or_else(|| format!("Replica {}", rank.saturating_add(1)))
    }

    pub fn without_private(mut self) -> Self {
        self.rows.iter_mut().for_each(|row| row.source = None);
        self
    }

    /// Whether one that came in a link can be shown beside so many runs.
    pub fn is_sound(&self, run_count: usize) -> bool {
        let is_sound = |row: &Standing| {
            row.run.is_none_or(|run| run < run_count)
                && row.heat.len() == self.rows[0].heat.len()
                && [row.heat.len(), row.heap_line.len(), row.pause_line.len()]
                    .iter()
                    .all(|&it| it <= 512)
        };
        let is_time = |ms: i64| ms.unsigned_abs() < 1 << 50;
        !self.rows.is_empty()
            && self.rows.iter().all(is_sound)
            && self.grid.is_none_or(|(start, step)| is_time(start) && is_time(step) && step > 0)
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

/// To a thousandth of a percent.
fn rounded_share(share: f64) -> f64 {
    (share.min(1.0) * 1e5).round() / 1e5
}
