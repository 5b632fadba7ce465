//! Recipes for a line beyond the cache, which the four-step algorithm splits between two sweeps.

use super::data::FourStepRecipe;
use super::radices::Planner;
use crate::compiled::{Compiled, Kernels};
use crate::machine::PAGE_BYTES;
use crate::primes::SMALL_PRIMES;

/// The rows of a block. Less would take too little from each page that it visits, and more gains nothing.
const ROW_BYTES: [usize; 2] = [256, 512];

impl<T: Compiled> Planner<T> {
    /// The width of a block of so many rows: the wider, if that fits the second-level cache.
    fn block_columns(&self, rows: usize) -> usize {
        ROW_BYTES[usize::from(rows <= self.machine.second_level.bytes / ROW_BYTES[1])]
            / Self::ELEMENT
    }

    /// Whether the blocks would be too large, with rows that are whole pages apart. Those share a few
    /// sets of each cache, so they are evicted before they are used.
    pub(super) fn crowds_four_step(&self, length: usize) -> bool {
        length.isqrt() * ROW_BYTES[0] >= self.machine.streamed_block()
            && length.is_multiple_of((PAGE_BYTES / Self::ELEMENT).pow(2))
    }

    /// Splits the line about evenly, so that neither sweep's block is larger than it must be.
    pub(super) fn four_step(
        &mut self,
        kernels: Kernels<T>,
        first: usize,
        length: usize,
    ) -> FourStepRecipe<T> {
        // The second sweep's blocks divide the bins, so those need a factor that is about one block.
        let (rest, block) = (length / first, self.block_columns(usize::MAX).div_ceil(first));
        let is_factor = |&it: &usize| rest.is_multiple_of(it) && first * it * it <= rest;
        let mut bins = (block..=4 * block).find(is_factor).unwrap_or(1);
        let mut chunks = rest / bins;
        for prime in SMALL_PRIMES.into_iter().rev() {
            while chunks.is_multiple_of(prime) && first * bins * prime <= 2 * chunks / prime {
                (bins, chunks) = (bins * prime, chunks / prime);
            }
        }
        // The first sweep stores its chunks in its last pass, so it needs one, if only of a large prime.
        let bins = (bins.max(2)..).find(|&it| rest.is_multiple_of(it)).unwrap_or(rest);
        let chunks = rest / bins;
        let groups = self.block_columns(chunks).div_ceil(first)..bins;
        FourStepRecipe {
            kernels,
            first,
            within: self.radices(bins),
            across: self.column_radices(
                kernels,
                chunks,
                (first * bins).wrapping_mul(Self::ELEMENT),
            ),
            columns_per_block: self.block_columns(first * bins),
            bins_per_block: groups.into_iter().find(|&it| bins.is_multiple_of(it)).unwrap_or(bins),
        }
    }
}
