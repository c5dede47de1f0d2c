use super::{assert_survives_damage, assert_warns};
use crate::support::{fixture_bytes, only_run, report};
use ruzstd::encoding::{CompressionLevel, compress_to_vec};

fn cycles(numbers: std::ops::Range<u32>) -> String {
    let rest = "1+2+3 ms clock, 1+1/1/1+3 ms cpu, 4->5->2 MB, 5 MB goal, 2 P";
    numbers.map(|number| format!("gc {number} @{number}.000s 1%: {rest}\n")).collect()
}

fn packed(text: &str) -> Vec<u8> {
    compress_to_vec(text.as_bytes(), CompressionLevel::Fastest)
}

#[test]
fn frames_are_one_file_and_skippable_ones_are_skipped() {
    let skippable = b"\x50\x2a\x4d\x18\x03\0\0\0abc".to_vec();
    let bytes = [skippable.clone(), packed(&cycles(1..20)), skippable, packed(&cycles(20..31))];
    assert_eq!(only_run(bytes.concat()), only_run(cycles(1..31)));
}

#[test]
fn a_cut_frame_gives_its_whole_blocks() {
    // A window of 2 MiB, a block that is stored as it is, and the start of another.
    let text = cycles(1..11);
    let header = ((text.len() as u32) << 3).to_le_bytes();
    let found =
        report([b"\x28\xb5\x2f\xfd\0\x58", &header[..3], text.as_bytes(), b"\x40\0\0gc"].concat());
    assert_warns(&found, "Zstandard data is cut short");
    assert_eq!(found["runs"][0]["pauses"]["count"], 20);
}

#[test]
fn a_wrong_checksum_and_a_huge_window_are_corrupt() {
    let mut bytes = packed(&cycles(1..11));
    *bytes.last_mut().unwrap() ^= 1;
    assert_warns(&report(bytes), "Zstandard data is corrupt");
    let huge = [&packed(&cycles(1..11))[..], b"\x28\xb5\x2f\xfd\0\xf8\x01\0\0"].concat();
    assert_warns(&report(huge), "Zstandard data is corrupt");
}

#[test]
fn damage_never_panics() {
    assert_survives_damage(&fixture_bytes("heaptrack/v1.4-cxx-temporary.zst"), 40);
}
