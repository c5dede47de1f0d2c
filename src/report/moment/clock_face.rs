//! Moments as the reader wants them: uptime, or the time of day through drift, steps and summer time.

use crate::base::units::{self, MomentFormat};
use crate::base::{Nanos, WallClock};
use crate::model::Clock;
use serde::{Deserialize, Serialize};

const DAY_MS: f64 = 86_400e3;

/// The default shows uptime.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub(crate) struct ClockFace {
    /// In order. The first also holds for all that came before it.
    stretches: Vec<Stretch>,
    /// A start that was given as a time of day has none.
    has_date: bool,
    /// The run is long enough for a time of day to occur twice.
    spans_days: bool,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
struct Stretch {
    from_ms: f64,
    /// Moment zero in the zone, counted from 1970 as if that were UTC.
    local_zero_ms: f64,
    /// Minutes east of UTC. Absent when the trace gives local time without its zone.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    zone: Option<i32>,
}

impl ClockFace {
    /// In `zone`, or else as the log prints its stamps.
    pub fn of(clock: &Clock, zone: Option<i32>) -> Self {
        let Some((span, first)) = clock.span.zip(clock.wall) else { return Self::default() };
        let stretch = |(from, wall): (Nanos, WallClock)| {
            let zone = wall.utc_offset_minutes.map(|own| zone.unwrap_or(own));
            let local_zero_ms = wall.zero.millis() + 60e3 * f64::from(zone.unwrap_or(0));
            Stretch { from_ms: from.millis(), local_zero_ms, zone }
        };
        let walls = std::iter::once((span.start, first)).chain(clock.wall_changes.iter().copied());
        let has_date = (first.zero + span.start).millis() > 2.0 * DAY_MS;
        let spans_days = has_date && span.length().millis() >= DAY_MS;
        Self { stretches: walls.map(stretch).collect(), has_date, spans_days }
    }

    fn at(&self, ms: f64) -> Option<&Stretch> {
        self.stretches.get(self.stretches.partition_point(|it| it.from_ms <= ms).saturating_sub(1))
    }

    /// Absent for uptime.
    pub fn local_zero_ms(&self, ms: f64) -> Option<f64> {
        self.at(ms).map(|it| it.local_zero_ms)
    }

    pub fn is_uptime(&self) -> bool {
        self.stretches.is_empty()
    }

    fn format(&self, ms: f64, shows_date: bool) -> String {
        MomentFormat { local_zero_ms: self.local_zero_ms(ms), shows_date }.format(ms)
    }

    /// `14:03:07.250` or `12.500 s`. Either can be typed back.
    pub fn moment(&self, ms: f64) -> String {
        self.format(ms, self.spans_days)
    }

    /// `2026-03-04 14:03:07.250+01:00`, as far as the trace says.
    pub fn stamp(&self, ms: f64) -> String {
        let zone = self.at(ms).and_then(|it| it.zone);
        self.format(ms, self.has_date) + &zone.map(offset).unwrap_or_default()
    }

    /// `2026-03-04 14:03:07 to 14:09:00 UTC+01:00 · 5 min 53 s`.
    pub fn describe(&self, from: f64, to: f64) -> String {
        let length = units::duration(to - from);
        let [mut start, mut end] = [from, to].map(|ms| self.format(ms, self.has_date));
        if self.is_uptime() {
            return format!("{start} to {end} of uptime · {length}");
        }
        if to - from >= 10e3 {
            [&mut start, &mut end].into_iter().for_each(|text| text.truncate(text.len() - 4));
        }
        if let Some(((day, _), (end_day, time))) = start.split_once(' ').zip(end.split_once(' '))
            && day == end_day
        {
            end = time.to_owned();
        }
        let [first, last] = [from, to].map(|ms| match self.at(ms).and_then(|it| it.zone) {
            None => " local time".to_owned(),
            Some(0) => " UTC".to_owned(),
            Some(minutes) => format!(" UTC{}", offset(minutes)),
        });
        let first = if first == last { "" } else { &first };
        format!("{start}{first} to {end}{last} · {length}")
    }
}

fn offset(minutes: i32) -> String {
    let (sign, minutes) = (if minutes < 0 { '-' } else { '+' }, minutes.unsigned_abs());
    format!("{sign}{:02}:{:02}", minutes / 60, minutes % 60)
}
