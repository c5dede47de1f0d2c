//! Times a recorder's events. `recorder.js` compiles and runs this, and reads one line for each
//! case: its name, a tab, and the nanoseconds of one event in the quickest round.

use gclens::ReportOptions;
use gclens::record::{Recorder, SharedRecorder, SliceBegin, SliceEnd};
use std::hint::black_box;
use std::io;
use std::time::{Duration, Instant};

const ROUNDS: usize = 5;
/// Of every case: a pause and its phase, or two blocks that are allocated and freed.
const EVENTS_PER_STEP: u32 = 4;
const THREADS: u32 = 2;

type Case = fn(u32) -> Duration;

const CASES: [(&str, Case); 7] = [
    ("clock", clock),
    ("disabled", |steps| time(steps, |_| pause(black_box(&SharedRecorder::disabled())))),
    ("given times", given_times),
    ("guards", |steps| pauses(&SharedRecorder::new("bench"), steps)),
    ("written", |steps| pauses(&SharedRecorder::with_writer("bench", io::sink()), steps)),
    ("threads", threads),
    ("blocks", blocks),
];

fn main() {
    let steps: u32 = std::env::args().nth(1).and_then(|it| it.parse().ok()).expect("a count");
    let mut best = [Duration::MAX; CASES.len()];
    for _ in 0..ROUNDS {
        for (best, (_, case)) in best.iter_mut().zip(CASES) {
            *best = case(steps).min(*best);
        }
    }
    for (best, (name, _)) in best.iter().zip(CASES) {
        println!("{name}\t{}", best.as_nanos() as f64 / f64::from(steps * EVENTS_PER_STEP));
    }
}

fn time(steps: u32, step: impl FnMut(u32)) -> Duration {
    let start = Instant::now();
    (0..steps).for_each(step);
    start.elapsed()
}

fn clock(steps: u32) -> Duration {
    time(steps * EVENTS_PER_STEP, |_| _ = black_box(Instant::now()))
}

fn pause(recorder: &SharedRecorder) {
    let _pause = recorder.slice("heap is full");
    let _phase = black_box(recorder).phase("mark");
}

fn pauses(recorder: &SharedRecorder, steps: u32) -> Duration {
    let taken = time(steps, |_| pause(recorder));
    assert_count(recorder.finish(), "/pauses/count", steps);
    taken
}

fn given_times(steps: u32) -> Duration {
    let mut recorder = Recorder::new("bench");
    let taken = time(steps, |step| {
        let at = |micros| Duration::from_micros(10 * u64::from(step) + micros);
        recorder.slice_begin(at(0), SliceBegin::new().reason("heap is full"));
        recorder.phase_begin(at(1), "mark");
        recorder.phase_end(at(2));
        recorder.slice_end(at(3), SliceEnd::new());
    });
    assert_count(recorder.finish(), "/pauses/count", steps);
    taken
}

fn threads(steps: u32) -> Duration {
    let recorder = SharedRecorder::new("bench");
    let work = || {
        for _ in 0..steps / THREADS {
            let _mark = recorder.phase("mark");
            let _roots = recorder.phase("roots");
        }
    };
    let start = Instant::now();
    std::thread::scope(|scope| (0..THREADS).for_each(|_| _ = scope.spawn(work)));
    let taken = start.elapsed();
    assert_count(recorder.finish(), "/phases/1/count", steps);
    taken
}

fn blocks(steps: u32) -> Duration {
    let recorder = SharedRecorder::new("bench");
    let taken = time(2 * steps, |step| {
        let address = 64 * u64::from(step);
        recorder.record(|events| events.alloc(address, 40, Some(48), &["make", "parse", "main"]));
        recorder.record(|events| events.free(address, &[]));
    });
    assert_count(recorder.finish(), "/allocations/total_count", 2 * steps);
    taken
}

/// A recorder that dropped events would look quick.
fn assert_count(trace: io::Result<gclens::Trace>, pointer: &str, count: u32) {
    let report = trace.expect("a trace").report(&ReportOptions::new()).to_json();
    assert_eq!(report["runs"][0].pointer(pointer), Some(&count.into()), "{pointer}");
}
