//! The rows of event and metadata blocks.

use super::events::{Kind, Process};
use super::fields::Fields;
use crate::import::records::at_byte;
use crate::model::{Diagnostics, Source};
use foldhash::HashMap;

/// A field that a row leaves out is as in the row before.
#[derive(Default)]
pub(super) struct Row {
    metadata: u32,
    sequence: u32,
    capturing_thread: u64,
    pub thread: u64,
    pub stack: u32,
    pub ticks: u64,
    payload_bytes: usize,
}

impl Row {
    /// Moves on to the next row, and gives its payload.
    fn advance<'a>(&mut self, rows: &mut Fields<'a>) -> Option<Fields<'a>> {
        const ACTIVITY_BYTES: usize = 16;
        let flags = rows.u8()?;
        if flags & 1 != 0 {
            self.metadata = rows.varint()? as u32;
        }
        if flags & 2 != 0 {
            self.sequence = self.sequence.wrapping_add(rows.varint()? as u32);
            self.capturing_thread = rows.varint()?;
            let _processor = rows.varint()?;
        }
        self.sequence = self.sequence.wrapping_add(u32::from(self.metadata != 0));
        if flags & 4 != 0 {
            self.thread = rows.varint()?;
        }
        if flags & 8 != 0 {
            self.stack = rows.varint()? as u32;
        }
        self.ticks = self.ticks.wrapping_add(rows.varint()?);
        rows.take(ACTIVITY_BYTES * (flags & (16 | 32)).count_ones() as usize)?;
        if flags & 128 != 0 {
            self.payload_bytes = rows.varint()?.try_into().ok()?;
        }
        rows.take(self.payload_bytes).map(Fields)
    }
}

/// What follows a block's header. Every runtime compresses its rows.
fn rows(block: &[u8]) -> Option<Fields<'_>> {
    let mut header = Fields(block);
    let (header_bytes, flags) = (header.u16()?, header.u16()?);
    Fields(block).at(header_bytes.into()).filter(|_| flags & 1 != 0)
}

#[derive(Clone, Default)]
pub(super) struct Blocks {
    /// The events of interest and their versions, by metadata id.
    kinds: HashMap<u32, (Kind, u32)>,
    /// The number of each thread's latest event.
    sequences: HashMap<u64, u32>,
}

impl Blocks {
    pub fn metadata(&mut self, block: &[u8]) -> Option<()> {
        let (mut rows, mut row) = (rows(block)?, Row::default());
        while !rows.0.is_empty() {
            let mut fields = row.advance(&mut rows)?;
            let (id, provider, event) = (fields.u32()?, fields.text()?, fields.u32()?);
            let (_name, _keywords, version) = (fields.text()?, fields.u64()?, fields.u32()?);
            self.kinds.extend(Kind::of(&provider, event).map(|kind| (id, (kind, version))));
        }
        Some(())
    }

    pub fn events(
        &mut self,
        block: &[u8],
        process: &mut Process,
        source: Source,
        diag: &mut Diagnostics,
    ) -> Option<()> {
        let (mut rows, mut row) = (rows(block)?, Row::default());
        while !rows.0.is_empty() {
            let payload = row.advance(&mut rows)?;
            // A lower number is a new thread with an old one's id.
            let previous = self.sequences.insert(row.capturing_thread, row.sequence);
            if previous.is_some_and(|previous| row.sequence > previous.saturating_add(1)) {
                diag.warn(source, "the runtime dropped some events, so counts may be too low");
                process.lose_events(&row, source);
            }
            if let Some(&(kind, version)) = self.kinds.get(&row.metadata)
                && process.event(kind, version, &row, payload, source).is_none()
            {
                diag.warn_about(
                    source,
                    "an event was not understood, in the block",
                    at_byte(source),
                );
            }
        }
        process.check_limits(source, diag);
        Some(())
    }
}
