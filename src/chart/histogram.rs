//! How many pauses had each length, by kind, with the percentiles marked.

use super::Scene;
use super::axis::{Axis, Unit};
use super::figure::{Align, Figure, Rect, text_width};
use super::plot::Plot;
use super::tip::{Target, Tip};
use crate::report::pauses::{HistogramBin, PauseStats};
use crate::units;

pub(super) fn draw(figure: &mut Figure<'_>, scene: &Scene<'_>) {
    let section = &scene.report.pauses;
    super::timeline::add_kinds_to_legend(figure, scene);
    let (Some(first), Some(last)) =
        (section.pause_histogram.first(), section.pause_histogram.last())
    else {
        return figure.placeholder(figure.bounds(), "No pauses are selected");
    };
    let most = section.pause_histogram.iter().map(|bin| bin.count).max().unwrap_or(1);
    let x = Axis::log(Unit::Millis, first.from_ms / 1.5, last.to_ms * 1.5);
    let y = Axis::up_to(Unit::Count, most as f64 * 1.2);
    let plot = Plot::filling(figure, (x, "Duration, log scale"), (y, "Pauses"));
    for bin in section.pause_histogram.iter().filter(|bin| bin.count > 0) {
        draw_bin(figure, scene, &plot, bin);
    }
    if let Some(stats) = &section.pauses {
        draw_percentiles(figure, &plot, stats);
    }
}

fn draw_bin(figure: &mut Figure<'_>, scene: &Scene<'_>, plot: &Plot, bin: &HistogramBin) {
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
        let color = figure.theme.of(scene.index.kind_swatch(&kind.name));
        figure.rect(Rect { left: column.left + 1, top, bottom, ..column }, color);
        bottom = top;
    }
    figure.hover_mark(column, Rect { top: bottom, ..column }, || {
        let title = format!("{} to {}", units::duration(bin.from_ms), units::duration(bin.to_ms));
        let tip = Tip::new(title).row("Pauses", units::count(bin.count));
        kinds()
            .fold(tip, |tip, (kind, &count)| tip.row(&kind.name, units::count(count)))
            .selecting(Target::Durations { from_ms: bin.from_ms, to_ms: bin.to_ms })
    });
}

/// A label that would touch the one before it goes a row lower.
fn draw_percentiles(figure: &Figure<'_>, plot: &Plot, stats: &PauseStats) {
    let marks = [("p50", stats.p50_ms), ("p99", stats.p99_ms), ("max", stats.max_ms)];
    let mut free_from = [0; 3];
    for (name, ms) in marks.into_iter().filter_map(|(name, ms)| Some((name, ms?))) {
        if name == "p99" && Some(ms) == stats.max_ms {
            continue;
        }
        let (x, label) = (plot.x.pixel(ms), format!("{name} {}", units::duration(ms)));
        let width = text_width(&label);
        let left = (x - width / 2).min(figure.bounds().right - width - 2);
        let row = free_from.iter().position(|&free| free <= left).unwrap_or(2);
        free_from[row] = left + width + 6;
        let y = plot.rect.top - 16 + 12 * row as i32;
        figure.dashed(
            (x, (y + 7).max(plot.rect.top + 2)),
            (x, plot.rect.bottom),
            figure.theme.text.faded(0.6),
        );
        figure.text(&label, (left + width / 2, y), Align::Center, figure.theme.text);
    }
}
