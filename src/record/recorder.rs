//! The event stream's operations as methods.

use super::{Count, Gains, PageAction, Pool, SliceBegin, SliceEnd};
use crate::accumulate::stream::{
    ArenaOperation, BlockOperation, FORMAT_ID, FileOperation, Id, Operation, Stream, Text, VERSION,
};
use crate::base::Nanos;
use crate::load;
use crate::model::{Diagnostics, FileSummary, Source};
use crate::trace::Trace;
use serde::Serialize;
use std::io::{self, BufWriter, Write};
use std::time::Duration;

/// Adds up a collector's or an allocator's events, and writes them out if asked to. The caller
/// gives the times; a [`SharedRecorder`](super::SharedRecorder) reads a clock itself.
///
/// A time is how long the program has run, by any clock that does not go back. Sizes are bytes. A
/// stack lists function names or `0x` addresses, innermost first.
///
/// No method fails. A misuse, such as a second free, changes no figure and is a warning in the
/// report, where its line is the call's place in the stream.
///
/// The recorder allocates, so it cannot be called from inside a global allocator.
///
/// A collector, which writes its stream too:
///
/// ```
/// use gclens::record::{Recorder, SliceBegin, SliceEnd};
///
/// let (ms, mut stream) = (std::time::Duration::from_millis, Vec::new());
/// let mut recorder = Recorder::with_writer("my collector", &mut stream);
/// recorder.concurrent_begin(ms(80), 1, "mark");
/// recorder.concurrent_end(ms(100), 1);
/// recorder.slice_begin(ms(100), SliceBegin::new().reason("heap is full"));
/// recorder.phase_begin(ms(100), "sweep");
/// recorder.scc(0, ms(2));
/// recorder.phase_end(ms(103));
/// recorder.slice_end(ms(104), SliceEnd::new());
/// recorder.heap(ms(104), 5 << 20, Some(8 << 20));
///
/// let report = recorder.finish()?.report(&gclens::ReportOptions::new()).to_json();
/// assert_eq!(report["runs"][0]["pauses"]["total_ms"], 4.0);
/// assert!(stream.starts_with(b"{\"gclens\":1"));
/// # std::io::Result::Ok(())
/// ```
///
/// An allocator, with arenas, a memory file and blocks:
///
/// ```
/// use gclens::record::{Gains, PageAction, Recorder};
///
/// let mut recorder = Recorder::new("my allocator");
/// recorder.pages("main", PageAction::AllocSegment, 1 << 20, None);
/// recorder.recycler(Gains::new().requests(9, 900), None);
/// recorder.arena_begin(1, "Parser", None);
/// recorder.arena_add(1, Gains::new().allocated(4096).requests(3, 100));
/// recorder.arena_reset(1);
/// recorder.arena_end(1);
///
/// recorder.file_open(1, "heap");
/// recorder.file_alloc(1, 0, 8192, "Old space", &["grow", "main"]);
/// recorder.file_free(1, 4096, 4096);
/// recorder.at(std::time::Duration::from_secs(1)).native_snapshot();
/// recorder.file_close(1);
///
/// recorder.symbol(0x10, "parse", Some("parser.rs"), Some(12));
/// recorder.tag("strings");
/// recorder.alloc(0x1000, 40, Some(48), &["0x10", "main"]);
/// recorder.write(0x1000);
/// recorder.free(0x1000, &[]);
///
/// let report = recorder.finish()?.report(&gclens::ReportOptions::new()).to_json();
/// assert_eq!(report["runs"][0]["native"][0]["committed_bytes"], 4096);
/// assert_eq!(report["runs"][0]["allocations"]["total_bytes"], 48);
/// # std::io::Result::Ok(())
/// ```
#[derive(Debug)]
pub struct Recorder<W: Write = io::Sink> {
    name: String,
    stream: Stream,
    diag: Diagnostics,
    /// An error ends the writing, and is kept for `finish`.
    output: io::Result<Option<BufWriter<W>>>,
    /// Of the last event.
    source: Source,
    next_time: Option<Duration>,
    /// Of events that are given none.
    pub(super) default_time: Option<Duration>,
}

#[derive(Serialize)]
struct TimedOperation<'a> {
    #[serde(flatten)]
    operation: &'a Operation<'a>,
    #[serde(skip_serializing_if = "Option::is_none")]
    t: Option<f64>,
}

impl Recorder {
    /// A recorder that only accumulates. The name labels its run.
    pub fn new(name: &str) -> Self {
        Self::with_output(name, None)
    }
}

impl<W: Write> Recorder<W> {
    /// A recorder that also writes the event stream to `writer`, through a buffer of its own.
    pub fn with_writer(name: &str, writer: W) -> Self {
        Self::with_output(name, Some(BufWriter::new(writer)))
    }

    pub(super) fn with_output(name: &str, output: Option<BufWriter<W>>) -> Self {
        let source = Source { line: 1, ..Source::default() };
        let mut recorder = Self {
            name: name.to_owned(),
            stream: Stream::new(Some(name), source),
            diag: Diagnostics::default(),
            output: Ok(output),
            source,
            next_time: None,
            default_time: None,
        };
        recorder.write_line(&serde_json::json!({ "gclens": VERSION, "name": name }));
        recorder
    }

    /// Puts the next event on the timeline, as in `recorder.at(now).native_snapshot()`.
    pub fn at(&mut self, time: Duration) -> &mut Self {
        self.next_time = Some(time);
        self
    }

    /// A pause starts, and a cycle too if none is open.
    pub fn slice_begin(&mut self, at: Duration, begin: SliceBegin<'_>) {
        self.at(at).record(Operation::SliceBegin(begin));
    }

    /// The pause ends, with any phase that is still open.
    pub fn slice_end(&mut self, at: Duration, end: SliceEnd<'_>) {
        self.at(at).record(Operation::SliceEnd(end));
    }

    /// A phase of the pause starts, inside those that are open.
    pub fn phase_begin(&mut self, at: Duration, name: &str) {
        self.at(at).record(Operation::PhaseBegin { name: name.into() });
    }

    /// The innermost open phase ends.
    pub fn phase_end(&mut self, at: Duration) {
        self.at(at).record(Operation::PhaseEnd);
    }

    /// A phase of work beside the program starts, inside the open ones of the same id. Work that
    /// overlaps needs an id of its own, such as its thread's.
    pub fn concurrent_begin(&mut self, at: Duration, id: u64, name: &str) {
        let id = Some(Id::Number(id));
        self.at(at).record(Operation::ConcurrentBegin { name: name.into(), id });
    }

    /// The innermost open phase of this id ends.
    pub fn concurrent_end(&mut self, at: Duration, id: u64) {
        self.at(at).record(Operation::ConcurrentEnd { id: Some(Id::Number(id)) });
    }

    /// Adds sweep time to one of the cycle's strongly connected components of zones.
    pub fn scc(&mut self, index: u64, time: Duration) {
        self.record(Operation::Scc { index, ms: nanos(time).millis() });
    }

    /// Counts one more in the open cycle, or else in the next.
    pub fn count(&mut self, what: Count) {
        self.record(Operation::Count { name: what });
    }

    /// A sample of occupancy.
    pub fn heap(&mut self, at: Duration, used: u64, committed: Option<u64>) {
        self.at(at).record(Operation::Heap { used, committed });
    }

    /// An arena starts. Those of one name are added up, and each thread is a run of its own.
    pub fn arena_begin(&mut self, id: u64, name: &str, thread: Option<u64>) {
        let (id, thread) = (Id::Number(id), thread.map(Id::Number));
        self.record_arena(ArenaOperation::ArenaBegin { id, name: name.into(), thread });
    }

    /// The arena's counters gain this much.
    pub fn arena_add(&mut self, id: u64, gains: Gains) {
        self.record_arena(ArenaOperation::ArenaAdd { id: Id::Number(id), gains });
    }

    /// The arena is emptied and lives on.
    pub fn arena_reset(&mut self, id: u64) {
        self.record_arena(ArenaOperation::ArenaReset { id: Id::Number(id) });
    }

    /// The arena is gone, and its id may be used again.
    pub fn arena_end(&mut self, id: u64) {
        self.record_arena(ArenaOperation::ArenaEnd { id: Id::Number(id) });
    }

    /// A page allocator acts on this many bytes.
    pub fn pages(&mut self, allocator: &str, action: PageAction, bytes: u64, thread: Option<u64>) {
        let (allocator, thread) = (allocator.into(), thread.map(Id::Number));
        self.record_arena(ArenaOperation::Pages { allocator, action, bytes, thread });
    }

    /// The collected heap served requests. Only those and their alignment count.
    pub fn recycler(&mut self, gains: Gains, thread: Option<u64>) {
        self.record_arena(ArenaOperation::Recycler { gains, thread: thread.map(Id::Number) });
    }

    /// A snapshot of the holes in each pool.
    pub fn free_list(&mut self, reason: &str, pools: &[Pool]) {
        self.record(Operation::FreeList { reason: reason.into(), pools: pools.into() });
    }

    /// Opens a memory file: any range of offsets in which memory is committed.
    pub fn file_open(&mut self, id: u64, name: &str) {
        self.record_file(FileOperation::FileOpen { id: Id::Number(id), name: name.into() });
    }

    /// Drops the file and all its ranges.
    pub fn file_close(&mut self, id: u64) {
        self.record_file(FileOperation::FileClose { id: Id::Number(id) });
    }

    /// The range takes this tag and stack, replacing whatever it overlaps.
    pub fn file_alloc(&mut self, id: u64, offset: u64, size: u64, tag: &str, stack: &[&str]) {
        let (id, tag, stack) = (Id::Number(id), tag.into(), frames(stack));
        self.record_file(FileOperation::FileAlloc { id, offset, size, tag, stack });
    }

    /// Cuts the range out of the file. It may cover gaps.
    pub fn file_free(&mut self, id: u64, offset: u64, size: u64) {
        self.record_file(FileOperation::FileFree { id: Id::Number(id), offset, size });
    }

    /// A snapshot of the open files, by tag.
    pub fn native_snapshot(&mut self) {
        self.record_file(FileOperation::NativeSnapshot);
    }

    /// Names an address in stacks, before or after its use.
    pub fn symbol(&mut self, address: u64, function: &str, file: Option<&str>, line: Option<u64>) {
        let (address, function, file) = (hex(address), function.into(), file.map(Text::from));
        self.record(Operation::Symbol { address, function, file, line });
    }

    /// Gives the stack of the next allocation a category.
    pub fn tag(&mut self, name: &str) {
        self.record_block(BlockOperation::Tag { name: name.into() });
    }

    /// A block is allocated. What it `got` beyond what was `asked` is waste.
    pub fn alloc(&mut self, address: u64, asked: u64, got: Option<u64>, stack: &[&str]) {
        let (address, stack) = (hex(address), frames(stack));
        self.record_block(BlockOperation::Alloc { address, asked, got, stack });
    }

    /// The block is freed. The stack may be empty.
    pub fn free(&mut self, address: u64, stack: &[&str]) {
        self.record_block(BlockOperation::Free { address: hex(address), stack: frames(stack) });
    }

    /// The block that starts at `address` is written to, which is a finding if it has been freed.
    pub fn write(&mut self, address: u64) {
        self.record_block(BlockOperation::Write { address: hex(address) });
    }

    /// Flushes the stream and gives what was recorded.
    ///
    /// # Errors
    ///
    /// The first error in writing the stream, or [`io::ErrorKind::InvalidData`] if the events went
    /// past a limit, such as the one on distinct names.
    pub fn finish(mut self) -> io::Result<Trace> {
        self.output?.as_mut().map_or(Ok(()), Write::flush)?;
        let runs = self.stream.finish(&mut self.diag);
        let file = FileSummary {
            name: self.name,
            format: Some(FORMAT_ID.to_owned()),
            lines: self.source.line,
            understood_lines: self.source.line,
            ..FileSummary::default()
        };
        load::assemble(runs, file, self.diag)
            .map_err(|error| io::Error::new(io::ErrorKind::InvalidData, error))
    }

    fn record_arena(&mut self, operation: ArenaOperation<'_>) {
        self.record(Operation::Arena(operation));
    }

    fn record_file(&mut self, operation: FileOperation<'_>) {
        self.record(Operation::File(operation));
    }

    fn record_block(&mut self, operation: BlockOperation<'_>) {
        self.record(Operation::Block(operation));
    }

    fn record(&mut self, operation: Operation<'_>) {
        self.try_record(operation);
    }

    /// False for a misuse.
    pub(super) fn try_record(&mut self, operation: Operation<'_>) -> bool {
        let at = self.next_time.take().or(self.default_time).map(nanos);
        self.source.line += 1;
        self.write_line(&TimedOperation { operation: &operation, t: at.map(Nanos::millis) });
        let outcome = self.stream.apply(&operation, at, self.source);
        outcome.map_err(|misuse| misuse.report(self.source, &mut self.diag)).is_ok()
    }

    fn write_line(&mut self, value: &impl Serialize) {
        let Ok(Some(writer)) = &mut self.output else { return };
        let written = serde_json::to_writer(&mut *writer, value).map_err(io::Error::from);
        if let Err(error) = written.and_then(|()| writer.write_all(b"\n")) {
            self.output = Err(error);
        }
    }
}

fn nanos(time: Duration) -> Nanos {
    Nanos(time.as_nanos().try_into().unwrap_or(i64::MAX))
}

fn hex(address: u64) -> Text<'static> {
    Text(format!("{address:#x}").into())
}

fn frames<'a>(stack: &[&'a str]) -> Vec<Text<'a>> {
    stack.iter().copied().map(Text::from).collect()
}
