//! Several files of one process are one run, in which nothing counts twice.

use super::{fired, runs_of, unpacked};
use crate::support::{assert_near, fixture_bytes, only_run};
use gclens::ReportOptions;

const RECORDING: &str = "jfr/jdk17-g1-default.jfr.gz";
const LOG: &str = "jfr/jdk17-g1-default.log.gz";

#[test]
fn a_recording_gives_the_log_of_its_jvm_its_stacks_and_its_date() {
    let (recording, log) = (unpacked(RECORDING), unpacked(LOG));
    let [run] = &runs_of(&[&recording, &log], &ReportOptions::new())[..] else {
        panic!("not one run")
    };
    assert_eq!(run["pauses"], only_run(&log)["pauses"]);
    assert_eq!(
        run["allocations"]["total_bytes"],
        only_run(&recording)["allocations"]["total_bytes"]
    );
    assert!(fired(run, "explicit-gc").contains("Churn.churn (line 61)"));
    assert_near(&run["time"]["wall_zero_ms"], 1_798_220_213_544.0, 30.0);
}

#[test]
fn a_recording_adds_the_pauses_that_a_shorter_log_lacks() {
    let log = String::from_utf8(unpacked(LOG)).unwrap();
    let start = &log[..log[..log.find(" GC(20) ").unwrap()].rfind('\n').unwrap() + 1];
    let runs = runs_of(&[&unpacked(RECORDING), start.as_bytes()], &ReportOptions::new());
    assert_eq!(runs.len(), 1);
    // The recording has 50, and the log 2 from before it began.
    assert_eq!(runs[0]["pauses"]["count"], 52);
}

#[test]
fn the_log_of_another_jvm_stays_apart() {
    let files = [fixture_bytes("jfr/jdk25-g1-nmt.jfr.gz"), fixture_bytes(LOG)];
    assert_eq!(runs_of(&[&files[0], &files[1]], &ReportOptions::new()).len(), 2);
}

#[test]
fn chunk_files_and_dumps_that_overlap_read_as_the_whole_recording() {
    let whole = unpacked("jfr/jdk17-parallel-three-chunks.jfr.gz");
    let end = |start: usize| {
        start + u64::from_be_bytes(*whole[start + 8..].first_chunk().unwrap()) as usize
    };
    let (second, third, expected) = (end(0), end(end(0)), only_run(&whole));
    for files in [
        &[&whole[third..], &whole[..second], &whole[second..third]][..],
        &[&whole[..third], &whole[second..]],
        &[&whole[..second], &whole],
    ] {
        let [run] = &runs_of(files, &ReportOptions::new())[..] else { panic!("not one run") };
        for path in [
            "/pauses",
            "/heap",
            "/phases",
            "/allocations/total_bytes",
            "/allocations/site_count",
            "/suspects",
        ] {
            assert_eq!(run.pointer(path), expected.pointer(path), "{path}");
        }
    }
}
