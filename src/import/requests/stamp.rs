//! The stamps of requests: ISO 8601, a count from 1970, an access log's, or a spreadsheet's date.

use super::Fault;
use super::number::Numbers;
use crate::base::Nanos;
use crate::base::scan::{self, Decimal, Scan};
use crate::input::Timestamp;
use jiff::fmt::strtime::BrokenDownTime;

const NO_TIME: Fault = Fault::Row("the time is not understood");
const DAY: Nanos = Nanos::from_secs(86_400);
/// Spreadsheets count days from the end of 1899.
const DAYS_UNTIL_1970: i64 = 25_569;

const DAY_FIRST: [&str; 3] = ["%d/%m/%Y", "%d-%m-%Y", "%d/%m/%y"];
const MONTH_FIRST: [&str; 3] = ["%m/%d/%Y", "%m-%d-%Y", "%m/%d/%y"];
const PLAIN_DATES: [&str; 14] = [
    "%d/%b/%Y",
    "%Y-%m-%d",
    "%Y/%m/%d",
    "%Y.%m.%d",
    "%d.%m.%Y",
    "%d.%m.%y",
    "%d-%b-%Y",
    "%d-%b-%y",
    "%d %b %Y",
    "%d %B %Y",
    "%b %d, %Y",
    "%B %d, %Y",
    "%b %d %Y",
    "%a, %d %b %Y",
];

#[derive(Clone, Default)]
pub(super) struct Stamps {
    pub lacks_zone: bool,
    /// The finest step seen, in whole seconds.
    tick_s: Option<u32>,
    /// What read the last stamp, which nearly always reads the next.
    spelling: Option<String>,
    /// Stamps that no spelling fitted. A search is slow, so a file gets only so many.
    misses: u32,
}

impl Stamps {
    pub fn tick_s(&self) -> u32 {
        self.tick_s.unwrap_or(0)
    }

    /// Counted from 1970.
    pub fn read(&mut self, text: &[u8]) -> Result<Nanos, Fault> {
        let text = text.trim_ascii();
        let mut scan = Scan(text);
        let (stamp, tick_s) = if let (Some(stamp), []) = (Timestamp::read(&mut scan), scan.0) {
            (stamp, u32::from(!text.iter().any(|byte| b".,".contains(byte))))
        } else if text.contains(&b':') {
            self.spelled(&scan::text(text))?
        } else {
            counted(text)?
        };
        self.lacks_zone |= stamp.utc_offset_minutes.is_none();
        self.tick_s = Some(self.tick_s.map_or(tick_s, |finest| finest.min(tick_s)));
        Ok(stamp.since_epoch)
    }

    fn spelled(&mut self, text: &str) -> Result<(Timestamp, u32), Fault> {
        const MOST_MISSES: u32 = 100;
        let text = text.replace(" @", "").replace("UTC", "+0000").replace("GMT", "+0000");
        if let Some(found) = self.spelling.as_ref().and_then(|spelling| parse(spelling, &text)) {
            return Ok(found);
        } else if self.misses >= MOST_MISSES {
            return Err(NO_TIME);
        }
        self.misses += 1;
        let found = match [&PLAIN_DATES[..], &DAY_FIRST, &MONTH_FIRST].map(|it| search(it, &text)) {
            [None, Some(one), Some(other)] if one.1 != other.1 => {
                return Err(Fault::File(format!(
                    "`{text}` may have the day or the month first; save the times as year-month-day"
                )));
            }
            // The two agree on this day only, so neither is kept.
            [None, Some((_, found)), Some(_)] => {
                self.misses -= 1;
                return Ok(found);
            }
            [plain, day, month] => plain.or(day).or(month).ok_or(NO_TIME)?,
        };
        self.spelling = Some(found.0);
        Ok(found.1)
    }
}

/// The first spelling with one of `dates` that reads the text, and what it reads.
fn search(dates: &[&str], text: &str) -> Option<(String, (Timestamp, u32))> {
    let has_date = |date: &&&str| BrokenDownTime::parse_prefix(date, text).is_ok();
    let mut spellings = dates.iter().filter(has_date).flat_map(|date| {
        let times = ["%T%.f", "%I:%M:%S%.f %p", "%H:%M", "%I:%M %p"];
        let stamps =
            [" ", ":", ", ", "T"].map(|gap| times.map(|time| format!("{date}{gap}{time}")));
        stamps
            .into_iter()
            .flatten()
            .flat_map(|it| ["", " %z", " %:z", "Z"].map(|zone| it.clone() + zone))
    });
    spellings.find_map(|spelling| parse(&spelling, text).map(|found| (spelling, found)))
}

fn parse(spelling: &str, text: &str) -> Option<(Timestamp, u32)> {
    // A decimal comma follows the seconds.
    let text = match text.rsplit_once(',').filter(|(before, _)| before.contains(':')) {
        Some((before, after)) => format!("{before}.{after}"),
        None => text.to_owned(),
    };
    let read = BrokenDownTime::parse(spelling, text).ok()?;
    let at = read.to_datetime().ok()?;
    let seconds = Nanos::from_secs(at.second().into()) + Nanos(at.subsec_nanosecond().into());
    let day = [at.year().into(), at.month().into(), at.day().into()];
    let local = Timestamp::civil(day, at.hour().into(), at.minute().into(), seconds)?;
    let offset_s = read.offset().map(|it| it.seconds()).or(spelling.ends_with('Z').then_some(0));
    let since_epoch = local.since_epoch - Nanos::from_secs(offset_s.unwrap_or(0).into());
    let tick_s = match (read.second(), read.subsec_nanosecond()) {
        (None, _) => 60,
        (_, fraction) => u32::from(fraction.is_none()),
    };
    Some((Timestamp { since_epoch, utc_offset_minutes: offset_s.map(|it| it / 60) }, tick_s))
}

/// The size of the number tells its unit, for any date from 1973 to 2100.
fn counted(text: &[u8]) -> Result<(Timestamp, u32), Fault> {
    const FEWEST_DIGITS: usize = 10;
    let number = Numbers::default().read(text, 0).ok_or(NO_TIME)?;
    if text.iter().position(|byte| b"eE".contains(byte)).is_some_and(|at| at <= FEWEST_DIGITS) {
        return Err(Fault::File(format!(
            "a spreadsheet has rounded the time to `{}`; use the original file, or format that column as whole numbers before saving",
            scan::text(text)
        )));
    }
    if (DAYS_UNTIL_1970..80_000).contains(&number.whole) && number.billionths > 0 {
        let days = Decimal { whole: number.whole - DAYS_UNTIL_1970, ..number };
        let decimals = text.iter().rev().take_while(|byte| byte.is_ascii_digit()).count();
        let tick_s = (86_400.0 / 10f64.powi(decimals as i32)).round() as u32;
        let since_epoch = days.of(DAY).ok_or(NO_TIME)?;
        return Ok((Timestamp { since_epoch, utc_offset_minutes: None }, tick_s));
    }
    let units = [Nanos::SECOND, Nanos::MILLISECOND, Nanos::MICROSECOND, Nanos(1)];
    let is_a_date = |&(_, at): &(Nanos, Nanos)| (1e8..4.1e9).contains(&at.secs());
    let (unit, since_epoch) = (units.into_iter().filter_map(|unit| Some((unit, number.of(unit)?))))
        .find(is_a_date)
        .ok_or(Fault::Row("the time is no date, so it cannot be set beside the trace"))?;
    let is_whole = unit == Nanos::SECOND && !matches!(text.get(FEWEST_DIGITS), Some(b'.' | b','));
    Ok((Timestamp { since_epoch, utc_offset_minutes: Some(0) }, is_whole.into()))
}
