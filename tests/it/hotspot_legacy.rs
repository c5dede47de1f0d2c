//! The GC logs of JDK 8 and older, beyond what the fixtures' expected values hold.

use crate::support::{fixture_bytes, load, named, only_run, report};
use gclens::ReportOptions;
use serde_json::{Value, json};

const KIB: u64 = 1024;

/// The only pause of a log.
#[track_caller]
fn pause(text: &str) -> Value {
    let mut run = only_run(text);
    assert_eq!(run["pauses"]["count"], 1, "{text}");
    run["longest_pauses"][0].take()
}

fn young(stamp: &str) -> String {
    format!("{stamp}[GC 900K->100K(2000K), 0.0100000 secs]\n")
}

fn runs_of(files: &[&[u8]]) -> Vec<Value> {
    let report = load(files).unwrap().report(&ReportOptions::new()).to_json();
    report["runs"].as_array().unwrap().clone()
}

fn counts(runs: &[Value]) -> Vec<u64> {
    runs.iter().map(|run| run["pauses"]["count"].as_u64().unwrap()).collect()
}

#[test]
fn every_form_of_record_gives_its_kind_and_outer_figures() {
    let records = [
        ("Young", None, "[ParNew 90K->10K(200K), 0.0200000 secs]"),
        (
            "Young",
            None,
            "[GC1,000: [DefNew: 50K->5K(60K), 0,0190000 secs] 90K->10K(200K), 0,0200000 secs]",
        ),
        (
            "Young",
            None,
            "[GCAdaptiveSizeStart: 1.010 collection: 1\n [PSYoungGen: 50K->5K(60K)] 90K->10K(200K), 0.0200000 secs]",
        ),
        (
            "Young",
            Some("promotion failed"),
            "[GC-- [PSYoungGen: 50K->50K(60K)] 90K->10K(200K), 0.0200000 secs]",
        ),
        (
            "Young",
            Some("to-space exhausted"),
            "[GC pause (young)-- 90K->10K(200K), 0.0200000 secs]",
        ),
        (
            "Young",
            Some("initial-mark"),
            "[GC pause (young)\n (initial-mark), 0.02000000 secs]\n   [ 90K->10K(200K)]",
        ),
        (
            "Mixed",
            None,
            "[GC pause (partial)1.001: [GC concurrent-count-end, 0.5000000]\n 90K->10K(200K), 0.0200000 secs]",
        ),
        (
            "Full",
            None,
            "[Full GC[Unloading class a.B]\n[Unloading class a.C]\n 90K->10K(200K), 0.0200000 secs]",
        ),
        (
            "Full",
            None,
            "[Full GC 1.000: [Class Histogram:\n 1: 4 96 [C\n 2: 1 16 [[I\n, 0.0010000 secs] 90K->10K(200K), 0.0200000 secs]",
        ),
        (
            "Full",
            Some("GC time is exceeding GCTimeLimit"),
            "[Full GC 90K->10K(200K) [PSPermGen: 7K->7K(9K)]\tGC time is exceeding GCTimeLimit of 98%\n, 0.0200000 secs]",
        ),
        (
            "Full",
            Some("concurrent mode failure"),
            "[GC 1.000: [ParNew: 50K->50K(60K), 0.0001000 secs]1.000: [CMS1.002: [CMS-concurrent-mark: 0.400/0.500 secs] [Times: user=0.40 sys=0.00, real=0.50 secs]\n \
          (concurrent mode failure): 40K->10K(140K), 0.0190000 secs] 90K->10K(200K), [CMS Perm : 7K->7K(9K)] icms_dc=5 , 0.0200000 secs]",
        ),
        (
            "Remark",
            None,
            "[GC[YG occupancy: 50 K (60 K)]{Heap before GC invocations=1 (full 0):\n eden space 50K, 99% used [0x10, 0x20, 0x30)\n\
          1.000: [GC 1.000: [ParNew: 50K->5K(60K), 0.0100000 secs] 90K->10K(200K), 0.0110000 secs]\n1.011: [Rescan (parallel) , 0.0080000 secs] [1 CMS-remark: 5K(140K)] 10K(200K), 0.0200000 secs]",
        ),
        ("Degenerated GC", None, "[Pause Degenerated GC (Mark) 90K->10K(200K), 20.000 ms]"),
    ];
    for (kind, remark, record) in records {
        let pause = pause(&format!("1.000: {record}\n"));
        let found = ["kind", "start_ms", "duration_ms", "before_bytes", "after_bytes"]
            .map(|field| &pause[field]);
        assert_eq!(json!(found), json!([kind, 1000.0, 20.0, 90 * KIB, 10 * KIB]), "{record}");
        assert_eq!(pause["remarks"][0], json!(remark), "{record}");
    }
}

#[test]
fn a_cause_keeps_its_own_parentheses() {
    assert_eq!(
        pause("[Full GC (System.gc())  9K->1K(20K), 0.0100000 secs]")["cause"],
        "System.gc()"
    );
}

#[test]
fn an_announced_shenandoah_pause_is_stamped_at_its_end() {
    let pause = pause(
        "Trigger: Handle Allocation Failure\n1.000: [Pause Full, start]\n1.250: [Pause Full 9M->1M(20M), 250.000 ms]\n",
    );
    assert_eq!(
        (&pause["start_ms"], &pause["cause"]),
        (&json!(1000.0), &json!("Allocation Failure"))
    );
}

#[test]
fn the_programs_output_is_no_part_of_a_record() {
    let run = only_run(
        "[GC-monitor] up\n1.000: [GC 1.000: [ParNew\n[main] sent [batch took 7 ms] to [queue\n\
         : 50K->5K(60K), 0.0190000 secs] 90K->10K(200K), 0.0200000 secs]\n[GC] fine\n9.999: [Job done]\n",
    );
    assert_eq!(
        (&run["pauses"]["total_ms"], &run["time"]["end_ms"]),
        (&json!(20.0), &json!(1020.0))
    );
    assert_eq!(run["phases"].as_array().unwrap().len(), 2);
}

#[test]
fn g1s_rows_are_phases_and_hold_the_references() {
    let run = only_run(fixture_bytes("hotspot-legacy/jdk8-g1-verbose.log"));
    assert_eq!(named(&run["phases"], "Pause Young > Parallel Time > Object Copy")["count"], 7);
    assert_eq!(named(&run["phases"], "Pause Young > Other > Ref Proc > WeakReference")["count"], 7);
}

#[test]
fn only_stops_without_a_pause_are_safepoints() {
    let stop = |stamp, seconds| {
        format!("{stamp}Total time for which application threads were stopped: {seconds} seconds\n")
    };
    for stamps in [["0.500: ", "1.011: ", "2.000: "], [""; 3]] {
        let run = only_run(
            stop(stamps[0], "0.0030000")
                + &young("1.000: ")
                + &stop(stamps[1], "0.0110000")
                + &stop(stamps[2], "0.0040000"),
        );
        assert_eq!(
            (&run["pauses"]["total_ms"], &run["safepoints"]["total_ms"]),
            (&json!(10.0), &json!(7.0))
        );
        assert_eq!(run["longest_pauses"][0]["start_ms"], 1000.0);
    }
}

#[test]
fn dates_alone_count_from_the_first() {
    let run = only_run(
        young("2001-09-09T01:46:40.000+0000: ") + &young("2001-09-09T02:46:42.500+0100: "),
    );
    assert_eq!(run["time"]["end_ms"], 2510.0);
    assert_eq!(run["time"]["wall_zero_ms"], 1_000_000_000_000.0);
}

#[test]
fn a_restart_begins_a_run() {
    let uptime_falls = young("5.000: ") + &young("6.000: ") + &young("0.500: ");
    assert_eq!(counts(&runs_of(&[uptime_falls.as_bytes()])), [2, 1]);
    let started_later = young("2026-03-04T10:00:01.000+0000: 1.000: ")
        + &young("2026-03-04T11:00:02.000+0000: 2.000: ");
    assert_eq!(counts(&runs_of(&[started_later.as_bytes()])), [1, 1]);
    let log = fixture_bytes("hotspot-legacy/jdk8-serial-plain.log");
    assert_eq!(counts(&runs_of(&[&log.repeat(2)])), [39, 39]);
}

#[test]
fn rotated_files_join_in_any_order_even_when_concatenated() {
    let [first, second, third] = ["2", "0", "1.current"]
        .map(|name| fixture_bytes(&format!("hotspot-legacy/jdk8-parallel-rotated/gc.log.{name}")));
    let whole = runs_of(&[&third, &first, &second]);
    assert_eq!(counts(&whole), [92]);
    assert_eq!(
        runs_of(&[&[&second[..], &third, &first].concat()])[0]["pauses"],
        whole[0]["pauses"]
    );

    let holed = runs_of(&[&third, &first]);
    let running = |runs: &[Value]| runs[0]["time"]["running_ms"].as_f64().unwrap();
    assert_eq!(holed.len(), 1);
    // From the end of the pause at 9.818 s to the one at 10.853 s.
    assert_eq!((running(&whole) - running(&holed)).round(), 1027.0);
}

#[test]
fn files_without_headers_join_only_when_their_times_follow() {
    let log = |seconds: [u32; 2]| seconds.map(|second| young(&format!("{second}.000: "))).concat();
    for (other, expected) in [([30, 40], &[4][..]), ([15, 25], &[2, 2]), ([900, 910], &[2, 2])] {
        assert_eq!(counts(&runs_of(&[log(other).as_bytes(), log([10, 20]).as_bytes()])), expected);
    }
}

#[test]
fn a_cut_record_is_left_out_with_a_warning() {
    let record =
        "2.000: [GC 2.000: [ParNew: 50K->5K(60K), 0.0190000 secs] 90K->10K(200K), 0.0200000 secs]";
    let tails =
        ("2.000: [GC".len()..record.len()).map(|end| (young("1.000: ") + &record[..end], 2));
    let heads = (2..record.rfind(" 0.02").unwrap())
        .map(|start| (format!("{}\n{}", &record[start..], young("3.000: ")), 1));
    for (text, line) in tails.chain(heads) {
        let report = report(&text);
        assert_eq!(report["warnings"][0]["line"], line, "{text}");
        assert_eq!(counts(report["runs"].as_array().unwrap()), [1], "{text}");
        assert_eq!(report["runs"][0]["pauses"]["total_ms"], 10.0, "{text}");
    }
}

#[test]
fn a_header_alone_opens_and_its_flags_are_private() {
    let run = only_run(
        "Java HotSpot(TM) 64-Bit Server VM (25.1-b01) for linux-amd64 JRE (1.8.0_51-b16), built on\n\
         CommandLine flags: -XX:MaxHeapSize=1048576 -XX:OnOutOfMemoryError=kill -9 %p -XX:+UseG1GC \n",
    );
    assert_eq!(
        json!([run["collector"], run["runtime_version"], run["pauses"]["count"]]),
        json!(["G1", "1.8.0_51-b16", 0])
    );
    let flag = named(&run["settings"], "OnOutOfMemoryError");
    assert_eq!((&flag["value"], &flag["private"]), (&json!("kill -9 %p"), &json!(true)));
}

#[test]
fn a_remark_of_jdk5_holds_its_scavenge() {
    let remark = pause(
        "4.000: [GC[YG occupancy: 900 K (1000 K)]4.000: [Scavenge-Before-Remark4.000: [Full GC 4.000: \
         [ParNew: 900K->0K(1000K), 0.0200000 secs] 5000K->4200K(9000K), 0.0210000 secs]\n\
         , 0.0220000 secs]\n\
         4.022: [Rescan (parallel) , 0.0300000 secs] [1 CMS-remark: 4200K(8000K)] 4200K(9000K), 0.0530000 secs]\n",
    );
    assert_eq!(remark["duration_ms"], 53.0);
}
