//! A table of figures, from which the page, terminal, Markdown and CSV forms are all made.

use crate::base::units::{self, MomentFormat};
use crate::model::Phases;
use crate::report::moment::ClockFace;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug)]
pub(crate) struct Table {
    pub id: TableId,
    pub title: String,
    pub columns: Vec<Column>,
    /// The most telling first, since a summary shows only the first few.
    pub rows: Vec<Row>,
}

/// Spelled as `--csv` takes it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
pub(crate) enum TableId {
    Native,
    NativeGrowth,
    NativeSites,
    NativeTags,
    MemoryFiles,
    Mmu,
    FootprintTotals,
    Footprint,
    Cycles,
    Findings,
    Overruns,
    Allocations,
    Packages,
    AllocationSites,
    BlockSizes,
    Categories,
    Callers,
    Suspects,
    WritesAfterFree,
    Heap,
    Rates,
    FreeLists,
    HoleSizes,
    Allocator,
    PageAllocators,
    Recycler,
    Floors,
    Phases,
    ConcurrentPhases,
    PauseTotals,
    PauseKinds,
    PauseCauses,
    LongestPauses,
    PauseHistogram,
    Settings,
    Arenas,
    LiveArenas,
    PeakArenas,
    ArenaUsage,
    LiveBytes,
    Requests,
    SlowRequests,
    Replicas,
    /// One that is no part of a run's report.
    Other,
}

impl TableId {
    pub fn name(self) -> String {
        serde_json::json!(self).as_str().unwrap_or_default().to_owned()
    }

    /// Told in other words or drawn, and so left out of a summary.
    pub fn is_data_only(self) -> bool {
        use TableId::*;
        matches!(self, Findings | Floors | PauseHistogram | ArenaUsage | LiveBytes | Settings)
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Column {
    pub title: String,
    pub unit: Unit,
    /// Explains the title.
    pub hint: Option<&'static str>,
    /// Left out of the terminal and of Markdown for room. CSV has it after the others.
    pub is_detail: bool,
    /// Only CSV has it.
    pub is_data: bool,
    /// The lowest value is the worst, and so comes first when the page sorts by it.
    pub worst_is_low: bool,
    /// The page draws its values as bars too.
    pub has_bar: bool,
    /// The page puts this before each value, where other forms say it in the title: `≈ `.
    pub mark: &'static str,
    /// The page shows the row's stack of this index in place of the text.
    pub stack: Option<usize>,
}

pub(crate) fn col(title: &str, unit: Unit) -> Column {
    Column {
        title: title.to_owned(),
        unit,
        hint: None,
        is_detail: false,
        is_data: false,
        worst_is_low: false,
        has_bar: false,
        mark: "",
        stack: None,
    }
}

impl Column {
    pub fn hint(self, hint: &'static str) -> Self {
        Self { hint: Some(hint), ..self }
    }

    pub fn detail(self) -> Self {
        Self { is_detail: true, ..self }
    }

    pub fn data(self) -> Self {
        Self { is_data: true, ..self.detail() }
    }

    pub fn worst_low(self) -> Self {
        Self { worst_is_low: true, ..self }
    }

    pub fn bar(self) -> Self {
        Self { has_bar: true, ..self }
    }

    pub fn stack(self, index: usize) -> Self {
        Self { stack: Some(index), ..self }
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Row {
    pub cells: Vec<Cell>,
    /// What a click on it selects. By default its position.
    pub key: Option<usize>,
    /// Each with a title, innermost frame first.
    pub stacks: Vec<(&'static str, Vec<String>)>,
    /// In a tree, where each parent comes before its children: its depth and its own name.
    pub node: Option<(usize, String)>,
}

impl Row {
    pub fn key(self, key: usize) -> Self {
        Self { key: Some(key), ..self }
    }

    pub fn stack(mut self, title: &'static str, frames: &[String]) -> Self {
        self.stacks.push((title, frames.to_vec()));
        self
    }

    pub fn and(mut self, cells: impl IntoIterator<Item = impl Into<Cell>>) -> Self {
        self.cells.extend(cells.into_iter().map(Into::into));
        self
    }
}

impl Table {
    pub fn new(
        id: TableId,
        title: impl Into<String>,
        columns: &[Column],
        rows: impl IntoIterator<Item = Row>,
    ) -> Self {
        Self {
            id,
            title: title.into(),
            columns: columns.to_vec(),
            rows: rows.into_iter().collect(),
        }
    }

    /// Makes a tree of rows whose first cells are paths, given the depth of each.
    pub fn into_tree(mut self, depths: impl Iterator<Item = usize>) -> Self {
        let mut ancestors: Vec<String> = Vec::new();
        for (row, depth) in self.rows.iter_mut().zip(depths) {
            ancestors.truncate(depth);
            let path = row.cells[0].format(Unit::Text);
            let own = ancestors
                .last()
                .and_then(|above| path.strip_prefix(above)?.strip_prefix(Phases::SEPARATOR));
            row.node = Some((depth, own.unwrap_or(&path).to_owned()));
            ancestors.push(path);
        }
        self
    }

    /// Has moments read as `face` shows them.
    pub fn on_clock(mut self, face: &ClockFace) -> Self {
        for (cell, column) in
            self.rows.iter_mut().flat_map(|row| row.cells.iter_mut().zip(&self.columns))
        {
            if let (Unit::Moment, Some(ms)) = (column.unit, cell.number()) {
                *cell = Cell::Worded(ms, face.moment(ms));
            }
        }
        self
    }

    /// For CSV: each column of moments once more, as clock times. Nothing is added for uptime.
    pub fn with_stamps(mut self, face: &ClockFace) -> Self {
        for index in (0..self.columns.len()).filter(|_| !face.is_uptime()) {
            let Column { title, unit: Unit::Moment, .. } = &self.columns[index] else { continue };
            self.columns.push(col(&format!("{title} (clock)"), Unit::Text).data());
            for row in &mut self.rows {
                row.cells.push(row.cells[index].number().map(|ms| face.stamp(ms)).into());
            }
        }
        self
    }

    /// The columns that a summary of the first `rows` shows, with their indexes.
    pub fn summary_columns(&self, rows: usize) -> impl Iterator<Item = (usize, &Column)> {
        let is_filled =
            move |index| self.rows.iter().take(rows).any(|row| row.cells[index] != Cell::Absent);
        self.columns
            .iter()
            .enumerate()
            .filter(move |&(index, it)| !it.is_detail && is_filled(index))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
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
            Self::Moment => MomentFormat::default().format(value),
            Self::Bytes => units::bytes(value),
            Self::BytesPerSecond => format!("{}/s", units::bytes(value)),
            Self::Share => units::percent(value),
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Cell {
    Absent,
    Text(String),
    Number(f64),
    /// A number that reads in its own way, such as `+3 KiB`.
    Worded(f64, String),
}

impl Cell {
    pub fn number(&self) -> Option<f64> {
        match self {
            Self::Number(value) | Self::Worded(value, _) => Some(*value),
            _ => None,
        }
    }

    /// As people read it. Text is not yet escaped for any medium.
    pub fn format(&self, unit: Unit) -> String {
        match self {
            Self::Absent => "-".to_owned(),
            Self::Text(text) | Self::Worded(_, text) => text.clone(),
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
        $crate::report::table::Row {
            cells: vec![$($crate::report::table::Cell::from($cell)),*],
            ..Default::default()
        }
    };
}
pub(crate) use row;
