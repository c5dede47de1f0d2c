//! What the views of arenas, free lists and allocations need beside the report.

use super::{Answer, Session};
use crate::analysis::{Selection, View};
use crate::base::order::Order;
use crate::chart::allocations::{FlameOptions, Focus};
use crate::dataset::RunSummary;
use crate::model::Run;
use crate::report::arenas::ArenaSection;
use crate::report::arenas::ranking::{List, Sizes, Statistic};
pub(super) use crate::report::figures::ArenaTerms;
use crate::report::free_lists::FreeListSection;
use crate::report::free_lists::readings::{KnownPool, PoolKey, PoolReading};
use serde::Serialize;

/// How many names a thread shows beside the others.
const NAMES_PER_THREAD: usize = 6;

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub(super) struct Thread {
    pub run: usize,
    /// Under the thread's name.
    pub total: Sizes,
    largest: Vec<Sizes>,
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
