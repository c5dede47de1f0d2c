//! The strip that shows the whole run. The page marks on it what the timeline has in view.

use super::Slot;
use super::occupancy::Series;
use super::pauses::MaxEnvelope;
use super::ruler::Ruler;
use crate::chart::Scene;
use crate::chart::axis::{Axis, Unit};
use crate::chart::canvas::{Align, Canvas, Rect, TimeScale};
use crate::chart::plot::{Plot, RIGHT_MARGIN, Y_LABELS};
use crate::model::Space;

pub(in crate::chart) const HEIGHT: i32 = 34;

pub(in crate::chart) fn draw(canvas: &mut Canvas<'_>, scene: &Scene<'_>) {
    let ruler = Ruler::new(scene.run, None);
    let rect = Rect {
        left: Y_LABELS,
        right: canvas.bounds().right - RIGHT_MARGIN,
        top: 2,
        bottom: HEIGHT - 2,
    };
    let x = Axis::new(Unit::Bare, ruler.range.0, ruler.range.1).placed((rect.left, rect.right), 96);
    canvas.drawn.time_scale =
        Some(TimeScale { left: rect.left, right: rect.right, from: x.from, to: x.to });
    canvas.text("Whole run", (rect.left - 8, rect.middle_y()), Align::Right, canvas.theme.muted);
    canvas.rect(rect, canvas.theme.grid.faded(0.45));

    let slot = Slot { rect, ruler: &ruler, x, is_last: false, is_outline: false };
    let plot = |top: f64| Plot {
        rect,
        x: slot.x.clone(),
        y: Axis::up_to(Unit::Bare, top).placed((rect.bottom, rect.top), 1),
    };
    if scene.run.pauses().is_empty() {
        let used = Series::used(scene.run, &slot, Space::Heap);
        used.draw(canvas, &plot(used.greatest()), canvas.theme.occupancy, true);
    } else {
        let envelope = MaxEnvelope::of(scene, &slot);
        envelope.draw(canvas, scene, &plot(envelope.greatest().millis()));
    }
}
