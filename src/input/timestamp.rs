//! Wall-clock stamps in ISO 8601.

use crate::base::scan::Scan;
use crate::base::{Nanos, WallClock};
use jiff::civil::{Date, date};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Timestamp {
    /// From 1970 UTC. A stamp with no zone is read as if it were UTC.
    pub since_epoch: Nanos,
    pub utc_offset_minutes: Option<i32>,
}

impl Timestamp {
    /// Reads `2026-03-04T10:00:00.123+0100`. Slashes may stand for the dashes, a space for the `T`
    /// and a comma for the point; the fraction and the zone are optional.
    pub fn read(scan: &mut Scan<'_>) -> Option<Self> {
        let mut ahead = *scan;
        let mut field = |ends: &[u8]| {
            let value = ahead.integer()?;
            ahead.0 = ahead.0.split_first().filter(|(byte, _)| ends.contains(byte))?.1;
            Some(value)
        };
        let day = [field(b"-/")?, field(b"-/")?, field(b"T ")?];
        let (hour, minute) = (field(b":")?, field(b":")?);
        let local = Self::civil(day, hour, minute, ahead.decimal()?.of(Nanos::SECOND)?)?;
        let utc_offset_minutes = read_zone(&mut ahead);
        let offset = Nanos::from_secs(60 * i64::from(utc_offset_minutes.unwrap_or(0)));
        *scan = ahead;
        Some(Self { since_epoch: local.since_epoch - offset, utc_offset_minutes })
    }

    /// A time with no zone, from year, month and day and the time of day.
    pub fn civil(
        [year, month, day]: [i64; 3],
        hour: i64,
        minute: i64,
        seconds: Nanos,
    ) -> Option<Self> {
        if !(1970..2100).contains(&year)
            || hour > 23
            || minute > 59
            || seconds > Nanos::from_secs(61)
        {
            return None;
        }
        let day = Date::new(year as i16, month.try_into().ok()?, day.try_into().ok()?).ok()?;
        let whole = day.duration_since(date(1970, 1, 1)).as_secs() + hour * 3600 + minute * 60;
        Some(Self { since_epoch: Nanos::from_secs(whole) + seconds, utc_offset_minutes: None })
    }

    /// The wall clock of a run whose own clock read `moment` at this stamp.
    pub fn at(self, moment: Nanos) -> WallClock {
        WallClock { zero: self.since_epoch - moment, utc_offset_minutes: self.utc_offset_minutes }
    }
}

/// `Z`, `+0100` or `-05:30`.
fn read_zone(scan: &mut Scan<'_>) -> Option<i32> {
    let (sign, digits, rest) = match scan.0 {
        [b'Z', rest @ ..] => (b'+', [b'0'; 4], rest),
        [sign @ (b'+' | b'-'), a, b, b':', c, d, rest @ ..]
        | [sign @ (b'+' | b'-'), a, b, c, d, rest @ ..] => (*sign, [*a, *b, *c, *d], rest),
        _ => return None,
    };
    let [a, b, c, d] = digits.map(|digit| char::from(digit).to_digit(10));
    let minutes = ((a? * 10 + b?) * 60 + c? * 10 + d?) as i32;
    scan.0 = rest;
    Some(if sign == b'-' { -minutes } else { minutes })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str) -> Option<(i64, Option<i32>)> {
        let stamp = Timestamp::read(&mut Scan(text.as_bytes()))?;
        Some((stamp.since_epoch.0 / 1_000_000, stamp.utc_offset_minutes))
    }

    #[test]
    fn a_zone_moves_the_stamp_to_utc() {
        assert_eq!(read("2001-09-09T01:46:40.250Z"), Some((1_000_000_000_250, Some(0))));
        assert_eq!(read("2001-09-09T02:46:40,250+0100]"), Some((1_000_000_000_250, Some(60))));
        assert_eq!(read("2001-09-08T20:16:40-05:30"), Some((1_000_000_000_000, Some(-330))));
        assert_eq!(read("2001-09-09 01:46:40 up"), Some((1_000_000_000_000, None)));
        assert_eq!(read("2001-02-30T01:46:40"), None);
    }
}
