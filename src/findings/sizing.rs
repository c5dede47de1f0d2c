//! How large the heap and the container should be, from the live set.

use super::answer::size;
use super::context::RuleContext;
use super::leak;
use crate::model::Collector;
use crate::report::findings::{Finding, Sizing};

const MIB: i64 = 1 << 20;
const LEAST_HEAP_BYTES: i64 = 32 * MIB;

/// How many times the live set, and how many seconds of allocation beside it, a collector needs.
fn room(cx: &RuleContext<'_>) -> Option<(i64, i64)> {
    Some(match cx.collector {
        Collector::Epsilon
        | Collector::SpiderMonkey
        | Collector::DotNet
        | Collector::Android
        | Collector::Custom => return None,
        // They collect while the program goes on allocating.
        Collector::Zgc | Collector::Shenandoah => (4, 2),
        Collector::V8 => (2, 0),
        Collector::Go => (3, 0),
        _ => (3, 1),
    })
}

/// Up to a multiple of 16 MiB, and of a sixteenth of its power of two.
pub(super) fn rounded(bytes: i64) -> i64 {
    let step = (1i64 << bytes.max(1).ilog2() >> 4).max(16 * MIB);
    (bytes.clamp(LEAST_HEAP_BYTES, 1 << 50) + step - 1) / step * step
}

/// The heap for a steady live set, and why.
fn by_live_set(cx: &RuleContext<'_>, live: i64) -> Option<(i64, String)> {
    let (times, seconds) = room(cx)?;
    let rate = cx.figures.heap.heap.as_ref().and_then(|heap| heap.allocation_bytes_per_s);
    let allocated = (rate.unwrap_or(0.0) as i64).saturating_mul(seconds);
    Some(match allocated > live.saturating_mul(times - 1) {
        true => (
            rounded(live.saturating_add(allocated)),
            format!("room for {seconds} s of allocation beside it"),
        ),
        false if live < LEAST_HEAP_BYTES / (times + 1) => {
            (LEAST_HEAP_BYTES, "the least that is advised".to_owned())
        }
        false => (rounded(live.saturating_mul(times)), format!("about {times} times that")),
    })
}

pub(super) fn steady_heap_bytes(cx: &RuleContext<'_>) -> Option<i64> {
    Some(by_live_set(cx, leak::steady_live_bytes(cx)?)?.0)
}

/// For a heap that proved too small.
pub(super) fn larger_heap_bytes(cx: &RuleContext<'_>) -> Option<i64> {
    room(cx)?;
    let heap = cx.figures.heap.heap.as_ref()?;
    let max = cx.run.metadata.max_heap_bytes.map(|max| max as i64);
    let present = max.or(heap.peak_committed_bytes).unwrap_or(heap.peak_used_bytes);
    Some(rounded(present.saturating_mul(2)).max(steady_heap_bytes(cx).unwrap_or(0)))
}

pub(super) fn heap_flags(cx: &RuleContext<'_>, bytes: i64) -> Vec<String> {
    let mib = bytes / MIB;
    match cx.collector {
        Collector::V8 => vec![format!("--max-old-space-size={mib}")],
        Collector::Go => vec![format!("GOMEMLIMIT={mib}MiB")],
        _ => vec![format!("-Xms{mib}m"), format!("-Xmx{mib}m")],
    }
}

/// The larger heap that some finding asks for.
pub(super) fn advised_heap_bytes(cx: &RuleContext<'_>, findings: &[Finding]) -> Option<i64> {
    larger_heap_bytes(cx).filter(|_| findings.iter().any(|finding| finding.enlarges_heap))
}

/// The memory limit for a heap, and what the rest of it is for.
pub(super) fn limit_for(collector: Collector, heap_bytes: i64) -> (i64, &'static str) {
    let (outside, what) = match collector {
        Collector::Go => (heap_bytes / 10 + 16 * MIB, "what Go does not count"),
        Collector::V8 => (heap_bytes / 10 + 256 * MIB, "the young generation, code and Buffers"),
        _ => (heap_bytes / 4 + 192 * MIB, "classes, code, threads and the collector"),
    };
    (rounded(heap_bytes.saturating_add(outside)), what)
}

/// Absent where the live set is unknown or growing. It never undercuts a finding's advice.
pub(super) fn of(cx: &RuleContext<'_>, findings: &[Finding]) -> Option<Sizing> {
    let live_bytes = leak::steady_live_bytes(cx)?;
    let needed = by_live_set(cx, live_bytes)?;
    let (heap_bytes, why) = match advised_heap_bytes(cx, findings).filter(|&it| it > needed.0) {
        Some(bytes) => (bytes, "twice the present one, which was short".to_owned()),
        None => needed,
    };
    let (limit_bytes, what) = limit_for(cx.collector, heap_bytes);
    let since =
        if cx.collector == Collector::Go { " GOMEMLIMIT needs Go 1.19 or later." } else { "" };
    let message = format!(
        "{} {} is live. Give it a heap of {} ({why}) and a container of {}, which leaves an estimated {} for {what}.{since}",
        if cx.floors().include_garbage { "At most" } else { "About" },
        size(live_bytes),
        size(heap_bytes),
        size(limit_bytes),
        size(limit_bytes - heap_bytes),
    );
    Some(Sizing {
        live_bytes,
        heap_bytes,
        limit_bytes,
        flags: heap_flags(cx, heap_bytes).join(" "),
        message,
    })
}
