//! The floors after old collections, with their trend and its uncertainty.

use super::axis::{Axis, Unit};
use super::canvas::{Align, Canvas, Rect};
use super::plot::Plot;
use super::style::Swatch;
use super::tip::{Target, Tip, exact_moment};
use super::{Scene, Style};
use crate::base::units;
use crate::model::TrackId;
use crate::report::leak::{LeakReport, TrendReport};
use serde::Deserialize;

const HOUR_MS: f64 = 3.6e6;
/// A limit further above the floors than this would flatten them, so it starts out hidden.
const NEAR_LIMIT: f64 = 4.0;

#[derive(Debug, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(inline))]
pub(crate) struct Options {}

pub(super) fn height(_: &Scene<'_>, _: &Options, _: &Style) -> i32 {
    240
}

pub(super) fn draw(canvas: &mut Canvas<'_>, scene: &Scene<'_>, _: &Options) {
    let (Some(leak), Some(time)) = (&scene.report.findings.leak, &scene.report.time) else {
        return canvas.placeholder(canvas.bounds(), "The range has fewer than two old collections");
    };
    let theme = canvas.theme;
    let (floor_color, trend_color) = (theme.occupancy, theme.of(Swatch::Series(1)));
    let highest = leak.floors.iter().map(|floor| floor.bytes).max().unwrap_or(0) as f64;
    let shows_floors = canvas.series("Floors", floor_color);
    let trend = leak.trend.filter(|_| canvas.series("Trend, with its 95% interval", trend_color));
    let warm_up_end = leak
        .warm_up_end_ms
        .filter(|&end| end > time.start_ms && canvas.series("Warm-up", theme.rest));
    let limit = leak.limit_bytes.map(|bytes| bytes as f64);
    let limit = limit.filter(|&limit| {
        canvas.optional_series("Maximum heap", theme.danger, limit < NEAR_LIMIT * highest)
    });

    let x = Axis::new(Unit::Moment(canvas.style.local_zero_ms), time.start_ms, time.end_ms);
    let top = highest.max(limit.unwrap_or(0.0)).max(trend.map_or(0.0, |trend| trend.end_bytes));
    let caption = format!("Heap after each {}", leak.basis);
    let across =
        if canvas.style.local_zero_ms.is_some() { "Time" } else { "Time on the run's clock" };
    let plot = Plot::filling(canvas, (x, across), (Axis::up_to(Unit::Bytes, top), &caption));
    if let Some(end) = warm_up_end {
        canvas.rect(plot.column(plot.rect.left, plot.x.pixel(end)), theme.rest.faded(0.18));
    }
    if let Some(limit) = limit {
        let y = plot.y.pixel(limit);
        canvas.dashed((plot.rect.left, y), (plot.rect.right, y), theme.danger.rgb());
        canvas.text(&units::bytes(limit), (plot.rect.right, y - 8), Align::Right, theme.danger);
    }
    if let Some(trend) = trend {
        for side in [trend.start_ms, trend.end_ms] {
            let middle_ms = f64::midpoint(trend.start_ms, trend.end_ms);
            let bounds = [trend.low_bytes_per_hour, trend.high_bytes_per_hour];
            let tips = bounds.map(|pace| plot.point(side, projected(&trend, pace, side)));
            let middle = plot.point(middle_ms, projected(&trend, 0.0, middle_ms));
            canvas.polygon(vec![middle, tips[0], tips[1]], trend_color.faded(0.25));
        }
        let ends = [(trend.start_ms, trend.start_bytes), (trend.end_ms, trend.end_bytes)];
        canvas.line(plot.path(&ends), trend_color, 2);
    }
    if shows_floors {
        let radius = if leak.floors.len() > 80 { 2 } else { 3 };
        for floor in &leak.floors {
            let color = if is_warm_up(leak, floor.at_ms) { theme.rest } else { floor_color };
            canvas.dot(plot.point(floor.at_ms, floor.bytes as f64), radius, color);
        }
        add_tip(canvas, leak, &plot);
    }
}

fn is_warm_up(leak: &LeakReport, at_ms: f64) -> bool {
    leak.warm_up_end_ms.is_some_and(|end| at_ms < end)
}

/// The size at a moment on the line that leaves the trend's middle at this pace.
fn projected(trend: &TrendReport, bytes_per_hour: f64, at_ms: f64) -> f64 {
    let hours = (at_ms - f64::midpoint(trend.start_ms, trend.end_ms)) / HOUR_MS;
    f64::midpoint(trend.start_bytes, trend.end_bytes) + bytes_per_hour * hours
}

fn add_tip(canvas: &mut Canvas<'_>, leak: &LeakReport, plot: &Plot) {
    let Some((pointer_x, _)) = canvas.pointer else { return };
    let nearest = leak.floors.iter().min_by_key(|it| (plot.x.pixel(it.at_ms) - pointer_x).abs());
    let Some(floor) = nearest else { return };
    let (style, (x, y)) = (canvas.style, plot.point(floor.at_ms, floor.bytes as f64));
    let mark = Rect { left: x - 4, top: y - 4, right: x + 5, bottom: y + 5 };
    canvas.hover_mark(plot.rect, mark, || {
        let is_warm_up = is_warm_up(leak, floor.at_ms);
        let trend = leak.trend.filter(|_| !is_warm_up);
        let fitted = trend.map(|trend| projected(&trend, trend.bytes_per_hour, floor.at_ms));
        let tip = Tip::new(if is_warm_up { "Floor during warm-up" } else { "Floor" })
            .row("Heap", units::bytes(floor.bytes as f64))
            .row("Bytes", units::count(floor.bytes.max(0) as u64))
            .row("At", exact_moment(floor.at_ms, style))
            .row("Trend", fitted.map(units::bytes));
        // Only a pause has details to open.
        let target = (leak.track == TrackId::Pauses)
            .then_some(Target::Event { track: leak.track, index: floor.index });
        Tip { moment_ms: Some(floor.at_ms), target, ..tip }
    });
}
