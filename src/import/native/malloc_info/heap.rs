//! One `<heap>` element: an arena's bins and sizes.

use crate::input::xml::Tag;
use crate::model::arenas::Holding;
use crate::model::free_lists::{Pool, bucket_of};

/// Chunks and their sizes as printed, flag bits and all.
#[derive(Clone, Copy, Debug, Default)]
struct Tally {
    count: u64,
    bytes: u64,
}

impl Tally {
    fn add(&mut self, count: u64, bytes: u64) -> Option<()> {
        *self =
            Self { count: self.count.checked_add(count)?, bytes: self.bytes.checked_add(bytes)? };
        Some(())
    }
}

#[derive(Clone)]
pub(super) struct Heap {
    pub name: String,
    pub holding: Holding,
    pool: Pool,
    /// What the rows of bins add up to.
    listed: Tally,
    /// What the `<total>` elements do.
    stated: Option<Tally>,
    /// Listed chunks whose printed size is 1 too large.
    flagged_count: u64,
}

pub(super) fn number(tag: &Tag<'_>, attribute: &str) -> Option<u64> {
    tag.integer(attribute)?.try_into().ok()
}

impl Heap {
    pub fn new(nr: u64) -> Self {
        let name = format!("heap {nr}");
        Self {
            pool: Pool::empty(name.clone()),
            name,
            holding: Holding { count: 1, ..Holding::default() },
            listed: Tally::default(),
            stated: None,
            flagged_count: 0,
        }
    }

    /// Takes an element of the heap. `None` says that it is damaged.
    pub fn read(&mut self, tag: &Tag<'_>) -> Option<()> {
        if let b"size" | b"unsorted" = tag.name {
            return self.read_bin(tag);
        }
        match (tag.name, tag.raw("type")) {
            (b"total", Some(b"fast" | b"rest")) => {
                self.stated
                    .get_or_insert_default()
                    .add(number(tag, "count")?, number(tag, "size")?)?;
            }
            (b"system", Some(b"current")) => self.holding.bytes = Some(number(tag, "size")?),
            (b"system", Some(b"max")) => self.holding.max_bytes = Some(number(tag, "size")?),
            _ => {}
        }
        Some(())
    }

    fn read_bin(&mut self, tag: &Tag<'_>) -> Option<()> {
        let from = number(tag, "from");
        let (to, total, count) = (number(tag, "to")?, number(tag, "total")?, number(tag, "count")?);
        // Only a fast bin's sizes are without the flag bit, and its `from` is a mere label.
        let flag = to & 1;
        let is_one_size = to.checked_mul(count) == Some(total);
        let from = if is_one_size { to } else { from? };
        let (smallest, largest) = (from.checked_sub(flag)?, to - flag);
        let bytes = total.checked_sub(flag * count)?;
        if is_one_size {
            self.pool.add_holes(largest, count);
        } else {
            let others = count.checked_sub(2)?;
            let left = bytes.checked_sub(smallest)?.checked_sub(largest)?;
            let mean = left.checked_div(others).unwrap_or(smallest);
            (smallest..=largest).contains(&mean).then_some(())?;
            for (bytes_each, count) in [(smallest, 1), (mean, others), (largest, 1)] {
                self.pool.add_holes(bytes_each, count);
            }
            self.pool.buckets_are_estimates |=
                others > 1 && bucket_of(smallest) != bucket_of(largest);
        }
        self.listed.add(count, total)?;
        self.flagged_count += flag * count;
        Some(())
    }

    /// Absent when the rows do not add up to the totals.
    pub fn pool(&self) -> Option<Pool> {
        let (stated, mut pool) = (self.stated?, self.pool.clone());
        // The top chunk has no row, and old versions leave it out of the totals too.
        let top_count = stated.count.checked_sub(self.listed.count)?;
        let top_bytes = stated.bytes.checked_sub(self.listed.bytes)?;
        matches!((top_count, top_bytes), (0, 0) | (1, _)).then_some(())?;
        pool.add_holes(top_bytes, top_count);
        pool.largest_is_lower_bound = top_count == 0;
        pool.free_bytes = Some(stated.bytes.checked_sub(self.flagged_count)?);
        Some(pool)
    }
}
