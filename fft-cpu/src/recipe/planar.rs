//! Recipes for a contiguous planar line.

use fft_kernels::RADICES;

use super::data::{PlanarRecipe, Recipe};
use super::radices::{Planner, cheapest_first};
use crate::compiled::Compiled;
use crate::primes::has_passes;

/// Up to this length, one kernel between two conversions is quicker than several passes.
const LONGEST_STAGED: usize = 64;

impl<T: Compiled> Planner<T> {
    /// Those that take the planes as they lie, cheapest first. There may be none.
    pub fn planar_lines(&mut self, length: usize) -> Vec<Recipe<T>> {
        let fused = self.sets.iter().filter(|kernels| (kernels.fused_planar)(length).is_some());
        let fused = fused.map(|&kernels| Recipe::FusedPlanar { length, kernels });
        fused.chain(self.planar_passes(length).into_iter().map(Recipe::Planar)).collect()
    }

    /// There are none for a short line, one beyond the cache, or one whose factors have no planar end passes.
    fn planar_passes(&mut self, length: usize) -> Vec<PlanarRecipe<T>> {
        let (bytes, mut options) = (length.saturating_mul(Self::ELEMENT), Vec::new());
        if length <= LONGEST_STAGED || bytes >= self.machine.cached_bytes() || !has_passes(length) {
            return Vec::new();
        }
        for &kernels in self.sets {
            let suits = |first: &&usize| {
                length.is_multiple_of(**first)
                    && length / **first >= 2 * kernels.lanes
                    && (kernels.from_planes)(**first).is_some()
            };
            for &first in RADICES.iter().filter(suits) {
                let rows = length / first;
                for last in self.dividing(rows).filter(|it| (kernels.to_planes)(it.radix).is_some())
                {
                    // Each leg is in two planes.
                    let ends = self.untwiddled(first)
                        + self.crowded_loads(kernels, first, bytes)
                        + last.column
                        + self.crowded_stores(2 * last.radix, bytes);
                    let cost = (ends + self.column_cost(rows / last.radix)) / kernels.lanes as f64;
                    let rest = self.radices_ending(rows, last.radix);
                    options.push((cost, PlanarRecipe { kernels, first, rest }));
                }
            }
        }
        cheapest_first(options).collect()
    }
}
