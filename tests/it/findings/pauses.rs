//! Rules about stops that are long, or many.

use super::{Run, jvm_log, young};
use crate::support::fixture_bytes;
use gclens::ReportOptions;

const WHOLE_LOG: &str = "'-Xlog:gc*,safepoint:file=gc.log:time,uptime,level,tags'";

#[test]
fn long_pause() {
    let run = Run::of("hotspot/jdk17-parallel-no-decorators.log");
    assert_eq!((run.answer("long-pause"), run.number("long-pause", "count")), ("warning", 4.0));
    assert_eq!(run.finding("long-pause")["event"]["index"], run.0["longest_pauses"][0]["index"]);
    assert_eq!(run.finding("long-pause")["line"], run.0["longest_pauses"][0]["line"]);
    assert_eq!(Run::healthy_g1().answer("long-pause"), "clear");
    let starved = Run::recorded("jdk17-parallel-growing");
    assert_eq!(starved.finding("long-pause")["caused_by"], "cpu-starved");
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
    // This pause takes 60 ms, after 116 ms of steps.
    let options = ReportOptions::new().pause_goal_ms(70.0).range_ms(Some(1500.0), Some(1510.0));
    let real = Run::with(&[&fixture_bytes("v8/node20-with-app-output.log")], &options);
    assert_eq!((real.answer("long-pause"), &real.0["pauses"]["count"]), ("clear", &1.into()));
    assert_eq!(marked("9.0").answer("long-pause"), "clear");
    assert_eq!(marked("120.0").answer("long-pause"), "warning");
}

#[test]
fn slow_remark() {
    let remark = |name| Run::with_goal(&format!("findings/{name}.log.gz"), 20.0);
    let g1 = remark("jdk17-g1-weak-references");
    assert_eq!(g1.answer("slow-remark"), "warning");
    g1.assert_says("slow-remark", "message", "158 ms, 93.3% of it in Reference Processing");
    let cms = remark("jdk8-cms-weak-references");
    cms.assert_says("slow-remark", "next_step", "ParallelRefProcEnabled");
    assert_eq!(Run::healthy_g1().answer("slow-remark"), "clear");
    remark("jdk17-g1-weak-references-plain").assert_says("slow-remark", "needs", "phases=debug");
}

#[test]
fn gc_overhead() {
    assert_eq!(Run::of("hotspot/jdk17-serial-all.log").answer("gc-overhead"), "warning");
    assert_eq!(Run::healthy_g1().answer("gc-overhead"), "clear");
    let after_a_lull = Run::recorded("jdk17-serial-lull");
    after_a_lull.assert_says("gc-overhead", "message", "82% of the worst 2 s, and 3.2% overall");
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
    // Times tick in 10 ms, so these short pauses seem to get none.
    assert_eq!(Run::recorded("jdk17-g1-few-humongous").answer("cpu-starved"), "clear");
    let one_worker = |_| young(100, 300) + "\nUser=0.29s Sys=0.00s Real=0.30s";
    let one_worker = Run::of_text(jvm_log("Parallel", 10, 60_000, one_worker));
    assert_eq!(one_worker.answer("cpu-starved"), "clear");
    assert_eq!(Run::of("hotspot/jdk17-g1-basic.log").finding("cpu-starved")["needs"], WHOLE_LOG);
}

#[test]
fn kernel_time() {
    let untouched = Run::recorded("jdk17-parallel-first-touch");
    assert_eq!(untouched.answer("kernel-time"), "warning");
    untouched.assert_says("kernel-time", "next_step", "AlwaysPreTouch");
    assert_eq!(Run::healthy_g1().answer("kernel-time"), "clear");
    assert_eq!(Run::recorded("jdk17-parallel-growing").answer("kernel-time"), "clear");
}

#[test]
fn safepoint() {
    let dumps = Run::recorded("jdk17-serial-thread-dumps");
    assert_eq!(dumps.answer("safepoint"), "warning");
    dumps.assert_says("safepoint", "message", "ThreadDump");
    assert_eq!(Run::recorded("jdk17-parallel-steady").answer("safepoint"), "clear");
    let only_gc = Run::with_goal("findings/jdk17-serial-idle-explicit.log.gz", 40.0);
    assert_eq!(["long-pause", "safepoint"].map(|rule| only_gc.answer(rule)), ["warning", "clear"]);
}

#[test]
fn the_flag_that_is_needed_is_that_of_the_jdk() {
    let needs = |run: Run| run.finding("safepoint")["needs"].clone();
    assert_eq!(needs(Run::of("hotspot/jdk11-cms-all.log")), WHOLE_LOG);
    assert_eq!(
        needs(Run::of("hotspot-legacy/jdk8-g1-plain.log")),
        "-XX:+PrintGCApplicationStoppedTime"
    );
    assert_eq!(needs(Run::recorded("jdk8-cms-leak")), "-XX:+PrintGCApplicationStoppedTime");
}

#[test]
fn findings_follow_the_range() {
    let log = fixture_bytes("findings/jdk21-g1-leak.log.gz");
    let until = |ms| Run::with(&[&log], &ReportOptions::new().range_ms(None, Some(ms)));
    assert_eq!(until(22_000.0).answer("full-gc-fallback"), "clear");
    assert_eq!(until(30_000.0).number("full-gc-fallback", "count"), 2.0);
}
