//! `-Xlog:safepoint`: every stop of the program, the collector's own included.

use super::entry::Entry;
use super::jvm::Jvm;
use super::notices::Notice;
use super::pauses::Pauses;
use crate::base::Nanos;
use crate::base::scan::{self, Scan};
use crate::base::wire::{Decode, Encode};
use crate::import::part::State;
use crate::model::{Class, ClassId, Measure, Scope, TrackId};
use foldhash::HashMap;

/// How the names of the collectors' VM operations begin.
const GC_OPERATIONS: [&str; 12] = [
    "CGC_Operation",
    "CMS_",
    "CollectForMetadataAllocation",
    "G1",
    "GenCollect",
    "Parallel",
    "Serial",
    "Shenandoah",
    "XMark",
    "XRelocate",
    "ZMark",
    "ZRelocate",
];

/// The JVM stops for this when it is to act on an `OutOfMemoryError`.
const REPORT_OUT_OF_MEMORY: &str = "ReportJavaOutOfMemory";

pub(super) struct Stop<'a> {
    /// Up to JDK 12 an earlier line has it.
    operation: Option<&'a [u8]>,
    time_to_stop: Nanos,
    total: Nanos,
}

impl<'a> Stop<'a> {
    pub fn read(message: &'a [u8]) -> Option<Self> {
        let mut scan = Scan(message);
        let is_named = scan.eat("Safepoint \"");
        let operation = if is_named { Some(scan.until("\"")?) } else { None };
        if !is_named && !message.starts_with(b"Total time for which application threads") {
            return None;
        }
        let mut field = |heading, unit_name, unit| {
            scan.until(heading)?;
            let number = scan.decimal()?;
            scan.expect(unit_name).and(number.of(unit))
        };
        if is_named {
            let time_to_stop = field("Reaching safepoint: ", " ns", Nanos(1))?;
            Some(Self { operation, time_to_stop, total: field("Total: ", " ns", Nanos(1))? })
        } else {
            let total = field("stopped: ", " seconds", Nanos::SECOND)?;
            Some(Self {
                operation,
                total,
                time_to_stop: field("took: ", " seconds", Nanos::SECOND)?,
            })
        }
    }
}

#[derive(Clone, Default, Encode, Decode)]
pub(super) struct Safepoints {
    /// From `Entering safepoint region: ...`; empty when there was none.
    entered: Vec<u8>,
    classes: HashMap<Vec<u8>, ClassId>,
}

impl Safepoints {
    pub fn describe(&self, state: &mut State<'_>) {
        let Self { entered, classes: _ } = self;
        state.add(entered);
    }

    pub fn enter(&mut self, operation: &[u8]) {
        operation.clone_into(&mut self.entered);
    }

    /// A stop that holds a pause gives it its time to stop. Only other work is an event of its own.
    pub fn stop(&mut self, entry: &Entry<'_>, stop: &Stop<'_>, pauses: &mut Pauses, jvm: &mut Jvm) {
        let is_first = !std::mem::replace(&mut jvm.run.records_safepoints, true);
        let operation = stop.operation.unwrap_or(&self.entered);
        if operation == REPORT_OUT_OF_MEMORY.as_bytes() {
            Notice::OutOfMemory(REPORT_OUT_OF_MEMORY.to_owned()).record(entry, jvm);
        }
        // In a log of safepoints alone, nothing else stands for the collector's stops.
        let logs_gc = jvm.collector.is_some() || pauses.held().is_some() || jvm.run.records_pauses;
        let mut is_gc =
            logs_gc && GC_OPERATIONS.iter().any(|start| operation.starts_with(start.as_bytes()));
        let (mut duration, mut time_to_stop) = (stop.total, Some(stop.time_to_stop.0));
        let fits = |pause: Nanos| pause <= stop.total + Nanos::MICROSECOND;
        if let Some(pause) = pauses.awaiting_safepoint().filter(|pause| fits(pause.duration)) {
            pause.set(Measure::TimeToStop, time_to_stop.take());
            // A heap dump or an inspection collects first, and then does its own work.
            duration = (duration - stop.time_to_stop - pause.duration).max(Nanos::ZERO);
            is_gc |= operation.is_empty();
        }
        // The lines that would show it to be a pause may lie before the start of the file.
        let is_unknown = is_first && operation.is_empty() && !jvm.run.metadata.from_process_start;
        if !is_gc && !is_unknown {
            let class = self.classes.get(operation).copied().unwrap_or_else(|| {
                let cause = (!operation.is_empty()).then(|| scan::text(operation).into_owned());
                let class = Class { cause, ..Class::new("Safepoint", Scope::None) };
                let class = jvm.run.classes.intern(class);
                if !jvm.run.classes.overflowed() {
                    self.classes.insert(operation.to_vec(), class);
                }
                class
            });
            let mut event = jvm.ending_now(duration, class, entry.source);
            event.set(Measure::TimeToStop, time_to_stop);
            jvm.run.push(TrackId::Safepoints, &event);
        }
        self.entered.clear();
    }
}
