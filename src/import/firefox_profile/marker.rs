//! One GC marker: its payload, and where its times are to be found.

use crate::import::spidermonkey_json::timings::{CycleJson, SliceJson, Times, whole};
use crate::input::scan::contains;
use crate::model::{Event, Measure, Nanos, Run, Source, Space};
use crate::record::slices::phase_names::PhaseNames;
use crate::record::slices::{Listing, Slice, minor_class};
use serde::Deserialize;
use serde_json::value::RawValue;

pub(super) enum Content {
    Major(Box<Listing>),
    Slice(Box<Slice>),
    Minor(Event),
}

/// The thread says how to read the last two, perhaps only after its markers.
pub(super) enum Timing {
    /// Old profiles have the start and the end in the payload.
    Known(f64, f64),
    /// The numbers in the marker's array.
    Cells(Vec<Option<f64>>),
    /// The marker's position in the columns of a processed profile.
    Position(usize),
}

pub(super) struct Marker {
    pub content: Content,
    pub timing: Timing,
    pub source: Source,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Payload<'a> {
    r#type: &'a str,
    start_time: Option<f64>,
    end_time: Option<f64>,
    #[serde(borrow)]
    timings: Option<&'a RawValue>,
    #[serde(borrow)]
    nursery: Option<Nursery<'a>>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Nursery<'a> {
    reason: Option<String>,
    bytes_used: Option<f64>,
    bytes_tenured: Option<f64>,
    cur_capacity: Option<f64>,
    /// Only where it changed.
    new_capacity: Option<f64>,
    #[serde(borrow)]
    phase_times: Times<'a>,
}

/// A GC marker that is parsed, but not yet named in a run's terms.
pub(super) struct RawMarker<'a> {
    payload: Payload<'a>,
    timing: Timing,
}

const TYPES: [&str; 3] = ["GCMajor", "GCSlice", "GCMinor"];

impl<'a> RawMarker<'a> {
    /// `None` for any other marker. `json` is an array, or in a processed profile the payload alone.
    pub fn parse(json: &'a [u8], position: usize) -> serde_json::Result<Option<Self>> {
        if !contains(json, "\"GC") || !TYPES.iter().any(|name| contains(json, name)) {
            return Ok(None);
        }
        let (payload, timing) = if json.starts_with(b"[") {
            let cells: Vec<&RawValue> = serde_json::from_slice(json)?;
            let Some(payload) = cells.iter().find(|cell| cell.get().starts_with('{')) else {
                return Ok(None);
            };
            let numbers = cells.iter().map(|cell| cell.get().parse().ok()).collect();
            (payload.get().as_bytes(), Timing::Cells(numbers))
        } else {
            (json, Timing::Position(position))
        };
        let payload: Payload<'_> = serde_json::from_slice(payload)?;
        let known = payload.start_time.zip(payload.end_time);
        let timing = known.map_or(timing, |(start, end)| Timing::Known(start, end));
        Ok(TYPES.contains(&payload.r#type).then_some(Self { payload, timing }))
    }

    pub fn into_marker(
        self,
        run: &mut Run,
        names: &mut PhaseNames,
        source: Source,
    ) -> serde_json::Result<Marker> {
        let timings = self.payload.timings.map_or("{}", RawValue::get);
        let content = match self.payload.r#type {
            "GCMajor" => {
                let json: CycleJson<'_> = serde_json::from_str(timings)?;
                let (cycle, mut totals) = (json.cycle(), json.totals(names, &mut run.phases));
                // The slices have the same times, except for what ran before the first of them.
                totals.retain(|time| run.phases[time.phase].outside_pauses);
                Content::Major(Box::new(Listing { cycle, slices: Vec::new(), totals, source }))
            }
            "GCSlice" => {
                let json: SliceJson<'_> = serde_json::from_str(timings)?;
                Content::Slice(Box::new(Slice {
                    source,
                    ..json.into_slice(names, &mut run.phases)
                }))
            }
            _ => Content::Minor(self.payload.nursery.unwrap_or_default().into_event(run, source)),
        };
        Ok(Marker { content, timing: self.timing, source })
    }
}

impl Nursery<'_> {
    fn into_event(self, run: &mut Run, source: Source) -> Event {
        let root = run.phases.intern(None, "GCMinor");
        let mut minor = Event::new(None, Nanos::ZERO, minor_class(run, self.reason, root), source);
        minor.set(Measure::Before(Space::Young), whole(self.bytes_used));
        minor.set(Measure::Capacity(Space::Young), whole(self.new_capacity.or(self.cur_capacity)));
        minor.set(Measure::Allocated, whole(self.bytes_used));
        minor.set(Measure::Promoted, whole(self.bytes_tenured));
        let phases = self.phase_times.spent(Nanos::MICROSECOND);
        for (name, time) in phases.filter(|&(name, _)| name != "Total") {
            minor.add_phase(run.phases.intern(Some(root), name), time);
        }
        minor
    }
}
