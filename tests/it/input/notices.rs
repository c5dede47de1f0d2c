//! What runtimes print as they run out of memory, and logs that hold no pause.

use crate::support::{named, only_run};

const PAUSE: &str = "[1.000s][info][gc] GC(0) Pause Young (Normal) 6M->2M(96M) 10.000ms\n";
const OLD_PAUSE: &str = "1.000: [GC (Allocation Failure)  6000K->2000K(96000K), 0.0100000 secs]\n";

fn safepoint(second: u32, operation: &str) -> String {
    format!(
        "[{second}.000s] Entering safepoint region: {operation}\n[{second}.500s] Total time for \
         which application threads were stopped: 0.5000000 seconds, Stopping threads took: \
         0.0001000 seconds\n"
    )
}

#[test]
fn each_sign_of_running_out_keeps_its_reason() {
    let direct = "java.lang.OutOfMemoryError: Cannot reserve 1048576 bytes of direct buffer \
                  memory (allocated: 16777216, limit: 16777216)\n";
    let metaspace = "Metaspace (class) allocation failed for size 459\n";
    for (log, reason) in [
        (format!("{PAUSE}{direct}"), "Cannot reserve N bytes of direct buffer memory"),
        (format!("{PAUSE}[2.000s][info][gc,metaspace] {metaspace}"), "Metaspace (class)"),
        (format!("{OLD_PAUSE}{metaspace}"), "Metaspace (class)"),
        (PAUSE.to_owned() + &safepoint(2, "ReportJavaOutOfMemory"), "ReportJavaOutOfMemory"),
    ] {
        let run = only_run(&log);
        let finding = named(&run["findings"], "out-of-memory");
        assert_eq!(finding["status"], "fired", "{log}");
        assert!(finding.to_string().contains(reason), "{finding}");
    }
}

#[test]
fn safepoints_alone_are_a_run_with_the_collectors_stops_too() {
    let run = only_run(safepoint(2, "G1CollectForAllocation") + &safepoint(4, "RevokeBias"));
    assert_eq!(run["safepoints"]["count"], 2, "{run}");
    assert_eq!(run["safepoints"]["total_ms"], 1000.0);
}
