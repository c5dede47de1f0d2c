//! Accumulates allocations by call stack, as MMgc's profiler does.
//!
//! An operation takes time in the depth of its stack. Memory follows the live blocks and the
//! distinct stacks, plus a bounded number of freed blocks.

mod symbols;

use crate::base::Nanos;
use crate::base::order::Order;
use crate::model::allocations::{
    Allocations, Figures, Frame, Package, Site, StackId, StackTable, WriteAfterFree,
};
use crate::model::{Run, Source, limits};
use foldhash::{HashMap, HashSet};
use symbols::Address;
pub(crate) use symbols::Symbols;

/// At least this many of the latest freed blocks are remembered, and at most twice as many.
const REMEMBERED_FREES: usize = 100_000;
/// The most points that the live bytes over time are thinned to.
const TIMELINE_POINTS: usize = 512;

/// An operation that was left out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum BlockError {
    AlreadyLive,
    AlreadyFreed,
    UnknownBlock,
    ImpossibleSize,
    TooManyNames,
}

impl BlockError {
    pub fn message(self) -> &'static str {
        match self {
            Self::AlreadyLive => "an allocation at the address of a live block",
            Self::AlreadyFreed => "a second free of a block",
            Self::UnknownBlock => "no live or recently freed block has this address",
            Self::ImpossibleSize => "a block that got less than it asked for, or over 1 EiB",
            Self::TooManyNames => "too many distinct stacks, or too long a name",
        }
    }
}

#[derive(Clone, Copy, Debug)]
struct Block {
    site: usize,
    bytes: u64,
    waste_bytes: u64,
}

impl Block {
    fn size_class(self) -> usize {
        (u64::BITS - self.bytes.leading_zeros()) as usize
    }
}

#[derive(Clone, Copy, Debug, Default)]
struct Amount {
    bytes: u64,
    count: u64,
    waste_bytes: u64,
}

#[derive(Clone, Copy, Debug, Default)]
struct Tally {
    live: Amount,
    total: Amount,
}

impl Tally {
    fn allocate(&mut self, block: Block) {
        for amount in [&mut self.live, &mut self.total] {
            amount.bytes = amount.bytes.saturating_add(block.bytes);
            amount.waste_bytes = amount.waste_bytes.saturating_add(block.waste_bytes);
            amount.count += 1;
        }
    }

    fn free(&mut self, block: Block) {
        self.live.bytes = self.live.bytes.saturating_sub(block.bytes);
        self.live.waste_bytes = self.live.waste_bytes.saturating_sub(block.waste_bytes);
        self.live.count -= 1;
    }

    fn figures(&self, knows_waste: bool) -> Figures {
        Figures {
            total_bytes: Some(self.total.bytes),
            total_count: Some(self.total.count),
            live_waste_bytes: knows_waste.then_some(self.live.waste_bytes),
            total_waste_bytes: knows_waste.then_some(self.total.waste_bytes),
            ..Figures::live(self.live.bytes, self.live.count)
        }
    }
}

#[derive(Clone, Debug, Default)]
struct SiteTally {
    stack: StackId,
    tag: Option<String>,
    tally: Tally,
    /// Its live bytes at the heap's peak, and the heap's peak when they were noted. They are noted
    /// only when the site next changes, so that a new peak does not have to visit every site.
    at_peak_bytes: u64,
    of_peak_bytes: u64,
}

impl SiteTally {
    fn note_share_of(&mut self, peak_bytes: u64) {
        if self.of_peak_bytes != peak_bytes {
            (self.at_peak_bytes, self.of_peak_bytes) = (self.tally.live.bytes, peak_bytes);
        }
    }
}

/// Freed blocks and the stacks that freed them, forgotten a generation at a time.
#[derive(Clone, Debug, Default)]
struct FreedBlocks {
    recent: HashMap<Address, (Block, StackId)>,
    older: HashMap<Address, (Block, StackId)>,
}

impl FreedBlocks {
    fn insert(&mut self, address: Address, block: Block, freed_by: StackId) {
        if self.recent.len() >= REMEMBERED_FREES {
            std::mem::swap(&mut self.recent, &mut self.older);
            self.recent.clear();
        }
        self.recent.insert(address, (block, freed_by));
    }

    fn get(&self, address: &Address) -> Option<(Block, StackId)> {
        self.recent.get(address).or_else(|| self.older.get(address)).copied()
    }
}

/// Live bytes over time. Each point is the highest of `1 << halvings` samples.
#[derive(Clone, Debug, Default)]
struct Timeline {
    points: Vec<(Nanos, u64)>,
    halvings: u32,
    samples: u64,
}

impl Timeline {
    fn push(&mut self, point: (Nanos, u64)) {
        let higher = |a: (Nanos, u64), b: (Nanos, u64)| if b.1 > a.1 { b } else { a };
        if self.samples >> self.halvings == TIMELINE_POINTS as u64 {
            self.points = self.points.chunks_exact(2).map(|two| higher(two[0], two[1])).collect();
            self.halvings += 1;
        }
        match self.points.get_mut((self.samples >> self.halvings) as usize) {
            Some(last) => *last = higher(*last, point),
            None => self.points.push(point),
        }
        self.samples += 1;
    }
}

/// Stacks are innermost first: addresses, or function names as they are.
#[derive(Clone, Debug, Default)]
pub(crate) struct AllocationRecorder {
    stacks: StackTable,
    sites: Vec<SiteTally>,
    site_indexes: HashMap<StackId, usize>,
    freeing_stacks: HashSet<StackId>,
    live: HashMap<Address, Block>,
    freed: FreedBlocks,
    waiting_tag: Option<String>,
    whole: Tally,
    peak_bytes: u64,
    sizes: Vec<Tally>,
    /// Some allocation said what it got.
    knows_waste: bool,
    timeline: Timeline,
    /// The bad writes; the rest is filled in at the end.
    profile: Allocations,
}

impl AllocationRecorder {
    /// Labels the stack of the next allocation. A second tag before that allocation is dropped.
    pub fn tag(&mut self, name: &str) -> Result<(), BlockError> {
        if name.len() > limits::NAME_BYTES {
            return Err(BlockError::TooManyNames);
        }
        self.waiting_tag.get_or_insert_with(|| name.to_owned());
        Ok(())
    }

    /// A `got_bytes` of zero is not known, like an absent one.
    pub fn alloc(
        &mut self,
        at: Option<Nanos>,
        address: &str,
        asked_bytes: u64,
        got_bytes: Option<u64>,
        stack: &[impl AsRef<str>],
    ) -> Result<(), BlockError> {
        let got_bytes = got_bytes.filter(|&bytes| bytes > 0);
        let bytes = got_bytes.unwrap_or(asked_bytes);
        if bytes < asked_bytes || bytes > *limits::MEASURES.end() as u64 {
            return Err(BlockError::ImpossibleSize);
        }
        if address.len() > limits::NAME_BYTES {
            return Err(BlockError::TooManyNames);
        }
        let address = Address::new(address);
        if self.live.contains_key(&address) {
            return Err(BlockError::AlreadyLive);
        }
        let block = Block { site: self.site_of(stack)?, bytes, waste_bytes: bytes - asked_bytes };
        self.live.insert(address, block);
        if let Some(tag) = self.waiting_tag.take() {
            self.sites[block.site].tag = Some(tag);
        }
        self.knows_waste |= got_bytes.is_some();
        self.sizes.resize(self.sizes.len().max(block.size_class() + 1), Tally::default());
        self.account(at, block, Tally::allocate);
        Ok(())
    }

    pub fn free(
        &mut self,
        at: Option<Nanos>,
        address: &str,
        stack: &[impl AsRef<str>],
    ) -> Result<(), BlockError> {
        let address = Address::new(address);
        let freed_by = self.stacks.stack_of_names(stack).ok_or(BlockError::TooManyNames)?;
        let Some(block) = self.live.remove(&address) else {
            return Err(self
                .freed
                .get(&address)
                .map_or(BlockError::UnknownBlock, |_| BlockError::AlreadyFreed));
        };
        if freed_by != StackId::EMPTY {
            self.freeing_stacks.insert(freed_by);
        }
        self.freed.insert(address, block, freed_by);
        self.account(at, block, Tally::free);
        Ok(())
    }

    /// A write to a freed block is no misuse of the recorder: it is what there is to find.
    pub fn write(
        &mut self,
        at: Option<Nanos>,
        address: &str,
        source: Source,
    ) -> Result<(), BlockError> {
        let key = Address::new(address);
        if self.live.contains_key(&key) {
            self.profile.write_after_free_count.get_or_insert(0);
            return Ok(());
        }
        let (block, freed_by) = self.freed.get(&key).ok_or(BlockError::UnknownBlock)?;
        self.profile.add_write_after_free(WriteAfterFree {
            allocated_by: self.sites[block.site].stack,
            freed_by,
            count: 1,
            address: address.to_owned(),
            block_bytes: Some(block.bytes),
            at,
            source,
        });
        Ok(())
    }

    fn site_of(&mut self, stack: &[impl AsRef<str>]) -> Result<usize, BlockError> {
        let stack = self.stacks.stack_of_names(stack).ok_or(BlockError::TooManyNames)?;
        Ok(*self.site_indexes.entry(stack).or_insert_with(|| {
            self.sites.push(SiteTally { stack, ..SiteTally::default() });
            self.sites.len() - 1
        }))
    }

    fn account(&mut self, at: Option<Nanos>, block: Block, change: impl Fn(&mut Tally, Block)) {
        let site = &mut self.sites[block.site];
        site.note_share_of(self.peak_bytes);
        for tally in [&mut site.tally, &mut self.whole, &mut self.sizes[block.size_class()]] {
            change(tally, block);
        }
        self.peak_bytes = self.peak_bytes.max(self.whole.live.bytes);
        if let Some(at) = at {
            self.timeline.push((at, self.whole.live.bytes));
        }
    }

    /// Gives the run its allocations, if there were any.
    pub fn finish(self, symbols: &Symbols, run: &mut Run) {
        if self.sites.is_empty() {
            return;
        }
        let figures =
            |tally: &Tally, peak_bytes| Figures { peak_bytes, ..tally.figures(self.knows_waste) };
        let stacks = symbols.resolve(self.stacks.finish());
        let sites: Vec<_> = {
            let allocator_frames = stacks.leading(is_mmgc_allocator);
            let finished = |mut site: SiteTally| {
                site.note_share_of(self.peak_bytes);
                Site {
                    stack: site.stack,
                    allocator_frames: allocator_frames(site.stack),
                    figures: figures(&site.tally, Some(site.at_peak_bytes)),
                    tag: site.tag,
                }
            };
            self.sites.into_iter().map(finished).collect()
        };
        let only_freeing =
            self.freeing_stacks.iter().filter(|id| !self.site_indexes.contains_key(id));
        let mut live_over_time = self.timeline.points;
        live_over_time.order_by_key(|&(at, _)| at);
        live_over_time.iter().for_each(|&(at, _)| run.observe(at));
        run.allocations = Some(Allocations {
            figures: figures(&self.whole, Some(self.peak_bytes)),
            packages: Package::group(&sites, &stacks),
            freeing_stack_count: only_freeing.count() as u64,
            sizes: self.sizes.iter().map(|tally| figures(tally, None)).collect(),
            live_over_time,
            stacks,
            sites,
            ..self.profile
        });
    }
}

/// Whether MMgc would pass over this frame when it names a stack.
pub(crate) fn is_mmgc_allocator(frame: &Frame) -> bool {
    const PARTS: [&str; 8] = [
        "::Alloc",
        "::OutOfLineAlloc",
        "::InlineAlloc",
        "::LargeAlloc",
        "::Calloc",
        "MMgc::TaggedAlloc",
        "MMgc::NewTagged",
        "operator new",
    ];
    PARTS.iter().any(|part| frame.name.contains(part))
}

#[cfg(test)]
mod tests;
