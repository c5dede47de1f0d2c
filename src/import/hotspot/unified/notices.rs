//! Lines that stand alone: stalls, failures to allocate, and samples of occupancy.

use super::entry::Entry;
use super::figures::{Change, Figures};
use super::jvm::Jvm;
use crate::base::Nanos;
use crate::base::scan::Scan;
use crate::import::hotspot::java_error::metaspace_failure;
use crate::import::meaning::OUT_OF_MEMORY;
use crate::model::{Class, Collector, Measure, Scope, Source, Space, Topic, TrackId};

const WORD_BYTES: i64 = 8;
/// Leaves room for a long thread name.
const MESSAGE_BYTES: usize = 1000;

pub(super) enum Notice {
    /// One thread's wait.
    Stall(&'static str, Nanos),
    /// What Shenandoah made one thread wait since the cycle before.
    Pacing(Nanos),
    OutOfMemory(String),
    GcLocker {
        words: Option<i64>,
    },
    FailedAllocation {
        bytes: i64,
    },
    EpsilonHeap {
        reserved: i64,
        committed: i64,
        used: i64,
    },
    Metaspace(Change),
}

impl Notice {
    pub fn read(message: &[u8], collector: Option<Collector>) -> Option<Self> {
        let mut scan = Scan(message);
        let stall = |kind| Some(Self::Stall(kind, Figures::split(message).1.duration?));
        if message.len() > MESSAGE_BYTES {
            None
        } else if scan.eat("Allocation Stall (") {
            stall("Allocation Stall")
        } else if scan.eat("Relocation Stall (") {
            stall("Relocation Stall")
        } else if scan.eat("Out Of Memory (") {
            Some(Self::OutOfMemory("Out Of Memory".to_owned()))
        } else if scan.eat("GC Overhead Limit exceeded too often") {
            Some(Self::OutOfMemory("GC Overhead Limit exceeded too often".to_owned()))
        } else if let Some(cause) = metaspace_failure(message) {
            Some(Self::OutOfMemory(cause))
        } else if scan.eat("Failed to allocate ") && collector == Some(Collector::Shenandoah) {
            scan.until(", ")?;
            Some(Self::FailedAllocation { bytes: scan.size()? })
        } else if scan.eat("Metaspace: ") && collector == Some(Collector::Shenandoah) {
            Change::read_metaspace(scan).map(Self::Metaspace)
        } else if scan.eat("Heap: ") {
            Self::epsilon_heap(scan)
        } else if message.ends_with(b" words") {
            scan.until("Retried waiting for GCLocker too often allocating ")?;
            Some(Self::GcLocker { words: scan.integer() })
        } else {
            Self::pacing(scan)
        }
    }

    /// `1024M reserved, 128M (12.50%) committed, 52M (5.12%) used`
    fn epsilon_heap(mut scan: Scan<'_>) -> Option<Self> {
        let mut size = |word| scan.size().filter(|_| scan.until(word).is_some());
        let (reserved, committed) = (size("reserved, ")?, size("committed, ")?);
        Some(Self::EpsilonHeap { reserved, committed, used: size("used")? })
    }

    /// `     12 of   118 ms ( 10.2%): main`. Rows in angle brackets sum up the threads.
    fn pacing(mut scan: Scan<'_>) -> Option<Self> {
        scan.spaces();
        let waited = scan.decimal()?.of(Nanos::MILLISECOND)?;
        scan.expect(" of ")?;
        scan.until(" ms (")?;
        scan.until("%): ")?;
        (waited > Nanos::ZERO && *scan.0.first()? != b'<').then_some(Self::Pacing(waited))
    }

    pub fn record(self, entry: &Entry<'_>, jvm: &mut Jvm) {
        let source = entry.source;
        match self {
            Self::Stall(kind, duration) => stall(kind, duration, source, jvm),
            Self::Pacing(duration) => {
                let text = "Shenandoah logs pacing as one sum for each thread and cycle, so each \
                            sum is placed at the end of its cycle.";
                jvm.run.note(Topic::Pauses, text);
                stall("Pacing", duration, source, jvm);
            }
            Self::OutOfMemory(cause) => announce(OUT_OF_MEMORY, Some(cause), None, source, jvm),
            Self::GcLocker { words } => {
                let bytes = words.and_then(|words| words.checked_mul(WORD_BYTES));
                let cause = "Retried waiting for GCLocker too often".to_owned();
                announce("GCLocker", Some(cause), bytes, source, jvm);
            }
            Self::FailedAllocation { bytes } => {
                announce("Failed to allocate", None, Some(bytes), source, jvm);
            }
            Self::EpsilonHeap { reserved, committed, used } => {
                jvm.infer(Collector::Epsilon);
                jvm.run.metadata.max_heap_bytes.get_or_insert(reserved as u64);
                let mut event = jvm.instant(Class::new("Sample", Scope::None), source);
                event.measures.extend([(Measure::AFTER, used), (Measure::CAPACITY, committed)]);
                jvm.run.push(TrackId::Heap, &event);
            }
            Self::Metaspace(change) => {
                let mut event = jvm.instant(Class::new("Sample", Scope::None), source);
                change.add_to(&mut event, Space::Metaspace);
                jvm.run.push(TrackId::Heap, &event);
            }
        }
    }
}

fn stall(kind: &str, duration: Nanos, source: Source, jvm: &mut Jvm) {
    let class = jvm.run.classes.intern(Class::new(kind, Scope::None));
    let event = jvm.ending_now(duration, class, source);
    jvm.run.push(TrackId::Stalls, &event);
}

fn announce(kind: &str, cause: Option<String>, bytes: Option<i64>, source: Source, jvm: &mut Jvm) {
    let mut event = jvm.instant(Class { cause, ..Class::new(kind, Scope::None) }, source);
    event.set(Measure::Requested, bytes);
    jvm.run.push(TrackId::Notices, &event);
}
