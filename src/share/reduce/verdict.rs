//! Cuts what is said about a run: findings, the floors behind them, notes and settings.

use super::outline::Outline;
use super::{Cutter, rounded, rounded_place, spread};
use crate::model::TrackId;
use crate::report::RunReport;
use crate::report::findings::{EventId, Finding, Status};
use crate::report::leak::FloorReport;

/// The index of a floor whose event was not kept. No track is this long.
const NO_ROW: usize = 1_000_000_000;

pub(super) fn cut(report: &mut RunReport, cutter: &mut Cutter) {
    cutter.first("notes", &mut report.notes, cutter.room(4, 1));
    cutter.first("settings", &mut report.settings, cutter.room(0, 16));
    report.findings.leak.iter_mut().for_each(|leak| cut_floors(&mut leak.floors, cutter));

    if let Some(requests) = &mut report.requests {
        cutter.first("slowest requests", &mut requests.slowest, cutter.room(2, 3));
        cutter.first("readings of requests", &mut requests.readings, cutter.room(0, 16));
    }
    report.findings.plan = None;
    if cutter.room(0, 4) == 0 {
        cutter.count("sizing", 0, usize::from(report.findings.sizing.take().is_some()));
    }
    let findings = &mut report.findings.findings;
    if cutter.is_detailed() {
        return;
    }
    let listed = findings.len();
    // "Is it leaking?" needs its answer, whatever that is.
    let answers_leak =
        |it: &&Finding| it.name == "live-set-growth" && report.findings.leak.is_some();
    let leak = findings.iter().find(answers_leak).cloned();
    // Without this, a run that is too short to judge would pass for healthy.
    let is_open = |it: &&Finding| it.name == "gc-overhead" && it.status == Status::CannotTell;
    let overhead = findings.iter().find(is_open).cloned();
    findings.retain(|finding| finding.status == Status::Fired);
    let is_calm = leak.as_ref().is_some_and(|it| it.status != Status::Fired);
    let kept = usize::from(is_calm) + usize::from(overhead.is_some());
    cutter.count("clear or undecided rules", kept, listed - findings.len());
    cutter.first("findings", findings, cutter.room(2, 2));
    let missing = leak.filter(|leak| findings.iter().all(|it| it.name != leak.name));
    findings.extend(missing.into_iter().chain(overhead));
    let explained = cutter.room(1, 4);
    for (rank, finding) in findings.iter_mut().enumerate() {
        finding.numbers.clear();
        if finding.next_step.take_if(|_| rank >= explained).is_some() {
            finding.flags.clear();
        }
    }
}

fn cut_floors(floors: &mut Vec<FloorReport>, cutter: &mut Cutter) {
    cutter.only("floors", floors, &spread(floors.len(), cutter.room(6, 1)));
    let length =
        floors.first().zip(floors.last()).map_or(0.0, |(first, last)| last.at_ms - first.at_ms);
    for floor in floors.iter_mut().filter(|_| !cutter.is_detailed()) {
        floor.at_ms = rounded_place(floor.at_ms, length);
        floor.bytes = rounded(floor.bytes as f64) as i64;
    }
}

/// The events that findings and requests point at.
pub(super) fn events(report: &RunReport) -> impl Iterator<Item = (TrackId, usize)> {
    let events = report.findings.findings.iter().filter_map(|finding| finding.event);
    let slowest = report.requests.iter().flat_map(|it| &it.slowest);
    events
        .chain(slowest.filter_map(|request| request.event))
        .map(|event| (event.track, event.index))
}

pub(super) fn move_events(report: &mut RunReport, outline: &Outline) {
    let moved =
        |EventId { track, index }| Some(EventId { track, index: outline.row_of(track, index)? });
    let findings = report.findings.findings.iter_mut().map(|it| &mut it.event);
    let requests =
        report.requests.iter_mut().flat_map(|it| &mut it.slowest).map(|it| &mut it.event);
    findings.chain(requests).for_each(|event| *event = event.and_then(moved));
    if let Some(leak) = &mut report.findings.leak {
        let moved = |row| outline.row_of(leak.track, row).unwrap_or(NO_ROW);
        leak.floors.iter_mut().for_each(|floor| floor.index = moved(floor.index));
    }
}
