//! What the views of arenas, free lists and allocations need beside the report.

use super::{Answer, Session};
use crate::analysis::{Selection, View};
use crate::base::order::Order;
use crate::chart::allocations::{FlameOptions, Focus};
use crate::dataset::RunSummary;
use crate::model::Run;
use crate::model::arenas::ArenaKind;
use crate::report::arenas::ArenaSection;
use crate::report::arenas::ranking::{List, Sizes, Statistic};
use crate::report::free_lists::FreeListSection;
use crate::report::free_lists::readings::{KnownPool, PoolKey, PoolReading};
use serde::Serialize;

/// How many names a thread shows beside the others.
const NAMES_PER_THREAD: usize = 6;

/// What the runtime calls its arenas, its runs, and the bytes that an arena holds.
#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub(super) struct ArenaTerms {
    pub title: &'static str,
    pub many: &'static str,
    pub run: &'static str,
    pub size: &'static str,
    /// Present where each name has one arena, and so nothing is added up.
    size_meaning: Option<&'static str>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub(super) struct Thread {
    pub run: usize,
    /// Under the thread's name.
    pub total: Sizes,
    largest: Vec<Sizes>,
}

impl ArenaTerms {
    pub fn of(run: &Run) -> Self {
        let usual = Self {
            title: "Arenas",
            many: "arenas",
            run: "Thread",
            size: "Allocated",
            size_meaning: None,
        };
        match run.metadata.arena_kind {
            ArenaKind::Arenas => usual,
            ArenaKind::Zones => Self { title: "Zones", many: "zones", run: "Isolate", ..usual },
            ArenaKind::Heaps => Self {
                title: "Heaps",
                many: "heaps",
                size: "From the system",
                size_meaning: Some("what each holds of the system's memory"),
                ..usual
            },
            ArenaKind::PageArenas => {
                Self { size: "Active pages", size_meaning: Some("their active pages"), ..usual }
            }
        }
    }
}

pub(super) fn pools(run: &Run, summary: Option<&RunSummary>) -> Vec<KnownPool> {
    match summary {
        Some(summary) => summary.report.free_lists.pools(),
        None => FreeListSection::of(&View::new(run, &Selection::default())).pools(),
    }
}

impl Session {
    /// The whole runs with arenas that came from the selected run's file, the most allocated first.
    pub(super) fn arena_threads(
        &self,
        (list, statistic): (List, Statistic),
    ) -> Answer<Vec<Thread>> {
        let selected = self.scene()?.run;
        let is_sibling =
            |run: &Run| run.origin.file == selected.origin.file && run.format == selected.format;
        let siblings =
            self.trace.data.outlines().iter().enumerate().filter(|(_, run)| is_sibling(run));
        let threads = siblings.filter_map(|(index, run)| {
            let lists = ArenaSection::of(&View::new(run, &Selection::default())).arenas?;
            let name = run.label().unwrap_or_else(|| format!("run {}", index + 1));
            let largest =
                lists.ranking(list, statistic).into_iter().take(NAMES_PER_THREAD).collect();
            Some(Thread {
                run: index,
                total: Sizes::sum(name, &lists.ranking(list, Statistic::Total)),
                largest,
            })
        });
        let mut threads: Vec<_> = threads.collect();
        threads.order_by_key(|thread| std::cmp::Reverse(thread.total.allocated_bytes));
        Ok(threads)
    }

    /// A pool in each selected snapshot, or else all pools together.
    pub(super) fn pool_readings(&self, pool: Option<PoolKey>) -> Answer<Vec<PoolReading<'_>>> {
        Ok(self.selected()?.report.free_lists.readings(pool.as_ref()))
    }

    pub(super) fn flame_focus(&self, options: FlameOptions) -> Answer<Option<Focus>> {
        Ok(Focus::of(&self.scene()?, &options))
    }
}
