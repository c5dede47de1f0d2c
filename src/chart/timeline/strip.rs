//! A thin lane that shows when something was going on: concurrent work, stalls or safepoints.

use super::Slot;
use crate::base::Nanos;
use crate::chart::axis::{Axis, Unit};
use crate::chart::canvas::{Canvas, Rect};
use crate::chart::style::Swatch;
use crate::chart::{Scene, Tip};
use crate::model::TrackId;
use std::ops::Range;

const COLUMN_WIDTH: i32 = 2;

pub(super) fn draw(canvas: &mut Canvas<'_>, scene: &Scene<'_>, slot: &Slot<'_>, id: TrackId) {
    slot.plot(canvas, Axis::new(Unit::Bare, 0.0, 1.0));
    let color = match id {
        TrackId::Stalls => canvas.theme.danger,
        TrackId::Safepoints => canvas.theme.of(Swatch::Series(1)),
        _ => canvas.theme.rest,
    };
    let (track, style) = (scene.run.track(id), canvas.style);
    let is_sparse = slot.ruler.rows(id).len() as i32 <= slot.rect.width() / COLUMN_WIDTH;
    let singles =
        slot.ruler.rows_lasting_in(id).chain(if is_sparse { slot.ruler.rows(id) } else { 0..0 });
    let mut groups: Vec<Range<usize>> = singles.map(|row| row..row + 1).collect();
    if !is_sparse {
        groups.extend(slot.ruler.columns(id, slot, COLUMN_WIDTH).into_iter().map(|(_, rows)| rows));
    }

    let mut bars: Vec<(Rect, usize)> = Vec::new();
    for rows in groups {
        let longest = track.durations().extremes(rows.clone()).map_or(0, |(_, longest)| longest);
        let start = slot.ruler.start(id, rows.start);
        let left = slot.x.pixel(start).min(slot.rect.right - COLUMN_WIDTH);
        let right = slot.x.pixel(start + Nanos(longest).millis()).max(left + COLUMN_WIDTH);
        let rect = Rect { left, right, top: slot.rect.top + 1, ..slot.rect };
        match bars.last_mut() {
            Some((last, row)) if left < last.right || !is_sparse && left == last.right => {
                // Of events that overlap, the one that reaches furthest names the bar, if it spans it.
                *row = if right > last.right { rows.start } else { *row };
                last.right = last.right.max(right);
            }
            _ => bars.push((rect, rows.start)),
        }
        canvas.hover_mark(Rect { left: left - 2, right: right + 2, ..slot.rect }, rect, || {
            let row =
                rows.clone().find(|&row| track.duration(row).0 == longest).unwrap_or(rows.start);
            Tip::of_event(scene.run, id, row, style).colored(color)
        });
    }
    for (bar, row) in bars {
        let is_one_event = is_sparse && slot.x.pixel(slot.ruler.start(id, row)) <= bar.left + 2;
        let class = &scene.run.classes[track.class(row)];
        let name = class.short_kind.as_ref().unwrap_or(&class.kind);
        let right = bar.right - i32::from(bar.width() > 6);
        canvas.labelled_rect(Rect { right, ..bar }, color, if is_one_event { name } else { "" });
    }
}
