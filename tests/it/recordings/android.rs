use super::{assert_survives_damage, assert_warns};
use crate::support::{assert_near, named, only_run, report};

const GC: &str = "Background young concurrent copying GC freed 81234(4096KB) AllocSpace objects, \
                  3(-60KB) LOS objects, 31% free, 14MB/21MB, paused 500us,1.5ms total 100ms";

#[test]
fn every_layout_gives_the_pid_and_the_figures() {
    for heading in [
        "06-03 09:12:45.660  2214  2221 I art     : ",
        "2023-06-03 09:12:45.660 +0200  2214  2221 I art     : ",
        "06-03 09:12:45.660 u0_a12  2214  2221 I art     : ",
        "06-03 09:12:45.660 I/art     ( 2214): ",
        "I/zygote64( 2214): ",
        "2023-05-09 11:32:13.467  2214-2221  example.recipes   com.example.recipes   I  ",
        "11-20 15:02:43.984 2214-2221/com.example.gallery I/art: ",
        "[ 06-03 09:12:45.660  2214: 2221 I/art ]\n",
    ] {
        let run = only_run(format!("{heading}{GC}\n"));
        assert_eq!(run["label"], "pid 2214", "{heading}");
        assert_eq!(run["pauses"]["total_ms"], 2.0, "{heading}");
        assert_eq!(run["heap"]["peak_used_bytes"], 18 << 20, "{heading}");
    }
}

#[test]
fn time_goes_on_over_a_new_year_and_a_leap_day() {
    for days in [["12-31", "01-01"], ["02-28", "02-29"], ["02-28", "03-01"]] {
        let lines = [(days[0], "23:59:59"), (days[1], "00:00:01")];
        let log = lines.map(|(day, time)| format!("{day} {time}.000  7  8 I art: {GC}\n"));
        assert_near(&only_run(log.concat())["time"]["running_ms"], 2100.0, 0.0);
    }
}

#[test]
fn a_pid_that_starts_again_is_another_run() {
    let gc = format!("I/art(  7): {GC}\n");
    let found =
        report(format!("{gc}I/ActivityManager(  1): Start proc 7:com.shop/u0a1 for x\n{gc}"));
    assert_eq!(
        [&found["runs"][0]["label"], &found["runs"][1]["label"]],
        ["pid 7", "com.shop, pid 7"]
    );
}

#[test]
fn the_oldest_dalvik_forms_are_read() {
    let run = only_run(
        "D/dalvikvm( 9): GC_FOR_MALLOC freed 120 objects / 4800 bytes in 45ms\n\
         D/dalvikvm( 9): GC_EXTERNAL_ALLOC freed <1K, 50% free 2700K/5379K, external 2107K/2619K, paused 30ms\n",
    );
    assert_eq!(run["pauses"]["total_ms"], 75.0);
    assert_eq!(run["heap"]["last_used_bytes"], 2700 << 10);
}

#[test]
fn a_cut_line_is_a_warning_and_no_pause() {
    let found =
        report(format!("I/art( 7): {GC}\nI/art( 7): {}\n", GC.split(",1.5ms").next().unwrap()));
    assert_warns(&found, "a collection was not understood");
    assert_eq!(found["runs"][0]["pauses"]["count"], 2);
}

#[test]
fn damage_never_panics() {
    assert_survives_damage(
        format!("06-03 09:12:45.660  7  8 I art: {GC}\n").repeat(5).as_bytes(),
        200,
    );
}

#[test]
fn art_gives_no_figure_that_needs_every_collection() {
    let line = |second| format!("06-03 09:12:{second}.000  7  8 I art: {GC}\n");
    let run = only_run((10..40).map(line).collect::<String>());
    assert_eq!([&run["pauses"]["count"], &run["pause_goal_ms"]], [60.0, 16.0]);
    for path in ["/mmu", "/pauses/share", "/heap/allocation_bytes_per_s"] {
        assert_eq!(run.pointer(path), None, "{path}");
    }
    assert_eq!(named(&run["findings"], "frequent-young")["status"], "cannot-tell");
}

#[test]
fn a_thread_that_waits_for_longer_than_a_frame_is_a_warning() {
    let wait = "WaitForGcToComplete blocked Alloc on Background for 67.873ms";
    let run = only_run(format!("I/art( 7): {GC}\nI/art( 7): {wait}\n"));
    assert_eq!(named(&run["findings"], "allocation-stall")["severity"], "warning");
}
