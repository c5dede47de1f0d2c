//! A column of optional integers as bytes that deflate well.
//!
//! Values are divided by their common factor and, where that is shorter, stored as differences.

use crate::base::bytes::{ByteReader, write_varint};
use crate::model::Column;

pub(super) fn write(out: &mut Vec<u8>, column: &Column, rows: usize) {
    let known = || column.values(0..rows).flatten();
    let factor =
        known().fold(0, |factor, value| common_factor(value.unsigned_abs(), factor)).max(1);
    let bits = |as_steps| -> u64 {
        let codes = codes(column, rows, factor, as_steps);
        codes.map(|code| u64::from(u64::BITS - code.leading_zeros())).sum()
    };
    let as_steps = bits(true) < bits(false);
    write_varint(out, factor << 1 | u64::from(as_steps));
    codes(column, rows, factor, as_steps).for_each(|code| write_varint(out, code));
}

/// Zero for an absent value; otherwise 1, 2, 3, 4 stand for 0, -1, 1, -2.
fn codes(column: &Column, rows: usize, factor: u64, as_steps: bool) -> impl Iterator<Item = u64> {
    let mut previous = 0;
    column.values(0..rows).map(move |value| {
        let Some(value) = value.map(|value| value / factor as i64) else { return 0 };
        let step = value - previous;
        previous = if as_steps { value } else { 0 };
        (step << 1 ^ step >> 63) as u64 + 1
    })
}

pub(super) fn read(reader: &mut ByteReader<'_>, rows: usize) -> Option<Column> {
    let heading = reader.varint()?;
    let (factor, as_steps) = ((heading >> 1) as i64, heading & 1 == 1);
    let (mut column, mut previous) = (Column::new(), 0i64);
    for row in 0..rows {
        let Some(code) = reader.varint()?.checked_sub(1) else { continue };
        let value = previous.checked_add((code >> 1) as i64 ^ -((code & 1) as i64))?;
        previous = if as_steps { value } else { 0 };
        column.push_at(row, value.checked_mul(factor)?);
    }
    Some(column)
}

fn common_factor(mut a: u64, mut b: u64) -> u64 {
    while b > 1 {
        (a, b) = (b, a % b);
    }
    if b == 1 { 1 } else { a }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::limits::MOMENTS;
    use crate::testing::seeded;
    use proptest::prelude::*;

    proptest! {
        #![proptest_config(seeded(128))]

        #[test]
        fn a_column_reads_back(
            cells in prop::collection::vec(prop::option::of(MOMENTS.start().0..=MOMENTS.end().0), 0..40),
            coarseness in 0..62u32,
        ) {
            let coarse = |cell: &Option<i64>| cell.map(|value| value / (1 << coarseness) * (1 << coarseness));
            let cells: Vec<_> = cells.iter().map(coarse).collect();
            let mut bytes = Vec::new();
            write(&mut bytes, &cells.iter().copied().collect(), cells.len());
            let column = read(&mut ByteReader(&bytes), cells.len()).unwrap();
            prop_assert_eq!(column.values(0..cells.len()).collect::<Vec<_>>(), cells);
        }
    }
}
