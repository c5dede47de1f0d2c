//! Rules about collections that something other than ordinary allocation starts.

use super::advice::Advice;
use super::answer::{cannot_tell, clear, fired, share, size, time, warning_if};
use super::context::{RuleContext, Tally};
use super::trend::{Line, Shape};
use super::{floors, recording, sizing};
use crate::analysis::{cycles, heap};
use crate::base::{Interval, Nanos, units};
use crate::model::{Collector, EventFlags, Measure, Space, TrackId};
use crate::report::findings::{Finding, Severity};

const BULKY_SHARE_OF_CYCLES: f64 = 0.3;
const BULKY_FEWEST_CYCLES: u64 = 5;
const HUMONGOUS_SHARE_OF_HEAP: f64 = 0.2;
/// Large applications load classes for this long.
const CLASS_LOADING: Nanos = Nanos::from_secs(5 * 60);
const LATE_METADATA_COLLECTIONS: usize = 3;

pub(super) fn humongous(cx: &RuleContext<'_>) -> Option<Finding> {
    const OUTSIDE: &str = "Memory outside the heap";
    let started = |wanted: EventFlags| cx.tally(TrackId::Pauses, wanted);
    let (bulky, cycles) = match cx.collector {
        Collector::G1 => (
            started(EventFlags::BULKY | EventFlags::STARTS_MARKING),
            cx.count(TrackId::Pauses, EventFlags::STARTS_MARKING),
        ),
        Collector::V8 => (started(EventFlags::BULKY), cx.count(TrackId::Pauses, EventFlags::OLD)),
        Collector::SpiderMonkey => bulky_first_slices(cx),
        Collector::DotNet => (
            all_collections(cx, EventFlags::BULKY),
            all_collections(cx, EventFlags::OLD).map_or(0, |all| all.count),
        ),
        Collector::Android => (
            all_collections(cx, EventFlags::BULKY),
            all_collections(cx, EventFlags::empty()).map_or(0, |all| all.count),
        ),
        _ => return None,
    };
    let bulky = bulky.filter(|it| {
        it.count >= BULKY_FEWEST_CYCLES && it.count as f64 >= BULKY_SHARE_OF_CYCLES * cycles as f64
    });
    if cx.collector == Collector::G1 {
        return Some(humongous_objects(cx, bulky, cycles));
    }
    if cx.collector == Collector::DotNet {
        return Some(large_object_heap(cx, bulky, cycles).titled("Large objects"));
    }
    let Some(bulky) = bulky else {
        return Some(clear("Memory outside the heap starts few collections.").titled(OUTSIDE));
    };
    let message = format!(
        "Buffers and other memory that the heap sizes leave out started {}.",
        bulky.counted("collection")
    );
    let next_step = match cx.collector {
        Collector::Android => "Decode bitmaps smaller, and reuse them and large arrays.",
        _ => {
            "Reuse large buffers in place of allocating new ones. A pool keeps their memory in use."
        }
    };
    Some(cx.citing(fired(Severity::Note, message, next_step), &bulky).titled(OUTSIDE))
}

/// Those in pauses and those beside the program, counted together.
fn all_collections(cx: &RuleContext<'_>, reason: EventFlags) -> Option<Tally> {
    let is_one = |flags: EventFlags| {
        flags.contains(reason) && flags.intersects(EventFlags::OLD | EventFlags::YOUNG)
    };
    let tallies = [TrackId::Heap, TrackId::Pauses].map(|track| cx.tally_where(track, &is_one));
    let count = tallies.iter().flatten().map(|tally| tally.count).sum();
    Some(Tally { count, ..tallies.into_iter().flatten().max_by_key(|tally| tally.count)? })
}

fn large_object_heap(cx: &RuleContext<'_>, started: Option<Tally>, all: u64) -> Finding {
    let Some(started) = started else { return clear("Large objects start few collections.") };
    let message = format!(
        "Objects of 85,000 bytes or more started {} of {} of generation 2.",
        units::count(started.count),
        units::counted(all.max(started.count), "collection")
    );
    let next_step = "Rent large arrays from ArrayPool, or raise DOTNET_GCLOHThreshold (in hexadecimal), so that they are copied like others.";
    let is_long = started.track == TrackId::Pauses && started.longest > cx.goal;
    cx.citing(fired(warning_if(is_long), message, next_step), &started)
}

/// The slices that start a cycle for memory outside the heap, and the number of all cycles. Later
/// slices repeat the reason.
fn bulky_first_slices(cx: &RuleContext<'_>) -> (Option<Tally>, u64) {
    let firsts = cycles::selected(cx.view).filter_map(|cycle| cycle.pauses.first().copied());
    let firsts: Vec<_> = firsts.collect();
    let bulky =
        firsts.iter().filter(|&&row| cx.flags(TrackId::Pauses, row).contains(EventFlags::BULKY));
    let tallies = bulky.map(|&row| Tally::one(TrackId::Pauses, row, cx.pauses().duration(row)));
    (tallies.reduce(Tally::join), firsts.len() as u64)
}

fn humongous_objects(cx: &RuleContext<'_>, started: Option<Tally>, cycles: u64) -> Finding {
    let severity = warning_if(cx.count(TrackId::Pauses, EventFlags::FALLBACK) > 0);
    if let Some(started) = started {
        let message = format!(
            "Objects of half a region or more started {} of {}.",
            units::count(started.count),
            units::counted(cycles, "marking cycle")
        );
        return cx.citing(fired(severity, message, larger_regions(cx)), &started);
    }
    // Those that the next pause reclaims are harmless, so only what it leaves counts.
    let held = heap::greatest(cx.view, &[Measure::After(Space::Humongous)]).unwrap_or(0);
    let Some(max) = cx
        .run
        .metadata
        .max_heap_bytes
        .filter(|&max| share(held, max as i64) >= HUMONGOUS_SHARE_OF_HEAP)
    else {
        return match cx.names_causes() {
            true => clear("Humongous objects start few marking cycles."),
            false => {
                cannot_tell("The log does not say what starts its cycles.", recording::CAUSE_FLAGS)
            }
        };
    };
    let message = format!(
        "Objects of half a region or more held {} after a collection, {} of the heap.",
        size(held),
        units::percent(share(held, max as i64))
    );
    let rows = cx.view.rows(TrackId::Pauses);
    let mut sizes =
        rows.clone().zip(cx.pauses().column(Measure::After(Space::Humongous)).values(rows));
    let finding =
        fired(severity, message, larger_regions(cx)).number("humongous_bytes", held as f64);
    sizes
        .find(|&(_, bytes)| bytes == Some(held))
        .into_iter()
        .fold(finding, |it, (row, _)| it.at(cx.run, TrackId::Pauses, row))
}

/// Regions of over twice the objects' size, where this JDK and this heap allow them.
fn larger_regions(cx: &RuleContext<'_>) -> Advice {
    const MIB: i64 = 1 << 20;
    const FEWEST_REGIONS: i64 = 16;
    let metadata = &cx.run.metadata;
    let committed = cx.figures.heap.heap.as_ref().and_then(|heap| heap.peak_committed_bytes);
    let heap = metadata.max_heap_bytes.map(|max| max as i64).or(committed).unwrap_or(0);
    // Unless told, G1 aims at 2,048 regions.
    let usual = ((heap / 2048).clamp(MIB, 32 * MIB) as u64).next_power_of_two() as i64;
    let region = metadata
        .size_option(&["Heap Region Size", "G1HeapRegionSize"])
        .filter(|&it| it > 0)
        .unwrap_or(usual);
    let object = region.saturating_mul(regions_per_object(cx, region).unwrap_or(2));
    let wanted = (object.clamp(1, 1 << 40) as u64 * 2).next_power_of_two() as i64;
    let most = if metadata.release() >= Some(18) { 512 * MIB } else { 32 * MIB };
    match wanted <= most.min(heap / FEWEST_REGIONS) {
        true => Advice::with(
            "Split the large arrays, or make the regions over twice their size with {}. Larger regions make G1's choices coarser.",
            [format!("-XX:G1HeapRegionSize={}m", wanted / MIB)],
        ),
        false => "Split the large arrays, or reuse them. This JDK or this heap allows no region of twice their size.".into(),
    }
}

/// The greatest factor of most of the numbers of humongous regions that were added between pauses.
fn regions_per_object(cx: &RuleContext<'_>, region_bytes: i64) -> Option<i64> {
    let added = |row: usize| {
        let last = cx.pauses().get(row.checked_sub(1)?, Measure::After(Space::Humongous))?;
        Some((cx.pauses().get(row, Measure::Before(Space::Humongous))? - last) / region_bytes)
    };
    let counts: Vec<_> = cx
        .view
        .rows(TrackId::Pauses)
        .rev()
        .take(1000)
        .filter_map(added)
        .filter(|&it| it > 0)
        .collect();
    let most = *counts.iter().max()?;
    let is_common = |factor: &i64| {
        10 * counts.iter().filter(|&count| count % factor == 0).count() >= 8 * counts.len()
    };
    (1..=most.min(1024)).rev().find(is_common)
}

/// Whether the event stands for one collection that ran for `reason`.
fn is_collection_for(flags: EventFlags, reason: EventFlags) -> bool {
    flags.contains(reason)
        && (flags.contains(EventFlags::OLD) || flags.contains(EventFlags::STARTS_MARKING))
}

/// By the pauses that hold or start them, or else by their concurrent cycles.
fn collections_for(cx: &RuleContext<'_>, reason: EventFlags) -> Option<Tally> {
    let is_one = |flags| is_collection_for(flags, reason);
    cx.tally_where(TrackId::Pauses, &is_one).or_else(|| cx.tally_where(TrackId::Heap, &is_one))
}

pub(super) fn explicit_gc(cx: &RuleContext<'_>) -> Option<Finding> {
    let young = || cx.tally(TrackId::Pauses, EventFlags::EXPLICIT | EventFlags::YOUNG);
    let asked = match cx.collector {
        // A program can ask for any generation.
        Collector::DotNet => all_collections(cx, EventFlags::EXPLICIT),
        _ => collections_for(cx, EventFlags::EXPLICIT).or_else(young),
    };
    let Some(asked) = asked else {
        let names_causes =
            cx.names_causes() && cx.count(TrackId::Pauses, EventFlags::UNEXPLAINED) == 0;
        return Some(match names_causes {
            true => clear("Nothing asked for a collection."),
            false => cannot_tell(
                "The log does not say why its full collections ran.",
                recording::CAUSE_FLAGS,
            ),
        });
    };
    let cause = cx.cause(asked.track, asked.longest_row).unwrap_or_default();
    let mut message = format!("{} ran on request ({cause})", asked.counted("collection"));
    let period = cx
        .length_of(&asked)
        .filter(|_| asked.count > 2)
        .map(|length| Nanos(length.0 / (asked.count - 1) as i64));
    if let Some(period) = period {
        message += &format!(", one every {} on average", time(period));
    }
    let stops = asked.track == TrackId::Pauses;
    message += &if stops {
        format!(", stopping the program for {}.", asked.lengths())
    } else {
        ".".to_owned()
    };
    let severity =
        warning_if(stops && asked.longest > cx.goal && cx.collector != Collector::Android);
    let advice = avoiding_requests(cx, (asked.track, asked.longest_row), period);
    Some(cx.citing(fired(severity, message, advice), &asked))
}

pub(super) fn avoiding_requests(
    cx: &RuleContext<'_>,
    (track, row): (TrackId, usize),
    period: Option<Nanos>,
) -> Advice {
    let is_hourly = period.is_some_and(|period| (3500.0..3700.0).contains(&period.secs()));
    let is_call = cx.flags(track, row).contains(EventFlags::CALLED);
    // With the flag, the call starts a concurrent cycle in place of a full collection.
    let stops_fully = track == TrackId::Pauses
        && cx.flags(track, row).contains(EventFlags::OLD)
        && !cx.run.metadata.is_on(&["ExplicitGCInvokesConcurrent"]);
    Advice::from(match cx.collector {
        jvm if jvm.is_jvm() && !is_call => {
            "Find the tool that asks for heap dumps, histograms or collections, and run it when a pause does no harm."
        }
        jvm if jvm.is_jvm() && is_hourly => {
            let text = "An hourly call is usually RMI's: make it daily with {}. Remote objects are then freed later.";
            let flag = |side| format!("-Dsun.rmi.dgc.{side}.gcInterval=86400000");
            return Advice::with(text, ["server", "client"].map(flag));
        }
        Collector::G1 | Collector::Cms if stops_fully => {
            let text = "Find the caller of System.gc(), or add {}, so that it starts a concurrent cycle. That frees less than a full collection.";
            return Advice::with(text, ["-XX:+ExplicitGCInvokesConcurrent"]);
        }
        jvm if jvm.is_jvm() => {
            "Find the caller of System.gc(). Disabling the call instead can keep direct buffers from being freed."
        }
        Collector::Go => {
            "Find the caller of runtime.GC or debug.FreeOSMemory. Without it, memory returns to the system later."
        }
        Collector::DotNet => {
            "Find the caller of GC.Collect. Tools that take a dump ask for a collection too."
        }
        Collector::Android => {
            "Remove any call of System.gc(). The system and dumpsys meminfo ask for collections too."
        }
        _ => "Find the code that asks for a collection. Without it, memory is freed later.",
    })
}

pub(super) fn metaspace(cx: &RuleContext<'_>) -> Option<Finding> {
    const LOADERS: &str = "Look for class loaders or generated classes that pile up: jcmd PID VM.classloader_stats lists them.";
    if !cx.collector.is_hotspot() {
        return None;
    }
    if let Some(last) = cx.tally(TrackId::Pauses, EventFlags::METADATA | EventFlags::LAST_RESORT) {
        let message = format!(
            "Class metadata reached its limit, and {} ran as a last resort.",
            last.counted("collection")
        );
        return Some(cx.citing(fired(Severity::Error, message, LOADERS), &last));
    }
    let settled = cx
        .warm_up_end()
        .zip(cx.run.clock.span)
        .map(|(end, span)| end.max(span.start + CLASS_LOADING));
    if let Some(line) = growing_metaspace(cx, settled) {
        let [from, to] = [line.start_bytes, line.end_bytes()].map(units::bytes);
        let message = format!(
            "Class metadata grew from {from} to {to} in {}, long after start-up.",
            time(line.length())
        );
        let finding = fired(Severity::Warning, message, LOADERS)
            .number("bytes_per_hour", line.bytes_per_hour);
        return Some(finding.during(Some(Interval { start: line.start, end: line.end })));
    }
    let Some(started) = collections_for(cx, EventFlags::METADATA) else {
        return Some(code_cache(cx).unwrap_or_else(|| match cx.names_causes() {
            true => clear("Class metadata started no collection."),
            false => cannot_tell(
                "The log does not say what starts its collections.",
                recording::CAUSE_FLAGS,
            ),
        }));
    };
    let stops_fully = started.track == TrackId::Pauses
        && cx.flags(started.track, started.longest_row).contains(EventFlags::OLD);
    let (severity, when) = match late_metadata_collections(cx, &started, settled) {
        true => (warning_if(stops_fully), "even after start-up"),
        false if stops_fully => (Severity::Note, "while classes were loading"),
        false => {
            return Some(clear(
                "Class metadata started only a few concurrent cycles, as it does at start-up.",
            ));
        }
    };
    let message = format!("Class metadata started {}, {when}.", started.counted("collection"));
    let needed = heap::greatest(cx.view, &[Measure::After(Space::Metaspace)]);
    let doubled_mib = |option| {
        let bytes = needed.max(cx.run.metadata.size_option(&[option])).unwrap_or(64 << 20);
        sizing::rounded(bytes.saturating_mul(2)) >> 20
    };
    let flags = match cx.flags(started.track, started.longest_row).contains(EventFlags::PERMANENT) {
        true => {
            let mib = doubled_mib("MaxPermSize");
            vec![format!("-XX:PermSize={mib}m"), format!("-XX:MaxPermSize={mib}m")]
        }
        false => vec![format!("-XX:MetaspaceSize={}m", doubled_mib("MetaspaceSize"))],
    };
    let text = "Let the classes load first, with {}. Dead classes are then unloaded later.";
    Some(cx.citing(fired(severity, message, Advice::with(text, flags)), &started))
}

/// Concurrent cycles for the code cache are routine.
fn code_cache(cx: &RuleContext<'_>) -> Option<Finding> {
    let full = cx.tally(TrackId::Pauses, EventFlags::CODE_CACHE | EventFlags::OLD)?;
    let message = format!("A filling code cache started {}.", full.counted("full collection"));
    let finding = fired(warning_if(full.longest > cx.goal), message, larger_code_cache(cx));
    Some(cx.citing(finding, &full).titled("Code cache"))
}

pub(super) fn larger_code_cache(cx: &RuleContext<'_>) -> Advice {
    const DEFAULT_MIB: i64 = 240;
    const MOST_MIB: i64 = 2048;
    let set = cx.run.metadata.size_option(&["ReservedCodeCacheSize"]).map(|bytes| bytes >> 20);
    let mib = set.unwrap_or(DEFAULT_MIB).saturating_mul(2).max(DEFAULT_MIB);
    if mib > MOST_MIB {
        return "Generate less code: the code cache cannot be twice as large.".into();
    }
    let unless = if set.is_some() { "" } else { ", twice the default" };
    Advice::with(
        &format!("Enlarge the code cache with {{}}{unless}. A larger heap would not help."),
        [format!("-XX:ReservedCodeCacheSize={mib}m")],
    )
}

fn growing_metaspace(cx: &RuleContext<'_>, settled: Option<Nanos>) -> Option<Line> {
    heap::TRACKS.into_iter().find_map(|id| {
        let mut points = floors::minima(cx, id, Measure::After(Space::Metaspace));
        points.retain(|point| Some(point.at) >= settled);
        // Classes are unloaded only by old collections.
        let unloads = |line: &Line| {
            cx.floors().lowest.iter().filter(|it| it.point.at >= line.start).count() >= 2
        };
        Line::through(&points).filter(|line| {
            line.length() >= CLASS_LOADING
                && unloads(line)
                && line.shape(&points, 0) == Shape::Rising
        })
    })
}

fn late_metadata_collections(
    cx: &RuleContext<'_>,
    started: &Tally,
    settled: Option<Nanos>,
) -> bool {
    let is_late =
        |&row: &usize| cx.run.track(started.track).start(row).is_some_and(|at| Some(at) >= settled);
    let late = (started.first_row..=started.last_row).rev().take_while(is_late);
    late.filter(|&row| is_collection_for(cx.flags(started.track, row), EventFlags::METADATA))
        .nth(LATE_METADATA_COLLECTIONS - 1)
        .is_some()
}
