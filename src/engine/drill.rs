//! From a figure to a moment, and from one pause to the next.

use super::{Answer, EventRef, Session, Span};
use crate::analysis::mmu::Stops;
use crate::analysis::{Selection, View};
use crate::base::Nanos;
use crate::model::TrackId;
use crate::report::mmu::MmuPoint;
use crate::report::moment::EventDetail;

const WORST_WINDOWS: usize = 10;

impl Session {
    pub(super) fn event(&self, (track, index): EventRef) -> Answer<Option<EventDetail>> {
        Ok(EventDetail::of(self.scene()?.run, track, index))
    }

    /// The next one that is not hidden, or the one before. With none open, the range's first or last.
    pub(super) fn neighbour(
        &self,
        (open, is_later): (Option<EventRef>, bool),
    ) -> Answer<Option<EventRef>> {
        let scene = self.scene()?;
        let view = View::new(scene.run, scene.selection);
        let usual = if scene.run.pauses().is_empty() { TrackId::Stalls } else { TrackId::Pauses };
        let id = open.map_or(usual, |it| it.0);
        let track = scene.run.track(id);
        let mut rows = match open {
            None => view.rows(id),
            Some((_, row)) if is_later => row.saturating_add(1)..track.len(),
            Some((_, row)) => 0..row.min(track.len()),
        };
        let shows = |&row: &usize| id != TrackId::Pauses || view.shows(track.class(row));
        Ok(if is_later { rows.find(shows) } else { rows.rfind(shows) }.map(|row| (id, row)))
    }

    /// The row of the event that starts then, since added files move the rows.
    pub(super) fn event_at(
        &self,
        (run, track, start_ms): (usize, TrackId, f64),
    ) -> Answer<Option<usize>> {
        let (run, start) = (self.trace.data.outlines().get(run), Nanos::from_millis_f64(start_ms));
        let near = Nanos::MICROSECOND;
        Ok(run.and_then(|run| run.track(track).rows_starting_in(start - near, start + near).next()))
    }

    /// Those of a length, each of another incident, in a range or the whole run.
    pub(super) fn worst_windows(
        &self,
        (window_ms, range): (f64, Option<Span>),
    ) -> Answer<Vec<MmuPoint>> {
        let (view, (from_ms, to_ms)) = (self.rows("the list of windows")?, range.unzip());
        let selection = Selection { from_ms, to_ms, ..view.selection.clone() };
        let stops = Stops::of(&View::new(view.run, &selection));
        let windows = stops
            .iter()
            .flat_map(|it| it.worst_windows(Nanos::from_millis_f64(window_ms), WORST_WINDOWS));
        Ok(windows
            .map(|it| MmuPoint {
                window_ms,
                utilization: Some(it.utilization),
                start_ms: Some(it.start.millis()),
                ..MmuPoint::default()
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
