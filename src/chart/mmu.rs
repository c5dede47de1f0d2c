//! The MMU curve, and the utilization that most windows reach.

use super::Scene;
use super::axis::{Axis, Unit};
use super::canvas::Canvas;
use super::plot::Plot;
use super::style::Swatch;
use super::tip::{Target, Tip, exact_moment};
use crate::base::units;
use serde::Deserialize;

const WITH_ASSISTS: &str = "With assists";
const SHARES: [&str; 3] = ["99.9% of windows", "99% of windows", "95% of windows"];

#[derive(Debug, Default, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(inline))]
#[serde(default)]
pub(crate) struct Options {
    /// Window lengths, each with what the three shares of windows reach. They arrive after the
    /// minimum, since they cost much more.
    percentiles: Vec<(f64, [f64; 3])>,
    selected_window_ms: Option<f64>,
}

pub(super) fn draw(canvas: &mut Canvas<'_>, scene: &Scene<'_>, options: &Options) {
    let curve = scene.report.mmu.mmu_curve.iter();
    let minimum: Vec<_> =
        curve.filter_map(|point| Some((point.window_ms, point.utilization?))).collect();
    let (Some(first), Some(last)) = (minimum.first(), minimum.last()) else {
        return canvas.placeholder(canvas.bounds(), "No time is selected");
    };
    let (x, y) = (Axis::log(Unit::Millis, first.0, last.0), Axis::new(Unit::Share, 0.0, 1.0));
    let plot =
        Plot::filling(canvas, (x, "Window length, log scale"), (y, "Share left to the program"));

    let color = canvas.theme.of(Swatch::Series(0));
    let shows_minimum = canvas.series("Minimum", color);
    for (index, name) in SHARES.into_iter().enumerate().filter(|_| !options.percentiles.is_empty())
    {
        let color = canvas.theme.of(Swatch::Series(index + 1));
        if canvas.series(name, color) {
            let points: Vec<_> =
                options.percentiles.iter().map(|(ms, reached)| (*ms, reached[index])).collect();
            canvas.line(plot.path(&points), color, 1);
        }
    }
    let curve = scene.report.mmu.mmu_curve.iter();
    let assisted: Vec<_> = curve.filter_map(|it| Some((it.window_ms, it.with_assists?))).collect();
    let assisted_color = canvas.theme.of(Swatch::Series(5));
    if !assisted.is_empty() && canvas.series(WITH_ASSISTS, assisted_color) {
        canvas.line(plot.path(&assisted), assisted_color, 2);
    }
    if shows_minimum {
        let path = plot.path(&minimum);
        canvas.polygon(plot.area_under(&path), color.faded(0.1));
        canvas.line(path, color, 2);
    }
    if let Some(&(ms, utilization)) =
        minimum.iter().find(|point| Some(point.0) == options.selected_window_ms)
    {
        let (x, y) = plot.point(ms, utilization);
        canvas.dashed((x, plot.rect.top), (x, plot.rect.bottom), canvas.theme.text.faded(0.6));
        canvas.dot((x, y), 4, color);
    }
    add_tip(canvas, scene, options, &plot);
}

fn add_tip(canvas: &mut Canvas<'_>, scene: &Scene<'_>, options: &Options, plot: &Plot) {
    let Some((pointer_x, _)) = canvas.pointer else { return };
    let curve = scene.report.mmu.mmu_curve.iter();
    let nearest = curve.min_by_key(|point| (plot.x.pixel(point.window_ms) - pointer_x).abs());
    let Some((point, utilization)) = nearest.and_then(|point| Some((point, point.utilization?)))
    else {
        return;
    };
    let (style, (x, y)) = (canvas.style, plot.point(point.window_ms, utilization));
    let mark = super::canvas::Rect { left: x - 3, top: y - 3, right: x + 4, bottom: y + 4 };
    canvas.hover_mark(canvas.bounds(), mark, || {
        let exact = |share: f64| format!("{:.2}%", share * 100.0);
        let tip = Tip::new(format!("Windows of {}", units::duration(point.window_ms)))
            .row("Minimum", exact(utilization))
            .row(WITH_ASSISTS, point.with_assists.map(exact))
            .row("Worst starts at", point.start_ms.map(|start| exact_moment(start, style)))
            .selecting(Target::Window { window_ms: point.window_ms });
        let reached = options.percentiles.iter().filter(|(ms, _)| *ms == point.window_ms);
        let rows = reached.flat_map(|(_, reached)| SHARES.into_iter().zip(reached));
        let tip = rows.fold(tip, |tip, (name, &share)| tip.row(name, exact(share)));
        Tip { moment_ms: point.start_ms, ..tip }
    });
}
