//! Occupancy.

use super::View;
use crate::model::{Measure, TrackId};

/// The tracks whose events carry occupancy.
pub(crate) const TRACKS: [TrackId; 2] = [TrackId::Pauses, TrackId::Heap];

/// Hidden pauses count: the heap was that full whichever kind of pause saw it.
pub(crate) fn greatest(view: &View<'_>, measures: &[Measure]) -> Option<i64> {
    let of_track = |id| {
        let columns = measures.iter().map(move |&measure| view.run.track(id).column(measure));
        columns.filter_map(move |column| Some(column.extremes(view.rows(id))?.1))
    };
    TRACKS.into_iter().flat_map(of_track).max()
}

/// The occupancy that the last event to end left behind.
pub(crate) fn after_last_collection(view: &View<'_>) -> Option<i64> {
    let of_track = |id| {
        // Concurrent collections overlap, so the last to start need not be the last to end.
        let look_back = if id == TrackId::Heap { 1024 } else { 1 };
        let (track, rows) = (view.run.track(id), view.rows(id));
        let column = track.column(Measure::AFTER);
        let latest = (rows.start..rows.end.min(column.len())).rev();
        let known = latest.filter_map(move |row| Some((row, column.get(row)?))).take(look_back);
        known.map(move |(row, bytes)| (track.end(row), track.source(row), bytes))
    };
    TRACKS.into_iter().flat_map(of_track).max().map(|(_, _, bytes)| bytes)
}
