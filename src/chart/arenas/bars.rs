//! A row for each arena name: what it took, above what was asked of it.

use crate::base::units;
use crate::chart::axis::{Axis, Unit};
use crate::chart::canvas::{Align, Canvas, Rect, fitted, text_width};
use crate::chart::plot::{Plot, X_LABELS};
use crate::chart::style::{Color, Swatch};
use crate::chart::tip::{Target, Tip};
use crate::report::arenas::ranking::Sizes;

pub(super) const MARGIN: i32 = 8;
const ROW_HEIGHT: i32 = 28;
const BAR_HEIGHT: i32 = 9;
/// Room for the figure at the end of the longest bar.
const VALUE_WIDTH: i32 = 62;

pub(super) fn height(rows: usize) -> i32 {
    rows.max(1) as i32 * ROW_HEIGHT + X_LABELS + 4
}

/// What several lists share, so that they can be compared. A series without a colour is not drawn.
pub(super) struct Bars<'a> {
    size_title: &'a str,
    allocated: Option<Color>,
    requested: Option<Color>,
    reused: Option<Color>,
    padding: Option<Color>,
    longest_bytes: f64,
    name_width: i32,
}

impl<'a> Bars<'a> {
    /// Fills the legend with the series that any of the arenas has.
    pub fn new(canvas: &mut Canvas<'_>, lists: &[&[Sizes]], size_title: &'a str) -> Self {
        let arenas = || lists.iter().copied().flatten();
        let mut series = |name, slot, bytes: fn(&Sizes) -> Option<u64>| {
            let color = canvas.theme.of(Swatch::Series(slot));
            let exists = arenas().any(|arena| bytes(arena) > Some(0));
            (exists && canvas.series(name, color)).then_some(color)
        };
        let mut bars = Self {
            size_title,
            allocated: series(size_title, 0, |arena| arena.allocated_bytes),
            requested: series("Requested", 4, |arena| arena.request_bytes),
            reused: series("Reused", 2, |arena| arena.reuse_bytes),
            padding: series("Padding", 1, |arena| arena.alignment_bytes),
            longest_bytes: 0.0,
            name_width: arenas().map(|arena| text_width(&arena.name)).max().unwrap_or(0),
        };
        bars.longest_bytes = arenas().map(|arena| bars.length(arena)).fold(1.0, f64::max);
        bars
    }

    /// A click on any row selects `item`.
    pub fn draw(
        &self,
        canvas: &mut Canvas<'_>,
        region: Rect,
        arenas: &[Sizes],
        item: Option<usize>,
    ) {
        if arenas.is_empty() {
            return canvas.placeholder(region, "No arenas");
        }
        let name_width = self.name_width.min(region.width() * 36 / 100);
        let rect = Rect {
            left: region.left + name_width + 2 * MARGIN,
            right: region.right - VALUE_WIDTH,
            top: region.top,
            bottom: region.bottom - X_LABELS - 4,
        };
        let x = Axis::new(Unit::Bytes, 0.0, self.longest_bytes);
        let plot = Plot::new(canvas, rect, x, Axis::new(Unit::Bare, 0.0, 1.0), true);
        for (index, arena) in (0..).zip(arenas) {
            let top = rect.top + index * ROW_HEIGHT;
            let row = Rect { top, bottom: top + ROW_HEIGHT, ..region };
            let name = fitted(&arena.name, name_width).unwrap_or_default();
            canvas.text(&name, (row.left + MARGIN, row.middle_y()), Align::Left, canvas.theme.text);
            self.draw_row(canvas, &plot, row.middle_y(), arena);
            canvas.hover(row, || Tip {
                target: item.map(Target::Item),
                ..tip(arena, self.size_title)
            });
        }
    }

    /// The ends of the parts of the lower bar. Reuse lies over the start of what was requested.
    fn asked_parts(&self, arena: &Sizes) -> [(Option<Color>, f64, f64); 3] {
        let requested = shown(self.requested, arena.request_bytes);
        let reused = shown(self.reused, arena.reuse_bytes);
        let before_padding = if self.requested.is_some() { requested } else { reused };
        let padded = before_padding + shown(self.padding, arena.alignment_bytes);
        [
            (self.requested, 0.0, requested),
            (self.reused, 0.0, reused.min(before_padding)),
            (self.padding, before_padding, padded),
        ]
    }

    fn length(&self, arena: &Sizes) -> f64 {
        let ends = self.asked_parts(arena).map(|part| part.2);
        ends.into_iter().fold(shown(self.allocated, arena.allocated_bytes), f64::max)
    }

    fn draw_row(&self, canvas: &Canvas<'_>, plot: &Plot, middle: i32, arena: &Sizes) {
        let bar = |(color, from, to): (Option<Color>, f64, f64), top: i32, height: i32| {
            let Some(color) = color.filter(|_| to > from) else { return };
            let left = plot.x.pixel(from);
            let right = plot.x.pixel(to).max(left + i32::from(from == 0.0));
            canvas.rect(Rect { left, right, top, bottom: top + height }, color);
        };
        let allocated = (self.allocated, 0.0, shown(self.allocated, arena.allocated_bytes));
        if self.requested.or(self.reused).or(self.padding).is_some() {
            bar(allocated, middle - BAR_HEIGHT, BAR_HEIGHT);
            self.asked_parts(arena).into_iter().for_each(|part| bar(part, middle + 1, BAR_HEIGHT));
        } else {
            bar(allocated, middle - 7, 14);
        }
        let labelled = self.allocated.and(arena.allocated_bytes);
        if let Some(bytes) = labelled.or(self.requested.and(arena.request_bytes)) {
            let at = (plot.x.pixel(self.length(arena)) + 6, middle);
            canvas.text(&units::bytes(bytes as f64), at, Align::Left, canvas.theme.muted);
        }
    }
}

fn shown(series: Option<Color>, bytes: Option<u64>) -> f64 {
    series.and(bytes).unwrap_or(0) as f64
}

fn tip(arena: &Sizes, size_title: &str) -> Tip {
    Tip::new(&arena.name)
        .row("Count", (arena.count != 1).then(|| units::count(arena.count)))
        .row(size_title, arena.allocated_bytes.map(exact_bytes))
        .row("Requested", arena.request_bytes.map(exact_bytes))
        .row("Reused", arena.reuse_bytes.map(exact_bytes))
        .row("Padding", arena.alignment_bytes.map(exact_bytes))
        .row("Wasted", arena.waste_bytes.map(exact_bytes))
}

/// `1.5 KiB (1,536 B)`.
pub(in crate::chart) fn exact_bytes(bytes: u64) -> String {
    let rounded = units::bytes(bytes as f64);
    if bytes < 1024 { rounded } else { format!("{rounded} ({} B)", units::count(bytes)) }
}
