//! Pause statistics: overall, by kind and cause, as a histogram, and the longest ones.

use super::table::{Table, Unit, row};
use crate::analysis::{View, pauses};
use crate::model::{Nanos, TrackId};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct PauseSection {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pauses: Option<PauseStats>,
    /// The largest total first.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub pauses_by_kind: Vec<NamedStats>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub pauses_by_cause: Vec<NamedStats>,
    /// Bins of equal width on a log scale, from the first that holds a pause to the last.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub pause_histogram: Vec<HistogramBin>,
    /// The longest first.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub longest_pauses: Vec<EventReport>,
    /// Threads stall at once, so `share` is that of the time when any was stalled.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stalls: Option<PauseStats>,
    /// Safepoints that are not GC.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub safepoints: Option<PauseStats>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct PauseStats {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub count: Option<u64>,
    pub total_ms: f64,
    /// Of the running time.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub share: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mean_ms: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub p50_ms: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub p90_ms: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub p99_ms: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub p999_ms: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub max_ms: Option<f64>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct NamedStats {
    pub name: String,
    #[serde(flatten)]
    pub stats: PauseStats,
}

/// The pauses that last from `from_ms` up to `to_ms`. The first bin also holds those of no length.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct HistogramBin {
    pub from_ms: f64,
    pub to_ms: f64,
    pub count: u64,
    /// In the order of `pauses_by_kind`.
    pub count_by_kind: Vec<u64>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct EventReport {
    /// Its position among all the run's events of its track, from 0.
    pub index: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub start_ms: Option<f64>,
    pub duration_ms: f64,
    pub kind: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cause: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub remarks: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub before_bytes: Option<i64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub after_bytes: Option<i64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub capacity_bytes: Option<i64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub line: Option<u64>,
}

impl EventReport {
    pub fn of(run: &crate::model::Run, id: TrackId, index: usize) -> Self {
        use crate::model::Measure;
        let track = run.track(id);
        let class = &run.classes[track.class(index)];
        Self {
            index,
            start_ms: track.start(index).map(Nanos::millis),
            duration_ms: track.duration(index).millis(),
            kind: class.kind.clone(),
            cause: class.cause.clone(),
            remarks: class.remarks.clone(),
            before_bytes: track.get(index, Measure::BEFORE),
            after_bytes: track.get(index, Measure::AFTER),
            capacity_bytes: track.get(index, Measure::CAPACITY),
            line: Some(track.source(index).line).filter(|&line| line > 0),
        }
    }
}

impl PauseSection {
    pub fn of(view: &View<'_>) -> Self {
        let unlisted = pauses::unlisted(view);
        if !view.run.records_pauses && unlisted.is_none() {
            return Self::default();
        }
        let mut durations: Vec<_> = view.events(TrackId::Pauses).map(|event| event.2).collect();
        let (count, total) = (durations.len() as u64, durations.iter().copied().sum::<Nanos>());
        let mut at = |per_mille| pauses::percentile(&mut durations, per_mille);
        let stats = match unlisted {
            Some(unlisted) => PauseStats {
                count: unlisted.count.map(|more| count + more),
                total_ms: (total + unlisted.total).millis(),
                max_ms: unlisted
                    .longest
                    .map(|longest| longest.max(at(1000).unwrap_or_default()).millis()),
                ..PauseStats::default()
            },
            None => PauseStats {
                count: Some(count),
                total_ms: total.millis(),
                p50_ms: at(500).map(Nanos::millis),
                p99_ms: at(990).map(Nanos::millis),
                max_ms: at(1000).map(Nanos::millis),
                ..PauseStats::default()
            },
        };
        Self { pauses: Some(stats), ..Self::default() }
    }

    pub fn tables(&self) -> Vec<Table> {
        let columns = [("Count", Unit::Count), ("Total", Unit::Millis), ("Longest", Unit::Millis)];
        let rows = self.pauses.iter().map(|stats| row![stats.count, stats.total_ms, stats.max_ms]);
        vec![Table::new("pause-kinds", "Pauses", &columns, rows)]
    }
}
