//! When each replica was stopped, by the wall clock.

use super::Scene;
use super::axis::{Axis, Unit};
use super::canvas::{Align, Canvas, Rect, fitted, text_width};
use super::plot::{Plot, RIGHT_MARGIN, X_LABELS};
use super::tip::{Target, Tip};
use crate::base::units;
use crate::fleet::FleetReport;
use crate::fleet::heat_map::UTC;

const TOP: i32 = 24;
const ROW_HEIGHT: i32 = 16;
/// Of more replicas than fit in this, several share a band.
const MOST_HEIGHT: i32 = 384;
const LEAST_BAND_HEIGHT: i32 = 4;
const KEY_STEPS: i32 = 12;

/// How many replicas share a band, and its height.
fn bands(fleet: &FleetReport) -> (usize, i32) {
    let each = fleet.rows.len().div_ceil((MOST_HEIGHT / LEAST_BAND_HEIGHT) as usize).max(1);
    (each, ROW_HEIGHT.min(MOST_HEIGHT / fleet.rows.len().div_ceil(each).max(1) as i32))
}

pub(super) fn height(scene: &Scene<'_>) -> i32 {
    let of = |fleet: &FleetReport| {
        let (each, height) = bands(fleet);
        fleet.rows.len().div_ceil(each) as i32 * height
    };
    TOP + scene.index.fleet.as_deref().map_or(0, of) + X_LABELS
}

#[inline(never)]
pub(super) fn draw(canvas: &mut Canvas<'_>, scene: &Scene<'_>) {
    let Some((fleet, (start_ms, step_ms))) =
        scene.index.fleet.as_deref().and_then(|it| Some((it, it.grid?)))
    else {
        return canvas.placeholder(canvas.bounds(), "The logs have no times of day");
    };
    let (bounds, style, theme) = (canvas.bounds(), canvas.style, canvas.theme);
    let ((each, height), cells) = (bands(fleet), fleet.rows[0].heat.len());
    let stride = (ROW_HEIGHT as usize - 3).div_ceil(height as usize);
    let widest = (0..fleet.rows.len())
        .step_by(each * stride)
        .map(|rank| text_width(&fleet.name(rank)))
        .max();
    let left = (widest.unwrap_or(0) + 16).clamp(40, (bounds.right / 4).max(40));
    let rect = Rect {
        left,
        top: TOP,
        right: bounds.right - RIGHT_MARGIN,
        bottom: bounds.bottom - X_LABELS,
    };

    // On the open run's clock, so that the labels are in the zone of the other charts.
    let wall = scene.run.clock.wall.filter(|_| style.local_zero_ms.is_some());
    let zero_ms = wall.map_or(start_ms as f64, |it| it.zero.millis());
    let moment = |cell: usize| (start_ms + cell as i64 * step_ms) as f64 - zero_ms;
    let x =
        Axis::new(Unit::Moment(style.local_zero_ms.or(Some(zero_ms))), moment(0), moment(cells));
    let plot = Plot::new(canvas, rect, x, Axis::new(Unit::Bare, 0.0, 1.0), true);
    let most = fleet.rows.iter().flat_map(|it| &it.heat).flatten().copied().fold(1e-5, f64::max);
    let shade = |share: f64| theme.danger.faded((share / most).max(0.0).sqrt());

    for (band, rows) in fleet.rows.chunks(each).enumerate() {
        let top = TOP + band as i32 * height;
        let strip = Rect { top, bottom: top + height - i32::from(height >= 8), ..rect };
        if let Some(name) =
            fitted(&fleet.name(band * each), left - 14).filter(|_| band % stride == 0)
        {
            let color = if rows[0].reasons.is_empty() { theme.muted } else { theme.danger };
            canvas.text(&name, (left - 6, strip.middle_y()), Align::Right, color);
        }
        for cell in 0..cells {
            let shares =
                (band * each..).zip(rows).filter_map(|(rank, it)| Some((rank, it.heat[cell]?)));
            let Some((rank, share)) = shares.max_by(|a, b| a.1.total_cmp(&b.1)) else { continue };
            let [left, right] = [cell, cell + 1].map(|it| plot.x.pixel(moment(it)));
            let mark = Rect { left, right, ..strip };
            canvas.rect(mark, theme.grid);
            if share > 0.0 {
                canvas.rect(mark, shade(share));
            }
            canvas.hover_mark(Rect { bottom: top + height, ..mark }, mark, || {
                let from = match wall {
                    Some(_) => style.clock.moment(moment(cell)),
                    None => format!("{} UTC", UTC.format(moment(cell) + zero_ms)),
                };
                let [stopped, step] = [share, 1.0].map(|it| units::duration(it * step_ms as f64));
                Tip::new(fleet.name(rank))
                    .row("From", from)
                    .row("Stopped", format!("{stopped} of {step}, {}", units::percent(share)))
                    .row(
                        "The most among",
                        (rows.len() > 1).then(|| units::counted(rows.len() as u64, "run")),
                    )
                    .selecting(Target::Item(rank))
            });
        }
    }

    let label = units::percent(most);
    let key = rect.right - text_width(&label) - 4 - KEY_STEPS * 6;
    for step in 0..KEY_STEPS {
        let swatch = Rect { left: key + step * 6, right: key + step * 6 + 6, top: 5, bottom: 15 };
        canvas.rect(swatch, theme.grid);
        canvas.rect(swatch, shade(most * f64::from(step) / f64::from(KEY_STEPS - 1)));
    }
    let zone = if wall.is_none() { "Times in UTC. " } else { "" };
    let caption = format!("{zone}Of each {}:  0", units::duration(step_ms as f64));
    canvas.text(&caption, (key - 4, 10), Align::Right, theme.muted);
    canvas.text(&label, (rect.right, 10), Align::Right, theme.muted);
}
