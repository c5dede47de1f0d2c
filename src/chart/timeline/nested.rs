//! Zoomed in, each pause as an interval with its phases nested below it.

use super::Slot;
use crate::base::order::Order;
use crate::base::{Nanos, units};
use crate::chart::canvas::{Canvas, Rect};
use crate::chart::style::Swatch;
use crate::chart::tip::exact_millis;
use crate::chart::{Scene, Tip};
use crate::model::{PhaseId, TrackId};
use foldhash::HashMap;

const ROW_HEIGHT: i32 = 17;
const MOST_ROWS: usize = 4;
/// Narrower pauses are only bars.
const LEAST_WIDTH: f64 = 56.0;

struct Interval {
    pause: usize,
    /// Absent for the pause itself.
    phase: Option<PhaseId>,
    level: usize,
    start: Nanos,
    duration: Nanos,
    swatch: Swatch,
}

pub(super) struct Layout {
    intervals: Vec<Interval>,
    /// Some phase has no time of its own, and is put after the one before it.
    is_inferred: bool,
}

impl Layout {
    pub fn of(scene: &Scene<'_>, slot: &Slot<'_>, rows: &[usize]) -> Self {
        let mut layout = Self { intervals: Vec::new(), is_inferred: false };
        let edge = |position| slot.x.exact_pixel(position);
        for &row in rows {
            let (start, end) =
                (slot.ruler.start(TrackId::Pauses, row), slot.ruler.end(TrackId::Pauses, row));
            let has_phases = || scene.run.pauses().phases(row..row + 1).next().is_some();
            if edge(end) - edge(start) >= LEAST_WIDTH && has_phases() {
                // The bars keep some of a low lane.
                layout.add_pause(
                    scene,
                    row,
                    MOST_ROWS.min(((slot.rect.height() - 36) / ROW_HEIGHT) as usize),
                );
            }
        }
        layout
    }

    fn add_pause(&mut self, scene: &Scene<'_>, pause: usize, levels: usize) {
        let (run, event) = (scene.run, scene.run.pauses().event(pause));
        let (class, start) = (&run.classes[event.class], event.start.unwrap_or_default());
        let swatch = scene.index.kind_swatch(&class.kind);
        // For each phase, its interval and where its next child starts.
        let mut open = HashMap::default();
        open.insert(class.phase, (self.intervals.len(), start));
        self.intervals.push(Interval {
            pause,
            phase: None,
            level: 0,
            start,
            duration: event.duration,
            swatch,
        });

        let mut phases = event.phases;
        phases.retain(|time| !run.phases[time.phase].outside_pauses);
        phases.order_by_key(|time| run.phases.depth(time.phase));
        for time in phases {
            let phase = &run.phases[time.phase];
            let Some((parent, next)) = open.get_mut(&phase.parent) else { continue };
            let parent = &self.intervals[*parent];
            let at = time.offset.map_or(*next, |offset| start + offset);
            let (level, duration) =
                (parent.level + 1, time.duration.min(start + event.duration - at));
            let swatch =
                if level == 1 { scene.index.phase_swatch(&phase.name) } else { parent.swatch };
            *next = at + duration;
            if level < levels {
                self.is_inferred |= time.offset.is_none();
                open.insert(Some(time.phase), (self.intervals.len(), at));
                self.intervals.push(Interval {
                    pause,
                    phase: Some(time.phase),
                    level,
                    start: at,
                    duration,
                    swatch,
                });
            }
        }
    }

    pub fn height(&self) -> i32 {
        self.intervals
            .iter()
            .map(|interval| (interval.level as i32 + 1) * ROW_HEIGHT + 8)
            .max()
            .unwrap_or(0)
    }

    pub fn draw(&self, canvas: &mut Canvas<'_>, scene: &Scene<'_>, slot: &Slot<'_>) {
        if self.is_inferred && slot.rect.width() > 420 {
            slot.remark(canvas, "Phases are laid end to end: the trace gives only their lengths");
        }
        let (run, style) = (scene.run, canvas.style);
        for interval in &self.intervals {
            let (left, right) = (interval.start, interval.start + interval.duration);
            let (left, right) = (slot.x.pixel(left.millis()), slot.x.pixel(right.millis()));
            if right <= left {
                continue;
            }
            let top = slot.rect.top + interval.level as i32 * ROW_HEIGHT;
            let rect =
                Rect { left, right: (right - 1).max(left + 1), top, bottom: top + ROW_HEIGHT - 1 };
            let kind = &run.classes[run.pauses().class(interval.pause)].kind;
            let name = interval.phase.map_or(kind, |phase| &run.phases[phase].name);
            let (color, ms) = (canvas.theme.of(interval.swatch), interval.duration.millis());
            canvas.labelled_rect(rect, color, &format!("{name}  {}", units::duration(ms)));
            canvas.hover_mark(rect, rect, || {
                let pause =
                    Tip::of_event(run, TrackId::Pauses, interval.pause, style).colored(color);
                let Some(phase) = interval.phase else { return pause };
                let share = ms / run.pauses().duration(interval.pause).millis();
                Tip { title: run.phases.path(phase), rows: Vec::new(), ..pause }
                    .row("Duration", exact_millis(ms))
                    .row("Of the pause", units::percent(share))
            });
        }
    }
}
