//! Looks for many short strings at once, at one table look-up for every two bytes.
//!
//! A text is read in pairs of bytes. Wherever a marker starts, either the pairs at its even places
//! are among those or the pairs at its odd ones, so it is listed under the rarest of each.

use crate::base::words::strip_prefix;

pub(crate) struct Markers {
    /// By pair, 0 or one more than the index in `groups` of the markers that are listed under it.
    slots: Box<[u8; 1 << 16]>,
    groups: Vec<Vec<Marker>>,
}

#[derive(Clone, Copy)]
struct Marker {
    text: &'static [u8],
    /// Where the pair lies in it.
    place: usize,
    flag: u64,
}

/// Roughly how often a program's own output has that byte. It prints units too.
fn frequency(byte: u8) -> u32 {
    match byte {
        b' ' => 30,
        b'e' | b't' | b'a' | b'o' | b'i' | b'n' | b's' | b'r' | b'0'..=b'2' => 15,
        b'b' | b'j' | b'k' | b'q' | b'v'..=b'z' => 3,
        b'a'..=b'z' | b'0'..=b'9' | b'"' | b':' | b',' | b'.' | b'M' | b'B' => 8,
        _ => 2,
    }
}

impl Markers {
    /// Each marker has three bytes or more, and comes with the flag that `flags_in` raises for it.
    pub fn new(markers: impl IntoIterator<Item = (&'static str, u64)>) -> Self {
        let slots = vec![0; 1 << 16].try_into().expect("that is its length");
        let mut table = Self { slots, groups: Vec::new() };
        for (text, flag) in markers {
            let text = text.as_bytes();
            for first in [0, 1] {
                let places = (first..text.len() - 1).step_by(2);
                let rarest = places.min_by_key(|&at| frequency(text[at]) * frequency(text[at + 1]));
                table.list(Marker { text, place: rarest.expect("it has three bytes"), flag });
            }
        }
        table
    }

    fn list(&mut self, marker: Marker) {
        let pair = [marker.text[marker.place], marker.text[marker.place + 1]];
        let group = &mut self.slots[usize::from(u16::from_le_bytes(pair))];
        if *group == 0 {
            self.groups.push(Vec::new());
            *group = u8::try_from(self.groups.len()).expect("there are few markers");
        }
        self.groups[usize::from(*group - 1)].push(marker);
    }

    /// Those of the `wanted` flags whose markers occur in `text`.
    pub fn flags_in(&self, text: &[u8], wanted: u64) -> u64 {
        let mut found = 0;
        for (index, &pair) in text.as_chunks().0.iter().enumerate() {
            if let Some(group) = self.slots[usize::from(u16::from_le_bytes(pair))].checked_sub(1) {
                found |= present(&self.groups[usize::from(group)], text, 2 * index, wanted);
            }
        }
        found
    }
}

/// The wanted flags of the markers that `text` has around their pair, which lies `at` there.
#[inline]
fn present(group: &[Marker], text: &[u8], at: usize, wanted: u64) -> u64 {
    let is_there = |marker: &&Marker| {
        let start = at.checked_sub(marker.place).filter(|&start| text[start] == marker.text[0]);
        marker.flag & wanted != 0
            && start.is_some_and(|start| strip_prefix(&text[start..], marker.text).is_some())
    };
    group.iter().filter(is_there).fold(0, |flags, marker| flags | marker.flag)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::seeded;
    use proptest::prelude::*;

    const MARKERS: [(&str, u64); 4] = [("GC(", 1), ("GC:", 2), (" 5%", 4), ("a pause", 1)];

    proptest! {
        #![proptest_config(seeded(2000))]

        #[test]
        fn raises_the_flag_of_each_marker_in_the_text(
            text in "(GC|G|[(:%]| 5|a paus|e|x{1,9}){0,12}",
            wanted in 0..8u64,
        ) {
            let held = MARKERS.iter().filter(|it| text.contains(it.0)).fold(0, |all, it| all | it.1);
            prop_assert_eq!(Markers::new(MARKERS).flags_in(text.as_bytes(), wanted), held & wanted);
        }
    }
}
