//! A small incremental mark-and-sweep collector that records itself.
//!
//! The program is a server that keeps parsed documents in a cache and edits them. It runs for some
//! seconds, prints the report, and leaves the event stream and its page beside its own binary.
//!
//! ```text
//! cargo run --example mark_sweep
//! ```

mod arena;
mod collector;
mod heap;

use arena::Arena;
use collector::Collector;
use gclens::ReportOptions;
use gclens::record::{PageAction, SharedRecorder};
use heap::{Cell, Heap, ROOT};
use std::fs::File;
use std::path::Path;
use std::process::Command;
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::Duration;
use std::{env, io, thread};

const HEAP_BYTES: usize = 24 << 20;
const CACHED_DOCUMENTS: usize = 320;
const SECTIONS_PER_DOCUMENT: usize = 2;
const REQUESTS: u32 = 4_000;
const REQUEST_INTERVAL: Duration = Duration::from_millis(2);
/// A crawler comes by, and its requests leave no time between them for slices.
const BURST: std::ops::Range<u32> = 2_400..2_900;

fn main() -> io::Result<()> {
    let stream = env::current_exe()?.with_file_name("mark-sweep.jsonl");
    let recorder = SharedRecorder::with_writer("document server", File::create(&stream)?);
    let (to_scrubber, blocks) = mpsc::channel();
    thread::scope(|threads| {
        threads.spawn(|| scrub(blocks, &recorder));
        Server::new(&recorder, to_scrubber).run();
    });
    println!("{}", recorder.finish()?.report(&ReportOptions::new()));
    write_page(&stream)
}

/// Wipes the blocks that arenas gave up. This thread is in no pause, so that is concurrent work.
fn scrub(batches: Receiver<Vec<Vec<u8>>>, recorder: &SharedRecorder) {
    for blocks in batches {
        let _phase = recorder.phase("scrub blocks");
        blocks.into_iter().for_each(|mut block| std::hint::black_box(&mut block).fill(0));
    }
}

/// As `gclens report STREAM --html PAGE`, with the command of this checkout.
fn write_page(stream: &Path) -> io::Result<()> {
    let page = stream.with_extension("html");
    let mut cargo = Command::new(env::var_os("CARGO").unwrap_or("cargo".into()));
    cargo.current_dir(env!("CARGO_MANIFEST_DIR")).args(["run", "--quiet"]);
    cargo.args((!cfg!(debug_assertions)).then_some("--release"));
    if !cargo.args(["--", "report"]).arg(stream).arg("--html").arg(&page).status()?.success() {
        return Err(io::Error::other(format!("no page was made of {}", stream.display())));
    }
    println!("The stream is {}.\nOpen {} in a browser.", stream.display(), page.display());
    Ok(())
}

struct Server {
    collector: Collector,
    to_scrubber: Sender<Vec<Vec<u8>>>,
    tokens: Arena,
    layout: Arena,
    responses: Arena,
    search_index: Arena,
    random_state: u64,
}

impl Server {
    fn new(recorder: &SharedRecorder, to_scrubber: Sender<Vec<Vec<u8>>>) -> Self {
        let bytes = HEAP_BYTES as u64;
        recorder.record(|events| events.pages("Heap", PageAction::AllocSegment, bytes, None));
        Self {
            tokens: Arena::new(1, "Tokens", recorder),
            layout: Arena::new(2, "Layout", recorder),
            responses: Arena::new(3, "Responses", recorder),
            search_index: Arena::new(4, "Search index", recorder),
            collector: Collector::new(Heap::new(HEAP_BYTES, CACHED_DOCUMENTS), recorder.clone()),
            to_scrubber,
            random_state: 0x2545_F491_4F6C_DD1D,
        }
    }

    fn run(mut self) {
        for request in 0..REQUESTS {
            self.serve(request);
            if !BURST.contains(&request) {
                self.collector.collect_if_due();
                thread::sleep(REQUEST_INTERVAL);
            }
        }
        self.collector.collect_now("shutdown");
    }

    /// Edits one section of a document, after loading the document if need be.
    fn serve(&mut self, request: u32) {
        let slot = self.random(CACHED_DOCUMENTS);
        let cached = self.collector.heap.get(ROOT, slot).filter(|_| self.random(3) > 0);
        let document = cached.unwrap_or_else(|| self.load_document(slot));
        let section = self.random(SECTIONS_PER_DOCUMENT);
        self.parse_section(document, section);
        let response_bytes = 200 + self.random(9_000);
        self.responses.allocate(response_bytes).fill(b' ');
        self.tidy_up(request);
    }

    fn load_document(&mut self, slot: usize) -> Cell {
        let document = self.collector.allocate(ROOT, slot, SECTIONS_PER_DOCUMENT, 64);
        (0..SECTIONS_PER_DOCUMENT).for_each(|section| self.parse_section(document, section));
        let index_bytes = 100 + self.random(1_500);
        self.search_index.allocate(index_bytes);
        document
    }

    /// A section is a list of paragraphs, each with its text or, seldom, an image.
    fn parse_section(&mut self, document: Cell, section: usize) {
        let (mut parent, mut slot) = (document, section);
        for _ in 0..20 + self.random(120) {
            let paragraph = self.collector.allocate(parent, slot, 2, 8);
            let most_bytes = if self.random(600) == 0 { 60_000 } else { 160 };
            let (content_bytes, token_bytes) = (self.random(most_bytes), 3 + self.random(20));
            self.collector.allocate(paragraph, 0, 0, content_bytes);
            self.tokens.allocate(token_bytes);
            self.layout.allocate(40);
            (parent, slot) = (paragraph, 1);
        }
    }

    fn tidy_up(&mut self, request: u32) {
        let lifetimes =
            [(&mut self.responses, 80), (&mut self.tokens, 120), (&mut self.layout, 400)];
        for (arena, requests) in lifetimes {
            if request % requests == requests - 1 {
                self.to_scrubber.send(arena.reset()).expect("the scrubber outlives the server");
            } else if request.is_multiple_of(40) {
                arena.report();
            }
        }
        if request.is_multiple_of(40) {
            self.search_index.report();
        }
        if request.is_multiple_of(10) {
            self.collector.sample_heap();
        }
    }

    /// Xorshift, so that every run serves the same requests.
    fn random(&mut self, below: usize) -> usize {
        self.random_state ^= self.random_state << 13;
        self.random_state ^= self.random_state >> 7;
        self.random_state ^= self.random_state << 17;
        (self.random_state % below as u64) as usize
    }
}
