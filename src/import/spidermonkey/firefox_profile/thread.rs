//! The GC markers of one thread, as a run.

use super::FORMAT;
use super::marker::{Content, Marker, RawMarker, Timing};
use crate::accumulate::slices::{Listing, Slice};
use crate::base::order::Order;
use crate::base::{Interval, Nanos};
use crate::model::phase_names::PhaseNames;
use crate::model::{Diagnostics, Event, Measure, Process, Run, Source, ThreadKind, Topic, TrackId};
use serde::Deserialize;
use serde_json::Value;

/// Where a marker's array has its times.
#[derive(Clone, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Schema {
    start_time: usize,
    end_time: usize,
}

#[derive(Clone, Default)]
pub(super) struct Thread {
    /// From its first GC marker on.
    run: Option<Run>,
    names: PhaseNames,
    markers: Vec<Marker>,
    schema: Option<Schema>,
    /// The columns of a processed profile, as far as there are GC markers.
    starts: Vec<Option<f64>>,
    ends: Vec<Option<f64>>,
    name: Option<String>,
    process_name: Option<String>,
    pid: Option<String>,
    tid: Option<String>,
}

impl Thread {
    pub const FACTS: [&str; 4] = ["name", "processName", "pid", "tid"];
    pub const LAYOUT: [&str; 3] = ["schema", "startTime", "endTime"];

    /// Takes the value of a key in `FACTS` or `LAYOUT`.
    pub fn set(&mut self, key: &[u8], json: &[u8]) {
        let text = || match serde_json::from_slice(json) {
            Ok(Value::String(text)) => Some(text),
            Ok(Value::Number(number)) => Some(number.to_string()),
            _ => None,
        };
        match key {
            b"name" => self.name = text(),
            b"processName" => self.process_name = text(),
            b"pid" => self.pid = text(),
            b"tid" => self.tid = text(),
            b"schema" => self.schema = serde_json::from_slice(json).ok(),
            b"startTime" => self.starts = serde_json::from_slice(json).unwrap_or_default(),
            b"endTime" => self.ends = serde_json::from_slice(json).unwrap_or_default(),
            _ => {}
        }
    }

    pub fn add_marker(
        &mut self,
        json: &[u8],
        position: usize,
        source: Source,
        diag: &mut Diagnostics,
    ) {
        let Some(raw) = RawMarker::parse(json, position).transpose() else { return };
        let marker = raw.and_then(|raw| {
            let run = self.run.get_or_insert_with(|| FORMAT.new_run(source, diag));
            raw.into_marker(run, &mut self.names, source)
        });
        match marker {
            Ok(marker) => self.markers.push(marker),
            Err(error) => diag.warn_about(source, "a GC marker was not understood", error),
        }
    }

    fn interval(&self, timing: &Timing) -> Option<Interval> {
        let (start, end) = match (timing, &self.schema) {
            (&Timing::Known(start, end), _) => (start, end),
            (Timing::Cells(cells), Some(at)) => {
                ((*cells.get(at.start_time)?)?, (*cells.get(at.end_time)?)?)
            }
            (Timing::Cells(_), None) => return None,
            (&Timing::Position(at), _) => ((*self.starts.get(at)?)?, (*self.ends.get(at)?)?),
        };
        let [start, end] = [start, end].map(Nanos::from_millis_f64);
        (start <= end).then_some(Interval { start, end })
    }

    /// Nothing for a thread without GC markers.
    pub fn finish(mut self, diag: &mut Diagnostics) -> Option<Run> {
        let mut run = self.run.take()?;
        run.process = Process {
            name: self.process_name.clone(),
            pid: self.pid.clone(),
            thread_name: self.name.clone(),
            thread: self.tid.clone().map(|tid| (ThreadKind::Tid, tid)),
            ..Process::default()
        };
        let (mut majors, mut slices, mut minors) = (Vec::new(), Vec::new(), Vec::new());
        for marker in std::mem::take(&mut self.markers) {
            let Some(interval) = self.interval(&marker.timing) else {
                diag.warn(marker.source, "a GC marker without a start and an end was left out");
                continue;
            };
            let (start, duration) = (Some(interval.start), interval.length());
            match marker.content {
                Content::Major(listing) => majors.push((interval, *listing)),
                Content::Slice(slice) => slices.push(Slice { start, duration, ..*slice }),
                Content::Minor(event) => minors.push(Event { start, duration, ..event }),
            }
        }
        majors.order_by_key(|(interval, _)| interval.start);
        slices.order_by_key(|slice| slice.start);
        for minor in &minors {
            match slice_around(minor, &mut slices) {
                Some(slice) => count_eviction(slice, minor),
                None => run.push(TrackId::Pauses, minor),
            }
        }
        run.note(Topic::Heap, "Heap sizes leave the nursery out, and allocation counts only that.");
        push_cycles(&mut run, majors, slices);
        run.records_pauses.then_some(run)
    }
}

fn slice_around<'a>(minor: &Event, slices: &'a mut [Slice]) -> Option<&'a mut Slice> {
    let earlier = slices.partition_point(|slice| slice.start <= minor.start);
    let slice = slices[..earlier].last_mut()?;
    (minor.start? < slice.start? + slice.duration).then_some(slice)
}

/// A minor GC within a slice is no pause of its own, but its bytes count.
fn count_eviction(slice: &mut Slice, minor: &Event) {
    let sum = |held: Option<i64>, measure| {
        held.into_iter().chain(minor.get(measure)).reduce(i64::saturating_add)
    };
    slice.allocated_bytes = sum(slice.allocated_bytes, Measure::Allocated);
    slice.promoted_bytes = sum(slice.promoted_bytes, Measure::Promoted);
}

/// A cycle that the profile ends in has no `GCMajor`, and one that it begins in lacks slices.
fn push_cycles(run: &mut Run, majors: Vec<(Interval, Listing)>, slices: Vec<Slice>) {
    let mut slices = slices.into_iter().peekable();
    let mut majors = majors.into_iter().peekable();
    while let Some(first) = slices.next() {
        let middle = first.start.unwrap_or_default() + Nanos(first.duration.0 / 2);
        while majors.next_if(|(major, _)| major.end < middle).is_some() {}
        let major = majors.next_if(|(major, _)| major.start <= middle);
        let end = major.as_ref().map(|(major, _)| major.end);
        let mut listing = major.map(|(_, listing)| listing).unwrap_or_default();

        let mut number = first.number;
        listing.slices.push(first);
        let belongs = |slice: &Slice, last| {
            if end.is_some() { slice.start < end } else { slice.number > last }
        };
        while let Some(slice) = slices.next_if(|slice| belongs(slice, number)) {
            number = slice.number;
            listing.slices.push(slice);
        }
        let listed = listing.slices.len();
        let expected = listing.cycle.reported.slices.unwrap_or(number.saturating_add(1));
        listing.cycle.is_partial =
            end.is_none() || expected as usize > listed || number as usize >= listed;
        listing.push_to(run);
    }
}
