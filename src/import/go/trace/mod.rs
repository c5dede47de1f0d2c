//! `go-trace`: execution traces of Go 1.22 and later, as `internal/trace/tracev2` defines them.
//!
//! A file is batches. Those of a generation, about a second, lie together in any order and share
//! strings and stacks, so one generation is held at a time. Of the strings, which may hold request
//! data, only the reasons for stopping the world and the callers of `runtime.GC` are kept.

mod assists;
mod batch;
mod generation;
mod process;

use crate::base::bytes::ByteReader;
use crate::base::scan::Scan;
use crate::import::importer::ByteImporter;
use crate::import::records::{Progress, Records, at_byte};
use crate::import::{Format, Input, importers};
use crate::model::{Diagnostics, Run, Runtime, Source};
use batch::Batch;
use generation::Generation;
use process::Process;

pub(crate) const FORMAT: Format = Format {
    id: "go-trace",
    runtime: Runtime::Go,
    title: "execution trace",
    recording: "curl -o app.trace 'http://localhost:6060/debug/pprof/trace?seconds=15'",
    input: Input::Bytes { sniff: |head| version(head).is_some() },
    importers: importers::<ExecutionTrace>,
};

const HEADER_BYTES: usize = 16;
const BATCH: u8 = 1;
const EXPERIMENTAL_BATCH: u8 = 49;
const END_OF_GENERATION: u8 = 52;
/// From this version on that byte ends every generation.
const MARKS_ENDS: i64 = 26;
const BATCH_BYTES: usize = 64 << 10;
/// A type, an experiment and four numbers.
const BATCH_HEADER_BYTES: usize = 42;
const GENERATION_BYTES: usize = 256 << 20;

/// The 22 of `go 1.22 trace`.
fn version(head: &[u8]) -> Option<i64> {
    let mut scan = Scan(head);
    scan.expect("go 1.")?;
    scan.integer().filter(|_| scan.eat(" trace\0"))
}

#[derive(Clone, Default)]
struct ExecutionTrace {
    records: Records,
    batches: Batches,
}

#[derive(Clone, Default)]
struct Batches {
    version: i64,
    /// Of the open generation.
    number: u64,
    held: Vec<Batch>,
    held_bytes: usize,
    is_damaged: bool,
    process: Option<Process>,
}

/// Gives a batch's generation, and reads up to its thread.
fn generation_of(reader: &mut ByteReader<'_>) -> Option<u64> {
    if reader.byte()? == EXPERIMENTAL_BATCH {
        reader.byte()?;
    }
    reader.varint()
}

impl Batches {
    fn read(&mut self, bytes: &[u8], source: Source, diag: &mut Diagnostics) -> Progress {
        match bytes[0] {
            _ if source.offset == 0 => self.header(bytes, source, diag),
            END_OF_GENERATION => {
                self.end_generation(diag);
                Progress::Read(1)
            }
            BATCH | EXPERIMENTAL_BATCH => self.batch(bytes, source, diag),
            _ => self.damaged(source, diag),
        }
    }

    fn header(&mut self, bytes: &[u8], source: Source, diag: &mut Diagnostics) -> Progress {
        let Some(header) = bytes.get(..HEADER_BYTES) else { return Progress::NeedsMore };
        self.version = version(header).unwrap_or(0);
        if (22..=26).contains(&self.version) {
            return Progress::Read(HEADER_BYTES);
        }
        let why = format!(
            "it is a Go execution trace of version 1.{}, and gclens reads those of Go 1.22 to 1.26; \
             open it with `go tool trace`, or run the program with GODEBUG=gctrace=1",
            self.version
        );
        diag.refuse(source, why);
        Progress::Stop
    }

    fn batch(&mut self, bytes: &[u8], source: Source, diag: &mut Diagnostics) -> Progress {
        let mut reader = ByteReader(bytes);
        let header =
            [generation_of(&mut reader), reader.varint(), reader.varint(), reader.varint()];
        let [Some(number), Some(thread), Some(ticks), Some(length)] = header else {
            let is_cut = bytes.len() < BATCH_HEADER_BYTES;
            return if is_cut { Progress::NeedsMore } else { self.damaged(source, diag) };
        };
        if length > BATCH_BYTES as u64 {
            return self.damaged(source, diag);
        }
        let Some(data) = reader.take(length as usize) else { return Progress::NeedsMore };
        if std::mem::replace(&mut self.number, number) != number {
            self.end_generation(diag);
        }
        if bytes[0] == BATCH {
            self.held.push(Batch { thread, ticks, data: data.into(), source });
            self.held_bytes += data.len() + size_of::<Batch>();
        }
        if self.held_bytes > GENERATION_BYTES {
            let (place, limit) = (at_byte(source), GENERATION_BYTES >> 20);
            diag.refuse(source, format!("its generation {place} is over {limit} MiB"));
            return Progress::Stop;
        }
        Progress::Read(bytes.len() - reader.0.len())
    }

    fn damaged(&mut self, source: Source, diag: &mut Diagnostics) -> Progress {
        diag.warn_about(source, "the trace is damaged, and the rest is left out", at_byte(source));
        self.is_damaged = true;
        Progress::Stop
    }

    fn end_generation(&mut self, diag: &mut Diagnostics) {
        let mut batches = std::mem::take(&mut self.held);
        self.held_bytes = 0;
        let Some(source) = batches.first().map(|batch| batch.source) else { return };
        match Generation::read(&mut batches) {
            Some(generation) => {
                let process =
                    self.process.get_or_insert_with(|| Process::new(FORMAT.new_run(source, diag)));
                process.add(&generation, diag);
            }
            None => leave_out(source, diag),
        }
    }
}

fn leave_out(source: Source, diag: &mut Diagnostics) {
    const WHAT: &str = "a generation is cut off, as when trace.Stop is not called, and is left out";
    diag.warn_about(source, WHAT, at_byte(source));
}

impl ByteImporter for ExecutionTrace {
    fn push(&mut self, bytes: &[u8], source: Source, diag: &mut Diagnostics) {
        self.records.push(bytes, source, &mut |bytes, at| self.batches.read(bytes, at, diag));
    }

    fn finish(self, diag: &mut Diagnostics) -> Vec<Run> {
        let ((rest, end), mut batches) = (self.records.rest(), self.batches);
        let is_in_next =
            generation_of(&mut ByteReader(rest)).is_some_and(|it| it != batches.number);
        if batches.version < MARKS_ENDS && !batches.is_damaged && (rest.is_empty() || is_in_next) {
            batches.end_generation(diag);
        }
        if !rest.is_empty() || !batches.held.is_empty() {
            leave_out(batches.held.first().map_or(end, |batch| batch.source), diag);
        }
        if batches.process.is_none() {
            let why = "it is a Go execution trace that is cut off or damaged in its first \
                       generation; call trace.Stop before the program exits";
            diag.refuse(end, why);
        }
        Vec::from_iter(batches.process.map(Process::finish))
    }
}
