//! The free lists as tables.

use super::readings::{PoolReading, merged};
use super::{FreeListSection, PoolReport, SnapshotReport, bucket_title};
use crate::base::units;
use crate::model::free_lists::BUCKETS;
use crate::report::table::{Cell, Column, Row, Table, TableId, Unit, col, row};

impl FreeListSection {
    pub fn tables(&self) -> Vec<Table> {
        let rows = self.free_lists.iter().rev().flat_map(|it| {
            it.pools
                .iter()
                .map(|pool| (row![it.number, it.time_ms, it.reason.as_ref(), &pool.name], pool))
        });
        let columns = [&snapshot_columns()[..], &[col("pool", Unit::Text)]].concat();
        self.latest_sizes().into_iter().chain([pool_table(&columns, rows.collect())]).collect()
    }

    /// The last collection's two histograms, or else the last snapshot's, over all pools.
    fn latest_sizes(&self) -> Option<Table> {
        let is_whole = |pair: &[SnapshotReport]| pair[0].pools.len() == pair[1].pools.len();
        let collection =
            self.free_lists.windows(2).rfind(|pair| pair[1].ends_collection && is_whole(pair));
        let (before, after, when) = match collection {
            Some(pair) => {
                (Some(merged(&pair[0].pools)), merged(&pair[1].pools), "around the last collection")
            }
            None => (None, merged(&self.free_lists.last()?.pools), "in the last snapshot"),
        };
        let title = format!(
            "Holes by size {when}{}",
            if after.buckets_are_estimates { " (estimated)" } else { "" }
        );
        Some(Table { title, ..size_table(before.as_ref(), &after, collection.is_some()) })
    }
}

fn snapshot_columns() -> [Column; 3] {
    [col("snapshot", Unit::Count), col("time", Unit::Moment), col("reason", Unit::Text)]
}

fn snapshot_cells(reading: &PoolReading<'_>) -> Row {
    row![reading.number, reading.time_ms, reading.reason].key(reading.number)
}

fn hole_column(title: &str, is_estimate: bool) -> Column {
    Column { mark: if is_estimate { "≈ " } else { "" }, ..col(title, Unit::Count) }
}

pub(crate) fn pool_table(first_columns: &[Column], rows: Vec<(Row, &PoolReport)>) -> Table {
    let columns = [
        col("holes", Unit::Count),
        col("free", Unit::Bytes).bar(),
        col("largest", Unit::Bytes),
        col("largest, at least", Unit::Bytes),
        col("free, from hole sizes", Unit::Bytes)
            .hint("Each hole is taken at the least size that it is counted under")
            .detail()
            .bar(),
        col("largest of what is free", Unit::Share)
            .hint("A small share is fragmentation")
            .detail()
            .worst_low(),
    ];
    let rows = rows.into_iter().map(|(row, pool)| {
        let largest =
            |is_bound| pool.largest_bytes.filter(|_| pool.largest_is_lower_bound == is_bound);
        let ((at_least, at_most), bytes) = (pool.qualifiers(), pool.least_free_bytes() as f64);
        let free = pool
            .free_bytes
            .is_none()
            .then(|| Cell::Worded(bytes, format!("{at_least}{}", units::bytes(bytes))));
        let share = pool
            .largest_share()
            .map(|it| Cell::Worded(it, format!("{at_most}{}", units::percent(it))));
        row.and([Some(pool.holes), pool.free_bytes, largest(false), largest(true)])
            .and([free, share])
    });
    Table::new(
        TableId::FreeLists,
        "Free lists, latest first",
        &[first_columns, &columns].concat(),
        rows,
    )
}

/// `before` starts the collection that `after` ends, or else is just the snapshot before it.
pub(crate) fn size_table(
    before: Option<&PoolReport>,
    after: &PoolReport,
    is_collection: bool,
) -> Table {
    let holes = |title| hole_column(title, after.buckets_are_estimates);
    let columns = [
        col("size", Unit::Text),
        holes("before"),
        holes(if is_collection { "after" } else { "holes" }),
    ];
    let rows = (0..BUCKETS).rev().filter_map(|bucket| {
        let (before, after) = (before.map(|it| it.buckets[bucket]), after.buckets[bucket]);
        (before > Some(0) || after > 0).then(|| row![bucket_title(bucket), before, after])
    });
    Table::new(TableId::HoleSizes, "Holes by size", &columns, rows)
}

pub(crate) fn trend_table(readings: &[PoolReading<'_>]) -> Table {
    pool_table(
        &snapshot_columns(),
        readings.iter().map(|it| (snapshot_cells(it), &it.pool)).collect(),
    )
}

pub(crate) fn heat_map_table(readings: &[PoolReading<'_>]) -> Table {
    let is_estimate = readings.iter().any(|it| it.pool.buckets_are_estimates);
    let filled: Vec<_> =
        (0..BUCKETS).filter(|&at| readings.iter().any(|it| it.pool.buckets[at] > 0)).collect();
    let mut columns = snapshot_columns().to_vec();
    columns.extend(filled.iter().map(|&at| hole_column(&bucket_title(at), is_estimate)));
    let rows = readings
        .iter()
        .map(|it| snapshot_cells(it).and(filled.iter().map(|&at| it.pool.buckets[at])));
    Table::new(TableId::Other, "Holes over snapshots", &columns, rows)
}
