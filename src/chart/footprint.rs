//! What a process holds, as one stacked bar against its limit and its resident size.

use super::axis::{Axis, Unit};
use super::canvas::{Align, Canvas, Rect, text_width};
use super::plot::{Plot, RIGHT_MARGIN, X_LABELS};
use super::style::{Color, Swatch};
use super::tip::Tip;
use super::{Scene, Style};
use crate::base::units;
use crate::model::TagRole;
use crate::report::footprint::{Footprint, Part, PartKind};
use serde::Deserialize;

/// For the largest tags, where no other chart has them. The others share one legend entry.
const TAG_SERIES: [usize; 4] = [1, 2, 3, 6];
const SMALLER_TAGS: &str = "Smaller tags";
const HEAP_ROOM: &str = "Heap may still grow";
/// A limit or a maximum heap beyond this many bars would leave the bar too short to read.
const MOST_BARS: f64 = 4.0;
/// The labels of the limit and of the resident size have a row each.
const LABEL_ROW: i32 = 15;
const BAR_INSET: i32 = 10;

#[derive(Debug, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(inline))]
pub(crate) struct Options {}

pub(super) fn height(_scene: &Scene<'_>, _options: &Options, _style: &Style) -> i32 {
    128
}

#[inline(never)]
pub(super) fn draw(canvas: &mut Canvas<'_>, scene: &Scene<'_>, _options: &Options) {
    let bounds = canvas.bounds();
    let Some(footprint) = &scene.report.footprint else {
        return canvas.placeholder(bounds, "No NMT report goes with this run");
    };
    let parts = shown_parts(canvas, scene, footprint);
    let room_bytes = footprint.max_heap_bytes.unwrap_or(0).saturating_sub(footprint.heap_bytes);
    let shows_room = room_bytes > 0 && canvas.series(HEAP_ROOM, canvas.theme.muted);
    let room_bytes = shows_room.then_some(room_bytes);

    let stacked: f64 = parts.iter().map(|(part, _)| part.bytes as f64).sum();
    let x = Axis::up_to(Unit::Bytes, axis_end(footprint, stacked, room_bytes));
    let rect = Rect {
        left: 12,
        top: 2 * LABEL_ROW + 4,
        right: bounds.right - RIGHT_MARGIN,
        bottom: bounds.bottom - X_LABELS,
    };
    let plot = Plot::new(canvas, rect, x, Axis::new(Unit::Bare, 0.0, 1.0), true);

    let mut start = 0.0;
    for (part, color) in parts {
        let bar = stretch(&plot, start, part.bytes);
        let right = bar.right - i32::from(bar.width() > 3);
        let label = format!("{} {}", part.name, units::bytes(part.bytes as f64));
        let fits = |text: &&str| text_width(text) <= bar.width() - 10;
        let label = [&*label, &*part.name].into_iter().find(fits).unwrap_or_default();
        canvas.labelled_rect(Rect { right, ..bar }, color, label);
        canvas.hover_mark(bar, bar, || tip(footprint, &part.name, part.bytes).colored(color));
        start += part.bytes as f64;
    }
    if let Some(bytes) = room_bytes {
        let bar = stretch(&plot, start, bytes);
        canvas.outline(bar, canvas.theme.muted);
        if text_width(HEAP_ROOM) <= bar.width() - 10 {
            let end = (bar.right - 5, bar.middle_y() + 1);
            canvas.text(HEAP_ROOM, end, Align::Right, canvas.theme.muted);
        }
        canvas.hover_mark(bar, bar, || tip(footprint, HEAP_ROOM, bytes));
    }
    draw_mark(canvas, &plot, 0, "Limit", footprint.limit_bytes, canvas.theme.danger);
    draw_mark(canvas, &plot, 1, "Resident", footprint.resident_bytes, canvas.theme.text);
}

/// Fills the legend, and leaves out the parts that are switched off in it.
fn shown_parts<'a>(
    canvas: &mut Canvas<'_>,
    scene: &Scene<'_>,
    footprint: &'a Footprint,
) -> Vec<(&'a Part, Color)> {
    let (section, mut series) = (&scene.report.native, TAG_SERIES.into_iter());
    let of_tag = super::native::tag_swatches(section);
    let mut tags = scene.run.native.last().into_iter().flat_map(|it| &it.tags);
    let heap = tags.find(|tag| tag.role == TagRole::Heap).and_then(|tag| of_tag(&tag.name));
    let mut tag_swatch = |name: &str| match section.native.is_empty() {
        true => series.next().map(Swatch::Series),
        false => of_tag(name),
    };
    let heap = canvas.theme.of(heap.unwrap_or(Swatch::Series(0)));
    let mut shows_smaller = None;
    let shown = |part: &'a Part| {
        let own_color = match part.kind {
            PartKind::LiveHeap | PartKind::Heap => Some(heap),
            PartKind::FreeHeap => Some(heap.mixed(canvas.theme.background)),
            PartKind::Tag => tag_swatch(&part.name).map(|it| canvas.theme.of(it)),
            PartKind::Unlisted => None,
            PartKind::MallocFree => Some(canvas.theme.occupancy),
            PartKind::Unexplained => Some(canvas.theme.danger),
        };
        let color = own_color.unwrap_or(canvas.theme.rest);
        let is_shown = match own_color {
            Some(_) => canvas.series(&part.name, color),
            None => *shows_smaller.get_or_insert_with(|| canvas.series(SMALLER_TAGS, color)),
        };
        is_shown.then_some((part, color))
    };
    footprint.parts.iter().filter_map(shown).collect()
}

fn axis_end(footprint: &Footprint, stacked: f64, room_bytes: Option<u64>) -> f64 {
    let needed = stacked.max(footprint.resident_bytes.unwrap_or(0) as f64).max(1.0);
    let grown = room_bytes.map(|bytes| stacked + bytes as f64);
    let wanted = [footprint.limit_bytes.map(|bytes| bytes as f64), grown];
    wanted.into_iter().flatten().filter(|&end| end <= MOST_BARS * needed).fold(needed, f64::max)
}

fn stretch(plot: &Plot, start: f64, bytes: u64) -> Rect {
    let column = plot.column(plot.x.pixel(start), plot.x.pixel(start + bytes as f64));
    Rect { top: column.top + BAR_INSET, bottom: column.bottom - BAR_INSET, ..column }
}

fn tip(footprint: &Footprint, name: &str, bytes: u64) -> Tip {
    Tip::new(name)
        .row("Size", units::bytes(bytes as f64))
        .row("Bytes", units::count(bytes))
        .row("Of the limit", footprint.share_of_limit(bytes).map(units::percent))
}

/// A line across the bar, or only a label with an arrow when it lies beyond the axis.
fn draw_mark(
    canvas: &Canvas<'_>,
    plot: &Plot,
    row: i32,
    name: &str,
    bytes: Option<u64>,
    color: Color,
) {
    let Some(bytes) = bytes.map(|bytes| bytes as f64) else { return };
    let (x, y) = (plot.x.pixel(bytes), LABEL_ROW * row + 9);
    let label = format!("{name} {}", units::bytes(bytes));
    if bytes > plot.x.to {
        return canvas.text(&format!("{label} →"), (x, y), Align::Right, color);
    }
    canvas.line(vec![(x, y - 6), (x, plot.rect.bottom)], color, 1);
    // The label is backed, since the line of the row above may cross it.
    let width = text_width(&label) + 5;
    let (left, right) = if x >= width { (x - width, x - 1) } else { (x + 2, x + width) };
    canvas.rect(Rect { left, top: y - 7, right, bottom: y + 7 }, canvas.theme.background);
    canvas.text(&label, ((left + right) / 2, y), Align::Center, color);
}
