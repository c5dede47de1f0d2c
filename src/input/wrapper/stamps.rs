//! When a wrapper says that each line was written.

use crate::base::Nanos;
use crate::base::scan::Scan;
use crate::base::wire::{Decode, Encode};
use crate::input::Timestamp;
use crate::model::Column;

#[derive(Clone, Debug, Default, Encode, Decode)]
pub(crate) struct Stamps {
    /// Where in the file the stamp changed, and to what.
    offsets: Column,
    millis: Column,
    latest_millis: i64,
    utc_offset_minutes: Option<i32>,
    /// Some line had a time of day with no full date.
    pub has_undated: bool,
}

impl Stamps {
    /// Notes the stamp in `text`, if it has one, for the line at `offset`.
    pub fn read(&mut self, text: &[u8], offset: u64) {
        let Some(stamp) = find_stamp(text) else {
            self.has_undated = self.has_undated || has_time_of_day(text);
            return;
        };
        let millis = stamp.since_epoch.0 / Nanos::MILLISECOND.0;
        if self.offsets.is_empty() {
            self.utc_offset_minutes = stamp.utc_offset_minutes;
        } else if millis == self.latest_millis {
            return;
        }
        self.latest_millis = millis;
        self.offsets.push(Some(offset as i64));
        self.millis.push(Some(millis));
    }

    /// The stamp of the line that holds `offset`.
    pub fn at(&self, offset: u64) -> Option<Timestamp> {
        let row = self.offsets.first_at_least(offset as i64 + 1).checked_sub(1)?;
        let since_epoch = Nanos::from_millis(self.millis.get(row)?);
        Some(Timestamp { since_epoch, utc_offset_minutes: self.utc_offset_minutes })
    }
}

fn find_stamp(text: &[u8]) -> Option<Timestamp> {
    let starts_number =
        |&at: &usize| text[at].is_ascii_digit() && (at == 0 || !text[at - 1].is_ascii_digit());
    let dated = |at| Timestamp::read(&mut Scan(&text[at..]));
    (0..text.len()).filter(starts_number).find_map(dated).or_else(|| counted_from_1970(text))
}

/// Seconds, milliseconds, microseconds or nanoseconds, at the text's start.
fn counted_from_1970(text: &[u8]) -> Option<Timestamp> {
    let mut scan = Scan(text);
    scan.eat("[");
    let number = scan.decimal()?;
    let units = [Nanos::SECOND, Nanos::MILLISECOND, Nanos::MICROSECOND, Nanos(1)];
    let years_2011_to_2065 = Nanos::from_secs(1_300_000_000)..Nanos::from_secs(3_000_000_000);
    let mut readings = units.into_iter().filter_map(|unit| number.of(unit));
    let since_epoch = readings.find(|moment| years_2011_to_2065.contains(moment))?;
    Some(Timestamp { since_epoch, utc_offset_minutes: Some(0) })
}

fn has_time_of_day(text: &[u8]) -> bool {
    text.windows(6).any(|part| matches!(part, [b'0'..=b'9', b':', _, _, b':', b'0'..=b'9']))
}
