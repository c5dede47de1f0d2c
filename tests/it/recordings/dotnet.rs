use super::{assert_refused, assert_survives_damage, assert_warns, unpacked};
use crate::support::{fixture_bytes, only_run, report};

const SERVER: &str = "dotnet/net10-server-datas.nettrace";
/// The signature and the `Trace` object.
const HEADER_BYTES: usize = 102;

#[test]
fn a_cut_trace_keeps_its_whole_blocks() {
    let whole = fixture_bytes(SERVER);
    let found = report(&whole[..whole.len() - 1]);
    assert_warns(&found, "cut off");
    assert_eq!(found["runs"][0]["pauses"]["count"], 24);
    assert_refused(&whole[..HEADER_BYTES], "DOTNET_EventPipeOutputStreaming=1");
}

#[test]
fn other_versions_and_huge_blocks_are_refused() {
    assert_refused(&[&b"Nettrace\0\0\0\0\x06"[..], &[0; 40]].concat(), "nettrace version 6");
    let block = b"\x05\x05\x01\x02\0\0\0\x02\0\0\0\x0a\0\0\0EventBlock\x06\xff\xff\xff\xff";
    let bytes = [&fixture_bytes(SERVER)[..HEADER_BYTES], block].concat();
    assert_refused(&bytes, "block at byte 102 is over 64 MiB");
}

#[test]
fn sites_have_a_type_and_methods() {
    let run = only_run(unpacked("dotnet/net8-verbose-sites.nettrace.gz"));
    let allocations = run["allocations"].to_string();
    assert!(allocations.contains("System.Byte[]") && allocations.contains("Main"), "{allocations}");
}

#[test]
fn damage_never_panics() {
    assert_survives_damage(&fixture_bytes(SERVER), 40);
}
