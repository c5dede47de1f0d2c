//! `pprof`: heap profiles, as `profile.proto` of github.com/google/pprof defines them.
//!
//! A file is one protocol buffer with no signature. Go writes its strings last, so the file is held
//! until it ends, and one that is cut has no names. Values are already scaled from samples.

mod message;
mod profile;

use crate::base::bytes::ByteReader;
use crate::import::importer::ByteImporter;
use crate::import::{Format, Input, importers};
use crate::model::{Diagnostics, Run, Runtime, Source};
use message::{Wire, field};

pub(crate) const FORMAT: Format = Format {
    id: "pprof",
    runtime: Runtime::Go,
    title: "pprof heap profile",
    recording: "curl -o heap.pb.gz 'http://localhost:6060/debug/pprof/heap?gc=1'",
    input: Input::Bytes { sniff: is_profile },
    importers: importers::<Pprof>,
};

/// Unpacked. The profile of a large service takes a few MB.
const PROFILE_BYTES: usize = 128 << 20;

/// Every whole field is one of a profile, and one is a type with its unit or the empty string that
/// starts the table. Text has neither.
fn is_profile(head: &[u8]) -> bool {
    let mut reader = ByteReader(head);
    let (mut fields, mut has_proof) = (0, false);
    while let Some(field) = field(&mut reader) {
        match field {
            (
                1 | 11,
                Wire::Bytes([0x08, _, 0x10, _] | [0x08, _, _, 0x10, ..] | [0x08, _, 0x10, _, _]),
            )
            | (6, Wire::Bytes([])) => has_proof = true,
            (1..=6 | 11 | 13, Wire::Bytes(_)) | (7..=10 | 12..=15, Wire::Number(_)) => {}
            _ => return false,
        }
        fields += 1;
    }
    has_proof && fields >= 2
}

#[derive(Clone, Default)]
struct Pprof {
    bytes: Vec<u8>,
    origin: Source,
}

impl ByteImporter for Pprof {
    fn push(&mut self, bytes: &[u8], source: Source, diag: &mut Diagnostics) {
        self.origin.file = source.file;
        if self.bytes.len() + bytes.len() > PROFILE_BYTES {
            let limit = PROFILE_BYTES >> 20;
            return diag.refuse(source, format_args!("it is a pprof profile of over {limit} MiB"));
        }
        self.bytes.extend_from_slice(bytes);
    }

    fn finish(self, diag: &mut Diagnostics) -> Vec<Run> {
        let mut run = FORMAT.new_run(self.origin, diag);
        match profile::read(&self.bytes, &mut run, diag) {
            Ok(()) => vec![run],
            Err(why) => {
                diag.refuse(self.origin, why);
                Vec::new()
            }
        }
    }
}
