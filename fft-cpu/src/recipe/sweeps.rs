//! Splits a line that is beyond the cache between two sweeps.

use super::heuristic::{Ends, Heuristic};
use super::{Calls, TwoSweepsRecipe};
use crate::float::Float;
use crate::kernels::KernelSet;
use crate::primes::{SMALL_PRIMES, square_side};

/// A block fits this, which is within a second-level cache...
const BLOCK_BYTES: usize = 512 << 10;
/// ...unless that would take too little from each page that it visits. More gains nothing.
const ROW_BYTES: [usize; 2] = [256, 512];
/// Tiles are transposed in runs of the first radix, and runs below this size are slow.
const SWAP_BYTES: usize = 256;
/// Up to this size, a line in place may have a second array as large, which is a little faster.
const SECOND_ARRAY_BYTES: usize = 16 << 20;

impl<T: Float> Heuristic<T> {
    /// The width of a block of so many rows.
    fn columns(rows: usize) -> usize {
        ROW_BYTES[usize::from(rows <= BLOCK_BYTES / ROW_BYTES[1])] / Self::ELEMENT
    }

    /// Splits the line about evenly, so that neither sweep's block is larger than it must be.
    pub(super) fn two_sweeps(
        &mut self,
        kernels: &'static KernelSet<T>,
        first: usize,
        length: usize,
    ) -> TwoSweepsRecipe<T> {
        // The second sweep's blocks divide the bins, so those need a factor that is about one block.
        let (rest, block) = (length / first, Self::columns(usize::MAX).div_ceil(first));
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

    /// The ways to spare a second array, cheapest first. There are none if the calls have no need to,
    /// or if no square factor is wider than a block.
    pub(super) fn tiled_sweeps(&mut self, length: usize, calls: Calls) -> Vec<TwoSweepsRecipe<T>> {
        let mut recipes: Vec<TwoSweepsRecipe<T>> = Vec::new();
        if !calls.in_place || length <= SECOND_ARRAY_BYTES / Self::ELEMENT {
            return recipes;
        }
        let side = square_side(length);
        for Ends { kernels, first, .. } in self.all_ends(length) {
            let widths = (Self::columns(length / side).div_ceil(first)..).map(|runs| runs * first);
            let width = widths.take_while(|&it| it < side).find(|it| it % kernels.lanes == 0);
            let is_new =
                |it: &TwoSweepsRecipe<T>| (it.kernels.lanes, it.first) != (kernels.lanes, first);
            if let Some(columns_per_block) = width
                && side.is_multiple_of(first)
                && recipes.iter().all(is_new)
            {
                let depth = length / side / side;
                let row_bytes = (first * side * depth).wrapping_mul(Self::ELEMENT);
                let mut within = self.column_radices(side / first, row_bytes);
                within.extend(self.radices(depth));
                let even = self.split(kernels, first, length / side / first, side);
                recipes.push(TwoSweepsRecipe { within, columns_per_block, is_tiled: true, ..even });
            }
        }
        recipes.sort_by_key(|it| SWAP_BYTES.saturating_sub(it.first * Self::ELEMENT));
        recipes
    }

    fn split(
        &mut self,
        kernels: &'static KernelSet<T>,
        first: usize,
        bins: usize,
        chunks: usize,
    ) -> TwoSweepsRecipe<T> {
        let groups = Self::columns(chunks).div_ceil(first)..bins;
        TwoSweepsRecipe {
            kernels,
            first,
            within: self.radices(bins),
            across: self.column_radices(chunks, (first * bins).wrapping_mul(Self::ELEMENT)),
            columns_per_block: Self::columns(first * bins),
            bins_per_block: groups.into_iter().find(|&it| bins.is_multiple_of(it)).unwrap_or(bins),
            is_tiled: false,
        }
    }
}
