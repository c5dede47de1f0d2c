//! Decides when to collect and for how long, and tells the recorder.

use crate::heap::{Cell, Heap};
use gclens::record::{Pool, SharedRecorder, SliceEnd};
use std::time::{Duration, Instant};

const SLICE_BUDGET: Duration = Duration::from_millis(2);
/// The program runs at least this long between two slices.
const SLICE_GAP: Duration = Duration::from_millis(8);
/// Reading the clock costs more than visiting a cell.
const CELLS_PER_CLOCK_READING: usize = 64;

pub struct Collector {
    pub heap: Heap,
    recorder: SharedRecorder,
    last_slice_end: Instant,
    /// The occupancy at which the next cycle starts.
    trigger_bytes: u64,
}

impl Collector {
    pub fn new(heap: Heap, recorder: SharedRecorder) -> Self {
        let trigger_bytes = heap.size_bytes() / 4;
        Self { heap, recorder, last_slice_end: Instant::now(), trigger_bytes }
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
        } else if self.is_collecting() && self.last_slice_end.elapsed() >= SLICE_GAP {
            self.slice("slice timer", Some(SLICE_BUDGET));
        }
    }

    /// Finishes the cycle that is under way, or else does a whole one.
    pub fn collect_now(&mut self, reason: &str) {
        self.slice(reason, None);
    }

    pub fn sample_heap(&self) {
        self.recorder.heap(self.heap.used_bytes(), Some(self.heap.size_bytes()));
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
        let pause = self.recorder.slice(reason);
        self.work(starts_cycle, budget.map(|budget| Instant::now() + budget));
        let end = SliceEnd::new().more(self.is_collecting());
        pause.end(if budget.is_none() { end.nonincremental(reason) } else { end });
        self.last_slice_end = Instant::now();
        if !self.is_collecting() {
            let (live, size) = (self.heap.used_bytes(), self.heap.size_bytes());
            self.trigger_bytes = live + (size - live) / 3;
            self.sample_heap();
            self.sample_free_list("Global GC End");
        }
    }

    fn work(&mut self, starts_cycle: bool, deadline: Option<Instant>) {
        if starts_cycle || self.heap.is_marking() {
            let _mark = self.recorder.phase("mark");
            if starts_cycle {
                let _roots = self.recorder.phase("roots");
                self.heap.start_marking();
                self.heap.mark_one();
            }
            let _trace = self.recorder.phase("trace");
            self.repeat_until(deadline, Heap::mark_one);
            if self.heap.is_marking() {
                // Out of time. The guards end both phases.
                return;
            }
            self.heap.start_sweeping();
        }
        let _sweep = self.recorder.phase("sweep");
        self.repeat_until(deadline, Heap::sweep_one);
    }

    fn repeat_until(&mut self, deadline: Option<Instant>, step: fn(&mut Heap) -> bool) {
        while (0..CELLS_PER_CLOCK_READING).all(|_| step(&mut self.heap))
            && deadline.is_none_or(|deadline| Instant::now() < deadline)
        {}
    }

    fn sample_free_list(&self, reason: &str) {
        let pools = || [Pool::new("cells", self.heap.hole_sizes())];
        self.recorder.record(|events| events.free_list(reason, &pools()));
    }
}
