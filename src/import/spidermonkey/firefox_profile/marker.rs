//! One GC marker: its payload, and where its times are to be found.

use crate::accumulate::slices::{Listing, Slice, minor_class};
use crate::base::Nanos;
use crate::base::scan::contains;
use crate::import::spidermonkey::json::timings::{CycleJson, SliceJson, Times, whole};
use crate::input::json;
use crate::model::phase_names::PhaseNames;
use crate::model::{Event, Measure, Run, Source, Space};
use serde::Deserialize;
use serde::de::Error;

#[derive(Clone)]
pub(super) enum Content {
    Major(Box<Listing>),
    Slice(Box<Slice>),
    Minor(Event),
}

/// The thread says how to read the last two, perhaps only after its markers.
#[derive(Clone)]
pub(super) enum Timing {
    /// Old profiles have the start and the end in the payload.
    Known(f64, f64),
    /// The numbers in the marker's array.
    Cells(Vec<Option<f64>>),
    /// The marker's position in the columns of a processed profile.
    Position(usize),
}

#[derive(Clone)]
pub(super) struct Marker {
    pub content: Content,
    pub timing: Timing,
    pub source: Source,
}

/// The members that matter, unparsed.
#[derive(Default)]
struct Payload<'a> {
    kind: &'a str,
    start_time: Option<f64>,
    end_time: Option<f64>,
    timings: Option<&'a str>,
    nursery: Option<&'a str>,
}

impl<'a> Payload<'a> {
    fn read(json: &'a str) -> Option<Self> {
        let mut payload = Self::default();
        json::members(json, |key, value| {
            match key {
                _ if value == "null" => {}
                "type" => payload.kind = value.trim_matches('"'),
                "startTime" => payload.start_time = value.parse().ok(),
                "endTime" => payload.end_time = value.parse().ok(),
                "timings" => payload.timings = Some(value),
                "nursery" => payload.nursery = Some(value),
                _ => {}
            }
            Some(())
        })?;
        Some(payload)
    }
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
        if !contains(json, "\"GC") {
            return Ok(None);
        }
        match str::from_utf8(json).ok().and_then(|json| Self::split(json, position)) {
            Some(marker) => Ok(TYPES.contains(&marker.payload.kind).then_some(marker)),
            None if TYPES.iter().any(|name| contains(json, name)) => {
                Err(Error::custom("it is not valid JSON"))
            }
            None => Ok(None),
        }
    }

    fn split(json: &'a str, position: usize) -> Option<Self> {
        let (payload, timing) = if json.starts_with('[') {
            let (mut payload, mut numbers) = (None, Vec::new());
            json::elements(json, |cell| {
                payload = payload.or(cell.starts_with('{').then_some(cell));
                numbers.push(cell.parse().ok());
                Some(())
            })?;
            (payload.unwrap_or("{}"), Timing::Cells(numbers))
        } else {
            (json, Timing::Position(position))
        };
        let payload = Payload::read(payload)?;
        let known = payload.start_time.zip(payload.end_time);
        let timing = known.map_or(timing, |(start, end)| Timing::Known(start, end));
        Some(Self { payload, timing })
    }

    pub fn into_marker(
        self,
        run: &mut Run,
        names: &mut PhaseNames,
        source: Source,
    ) -> serde_json::Result<Marker> {
        let timings = self.payload.timings.unwrap_or("{}");
        let content = match self.payload.kind {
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
            _ => {
                let nursery: Nursery<'_> =
                    serde_json::from_str(self.payload.nursery.unwrap_or("{}"))?;
                Content::Minor(nursery.into_event(run, source))
            }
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
