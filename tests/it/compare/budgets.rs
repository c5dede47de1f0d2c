//! `gclens check`.

use super::{LARGE, SHOP, SHOP_ZGC, SMALL, SMALL_AGAIN, file_of, path, steady_log};
use crate::support::gclens;

/// Runs `gclens check` on files with flags, and gives all that it wrote once it ended with `code`.
#[track_caller]
fn check(files: &[&str], flags: &str, code: i32) -> String {
    let flags: Vec<_> = flags.split_whitespace().collect();
    let output = gclens(&[&["check"], files, &flags].concat());
    let text = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    assert_eq!(output.status.code(), Some(code), "{flags:?}: {text}");
    text
}

#[test]
fn each_budget_has_a_line_and_one_miss_fails() {
    let flags = "--max-pause 200ms --p99 20ms --max-paused 5% --min-mmu 1s=60% --min-mmu 50ms=10%";
    let expected = "\
ok      --max-pause 200ms: the longest pause is 39.8 ms
MISSED  --p99 20ms: the p99 pause is 39.8 ms, which is just the maximum of 13 pauses
ok      --max-paused 5%: the paused share is 0.55%
ok      --min-mmu 1s=60%: the MMU is 96%, in the 1 s from 3.389 s
ok      --min-mmu 50ms=10%: the MMU is 20.4%, in the 50 ms from 3.389 s
";
    assert_eq!(check(&[LARGE], flags, 1), expected);
}

#[test]
fn a_figure_on_its_limit_passes_and_a_hair_beyond_fails() {
    let (log, baseline) = (steady_log("70.400", 100), steady_log("64.000", 100));
    let regression = format!("--baseline {} --max-regression", path(&baseline));
    let cases = [
        ("--max-pause", "70.4ms", "70.399999ms"),
        ("--p99", "0.0704s", "70399us"),
        ("--max-paused", "7.04%", "7.0399999%"),
        ("--min-mmu", "100ms=29.6%", "100ms=29.6000001%"),
        (&regression, "10%", "9.9999999%"),
    ];
    for (flag, on_limit, beyond) in cases {
        check(&[path(&log)], &format!("{flag} {on_limit}"), 0);
        check(&[path(&log)], &format!("{flag} {beyond}"), 1);
    }
    assert!(check(&[SMALL], "--max-pause 45.6ms", 1).contains("is 45.637 ms"));
}

#[test]
fn a_regression_fails_and_an_improvement_passes() {
    let against = |baseline| format!("--baseline {baseline} --max-regression 10%");
    assert!(check(&[SMALL], &against(LARGE), 1).contains("share went from 0.55% to 6.73% (×12)"));
    check(&[LARGE], &against(SMALL), 0);
    check(&[SMALL], &against(SMALL_AGAIN), 1);
    for same in [SMALL, "v8/node26-workers.log", "nmt/jdk17-g1-at-exit.txt", "dhat/rust-heap.json"]
    {
        check(&[same], &format!("--baseline {same} --max-regression 0%"), 0);
    }
    check(&[SMALL], &against("dhat/rust-heap.json"), 2);
}

#[test]
fn what_the_trace_cannot_measure_never_passes() {
    let cases = [
        ("nmt/jdk17-g1-at-exit.txt", "--max-pause 1s", "hotspot-nmt does not record pauses"),
        ("hotspot/jdk17-zgc-basic.log", "--p99 1s", "-Xlog:gc*"),
        ("hotspot/jdk17-parallel-no-decorators.log", "--max-paused 99%", "uptime decorator"),
        ("hotspot/jdk17-parallel-no-decorators.log", "--min-mmu 1s=1%", "uptime decorator"),
        ("openj9/metronome.xml", "--p99 1s", "does not list every pause"),
        (LARGE, "--min-mmu 1h=1% --max-pause 1ms", "no stretch of 1 h"),
        (LARGE, "--max-pause 1s --from 1h", "the range holds nothing"),
    ];
    for (file, flags, why) in cases {
        assert!(check(&[file], flags, 2).contains(why), "{file} {flags}");
    }
}

#[test]
fn an_unreadable_file_beside_a_good_one_fails() {
    let prose = file_of("Nothing to see here.\n");
    for bad in ["absent.log", path(&prose)] {
        assert!(check(&[LARGE, bad], "--max-pause 1s", 2).contains(bad));
    }
}

#[test]
fn every_run_is_checked_and_a_snapshot_beside_a_log_is_skipped() {
    let text = check(&["v8/node26-workers.log"], "--max-pause 1s", 1);
    assert_eq!(text.lines().filter(|line| line.contains(" of 3]")).count(), 3);
    assert_eq!(check(&["v8/node26-workers.log"], "--max-pause 1h --run 2", 0).lines().count(), 1);
    assert!(check(&[LARGE, "dhat/rust-heap.json"], "--max-pause 1s", 0).contains("skipped"));
}

#[test]
fn a_range_leaves_out_the_warm_up() {
    check(&[LARGE], "--max-pause 30ms", 1);
    check(&[LARGE], "--max-pause 30ms --from 5s", 0);
    assert!(check(&[LARGE], "--p99 1ms --from 4s --to 5s", 0).contains("there is no pause"));
}

#[test]
fn an_mmu_that_is_a_bound_says_so() {
    let bounds = [
        "go/go1.26-forced-with-app-output.log",
        "v8/node20-with-app-output.log",
        "spidermonkey/js102-incremental-resets.log",
    ];
    for file in bounds {
        assert!(check(&[file], "--min-mmu 10ms=0%", 0).contains("%, an upper bound,"), "{file}");
    }
}

#[test]
fn findings_fail_from_the_given_severity_and_follow_the_pause_goal() {
    assert!(check(&["v8/node20-leak-to-oom.log"], "--fail-on error", 1).contains("out-of-memory"));
    check(&[LARGE], "--fail-on warning", 0);
    assert!(check(&[LARGE], "--fail-on warning --pause-goal 20ms", 1).contains("long-pause"));
    check(&[LARGE], "--fail-on error --pause-goal 20ms", 0);
}

#[test]
fn wrong_usage_says_what_is_accepted() {
    assert!(check(&[LARGE], "", 2).contains("no budget is given"));
    assert!(check(&[LARGE], "--max-regression 10%", 2).contains("--baseline"));
    let cases = [
        ("--max-pause", "fast", "200ms"),
        ("--max-pause", "-5ms", "200ms"),
        ("--p99", "14:03", "200ms"),
        ("--max-paused", "0.05", "5%"),
        ("--max-paused", "101%", "5%"),
        ("--min-mmu", "60%", "1s=60%"),
        ("--min-mmu", "0s=60%", "1s=60%"),
        ("--fail-on", "fatal", "note, warning or error"),
        ("--pause-goal", "0", "50ms"),
        ("--max-regression", "-1%", "10%"),
    ];
    for (flag, value, accepted) in cases {
        let text = check(&[LARGE], &format!("{flag} {value}"), 2);
        assert!(text.contains(&format!("\"{value}\"")) && text.contains(accepted), "{text}");
    }
}

#[test]
fn stalls_are_stopped_time() {
    let text = check(&[SHOP_ZGC], &format!("--baseline {SHOP} --max-regression 10%"), 1);
    assert!(
        text.contains("the share in pauses and allocation stalls went from 6.03% to 8.63%"),
        "{text}"
    );
    assert!(check(&[SHOP_ZGC], "--max-stall 1s", 1).contains("1.33 s"));
    assert!(check(&[SHOP], "--max-stall 1ms", 0).contains("no allocation stall"));
    check(&["findings/go1.26-steady.log.gz"], "--max-stall 1s", 2);
}

#[test]
fn another_load_is_no_test() {
    check(&[SHOP_ZGC], &format!("--baseline {SHOP} --same-load"), 0);
    let other = format!("--baseline {SHOP} --same-load --max-regression 1000%");
    assert!(
        check(&["findings/jdk17-serial-lull.log.gz"], &other, 2)
            .contains("the allocation rate went")
    );
}

#[test]
fn outcomes_come_as_json_and_as_junit() {
    let flags = "--max-pause 200ms --p99 20ms";
    let json: serde_json::Value =
        serde_json::from_str(&check(&[LARGE], &format!("{flags} --json"), 1)).unwrap();
    assert_eq!(
        [&json["status"], &json["results"][0]["status"], &json["results"][1]["budget"]],
        ["missed", "met", "--p99 20ms"]
    );
    let xml = check(&[LARGE], &format!("{flags} --junit"), 1);
    assert!(xml.contains(r#"tests="2" failures="1" errors="0""#), "{xml}");
    assert!(
        xml.contains(r#"name="--p99 20ms"><failure message="the p99 pause is 39.8 ms"#),
        "{xml}"
    );
}
