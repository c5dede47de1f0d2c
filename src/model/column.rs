//! A column of optional integers, packed block by block.
//!
//! A full block keeps only each value's distance from the block's minimum, in the narrowest type
//! that fits, in steps that divide them all. Sizes in whole MiB then take a byte, and no allocation
//! is ever large, which matters in 32-bit WebAssembly. A block's extremes double as the summary that
//! charts thin by.

use crate::base::wire::{Decode, Encode};
use std::ops::Range;
use std::sync::Arc;

const BLOCK_ROWS: usize = 512;
/// How many rows are unpacked at a time, for reading in order.
const DECODED_ROWS: usize = 64;
const ABSENT: i64 = i64::MIN;

type Change<'a> = &'a dyn Fn(&mut [i64]);

/// Rows past the end read as absent, so a column need only reach its last value.
#[derive(Clone, Debug, Default, Encode, Decode)]
pub(crate) struct Column {
    blocks: Vec<Block>,
    /// Always shorter than a block.
    tail: Vec<i64>,
}

impl Column {
    pub const fn new() -> Self {
        Self { blocks: Vec::new(), tail: Vec::new() }
    }

    #[inline(always)]
    pub fn len(&self) -> usize {
        self.blocks.len() * BLOCK_ROWS + self.tail.len()
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    #[inline(always)]
    pub fn push(&mut self, value: Option<i64>) {
        self.tail.push(value.unwrap_or(ABSENT));
        if self.tail.len() == BLOCK_ROWS {
            self.seal();
        }
    }

    /// Appends `value` as `row`, leaving skipped rows absent. A row that exists keeps its value.
    #[inline(always)]
    pub fn push_at(&mut self, row: usize, value: i64) {
        if self.len() != row {
            if self.len() > row {
                return;
            }
            self.pad_to(row);
        }
        self.push(Some(value));
    }

    /// Appends the rows of `later` from `row` on, leaving skipped rows absent. `change` gets them
    /// a block at a time, and must be given only a column that has no absent row.
    pub fn append_at(&mut self, row: usize, later: &Self, change: Option<Change<'_>>) {
        let mut read = 0;
        if !later.is_empty() {
            self.pad_to(row);
        }
        while read < later.len() {
            let held = self.tail.len();
            let count = (BLOCK_ROWS - held.max(read % BLOCK_ROWS)).min(later.len() - read);
            self.tail.resize(held + count, ABSENT);
            later.decode(read, &mut self.tail[held..]);
            change.inspect(|change| change(&mut self.tail[held..]));
            read += count;
            if self.tail.len() == BLOCK_ROWS {
                self.seal();
            }
        }
    }

    #[inline(never)]
    fn pad_to(&mut self, rows: usize) {
        while rows >= (self.blocks.len() + 1) * BLOCK_ROWS {
            self.tail.resize(BLOCK_ROWS, ABSENT);
            self.seal();
        }
        self.tail.resize(rows % BLOCK_ROWS, ABSENT);
    }

    #[inline(never)]
    fn seal(&mut self) {
        self.blocks.push(Block::pack(&self.tail));
        self.tail.clear();
    }

    #[inline(always)]
    pub fn get(&self, row: usize) -> Option<i64> {
        present(match self.blocks.get(row / BLOCK_ROWS) {
            Some(block) => block.get(row % BLOCK_ROWS),
            None => *self.tail.get(row - self.blocks.len() * BLOCK_ROWS)?,
        })
    }

    /// One item for each of `rows`. Several times faster than `get` in a loop.
    pub fn values(&self, rows: Range<usize>) -> Values<'_> {
        Values { column: self, rows, decoded: [ABSENT; DECODED_ROWS], unread: 0..0 }
    }

    /// The least and the greatest value in `rows`. Whole blocks cost one step each.
    pub fn extremes(&self, rows: Range<usize>) -> Option<(i64, i64)> {
        let mut found = NO_EXTREMES;
        let mut row = rows.start;
        let end = rows.end.min(self.len());
        while row < end {
            let within = row % BLOCK_ROWS..(row % BLOCK_ROWS + (end - row)).min(BLOCK_ROWS);
            let (least, greatest) = match self.blocks.get(row / BLOCK_ROWS) {
                Some(block) => block.extremes(within.clone()),
                None => extremes(&self.tail[within.clone()]),
            };
            found = (found.0.min(least), found.1.max(greatest));
            row += within.len();
        }
        (found.0 <= found.1).then_some(found)
    }

    /// Adds `amount` to every value. Whole blocks cost one step each.
    pub fn add_to_all(&mut self, amount: i64) {
        let blocks = self.blocks.iter_mut().filter(|block| block.greatest != ABSENT);
        let values =
            blocks.flat_map(|block| [&mut block.least, &mut block.greatest]).chain(&mut self.tail);
        values.filter(|value| **value != ABSENT).for_each(|value| *value += amount);
    }

    /// In an ascending column, the first row that holds `value` or more.
    pub fn first_at_least(&self, value: i64) -> usize {
        let index = self.blocks.partition_point(|block| block.greatest < value);
        let within = match self.blocks.get(index) {
            Some(block) => block.first_at_least(value),
            None => self.tail.partition_point(|&held| held < value),
        };
        index * BLOCK_ROWS + within
    }

    /// Fills `out` from `row` on, within one block.
    fn decode(&self, row: usize, out: &mut [i64]) {
        match self.blocks.get(row / BLOCK_ROWS) {
            Some(block) => block.decode(row % BLOCK_ROWS, out),
            None => {
                let held =
                    self.tail.get(row - self.blocks.len() * BLOCK_ROWS..).unwrap_or_default();
                out.fill(ABSENT);
                out.iter_mut().zip(held).for_each(|(slot, &value)| *slot = value);
            }
        }
    }
}

impl FromIterator<Option<i64>> for Column {
    fn from_iter<I: IntoIterator<Item = Option<i64>>>(values: I) -> Self {
        let mut column = Self::new();
        values.into_iter().for_each(|value| column.push(value));
        column
    }
}

/// See [`Column::values`].
pub(crate) struct Values<'a> {
    column: &'a Column,
    /// The rows not decoded yet.
    rows: Range<usize>,
    decoded: [i64; DECODED_ROWS],
    unread: Range<usize>,
}

impl Values<'_> {
    #[inline(never)]
    fn refill(&mut self) -> Option<usize> {
        let count = self.rows.len().min(DECODED_ROWS - self.rows.start % DECODED_ROWS);
        self.column.decode(self.rows.start, &mut self.decoded[..count]);
        self.rows.start += count;
        self.unread = 0..count;
        self.unread.next()
    }
}

impl Iterator for Values<'_> {
    type Item = Option<i64>;

    #[inline(always)]
    fn next(&mut self) -> Option<Self::Item> {
        let at = self.unread.next().or_else(|| self.refill())?;
        Some(present(self.decoded[at % DECODED_ROWS]))
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        let left = self.rows.len() + self.unread.len();
        (left, Some(left))
    }
}

#[inline(always)]
fn present(value: i64) -> Option<i64> {
    (value != ABSENT).then_some(value)
}

const NO_EXTREMES: (i64, i64) = (i64::MAX, ABSENT);

fn extremes(values: &[i64]) -> (i64, i64) {
    values.iter().fold(NO_EXTREMES, |(least, greatest), &value| {
        (least.min(present(value).unwrap_or(i64::MAX)), greatest.max(value))
    })
}

/// The odd factors of 10 ms, 0.1 ms and 1 µs in nanoseconds, each with its inverse modulo 2^64. A
/// product with that divides a multiple exactly, and makes any other number larger than all quotients.
const ODD_STEPS: [(u64, u64); 3] = [with_inverse(78_125), with_inverse(3_125), with_inverse(125)];

const fn with_inverse(odd: u64) -> (u64, u64) {
    let mut inverse = odd;
    // Newton's method, which doubles the correct bits.
    while odd.wrapping_mul(inverse) != 1 {
        inverse = inverse.wrapping_mul(2u64.wrapping_sub(odd.wrapping_mul(inverse)));
    }
    (odd, inverse)
}

/// A value is `least + (code - 1) * step`; code 0 is an absent one.
#[derive(Clone, Debug, Encode, Decode)]
struct Block {
    least: i64,
    greatest: i64,
    step: u64,
    has_absent: bool,
    codes: Codes,
}

/// Shared, so that a copy of a run costs little.
#[derive(Clone, Debug, Encode, Decode)]
enum Codes {
    /// Every row holds `greatest`, which may be absent.
    Same,
    U8(Arc<[u8]>),
    U16(Arc<[u16]>),
    U32(Arc<[u32]>),
    U64(Arc<[u64]>),
}

impl Codes {
    /// In the narrowest type that holds the code of `greatest`.
    fn of(values: &[i64], greatest: i64, code: impl Fn(i64) -> u64) -> Self {
        let codes = values.iter().map(|&value| code(value));
        match code(greatest) {
            0..=0xff => Self::U8(codes.map(|code| code as u8).collect()),
            0x100..=0xffff => Self::U16(codes.map(|code| code as u16).collect()),
            0x1_0000..=0xffff_ffff => Self::U32(codes.map(|code| code as u32).collect()),
            _ => Self::U64(codes.collect()),
        }
    }
}

/// Evaluates `$packed` with the block's codes, whatever their width, or `$same` when it has none.
macro_rules! with_codes {
    ($block:expr, $codes:ident => $packed:expr, $same:expr) => {
        match &$block.codes {
            Codes::Same => $same,
            Codes::U8($codes) => $packed,
            Codes::U16($codes) => $packed,
            Codes::U32($codes) => $packed,
            Codes::U64($codes) => $packed,
        }
    };
}

impl Block {
    fn pack(values: &[i64]) -> Self {
        if values.iter().all(|&value| value == values[0]) {
            let (least, greatest) = extremes(&values[..1]);
            return Self {
                least,
                greatest,
                step: 1,
                has_absent: greatest == ABSENT,
                codes: Codes::Same,
            };
        }
        let (lowest, greatest, bits) =
            values.iter().fold((i64::MAX, ABSENT, 0), |found, &value| {
                (found.0.min(value), found.1.max(value), found.2 | value)
            });
        // `ABSENT` has only its top bit set, so it does not lower the shift.
        let shift = bits.trailing_zeros();
        let least = if lowest == ABSENT { extremes(values).0 } else { lowest };
        let distance = |value: i64| value.wrapping_sub(least) as u64 >> shift;
        let divides = |&(odd, inverse): &(u64, u64)| {
            let most = u64::MAX / odd;
            values.iter().all(|&it| it == ABSENT || distance(it).wrapping_mul(inverse) <= most)
        };
        let (odd, inverse) = ODD_STEPS.into_iter().find(divides).unwrap_or((1, 1));
        let code = |value: i64| distance(value).wrapping_mul(inverse) + 1;
        // Without a test for each row, the loop runs on vectors.
        let codes = match lowest {
            ABSENT => Codes::of(values, greatest, |value| present(value).map_or(0, code)),
            _ => Codes::of(values, greatest, code),
        };
        Self { least, greatest, step: odd << shift, has_absent: lowest == ABSENT, codes }
    }

    #[inline(always)]
    fn value(&self, code: impl Into<u64>) -> i64 {
        match code.into() {
            0 => ABSENT,
            code => self.least.wrapping_add(((code - 1) * self.step) as i64),
        }
    }

    #[inline(always)]
    fn get(&self, row: usize) -> i64 {
        with_codes!(self, codes => self.value(codes[row]), self.greatest)
    }

    fn decode(&self, first: usize, out: &mut [i64]) {
        with_codes!(self, codes => self.unpack(&codes[first..], out), out.fill(self.greatest));
    }

    #[inline(always)]
    fn unpack<Code: Copy + Into<u64>>(&self, codes: &[Code], out: &mut [i64]) {
        let slots = out.iter_mut().zip(codes);
        if self.has_absent {
            return slots.for_each(|(slot, &code)| *slot = self.value(code));
        }
        let (below_least, step) = (self.least.wrapping_sub(self.step as i64), self.step);
        for (slot, &code) in slots {
            *slot = below_least.wrapping_add(code.into().wrapping_mul(step) as i64);
        }
    }

    fn extremes(&self, rows: Range<usize>) -> (i64, i64) {
        if rows.len() == BLOCK_ROWS {
            return (self.least, self.greatest);
        }
        with_codes!(
            self,
            codes => {
                // Wrapping turns the absent code into the largest one, and back.
                let codes = codes[rows].iter().copied();
                let least = codes.clone().map(|code| code.wrapping_sub(1)).min().unwrap_or(0);
                match codes.max() {
                    None | Some(0) => NO_EXTREMES,
                    Some(greatest) => (self.value(least + 1), self.value(greatest)),
                }
            },
            (self.least, self.greatest)
        )
    }

    fn first_at_least(&self, value: i64) -> usize {
        with_codes!(self, codes => codes.partition_point(|&code| self.value(code) < value), 0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::seeded;
    use proptest::prelude::*;

    /// Stretches of like values, so that blocks of every width occur.
    fn cells() -> impl Strategy<Value = Vec<Option<i64>>> {
        let stretch = (0..62u32, 0..24u32, 0.0..1.3f64).prop_flat_map(|(bits, shift, filled)| {
            let step = if shift < 16 { 1 << shift } else { 10i64.pow(shift - 16) };
            let value = (-(1i64 << bits) + 1..1i64 << bits).prop_map(move |v| v / step * step);
            prop::collection::vec(
                prop::option::weighted(filled.clamp(1e-9, 1.0 - 1e-9), value),
                0..1100,
            )
        });
        prop::collection::vec(stretch, 0..4).prop_map(|stretches| stretches.concat())
    }

    proptest! {
        #![proptest_config(seeded(48))]

        #[test]
        fn reads_back_as_a_plain_list(cells in cells(), start in 0..2500usize, count in 0..2500usize) {
            let mut column = Column::new();
            for (row, value) in cells.iter().enumerate() {
                value.inspect(|&value| column.push_at(row, value));
            }
            let rows = start..start + count;
            let expected: Vec<_> = rows.clone().map(|row| cells.get(row).copied().flatten()).collect();
            let known = expected.iter().flatten().copied();
            prop_assert_eq!(&column.values(rows.clone()).collect::<Vec<_>>(), &expected);
            prop_assert_eq!(&rows.clone().map(|row| column.get(row)).collect::<Vec<_>>(), &expected);
            prop_assert_eq!(column.extremes(rows), known.clone().min().zip(known.max()));
        }

        #[test]
        fn searches_as_a_sorted_list(cells in cells(), pick in 0..4000usize, off in -1..2i64) {
            let mut sorted: Vec<_> = cells.into_iter().flatten().collect();
            sorted.sort_unstable();
            let column: Column = sorted.iter().copied().map(Some).collect();
            let value = sorted.get(pick % (sorted.len() + 1)).map_or(0, |value| value + off);
            prop_assert_eq!(column.first_at_least(value), sorted.partition_point(|&v| v < value));
        }
    }
}
