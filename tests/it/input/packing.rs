//! gzip, zip and tar, whole and damaged.

use super::{G1, GO, figures, outcome, refusal, warnings};
use crate::support::{fixture_bytes, load, report};
use flate2::Compression;
use flate2::write::{DeflateEncoder, GzEncoder};
use std::io::Write;

pub fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut packer = GzEncoder::new(Vec::new(), Compression::default());
    packer.write_all(bytes).unwrap();
    packer.finish().unwrap()
}

fn tar(members: &[(&str, &[u8])]) -> Vec<u8> {
    let mut archive = Vec::new();
    let mut add = |name: &str, kind: u8, bytes: &[u8]| {
        let mut header = format!("{name:\0<124.100}{:011o}\0{:20}", bytes.len(), "").into_bytes();
        header.push(kind);
        header.resize(512, 0);
        let checksum: u32 = header.iter().copied().map(u32::from).sum();
        header[148..155].copy_from_slice(format!("{checksum:06o}\0").as_bytes());
        archive.extend(header.iter().chain(bytes));
        archive.resize(archive.len().next_multiple_of(512), 0);
    };
    for (name, bytes) in members {
        if name.len() > 100 {
            add("././@LongLink", b'L', name.as_bytes());
        }
        add(name, b'0', bytes);
    }
    [archive, vec![0; 1024]].concat()
}

#[derive(Clone, Copy, Debug)]
struct ZipStyle {
    deflated: bool,
    descriptor: bool,
    zip64: bool,
}

fn zip(members: &[(&str, &[u8])], style: ZipStyle) -> Vec<u8> {
    let little = |value: usize, bytes: usize| (value as u64).to_le_bytes()[..bytes].to_vec();
    let mut parts = Vec::new();
    for (name, bytes) in members {
        let mut packer = DeflateEncoder::new(Vec::new(), Compression::default());
        packer.write_all(bytes).unwrap();
        let data = if style.deflated { packer.finish().unwrap() } else { bytes.to_vec() };
        let checksum = little(crc32fast::hash(bytes) as usize, 4);
        let width = if style.zip64 { 8 } else { 4 };
        let sizes = [little(data.len(), width), little(bytes.len(), width)];
        let extra = [&[1, 0, 16, 0], &sizes[1][..], &sizes[0]].concat();
        let extra = if style.zip64 { extra } else { Vec::new() };
        let (flags, method) = (8 * u8::from(style.descriptor), 8 * u8::from(style.deflated));
        parts.push([b"PK\x03\x04\x2d\0", &[flags, 0, method, 0, 0, 0, 0, 0][..]].concat());
        parts.push(match (style.descriptor, style.zip64) {
            (true, _) => vec![0; 12],
            (false, true) => [checksum.clone(), vec![0xff; 8]].concat(),
            (false, false) => [checksum.clone(), sizes.concat()].concat(),
        });
        parts.extend([little(name.len(), 2), little(extra.len(), 2), (*name).into(), extra, data]);
        if style.descriptor {
            parts.extend([b"PK\x07\x08".into(), checksum, sizes.concat()]);
        }
    }
    parts.push(b"PK\x01\x02".into());
    parts.concat()
}

#[test]
fn archives_give_their_traces_and_pass_over_the_rest() {
    let (g1, go) = (fixture_bytes(G1), fixture_bytes(GO));
    let clean = figures(&outcome(load(&[&g1, &go])).unwrap());
    let long_name = format!("{}go.log.gz", "folder/".repeat(20));
    let members: &[(&str, &[u8])] = &[
        ("empty", b""),
        ("gc.log", &g1),
        ("__MACOSX/._gc.log", b"\0\x05\x16\x07PK\x07\x08 resource fork"),
        (&long_name, &gzip(&go)),
    ];
    let style =
        |bits| ZipStyle { deflated: bits & 1 > 0, descriptor: bits & 2 > 0, zip64: bits & 4 > 0 };
    let zips = (0..8).map(|bits| zip(members, style(bits)));
    for (index, archive) in zips.chain([tar(members), gzip(&tar(members))]).enumerate() {
        for chunk_bytes in [7, archive.len()] {
            let found =
                outcome(super::robustness::load_in_chunks(&[&archive], chunk_bytes)).unwrap();
            assert!(figures(&found) == clean, "archive {index}");
            assert_eq!(warnings(&found), [""; 0]);
            assert_eq!(found["files"][1]["name"], format!("file-0/{long_name}"));
        }
    }
    assert!(refusal(&tar(&members[..1])).starts_with("file-0: it holds no known trace"));
}

#[test]
fn a_cut_archive_gives_what_came_before_and_one_warning() {
    let g1 = fixture_bytes(G1);
    let members: &[(&str, &[u8])] = &[("gc.log", &g1)];
    let style = ZipStyle { deflated: true, descriptor: true, zip64: false };
    for archive in [gzip(&g1), tar(members), gzip(&tar(members)), zip(members, style)] {
        let found = report(&archive[..archive.len() / 2]);
        assert!(matches!(&warnings(&found)[..], [only] if only.contains("cut short")), "{found}");
        assert!((30..90).contains(&found["runs"][0]["pauses"]["count"].as_u64().unwrap()));
    }
}

#[test]
fn a_corrupt_gzip_gives_what_came_before_and_a_warning() {
    let g1 = fixture_bytes(G1);
    let found = report([gzip(&g1), b"\x1f\x8b\x08\0\0\0\0\0\0\x03\xff\xff".to_vec()].concat());
    assert_eq!(figures(&found), figures(&report(&g1)));
    assert!(matches!(&warnings(&found)[..], [only] if only.contains("gzip data is corrupt")));
}
