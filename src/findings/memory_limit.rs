//! Rules that weigh several runs of one process against its memory limit.

use super::answer::{cannot_tell, clear, error_if, fired};
use crate::analysis::{View, heap};
use crate::base::units;
use crate::findings::advice::Advice;
use crate::findings::footprint::{self, HeapMapping, Inputs, size};
use crate::findings::sizing;
use crate::model::{Collector, Measure, Run, Runtime};
use crate::report::ReportOptions;
use crate::report::findings::{Finding, Severity};
use crate::report::footprint::{Footprint, PartKind};

/// Above this share of the limit, too little is left for what no trace shows.
const MOST_OF_LIMIT: f64 = 0.9;
/// Untracked memory counts when it exceeds both this share of the tracked and this size. A JVM's
/// own mapped libraries take some 20 MiB.
const UNTRACKED_SHARE: f64 = 0.2;
const UNTRACKED_BYTES: u64 = 64 << 20;

const NEEDS_NMT: &str = "-XX:NativeMemoryTracking=summary, jcmd PID VM.native_memory";

/// `larger_heap` is what other findings ask for, which the advice here must not undo.
pub(super) fn findings(
    view: &View<'_>,
    process: Option<&Inputs<'_>>,
    larger_heap: Option<i64>,
    options: &ReportOptions,
) -> Vec<Finding> {
    let (oversubscribed, untracked) = match process {
        Some(inputs) => {
            let (held, heap) = (footprint::of(inputs, options), HeapMapping::of(inputs));
            let against_limit = jvm_against_limit(&held, heap.reserved_bytes, larger_heap);
            (Some(against_limit), Some(untracked(&held, heap)))
        }
        None => without_tracking(view, larger_heap, options),
    };
    let named = |name: &str, title: &str, finding: Option<Finding>| {
        Some(Finding { name: name.to_owned(), title: title.to_owned(), ..finding? })
    };
    let answers = [
        named("oversubscribed", "Too little room under the memory limit", oversubscribed),
        named("untracked-native", "Native memory that the JVM does not track", untracked),
    ];
    answers.into_iter().flatten().collect()
}

fn without_tracking(
    view: &View<'_>,
    larger_heap: Option<i64>,
    options: &ReportOptions,
) -> (Option<Finding>, Option<Finding>) {
    match view.run.runtime {
        Runtime::HotSpot => {
            let unknown =
                || cannot_tell("What the JVM holds outside its heap is unknown.", NEEDS_NMT);
            let oversubscribed =
                heap_against_limit(view.run, larger_heap, options).unwrap_or_else(unknown);
            (Some(oversubscribed), options.resident_bytes.map(|_| unknown()))
        }
        Runtime::OpenJ9 => (heap_against_limit(view.run, larger_heap, options), None),
        Runtime::Go => (goal_against_limit(view, larger_heap, options), None),
        _ => (None, None),
    }
}

fn jvm_against_limit(
    held: &Footprint,
    reserved_heap_bytes: u64,
    larger_heap: Option<i64>,
) -> Finding {
    let Some(limit_bytes) = held.limit_bytes else {
        return cannot_tell("The memory limit is unknown.", "The container's limit");
    };
    let outside_bytes = held.committed_bytes.saturating_sub(held.heap_bytes);
    let with_heap =
        |heap_bytes: u64| Demand { bytes: heap_bytes.saturating_add(outside_bytes), limit_bytes };
    // An unknown maximum lies between the committed and the reserved heap.
    let (which, heap_bytes) = match held.max_heap_bytes {
        Some(bytes) => ("maximum", bytes),
        None if with_heap(held.heap_bytes).is_too_much() => ("committed", held.heap_bytes),
        None if !with_heap(reserved_heap_bytes).is_too_much() => ("reserved", reserved_heap_bytes),
        None => return cannot_tell("The maximum heap is unknown.", super::recording::WHOLE_LOG),
    };
    let subject = format!(
        "The {which} heap of {} and the {} committed outside it come to",
        size(heap_bytes),
        size(outside_bytes)
    );
    let wanted = with_heap(larger_heap.map_or(heap_bytes, |bytes| bytes as u64)).bytes;
    let next_step = raise_limit((wanted as f64 / MOST_OF_LIMIT).ceil() as i64, larger_heap);
    with_heap(heap_bytes)
        .judged(&subject, next_step)
        .number("heap_bytes", heap_bytes as f64)
        .number("outside_bytes", outside_bytes as f64)
}

/// The heap alone can fire the rule, but never clear it.
fn heap_against_limit(
    run: &Run,
    larger_heap: Option<i64>,
    options: &ReportOptions,
) -> Option<Finding> {
    let limit_bytes =
        options.limit_bytes.or(run.metadata.memory_bytes).filter(|&bytes| bytes > 0)?;
    let demand = Demand { bytes: run.metadata.max_heap_bytes?, limit_bytes };
    let heap_bytes = larger_heap.unwrap_or(demand.bytes as i64);
    let next_step =
        raise_limit(sizing::limit_for(run.metadata.collector, heap_bytes).0, larger_heap);
    demand.is_too_much().then(|| demand.judged("The maximum heap alone is", next_step))
}

fn raise_limit(bytes: i64, larger_heap: Option<i64>) -> Advice {
    let rest = match larger_heap {
        Some(_) => ", which has room for the larger heap.",
        None => ". A smaller heap fits too, but only where the live set leaves room for that.",
    };
    format!("Raise the limit to {}{rest}", size(sizing::rounded(bytes) as u64)).as_str().into()
}

fn goal_against_limit(
    view: &View<'_>,
    larger_heap: Option<i64>,
    options: &ReportOptions,
) -> Option<Finding> {
    let limit_bytes = options.limit_bytes?;
    let bytes = heap::greatest(view, &[Measure::Goal])?.try_into().ok()?;
    let next_step = match larger_heap {
        Some(heap) => raise_limit(sizing::limit_for(Collector::Go, heap).0, larger_heap),
        None => Advice::with(
            "Stay under the limit with {} (Go 1.19 and later), which costs more GC CPU near it.",
            [format!(
                "GOMEMLIMIT={}MiB",
                ((limit_bytes as f64 * MOST_OF_LIMIT) as u64 >> 20).max(1)
            )],
        ),
    };
    Some(Demand { bytes, limit_bytes }.judged("The highest heap goal is", next_step))
}

/// What a process may come to hold, and what it is allowed.
struct Demand {
    bytes: u64,
    limit_bytes: u64,
}

impl Demand {
    fn share(&self) -> f64 {
        self.bytes as f64 / self.limit_bytes.max(1) as f64
    }

    fn is_too_much(&self) -> bool {
        self.share() > MOST_OF_LIMIT
    }

    fn judged(&self, subject: &str, next_step: Advice) -> Finding {
        let (total, limit) = (size(self.bytes), size(self.limit_bytes));
        let share = units::percent(self.share());
        let message = format!("{subject} {total}, {share} of the {limit} limit.");
        let finding = match self.is_too_much() {
            true => fired(error_if(self.bytes > self.limit_bytes), message, next_step),
            false => clear(message),
        };
        finding
            .number("total_bytes", self.bytes as f64)
            .number("limit_bytes", self.limit_bytes as f64)
    }
}

fn untracked(held: &Footprint, heap: HeapMapping) -> Finding {
    let Some(resident_bytes) = held.resident_bytes else {
        let needs = "The resident size, such as VmRSS in /proc/PID/status";
        return cannot_tell("The resident size is unknown.", needs);
    };
    let (resident, committed) = (size(resident_bytes), size(held.committed_bytes));
    let message = format!("{resident} is resident, and the JVM accounts for {committed}.");
    let excess_bytes = resident_bytes.saturating_sub(held.committed_bytes);
    let aliased_bytes = if heap.is_threefold { held.heap_bytes.saturating_mul(2) } else { 0 };
    let finding = if !is_much(excess_bytes, held) {
        clear(message)
    } else if !is_much(excess_bytes.saturating_sub(aliased_bytes), held) {
        let message = message + " This ZGC maps its heap three times, which may be all the excess.";
        cannot_tell(message, "The Pss of /proc/PID/smaps_rollup as the resident size")
    } else {
        excess_by_cause(held, message)
    };
    finding
        .number("resident_bytes", resident_bytes as f64)
        .number("committed_bytes", held.committed_bytes as f64)
}

fn is_much(untracked_bytes: u64, held: &Footprint) -> bool {
    untracked_bytes > UNTRACKED_BYTES
        && untracked_bytes as f64 > UNTRACKED_SHARE * held.committed_bytes as f64
}

fn excess_by_cause(held: &Footprint, message: String) -> Finding {
    let Some(free_bytes) = held.bytes_of(PartKind::MallocFree) else {
        let next_step = "Check that the size is the process's own, without page cache. Then open \
                         a malloc_info() dump with these files, to tell free space from libraries.";
        return fired(Severity::Warning, message, next_step);
    };
    let unexplained_bytes = held.bytes_of(PartKind::Unexplained).unwrap_or(0);
    let rest = match unexplained_bytes {
        0 => "which covers the rest".to_owned(),
        bytes => format!("and at least {} is unexplained", size(bytes)),
    };
    let message = format!("{message} malloc holds {} free, {rest}.", size(free_bytes));
    let (severity, next_step) = match is_much(unexplained_bytes, held) {
        true => (
            Severity::Warning,
            "Profile the allocations of native libraries, which NMT does not see, with heaptrack \
             or jemalloc's prof:true. Both slow malloc.",
        ),
        false => (
            Severity::Note,
            "Have malloc keep less: MALLOC_ARENA_MAX=2 for glibc, a shorter dirty_decay_ms for \
             jemalloc. Either slows allocation a little.",
        ),
    };
    fired(severity, message, next_step).number("malloc_free_bytes", free_bytes as f64)
}
