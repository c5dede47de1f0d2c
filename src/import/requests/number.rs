//! Numbers as programs and spreadsheets write them: `1234.5`, `1.234,5`, `1 234`, `12 ms`.

use super::Fault;
use crate::base::scan::{self, Decimal, Scan};
use crate::model::requests::TimeUnit;

/// Learns the file's decimal mark, which `1,234` alone leaves open.
#[derive(Clone, Default)]
pub(super) struct Numbers {
    /// Of the table's cells. Zero for other files.
    pub separator: u8,
    decimal_mark: Option<u8>,
    /// The first number read before the mark was known: its line, its text and the mark taken.
    doubtful: Option<(u64, String, u8)>,
}

impl Numbers {
    pub fn duration(
        &mut self,
        text: &[u8],
        line: u64,
    ) -> Result<(Decimal, Option<TimeUnit>), Fault> {
        let text = text.trim_ascii();
        let length = text.iter().rposition(u8::is_ascii_digit).map_or(0, |last| last + 1);
        let (digits, suffix) = text.split_at(length);
        let unit = match suffix {
            [] => Some(None),
            _ => unit_named(&scan::text(suffix.trim_ascii()).to_lowercase()).map(Some),
        };
        let number = self.read(digits, line);
        number.zip(unit).ok_or(Fault::Row("the duration is no number"))
    }

    pub fn read(&mut self, text: &[u8], line: u64) -> Option<Decimal> {
        let mut scan = Scan(text);
        if let (Some(whole), []) = (scan.integer(), scan.0) {
            return Some(Decimal { whole, billionths: 0 });
        }
        if text.iter().any(|byte| b"eE".contains(byte)) {
            let value: f64 = scan::text(text).replace(',', ".").parse().ok()?;
            let billionths = (value.fract() * 1e9) as i64;
            return (0.0..9e18)
                .contains(&value)
                .then_some(Decimal { whole: value as i64, billionths });
        }
        let mark = self.mark_in(text, line);
        let is_grouping = |byte: u8| Some(byte) != mark && b".,' \xe2\x80\xaf\x99".contains(&byte);
        let whole = text.split(|&byte| Some(byte) == mark).next()?;
        let mut groups = whole.split(|&byte| is_grouping(byte)).filter(|it| !it.is_empty()).skip(1);
        let mut plain = vec![b'0'];
        plain.extend(text.iter().filter(|&&byte| !is_grouping(byte)));
        let mut scan = Scan(&plain);
        let is_sound = plain.len() > 1 && groups.all(|group| group.len() == 3);
        scan.decimal().filter(|_| is_sound && scan.0.is_empty())
    }

    /// The decimal mark, if the number has one.
    fn mark_in(&mut self, text: &[u8], line: u64) -> Option<u8> {
        let at = text.iter().rposition(|byte| b".,".contains(byte))?;
        let (before, mark, decimals) = (&text[..at], text[at], text.len() - at - 1);
        let other = if mark == b'.' { b',' } else { b'.' };
        let could_group = decimals == 3 && (1..=3).contains(&before.len()) && before[0] != b'0';
        let decimal_mark = match self.decimal_mark {
            _ if before.contains(&mark) => *self.decimal_mark.insert(other),
            _ if !could_group => *self.decimal_mark.insert(mark),
            Some(known) => known,
            None => {
                let taken = if self.separator == b',' { b'.' } else { mark };
                self.doubtful.get_or_insert_with(|| (line, scan::text(text).into_owned(), taken)).2
            }
        };
        (decimal_mark == mark).then_some(mark)
    }

    /// The line of a number that may have been misread, and why.
    pub fn unsettled(&self) -> Option<(u64, String)> {
        let (line, text, taken) = self.doubtful.as_ref()?;
        // Where the comma is the decimal mark, spreadsheets part cells with semicolons.
        let usual = if self.separator == b';' { b',' } else { b'.' };
        let why = format!(
            "the mark in `{text}` may stand for decimals or for thousands; save the durations without a thousands separator and with a decimal point"
        );
        (self.decimal_mark.unwrap_or(usual) != *taken).then_some((*line, why))
    }
}

pub(super) const UNIT_NAMES: [(TimeUnit, &[&str]); 4] = [
    (TimeUnit::Ms, &["milliseconds", "millis", "msecs", "msec", "ms"]),
    (TimeUnit::Us, &["microseconds", "micros", "usecs", "usec", "us", "µs", "μs"]),
    (TimeUnit::Ns, &["nanoseconds", "nanos", "nsec", "ns"]),
    (TimeUnit::S, &["seconds", "secs", "sec", "s"]),
];

fn unit_named(name: &str) -> Option<TimeUnit> {
    UNIT_NAMES.iter().find(|(_, names)| names.contains(&name)).map(|&(unit, _)| unit)
}
