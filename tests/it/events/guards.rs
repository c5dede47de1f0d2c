//! The shared recorder and its guards.

use crate::support::{named, report};
use gclens::ReportOptions;
use gclens::record::{SharedRecorder, SliceEnd};
use serde_json::{Value, json};
use std::panic::catch_unwind;
use std::thread;
use std::time::{Duration, Instant};

/// The report on what `act` records, which the stream that it writes must give too.
fn recorded(act: impl FnOnce(&SharedRecorder)) -> Value {
    let file = tempfile::NamedTempFile::new().unwrap();
    let recorder = SharedRecorder::with_writer("file-0", file.reopen().unwrap());
    act(&recorder);
    let recorded = recorder.finish().unwrap().report(&ReportOptions::new()).to_json();
    let read = report(std::fs::read(file).unwrap());
    assert_eq!((&recorded["runs"], &recorded["warnings"]), (&read["runs"], &read["warnings"]));
    recorded
}

/// Each timed phase with its count, by name.
fn phases(report: &Value) -> Value {
    let phases = report["runs"][0]["phases"].as_array().unwrap().iter();
    let timed = phases.filter(|phase| phase["count"].is_u64());
    timed.map(|it| (it["name"].as_str().unwrap().to_owned(), it["count"].clone())).collect()
}

#[test]
fn a_pause_is_timed_by_the_clock_and_ends_on_a_panic() {
    let start = Instant::now();
    let report = recorded(|recorder| {
        let collect = || {
            let (_pause, _mark) = (recorder.slice("full"), recorder.phase("mark"));
            thread::sleep(Duration::from_millis(3));
            recorder.record(|_| panic!("under the lock"));
        };
        assert!(catch_unwind(collect).is_err());
        recorder.heap(7, None);
    });
    let run = &report["runs"][0];
    let mark = named(&run["phases"], "mark")["total_ms"].as_f64().unwrap();
    let pause = run["pauses"]["total_ms"].as_f64().unwrap();
    assert!(3.0 <= mark && mark <= pause && pause <= start.elapsed().as_secs_f64() * 1e3);
    assert_eq!((&run["heap"]["peak_used_bytes"], &report["warnings"]), (&json!(7), &json!([])));
}

#[test]
fn a_guard_that_is_dropped_late_ends_nothing_of_anothers() {
    let report = recorded(|recorder| {
        let (first, stale) = (recorder.slice("first"), recorder.phase("mark"));
        first.end(SliceEnd::new().more(true));
        let (_second, _sweep) = (recorder.slice("second"), recorder.phase("sweep"));
        drop(stale);
        drop(recorder.slice("inside another"));
        let _finalize = recorder.phase("finalize");
    });
    assert_eq!(phases(&report), json!({"mark": 1, "sweep": 1, "sweep > finalize": 1}));
    assert_eq!(report["runs"][0]["cycles"][0]["slices"], 2);
    assert_eq!(report["warnings"].as_array().unwrap().len(), 1);
    assert_eq!(report["warnings"][0]["message"], "a slice begins inside another");
}

#[test]
fn concurrent_work_may_hold_a_pause_and_end_inside_it_on_another_thread() {
    let report = recorded(|recorder| {
        let (mark, _remark) = (recorder.phase("mark"), recorder.slice("remark"));
        thread::spawn(|| drop(mark)).join().unwrap();
        let _mark = recorder.phase("mark");
    });
    assert_eq!(phases(&report), json!({"mark": 1, "Concurrent > mark": 1}));
    assert_eq!(report["warnings"], json!([]));
}

#[test]
fn threads_keep_their_phases_apart() {
    let report = recorded(|recorder| {
        let (_pause, _mark) = (recorder.slice("full"), recorder.phase("mark"));
        let sweep = || {
            for _ in 0..200 {
                let _sweep = recorder.phase("sweep");
                thread::yield_now();
                let _free = recorder.phase("free");
            }
        };
        thread::scope(|scope| (0..4).for_each(|_| _ = scope.spawn(sweep)));
    });
    let expected = json!({"mark": 1, "Concurrent > sweep": 800, "Concurrent > sweep > free": 800});
    assert_eq!((phases(&report), &report["warnings"]), (expected, &json!([])));
}

#[test]
fn a_recorder_that_is_disabled_or_finished_keeps_nothing() {
    let finished = SharedRecorder::new("test");
    let unended = finished.slice("full");
    let report = finished.clone().finish().unwrap().report(&ReportOptions::new());
    assert!(report.to_json()["warnings"].to_string().contains("never ends"));
    drop(unended);
    for recorder in [finished, SharedRecorder::disabled()] {
        recorder.slice("full").end(SliceEnd::new());
        recorder.record(|_| panic!("it ran"));
        let report = recorder.finish().unwrap().report(&ReportOptions::new());
        assert_eq!(report.to_json()["runs"], json!([]));
        assert!(!report.to_string().contains("Verdict"), "{report}");
    }
}
