//! Occupancy.

use super::View;
use crate::model::{Measure, TrackId};

/// The tracks whose events carry occupancy.
pub(crate) const TRACKS: [TrackId; 2] = [TrackId::Pauses, TrackId::Heap];

pub(crate) fn greatest(view: &View<'_>, measures: &[Measure]) -> Option<i64> {
    let of_track = |id| {
        let columns = measures.iter().map(move |&measure| view.run.track(id).column(measure));
        columns.filter_map(move |column| Some(column.extremes(view.rows(id))?.1))
    };
    TRACKS.into_iter().flat_map(of_track).max()
}

/// The value on the event that ended last.
pub(crate) fn last(view: &View<'_>, measure: Measure) -> Option<i64> {
    let of_track = |id| {
        let track = view.run.track(id);
        let (row, value) =
            view.rows(id).rev().find_map(|row| Some((row, track.get(row, measure)?)))?;
        Some((track.end(row), track.source(row), value))
    };
    TRACKS.into_iter().filter_map(of_track).max().map(|(_, _, value)| value)
}
