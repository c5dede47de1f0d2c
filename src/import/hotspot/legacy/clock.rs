//! A JVM's time, from stamps that give its uptime, the date, or both.

use super::syntax::Stamp;
use crate::base::wire::{Decode, Encode};
use crate::base::{Nanos, WallClock};
use crate::import::part::State;
use crate::input::Timestamp;

/// Another thread's stamp can stand in for the one that it tore.
const SLACK: Nanos = Nanos::from_millis(50);
/// A concurrent thread may print its stamp after a long pause that began later.
const LONGEST_DISORDER: Nanos = Nanos::from_secs(60);

#[derive(Clone, Debug, Default, Encode, Decode)]
pub(super) struct Clock {
    pub first: Option<Nanos>,
    /// The last time seen.
    pub now: Option<Nanos>,
    /// Whether moments are uptime; otherwise they count from the first date. The first stamp decides.
    pub has_uptime: bool,
    /// Only its wall clock is kept.
    pub dates: crate::model::Clock,
    /// Each date, while a part is read.
    pub dates_of_part: Option<Vec<(Nanos, WallClock)>>,
    /// The longest time between two stamps.
    pub longest_silence: Nanos,
    /// When the JVM started, by the last stamp that had both parts. It drifts as the date is adjusted.
    pub latest_zero: Option<Nanos>,
    /// The uptime at the last stop of the world. One thread prints those, so they are in order.
    pub last_stop: Option<Nanos>,
    last_interval: Nanos,
}

impl Clock {
    /// Moves on to `stamp`, and gives its moment if it has one.
    pub fn advance(&mut self, stamp: Stamp) -> Option<Nanos> {
        if self.now.is_none() {
            self.has_uptime = stamp.uptime.is_some();
        }
        let moment = match (stamp.uptime.filter(|_| self.has_uptime), stamp.date) {
            (Some(uptime), None) => uptime,
            (Some(uptime), Some(date)) => {
                self.observe_date(uptime, date);
                self.latest_zero = Some(date.since_epoch - uptime);
                uptime
            }
            (None, date) if self.has_uptime => date?.since_epoch - self.latest_zero?,
            (None, date) => self.moment_of(date?),
        };
        self.last_interval = (moment - self.now.unwrap_or(moment)).max(Nanos::ZERO);
        self.longest_silence = self.longest_silence.max(moment - self.now.unwrap_or(moment));
        self.first.get_or_insert(moment);
        self.now = Some(moment);
        self.now
    }

    /// A date that falls back into the time already logged shows that the clock was set. How much
    /// time passed is then unknown, so the last pace is kept.
    fn moment_of(&mut self, date: Timestamp) -> Nanos {
        let zero = self.dates.last_wall().map_or(date.since_epoch, |wall| wall.zero);
        let moment = match (date.since_epoch - zero, self.now) {
            (read, Some(now)) if read > Nanos::ZERO && read + LONGEST_DISORDER < now => {
                now + self.last_interval
            }
            (read, _) => read,
        };
        self.observe_date(moment, date);
        moment
    }

    fn observe_date(&mut self, moment: Nanos, date: Timestamp) {
        self.dates.observe_wall(moment, date.at(moment));
        self.dates_of_part.iter_mut().for_each(|dates| dates.push((moment, date.at(moment))));
    }

    pub fn describe(&self, state: &mut State<'_>) {
        let Self {
            first,
            now,
            has_uptime,
            dates,
            dates_of_part: _,
            longest_silence: _,
            latest_zero,
            last_stop,
            last_interval,
        } = self;
        state.add((first, now, has_uptime, latest_zero, last_stop, last_interval));
        state.add((!has_uptime).then(|| (dates.wall, dates.wall_changes.last())));
    }

    /// As `advance`, for a stop of the world.
    pub fn stop_at(&mut self, stamp: Stamp) -> Option<Nanos> {
        self.last_stop = stamp.uptime.or(self.last_stop);
        self.advance(stamp)
    }

    /// Whether a stop at `stamp` has a lower uptime than the previous one.
    pub fn goes_back(&self, stamp: Stamp) -> bool {
        stamp.uptime.zip(self.last_stop).is_some_and(|(uptime, last)| uptime + SLACK < last)
    }

    /// Whether `stamp` says that its JVM started after the previous stop.
    pub fn starts_later(&self, stamp: Stamp) -> Option<bool> {
        Some(stamp.date?.since_epoch - stamp.uptime? > self.latest_zero? + self.last_stop? + SLACK)
    }
}
