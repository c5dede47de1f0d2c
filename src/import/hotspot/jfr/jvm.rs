//! The events of one JVM, chunk after chunk.

use super::chunk::{Chunk, Value};
use super::collections::Collections;
use super::launch;
use super::part::{Operation, Part};
use super::samples::Samples;
use crate::base::{Interval, Nanos, WallClock};
use crate::import::hotspot::meaning::name_of;
use crate::import::meaning::matches;
use crate::import::records::at_byte;
use crate::model::allocations::Frame;
use crate::model::native::{NativeSize, NativeSnapshot, NativeTag};
use crate::model::{
    Class, Collector, Diagnostics, Event, Measure, Run, Scope, Setting, Source, TrackId, limits,
};
use foldhash::HashMap;

const IDENTITY: &str = "jdk.JVMInformation";

/// `None` when the event lacks a field that it needs.
type Reader = fn(&mut Jvm, Value<'_>, Source) -> Option<()>;

/// The events that sample allocations, each with the field of its size. The first is weighted.
const SAMPLES: [(&str, &str); 3] = [
    ("jdk.ObjectAllocationSample", "weight"),
    ("jdk.ObjectAllocationInNewTLAB", "tlabSize"),
    ("jdk.ObjectAllocationOutsideTLAB", "allocationSize"),
];

/// The only other events that are decoded.
fn reader(type_name: &str) -> Option<Reader> {
    Some(match type_name.strip_prefix("jdk.")? {
        "JVMInformation" => Jvm::information,
        "GCConfiguration" => Jvm::configuration,
        "GCHeapConfiguration" => |jvm, event, _| {
            jvm.run.metadata.max_heap_bytes = event.size("maxSize").filter(|&bytes| bytes > 0);
            Some(())
        },
        "GCPhasePause" => |jvm, event, at| jvm.collections.pause_phase(event, 0, at),
        "GCPhasePauseLevel1" => |jvm, event, at| jvm.collections.pause_phase(event, 1, at),
        "GCPhasePauseLevel2" => |jvm, event, at| jvm.collections.pause_phase(event, 2, at),
        "GCPhasePauseLevel3" => |jvm, event, at| jvm.collections.pause_phase(event, 3, at),
        "GCPhasePauseLevel4" => |jvm, event, at| jvm.collections.pause_phase(event, 4, at),
        "GCPhaseConcurrent" => |jvm, event, at| jvm.collections.concurrent_phase(event, 0, at),
        "GCPhaseConcurrentLevel1" => {
            |jvm, event, at| jvm.collections.concurrent_phase(event, 1, at)
        }
        "GCPhaseConcurrentLevel2" => {
            |jvm, event, at| jvm.collections.concurrent_phase(event, 2, at)
        }
        "GarbageCollection" => |jvm, event, _| jvm.collections.name(event),
        "G1GarbageCollection" => |jvm, event, _| jvm.collections.g1_type(event),
        "EvacuationFailed" => |jvm, event, _| jvm.collections.remark(event, "Evacuation Failure"),
        "PromotionFailed" => |jvm, event, _| jvm.collections.remark(event, "promotion failed"),
        "ConcurrentModeFailure" => {
            |jvm, event, _| jvm.collections.remark(event, "concurrent mode failure")
        }
        "GCHeapSummary" => |jvm, event, at| jvm.collections.heap(event, at),
        "G1HeapSummary" | "PSHeapSummary" => |jvm, event, _| jvm.collections.young(event),
        "MetaspaceSummary" => |jvm, event, _| jvm.collections.metaspace(event),
        "GCCPUTime" => |jvm, event, _| jvm.collections.cpu(event),
        "ZAllocationStall" => Jvm::stall,
        "ExecuteVMOperation" => Jvm::operation,
        "SystemGC" => |jvm, event, _| jvm.others.add_request(event),
        "OldObjectSample" => |jvm, event, _| jvm.others.add_old_object(event),
        "NativeMemoryUsageTotal" | "NativeMemoryUsage" => Jvm::native,
        "DataLoss" => |jvm, _, at| {
            jvm.lost_events = Some(at);
            Some(())
        },
        _ => return None,
    })
}

#[derive(Clone, Default)]
pub(super) struct Jvm {
    run: Run,
    /// Its pid and when it started.
    identity: Option<[Option<i64>; 2]>,
    /// When its latest chunk began, and where that ended if it was whole.
    last_chunk: Option<(i64, Option<Nanos>)>,
    collections: Collections,
    /// Stops that may not be GC.
    operations: Vec<Operation>,
    /// Two kinds of sample that count the same allocations.
    weighted: Samples,
    by_buffer: Samples,
    /// Those that are no allocation sites.
    others: Samples,
    native_positions: HashMap<Nanos, usize>,
    native_rows: usize,
    lost_events: Option<Source>,
}

fn identity(information: Value<'_>) -> [Option<i64>; 2] {
    ["pid", "jvmStartTime"].map(|field| information.integer(field))
}

impl Jvm {
    pub fn new(run: Run) -> Self {
        Self { run, ..Self::default() }
    }

    pub fn goes_on_in(&self, chunk: &Chunk<'_>) -> bool {
        let is_identity = |id| chunk.types.by_id.get(&id).is_some_and(|it| *it.name == *IDENTITY);
        let record = chunk.records().find(|record| is_identity(record.type_id));
        let next = record.and_then(|record| Some(identity(chunk.event(&record)?.0)));
        self.identity.zip(next).is_none_or(|(own, next)| own == next)
            && self.last_chunk.is_none_or(|(ticks, _)| ticks < chunk.header.start_ticks)
    }

    pub fn add(&mut self, chunk: &Chunk<'_>, diag: &mut Diagnostics) {
        self.set_clock(chunk);
        let types = chunk.types.by_id.iter();
        let readers: HashMap<_, _> =
            types.filter_map(|(&id, of)| Some((id, reader(&of.name)?))).collect();
        let samples = SAMPLES.map(|(name, size)| {
            let (&id, of) =
                chunk.types.by_id.iter().filter(|it| *it.1.name == *name).min_by_key(|it| it.0)?;
            Some((id, chunk.types.positions(of, ["startTime", "stackTrace", size])))
        });
        for record in chunk.records() {
            let kind = samples.iter().position(|it| it.is_some_and(|(id, _)| id == record.type_id));
            let outcome = if let Some(kind) = kind {
                let table = if kind == 0 { &mut self.weighted } else { &mut self.by_buffer };
                samples[kind].and_then(|(_, positions)| table.add(chunk, &record, positions?))
            } else if let Some(read) = readers.get(&record.type_id) {
                chunk.event(&record).and_then(|(event, source)| read(self, event, source))
            } else {
                continue;
            };
            if outcome.is_none()
                && let Some((_, source)) = chunk.event(&record)
            {
                diag.warn_about(source, "an event was not understood", at_byte(source));
            }
        }
        self.weighted.end_chunk();
        self.by_buffer.end_chunk();
        self.others.end_chunk();
        let (source, place) = (chunk.source, at_byte(chunk.source));
        if chunk.is_exhausted() {
            diag.refuse(source, format!("its JFR chunk {place} takes too much work to decode"));
        } else if self.native_rows > limits::NATIVE_ROWS {
            diag.refuse(source, "it has more than 4 million rows of native memory");
        } else if !chunk.is_whole {
            diag.warn_about(source, "only the first part of a chunk could be read", place);
        }
    }

    fn set_clock(&mut self, chunk: &Chunk<'_>) {
        let header = chunk.header;
        let start = header.nanos(header.start_ticks);
        let end = chunk.is_whole.then_some(start + header.duration);
        [Some(start), end].into_iter().flatten().for_each(|moment| self.run.observe(moment));
        // One JVM may record, stop and record again.
        if let Some((_, Some(previous_end))) = self.last_chunk.replace((header.start_ticks, end))
            && start - previous_end > Nanos::SECOND
            && [previous_end, start].iter().all(|moment| limits::MOMENTS.contains(moment))
        {
            self.run.clock.gaps.push(Interval { start: previous_end, end: start });
        }
        let zero = header.since_epoch - start;
        if limits::MOMENTS.contains(&zero) {
            let utc_offset_minutes = chunk.types.utc_offset_minutes;
            self.run.clock.observe_wall(start, WallClock { zero, utc_offset_minutes });
        }
    }

    fn information(&mut self, event: Value<'_>, _: Source) -> Option<()> {
        if self.identity.replace(identity(event)).is_some() {
            return Some(());
        }
        self.run.process.pid = event.integer("pid").map(|pid| pid.to_string());
        let metadata = &mut self.run.metadata;
        metadata.version = event.text("jvmVersion").and_then(|text| launch::version(&text));
        metadata.settings = launch::settings(&event.text("jvmArguments").unwrap_or_default());
        let command = event.text("javaArguments").map(|it| Setting::new("command", &it, true));
        metadata.settings.extend(command);
        Some(())
    }

    fn configuration(&mut self, event: Value<'_>, _: Source) -> Option<()> {
        let old = event.text("oldCollector").unwrap_or_default();
        self.collections.has_unnamed_young_cycles = old == "Shenandoah Old";
        self.run.records_pauses = true;
        self.run.metadata.collector_name = name_of(match &*old {
            "G1Old" | "G1Full" => Collector::G1,
            "ParallelOld" => Collector::Parallel,
            // Up to JDK 14 Parallel could be given the serial old collector.
            _ if event.text("youngCollector").as_deref() == Some("ParallelScavenge") => {
                Collector::Parallel
            }
            "SerialOld" => Collector::Serial,
            "ConcurrentMarkSweep" => Collector::Cms,
            "Z" | "ZGC Major" => Collector::Zgc,
            "Shenandoah" | "Shenandoah Old" => Collector::Shenandoah,
            _ => Collector::UnknownHotSpot,
        });
        let goal_ms = event.integer("pauseTarget").filter(|ms| (1..1 << 31).contains(ms));
        self.run.metadata.pause_goal = goal_ms.map(Nanos::from_millis);
        Some(())
    }

    fn timed(&mut self, event: Value<'_>, class: Class, source: Source) -> Option<Event> {
        let (start, duration) = (event.time("startTime")?, event.time("duration")?);
        Some(Event::new(Some(start), duration, self.run.classes.intern(class), source))
    }

    fn stall(&mut self, event: Value<'_>, source: Source) -> Option<()> {
        let mut stall = self.timed(event, Class::new("Allocation Stall", Scope::None), source)?;
        stall.set(Measure::Requested, event.integer("size"));
        self.run.push(TrackId::Stalls, &stall);
        Some(())
    }

    fn operation(&mut self, event: Value<'_>, source: Source) -> Option<()> {
        const OF_COLLECTORS: &[&str] =
            &["*collect*", "g1*", "z*", "x*", "shenandoah*", "cgc*", "cms*", "parallelgc*"];
        let name = event.text("operation")?;
        if event.integer("safepoint") == Some(1) && !matches(&name, OF_COLLECTORS) {
            let start = event.time("startTime")?;
            let time = Interval { start, end: start + event.time("duration")? };
            self.operations.push(Operation { name, time, source });
        }
        Some(())
    }

    /// A total or one tag. Those of one snapshot share their time.
    fn native(&mut self, event: Value<'_>, _: Source) -> Option<()> {
        let at = event.time("startTime").filter(|at| limits::MOMENTS.contains(at))?;
        let bytes = |field| event.integer(field).filter(|it| limits::MEASURES.contains(it));
        let (reserved, committed) = (bytes("reserved")? as u64, bytes("committed")? as u64);
        let size = NativeSize { reserved_bytes: reserved, ..NativeSize::committed(committed) };
        let snapshots = &mut self.run.native;
        let position = *self.native_positions.entry(at).or_insert_with(|| {
            snapshots.push(NativeSnapshot { at: Some(at), ..NativeSnapshot::default() });
            snapshots.len() - 1
        });
        self.native_rows += 1;
        match event.key("type") {
            None => snapshots[position].total = Some(size),
            Some(_) if reserved == 0 && committed == 0 => {}
            Some(_) => {
                let name = event.text("type").filter(|name| name.len() < 100)?;
                snapshots[position].tags.push(NativeTag { name, size, ..NativeTag::default() });
            }
        }
        Some(())
    }

    /// `None` when nothing about memory was recorded.
    pub fn finish(self, diag: &mut Diagnostics) -> Option<Part> {
        let mut run = self.run;
        if let Some(source) = self.lost_events {
            diag.warn(source, "the JVM dropped some events, so counts and totals may be too low");
        }
        run.suspects =
            self.others.suspects.finish(self.others.sites.stacks.stacks(), &Frame::clone);
        let samples = if self.weighted.sites.is_empty() { self.by_buffer } else { self.weighted };
        run.allocations =
            (!samples.sites.is_empty()).then(|| samples.sites.finish(run.origin, diag));
        let has_events = TrackId::ALL.iter().any(|&id| !run.track(id).is_empty());
        let has_memory =
            run.allocations.is_some() || !run.native.is_empty() || !run.suspects.is_empty();
        let is_of_use = run.records_pauses
            || has_events
            || has_memory
            || !self.operations.is_empty()
            || !self.collections.is_empty();
        let (identity, collections, operations) =
            (self.identity, self.collections, self.operations);
        is_of_use.then(|| Part::new(run, identity, collections, operations))
    }
}
