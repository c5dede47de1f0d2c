//! The holes of a pool: by size, by size over snapshots, and the largest. All is drawn from the report.

mod heat_map;
mod histogram;
mod trend;

use super::axis::{Axis, Unit};
use super::canvas::{Align, Canvas};
use super::plot::Plot;
use super::style::Swatch;
use super::tip::{Target, Tip, exact_moment};
use super::{Scene, Style};
use crate::base::units;
use crate::report::free_lists::PoolReport;
use crate::report::free_lists::readings::{PoolKey, PoolReading, picked};
use serde::Deserialize;

const BEFORE: (&str, Swatch) = ("Before the collection", Swatch::Series(1));
const AFTER: (&str, Swatch) = ("After the collection", Swatch::Series(0));
/// Marks the picked snapshot. It stands out from every shade of the heat map.
const PICKED: Swatch = Swatch::Series(3);

#[derive(Debug, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(inline))]
pub(crate) struct Options {
    kind: Kind,
    /// Absent for all pools together.
    pool: Option<PoolKey>,
    /// The number of the picked snapshot.
    snapshot: Option<usize>,
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(inline))]
#[serde(rename_all = "snake_case")]
enum Kind {
    Histogram,
    HeatMap,
    Trend,
}

pub(super) fn height(_scene: &Scene<'_>, options: &Options, _style: &Style) -> i32 {
    match options.kind {
        Kind::Histogram => 240,
        // Taller by the legend of the trend, which stands beside it.
        Kind::HeatMap => 314,
        Kind::Trend => 290,
    }
}

#[inline(never)]
pub(super) fn draw(canvas: &mut Canvas<'_>, scene: &Scene<'_>, options: &Options) {
    let readings = scene.report.free_lists.readings(options.pool.as_ref());
    let Some((earlier, picked)) = picked(&readings, options.snapshot) else {
        return canvas.placeholder(canvas.bounds(), "No snapshot is selected");
    };
    match options.kind {
        Kind::Histogram => histogram::draw(canvas, picked, earlier),
        Kind::HeatMap => heat_map::draw(canvas, &readings, picked),
        Kind::Trend => trend::draw(canvas, &readings, picked),
    }
}

/// A plot with a column for each snapshot. The caller labels `y`.
fn snapshot_plot(canvas: &Canvas<'_>, readings: &[PoolReading<'_>], (y, up): (Axis, &str)) -> Plot {
    let (from, to) = span_of(readings);
    Plot::filling(canvas, (Axis::new(Unit::Count, from, to), "Snapshot"), (y, up))
}

/// The outer edges of the readings' columns.
fn span_of(readings: &[PoolReading<'_>]) -> (f64, f64) {
    let place = |reading: Option<&PoolReading<'_>>| reading.map_or(0.0, |it| it.number as f64);
    (place(readings.first()) - 0.5, place(readings.last()) + 0.5)
}

/// Labels a height on an axis that doubles, for which round decimal ticks would not do.
fn label_size(canvas: &Canvas<'_>, plot: &Plot, y: f64, bytes: f64) {
    let at = (plot.rect.left - 8, plot.y.pixel(y));
    canvas.text(&size_label(bytes), at, Align::Right, canvas.theme.muted);
}

fn size_label(bytes: f64) -> String {
    if bytes == 0.0 { "0".to_owned() } else { units::bytes(bytes) }
}

fn holes_in(pool: &PoolReport, bucket: usize) -> String {
    let about = if pool.buckets_are_estimates { "≈ " } else { "" };
    format!("{about}{}", units::count(pool.buckets[bucket]))
}

fn snapshot_tip(reading: &PoolReading<'_>, style: &Style) -> Tip {
    let title = format!("Snapshot {}", units::count(reading.number as u64));
    Tip { moment_ms: reading.time_ms, ..Tip::new(title) }
        .row("Reason", reading.reason.map(str::to_owned))
        .row("Time", reading.time_ms.map(|ms| exact_moment(ms, style)))
        .selecting(Target::Item(reading.number))
}
