use super::{assert_refused, assert_survives_damage, unpacked, varint};
use crate::support::{fixture_bytes, only_run};

const HEAP: &str = "pprof/go1.26-leak-heap-1.pb.gz";

fn part(number: u8, bytes: &[u8]) -> Vec<u8> {
    [&[number << 3 | 2], &varint(bytes.len() as u64)[..], bytes].concat()
}

/// With its strings first, and one sample at an address that has no symbol.
fn profile(location: u8, allocated: i64, in_use: i64) -> Vec<u8> {
    let strings = ["", "alloc_space", "inuse_space", "bytes"].map(|text| part(6, text.as_bytes()));
    let values = [varint(allocated as u64), varint(in_use as u64)].concat();
    let sample = [vec![8, location], part(2, &values)].concat();
    let types = [part(1, &[8, 1, 16, 3]), part(1, &[8, 2, 16, 3])];
    [strings.concat(), types.concat(), part(2, &sample), part(4, &[8, 9, 24, 0x2a])].concat()
}

#[test]
fn another_writer_may_order_fields_and_choose_types() {
    let found = &only_run(profile(9, 300, 200))["allocations"];
    assert_eq!([&found["total_bytes"], &found["live_bytes"]], [300, 200]);
    assert!(found["total_count"].is_null() && found.to_string().contains("0x2a"), "{found}");
}

#[test]
fn a_figure_with_negative_values_is_left_out() {
    let found = &only_run(profile(9, 300, -200))["allocations"];
    assert!(found["total_bytes"] == 300 && found["live_bytes"].is_null(), "{found}");
    assert_refused(&profile(9, -1, -200), "a difference of pprof profiles");
}

#[test]
fn what_is_no_whole_heap_profile_is_refused() {
    assert_refused(&fixture_bytes("pprof/go1.26-cpu.pb.gz"), "a pprof CPU profile");
    assert_refused(&profile(8, 300, 200), "cut off or damaged");
    let whole = unpacked(HEAP);
    for length in (100..whole.len()).step_by(97) {
        assert_refused(&whole[..length], "cut off or damaged");
    }
}

#[test]
fn damage_never_panics() {
    assert_survives_damage(&unpacked(HEAP), 100);
}
