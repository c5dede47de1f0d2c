//! Labels for ranges of offsets. An operation costs O(log n) for itself and each range it removes.

use std::collections::BTreeMap;
use std::ops::Range;

/// No range is empty, none overlap, and two that touch have different labels.
#[derive(Clone, Debug, Default)]
pub(super) struct IntervalMap<L> {
    /// The end and the label, by the start.
    ranges: BTreeMap<u64, (u64, L)>,
}

impl<L: Copy + PartialEq> IntervalMap<L> {
    pub fn len(&self) -> usize {
        self.ranges.len()
    }

    pub fn iter(&self) -> impl Iterator<Item = (Range<u64>, L)> {
        self.ranges.iter().map(|(&start, &(end, label))| (start..end, label))
    }

    /// Cuts `cut` out, and tells `lost` the label and the length of each piece that was there.
    pub fn remove(&mut self, cut: &Range<u64>, mut lost: impl FnMut(L, u64)) {
        while !cut.is_empty()
            && let Some((&start, &(end, label))) = self.ranges.range(..cut.end).next_back()
            && end > cut.start
        {
            lost(label, end.min(cut.end) - start.max(cut.start));
            if end > cut.end {
                self.ranges.insert(cut.end, (end, label));
            }
            if start < cut.start {
                self.ranges.insert(start, (cut.start, label));
            } else {
                self.ranges.remove(&start);
            }
        }
    }

    /// Labels a range in which nothing lies, joining it to neighbours of the same label.
    pub fn fill(&mut self, Range { mut start, mut end }: Range<u64>, label: L) {
        if start >= end {
            return;
        }
        if let Some((&before, &neighbour)) = self.ranges.range(..start).next_back()
            && neighbour == (start, label)
        {
            start = before;
        }
        if let Some(&(after, neighbour)) = self.ranges.get(&end)
            && neighbour == label
        {
            self.ranges.remove(&end);
            end = after;
        }
        self.ranges.insert(start, (end, label));
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::seeded;
    use proptest::prelude::*;

    /// The runs of equal labels in a map that has a cell for each offset.
    fn runs(cells: &[Option<usize>]) -> Vec<(Range<u64>, usize)> {
        let mut end = 0;
        let run = |cells: &[Option<usize>]| {
            let start = end;
            end += cells.len() as u64;
            Some((start..end, cells[0]?))
        };
        cells.chunk_by(PartialEq::eq).filter_map(run).collect()
    }

    proptest! {
        #![proptest_config(seeded(300))]

        #[test]
        fn agrees_with_a_cell_for_each_offset(
            steps in prop::collection::vec((0..48u64, 0..16u64, prop::option::of(0..3usize)), 0..60),
        ) {
            let (mut map, mut cells, mut sums) = (IntervalMap::default(), [None; 64], [0; 3]);
            for (start, length, label) in steps {
                let range = start..start + length;
                map.remove(&range, |label: usize, length| sums[label] -= length);
                if let Some(label) = label {
                    map.fill(range, label);
                    sums[label] += length;
                }
                cells[start as usize..][..length as usize].fill(label);

                prop_assert_eq!(map.iter().collect::<Vec<_>>(), runs(&cells));
                let count = |label| cells.iter().filter(|&&cell| cell == Some(label)).count() as u64;
                prop_assert_eq!(sums, [0, 1, 2].map(count));
            }
        }
    }
}
