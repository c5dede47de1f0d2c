use super::{Run, full, jvm_log, young};
use crate::support::{assert_near, fixture_bytes, project_path};
use gclens::ReportOptions;

const RULE: &str = "live-set-growth";
const SERVICES: [&str; 6] =
    ["go1.26", "node20", "jdk21-g1", "jdk17-parallel", "jdk17-shenandoah", "jdk17-zgc"];
const MIB: f64 = 1048576.0;

fn floors(count: u64, every_ms: u64, mib: impl Fn(u64) -> u64) -> Run {
    Run::of_text(jvm_log("Serial", count, every_ms, |n| full("Allocation Failure", 990, mib(n), 9)))
}

#[test]
fn a_leak_is_told_from_warm_up_and_from_a_steady_run() {
    for service in SERVICES {
        let status =
            |mode| Run::recorded(&format!("{service}-{mode}")).finding(RULE)["status"].clone();
        assert_eq!(
            ["leak", "warmup", "steady"].map(status),
            ["fired", "clear", "clear"],
            "{service}"
        );
    }
}

#[test]
fn the_growth_is_what_the_program_leaked() {
    // Four blocks of 4 KiB every 10 ms.
    let leaked = 4.0 * 4096.0 * 100.0 * 3600.0;
    for service in ["go1.26", "node20", "jdk21-g1", "jdk17-parallel", "jdk17-zgc", "jdk8-cms"] {
        let run = Run::recorded(&format!("{service}-leak"));
        assert_near(&run.0["leak"]["trend"]["bytes_per_hour"], leaked, 0.05 * leaked);
        assert!(run.0["leak"]["trend"]["time_to_limit_ms"].is_null(), "a minute is no basis");
    }
}

#[test]
fn a_rate_from_floors_with_garbage_says_so() {
    for service in ["jdk17-shenandoah", "jdk8-cms"] {
        let run = Run::recorded(&format!("{service}-leak"));
        assert_eq!(run.0["leak"]["includes_garbage"], true, "{service}");
        run.assert_says(RULE, "message", "may be too high");
    }
    for service in ["go1.26", "jdk17-zgc", "jdk17-parallel"] {
        let run = Run::recorded(&format!("{service}-leak"));
        assert!(run.0["leak"]["includes_garbage"].is_null(), "{service}");
    }
}

#[test]
fn floors_with_garbage_give_no_time_to_the_limit() {
    let cycle =
        |n| format!("Garbage Collection (Allocation Rate) 900M(90%)->{}M(10%)", 100 + 5 * n);
    let run = Run::of_text(jvm_log("The Z Garbage Collector", 61, 60_000, cycle));
    run.assert_says(RULE, "message", "may be too high");
    assert_eq!(run.0["leak"]["limit_bytes"], 1000 << 20);
    assert!(run.0["leak"]["trend"]["time_to_limit_ms"].is_null());
}

#[test]
fn g1_shows_a_leak_without_any_full_collection() {
    let run = Run::recorded("jdk17-g1-mixed-leak");
    assert_eq!(run.finding(RULE)["status"], "fired");
    assert_eq!(run.0["leak"]["basis"], "cycle of mixed collections");
}

#[test]
fn old_space_that_fills_between_collections_is_no_leak() {
    assert_eq!(Run::recorded("jdk17-g1-roomy-warmup").answer(RULE), "cannot-tell");
    assert_eq!(Run::recorded("jdk17-g1-roomy-steady").answer(RULE), "clear");
}

#[test]
fn a_leak_that_reached_the_limit_still_counts() {
    assert_eq!(Run::recorded("jdk21-g1-leak-oom").answer(RULE), "warning");
    assert_eq!(Run::of("v8/node20-leak-to-oom.log").answer(RULE), "error");
}

#[test]
fn the_start_of_a_steady_run_is_too_short_to_judge() {
    let options = ReportOptions::new().range_ms(None, Some(1500.0));
    let run = Run::with(&[&fixture_bytes("findings/go1.26-steady.log.gz")], &options);
    assert_eq!(run.answer(RULE), "cannot-tell");
}

#[test]
fn a_burst_and_a_cache_that_stopped_filling_are_no_leaks() {
    assert_eq!(
        floors(60, 60_000, |n| if (40..46).contains(&n) { 600 } else { 100 }).answer(RULE),
        "clear"
    );
    assert_eq!(Run::recorded("jdk17-serial-burst").answer(RULE), "clear");
    let filling =
        |n| if n < 30 { full("Allocation Failure", 990, 100 + 10 * n, 9) } else { young(400, 1) };
    assert_eq!(Run::of_text(jvm_log("Serial", 90, 60_000, filling)).answer(RULE), "clear");
}

#[test]
fn an_hour_of_growth_gives_the_time_to_the_limit() {
    let run = floors(61, 60_000, |n| 100 + 5 * n);
    assert_near(&run.number(RULE, "bytes_per_hour").into(), 300.0 * MIB, 1.0);
    assert_near(&run.0["leak"]["trend"]["time_to_limit_ms"], 2.0 * 3.6e6, 1.0);
    run.assert_says(RULE, "message", "the heap is full 2 h later");
}

#[test]
fn the_section_stays_small_however_many_floors_there_are() {
    let run = floors(5000, 1000, |n| 100 + n / 10);
    assert_eq!(run.0["leak"]["floor_count"], 5000);
    assert!(run.0["leak"]["floors"].as_array().unwrap().len() <= 200);
    assert_eq!(run.answer(RULE), "warning");
}

/// The same runs as the benchmark's scorecard.
#[test]
fn no_known_leak_is_clear_and_no_healthy_run_fires() {
    for (folder, right, wrong) in [("leaking", "fired", "clear"), ("healthy", "clear", "fired")] {
        let files = project_path("bench/leaks").join(folder).read_dir().unwrap();
        let status = |file: std::fs::DirEntry| {
            let status =
                Run::of_text(std::fs::read(file.path()).unwrap()).finding(RULE)["status"].clone();
            assert_ne!(status, wrong, "{:?}", file.file_name());
            status
        };
        let answers: Vec<_> = files.flatten().map(status).collect();
        let definite = answers.iter().filter(|&status| status == right).count();
        assert!(answers.len() > 30 && 10 * definite >= 9 * answers.len(), "{folder}: {definite}");
    }
}

#[test]
fn a_heap_that_filled_and_stayed_full_leaked() {
    let run = floors(400, 1000, |n| (100 + 15 * n).min(985));
    assert_eq!(run.finding(RULE)["status"], "fired");
    assert_eq!(floors(400, 1000, |_| 985).answer(RULE), "cannot-tell");
    let burst = floors(400, 1000, |n| if n < 390 { 400 + n / 8 } else { 985 });
    assert!(!burst.finding(RULE)["message"].to_string().contains("until the heap was full"));
}

#[test]
fn a_slight_steady_rise_is_no_all_clear() {
    assert_eq!(floors(40, 60_000, |n| 400 + n * 3 / 4).answer(RULE), "cannot-tell");
}

#[test]
fn a_short_rise_is_a_warning_once_the_heap_is_nearly_full() {
    assert_eq!(floors(20, 1000, |n| 300 + 10 * n).answer(RULE), "note");
    assert_eq!(floors(20, 1000, |n| 660 + 10 * n).answer(RULE), "warning");
}

#[test]
fn growth_outside_the_heap_of_v8_is_not_ruled_out() {
    // The second keeps 5 MB of Buffers a second, beside much garbage.
    for run in ["node20-buffer-leak", "node20-buffer-leak-busy"].map(Run::recorded) {
        assert_eq!(run.answer(RULE), "cannot-tell");
        run.assert_says(RULE, "needs", "external");
    }
    let churn = Run::recorded("node20-buffer-churn");
    assert_eq!(churn.answer(RULE), "clear");
    churn.assert_says(RULE, "message", "does not show Buffers");
}
