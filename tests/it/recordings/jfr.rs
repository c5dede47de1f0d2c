use super::{assert_refused, assert_survives_damage, assert_warns, unpacked};
use crate::support::{only_run, report};

const G1: &str = "jfr/jdk25-g1-nmt.jfr.gz";
const SERIAL: &str = "jfr/jdk11-serial-default.jfr.gz";

#[test]
fn chunks_of_two_jvms_are_two_runs() {
    let found = report([unpacked(SERIAL), unpacked(G1)].concat());
    assert_eq!([0, 1].map(|run| found["runs"][run]["pauses"]["count"].clone()), [29, 2]);
}

#[test]
fn a_cut_file_keeps_its_whole_chunks_and_flushes() {
    let (first, second) = (unpacked(SERIAL), unpacked(G1));
    let found = report([&first[..], &second[..1000]].concat());
    assert_warns(&found, "cut off in its last chunk");
    assert_eq!(found["runs"].as_array().unwrap().len(), 1);
    assert_eq!(found["runs"][0]["pauses"]["count"], 29);

    let found = report(&second[..second.len() - 10]);
    assert_warns(&found, "cut off in its last chunk");
    assert_eq!(found["runs"][0]["native"][0]["committed_bytes"], 227_426_513);
    assert_refused(&second[..40], "cut off or damaged in its first chunk");
}

#[test]
fn an_unfinished_chunk_is_read_up_to_its_last_flush() {
    let mut bytes = [unpacked(G1), vec![7; 500]].concat();
    bytes[64] = 3;
    let found = report(bytes);
    assert_warns(&found, "did not finish the recording");
    assert_eq!(found["warnings"].as_array().unwrap().len(), 1);
    assert_eq!(found["runs"][0]["pauses"]["count"], 2);
}

#[test]
fn other_versions_and_huge_chunks_are_refused() {
    let with = |at: usize, byte| {
        let mut bytes = unpacked(G1);
        bytes[at] = byte;
        bytes
    };
    assert_refused(&with(5, 1), "JFR version 1.1");
    assert_refused(&with(8, 0xff), "chunk at byte 0 is over 256 MiB");
}

#[test]
fn arguments_are_private() {
    let run = only_run(unpacked(G1));
    let settings = run["settings"].as_array().unwrap();
    assert!(
        settings.iter().any(|it| it["name"] == "NativeMemoryTracking" && it["value"] == "summary")
    );
    assert!(settings.iter().all(|setting| setting["private"] == true));
}

#[test]
fn damage_never_panics() {
    assert_survives_damage(&unpacked(G1), 20);
}
