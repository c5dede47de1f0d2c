//! The histogram of block sizes: what is still live, under what was freed.

use super::Measure;
use crate::base::units;
use crate::chart::axis::{Axis, Unit};
use crate::chart::canvas::{Align, Canvas, Rect};
use crate::chart::plot::Plot;
use crate::chart::style::Swatch;
use crate::chart::tip::Tip;
use crate::report::allocations::SizeReport;
use serde::Deserialize;

/// Room for a label such as `512 KiB`.
const LABEL_WIDTH: i32 = 52;
/// One block among millions must still show.
const LEAST_HEIGHT: i32 = 2;

#[derive(Clone, Copy, Debug, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub(crate) enum Quantity {
    Blocks,
    Bytes,
    Waste,
}

pub(super) fn draw(canvas: &mut Canvas<'_>, sizes: &[SizeReport], quantity: Quantity) {
    let (caption, live, total) = match quantity {
        Quantity::Blocks => ("Blocks", Measure::LiveCount, Measure::TotalCount),
        Quantity::Bytes => ("Bytes", Measure::LiveBytes, Measure::TotalBytes),
        Quantity::Waste => ("Waste", Measure::LiveWasteBytes, Measure::TotalWasteBytes),
    };
    let colors = [0, 4].map(|slot| canvas.theme.of(Swatch::Series(slot)));
    let shown = [canvas.series("Live", colors[0]), canvas.series("Freed", colors[1])];
    let parts = |size: &SizeReport| {
        let [live, total] = [live, total].map(|it| it.of(&size.figures).unwrap_or(0));
        let parts = [live, total.saturating_sub(live)];
        [0, 1].map(|part| if shown[part] { parts[part] as f64 } else { 0.0 })
    };
    let tallest = sizes.iter().map(|size| parts(size).iter().sum()).fold(1.0, f64::max);
    let x = Axis::new(Unit::Bare, 0.0, sizes.len() as f64);
    let y = Axis::up_to(live.unit(), tallest);
    let plot = Plot::filling(canvas, (x, "Block size, log scale"), (y, caption));
    let mut free_from = 0;
    for (index, size) in sizes.iter().enumerate() {
        let column = plot.column(plot.x.pixel(index as f64), plot.x.pixel(index as f64 + 1.0));
        if column.left >= free_from {
            let label = units::bytes(size.from_bytes as f64);
            canvas.text(
                &label,
                (column.left, column.bottom + 13),
                Align::Center,
                canvas.theme.muted,
            );
            free_from = column.left + LABEL_WIDTH;
        }
        let mut mark = Rect { left: column.left + 1, top: column.bottom, ..column };
        let mut below = 0.0;
        for (part, color) in parts(size).into_iter().zip(colors).filter(|(part, _)| *part > 0.0) {
            below += part;
            let top = plot.y.pixel(below).min(mark.top - LEAST_HEIGHT);
            canvas.rect(Rect { top, bottom: mark.top, ..mark }, color);
            mark.top = top;
        }
        canvas.hover_mark(column, mark, || tip(size, [live, total]));
    }
}

fn tip(size: &SizeReport, measures: [Measure; 2]) -> Tip {
    let (from, figures) = (size.from_bytes as f64, size.figures);
    let title = match size.from_bytes {
        0 => "Blocks of no size".to_owned(),
        _ => format!("From {} to under {}", units::bytes(from), units::bytes(2.0 * from)),
    };
    measures.into_iter().fold(Tip::new(title), |tip, measure| {
        tip.row(measure.label(), measure.of(&figures).map(|value| measure.text(value, None)))
    })
}
