//! `malloc-info`: what glibc's `malloc_info()` writes (`malloc/malloc.c`).
//!
//! ```text
//! <malloc version="1"><heap nr="0">
//!   <sizes><size from="33" to="33" total="99" count="3"/></sizes>
//!   <total type="rest" count="4" size="134515"/><system type="current" size="135168"/>
//! </heap><total type="mmap" count="0" size="0"/></malloc>
//! ```
//!
//! A file has any number of these, with no root and no times. Chunks in a thread's cache count as
//! in use. A bin gives only its smallest and largest chunk and their sum, so where it spans
//! buckets the others are taken to be of the mean size.

mod heap;

use crate::accumulate::arenas::{Dump, DumpSeries};
use crate::base::scan;
use crate::base::wire::{Decode, Encode};
use crate::import::join::{Folders, Join};
use crate::import::{Format, Importer, Input, importers};
use crate::input::Line;
use crate::input::xml::{Tag, TagKind, XmlTokenizer};
use crate::model::arenas::Gauge;
use crate::model::free_lists::Pool;
use crate::model::{Diagnostics, Run, Runtime, Source, Topic, limits};
use heap::{Heap, number};

pub(crate) const FORMAT: Format = Format {
    id: "malloc-info",
    runtime: Runtime::Native,
    title: "glibc malloc_info()",
    recording: "malloc_info(0, stderr);",
    input: Input::Lines {
        is_document: true,
        markers: &[MALLOC, HEAP],
        detect: |line| {
            scan::contains(line, "<malloc version=\"1\">")
                || line.trim_ascii_start().starts_with(HEAP.as_bytes())
        },
    },
    importers: importers::<MallocInfo>,
};

const MALLOC: &str = "<malloc version=";
const HEAP: &str = "<heap nr=\"";

const ESTIMATED: &str = "Some bins span several buckets, so the histogram is an estimate and can \
    be far off. The other figures do not depend on it.";
const NO_TOP: &str = "This glibc leaves out the free space at each heap's end, so the free bytes \
    and the largest hole are lower bounds.";

#[derive(Clone, Default)]
struct MallocInfo {
    tokenizer: XmlTokenizer,
    reader: Reader,
}

#[derive(Clone, Default)]
struct Reader {
    dumps: Vec<Dump>,
    dump: Option<Dump>,
    heap: Option<Heap>,
}

impl Reader {
    /// Says whether the tag is a part of a snapshot.
    fn tag(&mut self, tag: &Tag<'_>, diag: &mut Diagnostics) -> bool {
        match (tag.kind, tag.name) {
            (TagKind::Open, b"malloc") => {
                self.abandon_dump(diag);
                self.dump = Some(Dump { source: tag.source, ..Dump::default() });
            }
            (TagKind::Close, b"malloc") => self.end_dump(tag.source, diag),
            (TagKind::Open, b"heap") => self.begin_heap(tag, diag),
            (TagKind::Close, b"heap") => self.end_heap(tag.source, diag),
            _ => match (&mut self.heap, &mut self.dump) {
                (Some(heap), _) => {
                    if tag.kind != TagKind::Close && heap.read(tag).is_none() {
                        self.abandon_heap(tag.source, diag);
                    }
                }
                (None, Some(dump)) if tag.name == b"total" && tag.raw("type") == Some(b"mmap") => {
                    dump.totals.extend(number(tag, "size").map(|bytes| (Gauge::Mmap, bytes)));
                }
                (None, dump) => return dump.is_some(),
            },
        }
        true
    }

    fn begin_heap(&mut self, tag: &Tag<'_>, diag: &mut Diagnostics) {
        self.abandon_heap(tag.source, diag);
        let Some(nr) = number(tag, "nr") else { return };
        let dump = self.dump.get_or_insert_with(|| {
            diag.warn(tag.source, "this snapshot has no start, so it may lack heaps");
            Dump { source: tag.source, ..Dump::default() }
        });
        dump.is_partial |= nr != dump.arenas.len() as u64;
        if dump.arenas.len() >= limits::NAMES_PER_RUN {
            return diag.refuse(tag.source, "it has too many heaps");
        }
        self.heap = Some(Heap::new(nr));
    }

    fn end_heap(&mut self, source: Source, diag: &mut Diagnostics) {
        let (Some(heap), Some(dump)) = (self.heap.take(), &mut self.dump) else { return };
        match heap.pool() {
            Some(pool) => dump.pools.push(pool),
            None => {
                diag.warn(source, "a heap's bins do not add up to its totals, and were left out")
            }
        }
        dump.arenas.push((heap.name, heap.holding));
    }

    fn abandon_heap(&mut self, source: Source, diag: &mut Diagnostics) {
        if let (Some(_), Some(dump)) = (self.heap.take(), &mut self.dump) {
            diag.warn(source, "a heap is cut or damaged, and was left out");
            dump.is_partial = true;
        }
    }

    fn end_dump(&mut self, source: Source, diag: &mut Diagnostics) {
        self.abandon_heap(source, diag);
        let Some(mut dump) = self.dump.take() else { return };
        let Some((_, main_heap)) = dump.arenas.first() else { return };
        dump.progress = [dump.arenas.len() as u64, main_heap.max_bytes.unwrap_or(0)];
        if !dump.is_partial {
            let system = sum(dump.arenas.iter().map(|(_, heap)| heap.bytes));
            let free = sum(dump.pools.iter().map(|pool| pool.free_bytes))
                .filter(|_| dump.pools.len() == dump.arenas.len());
            dump.totals.extend(system.map(|bytes| (Gauge::System, bytes)));
            dump.totals.extend(free.map(|bytes| (Gauge::Free, bytes)));
        }
        self.dumps.push(dump);
    }

    /// Keeps the whole heaps of a snapshot that has no end, if one is open.
    fn abandon_dump(&mut self, diag: &mut Diagnostics) {
        let Some(dump) = &mut self.dump else { return };
        let source = dump.source;
        diag.warn(source, "this snapshot is cut short, so it may lack heaps");
        dump.is_partial = true;
        self.heap = None;
        self.end_dump(source, diag);
    }
}

fn sum(mut sizes: impl Iterator<Item = Option<u64>>) -> Option<u64> {
    sizes.try_fold(0, |sum: u64, bytes| sum.checked_add(bytes?))
}

impl Importer for MallocInfo {
    type Piece = Dumps;

    fn line(&mut self, line: &Line<'_>, diag: &mut Diagnostics) -> bool {
        let mut understood = false;
        let outcome = self.tokenizer.push(line, |tag| understood |= self.reader.tag(tag, diag));
        if let Err(error) = outcome {
            diag.refuse(line.source, error);
        }
        understood
    }

    fn finish(mut self, diag: &mut Diagnostics) -> Vec<Dumps> {
        self.reader.abandon_dump(diag);
        Vec::from_iter(Some(self.reader.dumps).filter(|it| !it.is_empty()).map(Dumps))
    }
}

/// Those of one file. There is at least one.
#[derive(Clone, Encode, Decode)]
struct Dumps(Vec<Dump>);

impl Join for Dumps {
    fn join(files: Vec<Self>, folders: &Folders<'_>, diag: &mut Diagnostics) -> Vec<Run> {
        let series = folders
            .apart(files, |file| file.0[0].source)
            .flat_map(|files| DumpSeries::of_files(files.into_iter().map(|file| file.0)));
        series.map(|series| run_of(series, diag)).collect()
    }
}

fn run_of(series: DumpSeries, diag: &mut Diagnostics) -> Run {
    let mut run = FORMAT.new_run(series.origin(), diag);
    run.process.tool = Some("glibc malloc".to_owned());
    if let Err(error) = series.attach_to(&mut run) {
        diag.refuse(run.origin, error);
    }
    let any_pool =
        |is_so: fn(&Pool) -> bool| run.free_lists.iter().flat_map(|it| &it.pools).any(is_so);
    let notes = [
        any_pool(|pool| pool.buckets_are_estimates).then_some(ESTIMATED),
        any_pool(|pool| pool.largest_is_lower_bound).then_some(NO_TOP),
    ];
    notes.into_iter().flatten().for_each(|note| run.note(Topic::FreeLists, note));
    run
}
