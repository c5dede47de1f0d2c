//! Rules about allocators, arenas and memory outside the collected heap.

use super::answer::{cannot_tell, clear, fired, share, size, times, warning_if};
use super::context::RuleContext;
use crate::analysis::{Selection, View};
use crate::base::{Interval, Nanos, units};
use crate::model::allocations::StackId;
use crate::model::arenas::{ArenaSnapshot, Counter, Gauge};
use crate::model::{Collector, EventFlags, Measure, Run, Runtime, TagRole};
use crate::report::arenas::ranking::Statistic;
use crate::report::arenas::{ArenaReport, ArenaSection};
use crate::report::findings::{Finding, Severity};
use crate::report::free_lists::PoolReport;
use crate::report::native::TagGrowth;

const MIB: i64 = 1 << 20;
const FEWEST_SNAPSHOTS: usize = 3;
const TAG_GROWTH_BYTES: i64 = 16 * MIB;
const TAG_GROWTH_SHARE: f64 = 0.1;
const GLIBC_FREE_SHARE: f64 = 0.3;
const JEMALLOC_RESIDENT_RATIO: f64 = 1.5;
const RETAINED_BYTES: i64 = 64 * MIB;
const LARGEST_HOLE_SHARE: f64 = 0.1;
const ARENA_WASTE_SHARE: f64 = 0.3;
const ARENA_SHARE_OF_ALL: f64 = 0.05;
const SMALL_ARENA_BYTES: i64 = 64 << 10;

/// Sizes here are unsigned and unchecked, and the rules subtract them.
fn signed(bytes: u64) -> i64 {
    bytes.min(i64::MAX as u64 / 4) as i64
}

fn instant(ms: Option<f64>) -> Option<Interval> {
    ms.map(Nanos::from_millis_f64).map(|at| Interval { start: at, end: at })
}

pub(super) fn write_after_free(cx: &RuleContext<'_>) -> Option<Finding> {
    let profile = cx.run.allocations.as_ref()?;
    let Some(count) = profile.write_after_free_count else {
        let needs = match cx.run.runtime {
            Runtime::Mmgc => "A debug build, which poisons freed blocks",
            Runtime::Custom => "write events",
            _ => return None,
        };
        return Some(cannot_tell("The trace does not show that writes were checked.", needs));
    };
    let selected: Vec<_> =
        profile.writes_after_free.iter().filter(|it| cx.view.holds(it.at)).collect();
    let Some(first) = selected.first() else {
        return Some(clear("No freed block was written to."));
    };
    let count = match cx.view.range {
        Some(_) => selected.iter().fold(0, |sum: u64, write| sum.saturating_add(write.count)),
        None => count,
    };
    let name = |stack: StackId| {
        let mut frames = profile.stacks.frames(stack);
        frames.find(|frame| !frame.is_allocator).map_or("an unknown caller", |it| &it.name)
    };
    let message = format!(
        "Freed memory was written to {}, first at {}, which {} allocated and {} freed.",
        times(count),
        first.address,
        name(first.allocated_by),
        name(first.freed_by)
    );
    let finding = fired(
        Severity::Error,
        message,
        "Find the pointer that outlives that free: both stacks are listed with the allocations.",
    );
    let line = Some(first.source.line).filter(|&line| line > 0);
    Some(
        Finding { line, ..finding }
            .number("count", count as f64)
            .during(instant(first.at.map(Nanos::millis))),
    )
}

pub(super) fn native_growth(cx: &RuleContext<'_>) -> Option<Finding> {
    let section = &cx.figures.native;
    let whole: Vec<_> = section.native.iter().filter(|snapshot| !snapshot.partial).collect();
    if whole.len() < FEWEST_SNAPSHOTS {
        let needs = match cx.collector.is_jvm() {
            true => "jcmd PID VM.native_memory summary, three or more times",
            false => "Three or more snapshots",
        };
        return (!cx.run.native.is_empty())
            .then(|| cannot_tell("Fewer than three snapshots show no trend.", needs));
    }
    let (first, last) = (whole[0], whole[whole.len() - 1]);
    let late = whole[(whole.len() - 1) * 2 / 3];
    let committed = [first, late, last].map(|snapshot| {
        let sizes = snapshot.tags.iter().map(|tag| (&tag.name, signed(tag.size.committed_bytes)));
        sizes.collect::<foldhash::HashMap<_, _>>()
    });
    let tags = cx.run.native.iter().flat_map(|snapshot| &snapshot.tags);
    let roles: foldhash::HashMap<_, _> = tags.map(|tag| (&tag.name, tag.role)).collect();
    // The heap is judged by its floors.
    let judged = section
        .native_growth
        .iter()
        .filter(|tag| !matches!(roles[&tag.name], TagRole::Heap | TagRole::Transient));
    let large = judged.take_while(|tag| tag.growth_bytes >= TAG_GROWTH_BYTES);
    let late_share = |tag: &&TagGrowth| {
        let [from, by, to] = committed.each_ref().map(|sizes| *sizes.get(&tag.name).unwrap_or(&0));
        ((to - from) as f64 >= TAG_GROWTH_SHARE * from as f64).then(|| share(to - by, to - from))
    };
    // Neither warm-up that has ended, nor one jump at the end.
    let Some(tag) =
        large.clone().find(|tag| late_share(tag).is_some_and(|it| (0.1..0.9).contains(&it)))
    else {
        return Some(match large.clone().find(|tag| late_share(tag) >= Some(0.9)) {
            Some(tag) => cannot_tell(
                format!(
                    "{} grew by {} only at the end: a burst, or the start of a leak.",
                    tag.name,
                    size(tag.growth_bytes)
                ),
                "More snapshots, later",
            ),
            None => clear("No tag outside the heap keeps growing."),
        });
    };
    let [from, to] = [tag.first_bytes, tag.last_bytes].map(|bytes| size(signed(bytes)));
    let message = format!(
        "{} grew from {from} to {to} committed over {} snapshots, and is still growing.",
        tag.name,
        whole.len()
    );
    let next_step = match roles[&tag.name] {
        _ if !cx.collector.is_jvm() => "See which call sites of that tag grew.",
        TagRole::Threads => {
            "Count the threads in two thread dumps (jcmd PID Thread.print): each has a stack."
        }
        TagRole::DirectBuffers => {
            "Look for direct buffers that stay reachable. -XX:MaxDirectMemorySize caps them, by failing the allocation."
        }
        TagRole::Classes => "Look for class loaders or generated classes that pile up.",
        TagRole::Code => "Compiled code grows during warm-up: take more snapshots later.",
        _ => {
            "Find the call sites with -XX:NativeMemoryTracking=detail, which slows the JVM by 5 to 10%."
        }
    };
    // Both follow something else: warm-up, and the size of the heap.
    let severity = warning_if(!matches!(roles[&tag.name], TagRole::Code | TagRole::Collector));
    let finding =
        fired(severity, message, next_step).number("growth_bytes", tag.growth_bytes as f64);
    Some(finding.during(instant(first.at_ms)).during(instant(last.at_ms)))
}

/// What the allocator holds beyond the live blocks, all that it holds, and whether that is too much.
fn retention(snapshot: &ArenaSnapshot) -> Option<(i64, i64, bool)> {
    let gauge = |gauge| snapshot.totals.get(&gauge).copied().map(signed);
    let (unused, held, is_high) = match gauge(Gauge::Free).zip(gauge(Gauge::System)) {
        Some((free, system)) => (free, system, share(free, system) > GLIBC_FREE_SHARE),
        None => {
            let (resident, live) = (gauge(Gauge::Resident)?, gauge(Gauge::Allocated)?);
            (
                (resident - live).max(0),
                resident,
                resident as f64 > JEMALLOC_RESIDENT_RATIO * live as f64,
            )
        }
    };
    Some((unused, held, is_high && unused >= RETAINED_BYTES))
}

pub(super) fn malloc_retention(cx: &RuleContext<'_>) -> Option<Finding> {
    let snapshots = &cx.run.arenas.as_ref()?.snapshots;
    let latest = snapshots.iter().rev().filter(|snapshot| cx.view.holds(snapshot.time));
    let last = latest.clone().next()?;
    let (unused, held, is_high) = retention(last)?;
    let message = format!("{} of the {} that malloc holds is not in use", size(unused), size(held));
    if !is_high {
        return Some(clear(message + "."));
    }
    let lasts = latest
        .take_while(|it| retention(it).is_some_and(|it| it.2))
        .nth(FEWEST_SNAPSHOTS - 1)
        .is_some();
    let message = message
        + if lasts {
            ", as in the snapshots before."
        } else {
            ". That may be the remains of one burst."
        };
    let next_step = match last.totals.contains_key(&Gauge::System) {
        true => {
            "Set MALLOC_ARENA_MAX=2, for more lock contention, or call malloc_trim. Pages that are trimmed already still count as free here."
        }
        false => {
            "Return pages sooner, even when idle, with MALLOC_CONF=background_thread:true,dirty_decay_ms:1000 (before jemalloc 5, a higher lg_dirty_mult), for more page faults."
        }
    };
    let finding = fired(warning_if(lasts), message, next_step)
        .number("unused_bytes", unused as f64)
        .number("held_bytes", held as f64);
    Some(finding.during(instant(last.time.map(Nanos::millis))))
}

/// The largest request that an OpenJ9 log in the same trace could not serve.
fn failed_request_bytes(cx: &RuleContext<'_>) -> Option<i64> {
    let logs = cx
        .runs
        .iter()
        .filter(|run| run.runtime == Runtime::OpenJ9 && run.runtime == cx.run.runtime);
    let failed = logs.flat_map(|run| {
        let rows = (0..run.pauses().len()).filter(|&row| {
            run.classes[run.pauses().class(row)].flags.contains(EventFlags::FAILED_REQUEST)
        });
        rows.filter_map(|row| run.pauses().get(row, Measure::Requested))
    });
    failed.max()
}

pub(super) fn fragmented_free_list(cx: &RuleContext<'_>) -> Option<Finding> {
    // malloc asks the system for more when no hole fits.
    if !cx.figures.arenas.allocator.is_empty() {
        return None;
    }
    let snapshots = &cx.figures.free_lists.free_lists;
    // Before a collection, only scraps are left in any heap.
    let snapshot = snapshots.iter().rfind(|it| it.ends_collection).or(snapshots.last())?;
    let pools = snapshot.pools.iter().filter(|pool| !pool.largest_is_lower_bound);
    let sized = pools.filter_map(|pool| {
        Some((pool, signed(pool.largest_bytes?), signed(pool.least_free_bytes())))
    });
    let broken = sized
        .clone()
        .filter(|&(_, largest, free)| free >= MIB && share(largest, free) < LARGEST_HOLE_SHARE);
    let Some((pool, largest, free)) = broken.max_by_key(|&(_, _, free)| free) else {
        // A hole may be up to twice the least size of its bucket.
        let may_be_broken = |(pool, largest, free): (&PoolReport, i64, i64)| {
            pool.free_bytes.is_none()
                && 2 * free >= MIB
                && share(largest, 2 * free - largest) < LARGEST_HOLE_SHARE
        };
        return Some(match sized.clone().next().is_none() || sized.clone().any(may_be_broken) {
            true => cannot_tell(
                "The holes are only counted by size, which leaves it open.",
                "The exact size of the free space and of the largest hole",
            ),
            false => clear("No pool has much free memory in small holes only."),
        });
    };
    let failed = failed_request_bytes(cx).filter(|&bytes| largest < bytes && bytes <= free);
    let message = format!(
        "{} has {}{} free in {}, and the largest is {}. {}",
        pool.name,
        if pool.free_bytes.is_some() { "" } else { "at least " },
        size(free),
        units::counted(pool.holes, "hole"),
        size(largest),
        failed.map_or("No failed request is on record.".to_owned(), |bytes| format!(
            "A request for {} failed.",
            size(bytes)
        ))
    );
    let next_step = match cx.collector {
        Collector::OpenJ9 { .. } => {
            "If large allocations fail, split them, or add -Xcompactgc, which lengthens every global collection."
        }
        _ => {
            "If large allocations fail, split them, or compact the pool at the cost of a longer pause."
        }
    };
    let finding = fired(warning_if(failed.is_some()), message, next_step)
        .number("largest_bytes", largest as f64)
        .number("free_bytes", free as f64);
    Some(finding.during(instant(snapshot.time_ms)))
}

/// What an arena took, and how much of it is wasted.
fn waste(arena: &ArenaReport) -> Option<(i64, i64)> {
    let allocated = *arena.total.get(&Counter::AllocatedBytes)?;
    Some((signed(allocated), signed(Statistic::Total.waste_bytes(arena)?)))
}

/// The name of the arena that wastes most, of those that waste too much, with both its sizes.
type Wasteful = Option<(String, (i64, i64))>;

/// Absent when the counters are not known.
fn most_wasteful(section: &ArenaSection) -> Option<Wasteful> {
    let lists = section.arenas.as_ref()?;
    let arenas = lists.all.as_ref().or(lists.live.as_ref())?;
    let measured = arenas.iter().filter_map(|arena| Some((&arena.name, waste(arena)?)));
    let all_bytes =
        measured.clone().map(|(_, (allocated, _))| allocated).reduce(i64::saturating_add)?;
    let wasteful = measured.filter(|&(_, (allocated, wasted))| {
        allocated >= SMALL_ARENA_BYTES
            && share(allocated, all_bytes) >= ARENA_SHARE_OF_ALL
            && share(wasted, allocated) > ARENA_WASTE_SHARE
    });
    Some(wasteful.max_by_key(|&(_, (_, wasted))| wasted).map(|(name, sizes)| (name.clone(), sizes)))
}

/// The threads that follow a run in its file. The run that opens first speaks for them all.
fn later_threads<'a>(cx: &RuleContext<'a>) -> &'a [Run] {
    let is_thread = |run: &Run| {
        let is_beside = run.origin.file == cx.run.origin.file && run.format == cx.run.format;
        is_beside && run.process.thread.is_some() && run.arenas.is_some()
    };
    let Some(own) = cx.runs.element_offset(cx.run) else { return &[] };
    let lists_arenas = |run: &Run| {
        run.arenas.iter().flat_map(|it| [&it.all, &it.live]).flatten().any(|it| !it.is_empty())
    };
    if is_thread(cx.run)
        && cx.runs[..own].iter().rev().take_while(|it| is_thread(it)).any(lists_arenas)
    {
        return &[];
    }
    let later = &cx.runs[own + 1..];
    &later[..later.iter().take_while(|it| is_thread(it)).count()]
}

pub(super) fn arena_waste(cx: &RuleContext<'_>) -> Option<Finding> {
    let of_thread =
        |run| (run, most_wasteful(&ArenaSection::of(&View::new(run, &Selection::default()))));
    let all = std::iter::once((cx.run, most_wasteful(&cx.figures.arenas)))
        .chain(later_threads(cx).iter().map(of_thread));
    let measured = all.filter_map(|(run, found)| Some((run, found?)));
    let (run, worst) =
        measured.max_by_key(|(_, found)| found.as_ref().map(|(_, sizes)| sizes.1))?;
    let Some((name, (allocated, wasted))) = worst else {
        return Some(clear("No large arena is mostly padding or freed blocks."));
    };
    let thread = run.process.thread.as_ref().map(|(kind, id)| format!(" in {} {id}", kind.word()));
    let message = format!(
        "{} of the {} that {name}{} took is padding, or freed and never reused.",
        size(wasted),
        size(allocated),
        thread.unwrap_or_default()
    );
    let next_step = "Reset that arena sooner, or fit its size classes to the requests. A reset needs all its objects to be dead.";
    Some(
        fired(Severity::Note, message, next_step)
            .number("wasted_bytes", wasted as f64)
            .number("allocated_bytes", allocated as f64),
    )
}
