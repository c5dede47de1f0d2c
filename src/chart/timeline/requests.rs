//! The lane of requests: a mark for each, from its start to its end and as high as it was long.

use super::Slot;
use crate::analysis::View;
use crate::analysis::requests::Request;
use crate::base::{Interval, Nanos, units};
use crate::chart::axis::{Axis, Unit};
use crate::chart::canvas::{Canvas, Rect};
use crate::chart::tip::{Target, Tip, exact_moment};
use crate::chart::{Scene, Style};
use crate::report::requests::RequestEntry;

const MARK_SIZE: i32 = 3;

struct Mark<'a> {
    start_ms: f64,
    duration_ms: f64,
    is_stopped: bool,
    of: Of<'a>,
}

enum Of<'a> {
    Row(Request),
    /// All that a shortened report has.
    Listed(&'a RequestEntry),
}

pub(super) fn draw(canvas: &mut Canvas<'_>, scene: &Scene<'_>, slot: &Slot<'_>) {
    let Some(report) = &scene.report.requests else { return };
    let (theme, style, can_blame) = (canvas.theme, canvas.style, report.can_blame());
    let kinds = [
        ("Faster", theme.rest),
        (if can_blame { "Slow, not by GC" } else { "Slow" }, theme.text),
        ("Stopped by GC", theme.danger),
    ];
    let kinds = &kinds[..2 + usize::from(can_blame)];
    let shown: Vec<_> = kinds.iter().map(|&(name, color)| canvas.series(name, color)).collect();
    canvas.drawn.legend.iter_mut().rev().take(kinds.len()).for_each(|it| it.is_of_requests = true);
    let kind_of =
        |mark: &Mark<'_>| match report.slow_ms.is_some_and(|slow| mark.duration_ms >= slow) {
            true => 1 + usize::from(can_blame && mark.is_stopped),
            false => 0,
        };
    let mut marks = marks(canvas, scene, slot);
    marks.retain(|mark| shown[kind_of(mark)]);
    let Some(longest) = marks.iter().map(|it| it.duration_ms).reduce(f64::max) else {
        slot.plot(canvas, Axis::new(Unit::Bare, 0.0, 1.0));
        return canvas.placeholder(slot.rect, "No requests here");
    };
    let plot = slot.plot(canvas, Axis::up_to(Unit::Millis, longest));
    if let Some(y) = report.slow_ms.filter(|&ms| ms <= longest).map(|ms| plot.y.pixel(ms)) {
        canvas.dashed((plot.rect.left, y), (plot.rect.right, y), theme.muted);
    }
    let rect_of = |mark: &Mark<'_>| {
        let left = plot.x.pixel(mark.start_ms).min(plot.rect.right - MARK_SIZE);
        let right = plot.x.pixel(mark.start_ms + mark.duration_ms).max(left + MARK_SIZE);
        let top = (plot.y.pixel(mark.duration_ms) - 1).min(plot.rect.bottom - MARK_SIZE);
        Rect { left, right, top, bottom: top + MARK_SIZE - i32::from(right - left > 2 * MARK_SIZE) }
    };
    for (kind, &(_, color)) in kinds.iter().enumerate() {
        marks
            .iter()
            .filter(|it| kind_of(it) == kind)
            .for_each(|it| canvas.rect(rect_of(it), color));
    }
    let Some((x, y)) = canvas.pointer.filter(|&it| slot.rect.holds(it)) else { return };
    let distance = |mark: &&Mark<'_>| {
        let rect = rect_of(mark);
        (x.clamp(rect.left, rect.right) - x).pow(2) + (rect.middle_y() - y).pow(2)
    };
    if let Some(mark) = marks.iter().min_by_key(distance) {
        canvas.hover_mark(slot.rect, rect_of(mark), || {
            tip(scene, mark, can_blame, style).colored(kinds[kind_of(mark)].1)
        });
    }
}

fn marks<'a>(canvas: &Canvas<'_>, scene: &Scene<'a>, slot: &Slot<'_>) -> Vec<Mark<'a>> {
    let Some(thinned) = scene.index.requests() else {
        slot.remark(canvas, "Only the slowest");
        let listed = scene.report.requests.iter().flat_map(|it| &it.slowest);
        let in_view = listed
            .filter(|it| it.start_ms <= slot.x.to && it.start_ms + it.duration_ms >= slot.x.from);
        let mark = |it: &'a RequestEntry| Mark {
            start_ms: it.start_ms,
            duration_ms: it.duration_ms,
            is_stopped: 2.0 * (it.paused_ms.unwrap_or(0.0) + it.stalled_ms.unwrap_or(0.0))
                >= it.duration_ms,
            of: Of::Listed(it),
        };
        return in_view.map(mark).collect();
    };
    let [start, end] = [slot.x.from, slot.x.to].map(Nanos::from_millis_f64);
    let parts = (slot.rect.width() / 2).max(1);
    let each = units::duration((slot.x.to - slot.x.from) / f64::from(parts));
    slot.remark(canvas, &format!("The slowest in each {each}"));
    let longest = thinned.longest(Interval { start, end }, parts as usize);
    let sides = longest.into_iter().flat_map(|both| both.into_iter().zip([false, true]));
    let mark = |(request, is_stopped): (Option<Request>, bool)| {
        let (start_ms, duration_ms) = (request?.start.millis(), request?.duration.millis());
        Some(Mark { start_ms, duration_ms, is_stopped, of: Of::Row(request?) })
    };
    sides.filter_map(mark).collect()
}

fn tip(scene: &Scene<'_>, mark: &Mark<'_>, can_blame: bool, style: &Style) -> Tip {
    let entry = match (&mark.of, scene.index.requests()) {
        (Of::Listed(entry), _) => (*entry).clone(),
        (Of::Row(request), Some(thinned)) => {
            RequestEntry::of(&View::new(scene.run, scene.selection), &thinned.requests, *request)
        }
        (Of::Row(_), None) => RequestEntry::default(),
    };
    let time = |ms: Option<f64>| ms.filter(|_| can_blame).map(units::duration);
    let event = entry.event.filter(|_| can_blame);
    let tip = Tip::new(entry.label.unwrap_or("Request".to_owned()))
        .row("Took", units::duration(mark.duration_ms))
        .row("Start", exact_moment(mark.start_ms, style))
        .row("Paused", time(entry.paused_ms))
        .row("Stalled", time(entry.stalled_ms))
        .row("File", entry.file)
        .row("Line", entry.line.map(units::count));
    let target = event.map(|it| Target::Event { track: it.track, index: it.index });
    Tip { moment_ms: Some(mark.start_ms), target, ..tip }
}
