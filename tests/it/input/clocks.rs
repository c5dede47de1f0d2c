//! Wall clocks that drift, are set, or change zone.

use super::{date, outcome, pause_line, pauses_of_runs, seeded, warnings};
use crate::support::{assert_near, load_named, only_run, stdout_of};
use serde_json::Value;

const HOUR_MS: u64 = 3_600_000;

#[test]
fn a_range_of_clock_times_follows_the_stamps() {
    let mut random = seeded();
    let folder = tempfile::tempdir().unwrap();
    let (mut born_ms, mut stamps, mut files) = (0, Vec::new(), [String::new(), String::new()]);
    for number in 0..200 {
        born_ms += if number % 70 == 69 { HOUR_MS } else { random(600) };
        let uptime_ms = 60_000 * (number + 1);
        // The second file begins on the clock that the first ends with.
        born_ms = if number == 100 { stamps[99] - (uptime_ms - 60_000) } else { born_ms };
        stamps.push(born_ms + uptime_ms);
        files[number as usize / 100] += &pause_line(born_ms, uptime_ms, number, number + 1);
    }
    for (index, text) in files.iter().enumerate() {
        std::fs::write(folder.path().join(format!("gc.log.{index}")), text).unwrap();
    }
    for number in [3, 69, 120, 199] {
        let [from, to] = [stamps[number] - 1000, stamps[number] + 1000].map(date);
        let path = folder.path().to_str().unwrap();
        let printed = stdout_of(&["report", "--json", path, "--from", &from, "--to", &to]);
        let found: Value = serde_json::from_str(&printed).unwrap();
        assert_eq!(pauses_of_runs(&found), [(1, number as u64 + 1)]);
        assert!(found["runs"][0]["notes"].to_string().contains("drifted or was set"));
    }
}

#[test]
fn a_clock_that_is_set_between_two_files_splits_no_run() {
    let file = |name: &'static str, born_ms, numbers: std::ops::Range<u64>| {
        (name, numbers.map(|n| pause_line(born_ms, 2000 * (n + 1), n, 5)).collect::<String>())
    };
    let found = outcome(load_named(&[file("gc.0", 5000, 0..9), file("gc.1", 0, 9..18)])).unwrap();
    assert_eq!(pauses_of_runs(&found), [(18, 5)]);
    assert!(warnings(&found)[0].starts_with("gc.1: the date jumps here"));
    let apart = load_named(&[file("a/gc.0", 5000, 0..9), file("b/gc.1", 0, 9..18)]);
    assert_eq!(pauses_of_runs(&outcome(apart).unwrap()), [(9, 5), (9, 5)]);
}

#[test]
fn dates_that_are_set_back_do_not_lay_a_log_over_itself() {
    let stamp = |n: u64| date(2000 * (n + 1) - if n < 300 { 0 } else { 400_200 });
    let unified = |n| format!("[{}] GC({n}) Pause Young (Normal) 6M->1M(9M) 200.000ms\n", stamp(n));
    let legacy = |n| format!("{}: [GC  6000K->1000K(9000K), 0.2000000 secs]\n", stamp(n));
    for text in [(0..600).map(unified).collect::<String>(), (0..600).map(legacy).collect()] {
        let run = only_run(text);
        assert_near(&run["pauses"]["share"], 0.1, 0.001);
        assert!(run["notes"].to_string().contains("drifted or was set"));
    }
}
