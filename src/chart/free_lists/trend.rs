//! The largest hole, snapshot by snapshot, on a scale that doubles.

use super::{AFTER, BEFORE, PICKED, label_size, snapshot_plot, snapshot_tip, span_of};
use crate::base::units;
use crate::chart::arenas::exact_bytes;
use crate::chart::axis::{Axis, Unit};
use crate::chart::canvas::{Canvas, Point, Rect};
use crate::chart::plot::Plot;
use crate::chart::style::{Color, Swatch};
use crate::model::arenas::keep_extremes;
use crate::report::free_lists::readings::PoolReading;

const SUM: &str = "All holes together";
const MOST_POINTS: usize = 600;
const MOST_DOTS: usize = 60;
const MOST_LABELS: u32 = 7;

/// Snapshot numbers with sizes.
type Points = Vec<(i64, u64)>;

pub(super) fn draw(
    canvas: &mut Canvas<'_>,
    readings: &[PoolReading<'_>],
    picked: &[PoolReading<'_>],
) {
    if readings.iter().all(|reading| reading.pool.largest_bytes.is_none()) {
        return canvas.placeholder(canvas.bounds(), "The largest hole is not known");
    }
    let lines = lines(canvas, readings);
    let plot = doubling_plot(canvas, readings, &lines);
    let (from, to) = span_of(picked);
    let left = plot.x.pixel(from);
    canvas.rect(
        plot.column(left, plot.x.pixel(to).max(left + 2)),
        canvas.theme.of(PICKED).faded(0.13),
    );
    for (color, points) in &lines {
        let path: Vec<_> = points.iter().map(|&point| pixel_of(&plot, point)).collect();
        let is_sparse = path.len() <= MOST_DOTS;
        path.iter().filter(|_| is_sparse).for_each(|&point| canvas.dot(point, 3, *color));
        canvas.line(path, *color, if is_sparse { 2 } else { 1 });
    }
    mark_lower_bounds(canvas, &plot, readings);
    add_tip(canvas, &plot, readings);
}

fn points_of(
    readings: &[PoolReading<'_>],
    size: &dyn Fn(&PoolReading<'_>) -> Option<u64>,
) -> Points {
    let known = readings.iter().filter_map(|it| Some((it.number as i64, size(it)?)));
    keep_extremes(known.collect(), MOST_POINTS, |number| number)
}

/// Fills the legend, and gives the lines that are switched on, the topmost last.
fn lines(canvas: &mut Canvas<'_>, readings: &[PoolReading<'_>]) -> Vec<(Color, Points)> {
    let has_collections = readings.iter().any(|reading| reading.ends_collection);
    let largest = |is_wanted: &dyn Fn(&PoolReading<'_>) -> bool| {
        points_of(readings, &|it| it.pool.largest_bytes.filter(|_| is_wanted(it)))
    };
    let unpaired =
        if has_collections { ("Other snapshots", Swatch::Rest) } else { ("Largest hole", AFTER.1) };
    let all = [
        ((SUM, Swatch::Series(2)), points_of(readings, &|it| it.pool.free_bytes)),
        (unpaired, largest(&|it| !it.starts_collection && !it.ends_collection)),
        (BEFORE, largest(&|it| it.starts_collection)),
        (AFTER, largest(&|it| it.ends_collection)),
    ];
    let shown = |((name, swatch), points): ((&str, Swatch), Points)| {
        let color = canvas.theme.of(swatch);
        // Around collections the sum is a saw that would hide the rest.
        let by_default = name != SUM || !has_collections;
        let is_shown = !points.is_empty() && canvas.optional_series(name, color, by_default);
        is_shown.then_some((color, points))
    };
    all.into_iter().filter_map(shown).collect()
}

/// Its heights are powers of two. No hole at all lies one step below the smallest.
fn doubling_plot(
    canvas: &Canvas<'_>,
    readings: &[PoolReading<'_>],
    lines: &[(Color, Points)],
) -> Plot {
    let sizes = || lines.iter().flat_map(|line| &line.1).map(|point| point.1);
    let powers = || sizes().filter_map(u64::checked_ilog2);
    let (low, high) = (powers().min().unwrap_or(0), powers().max().unwrap_or(0) + 1);
    let stride = (high - low).div_ceil(MOST_LABELS);
    let has_zero = sizes().any(|bytes| bytes == 0);
    let bottom = f64::from(low) - if has_zero { f64::from(stride) } else { 0.0 };
    let y = Axis::new(Unit::Bare, bottom, high.into());
    let plot = snapshot_plot(canvas, readings, (y, "Size, log scale"));
    for power in (low..=high).step_by(stride as usize).map(f64::from) {
        let y = plot.y.pixel(power);
        if y < plot.rect.bottom {
            canvas.line(vec![(plot.rect.left, y), (plot.rect.right, y)], canvas.theme.grid, 1);
        }
        label_size(canvas, &plot, power, power.exp2());
    }
    if has_zero {
        label_size(canvas, &plot, bottom, 0.0);
    }
    plot
}

fn pixel_of(plot: &Plot, (number, bytes): (i64, u64)) -> Point {
    plot.point(number as f64, if bytes == 0 { plot.y.from } else { (bytes as f64).log2() })
}

fn mark_lower_bounds(canvas: &mut Canvas<'_>, plot: &Plot, readings: &[PoolReading<'_>]) {
    let bounds =
        points_of(readings, &|it| it.pool.largest_bytes.filter(|_| it.pool.largest_is_lower_bound));
    let color = canvas.theme.text;
    if !bounds.is_empty() && canvas.series("At least this large", color) {
        for (x, y) in bounds.into_iter().map(|point| pixel_of(plot, point)) {
            canvas.polygon(vec![(x - 4, y - 5), (x + 4, y - 5), (x, y - 12)], color);
        }
    }
}

fn add_tip(canvas: &mut Canvas<'_>, plot: &Plot, readings: &[PoolReading<'_>]) {
    let Some((pointer_x, _)) = canvas.pointer else { return };
    let distance = |it: &&PoolReading<'_>| (plot.x.pixel(it.number as f64) - pointer_x).abs();
    let Some(reading) = readings.iter().min_by_key(distance) else { return };
    let (pool, style) = (&reading.pool, canvas.style);
    let (x, y) = pixel_of(plot, (reading.number as i64, pool.largest_bytes.unwrap_or(0)));
    let mark = Rect { left: x - 3, top: y - 3, right: x + 4, bottom: y + 4 };
    canvas.hover_mark(plot.rect, mark, || {
        let label = if pool.largest_is_lower_bound { "Largest, at least" } else { "Largest" };
        snapshot_tip(reading, style)
            .row(label, pool.largest_bytes.map(exact_bytes))
            .row("Holes", units::count(pool.holes))
            .row("Free", pool.free_bytes.map(exact_bytes))
    });
}
