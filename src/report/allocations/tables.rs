//! The tables of the `allocations` section.

use super::{AllocationReport, Measure, PackageReport, SiteReport};
use crate::base::order::Order;
use crate::base::units;
use crate::model::allocations::{Accuracy, Figures};
use crate::report::table::{Cell, Column, Row, Table, TableId, Unit, col, row};
use std::cmp::Reverse;

const ALLOCATED_BY: &str = "Allocated by";

impl AllocationReport {
    pub(super) fn tables(&self) -> Vec<Table> {
        let title = match self.accuracy {
            None => "Allocations",
            Some(Accuracy::Rounded) => "Allocations (up to 1 KiB too low)",
            Some(Accuracy::Sampled) => "Allocations (estimated from samples)",
            Some(Accuracy::LowerBound) => "Allocations (at least)",
        };
        let whole =
            (self.figures != Figures::default()).then(|| (row![self.site_count], self.figures));
        let packages = self.packages.iter().map(|package| (row![&package.name], package.figures));
        let callers = self.callers.iter().map(|it| (row![&it.name, it.place.as_ref()], it.figures));
        let sizes = self
            .sizes
            .iter()
            .filter(|size| size.figures != Figures::default())
            .map(|size| (row![size.from_bytes], size.figures));
        let overruns = self
            .overruns
            .iter()
            .map(|it| row![one_line(&it.allocated_by)].stack(ALLOCATED_BY, &it.allocated_by));
        let live = self.live_over_time.iter().map(|point| row![point.at_ms, point.live_bytes]);
        vec![
            self.write_table(),
            Table::new(
                TableId::Overruns,
                "Writes past the end of a block",
                &[col(ALLOCATED_BY, Unit::Text).stack(0)],
                overruns,
            ),
            self.with_figures(
                TableId::Allocations,
                title,
                &[col("Sites", Unit::Count)],
                Vec::from_iter(whole),
            ),
            self.with_figures(
                TableId::Callers,
                "Callers",
                &[
                    col("Caller", Unit::Text)
                        .hint("The first function outside the allocator and the standard library"),
                    col("Mostly at", Unit::Text),
                ],
                callers.collect(),
            ),
            self.with_figures(
                TableId::Packages,
                "Packages",
                &[col("Package", Unit::Text)],
                packages.collect(),
            ),
            self.category_table(&self.packages),
            self.site_table(&self.sites),
            self.with_figures(
                TableId::BlockSizes,
                "Block sizes",
                &[col("From", Unit::Bytes)],
                sizes.collect(),
            ),
            Table::new(
                TableId::LiveBytes,
                "Live bytes over time",
                &[col("At", Unit::Moment), col("Live", Unit::Bytes)],
                live,
            ),
        ]
    }

    /// The first figure that the trace has is drawn as a bar.
    fn with_figures(
        &self,
        id: TableId,
        title: &str,
        first_columns: &[Column],
        rows: Vec<(Row, Figures)>,
    ) -> Table {
        let barred = Measure::ALL.into_iter().find(|it| it.of(&self.figures) > Some(0));
        let is_rare = |it| matches!(it, Measure::GrownBytes | Measure::TemporaryCount);
        let is_listed =
            |it: &Measure| !is_rare(*it) || rows.iter().any(|row| it.of(&row.1).is_some());
        let measures: Vec<_> = Measure::ALL.into_iter().filter(is_listed).collect();
        let column =
            |&it: &Measure| Column { has_bar: Some(it) == barred, ..it.column(self.accuracy) };
        let columns: Vec<_> = measures.iter().map(column).collect();
        let cell = |measure: Measure, figures: &Figures| match measure {
            Measure::GrownBytes => Cell::from(figures.grown_bytes),
            _ => measure.of(figures).into(),
        };
        let rows = rows
            .into_iter()
            .map(|(row, figures)| row.and(measures.iter().map(|&it| cell(it, &figures))));
        Table::new(id, title, &[first_columns, &columns].concat(), rows)
    }

    /// A row's key is the category's place in its package.
    pub fn category_table(&self, packages: &[PackageReport]) -> Table {
        let mut rows = Vec::new();
        for package in packages {
            let categories = package.categories.iter().enumerate();
            rows.extend(
                categories.map(|(key, it)| (row![&it.name, &package.name].key(key), it.figures)),
            );
        }
        rows.order_by_key(|(_, figures)| Reverse(figures.live_bytes));
        self.with_figures(
            TableId::Categories,
            "Categories",
            &[col("Category", Unit::Text), col("Package", Unit::Text)],
            rows,
        )
    }

    pub fn site_table(&self, sites: &[SiteReport]) -> Table {
        let rows = sites.iter().map(|it| {
            let row = row![it.stack.first().unwrap_or(&it.name), it.tag.as_ref()];
            (row.stack(ALLOCATED_BY, &it.stack), it.figures)
        });
        let columns = [col("Site", Unit::Text).stack(0), col("Tag", Unit::Text).detail()];
        self.with_figures(TableId::AllocationSites, "Allocation sites", &columns, rows.collect())
    }

    fn write_table(&self) -> Table {
        let columns = [
            col("Block", Unit::Text),
            col("Writes", Unit::Count),
            col("First write", Unit::Moment).detail(),
            col(ALLOCATED_BY, Unit::Text).stack(0),
            col("Freed by", Unit::Text).stack(1),
        ];
        let rows = self.writes_after_free.iter().map(|write| {
            let size = write.block_bytes.map(|bytes| format!(", {}", units::bytes(bytes as f64)));
            let block = format!("{}{}", write.address, size.unwrap_or_default());
            row![
                block,
                write.count,
                write.at_ms,
                one_line(&write.allocated_by),
                one_line(&write.freed_by)
            ]
            .stack(ALLOCATED_BY, &write.allocated_by)
            .stack("Freed by", &write.freed_by)
        });
        Table::new(TableId::WritesAfterFree, "Writes after free", &columns, rows)
    }
}

fn one_line(stack: &[String]) -> Option<String> {
    (!stack.is_empty()).then(|| stack.join(" < "))
}
