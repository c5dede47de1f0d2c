//! Cuts the sections on pauses: their breakdowns, the MMU curve, phases and cycles.

use super::{Cutter, greatest, keep, spread};
use crate::base::Nanos;
use crate::report::RunReport;
use crate::report::pauses::{HistogramBin, PauseSection, PauseStats};
use crate::report::phases::PhaseReport;

/// Stored where the trace omits pauses, since an absent share is worked out again.
const UNKNOWN_SHARE: f64 = -1.0;

pub(super) fn cut(report: &mut RunReport, cutter: &mut Cutter) {
    cut_breakdowns(&mut report.pauses, cutter);
    cut_mmu(report, cutter);
    cut_phases(&mut report.phases.phases, cutter);

    let cycles = &mut report.cycles.cycles;
    let longest = greatest(&mut cycles.iter().map(|it| it.total_ms).enumerate(), cutter.room(1, 6));
    cutter.only("cycles", cycles, &longest);

    each_stats(report, |stats, (mean_ms, share)| {
        stats.mean_ms.take_if(|held| Some(*held) == mean_ms);
        stats.share = match stats.share {
            held if held == share => None,
            held => held.or(Some(UNKNOWN_SHARE)),
        };
    });
}

pub(super) fn restore(report: &mut RunReport) {
    let mut edge = 0.0;
    for bin in &mut report.pauses.pause_histogram {
        bin.from_ms = if bin.from_ms == 0.0 { edge } else { bin.from_ms };
        bin.count = if bin.count == 0 { sum_of_kinds(bin) } else { bin.count };
        edge = bin.to_ms;
    }
    each_stats(report, |stats, (mean_ms, share)| {
        stats.mean_ms = stats.mean_ms.or(mean_ms);
        stats.share = stats.share.or(share).filter(|&it| it != UNKNOWN_SHARE);
    });
}

/// With the mean and the share that follow from its other figures, which need not be stored.
fn each_stats(report: &mut RunReport, change: fn(&mut PauseStats, (Option<f64>, Option<f64>))) {
    let nanos = |ms: f64| Nanos::from_millis_f64(ms).0 as f64;
    let running = report.time.as_ref().map(|time| nanos(time.running_ms)).filter(|&it| it > 0.0);
    let PauseSection { pauses, stalls, safepoints, pauses_by_kind, pauses_by_cause, .. } =
        &mut report.pauses;
    let named = pauses_by_kind.iter_mut().chain(pauses_by_cause).map(|named| &mut named.stats);
    for stats in [pauses, stalls, safepoints].into_iter().flatten().chain(named) {
        let mean_ms = stats.count.filter(|&it| it > 0).map(|count| stats.total_ms / count as f64);
        let share = running.map(|running| (nanos(stats.total_ms) / running).min(1.0));
        change(stats, (mean_ms, share));
    }
}

fn cut_breakdowns(section: &mut PauseSection, cutter: &mut Cutter) {
    let kinds = cutter.room(4, 1);
    cutter.first("kinds of pause", &mut section.pauses_by_kind, kinds);
    cutter.first("causes", &mut section.pauses_by_cause, cutter.room(1, 3));
    // The outline says how many pauses are left.
    section.longest_pauses.truncate(cutter.room(2, 2));
    let mut edge = 0.0;
    for bin in &mut section.pause_histogram {
        bin.count_by_kind.truncate(kinds);
        // Zero stands for what follows from the rest.
        bin.from_ms = if bin.from_ms == edge { 0.0 } else { bin.from_ms };
        bin.count = if bin.count == sum_of_kinds(bin) { 0 } else { bin.count };
        edge = bin.to_ms;
    }
    if cutter.size < 2 {
        cutter.first("histogram", &mut section.pause_histogram, 0);
    }
}

fn sum_of_kinds(bin: &HistogramBin) -> u64 {
    bin.count_by_kind.iter().copied().fold(0, u64::saturating_add)
}

fn cut_mmu(report: &mut RunReport, cutter: &mut Cutter) {
    cutter.first("MMU windows", &mut report.mmu.mmu, cutter.room(6, 4));
    if cutter.is_detailed() {
        return;
    }
    // Windows up to the longest pause all give zero, so that stretch needs only its ends.
    let curve = &mut report.mmu.mmu_curve;
    let flat =
        curve.iter().take_while(|point| point.utilization == Some(0.0)).count().saturating_sub(1);
    let rising = spread(curve.len() - flat, cutter.room(8, 1)).into_iter().map(|it| it + flat);
    let positions: Vec<_> = rising.chain((flat > 0).then_some(0)).collect();
    keep(curve, &positions);
    for point in curve {
        point.utilization = point.utilization.map(|share| (share * 1e4).round() / 1e4);
        point.start_ms = None;
    }
}

/// Those with the most time of their own, and the phases that they lie in.
fn cut_phases(phases: &mut Vec<PhaseReport>, cutter: &mut Cutter) {
    let top = |outside_pauses: bool, room| {
        let listed =
            phases.iter().enumerate().filter(|(_, it)| it.outside_pauses == outside_pauses);
        greatest(&mut listed.filter_map(|(at, phase)| Some((at, phase.self_ms?))), room)
    };
    let mut positions = Vec::new();
    for at in [top(false, cutter.room(2, 2)), top(true, cutter.room(1, 6))].concat() {
        let parent = |&at: &usize| {
            let depth = phases[at].depth.checked_sub(1)?;
            phases[..at].iter().rposition(|phase| phase.depth <= depth)
        };
        positions.extend(std::iter::successors(Some(at), parent));
    }
    cutter.only("phases", phases, &positions);
}
