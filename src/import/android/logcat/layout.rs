//! What logcat and Android Studio put before a message. Users can hide any column.

use crate::base::scan::Scan;
use crate::base::{Nanos, WallClock};
use crate::input::Timestamp;

#[derive(Clone, Copy, Default)]
pub(super) struct Heading {
    pub stamp: Option<Stamp>,
    pub pid: Option<i64>,
}

#[derive(Clone, Copy)]
pub(super) struct Stamp {
    year: Option<i64>,
    month_and_day: Option<(i64, i64)>,
    /// Without a date, the seconds may count from boot or from 1970.
    time: Nanos,
}

impl Heading {
    pub fn read(text: &[u8]) -> Self {
        let mut scan = Scan(text.trim_ascii_start());
        let mut after = scan;
        let stamp = read_stamp(&mut after).inspect(|_| scan = after);
        Self { stamp, pid: leading_pid(scan).or_else(|| bracketed_pid(scan.0)) }
    }
}

/// `2023-05-09 11:32:13.467`, `05-09 11:32:13.467`, `11:32:13.467` or `1683631933.467`.
fn read_stamp(scan: &mut Scan<'_>) -> Option<Stamp> {
    let (mut year, mut month_and_day, mut ahead) = (None, None, *scan);
    let first = ahead.integer()?;
    if ahead.eat("-") {
        let second = ahead.integer()?;
        (year, month_and_day) = match ahead.eat("-") {
            true => (Some(first), Some((second, ahead.integer()?))),
            false => (None, Some((first, second))),
        };
        ahead.expect(" ")?;
        *scan = ahead;
    } else if ahead.eat(".") {
        return Some(Stamp { year, month_and_day, time: scan.decimal()?.of(Nanos::SECOND)? });
    }
    let mut part = |most| scan.integer().filter(|part| (0..most).contains(part) && scan.eat(":"));
    let minutes = part(24)? * 60 + part(60)?;
    let time = Nanos::from_secs(minutes * 60) + scan.decimal()?.of(Nanos::SECOND)?;
    // `-v zone` adds an offset.
    if scan.eat(" +") || scan.eat(" -") {
        scan.integer()?;
    }
    Some(Stamp { year, month_and_day, time })
}

/// `2214  2221 I`, `2214: 2221 I/art` or `2214-2221`. `-v uid` puts a user before those.
fn leading_pid(scan: Scan<'_>) -> Option<i64> {
    let words = scan.0.split(|byte| b" -:/".contains(byte)).filter(|word| !word.is_empty());
    let mut numbers = words.map(|word| {
        let mut word = Scan(word);
        word.integer().filter(|_| word.0.is_empty())
    });
    match [(); 3].map(|()| numbers.next().flatten()) {
        [_, Some(pid), Some(_)] | [Some(pid), ..] => Some(pid),
        _ => None,
    }
}

/// `I/art     ( 2214): `, or `I( 2214:2221) `.
fn bracketed_pid(text: &[u8]) -> Option<i64> {
    let mut scan = Scan(&text[memchr::memrchr(b'(', text)? + 1..]);
    scan.spaces();
    scan.integer().filter(|_| scan.eat(")") || scan.eat(":"))
}

/// Turns stamps into moments that count from the first.
#[derive(Clone, Default)]
pub(super) struct Calendar {
    /// The first stamp, and whether it had a year.
    zero: Option<(Nanos, bool)>,
    /// The year that is assumed, and the month, of the latest stamp.
    latest: Option<(i64, i64)>,
    /// For stamps with no date: the midnights passed, and the latest time.
    undated: (i64, Nanos),
}

impl Calendar {
    /// Makes the first line with a date moment zero, whoever wrote it. Says whether this is that line.
    pub fn start_with(&mut self, line: &[u8]) -> bool {
        let stamp = || read_stamp(&mut Scan(line)).filter(|it| it.month_and_day.is_some());
        self.zero.is_none() && stamp().and_then(|stamp| self.moment(stamp)).is_some()
    }

    pub fn moment(&mut self, stamp: Stamp) -> Option<Nanos> {
        const DAY_SECONDS: i64 = 86_400;
        let midnight = match stamp.month_and_day {
            Some((month, day)) => {
                let year = stamp.year.unwrap_or_else(|| self.year_of(month, day));
                let midnight = Timestamp::civil([year, month, day], 0, 0, Nanos::ZERO)?;
                self.latest = Some((year, month));
                midnight.since_epoch
            }
            None => {
                let (days, latest) = self.undated;
                let is_next_day = latest - stamp.time > Nanos::from_secs(DAY_SECONDS / 2);
                self.undated = (days + i64::from(is_next_day), stamp.time);
                Nanos::from_secs(self.undated.0 * DAY_SECONDS)
            }
        };
        let time = midnight + stamp.time;
        Some(time - self.zero.get_or_insert((time, stamp.year.is_some())).0)
    }

    /// A year is taken for a common one until it shows a leap day.
    fn year_of(&mut self, month: i64, day: i64) -> i64 {
        let year = match self.latest {
            None => 2001,
            Some((year, 12)) if month == 1 => year + 1,
            Some((year, 1)) if month == 12 => year - 1,
            Some((year, _)) => year,
        };
        if (month, day) != (2, 29) || year % 4 == 0 {
            return year;
        }
        let leap_year = year + 4 - year % 4;
        let start = |year| Some(Timestamp::civil([year, 1, 1], 0, 0, Nanos::ZERO)?.since_epoch);
        if let (Some((zero, _)), Some(from), Some(to)) =
            (&mut self.zero, start(year), start(leap_year))
        {
            *zero += to - from;
        }
        leap_year
    }

    pub fn wall_clock(&self) -> Option<WallClock> {
        let (zero, _) = self.zero.filter(|&(_, has_year)| has_year)?;
        Some(WallClock { zero, utc_offset_minutes: None })
    }
}
