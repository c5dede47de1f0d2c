//! The phases with the most self time, for a report that has no rows to show them pause by pause.

use super::Scene;
use super::axis::Unit;
use super::bars::{self, Bar};
use super::canvas::Canvas;
use super::style::Swatch;
use super::tip::{Tip, exact_millis};
use crate::base::order::Order;
use crate::base::units;
use crate::report::phases::PhaseReport;

const MOST_BARS: usize = 8;

fn ranked<'a>(scene: &Scene<'a>) -> Vec<(&'a PhaseReport, f64)> {
    let in_pauses = scene.report.phases.phases.iter().filter(|phase| !phase.outside_pauses);
    let mut phases: Vec<_> = in_pauses.filter_map(|phase| Some((phase, phase.self_ms?))).collect();
    phases.order_by(|a, b| b.1.total_cmp(&a.1));
    phases.truncate(MOST_BARS);
    phases
}

pub(super) fn height(scene: &Scene<'_>) -> i32 {
    bars::height(ranked(scene).len())
}

pub(super) fn draw(canvas: &mut Canvas<'_>, scene: &Scene<'_>) {
    let (phases, color) = (ranked(scene), canvas.theme.of(Swatch::Series(0)));
    if phases.is_empty() || !canvas.series("Self time", color) {
        return canvas.placeholder(canvas.bounds(), "No phases are selected");
    }
    let bars = phases.iter().map(|&(phase, value)| {
        let name = phase.name.rsplit(" > ").next().unwrap_or_default();
        Bar { name, value, label: units::duration(value), color }
    });
    bars::draw(canvas, Unit::Millis, &bars.collect::<Vec<_>>(), &|position| {
        let (phase, self_ms) = phases[position];
        Tip::new(&phase.name)
            .row("Self", exact_millis(self_ms))
            .row("Total", phase.total_ms.map(exact_millis))
    });
}
