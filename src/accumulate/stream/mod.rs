//! The event stream: hands each event to its accumulator. A recorder's calls and a file's lines
//! both end up here, which is why they give the same report.

mod keys;
mod misuse;
mod operation;
mod parse;

use super::allocations::{AllocationRecorder, Symbols};
use super::arenas::{ArenaAccumulator, ArenaError};
use super::arguments::{Count, Pool, SliceBegin, SliceEnd};
use super::free_lists::{FreeListAccumulator, pool_of_holes};
use super::memory_files::MemoryFileRecorder;
use super::slices::{self, Concurrent, Counter, SliceError, Slices};
use crate::base::Nanos;
use crate::base::text::shortened;
use crate::model::{Diagnostics, Run, Runtime, Source, ThreadKind, Topic, limits};
use foldhash::HashMap;
pub(crate) use keys::KeyChecker;
pub(crate) use misuse::Misuse;
pub(crate) use operation::{ArenaOperation, BlockOperation, FileOperation, Id, Operation, Text};
pub(crate) use parse::Fields;
use std::hash::Hash;

pub(crate) const FORMAT_ID: &str = "events";
/// Changes only when an event's meaning does. New events and keys need no new version.
pub(crate) const VERSION: u64 = 1;

#[derive(Clone, Debug, Default)]
pub(crate) struct Stream {
    /// Holds all that belongs to no thread.
    pub main: Run,
    main_has_events: bool,
    /// Some event was not of pauses, phases or the heap.
    has_memory_events: bool,
    /// Where each thread first appeared, and its name if it has one instead of a number.
    threads: HashMap<u64, (Source, Option<String>)>,
    slices: Slices,
    concurrent: Concurrent,
    arenas: ArenaAccumulator,
    free_lists: FreeListAccumulator,
    files: MemoryFileRecorder,
    allocations: AllocationRecorder,
    symbols: Symbols,
}

impl Stream {
    pub fn new(name: Option<&str>, header: Source) -> Self {
        let mut main = Run::new(FORMAT_ID, Runtime::Custom, header);
        main.process.name = name.filter(|name| !name.is_empty()).map(bounded);
        Self { main, ..Self::default() }
    }

    pub fn apply(
        &mut self,
        operation: &Operation<'_>,
        at: Option<Nanos>,
        source: Source,
    ) -> Result<(), Misuse> {
        if at.is_some_and(|at| !limits::MOMENTS.contains(&at)) {
            return Err(SliceError::OutOfRange.into());
        }
        use Operation::{Arena, Block, File, FreeList, Symbol};
        self.has_memory_events |=
            matches!(operation, Arena(_) | Block(_) | File(_) | FreeList { .. } | Symbol { .. });
        let time = || at.ok_or(Misuse::MissingKey("t"));
        match operation {
            Operation::SliceBegin(begin) => self.slice_begin(time()?, begin, source)?,
            Operation::SliceEnd(end) => self.slice_end(time()?, end, source)?,
            Operation::PhaseBegin { name } => {
                self.slices.phase_begin(&mut self.main, time()?, name)?;
            }
            Operation::PhaseEnd => self.slices.phase_end(time()?)?,
            Operation::ConcurrentBegin { name, id } => {
                let id = id.as_ref().map(Id::number);
                self.concurrent.begin(&mut self.main, time()?, id, name, source)?;
            }
            Operation::ConcurrentEnd { id } => {
                self.concurrent.end(
                    &mut self.main,
                    time()?,
                    id.as_ref().map(Id::number),
                    source,
                )?;
            }
            Operation::Scc { index, ms } => self.slices.scc(*index, Nanos::from_millis_f64(*ms))?,
            Operation::Count { name } => self.slices.count(match name {
                Count::MinorGc => Counter::MinorGc,
                Count::NewChunk => Counter::NewChunk,
                Count::DestroyChunk => Counter::DestroyChunk,
            }),
            Operation::Heap { used, committed } => {
                let size = |bytes: u64| i64::try_from(bytes).unwrap_or(i64::MAX);
                let (used, committed) = (size(*used), committed.map(size));
                self.slices.heap(&mut self.main, time()?, used, committed, source)?;
            }
            Operation::FreeList { reason, pools } => {
                self.free_lists.snapshot(reason, pools.iter().map(summed).collect(), at)?;
            }
            Operation::Symbol { address, function, file, line } => {
                self.symbols.insert(address, function, file.as_deref(), *line);
            }
            Operation::Arena(operation) => return Ok(self.apply_to_arenas(operation, at, source)?),
            Operation::File(operation) => self.apply_to_files(operation, at)?,
            Operation::Block(operation) => self.apply_to_blocks(operation, at, source)?,
        }
        self.note_main_event(source);
        at.inspect(|&at| self.main.observe(at));
        Ok(())
    }

    /// For one who skips some of the stream.
    pub fn forget_work(&mut self) {
        self.slices.forget_work();
        self.concurrent = Concurrent::default();
    }

    /// As `Slices::state`. Absent if there are instruments of memory, which forget no event.
    pub fn state(&self) -> Option<impl Hash> {
        (self.main_has_events && !self.has_memory_events)
            .then(|| (self.slices.state(), self.concurrent.state()))
    }

    fn note_main_event(&mut self, source: Source) {
        if !std::mem::replace(&mut self.main_has_events, true) {
            self.main.origin = source;
        }
    }

    fn slice_begin(
        &mut self,
        at: Nanos,
        begin: &SliceBegin<'_>,
        source: Source,
    ) -> Result<(), SliceError> {
        let begin = slices::SliceBegin {
            reason: begin.reason.as_deref(),
            zones_collected: begin.zones_collected,
            zones: begin.zones,
            compartments: begin.compartments,
            faults: begin.faults,
            ..slices::SliceBegin::default()
        };
        self.slices.slice_begin(at, begin, source)
    }

    fn slice_end(
        &mut self,
        at: Nanos,
        end: &SliceEnd<'_>,
        source: Source,
    ) -> Result<(), SliceError> {
        let end = slices::SliceEnd {
            more: end.more,
            reset: end.reset.as_deref(),
            nonincremental: end.nonincremental.as_deref(),
            faults: end.faults,
        };
        self.slices.slice_end(&mut self.main, at, end, source)
    }

    fn apply_to_arenas(
        &mut self,
        operation: &ArenaOperation<'_>,
        at: Option<Nanos>,
        source: Source,
    ) -> Result<(), ArenaError> {
        let number = |thread: &Option<Id<'_>>| thread.as_ref().map(Id::number);
        let thread = match operation {
            ArenaOperation::ArenaAdd { id, gains } => {
                return self.arenas.add(id.number(), &gains.0, at);
            }
            ArenaOperation::ArenaReset { id } => return self.arenas.reset(id.number(), at),
            ArenaOperation::ArenaEnd { id } => return self.arenas.end(id.number(), at),
            ArenaOperation::ArenaBegin { id, name, thread } => {
                self.arenas.begin(id.number(), name, number(thread), at)?;
                thread
            }
            ArenaOperation::Pages { allocator, action, bytes, thread } => {
                self.arenas.pages(number(thread), allocator, *action, *bytes, at)?;
                thread
            }
            ArenaOperation::Recycler { gains, thread } => {
                self.arenas.recycler(number(thread), &gains.0, at)?;
                thread
            }
        };
        match thread {
            Some(id) => {
                let name = || if let Id::Name(name) = id { Some(bounded(name)) } else { None };
                self.threads.entry(id.number()).or_insert_with(|| (source, name()));
            }
            None => self.note_main_event(source),
        }
        Ok(())
    }

    fn apply_to_files(
        &mut self,
        operation: &FileOperation<'_>,
        at: Option<Nanos>,
    ) -> Result<(), Misuse> {
        Ok(match operation {
            FileOperation::FileOpen { id, name } => self.files.open(&id.text(), name),
            FileOperation::FileClose { id } => self.files.close(&id.text()),
            FileOperation::FileAlloc { id, offset, size, tag, stack } => {
                self.files.alloc(&id.text(), *offset, *size, tag, stack)
            }
            FileOperation::FileFree { id, offset, size } => {
                self.files.free(&id.text(), *offset, *size)
            }
            FileOperation::NativeSnapshot => self.files.snapshot(at),
        }?)
    }

    fn apply_to_blocks(
        &mut self,
        operation: &BlockOperation<'_>,
        at: Option<Nanos>,
        source: Source,
    ) -> Result<(), Misuse> {
        Ok(match operation {
            BlockOperation::Tag { name } => self.allocations.tag(name),
            BlockOperation::Alloc { address, asked, got, stack } => {
                self.allocations.alloc(at, address, *asked, *got, stack)
            }
            BlockOperation::Free { address, stack } => self.allocations.free(at, address, stack),
            BlockOperation::Write { address } => self.allocations.write(at, address, source),
        }?)
    }

    /// The main run, unless every event had a thread, and one run for each thread.
    pub fn finish(mut self, diag: &mut Diagnostics) -> Vec<Run> {
        for (error, source) in
            self.slices.unfinished().into_iter().chain(self.concurrent.unfinished())
        {
            diag.warn(source, error.message());
        }
        let mut runs = Vec::new();
        for arenas in self.arenas.threads() {
            match arenas.thread.map(|thread| self.threads.remove(&thread)) {
                None => arenas.attach_to(&mut self.main),
                Some(Some((origin, name))) => {
                    let mut run = Run::new(FORMAT_ID, Runtime::Custom, origin);
                    arenas.attach_to(&mut run);
                    run.process.thread =
                        name.map(|name| (ThreadKind::Thread, name)).or(run.process.thread);
                    runs.push(run);
                }
                // All that named this thread was a misuse.
                Some(None) => {}
            }
        }
        if self.main_has_events || runs.is_empty() {
            runs.push(self.into_main_run());
        }
        runs
    }

    fn into_main_run(self) -> Run {
        let mut run = self.main;
        self.free_lists.attach_to(&mut run);
        self.allocations.finish(&self.symbols, &mut run);
        self.files.finish(&self.symbols, &mut run);
        if !self.main_has_events {
            run.note(Topic::Run, "The stream has no events yet.");
        }
        run
    }
}

fn summed(pool: &Pool) -> crate::model::free_lists::Pool {
    pool_of_holes(&pool.name, pool.address.as_deref(), pool.holes.iter().copied())
}

fn bounded(name: &str) -> String {
    shortened(name, limits::NAME_BYTES)
}
