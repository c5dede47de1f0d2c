//! Holes by size: before against after a collection, or a snapshot against the one before it.

use super::{AFTER, BEFORE, holes_in, size_label};
use crate::base::units;
use crate::chart::axis::{Axis, Unit};
use crate::chart::canvas::{Align, Canvas, Rect, text_width};
use crate::chart::plot::Plot;
use crate::chart::style::Swatch;
use crate::chart::tip::Tip;
use crate::model::free_lists::{BUCKETS, bucket_floor_bytes};
use crate::report::free_lists::readings::PoolReading;
use crate::report::free_lists::{PoolReport, bucket_title};

/// Where the log scale starts, so that a single hole has a bar.
const FLOOR: f64 = 0.6;
const LEAST_LABELLED_WIDTH: i32 = 20;

type Series<'a> = ((&'static str, Swatch), &'a PoolReport);

pub(super) fn draw(
    canvas: &mut Canvas<'_>,
    picked: &[PoolReading<'_>],
    earlier: Option<&PoolReading<'_>>,
) {
    let mut series = series_of(picked, earlier);
    let is_estimate = series.iter().any(|(_, pool)| pool.buckets_are_estimates);
    let has_holes = series.iter().any(|(_, pool)| pool.holes > 0);
    series.retain(|&((name, swatch), _)| canvas.series(name, canvas.theme.of(swatch)));
    if !has_holes {
        return canvas.placeholder(canvas.bounds(), "No holes");
    }
    let most = series.iter().flat_map(|(_, pool)| pool.buckets).fold(4, u64::max);
    let x = Axis::new(Unit::Bare, 0.0, BUCKETS as f64);
    let y = Axis::log(Unit::Count, FLOOR, most as f64 * 1.5);
    let up = if is_estimate { "Holes, estimated, log scale" } else { "Holes, log scale" };
    let plot = Plot::filling(canvas, (x, "Size of a hole"), (y, up));
    label_edges(canvas, &plot);
    (0..BUCKETS).for_each(|bucket| draw_bucket(canvas, &plot, &series, bucket));
}

fn series_of<'a>(
    picked: &'a [PoolReading<'_>],
    earlier: Option<&'a PoolReading<'_>>,
) -> Vec<Series<'a>> {
    match (picked, earlier) {
        ([start, end], _) => vec![(BEFORE, &start.pool), (AFTER, &end.pool)],
        ([this], Some(earlier)) if this.number.checked_sub(earlier.number) == Some(1) => vec![
            (("The snapshot before", Swatch::Rest), &earlier.pool),
            (("This snapshot", AFTER.1), &this.pool),
        ],
        _ => picked.iter().map(|this| (("Holes", AFTER.1), &this.pool)).collect(),
    }
}

fn label_edges(canvas: &Canvas<'_>, plot: &Plot) {
    let fits = |&stride: &i32| stride * plot.rect.width() / BUCKETS as i32 >= 50;
    let stride = [1, 2].into_iter().find(fits).unwrap_or(5);
    for bucket in (usize::from(stride > 1)..BUCKETS).step_by(stride as usize) {
        let (x, bottom) = (plot.x.pixel(bucket as f64), plot.rect.bottom);
        canvas.line(vec![(x, bottom), (x, bottom + 4)], canvas.theme.muted.faded(0.55), 1);
        let label = size_label(bucket_floor_bytes(bucket) as f64);
        canvas.text(&label, (x, bottom + 14), Align::Center, canvas.theme.muted);
    }
}

/// The most exact form of the count that fits above a bar.
fn bar_label(count: u64, width: i32) -> Option<String> {
    let (scale, suffix) = if count < 1_000_000 { (1e3, "k") } else { (1e6, "M") };
    let short = |decimals: usize| format!("{:.decimals$}{suffix}", count as f64 / scale);
    let forms = [units::count(count), short(1), short(0)];
    let mut forms = forms.into_iter().take(if count < 1000 { 1 } else { 3 });
    forms.find(|form| width >= LEAST_LABELLED_WIDTH && text_width(form) < width)
}

fn draw_bucket(canvas: &mut Canvas<'_>, plot: &Plot, series: &[Series<'_>], bucket: usize) {
    let column = plot.column(plot.x.pixel(bucket as f64), plot.x.pixel(bucket as f64 + 1.0));
    let gap = (column.width() / 12).max(1);
    let width = (column.width() - 2 * gap) / series.len().max(1) as i32;
    for (index, &((_, swatch), pool)) in (0..).zip(series) {
        let count = pool.buckets[bucket];
        if count == 0 {
            continue;
        }
        let (left, top) = (column.left + gap + index * width, plot.y.pixel(count as f64));
        canvas.rect(Rect { left, right: left + width, top, ..column }, canvas.theme.of(swatch));
        if let Some(label) = bar_label(count, width) {
            canvas.text(&label, (left + width / 2, top - 7), Align::Center, canvas.theme.muted);
        }
    }
    canvas.hover(column, || {
        let tip = Tip::new(format!("Holes of {}", bucket_title(bucket)));
        series.iter().fold(tip, |tip, ((name, _), pool)| tip.row(name, holes_in(pool, bucket)))
    });
}
