//! The figures that two runs are compared by.

use crate::model::Runtime;
use crate::model::arenas::{Counter, Gauge};
use crate::report::RunReport;
use crate::report::table::Unit;
use serde::{Deserialize, Serialize};

const GIB: f64 = (1u64 << 30) as f64;

/// Links and the JSON report hold these names.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub(crate) enum Metric {
    AllocationBytesPerS,
    RunningMs,
    RequestCount,
    RequestP99Ms,
    /// From which a request is slow.
    SlowMs,
    SlowInGc,
    PauseCount,
    PauseTotalMs,
    PausedShare,
    PauseMsPerGib,
    P50Ms,
    P90Ms,
    P99Ms,
    MaxMs,
    StalledShare,
    MaxStallMs,
    /// These two weigh pauses and stalls together, and follow from the others.
    StoppedShare,
    MaxStopMs,
    ConcurrentShare,
    FloorBytes,
    PeakUsedBytes,
    PeakCommittedBytes,
    NativeCommittedBytes,
    ArenaBytes,
    ResidentBytes,
    AllocatedBytes,
    PeakLiveBytes,
    LiveBytes,
}

impl Metric {
    /// In reading order: the load first, since every other figure depends on it.
    pub const ALL: [Self; 28] = [
        Self::AllocationBytesPerS,
        Self::RunningMs,
        Self::RequestCount,
        Self::RequestP99Ms,
        Self::SlowMs,
        Self::SlowInGc,
        Self::PauseCount,
        Self::PauseTotalMs,
        Self::PausedShare,
        Self::PauseMsPerGib,
        Self::P50Ms,
        Self::P90Ms,
        Self::P99Ms,
        Self::MaxMs,
        Self::StalledShare,
        Self::MaxStallMs,
        Self::StoppedShare,
        Self::MaxStopMs,
        Self::ConcurrentShare,
        Self::FloorBytes,
        Self::PeakUsedBytes,
        Self::PeakCommittedBytes,
        Self::NativeCommittedBytes,
        Self::ArenaBytes,
        Self::ResidentBytes,
        Self::AllocatedBytes,
        Self::PeakLiveBytes,
        Self::LiveBytes,
    ];

    pub fn title(self) -> &'static str {
        match self {
            Self::AllocationBytesPerS => "Allocation rate, estimated",
            Self::RunningMs => "Length",
            Self::RequestCount => "Requests",
            Self::RequestP99Ms => "Request p99",
            Self::SlowMs => "A request is slow from",
            Self::SlowInGc => "Count of slow requests stopped by GC",
            Self::PauseCount => "Pauses",
            Self::PauseTotalMs => "Total pause time",
            Self::PausedShare => "Paused share",
            Self::PauseMsPerGib => "Pause time per GiB allocated",
            Self::P50Ms => "Median pause",
            Self::P90Ms => "p90 pause",
            Self::P99Ms => "p99 pause",
            Self::MaxMs => "Longest pause",
            Self::StalledShare => "Stalled share",
            Self::MaxStallMs => "Longest allocation stall",
            Self::StoppedShare => "Share in pauses and allocation stalls",
            Self::MaxStopMs => "Longest pause or allocation stall",
            Self::ConcurrentShare => "Share with concurrent work",
            Self::FloorBytes => "Heap floor",
            Self::PeakUsedBytes => "Peak heap used",
            Self::PeakCommittedBytes => "Peak heap committed",
            Self::NativeCommittedBytes => "Native memory committed",
            Self::ArenaBytes => "Memory in arenas",
            Self::ResidentBytes => "Resident memory",
            Self::AllocatedBytes => "Memory allocated",
            Self::PeakLiveBytes => "Peak live memory",
            Self::LiveBytes => "Memory live at the end",
        }
    }

    /// The title in the middle of a sentence.
    pub fn noun(self) -> String {
        let (first, rest) = self.title().split_at(1);
        first.to_lowercase() + rest
    }

    pub fn unit(self) -> Unit {
        match self {
            Self::AllocationBytesPerS => Unit::BytesPerSecond,
            Self::PauseCount | Self::RequestCount | Self::SlowInGc => Unit::Count,
            Self::RequestP99Ms | Self::SlowMs => Unit::Millis,
            Self::PausedShare | Self::StalledShare | Self::StoppedShare | Self::ConcurrentShare => {
                Unit::Share
            }
            Self::MaxStallMs | Self::MaxStopMs => Unit::Millis,
            Self::RunningMs
            | Self::PauseTotalMs
            | Self::PauseMsPerGib
            | Self::P50Ms
            | Self::P90Ms
            | Self::P99Ms
            | Self::MaxMs => Unit::Millis,
            _ => Unit::Bytes,
        }
    }

    /// The ratio that a change must reach before it is more than two runs of one program often
    /// differ by. Absent for a figure of which less is not better.
    pub fn noise_ratio(self) -> Option<f64> {
        match self {
            Self::AllocationBytesPerS | Self::RunningMs | Self::PauseCount => None,
            Self::RequestCount | Self::SlowMs => None,
            // A single pause.
            Self::MaxMs | Self::MaxStallMs | Self::MaxStopMs => Some(2.0),
            _ if self.unit() == Unit::Bytes => Some(1.1),
            // Identical runs on a shared machine have differed by a ratio of 1.35 in total pause
            // time, and of 1.54 in the median.
            _ => Some(1.6),
        }
    }

    /// With fewer pauses than this a percentile says little: by nearest rank, a p90 or a p99 is
    /// then the longest pause.
    pub fn pauses_needed(self) -> Option<f64> {
        match self {
            Self::P50Ms | Self::P90Ms => Some(10.0),
            Self::P99Ms => Some(100.0),
            _ => None,
        }
    }

    pub fn read(self, report: &RunReport) -> Option<f64> {
        let (pauses, heap) = (report.pauses.pauses.as_ref(), report.heap.heap.as_ref());
        let requests = report.requests.as_ref();
        let allocations = report.allocations.allocations.as_ref().map(|all| all.figures);
        Some(match self {
            Self::AllocationBytesPerS => heap?.allocation_bytes_per_s?,
            Self::RunningMs => Some(report.time.as_ref()?.running_ms).filter(|&ms| ms > 0.0)?,
            Self::RequestCount => requests?.count? as f64,
            Self::RequestP99Ms => requests?.p99_ms?,
            Self::SlowMs => requests?.slow_ms?,
            Self::SlowInGc => requests.filter(|it| it.can_blame())?.slow_in_gc()? as f64,
            Self::PauseCount => pauses?.count? as f64,
            Self::PauseTotalMs => pauses?.total_ms,
            Self::PausedShare => pauses?.share?,
            Self::PauseMsPerGib => {
                pauses?.total_ms * GIB / heap?.allocated_bytes.filter(|&bytes| bytes > 0)? as f64
            }
            Self::P50Ms => pauses?.p50_ms?,
            Self::P90Ms => pauses?.p90_ms?,
            Self::P99Ms => pauses?.p99_ms?,
            Self::MaxMs => pauses?.max_ms?,
            Self::StalledShare => report.pauses.stalls.as_ref()?.share?,
            Self::MaxStallMs => report.pauses.stalls.as_ref()?.max_ms.unwrap_or(0.0),
            Self::StoppedShare | Self::MaxStopMs => return None,
            Self::ConcurrentShare => {
                let roots =
                    report.phases.phases.iter().filter(|it| it.outside_pauses && it.depth == 0);
                // A JVM logs its concurrent work wherever it logs its pauses.
                let none = pauses
                    .filter(|_| matches!(report.runtime, Runtime::HotSpot | Runtime::OpenJ9))
                    .map(|_| 0.0);
                let total_ms =
                    roots.filter_map(|it| it.total_ms).reduce(|sum, ms| sum + ms).or(none)?;
                total_ms / Self::RunningMs.read(report)?
            }
            Self::FloorBytes => report.findings.leak.as_ref()?.median_floor_bytes as f64,
            Self::PeakUsedBytes => heap?.peak_used_bytes as f64,
            Self::PeakCommittedBytes => heap?.peak_committed_bytes? as f64,
            Self::NativeCommittedBytes => {
                report.native.native.last()?.total?.committed_bytes as f64
            }
            Self::ArenaBytes => arena_bytes(report)?,
            Self::ResidentBytes => *report.arenas.allocator.get(&Gauge::Resident)? as f64,
            Self::AllocatedBytes => allocations?.total_bytes? as f64,
            Self::PeakLiveBytes => allocations?.peak_bytes? as f64,
            Self::LiveBytes => allocations?.live_bytes? as f64,
        })
    }
}

fn arena_bytes(report: &RunReport) -> Option<f64> {
    let arenas = super::ranking::arenas_of(report)?;
    let sizes = arenas.iter().filter_map(|arena| arena.total.get(&Counter::AllocatedBytes));
    sizes.map(|&bytes| bytes as f64).reduce(|sum, bytes| sum + bytes)
}

/// By how much of `baseline` it grew: 0.1 for a tenth more. Absent when it grew from nothing.
pub(super) fn relative_change(baseline: f64, current: f64) -> Option<f64> {
    let change = if baseline == current { 0.0 } else { (current - baseline) / baseline };
    change.is_finite().then_some(change)
}

/// The greater over the lesser.
pub(super) fn ratio(baseline: f64, current: f64) -> f64 {
    if baseline == current { 1.0 } else { baseline.max(current) / baseline.min(current) }
}

/// `+35%`, or `×12` from ten times on.
pub(super) fn change_text(change: f64) -> String {
    match change {
        9.0.. => format!("×{}", Unit::Count.format(change + 1.0)),
        _ => signed(Unit::Share, change),
    }
}

/// `+12 ms`, `-3.5%`, `0 B`.
pub(super) fn signed(unit: Unit, change: f64) -> String {
    let sign = match change {
        0.0 => "",
        ..0.0 => "-",
        _ => "+",
    };
    format!("{sign}{}", unit.format(change.abs()))
}
