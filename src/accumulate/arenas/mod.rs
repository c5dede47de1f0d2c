//! Folds arenas by thread and name, as ChakraCore's memory profiler does.
//!
//! To *fold* an arena is to add each of its counters to its name's total, and to raise the name's
//! maximum to it. That happens when it is reset and when it ends, so only live arenas are held.

mod dumps;

mod pages;
mod snapshots;
#[cfg(test)]
mod tests;
mod thread;

use crate::base::Nanos;
use crate::model::arenas::{Arenas, Counter};
use crate::model::limits;
pub(crate) use dumps::{Dump, DumpSeries};
use foldhash::HashMap;
pub use pages::PageAction;
pub(crate) use snapshots::SnapshotSeries;
use thread::{Fold, Thread};

/// The profiler's own arena, which it leaves out of its figures.
const IGNORED_NAME: &str = "MemoryProfiler";

/// What an arena's counters gained.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct ArenaGains {
    /// Requests, those served by reuse included.
    pub request_count: u64,
    /// New blocks that the arena took to serve them.
    pub allocated_bytes: u64,
    /// The sizes asked for.
    pub request_bytes: u64,
    /// The padding added to those sizes.
    pub alignment_bytes: u64,
    /// Requests served from the arena's free list.
    pub reuse_count: u64,
    /// Their sizes.
    pub reuse_bytes: u64,
    /// Frees. A reuse takes nothing off.
    pub freelist_count: u64,
    /// Their sizes.
    pub freelist_bytes: u64,
}

/// At the index of each `Counter`.
type Values = [u64; Counter::ALL.len()];

const RESETS: usize = Counter::ResetCount as usize;

impl ArenaGains {
    fn values(&self) -> Values {
        Counter::ALL.map(|counter| match counter {
            Counter::RequestCount => self.request_count,
            Counter::AllocatedBytes => self.allocated_bytes,
            Counter::RequestBytes => self.request_bytes,
            Counter::AlignmentBytes => self.alignment_bytes,
            Counter::ReuseCount => self.reuse_count,
            Counter::ReuseBytes => self.reuse_bytes,
            Counter::FreelistCount => self.freelist_count,
            Counter::FreelistBytes => self.freelist_bytes,
            Counter::ResetCount => 0,
        })
    }
}

/// Why an operation changed no figure.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}", self.message())]
pub(crate) enum ArenaError {
    UnknownId,
    IdInUse,
    NotCommitted,
    TooManyNames,
}

impl ArenaError {
    pub fn message(self) -> &'static str {
        match self {
            Self::UnknownId => "no live arena has this id",
            Self::IdInUse => "a live arena has this id already",
            Self::NotCommitted => "a page allocator gives up more than it has committed",
            Self::TooManyNames => "there are too many threads or arena names, or too long a name",
        }
    }
}

#[derive(Clone, Debug)]
struct LiveArena {
    thread: usize,
    /// An index into the thread's names; absent for `IGNORED_NAME`.
    name: Option<usize>,
    /// Since the last reset, but for the number of resets.
    values: Values,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct ArenaAccumulator {
    live: HashMap<u64, LiveArena>,
    /// In order of first appearance.
    threads: Vec<Thread>,
    thread_indexes: HashMap<Option<u64>, usize>,
}

impl ArenaAccumulator {
    pub fn begin(
        &mut self,
        id: u64,
        name: &str,
        thread: Option<u64>,
        at: Option<Nanos>,
    ) -> Result<(), ArenaError> {
        if self.live.contains_key(&id) {
            return Err(ArenaError::IdInUse);
        }
        let thread = self.thread_index(thread)?;
        let name = (name != IGNORED_NAME).then(|| self.threads[thread].begin(name)).transpose()?;
        self.threads[thread].sample(at);
        self.live.insert(id, LiveArena { thread, name, values: Values::default() });
        Ok(())
    }

    pub fn add(
        &mut self,
        id: u64,
        gains: &ArenaGains,
        at: Option<Nanos>,
    ) -> Result<(), ArenaError> {
        let arena = self.live.get_mut(&id).ok_or(ArenaError::UnknownId)?;
        if arena.name.is_some() {
            let gains = gains.values();
            add_to(&mut arena.values, &gains);
            self.threads[arena.thread].gain(&gains, at);
        }
        Ok(())
    }

    pub fn reset(&mut self, id: u64, at: Option<Nanos>) -> Result<(), ArenaError> {
        let arena = self.live.get_mut(&id).ok_or(ArenaError::UnknownId)?;
        let mut stretch = std::mem::take(&mut arena.values);
        arena.values[RESETS] = std::mem::take(&mut stretch[RESETS]) + 1;
        if let Some(name) = arena.name {
            self.threads[arena.thread].fold(name, &stretch, at);
        }
        Ok(())
    }

    pub fn end(&mut self, id: u64, at: Option<Nanos>) -> Result<(), ArenaError> {
        let arena = self.live.remove(&id).ok_or(ArenaError::UnknownId)?;
        if let Some(name) = arena.name {
            self.threads[arena.thread].fold(name, &arena.values, at);
        }
        Ok(())
    }

    pub fn pages(
        &mut self,
        thread: Option<u64>,
        allocator: &str,
        action: PageAction,
        bytes: u64,
        at: Option<Nanos>,
    ) -> Result<(), ArenaError> {
        if action.subtracts(bytes) && !self.thread_indexes.contains_key(&thread) {
            return Err(ArenaError::NotCommitted);
        }
        let index = self.thread_index(thread)?;
        self.threads[index].pages.apply(allocator, action, bytes)?;
        self.threads[index].sample(at);
        Ok(())
    }

    /// Of `gains`, only the requests, their sizes and their padding count.
    pub fn recycler(
        &mut self,
        thread: Option<u64>,
        gains: &ArenaGains,
        at: Option<Nanos>,
    ) -> Result<(), ArenaError> {
        let index = self.thread_index(thread)?;
        let recycler = self.threads[index].recycler.get_or_insert_default();
        recycler.request_count = recycler.request_count.saturating_add(gains.request_count);
        recycler.request_bytes = recycler.request_bytes.saturating_add(gains.request_bytes);
        recycler.alignment_bytes = recycler.alignment_bytes.saturating_add(gains.alignment_bytes);
        self.threads[index].sample(at);
        Ok(())
    }

    /// The figures so far of each thread, in order of first appearance.
    pub fn threads(&self) -> Vec<Arenas> {
        let mut live: Vec<HashMap<usize, Fold>> = vec![HashMap::default(); self.threads.len()];
        for arena in self.live.values() {
            if let Some(name) = arena.name {
                let fold = live[arena.thread].entry(name).or_default();
                fold.count += 1;
                fold.add(&arena.values);
            }
        }
        let threads = self.threads.iter().zip(&live).enumerate();
        threads.map(|(index, (thread, live))| thread.figures(index, live)).collect()
    }

    fn thread_index(&mut self, id: Option<u64>) -> Result<usize, ArenaError> {
        if let Some(&index) = self.thread_indexes.get(&id) {
            return Ok(index);
        }
        let index = self.threads.len();
        if index >= limits::RUNS {
            return Err(ArenaError::TooManyNames);
        }
        self.thread_indexes.insert(id, index);
        self.threads.push(Thread::new(id));
        Ok(index)
    }
}

fn add_to(values: &mut Values, gains: &Values) {
    values.iter_mut().zip(gains).for_each(|(value, &gain)| *value = value.saturating_add(gain));
}
