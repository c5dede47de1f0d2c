//! What the runtimes' words mean to the rules. Each class is read once.

use super::collector::Collector;
use crate::model::cycle::Cycle;
use crate::model::{Class, Scope};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Sign {
    Any,
    Young,
    Mixed,
    /// It ends a collection of the whole heap.
    Old,
    /// The program or a tool asked for it.
    Explicit,
    /// A timer, idleness or shutdown started it, and no shortage.
    Idle,
    Shutdown,
    /// An `Old` collection that a shortage of heap started.
    Needed,
    /// The program stopped for work that the collector meant to spread out.
    Fallback,
    /// A full collection for which the log gives no cause.
    Unexplained,
    EvacuationFailure,
    /// Shenandoah finished a cycle in a pause.
    Degenerated,
    /// G1 begins to mark.
    StartsMarking,
    /// G1's Cleanup.
    EndsMarking,
    Remark,
    /// Started by a humongous object, or by memory outside the heap.
    Bulky,
    Metadata,
    /// The last try before an allocation fails.
    LastResort,
    /// The system said that it is short of memory.
    Pressure,
    /// SpiderMonkey's record of old-to-young pointers was full before its nursery was.
    StoreBufferFull,
    OutOfMemory,
    /// OpenJ9's warning before it gives up.
    ExcessiveGc,
    /// A wait for memory that the collector did not plan.
    HardStall,
    FailedRequest,
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Signs(u32);

const EXPLICIT_CAUSES: [&str; 11] = [
    "system",
    "heap dump",
    "heap inspection",
    "jvmtienv",
    "diagnostic command",
    "whitebox",
    "explicit",
    "rasdump",
    "testing",
    "low memory notification",
    "forced",
];
const IDLE_CAUSES: [&str; 8] = [
    "periodic",
    "proactive",
    "timer",
    "warmup",
    "idle",
    "time since",
    "inactive",
    "memory reducer",
];
const SHUTDOWN_CAUSES: [&str; 2] = ["shutdown", "destroy_runtime"];
const BULKY_CAUSES: [&str; 3] = ["humongous", "external memory", "too_much_malloc"];
const METADATA_CAUSES: [&str; 3] = ["metadata", "permanent generation", "last ditch collection"];
const LAST_RESORTS: [&str; 4] =
    ["last resort", "last_ditch", "last ditch collection", "clear soft references"];
/// OpenJ9's `copy-failed (nursery)` is none: what does not fit in the survivor space is tenured.
const EVACUATION_FAILURES: [&str; 7] = [
    "to-space",
    "evacuation failure",
    "copy-failed (tenure",
    "aborted collection",
    "aborted scavenge",
    "previous scavenge aborted",
    "operation aborted",
];
const CMS_FAILURES: [&str; 2] = ["concurrent mode failure", "promotion failed"];
const SPIDERMONKEY_LIMITS: [&str; 4] =
    ["bytestrigger", "bytes trigger", "allocation trigger", "incrementallimit"];

/// A class's words in lower case.
struct Words {
    cause: String,
    remarks: String,
}

fn mentions(text: &str, words: &[&str]) -> bool {
    words.iter().any(|word| text.contains(word))
}

impl Signs {
    pub fn of(class: &Class, collector: Collector, policy: Option<&str>) -> Self {
        let words = Words {
            cause: class.cause.as_deref().unwrap_or_default().to_ascii_lowercase(),
            remarks: class.remarks.join("\n").to_ascii_lowercase(),
        };
        let (cause, remarks, kind) = (words.cause.as_str(), words.remarks.as_str(), &*class.kind);
        let is_old = matches!(class.scope, Scope::Full | Scope::Major);
        let is_explicit = EXPLICIT_CAUSES.iter().any(|start| cause.starts_with(start))
            || matches!(cause, "api" | "debug_gc" | "abort_gc");
        let is_shutdown = mentions(cause, &SHUTDOWN_CAUSES);
        let is_idle = is_shutdown || mentions(cause, &IDLE_CAUSES);
        let is_metadata = mentions(cause, &METADATA_CAUSES);
        let is_for_space =
            !is_explicit && !is_idle && !is_metadata && cause != "native out of memory";
        let is_only_pinned = remarks.contains("pinned") && !remarks.contains("allocation");
        // Profiles cut these names short, so only their start tells them from `FULL_GC_TIMER`.
        let is_store_buffer_full = class.scope == Scope::Young
            && cause.starts_with("full_")
            && !cause.starts_with("full_gc");
        let found = [
            (Sign::Any, true),
            (Sign::Young, class.scope == Scope::Young),
            (Sign::Mixed, class.scope == Scope::Mixed),
            (Sign::Old, is_old),
            (Sign::Explicit, is_explicit),
            (Sign::Idle, is_idle),
            (Sign::Shutdown, is_shutdown),
            (Sign::Needed, is_old && is_for_space),
            (Sign::Fallback, is_for_space && is_fallback(class, &words, collector, policy)),
            (Sign::Unexplained, kind == "Full" && cause.is_empty() && remarks.is_empty()),
            (Sign::EvacuationFailure, mentions(remarks, &EVACUATION_FAILURES) && !is_only_pinned),
            (Sign::Degenerated, kind.starts_with("Degenerated") && !is_explicit),
            (
                Sign::StartsMarking,
                mentions(remarks, &["concurrent start", "initial-mark"])
                    || (kind == "Initial Mark" && class.scope == Scope::Young),
            ),
            (Sign::EndsMarking, kind == "Cleanup"),
            (Sign::Remark, matches!(kind, "Remark" | "Final Mark")),
            (Sign::Bulky, mentions(cause, &BULKY_CAUSES)),
            (Sign::Metadata, is_metadata),
            (Sign::LastResort, mentions(cause, &LAST_RESORTS)),
            (Sign::Pressure, cause == "mem_pressure"),
            (Sign::StoreBufferFull, is_store_buffer_full),
            (Sign::OutOfMemory, kind == "Out of memory"),
            (Sign::ExcessiveGc, kind == "Excessive GC"),
            (Sign::HardStall, kind == "Allocation Stall"),
            (Sign::FailedRequest, remarks.contains("allocation unsatisfied")),
        ];
        Self(found.iter().fold(0, |bits, &(sign, holds)| bits | u32::from(holds) << sign as u32))
    }

    #[inline]
    pub fn has(self, sign: Sign) -> bool {
        self.0 >> sign as u32 & 1 == 1
    }
}

fn is_fallback(class: &Class, words: &Words, collector: Collector, policy: Option<&str>) -> bool {
    let is_full = class.scope == Scope::Full;
    match collector {
        Collector::G1 | Collector::Cms => {
            mentions(&words.remarks, &CMS_FAILURES) || (is_full && !words.cause.is_empty())
        }
        Collector::Shenandoah => class.kind == "Full" || words.remarks.contains("upgrade to full"),
        Collector::OpenJ9 => is_full && policy == Some("balanced"),
        Collector::V8 => is_full && words.cause == "allocation failure",
        Collector::SpiderMonkey | Collector::Custom => {
            mentions(&words.remarks, &SPIDERMONKEY_LIMITS)
                || class.remarks.iter().any(|remark| remark.starts_with(Cycle::RESET))
        }
        _ => false,
    }
}
