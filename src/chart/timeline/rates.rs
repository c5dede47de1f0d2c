//! Lanes of figures per stretch of time: allocation, promotion and utilization.

use super::Slot;
use crate::base::{Interval, Nanos, units};
use crate::chart::axis::{Axis, Unit};
use crate::chart::canvas::Canvas;
use crate::chart::style::Swatch;
use crate::chart::tip::exact_moment;
use crate::chart::{Scene, Tip};

/// The view cut into stretches of a round length, which stay put while panning.
struct Stretches {
    length_ms: f64,
    intervals: Vec<Interval>,
}

impl Stretches {
    fn of(scene: &Scene<'_>, slot: &Slot<'_>) -> Self {
        const LEAST_WIDTH: i32 = 6;
        let length_ms =
            slot.x.round_step(slot.x.value_at(slot.rect.left + LEAST_WIDTH) - slot.x.from);
        let span = scene.run.clock.span.unwrap_or_default();
        let edge = |index: i32| {
            let ms = ((slot.x.from / length_ms).floor() + f64::from(index)) * length_ms;
            Nanos::from_millis_f64(ms).clamp(span.start, span.end)
        };
        let intervals = (0..=slot.rect.width() / LEAST_WIDTH + 1)
            .map(|index| Interval { start: edge(index), end: edge(index + 1) });
        let in_view = |interval: &Interval| {
            interval.length() > Nanos::ZERO && interval.start.millis() < slot.x.to
        };
        Self { length_ms, intervals: intervals.filter(in_view).collect() }
    }

    /// The corners of a step line.
    fn steps(&self, value: impl Fn(Interval) -> Option<f64>) -> Vec<(f64, f64)> {
        let known =
            self.intervals.iter().filter_map(|&interval| Some((interval, value(interval)?)));
        known
            .flat_map(|(interval, value)| {
                [(interval.start.millis(), value), (interval.end.millis(), value)]
            })
            .collect()
    }

    fn add_tip(
        &self,
        canvas: &mut Canvas<'_>,
        slot: &Slot<'_>,
        rows: impl Fn(Tip, Interval) -> Tip,
    ) {
        slot.remark(canvas, &format!("Per {}", units::duration(self.length_ms)));
        let Some(pointed) = canvas.pointer.map(|(x, _)| slot.x.value_at(x)) else { return };
        let Some(&interval) =
            self.intervals.iter().find(|interval| pointed < interval.end.millis())
        else {
            return;
        };
        let from = exact_moment(interval.start.millis(), canvas.style);
        let title = format!("{} from {from}", units::duration(interval.length().millis()));
        canvas.hover(slot.rect, || {
            rows(Tip { moment_ms: Some(pointed), ..Tip::new(title) }, interval)
        });
    }
}

pub(super) fn draw_rates(canvas: &mut Canvas<'_>, scene: &Scene<'_>, slot: &Slot<'_>) {
    let (rates, stretches) = (scene.index.rates(scene.run), Stretches::of(scene, slot));
    let allocation = |interval: Interval| rates.allocated_between(interval)?.bytes_per_s;
    let promotion = |interval: Interval| rates.promoted_between(interval)?.bytes_per_s;
    let mut lines = vec![
        ("Allocation", canvas.theme.occupancy, stretches.steps(allocation)),
        ("Promotion", canvas.theme.of(Swatch::Series(3)), stretches.steps(promotion)),
    ];
    lines.retain(|(name, color, points)| !points.is_empty() && canvas.series(name, *color));
    let greatest = lines.iter().flat_map(|line| &line.2).map(|point| point.1).fold(0.0, f64::max);
    let plot = slot.plot(canvas, Axis::up_to(Unit::BytesPerSecond, greatest));
    lines.iter().for_each(|(_, color, points)| canvas.line(plot.path(points), *color, 1));
    if lines.is_empty() {
        canvas.placeholder(slot.rect, "No rate to show here");
    }
    let per_second = |rate: Option<f64>| rate.map(|rate| units::bytes(rate) + "/s");
    stretches.add_tip(canvas, slot, |tip, interval| {
        tip.row("Allocation", per_second(allocation(interval)))
            .row("Promotion", per_second(promotion(interval)))
    });
}

pub(super) fn draw_utilization(canvas: &mut Canvas<'_>, scene: &Scene<'_>, slot: &Slot<'_>) {
    let plot = slot.plot(canvas, Axis::new(Unit::Share, 0.0, 1.0));
    let Some(stops) = scene.index.stops(scene.run) else { return };
    let utilization =
        |interval: Interval| 1.0 - stops.stopped_in(interval).secs() / interval.length().secs();
    let (stretches, color) = (Stretches::of(scene, slot), canvas.theme.of(Swatch::Series(2)));
    let path = plot.path(&stretches.steps(|interval| Some(utilization(interval))));
    canvas.polygon(plot.area_under(&path), color.faded(0.16));
    canvas.line(path, color, 1);
    stretches.add_tip(canvas, slot, |tip, interval| {
        let stopped = units::duration(stops.stopped_in(interval).millis());
        tip.row("Left to the program", units::percent(utilization(interval)))
            .row("Stopped", stopped)
    });
}
