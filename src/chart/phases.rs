//! Which phase took the time, pause by pause.

use super::Scene;
use super::axis::{Axis, Unit};
use super::canvas::{Canvas, Rect};
use super::index::is_main_phase;
use super::plot::{Plot, RIGHT_MARGIN, Y_LABELS};
use super::style::Swatch;
use super::tip::{Tip, exact_millis};
use crate::analysis::View;
use crate::base::{Nanos, units};
use crate::model::TrackId;
use std::ops::Range;

const REST: &str = "Rest of the pause";
const LEAST_BAR_WIDTH: i32 = 3;
const GREATEST_BAR_WIDTH: i32 = 36;

/// One pause, standing for all of `rows`, of which it is the longest.
struct Bar<'a> {
    rows: Range<usize>,
    row: usize,
    /// From the bottom up.
    parts: Vec<(&'a str, Swatch, Nanos)>,
}

pub(super) fn draw(canvas: &mut Canvas<'_>, scene: &Scene<'_>) {
    let rows = View::new(scene.run, scene.selection).rows(TrackId::Pauses);
    let most_bars = ((canvas.bounds().width() - Y_LABELS - RIGHT_MARGIN) / LEAST_BAR_WIDTH).max(1);
    let rows_per_bar = rows.len().div_ceil(most_bars as usize).max(1);
    let groups =
        rows.clone().step_by(rows_per_bar).map(|first| first..(first + rows_per_bar).min(rows.end));
    let mut bars: Vec<_> = groups.filter_map(|rows| Bar::of(scene, rows)).collect();

    let hidden = add_legend(canvas, scene, &bars);
    bars.iter_mut().for_each(|bar| bar.parts.retain(|(name, ..)| !hidden.contains(name)));
    let Some(tallest) =
        bars.iter().map(|bar| bar.parts.iter().map(|part| part.2).sum::<Nanos>()).max()
    else {
        return canvas.placeholder(canvas.bounds(), "No pauses are selected");
    };
    let across = match rows_per_bar {
        1 => "Pause number".to_owned(),
        many => format!("Pause number; each bar is the longest of {}", units::count(many as u64)),
    };
    let x = Axis::new(Unit::Count, rows.start as f64 + 0.5, rows.end as f64 + 0.5);
    let plot =
        Plot::filling(canvas, (x, &across), (Axis::up_to(Unit::Millis, tallest.millis()), "Time"));
    bars.iter().for_each(|bar| bar.draw(canvas, scene, &plot));
}

/// Returns the names that are switched off.
fn add_legend<'a>(canvas: &mut Canvas<'_>, scene: &Scene<'a>, bars: &[Bar<'a>]) -> Vec<&'a str> {
    let ranked = scene.index.phases.iter().map(|phase| (phase.name.as_str(), phase.swatch));
    let drawn = || bars.iter().flat_map(|bar| &bar.parts).map(|&(name, swatch, _)| (name, swatch));
    let mut series: Vec<_> = ranked.filter(|entry| drawn().any(|other| other == *entry)).collect();
    for entry in drawn() {
        if !series.contains(&entry) {
            series.push(entry);
        }
    }
    series.retain(|&(name, swatch)| !canvas.series(name, canvas.theme.of(swatch)));
    series.into_iter().map(|(name, _)| name).collect()
}

impl<'a> Bar<'a> {
    fn of(scene: &Scene<'a>, rows: Range<usize>) -> Option<Self> {
        let (run, pauses) = (scene.run, scene.run.pauses());
        let row = scene.index.longest_row(pauses, rows.clone())?;
        let class = pauses.class(row);
        if scene.index.phases.is_empty() {
            // Without phase lines, the pause is its own only phase.
            let kind = &run.classes[class].kind;
            let parts = vec![(kind.as_str(), scene.index.kind_swatch(kind), pauses.duration(row))];
            return Some(Self { rows, row, parts });
        }
        let times: Vec<_> = pauses
            .phases(row..row + 1)
            .filter(|time| is_main_phase(run, class, time.phase))
            .collect();
        let mut left = pauses.duration(row);
        let mut parts = Vec::new();
        for phase in &scene.index.phases {
            let named = times.iter().filter(|time| run.phases[time.phase].name == phase.name);
            // Rounding can make the phases add up to more than their pause.
            let time = named.map(|time| time.duration).sum::<Nanos>().min(left);
            left = left - time;
            parts.push((phase.name.as_str(), phase.swatch, time));
        }
        parts.push((REST, Swatch::Rest, left));
        parts.retain(|part| part.2 > Nanos::ZERO);
        Some(Self { rows, row, parts })
    }

    fn draw(&self, canvas: &mut Canvas<'_>, scene: &Scene<'_>, plot: &Plot) {
        let edge = |row: usize| plot.x.pixel(row as f64 + 0.5);
        let column = plot.column(edge(self.rows.start), edge(self.rows.end));
        let width = (column.width() - i32::from(column.width() > LEAST_BAR_WIDTH))
            .clamp(1, GREATEST_BAR_WIDTH);
        let left = column.left + (column.width() - width) / 2;
        let mut mark =
            Rect { left, right: left + width, top: column.bottom, bottom: column.bottom };
        let mut below = Nanos::ZERO;
        for &(_, swatch, time) in &self.parts {
            below += time;
            let part = Rect { top: plot.y.pixel(below.millis()), bottom: mark.top, ..mark };
            if part.height() > 0 {
                canvas.rect(part, canvas.theme.of(swatch));
            }
            mark.top = part.top;
        }
        let style = canvas.style;
        canvas.hover_mark(column, mark, || {
            let mut tip = Tip::of_event(scene.run, TrackId::Pauses, self.row, style);
            tip.rows.truncate(2);
            self.parts
                .iter()
                .fold(tip, |tip, &(name, _, time)| tip.row(name, exact_millis(time.millis())))
        });
    }
}
