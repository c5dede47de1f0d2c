//! From a figure to a moment, and from a moment to its pauses.

use super::{Answer, EventRef, Session, Span};
use crate::analysis::mmu::Stops;
use crate::base::typed::TypedTime;
use crate::base::{Interval, Nanos};
use crate::report::mmu::MmuPoint;
use crate::report::moment::{EventDetail, MomentReport};

const WORST_WINDOWS: usize = 10;

impl Session {
    /// The start and end of a time that the user typed, in the zone that the page shows.
    pub(super) fn resolve_time(
        &self,
        (text, utc_offset_minutes): (String, Option<i32>),
    ) -> Answer<Span> {
        let clock = &self.scene()?.run.clock;
        let interval =
            TypedTime::parse(&text)?.resolve(clock.span, clock.wall, utc_offset_minutes)?;
        Ok((interval.start.millis(), interval.end.millis()))
    }

    pub(super) fn moment(&self, (start, end): Span) -> Answer<MomentReport> {
        let interval =
            Interval { start: Nanos::from_millis_f64(start), end: Nanos::from_millis_f64(end) };
        let report = MomentReport::of(self.scene()?.run, interval);
        let unknown = "This report keeps only the worst pauses, so it cannot say how long the program was stopped.";
        Ok(match self.trace.data.summary() {
            None => report,
            Some(_) => MomentReport {
                sentence: unknown.to_owned(),
                worst_safepoint: report.worst_safepoint,
                ..Default::default()
            },
        })
    }

    pub(super) fn event(&self, (track, index): EventRef) -> Answer<Option<EventDetail>> {
        Ok(EventDetail::of(self.scene()?.run, track, index))
    }

    /// Those of a length that do not overlap.
    pub(super) fn worst_windows(&self, window_ms: f64) -> Answer<Vec<MmuPoint>> {
        let stops = Stops::of(&self.rows("the list of windows")?);
        let windows = stops
            .iter()
            .flat_map(|it| it.worst_windows(Nanos::from_millis_f64(window_ms), WORST_WINDOWS));
        Ok(windows
            .map(|it| MmuPoint {
                window_ms,
                utilization: Some(it.utilization),
                start_ms: Some(it.start.millis()),
            })
            .collect())
    }

    /// For each window length, the utilization that 99.9%, 99% and 95% of windows reach.
    pub(super) fn utilization_percentiles(
        &self,
        windows_ms: Vec<f64>,
    ) -> Answer<Vec<(f64, [f64; 3])>> {
        let stops = Stops::of(&self.rows("a percentile of windows")?);
        let reached =
            |ms| Some((ms, stops.as_ref()?.utilization_percentiles(Nanos::from_millis_f64(ms))?));
        Ok(windows_ms.into_iter().filter_map(reached).collect())
    }
}
