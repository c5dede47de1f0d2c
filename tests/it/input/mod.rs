//! The input layer: however a trace was saved, it reads as the clean file does.

mod clocks;
mod files;
mod limits;
mod loader;
mod notices;
mod outputs;
mod packing;
mod processes;
mod robustness;
mod wrappers;

use crate::support::{fixture_bytes, load};
use gclens::{LoadError, ReportOptions, Trace};
use proptest::prelude::Rng;
use proptest::test_runner::{RngAlgorithm, TestRng};
use serde_json::Value;

const G1: &str = "hotspot/jdk17-g1-basic.log";
const GO: &str = "go/go1.26-forced-with-app-output.log";

/// A unified log's line for a pause that ends `uptime_ms` after its JVM began, `born_ms` into March.
fn pause_line(born_ms: u64, uptime_ms: u64, number: u64, pause_ms: u64) -> String {
    let (date, seconds) = (date(born_ms + uptime_ms), uptime_ms as f64 / 1e3);
    format!(
        "[{date}][{seconds:.3}s][info][gc] GC({number}) Pause Young (Normal) 60M->10M(96M) {pause_ms}.000ms\n"
    )
}

/// Gives numbers below a bound, the same on every run.
fn seeded() -> impl FnMut(u64) -> u64 {
    let mut random = TestRng::from_seed(RngAlgorithm::ChaCha, &[7; 32]);
    move |bound| random.next_u64() % bound
}

fn date(ms: u64) -> String {
    let (day, hour, minute) = (1 + ms / 86_400_000, ms / 3_600_000 % 24, ms / 60_000 % 60);
    format!("2026-03-{day:02}T{hour:02}:{minute:02}:{:02}.{:03}+0000", ms / 1000 % 60, ms % 1000)
}

/// The count and the longest of each run's pauses, in the order of the latter.
fn pauses_of_runs(report: &Value) -> Vec<(u64, u64)> {
    let of_run = |run: &Value| {
        (run["pauses"]["count"].as_u64().unwrap(), run["pauses"]["max_ms"].as_f64().unwrap() as u64)
    };
    let mut runs: Vec<_> = report["runs"].as_array().unwrap().iter().map(of_run).collect();
    runs.sort_by_key(|run| run.1);
    runs
}

fn text_of(fixture: &str) -> String {
    String::from_utf8(fixture_bytes(fixture)).unwrap()
}

fn outcome(loaded: Result<Trace, LoadError>) -> Result<Value, String> {
    Ok(loaded.map_err(|error| error.to_string())?.report(&ReportOptions::new()).to_json())
}

fn refusal(bytes: &[u8]) -> String {
    load(&[bytes]).map(drop).expect_err("it should be refused").to_string()
}

/// Each warning as `file: message`.
fn warnings(report: &Value) -> Vec<String> {
    let line = |warning: &Value| {
        format!("{}: {}", warning["file"].as_str().unwrap(), warning["message"].as_str().unwrap())
    };
    report["warnings"].as_array().unwrap().iter().map(line).collect()
}

/// The runs, without what a wrapper adds or moves: times of day, and files and places in them.
fn figures(report: &Value) -> Value {
    fn strip(value: &mut Value) {
        match value {
            Value::Object(fields) => {
                fields.retain(|key, _| {
                    !["wall_zero_ms", "utc_offset_minutes", "notes", "line", "file", "source"]
                        .contains(&&**key)
                });
                fields.values_mut().for_each(strip);
            }
            Value::Array(items) => items.iter_mut().for_each(strip),
            _ => {}
        }
    }
    let mut runs = report["runs"].clone();
    strip(&mut runs);
    runs
}
