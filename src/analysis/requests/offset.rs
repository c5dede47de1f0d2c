//! Tests whether the requests' clock agrees with the trace's, and looks for a shift if not.
//!
//! A stopped program ends no request, and those that it held end just after the stop.

use super::{ALL_TIME, Greatest, Request, Requests, Stopped};
use crate::base::order::Order;
use crate::base::{Interval, Nanos};
use std::cmp::Reverse;

/// A response may still be on its way when a pause begins.
const IN_FLIGHT: Nanos = Nanos::from_millis(5);
/// Fewer requests than this prove nothing.
const TELLING_COUNT: f64 = 5.0;
const SLOWEST_COMPARED: usize = 1000;
const STOPS_TRIED: usize = 4;
const SHIFTS_CHECKED: usize = 8;
/// Zones differ by multiples of this, up to 14 hours either way.
const ZONE_STEP: Nanos = Nanos::from_secs(15 * 60);
const ZONE_STEPS: i64 = 56;

/// What the requests that end inside pauses show.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Agreement {
    Confirmed,
    /// Too few requests or too short pauses.
    Untested,
    /// This many end while the program was stopped.
    Contradicted(u64),
}

pub(crate) fn agreement(requests: &Requests<'_>, shift: Nanos) -> Agreement {
    let margin = |pause: Interval| IN_FLIGHT + Nanos(pause.length().0 / 10 + requests.tick.0 / 2);
    let cores = requests
        .paused
        .stops()
        .map(|it| Interval { start: it.start + margin(it), end: it.end - margin(it) });
    let cores = Stopped::of(cores.filter(|it| it.start < it.end));
    let covered = requests.covered.iter().copied().reduce(Interval::hull).unwrap_or_default();
    let (mut count, mut inside, mut busy) = (0u64, 0, None::<Interval>);
    requests.each_touching(moved(covered, Nanos::ZERO - shift), &mut |request| {
        let interval = moved(request.interval(), shift);
        count += 1;
        inside += u64::from(cores.latest(interval.end).is_some_and(|it| interval.end < it.0.end));
        busy = Some(busy.map_or(interval, |it| it.hull(interval)));
    });
    let busy = busy.unwrap_or_default();
    let by_chance = count as f64 * cores.within(busy).secs() / busy.length().secs().max(1e-3);
    match inside as f64 {
        ended if ended >= TELLING_COUNT.max(by_chance / 4.0) => Agreement::Contradicted(inside),
        _ if by_chance >= TELLING_COUNT => Agreement::Confirmed,
        _ => Agreement::Untested,
    }
}

/// A shift that puts at least `fewest` of the slowest requests in stops, and lets none end inside
/// a pause.
pub(crate) fn fitting_shift(requests: &Requests<'_>, fewest: usize) -> Option<Nanos> {
    let mut slowest =
        Greatest::new(SLOWEST_COMPARED.min((requests.total_count() / 10).max(2 * fewest) + 10));
    requests.each_touching(ALL_TIME, &mut |request| slowest.add(request));
    let slowest = slowest.into_sorted();
    let mut longest = Greatest::new(STOPS_TRIED);
    requests.held.stops().for_each(|stop| longest.add((stop.length(), stop.end)));
    // Whole steps of 10 ms, since a request takes a moment to end after its stop.
    let step = 10 * Nanos::MILLISECOND.0;
    let ends = longest.into_sorted().into_iter().flat_map(|(_, end)| {
        slowest.iter().take(SLOWEST_COMPARED / 4).map(move |it| end - it.interval().end)
    });
    let mut shifts: Vec<_> = ends
        .map(|it| Nanos((it.0.div_euclid(step) + 1).saturating_mul(step)))
        .chain(zone_shifts())
        .collect();
    shifts.order();
    shifts.dedup();
    shifts.retain(|shift| shift.abs() > Nanos(5 * step));
    let fewest = fewest.clamp(1, SLOWEST_COMPARED / 4);
    let score = |shift| Some((score(requests, &slowest, shift, fewest)?, shift));
    let mut scored: Vec<_> = shifts.into_iter().filter_map(score).collect();
    // A zone that fits nearly as well is the likelier.
    scored.order_by_key(|&(score, shift)| {
        Reverse(score * if shift.0 % ZONE_STEP.0 == 0 { 3 } else { 2 })
    });
    let mut best = scored.into_iter().map(|(_, shift)| shift).take(SHIFTS_CHECKED);
    best.find(|&shift| !matches!(agreement(requests, shift), Agreement::Contradicted(_)))
}

/// The difference of zones that lays most of the requests' time, and half at least, over the run.
pub(crate) fn zone_shift(requests: Interval, run: Interval) -> Option<Nanos> {
    let fit = |&shift: &Nanos| (moved(requests, shift).overlap(run), Reverse(shift.abs()));
    let enough = Nanos(requests.length().min(run.length()).0 / 2);
    zone_shifts().max_by_key(fit).filter(|shift| fit(shift).0 > enough)
}

fn zone_shifts() -> impl Iterator<Item = Nanos> {
    (-ZONE_STEPS..=ZONE_STEPS).filter(|&steps| steps != 0).map(|steps| Nanos(steps * ZONE_STEP.0))
}

/// A point for each request that stops then hold, and two more if it ends with its stop. One stop
/// fits any burst of slow requests, so it takes two.
fn score(
    requests: &Requests<'_>,
    slowest: &[Request],
    shift: Nanos,
    fewest: usize,
) -> Option<usize> {
    let (mut held, mut released, mut ends) = (0, 0, Vec::new());
    let intervals = slowest.iter().map(|request| moved(request.interval(), shift));
    for interval in intervals.filter(|&it| requests.held.dominate(it)) {
        let (stop, _) = requests.held.latest(interval.end)?;
        let after = interval.end - stop.end + IN_FLIGHT;
        held += 1;
        released += usize::from((0..=4 * IN_FLIGHT.0 + stop.length().0 / 5).contains(&after.0));
        ends.push(stop.end);
    }
    (held >= fewest && ends.iter().any(|&end| end != ends[0])).then_some(held + 2 * released)
}

fn moved(interval: Interval, shift: Nanos) -> Interval {
    Interval { start: interval.start + shift, end: interval.end + shift }
}
