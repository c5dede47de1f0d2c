//! Looks for many short strings at once, at one table look-up for most bytes.

pub(crate) struct Markers {
    /// For each pair of bytes, 0 or one more than the index in `groups` of what may start with it.
    group_of_pair: Box<[u16]>,
    groups: Vec<Vec<Marker>>,
}

#[derive(Clone, Copy)]
struct Marker {
    text: &'static [u8],
    flag: u64,
}

impl Markers {
    /// Each marker comes with the flag that `flags_in` raises for it.
    pub fn new(markers: impl IntoIterator<Item = (&'static str, u64)>) -> Self {
        let mut table = Self { group_of_pair: vec![0; 1 << 16].into(), groups: Vec::new() };
        for (text, flag) in markers {
            let marker = Marker { text: text.as_bytes(), flag };
            match *marker.text {
                [] => {}
                [first] => (0..=u8::MAX).for_each(|second| table.add([first, second], marker)),
                [first, second, ..] => table.add([first, second], marker),
            }
        }
        table
    }

    fn add(&mut self, pair: [u8; 2], marker: Marker) {
        let group = &mut self.group_of_pair[usize::from(u16::from_le_bytes(pair))];
        if *group == 0 {
            self.groups.push(Vec::new());
            *group = self.groups.len() as u16;
        }
        self.groups[usize::from(*group - 1)].push(marker);
    }

    /// Those of the `wanted` flags whose markers occur in `text`.
    pub fn flags_in(&self, text: &[u8], wanted: u64) -> u64 {
        let mut missing = wanted;
        for (at, &first) in text.iter().enumerate() {
            let pair = [first, text.get(at + 1).copied().unwrap_or(0)];
            let group = self.group_of_pair[usize::from(u16::from_le_bytes(pair))];
            if group == 0 {
                continue;
            }
            for marker in &self.groups[usize::from(group - 1)] {
                if marker.flag & missing != 0 && text[at..].starts_with(marker.text) {
                    missing &= !marker.flag;
                }
            }
        }
        wanted & !missing
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn raises_the_flag_of_each_marker_in_the_text() {
        let markers = Markers::new([("GC(", 1), ("GC:", 2), ("%", 4), ("pause", 1)]);
        let texts = ["GC(1) 5%", "a pause", "GC: ", "GC", ""];
        assert_eq!(texts.map(|text| markers.flags_in(text.as_bytes(), !0)), [5, 1, 2, 0, 0]);
        assert_eq!(markers.flags_in(b"GC(1) 5%", 6), 4);
    }
}
