//! How a link spells the model. These names are the format; the model's own may change freely.
//!
//! Types that the JSON report holds too, such as a setting, are stored as the report spells them.

use crate::base::{Interval, Nanos, WallClock};
use crate::model::allocations::{
    Allocations, Category, Earlier, Frame, FrameId, Package, Site, StackId, Stacks, TimedTotals,
    WriteAfterFree,
};
use crate::model::arenas::{Arena, ArenaSnapshot, Arenas, Holding};
use crate::model::cycle::{Cycle, Reported};
use crate::model::free_lists::{FreeListSnapshot, Pool};
use crate::model::native::{CallSite, FileRange, NativeDetail, NativeSnapshot, NativeTag};
use crate::model::suspects::Suspect;
use crate::model::{
    Class, Clock, FileId, Measure, Metadata, PhaseId, Process, Scope, Source, Space, ThreadKind,
};
use serde::de::{Error, IgnoredAny, MapAccess, Visitor};
use serde::ser::SerializeMap;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::{Value, json};

/// Each field with its stored name, and after `;` those that follow from the words. A field that
/// is in neither list does not compile. Readers skip unknown fields, and default missing ones.
macro_rules! objects {
    ($($type:ident { $($field:ident: $name:literal),* $(; $($derived:ident),*)? })*) => {$(
        impl Serialize for $type {
            fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
                let Self { $($field,)* $($($derived: _,)*)? } = self;
                let mut map = out.serialize_map(None)?;
                $(map.serialize_entry($name, $field)?;)*
                map.end()
            }
        }

        impl<'de> Deserialize<'de> for $type {
            fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
                input.deserialize_map(Fields(Self::default()))
            }
        }

        impl<'de> Visitor<'de> for Fields<$type> {
            type Value = $type;

            fn expecting(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                out.write_str("an object")
            }

            fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> Result<$type, A::Error> {
                while let Some(name) = map.next_key()? {
                    match name {
                        $($name => self.0.$field = map.next_value()?,)*
                        _ => drop(map.next_value::<IgnoredAny>()?),
                    }
                }
                Ok(self.0)
            }
        }
    )*};
}

struct Fields<T>(T);

objects! {
    Interval { start: "start", end: "end" }
    WallClock { zero: "zero", utc_offset_minutes: "utc_offset_minutes" }
    Clock { span: "span", tick: "tick", wall: "wall", gaps: "gaps", wall_changes: "wall_changes" }
    Source { file: "file", offset: "offset", line: "line", bytes: "bytes" }
    Class {
        kind: "kind", cause: "cause", remarks: "remarks", scope: "scope", phase: "phase";
        flags, short_kind
    }
    Process {
        source: "source", host: "host", name: "name", tool: "tool", pid: "pid",
        thread_name: "thread_name", thread: "thread", file: "file"
    }
    Metadata {
        collector_name: "collector", version: "version", cpus: "cpus", memory_bytes: "memory_bytes",
        max_heap_bytes: "max_heap_bytes", pause_goal: "pause_goal",
        from_process_start: "from_process_start", settings: "settings";
        collector, newest_release, maps_heap_thrice, has_private_file_names, arena_kind
    }
    Cycle {
        start: "start", reason: "reason", nonincremental: "nonincremental", resets: "resets",
        is_partial: "is_partial", all_zones: "all_zones", zones_collected: "zones_collected",
        zones: "zones", compartments: "compartments", minor_gcs: "minor_gcs",
        chunks_added: "chunks_added", chunks_removed: "chunks_removed", scc_total: "scc_total",
        scc_longest: "scc_longest", heap_before_bytes: "heap_before_bytes",
        heap_after_bytes: "heap_after_bytes", reported: "reported", slice_numbers: "slice_numbers"
    }
    Reported {
        slices: "slices", total: "total", longest: "longest", mmu_20ms: "mmu_20ms",
        mmu_50ms: "mmu_50ms"
    }
    Arenas {
        thread: "thread", older_threads: "older_threads", all: "all", live: "live",
        page_allocators: "page_allocators", recycler: "recycler", usage: "usage", span: "span",
        snapshots: "snapshots", names: "names"
    }
    Arena { name: "name", count: "count", live_count: "live_count", total: "total", max: "max" }
    ArenaSnapshot { time: "time", holdings: "holdings", totals: "totals" }
    Holding {
        name: "name", count: "count", bytes: "bytes", max_bytes: "max_bytes",
        request_count: "request_count"
    }
    FreeListSnapshot {
        time: "time", reason: "reason", pools: "pools"; starts_collection, ends_collection
    }
    Pool {
        name: "name", address: "address", largest_bytes: "largest_bytes",
        largest_is_lower_bound: "largest_is_lower_bound", free_bytes: "free_bytes",
        buckets: "buckets", buckets_are_estimates: "buckets_are_estimates"
    }
    NativeSnapshot {
        at: "at", total: "total", tags: "tags", is_partial: "is_partial", files: "files",
        detail: "detail"
    }
    NativeTag { name: "name", size: "size"; role }
    NativeDetail { stacks: "stacks", tag_names: "tag_names", maps: "maps", sites: "sites" }
    FileRange { start: "start", end: "end", tag: "tag", stack: "stack" }
    CallSite { kind: "kind", tag: "tag", stack: "stack", size: "size", count: "count" }
    Stacks { frames: "frames", links: "links" }
    Frame { name: "name", address: "address", file: "file", line: "line"; is_allocator }
    Allocations {
        figures: "figures", accuracy: "accuracy", stacks: "stacks", sites: "sites",
        sites_are_capped: "sites_are_capped", freeing_stack_count: "freeing_stack_count",
        packages: "packages", sizes: "sizes", live_over_time: "live_over_time",
        write_after_free_count: "write_after_free_count", writes_after_free: "writes_after_free",
        overruns: "overruns", live_floors: "live_floors", timed: "timed", earlier: "earlier",
        peak_resident_bytes: "peak_resident_bytes";
        taken_at
    }
    TimedTotals { step: "step", rows: "rows" }
    Earlier { live_bytes: "live_bytes", by: "by", gone: "gone" }
    Suspect {
        role: "role", frames: "frames", object: "object", holder: "holder", count: "count",
        bytes: "bytes", moments: "moments"
    }
    Site { stack: "stack", allocator_frames: "allocator_frames", tag: "tag", figures: "figures" }
    Package { name: "name", figures: "figures", categories: "categories" }
    Category { name: "name", figures: "figures", sites: "sites" }
    WriteAfterFree {
        allocated_by: "allocated_by", freed_by: "freed_by", count: "count", address: "address",
        block_bytes: "block_bytes", at: "at", source: "source"
    }
}

/// Each type with the plain value that it is stored as, and the way back.
macro_rules! values {
    ($($type:ty: |$own:pat_param| $stored:expr, |$read:ident: $plain:ty| $back:expr;)*) => {$(
        impl Serialize for $type {
            fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
                let $own = *self;
                $stored.serialize(out)
            }
        }

        impl<'de> Deserialize<'de> for $type {
            fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
                let $read = <$plain>::deserialize(input)?;
                Option::from($back).ok_or_else(|| D::Error::custom("an unknown value"))
            }
        }
    )*};
}

values! {
    Nanos: |Nanos(it)| it, |it: i64| Nanos(it);
    FileId: |FileId(it)| it, |it: u32| FileId(it);
    PhaseId: |PhaseId(it)| it, |it: u32| PhaseId(it);
    FrameId: |FrameId(it)| it, |it: u32| FrameId(it);
    StackId: |StackId(it)| it, |it: u32| StackId(it);
    Scope: |it| name_in(&SCOPES, it), |it: &str| named_in(&SCOPES, it);
    ThreadKind: |it| name_in(&THREAD_KINDS, it), |it: &str| named_in(&THREAD_KINDS, it);
}

const SCOPES: [(Scope, &str); 6] = [
    (Scope::None, "none"),
    (Scope::Young, "young"),
    (Scope::Mixed, "mixed"),
    (Scope::Full, "full"),
    (Scope::Step, "step"),
    (Scope::Major, "major"),
];

pub(super) const THREAD_KINDS: [(ThreadKind, &str); 4] = [
    (ThreadKind::Thread, "thread"),
    (ThreadKind::Tid, "tid"),
    (ThreadKind::Isolate, "isolate"),
    (ThreadKind::Runtime, "runtime"),
];

fn name_in<T: PartialEq>(names: &[(T, &'static str)], value: T) -> Option<&'static str> {
    names.iter().find(|known| known.0 == value).map(|known| known.1)
}

pub(super) fn named_in<T: Copy>(names: &[(T, &str)], name: &str) -> Option<T> {
    names.iter().find(|known| known.1 == name).map(|known| known.0)
}

/// `"peak"`, or `{"before": "eden"}`.
pub(super) fn measure(measure: Measure) -> Value {
    let of = |space| match space {
        Space::Heap => "heap",
        Space::Young => "young",
        Space::Eden => "eden",
        Space::Survivor => "survivor",
        Space::Old => "old",
        Space::Humongous => "humongous",
        Space::Metaspace => "metaspace",
    };
    Value::from(match measure {
        Measure::Before(space) => return json!({ "before": of(space) }),
        Measure::After(space) => return json!({ "after": of(space) }),
        Measure::Capacity(space) => return json!({ "capacity": of(space) }),
        Measure::Peak => "peak",
        Measure::Live => "live",
        Measure::Allocated => "allocated",
        Measure::Promoted => "promoted",
        Measure::PromotedShare => "promoted_share",
        Measure::Requested => "requested",
        Measure::Goal => "goal",
        Measure::Stacks => "stacks",
        Measure::UserCpu => "user_cpu",
        Measure::SystemCpu => "system_cpu",
        Measure::RealTime => "real_time",
        Measure::AssistCpu => "assist_cpu",
        Measure::BackgroundCpu => "background_cpu",
        Measure::IdleCpu => "idle_cpu",
        Measure::Workers => "workers",
        Measure::TimeToStop => "time_to_stop",
        Measure::TenuringThreshold => "tenuring_threshold",
        Measure::Budget => "budget",
        Measure::PageFaults => "page_faults",
        Measure::MarkingSteps => "marking_steps",
        Measure::LongestStep => "longest_step",
        Measure::MutatorShare => "mutator_share",
        Measure::Cycle => "cycle",
        Measure::Number => "number",
        Measure::Count => "count",
        Measure::Longest => "longest",
    })
}
