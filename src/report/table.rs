//! A table of figures, from which the terminal, Markdown and CSV forms are all made.

use crate::base::units;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Table {
    /// What `--csv` calls it: `phases`.
    pub id: &'static str,
    pub title: String,
    pub columns: Vec<(&'static str, Unit)>,
    /// The most telling first, since a summary shows only the first few.
    pub rows: Vec<Vec<Cell>>,
}

impl Table {
    pub fn new(
        id: &'static str,
        title: impl Into<String>,
        columns: &[(&'static str, Unit)],
        rows: impl IntoIterator<Item = Vec<Cell>>,
    ) -> Self {
        Self {
            id,
            title: title.into(),
            columns: columns.to_vec(),
            rows: rows.into_iter().collect(),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Unit {
    Text,
    Count,
    /// A number that names something, such as a line.
    Ordinal,
    #[serde(rename = "ms")]
    Millis,
    /// Milliseconds on the run's clock.
    Moment,
    Bytes,
    #[serde(rename = "rate")]
    BytesPerSecond,
    /// From 0 to 1.
    Share,
}

impl Unit {
    pub fn format(self, value: f64) -> String {
        match self {
            Self::Text | Self::Ordinal => value.to_string(),
            Self::Count if value < 0.0 => format!("-{}", Self::Count.format(-value)),
            Self::Count => units::count(value.round() as u64),
            Self::Millis => units::duration(value),
            Self::Moment => format!("{:.3} s", value / 1e3),
            Self::Bytes => units::bytes(value),
            Self::BytesPerSecond => format!("{}/s", units::bytes(value)),
            Self::Share => units::percent(value),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(untagged)]
pub(crate) enum Cell {
    Absent,
    Text(String),
    Number(f64),
}

impl Cell {
    /// As people read it. Text is not yet escaped for any medium.
    pub fn format(&self, unit: Unit) -> String {
        match self {
            Self::Absent => "-".to_owned(),
            Self::Text(text) => text.clone(),
            Self::Number(value) => unit.format(*value),
        }
    }
}

macro_rules! cell_from {
    ($($source:ty => |$value:ident| $cell:expr,)*) => {$(
        impl From<$source> for Cell {
            fn from($value: $source) -> Self {
                $cell
            }
        }
    )*};
}

cell_from! {
    f64 => |value| Self::Number(value),
    u64 => |value| Self::Number(value as f64),
    i64 => |value| Self::Number(value as f64),
    usize => |value| Self::Number(value as f64),
    String => |text| Self::Text(text),
    &String => |text| Self::Text(text.clone()),
    &str => |text| Self::Text(text.to_owned()),
}

impl<T: Into<Cell>> From<Option<T>> for Cell {
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::Absent, Into::into)
    }
}

/// A row from numbers, strings and options of them.
macro_rules! row {
    ($($cell:expr),* $(,)?) => {
        vec![$($crate::report::table::Cell::from($cell)),*]
    };
}
pub(crate) use row;
