//! Named horizontal bars, each with its value beside it.

use super::axis::{Axis, Unit};
use super::canvas::{Align, Canvas, Rect, fitted, text_width};
use super::plot::{Plot, X_LABELS};
use super::style::Color;
use super::tip::Tip;

const ROW_HEIGHT: i32 = 22;
/// Room for a bar's value.
const VALUE_WIDTH: i32 = 72;

pub(super) struct Bar<'a> {
    pub name: &'a str,
    /// May be negative.
    pub value: f64,
    pub label: String,
    pub color: Color,
}

pub(super) fn height(bars: usize) -> i32 {
    bars.max(2) as i32 * ROW_HEIGHT + X_LABELS + 6
}

/// From the top down. `tip` is given the position of the bar under the pointer.
pub(super) fn draw(
    canvas: &mut Canvas<'_>,
    unit: Unit,
    bars: &[Bar<'_>],
    tip: &dyn Fn(usize) -> Tip,
) {
    let bounds = canvas.bounds();
    let widest = bars.iter().map(|bar| text_width(bar.name)).max().unwrap_or(0);
    let left = widest.min(bounds.width() / 3) + 16;
    let rect =
        Rect { left, top: 4, right: bounds.right - VALUE_WIDTH, bottom: bounds.bottom - X_LABELS };
    let (from, to) =
        bars.iter().fold((0.0, 0.0), |(from, to), bar| (bar.value.min(from), bar.value.max(to)));
    let plot =
        Plot::new(canvas, rect, Axis::new(unit, from, to), Axis::new(Unit::Bare, 0.0, 1.0), true);
    for (position, bar) in bars.iter().enumerate() {
        let top = rect.top + position as i32 * ROW_HEIGHT;
        let row = Rect { top, bottom: top + ROW_HEIGHT, ..bounds };
        let (start, end) = (plot.x.pixel(bar.value.min(0.0)), plot.x.pixel(bar.value.max(0.0)));
        let mark =
            Rect { left: start, right: end.max(start + 1), top: top + 4, bottom: row.bottom - 4 };
        let (y, name) = (row.middle_y() + 1, fitted(bar.name, left - 16).unwrap_or_default());
        canvas.rect(mark, bar.color);
        canvas.text(&name, (left - 8, y), Align::Right, canvas.theme.text);
        canvas.text(&bar.label, (mark.right + 6, y), Align::Left, canvas.theme.muted);
        canvas.hover_mark(row, mark, || tip(position).colored(bar.color));
    }
}
