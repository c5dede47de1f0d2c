//! What the views of arenas and free lists need beside the report.

use super::{Reply, Session, argument, reply};
use crate::analysis::{Selection, View};
use crate::model::Run;
use crate::report::arenas::ArenaSection;
use crate::report::arenas::ranking::{List, Sizes, Statistic};
use crate::report::free_lists::readings::PoolKey;
use serde::Serialize;
use wasm_bindgen::prelude::*;

/// How many names a thread shows beside the others.
const NAMES_PER_THREAD: usize = 6;

#[derive(Serialize)]
struct Thread {
    run: usize,
    /// Under the thread's name.
    total: Sizes,
    largest: Vec<Sizes>,
}

#[wasm_bindgen]
impl Session {
    /// The whole runs with arenas that came from the selected run's file, itself included.
    pub fn arena_threads(&self, request: JsValue) -> Reply {
        let ((list, statistic), selected) = (argument(request)?, self.run()?);
        let is_sibling =
            |run: &Run| run.origin.file == selected.origin.file && run.format == selected.format;
        let siblings =
            self.trace.data.outlines().iter().enumerate().filter(|(_, run)| is_sibling(run));
        let threads = siblings.filter_map(|(index, run)| Thread::of(index, run, list, statistic));
        reply(&threads.collect::<Vec<_>>())
    }

    /// A pool in each selected snapshot, or all pools together for null.
    pub fn pool_readings(&self, pool: JsValue) -> Reply {
        let pool: Option<PoolKey> = argument(pool)?;
        reply(&self.scene()?.report.free_lists.readings(pool.as_ref()))
    }
}

impl Thread {
    fn of(index: usize, run: &Run, list: List, statistic: Statistic) -> Option<Self> {
        let lists = ArenaSection::of(&View::new(run, &Selection::default())).arenas?;
        let name = run.label().unwrap_or_else(|| format!("run {}", index + 1));
        let mut largest = lists.ranking(list, statistic);
        largest.truncate(NAMES_PER_THREAD);
        let total = Sizes::sum(name, &lists.ranking(list, Statistic::Total));
        Some(Self { run: index, total, largest })
    }
}
