//! Cuts a fleet down to its worst runs.

use super::Cutter;
use crate::fleet::FleetReport;

/// From this size on the rows keep their small charts, and the fleet whether they paused together.
const CHARTED_SIZE: usize = 8;

/// `runs` are those that the link keeps, in its order.
pub(in crate::share) fn cut(
    mut fleet: FleetReport,
    runs: &[usize],
    cutter: &mut Cutter,
) -> Option<FleetReport> {
    cutter.first("replicas", &mut fleet.rows, cutter.room(3, 3));
    cutter.first("shared findings", &mut fleet.findings, cutter.room(0, 4));
    fleet.togetherness.take_if(|_| cutter.size < CHARTED_SIZE);
    fleet.pauses.share = fleet.pauses.share.map(super::rounded);
    let is_whole = fleet.rows.len() as u64 == fleet.count;
    if fleet.grid.take_if(|_| !cutter.is_detailed() || !is_whole).is_some() {
        cutter.count("heat map", 0, 1);
    }
    for row in &mut fleet.rows {
        row.run = runs.iter().position(|&run| Some(run) == row.run);
        row.typical = None;
        row.stopped_share = row.stopped_share.map(super::rounded);
        if fleet.grid.is_none() {
            row.heat.clear();
        }
        if cutter.size < CHARTED_SIZE {
            (row.heap_line, row.pause_line) = (Vec::new(), Vec::new());
        }
    }
    Some(fleet).filter(|it| !it.rows.is_empty())
}
