//! Occupancy over time: the saw-tooth itself or, when that is too dense, the band of its extremes.

use super::Slot;
use super::ruler::tracks_with_sizes;
use crate::base::order::Order;
use crate::base::units;
use crate::chart::Scene;
use crate::chart::axis::{Axis, Unit};
use crate::chart::canvas::Canvas;
use crate::chart::plot::Plot;
use crate::chart::style::{Color, Swatch};
use crate::chart::tip::{Tip, exact_moment};
use crate::model::{Measure, Run, Space, TrackId};
use std::collections::BTreeMap;

const COLUMN_WIDTH: i32 = 2;
/// How far to look outside the view for the point that a line leaves or enters by.
const NEIGHBOURS: usize = 32;

/// Positions in order, each with its least and greatest size.
pub(super) struct Series {
    lows: Vec<(f64, f64)>,
    highs: Vec<(f64, f64)>,
    is_thinned: bool,
}

impl Series {
    pub fn used(run: &Run, slot: &Slot<'_>, space: Space) -> Self {
        let measures = [Measure::Before(space), Measure::After(space), Measure::Peak];
        Self::of(run, slot, &measures[..if space == Space::Heap { 3 } else { 2 }])
    }

    fn of(run: &Run, slot: &Slot<'_>, measures: &[Measure]) -> Self {
        let has_data = |&id: &TrackId| {
            measures.iter().any(|&measure| !run.track(id).column(measure).is_empty())
        };
        let tracks: Vec<_> = tracks_with_sizes(run).filter(has_data).collect();
        let rows: usize = tracks.iter().map(|&id| slot.ruler.rows(id).len()).sum();
        let is_sparse = rows as i32 <= slot.rect.width() / COLUMN_WIDTH;
        // A band needs a few columns to be one.
        match is_sparse && (!slot.is_outline || rows < 4) {
            true => Self::exact(run, slot, &tracks, measures),
            false => Self::thinned(run, slot, &tracks, measures),
        }
    }

    fn exact(run: &Run, slot: &Slot<'_>, tracks: &[TrackId], measures: &[Measure]) -> Self {
        let mut points = Vec::new();
        for &id in tracks {
            let (track, rows) = (run.track(id), slot.ruler.rows(id));
            for row in
                rows.start.saturating_sub(NEIGHBOURS)..(rows.end + NEIGHBOURS).min(track.len())
            {
                let (start, end) = (slot.ruler.start(id, row), slot.ruler.end(id, row));
                // The peak comes before the size after, though both are put at the end.
                for &measure in measures.iter().take(1).chain(measures.iter().skip(1).rev()) {
                    let at = if matches!(measure, Measure::Before(_)) { start } else { end };
                    points.extend(track.get(row, measure).map(|bytes| (at, bytes as f64)));
                }
            }
        }
        points.order_by(|a, b| a.0.total_cmp(&b.0));
        let first = points.partition_point(|point| point.0 < slot.x.from).saturating_sub(1);
        points.truncate(points.partition_point(|point| point.0 <= slot.x.to) + 1);
        points.drain(..first);
        Self { lows: points.clone(), highs: points, is_thinned: false }
    }

    fn thinned(run: &Run, slot: &Slot<'_>, tracks: &[TrackId], measures: &[Measure]) -> Self {
        let mut columns = BTreeMap::<i32, (i64, i64)>::new();
        for &id in tracks {
            for (x, rows) in slot.ruler.columns(id, slot, COLUMN_WIDTH) {
                let extremes = measures
                    .iter()
                    .filter_map(|&measure| run.track(id).column(measure).extremes(rows.clone()));
                for (low, high) in extremes {
                    let held = columns.entry(x).or_insert((low, high));
                    *held = (held.0.min(low), held.1.max(high));
                }
            }
        }
        let point = |x: i32, bytes: i64| (slot.x.value_at(x + COLUMN_WIDTH / 2), bytes as f64);
        let (lows, highs) =
            columns.into_iter().map(|(x, (low, high))| (point(x, low), point(x, high))).unzip();
        Self { lows, highs, is_thinned: true }
    }

    pub fn greatest(&self) -> f64 {
        self.highs.iter().map(|point| point.1).fold(0.0, f64::max)
    }

    pub fn draw(&self, canvas: &Canvas<'_>, plot: &Plot, color: Color, is_filled: bool) {
        let (highs, lows) = (plot.path(&self.highs), plot.path(&self.lows));
        if is_filled {
            canvas.polygon(plot.area_under(&lows), color.faded(0.16));
        }
        if let [only] = highs[..] {
            canvas.dot(only, 3, color);
        } else if self.is_thinned {
            // One pixel lower, so that a flat series is a line.
            let lows = lows.into_iter().rev().map(|(x, y)| (x, y + 1));
            canvas.polygon(highs.into_iter().chain(lows).collect(), color.faded(0.62));
        } else {
            canvas.line(highs, color, 1);
        }
    }

    /// The nearest size that the trace gives, and where.
    fn near(&self, position: f64) -> Option<(f64, String)> {
        let distance = |point: &(f64, f64)| (point.0 - position).abs();
        let pairs = self.lows.iter().zip(&self.highs);
        let (&(at, low), &(_, high)) =
            pairs.min_by(|a, b| distance(a.0).total_cmp(&distance(b.0)))?;
        let text = match low == high {
            true => units::bytes(low),
            false => format!("{} to {}", units::bytes(low), units::bytes(high)),
        };
        Some((at, text))
    }
}

type Line = (&'static str, Color, Series);

pub(super) fn draw_heap(canvas: &mut Canvas<'_>, scene: &Scene<'_>, slot: &Slot<'_>) {
    let (run, theme) = (scene.run, canvas.theme);
    let has = |measure| tracks_with_sizes(run).any(|id| !run.track(id).column(measure).is_empty());
    let mut lines: Vec<Line> = Vec::new();
    let shows_used = canvas.series("Used", theme.occupancy);
    if shows_used {
        lines.push(("Used", theme.occupancy, Series::used(run, slot, Space::Heap)));
    }
    for (name, measure) in [("Committed", Measure::CAPACITY), ("Goal", Measure::Goal)] {
        if has(measure) && canvas.series(name, theme.rest) {
            lines.push((name, theme.rest, Series::of(run, slot, &[measure])));
        }
    }
    // The other colours are those of the kinds of pause, in the same legend.
    let spaces = [Space::Old, Space::Young, Space::Eden, Space::Survivor, Space::Humongous];
    for (space, slot_number) in spaces.into_iter().zip([6, 5, 4, 3, 1]) {
        let (name, color) = (space_label(space), theme.of(Swatch::Phase(slot_number)));
        if has(Measure::After(space)) && canvas.optional_series(name, color, false) {
            lines.push((name, color, Series::used(run, slot, space)));
        }
    }
    draw_lines(canvas, slot, &lines, shows_used);
}

/// Unlike the kinds of pause that share the legend.
fn space_label(space: Space) -> &'static str {
    match space {
        Space::Old => "Old space",
        Space::Young => "Young space",
        _ => space.name(),
    }
}

pub(super) fn draw_metaspace(canvas: &mut Canvas<'_>, scene: &Scene<'_>, slot: &Slot<'_>) {
    let used = ("Used", canvas.theme.occupancy, Series::used(scene.run, slot, Space::Metaspace));
    draw_lines(canvas, slot, &[used], true);
}

fn draw_lines(canvas: &mut Canvas<'_>, slot: &Slot<'_>, lines: &[Line], fills_first: bool) {
    let greatest = lines.iter().map(|line| line.2.greatest()).fold(0.0, f64::max);
    let plot = slot.plot(canvas, Axis::up_to(Unit::Bytes, greatest));
    for (index, (_, color, series)) in lines.iter().enumerate() {
        series.draw(canvas, &plot, *color, fills_first && index == 0);
    }
    let Some((x, _)) = canvas.pointer else { return };
    let Some((at, _)) = lines.iter().find_map(|line| line.2.near(slot.x.value_at(x))) else {
        return;
    };
    let (style, pointed) = (canvas.style, slot.x.value_at(x));
    canvas.hover(slot.rect, || {
        let title = if slot.ruler.is_timed {
            exact_moment(at, style)
        } else {
            format!("Collection {at:.0}")
        };
        let tip = Tip { moment_ms: Some(pointed), ..Tip::new(title) };
        lines.iter().fold(tip, |tip, (name, _, series)| {
            tip.row(name, series.near(pointed).map(|near| near.1))
        })
    });
}
