//! Looks for many short strings at once, at one table look-up for most bytes.

use crate::base::words::strip_prefix;

const SLOT_BITS: u32 = 14;
/// So many places are tried at a time.
const STARTS: usize = 8;
const WINDOW_BYTES: usize = STARTS + 2;

pub(crate) struct Markers {
    /// By a hash of three bytes, 0 or one more than the index in `groups` of what may start so.
    /// Two bytes, such as " m", occur too often in a program's own output.
    slots: Box<[u8; 1 << SLOT_BITS]>,
    groups: Vec<Vec<Marker>>,
}

#[derive(Clone, Copy)]
struct Marker {
    text: &'static [u8],
    flag: u64,
}

/// Of the first three bytes. Four are quicker to load.
#[inline(always)]
fn slot_of(bytes: [u8; 4]) -> usize {
    (u32::from_le_bytes(bytes).wrapping_mul(0x9e37_79b1 << 8) >> (u32::BITS - SLOT_BITS)) as usize
}

impl Markers {
    /// Each marker has three bytes or more, and comes with the flag that `flags_in` raises for it.
    pub fn new(markers: impl IntoIterator<Item = (&'static str, u64)>) -> Self {
        let mut table = Self { slots: Box::new([0; _]), groups: Vec::new() };
        for (text, flag) in markers {
            let text = text.as_bytes();
            let group = &mut table.slots[slot_of([text[0], text[1], text[2], 0])];
            if *group == 0 {
                table.groups.push(Vec::new());
                *group = u8::try_from(table.groups.len()).expect("there are few markers");
            }
            table.groups[usize::from(*group - 1)].push(Marker { text, flag });
        }
        table
    }

    /// Those of the `wanted` flags whose markers occur in `text`.
    pub fn flags_in(&self, text: &[u8], wanted: u64) -> u64 {
        let Some(last) = text.len().checked_sub(WINDOW_BYTES) else {
            let mut padded = [0; WINDOW_BYTES];
            padded[..text.len()].copy_from_slice(text);
            return wanted & self.flags_starting_in(&padded, text);
        };
        let (mut found, mut start) = (0, 0);
        loop {
            let rest = &text[start..];
            found |= rest.first_chunk().map_or(0, |window| self.flags_starting_in(window, rest));
            if start == last {
                return wanted & found;
            }
            start = last.min(start + STARTS);
        }
    }

    /// `window` is the start of `text`.
    #[inline(always)]
    fn flags_starting_in(&self, window: &[u8; WINDOW_BYTES], text: &[u8]) -> u64 {
        let group = |at: usize| match window[at..] {
            [a, b, c, d, ..] => self.slots[slot_of([a, b, c, d])],
            [a, b, c] => self.slots[slot_of([a, b, c, 0])],
            _ => 0,
        };
        // One branch for all starts, since few begin a marker.
        if (0..STARTS).fold(0, |any, at| any | group(at)) == 0 {
            return 0;
        }
        let hits = (0..STARTS).filter(|&at| group(at) != 0);
        hits.fold(0, |found, at| found | self.flags_at(group(at), text.get(at..).unwrap_or(&[])))
    }

    #[cold]
    fn flags_at(&self, group: u8, text: &[u8]) -> u64 {
        let markers = self.groups[usize::from(group - 1)].iter();
        let present = markers.filter(|it| strip_prefix(text, it.text).is_some());
        present.fold(0, |flags, it| flags | it.flag)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn raises_the_flag_of_each_marker_in_the_text() {
        let markers = Markers::new([("GC(", 1), ("GC:", 2), (" 5%", 4), ("pause", 1)]);
        let texts = ["GC(1) 5%", "a pause", "GC: ", "GC", "a paus", ""];
        assert_eq!(texts.map(|text| markers.flags_in(text.as_bytes(), !0)), [5, 1, 2, 0, 0, 0]);
        assert_eq!(markers.flags_in(b"GC(1) 5%", 6), 4);
        for text in (0..20).map(|at| "x".repeat(at) + "GC:") {
            assert_eq!(markers.flags_in(text.as_bytes(), !0), 2, "{text}");
        }
    }
}
