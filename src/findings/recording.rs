//! What to record so that a rule could tell.

use super::answer::cannot_tell;
use super::context::{RuleContext, SHORT_RUN};
use crate::base::Nanos;
use crate::model::Collector;
use crate::report::findings::Finding;

/// Only JVMs before JDK 8 leave causes out.
pub(super) const CAUSE_FLAGS: &str = "-XX:+PrintGCCause, from JDK 7u40";
/// Whole, since a bare `-Xlog:gc*` writes to standard output, and quoted, since shells expand `*`.
pub(super) const WHOLE_LOG: &str = "'-Xlog:gc*,safepoint:file=gc.log:time,uptime,level,tags'";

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
        jvm if jvm.is_hotspot() => by_jdk(cx, "-XX:+PrintGCDetails", WHOLE_LOG),
        Collector::OpenJ9 { .. } => "-Xverbosegclog of a current OpenJ9",
        Collector::V8 => "--trace-gc --trace-gc-nvp",
        Collector::SpiderMonkey => "JS_GC_PROFILE=0 JS_GC_PROFILE_NURSERY=0",
        _ => "A trace with more detail",
    }
}

pub(super) fn needs_clock(cx: &RuleContext<'_>) -> Finding {
    let flag = match cx.collector {
        jvm if jvm.is_hotspot() => by_jdk(cx, "-XX:+PrintGCTimeStamps", WHOLE_LOG),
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

pub(super) fn needs_every_collection() -> Finding {
    cannot_tell("The log has only some of the collections.", "A Perfetto trace")
}
