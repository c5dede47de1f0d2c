//! Times as people type them: "go to 14:03", and the ends of a range.

use super::{Answer, EventRef, Session, Span};
use crate::analysis::View;
use crate::base::order::Order;
use crate::base::typed::TypedTime;
use crate::base::{Interval, Nanos, units};
use crate::model::TrackId;
use crate::report::moment::{ClockFace, MomentReport, described};
use crate::report::pauses::EventReport;
use crate::share::PageView;
use serde::{Deserialize, Serialize};
use std::rc::Rc;

/// An instant is looked at with this much on either side.
const AROUND_INSTANT: Nanos = Nanos::from_millis(500);
/// A line's clock time may be this far from where its uptime puts it.
const STAMP_SLACK: Nanos = Nanos::from_millis(100);
const MOST_OCCURRENCES: usize = 10;
const STOPS: [TrackId; 3] = [TrackId::Pauses, TrackId::Stalls, TrackId::Safepoints];

#[derive(Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub(crate) struct Asked {
    text: String,
    /// Of a time that names none. Absent for that of the log's own stamps.
    zone: Option<i32>,
    /// Of several occurrences, the one that starts nearest to this. By default the worst.
    near_ms: Option<f64>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub(super) struct Visit {
    /// The time alone, without the line that it was pasted in.
    text: String,
    start_ms: f64,
    /// What the sentence is about.
    span: Span,
    /// The same, with the whole of `event`.
    range: Span,
    event: Option<(EventRef, EventReport)>,
    sentence: String,
    occurrences: Occurrences,
}

/// Of a time that the run passes several times.
#[derive(Default, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub(super) struct Occurrences {
    count: usize,
    /// The start of each of the worst, with what happened then, the worst first.
    worst: Vec<(f64, String)>,
}

impl Session {
    /// Sets how tables and charts show moments, and gives that for the page's own text.
    pub(super) fn set_clock(&mut self, view: PageView) -> Answer<&ClockFace> {
        self.face = Rc::new(view.face(&self.scene()?.run.clock));
        Ok(&self.face)
    }

    pub(super) fn go_to(&self, Asked { text, zone, near_ms }: Asked) -> Answer<Visit> {
        let (scene, time) = (self.scene()?, TypedTime::pasted(&text)?);
        let view = View::new(scene.run, scene.selection);
        let all = scene.run.clock.occurrences(&time, zone)?;
        let occurrences = rank(&view, &all);
        let asked = nearest(&all, near_ms.or(occurrences.worst.first().map(|it| it.0)));
        let (span, whole) = (widened(asked), scene.run.clock.span.unwrap_or_default());
        if span.end <= whole.start || span.start > whole.end {
            let [start, end] = [whole.start, whole.end].map(|it| self.face.moment(it.millis()));
            return Err(format!(
                "The trace runs from {start} to {end}, so it does not cover {}.",
                time.text()
            )
            .into());
        }
        let moment = MomentReport::of_view(&view, span);
        let mut sentence = match self.trace.data.summary() {
            None => moment.sentence.clone(),
            Some(_) => "This report keeps only the worst pauses, so it cannot say how long the program was stopped.".to_owned(),
        };
        let stamped = stamped_at(&view, asked.start).filter(|_| span != asked);
        if let Some((_, event)) = &stamped {
            sentence =
                format!("At that stamp: {}. The second around it: {sentence}", described(event));
        }
        let event = stamped.or_else(|| moment.worst_event().map(|(id, event)| (id, event.clone())));
        let from = event
            .as_ref()
            .and_then(|it| it.1.start_ms)
            .unwrap_or(f64::MAX)
            .min(span.start.millis());
        Ok(Visit {
            text: time.text().to_owned(),
            start_ms: asked.start.millis(),
            span: (span.start.millis(), span.end.millis()),
            range: (from.max(whole.start.millis()), span.end.min(whole.end).millis()),
            event: event.map(|(id, event)| ((id, event.index), event)),
            sentence,
            occurrences,
        })
    }

    /// Where a range starts or ends. An end is the first occurrence after `near_ms`, if there is one.
    pub(super) fn range_edge(&self, (asked, is_end): (Asked, bool)) -> Answer<(f64, Occurrences)> {
        let scene = self.scene()?;
        let all = scene.run.clock.occurrences(&TypedTime::pasted(&asked.text)?, asked.zone)?;
        let occurrences = rank(&View::new(scene.run, scene.selection), &all);
        let later = all.iter().find(|it| is_end && Some(it.start.millis()) > asked.near_ms);
        let worst = occurrences.worst.first().map(|it| it.0);
        let found = later.copied().unwrap_or_else(|| nearest(&all, asked.near_ms.or(worst)));
        Ok((found.start.millis(), occurrences))
    }
}

fn nearest(all: &[Interval], ms: Option<f64>) -> Interval {
    let distance = |it: &Interval| ms.map(|ms| (it.start - Nanos::from_millis_f64(ms)).abs());
    all.iter().copied().min_by_key(distance).unwrap_or_default()
}

fn widened(asked: Interval) -> Interval {
    match asked.length() > Nanos::MILLISECOND {
        true => asked,
        false => {
            Interval { start: asked.start - AROUND_INSTANT, end: asked.start + AROUND_INSTANT }
        }
    }
}

/// By the time that the program lost.
fn rank(view: &View<'_>, all: &[Interval]) -> Occurrences {
    let weigh = |asked: &Interval| {
        let moment = MomentReport::of_view(view, widened(*asked));
        let longest_ms = moment.worst_event().map_or(0.0, |it| it.1.duration_ms);
        let times = [moment.stopped_ms, moment.stalled_ms, moment.safepoint_ms];
        let what = moment.worst_event().map_or("no pause".to_owned(), |(id, _)| {
            let noun = match id {
                TrackId::Stalls => "stall",
                TrackId::Safepoints => "safepoint",
                _ => "pause",
            };
            format!("longest {noun} {}", units::duration(longest_ms))
        });
        (times.into_iter().flatten().sum::<f64>().max(longest_ms), (asked.start.millis(), what))
    };
    let mut ranked: Vec<_> = all.iter().filter(|_| all.len() > 1).map(weigh).collect();
    ranked.order_by(|a, b| b.0.total_cmp(&a.0));
    Occurrences {
        count: all.len(),
        worst: ranked.into_iter().take(MOST_OCCURRENCES).map(|it| it.1).collect(),
    }
}

/// The event that holds an instant, or whose first or last line is stamped with it.
fn stamped_at(view: &View<'_>, at: Nanos) -> Option<(TrackId, EventReport)> {
    /// Stalls overlap, so the one that ends here may have begun many rows ago.
    const LOOK_BACK: usize = 256;
    let near = STOPS.into_iter().flat_map(|id| {
        let track = view.run.track(id);
        let end = track.rows_starting_in(at, at + STAMP_SLACK).end;
        let rows = (end.saturating_sub(LOOK_BACK)..end)
            .filter(move |&row| id != TrackId::Pauses || view.shows(track.class(row)));
        rows.filter_map(move |row| {
            let (start, end) = track.start(row).zip(track.end(row))?;
            let outside = (start - at).max(at - end).max(Nanos::ZERO);
            // Stamps are whole milliseconds, and the line that names a pause is its last.
            let to_edge = ((end - at).abs()).min((start - at).abs() + Nanos::MILLISECOND);
            let is_stamp = to_edge <= Nanos::from_millis(2);
            (outside <= STAMP_SLACK).then_some((
                (!is_stamp, if is_stamp { to_edge } else { outside }),
                id,
                row,
            ))
        })
    });
    near.min_by_key(|it| it.0).map(|(_, id, row)| (id, EventReport::of(view.run, id, row)))
}
