//! Was it GC that made the requests slow?

mod tables;
mod words;

use super::findings::EventId;
use crate::analysis::requests::offset::{self, Agreement};
use crate::analysis::requests::{Greatest, Request, RequestOptions, Requests};
use crate::analysis::{Selection, View, pauses};
use crate::base::{Interval, Nanos};
use crate::model::TrackId;
use crate::model::requests::RequestLog;
use serde::{Deserialize, Serialize};

const LISTED: usize = 50;

/// Figures are of the requests that start in the range, while the trace was written.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
pub(crate) struct RequestReport {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub count: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub p99_ms: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub slow_ms: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub slow_count: Option<u64>,
    /// Pauses cover half of the request or more.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub slow_in_pauses: Option<u64>,
    /// Pauses and stalls together do, and pauses alone do not.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub slow_in_stalls: Option<u64>,
    /// In place of those two, where the stamps are too coarse for them.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub slow_in_gc_at_most: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub p99_without_pauses_ms: Option<f64>,
    /// The answer in a sentence or two.
    pub message: String,
    /// How each file was read, and what of it was left out.
    pub readings: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[serde(deserialize_with = "crate::base::json::if_known")]
    pub doubt: Option<Doubt>,
    /// The whole shift with which the requests would fit the trace.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub suggested_shift_ms: Option<f64>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub slowest: Vec<RequestEntry>,
}

/// Why GC can be neither blamed nor cleared.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Doubt {
    /// A file does not say what its stamps mark, or the unit of its durations.
    OpenReading,
    NoWallClock,
    UnlistedPauses,
    /// No request falls in the run.
    NoOverlap,
    /// Many fall outside a run that is long enough for all.
    PartOverlap,
    EmptyRange,
    /// They fit far better with a shift.
    ClockOffset,
    /// Requests end while the program is stopped, and no shift explains it.
    EndsInPauses,
    CoarseStamps,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
pub(crate) struct RequestEntry {
    pub start_ms: f64,
    pub duration_ms: f64,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub paused_ms: Option<f64>,
    /// Beside the pauses.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stalled_ms: Option<f64>,
    /// The pause or stall that covers most of it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub event: Option<EventId>,
    /// Private.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub label: Option<String>,
    /// Where there are several. Private.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub file: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub line: Option<u64>,
}

impl RequestReport {
    /// Absent without requests, and for a run that is not of a collector.
    pub fn of(view: &View<'_>, logs: &[RequestLog], options: &RequestOptions) -> Option<Self> {
        if logs.is_empty() || !view.run.records_pauses {
            return None;
        }
        let readings = logs.iter().map(|log| words::reading(view.run, log, options)).collect();
        let mut report = Self { readings, ..Self::default() };
        let Some(requests) = Requests::of(view, logs, options) else {
            let question = logs.iter().find_map(|log| words::question(log, options));
            let doubt = if question.is_some() { Doubt::OpenReading } else { Doubt::NoWallClock };
            let message = question.unwrap_or_else(|| words::NO_WALL_CLOCK.to_owned());
            return Some(Self { doubt: Some(doubt), message, ..report });
        };
        report.count_up(view, &requests, options);
        let (agreement, shift) = report.check_clocks(view, &requests, options);
        report.suggested_shift_ms = shift.map(|it| it.millis() + options.shift_ms.unwrap_or(0.0));
        report.message = words::answer(&report, view, &requests, agreement);
        Some(report)
    }

    /// The slow requests that pauses or stalls stopped.
    pub fn slow_in_gc(&self) -> Option<u64> {
        self.slow_in_pauses?.checked_add(self.slow_in_stalls?)
    }

    /// Whether the requests' times are good enough to say which of them a pause stopped.
    pub fn can_blame(&self) -> bool {
        self.slow_in_gc_at_most.is_none() && self.doubt.is_none_or(|it| it == Doubt::EmptyRange)
    }

    /// Whether it stopped a tenth of the slow requests or more.
    pub fn is_gc_a_cause(&self) -> bool {
        self.slow_in_gc()
            .zip(self.slow_count)
            .is_some_and(|(in_gc, slow)| in_gc >= slow.div_ceil(10).max(1))
    }

    fn count_up(&mut self, view: &View<'_>, requests: &Requests<'_>, options: &RequestOptions) {
        let mut count = 0;
        requests.each_in(view.range, &mut |_| count += 1);
        if view.range.is_none() && count > 0 && count < requests.total_count() {
            self.readings.push(words::left_out(requests.total_count() - count));
        }
        let [mut whole, mut unpaused] = [(); 2].map(|()| Greatest::above_p99(count));
        requests.each_in(view.range, &mut |request| {
            whole.add(request.duration);
            // What is no longer than the least kept cannot become so by losing its pauses.
            if unpaused.least().is_none_or(|least| !unpaused.is_full() || request.duration > least)
            {
                unpaused.add(request.duration - requests.paused.within(request.interval()));
            }
        });
        let Some(p99) = whole.least() else { return };
        let slow = options.slow_ms.map_or(p99, Nanos::from_millis_f64);
        let (mut slowest, mut slow_count) = (Greatest::new(LISTED), 0);
        let (mut in_pauses, mut in_gc, mut at_most) = (0, 0, 0);
        requests.each_in(view.range, &mut |request| {
            if request.duration >= slow {
                let (interval, blur) = (request.interval(), Nanos(requests.tick.0 / 2));
                let widest = Interval { start: interval.start - blur, end: interval.end + blur };
                slowest.add(request);
                slow_count += 1;
                in_pauses += u64::from(requests.paused.dominate(interval));
                in_gc += u64::from(requests.held.dominate(interval));
                at_most +=
                    u64::from(requests.held.within(widest).0 >= (request.duration.0 / 2).max(1));
            }
        });
        (self.count, self.p99_ms) = (Some(count as u64), Some(p99.millis()));
        (self.slow_ms, self.slow_count) = (Some(slow.millis()), Some(slow_count));
        let entry = |request| RequestEntry::of(view, requests, request);
        self.slowest = slowest.into_sorted().into_iter().map(entry).collect();
        (self.slow_in_pauses, self.slow_in_stalls) = (Some(in_pauses), Some(in_gc - in_pauses));
        self.p99_without_pauses_ms = unpaused.least().map(Nanos::millis);
        if pauses::unlisted(view).is_some() {
            self.withdraw(Doubt::UnlistedPauses);
        } else if requests.tick.0 > slow.0 / 4 && slow_count > 0 {
            self.withdraw(Doubt::CoarseStamps);
            self.slow_in_gc_at_most = Some(at_most);
            self.doubt.take_if(|_| at_most == 0);
        }
    }

    /// Takes back the figures that rest on knowing when each request ran.
    fn withdraw(&mut self, doubt: Doubt) {
        self.doubt = Some(doubt);
        (self.slow_in_pauses, self.slow_in_stalls) = (None, None);
        (self.slow_in_gc_at_most, self.p99_without_pauses_ms) = (None, None);
        for entry in &mut self.slowest {
            (entry.paused_ms, entry.stalled_ms, entry.event) = (None, None, None);
        }
    }

    /// Whether many requests lie beyond a run that could hold them all, and a shift could matter.
    fn overhangs(&self, view: &View<'_>, requests: &Requests<'_>) -> bool {
        let matters = |stop: Interval| Some(2.0 * stop.length().millis()) >= self.slow_ms;
        let would_fit = |(theirs, own): (Interval, Interval)| theirs.length() <= own.length();
        view.range.is_none()
            && self.slow_count > Some(0)
            && 10 * self.count.unwrap_or(0) < 9 * requests.total_count() as u64
            && requests.held.stops().any(matters)
            && requests.span().zip(view.run.clock.span).is_some_and(would_fit)
    }

    /// Gives the further shift that would mend a doubt.
    fn check_clocks(
        &mut self,
        view: &View<'_>,
        requests: &Requests<'_>,
        options: &RequestOptions,
    ) -> (Agreement, Option<Nanos>) {
        const FEWEST_FITTING: usize = 3;
        let mut in_run = self.count.unwrap_or(0);
        if in_run == 0 {
            requests.each_in(None, &mut |_| in_run += 1);
            self.doubt = Some(if in_run == 0 { Doubt::NoOverlap } else { Doubt::EmptyRange });
            let spans = requests.span().zip(view.run.clock.span).filter(|_| in_run == 0);
            // Files of different occasions fit by some shift or other, so only a day's worth is offered.
            let near = |shift: &Nanos| shift.abs() <= Nanos::from_secs(86_400);
            let shift = spans.and_then(|(theirs, own)| {
                offset::zone_shift(theirs, own)
                    .or_else(|| offset::fitting_shift(requests, FEWEST_FITTING).filter(near))
            });
            return (Agreement::Untested, shift);
        }
        let agreement = offset::agreement(requests, Nanos::ZERO);
        let (slow, in_gc) = (self.slow_count.unwrap_or(0), self.slow_in_gc().unwrap_or(0));
        if agreement == Agreement::Untested
            && view.range.is_some()
            && self.doubt.is_none()
            && 2 * in_gc < slow
        {
            // A range has too few requests to show an offset, and must not clear GC for that.
            let unbounded = Selection { from_ms: None, to_ms: None, ..view.selection.clone() };
            let (view, mut whole) = (View::new(view.run, &unbounded), Self::default());
            whole.count_up(&view, requests, options);
            let (_, shift) = whole.check_clocks(&view, requests, options);
            whole
                .doubt
                .filter(|it| matches!(it, Doubt::ClockOffset | Doubt::PartOverlap))
                .inspect(|&it| self.withdraw(it));
            return (agreement, shift);
        }
        let fewest = match agreement {
            Agreement::Contradicted(_) => Some(FEWEST_FITTING),
            Agreement::Untested if self.doubt.is_none() && 2 * in_gc < slow => {
                Some(FEWEST_FITTING.max((slow / 3).max(2 * in_gc) as usize))
            }
            _ => None,
        };
        let shift = fewest.and_then(|fewest| offset::fitting_shift(requests, fewest));
        match (shift, agreement) {
            (Some(_), _) => self.withdraw(Doubt::ClockOffset),
            (None, Agreement::Contradicted(_)) => {
                self.doubt = self.doubt.or(Some(Doubt::EndsInPauses))
            }
            (None, Agreement::Untested) if in_gc == 0 && self.overhangs(view, requests) => {
                self.doubt = self.doubt.or(Some(Doubt::PartOverlap));
            }
            _ => {}
        }
        (agreement, shift)
    }
}

impl RequestEntry {
    pub fn of(view: &View<'_>, requests: &Requests<'_>, request: Request) -> Self {
        let (interval, (file, row)) = (request.interval(), request.place);
        let (paused, held) = (requests.paused.within(interval), requests.held.within(interval));
        let has_stalls = !view.run.track(TrackId::Stalls).is_empty();
        Self {
            start_ms: request.start.millis(),
            duration_ms: request.duration.millis(),
            paused_ms: Some(paused.millis()),
            stalled_ms: has_stalls.then(|| (held - paused).millis()),
            event: covering(view, requests, interval),
            label: requests.log(file).label(row).map(str::to_owned),
            file: requests.has_several_files().then(|| requests.log(file).file.clone()),
            line: requests.log(file).line(row),
        }
    }
}

/// Absent unless GC held the request for half its time.
fn covering(view: &View<'_>, requests: &Requests<'_>, interval: Interval) -> Option<EventId> {
    let from = requests.held.latest(interval.start).map_or(interval.start, |it| it.0.start);
    let events = [TrackId::Pauses, TrackId::Stalls].into_iter().flat_map(|track| {
        let events = view.run.track(track);
        events.rows_starting_in(from, interval.end).filter_map(move |index| {
            let event = Interval { start: events.start(index)?, end: events.end(index)? };
            Some((event.overlap(interval), EventId { track, index }))
        })
    });
    let longest = || events.max_by_key(|&(overlap, _)| overlap).map(|(_, event)| event);
    requests.held.dominate(interval).then(longest).flatten()
}
