//! The tables that the page can ask for.

use super::answers::Between;
use super::memory::ArenaTerms;
use super::{Answer, EventRef, Session};
use crate::base::order::Order;
use crate::chart::allocations::FlameOptions;
use crate::model::FileSummary;
use crate::report::arenas::ranking::{List, Statistic};
use crate::report::arenas::{arena_table, waste_column};
use crate::report::cycles;
use crate::report::free_lists::readings::{PoolKey, picked, pools_of};
use crate::report::free_lists::tables as free_lists;
use crate::report::mmu::{MmuPoint, worst_window_table};
use crate::report::native::growth;
use crate::report::pauses::pause_list;
use crate::report::requests::RequestEntry;
use crate::report::table::{Table, TableId, Unit, col, row};
use serde::Deserialize;
use std::borrow::Cow;

#[derive(Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub(super) enum TableSpec {
    /// As `--csv` prints it.
    Report(TableId),
    Files,
    /// The selected pauses that last so long, or are the slices of a cycle.
    Pauses {
        durations_ms: Option<(f64, f64)>,
        cycle: Option<i64>,
    },
    LongestPauses,
    PhaseTree {
        outside_pauses: bool,
    },
    EventSizes(EventRef),
    EventPhases(EventRef),
    EventRequests(EventRef),
    Replicas,
    FleetFindings,
    PooledPauses,
    FleetHeat,
    MmuCurve {
        percentiles: Vec<(f64, [f64; 3])>,
    },
    WorstWindows(Vec<MmuPoint>),
    Arenas(List, Statistic),
    Threads(List, Statistic),
    Waste(List),
    CyclePhases(usize),
    Growth(Between),
    NativeSites(Between),
    /// A snapshot of free lists goes by its number.
    HoleSizes {
        pool: Option<PoolKey>,
        snapshot: Option<usize>,
    },
    HolesOverSnapshots {
        pool: Option<PoolKey>,
    },
    LargestHoles {
        pool: Option<PoolKey>,
    },
    Pools {
        snapshot: Option<usize>,
    },
    /// A snapshot of native memory goes by its index.
    Tags {
        snapshot: usize,
        by_reserved: bool,
    },
    MemoryFiles {
        snapshot: usize,
    },
    Callees(FlameOptions),
    Categories {
        package: usize,
    },
    Sites {
        package: usize,
        category: usize,
    },
    ComparedSettings,
    ComparedFigures,
    ComparedCurves {
        is_mmu: bool,
    },
    Ranking(usize),
}

impl Session {
    /// Absent when the selection has no such table. `Pauses` is too long for one.
    pub(super) fn whole_table(&self, spec: &TableSpec) -> Answer<Option<Cow<'_, Table>>> {
        let (selected, terms) = (self.selected()?, ArenaTerms::of(self.scene()?.run));
        let (report, compared) =
            (&selected.report, || self.current_comparison().map(|it| it.report()));
        let (profile, readings) = (report.allocations.allocations.as_ref(), |pool: &Option<_>| {
            report.free_lists.readings(pool.as_ref())
        });
        let table = match spec {
            TableSpec::Report(id) => {
                let tables = selected.tables.get_or_init(|| report.tables());
                return Ok(tables.iter().find(|table| table.id == *id).map(Cow::Borrowed));
            }
            TableSpec::Files => Some(file_table(&self.trace.data.files)),
            TableSpec::Pauses { .. } | TableSpec::LongestPauses => {
                Some(pause_list(report.pauses.longest_pauses.clone()))
            }
            TableSpec::PhaseTree { outside_pauses } => Some(report.phases.tree(*outside_pauses)),
            TableSpec::EventSizes(event) => self.event(*event)?.map(|it| it.size_table()),
            TableSpec::EventPhases(event) => {
                self.event(*event)?.map(|it| it.phase_table(self.trace.data.whole().is_some()))
            }
            TableSpec::EventRequests(event) => {
                self.requests_during(*event)?.map(|it| RequestEntry::table("Requests", &it.1))
            }
            TableSpec::Replicas => self.fleet.as_ref().map(|it| it.replica_table()),
            TableSpec::FleetFindings => self.fleet.as_ref().map(|it| it.finding_table()),
            TableSpec::PooledPauses => self.fleet.as_ref().map(|it| it.pooled_table()),
            TableSpec::FleetHeat => self.fleet.as_ref().and_then(|it| it.heat_table()),
            TableSpec::MmuCurve { percentiles } => Some(report.mmu.curve_table(percentiles)),
            TableSpec::WorstWindows(windows) => Some(worst_window_table(windows)),
            TableSpec::Arenas(list, statistic) => report.arenas.arenas.as_ref().map(|lists| {
                let mut table =
                    arena_table(TableId::Arenas, String::new(), lists.list(*list), *statistic);
                (table.columns[0].title, table.columns[2].title) =
                    ("Name".to_owned(), terms.size.to_owned());
                table
            }),
            TableSpec::Threads(list, statistic) => {
                Some(self.thread_table(*list, *statistic, &terms)?)
            }
            TableSpec::Waste(list) => Some(self.waste_table(*list)?),
            TableSpec::CyclePhases(index) => {
                self.rows("").ok().and_then(|view| cycles::phase_table(&view, *index))
            }
            TableSpec::Growth(it) => {
                Some(growth::tag_table(&report.native.growth_between(it.first, it.last)))
            }
            TableSpec::NativeSites(between) => Some(growth::site_table(&self.sites(between)?)),
            TableSpec::HoleSizes { pool, snapshot } => {
                picked(&readings(pool), *snapshot).map(|picked| match picked {
                    (_, [before, after]) => {
                        free_lists::size_table(Some(&before.pool), &after.pool, true)
                    }
                    (earlier, picked) => {
                        let earlier = earlier.filter(|it| it.number + 1 == picked[0].number);
                        free_lists::size_table(earlier.map(|it| &it.pool), &picked[0].pool, false)
                    }
                })
            }
            TableSpec::HolesOverSnapshots { pool } => {
                Some(free_lists::heat_map_table(&readings(pool)))
            }
            TableSpec::LargestHoles { pool } => Some(free_lists::trend_table(&readings(pool))),
            TableSpec::Pools { snapshot } => {
                report.free_lists.free_lists.iter().find(|it| Some(it.number) == *snapshot).map(
                    |snapshot| {
                        let known = selected.pools.iter().enumerate();
                        let rows = known.filter_map(|(key, it)| {
                            Some((row![&it.label].key(key), &pools_of(snapshot, Some(&it.key))?[0]))
                        });
                        let mut rows: Vec<_> = rows.collect();
                        rows.order_by_key(|(_, pool)| std::cmp::Reverse(pool.least_free_bytes()));
                        free_lists::pool_table(&[col("Pool", Unit::Text)], rows)
                    },
                )
            }
            TableSpec::Tags { snapshot, by_reserved } => {
                report.native.native.get(*snapshot).map(|it| it.tag_table(*by_reserved))
            }
            TableSpec::MemoryFiles { snapshot } => {
                report.native.native.get(*snapshot).map(|it| it.file_table())
            }
            TableSpec::Callees(options) => {
                self.flame_focus(options.clone())?.map(|focus| focus.callees)
            }
            TableSpec::Categories { package } => profile
                .and_then(|it| Some(it.category_table(it.packages.get(*package..=*package)?))),
            TableSpec::Sites { package, category } => profile.and_then(|it| {
                Some(it.site_table(&it.packages.get(*package)?.categories.get(*category)?.sites))
            }),
            TableSpec::ComparedSettings => compared().map(|it| it.setting_table()),
            TableSpec::ComparedFigures => compared().map(|it| it.figure_table()),
            TableSpec::ComparedCurves { is_mmu } => compared().map(|it| it.curve_table(*is_mmu)),
            TableSpec::Ranking(index) => {
                compared().and_then(|it| Some(it.rankings.get(*index)?.table()))
            }
        };
        Ok(table.map(Cow::Owned))
    }

    fn thread_table(&self, list: List, statistic: Statistic, terms: &ArenaTerms) -> Answer<Table> {
        let sizes =
            ["Allocated", "Requested", "Padding", "Reused"].map(|title| col(title, Unit::Bytes));
        let columns = [
            &[col(terms.run, Unit::Text), col(terms.title, Unit::Count)][..],
            &sizes,
            &[waste_column()],
        ]
        .concat();
        let rows = self.arena_threads((list, statistic))?.into_iter().map(|thread| {
            let it = thread.total;
            row![
                it.name,
                it.count,
                it.allocated_bytes,
                it.request_bytes,
                it.alignment_bytes,
                it.reuse_bytes,
                it.waste_bytes
            ]
            .key(thread.run)
        });
        Ok(Table::new(TableId::Other, "Threads", &columns, rows))
    }
}

fn file_table(files: &[FileSummary]) -> Table {
    let rest = "The rest is the program's own output, or detail that gclens has no use for";
    let columns = [
        col("File", Unit::Text),
        col("Format", Unit::Text),
        col("Lines", Unit::Count),
        col("Understood", Unit::Count).hint(rest),
    ];
    let rows = files.iter().map(|file| {
        let counts = [file.lines, file.understood_lines]
            .map(|count| file.format.as_ref().and((file.lines > 0).then_some(count)));
        row![&file.name, file.format.as_deref().unwrap_or("not read")].and(counts)
    });
    Table::new(TableId::Other, "Files", &columns, rows)
}
