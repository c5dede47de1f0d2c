//! The tables that the batches of one generation share.

use super::batch::Batch;
use crate::base::bytes::ByteReader;
use crate::base::order::Order;
use crate::base::{Nanos, scan};
use crate::model::allocations::Frame;
use crate::model::limits;
use foldhash::HashMap;
use std::borrow::Cow;

const STACKS: u8 = 2;
const STRINGS: u8 = 4;
const CPU_SAMPLES: u8 = 6;
const FREQUENCY: u8 = 8;
const SYNC: u8 = 50;
const CLOCK_SNAPSHOT: u8 = 51;

#[derive(Default)]
pub(super) struct Generation<'a> {
    pub ticks_per_second: u64,
    /// A tick, and its time from 1970.
    pub wall_clock: Option<(u64, Nanos)>,
    /// Each thread's in order.
    pub events: Vec<&'a Batch>,
    strings: HashMap<u64, &'a [u8]>,
    /// The frames of each, innermost first.
    stacks: HashMap<u64, &'a [u8]>,
}

impl<'a> Generation<'a> {
    /// `None` unless its tables are there, which the runtime writes last.
    pub fn read(batches: &'a mut [Batch]) -> Option<Self> {
        batches.order_by_key(|batch| batch.ticks);
        let mut generation = Self::default();
        for batch in &*batches {
            let mut reader = ByteReader(&batch.data);
            match reader.byte() {
                None | Some(CPU_SAMPLES) => {}
                Some(STRINGS) => generation.add_strings(reader)?,
                Some(STACKS) => generation.add_stacks(reader)?,
                Some(FREQUENCY) => generation.ticks_per_second = reader.varint()?,
                Some(SYNC) => generation.add_clocks(reader, batch.ticks)?,
                Some(_) => generation.events.push(batch),
            }
        }
        (generation.ticks_per_second > 0 && !generation.strings.is_empty()).then_some(generation)
    }

    fn add_strings(&mut self, mut reader: ByteReader<'a>) -> Option<()> {
        while reader.byte().is_some() {
            let (id, length) = (reader.varint()?, reader.length()?);
            self.strings.insert(id, reader.take(length)?);
        }
        Some(())
    }

    fn add_stacks(&mut self, mut reader: ByteReader<'a>) -> Option<()> {
        while reader.byte().is_some() {
            let (id, depth) = (reader.varint()?, reader.varint()?);
            let frames = reader.0;
            (0..depth).try_for_each(|_| frame(&mut reader).map(drop))?;
            self.stacks.insert(id, &frames[..frames.len() - reader.0.len()]);
        }
        Some(())
    }

    fn add_clocks(&mut self, mut reader: ByteReader<'_>, base_ticks: u64) -> Option<()> {
        while let Some(event) = reader.byte() {
            match event {
                FREQUENCY => self.ticks_per_second = reader.varint()?,
                CLOCK_SNAPSHOT => {
                    let (ticks, _monotonic) =
                        (base_ticks.checked_add(reader.varint()?)?, reader.varint()?);
                    let (seconds, nanos) = (reader.varint()? as i64, reader.varint()? as i64);
                    self.wall_clock = Some((ticks, Nanos::from_secs(seconds) + Nanos(nanos)));
                }
                _ => return None,
            }
        }
        Some(())
    }

    pub fn string(&self, id: u64) -> Option<&'a [u8]> {
        self.strings.get(&id).copied()
    }

    /// Innermost first.
    pub fn frames(&self, stack: u64) -> impl Iterator<Item = Frame> {
        let mut reader = ByteReader(self.stacks.get(&stack).copied().unwrap_or_default());
        let text =
            |id| self.string(id).map(|it| scan::text(&it[..it.len().min(limits::NAME_BYTES)]));
        std::iter::from_fn(move || {
            let [_, function, file, line] = frame(&mut reader)?;
            let (file, line) = (text(file).map(Cow::into_owned), Some(line).filter(|&it| it > 0));
            Some(Frame { file, line, ..Frame::named(&text(function)?) })
        })
    }
}

/// An address, a function, a file and a line.
fn frame(reader: &mut ByteReader<'_>) -> Option<[u64; 4]> {
    Some([reader.varint()?, reader.varint()?, reader.varint()?, reader.varint()?])
}
