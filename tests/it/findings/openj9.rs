//! The collector rules on OpenJ9. The logs are written from its schema.

use super::{Run, lines};

const FAILURE: &str = r#"<af-start totalBytesRequested="64"/>"#;

/// Five pauses of 900 ms, one a second, that each leave `free_mib` of a full 100 MiB heap free.
fn log(policy: &str, kind: &str, free_mib: u64, elements: &str) -> Run {
    let header = format!(
        r#"<verbosegc xmlns="http://www.ibm.com/j9/verbosegc" version="1">
<initialized id="1" timestamp="2026-01-01T00:00:00.000">
<attribute name="gcPolicy" value="-Xgcpolicy:{policy}"/>
<attribute name="maxHeapSize" value="0x6400000"/>
</initialized>
"#
    );
    let pause = |n| {
        let (at, free) = (format!("2026-01-01T00:00:0{}", n + 1), free_mib << 20);
        format!(
            r#"<exclusive-start timestamp="{at}.000"/>
{elements}
<gc-start type="{kind}"><mem-info free="0" total="104857600"/></gc-start>
<gc-end type="{kind}" usertimems="100.0" systemtimems="0.0"><mem-info free="{free}" total="104857600"/></gc-end>
<exclusive-end timestamp="{at}.900" durationms="900.0"/>"#
        )
    };
    Run::of_text(header + &lines(5, pause))
}

fn asked(reason: &str) -> String {
    format!(r#"<sys-start reason="{reason}"/>"#)
}

#[test]
fn a_full_heap() {
    let answers = |run: Run| ["thrashing", "heap-tight"].map(|rule| run.answer(rule).to_owned());
    assert_eq!(answers(log("gencon", "global", 1, FAILURE)), ["error", "warning"]);
    assert_eq!(answers(log("gencon", "global", 60, FAILURE)), ["clear", "clear"]);
    assert_eq!(answers(log("gencon", "global", 1, &asked("explicit"))), ["clear", "warning"]);
}

#[test]
fn excessive_gc_is_thrashing_until_an_allocation_fails() {
    let warned = |words| log("gencon", "global", 9, &format!(r#"<warning details="{words}"/>"#));
    let first = warned("excessive gc activity detected");
    assert_eq!(
        ["thrashing", "out-of-memory"].map(|it| first.answer(it)),
        ["warning", "cannot-tell"]
    );
    let last = warned("excessive gc activity detected, will fail on allocate");
    assert_eq!(last.answer("out-of-memory"), "error");
}

#[test]
fn only_balanced_falls_back_to_global_collections() {
    const RULE: &str = "full-gc-fallback";
    let global = |elements: &str| log("balanced", "global garbage collect", 60, elements);
    assert_eq!(global(FAILURE).answer(RULE), "error");
    assert_eq!(Run::of("openj9/balanced.xml").answer(RULE), "clear");
    for reason in ["explicit", "vm idle", "native out of memory"] {
        assert_eq!(global(&asked(reason)).answer(RULE), "clear", "{reason}");
    }
    assert!(!log("gencon", "global", 60, FAILURE).lists(RULE));
}

#[test]
fn a_full_survivor_space_is_no_evacuation_failure() {
    const RULE: &str = "evacuation-failure";
    let failed =
        |space| log("gencon", "scavenge", 60, &format!(r#"<copy-failed type="{space}"/>"#));
    assert_eq!(failed("tenure").answer(RULE), "warning");
    assert_eq!(failed("nursery").answer(RULE), "clear");
    assert_eq!(Run::of("openj9/gencon-unclosed.xml").answer(RULE), "error");
}

#[test]
fn the_advice_is_for_openj9() {
    let next_step = |reason, rule, words| {
        log("gencon", "global", 60, &asked(reason)).assert_says(rule, "next_step", words);
    };
    next_step("explicit", "explicit-gc", "caller of System.gc()");
    next_step("explicit not aggressive", "explicit-gc", "caller of System.gc()");
    next_step("rasdump", "explicit-gc", "Find the tool");
    next_step("explicit", "cpu-starved", "-Xgcthreads");
}
