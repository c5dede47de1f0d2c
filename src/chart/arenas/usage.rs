//! How much the arenas, or their allocator, held as the run went on.

use super::exact_bytes;
use crate::base::units;
use crate::chart::Scene;
use crate::chart::axis::{Axis, Unit};
use crate::chart::canvas::{Canvas, Point, TimeScale};
use crate::chart::plot::Plot;
use crate::chart::style::Swatch;
use crate::chart::tip::{Tip, exact_moment};
use crate::model::arenas::Gauge;
use crate::report::arenas::{gauge_title, usage};

/// With more points than this, a line has no dots.
const MOST_DOTS: usize = 40;

struct Series<'a> {
    gauge: Gauge,
    points: &'a [(f64, u64)],
}

pub(super) fn draw(canvas: &mut Canvas<'_>, scene: &Scene<'_>, range: Option<(f64, f64)>) {
    let Some(usage) = scene.report.arenas.arenas.as_ref().and_then(|lists| lists.usage.as_ref())
    else {
        return canvas.placeholder(canvas.bounds(), "The range has too few readings to draw");
    };
    let mut all: Vec<_> =
        usage.series.iter().map(|(&gauge, points)| Series { gauge, points }).collect();
    let places = || usage.series.values().flatten().map(|point| point.0);
    let (from, to) = range
        .unwrap_or_else(|| (places().fold(f64::MAX, f64::min), places().fold(f64::MIN, f64::max)));
    let is_timed = usage.axis == usage::Axis::TimeMs;
    let x = match is_timed {
        true => (Axis::new(Unit::Moment(canvas.style.local_zero_ms), from, to), "Time"),
        false => (Axis::new(Unit::Count, from, to), "Snapshot"),
    };
    all.retain(|series| {
        // Pages serve the collected heap too, and would flatten the arenas' line.
        let by_default = series.gauge != Gauge::Committed || usage.series.len() == 1;
        canvas.optional_series(&series.name(), canvas.theme.of(series.swatch()), by_default)
    });
    let top = all.iter().flat_map(|series| series.points).fold(1, |top, point| point.1.max(top));
    let plot = Plot::filling(canvas, x, (Axis::up_to(Unit::Bytes, top as f64), "Size"));
    let (left, right) = (plot.rect.left, plot.rect.right);
    canvas.drawn.time_scale =
        is_timed.then_some(TimeScale { left, right, from: plot.x.from, to: plot.x.to });
    all.iter().rev().for_each(|series| series.draw(canvas, &plot));
    add_tip(canvas, &plot, &all, is_timed);
}

/// The levels at the last reading before the pointer, or at one just after it.
fn add_tip(canvas: &mut Canvas<'_>, plot: &Plot, all: &[Series<'_>], is_timed: bool) {
    const REACH: i32 = 6;
    let Some((pointer_x, _)) = canvas.pointer else { return };
    let reached = plot.x.value_at(pointer_x + REACH);
    let places = all.iter().flat_map(|series| series.points).map(|point| point.0);
    let nearest = places
        .filter(|&place| place <= reached)
        .min_by_key(|&place| (plot.x.pixel(place) - pointer_x).abs());
    let Some(place) = nearest else { return };
    let title = match is_timed {
        true => exact_moment(place, canvas.style),
        false => format!("Snapshot {}", units::count(place as u64)),
    };
    canvas.hover(plot.column(plot.rect.left - REACH, plot.rect.right + REACH), || {
        let tip = Tip { moment_ms: is_timed.then_some(place), ..Tip::new(title) };
        all.iter().fold(tip, |tip, series| {
            let level = series.points.iter().rfind(|point| point.0 <= place);
            tip.row(&series.name(), level.map(|point| exact_bytes(point.1)))
        })
    });
}

impl Series<'_> {
    fn name(&self) -> String {
        let mut name = gauge_title(self.gauge).to_owned();
        name[..1].make_ascii_uppercase();
        name
    }

    /// What arenas hold and what was requested have the colours of their bars.
    fn swatch(&self) -> Swatch {
        Swatch::Series(match self.gauge {
            Gauge::Arenas | Gauge::System | Gauge::Active => 0,
            Gauge::Requested | Gauge::Allocated => 4,
            Gauge::Committed | Gauge::Resident => 5,
            Gauge::Free => 2,
            Gauge::Mmap | Gauge::Metadata => 1,
        })
    }

    /// It is recorded whenever it moves, and so holds its level until the next point.
    fn is_stepped(&self) -> bool {
        matches!(self.gauge, Gauge::Arenas | Gauge::Requested | Gauge::Committed)
    }

    fn path(&self, plot: &Plot) -> Vec<Point> {
        let mut corners: Vec<(f64, f64)> = Vec::new();
        for &(place, bytes) in self.points {
            let held = corners.last().filter(|_| self.is_stepped()).map(|last| (place, last.1));
            corners.extend(held.into_iter().chain([(place, bytes as f64)]));
        }
        plot.path(&corners)
    }

    fn draw(&self, canvas: &Canvas<'_>, plot: &Plot) {
        let (color, path) = (canvas.theme.of(self.swatch()), self.path(plot));
        if self.swatch() == Swatch::Series(0) {
            canvas.polygon(plot.area_under(&path), color.faded(0.1));
        }
        canvas.line(path, color, 2);
        if !self.is_stepped() && self.points.len() <= MOST_DOTS {
            let in_view = |point: &&(f64, u64)| (plot.x.from..=plot.x.to).contains(&point.0);
            for &(place, bytes) in self.points.iter().filter(in_view) {
                canvas.dot(plot.point(place, bytes as f64), 3, color);
            }
        }
    }
}
