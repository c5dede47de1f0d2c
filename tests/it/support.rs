//! Loading traces and running the command, as a user of either would.

use gclens::{LoadError, Loader, ReportOptions, Trace};
use serde_json::Value;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

pub fn project_path(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

pub fn fixture(name: &str) -> PathBuf {
    project_path("tests/fixtures").join(name)
}

/// The larger collection of traces that `GCLENS_CORPUS` names.
pub fn corpus() -> PathBuf {
    let folder = project_path(&std::env::var("GCLENS_CORPUS").expect("GCLENS_CORPUS is not set"));
    assert!(folder.is_dir(), "GCLENS_CORPUS names {}, which is no folder", folder.display());
    folder
}

pub fn fixture_bytes(name: &str) -> Vec<u8> {
    std::fs::read(fixture(name)).unwrap_or_else(|error| panic!("{name}: {error}"))
}

/// Loads files under meaningless names: `file-0`, `file-1` and so on.
pub fn load(files: &[&[u8]]) -> Result<Trace, LoadError> {
    let names = (0..).map(|index| format!("file-{index}"));
    load_named(&names.zip(files).collect::<Vec<_>>())
}

pub fn load_named(files: &[(impl AsRef<str>, impl AsRef<[u8]>)]) -> Result<Trace, LoadError> {
    let mut loader = Loader::new();
    for (name, bytes) in files {
        loader.begin_file(name.as_ref());
        loader.push(bytes.as_ref());
    }
    loader.finish()
}

/// The JSON report of one file.
pub fn report(text: impl AsRef<[u8]>) -> Value {
    load(&[text.as_ref()]).unwrap().report(&ReportOptions::new()).to_json()
}

/// The only run of one file, which must load without warnings.
pub fn only_run(text: impl AsRef<[u8]>) -> Value {
    let mut report = report(text);
    assert_eq!(report["warnings"], serde_json::json!([]));
    assert_eq!(report["runs"].as_array().unwrap().len(), 1);
    report["runs"][0].take()
}

/// The entry of a JSON list that has this `name`.
pub fn named<'a>(list: &'a Value, name: &str) -> &'a Value {
    let entries = list.as_array().unwrap_or_else(|| panic!("no list: {list}"));
    entries
        .iter()
        .find(|entry| entry["name"] == name)
        .unwrap_or_else(|| panic!("no {name} in {list}"))
}

#[track_caller]
pub fn assert_near(value: &Value, expected: f64, within: f64) {
    let found = value.as_f64().unwrap_or_else(|| panic!("{value} is no number"));
    assert!((found - expected).abs() <= within, "{found} is not within {within} of {expected}");
}

/// The command, in the fixtures folder.
pub fn command() -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_gclens"));
    command.current_dir(fixture("")).env_remove("GCLENS_URL");
    command
}

pub fn gclens(args: &[&str]) -> Output {
    command().args(args).output().unwrap()
}

/// What the command prints when it succeeds.
#[track_caller]
pub fn stdout_of(args: &[&str]) -> String {
    let output = gclens(args);
    assert!(output.status.success(), "{args:?}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}
