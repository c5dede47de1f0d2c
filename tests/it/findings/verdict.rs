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
    assert_eq!(run.finding("full-gc-fallback")["folded_under"], "live-set-growth");
    // An error stays in sight beside a warning.
    assert_eq!(run.finding("evacuation-failure")["caused_by"], "live-set-growth");
    assert!(run.finding("evacuation-failure")["folded_under"].is_null());
    let without_leak = Run::recorded("jdk21-g1-warmup");
    assert_eq!(without_leak.finding("evacuation-failure")["caused_by"], "full-gc-fallback");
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
    assert!(text.replace("\n  ", " ").contains("(needs '-Xlog:gc*,safepoint:file="));
}

#[test]
fn findings_do_not_contradict_each_other() {
    let mut short_runs = 0;
    for trace in traces_in(&fixture("")).into_iter().filter(|trace| trace.is_file()) {
        let run = Run::of_text(std::fs::read(&trace).unwrap());
        let is = |rule, status| {
            run.0["findings"].is_array() && run.lists(rule) && run.finding(rule)["status"] == status
        };
        if is("out-of-memory", "fired") || is("thrashing", "fired") {
            short_runs += 1;
            assert!(!is("live-set-growth", "clear") && !is("heap-tight", "clear"), "{trace:?}");
        }
    }
    assert!(short_runs > 5, "{short_runs}");
}

#[test]
fn a_range_inside_a_pause_is_stopped() {
    let log =
        super::jvm_log("G1", 3, 10_000, |_| super::full("G1 Compaction Pause", 900, 400, 4000));
    let options = gclens::ReportOptions::new().range_ms(Some(17_000.0), Some(19_000.0));
    let run = Run::with(&[log.as_bytes()], &options);
    assert_eq!(
        (&run.0["pauses"]["count"], run.0["mmu"][0]["utilization"].as_f64()),
        (&0.into(), Some(0.0))
    );
    assert_eq!(run.answer("long-pause"), "error");
}

#[test]
fn a_trace_without_collections_clears_no_rule_about_them() {
    let run = Run::of("faults/stalls-only.log");
    assert_eq!(run.finding("allocation-stall")["status"], "fired");
    assert!(run.findings().iter().all(|finding| finding["status"] != "clear"));
}
