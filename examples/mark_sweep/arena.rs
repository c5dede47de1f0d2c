//! A bump allocator for scratch memory that dies all at once.

use gclens::record::{Gains, SharedRecorder};

const BLOCK_BYTES: usize = 16 << 10;
const ALIGNMENT: usize = 16;

pub struct Arena {
    id: u64,
    recorder: SharedRecorder,
    blocks: Vec<Vec<u8>>,
    /// Since the recorder was last told: one event can stand for many requests.
    gains: Gains,
}

impl Arena {
    pub fn new(id: u64, name: &str, recorder: &SharedRecorder) -> Self {
        recorder.record(|events| events.arena_begin(id, name, None));
        Self { id, recorder: recorder.clone(), blocks: Vec::new(), gains: Gains::new() }
    }

    pub fn allocate(&mut self, bytes: usize) -> &mut [u8] {
        let padded = bytes.next_multiple_of(ALIGNMENT);
        self.gains = self.gains.requests(1, bytes as u64).alignment((padded - bytes) as u64);
        if self.blocks.last().is_none_or(|block| block.capacity() - block.len() < padded) {
            let size = padded.max(BLOCK_BYTES);
            self.gains = self.gains.allocated(size as u64);
            self.blocks.push(Vec::with_capacity(size));
        }
        let block = self.blocks.last_mut().expect("a block has room");
        let start = block.len();
        block.resize(start + padded, 0);
        &mut block[start..start + bytes]
    }

    /// Tells the recorder what the arena gained.
    pub fn report(&mut self) {
        let gains = std::mem::take(&mut self.gains);
        self.recorder.record(|events| events.arena_add(self.id, gains));
    }

    /// Empties the arena, and gives up its blocks.
    pub fn reset(&mut self) -> Vec<Vec<u8>> {
        self.report();
        self.recorder.record(|events| events.arena_reset(self.id));
        std::mem::take(&mut self.blocks)
    }
}
