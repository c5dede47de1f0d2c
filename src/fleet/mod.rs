//! Many replicas side by side: which is bad, what they share, and whether they paused together.
//!
//! Each run is cut down to a [`Replica`] by itself. A fleet is a function of the set of those, so
//! they may be made anywhere and brought together in any order.

pub(crate) mod heat_map;
mod of_trace;
mod outliers;
mod replica;
mod report;
mod sketch;
mod tables;

use crate::base::order::Order;
use crate::base::paths::{differing_parts, folder_of};
use crate::base::text::natural_key;
use crate::report::findings::{Severity, Status};
use crate::report::pauses::PauseStats;
use foldhash::{HashMap, HashSet};
use heat_map::HeatMap;
pub(crate) use of_trace::replicas_of;
pub(crate) use replica::{Answer, Replica};
pub(crate) use report::{FleetReport, LEVELS};
use serde::Serialize;
use sketch::Sketch;
use std::cmp::Reverse;

pub(crate) struct Fleet {
    /// The worst first.
    pub members: Vec<Member>,
    /// Its rows are the members'.
    pub heat_map: Option<HeatMap>,
}

pub(crate) struct Member {
    /// Its position among the replicas that the fleet was made of.
    pub index: usize,
    /// As much of its path and host as tells it from the others. Private.
    pub source: String,
    /// How it differs from its peers. An outlier has some.
    pub reasons: Vec<String>,
    /// Whether enough runs of its runtime are there to compare it with.
    pub has_peers: bool,
    pub replica: Replica,
}

/// The replicas in which one rule fired.
#[derive(Serialize)]
pub(crate) struct FindingGroup<'a> {
    pub name: &'a str,
    pub title: &'a str,
    /// The worst among them.
    pub severity: Option<Severity>,
    pub sources: Vec<&'a str>,
    #[serde(skip)]
    ranks: Vec<usize>,
    /// Of the others, how many could not tell.
    pub cannot_tell_count: usize,
}

impl Fleet {
    pub fn of(replicas: Vec<Replica>) -> Self {
        let sources = sources(&replicas);
        let member = |(index, (replica, source))| Member {
            index,
            source,
            reasons: Vec::new(),
            has_peers: false,
            replica,
        };
        let mut members: Vec<_> =
            replicas.into_iter().zip(sources).enumerate().map(member).collect();
        members.order_by(|a, b| a.replica.runtime.cmp(&b.replica.runtime));
        for peers in members.chunk_by_mut(|a, b| a.replica.runtime == b.replica.runtime) {
            let reasons =
                outliers::reasons(&peers.iter().map(|it| &it.replica).collect::<Vec<_>>());
            let has_peers = peers.len() >= outliers::FEWEST_PEERS;
            peers
                .iter_mut()
                .zip(reasons)
                .for_each(|(it, own)| (it.reasons, it.has_peers) = (own, has_peers));
        }
        members.order_by(|a, b| {
            a.badness().cmp(&b.badness()).reverse().then_with(|| a.place().cmp(&b.place()))
        });
        let grids: Vec<_> = members.iter().map(|it| it.replica.stopped.as_ref()).collect();
        Self { heat_map: HeatMap::of(&grids), members }
    }

    /// Of all pauses together. Percentiles are within 0.8%, and absent if some run lacks them.
    pub fn pooled_pauses(&self) -> PauseStats {
        let replicas = || self.members.iter().map(|it| &it.replica);
        let sketches: Option<Vec<_>> = replicas().map(|it| it.sketch.as_ref()).collect();
        let sketch = sketches.map(|all| Sketch::merged(all.into_iter()));
        let max_ms = replicas()
            .filter_map(|it| it.pauses.max_ms)
            .reduce(f64::max)
            .filter(|_| sketch.is_some());
        let percentile = |per_mille| Some(sketch.as_ref()?.percentile_ms(per_mille)?.min(max_ms?));
        let total_ms = replicas().map(|it| it.pauses.total_ms).sum();
        let running_ms: Option<f64> = replicas().map(|it| it.running_ms).sum();
        PauseStats {
            count: replicas().try_fold(0u64, |sum, it| sum.checked_add(it.pauses.count?)),
            total_ms,
            share: running_ms.filter(|&ms| ms > 0.0).map(|ms| total_ms / ms),
            p50_ms: percentile(500),
            p90_ms: percentile(900),
            p99_ms: percentile(990),
            p999_ms: percentile(999),
            max_ms,
            ..PauseStats::default()
        }
    }

    /// The worst first and, of equals, the rarest.
    pub fn finding_groups(&self) -> Vec<FindingGroup<'_>> {
        let mut groups: Vec<FindingGroup<'_>> = Vec::new();
        for (rank, member) in self.members.iter().enumerate() {
            for Answer { name, title, severity, .. } in member.replica.fired() {
                let at = groups.iter().position(|it| it.name == name).unwrap_or_else(|| {
                    groups.push(FindingGroup {
                        name,
                        title,
                        severity: None,
                        sources: Vec::new(),
                        ranks: Vec::new(),
                        cannot_tell_count: 0,
                    });
                    groups.len() - 1
                });
                groups[at].severity = groups[at].severity.max(*severity);
                groups[at].sources.push(&member.source);
                groups[at].ranks.push(rank);
            }
        }
        for group in &mut groups {
            let answers = self.members.iter().flat_map(|it| &it.replica.findings);
            group.cannot_tell_count = answers
                .filter(|it| it.name == group.name && it.status == Status::CannotTell)
                .count();
        }
        groups.order_by_key(|it| (Reverse(it.severity), it.sources.len()));
        groups
    }
}

impl Member {
    fn badness(&self) -> (usize, Option<Severity>, u64) {
        let worst = self.replica.fired().filter_map(|it| it.severity).max();
        (self.reasons.len(), worst, self.replica.stopped_share().unwrap_or(0.0).to_bits())
    }

    fn place(&self) -> (Vec<u8>, &str, u64) {
        (natural_key(&self.source), &self.replica.path, self.replica.line)
    }
}

/// By folder where each has one log, and otherwise by file.
fn sources(replicas: &[Replica]) -> Vec<String> {
    let paths: Vec<_> = replicas.iter().map(|it| &*it.path).collect();
    let folders: Vec<_> = paths.iter().map(|path| folder_of(path)).collect();
    let distinct = |names: &[&str]| names.iter().collect::<HashSet<_>>().len();
    let places =
        differing_parts(if distinct(&folders) == distinct(&paths) { &folders } else { &paths });
    let named = replicas.iter().zip(places).map(|(replica, place)| {
        match (&replica.host, place.is_empty()) {
            (Some(host), true) => host.clone(),
            (Some(host), false) => format!("{place}, {host}"),
            (None, true) => replica.path.clone(),
            (None, false) => place,
        }
    });
    let named: Vec<_> = named.collect();
    let mut counts: HashMap<&str, usize> = HashMap::default();
    named.iter().for_each(|name| *counts.entry(name).or_default() += 1);
    let told_apart = |(name, replica): (&String, &Replica)| match counts[&**name] {
        1 => name.clone(),
        _ => format!("{name}, from line {}", replica.line),
    };
    named.iter().zip(replicas).map(told_apart).collect()
}
