//! tar: POSIX ustar and pax, and GNU's long names and large sizes.

use super::{Container, Damage, Out, Piece, gather, take};
use crate::base::scan::{self, Scan};
use std::ops::Range;

pub(super) const BLOCK_BYTES: usize = 512;
const NAME: Range<usize> = 0..100;
const SIZE: Range<usize> = 124..136;
const CHECKSUM: Range<usize> = 148..156;
const KIND: usize = 156;
const MAGIC: Range<usize> = 257..263;
const FOLDER: Range<usize> = 345..500;
/// How much of a long name or a pax header is looked at.
const EXTENSION_BYTES: usize = 64 << 10;

#[derive(Default)]
pub(super) struct Tar {
    /// The unfinished header or extension.
    held: Vec<u8>,
    body: Option<Body>,
    padding_bytes: u64,
    /// What extensions said of the next member.
    next_name: Option<Vec<u8>>,
    next_size: Option<u64>,
}

struct Body {
    kind: Kind,
    bytes_left: u64,
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    File,
    LongName,
    Pax,
    Other,
}

impl Container for Tar {
    fn push(&mut self, mut input: &[u8], out: Out<'_>) -> bool {
        loop {
            let goes_on = match &self.body {
                Some(Body { bytes_left: 0, kind }) => self.end_body(*kind, out),
                _ if input.is_empty() => return true,
                Some(_) => self.read_body(&mut input, out),
                None => {
                    self.padding_bytes -= take(&mut input, self.padding_bytes).len() as u64;
                    !gather(&mut self.held, BLOCK_BYTES, &mut input) || self.read_header(out)
                }
            };
            if !goes_on {
                return false;
            }
        }
    }

    fn damage_at_end(&self) -> Option<Damage> {
        let is_cut = self.body.is_some() || self.held.iter().any(|&byte| byte != 0);
        is_cut.then_some(Damage::Cut("tar"))
    }
}

impl Tar {
    fn read_header(&mut self, out: Out<'_>) -> bool {
        let header = std::mem::take(&mut self.held);
        if header == [0; BLOCK_BYTES] {
            return true;
        }
        let Some(mut size) = number(&header[SIZE]).filter(|_| is_header(&header)) else {
            out(Piece::Damage(Damage::Corrupt("tar")));
            return false;
        };
        let kind = match header[KIND] {
            0 | b'0' | b'7' | b'S' => Kind::File,
            b'L' => Kind::LongName,
            b'x' => Kind::Pax,
            _ => Kind::Other,
        };
        let mut name = None;
        if matches!(kind, Kind::File | Kind::Other) {
            size = self.next_size.take().unwrap_or(size);
            name = self.next_name.take();
        }
        self.body = Some(Body { kind, bytes_left: size });
        self.padding_bytes = size.wrapping_neg() % BLOCK_BYTES as u64;
        kind != Kind::File || out(Piece::Member(&name.unwrap_or_else(|| name_in(&header))))
    }

    fn read_body(&mut self, input: &mut &[u8], out: Out<'_>) -> bool {
        let Some(body) = &mut self.body else { return true };
        let mut bytes = take(input, body.bytes_left);
        body.bytes_left -= bytes.len() as u64;
        if body.kind == Kind::File {
            return out(Piece::Data(bytes));
        }
        gather(&mut self.held, EXTENSION_BYTES, &mut bytes);
        true
    }

    fn end_body(&mut self, kind: Kind, out: Out<'_>) -> bool {
        self.body = None;
        let held = std::mem::take(&mut self.held);
        match kind {
            Kind::File => return out(Piece::MemberEnd),
            Kind::LongName => self.next_name = Some(until_nul(&held).to_vec()),
            Kind::Pax => {
                self.next_name = pax_value(&held, "path=").map(<[u8]>::to_vec);
                let size = pax_value(&held, "size=").and_then(|size| Scan(size).integer());
                self.next_size = size.map(i64::unsigned_abs);
            }
            Kind::Other => {}
        }
        true
    }
}

/// Whether the block's checksum holds. The oldest tars have no other mark.
pub(super) fn is_header(block: &[u8]) -> bool {
    let counted = |(at, &byte)| u64::from(if CHECKSUM.contains(&at) { b' ' } else { byte });
    block.len() == BLOCK_BYTES
        && number(&block[CHECKSUM]) == Some(block.iter().enumerate().map(counted).sum())
}

fn name_in(header: &[u8]) -> Vec<u8> {
    match (&header[MAGIC], until_nul(&header[FOLDER]), until_nul(&header[NAME])) {
        (b"ustar\0", folder @ [_, ..], name) => [folder, name].join(&b'/'),
        (_, _, name) => name.to_vec(),
    }
}

/// Octal, or big-endian after a byte 0x80.
fn number(field: &[u8]) -> Option<u64> {
    match field {
        [0x80, 0, 0, 0, bytes @ ..] => Some(u64::from_be_bytes(bytes.try_into().ok()?)),
        _ => u64::from_str_radix(str::from_utf8(until_nul(field)).ok()?.trim(), 8).ok(),
    }
}

fn until_nul(field: &[u8]) -> &[u8] {
    scan::split_once(field, "\0").map_or(field, |(text, _)| text)
}

/// A record is `LENGTH KEY=VALUE` and a line feed. The length counts all of it.
fn pax_value<'a>(mut records: &'a [u8], key: &str) -> Option<&'a [u8]> {
    loop {
        let length = Scan(records).integer()?.try_into().ok()?;
        let mut record = Scan(records.split_off(..length)?);
        record.until(" ")?;
        if record.eat(key) {
            return record.0.strip_suffix(b"\n");
        }
    }
}
