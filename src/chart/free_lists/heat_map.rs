//! How many holes each bucket had, snapshot by snapshot.

use super::{PICKED, holes_in, label_size, snapshot_plot, snapshot_tip, span_of};
use crate::base::units;
use crate::chart::axis::{Axis, Unit};
use crate::chart::canvas::{Align, Canvas, Rect, text_width};
use crate::chart::plot::Plot;
use crate::chart::style::{Color, Swatch, Theme};
use crate::model::free_lists::{BUCKETS, bucket_floor_bytes};
use crate::report::free_lists::bucket_title;
use crate::report::free_lists::readings::PoolReading;

const LEAST_COLUMN_WIDTH: i32 = 3;
const LEAST_ROWS: usize = 4;

pub(super) fn draw(
    canvas: &mut Canvas<'_>,
    readings: &[PoolReading<'_>],
    picked: &[PoolReading<'_>],
) {
    let is_filled = |&bucket: &usize| readings.iter().any(|it| it.pool.buckets[bucket] > 0);
    let Some(highest) = (0..BUCKETS).rfind(is_filled) else {
        return canvas.placeholder(canvas.bounds(), "No holes");
    };
    let rows = (highest + 1).max(LEAST_ROWS);
    let y = Axis::new(Unit::Bare, 0.0, rows as f64);
    let plot = snapshot_plot(canvas, readings, (y, "Size of a hole"));
    let stride = if plot.rect.height() / rows as i32 >= 16 { 1 } else { 2 };
    for bucket in (stride - 1..=rows.min(BUCKETS - 1)).step_by(stride) {
        label_size(canvas, &plot, bucket as f64, bucket_floor_bytes(bucket) as f64);
    }

    let most = readings.iter().flat_map(|reading| reading.pool.buckets).fold(2, u64::max);
    let most_columns = (plot.rect.width() / LEAST_COLUMN_WIDTH).max(1) as usize;
    let per_column = ((plot.x.to - plot.x.from) as usize).div_ceil(most_columns).max(1);
    for group in readings.chunk_by(|a, b| a.number / per_column == b.number / per_column) {
        (0..rows).for_each(|bucket| draw_cell(canvas, &plot, group, bucket, most));
    }
    let Rect { left, top, right, bottom } = column_of(&plot, picked);
    let frame = vec![(left, bottom), (left, top), (right, top), (right, bottom), (left, bottom)];
    canvas.line(frame, canvas.theme.of(PICKED), 2);
    let is_estimate = readings.iter().any(|reading| reading.pool.buckets_are_estimates);
    draw_key(canvas, &plot, most, if is_estimate { "≈ Holes" } else { "Holes" });
}

fn column_of(plot: &Plot, readings: &[PoolReading<'_>]) -> Rect {
    let (from, to) = span_of(readings);
    let left = plot.x.pixel(from);
    plot.column(left, plot.x.pixel(to).max(left + LEAST_COLUMN_WIDTH))
}

/// Of several snapshots, it shows the one with the most holes of this size.
fn draw_cell(
    canvas: &mut Canvas<'_>,
    plot: &Plot,
    group: &[PoolReading<'_>],
    bucket: usize,
    most: u64,
) {
    let Some(reading) = group.iter().max_by_key(|it| it.pool.buckets[bucket]) else { return };
    let (top, bottom) = (plot.y.pixel(bucket as f64 + 1.0), plot.y.pixel(bucket as f64));
    let cell = Rect { top, bottom, ..column_of(plot, group) };
    let count = reading.pool.buckets[bucket];
    if count > 0 {
        let gap = i32::from(cell.width() >= 8);
        let color = shade(canvas.theme, (count as f64).ln() / (most as f64).ln());
        canvas.rect(Rect { top: top + 1, right: cell.right - gap, ..cell }, color);
    }
    let style = canvas.style;
    canvas.hover_mark(cell, cell, || {
        let among = (group.len() > 1).then(|| units::counted(group.len() as u64, "snapshot"));
        snapshot_tip(reading, style)
            .row("Size", bucket_title(bucket))
            .row("Holes", holes_in(&reading.pool, bucket))
            .row("The most among", among)
    });
}

/// From faint to strong as `share` goes from 0 to 1, on a light or a dark background.
fn shade(theme: &Theme, share: f64) -> Color {
    let base = theme.of(Swatch::Series(0));
    match share < 0.6 {
        true => mixed(theme.background, base, 0.25 + 0.75 * share / 0.6),
        false => mixed(base, theme.text, 0.7 * (share - 0.6) / 0.4),
    }
}

fn mixed(from: Color, to: Color, share: f64) -> Color {
    let (from, to) = (from.0.to_be_bytes(), to.0.to_be_bytes());
    let channel = |at: usize| f64::from(from[at]) * (1.0 - share) + f64::from(to[at]) * share;
    Color(u32::from_be_bytes(std::array::from_fn(|at| channel(at).round() as u8)))
}

fn draw_key(canvas: &Canvas<'_>, plot: &Plot, most: u64, title: &str) {
    const STEPS: i32 = 12;
    let step_width = if plot.rect.width() > 400 { 8 } else { 4 };
    let (label, muted) = (units::count(most), canvas.theme.muted);
    let start = plot.rect.right - text_width(&label) - 4 - STEPS * step_width;
    for step in 0..STEPS {
        let left = start + step * step_width;
        let color = shade(canvas.theme, f64::from(step) / f64::from(STEPS - 1));
        canvas.rect(Rect { left, right: left + step_width, top: 4, bottom: 14 }, color);
    }
    canvas.text(&format!("{title}, log scale:  1"), (start - 4, 9), Align::Right, muted);
    canvas.text(&label, (start + STEPS * step_width + 4, 9), Align::Left, muted);
}
