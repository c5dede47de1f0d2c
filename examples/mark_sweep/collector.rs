//! Decides when to collect and for how long, and tells the recorder.

use crate::heap::{Cell, Heap};
use gclens::record::{Pool, Recorder, SliceBegin, SliceEnd};
use std::io::Write;
use std::time::{Duration, Instant};

const SLICE_BUDGET: Duration = Duration::from_millis(2);
/// The program runs at least this long between two slices.
const SLICE_GAP: Duration = Duration::from_millis(8);
/// Reading the clock costs more than visiting a cell.
const CELLS_PER_CLOCK_READING: usize = 64;

pub struct Collector<W: Write> {
    pub heap: Heap,
    pub recorder: Recorder<W>,
    started: Instant,
    last_slice_end: Duration,
    /// The occupancy at which the next cycle starts.
    trigger_bytes: u64,
}

impl<W: Write> Collector<W> {
    pub fn new(heap: Heap, recorder: Recorder<W>) -> Self {
        let trigger_bytes = heap.size_bytes() / 4;
        Self {
            heap,
            recorder,
            started: Instant::now(),
            last_slice_end: Duration::ZERO,
            trigger_bytes,
        }
    }

    /// In whole microseconds, which keeps the stream short.
    pub fn now(&self) -> Duration {
        Duration::from_micros(self.started.elapsed().as_micros() as u64)
    }

    /// Allocates a cell and stores it in `parent` at once, so that no root is needed for it.
    pub fn allocate(&mut self, parent: Cell, slot: usize, references: usize, bytes: usize) -> Cell {
        // A cycle that is under way keeps what died since it began, so it may take a second one.
        for _ in 0..3 {
            if let Some(cell) = self.heap.allocate(references, bytes) {
                self.heap.set(parent, slot, cell);
                return cell;
            }
            self.slice("allocation failure", None);
        }
        panic!("the heap has no room for {bytes} bytes");
    }

    /// Called between requests.
    pub fn collect_if_due(&mut self) {
        if !self.is_collecting() && self.heap.used_bytes() >= self.trigger_bytes {
            self.slice("heap threshold", Some(SLICE_BUDGET));
        } else if self.is_collecting() && self.now() >= self.last_slice_end + SLICE_GAP {
            self.slice("slice timer", Some(SLICE_BUDGET));
        }
    }

    /// Finishes the cycle that is under way, or else does a whole one.
    pub fn collect_now(&mut self, reason: &str) {
        self.slice(reason, None);
    }

    pub fn sample_heap(&mut self) {
        self.recorder.heap(self.now(), self.heap.used_bytes(), Some(self.heap.size_bytes()));
    }

    fn is_collecting(&self) -> bool {
        self.heap.is_marking() || self.heap.is_sweeping()
    }

    fn slice(&mut self, reason: &str, budget: Option<Duration>) {
        let starts_cycle = !self.is_collecting();
        if starts_cycle {
            self.sample_heap();
            self.sample_free_list("Global GC Start");
        }
        let start = self.now();
        self.recorder.slice_begin(start, SliceBegin::new().reason(reason));
        self.work(starts_cycle, budget.map(|budget| start + budget));
        let end = SliceEnd::new().more(self.is_collecting());
        self.last_slice_end = self.now();
        let end = if budget.is_none() { end.nonincremental(reason) } else { end };
        self.recorder.slice_end(self.last_slice_end, end);
        if !self.is_collecting() {
            let (live, size) = (self.heap.used_bytes(), self.heap.size_bytes());
            self.trigger_bytes = live + (size - live) / 3;
            self.sample_heap();
            self.sample_free_list("Global GC End");
        }
    }

    fn work(&mut self, starts_cycle: bool, deadline: Option<Duration>) {
        if starts_cycle || self.heap.is_marking() {
            self.phase("mark", |this| {
                if starts_cycle {
                    this.phase("roots", |this| {
                        this.heap.start_marking();
                        this.heap.mark_one();
                    });
                }
                this.phase("trace", |this| this.repeat_until(deadline, Heap::mark_one));
            });
            if self.heap.is_marking() {
                return;
            }
            self.heap.start_sweeping();
        }
        self.phase("sweep", |this| this.repeat_until(deadline, Heap::sweep_one));
    }

    fn phase(&mut self, name: &str, work: impl FnOnce(&mut Self)) {
        self.recorder.phase_begin(self.now(), name);
        work(self);
        self.recorder.phase_end(self.now());
    }

    fn repeat_until(&mut self, deadline: Option<Duration>, step: fn(&mut Heap) -> bool) {
        while (0..CELLS_PER_CLOCK_READING).all(|_| step(&mut self.heap))
            && deadline.is_none_or(|deadline| self.now() < deadline)
        {}
    }

    fn sample_free_list(&mut self, reason: &str) {
        let (now, pool) = (self.now(), Pool::new("cells", self.heap.hole_sizes()));
        self.recorder.at(now).free_list(reason, &[pool]);
    }
}
