//! Arenas: ranked by size, thread by thread, and over time. All is drawn from the report.

mod bars;
mod usage;

use super::canvas::{Canvas, Rect, fitted};
use super::tip::{Target, Tip};
use super::{Scene, Style};
use crate::report::arenas::ranking::{List, Sizes, Statistic};
use bars::Bars;
pub(super) use bars::exact_bytes;
use serde::Deserialize;

const PANEL_HEADING: i32 = 26;
const LEAST_PANEL_WIDTH: i32 = 380;

#[derive(Debug, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(inline))]
#[serde(rename_all = "snake_case")]
pub(crate) enum Options {
    Ranking {
        list: List,
        statistic: Statistic,
        limit: usize,
        /// What the runtime calls the bytes that an arena holds.
        size_title: String,
    },
    Threads(Vec<Panel>),
    Usage {
        /// What is in view. It leads the selection during a gesture.
        range: Option<(f64, f64)>,
    },
}

/// The largest arenas of one thread. The page passes them, since a scene holds one run.
#[derive(Debug, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub(crate) struct Panel {
    run: usize,
    title: String,
    largest: Vec<Sizes>,
}

pub(super) fn height(scene: &Scene<'_>, options: &Options, style: &Style) -> i32 {
    match options {
        &Options::Ranking { list, statistic, limit, .. } => {
            bars::height(ranking(scene, list, statistic, limit).len())
        }
        Options::Threads(panels) => {
            panels.chunks(panels_across(panels, style)).map(row_height).sum::<i32>().max(1)
        }
        Options::Usage { .. } => 220,
    }
}

#[inline(never)]
pub(super) fn draw(canvas: &mut Canvas<'_>, scene: &Scene<'_>, options: &Options) {
    match options {
        &Options::Ranking { list, statistic, limit, ref size_title } => {
            let (arenas, bounds) = (ranking(scene, list, statistic, limit), canvas.bounds());
            Bars::new(canvas, &[&arenas], size_title).draw(canvas, bounds, &arenas, None);
        }
        Options::Threads(panels) => draw_threads(canvas, panels),
        Options::Usage { range } => usage::draw(canvas, scene, *range),
    }
}

fn ranking(scene: &Scene<'_>, list: List, statistic: Statistic, limit: usize) -> Vec<Sizes> {
    let lists = scene.report.arenas.arenas.as_ref();
    let mut ranking = lists.map(|lists| lists.ranking(list, statistic)).unwrap_or_default();
    ranking.truncate(limit);
    ranking
}

fn panels_across(panels: &[Panel], style: &Style) -> usize {
    ((style.width / LEAST_PANEL_WIDTH) as usize).min(panels.len()).max(1)
}

fn row_height(row: &[Panel]) -> i32 {
    PANEL_HEADING + bars::height(row.iter().map(|panel| panel.largest.len()).max().unwrap_or(0))
}

fn draw_threads(canvas: &mut Canvas<'_>, panels: &[Panel]) {
    let lists: Vec<_> = panels.iter().map(|panel| &panel.largest[..]).collect();
    let bars = Bars::new(canvas, &lists, "Allocated");
    let across = panels_across(panels, canvas.style);
    let width = canvas.bounds().width() / across as i32;
    let mut top = 0;
    for row in panels.chunks(across) {
        let bottom = top + row_height(row);
        for (column, panel) in (0..).zip(row) {
            let (left, right) = (column * width, (column + 1) * width);
            let heading = Rect { left, right, top, bottom: top + PANEL_HEADING };
            let title = fitted(&panel.title, width - 32).unwrap_or_default();
            canvas.heading(&title, (left + bars::MARGIN, heading.middle_y() + 2));
            canvas.hover(heading, || Tip::new(&panel.title).selecting(Target::Item(panel.run)));
            bars.draw(
                canvas,
                Rect { top: heading.bottom, bottom, ..heading },
                &panel.largest,
                Some(panel.run),
            );
        }
        top = bottom;
    }
}
