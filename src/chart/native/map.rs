//! The map of each memory file: its committed ranges by offset, and the gaps between them.
//!
//! Each column of pixels is filled as high as its offsets are committed, so ranges and gaps that
//! are narrower than a pixel still show. A draw passes once over the ranges, and a hit test only
//! over those under the pointer.

use super::{COLORS, Layers, Palette, exact_bytes, stack_lines, swatch, tip_text};
use crate::analysis::View;
use crate::base::units;
use crate::chart::Scene;
use crate::chart::axis::{Axis, Unit};
use crate::chart::canvas::{Align, Canvas, Rect, fitted};
use crate::chart::plot::{Plot, RIGHT_MARGIN, X_LABELS};
use crate::chart::tip::{Target, Tip};
use crate::model::native::{FileRange, MemoryFile, NativeDetail, NativeSnapshot};
use serde::Deserialize;
use std::ops::Range;

/// `www/sections/native/files.js` says so when there are more.
const MOST_FILES: usize = 16;
const HEADING_HEIGHT: i32 = 22;
const STRIP_HEIGHT: i32 = 44;
const FILE_HEIGHT: i32 = HEADING_HEIGHT + STRIP_HEIGHT + X_LABELS + 12;
/// A click picks one of this many places along a strip, and magnifies around it.
const PLACES: usize = 1024;
const MAGNIFICATION: u64 = 8;
const WIDE_RANGE_PIXELS: u64 = 5;

#[derive(Debug, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(inline))]
pub(crate) struct Options {
    snapshot: usize,
    first_file: usize,
    /// The items that were clicked, in order: each a file's index times `PLACES`, plus a place.
    zoom: Vec<usize>,
}

/// The report's snapshot in the model, which a shared report may have come without.
fn snapshot_of<'a>(scene: &Scene<'a>, index: usize) -> Option<&'a NativeSnapshot> {
    let (view, listed) =
        (View::new(scene.run, scene.selection), scene.report.native.native.get(index)?);
    let snapshot = scene.run.native.iter().filter(|snapshot| view.holds(snapshot.at)).nth(index)?;
    (snapshot.files == listed.files).then_some(snapshot)
}

pub(super) fn height(scene: &Scene<'_>, options: &Options) -> i32 {
    let files = snapshot_of(scene, options.snapshot).map_or(0, |snapshot| snapshot.maps().count());
    files.saturating_sub(options.first_file).clamp(1, MOST_FILES) as i32 * FILE_HEIGHT
}

pub(super) fn draw(
    canvas: &mut Canvas<'_>,
    scene: &Scene<'_>,
    palette: &Palette<'_>,
    options: &Options,
) {
    let snapshot = snapshot_of(scene, options.snapshot).filter(|it| it.maps().next().is_some());
    let Some((snapshot, detail)) = snapshot.and_then(|it| Some((it, it.detail.as_ref()?))) else {
        let listed = scene.report.native.native.get(options.snapshot);
        let why = match listed.is_some_and(|snapshot| !snapshot.files.is_empty()) {
            true => "The map was not kept: see the table for its sums",
            false => "This snapshot has no memory file",
        };
        return canvas.placeholder(canvas.bounds(), why);
    };
    let maps = || snapshot.maps().enumerate().skip(options.first_file).take(MOST_FILES);
    let mut is_used = vec![false; detail.tag_names.len()];
    if canvas.pointer.is_none() {
        for range in maps().flat_map(|(_, (_, ranges))| ranges) {
            is_used.get_mut(range.tag as usize).into_iter().for_each(|used| *used = true);
        }
    }
    let used = detail.tag_names.iter().zip(is_used).filter(|(_, is_used)| *is_used);
    let shown = palette.add_legend(canvas, &mut used.map(|(name, _)| name.as_str()));
    let layer_of: Vec<_> = detail.tag_names.iter().map(|name| palette.layer(name)).collect();
    for ((index, (file, ranges)), row) in maps().zip(0..) {
        let clicks = options.zoom.iter().filter(|&item| item / PLACES == index);
        let offsets =
            clicks.fold(extent(ranges), |offsets, item| magnified(offsets, item % PLACES));
        let top = row * FILE_HEIGHT + HEADING_HEIGHT;
        let right = canvas.bounds().right - RIGHT_MARGIN;
        let rect = Rect { left: 8, top, right, bottom: top + STRIP_HEIGHT };
        let strip = Strip { rect, offsets, ranges, detail, layer_of: &layer_of };
        match canvas.pointer {
            Some((x, _)) => canvas.hover(rect, || strip.tip(x, index)),
            None => strip.draw(canvas, file, shown),
        }
    }
}

/// From offset 0, unless the offsets are addresses far from it.
fn extent(ranges: &[FileRange]) -> Range<u64> {
    let (Some(first), Some(last)) = (ranges.first(), ranges.last()) else { return 0..1 };
    let start = if first.start > last.end / 2 { first.start.min(last.end) } else { 0 };
    start..last.end
}

fn magnified(offsets: Range<u64>, place: usize) -> Range<u64> {
    let length = offsets.end - offsets.start;
    let narrowed = (length / MAGNIFICATION).max(length.min(64));
    let middle = (u128::from(length) * (2 * place as u128 + 1) / (2 * PLACES as u128)) as u64;
    let start = offsets.start + middle.saturating_sub(narrowed / 2).min(length - narrowed);
    start..start + narrowed
}

struct Strip<'a> {
    rect: Rect,
    offsets: Range<u64>,
    ranges: &'a [FileRange],
    detail: &'a NativeDetail,
    /// By the index of a tag.
    layer_of: &'a [usize],
}

impl Strip<'_> {
    fn length(&self) -> u64 {
        self.offsets.end - self.offsets.start
    }

    fn layer(&self, range: &FileRange) -> usize {
        self.layer_of.get(range.tag as usize).copied().unwrap_or(COLORS)
    }

    /// The offsets of a column of pixels: at least one.
    fn offsets_at(&self, x: i32) -> Range<u64> {
        let (length, width) = (u128::from(self.length()), self.rect.width().max(1) as u128);
        let edge =
            |x: i32| self.offsets.start + (length * (x - self.rect.left) as u128 / width) as u64;
        edge(x)..edge(x + 1).max(edge(x).saturating_add(1))
    }

    fn pixel(&self, offset: u64) -> i32 {
        let share = offset.saturating_sub(self.offsets.start) as f64 / self.length() as f64;
        self.rect.left + (share.min(1.0) * f64::from(self.rect.width())) as i32
    }

    /// The indexes of the ranges that reach into `offsets`; if none does, where one would be.
    fn within(&self, offsets: &Range<u64>) -> Range<usize> {
        let first = self.ranges.partition_point(|range| range.end <= offsets.start);
        first..first + self.ranges[first..].partition_point(|range| range.start < offsets.end)
    }

    fn committed(&self, offsets: &Range<u64>) -> Layers<u64> {
        let mut bytes = Layers::<u64>::default();
        for range in &self.ranges[self.within(offsets)] {
            let sum = &mut bytes[self.layer(range)];
            let inside = range.end.min(offsets.end).saturating_sub(range.start.max(offsets.start));
            *sum = sum.saturating_add(inside);
        }
        bytes
    }

    fn draw(&self, canvas: &Canvas<'_>, file: &MemoryFile, shown: Layers<bool>) {
        let (rect, theme) = (self.rect, canvas.theme);
        let x = Axis::new(Unit::Bytes, 0.0, self.length() as f64);
        Plot::new(canvas, rect, x, Axis::new(Unit::Bare, 0.0, 1.0), true);
        canvas.rect(rect, theme.grid);
        let heading = format!(
            "{}: {} in {}",
            fitted(&file.name, rect.width() / 2).unwrap_or_default(),
            units::bytes(file.committed_bytes as f64),
            units::counted(file.range_count, "range")
        );
        canvas.text(&heading, (rect.left, rect.top - 10), Align::Left, theme.text);
        if self.offsets.start > 0 {
            let origin = format!("Offsets from {:#x}", self.offsets.start);
            canvas.text(
                &origin,
                (rect.right, rect.bottom + X_LABELS + 4),
                Align::Right,
                theme.muted,
            );
        }
        self.draw_columns(canvas, shown);
        self.draw_wide_ranges(canvas, shown);
    }

    /// Equal columns are one rectangle, which leaves no seams at a fractional pixel ratio.
    fn draw_columns(&self, canvas: &Canvas<'_>, shown: Layers<bool>) {
        let mut left = self.rect.left;
        let columns: Vec<_> = (left..self.rect.right).map(|x| self.heights(x, shown)).collect();
        for run in columns.chunk_by(|a, b| a == b) {
            let (right, mut bottom) = (left + run.len() as i32, self.rect.bottom);
            for (layer, &height) in run[0].iter().enumerate().filter(|(_, height)| **height > 0) {
                canvas.rect(
                    Rect { left, right, top: bottom - height, bottom },
                    canvas.theme.of(swatch(layer)),
                );
                bottom -= height;
            }
            left = right;
        }
    }

    /// Gives them straight sides, and an edge that tells each from a neighbour of the same tag.
    fn draw_wide_ranges(&self, canvas: &Canvas<'_>, shown: Layers<bool>) {
        let least_bytes =
            self.length().div_ceil(self.rect.width().max(1) as u64 / WIDE_RANGE_PIXELS + 1);
        let ranges = self.ranges[self.within(&self.offsets)].iter();
        for range in ranges.filter(|range| range.bytes() >= least_bytes && shown[self.layer(range)])
        {
            let (left, right) =
                (self.pixel(range.start), self.rect.right.min(self.pixel(range.end) + 1));
            canvas.rect(
                Rect { left, right, ..self.rect },
                canvas.theme.of(swatch(self.layer(range))),
            );
            if left > self.rect.left {
                canvas.rect(Rect { left, right: left + 1, ..self.rect }, canvas.theme.background);
            }
        }
    }

    /// The pixels of each layer in a column. Whatever is there gets at least two.
    fn heights(&self, x: i32, shown: Layers<bool>) -> Layers<i32> {
        let offsets = self.offsets_at(x);
        let (bytes, length) = (self.committed(&offsets), (offsets.end - offsets.start) as f64);
        let mut room = STRIP_HEIGHT;
        std::array::from_fn(|layer| {
            let height = (bytes[layer] as f64 / length * f64::from(STRIP_HEIGHT)).round() as i32;
            let height = if shown[layer] && bytes[layer] > 0 { height.max(2).min(room) } else { 0 };
            room -= height;
            height
        })
    }

    fn tip(&self, x: i32, file_index: usize) -> Tip {
        let offsets = self.offsets_at(x);
        let indexes = self.within(&offsets);
        let largest = self.ranges[indexes.clone()].iter().max_by_key(|range| range.bytes());
        let (tip, Range { start, end }) = match largest {
            Some(range) => {
                let tag = self.detail.tag_name(range.tag).unwrap_or("Range");
                let lines = stack_lines(self.detail.stacks.frames(range.stack));
                (Tip { lines, ..Tip::new(tip_text(tag)) }, range.start..range.end)
            }
            None => {
                let (before, after) = self.ranges.split_at(indexes.start);
                let end = after.first().map_or(self.offsets.end, |range| range.start);
                (Tip::new("Gap"), before.last().map_or(0, |range| range.end)..end)
            }
        };
        let (left, right) = (self.pixel(start).min(x), self.pixel(end).max(x + 1));
        let among = format!("the largest of {} here", units::count(indexes.len() as u64));
        let place = (x - self.rect.left) as usize * PLACES / self.rect.width() as usize;
        Tip { mark: Some(Rect { left, right, ..self.rect }), ..tip }
            .row("Size", exact_bytes(end.saturating_sub(start)))
            .row("Offsets", format!("{start:#x} to {end:#x}"))
            .row("Range", (indexes.len() > 1).then_some(among))
            .selecting(Target::Item(file_index.saturating_mul(PLACES).saturating_add(place)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::seeded;
    use proptest::prelude::*;

    fn strip<'a>(ranges: &'a [FileRange], detail: &'a NativeDetail) -> Strip<'a> {
        let rect = Rect { left: 0, top: 0, right: 10, bottom: STRIP_HEIGHT };
        Strip { rect, offsets: extent(ranges), ranges, detail, layer_of: &[0] }
    }

    fn range((start, end): (u64, u64)) -> FileRange {
        FileRange { start, end, ..FileRange::default() }
    }

    #[test]
    fn a_column_is_as_full_as_its_offsets_are_committed() {
        let ranges = [(0, 100), (100, 125), (150, 175), (300, 301), (900, 1000)].map(range);
        let detail = NativeDetail::default();
        let strip = strip(&ranges, &detail);
        let heights = [0, 1, 2, 3, 9].map(|x| strip.heights(x, [true; COLORS + 1])[0]);
        assert_eq!(heights, [44, 22, 0, 2, 44]);
        let gap = strip.tip(5, 0);
        assert_eq!(
            [&gap.title, &gap.rows[0].1, &gap.rows[1].1],
            ["Gap", "599 B", "0x12d to 0x384"]
        );
    }

    proptest! {
        #![proptest_config(seeded(64))]

        /// A saved report may hold ranges that overlap, run backwards or are out of order.
        #[test]
        fn any_ranges_and_zoom_stay_within_the_strip(
            ends in prop::collection::vec([prop_oneof![0..9u64, any::<u64>(), Just(u64::MAX)].boxed(), any::<u64>().boxed()], 0..6),
            places in prop::collection::vec(0..PLACES, 0..30),
        ) {
            let ranges: Vec<_> = ends.into_iter().map(|[end, start]| range((start, end))).collect();
            let detail = NativeDetail::default();
            let offsets = places.into_iter().fold(extent(&ranges), magnified);
            let strip = Strip { offsets, ..strip(&ranges, &detail) };
            for x in 0..10 {
                prop_assert!(strip.heights(x, [true; COLORS + 1])[0] <= STRIP_HEIGHT);
                prop_assert!(strip.tip(x, 0).mark.is_some_and(|mark| mark.holds((x, 0))));
            }
        }
    }
}
