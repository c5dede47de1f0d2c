//! All that a fleet keeps of one run. `gclens fleet --summaries` writes it, so fields may only be added.

use super::heat_map::StoppedTime;
use super::sketch::Sketch;
use crate::analysis::{View, heap};
use crate::base::{Interval, Nanos};
use crate::model::{Measure, TrackId};
use crate::report::RunReport;
use crate::report::findings::{Severity, Status};
use crate::report::pauses::PauseStats;
use serde::{Deserialize, Serialize};

/// Of the small charts.
const POINTS: i64 = 32;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Replica {
    /// Its first file. Private.
    pub path: String,
    /// Its first line there, which tells the runs of one file apart.
    pub line: u64,
    /// The pod or host that a prefix names. Private.
    pub host: Option<String>,
    /// Runs are compared only with those of their runtime.
    pub runtime: String,
    pub collector: Option<String>,
    pub from_process_start: bool,
    /// Counted from 1970.
    pub wall_span_ms: Option<(f64, f64)>,
    pub running_ms: Option<f64>,
    pub pauses: PauseStats,
    pub stalls: Option<PauseStats>,
    /// The least that a collection left in the last quarter of the run.
    pub floor_bytes: Option<i64>,
    pub findings: Vec<Answer>,
    /// Absent when the trace does not list every pause.
    pub sketch: Option<Sketch>,
    pub stopped: Option<StoppedTime>,
    /// In each of some equal parts of the run, the least that a collection left.
    pub heap_line: Vec<Option<i64>>,
    /// And the longest pause, in milliseconds.
    pub pause_line: Vec<Option<f32>>,
}

/// A finding without its evidence and advice.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Answer {
    pub name: String,
    pub status: Status,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub severity: Option<Severity>,
    pub title: String,
    pub message: String,
}

impl Replica {
    /// Without its path. Absent for a run without a collector's pauses, and for one that the range misses.
    pub(super) fn of(view: &View<'_>, report: RunReport) -> Option<Self> {
        let (run, span) = (view.run, view.span());
        if view.range.is_some() && span.is_some_and(|span| span.start == span.end) {
            return None;
        }
        let parts = span.map_or_else(Vec::new, parts_of);
        let floor = |part: &Interval| {
            let of_track = |id| {
                let track = run.track(id);
                let rows = track.rows_starting_in(part.start, part.end);
                Some(track.column(Measure::AFTER).extremes(rows)?.0)
            };
            heap::TRACKS.into_iter().filter_map(of_track).min()
        };
        let longest = |part: &Interval| {
            let rows = run.pauses().rows_starting_in(part.start, part.end);
            Some(Nanos(run.pauses().durations().extremes(rows)?.1).millis() as f32)
        };
        let heap_line: Vec<_> = parts.iter().map(floor).collect();
        let recent_floor =
            heap_line.iter().rev().take(POINTS as usize / 4).flatten().min().copied();
        let wall_ms = |moment| Some((run.clock.wall_at(moment)?.zero + moment).millis());
        let pauses = report.pauses.pauses?;
        let lists_all = pauses.p50_ms.is_some() || pauses.count == Some(0);
        let answers = report.findings.findings.into_iter().map(|it| Answer {
            name: it.name,
            status: it.status,
            severity: it.severity,
            title: it.title,
            message: it.message,
        });
        Some(Self {
            path: String::new(),
            line: run.origin.line,
            host: run.process.host.clone(),
            runtime: run.runtime.name().to_owned(),
            collector: report.collector,
            from_process_start: run.metadata.from_process_start,
            wall_span_ms: span.and_then(|span| wall_ms(span.start).zip(wall_ms(span.end))),
            running_ms: report.time.map(|time| time.running_ms),
            pauses,
            stalls: report.pauses.stalls,
            floor_bytes: recent_floor.or(report.heap.heap.and_then(|it| it.last_used_bytes)),
            findings: answers.collect(),
            sketch: lists_all.then(|| Sketch::of(view.events(TrackId::Pauses).map(|it| it.2))),
            stopped: lists_all.then(|| StoppedTime::of(view)).flatten(),
            heap_line,
            pause_line: parts.iter().map(longest).collect(),
        })
    }

    /// The share of its time in which it was paused, or some thread was stalled.
    pub fn stopped_share(&self) -> Option<f64> {
        let stalled = self.stalls.as_ref().and_then(|it| it.share).unwrap_or(0.0);
        Some((self.pauses.share? + stalled).min(1.0))
    }

    pub fn fired(&self) -> impl Iterator<Item = &Answer> {
        self.findings.iter().filter(|it| it.status == Status::Fired)
    }
}

fn parts_of(span: Interval) -> Vec<Interval> {
    let edge = |at: i64| span.start + Nanos((span.length().0 / POINTS + 1) * at);
    (0..POINTS).map(|at| Interval { start: edge(at), end: edge(at + 1) }).collect()
}
