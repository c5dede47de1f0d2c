//! The evidence that events keep, which reports show only in part.

use crate::base::Nanos;
use crate::load::Loader;
use crate::model::{Event, Measure, Run, Scope, Space, TrackId};

const MIB: i64 = 1 << 20;

fn read(text: &str) -> Run {
    let mut loader = Loader::new();
    loader.begin_file("log");
    loader.push(text.as_bytes());
    let trace = loader.finish().unwrap();
    assert!(trace.data.warnings.is_empty(), "{:?}", trace.data.warnings);
    assert_eq!(trace.data.run_count(), 1);
    trace.data.outlines()[0].clone()
}

fn events(run: &Run, id: TrackId) -> Vec<Event> {
    (0..run.track(id).len()).map(|row| run.track(id).event(row)).collect()
}

/// Each event's kind, cause and remarks.
fn words(run: &Run, id: TrackId) -> Vec<String> {
    let of = |event: &Event| {
        let class = &run.classes[event.class];
        format!(
            "{}|{}|{}",
            class.kind,
            class.cause.as_deref().unwrap_or(""),
            class.remarks.join(",")
        )
    };
    events(run, id).iter().map(of).collect()
}

fn scopes(run: &Run, id: TrackId) -> Vec<Scope> {
    events(run, id).iter().map(|event| run.classes[event.class].scope).collect()
}

const G1_PAUSE: &str = "\
[1.000s] GC(7) Pause Young (Normal) (G1 Evacuation Pause)
[1.000s] GC(7) Using 3 workers of 4 for evacuation
[1.000s] GC(6) Using 1 workers of 1 for marking
[1.001s] GC(7) Desired survivor size 1048576 bytes, new threshold 2 (max threshold 15)
[1.002s] GC(7) Eden regions: 12->0(16)
[1.002s] GC(7) Survivor regions: 1->2(2)
[1.002s] GC(7) Old regions: 4->5
[1.002s] GC(7) Humongous regions: 3->1
[1.002s] GC(7) Metaspace: 77K(320K)->78K(384K) NonClass: 74K(192K)->74K(192K)
[1.002s] GC(7) Pause Young (Normal) (G1 Evacuation Pause) 77M->29M(128M) 2.000ms
[1.002s] GC(7) User=0.03s Sys=0.01s Real=0.02s
";

#[test]
fn a_pause_gathers_the_lines_around_it() {
    let run = read(G1_PAUSE);
    let pause = run.pauses().event(0);
    for (measure, value) in [
        (Measure::Number, 7),
        (Measure::Workers, 3),
        (Measure::TenuringThreshold, 2),
        (Measure::Before(Space::Eden), 48 * MIB),
        (Measure::After(Space::Old), 20 * MIB),
        (Measure::Before(Space::Humongous), 12 * MIB),
        (Measure::Capacity(Space::Metaspace), 384 << 10),
        (Measure::CAPACITY, 128 * MIB),
        (Measure::SystemCpu, 10_000_000),
    ] {
        assert_eq!(pause.get(measure), Some(value), "{measure:?}");
    }
    assert_eq!(pause.start, Some(Nanos::SECOND));
    assert_eq!((pause.source.line, pause.source.bytes), (1, G1_PAUSE.len() as u64 - 1));
}

#[test]
fn some_of_the_regions_imply_no_region_size() {
    let run =
        read(&G1_PAUSE[G1_PAUSE.find("[1.002s] GC(7) Survivor").unwrap()..].replace("77M", "60M"));
    assert_eq!(run.pauses().get(0, Measure::After(Space::Old)), None);
}

#[test]
fn qualifiers_are_told_apart() {
    let run = read(
        "GC(0) Pause Young (Concurrent Start) (G1 Humongous Allocation) 6M->1M(64M) 1.0ms
GC(1) Pause Young (Mixed) (G1 Evacuation Pause) (Evacuation Failure: Pinned) 6M->1M(64M) 1.0ms
GC(2) To-space exhausted
GC(2) Pause Mixed (G1 Evacuation Pause) 6M->1M(64M) (1.000s, 1.001s) 1.0ms
GC(3) Pause Initial Mark (Metadata GC Threshold) 6M->1M(64M) 1.0ms
GC(4) Pause Full (System.gc()) 6M->1M(64M) 1.0ms
",
    );
    let expected = [
        "Young|G1 Humongous Allocation|Concurrent Start",
        "Mixed|G1 Evacuation Pause|Evacuation Failure: Pinned",
        "Mixed|G1 Evacuation Pause|To-space exhausted",
        "Initial Mark|Metadata GC Threshold|",
        "Full|System.gc()|",
    ];
    assert_eq!(words(&run, TrackId::Pauses), expected);
}

#[test]
fn a_pause_inside_another_counts_once() {
    let run = read(
        "[1.000s] Promotion failed
[1.080s] GC(19) Pause Full (Allocation Failure) 84M->50M(92M) 78.000ms
[1.080s] GC(18) Pause Young (Allocation Failure) 80M->50M(92M) 80.000ms
[2.010s] GC(21) Pause Young (CMS Final Remark) 60M->55M(92M) 9.000ms
[2.020s] GC(20) Pause Remark 60M->55M(92M) 20.000ms
",
    );
    let expected = ["Full|Allocation Failure|Promotion failed", "Remark||"];
    assert_eq!(words(&run, TrackId::Pauses), expected);
    let pause = run.pauses().event(0);
    assert_eq!(pause.duration, Nanos::from_millis(80));
    assert_eq!(run.phases.path(pause.phases[0].phase), "Pause Young > Pause Full");
}

#[test]
fn a_safepoint_is_an_event_only_for_work_that_is_not_gc() {
    let run = read(
        r#"[1.010s] GC(0) Pause Young (Allocation Failure) 8M->1M(64M) 9.000ms
[1.010s] Safepoint "GenCollectForAllocation", Time since last: 5 ns, Reaching safepoint: 700 ns, At safepoint: 9100000 ns, Total: 9100700 ns
[2.010s] GC(1) Pause Full (Heap Dump Initiated GC) 8M->1M(64M) 10.000ms
[2.050s] Safepoint "HeapDumper", Time since last: 5 ns, Reaching safepoint: 0 ns, Cleanup: 1 ns, At safepoint: 49999999 ns, Total: 50000000 ns
[3.000s] Entering safepoint region: RevokeBias
[3.002s] Total time for which application threads were stopped: 0,0020000 seconds, Stopping threads took: 0,0015000 seconds
"#,
    );
    assert_eq!(run.pauses().get(0, Measure::TimeToStop), Some(700));
    assert_eq!(
        words(&run, TrackId::Safepoints),
        ["Safepoint|HeapDumper|", "Safepoint|RevokeBias|"]
    );
    let stops = run.track(TrackId::Safepoints);
    assert_eq!([stops.duration(0), stops.duration(1)], [40, 2].map(Nanos::from_millis));
    assert_eq!(stops.get(1, Measure::TimeToStop), Some(1_500_000));
}

#[test]
fn a_nameless_stop_at_a_cut_may_be_a_pause() {
    let stop = "[info][safepoint] Total time for which application threads were stopped: \
                0.0090000 seconds, Stopping threads took: 0.0001000 seconds\n";
    let run = read(&format!("[5.000s]{stop}[6.000s]{stop}"));
    assert_eq!(run.track(TrackId::Safepoints).len(), 1);
}

#[test]
fn a_minor_collection_keeps_its_own_table_within_a_major_one() {
    let run = read(include_str!("../../../../tests/fixtures/hotspot/jdk21-zgc-generational.log"));
    let collections = events(&run, TrackId::Heap);
    let numbered = |number| collections.iter().find(|it| it.get(Measure::Number) == Some(number));
    let (first, minor) = (numbered(0).unwrap(), numbered(3).unwrap());
    let mib = |event: &Event, measure| event.get(measure).map(|bytes| bytes / MIB);
    let measures = [Measure::Peak, Measure::Live, Measure::Allocated, Measure::After(Space::Young)];
    assert_eq!(measures.map(|it| mib(first, it)), [Some(24), Some(3), Some(16 + 6), None]);
    assert_eq!([Measure::Peak, measures[3]].map(|it| mib(minor, it)), [Some(96), Some(36)]);
    assert_eq!(first.duration, Nanos::from_millis(1209));
    assert_eq!(run.classes[minor.class].scope, Scope::Young);
}

#[test]
fn the_parts_of_a_zgc_pause_are_no_pauses() {
    let run = read(
        "[1.0s] GC(0) Pause Roots Setup (ZWorker#0) 0.010ms
[1.0s] GC(0) Pause Mark Start 0.200ms
[1.1s] GC(0) Pause Mark Try Complete 0.001ms
[1.2s] Allocation Stall (pool (2) thread) 20.500ms
",
    );
    assert_eq!(words(&run, TrackId::Pauses), ["Mark Start||"]);
    assert_eq!(run.track(TrackId::Stalls).duration(0), Nanos::from_micros(20_500));
}

#[test]
fn only_shenandoahs_last_cleanup_ends_a_cycle() {
    let run = read(
        "[0.1s] Using Shenandoah
[1.0s] Trigger: Explicit GC request (System.gc())
[1.1s] GC(0) Concurrent cleanup 29M->21M(96M) 0.033ms
[1.2s] GC(0) Concurrent evacuation 25.056ms
[1.3s] GC(0) Pause Final Update Refs 0.032ms
[1.4s] GC(0) Concurrent cleanup 30M->9M(96M) 0.033ms
[1.4s]      12 of   118 ms ( 10.2%): main
[1.4s]      12 of   118 ms ( 10.2%): <total>
[2.0s] Trigger: Free (8M) is below minimum threshold (9M)
[2.1s] GC(1) Concurrent cleanup 90M->80M(96M) 0.033ms
[2.2s] Failed to allocate TLAB, 4096K
[2.2s] Trigger: Handle Allocation Failure
[2.5s] GC(2) Pause Degenerated GC (Evacuation) 95M->50M(96M) 209.591ms
",
    );
    assert_eq!(scopes(&run, TrackId::Heap), [Scope::Step, Scope::Major, Scope::Step]);
    assert_eq!(words(&run, TrackId::Heap)[1], "Concurrent cleanup|System.gc()|");
    assert_eq!(
        words(&run, TrackId::Pauses)[1],
        "Degenerated GC|Handle Allocation Failure|Evacuation"
    );
    assert_eq!(words(&run, TrackId::Stalls), ["Pacing||"]);
    assert_eq!(run.track(TrackId::Notices).get(0, Measure::Requested), Some(4 * MIB));
}

#[test]
fn the_header_and_notices_are_kept() {
    let run = read(
        r#"[0.005s][info][gc] Using G1
Version: 2.0 of the program
[0.007s][info][gc,init] Version: 17.0.15+6 (release)
[0.007s][info][gc,init] CPUs: 16 total, 2 available
[0.007s][info][gc,init] Memory: 2G
[0.007s][info][gc,init] Heap Max Capacity: 64M
[0.100s][info][class,load] java.lang.OutOfMemoryError
[1.000s][info][gc,mmu] GC(0) MMU target violated: 51.0ms (50.0ms/51.0ms)
[2.000s][warning][gc,alloc] main: Retried waiting for GCLocker too often allocating 16 words
Exception in thread "main" java.lang.OutOfMemoryError: Java heap space
"#,
    );
    let metadata = &run.metadata;
    assert_eq!((metadata.version.as_deref(), metadata.cpus), (Some("17.0.15+6"), Some(2)));
    assert_eq!((metadata.memory_bytes, metadata.max_heap_bytes), (Some(2 << 30), Some(64 << 20)));
    assert_eq!(
        (metadata.pause_goal, metadata.from_process_start),
        (Some(Nanos::from_millis(50)), true)
    );
    let notices =
        ["GCLocker|Retried waiting for GCLocker too often|", "Out of memory|Java heap space|"];
    assert_eq!(words(&run, TrackId::Notices), notices);
    assert_eq!(run.track(TrackId::Notices).start(1), Some(Nanos::from_secs(2)));
}
