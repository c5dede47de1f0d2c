//! Next steps that several rules share, in the flags of the runtime at hand and with values from
//! the trace. Each option is decided in one place, so that no two steps pull against each other.

use super::answer::share;
use super::context::RuleContext;
use super::{external_memory, leak, memory, sizing, suspects};
use crate::analysis::heap;
use crate::model::{Collector, EventFlags, Measure, Space, TrackId};

pub(super) struct Advice {
    pub text: String,
    pub flags: Vec<String>,
    pub enlarges_heap: bool,
}

impl From<&str> for Advice {
    fn from(text: &str) -> Self {
        Self { text: text.to_owned(), flags: Vec::new(), enlarges_heap: false }
    }
}

impl Advice {
    /// `{}` in the text stands for the flags.
    pub fn with(text: &str, flags: impl IntoIterator<Item = impl Into<String>>) -> Self {
        let flags: Vec<String> = flags.into_iter().map(Into::into).collect();
        Self { text: text.replace("{}", &flags.join(" ")), flags, enlarges_heap: false }
    }

    fn enlarging(cx: &RuleContext<'_>, text: &str, flags: Vec<String>) -> Self {
        let may_lower_maximum = cx.collector.is_jvm()
            && cx.run.metadata.max_heap_bytes.is_none()
            && !has_reached_limit(cx);
        let caution = if may_lower_maximum { " If your -Xmx is larger, keep it." } else { "" };
        Self { enlarges_heap: true, ..Self::with(&format!("{text}{caution}"), flags) }
    }
}

pub(super) fn compare_dumps(cx: &RuleContext<'_>) -> &'static str {
    match cx.collector {
        _ if suspects::names_leak(cx) => {
            "See why the objects of the leak's suspect stay reachable, and let go of them or bound their number."
        }
        Collector::OpenJ9 { .. } => {
            "Compare two heap dumps taken some time apart (-Xdump:heap:events=user, then kill -3 PID). Each stops the program while it is written."
        }
        jvm if jvm.is_jvm() => {
            "To name the code, run jcmd PID JFR.start settings=profile, later jcmd PID JFR.dump name=1 filename=leak.jfr path-to-gc-roots=true, and open that file. Or compare two heap dumps (jmap -dump:live,file=heap.hprof PID). A dump of either kind stops the program."
        }
        Collector::V8 => {
            "To name the code, run with --heap-prof and open the profile with this log. Or compare two heap snapshots in the Memory panel of DevTools; each stops the program and may double its memory."
        }
        Collector::Go => {
            "To name the code, take two heap profiles some time apart (/debug/pprof/heap?gc=1), and open them together. They cost next to nothing."
        }
        Collector::SpiderMonkey => {
            "Compare two snapshots taken some time apart, in Firefox's Memory tool. Each stops the page."
        }
        Collector::DotNet => {
            "Compare two dumps taken some time apart (dotnet-gcdump collect -p PID). Each costs a full collection."
        }
        Collector::Android => {
            "Take a heap dump (adb shell am dumpheap), or add LeakCanary to a debug build. android:largeHeap only puts it off."
        }
        _ => "Compare what is live at two moments some time apart.",
    }
}

/// For a heap that is too small. More of it only delays a leak.
pub(super) fn more_heap(cx: &RuleContext<'_>) -> Advice {
    if leak::is_growing(cx) {
        return compare_dumps(cx).into();
    }
    match (cx.collector, sizing::larger_heap_bytes(cx)) {
        (Collector::Go, Some(bytes)) => {
            let text = format!(
                "Collect less often with {{}}, and raise any GOMEMLIMIT to {}MiB. Both cost memory.",
                bytes >> 20
            );
            Advice::enlarging(cx, &text, vec![format!("GOGC={}", higher_gogc(cx))])
        }
        (Collector::V8, Some(bytes)) if !has_reached_limit(cx) => {
            higher_v8_limit(cx, sizing::steady_heap_bytes(cx).unwrap_or(bytes))
        }
        (_, Some(bytes)) => Advice::enlarging(
            cx,
            "Enlarge the heap with {}, which costs that much memory, or hold less data.",
            sizing::heap_flags(cx, bytes),
        ),
        (Collector::DotNet, _) => {
            "Hold less data, or raise the memory limit. In a container the heap may take 75% of it, unless GCHeapHardLimit says otherwise.".into()
        }
        (Collector::Android, _) => {
            "Allocate less in each frame, and hold less data. Android Studio's profiler records allocations.".into()
        }
        _ => "Hold less data, or allow a larger heap at the cost of that memory.".into(),
    }
}

fn has_reached_limit(cx: &RuleContext<'_>) -> bool {
    leak::ends_full(cx) || memory::futile_collections(cx).is_some()
}

/// The log does not give the limit, which is by default some GiB, so the flag may well lower it.
fn higher_v8_limit(cx: &RuleContext<'_>, bytes: i64) -> Advice {
    let mut text = format!(
        "Hold less data. If you have limited the heap to less, allow --max-old-space-size={}.",
        bytes >> 20
    );
    if external_memory::hint(cx).is_some() {
        text +=
            " Otherwise watch process.memoryUsage().external, since Buffers start collections too.";
    }
    text.as_str().into()
}

/// Twice what the last cycle's goal shows to be in effect, and at least twice the default.
fn higher_gogc(cx: &RuleContext<'_>) -> i64 {
    let present = || {
        let last = cx.view.rows(TrackId::Heap).last()?;
        let live = cx.cycles().get(last.checked_sub(1)?, Measure::AFTER)?;
        // The goal is never under 4 MiB, and sizes are rounded to whole ones.
        (live >= 8 << 20).then_some(share(cx.cycles().get(last, Measure::Goal)?, live) - 1.0)
    };
    200 * (present().unwrap_or(1.0).round() as i64).clamp(1, 100)
}

/// For a heap that is full, where a leak has not been ruled out.
pub(super) fn full_heap(cx: &RuleContext<'_>) -> Advice {
    match cx.growth().is_some_and(|growth| growth.is_steady()) {
        true => more_heap(cx),
        false => compare_dumps(cx).into(),
    }
}

/// For a concurrent collector that lost the race against the program.
pub(super) fn more_headroom(cx: &RuleContext<'_>) -> Advice {
    match cx.collector {
        Collector::Cms
            if !leak::is_growing(cx)
                && cx.run.metadata.option(&["CMSInitiatingOccupancyFraction"]).is_none() =>
        {
            let flags =
                ["-XX:CMSInitiatingOccupancyFraction=60", "-XX:+UseCMSInitiatingOccupancyOnly"];
            Advice::with("Start marking earlier with {}, which costs CPU.", flags)
        }
        Collector::SpiderMonkey => {
            "Allocate less in bursts, so that the slices can keep up.".into()
        }
        _ => more_heap(cx),
    }
}

/// The share of young collections that a full store buffer started, if that is most of them.
pub(super) fn store_buffer_share(cx: &RuleContext<'_>) -> Option<f64> {
    let [full, young] = [EventFlags::STORE_BUFFER_FULL, EventFlags::YOUNG]
        .map(|flag| cx.count(TrackId::Pauses, flag) as i64);
    Some(share(full, young)).filter(|&share| share > 0.5)
}

/// Which way the young generation should change. Every rule goes by this one answer.
enum YoungSpace {
    Larger,
    Smaller,
    /// Its pauses are both long and frequent.
    Neither,
}

fn young_space(cx: &RuleContext<'_>) -> YoungSpace {
    let is_ordinary = |row| {
        let flags = cx.flags(TrackId::Pauses, row);
        flags.intersects(EventFlags::YOUNG | EventFlags::MIXED)
            && !flags.contains(EventFlags::EXPLICIT)
    };
    let Some(long) = cx.pauses_over(cx.pauses().durations(), cx.goal, &is_ordinary) else {
        return YoungSpace::Larger;
    };
    let young = cx.tally(TrackId::Pauses, EventFlags::YOUNG).zip(cx.view.running_time());
    match young.filter(|(young, running)| share(young.total.0, running.0) > 0.05) {
        Some((young, _)) if 10 * long.count > young.count => YoungSpace::Neither,
        Some(_) => YoungSpace::Larger,
        None => YoungSpace::Smaller,
    }
}

/// What the program allocates between two young collections, at most, in MiB.
fn young_mib(cx: &RuleContext<'_>) -> Option<i64> {
    let young = cx.tally(TrackId::Pauses, EventFlags::YOUNG)?;
    let allocated = cx.figures.heap.heap.as_ref().and_then(|heap| heap.allocated_bytes);
    let stated = heap::greatest(cx.view, &[Measure::Capacity(Space::Young)]);
    Some((stated.or(allocated.map(|bytes| bytes / young.count as i64))? >> 20).max(1))
}

/// Speaks against both sizes only where no other step advises one.
fn allocate_less(wanted: YoungSpace) -> Advice {
    match wanted {
        YoungSpace::Neither => {
            "Allocate less, or keep fewer new objects alive. A smaller young generation would be collected more often, and a larger one for longer.".into()
        }
        _ => "Allocate less, or keep fewer new objects alive.".into(),
    }
}

pub(super) fn larger_young_space(cx: &RuleContext<'_>) -> Advice {
    match cx.collector {
        _ if store_buffer_share(cx).is_some() => {
            "Store fewer new objects in long-lived objects and arrays. A larger nursery would not help.".into()
        }
        Collector::Zgc | Collector::Shenandoah | Collector::Go => more_heap(cx),
        _ if let wanted @ (YoungSpace::Smaller | YoungSpace::Neither) = young_space(cx) => {
            allocate_less(wanted)
        }
        jvm if jvm.is_jvm() => {
            let heap = sizing::larger_heap_bytes(cx).filter(|_| !leak::is_growing(cx));
            let Some(bytes) = heap else { return more_heap(cx) };
            let text = "Enlarge the heap, and the young generation with it: {}, without any -Xmn. That costs memory, and each pause may be longer.";
            Advice::enlarging(cx, text, sizing::heap_flags(cx, bytes))
        }
        Collector::V8 => {
            let mib = (4 * young_mib(cx).unwrap_or(16) as u64).next_power_of_two().max(16);
            let flags = ["min", "max"].map(|end| format!("--{end}-semi-space-size={mib}"));
            Advice::with("Enlarge the young generation with {}. It takes three times that many MiB.", flags)
        }
        Collector::DotNet => {
            let mib = (4 * young_mib(cx).unwrap_or(16) as u64).next_power_of_two().min(1 << 20);
            let text = format!("Allocate less, or give generation 0 {mib} MiB with {{}}, which costs that memory.");
            Advice::with(&text, [format!("DOTNET_GCgen0size={:X}", mib << 20)])
        }
        Collector::Android => more_heap(cx),
        _ => "Allocate less, or enlarge the nursery at the cost of that memory.".into(),
    }
}

/// For long young pauses.
pub(super) fn smaller_young_space(cx: &RuleContext<'_>) -> Advice {
    let goal_ms = cx.goal.millis().ceil() as i64;
    // Both collectors aim at their target on average, and so exceed it often.
    let target_ms =
        (cx.run.metadata.pause_goal.map_or(goal_ms, |it| goal_ms.min(it.millis() as i64)) / 2)
            .max(1);
    let half = young_mib(cx).map(|mib| mib / 2).filter(|&mib| mib > 0);
    match (cx.collector, half) {
        _ if let wanted @ (YoungSpace::Larger | YoungSpace::Neither) = young_space(cx) => {
            allocate_less(wanted)
        }
        (Collector::G1, _) => Advice::with(
            "Have G1 copy less at a time: {}, without any -Xmn. It then pauses more often.",
            [format!("-XX:MaxGCPauseMillis={target_ms}")],
        ),
        (Collector::OpenJ9 { is_balanced: true }, _) => Advice::with(
            "Have the collector copy less at a time: {}. It then pauses more often.",
            [format!("-Xgc:targetPausetime={target_ms}")],
        ),
        (Collector::V8, Some(mib)) => Advice::with(
            "Survivors take the time: shrink the young generation with {}. Scavenges then run more often.",
            [format!("--max-semi-space-size={mib}")],
        ),
        (jvm, Some(mib)) if jvm.is_jvm() => Advice::with(
            "Survivors take the time: shrink the young generation with {}. It is then collected more often.",
            [format!("-Xmn{mib}m")],
        ),
        _ => "Keep fewer new objects alive: this pause grows with their number.".into(),
    }
}
