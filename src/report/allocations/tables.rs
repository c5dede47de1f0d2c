//! The tables of the `allocations` section.

use super::{AllocationReport, SiteReport, WriteReport};
use crate::base::order::Order;
use crate::base::units;
use crate::model::allocations::{Accuracy, Figures};
use crate::report::table::{Cell, Table, Unit, row};
use std::cmp::Reverse;

const FIGURE_COLUMNS: [(&str, Unit); 7] = [
    ("Live", Unit::Bytes),
    ("Live blocks", Unit::Count),
    ("At peak", Unit::Bytes),
    ("Total", Unit::Bytes),
    ("Total blocks", Unit::Count),
    ("Live waste", Unit::Bytes),
    ("Total waste", Unit::Bytes),
];

pub(super) fn of(report: &AllocationReport) -> Vec<Table> {
    let title = match report.accuracy {
        None => "Allocations",
        Some(Accuracy::Rounded) => "Allocations (up to 1 KiB too low)",
        Some(Accuracy::Sampled) => "Allocations (estimated from samples)",
        Some(Accuracy::LowerBound) => "Allocations (at least)",
    };
    let whole = [(row![report.site_count], report.figures)];
    let whole = whole.into_iter().filter(|(_, figures)| *figures != Figures::default());
    let packages = report.packages.iter().map(|package| (row![&package.name], package.figures));
    let sites = report.sites.iter().map(|site| (row![innermost(site)], site.figures));
    let sizes = report.sizes.iter().map(|size| (row![size.from_bytes], size.figures));
    vec![
        writes_after_free(&report.writes_after_free),
        Table::new(
            "overruns",
            "Writes past the end of a block",
            &[("Allocated by", Unit::Text)],
            report.overruns.iter().map(|overrun| row![one_line(&overrun.allocated_by)]),
        ),
        with_figures("allocations", title, &[("Sites", Unit::Count)], whole),
        with_figures("packages", "Packages", &[("Package", Unit::Text)], packages),
        categories(report),
        with_figures("allocation-sites", "Allocation sites", &[("Site", Unit::Text)], sites),
        with_figures("block-sizes", "Block sizes", &[("From", Unit::Bytes)], sizes),
    ]
}

fn with_figures(
    id: &'static str,
    title: &str,
    first_columns: &[(&'static str, Unit)],
    rows: impl IntoIterator<Item = (Vec<Cell>, Figures)>,
) -> Table {
    let rows = rows.into_iter().map(|(mut cells, it)| {
        cells.extend(row![it.live_bytes, it.live_count, it.peak_bytes]);
        cells.extend(row![
            it.total_bytes,
            it.total_count,
            it.live_waste_bytes,
            it.total_waste_bytes
        ]);
        cells
    });
    Table::new(id, title, &[first_columns, &FIGURE_COLUMNS].concat(), rows)
}

fn categories(report: &AllocationReport) -> Table {
    let mut rows = Vec::new();
    for package in &report.packages {
        rows.extend(
            package.categories.iter().map(|it| (row![&it.name, &package.name], it.figures)),
        );
    }
    rows.order_by_key(|(_, figures)| Reverse(figures.live_bytes));
    let columns = [("Category", Unit::Text), ("Package", Unit::Text)];
    with_figures("categories", "Categories", &columns, rows)
}

fn writes_after_free(writes: &[WriteReport]) -> Table {
    let columns = [
        ("Block", Unit::Text),
        ("Writes", Unit::Count),
        ("Allocated by", Unit::Text),
        ("Freed by", Unit::Text),
    ];
    let rows = writes.iter().map(|write| {
        let size = write.block_bytes.map(|bytes| format!(", {}", units::bytes(bytes as f64)));
        let block = format!("{}{}", write.address, size.unwrap_or_default());
        row![block, write.count, one_line(&write.allocated_by), one_line(&write.freed_by)]
    });
    Table::new("writes-after-free", "Writes after free", &columns, rows)
}

fn innermost(site: &SiteReport) -> &String {
    site.stack.first().unwrap_or(&site.name)
}

fn one_line(stack: &[String]) -> Option<String> {
    (!stack.is_empty()).then(|| stack.join(" < "))
}
