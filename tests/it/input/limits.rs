//! Input past a limit is refused by name, and loses no other file.

use super::packing::gzip;
use super::{G1, outcome, refusal, warnings};
use crate::support::{fixture_bytes, load, report};

const MIB: usize = 1 << 20;

#[test]
fn an_endless_line_is_refused() {
    let endless = gzip(&vec![b'a'; MIB]).repeat(4000);
    assert!(refusal(&endless).contains("a line is longer than 4 MiB"));
    let after_a_trace = [gzip(&fixture_bytes(G1)), endless].concat();
    assert!(refusal(&after_a_trace).starts_with("file-0: it unpacks to more than 100 times"));
}

#[test]
fn a_long_line_of_the_program_costs_only_itself() {
    let (trace, long) = (fixture_bytes(G1), [vec![b'x'; 9 * MIB], vec![b'\n']].concat());
    for (text, line) in [([&long[..], &trace].concat(), 1), ([&trace[..], &long].concat(), 154)] {
        let found = report(text);
        assert_eq!(found["runs"][0]["pauses"]["count"], 118);
        assert_eq!(warnings(&found), ["file-0: a line was skipped: a line is longer than 4 MiB"]);
        assert_eq!(found["warnings"][0]["line"], line);
    }
}

#[test]
fn endless_nesting_is_refused() {
    let json = format!(r#"{{"traceEvents":{}"#, "[".repeat(1_000_000));
    assert!(refusal(json.as_bytes()).starts_with("file-0:1: its JSON is nested more than"));
    let packed = (0..9).fold(fixture_bytes(G1), |bytes, _| gzip(&bytes));
    assert!(refusal(&packed).starts_with("file-0: its archives are nested more than 8 deep"));
}

#[test]
fn a_bomb_of_ordinary_lines_is_refused() {
    let line = format!("[1.000s][info][gc,heap] {}\n", " ".repeat(MIB));
    let bomb = gzip(&gzip(line.as_bytes()).repeat(4000));
    assert!(refusal(&bomb).starts_with("file-0: it unpacks to more than 100 times its size"));
}

#[test]
fn padding_is_no_bomb() {
    let padded = [gzip(&vec![0; MIB]).repeat(80), gzip(&fixture_bytes(G1))].concat();
    assert_eq!(report(padded)["runs"][0]["pauses"]["count"], 118);
}

#[test]
fn too_many_runs_lose_no_other_file() {
    let line =
        |pid| format!("[{pid}:0x1] 1 ms: Scavenge 4.1 (4.2) -> 3.8 (5.2) MB, 1.0 / 0.0 ms  task\n");
    let isolates: String = (1..=10_001).map(line).collect();
    let found = outcome(load(&[isolates.as_bytes(), &fixture_bytes(G1)])).unwrap();
    assert_eq!(found["warnings"][0]["message"], "it has more than 10000 runs");
    assert_eq!(found["runs"].as_array().unwrap().len(), 1);
}

#[test]
fn the_limit_on_runs_counts_a_rotated_log_once() {
    let file = |address: u32, isolates: u32, ms: u32| -> Vec<u8> {
        let line = |pid| {
            format!(
                "[{pid}:0x{address}] {ms} ms: Scavenge 4.1 (4.2) -> 3.8 (5.2) MB, 1.0 / 0.0 ms  task\n"
            )
        };
        (1..=isolates).map(line).collect::<String>().into()
    };
    let trace = load(&[&file(1, 2, 10), &file(1, 2, 20), &file(2, 9999, 10)]).unwrap();
    let found = outcome(Ok(trace)).unwrap();
    assert_eq!(found["runs"].as_array().unwrap().len(), 2);
    assert!(warnings(&found)[0].starts_with("file-2: with it there are more than 10000 runs, so"));
}
