//! Recipes for a line beyond the cache, which the four-step algorithm splits between two sweeps.

use super::data::FourStepRecipe;
use super::radices::{Ends, Planner, cheapest_first};
use crate::compiled::{Compiled, Kernels};
use crate::primes::{SMALL_PRIMES, square_side};

/// The rows of a block. Less would take too little from each page that it visits, and more gains nothing.
const ROW_BYTES: [usize; 2] = [256, 512];
/// Tiles are transposed in runs of the first radix, and runs below this size are slow.
const SWAP_BYTES: usize = 256;

impl<T: Compiled> Planner<T> {
    /// The width of a block of so many rows: the wider, if that fits the second-level cache.
    fn block_columns(&self, rows: usize) -> usize {
        ROW_BYTES[usize::from(rows <= self.machine.second_level.bytes / ROW_BYTES[1])]
            / Self::ELEMENT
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
        self.split(kernels, first, bins, rest / bins)
    }

    /// The ways to spare a second array, cheapest first. There are none if no square factor is wider than a block.
    pub(super) fn tiled_four_steps(&mut self, length: usize) -> Vec<FourStepRecipe<T>> {
        let mut recipes: Vec<FourStepRecipe<T>> = Vec::new();
        let side = square_side(length);
        for Ends { kernels, first, .. } in cheapest_first(self.ends(length)) {
            let widths =
                (self.block_columns(length / side).div_ceil(first)..).map(|runs| runs * first);
            let width = widths.take_while(|&it| it < side).find(|it| it % kernels.lanes == 0);
            let is_new =
                |it: &FourStepRecipe<T>| (it.kernels.lanes, it.first) != (kernels.lanes, first);
            if let Some(columns_per_block) = width
                && side.is_multiple_of(first)
                && recipes.iter().all(is_new)
            {
                let depth = length / side / side;
                let row_bytes = (first * side * depth).wrapping_mul(Self::ELEMENT);
                let mut within = self.column_radices(side / first, row_bytes);
                within.extend(self.radices(depth));
                let even = self.split(kernels, first, length / side / first, side);
                recipes.push(FourStepRecipe { within, columns_per_block, is_tiled: true, ..even });
            }
        }
        recipes.sort_by_key(|it| SWAP_BYTES.saturating_sub(it.first * Self::ELEMENT));
        recipes
    }

    fn split(
        &mut self,
        kernels: Kernels<T>,
        first: usize,
        bins: usize,
        chunks: usize,
    ) -> FourStepRecipe<T> {
        let groups = self.block_columns(chunks).div_ceil(first)..bins;
        FourStepRecipe {
            kernels,
            first,
            within: self.radices(bins),
            across: self.column_radices(chunks, (first * bins).wrapping_mul(Self::ELEMENT)),
            columns_per_block: self.block_columns(first * bins),
            bins_per_block: groups.into_iter().find(|&it| bins.is_multiple_of(it)).unwrap_or(bins),
            is_tiled: false,
        }
    }
}
