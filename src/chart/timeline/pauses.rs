//! The lane of pauses: a bar for each, as tall as it was long, in the colour of its kind.

use super::{Options, Slot, nested};
use crate::base::Nanos;
use crate::base::order::Order;
use crate::chart::axis::{Axis, Unit};
use crate::chart::canvas::{Canvas, LegendEntry, Point, Rect};
use crate::chart::plot::Plot;
use crate::chart::{Scene, Tip};
use crate::model::TrackId;
use std::ops::Range;

const PAUSES: TrackId = TrackId::Pauses;
const COLUMN_WIDTH: i32 = 2;
const LEAST_HEIGHT: i32 = 2;
/// Kinds past these are still in the tables and the filter.
const KINDS_IN_LEGEND: usize = 12;

pub(in crate::chart) fn add_kinds_to_legend(canvas: &mut Canvas<'_>, scene: &Scene<'_>) {
    let entries = scene.index.kinds.iter().take(KINDS_IN_LEGEND).map(|kind| LegendEntry {
        name: kind.name.clone(),
        color: canvas.theme.of(kind.swatch),
        shown: !scene.selection.hidden_kinds.contains(&kind.name),
        is_pause_kind: true,
        is_of_requests: false,
    });
    canvas.drawn.legend.extend(entries);
}

pub(super) fn draw(canvas: &mut Canvas<'_>, scene: &Scene<'_>, slot: &Slot<'_>, options: &Options) {
    add_kinds_to_legend(canvas, scene);
    let (pauses, rows) = (scene.run.pauses(), slot.ruler.rows(PAUSES));
    if !slot.ruler.is_timed {
        slot.remark(canvas, "By pause number: the trace has no clock");
    }
    let is_sparse = rows.len() as i32 <= slot.rect.width() / COLUMN_WIDTH;
    let singles =
        slot.ruler.rows_lasting_in(PAUSES).chain(if is_sparse { rows.clone() } else { 0..0 });
    let singles: Vec<_> = singles.filter(|&row| scene.index.shows(pauses.class(row))).collect();
    let longest = scene.index.longest_row(pauses, rows).into_iter().chain(singles.iter().copied());
    let Some(longest) = longest.map(|row| pauses.duration(row)).max() else {
        slot.plot(canvas, Axis::new(Unit::Bare, 0.0, 1.0));
        return canvas.placeholder(slot.rect, "No pauses here");
    };

    // Zoomed in, the top of the lane goes to the phases.
    let nested = nested::Layout::of(scene, slot, &singles);
    let below = Rect { top: slot.rect.top + nested.height(), ..slot.rect };
    let y = Axis::up_to(Unit::Millis, longest.millis());
    let plot = Plot::new(canvas, below, slot.x.clone(), y, slot.is_last);
    if !is_sparse {
        MaxEnvelope::of(scene, slot).draw(canvas, scene, &plot);
    }
    for &row in &singles {
        let color =
            canvas.theme.of(scene.index.kind_swatch(&scene.run.classes[pauses.class(row)].kind));
        canvas.rect(bar(scene, slot, &plot, row), color);
    }
    if let Some((from, to)) = options.durations_ms {
        let band = Rect { top: plot.y.pixel(to), bottom: plot.y.pixel(from) + 1, ..plot.rect };
        canvas.rect(band, canvas.theme.accent.faded(0.18));
    }
    if let Some((PAUSES, row)) = options.selected.filter(|&(_, row)| row < pauses.len()) {
        draw_marker(canvas, scene, slot, &plot, row);
    }
    if let Some(row) = canvas.pointer.and_then(|(x, _)| pointed_row(scene, slot, x)) {
        let (style, class) = (canvas.style, &scene.run.classes[pauses.class(row)]);
        let color = canvas.theme.of(scene.index.kind_swatch(&class.kind));
        let tip = || Tip::of_event(scene.run, PAUSES, row, style).colored(color);
        canvas.hover_mark(slot.rect, bar(scene, slot, &plot, row), tip);
    }
    nested.draw(canvas, scene, slot);
}

fn bar(scene: &Scene<'_>, slot: &Slot<'_>, plot: &Plot, row: usize) -> Rect {
    let left = plot.x.pixel(slot.ruler.start(PAUSES, row)).min(plot.rect.right - COLUMN_WIDTH);
    let right = plot.x.pixel(slot.ruler.end(PAUSES, row)).max(left + COLUMN_WIDTH);
    Rect { top: bar_top(plot, scene.run.pauses().duration(row)), ..plot.column(left, right) }
}

fn bar_top(plot: &Plot, duration: Nanos) -> i32 {
    plot.y.pixel(duration.millis()).min(plot.rect.bottom - LEAST_HEIGHT)
}

fn draw_marker(canvas: &Canvas<'_>, scene: &Scene<'_>, slot: &Slot<'_>, plot: &Plot, row: usize) {
    if slot.ruler.end(PAUSES, row) < plot.x.from || slot.ruler.start(PAUSES, row) > plot.x.to {
        return;
    }
    let bar = bar(scene, slot, plot, row);
    let (x, y) = ((bar.left + bar.right) / 2, bar.top - 2);
    canvas.outline(
        Rect { left: bar.left - 1, right: bar.right + 1, top: bar.top - 1, ..bar },
        canvas.theme.text,
    );
    canvas.polygon(vec![(x - 4, y - 6), (x + 4, y - 6), (x, y)], canvas.theme.text);
}

/// The pause under `x`, or else the longest one close to it, or else the nearest.
fn pointed_row(scene: &Scene<'_>, slot: &Slot<'_>, x: i32) -> Option<usize> {
    let (pauses, in_view) = (scene.run.pauses(), slot.ruler.rows(PAUSES));
    let first_from = |x| slot.ruler.first_from(PAUSES, slot.x.value_at(x));
    let is_under = |&row: &usize| {
        let (start, end) = (slot.ruler.start(PAUSES, row), slot.ruler.end(PAUSES, row));
        let is_wide = slot.x.exact_pixel(end) - slot.x.exact_pixel(start) > 6.0;
        is_wide && end >= slot.x.value_at(x) && scene.index.shows(pauses.class(row))
    };
    let within = |reach: i32| {
        let rows = first_from(x - reach).max(in_view.start)..first_from(x + reach).min(in_view.end);
        scene.index.longest_row(pauses, rows.start..rows.end.max(rows.start))
    };
    first_from(x)
        .checked_sub(1)
        .filter(is_under)
        .or_else(|| [4, 8, 16, 32, 64, 256, 4096].into_iter().find_map(within))
}

/// For each column of pixels, the longest pause of each colour.
pub(super) struct MaxEnvelope {
    columns: Vec<(i32, Range<usize>)>,
    /// A column's layers lie together. -1 where one has no pause.
    longest: Vec<i64>,
}

impl MaxEnvelope {
    pub fn of(scene: &Scene<'_>, slot: &Slot<'_>) -> Self {
        let (columns, layers) =
            (slot.ruler.columns(PAUSES, slot, COLUMN_WIDTH), scene.index.layers.len());
        let mut longest = vec![-1; columns.len() * layers];
        for ((_, rows), longest) in columns.iter().zip(longest.chunks_mut(layers.max(1))) {
            scene.index.longest_by_layer(scene.run.pauses(), rows.clone(), longest);
        }
        Self { columns, longest }
    }

    pub fn greatest(&self) -> Nanos {
        Nanos(self.longest.iter().copied().max().unwrap_or(0))
    }

    /// One polygon a colour, the tallest behind: far cheaper than thousands of rectangles.
    pub fn draw(&self, canvas: &Canvas<'_>, scene: &Scene<'_>, plot: &Plot) {
        let layers = &scene.index.layers;
        let of_layer =
            |layer: usize| self.longest.iter().copied().skip(layer).step_by(layers.len());
        let mut order: Vec<_> = (0..layers.len()).collect();
        order.order_by_key(|&layer| std::cmp::Reverse(of_layer(layer).max()));
        for layer in order {
            let mut outline: Vec<Point> = Vec::new();
            for ((left, _), duration) in
                self.columns.iter().zip(of_layer(layer)).filter(|(_, longest)| *longest >= 0)
            {
                let (top, right, floor) =
                    (bar_top(plot, Nanos(duration)), left + COLUMN_WIDTH, plot.rect.bottom);
                // A column that touches the last one continues its outline.
                if outline.pop_if(|foot| foot.0 == *left).is_none() {
                    outline.push((*left, floor));
                }
                if outline.pop_if(|corner| *corner == (*left, top)).is_none() {
                    outline.push((*left, top));
                }
                outline.extend([(right, top), (right, floor)]);
            }
            canvas.polygon(outline, canvas.theme.of(layers[layer]));
        }
    }
}
