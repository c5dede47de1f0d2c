//! Looks for many short strings at once, at one table look-up for most bytes.

const SLOT_BITS: u32 = 14;

pub(crate) struct Markers {
    /// By a hash of three bytes, 0 or one more than the index in `groups` of what may start so.
    /// Two bytes, such as " m", occur too often in a program's own output.
    slots: Box<[u16; 1 << SLOT_BITS]>,
    groups: Vec<Vec<Marker>>,
}

#[derive(Clone, Copy)]
struct Marker {
    text: &'static [u8],
    flag: u64,
}

/// Of the three lowest bytes.
fn slot_of(bytes: u32) -> usize {
    (bytes.wrapping_mul(0x9e37_79b1 << 8) >> (u32::BITS - SLOT_BITS)) as usize
}

impl Markers {
    /// Each marker has three bytes or more, and comes with the flag that `flags_in` raises for it.
    pub fn new(markers: impl IntoIterator<Item = (&'static str, u64)>) -> Self {
        let mut table = Self { slots: Box::new([0; _]), groups: Vec::new() };
        for (text, flag) in markers {
            let text = text.as_bytes();
            let group =
                &mut table.slots[slot_of(u32::from_be_bytes([0, text[0], text[1], text[2]]))];
            if *group == 0 {
                table.groups.push(Vec::new());
                *group = table.groups.len() as u16;
            }
            table.groups[usize::from(*group - 1)].push(Marker { text, flag });
        }
        table
    }

    /// Those of the `wanted` flags whose markers occur in `text`.
    pub fn flags_in(&self, text: &[u8], wanted: u64) -> u64 {
        let (mut found, mut latest) = (0, 0);
        for (at, &byte) in text.iter().enumerate() {
            latest = latest << 8 | u32::from(byte);
            let group = self.slots[slot_of(latest)];
            if group != 0 {
                found |= self.flags_at(group, &text[at.saturating_sub(2)..]);
            }
        }
        wanted & found
    }

    #[cold]
    fn flags_at(&self, group: u16, text: &[u8]) -> u64 {
        let markers = self.groups[usize::from(group - 1)].iter();
        markers.filter(|it| text.starts_with(it.text)).fold(0, |flags, it| flags | it.flag)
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
    }
}
