//! The variants of the rules for V8 and SpiderMonkey.

use super::Run;

#[test]
fn v8_thrashes_before_it_gives_up() {
    let run = Run::recorded("node20-thrashing");
    assert_eq!((run.answer("thrashing"), run.number("thrashing", "count")), ("error", 4.0));
    assert_eq!(Run::recorded("node20-steady").answer("thrashing"), "clear");
    assert_eq!(Run::recorded("node20-buffers").answer("thrashing"), "clear");
}

#[test]
fn v8_falls_back_when_it_has_not_marked() {
    let run = Run::recorded("node20-no-incremental");
    assert_eq!(run.answer("full-gc-fallback"), "warning");
    run.assert_says("full-gc-fallback", "next_step", "--max-old-space-size");
    assert_eq!(Run::recorded("node20-steady").answer("full-gc-fallback"), "clear");
    assert_eq!(Run::recorded("node20-buffers").answer("full-gc-fallback"), "clear");
}

#[test]
fn buffers_outside_the_heap_start_collections() {
    for run in [Run::recorded("node20-buffers"), Run::of("findings/js102-buffers.txt")] {
        assert_eq!(run.answer("humongous"), "note");
        assert_eq!(run.finding("humongous")["title"], "Memory outside the heap");
    }
    let sliced = Run::of("findings/js102-buffers.txt");
    assert_eq!(sliced.number("humongous", "count"), 12.0, "cycles, not their 31 slices");
    assert_eq!(Run::recorded("node20-steady").answer("humongous"), "clear");
    assert_eq!(Run::of("spidermonkey/js102-allocation-triggered.log").answer("humongous"), "clear");
}

#[test]
fn spidermonkey_runs_short_of_memory() {
    let last_ditch = Run::of("findings/js102-last-ditch.txt");
    assert_eq!(last_ditch.answer("thrashing"), "warning");
    last_ditch.assert_says("thrashing", "message", "LAST_DITCH");
    assert_eq!(Run::of("findings/js102-buffers.txt").answer("thrashing"), "clear");
    // Only a browser sends this reason.
    let pressed = Run::altered(
        "spidermonkey/js102-incremental-resets.log",
        "Reason: API",
        "Reason: MEM_PRESSURE",
    );
    pressed.assert_says("thrashing", "message", "MEM_PRESSURE");
}

#[test]
fn spidermonkey_resets_count_unless_the_program_asked() {
    const RULE: &str = "full-gc-fallback";
    assert_eq!(Run::of("spidermonkey/js78-major-and-minor.txt").answer(RULE), "warning");
    assert_eq!(Run::of("spidermonkey/js102-allocation-triggered.log").answer(RULE), "clear");
    let asked = Run::of("spidermonkey/js102-incremental-resets.log");
    assert_eq!([RULE, "explicit-gc"].map(|rule| asked.answer(rule)), ["clear", "warning"]);
    Run::of("findings/js102-buffers.txt").assert_says(RULE, "message", "that fell behind.");
}

#[test]
fn a_slice_over_its_budget_is_a_note_and_shutdown_is_no_pause() {
    let run = Run::of("findings/js102-buffers.txt");
    assert_eq!(run.answer("long-pause"), "note");
    run.assert_says("long-pause", "message", "10 slices took over twice the budget");
    assert_eq!(Run::with_goal("findings/js102-buffers.txt", 50.0).answer("long-pause"), "clear");
}

#[test]
fn a_full_store_buffer_changes_the_advice() {
    const RULE: &str = "frequent-young";
    let writes = Run::of("findings/js102-store-buffer.txt.gz");
    writes.assert_says(RULE, "message", "A full store buffer started 99.9% of them");
    writes.assert_says(RULE, "next_step", "Store fewer new objects");
    let allocations = Run::of("spidermonkey/js102-major-and-minor.txt");
    allocations.assert_says(RULE, "next_step", "enlarge the nursery");
}

#[test]
fn page_faults_slow_a_slice() {
    const LOG: &str = "spidermonkey/js102-allocation-triggered.log";
    assert_eq!(Run::of(LOG).answer("kernel-time"), "clear");
    let swapping = |faults| Run::altered(LOG, "Page Faults: 0", &format!("Page Faults: {faults}"));
    assert_eq!(swapping(100).answer("kernel-time"), "warning");
    assert_eq!(swapping(99).answer("kernel-time"), "clear");
}
