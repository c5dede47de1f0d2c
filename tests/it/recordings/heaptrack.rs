use super::{assert_refused, assert_survives_damage, assert_warns, fired};
use crate::support::{only_run, report};

/// `grow` has two blocks of 16 bytes at the peak, and `main` one of 256.
const PROFILE: &str = "v 10400 3\nX ./shop --token=secret\ns 4 main\ns 4 grow\n\
    s 1b operator new(unsigned long)\ni 10 0 1\ni 20 0 2\ni 30 0 3\nt 1 0\nt 2 1\nt 3 2\na 10 3\na 100 1\n\
    + 0\n+ 0\n+ 1\n- 1\nc a\n+ 0\n- 0\n- 0\nc 14\n# strings: 3\n# ips: 3\n";

#[test]
fn a_site_has_its_share_of_the_peak_and_is_named_outside_the_allocator() {
    let run = only_run(PROFILE);
    let (all, site) = (&run["allocations"], &run["allocations"]["sites"][0]);
    assert_eq!([&all["peak_bytes"], &all["total_bytes"], &all["live_bytes"]], [288, 304, 16]);
    assert!(site["name"] == "grow" && site["peak_bytes"] == 32, "{all}");
    assert_eq!(run["settings"][0]["private"], true);
}

#[test]
fn strings_have_no_length_before_version_3() {
    let old = PROFILE.replace("10400 3", "10200 2").replace("s 4 ", "s ").replace("s 1b ", "s ");
    assert_eq!(only_run(old)["allocations"], only_run(PROFILE)["allocations"]);
}

#[test]
fn a_cut_or_damaged_profile_keeps_what_came_before() {
    let cut = report(PROFILE.split("- 1").next().unwrap());
    assert_warns(&cut, "cut off");
    assert_eq!(cut["runs"][0]["allocations"]["live_bytes"], 288);
    let damaged = report(PROFILE.replace("- 1", "- ffffffff"));
    assert_warns(&damaged, "damaged");
    assert_eq!(damaged["runs"][0]["allocations"], cut["runs"][0]["allocations"]);
}

#[test]
fn short_lines_are_read_as_long_ones_are() {
    let with = |ending: &str, zeros: usize| {
        let kinds = "a 18 1\n".repeat(0x1200);
        let event = |sign, kind: usize| format!("{sign} {}{kind:x}{ending}", "0".repeat(zeros));
        let pair = |kind: usize| event('+', kind) + &event(['-', '+'][kind % 3 % 2], kind);
        let events: String = (2..0x1200).step_by(7).map(pair).collect();
        only_run(PROFILE.replace("c 14\n", &format!("{kinds}{events}c 14\n")))["allocations"].take()
    };
    let long = with("\n", 8);
    assert!(long["total_count"].as_u64().unwrap() > 800);
    for (ending, zeros) in [("\n", 0), ("\n", 1), ("\n", 3), ("\r\n", 0)] {
        assert_eq!(with(ending, zeros), long);
    }
    for line in ["- g", "+ 1 ", "+ ", ", 0 0\n+ -1", "a ffffffffffffffff 1\n+ 2"] {
        assert_warns(&report(PROFILE.replace("- 1", line)), "damaged");
    }
}

#[test]
fn raw_files_and_other_versions_are_refused() {
    assert_refused(b"v 10400 3\nx 6 ./shop\nm 1 -\n", "heaptrack_interpret");
    assert_refused(PROFILE.replace("10400 3", "10900 4").as_bytes(), "version 4");
}

#[test]
fn damage_never_panics() {
    assert_survives_damage(PROFILE.as_bytes(), 200);
}

#[test]
fn many_temporary_blocks_and_memory_outside_blocks_are_notes() {
    let more = format!("I 1000 10\nR 10000\n{}c 14\n", "+ 0\n- 0\n".repeat(100_000));
    let run = only_run(PROFILE.replace("c 14\n", &more));
    assert!(fired(&run, "temporary-blocks").contains("grow made"));
    assert!(fired(&run, "untracked-native").contains("256 MiB"));
}
