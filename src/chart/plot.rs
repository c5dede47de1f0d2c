//! A pair of axes on a figure: the grid, the labels, and shapes given in data coordinates.

use super::axis::Axis;
use super::canvas::{Align, Canvas, Point, Rect, text_style};
use plotters::prelude::*;

/// Room for the labels of a vertical axis, and of a horizontal one.
pub(super) const Y_LABELS: i32 = 66;
pub(super) const X_LABELS: i32 = 24;
/// Room for half of the last label.
pub(super) const RIGHT_MARGIN: i32 = 28;

pub(super) struct Plot {
    pub rect: Rect,
    pub x: Axis,
    pub y: Axis,
}

impl Plot {
    /// A plot that fills the figure, with a caption for each axis.
    pub fn filling(canvas: &Canvas<'_>, (x, across): (Axis, &str), (y, up): (Axis, &str)) -> Self {
        let bounds = canvas.bounds();
        let rect = Rect {
            left: Y_LABELS,
            top: 26,
            right: bounds.right - RIGHT_MARGIN,
            bottom: bounds.bottom - X_LABELS - 16,
        };
        canvas.text(up, (8, 9), Align::Left, canvas.theme.muted);
        let below = ((rect.left + rect.right) / 2, bounds.bottom - 8);
        canvas.text(across, below, Align::Center, canvas.theme.muted);
        Self::new(canvas, rect, x, y, true)
    }

    /// Draws the grid in `rect`, and the labels around it.
    pub fn new(canvas: &Canvas<'_>, rect: Rect, x: Axis, y: Axis, labels_x: bool) -> Self {
        let spacing = if rect.width() > 600 { 96 } else { 68 };
        let x = x.on_clock(&canvas.style.clock).placed((rect.left, rect.right), spacing);
        let x = x.ending_before(canvas.bounds().right);
        let y = y.placed((rect.bottom, rect.top), 24);
        let plot = Self { rect, x, y };
        if canvas.pointer.is_none() {
            plot.draw_grid(canvas, labels_x);
        }
        plot
    }

    fn draw_grid(&self, canvas: &Canvas<'_>, labels_x: bool) {
        let (rect, bounds, theme) = (self.rect, canvas.bounds(), canvas.theme);
        let below = if labels_x { X_LABELS } else { 0 };
        let chart = ChartBuilder::on(&canvas.area)
            .margin_top(rect.top)
            .margin_right((bounds.right - rect.right - 1).max(0))
            .margin_bottom((bounds.bottom - rect.bottom - below - 1).max(0))
            .y_label_area_size(rect.left)
            .x_label_area_size(below)
            .build_cartesian_2d(self.x.clone(), self.y.clone());
        let Ok(mut chart) = chart else { return };
        // Neither a canvas nor a string can fail to be drawn on.
        let _ = chart
            .configure_mesh()
            .bold_line_style(theme.grid.rgb())
            .axis_style(TRANSPARENT)
            .set_all_tick_mark_size(4)
            .label_style(text_style(theme.muted, FontStyle::Normal, Align::Left))
            .draw();
        canvas.line(
            vec![(rect.left, rect.bottom), (rect.right, rect.bottom)],
            theme.muted.faded(0.55),
            1,
        );
    }

    pub fn point(&self, x: f64, y: f64) -> Point {
        (self.x.pixel(x), self.y.pixel(y))
    }

    /// The full height of the plot between two pixels.
    pub fn column(&self, left: i32, right: i32) -> Rect {
        Rect { left, right, ..self.rect }
    }

    /// A line through points in order of x, cut where it leaves the plot's sides.
    pub fn path(&self, points: &[(f64, f64)]) -> Vec<Point> {
        let mut path = Vec::with_capacity(points.len());
        for (index, &(x, y)) in points.iter().enumerate() {
            if let Some(&(last_x, last_y)) = index.checked_sub(1).map(|last| &points[last]) {
                let crossed =
                    [self.x.from, self.x.to].into_iter().filter(|&edge| last_x < edge && edge < x);
                let at =
                    |edge| self.point(edge, last_y + (y - last_y) * (edge - last_x) / (x - last_x));
                path.extend(crossed.map(at));
            }
            if (self.x.from..=self.x.to).contains(&x) {
                path.push(self.point(x, y));
            }
        }
        path.dedup();
        path
    }

    /// The polygon between a path and the bottom of the plot.
    pub fn area_under(&self, path: &[Point]) -> Vec<Point> {
        let feet = path.last().into_iter().chain(path.first()).map(|&(x, _)| (x, self.rect.bottom));
        path.iter().copied().chain(feet).collect()
    }
}
