//! Rules about stops that are long, or many.

use super::{Run, jvm_log, lines, young};
use crate::support::fixture_bytes;
use gclens::ReportOptions;

/// Ten pauses with these CPU times in milliseconds.
fn timed(real: u64, user: u64, system: u64) -> Run {
    let [user, system, elapsed] = [user, system, real].map(|ms| ms as f64 / 1e3);
    let times = format!("User={user:.2}s Sys={system:.2}s Real={elapsed:.2}s");
    Run::of_text(jvm_log("Parallel", 10, 60_000, |_| format!("{}\n{times}", young(100, real))))
}

fn cms_remark(seconds: &str, phases: &str) -> Run {
    Run::of_text(format!(
        "9.000: [GC (CMS Final Remark) [YG occupancy: 100 K (900 K)]{phases}[1 CMS-remark: \
         5000K(9000K)] 5100K(9900K), {seconds} secs] [Times: user=0.90 sys=0.00, real=0.90 secs] \n"
    ))
}

#[test]
fn long_pause() {
    let run = Run::of("hotspot/jdk17-parallel-no-decorators.log");
    assert_eq!((run.answer("long-pause"), run.number("long-pause", "count")), ("warning", 4.0));
    assert_eq!(run.finding("long-pause")["event"]["index"], run.0["longest_pauses"][0]["index"]);
    assert_eq!(run.finding("long-pause")["line"], run.0["longest_pauses"][0]["line"]);
    assert_eq!(Run::healthy_g1().answer("long-pause"), "clear");
    assert_eq!(timed(900, 50, 0).finding("long-pause")["folded_under"], "cpu-starved");
}

#[test]
fn a_rare_near_miss_is_a_warning_only_against_the_users_goal() {
    let log = jvm_log("G1", 20, 1000, |n| young(100, if n == 7 { 210 } else { 5 }));
    let with_goal = |ms| Run::with(&[log.as_bytes()], &ReportOptions::new().pause_goal_ms(ms));
    let runs = [Run::of_text(&log), with_goal(200.0), with_goal(210.0)];
    assert_eq!(runs.each_ref().map(|run| run.answer("long-pause")), ["note", "warning", "clear"]);
}

#[test]
fn the_sum_of_v8s_marking_steps_is_not_one_pause() {
    let marked = |biggest: &str| {
        Run::of_text(format!(
            "[1:0x1]     9000 ms: Mark-Compact 9.0 (9.0) -> 8.0 (9.5) MB, 2.50 / 0.00 ms  (+ 400.0 ms in \
             81 steps since start of marking, biggest step {biggest} ms, walltime since start of marking \
             900 ms) (average mu = 0.900, current mu = 0.900) task; \n"
        ))
    };
    assert_eq!(marked("9.0").answer("long-pause"), "clear");
    assert_eq!(marked("120.0").answer("long-pause"), "warning");
}

#[test]
fn slow_remark() {
    let phases =
        "9.000: [Rescan (parallel) , 0.1000000 secs]9.100: [weak refs processing, 0.7900000 secs]";
    cms_remark("0.9000000", phases).assert_says(
        "slow-remark",
        "next_step",
        "ParallelRefProcEnabled",
    );
    assert_eq!(Run::healthy_g1().answer("slow-remark"), "clear");
    cms_remark("0.9000000", "").assert_says("slow-remark", "needs", "-XX:+PrintReferenceGC");
}

#[test]
fn gc_overhead() {
    assert_eq!(Run::of("hotspot/jdk17-serial-all.log").answer("gc-overhead"), "warning");
    assert_eq!(Run::healthy_g1().answer("gc-overhead"), "clear");
    let bad_minute =
        jvm_log("Serial", 3600, 1000, |n| young(100, if n / 60 == 30 { 150 } else { 1 }));
    let run = Run::of_text(bad_minute);
    run.assert_says("gc-overhead", "message", "15% of the worst 50 s, and 0.35% overall");
    assert!((1.8e6..1.82e6).contains(&run.finding("gc-overhead")["start_ms"].as_f64().unwrap()));
}

#[test]
fn cpu_starved() {
    assert_eq!(Run::of("hotspot/jdk17-serial-all.log").answer("cpu-starved"), "note");
    assert_eq!(Run::healthy_g1().answer("cpu-starved"), "clear");
    // Times tick in 10 ms, and one worker uses no more CPU than time.
    assert_eq!(
        [timed(19, 0, 0), timed(300, 290, 0)].each_ref().map(|run| run.answer("cpu-starved")),
        ["clear"; 2]
    );
    assert_eq!(Run::of("hotspot/jdk17-g1-basic.log").finding("cpu-starved")["needs"], "-Xlog:gc*");
}

#[test]
fn kernel_time() {
    assert_eq!(timed(300, 40, 250).answer("kernel-time"), "warning");
    assert_eq!(Run::healthy_g1().answer("kernel-time"), "clear");
    let growing = |n| {
        format!(
            "Pause Young (Allocation Failure) 90M->10M({}M) 300.000ms\nUser=0.04s Sys=0.25s Real=0.30s",
            100 + 50 * n
        )
    };
    assert_eq!(
        Run::of_text(jvm_log("Parallel", 10, 60_000, growing)).answer("kernel-time"),
        "clear"
    );
}

#[test]
fn safepoint() {
    let stopped = |operation: &str, pause: &str| {
        Run::of_text(
            "[0ms][info][gc] Using Serial\n".to_owned()
                + &lines(3, |n| {
                    let at = (n + 1) * 60_000;
                    format!(
                        "[{at}ms][info][gc] GC({n}) {pause}\n[{at}ms][info][safepoint] Safepoint \"{operation}\", Time since last: 1000 ns, \
                 Reaching safepoint: 1000 ns, At safepoint: 900100000 ns, Total: 900101000 ns"
                    )
                }),
        )
    };
    let dumps = stopped("ThreadDump", &young(100, 1));
    assert_eq!(dumps.answer("safepoint"), "warning");
    dumps.assert_says("safepoint", "message", "ThreadDump");
    assert_eq!(Run::recorded("jdk17-parallel-steady").answer("safepoint"), "clear");
    assert_eq!(stopped("GenCollectForAllocation", &young(100, 900)).answer("safepoint"), "clear");
}

#[test]
fn the_flag_that_is_needed_is_that_of_the_jdk() {
    let needs = |run: Run| run.finding("safepoint")["needs"].clone();
    assert_eq!(needs(Run::of("hotspot/jdk11-cms-all.log")), "-Xlog:safepoint");
    assert_eq!(
        needs(Run::of("hotspot-legacy/jdk8-g1-plain.log")),
        "-XX:+PrintGCApplicationStoppedTime"
    );
    assert_eq!(needs(cms_remark("0.9000000", "")), "-XX:+PrintGCApplicationStoppedTime");
}

#[test]
fn findings_follow_the_range() {
    let log = fixture_bytes("findings/jdk21-g1-leak.log.gz");
    let until = |ms| Run::with(&[&log], &ReportOptions::new().range_ms(None, Some(ms)));
    assert_eq!(until(22_000.0).answer("full-gc-fallback"), "clear");
    assert_eq!(until(30_000.0).number("full-gc-fallback", "count"), 2.0);
}
