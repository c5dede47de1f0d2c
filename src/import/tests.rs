//! A made-up binary format: a signature, then a byte for each pause's milliseconds.

use super::importer::ByteImporter;
use super::*;
use crate::base::Nanos;
use crate::model::{Class, Event, Scope, TrackId};

const SIGNATURE: &[u8] = b"\0pauses\r";

pub(super) const FORMAT: Format = Format {
    id: "bytes",
    runtime: Runtime::Custom,
    title: "",
    recording: "",
    input: Input::Bytes { sniff: |head| head.starts_with(SIGNATURE) },
    importers: importers::<Pauses>,
};

#[derive(Clone, Default)]
struct Pauses(Option<Run>);

impl ByteImporter for Pauses {
    fn push(&mut self, bytes: &[u8], source: Source, diag: &mut Diagnostics) {
        let run = self.0.get_or_insert_with(|| FORMAT.new_run(source, diag));
        let class = run.classes.intern(Class::new("Young", Scope::Young));
        for (offset, &ms) in
            (source.offset..).zip(bytes).filter(|it| it.0 >= SIGNATURE.len() as u64)
        {
            run.push(
                TrackId::Pauses,
                &Event::new(
                    None,
                    Nanos::from_millis(ms.into()),
                    class,
                    Source { offset, ..source },
                ),
            );
        }
    }

    fn finish(self, _: &mut Diagnostics) -> Vec<Run> {
        Vec::from_iter(self.0)
    }
}

#[test]
fn a_binary_importer_gets_every_byte_however_it_is_cut() {
    let file = [SIGNATURE, &[0, 0, 0, 0, b'\r', 0x1b, 0xff, 5].repeat(100)].concat();
    for chunk_bytes in [1, 7, 4096] {
        let mut loader = crate::Loader::new();
        loader.begin_file("pauses.bin");
        assert!(file.chunks(chunk_bytes).all(|chunk| loader.push(chunk)));
        let report = loader.finish().unwrap().report(&Default::default()).to_json();
        assert_eq!(report["runs"][0]["pauses"]["count"], 800);
        assert_eq!(report["runs"][0]["pauses"]["total_ms"], 30_000.0);
    }
}
