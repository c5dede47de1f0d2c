//! Allocations by call stack, by block size and over time.

mod flame;
mod focus;
mod sizes;
mod tree;

use super::axis::{Axis, Unit};
use super::canvas::{Canvas, Rect};
use super::plot::Plot;
use super::style::Swatch;
use super::tip::{Target, Tip, exact_moment};
use super::{Scene, Style};
use crate::base::units;
use crate::model::allocations::Accuracy;
use crate::report::allocations::{AllocationReport, Measure};
pub(crate) use focus::Focus;
use serde::Deserialize;
pub(crate) use tree::FlameCache;

#[derive(Debug, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(inline))]
#[serde(rename_all = "snake_case")]
pub(crate) enum Options {
    Flame(FlameOptions),
    Sizes(sizes::Quantity),
    Live {},
}

#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub(crate) struct FlameOptions {
    measure: Measure,
    /// The stack that fills the width: its number, where 0 is the whole tree, or a `Focus::key`.
    zoom: String,
    search: String,
}

impl Measure {
    fn unit(self) -> Unit {
        if self.is_count() { Unit::Count } else { Unit::Bytes }
    }

    fn label(self) -> &'static str {
        match self {
            Self::LiveBytes | Self::LiveCount => "Live",
            Self::GrownBytes => "Growth",
            Self::TemporaryCount => "Temporary",
            Self::PeakBytes => "At the peak",
            Self::TotalBytes | Self::TotalCount => "Ever allocated",
            Self::LiveWasteBytes => "Live waste",
            Self::TotalWasteBytes => "Total waste",
        }
    }

    /// Exact where the trace is, and marked as an estimate or a bound where it is not.
    fn text(self, value: u64, accuracy: Option<Accuracy>) -> String {
        match (self.is_count(), accuracy) {
            (true, Some(Accuracy::LowerBound)) => {
                format!("at least {}", units::counted(value, "block"))
            }
            (true, Some(Accuracy::Sampled)) => format!("≈ {}", units::counted(value, "block")),
            (true, _) => units::counted(value, "block"),
            (_, None) => super::native::exact_bytes(value),
            (_, Some(Accuracy::LowerBound)) => format!("at least {}", units::bytes(value as f64)),
            (_, Some(_)) => format!("≈ {}", units::bytes(value as f64)),
        }
    }
}

pub(super) fn height(scene: &Scene<'_>, options: &Options, style: &Style) -> i32 {
    match options {
        Options::Flame(options) => flame::height(scene, options, style),
        Options::Sizes(_) | Options::Live {} => 240,
    }
}

#[inline(never)]
pub(super) fn draw(canvas: &mut Canvas<'_>, scene: &Scene<'_>, options: &Options) {
    let Some(report) = &scene.report.allocations.allocations else { return };
    match options {
        Options::Flame(options) => flame::draw(canvas, scene, options),
        Options::Sizes(quantity) => sizes::draw(canvas, &report.sizes, *quantity),
        Options::Live {} => draw_live(canvas, report),
    }
}

fn draw_live(canvas: &mut Canvas<'_>, report: &AllocationReport) {
    let points: Vec<_> =
        report.live_over_time.iter().map(|it| (it.at_ms, it.live_bytes as f64)).collect();
    let (Some(first), Some(last)) = (points.first(), points.last()) else {
        return canvas.placeholder(canvas.bounds(), "Nothing was allocated in this range");
    };
    let (style, color) = (canvas.style, canvas.theme.of(Swatch::Series(0)));
    let x = Axis::new(Unit::Moment(style.local_zero_ms), first.0, last.0);
    let y = Axis::up_to(Unit::Bytes, points.iter().map(|point| point.1).fold(1.0, f64::max));
    let plot = Plot::filling(canvas, (x, "Time"), (y, "Live"));
    if !canvas.series("Live bytes", color) {
        return;
    }
    let path = plot.path(&points);
    canvas.polygon(plot.area_under(&path), color.faded(0.18));
    if let [only] = path[..] {
        canvas.dot(only, 3, color);
    }
    canvas.line(path, color, 2);

    let Some((pointer_x, _)) = canvas.pointer else { return };
    let nearest = report
        .live_over_time
        .iter()
        .enumerate()
        .min_by_key(|(_, it)| plot.x.pixel(it.at_ms).abs_diff(pointer_x));
    let Some((index, point)) = nearest else { return };
    let (x, y) = plot.point(point.at_ms, point.live_bytes as f64);
    let mark = Rect { left: x - 2, top: y - 2, right: x + 2, bottom: y + 2 };
    canvas.hover_mark(plot.rect, mark, || {
        Tip { moment_ms: Some(point.at_ms), ..Tip::new(exact_moment(point.at_ms, style)) }
            .row("Live", Measure::LiveBytes.text(point.live_bytes, report.accuracy))
            .selecting(Target::Item(index))
    });
}
