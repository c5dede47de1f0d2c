//! How much the arenas held as the run went on.

use crate::analysis::View;
use crate::base::Nanos;
use crate::base::order::Order;
use crate::model::arenas::{Arenas, Gauge, keep_extremes};
use crate::report::table::{Cell, Row, Table, TableId, Unit, col, row};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// Of each series: about one for each pixel of a chart.
const MAX_POINTS: usize = 1000;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub(crate) enum Axis {
    TimeMs,
    /// The snapshot's number, from 1.
    Snapshot,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub(crate) struct Usage {
    pub axis: Axis,
    /// Places on the axis, in order, and the bytes there.
    pub series: BTreeMap<Gauge, Vec<(f64, u64)>>,
}

/// Places are nanoseconds or snapshot numbers.
type Series = BTreeMap<Gauge, Vec<(i64, u64)>>;

impl Usage {
    /// Series share a row where they have a point at the same place.
    pub(super) fn table(&self) -> Table {
        let mut columns = vec![match self.axis {
            Axis::TimeMs => col("time", Unit::Moment),
            Axis::Snapshot => col("snapshot", Unit::Count),
        }];
        let (mut points, mut rows) = (Vec::new(), Vec::<Row>::new());
        for (&gauge, series) in &self.series {
            points.extend(series.iter().map(|&(place, bytes)| (place, columns.len(), bytes)));
            columns.push(col(super::gauge_title(gauge), Unit::Bytes));
        }
        points.order_by(|a, b| a.0.total_cmp(&b.0));
        for (place, column, bytes) in points {
            let has_room =
                |row: &mut Row| row.cells[0] == place.into() && row.cells[column] == Cell::Absent;
            let mut row = rows
                .pop_if(has_room)
                .unwrap_or_else(|| row![place].and(vec![Cell::Absent; self.series.len()]));
            row.cells[column] = bytes.into();
            rows.push(row);
        }
        Table::new(TableId::ArenaUsage, "Usage", &columns, rows)
    }

    /// Absent when there are not two points to draw.
    pub fn of(arenas: &Arenas, view: &View<'_>) -> Option<Self> {
        let is_timed = arenas.snapshots.iter().all(|snapshot| snapshot.time.is_some());
        let axis = if is_timed { Axis::TimeMs } else { Axis::Snapshot };
        let mut series = of_snapshots(arenas, view, axis);
        series.extend(arenas.usage.iter().map(|(&gauge, changes)| (gauge, steps(changes, view))));
        series.retain(|_, points| points.len() > 1);

        let shown = |(place, bytes): (i64, u64)| match axis {
            Axis::TimeMs => (Nanos(place).millis(), bytes),
            Axis::Snapshot => (place as f64, bytes),
        };
        let thinned = |mut points: Vec<(i64, u64)>| {
            points.order_by_key(|point| point.0);
            keep_extremes(points, MAX_POINTS, |place| place).into_iter().map(shown).collect()
        };
        let series: BTreeMap<_, _> =
            series.into_iter().map(|(gauge, points)| (gauge, thinned(points))).collect();
        (!series.is_empty()).then_some(Self { axis, series })
    }
}

fn of_snapshots(arenas: &Arenas, view: &View<'_>, axis: Axis) -> Series {
    let mut series = Series::new();
    for (number, snapshot) in (1..).zip(&arenas.snapshots) {
        if !view.holds(snapshot.time) {
            continue;
        }
        let place = snapshot.time.filter(|_| axis == Axis::TimeMs).map_or(number, |time| time.0);
        // An allocator's own totals include what its arenas hold, under its own name for that.
        let held = snapshot.held_bytes().filter(|_| snapshot.totals.is_empty());
        let totals = snapshot.totals.iter().map(|(&gauge, &bytes)| (gauge, bytes));
        for (gauge, bytes) in totals.chain(held.map(|bytes| (Gauge::Arenas, bytes))) {
            series.entry(gauge).or_default().push((place, bytes));
        }
    }
    series
}

/// The changes in the range, between the level that it starts with and the one that it ends with.
fn steps(changes: &[(Nanos, u64)], view: &View<'_>) -> Vec<(i64, u64)> {
    let Some(span) = view.span() else { return Vec::new() };
    let inherited = changes.iter().rfind(|change| change.0 < span.start);
    let mut points = Vec::from_iter(inherited.map(|&(_, bytes)| (span.start.0, bytes)));
    let inside = changes.iter().filter(|change| view.holds(Some(change.0)));
    points.extend(inside.map(|&(at, bytes)| (at.0, bytes)));
    let last = points.last().filter(|last| last.0 < span.end.0);
    points.extend(last.map(|&(_, bytes)| (span.end.0, bytes)));
    points
}
