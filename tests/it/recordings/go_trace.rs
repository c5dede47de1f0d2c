use super::{assert_refused, assert_survives_damage, assert_warns, runs_of, varint};
use crate::support::{assert_near, fixture_bytes, only_run, report};
use gclens::ReportOptions;

fn numbers(numbers: &[u64]) -> Vec<u8> {
    numbers.iter().flat_map(|&number| varint(number)).collect()
}

fn batch(generation: u64, thread: u64, ticks: u64, data: &[u8]) -> Vec<u8> {
    [&numbers(&[1, generation, thread, ticks, data.len() as u64]), data].concat()
}

/// A tick is a millisecond, and stack 1 is in `runtime.GC`.
fn tables(generation: u64) -> Vec<u8> {
    let mut strings = vec![4];
    for (id, text) in (1..).zip(["GC sweep termination", "GC mark termination", "runtime.GC"]) {
        strings.extend([&[5, id, text.len() as u8], text.as_bytes()].concat());
    }
    let tables = [numbers(&[8, 1000]), numbers(&[2, 3, 1, 1, 0, 3, 0, 0]), strings];
    tables.map(|data| batch(generation, u64::MAX, 0, &data)).concat()
}

/// A cycle over two generations. Goroutine 7 assists from 10 to 40 ms, and changes its thread.
fn generations() -> [Vec<u8>; 2] {
    let begin: [&[u64]; 7] = [
        &[16, 0, 7, 0],
        &[37, 0, 9000],
        &[29, 1, 1, 1],
        &[26, 0, 1, 0],
        &[27, 2],
        &[35, 7, 0],
        &[20, 1, 0, 0],
    ];
    let end: [&[u64]; 6] =
        [&[16, 0, 7, 0], &[36, 10], &[26, 5, 2, 0], &[37, 1, 4000], &[30, 0, 2], &[27, 2]];
    [
        [b"go 1.22 trace\0\0\0".to_vec(), batch(1, 1, 100, &numbers(&begin.concat())), tables(1)]
            .concat(),
        [batch(2, 2, 130, &numbers(&end.concat())), tables(2)].concat(),
    ]
}

#[test]
fn cycles_and_assists_span_generations_and_threads() {
    let run = only_run(generations().concat());
    assert_eq!([&run["pauses"]["total_ms"], &run["stalls"]["total_ms"]], [5.0, 30.0]);
    assert_eq!([&run["heap"]["peak_used_bytes"], &run["heap"]["last_used_bytes"]], [9000, 4000]);
    assert_eq!(run["pauses_by_cause"][0]["name"], "forced");
}

#[test]
fn a_cut_generation_is_left_out() {
    let [first, second] = generations();
    for length in 2..second.len() {
        let found = report([&first, &second[..length]].concat());
        assert_warns(&found, "a generation is cut off");
        assert_eq!(found["runs"][0]["pauses"]["total_ms"], 2.0);
    }
    assert_refused(&first[..first.len() - 1], "in its first generation");
}

#[test]
fn a_false_length_ends_the_trace() {
    let found = report([generations().concat(), numbers(&[1, 2, 1, 0, 1 << 40])].concat());
    assert_warns(&found, "damaged");
    assert_eq!(found["runs"][0]["pauses"]["count"], 1);
}

#[test]
fn other_versions_are_refused() {
    assert_refused(b"go 1.21 trace\0\0\0\x41\0", "version 1.21");
    assert_refused(b"go 1.5 trace\0\0\0\0\x41\0", "version 1.5");
    assert_refused(b"go 1.40 trace\0\0\0\x01", "version 1.40");
}

#[test]
fn damage_never_panics() {
    assert_survives_damage(&generations().concat(), 300);
}

#[test]
fn mmu_with_assists_is_that_of_go_tool_trace() {
    let trace = fixture_bytes("go-trace/go1.26-not-stopped.trace.gz");
    let run = &runs_of(&[&trace], &ReportOptions::new().mmu_windows_ms(&[200.0, 1000.0]))[0];
    assert_near(&run["mmu"][0]["with_assists"], 0.4918, 0.0002);
    assert_near(&run["mmu"][1]["with_assists"], 0.86156, 0.0002);
}

#[test]
fn a_parked_assist_takes_no_processor() {
    let run =
        &runs_of(&[&generations().concat()], &ReportOptions::new().mmu_windows_ms(&[48.0]))[0];
    // Pauses of 2 and 3 ms, and an assist that runs for 1 and 10 ms on the only processor.
    assert_near(&run["mmu"][0]["with_assists"], 1.0 - 16.0 / 48.0, 1e-9);
}
