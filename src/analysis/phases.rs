//! Time by phase.

use super::View;
use crate::model::{Nanos, PhaseId, TrackId};

#[derive(Clone, Copy, Default)]
pub(crate) struct PhaseTotal {
    pub total: Nanos,
    pub children: Nanos,
    pub count: u64,
}

/// At each phase's index.
pub(crate) fn totals(view: &View<'_>) -> Vec<PhaseTotal> {
    let run = view.run;
    let mut totals = vec![PhaseTotal::default(); run.phases.all().len()];
    let mut add = |phase: PhaseId, duration: Nanos| {
        totals[phase.index()].total += duration;
        totals[phase.index()].count += 1;
        if let Some(parent) = run.phases[phase].parent {
            totals[parent.index()].children += duration;
        }
    };
    for id in [TrackId::Pauses, TrackId::Concurrent, TrackId::Summaries] {
        for (_, class, duration) in view.events(id) {
            run.classes[class].phase.inspect(|&phase| add(phase, duration));
        }
        run.track(id).phases(view.rows(id)).for_each(|time| add(time.phase, time.duration));
    }
    totals
}
