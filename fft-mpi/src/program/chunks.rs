//! Cuts each rank's block into the chunks that it transforms and sends, one in each round.
//!
//! A chunk is packed while it is still in the cache, travels while the next is transformed, and needs
//! only small buffers.

use std::cmp::Reverse;

use crate::Block;
use crate::block::share;
use crate::decomposition::{Axes, Spread};
use crate::rounds::{ROUNDS_TO_SPARE_MEMORY, Rounds};

/// A chunk that is narrower along the fastest axis would waste most of each cache line and vector.
const LEAST_COLUMNS: usize = 16;

/// How the blocks of one exchange are cut. Every rank finds the same.
pub(super) struct Chunks {
    pub rounds: Rounds,
    transformed: Axes,
    local_in_target: Axes,
}

impl Chunks {
    /// `bytes` are those of the largest block of `from`.
    pub fn new(
        from: &Spread,
        to: &Spread,
        transformed: Axes,
        bytes: usize,
        chunk_bytes: usize,
    ) -> Self {
        let largest = from.blocks.iter().max_by_key(|block| block.len());
        let peers = largest.map_or(0, |block| to.holders(block).count());
        Self {
            rounds: Rounds::new(bytes, peers, chunk_bytes),
            transformed,
            local_in_target: to.local,
        }
    }

    /// The chunk of a batched `block` in one round. It may be empty.
    pub fn of(&self, block: &Block, round: usize) -> Block {
        let Rounds::ByChunks(rounds) = self.rounds else { return block.clone() };
        let has = |axes: Axes, axis: usize| axis > 0 && axes >> (axis - 1) & 1 == 1;
        let last = block.ranges().len() - 1;
        let parts = |axis: usize| {
            let least_width = if axis == last { LEAST_COLUMNS } else { 1 };
            (block.ranges()[axis].len() / least_width).clamp(1, rounds)
        };
        // Along an axis that the target does not cut, each round reaches every peer alike.
        let rating = |&axis: &usize| {
            let is_even = axis == 0 || has(self.local_in_target, axis);
            (parts(axis).min(ROUNDS_TO_SPARE_MEMORY), axis != last, is_even, Reverse(axis))
        };
        let free = (0..=last).filter(|&axis| !has(self.transformed, axis));
        let axis = free.max_by_key(rating).unwrap_or(0);
        let mut ranges = block.ranges().to_vec();
        ranges[axis] =
            if round < parts(axis) { share(&ranges[axis], round, parts(axis)) } else { 0..0 };
        Block::new(ranges)
    }
}
