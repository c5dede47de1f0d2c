//! The arena sections as tables.

use super::{ArenaReport, ArenaSection};
use crate::model::arenas::{Counter, Gauge};
use crate::report::table::{Table, Unit, row};

impl ArenaSection {
    pub fn tables(&self) -> Vec<Table> {
        let mut tables = vec![self.allocator_table()];
        if let Some(lists) = &self.arenas {
            let suffix = if lists.covers_whole_run { " (whole run)" } else { "" };
            let lists = [
                ("arenas", "All arenas", &lists.all),
                ("live-arenas", "Live arenas", &lists.live),
                ("peak-arenas", "Live arenas at the peak", &lists.at_peak),
            ];
            tables.extend(lists.into_iter().filter_map(|(id, title, list)| {
                Some(arena_table(id, format!("{title}{suffix}"), list.as_ref()?))
            }));
        }
        tables.extend([self.page_table(), self.recycler_table()]);
        tables
    }

    fn allocator_table(&self) -> Table {
        let rows = self.allocator.iter().map(|(&gauge, &bytes)| row![gauge_title(gauge), bytes]);
        Table::new("allocator", "Allocator", &[("total", Unit::Text), ("size", Unit::Bytes)], rows)
    }

    fn page_table(&self) -> Table {
        let columns = [
            ("allocator", Unit::Text),
            ("committed", Unit::Bytes),
            ("peak", Unit::Bytes),
            ("segments taken", Unit::Count),
            ("segments released", Unit::Count),
            ("decommitted", Unit::Bytes),
            ("recommitted", Unit::Bytes),
        ];
        let rows = self.page_allocators.iter().map(|pages| {
            row![
                &pages.name,
                pages.current_bytes,
                pages.peak_bytes,
                pages.allocated_segment_count,
                pages.released_segment_count,
                pages.decommitted_bytes,
                pages.recommitted_bytes,
            ]
        });
        Table::new("page-allocators", "Page allocators", &columns, rows)
    }

    fn recycler_table(&self) -> Table {
        let columns =
            [("requests", Unit::Count), ("requested", Unit::Bytes), ("padding", Unit::Bytes)];
        let row = self
            .recycler
            .map(|sum| row![sum.request_count, sum.request_bytes, sum.alignment_bytes]);
        Table::new("recycler", "Recycler", &columns, row)
    }
}

fn arena_table(id: &'static str, title: String, arenas: &[ArenaReport]) -> Table {
    let columns = [
        ("arena", Unit::Text),
        ("count", Unit::Count),
        ("allocated", Unit::Bytes),
        ("most in one", Unit::Bytes),
        ("requests", Unit::Count),
        ("requested", Unit::Bytes),
        ("padding", Unit::Bytes),
        ("freed", Unit::Bytes),
        ("reused", Unit::Bytes),
        ("resets", Unit::Count),
    ];
    let rows = arenas.iter().map(|arena| {
        let total = |counter| arena.total.get(&counter).copied();
        row![
            &arena.name,
            arena.count,
            total(Counter::AllocatedBytes),
            arena.max.get(&Counter::AllocatedBytes).copied(),
            total(Counter::RequestCount),
            total(Counter::RequestBytes),
            total(Counter::AlignmentBytes),
            total(Counter::FreelistBytes),
            total(Counter::ReuseBytes),
            total(Counter::ResetCount),
        ]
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
