//! `dotnet-nettrace`: EventPipe traces of version 4, which .NET Core 3 and later write. The format
//! is described in `src/TraceEvent/EventPipe` of github.com/microsoft/perfview.
//!
//! A file is a series of named objects, of which one is held at a time. Only the runtime's own
//! events on memory are decoded: other providers' payloads and exception messages are private.

mod blocks;
mod collections;
mod events;
mod fields;
mod samples;

use crate::base::{Nanos, scan};
use crate::import::importer::ByteImporter;
use crate::import::records::{Progress, Records, at_byte};
use crate::import::{Format, Input, importers};
use crate::input::Timestamp;
use crate::model::{Diagnostics, Run, Runtime, Source};
use blocks::Blocks;
use events::Process;
use fields::Fields;

pub(crate) const FORMAT: Format = Format {
    id: "dotnet-nettrace",
    runtime: Runtime::DotNet,
    title: "EventPipe trace (nettrace)",
    recording: "dotnet-trace collect -p PID --profile gc-verbose",
    input: Input::Bytes { sniff: is_nettrace },
    importers: importers::<NetTrace>,
};

const MAGIC: &[u8] = b"Nettrace";
const HEADER: &[u8] = b"Nettrace\x14\0\0\0!FastSerialization.1";
const END_OF_FILE: u8 = 1;
const BEGIN_OBJECT: &[u8] = &[5, 5, 1];
const END_OBJECT: u8 = 6;
const VERSION: u32 = 4;
const TRACE_BYTES: usize = 48;
const NAME_BYTES: u32 = 64;
/// The runtime writes blocks of about 100 KB.
const BLOCK_BYTES: u32 = 64 << 20;

/// A text may start with the word too.
fn is_nettrace(head: &[u8]) -> bool {
    matches!(head.strip_prefix(MAGIC), Some([0x14 | 0, 0, ..]))
}

#[derive(Clone, Default)]
struct NetTrace {
    records: Records,
    objects: Objects,
}

#[derive(Clone, Default)]
struct Objects {
    /// Absent until the `Trace` object has been read.
    process: Option<Process>,
    blocks: Blocks,
    /// Its end has come, or damage that has been reported.
    has_ended: bool,
}

impl Objects {
    /// `None` until the whole object is there.
    fn read(&mut self, bytes: &[u8], source: Source, diag: &mut Diagnostics) -> Option<Progress> {
        let mut fields = Fields(bytes);
        if source.offset == 0 {
            let header = fields.take(HEADER.len())?;
            if header == HEADER {
                return Some(Progress::Read(HEADER.len()));
            }
            let mut version = Fields(&header[MAGIC.len()..]);
            return Some(match (version.u32()?, version.u32()?) {
                (0, major) => refuse_version(major, source, diag),
                _ => self.damaged(source, diag),
            });
        }
        if bytes.first() == Some(&END_OF_FILE) {
            self.has_ended = true;
            return Some(Progress::Stop);
        }
        let (tags, version) = (fields.take(BEGIN_OBJECT.len())?, fields.u32()?);
        let (least_reader, name_bytes) = (fields.u32()?, fields.u32()?);
        if tags != BEGIN_OBJECT || name_bytes > NAME_BYTES {
            return Some(self.damaged(source, diag));
        }
        let name = fields.take(name_bytes as usize)?;
        fields.take(1)?;
        let body = if name == b"Trace" {
            if version < VERSION || least_reader > VERSION {
                return Some(refuse_version(version, source, diag));
            }
            fields.take(TRACE_BYTES)?
        } else {
            let size = fields.u32()?;
            if size > BLOCK_BYTES {
                let (place, limit) = (at_byte(source), BLOCK_BYTES >> 20);
                diag.refuse(source, format!("its nettrace block {place} is over {limit} MiB"));
                return Some(Progress::Stop);
            }
            let offset = source.offset + (bytes.len() - fields.0.len()) as u64;
            fields.take((offset.wrapping_neg() % 4) as usize)?;
            fields.take(size as usize)?
        };
        let is_read = fields.u8()? == END_OBJECT && self.object(name, body, source, diag).is_some();
        Some(match is_read {
            true => Progress::Read(bytes.len() - fields.0.len()),
            false => self.damaged(source, diag),
        })
    }

    fn object(
        &mut self,
        name: &[u8],
        body: &[u8],
        at: Source,
        diag: &mut Diagnostics,
    ) -> Option<()> {
        let Some(process) = &mut self.process else {
            self.process = Some(start(Fields(body), at, diag).filter(|_| name == b"Trace")?);
            return Some(());
        };
        match &*scan::text(name) {
            "MetadataBlock" => self.blocks.metadata(body),
            "StackBlock" => process.samples.stacks(Fields(body), process.pointer_bytes),
            "EventBlock" => self.blocks.events(body, process, at, diag),
            "SPBlock" => {
                process.sequence_point();
                Some(())
            }
            _ => Some(()),
        }
    }

    fn damaged(&mut self, source: Source, diag: &mut Diagnostics) -> Progress {
        diag.warn_about(source, "the trace is damaged, and the rest is left out", at_byte(source));
        self.has_ended = true;
        Progress::Stop
    }
}

fn refuse_version(version: u32, source: Source, diag: &mut Diagnostics) -> Progress {
    let why = format!(
        "it is nettrace version {version}, and gclens reads version {VERSION}; record with \
         `dotnet-trace collect`, or open it in PerfView"
    );
    diag.refuse(source, why);
    Progress::Stop
}

/// Reads the `Trace` object.
fn start(mut fields: Fields<'_>, source: Source, diag: &mut Diagnostics) -> Option<Process> {
    let mut date = [0; 8];
    for part in &mut date {
        *part = i64::from(fields.u16()?);
    }
    let [year, month, _weekday, day, hour, minute, second, ms] = date;
    let (zero_ticks, ticks_per_second) = (fields.u64()?, fields.u64().filter(|&it| it > 0)?);
    let pointer_bytes = fields.u32().filter(|bytes| matches!(bytes, 4 | 8))? as usize;
    let mut run = FORMAT.new_run(source, diag);
    run.process.pid = Some(fields.u32()?.to_string());
    run.metadata.cpus = fields.u32().filter(|&cpus| cpus > 0);
    let seconds = Nanos::from_millis(second * 1000 + ms);
    run.clock.wall = Timestamp::civil([year, month, day], hour, minute, seconds)
        .map(|stamp| Timestamp { utc_offset_minutes: Some(0), ..stamp }.at(Nanos::ZERO));
    run.observe(Nanos::ZERO);
    Some(Process::new(run, zero_ticks, ticks_per_second, pointer_bytes))
}

impl ByteImporter for NetTrace {
    fn push(&mut self, bytes: &[u8], source: Source, diag: &mut Diagnostics) {
        self.records.push(bytes, source, &mut |bytes, source| {
            self.objects.read(bytes, source, diag).unwrap_or(Progress::NeedsMore)
        });
    }

    fn finish(self, diag: &mut Diagnostics) -> Vec<Run> {
        let (_, end) = self.records.rest();
        let Objects { process, has_ended, .. } = self.objects;
        if !has_ended {
            diag.warn_about(
                end,
                "the trace is cut off, as when its process is killed",
                at_byte(end),
            );
        }
        let run = process.and_then(|process| process.finish(diag));
        if run.is_none() {
            let why = match has_ended {
                true => {
                    "it is a nettrace with no GC events; record with `dotnet-trace collect \
                         --profile gc-collect`"
                }
                false => {
                    "it is a nettrace that is cut off before any GC event; for a process that \
                          may be killed, set DOTNET_EventPipeOutputStreaming=1"
                }
            };
            diag.refuse(end, why);
        }
        Vec::from_iter(run)
    }
}
