//! The arena sections as tables.

use super::ranking::Statistic;
use super::{ArenaReport, ArenaSection};
use crate::base::order::Order;
use crate::model::arenas::{Counter, Counters, Gauge};
use crate::report::table::{Column, Table, TableId, Unit, col, row};
use std::cmp::Reverse;

impl ArenaSection {
    pub fn tables(&self) -> Vec<Table> {
        let mut tables = vec![self.allocator_table()];
        if let Some(lists) = &self.arenas {
            let suffix = if lists.covers_whole_run { " (whole run)" } else { "" };
            let lists = [
                (TableId::Arenas, "All arenas", &lists.all),
                (TableId::LiveArenas, "Live arenas", &lists.live),
                (TableId::PeakArenas, "Live arenas at the peak", &lists.at_peak),
            ];
            tables.extend(lists.into_iter().filter_map(|(id, title, list)| {
                Some(arena_table(id, format!("{title}{suffix}"), list.as_ref()?, Statistic::Total))
            }));
        }
        tables.extend(self.arenas.iter().filter_map(|lists| Some(lists.usage.as_ref()?.table())));
        tables.extend([self.page_table(), self.recycler_table()]);
        tables
    }

    fn allocator_table(&self) -> Table {
        let rows = self
            .allocator
            .iter()
            .map(|(&gauge, &bytes)| row![gauge_title(gauge), bytes, gauge_meaning(gauge)]);
        Table::new(
            TableId::Allocator,
            "Allocator",
            &[
                col("total", Unit::Text),
                col("size", Unit::Bytes),
                col("meaning", Unit::Text).detail(),
            ],
            rows,
        )
    }

    fn page_table(&self) -> Table {
        let columns = [
            col("allocator", Unit::Text),
            col("committed", Unit::Bytes).hint("At the end of the run"),
            col("peak", Unit::Bytes),
            col("segments taken", Unit::Count),
            col("taken", Unit::Bytes)
                .hint("The size of the segments taken from the system")
                .detail(),
            col("segments released", Unit::Count),
            col("released", Unit::Bytes).hint("The size of the segments given back").detail(),
            col("handed out", Unit::Bytes).hint("Pages given to its users").detail(),
            col("handed back", Unit::Bytes).hint("Pages that its users returned").detail(),
            col("decommitted", Unit::Bytes),
            col("recommitted", Unit::Bytes),
        ];
        let rows = self.page_allocators.iter().map(|pages| {
            row![
                &pages.name,
                pages.current_bytes,
                pages.peak_bytes,
                pages.allocated_segment_count,
                pages.allocated_segment_bytes,
                pages.released_segment_count,
                pages.released_segment_bytes,
                pages.requested_bytes,
                pages.released_bytes,
                pages.decommitted_bytes,
                pages.recommitted_bytes,
            ]
        });
        Table::new(TableId::PageAllocators, "Page allocators", &columns, rows)
    }

    fn recycler_table(&self) -> Table {
        let columns = [
            col("requests", Unit::Count),
            col("requested", Unit::Bytes),
            col("padding", Unit::Bytes),
        ];
        let row = self
            .recycler
            .map(|sum| row![sum.request_count, sum.request_bytes, sum.alignment_bytes]);
        Table::new(TableId::Recycler, "Recycler", &columns, row)
    }
}

pub(crate) fn waste_column() -> Column {
    col("wasted", Unit::Bytes).hint("Padding, and blocks that were freed and never reused")
}

/// The largest by `statistic` first.
pub(crate) fn arena_table(
    id: TableId,
    title: String,
    arenas: &[ArenaReport],
    statistic: Statistic,
) -> Table {
    let counters = [
        (Counter::RequestCount, col("requests", Unit::Count)),
        (
            Counter::RequestBytes,
            col("requested", Unit::Bytes).hint("What was asked for, reuse included"),
        ),
        (
            Counter::AlignmentBytes,
            col("padding", Unit::Bytes).hint("Added to requests to align them"),
        ),
        (Counter::FreelistCount, col("frees", Unit::Count).detail()),
        (
            Counter::FreelistBytes,
            col("freed", Unit::Bytes).hint("Put on a free list; a reuse takes nothing off"),
        ),
        (Counter::ReuseCount, col("reuses", Unit::Count).detail()),
        (
            Counter::ReuseBytes,
            col("reused", Unit::Bytes).hint("The part of the requests that a free list served"),
        ),
        (Counter::ResetCount, col("resets", Unit::Count)),
    ];
    let mut columns = vec![
        col("arena", Unit::Text),
        col("count", Unit::Count).hint("How many have this name"),
        col("allocated", Unit::Bytes).hint("Blocks taken from the system"),
        col("most in one", Unit::Bytes),
    ];
    columns.extend(counters.iter().map(|(_, column)| column.clone()));
    columns.push(waste_column().detail());
    let size = |counters: &Counters| counters.get(&Counter::AllocatedBytes).copied();
    let mut ranked: Vec<_> = arenas.iter().map(|arena| (arena, statistic.of(arena))).collect();
    ranked.order_by_key(|(_, chosen)| Reverse(size(chosen)));
    let rows = ranked.into_iter().map(|(arena, chosen)| {
        let most = size(&arena.max).filter(|_| statistic != Statistic::Max);
        row![&arena.name, arena.count, size(chosen), most]
            .and(counters.iter().map(|(counter, _)| chosen.get(counter).copied()))
            .and([statistic.waste_bytes(arena)])
    });
    Table::new(id, title, &columns, rows)
}

/// What a table or a legend calls it.
pub(crate) fn gauge_title(gauge: Gauge) -> &'static str {
    match gauge {
        Gauge::Arenas => "held by arenas",
        Gauge::Requested => "requested",
        Gauge::Committed => "committed pages",
        Gauge::System => "from the system",
        Gauge::Free => "free",
        Gauge::Mmap => "mapped singly",
        Gauge::Allocated => "allocated",
        Gauge::Active => "active pages",
        Gauge::Resident => "resident",
        Gauge::Metadata => "metadata",
    }
}

pub(crate) fn gauge_meaning(gauge: Gauge) -> Option<&'static str> {
    Some(match gauge {
        Gauge::Arenas | Gauge::Requested | Gauge::Committed => return None,
        Gauge::System => "What the heaps have taken from the system",
        Gauge::Free => "The part of the heaps that lies in holes",
        Gauge::Mmap => "Large blocks, each mapped by itself outside the heaps",
        Gauge::Allocated => "Live blocks, rounded up to their size classes",
        Gauge::Active => "The pages that live blocks lie in",
        Gauge::Resident => "Active pages, dirty pages and metadata",
        Gauge::Metadata => "The allocator's own records",
    })
}
