//! The input layer: however a trace was saved, it reads as the clean file does.

mod files;
mod limits;
mod loader;
mod notices;
mod packing;
mod robustness;
mod wrappers;

use crate::support::{fixture_bytes, load};
use gclens::{LoadError, ReportOptions, Trace};
use serde_json::Value;

const G1: &str = "hotspot/jdk17-g1-basic.log";
const GO: &str = "go/go1.26-forced-with-app-output.log";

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

/// The runs, without what a wrapper adds or moves: times of day, and places in the file.
fn figures(report: &Value) -> Value {
    fn strip(value: &mut Value) {
        match value {
            Value::Object(fields) => {
                fields.retain(|key, _| {
                    !["wall_zero_ms", "utc_offset_minutes", "notes", "line", "file"]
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
