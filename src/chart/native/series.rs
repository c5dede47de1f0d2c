//! Committed memory by tag, stacked, snapshot by snapshot.

use super::{Layers, Palette, exact_bytes, swatch, tip_text};
use crate::base::units;
use crate::chart::axis::{Axis, Unit};
use crate::chart::canvas::{Canvas, Rect};
use crate::chart::plot::{Plot, RIGHT_MARGIN, Y_LABELS};
use crate::chart::style::Style;
use crate::chart::tip::{Target, Tip, exact_moment};
use crate::report::native::SnapshotReport;
use std::ops::Range;

const LEAST_BAR_WIDTH: i32 = 3;
const GREATEST_BAR_WIDTH: i32 = 72;

/// One snapshot, standing for all of `group`, of which it commits most.
struct Bar<'a> {
    group: Range<usize>,
    index: usize,
    snapshot: &'a SnapshotReport,
    bytes: Layers<u64>,
}

pub(super) fn draw(
    canvas: &mut Canvas<'_>,
    snapshots: &[SnapshotReport],
    palette: &Palette<'_>,
    chosen: usize,
) {
    let most_bars = ((canvas.bounds().width() - Y_LABELS - RIGHT_MARGIN) / LEAST_BAR_WIDTH).max(1);
    let per_bar = snapshots.len().div_ceil(most_bars as usize).max(1);
    let groups =
        (0..snapshots.len()).step_by(per_bar).map(|at| at..snapshots.len().min(at + per_bar));
    let mut bars: Vec<_> = groups.filter_map(|group| Bar::of(snapshots, group, palette)).collect();
    let tags = bars.iter().flat_map(|bar| &bar.snapshot.tags);
    let shown = palette.add_legend(canvas, &mut tags.map(|tag| tag.name.as_str()));
    for bar in &mut bars {
        bar.bytes = std::array::from_fn(|layer| if shown[layer] { bar.bytes[layer] } else { 0 });
    }
    let height = |bar: &Bar<'_>| bar.bytes.iter().map(|&bytes| bytes as f64).sum();
    let y = Axis::up_to(Unit::Bytes, bars.iter().map(height).fold(1.0, f64::max));
    let x = Axis::new(Unit::Count, 0.5, snapshots.len() as f64 + 0.5);
    let across = match per_bar {
        1 => "Snapshot".to_owned(),
        many => format!("Snapshot; each bar is the largest of {}", units::count(many as u64)),
    };
    let plot = Plot::filling(canvas, (x, &across), (y, "Committed"));
    bars.iter().for_each(|bar| bar.draw(canvas, &plot, palette, chosen));
}

impl<'a> Bar<'a> {
    fn of(all: &'a [SnapshotReport], group: Range<usize>, palette: &Palette<'_>) -> Option<Self> {
        let index = group.clone().max_by_key(|&at| all[at].total.map(|it| it.committed_bytes))?;
        let mut bytes = Layers::<u64>::default();
        for tag in &all[index].tags {
            let sum = &mut bytes[palette.layer(&tag.name)];
            *sum = sum.saturating_add(tag.size.committed_bytes);
        }
        Some(Self { group, index, snapshot: &all[index], bytes })
    }

    fn draw(&self, canvas: &mut Canvas<'_>, plot: &Plot, palette: &Palette<'_>, chosen: usize) {
        let [left, right] =
            [self.group.start, self.group.end].map(|at| plot.x.pixel(at as f64 + 0.5));
        let inset = ((right - left) / 8).max((right - left - GREATEST_BAR_WIDTH) / 2);
        let floor = plot.rect.bottom;
        let mut mark = Rect { left: left + inset, right: right - inset, top: floor, bottom: floor };
        if self.group.contains(&chosen) {
            canvas.rect(Rect { top: floor + 1, bottom: floor + 4, ..mark }, canvas.theme.text);
        }
        let (opacity, mut below) = (if self.snapshot.partial { 0.4 } else { 1.0 }, 0.0);
        for (layer, &bytes) in self.bytes.iter().enumerate().filter(|(_, bytes)| **bytes > 0) {
            below += bytes as f64;
            let part = Rect { top: plot.y.pixel(below), bottom: mark.top, ..mark };
            canvas.rect(part, canvas.theme.of(swatch(layer)).faded(opacity));
            mark.top = part.top;
        }
        let style = canvas.style;
        canvas.hover_mark(plot.column(left, right), mark, || self.tip(palette, style));
    }

    fn tip(&self, palette: &Palette<'_>, style: &Style) -> Tip {
        let SnapshotReport { at_ms, total, partial, .. } = *self.snapshot;
        let title = format!("Snapshot {}", units::count(self.index as u64 + 1));
        let tip = Tip { moment_ms: at_ms, ..Tip::new(title) }
            .row("At", at_ms.map(|at| exact_moment(at, style)))
            .row("Cut off", partial.then(|| "tags may be missing".to_owned()))
            .row("All committed", total.map(|total| exact_bytes(total.committed_bytes)));
        let layers = self.bytes.iter().enumerate().rev().filter(|(_, bytes)| **bytes > 0);
        layers
            .fold(tip, |tip, (at, &bytes)| tip.row(&tip_text(palette.name(at)), exact_bytes(bytes)))
            .selecting(Target::Item(self.index))
    }
}
