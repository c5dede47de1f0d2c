//! Go's `gctrace`, beyond what the fixtures' expected values hold.

use crate::support::{named, only_run, report};

const MIB: u64 = 1 << 20;

fn cycle(number: u32, second: u32, suffix: &str) -> String {
    format!(
        "gc {number} @{second}.000s 2%: 1.5+20+0.5 ms clock, 3+1/9/4+1 ms cpu, 8->11->6 MB, \
         10 MB goal, 0 MB stacks, 0 MB globals, 2 P{suffix}\n"
    )
}

#[test]
fn the_second_pause_follows_the_concurrent_mark() {
    let run = only_run(cycle(1, 4, ""));
    assert_eq!(run["longest_pauses"][0]["start_ms"], 4000.0);
    assert_eq!(run["longest_pauses"][1]["start_ms"], 4021.5);
    assert_eq!(run["heap"]["peak_used_bytes"], 11 * MIB);
    assert_eq!(run["heap"]["last_used_bytes"], 6 * MIB);
}

#[test]
fn forced_and_periodic_cycles_are_told_apart() {
    let run = only_run(
        cycle(1, 1, " (forced)") + "GC forced\n" + &cycle(2, 121, "") + &cycle(3, 122, ""),
    );
    assert_eq!(run["pauses"]["count"], 6);
    assert_eq!(named(&run["pauses_by_cause"], "forced")["count"], 2);
    assert_eq!(named(&run["pauses_by_cause"], "periodic")["count"], 2);
}

#[test]
fn go_1_5_has_three_concurrent_figures() {
    let run = only_run(
        "gc 1 @0.5s 1%: 1+2+3+4+5 ms clock, 1+2+0+1/2/3+5 ms cpu, 4->4->1 MB, 4 MB goal, 1 P",
    );
    assert_eq!(run["pauses"]["total_ms"], 6.0);
    assert_eq!(named(&run["phases"], "concurrent mark")["total_ms"], 9.0);
}

#[test]
fn a_cycle_may_follow_an_unfinished_line_of_the_program() {
    let run = only_run(cycle(1, 1, "") + "loading..." + &cycle(2, 2, ""));
    assert_eq!(run["pauses"]["count"], 4);
}

#[test]
fn the_goal_of_a_disabled_collector_is_no_error() {
    let run = only_run(cycle(1, 1, " (forced)").replace("10 MB goal", "8532210231539 MB goal"));
    assert_eq!(run["heap"]["last_used_bytes"], 6 * MIB);
}

#[test]
fn a_cut_line_warns_and_gives_no_wrong_figure() {
    let last = cycle(2, 2, "").replace("->6 MB", "->10 MB");
    for end in "gc 2 @2.000s".len()..last.trim_end().len() {
        let report = report(cycle(1, 1, "") + &last[..end]);
        let (run, cut) = (&report["runs"][0], &last[..end]);
        assert_eq!(report["warnings"][0]["line"], 2, "{cut}");
        assert_eq!(run["pauses"]["total_ms"], if cut.contains("clock") { 4.0 } else { 2.0 });
        assert_eq!(
            run["heap"]["last_used_bytes"],
            if cut.contains("->10 MB") { 10 * MIB } else { 6 * MIB }
        );
    }
}

#[test]
fn a_mangled_cycle_is_a_warning() {
    let report = report(cycle(1, 1, "") + &cycle(2, 2, "").replace(' ', "_"));
    assert_eq!(report["warnings"][0]["line"], 2);
}
