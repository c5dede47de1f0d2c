//! The percentile and MMU curves of a run over those of its baseline.

use super::axis::{Axis, Unit};
use super::canvas::{Align, Canvas, text_width};
use super::plot::{Plot, X_LABELS};
use super::style::Swatch;
use super::tip::{Tip, exact_millis};
use super::{Scene, Style};
use crate::base::units;
use serde::Deserialize;

const SERIES: [(&str, Swatch); 2] =
    [("Baseline", Swatch::Series(1)), ("Current", Swatch::Series(0))];
const PERCENTILE_TICKS: [f64; 8] = [0.0, 50.0, 90.0, 99.0, 99.9, 99.99, 99.999, 99.9999];

/// The curves come with the request, since a comparison that was received has no run behind it.
#[derive(Debug, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(inline))]
pub(crate) struct Options {
    is_mmu: bool,
    /// The baseline's, then the current run's, as in the comparison's report.
    curves: [Vec<(f64, f64)>; 2],
}

pub(super) fn height(_scene: &Scene<'_>, _options: &Options, _style: &Style) -> i32 {
    220
}

#[inline(never)]
pub(super) fn draw(canvas: &mut Canvas<'_>, _scene: &Scene<'_>, options: &Options) {
    let Some(plot) = options.plot(canvas) else {
        return canvas.placeholder(canvas.bounds(), "Neither run has a pause");
    };
    let mut shown = Vec::new();
    for ((name, swatch), curve) in SERIES.into_iter().zip(&options.curves) {
        let color = canvas.theme.of(swatch);
        if curve.is_empty() || !canvas.series(name, color) {
            continue;
        }
        let points: Vec<_> = curve.iter().map(|&(at, value)| (options.place(at), value)).collect();
        let path = plot.path(&points);
        // Where a curve ends tells how far its pauses or its length reach.
        path.last().into_iter().for_each(|&end| canvas.dot(end, 3, color));
        canvas.line(path, color, 2);
        shown.push((name, curve.as_slice()));
    }
    options.add_tip(canvas, &plot, &shown);
}

impl Options {
    /// On the log axis. Each further nine of a percentile gets the same room.
    fn place(&self, at: f64) -> f64 {
        if self.is_mmu { at } else { 100.0 / (100.0 - at).max(1e-4) }
    }

    fn plot(&self, canvas: &Canvas<'_>) -> Option<Plot> {
        let points = || self.curves.iter().flatten();
        let places = || points().map(|&(at, _)| self.place(at));
        let (first, last) = places().reduce(f64::min).zip(places().reduce(f64::max))?;
        if self.is_mmu {
            let x = (Axis::log(Unit::Millis, first, last), "Window length, log scale");
            let y = (Axis::new(Unit::Share, 0.0, 1.0), "Share left to the program");
            return Some(Plot::filling(canvas, x, y));
        }
        let longest = points().map(|point| point.1).fold(0.0, f64::max);
        let x = (Axis::log(Unit::Bare, 1.0, last), "Percentile of pauses");
        let plot = Plot::filling(canvas, x, (Axis::up_to(Unit::Millis, longest), "Pause"));
        self.draw_percentile_ticks(canvas, &plot);
        Some(plot)
    }

    fn draw_percentile_ticks(&self, canvas: &Canvas<'_>, plot: &Plot) {
        let (rect, mut free_from) = (plot.rect, i32::MIN);
        for tick in PERCENTILE_TICKS.into_iter().filter(|&at| self.place(at) <= plot.x.to * 1.01) {
            let (x, label) = (plot.x.pixel(self.place(tick)), format!("p{tick}"));
            canvas.line(vec![(x, rect.top), (x, rect.bottom - 1)], canvas.theme.grid, 1);
            if x - text_width(&label) / 2 > free_from {
                let at = (x, rect.bottom + X_LABELS / 2 + 2);
                canvas.text(&label, at, Align::Center, canvas.theme.muted);
                free_from = x + text_width(&label) / 2;
            }
        }
    }

    /// The values at the point nearest the pointer, of each curve that has that point.
    fn add_tip(&self, canvas: &mut Canvas<'_>, plot: &Plot, shown: &[(&str, &[(f64, f64)])]) {
        let Some((pointer_x, _)) = canvas.pointer else { return };
        let pixel = |at: f64| plot.x.pixel(self.place(at));
        let places = shown.iter().flat_map(|(_, curve)| curve.iter().map(|point| point.0));
        let Some(at) = places.min_by_key(|&at| (pixel(at) - pointer_x).abs()) else { return };
        let mark = plot.column(pixel(at), pixel(at));
        canvas.hover_mark(canvas.bounds(), mark, || {
            let title = match self.is_mmu {
                true => format!("Windows of {}", units::duration(at)),
                false => format!("Percentile {at}"),
            };
            shown.iter().fold(Tip::new(title), |tip, (name, curve)| {
                let point = curve.iter().find(|point| point.0 == at);
                let text = point.map(|&(_, value)| match self.is_mmu {
                    true => format!("{:.2}%", value * 100.0),
                    false => exact_millis(value),
                });
                tip.row(name, text)
            })
        });
    }
}
