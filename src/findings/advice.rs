//! Next steps that several rules share, in the flags of the runtime at hand.

use super::answer::{cannot_tell, share};
use super::context::{RuleContext, SHORT_RUN};
use crate::base::Nanos;
use crate::model::{Collector, EventFlags, TrackId};
use crate::report::findings::Finding;

/// Only JVMs before JDK 8 leave causes out.
pub(super) const CAUSE_FLAGS: &str = "-XX:+PrintGCCause, from JDK 7u40";

/// Picks between two spellings of a HotSpot flag.
pub(super) fn by_jdk(
    cx: &RuleContext<'_>,
    until_8: &'static str,
    from_9: &'static str,
) -> &'static str {
    if cx.is_before_jdk9() { until_8 } else { from_9 }
}

/// What records phases, generations and CPU times.
pub(super) fn detail_flag(cx: &RuleContext<'_>) -> &'static str {
    match cx.collector {
        jvm if jvm.is_hotspot() => by_jdk(cx, "-XX:+PrintGCDetails", "-Xlog:gc*"),
        Collector::OpenJ9 { .. } => "-Xverbosegclog of a current OpenJ9",
        Collector::V8 => "--trace-gc --trace-gc-nvp",
        Collector::SpiderMonkey => "JS_GC_PROFILE=0 JS_GC_PROFILE_NURSERY=0",
        _ => "A trace with more detail",
    }
}

pub(super) fn needs_clock(cx: &RuleContext<'_>) -> Finding {
    let flag = match cx.collector {
        jvm if jvm.is_hotspot() => {
            by_jdk(cx, "-XX:+PrintGCTimeStamps", "-Xlog:gc*:gc.log:time,uptime")
        }
        Collector::SpiderMonkey => "MOZ_GCTIMER=gc.log",
        _ => "A trace with timestamps",
    };
    cannot_tell("The trace has no timestamps.", flag)
}

pub(super) fn needs_pauses(cx: &RuleContext<'_>) -> Finding {
    cannot_tell("The trace does not list the pauses.", detail_flag(cx))
}

/// The running time, or why a share of it would mean nothing.
pub(super) fn running_time(cx: &RuleContext<'_>) -> Result<Nanos, Box<Finding>> {
    match cx.view.running_time() {
        Some(running) if running >= SHORT_RUN => Ok(running),
        Some(_) => {
            Err(cannot_tell("Under 5 s is too short to judge a rate.", "A longer trace").into())
        }
        None => Err(needs_clock(cx).into()),
    }
}

pub(super) fn compare_dumps(cx: &RuleContext<'_>) -> &'static str {
    match cx.collector {
        Collector::OpenJ9 { .. } => {
            "Compare two heap dumps taken some time apart (-Xdump:heap:events=user, then kill -3 PID). Each stops the program while it is written."
        }
        jvm if jvm.is_jvm() => {
            "Compare two heap dumps taken some time apart (jmap -dump:live,file=heap.hprof PID). Each stops the program for a full collection."
        }
        Collector::V8 => {
            "Compare two heap snapshots taken some time apart, in the Memory panel of DevTools. Each stops the program and may double its memory."
        }
        Collector::Go => {
            "Compare two heap profiles taken some time apart (go tool pprof -base first.pprof second.pprof). They cost next to nothing."
        }
        Collector::SpiderMonkey => {
            "Compare two snapshots taken some time apart, in Firefox's Memory tool. Each stops the page."
        }
        _ => "Compare what is live at two moments some time apart.",
    }
}

pub(super) fn more_heap(cx: &RuleContext<'_>) -> &'static str {
    match cx.collector {
        jvm if jvm.is_jvm() => "Raise -Xmx, which costs that much more memory, or hold less data.",
        Collector::V8 => {
            "Raise --max-old-space-size, which costs that much more memory, or hold less data."
        }
        Collector::Go => "Raise GOGC, or GOMEMLIMIT if you set it. Either costs memory.",
        _ => "Hold less data, or allow a larger heap at the cost of that memory.",
    }
}

/// For a heap that is full: more of it only delays a leak.
pub(super) fn full_heap(cx: &RuleContext<'_>) -> &'static str {
    match cx.growth().is_some_and(|growth| growth.is_steady()) {
        true => more_heap(cx),
        false => compare_dumps(cx),
    }
}

/// For a concurrent collector that lost the race against the program.
pub(super) fn more_headroom(cx: &RuleContext<'_>) -> &'static str {
    match cx.collector {
        // From JDK 9 that threshold only holds until G1 has learnt its own.
        Collector::G1 => by_jdk(
            cx,
            "Give G1 room: raise -Xmx, which costs memory, or start marking earlier with a lower -XX:InitiatingHeapOccupancyPercent, which costs CPU.",
            "Give G1 room: raise -Xmx, which costs memory, or start marking earlier with -XX:-G1UseAdaptiveIHOP and a lower -XX:InitiatingHeapOccupancyPercent, which costs CPU.",
        ),
        Collector::Cms => {
            "Start marking earlier with a lower -XX:CMSInitiatingOccupancyFraction and -XX:+UseCMSInitiatingOccupancyOnly, which costs CPU."
        }
        Collector::Zgc | Collector::Shenandoah => {
            "Give the collector room: raise -Xmx, which costs memory, or -XX:ConcGCThreads, which takes CPU from the program."
        }
        Collector::SpiderMonkey => "Allocate less in bursts, so that the slices can keep up.",
        _ => more_heap(cx),
    }
}

/// The share of young collections that a full store buffer started, if that is most of them.
pub(super) fn store_buffer_share(cx: &RuleContext<'_>) -> Option<f64> {
    let [full, young] = [EventFlags::STORE_BUFFER_FULL, EventFlags::YOUNG]
        .map(|flag| cx.count(TrackId::Pauses, flag) as i64);
    Some(share(full, young)).filter(|&share| share > 0.5)
}

pub(super) fn larger_young_space(cx: &RuleContext<'_>) -> &'static str {
    match cx.collector {
        _ if store_buffer_share(cx).is_some() => {
            "Store fewer new objects in long-lived objects and arrays. A larger nursery would not help."
        }
        Collector::G1 => {
            "Let G1 grow the young generation: drop any -Xmn, or raise -Xms and -Xmx. That costs memory, and each pause may be longer."
        }
        Collector::Zgc | Collector::Shenandoah => more_heap(cx),
        jvm if jvm.is_jvm() => {
            "Enlarge the young generation with -Xmn. That takes memory from old space unless -Xmx grows too."
        }
        Collector::V8 => {
            "Raise --max-semi-space-size. The young generation takes three times that much memory."
        }
        Collector::Go => more_heap(cx),
        _ => "Allocate less, or enlarge the nursery at the cost of that memory.",
    }
}
