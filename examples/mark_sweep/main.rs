//! A small incremental mark-and-sweep collector that records itself.
//!
//! The program is a server that keeps parsed documents in a cache and edits them. It runs for some
//! seconds, writes the event stream to standard output and prints the report to standard error.
//!
//! ```text
//! cargo run --example mark_sweep > mark-sweep.jsonl
//! ```

mod arena;
mod collector;
mod heap;

use arena::Arena;
use collector::Collector;
use gclens::ReportOptions;
use gclens::record::{PageAction, Recorder};
use heap::{Cell, Heap, ROOT};
use std::io::{self, Write};
use std::time::Duration;

const HEAP_BYTES: usize = 24 << 20;
const CACHED_DOCUMENTS: usize = 320;
const SECTIONS_PER_DOCUMENT: usize = 2;
const REQUESTS: u32 = 4_000;
const REQUEST_INTERVAL: Duration = Duration::from_millis(2);
/// A crawler comes by, and its requests leave no time between them for slices.
const BURST: std::ops::Range<u32> = 2_400..2_900;

fn main() -> io::Result<()> {
    let mut server = Server::new(Recorder::with_writer("document server", io::stdout().lock()));
    for request in 0..REQUESTS {
        server.serve(request);
        if !BURST.contains(&request) {
            server.collector.collect_if_due();
            std::thread::sleep(REQUEST_INTERVAL);
        }
    }
    server.collector.collect_now("shutdown");
    eprint!("{}", server.collector.recorder.finish()?.report(&ReportOptions::new()));
    Ok(())
}

struct Server<W: Write> {
    collector: Collector<W>,
    tokens: Arena,
    layout: Arena,
    responses: Arena,
    search_index: Arena,
    random_state: u64,
}

impl<W: Write> Server<W> {
    fn new(mut recorder: Recorder<W>) -> Self {
        recorder.pages("Heap", PageAction::AllocSegment, HEAP_BYTES as u64, None);
        Self {
            tokens: Arena::new(1, "Tokens", &mut recorder),
            layout: Arena::new(2, "Layout", &mut recorder),
            responses: Arena::new(3, "Responses", &mut recorder),
            search_index: Arena::new(4, "Search index", &mut recorder),
            collector: Collector::new(Heap::new(HEAP_BYTES, CACHED_DOCUMENTS), recorder),
            random_state: 0x2545_F491_4F6C_DD1D,
        }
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
        let (now, recorder) = (self.collector.now(), &mut self.collector.recorder);
        let lifetimes =
            [(&mut self.responses, 80), (&mut self.tokens, 120), (&mut self.layout, 400)];
        for (arena, requests) in lifetimes {
            if request % requests == requests - 1 {
                arena.reset(now, recorder);
            } else if request.is_multiple_of(40) {
                arena.report(now, recorder);
            }
        }
        if request.is_multiple_of(40) {
            self.search_index.report(now, recorder);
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
