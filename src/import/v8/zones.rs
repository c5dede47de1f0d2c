//! `v8-zones`: what V8's `--trace-zone-stats` prints (`TracingAccountingAllocator`).
//!
//! ```text
//! {"type": "v8-zone-trace", "stats": {"isolate": "0x44c69870", "time": 74.5045, "zones":
//!   [{"name": "graph-zone", "allocated": 8200, "used": 0, "freed": 0}], "allocated": 8200, ...}}
//! ```
//!
//! Each line is a snapshot of one isolate's live zones. Zones have no identity, so nothing can be
//! summed over snapshots. `used` lags and is 0 for most zones, so it is not read.

use crate::accumulate::arenas::{ArenaError, SnapshotSeries};
use crate::base::order::Order;
use crate::base::{Nanos, scan};
use crate::import::{Format, Importer, Input, importers};
use crate::input::Line;
use crate::model::arenas::{ArenaSnapshot, Holding};
use crate::model::{Diagnostics, Run, Runtime, Source, ThreadKind, Topic, limits};
use foldhash::HashMap;
use serde::Deserialize;
use std::borrow::Cow;

pub(crate) const FORMAT: Format = Format {
    id: "v8-zones",
    runtime: Runtime::V8,
    title: "Zone statistics",
    recording: "node --trace-zone-stats app.js > zones.jsonl",
    input: Input::Lines {
        is_document: false,
        markers: &[TYPE],
        detect: |line| record_in(line).is_some(),
    },
    importers: importers::<Zones>,
};

const TYPE: &str = "\"v8-zone-trace\"";

const ONLY_SNAPSHOTS: &str = "V8 lists the live zones whenever their total has moved by \
    --zone-stats-tolerance. Zones that came and went in between are not seen, and the true peak \
    may be higher by that much.";

/// The line from the record's brace on. The program's own output may come before it.
fn record_in(line: &[u8]) -> Option<&[u8]> {
    let before = line[..scan::find(line, TYPE)?].trim_ascii_end();
    match before.strip_suffix(b"\"type\":")?.trim_ascii_end().strip_suffix(b"{") {
        Some(output) => Some(&line[output.len()..]),
        // A tool has sorted the keys.
        None => line.starts_with(b"{\"stats\"").then_some(line),
    }
}

#[derive(Deserialize)]
struct Record<'a> {
    #[serde(borrow)]
    stats: Stats<'a>,
}

#[derive(Deserialize)]
struct Stats<'a> {
    #[serde(borrow)]
    isolate: Cow<'a, str>,
    /// Milliseconds since the isolate began.
    time: f64,
    #[serde(borrow)]
    zones: Vec<Zone<'a>>,
}

#[derive(Deserialize)]
struct Zone<'a> {
    #[serde(borrow)]
    name: Cow<'a, str>,
    allocated: u64,
}

#[derive(Clone)]
struct Isolate {
    run: Run,
    series: SnapshotSeries,
    latest: Nanos,
}

impl Isolate {
    fn add(&mut self, time: Nanos, zones: &[Zone<'_>]) -> Result<(), ArenaError> {
        let mut holdings = Vec::with_capacity(zones.len());
        for zone in zones {
            let (name, bytes) = (self.series.name_index(&zone.name)?, Some(zone.allocated));
            holdings.push(Holding { name, count: 1, bytes, max_bytes: bytes, request_count: None });
        }
        holdings.order_by_key(|held| held.name);
        holdings.dedup_by(|held, group| {
            let is_same = held.name == group.name;
            if is_same {
                group.count += 1;
                group.bytes = group.bytes.zip(held.bytes).map(|(a, b)| a.saturating_add(b));
                group.max_bytes = group.max_bytes.max(held.max_bytes);
            }
            is_same
        });
        holdings.shrink_to_fit();
        let snapshot = ArenaSnapshot { time: Some(time), holdings, ..ArenaSnapshot::default() };
        self.series.snapshots.push(snapshot);
        self.latest = time;
        Ok(())
    }
}

#[derive(Clone, Default)]
struct Zones {
    isolates: Vec<Isolate>,
    /// The index of the latest isolate at each address.
    indexes: HashMap<String, usize>,
}

impl Zones {
    /// A clock that has gone back belongs to a new isolate at the address of one that ended.
    fn isolate(
        &mut self,
        address: &str,
        time: Nanos,
        source: Source,
        diag: &mut Diagnostics,
    ) -> &mut Isolate {
        let goes_on = |&index: &usize| time + Nanos::MILLISECOND >= self.isolates[index].latest;
        let index = self.indexes.get(address).copied().filter(goes_on).unwrap_or_else(|| {
            let mut run = FORMAT.new_run(source, diag);
            run.process.thread = Some((ThreadKind::Isolate, address.to_owned()));
            run.note(Topic::Arenas, ONLY_SNAPSHOTS);
            self.indexes.insert(address.to_owned(), self.isolates.len());
            self.isolates.push(Isolate { run, series: SnapshotSeries::default(), latest: time });
            self.isolates.len() - 1
        });
        &mut self.isolates[index]
    }
}

impl Importer for Zones {
    type Piece = Run;

    fn line(&mut self, line: &Line<'_>, diag: &mut Diagnostics) -> bool {
        let Some(json) = record_in(line.text) else { return false };
        let record = Record::deserialize(&mut serde_json::Deserializer::from_slice(json)).ok();
        let timed = record.map(|Record { stats }| (Nanos::from_millis_f64(stats.time), stats));
        let Some((time, stats)) = timed.filter(|(time, _)| limits::MOMENTS.contains(time)) else {
            diag.warn(line.source, "a snapshot of zones is cut or damaged, and was left out");
            return false;
        };
        let isolate = self.isolate(&stats.isolate, time, line.source, diag);
        if let Err(error) = isolate.add(time, &stats.zones) {
            diag.refuse(line.source, error);
        }
        true
    }

    fn finish(self, _log: &mut Diagnostics) -> Vec<Run> {
        let into_run = |Isolate { mut run, series, .. }| {
            series.finish().attach_to(&mut run);
            run
        };
        self.isolates.into_iter().map(into_run).collect()
    }
}
