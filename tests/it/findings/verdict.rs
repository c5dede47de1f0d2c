//! The findings as a whole: their order, their folding and their text.

use super::Run;
use crate::fixtures::{files_of, traces_in};
use crate::support::{fixture, load, stdout_of};
use gclens::ReportOptions;

#[test]
fn a_healthy_steady_run_has_no_warning() {
    for service in ["go1.26", "node20", "jdk21-g1", "jdk17-parallel", "jdk17-zgc", "jdk17-g1-roomy"]
    {
        for finding in Run::recorded(&format!("{service}-steady")).findings() {
            assert!(
                matches!(finding["severity"].as_str(), None | Some("note")),
                "{service}: {finding}"
            );
        }
    }
}

#[test]
fn consequences_fold_under_the_first_cause() {
    let run = Run::recorded("jdk21-g1-leak");
    for rule in ["full-gc-fallback", "evacuation-failure"] {
        assert_eq!(run.finding(rule)["folded_under"], "live-set-growth");
    }
    let without_leak = Run::recorded("jdk21-g1-warmup");
    assert_eq!(without_leak.finding("evacuation-failure")["folded_under"], "full-gc-fallback");
}

#[test]
fn every_answer_is_complete_and_the_worst_comes_first() {
    const ORDER: [&str; 5] = ["error", "warning", "note", "cannot-tell", "clear"];
    for trace in traces_in(&fixture("")) {
        let files: Vec<_> = files_of(&trace).iter().map(|it| std::fs::read(it).unwrap()).collect();
        let files: Vec<_> = files.iter().map(Vec::as_slice).collect();
        let report = load(&files).unwrap().report(&ReportOptions::new()).to_json();
        let runs =
            report["runs"].as_array().unwrap().iter().filter(|run| run["findings"].is_array());
        for run in runs.map(|run| Run(run.clone())) {
            let ranks = run.findings().iter().map(|finding| {
                assert_eq!(
                    finding["status"] == "fired",
                    finding["next_step"].is_string(),
                    "{finding}"
                );
                assert_eq!(
                    finding["status"] == "cannot-tell",
                    finding["needs"].is_string(),
                    "{finding}"
                );
                let cause = finding["folded_under"].as_str().map(|cause| run.finding(cause));
                assert!(
                    cause.is_none_or(|it| it["status"] == "fired" && it["folded_under"].is_null())
                );
                ORDER.iter().position(|&rank| rank == run.answer(finding["name"].as_str().unwrap()))
            });
            assert!(ranks.is_sorted(), "{}", trace.display());
        }
    }
}

#[test]
fn the_summary_opens_with_the_verdict() {
    let text = stdout_of(&["report", "findings/jdk21-g1-leak.log.gz"]);
    let lines: Vec<_> = text.lines().skip(3).take(2).collect();
    assert_eq!(lines[0], "Verdict: 1 error, 2 warnings");
    assert!(lines[1].starts_with("  warning: Growing live set (live-set-growth, line "), "{text}");
    assert!(text.contains("safepoint (needs -Xlog:safepoint)"));
}
