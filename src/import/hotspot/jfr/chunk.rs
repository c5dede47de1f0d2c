//! One chunk: its header, its records, and values that are decoded only when they are asked for.

use super::encoding::{Text, count, number};
use super::types::{DEPTH, Field, Layout, Type, Types};
use crate::base::Nanos;
use crate::base::bytes::ByteReader;
use crate::import::ticks;
use crate::model::Source;
use foldhash::HashMap;
use std::cell::Cell;

pub(super) const MAGIC: &[u8] = b"FLR\0";
pub(super) const HEADER_BYTES: usize = 68;
/// A sample has at most 6 fields.
const LEADING_NUMBERS: usize = 8;
const METADATA: u64 = 0;
const CHECKPOINT: u64 = 1;
/// Many events can name one huge constant, so decoding is bounded by the size of the chunk.
const WORK_PER_BYTE: u64 = 256;

#[derive(Clone, Copy)]
pub(super) struct Header {
    pub version: (u16, u16),
    pub bytes: u64,
    pub since_epoch: Nanos,
    pub duration: Nanos,
    pub start_ticks: i64,
    ticks_per_second: u64,
    pub is_finished: bool,
    has_varints: bool,
}

impl Header {
    pub fn read(bytes: &[u8]) -> Option<Self> {
        let bytes = bytes.get(..HEADER_BYTES)?;
        let long = |at: usize| Some(i64::from_be_bytes(*bytes[at..].first_chunk()?));
        let short = |at: usize| u16::from_be_bytes([bytes[at], bytes[at + 1]]);
        Some(Self {
            version: (short(4), short(6)),
            bytes: long(8)? as u64,
            since_epoch: Nanos(long(32)?),
            duration: Nanos(long(40)?),
            start_ticks: long(48)?,
            ticks_per_second: long(56)? as u64,
            is_finished: bytes[64] == 0,
            has_varints: bytes[67] & 1 != 0,
        })
    }

    pub fn nanos(&self, ticks: i64) -> Nanos {
        ticks::to_nanos(ticks, self.ticks_per_second)
    }
}

pub(super) struct Record<'a> {
    pub type_id: u64,
    body: &'a [u8],
    start: usize,
    end: usize,
}

impl Record<'_> {
    /// The fields at these positions of [`Types::positions`], in one pass.
    #[inline]
    pub fn numbers(&self, positions: [usize; 3]) -> Option<[u64; 3]> {
        let (mut reader, mut numbers) = (ByteReader(self.body), [0; LEADING_NUMBERS]);
        for slot in numbers.get_mut(..=positions.into_iter().max()?)? {
            *slot = number(&mut reader)?;
        }
        Some(positions.map(|position| numbers[position]))
    }
}

/// Up to the first that is not whole.
fn records(chunk: &[u8]) -> impl Iterator<Item = Record<'_>> {
    let mut next = HEADER_BYTES;
    std::iter::from_fn(move || {
        let (start, rest) = (next, chunk.get(next..)?);
        let size = usize::try_from(number(&mut ByteReader(rest))?).ok()?;
        let mut reader = ByteReader(rest.get(..size)?);
        let type_id = number(&mut reader).and_then(|_| number(&mut reader))?;
        next += size;
        Some(Record { type_id, body: reader.0, start, end: next })
    })
}

pub(super) struct Chunk<'a> {
    pub header: Header,
    pub types: Types,
    pub source: Source,
    /// All its records are there.
    pub is_whole: bool,
    bytes: &'a [u8],
    /// By type and key.
    constants: HashMap<(u64, u64), &'a [u8]>,
    string_type: Option<u64>,
    work_left: Cell<u64>,
}

impl<'a> Chunk<'a> {
    pub fn read(header: Header, bytes: &'a [u8], source: Source) -> Option<Self> {
        let (mut metadata, mut checkpoints, mut end) = (None, Vec::new(), 0);
        for record in records(bytes) {
            end = record.end;
            match record.type_id {
                METADATA => metadata = Some(record.body),
                CHECKPOINT => checkpoints.push(record),
                _ => {}
            }
        }
        let is_whole = end as u64 == header.bytes;
        // Events after the last checkpoint of a cut chunk would lack their constants.
        let bytes = if is_whole { bytes } else { &bytes[..checkpoints.last()?.end] };
        let is_readable = header.has_varints && header.ticks_per_second > 0;
        let types = Types::read(metadata.filter(|_| is_readable)?)?;
        let strings = types.by_id.iter().filter(|(_, it)| it.layout == Layout::Text);
        let string_type = strings.map(|(&id, _)| id).min();
        let work_left = Cell::new(bytes.len() as u64 * WORK_PER_BYTE);
        let constants = HashMap::default();
        let mut chunk =
            Self { header, types, source, is_whole, bytes, constants, string_type, work_left };
        for checkpoint in checkpoints {
            // A cut may have taken the metadata that describes the last pools.
            if chunk.add_constants(&mut ByteReader(checkpoint.body)).is_none() {
                (chunk.bytes, chunk.is_whole) = (&bytes[..checkpoint.start], false);
                break;
            }
        }
        Some(chunk)
    }

    fn add_constants(&mut self, reader: &mut ByteReader<'a>) -> Option<()> {
        (0..3).try_for_each(|_| number(reader).map(drop))?;
        reader.byte()?;
        for _ in 0..count(reader)? {
            let type_id = number(reader)?;
            for _ in 0..count(reader)? {
                let key = number(reader)?;
                self.constants.entry((type_id, key)).or_insert(reader.0);
                self.skip(type_id, reader, 0)?;
            }
        }
        Some(())
    }

    pub fn records(&self) -> impl Iterator<Item = Record<'a>> {
        records(self.bytes)
    }

    pub fn event(&self, record: &Record<'a>) -> Option<(Value<'_>, Source)> {
        let source = Source { offset: self.source.offset + record.start as u64, ..self.source };
        Some((self.value(record.type_id, record.body)?, source))
    }

    /// Values are missing from now on.
    pub fn is_exhausted(&self) -> bool {
        self.work_left.get() == 0
    }

    fn spend(&self, work: usize) -> Option<()> {
        self.work_left.set(self.work_left.get().saturating_sub(work as u64));
        (!self.is_exhausted()).then_some(())
    }

    fn value<'b>(&'b self, type_id: u64, bytes: &'b [u8]) -> Option<Value<'b>> {
        Some(Value { chunk: self, of: self.types.by_id.get(&type_id)?, bytes })
    }

    fn constant(&self, type_id: u64, key: u64) -> Option<Value<'_>> {
        self.value(type_id, self.constants.get(&(type_id, key))?)
    }

    fn text<'b>(&self, reader: &mut ByteReader<'b>) -> Option<Text<'b>> {
        let before = reader.0.len();
        let text = Text::read(reader);
        self.spend(before - reader.0.len()).and(text)
    }

    fn skip(&self, type_id: u64, reader: &mut ByteReader<'_>, depth: usize) -> Option<()> {
        let of = self.types.by_id.get(&type_id).filter(|_| depth < DEPTH)?;
        self.spend(1)?;
        match of.layout {
            Layout::Number => number(reader).map(drop),
            Layout::Bytes(length) => reader.take(length).map(drop),
            Layout::Text => self.text(reader).map(drop),
            Layout::Fields => {
                of.fields.iter().try_for_each(|field| self.skip_field(field, reader, depth + 1))
            }
        }
    }

    fn skip_field(&self, field: &Field, reader: &mut ByteReader<'_>, depth: usize) -> Option<()> {
        let items = if field.is_array { count(reader)? } else { 1 };
        self.spend(1 + items)?;
        (0..items).try_for_each(|_| match field.is_key {
            true => number(reader).map(drop),
            false => self.skip(field.type_id, reader, depth),
        })
    }
}

/// An event, a constant, or a field of one.
#[derive(Clone, Copy)]
pub(super) struct Value<'a> {
    chunk: &'a Chunk<'a>,
    of: &'a Type,
    /// From its start on.
    bytes: &'a [u8],
}

impl<'a> Value<'a> {
    fn seek(self, name: &str) -> Option<(&'a Field, ByteReader<'a>)> {
        let mut reader = ByteReader(self.bytes);
        for field in &self.of.fields {
            if *field.name == *name {
                return Some((field, reader));
            }
            self.chunk.skip_field(field, &mut reader, 0)?;
        }
        None
    }

    /// A field, or the constant that it names.
    pub fn get(self, name: &str) -> Option<Self> {
        let (field, mut reader) = self.seek(name).filter(|(field, _)| !field.is_array)?;
        match field.is_key {
            true => self.chunk.constant(field.type_id, number(&mut reader)?),
            false => self.chunk.value(field.type_id, reader.0),
        }
    }

    /// Tells the constants of one type apart within a chunk.
    pub fn key(self, name: &str) -> Option<u64> {
        number(&mut self.seek(name).filter(|(field, _)| field.is_key)?.1)
    }

    /// The values in an array.
    pub fn items(self, name: &str) -> Option<Vec<Self>> {
        let (field, mut reader) = self.seek(name).filter(|it| it.0.is_array && !it.0.is_key)?;
        let mut items = Vec::new();
        for _ in 0..count(&mut reader)? {
            items.push(self.chunk.value(field.type_id, reader.0)?);
            self.chunk.skip(field.type_id, &mut reader, 0)?;
        }
        Some(items)
    }

    /// Absent when it is unset.
    pub fn integer(self, name: &str) -> Option<i64> {
        let value = self.get(name)?;
        let mut reader = ByteReader(value.bytes);
        match value.of.layout {
            Layout::Number => Some(number(&mut reader)? as i64).filter(|&it| it != i64::MIN),
            Layout::Bytes(1) => reader.byte().map(i64::from),
            _ => None,
        }
    }

    pub fn size(self, name: &str) -> Option<u64> {
        self.integer(name)?.try_into().ok()
    }

    /// A moment or a duration in ticks.
    pub fn time(self, name: &str) -> Option<Nanos> {
        Some(self.chunk.header.nanos(self.integer(name)?))
    }

    /// A string, or a constant that wraps one, as symbols and causes do.
    pub fn text(self, name: &str) -> Option<String> {
        let mut value = self.get(name)?;
        if let [only] = &value.of.fields[..] {
            value = value.get(&only.name)?;
        }
        let read = |value: Self| {
            let bytes = (value.of.layout == Layout::Text).then_some(value.bytes)?;
            self.chunk.text(&mut ByteReader(bytes))
        };
        match read(value)? {
            Text::Key(key) => read(self.chunk.constant(self.chunk.string_type?, key)?)?.decode(),
            text => text.decode(),
        }
    }
}
