//! The payloads of the runtime's events. Later versions of an event only append fields.

use super::blocks::Row;
use super::collections::{Collections, Sizes, Step};
use super::fields::Fields;
use super::samples::Samples;
use crate::base::Nanos;
use crate::base::order::Order;
use crate::import::meaning::OUT_OF_MEMORY;
use crate::import::ticks;
use crate::model::{Class, Diagnostics, Event, Run, Scope, Source, Topic, TrackId};

/// Steps of collections and suspensions that wait for a sequence point to be sorted.
const UNSORTED_STEPS: usize = 4_000_000;
const LARGE_OBJECT_HEAP: u32 = 1;
/// The reasons for a collection that `GC.Collect` gives.
const INDUCED: [u32; 4] = [1, 7, 10, 17];

#[derive(Clone, Copy)]
pub(super) enum Kind {
    Suspend,
    Suspended,
    Restarted,
    Start,
    End,
    HeapStats,
    PerHeapHistory,
    GlobalHistory,
    AllocationTick,
    Triggered,
    Exception,
    Information,
    Method,
    Settings,
}

impl Kind {
    pub fn of(provider: &str, event: u32) -> Option<Self> {
        Some(match (provider.strip_prefix("Microsoft-Windows-DotNETRuntime")?, event) {
            ("", 1) => Self::Start,
            ("", 2) => Self::End,
            ("", 3) => Self::Restarted,
            ("", 4) => Self::HeapStats,
            ("", 8) => Self::Suspended,
            ("", 9) => Self::Suspend,
            ("", 10) => Self::AllocationTick,
            ("", 35) => Self::Triggered,
            ("", 80) => Self::Exception,
            ("", 204) => Self::PerHeapHistory,
            ("", 205) => Self::GlobalHistory,
            ("" | "Rundown", 187) => Self::Information,
            ("", 143) | ("Rundown", 144) => Self::Method,
            ("Rundown", 10) => Self::Settings,
            _ => return None,
        })
    }
}

#[derive(Clone, Default)]
pub(super) struct Process {
    run: Run,
    zero_ticks: u64,
    ticks_per_second: u64,
    pub pointer_bytes: usize,
    pub samples: Samples,
    /// Threads write apart, so events are in order of time only once sorted.
    unsorted: Vec<(Nanos, Step, Source)>,
    collections: Collections,
}

impl Process {
    pub fn new(run: Run, zero_ticks: u64, ticks_per_second: u64, pointer_bytes: usize) -> Self {
        Self { run, zero_ticks, ticks_per_second, pointer_bytes, ..Self::default() }
    }

    fn moment(&self, row: &Row) -> Nanos {
        ticks::to_nanos(row.ticks.wrapping_sub(self.zero_ticks) as i64, self.ticks_per_second)
    }

    pub fn event(
        &mut self,
        kind: Kind,
        version: u32,
        row: &Row,
        mut fields: Fields<'_>,
        source: Source,
    ) -> Option<()> {
        let at = self.moment(row);
        self.run.observe(at);
        let step = match kind {
            Kind::Suspend => Step::Suspend { thread: row.thread, reason: fields.u32()? },
            Kind::Suspended => Step::Suspended { thread: row.thread },
            Kind::Restarted => Step::Restarted { thread: row.thread },
            Kind::Start => {
                let (number, generation, reason) = (fields.u32()?, fields.u32()?, fields.u32()?);
                Step::Start { number, generation, reason }
            }
            Kind::End => Step::End { number: fields.u32()? },
            Kind::HeapStats => Step::SizeWithHoles(size_with_holes(fields)?),
            Kind::PerHeapHistory if version < 3 => return Some(()),
            Kind::PerHeapHistory => Step::Sizes(Box::new(sizes(fields, self.pointer_bytes)?)),
            Kind::GlobalHistory if version < 4 => return Some(()),
            Kind::GlobalHistory => Step::Phases(phases(fields)?),
            Kind::AllocationTick if version < 2 => return Some(()),
            Kind::AllocationTick => {
                let bytes = fields.at(10)?.u64()?;
                let type_name = fields.at(18 + self.pointer_bytes)?.text()?;
                let is_large = fields.at(4)?.u32()? == LARGE_OBJECT_HEAP;
                self.samples.add(row.stack, type_name, bytes, is_large, at);
                return Some(());
            }
            Kind::Triggered => {
                if INDUCED.contains(&fields.u32()?) {
                    self.samples.add_request(row.stack, at);
                }
                return Some(());
            }
            Kind::Exception => return self.exception(fields, at, source),
            Kind::Information => return self.information(fields),
            Kind::Method => return self.samples.method(fields),
            Kind::Settings => {
                self.run.metadata.max_heap_bytes = Some(fields.u64()?).filter(|&bytes| bytes > 0);
                return Some(());
            }
        };
        self.unsorted.push((at, step, source));
        Some(())
    }

    fn exception(&mut self, mut fields: Fields<'_>, at: Nanos, source: Source) -> Option<()> {
        const ERROR: &str = "System.OutOfMemoryException";
        if fields.text().is_some_and(|name| name == ERROR) {
            let cause = Some(ERROR.to_owned());
            let class =
                self.run.classes.intern(Class { cause, ..Class::new(OUT_OF_MEMORY, Scope::None) });
            self.run.push(TrackId::Notices, &Event::new(Some(at), Nanos::ZERO, class, source));
        }
        Some(())
    }

    fn information(&mut self, fields: Fields<'_>) -> Option<()> {
        const SERVER_GC: u32 = 0x1000;
        let (mut version, metadata) = (fields.at(4)?, &mut self.run.metadata);
        let (major, minor, patch) = (version.u16()?, version.u16()?, version.u16()?);
        // .NET Core 3 gives the version of the Framework that it came from, and no flags.
        if major >= 5 {
            let is_server = fields.at(20)?.u32()? & SERVER_GC != 0;
            metadata.collector_name = Some(if is_server { "Server" } else { "Workstation" }.into());
            metadata.version = Some(format!("{major}.{minor}.{patch}"));
        }
        Some(())
    }

    /// Events of the row's thread are missing before it.
    pub fn lose_events(&mut self, row: &Row, source: Source) {
        self.unsorted.push((self.moment(row), Step::Lost { thread: row.thread }, source));
    }

    pub fn check_limits(&self, source: Source, diag: &mut Diagnostics) {
        if self.unsorted.len() > UNSORTED_STEPS {
            diag.refuse(source, "it has more than 4 million GC events between two sequence points");
        }
    }

    /// No later event is older than those so far.
    pub fn sequence_point(&mut self) {
        self.samples.forget_stack_ids();
        self.unsorted.order_by_key(|&(at, ..)| at);
        for (at, step, source) in self.unsorted.drain(..) {
            self.collections.step(at, step, source, &mut self.run);
        }
    }

    /// `None` when nothing about memory was recorded.
    pub fn finish(mut self, diag: &mut Diagnostics) -> Option<Run> {
        self.sequence_point();
        let mut run = self.run;
        self.collections.add_to(&mut run);
        run.records_safepoints = run.records_pauses;
        self.samples.add_to(&mut run, diag);
        let has_notices = !run.track(TrackId::Notices).is_empty();
        let is_of_use = run.records_pauses || run.allocations.is_some() || has_notices;
        if run.records_pauses && run.allocations.is_none() {
            run.note(Topic::Allocations, "For allocation sites, record with --profile gc-verbose.");
        }
        is_of_use.then_some(run)
    }
}

/// Of all generations together, after a collection.
fn size_with_holes(fields: Fields<'_>) -> Option<i64> {
    const PINNED: usize = 94;
    let size = |offset| Some(fields.at(offset)?.u64()? as i64);
    let pinned = size(PINNED).unwrap_or(0);
    (0..4).try_fold(pinned, |sum, generation| sum.checked_add(size(16 * generation)?))
}

/// Of one heap.
fn sizes(fields: Fields<'_>, pointer_bytes: usize) -> Option<Sizes> {
    let mut fields = fields.at(2 + 7 * pointer_bytes + 6 * 4)?;
    let generations = fields.u32()? as usize;
    let mut sizes = Sizes { has_all_after: generations > 4, ..Sizes::default() };
    for generation in 0..generations.min(sizes.before.len()) {
        let mut figure = || i64::try_from(fields.unsigned(pointer_bytes)?).ok();
        let mut used = || Some(figure()?.checked_sub(figure()?)?.checked_sub(figure()?)?.max(0));
        (sizes.before[generation], sizes.after[generation]) = (used()?, used()?);
        fields.take(4 * pointer_bytes)?;
    }
    Some(sizes)
}

fn phases(fields: Fields<'_>) -> Option<Vec<(&'static str, Nanos)>> {
    const COMPACTED: u32 = 2;
    const COMMON: [&str; 5] =
        ["MarkRoot", "MarkShortWeak", "MarkScanFinalization", "MarkLongWeak", "Plan"];
    let last: &[&str] = match fields.at(24)?.u32()? & COMPACTED {
        0 => &["Sweep"],
        _ => &["Relocate", "Compact"],
    };
    let count = fields.at(46)?.u32()? as usize;
    // The first time is of sized references, which only old ASP.NET has.
    let names = COMMON.iter().chain(last).zip(1..count);
    let time = |index: usize| Some(Nanos::from_micros(fields.at(50 + 4 * index)?.u32()?.into()));
    names.map(|(&name, index)| Some((name, time(index)?))).collect()
}
