//! zip (PKWARE's APPNOTE), read from its local headers, since the directory comes last.

use super::inflate::{Inflater, Progress};
use super::{Container, Damage, Out, Piece, gather, take};
use crc32fast::Hasher;

const MEMBER: &[u8] = b"PK\x03\x04";
const DIRECTORY: &[u8] = b"PK\x01\x02";
const DIRECTORY_END: &[u8] = b"PK\x05\x06";
const DESCRIPTOR: &[u8] = b"PK\x07\x08";
/// The last two begin an archive that was to be split, and fitted in one segment.
pub(super) const MAGICS: [&[u8]; 4] =
    [MEMBER, DIRECTORY_END, b"PK\x07\x08PK\x03\x04", b"PK00PK\x03\x04"];

const HEADER_BYTES: usize = 30;
/// A descriptor's signature, checksum and the low half of its packed size.
const DESCRIPTOR_BYTES: usize = 12;
const ENCRYPTED: u64 = 1;
const HAS_DESCRIPTOR: u64 = 1 << 3;
const STORED: u64 = 0;
const DEFLATED: u64 = 8;
const ZIP64_FIELD: u64 = 1;

#[derive(Default)]
pub(super) struct Zip {
    state: State,
    /// What the state has gathered so far.
    held: Vec<u8>,
    inflater: Option<Inflater>,
    checksum: Hasher,
    /// Absent when a descriptor after the member gives it.
    stated_checksum: Option<u64>,
}

#[derive(Clone, Copy, Default)]
enum State {
    /// Looks for the next signature, past a descriptor's sizes or a broken member.
    #[default]
    Between,
    Header,
    Deflated,
    Stored {
        bytes_left: u64,
    },
    /// Ends at a descriptor that states the size read so far.
    StoredUnsized {
        bytes_read: u64,
    },
    Descriptor,
}

impl Container for Zip {
    fn push(&mut self, mut input: &[u8], out: Out<'_>) -> bool {
        let input = &mut input;
        while !input.is_empty() {
            let goes_on = match self.state {
                State::Between => self.find_member(input),
                State::Header => self.read_header(input, out),
                State::Deflated => self.inflate(input, out),
                State::Stored { bytes_left } => self.copy(bytes_left, input, out),
                State::StoredUnsized { bytes_read } => self.copy_unsized(bytes_read, input, out),
                State::Descriptor => self.read_descriptor(input, out),
            };
            if !goes_on {
                return false;
            }
        }
        true
    }

    /// A whole archive is left at its directory.
    fn damage_at_end(&self) -> Option<Damage> {
        Some(Damage::Cut("zip"))
    }
}

impl Zip {
    fn find_member(&mut self, input: &mut &[u8]) -> bool {
        while gather(&mut self.held, MEMBER.len(), input) {
            match &self.held[..] {
                MEMBER => {
                    self.state = State::Header;
                    break;
                }
                DIRECTORY | DIRECTORY_END => return false,
                _ => self.held.remove(0),
            };
        }
        true
    }

    fn read_header(&mut self, input: &mut &[u8], out: Out<'_>) -> bool {
        if !gather(&mut self.held, HEADER_BYTES, input) {
            return true;
        }
        let name_end = HEADER_BYTES + number(&self.held[26..28]) as usize;
        let header_end = name_end + number(&self.held[28..30]) as usize;
        if !gather(&mut self.held, header_end, input) {
            return true;
        }
        let header = std::mem::take(&mut self.held);
        let (flags, method) = (number(&header[6..8]), number(&header[8..10]));
        let size = zip64_size(&header[name_end..]).unwrap_or(number(&header[18..22]));
        self.stated_checksum = (flags & HAS_DESCRIPTOR == 0).then(|| number(&header[14..18]));
        self.checksum.reset();
        if !out(Piece::Member(&header[HEADER_BYTES..name_end])) {
            return false;
        }
        self.state = match (method, flags & ENCRYPTED) {
            (DEFLATED, 0) => State::Deflated,
            (STORED, 0) if self.stated_checksum.is_none() => State::StoredUnsized { bytes_read: 0 },
            (STORED, 0) => State::Stored { bytes_left: size },
            _ => return self.end_member(Piece::Damage(Damage::Sealed), out),
        };
        self.inflater.iter_mut().for_each(Inflater::restart_raw);
        true
    }

    fn inflate(&mut self, input: &mut &[u8], out: Out<'_>) -> bool {
        let progress = self.inflater.get_or_insert_with(Inflater::raw).push(input, |bytes| {
            self.checksum.update(bytes);
            out(Piece::Data(bytes))
        });
        match (progress, self.stated_checksum) {
            (Progress::NeedsInput, _) => {}
            (Progress::Unwanted, _) => return false,
            (Progress::Corrupt, _) => return self.end_member(CORRUPT, out),
            (Progress::Ended, Some(stated)) => return self.verify(stated, out),
            (Progress::Ended, None) => self.state = State::Descriptor,
        }
        true
    }

    fn copy(&mut self, bytes_left: u64, input: &mut &[u8], out: Out<'_>) -> bool {
        let bytes = take(input, bytes_left);
        self.checksum.update(bytes);
        self.state = State::Stored { bytes_left: bytes_left - bytes.len() as u64 };
        out(Piece::Data(bytes))
            && (bytes_left > bytes.len() as u64
                || self.verify(self.stated_checksum.unwrap_or(0), out))
    }

    fn copy_unsized(&mut self, bytes_read: u64, input: &mut &[u8], out: Out<'_>) -> bool {
        let carried = self.held.len();
        self.held.extend_from_slice(&input[..input.len().min(64 << 10)]);
        let end = memchr::memmem::find_iter(&self.held, DESCRIPTOR).find(|&at| {
            let size = self.held.get(at + 8..at + DESCRIPTOR_BYTES).map(number);
            size == Some((bytes_read + at as u64) & u64::from(u32::MAX))
        });
        if let Some(end) = end {
            self.held.truncate(end + DESCRIPTOR_BYTES);
        }
        take(input, (self.held.len() - carried) as u64);
        let length = end.unwrap_or(self.held.len().saturating_sub(DESCRIPTOR_BYTES - 1));
        self.state = match end {
            Some(_) => State::Descriptor,
            None => State::StoredUnsized { bytes_read: bytes_read + length as u64 },
        };
        let data = self.held.drain(..length);
        self.checksum.update(data.as_slice());
        out(Piece::Data(data.as_slice()))
    }

    fn read_descriptor(&mut self, input: &mut &[u8], out: Out<'_>) -> bool {
        if !gather(&mut self.held, DESCRIPTOR_BYTES, input) {
            return true;
        }
        let fields = self.held.strip_prefix(DESCRIPTOR).unwrap_or(&self.held);
        self.verify(number(&fields[..4]), out)
    }

    fn verify(&mut self, stated_checksum: u64, out: Out<'_>) -> bool {
        let holds = u64::from(self.checksum.clone().finalize()) == stated_checksum;
        self.end_member(if holds { Piece::MemberEnd } else { CORRUPT }, out)
    }

    fn end_member(&mut self, ending: Piece<'_>, out: Out<'_>) -> bool {
        self.state = State::Between;
        self.held.clear();
        out(ending)
    }
}

const CORRUPT: Piece<'_> = Piece::Damage(Damage::Corrupt("zip"));

fn number(little_endian: &[u8]) -> u64 {
    little_endian.iter().rev().fold(0, |value, &byte| value << 8 | u64::from(byte))
}

/// The unpacked size among a header's extra fields, each an id, a length and data.
fn zip64_size(mut fields: &[u8]) -> Option<u64> {
    loop {
        let (head, rest) = fields.split_at_checked(4)?;
        let (data, rest) = rest.split_at_checked(number(&head[2..]) as usize)?;
        if number(&head[..2]) == ZIP64_FIELD {
            return data.get(..8).map(number);
        }
        fields = rest;
    }
}
