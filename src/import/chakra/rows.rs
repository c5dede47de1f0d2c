//! The rows of the tables. Names and numbers both outgrow their columns, so nothing goes by position.

use crate::base::scan::{self, Scan};
use crate::model::arenas::{Counter, PageAllocator, Recycler};

/// A number as it stands in the text.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Printed {
    pub value: u64,
    pub was_negative: bool,
}

impl Printed {
    fn read(word: &[u8]) -> Option<Self> {
        let was_negative = word.starts_with(b"-");
        let digits = &word[usize::from(was_negative)..];
        let value = match (str::from_utf8(digits).ok()?.parse::<u64>().ok()?, was_negative) {
            (value, false) => value,
            (magnitude @ 1..=0x8000_0000, true) => (1 << 32) - magnitude,
            _ => return None,
        };
        Some(Self { value, was_negative })
    }

    /// The total that has these low 32 bits and gives `average`, which was divided before it was
    /// cut to 32 bits.
    pub fn total_with(self, average: u64, count: u64) -> Option<u64> {
        let least = average.checked_mul(count)?;
        let excess = match u32::try_from(self.value) {
            Ok(low_bits) => low_bits.wrapping_sub(least as u32).into(),
            Err(_) => self.value.checked_sub(least)?,
        };
        least.checked_add(excess).filter(|_| excess < count)
    }
}

#[derive(Clone, Debug)]
pub(super) struct ArenaRow {
    pub name: String,
    /// At the index of each `Counter`. gclens prints `-` for one that it does not know.
    pub values: [Option<Printed>; Counter::ALL.len()],
    /// What follows the bar.
    pub count: Option<u64>,
}

impl ArenaRow {
    pub fn read(mut text: &[u8], has_count: bool) -> Option<Self> {
        let mut count = None;
        if has_count {
            count = last_cell(&mut text)?.map(|count| count.value);
            text = text.strip_suffix(b"|")?.trim_ascii_end();
        }
        let mut values = [None; Counter::ALL.len()];
        for value in values.iter_mut().rev() {
            *value = last_cell(&mut text)?;
        }
        Some(Self { name: scan::text(text).into_owned(), values, count })
    }
}

/// Takes the last word off `text`, if it is a number or a dash.
fn last_cell(text: &mut &[u8]) -> Option<Option<Printed>> {
    let start = text.iter().rposition(u8::is_ascii_whitespace).map_or(0, |space| space + 1);
    let (rest, word) = text.split_at(start);
    *text = rest.trim_ascii_end();
    if word == b"-" { Some(None) } else { Printed::read(word).map(Some) }
}

/// The name before the last colon, and exactly `N` numbers after it.
fn named_numbers<const N: usize>(text: &[u8]) -> Option<(&[u8], [u64; N])> {
    let colon = memchr::memrchr(b':', text)?;
    let mut scan = Scan(&text[colon + 1..]);
    let is_gap = |byte: u8| byte.is_ascii_whitespace() || byte == b'|';
    let mut numbers = [0; N];
    for number in &mut numbers {
        scan.take_while(is_gap);
        *number = Printed::read(scan.take_while(|byte| !is_gap(byte)))?.value;
    }
    scan.0.is_empty().then_some((text[..colon].trim_ascii_end(), numbers))
}

pub(super) fn page_allocator(text: &[u8]) -> Option<PageAllocator> {
    let (name, numbers) = named_numbers::<10>(text)?;
    Some(PageAllocator {
        name: scan::text(name).into_owned(),
        current_bytes: numbers[0],
        peak_bytes: numbers[1],
        allocated_segment_count: numbers[2],
        allocated_segment_bytes: numbers[3],
        released_segment_count: numbers[4],
        released_segment_bytes: numbers[5],
        requested_bytes: numbers[6],
        released_bytes: numbers[7],
        decommitted_bytes: numbers[8],
        recommitted_bytes: numbers[9],
    })
}

pub(super) fn recycler(text: &[u8]) -> Option<Recycler> {
    let (_, [request_count, _sum, request_bytes, alignment_bytes]) = named_numbers(text)?;
    Some(Recycler { request_count, request_bytes, alignment_bytes })
}
