//! The timeline: lanes of occupancy, pauses and whatever else the run has, over one time axis.

mod nested;
mod notes;
mod occupancy;
mod overview;
mod pauses;
mod rates;
mod requests;
mod ruler;
mod strip;

use super::axis::{Axis, Unit};
use super::canvas::{Align, Canvas, Rect, TimeScale};
use super::plot::{Plot, RIGHT_MARGIN, X_LABELS, Y_LABELS};
use super::{RunIndex, Scene, Style};
use crate::analysis::pauses::unlisted;
use crate::analysis::{Selection, View};
use crate::model::{Measure, Run, Space, TrackId};
pub(super) use overview::{HEIGHT as OVERVIEW_HEIGHT, draw as draw_overview};
pub(super) use pauses::add_kinds_to_legend;
use ruler::Ruler;
use serde::{Deserialize, Serialize};

const LANE_HEADING: i32 = 22;

#[derive(Debug, Default, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(inline))]
#[serde(default)]
pub(crate) struct Options {
    /// What is in view. It leads the selection during a gesture.
    range: Option<(f64, f64)>,
    /// Lanes that were switched from their default.
    toggled_lanes: Vec<Lane>,
    selected: Option<(TrackId, usize)>,
    /// A stretch of time to point out, such as a worst window.
    highlight: Option<(f64, f64)>,
    /// Lengths of pause to point out.
    durations_ms: Option<(f64, f64)>,
    /// The rows are a few that stand for many, so their zigzag is not the heap's.
    is_outline: bool,
    /// The user's own: from, to and the text.
    notes: Vec<(f64, f64, String)>,
    /// The height that the first screen has left. The tall lanes give way to it, down to a limit.
    room: Option<i32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub(crate) enum Lane {
    Heap,
    Metaspace,
    Rates,
    Requests,
    Pauses,
    Concurrent,
    Stalls,
    Safepoints,
    Utilization,
}

/// A lane that a run has the data for.
#[derive(Clone, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub(crate) struct LaneChoice {
    lane: Lane,
    title: &'static str,
    by_default: bool,
}

impl LaneChoice {
    /// It is computed from the rows, so a report that kept only some cannot draw it.
    pub fn needs_every_row(&self) -> bool {
        matches!(self.lane, Lane::Rates | Lane::Utilization)
    }
}

impl Lane {
    fn title(self) -> &'static str {
        match self {
            Self::Heap => "Heap",
            Self::Metaspace => "Metaspace",
            Self::Rates => "Allocation and promotion rate",
            Self::Requests => "Requests",
            Self::Pauses => "Pauses",
            Self::Concurrent => "Concurrent work",
            Self::Stalls => "Allocation stalls",
            Self::Safepoints => "Other safepoints",
            Self::Utilization => "Utilization",
        }
    }

    /// Absent for the tall ones, which take what there is.
    fn fixed_height(self) -> Option<i32> {
        match self {
            Self::Heap | Self::Requests | Self::Pauses => None,
            Self::Metaspace | Self::Rates | Self::Utilization => Some(76),
            Self::Concurrent | Self::Stalls | Self::Safepoints => Some(16),
        }
    }
}

/// From the top down. Empty when the run has nothing to put on a timeline.
pub(crate) fn lane_choices(run: &Run) -> Vec<LaneChoice> {
    let is_timed = run.clock.span.is_some();
    let has = |id| is_timed && !run.track(id).is_empty();
    let has_sizes = |space| {
        let measures = [Measure::Before(space), Measure::After(space)];
        ruler::tracks_with_sizes(run)
            .any(|id| measures.iter().any(|&m| !run.track(id).column(m).is_empty()))
    };
    let has_both_sizes =
        |id| [Measure::BEFORE, Measure::AFTER].iter().all(|&m| !run.track(id).column(m).is_empty());
    let has_rates = is_timed && ruler::tracks_with_sizes(run).any(has_both_sizes);
    let lists_every_pause = unlisted(&View::new(run, &Selection::default())).is_none();
    let lanes = [
        (Lane::Heap, has_sizes(Space::Heap), true),
        (Lane::Metaspace, has_sizes(Space::Metaspace), false),
        (Lane::Rates, has_rates && !run.omits_collections(), false),
        (Lane::Pauses, !run.pauses().is_empty(), true),
        (Lane::Concurrent, has(TrackId::Concurrent), true),
        (Lane::Stalls, has(TrackId::Stalls), true),
        (Lane::Safepoints, has(TrackId::Safepoints), true),
        (
            Lane::Utilization,
            has(TrackId::Pauses) && lists_every_pause && !run.omits_collections(),
            false,
        ),
    ];
    let present = lanes.into_iter().filter(|lane| lane.1);
    present
        .map(|(lane, _, by_default)| LaneChoice { lane, title: lane.title(), by_default })
        .collect()
}

/// Their lane lies just above the pauses.
pub(super) fn offer_requests(lanes: &mut Vec<LaneChoice>, has_requests: bool) {
    let lane = Lane::Requests;
    lanes.retain(|it| it.lane != lane);
    if has_requests {
        let place = lanes.partition_point(|it| (it.lane as usize) < lane as usize);
        lanes.insert(place, LaneChoice { lane, title: lane.title(), by_default: true });
    }
}

/// All that the timeline can show: the run's span, or its pause numbers when it has no clock.
pub(crate) fn extent(run: &Run) -> (f64, f64) {
    Ruler::new(run, None).range
}

fn lanes<'a>(index: &'a RunIndex, options: &'a Options) -> impl Iterator<Item = Lane> + 'a {
    let shown = index
        .lanes
        .iter()
        .filter(|choice| choice.by_default != options.toggled_lanes.contains(&choice.lane));
    shown.map(|choice| choice.lane)
}

/// Of the lanes that are not of a fixed height. It does not change when a lane is switched.
fn tall_height(scene: &Scene<'_>, options: &Options, style: &Style) -> i32 {
    const HEIGHTS: (i32, i32) = (56, 136);
    let usual =
        scene.index.lanes.iter().filter(|it| it.by_default).map(|it| it.lane.fixed_height());
    let fixed: i32 = usual.clone().map(|height| LANE_HEADING + 4 + height.unwrap_or(0)).sum();
    let tall = usual.filter(Option::is_none).count().max(1) as i32;
    match options.room {
        _ if style.width < 600 => 104,
        Some(room) => (room.saturating_sub(fixed + X_LABELS) / tall).clamp(HEIGHTS.0, HEIGHTS.1),
        None => HEIGHTS.1,
    }
}

pub(super) fn height(scene: &Scene<'_>, options: &Options, style: &Style) -> i32 {
    let tall = tall_height(scene, options, style);
    let lanes = lanes(scene.index, options)
        .map(|lane| LANE_HEADING + lane.fixed_height().unwrap_or(tall) + 4);
    lanes.sum::<i32>() + X_LABELS
}

/// The place of one lane, before its vertical scale is known.
struct Slot<'a> {
    rect: Rect,
    ruler: &'a Ruler<'a>,
    x: Axis,
    is_last: bool,
    /// See [`Options::is_outline`].
    is_outline: bool,
}

impl Slot<'_> {
    fn plot(&self, canvas: &Canvas<'_>, y: Axis) -> Plot {
        Plot::new(canvas, self.rect, self.x.clone(), y, self.is_last)
    }

    /// Adds to the lane's heading.
    fn remark(&self, canvas: &Canvas<'_>, text: &str) {
        canvas.text(text, (self.rect.right, self.rect.top - 10), Align::Right, canvas.theme.muted);
    }
}

pub(super) fn draw(canvas: &mut Canvas<'_>, scene: &Scene<'_>, options: &Options) {
    let ruler = Ruler::new(scene.run, options.range);
    let unit = if ruler.is_timed { Unit::Moment(canvas.style.local_zero_ms) } else { Unit::Count };
    let mut rect =
        Rect { left: Y_LABELS, right: canvas.bounds().right - RIGHT_MARGIN, top: 0, bottom: -4 };
    let x = Axis::new(unit, ruler.range.0, ruler.range.1).placed((rect.left, rect.right), 96);
    canvas.drawn.time_scale =
        Some(TimeScale { left: rect.left, right: rect.right, from: x.from, to: x.to });

    let (is_outline, tall) = (options.is_outline, tall_height(scene, options, canvas.style));
    let mut lanes = lanes(scene.index, options).peekable();
    while let Some(lane) = lanes.next() {
        rect.top = rect.bottom + 4 + LANE_HEADING;
        rect.bottom = rect.top + lane.fixed_height().unwrap_or(tall);
        canvas.heading(lane.title(), (rect.left, rect.top - 10));
        let slot =
            Slot { rect, ruler: &ruler, x: x.clone(), is_last: lanes.peek().is_none(), is_outline };
        match lane {
            Lane::Heap => occupancy::draw_heap(canvas, scene, &slot),
            Lane::Metaspace => occupancy::draw_metaspace(canvas, scene, &slot),
            Lane::Rates => rates::draw_rates(canvas, scene, &slot),
            Lane::Requests => requests::draw(canvas, scene, &slot),
            Lane::Pauses => pauses::draw(canvas, scene, &slot, options),
            Lane::Concurrent => strip::draw(canvas, scene, &slot, TrackId::Concurrent),
            Lane::Stalls => strip::draw(canvas, scene, &slot, TrackId::Stalls),
            Lane::Safepoints => strip::draw(canvas, scene, &slot, TrackId::Safepoints),
            Lane::Utilization => rates::draw_utilization(canvas, scene, &slot),
        }
    }
    draw_overlays(
        canvas,
        scene,
        options,
        &Slot {
            rect: Rect { top: LANE_HEADING, ..rect },
            ruler: &ruler,
            x,
            is_last: false,
            is_outline,
        },
    );
}

/// What crosses all the lanes: gaps between files, the highlight and the runtime's notices.
fn draw_overlays(canvas: &mut Canvas<'_>, scene: &Scene<'_>, options: &Options, all: &Slot<'_>) {
    let between = |from: f64, to: f64| {
        let left = all.x.pixel(from);
        (to >= all.x.from && from <= all.x.to).then(|| Rect {
            left,
            right: all.x.pixel(to).max(left + 1),
            ..all.rect
        })
    };
    for gap in
        scene.run.clock.gaps.iter().filter_map(|gap| between(gap.start.millis(), gap.end.millis()))
    {
        canvas.rect(gap, canvas.theme.grid.faded(0.85));
        if gap.width() > 90 {
            canvas.placeholder(gap, "Not in the files");
        }
    }
    if let Some(band) = options.highlight.and_then(|(from, to)| between(from, to)) {
        canvas.rect(band, canvas.theme.accent.faded(0.12));
        canvas.outline(band, canvas.theme.accent.faded(0.6));
    }
    notes::draw(canvas, &options.notes, &between);
    if !all.ruler.is_timed {
        return;
    }
    for (x, rows) in all.ruler.columns(TrackId::Notices, all, 8) {
        let x = if rows.len() == 1 {
            all.x.pixel(all.ruler.start(TrackId::Notices, rows.start))
        } else {
            x + 4
        };
        let (top, style) = (all.rect.top, canvas.style);
        canvas.polygon(vec![(x - 5, top), (x + 5, top), (x, top + 9)], canvas.theme.danger);
        let region = Rect { left: x - 7, right: x + 7, top: top - 6, bottom: top + 14 };
        canvas
            .hover(region, || super::Tip::of_event(scene.run, TrackId::Notices, rows.start, style));
    }
}
