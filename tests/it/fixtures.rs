//! Holds every trace that has a `NAME.expected.json` beside it to those values.
//! `docs/development.md` says how they are matched.

use crate::support::{command, corpus, fixture};
use serde_json::Value;
use std::path::{Path, PathBuf};

const SUFFIX: &str = ".expected.json";

#[test]
fn fixtures_give_their_expected_values() {
    check_folder(&fixture(""));
}

#[test]
#[ignore = "needs GCLENS_CORPUS"]
fn the_corpus_gives_its_expected_values() {
    check_folder(&corpus());
}

fn check_folder(folder: &Path) {
    let problems: Vec<_> = traces_in(folder).iter().flat_map(|trace| check(trace)).collect();
    assert!(problems.is_empty(), "{}", problems.join("\n"));
}

/// The files and folders below `folder` that have expected values.
pub fn traces_in(folder: &Path) -> Vec<PathBuf> {
    let traces = traces_below(folder);
    assert!(!traces.is_empty(), "no traces in {}", folder.display());
    traces
}

fn traces_below(folder: &Path) -> Vec<PathBuf> {
    let mut traces = Vec::new();
    for path in entries(folder) {
        match path.to_str().unwrap().strip_suffix(SUFFIX) {
            Some(trace) => traces.push(trace.into()),
            None if path.is_dir() => traces.extend(traces_below(&path)),
            None => {}
        }
    }
    traces
}

/// The files that a trace stands for.
pub fn files_of(trace: &Path) -> Vec<PathBuf> {
    if trace.is_dir() { entries(trace) } else { vec![trace.to_owned()] }
}

fn entries(folder: &Path) -> Vec<PathBuf> {
    let mut paths: Vec<_> = folder.read_dir().unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    paths
}

fn check(trace: &Path) -> Vec<String> {
    let name = trace.display();
    let expected: Value =
        serde_json::from_slice(&std::fs::read(format!("{name}{SUFFIX}")).unwrap()).unwrap();
    let list = |key: &str| expected[key].as_array().cloned().unwrap_or_default();
    let mut command = command();
    command.args(["report", "--json"]).args(list("flags").iter().filter_map(Value::as_str));
    for window in list("mmu") {
        command.args(["--mmu", &window.to_string()]);
    }
    let output = command.args(files_of(trace)).output().unwrap();
    let Ok(report) = serde_json::from_slice(&output.stdout) else {
        return vec![format!("{name}: {}", String::from_utf8_lossy(&output.stderr))];
    };
    let mut problems = Vec::new();
    compare(&expected["report"], &report, &format!("{name}: "), &mut problems);
    problems.truncate(5);
    problems
}

fn compare(want: &Value, got: &Value, at: &str, problems: &mut Vec<String>) {
    let is_near = |about: &Value, within: f64| {
        got.as_f64().is_some_and(|got| (got - about.as_f64().unwrap()).abs() <= within)
    };
    let matches = match (want, got) {
        (Value::Object(want), _) if want.contains_key("about") => {
            is_near(&want["about"], want["within"].as_f64().unwrap() + 1e-9)
        }
        (Value::Object(want), _) if want.contains_key("not") => {
            !got.is_null() && *got != want["not"]
        }
        (Value::Object(want), _) if want.contains_key("has") => {
            got.as_str().is_some_and(|got| got.contains(want["has"].as_str().unwrap()))
        }
        (Value::Object(want), Value::Object(_)) => {
            want.iter()
                .for_each(|(key, want)| compare(want, &got[key], &format!("{at}.{key}"), problems));
            true
        }
        (Value::Array(want), Value::Array(got)) => compare_lists(want, got, at, problems),
        (Value::Number(number), _) if number.is_f64() => {
            is_near(want, 1e-9 * number.as_f64().unwrap().abs())
        }
        (Value::Number(_), Value::Number(number)) if number.is_f64() => is_near(want, 0.0),
        _ => want == got,
    };
    if !matches {
        problems.push(format!("{at}: want {:.80}, got {:.80}", want.to_string(), got.to_string()));
    }
}

fn compare_lists(want: &[Value], got: &[Value], at: &str, problems: &mut Vec<String>) -> bool {
    if want.is_empty() || !want.iter().all(|entry| entry.get("name").is_some()) {
        for (index, (want, got)) in want.iter().zip(got).enumerate() {
            compare(want, got, &format!("{at}[{index}]"), problems);
        }
        return want.len() == got.len();
    }
    let mut unmatched: Vec<_> = got.iter().collect();
    for entry in want {
        let twin = unmatched.iter().position(|got| got["name"] == entry["name"]);
        let twin = twin.map_or(&Value::Null, |index| unmatched.remove(index));
        compare(entry, twin, &format!("{at}[{}]", entry["name"]), problems);
    }
    true
}
