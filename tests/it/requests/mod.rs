//! Requests beside the pauses. The shop's counts come from a script that shares no code with gclens.

mod layouts;
mod shared;

use crate::support::{assert_near, command, fixture_bytes, gclens, named, stdout_of};
use serde_json::Value;
use std::io::Read;

const G1_LOG: &str = "findings/jdk17-g1-shop.log.gz";

/// The start and the duration of each request that the G1 shop served, in milliseconds.
fn shop_requests() -> Vec<(i64, i64)> {
    let mut text = String::new();
    let packed = fixture_bytes("requests/shop-g1.jtl.gz");
    flate2::read::GzDecoder::new(&packed[..]).read_to_string(&mut text).unwrap();
    let request = |line: &str| {
        let mut cells = line.split(',').map(|cell| cell.parse().unwrap());
        (cells.next().unwrap(), cells.next().unwrap())
    };
    text.lines().skip(1).map(request).collect()
}

/// The G1 shop's run beside a file with this text, or the command's complaint.
fn beside(text: &str, flags: &[&str]) -> Result<Value, String> {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, text).unwrap();
    let mut command = command();
    command.args(["report", "--json", G1_LOG, "--slow", "100ms", "--requests"]);
    let output = command.arg(file.path()).args(flags).output().unwrap();
    match serde_json::from_slice::<Value>(&output.stdout) {
        Ok(mut report) => Ok(report["runs"][0].take()),
        Err(_) => Err(String::from_utf8(output.stderr).unwrap()),
    }
}

fn shop(run: &str, flags: &[&str]) -> Value {
    let log = match run {
        "g1-advised" => "findings/jdk17-g1-shop-advised.log.gz".to_owned(),
        _ => format!("findings/jdk17-{run}-shop.log.gz"),
    };
    let requests = format!("requests/shop-{run}.jtl.gz");
    let args = ["report", "--json", &log, "--requests", &requests, "--slow", "100ms"];
    serde_json::from_str::<Value>(&stdout_of(&[&args, flags].concat())).unwrap()["runs"][0].take()
}

fn status(run: &Value) -> &Value {
    &named(&run["findings"], "slow-requests")["status"]
}

#[test]
fn pauses_are_blamed_for_the_requests_that_they_stopped() {
    let run = shop("g1", &[]);
    let figures = ["count", "slow_count", "slow_in_pauses", "slow_in_stalls"];
    assert_eq!(figures.map(|it| run["requests"][it].as_u64().unwrap()), [2400, 129, 38, 0]);
    assert_eq!(run["requests"]["p99_ms"], 325.0);
    assert_near(&run["requests"]["p99_without_pauses_ms"], 296.0, 1.0);
    assert_eq!(status(&run), "fired");
    let stopped =
        run["requests"]["slowest"].as_array().unwrap().iter().find(|it| it["event"].is_object());
    assert_eq!(stopped.unwrap()["event"]["index"], run["longest_pauses"][0]["index"]);
}

#[test]
fn gc_is_cleared_as_plainly() {
    let run = shop("g1-advised", &[]);
    assert_eq!([&run["requests"]["slow_count"], &run["requests"]["slow_in_pauses"]], [86, 0]);
    assert_eq!(status(&run), "clear");
    assert!(run["requests"]["message"].as_str().unwrap().starts_with("GC is not the cause"));
}

#[test]
fn stalls_stop_requests_too() {
    let requests = &shop("zgc", &[])["requests"];
    assert_eq!([&requests["slow_count"], &requests["slow_in_pauses"]], [417, 0]);
    assert_near(&requests["slow_in_stalls"], 220.0, 5.0);
}

#[test]
fn an_offset_clock_gets_the_shift_that_mends_it_and_no_figures() {
    for (run, shift) in [
        ("g1", "1h"),
        ("g1", "-2s"),
        ("g1", "300ms"),
        ("g1", "100s"),
        ("zgc", "8s"),
        ("zgc", "-5h30m"),
    ] {
        let found = shop(run, &["--requests-shift", shift]);
        assert_eq!(status(&found), "cannot-tell", "{run} {shift}");
        assert!(found["requests"]["slow_in_pauses"].is_null());
        // Stalls have no sharp end, as pauses have.
        assert_near(
            &found["requests"]["suggested_shift_ms"],
            0.0,
            if run == "g1" { 20.0 } else { 1000.0 },
        );
    }
}

#[test]
fn no_shift_makes_gc_look_innocent() {
    for seconds in [-25, -13, -7, -3, -1, 1, 4, 9, 17, 28] {
        for run in ["g1", "zgc"] {
            let found = shop(run, &["--requests-shift", &format!("{seconds}s")]);
            assert_ne!(status(&found), "clear", "{run} {seconds} s");
        }
    }
}

#[test]
fn the_figures_follow_the_range() {
    let requests = &shop("g1", &["--from", "10s", "--to", "20s"])["requests"];
    let zero_ms = 1_798_220_254_590;
    let inside =
        shop_requests().into_iter().filter(|it| (10_000..20_000).contains(&(it.0 - zero_ms)));
    assert_eq!(requests["count"], inside.count());
}

#[test]
fn a_file_of_requests_is_known_beside_the_trace_but_is_no_trace() {
    let requests = "requests/shop-g1.jtl.gz";
    assert!(stdout_of(&["report", requests, G1_LOG, "--slow", "100ms"]).contains("38 of 129"));
    let alone = gclens(&["report", requests]);
    assert!(String::from_utf8_lossy(&alone.stderr).contains("together with the GC log"));
}

#[test]
fn a_trace_without_times_of_day_asks_for_its_start() {
    let log = "[0.006s][info][gc] Using G1\n\
               [30.675s][info][gc] GC(0) Pause Full (System.gc()) 111M->93M(256M) 431.000ms\n";
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, log).unwrap();
    let args = ["report", file.path().to_str().unwrap(), "--requests", "requests/shop-g1.jtl.gz"];
    assert!(String::from_utf8_lossy(&gclens(&args).stderr).contains("--start"));
}

#[test]
fn check_fails_on_requests_that_gc_stopped() {
    let args = [
        "check",
        G1_LOG,
        "--requests",
        "requests/shop-g1.jtl.gz",
        "--slow",
        "100ms",
        "--fail-on",
        "warning",
    ];
    let output = gclens(&args);
    assert_eq!(output.status.code(), Some(1));
    assert!(String::from_utf8_lossy(&output.stdout).contains("slow-requests"));
}

#[test]
fn a_range_does_not_clear_gc_where_the_whole_run_shows_an_offset() {
    let off = ["--requests-shift", "4s"];
    assert_eq!(shop("zgc", &off)["requests"]["doubt"], "clock-offset");
    for from in (0..30).step_by(6) {
        let (start, end) = (format!("{from}s"), format!("{}s", from + 3));
        let run = shop("zgc", &[off[0], off[1], "--from", &start, "--to", &end]);
        assert!(
            status(&run) != "clear" || run["requests"]["slow_count"] == 0,
            "{}",
            run["requests"]
        );
    }
}
