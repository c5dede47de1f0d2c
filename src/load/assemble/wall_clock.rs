//! Gives a run that has no wall clock the one of the wrapper around its lines.

use crate::base::{Nanos, WallClock, units};
use crate::input::wrapper::Stamps;
use crate::model::{Run, Topic, TrackId};

/// A line is stamped some time after its event ends. Of this many, the least delayed is believed.
const EVENTS_COMPARED: usize = 3;

/// `stamps` has an item for each file.
pub(super) fn anchor(run: &mut Run, stamps: &[Stamps]) {
    if run.clock.span.is_none() || run.clock.wall.is_some() {
        return;
    }
    run.clock.wall = estimate(run, stamps);
    if run.clock.wall.is_some() {
        let text = "Times of day come from the log shipper's stamps, which lag a little.";
        run.note(Topic::Run, text);
    } else if stamps.get(run.origin.file.0 as usize).is_some_and(|stamps| stamps.has_undated) {
        let text = "The log shipper's stamps have no full date, so there are no times of day. \
                    journalctl prints one with -o short-iso-precise.";
        run.note(Topic::Run, text);
    }
}

pub(super) fn note_drift(run: &mut Run) {
    if let Some(drift) = run.clock.greatest_drift().filter(|&drift| drift >= Nanos::SECOND) {
        let text = format!(
            "The wall clock drifted or was set during the run, so a clock time can be up to {} \
             from the stamp on its line. --from and --to follow the stamps.",
            units::duration(drift.millis())
        );
        run.note(Topic::Run, &text);
    }
}

fn estimate(run: &Run, stamps: &[Stamps]) -> Option<WallClock> {
    let track = TrackId::ALL.into_iter().map(|id| run.track(id)).find(|track| !track.is_empty())?;
    let reading = |row| {
        let source = track.source(row);
        let stamp = stamps.get(source.file.0 as usize)?.at(source.offset + source.bytes)?;
        Some(stamp.at(track.end(row)?))
    };
    (0..track.len().min(EVENTS_COMPARED)).filter_map(reading).min_by_key(|wall| wall.zero)
}
