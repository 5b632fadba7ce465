//! Recipes for a strided complex axis.

use super::data::ColumnRecipe;
use super::radices::{Costed, Planner, cheapest, cheapest_first};
use crate::compiled::{Compiled, Kernels};
use crate::primes::has_passes;

/// Longer columns are better gathered.
const LONGEST: usize = 1 << 15;

impl<T: Compiled> Planner<T> {
    /// For `columns` adjacent columns whose rows are `stride` bytes apart. `None` if they have no passes.
    pub fn columns(
        &mut self,
        length: usize,
        columns: usize,
        stride: usize,
    ) -> Option<ColumnRecipe<T>> {
        let kernels = self.column_kernels(length, columns)?;
        let (radices, block_bytes) =
            (self.column_radices(kernels, length, stride), self.machine.block_row_bytes(length));
        Some(ColumnRecipe { kernels, radices, block_bytes })
    }

    /// Other radices, each with narrower and wider blocks too.
    pub fn column_candidates(
        &mut self,
        length: usize,
        columns: usize,
        stride: usize,
    ) -> Vec<ColumnRecipe<T>> {
        let Some(kernels) = self.column_kernels(length, columns) else { return Vec::new() };
        let (usual, whole_row) =
            (self.machine.block_row_bytes(length), columns.saturating_mul(Self::ELEMENT));
        let mut widths = vec![usual];
        widths.extend((usual / 2 < whole_row).then_some(usual / 2));
        widths.extend((usual < whole_row).then_some(2 * usual));
        let mut recipes = Vec::new();
        for ends in cheapest_first(self.column_ends(kernels, length, stride)) {
            let radices = self.between(length, ends);
            let recipe =
                |&block_bytes| ColumnRecipe { kernels, radices: radices.clone(), block_bytes };
            recipes.extend(widths.iter().map(recipe));
        }
        recipes
    }

    /// The radices for a length that has passes, whose rows are `stride` bytes apart.
    pub(super) fn column_radices(
        &mut self,
        kernels: Kernels<T>,
        length: usize,
        stride: usize,
    ) -> Vec<usize> {
        let ends =
            cheapest(self.column_ends(kernels, length, stride)).map_or((1, None), |(_, ends)| ends);
        self.between(length, ends)
    }

    fn column_kernels(&self, length: usize, columns: usize) -> Option<Kernels<T>> {
        let suits = length <= LONGEST && has_passes(length);
        self.sets.iter().copied().find(|kernels| suits && kernels.lanes <= columns)
    }

    /// The first radix and the last, which are the only ones to see the stride.
    fn column_ends(
        &mut self,
        kernels: Kernels<T>,
        length: usize,
        stride: usize,
    ) -> Vec<Costed<(usize, Option<usize>)>> {
        let (bytes, mut options) = (stride.saturating_mul(length), Vec::new());
        for first in self.dividing(length) {
            let start =
                self.untwiddled(first.radix) + self.crowded_loads(kernels, first.radix, bytes);
            if first.radix == length {
                options.push((start, (first.radix, None)));
            }
            for last in self.dividing(length / first.radix) {
                let middle = self.column_cost(length / first.radix / last.radix);
                let end = last.column + self.crowded_stores(last.radix, bytes);
                options.push((start + middle + end, (first.radix, Some(last.radix))));
            }
        }
        options
    }

    fn between(&mut self, length: usize, (first, last): (usize, Option<usize>)) -> Vec<usize> {
        let middle = self.radices(length / first / last.unwrap_or(1));
        [first].into_iter().chain(middle).chain(last).collect()
    }
}
