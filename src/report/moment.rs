//! What happened at one time: the answer to "go to 14:03", and to a click on a pause.

mod clock_face;

pub(crate) use super::event_detail::EventDetail;
use super::pauses::EventReport;
use crate::analysis::mmu::Stops;
use crate::analysis::{Selection, View, covered, pauses, phases};
use crate::base::{Interval, Nanos, units};
use crate::model::{Run, TrackId};
pub(crate) use clock_face::ClockFace;
use serde::Serialize;

/// Nothing much happened when less than this share was lost, in events all shorter than this.
const QUIET_SHARE: f64 = 0.01;
const QUIET_EVENT: Nanos = Nanos::from_millis(10);

/// Unlike a range, this counts what began earlier, and only the time that lies in the interval.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub(crate) struct MomentReport {
    /// In GC pauses. This and the next two are absent when the trace cannot tell.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stopped_ms: Option<f64>,
    /// Of the part of the interval that the trace covers.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub share: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pause_count: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub worst: Option<EventReport>,
    /// The path of the phase with the most self time in that pause.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub worst_phase: Option<String>,
    /// While any thread waited for memory.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stalled_ms: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub worst_stall: Option<EventReport>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub safepoint_ms: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub worst_safepoint: Option<EventReport>,
    pub sentence: String,
}

/// The events of one track that touch an interval.
struct Activity {
    time: Nanos,
    count: u64,
    longest: Option<EventReport>,
}

impl Activity {
    fn of(view: &View<'_>, id: TrackId, interval: Interval) -> Self {
        let (run, track) = (view.run, view.run.track(id));
        let reach = track.durations().extremes(0..track.len()).map_or(0, |(_, longest)| longest);
        let rows = track.rows_starting_in(interval.start - Nanos(reach), interval.end);
        let rows = rows.filter(|&row| id != TrackId::Pauses || view.shows(track.class(row)));
        let times = rows.filter_map(|row| Some((row, track.start(row)?, track.end(row)?)));
        let (mut count, mut longest) = (0, None);
        let touching = times
            .filter(|&(_, start, end)| end > interval.start || start == interval.start)
            .map(|(row, start, end)| {
                count += 1;
                if longest.is_none_or(|(_, duration)| end - start > duration) {
                    longest = Some((row, end - start));
                }
                Interval { start, end }
            });
        let time = Stops::within(interval, touching).stopped_in(interval);
        Self { time, count, longest: longest.map(|(row, _)| EventReport::of(run, id, row)) }
    }

    fn longest_ms(&self) -> f64 {
        self.longest.as_ref().map_or(0.0, |event| event.duration_ms)
    }
}

impl MomentReport {
    #[cfg(test)]
    pub fn of(run: &Run, interval: Interval) -> Self {
        Self::of_view(&View::new(run, &Selection::default()), interval)
    }

    /// The view's filter counts, and its range does not.
    pub fn of_view(view: &View<'_>, interval: Interval) -> Self {
        let run = view.run;
        let saying = |sentence: &str| Self { sentence: sentence.to_owned(), ..Self::default() };
        let Some(span) = run.clock.span else {
            return saying("The trace has no timestamps, so it cannot tell what happened then.");
        };
        let inside =
            Interval { start: interval.start.max(span.start), end: interval.end.min(span.end) };
        let seen: Nanos = match inside.start < inside.end {
            true => covered(&run.clock, inside).into_iter().map(Interval::length).sum(),
            false => Nanos::ZERO,
        };
        if seen == Nanos::ZERO {
            return saying("The trace does not cover that time.");
        }
        let others = [TrackId::Summaries, TrackId::Stalls, TrackId::Safepoints];
        if !run.records_pauses && others.iter().all(|&id| run.track(id).is_empty()) {
            return saying("The trace records no pauses, so it cannot tell what happened then.");
        }
        let mut report = Self::of_covered(view, inside, seen);
        if view.is_filtered() {
            report.sentence += " Hidden pauses are left out.";
        }
        if seen < interval.length() {
            let seen = units::duration(seen.millis());
            report.sentence += &format!(" The trace covers only {seen} of that time.");
        }
        report
    }

    fn of_covered(view: &View<'_>, interval: Interval, seen: Nanos) -> Self {
        let run = view.run;
        let [pauses, stalls, safepoints] = [TrackId::Pauses, TrackId::Stalls, TrackId::Safepoints]
            .map(|id| Activity::of(view, id, interval));
        let is_complete = run.records_pauses && lists_every_pause(run, interval);
        let has = |id| !run.track(id).is_empty();
        let share_of = |time: Nanos| (time.0 as f64 / seen.0 as f64).min(1.0);
        let is_quiet = share_of(pauses.time + stalls.time + safepoints.time) < QUIET_SHARE
            && [&pauses, &stalls, &safepoints]
                .iter()
                .all(|of| of.longest_ms() < QUIET_EVENT.millis());
        let mut report = Self {
            stopped_ms: is_complete.then(|| pauses.time.millis()),
            share: is_complete.then(|| share_of(pauses.time)),
            pause_count: is_complete.then_some(pauses.count),
            worst_phase: pauses
                .longest
                .as_ref()
                .and_then(|pause| Some(slowest_phase(run, pause.index)?.0)),
            worst: pauses.longest,
            stalled_ms: has(TrackId::Stalls).then(|| stalls.time.millis()),
            safepoint_ms: (run.records_safepoints || has(TrackId::Safepoints))
                .then(|| safepoints.time.millis()),
            worst_stall: stalls.longest,
            worst_safepoint: safepoints.longest,
            sentence: String::new(),
        };
        report.sentence = report.describe(is_quiet && is_complete, has(TrackId::Summaries));
        report
    }

    /// The longest pause, stall or other safepoint.
    pub fn worst_event(&self) -> Option<(TrackId, &EventReport)> {
        let events = [
            (TrackId::Safepoints, &self.worst_safepoint),
            (TrackId::Stalls, &self.worst_stall),
            (TrackId::Pauses, &self.worst),
        ];
        let known = events.into_iter().filter_map(|(id, event)| Some((id, event.as_ref()?)));
        known.max_by(|a, b| a.1.duration_ms.total_cmp(&b.1.duration_ms))
    }

    fn describe(&self, is_quiet: bool, has_sums: bool) -> String {
        let mut parts = Vec::new();
        if is_quiet {
            parts.push("Nothing much happened.".to_owned());
        }
        parts.push(match (self.pause_count, self.stopped_ms.zip(self.share)) {
            (Some(count @ 1..), Some((stopped_ms, share))) => format!(
                "GC stopped the program for {} ({} of the time) in {}.",
                units::duration(stopped_ms),
                units::percent(share),
                units::counted(count, "pause")
            ),
            (Some(_), _) => "There was no GC pause.".to_owned(),
            _ if !has_sums => "The trace does not record GC pauses.".to_owned(),
            _ => "The trace gives some pauses only as sums, so it cannot tell how long the \
                  program was stopped."
                .to_owned(),
        });
        if let Some(worst) = self.worst.as_ref().filter(|_| !is_quiet) {
            let subject = if self.pause_count == Some(1) { "It" } else { "The longest" };
            let phase =
                self.worst_phase.as_ref().map(|phase| format!("; its slowest phase was {phase}"));
            parts.push(format!("{subject} was {}{}.", described(worst), phase.unwrap_or_default()));
        }
        if let Some((total_ms, worst)) = self.stalled_ms.zip(self.worst_stall.as_ref()) {
            let [total, longest] = [total_ms, worst.duration_ms].map(units::duration);
            parts.push(format!(
                "Threads waited for memory for {total}; the longest stall was {longest}."
            ));
        }
        if let Some((total_ms, worst)) = self.safepoint_ms.zip(self.worst_safepoint.as_ref()) {
            let (total, worst) = (units::duration(total_ms), described(worst));
            parts
                .push(format!("Safepoints that are not GC took {total}; the longest was {worst}."));
        }
        parts.join(" ")
    }
}

/// A sum carries the time of its collection, not of the pauses in it, so a near one counts.
fn lists_every_pause(run: &Run, interval: Interval) -> bool {
    let sums = run.track(TrackId::Summaries);
    let rows = sums.rows_starting_in(interval.start, interval.end);
    let selection = Selection {
        from_ms: rows.start.checked_sub(1).and_then(|row| sums.start(row)).map(Nanos::millis),
        to_ms: sums.start(rows.end).map(|start| (start + Nanos::MICROSECOND).millis()),
        ..Selection::default()
    };
    pauses::unlisted(&View::new(run, &selection)).is_none()
}

/// The path of the phase with the most self time in a pause, and that time.
pub(super) fn slowest_phase(run: &Run, row: usize) -> Option<(String, Nanos)> {
    // The phase that stands for the whole pause says no more than its kind does.
    let whole = run.classes[run.pauses().class(row)].phase;
    let parts = phases::of_event(run, TrackId::Pauses, row).into_iter();
    let parts = parts.filter(|&(id, _)| Some(id) != whole && !run.phases[id].outside_pauses);
    let (id, own) =
        parts.filter_map(|(id, time)| Some((id, time?.own))).max_by_key(|&(_, own)| own)?;
    Some((run.phases.path(id), own))
}

/// `Full (System.gc()), 1.2 s`.
pub(crate) fn described(event: &EventReport) -> String {
    let cause = event.cause.as_ref().map(|cause| format!(" ({cause})")).unwrap_or_default();
    format!("{}{cause}, {}", event.kind, units::duration(event.duration_ms))
}
