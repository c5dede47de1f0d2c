//! The requests of one file: when each was made and how long it took.

use super::limits::{DURATIONS, MOMENTS};
use super::{ByName, Column};
use crate::base::Nanos;
use crate::base::scan::Decimal;
use crate::base::wire::{Decode, Encode};
use serde::{Deserialize, Serialize};
use std::ops::Range;

/// Which moment of a request its stamp gives.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, Encode, Decode)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[serde(rename_all = "lowercase")]
pub(crate) enum StampAt {
    Start,
    End,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, Encode, Decode)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[serde(rename_all = "lowercase")]
pub(crate) enum TimeUnit {
    S,
    Ms,
    Us,
    Ns,
}

impl StampAt {
    pub const NAMES: [(Self, &str); 2] = [(Self::Start, "start"), (Self::End, "end")];
}

impl TimeUnit {
    pub const NAMES: [(Self, &str); 4] =
        [(Self::S, "s"), (Self::Ms, "ms"), (Self::Us, "us"), (Self::Ns, "ns")];

    pub fn length(self) -> Nanos {
        [Nanos::SECOND, Nanos::MILLISECOND, Nanos::MICROSECOND, Nanos(1)][self as usize]
    }

    pub fn name(self) -> &'static str {
        ["seconds", "milliseconds", "microseconds", "nanoseconds"][self as usize]
    }
}

/// What a file says of its own numbers. Links store it under these names.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, Encode, Decode)]
#[serde(default)]
pub(crate) struct RequestLayout {
    /// What people call it: `JMeter results`.
    pub title: String,
    /// Where the duration stands: `the column elapsed`. Absent where a start and an end give it.
    pub duration_field: Option<String>,
    /// Absent where the file leaves it open.
    pub stamp_at: Option<StampAt>,
    pub unit: Option<TimeUnit>,
    /// The stamps are local times, read as if they were UTC.
    pub lacks_zone: bool,
    /// The step of the stamps, where that is a second or more.
    pub tick_s: u32,
}

/// Rows are in the order of the file.
#[derive(Clone, Debug, Default, Encode, Decode)]
pub(crate) struct RequestLog {
    /// Private.
    pub file: String,
    pub layout: RequestLayout,
    /// Milliseconds since 1970.
    stamps: Decimals,
    /// In the layout's unit, which may be settled only later.
    durations: Decimals,
    /// The line less the row, which is mostly the same and then takes no room.
    lines: Column,
    label_ids: Column,
    /// URLs and names. Private.
    labels: ByName<()>,
}

/// The fractions lie apart, since most files have none.
#[derive(Clone, Debug, Default, Encode, Decode)]
struct Decimals {
    wholes: Column,
    billionths: Column,
}

impl Decimals {
    fn push(&mut self, number: Decimal) {
        self.wholes.push(Some(number.whole));
        self.billionths.push(Some(number.billionths));
    }

    fn times(&self, rows: Range<usize>, unit: Nanos) -> impl Iterator<Item = Nanos> {
        let parts = self.wholes.values(rows.clone()).zip(self.billionths.values(rows));
        parts.map(move |(whole, part)| {
            let number = Decimal { whole: whole.unwrap_or(0), billionths: part.unwrap_or(0) };
            number.of(unit).unwrap_or(Nanos(i64::MAX))
        })
    }
}

impl RequestLog {
    pub fn len(&self) -> usize {
        self.stamps.wholes.len()
    }

    /// `line` is 0 where there is no text behind it.
    pub fn push(&mut self, stamp: Nanos, duration: Decimal, label: &str, line: u64) {
        let row = self.len();
        let per_ms = Nanos::MILLISECOND.0;
        let billionths = stamp.0.rem_euclid(per_ms) * 1000;
        self.stamps.push(Decimal { whole: stamp.0.div_euclid(per_ms), billionths });
        self.durations.push(duration);
        self.lines.push((line > 0).then_some(line as i64 - row as i64));
        if let Some(id) = (!label.is_empty()).then(|| self.labels.id(label)).flatten() {
            self.label_ids.push_at(row, id.into());
        }
    }

    /// The stamp, counted from 1970, and the duration of each of `rows`.
    pub fn rows(&self, rows: Range<usize>, unit: TimeUnit) -> impl Iterator<Item = (Nanos, Nanos)> {
        let stamps = self.stamps.times(rows.clone(), Nanos::MILLISECOND);
        stamps.zip(self.durations.times(rows, unit.length()))
    }

    /// No row among `rows` has a stamp outside the first two, or a duration over the third.
    pub fn bounds(&self, rows: Range<usize>, unit: TimeUnit) -> Option<[Nanos; 3]> {
        let (first, last) = self.stamps.wholes.extremes(rows.clone())?;
        let longest = self.durations.wholes.extremes(rows)?.1.saturating_add(1);
        let longest = Nanos(longest.saturating_mul(unit.length().0));
        Some([Nanos::from_millis(first), Nanos::from_millis(last.saturating_add(1)), longest])
    }

    pub fn line(&self, row: usize) -> Option<u64> {
        Some(self.lines.get(row)?.saturating_add(row as i64) as u64)
    }

    pub fn label(&self, row: usize) -> Option<&str> {
        Some(&self.labels.entries[self.label_ids.get(row)? as usize].0)
    }
}

/// As a link stores it.
impl RequestLog {
    pub const COLUMNS: usize = 6;

    pub fn columns(&self) -> [&Column; Self::COLUMNS] {
        let Self { stamps, durations, lines, label_ids, .. } = self;
        [
            &stamps.wholes,
            &stamps.billionths,
            &durations.wholes,
            &durations.billionths,
            lines,
            label_ids,
        ]
    }

    pub fn labels(&self) -> Vec<String> {
        self.labels.names()
    }

    /// Absent for what no file could have given.
    pub fn of_columns(
        file: String,
        layout: RequestLayout,
        names: &[String],
        columns: [Column; Self::COLUMNS],
    ) -> Option<Self> {
        let mut labels = ByName::default();
        names.iter().try_for_each(|name| labels.id(name).map(drop))?;
        let [first_ms, last_ms] =
            [MOMENTS.start(), MOMENTS.end()].map(|it| it.0 / Nanos::MILLISECOND.0);
        let fraction = 0..=Nanos::SECOND.0;
        let ranges = [
            first_ms..=last_ms,
            fraction.clone(),
            0..=DURATIONS.end().0,
            fraction,
            0..=1 << 40,
            0..=labels.entries.len() as i64 - 1,
        ];
        let is_sound = columns.iter().zip(ranges).all(|(column, range)| {
            column
                .extremes(0..column.len())
                .is_none_or(|(least, most)| range.contains(&least) && range.contains(&most))
        });
        let [wholes, billionths, lengths, length_billionths, lines, label_ids] = columns;
        let stamps = Decimals { wholes, billionths };
        let durations = Decimals { wholes: lengths, billionths: length_billionths };
        (is_sound && layout.tick_s <= 86_400).then_some(Self {
            file,
            layout,
            stamps,
            durations,
            lines,
            label_ids,
            labels,
        })
    }

    pub fn forget_labels(&mut self) {
        (self.label_ids, self.labels) = Default::default();
    }
}
