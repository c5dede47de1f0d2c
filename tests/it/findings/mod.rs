//! The rules: for each a trace that fires it, a healthy one, and one built on its trap.
//!
//! The traces are recorded. Lines are written here only for what takes hours, exact figures, or a
//! runtime or a machine in a rare state.

mod advice;
mod collectors;
mod leak;
mod native;
mod openj9;
mod pauses;
mod scripts;
mod verdict;

use crate::support::{fixture_bytes, load, named};
use gclens::ReportOptions;
use serde_json::Value;

/// The first run of a trace.
struct Run(Value);

impl Run {
    fn with(files: &[&[u8]], options: &ReportOptions) -> Self {
        Self(load(files).unwrap().report(options).to_json()["runs"][0].take())
    }

    fn of_text(text: impl AsRef<[u8]>) -> Self {
        Self::with(&[text.as_ref()], &ReportOptions::new())
    }

    fn of(fixture: &str) -> Self {
        Self::of_text(fixture_bytes(fixture))
    }

    /// A log of a program that was written to show one thing: `jdk21-g1-leak`.
    fn recorded(name: &str) -> Self {
        Self::of(&format!("findings/{name}.log.gz"))
    }

    fn with_goal(fixture: &str, goal_ms: f64) -> Self {
        Self::with(&[&fixture_bytes(fixture)], &ReportOptions::new().pause_goal_ms(goal_ms))
    }

    /// A plain-text fixture with every `from` changed.
    fn altered(fixture: &str, from: &str, to: &str) -> Self {
        let text = String::from_utf8(fixture_bytes(fixture)).unwrap();
        assert!(text.contains(from), "{fixture} has no {from}");
        Self::of_text(text.replace(from, to))
    }

    fn healthy_g1() -> Self {
        Self::recorded("jdk21-g1-steady")
    }

    #[track_caller]
    fn finding(&self, rule: &str) -> &Value {
        named(&self.0["findings"], rule)
    }

    fn findings(&self) -> &[Value] {
        self.0["findings"].as_array().unwrap()
    }

    fn lists(&self, rule: &str) -> bool {
        self.findings().iter().any(|finding| finding["name"] == rule)
    }

    /// The severity of a fired finding, or else its status.
    #[track_caller]
    fn answer(&self, rule: &str) -> &str {
        let finding = self.finding(rule);
        finding["severity"].as_str().or(finding["status"].as_str()).unwrap()
    }

    #[track_caller]
    fn number(&self, rule: &str, name: &str) -> f64 {
        named(&self.finding(rule)["numbers"], name)["value"].as_f64().unwrap()
    }

    #[track_caller]
    fn assert_says(&self, rule: &str, field: &str, words: &str) {
        let finding = self.finding(rule);
        assert!(finding[field].as_str().is_some_and(|text| text.contains(words)), "{finding}");
    }
}

fn lines(count: u64, line: impl Fn(u64) -> String) -> String {
    (0..count).map(|index| line(index) + "\n").collect()
}

/// A unified log with a 1,000 MiB heap. `pause(n)` is the text after `GC(n)`, a message a line.
fn jvm_log(collector: &str, count: u64, every_ms: u64, pause: impl Fn(u64) -> String) -> String {
    let header = format!(
        "[0ms][info][gc] Using {collector}\n[0ms][info][gc,init] Heap Max Capacity: 1000M\n"
    );
    header
        + &lines(count, |n| {
            let tagged = |message: &str| {
                let tags = if message.starts_with("User=") { "gc,cpu" } else { "gc" };
                format!("[{}ms][info][{tags}] GC({n}) {message}", (n + 1) * every_ms)
            };
            pause(n).lines().map(tagged).collect::<Vec<_>>().join("\n")
        })
}

fn full(cause: &str, before_mib: u64, after_mib: u64, ms: u64) -> String {
    format!("Pause Full ({cause}) {before_mib}M->{after_mib}M(1000M) {ms}.000ms")
}

fn young(after_mib: u64, ms: u64) -> String {
    format!("Pause Young (Allocation Failure) {}M->{after_mib}M(1000M) {ms}.000ms", after_mib + 100)
}
