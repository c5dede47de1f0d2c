//! Writes `chakra-memory`, with whole numbers where ChakraCore prints their low 32 bits, and `-`
//! for a counter that the trace does not have.

use crate::analysis::View;
use crate::base::order::Order;
use crate::model::arenas::{Arena, Arenas, Counter, Counters, PageAllocator, Recycler};
use crate::render::terminal::plain;
use foldhash::HashSet;
use std::cmp::Reverse;
use std::fmt::{self, Write};

const WIDTH: usize = 104;
const PAGE_TABLE_WIDTH: usize = 114;

const PAGE_HEADINGS: [&str; 2] = [
    "        Current     |    Alloc Seg    |     Free Seg    |    Request |   Released | Decommitted | Recommitted",
    "   Bytes       Peak |    #      Bytes |    #      Bytes |      Bytes |      Bytes |      Bytes |      Bytes",
];
/// ChakraCore's own, in its order. Others follow them.
const PAGE_KINDS: [&str; 6] = ["Thread", "Diag", "CustomHeap", "BGJIT", "GCThread", "Recycler"];

const ARENA_HEADING: &str =
    "#Alloc AllocByte  ReqBytes AlignByte #Reuse ReuseByte  #Free FreeBytes Reset | Count";
const COUNTER_WIDTHS: [usize; Counter::ALL.len()] = [7, 9, 9, 9, 6, 9, 6, 9, 5];

pub(super) fn write(runs: &[View<'_>]) -> Result<String, &'static str> {
    let mut threads: Vec<_> = runs.iter().filter_map(Thread::of).collect();
    if threads.is_empty() {
        return Err("arenas");
    }
    threads.order_by_key(|thread| Reverse(thread.arenas.older_threads));
    let mut out = String::new();
    write_report(&mut out, &threads).expect("a string takes any text");
    Ok(out)
}

struct Thread<'a> {
    arenas: &'a Arenas,
    live: Option<Vec<Arena>>,
}

impl<'a> Thread<'a> {
    fn of(view: &View<'a>) -> Option<Self> {
        let arenas = view.run.arenas.as_ref()?;
        let live = arenas.live_within(|time| view.holds(time)).map(|live| live.into_owned());
        (live.is_some() || arenas.all.is_some()).then_some(Self { arenas, live })
    }
}

/// Reports of one id read back as one run, so a run with no id of its own gets an unused one.
fn distinct_ids(threads: &[Thread<'_>]) -> Vec<u64> {
    let taken: HashSet<_> = threads.iter().filter_map(|thread| thread.arenas.thread).collect();
    let mut unused = (0..).filter(|id| !taken.contains(id));
    let mut seen = HashSet::default();
    let own_ids = threads.iter().map(|thread| thread.arenas.thread.filter(|&id| seen.insert(id)));
    own_ids.filter_map(|own| own.or_else(|| unused.next())).collect()
}

fn write_report(out: &mut String, threads: &[Thread<'_>]) -> fmt::Result {
    writeln!(out, "{}\nMemory Profile (All threads)", "=".repeat(WIDTH))?;
    let banner = "-=".repeat(59);
    for (Thread { arenas, live }, id) in threads.iter().zip(distinct_ids(threads)) {
        writeln!(out, "{banner}\nAllocation for thread 0x{id:08X}\n{banner}")?;
        write_pages(out, &arenas.page_allocators)?;
        if let Some(recycler) = arenas.recycler.filter(|recycler| recycler.request_count > 0) {
            write_recycler(out, recycler)?;
        }
        for (which, list) in [("all", &arenas.all), ("live", live)] {
            list.iter().try_for_each(|list| write_summary(out, which, list))?;
        }
    }
    Ok(())
}

fn write_rule(out: &mut String, width: usize) -> fmt::Result {
    writeln!(out, "{:-<width$}", "")
}

fn write_pages(out: &mut String, allocators: &[PageAllocator]) -> fmt::Result {
    let mut rows: Vec<_> =
        allocators.iter().filter(|pages| pages.allocated_segment_count > 0).collect();
    if rows.is_empty() {
        return Ok(());
    }
    rows.order_by_key(|pages| PAGE_KINDS.iter().take_while(|&&kind| kind != pages.name).count());
    PAGE_HEADINGS.iter().try_for_each(|heading| writeln!(out, "{:10}: {heading}", ""))?;
    write_rule(out, PAGE_TABLE_WIDTH)?;
    for pages in rows {
        writeln!(
            out,
            "{:10}:{:9} {:10} | {:4} {:10} | {:4} {:10} | {:10} | {:10} | {:10} | {:10}",
            plain(&pages.name),
            pages.current_bytes,
            pages.peak_bytes,
            pages.allocated_segment_count,
            pages.allocated_segment_bytes,
            pages.released_segment_count,
            pages.released_segment_bytes,
            pages.requested_bytes,
            pages.released_bytes,
            pages.decommitted_bytes,
            pages.recommitted_bytes,
        )?;
    }
    write_rule(out, PAGE_TABLE_WIDTH)
}

fn write_recycler(out: &mut String, recycler: Recycler) -> fmt::Result {
    let Recycler { request_count, request_bytes, alignment_bytes } = recycler;
    let sum = request_bytes.saturating_add(alignment_bytes);
    writeln!(out, "Recycler  : #Alloc AllocBytes   ReqBytes  AlignByte")?;
    write_rule(out, WIDTH)?;
    writeln!(out, "{:10}:{request_count:7} {sum:10} {request_bytes:10} {alignment_bytes:10}", "")?;
    write_rule(out, WIDTH)
}

fn write_summary(out: &mut String, which: &str, arenas: &[Arena]) -> fmt::Result {
    writeln!(out, "Arena usage summary ({which})")?;
    let mut arenas: Vec<_> = arenas.iter().collect();
    arenas.order_by(|a, b| a.name.encode_utf16().cmp(b.name.encode_utf16()));
    if !arenas.is_empty() {
        write_table(out, "Arena Size", &arenas, |it| counted(&it.total, Some(it.count)))?;
        write_table(out, "Arena Max", &arenas, |it| counted(&it.max, it.live_count))?;
        write_table(out, "Arena Average", &arenas, |it| cells(&it.average()))?;
    }
    write_rule(out, WIDTH)
}

fn write_table(
    out: &mut String,
    title: &str,
    arenas: &[&Arena],
    figures: fn(&Arena) -> String,
) -> fmt::Result {
    write_rule(out, WIDTH)?;
    writeln!(out, "{title:20}: {ARENA_HEADING}")?;
    write_rule(out, WIDTH)?;
    arenas.iter().try_for_each(|arena| writeln!(out, "{:20}{}", plain(&arena.name), figures(arena)))
}

fn counted(counters: &Counters, count: Option<u64>) -> String {
    format!("{} |{}", cells(counters), cell(count, 5))
}

fn cells(counters: &Counters) -> String {
    let columns = Counter::ALL.iter().zip(COUNTER_WIDTHS);
    columns.map(|(counter, width)| cell(counters.get(counter).copied(), width)).collect()
}

fn cell(value: Option<u64>, width: usize) -> String {
    format!(" {:>width$}", value.map_or("-".to_owned(), |value| value.to_string()))
}
