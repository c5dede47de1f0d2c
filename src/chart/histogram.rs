//! How many pauses had each length, by kind, with the percentiles marked.

use super::Scene;
use super::axis::{Axis, Unit};
use super::canvas::{Align, Canvas, Rect, text_width};
use super::plot::Plot;
use super::tip::{Target, Tip};
use crate::base::units;
use crate::report::pauses::{HistogramBin, PauseStats};

pub(super) fn draw(canvas: &mut Canvas<'_>, scene: &Scene<'_>) {
    let section = &scene.report.pauses;
    super::timeline::add_kinds_to_legend(canvas, scene);
    let (Some(first), Some(last)) =
        (section.pause_histogram.first(), section.pause_histogram.last())
    else {
        return canvas.placeholder(canvas.bounds(), "No pauses are selected");
    };
    let most = section.pause_histogram.iter().map(|bin| bin.count).max().unwrap_or(1);
    let x = Axis::log(Unit::Millis, first.from_ms / 1.5, last.to_ms * 1.5);
    let y = Axis::up_to(Unit::Count, most as f64 * 1.2);
    let plot = Plot::filling(canvas, (x, "Duration, log scale"), (y, "Pauses"));
    for bin in section.pause_histogram.iter().filter(|bin| bin.count > 0) {
        draw_bin(canvas, scene, &plot, bin);
    }
    if let Some(stats) = &section.pauses {
        draw_percentiles(canvas, &plot, stats);
    }
}

fn draw_bin(canvas: &mut Canvas<'_>, scene: &Scene<'_>, plot: &Plot, bin: &HistogramBin) {
    /// One pause among millions must still show.
    const LEAST_HEIGHT: i32 = 3;
    let column = plot.column(plot.x.pixel(bin.from_ms), plot.x.pixel(bin.to_ms));
    let kinds = || {
        scene
            .report
            .pauses
            .pauses_by_kind
            .iter()
            .zip(&bin.count_by_kind)
            .filter(|(_, count)| **count > 0)
    };
    let (mut below, mut bottom) = (0.0, column.bottom);
    for (kind, &count) in kinds() {
        below += count as f64;
        let top = plot.y.pixel(below).min(column.bottom - LEAST_HEIGHT).min(bottom);
        let color = canvas.theme.of(scene.index.kind_swatch(&kind.name));
        canvas.rect(Rect { left: column.left + 1, top, bottom, ..column }, color);
        bottom = top;
    }
    canvas.hover_mark(column, Rect { top: bottom, ..column }, || {
        let title = format!("{} to {}", units::duration(bin.from_ms), units::duration(bin.to_ms));
        let tip = Tip::new(title).row("Pauses", units::count(bin.count));
        kinds()
            .fold(tip, |tip, (kind, &count)| tip.row(&kind.name, units::count(count)))
            .selecting(Target::Durations { from_ms: bin.from_ms, to_ms: bin.to_ms })
    });
}

/// Labels are placed from the right, each pushed left until it is clear of the last.
fn draw_percentiles(canvas: &Canvas<'_>, plot: &Plot, stats: &PauseStats) {
    let p99 = stats.p99_ms.filter(|_| stats.p99_ms != stats.max_ms);
    let marks = [("max", stats.max_ms), ("p99", p99), ("p50", stats.p50_ms)];
    let (top, color) = (plot.rect.top, canvas.theme.text.faded(0.6));
    let mut free_until = canvas.bounds().right - 2;
    for (name, ms) in marks.into_iter().filter_map(|(name, ms)| Some((name, ms?))) {
        let (x, label) = (plot.x.pixel(ms), format!("{name} {}", units::duration(ms)));
        let half = text_width(&label) / 2;
        let middle = x.min(free_until - half);
        free_until = middle - half - 8;
        canvas.text(&label, (middle, top - 17), Align::Center, canvas.theme.text);
        canvas.line(vec![(x.clamp(middle - half, middle + half), top - 10), (x, top)], color, 1);
        canvas.dashed((x, top), (x, plot.rect.bottom), color);
    }
}
