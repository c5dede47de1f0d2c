//! A heap of cells in one array, with a free list. It knows how to mark and to sweep one cell;
//! when to do so is the collector's business.

use std::collections::VecDeque;
use std::ops::Range;

/// The index of a cell's first word.
pub type Cell = usize;

const WORD_BYTES: usize = size_of::<u32>();
/// A cell starts with its size in words, its colour and its number of references.
const SIZE: usize = 0;
const COLOUR: usize = 1;
const REFERENCES: usize = 2;
const HEADER_WORDS: usize = 3;
/// Sizes are multiples of this, so what is left of a hole always has room for a header.
const ALIGNMENT_WORDS: usize = 4;
const FREE: u32 = 0;
/// The root is the first cell and nothing refers to it, so its index also serves as null.
pub const ROOT: Cell = 0;

pub struct Heap {
    words: Vec<u32>,
    holes: VecDeque<Range<usize>>,
    /// The colour of marked cells and of new ones. Changing it unmarks the whole heap at once.
    black: u32,
    /// Marked cells whose references have yet to be followed.
    grey: Vec<Cell>,
    /// The next cell to sweep. All holes in the free list lie before it.
    swept: Cell,
    used_words: usize,
}

impl Heap {
    pub fn new(bytes: usize, root_references: usize) -> Self {
        let length = bytes / WORD_BYTES;
        let mut heap = Self {
            words: vec![0; length],
            holes: std::iter::once(0..length).collect(),
            black: 1,
            grey: Vec::new(),
            swept: length,
            used_words: 0,
        };
        heap.allocate(root_references, 0).expect("the root fits in the heap");
        heap
    }

    pub fn used_bytes(&self) -> u64 {
        (self.used_words * WORD_BYTES) as u64
    }

    pub fn size_bytes(&self) -> u64 {
        (self.words.len() * WORD_BYTES) as u64
    }

    pub fn hole_sizes(&self) -> impl Iterator<Item = u64> {
        self.holes.iter().map(|hole| (hole.len() * WORD_BYTES) as u64)
    }

    /// Next fit: a hole that is too small goes to the back of the list.
    pub fn allocate(&mut self, references: usize, payload_bytes: usize) -> Option<Cell> {
        let size = HEADER_WORDS + references + payload_bytes.div_ceil(WORD_BYTES);
        let size = size.next_multiple_of(ALIGNMENT_WORDS);
        let passed = self.holes.iter().position(|hole| hole.len() >= size)?;
        self.holes.rotate_left(passed);
        let hole = self.holes.pop_front()?;
        let (cell, rest) = (hole.start, hole.start + size..hole.end);
        if !rest.is_empty() {
            self.write_header(rest.start, rest.len(), FREE, 0);
            self.holes.push_front(rest);
        }
        self.write_header(cell, size, self.black, references);
        self.words[cell + HEADER_WORDS..][..references].fill(ROOT as u32);
        self.used_words += size;
        Some(cell)
    }

    fn write_header(&mut self, cell: Cell, size: usize, colour: u32, references: usize) {
        self.words[cell + SIZE] = size as u32;
        self.words[cell + COLOUR] = colour;
        self.words[cell + REFERENCES] = references as u32;
    }

    pub fn get(&self, cell: Cell, slot: usize) -> Option<Cell> {
        assert_ne!(self.words[cell + COLOUR], FREE, "the collector freed a reachable cell");
        Some(self.words[cell + HEADER_WORDS + slot] as Cell).filter(|&target| target != ROOT)
    }

    /// The write barrier: while marking goes on, whatever loses a reference is marked, so all that
    /// was reachable when the cycle began survives it.
    pub fn set(&mut self, cell: Cell, slot: usize, target: Cell) {
        if let Some(old) = self.get(cell, slot).filter(|_| self.is_marking()) {
            self.shade(old);
        }
        self.words[cell + HEADER_WORDS + slot] = target as u32;
    }

    pub fn start_marking(&mut self) {
        self.black += 1;
        self.shade(ROOT);
    }

    pub fn is_marking(&self) -> bool {
        !self.grey.is_empty()
    }

    fn shade(&mut self, cell: Cell) {
        if std::mem::replace(&mut self.words[cell + COLOUR], self.black) != self.black {
            self.grey.push(cell);
        }
    }

    /// Follows the references of one cell, and says whether there are more to follow.
    pub fn mark_one(&mut self) -> bool {
        let Some(cell) = self.grey.pop() else { return false };
        for slot in 0..self.words[cell + REFERENCES] as usize {
            if let Some(target) = self.get(cell, slot) {
                self.shade(target);
            }
        }
        self.is_marking()
    }

    /// The sweep builds a new free list, with neighbouring holes joined.
    pub fn start_sweeping(&mut self) {
        self.holes.clear();
        self.swept = 0;
    }

    pub fn is_sweeping(&self) -> bool {
        self.swept < self.words.len()
    }

    /// Frees the next cell unless it is marked, and says whether there are more cells.
    pub fn sweep_one(&mut self) -> bool {
        let cell = self.swept;
        let (size, colour) = (self.words[cell + SIZE] as usize, self.words[cell + COLOUR]);
        self.swept += size;
        if colour != self.black {
            self.used_words -= if colour == FREE { 0 } else { size };
            self.words[cell + COLOUR] = FREE;
            let neighbour = self.holes.pop_back_if(|hole| hole.end == cell);
            let hole = neighbour.map_or(cell, |hole| hole.start)..self.swept;
            self.write_header(hole.start, hole.len(), FREE, 0);
            self.holes.push_back(hole);
        }
        self.is_sweeping()
    }
}
