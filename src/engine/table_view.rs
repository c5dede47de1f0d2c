//! A table as the page shows it: sorted, folded, cut to the rows in view, and in words.

use super::tables::TableSpec;
use super::{Answer, Session};
use crate::analysis::View;
use crate::analysis::listing::{Listing, Query};
use crate::base::order::Order;
use crate::base::text::capitalized;
use crate::chart::{Scene, Swatch};
use crate::model::TrackId;
use crate::render::csv;
use crate::report::pauses::{EventReport, pause_columns, pause_list};
use crate::report::table::{Cell, Row, Table, TableId, Unit};
use serde::{Deserialize, Serialize};

/// A tree of more rows opens with its first two levels.
const OPEN_TREE_ROWS: usize = 16;

#[derive(Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub(crate) struct TableRequest {
    table: TableSpec,
    /// Absent for the table's own order.
    sort: Option<Sort>,
    first: usize,
    count: usize,
    /// The paths of a tree's rows that were switched from their default.
    #[serde(default)]
    toggled: Vec<String>,
}

#[derive(Clone, Copy, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
struct Sort {
    column: usize,
    descending: bool,
}

#[derive(Default, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub(super) struct TableView {
    /// Those that some row has a value for.
    columns: Vec<ColumnView>,
    rows: Vec<RowView>,
    total: usize,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
struct ColumnView {
    /// What a sort calls it. Absent when there is none by it.
    index: Option<usize>,
    title: String,
    unit: Unit,
    hint: Option<&'static str>,
    has_bar: bool,
    /// The first click on its heading sorts this way, which puts the worst first.
    starts_descending: bool,
    /// Which of a row's stacks to show in place of the text.
    stack: Option<usize>,
    /// It names what the row's colour stands for.
    has_swatch: bool,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
struct RowView {
    key: usize,
    /// Each as text, and how long its bar is, from 0 to 1.
    cells: Vec<(Option<String>, Option<f64>)>,
    swatch: Swatch,
    stacks: Vec<(&'static str, Vec<String>)>,
    node: Option<Node>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
struct Node {
    depth: usize,
    name: String,
    /// Absent for a leaf.
    is_open: Option<bool>,
}

impl Session {
    pub(super) fn table(&mut self, request: TableRequest) -> Answer<TableView> {
        let listed = self.list_pauses(&request)?;
        let (Some(table), scene) = (self.whole_table(&request.table)?, self.scene()?) else {
            return Ok(TableView::default());
        };
        let is_open = open_nodes(&table, &request);
        let (total, rows): (_, Vec<_>) = match &listed {
            Some((total, part)) => (*total, part.rows.iter().enumerate().collect()),
            None => {
                let rows = if request.sort.is_some() {
                    sorted(&table, request.sort)
                } else {
                    unfolded(&table, &is_open)
                };
                (rows.len(), rows.into_iter().skip(request.first).take(request.count).collect())
            }
        };
        // For a list of pauses, `table` has the longest, which stand for all.
        let values = |index: usize| {
            table.rows.iter().chain(rows.iter().map(|it| it.1)).map(move |row| &row.cells[index])
        };
        let is_filled = |&index: &usize| {
            values(index).any(|it| *it != Cell::Absent && *it != Cell::Text(String::new()))
        };
        let shown: Vec<_> = (0..table.columns.len())
            .filter(|&index| !table.columns[index].is_data)
            .filter(is_filled)
            .collect();
        let greatest = |&index: &usize| {
            values(index).filter_map(Cell::number).map(f64::abs).fold(f64::MIN_POSITIVE, f64::max)
        };
        let bar_ends: Vec<_> = shown
            .iter()
            .map(|index| table.columns[*index].has_bar.then(|| greatest(index)))
            .collect();
        let cell = |row: &Row, index: usize| match (&row.cells[index], &table.columns[index]) {
            (Cell::Absent, _) => None,
            (Cell::Number(ms), column) if column.unit == Unit::Moment => {
                Some(self.face.moment(*ms))
            }
            (cell, column) => Some(format!("{}{}", column.mark, cell.format(column.unit))),
        };
        let row_view = |&(position, row): &(usize, &Row)| RowView {
            key: row.key.unwrap_or(position),
            cells: shown
                .iter()
                .zip(&bar_ends)
                .map(|(&index, end)| {
                    (
                        cell(row, index),
                        row.cells[index].number().zip(*end).map(|(value, end)| value.abs() / end),
                    )
                })
                .collect(),
            swatch: swatch(&scene, &request.table, &table, position, row),
            stacks: row.stacks.clone(),
            node: row.node.clone().filter(|_| request.sort.is_none()).map(|(depth, name)| Node {
                depth,
                name,
                is_open: is_open[position],
            }),
        };
        let column_view = |&index: &usize| {
            let column = &table.columns[index];
            ColumnView {
                index: Some(index)
                    .filter(|_| listed.is_none() || pause_columns()[index].1.is_some()),
                title: capitalized(&column.title),
                unit: column.unit,
                hint: column.hint,
                has_bar: column.has_bar,
                starts_descending: !column.worst_is_low
                    && !matches!(column.unit, Unit::Text | Unit::Moment | Unit::Ordinal),
                stack: column.stack,
                has_swatch: kind_column(&request.table) == Some(index),
            }
        };
        Ok(TableView {
            columns: shown.iter().map(column_view).collect(),
            rows: rows.iter().map(row_view).collect(),
            total,
        })
    }

    /// Only the first part has the headings, and past the end it is empty.
    pub(super) fn table_csv(&mut self, request: TableRequest) -> Answer<String> {
        let part = match (self.list_pauses(&request)?, self.whole_table(&request.table)?) {
            (Some((_, part)), _) => part,
            (None, Some(table)) => {
                let rows = sorted(&table, request.sort)
                    .into_iter()
                    .skip(request.first)
                    .take(request.count);
                Table::new(table.id, "", &table.columns, rows.map(|(_, row)| row.clone()))
            }
            (None, None) => return Ok(String::new()),
        };
        let (part, mut text) = (part.with_stamps(&self.face), String::new());
        csv::write_rows(&mut text, &part);
        Ok(if request.first == 0 { csv::table(&part) } else { text })
    }

    /// For a list of pauses: how many there are, and those that were asked for.
    fn list_pauses(&mut self, request: &TableRequest) -> Answer<Option<(usize, Table)>> {
        let TableSpec::Pauses { durations_ms, cycle } = request.table else { return Ok(None) };
        let sort =
            request.sort.and_then(|sort| pause_columns().get(sort.column)?.1).unwrap_or_default();
        let query = Query {
            sort,
            descending: request.sort.is_some_and(|it| it.descending),
            durations_ms,
            cycle,
        };
        let (kept, Scene { run, selection, .. }) = (self.listing.take(), self.scene()?);
        let listing = kept
            .filter(|it| it.query == query)
            .unwrap_or_else(|| Listing::of(&View::new(run, selection), query));
        let rows = listing.rows(request.first, request.count);
        let part = pause_list(rows.map(|row| EventReport::of(run, TrackId::Pauses, row)));
        Ok(Some((self.listing.insert(listing).len(), part)))
    }
}

/// Each row with its position in the table's own order.
fn sorted(table: &Table, sort: Option<Sort>) -> Vec<(usize, &Row)> {
    let mut rows: Vec<_> = table.rows.iter().enumerate().collect();
    let Some(Sort { column, descending }) = sort.filter(|it| it.column < table.columns.len())
    else {
        return rows;
    };
    rows.order_by(|(_, a), (_, b)| {
        let order = match (&a.cells[column], &b.cells[column]) {
            (Cell::Text(a), Cell::Text(b)) => a.to_lowercase().cmp(&b.to_lowercase()),
            // What is unknown comes last either way.
            (a, b) => match (a.number(), b.number()) {
                (Some(a), Some(b)) => a.total_cmp(&b),
                (first, second) => {
                    return (first.is_none(), *a == Cell::Absent)
                        .cmp(&(second.is_none(), *b == Cell::Absent));
                }
            },
        };
        if descending { order.reverse() } else { order }
    });
    rows
}

fn depth(row: &Row) -> usize {
    row.node.as_ref().map_or(0, |node| node.0)
}

/// For each row that has children, whether they show.
fn open_nodes(table: &Table, request: &TableRequest) -> Vec<Option<bool>> {
    let is_open = |(position, row): (usize, &Row)| {
        table.rows.get(position + 1).filter(|next| depth(next) > depth(row))?;
        let by_default = depth(row) == 0 || table.rows.len() <= OPEN_TREE_ROWS;
        Some(by_default != request.toggled.contains(&row.cells[0].format(Unit::Text)))
    };
    table.rows.iter().enumerate().map(is_open).collect()
}

fn unfolded<'a>(table: &'a Table, is_open: &[Option<bool>]) -> Vec<(usize, &'a Row)> {
    let mut deepest = usize::MAX;
    let shows = |&(position, row): &(usize, &Row)| {
        let shows = depth(row) <= deepest;
        if shows {
            deepest = if is_open[position] == Some(false) { depth(row) } else { usize::MAX };
        }
        // The chart of a histogram needs its empty bins, and a reader does not.
        shows
            && (table.id != TableId::PauseHistogram || row.cells.last() != Some(&Cell::Number(0.0)))
    };
    table.rows.iter().enumerate().filter(shows).collect()
}

fn kind_column(spec: &TableSpec) -> Option<usize> {
    match spec {
        TableSpec::Report(TableId::PauseKinds) => Some(0),
        TableSpec::Pauses { .. } | TableSpec::LongestPauses => Some(2),
        _ => None,
    }
}

/// The colour that the row's kind or phase has in every chart, or else that of its bar.
fn swatch(
    scene: &Scene<'_>,
    spec: &TableSpec,
    table: &Table,
    position: usize,
    row: &Row,
) -> Swatch {
    if let Some(column) = kind_column(spec) {
        return scene.index.kind_swatch(&row.cells[column].format(Unit::Text));
    }
    match spec {
        TableSpec::PhaseTree { .. } | TableSpec::EventPhases(_) => {
            let above = |level| {
                table.rows[..=position]
                    .iter()
                    .rfind(|it| depth(it) <= level)
                    .filter(|it| depth(it) == level)
            };
            let [root, child] = [0, 1].map(|level| Some(above(level)?.node.as_ref()?.1.as_str()));
            let is_whole_pause =
                |phase| depth(row) == 0 && Some(&*scene.run.phases[phase].name) == root;
            let class = scene
                .run
                .classes
                .all()
                .iter()
                .find(|class| class.phase.is_some_and(is_whole_pause));
            let of_phases =
                [root, child].into_iter().flatten().map(|name| scene.index.phase_swatch(name));
            let mut swatches =
                of_phases.chain(class.map(|class| scene.index.kind_swatch(&class.kind)));
            swatches.find(|&it| it != Swatch::Rest).unwrap_or(Swatch::Rest)
        }
        TableSpec::Ranking(_) if row.cells.last().and_then(Cell::number) < Some(0.0) => {
            Swatch::Series(2)
        }
        TableSpec::Ranking(_) | TableSpec::WorstWindows(_) => Swatch::Danger,
        TableSpec::Waste(_) => Swatch::Series(1),
        TableSpec::Callees(_) | TableSpec::Report(TableId::Cycles) => Swatch::Series(0),
        _ => Swatch::Rest,
    }
}
