//! From a figure to a moment, and from a moment to its pauses.

use super::{Reply, Session, argument, reply};
use crate::analysis::mmu::Stops;
use crate::base::typed::TypedTime;
use crate::base::{Interval, Nanos};
use crate::model::{Clock, TrackId};
use crate::report::moment::{EventDetail, MomentReport};
use serde::Deserialize;
use serde_json::json;
use wasm_bindgen::prelude::*;

const WORST_WINDOWS: usize = 10;

#[derive(Deserialize)]
struct Typed {
    text: String,
    /// The zone that the page shows.
    utc_offset_minutes: Option<i32>,
}

#[wasm_bindgen]
impl Session {
    /// The start and end of the time that the user typed.
    pub fn resolve_time(&self, request: JsValue) -> Reply {
        let Typed { text, utc_offset_minutes } = argument(request)?;
        let clock: &Clock = &self.run()?.clock;
        let interval = TypedTime::parse(&text)
            .and_then(|when| when.resolve(clock.span, clock.wall, utc_offset_minutes));
        let interval = interval.map_err(|why| JsError::new(&why))?;
        reply(&(interval.start.millis(), interval.end.millis()))
    }

    /// Fails unless the text can be a run's start time.
    pub fn check_start(&self, text: &str) -> Result<(), JsError> {
        let start = TypedTime::parse(text).ok().and_then(|when| when.as_start());
        let why = || JsError::new(&format!("\"{text}\" is not a time such as 2026-03-04 14:00:00"));
        start.map(drop).ok_or_else(why)
    }

    /// What happened between two moments.
    pub fn moment(&self, range: JsValue) -> Reply {
        let (start, end): (f64, f64) = argument(range)?;
        let interval =
            Interval { start: Nanos::from_millis_f64(start), end: Nanos::from_millis_f64(end) };
        reply(&MomentReport::of(self.run()?, interval))
    }

    /// All that is known of an event, or null when there is no such event.
    pub fn event(&self, event: JsValue) -> Reply {
        let ((track, index), run): ((TrackId, usize), _) = (argument(event)?, self.run()?);
        reply(&EventDetail::of(run, track, index))
    }

    /// The worst windows of a length that do not overlap.
    pub fn worst_windows(&self, window_ms: f64) -> Reply {
        let stops = Stops::of(&self.view()?);
        let windows = stops.iter().flat_map(|stops| {
            stops.worst_windows(Nanos::from_millis_f64(window_ms), WORST_WINDOWS)
        });
        let entries = windows.map(|window| json!({ "start_ms": window.start.millis(), "utilization": window.utilization }));
        reply(&entries.collect::<Vec<_>>())
    }

    /// For each window length, the utilization that 99.9%, 99% and 95% of windows reach.
    pub fn utilization_percentiles(&self, windows_ms: Vec<f64>) -> Reply {
        let stops = Stops::of(&self.view()?);
        let reached =
            |ms| Some((ms, stops.as_ref()?.utilization_percentiles(Nanos::from_millis_f64(ms))?));
        reply(&windows_ms.into_iter().filter_map(reached).collect::<Vec<_>>())
    }
}
