//! A time as someone types it: `1500`, `90s`, `1h30m`, `14:03`, `2026-03-04T14:03:07.250+01:00`.

use crate::base::scan::Scan;
use crate::base::{Interval, Nanos, WallClock};
use jiff::civil::{Time, date};
use jiff::fmt::strtime::BrokenDownTime;

const MINUTE: Nanos = Nanos::from_secs(60);
const HOUR: Nanos = Nanos::from_secs(3600);
const DAY: Nanos = Nanos::from_secs(86_400);
/// A name comes before any that it starts with.
const UNITS: [(&str, Nanos); 9] = [
    ("ns", Nanos(1)),
    ("us", Nanos::MICROSECOND),
    ("µs", Nanos::MICROSECOND),
    ("ms", Nanos::MILLISECOND),
    ("s", Nanos::SECOND),
    ("min", MINUTE),
    ("m", MINUTE),
    ("h", HOUR),
    ("d", DAY),
];

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct TypedTime {
    text: String,
    origin: Origin,
    value: Nanos,
    /// The last place that was typed: a minute in `14:03`, a tenth of a second in `1.5s`.
    unit: Nanos,
    utc_offset_minutes: Option<i32>,
}

/// What a typed value counts from.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Origin {
    MomentZero,
    Midnight,
    /// The start of 1970, in the typed time's zone.
    Epoch,
}

impl TypedTime {
    pub fn parse(text: &str) -> Result<Self, String> {
        let text = text.trim();
        let on_run_clock =
            read_uptime(text).map(|(value, unit)| (Origin::MomentZero, value, unit, None));
        let (origin, value, unit, utc_offset_minutes) =
            on_run_clock.or_else(|| read_clock_time(text)).ok_or_else(|| {
                format!(
                    "\"{text}\" is not a time: give milliseconds (1500), a duration (90s, 1h30m) \
                     or a clock time (14:03, 14:03:07.250, 2026-03-04T14:03+01:00)"
                )
            })?;
        Ok(Self { text: text.to_owned(), origin, value, unit, utc_offset_minutes })
    }

    /// As `parse`, but also a stamp as a log prints it, or a line that starts with one.
    pub fn pasted(text: &str) -> Result<Self, String> {
        Self::parse(text).or_else(|error| {
            let mut stamps =
                stamps_in(text.trim()).into_iter().filter_map(|it| Self::parse(&it).ok());
            // A bare number in a line counts something.
            stamps.find(|it| it.text.parse::<f64>().is_err()).ok_or(error)
        })
    }

    /// The unit that was typed, from `start` on.
    pub fn starting_at(&self, start: Nanos) -> Interval {
        Interval { start, end: start + self.unit }
    }

    /// Its occurrences that touch `span`, over which the wall clock is `wall`.
    pub fn within(
        &self,
        span: Interval,
        wall: WallClock,
        utc_offset_minutes: Option<i32>,
    ) -> Result<Vec<Interval>, String> {
        const MOST_DAYS: usize = 4000;
        let first = self.resolve(Some(span), Some(wall), utc_offset_minutes)?;
        let days =
            std::iter::successors(Some(first), |last| Some(self.starting_at(last.start + DAY)));
        let days = days.take(if self.origin == Origin::Midnight { MOST_DAYS } else { 1 });
        Ok(days.take_while(|it| it.start <= span.end).filter(|it| it.end > span.start).collect())
    }

    /// Absent for a clock time.
    pub fn as_duration(&self) -> Option<Nanos> {
        (self.origin == Origin::MomentZero).then_some(self.value)
    }

    /// The wall clock of a run that started then. A time of day falls on the first day of 1970.
    pub fn as_start(&self) -> Option<WallClock> {
        let zero = self.value - offset(self.utc_offset_minutes);
        (self.origin != Origin::MomentZero)
            .then_some(WallClock { zero, utc_offset_minutes: self.utc_offset_minutes })
    }

    /// The unit that was typed, on a run's clock: `14:03` is that minute.
    ///
    /// A clock time with no zone is in `utc_offset_minutes` or, lacking that, in the trace's zone.
    /// A time of day is its first occurrence in the run, or else the one nearest to it.
    pub fn resolve(
        &self,
        span: Option<Interval>,
        wall: Option<WallClock>,
        utc_offset_minutes: Option<i32>,
    ) -> Result<Interval, String> {
        let lack = |what: &str| format!("cannot find \"{}\": {what}", self.text);
        let span = span.ok_or_else(|| lack("the trace has no timestamps"))?;
        let from = |start: Nanos| Interval { start, end: start + self.unit };
        if self.origin == Origin::MomentZero {
            return Ok(from(self.value));
        }
        let wall = wall.ok_or_else(|| {
            lack("the trace has no wall clock; give its start time, or an uptime such as 90s")
        })?;
        let zone = match (wall.utc_offset_minutes, self.utc_offset_minutes) {
            (None, Some(_)) => {
                return Err(lack("the trace does not name its zone; leave the zone out"));
            }
            (None, None) => None,
            (Some(own), typed) => typed.or(utc_offset_minutes).or(Some(own)),
        };
        let moment = self.value - offset(zone) - wall.zero;
        if self.origin == Origin::Epoch {
            return Ok(from(moment));
        }
        let earliest = span.start - self.unit + Nanos(1);
        let next = earliest + Nanos((moment - earliest).0.rem_euclid(DAY.0));
        let previous = next - DAY;
        Ok(from(if next - span.end > span.start - previous { previous } else { next }))
    }

    /// The moment at which a range that starts at `from` ends. A time of day that comes before
    /// `from` is on the next day, if that is in the run or less than half a day later.
    pub fn resolve_end(
        &self,
        span: Option<Interval>,
        wall: Option<WallClock>,
        from: Option<Nanos>,
    ) -> Result<Nanos, String> {
        let end = self.resolve(span, wall, None)?.start;
        let Some(from) = from.filter(|&from| self.origin == Origin::Midnight && end < from) else {
            return Ok(end);
        };
        let later = from + Nanos((end - from).0.rem_euclid(DAY.0));
        let is_in_run = span.is_some_and(|span| later <= span.end);
        Ok(if is_in_run || (later - from).0 < DAY.0 / 2 { later } else { end })
    }

    pub fn text(&self) -> &str {
        &self.text
    }
}

/// What may be a stamp, the likeliest first: `2026-03-04T14:03:07.250+0100: ` and `12.345: ` of
/// JDK 8, `[12.345s]`, OpenJ9's `timestamp="…"`, Go's `@12.345s` and V8's `] 1234 ms: `.
fn stamps_in(line: &str) -> Vec<String> {
    let before_colon = |text: &str| {
        let stamp = text.split_once(": ").map(|parts| parts.0).or(text.strip_suffix(':'))?.trim();
        let seconds = stamp.replace(',', ".");
        Some(if seconds.contains('.') && seconds.parse::<f64>().is_ok() {
            seconds + "s"
        } else {
            stamp.to_owned()
        })
    };
    let enclosed = line.split(['[', ']', '"']).skip(1).step_by(2).map(|it| it.replace(',', "."));
    let marked = line.split_once('@').and_then(|(_, rest)| rest.split(' ').next());
    let after_prefix = line.split_once(']').and_then(|(_, rest)| before_colon(rest));
    let first_word = line.split(' ').next().filter(|word| word.contains('T'));
    let words = marked.into_iter().chain(first_word).map(str::to_owned);
    before_colon(line).into_iter().chain(enclosed).chain(after_prefix).chain(words).collect()
}

fn offset(utc_offset_minutes: Option<i32>) -> Nanos {
    Nanos::from_secs(60 * i64::from(utc_offset_minutes.unwrap_or(0)))
}

/// Digits with an optional fraction. A comma could as well group thousands, so it is refused.
fn read_number<'a>(scan: &mut Scan<'a>) -> &'a [u8] {
    scan.take_while(|byte| byte.is_ascii_digit() || byte == b'.')
}

/// `number` times `unit`, and the value of its last place.
fn scaled(number: &[u8], unit: Nanos) -> Option<(Nanos, Nanos)> {
    let mut scan = Scan(number);
    let value = scan.decimal()?.of(unit).filter(|_| scan.0.is_empty())?;
    let decimals = number.iter().skip_while(|&&byte| byte != b'.').skip(1);
    Some((value, Nanos(decimals.fold(unit.0, |place, _| place / 10).max(1))))
}

/// `1500`, `90s` or `1h 30m`, and its last place.
fn read_uptime(text: &str) -> Option<(Nanos, Nanos)> {
    let mut scan = Scan(text.as_bytes());
    let sign = if scan.eat("-") { -1 } else { 1 };
    let (mut total, mut last_unit) = (Nanos::ZERO, None);
    loop {
        let number = read_number(&mut scan);
        scan.spaces();
        let unit = match last_unit {
            None if scan.0.is_empty() => Nanos::MILLISECOND,
            _ => UNITS.iter().find(|(name, _)| scan.eat(name))?.1,
        };
        if last_unit.replace(unit).is_some_and(|last| last <= unit) {
            return None;
        }
        let (value, place) = scaled(number, unit)?;
        total += value;
        scan.spaces();
        if scan.0.is_empty() {
            return Some((Nanos(sign * total.0), place));
        }
    }
}

/// A date, a time of day with an optional zone, or both.
fn read_clock_time(text: &str) -> Option<(Origin, Nanos, Nanos, Option<i32>)> {
    // Logs in some locales write a comma, and people paste from them.
    let text = text
        .replace("UTC+", "+")
        .replace("UTC-", "-")
        .replace("UTC", "+00")
        .replace('Z', "+00")
        .replace(',', ".");
    let spellings = ["%FT", "%F ", ""].into_iter().flat_map(|day| {
        ["%H:%M", "%T%.f"]
            .into_iter()
            .flat_map(move |time| ["", " %z", " %:::z"].map(|zone| format!("{day}{time}{zone}")))
    });
    let read = spellings
        .chain(["%F".to_owned()])
        .find_map(|spelling| BrokenDownTime::parse(spelling, &text).ok())?;
    let (epoch, has_date) = (date(1970, 1, 1), read.year().is_some());
    let day = if has_date { read.to_date().ok()? } else { epoch };
    let since = day.to_datetime(read.to_time().ok()?).duration_since(epoch.to_datetime(Time::MIN));
    // `14:3` may be a slip for either of two minutes.
    let has_whole_fields = text
        .split(':')
        .skip(1)
        .all(|field| field.bytes().take_while(u8::is_ascii_digit).count() >= 2);
    let decimals =
        text.split_once('.').map_or("", |(_, rest)| rest).bytes().take_while(u8::is_ascii_digit);
    let unit = match (read.hour(), read.second()) {
        (None, _) => DAY,
        (_, None) => MINUTE,
        _ => Nanos(decimals.fold(Nanos::SECOND.0, |place, _| place / 10)),
    };
    let origin = if has_date { Origin::Epoch } else { Origin::Midnight };
    let zone = read.offset().map(|offset| offset.seconds() / 60);
    (has_whole_fields && (1970..2100).contains(&day.year()))
        .then(|| (origin, Nanos(since.as_nanos() as i64), unit, zone))
}

#[cfg(test)]
mod tests {
    use super::*;

    struct Clock {
        span: Option<Interval>,
        wall: Option<WallClock>,
    }

    /// A run that starts at 23:00 in a zone one hour east.
    fn clock(hours: i64) -> Clock {
        Clock {
            span: Some(Interval { start: Nanos::ZERO, end: Nanos(HOUR.0 * hours) }),
            wall: TypedTime::parse("2026-03-04T23:00+01:00").unwrap().as_start(),
        }
    }

    fn seconds(text: &str, clock: &Clock, zone: Option<i32>) -> (f64, f64) {
        let interval =
            TypedTime::parse(text).unwrap().resolve(clock.span, clock.wall, zone).unwrap();
        (interval.start.secs(), interval.length().secs())
    }

    #[test]
    fn a_time_is_the_unit_that_was_typed() {
        for (text, expected) in [
            ("1500", (1.5, 0.001)),
            ("-2", (-0.002, 0.001)),
            ("1.5 s", (1.5, 0.1)),
            ("1h30m", (5400.0, 60.0)),
            ("3 min 20 s", (200.0, 1.0)),
            ("23:03", (180.0, 60.0)),
            ("23:03:07.250", (187.25, 0.001)),
            ("23:03:07,5", (187.5, 0.1)),
            ("22:03Z", (180.0, 60.0)),
            ("22:03 UTC", (180.0, 60.0)),
            ("23:03+01", (180.0, 60.0)),
            ("23:03:07 +01:00", (187.0, 1.0)),
            ("2026-03-05", (3600.0, 86_400.0)),
            ("2026-03-05 00:00:01", (3601.0, 1.0)),
            ("2026-03-04T17:00-0530", (1800.0, 60.0)),
        ] {
            assert_eq!(seconds(text, &clock(2), None), expected, "{text}");
        }
        assert_eq!(seconds("22:03", &clock(2), Some(0)), (180.0, 60.0));
    }

    #[test]
    fn a_time_of_day_is_the_first_in_the_run_or_the_nearest() {
        let start = |text, hours| seconds(text, &clock(hours), None).0 / 3600.0;
        assert_eq!([start("0:30", 2), start("22:00", 2), start("03:00", 2)], [1.5, -1.0, 4.0]);
        assert_eq!([start("0:30", 72), start("22:00", 72)], [1.5, 23.0]);
    }

    #[test]
    fn a_range_may_end_on_the_next_day() {
        let end = |text, hours| {
            TypedTime::parse(text).unwrap().resolve_end(
                clock(hours).span,
                clock(hours).wall,
                Some(HOUR),
            )
        };
        assert_eq!(end("23:30", 72), Ok(DAY + Nanos(HOUR.0 / 2)));
        assert_eq!(end("23:30", 2), Ok(Nanos(HOUR.0 / 2)));
    }

    #[test]
    fn what_is_no_time_is_refused_by_name() {
        let bad =
            ["", "noon", "NaN", "1,500", "1h30", "5m1h", "25:00", "14:3", "14:03+1", "2026-02-30"];
        for text in bad.into_iter().chain(["99999999999999999999", "1.2.3s"]) {
            assert!(
                TypedTime::parse(text)
                    .unwrap_err()
                    .starts_with(&format!("\"{text}\" is not a time"))
            );
        }
    }

    #[test]
    fn a_clock_time_needs_a_wall_clock_and_a_zone_needs_a_zone() {
        let error = |text, wall| {
            TypedTime::parse(text).unwrap().resolve(clock(1).span, wall, None).unwrap_err()
        };
        assert!(error("14:03", None).contains("no wall clock"));
        assert!(error("14:03Z", TypedTime::parse("14:00").unwrap().as_start()).contains("zone"));
    }

    #[test]
    fn a_stamp_is_found_in_what_was_pasted() {
        let stamp = "2026-03-04T14:03:07.250+0100";
        for (pasted, found) in [
            (&*format!("[{stamp}]"), stamp),
            (&format!("[{stamp}][1.004s][info][gc] GC(0) Pause Young 4M->1M(9M) 3.806ms"), stamp),
            (&format!("{stamp}: 12.345: [GC (Allocation Failure)"), stamp),
            (&format!("<gc-start id=\"4\" timestamp=\"{stamp}\">"), stamp),
            ("[1,004s][info][gc]", "1.004s"),
            ("12.345:", "12.345s"),
            ("gc 7 @1.234s 2%: 0.01+1.2+0.01 ms clock", "1.234s"),
            ("[812:0x5f20]     1234 ms: Scavenge 4.1 (6.0) -> 3.2 (7.0) MB", "1234 ms"),
        ] {
            assert_eq!(TypedTime::pasted(pasted), TypedTime::parse(found), "{pasted}");
        }
        for text in ["2026-13-45 14:03", "14:03 tomorrow", "[812]"] {
            assert!(TypedTime::pasted(text).is_err(), "{text}");
        }
    }
}
