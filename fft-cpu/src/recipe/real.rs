//! Recipes for a line of any kind. Real and real-to-real lines have their own, or go around a complex one.

use fft_core::R2rKind;
use fft_kernels::{RealColumns, Routine};

use super::data::{RealMixedRadixRecipe, Recipe};
use super::radices::{Costed, Planner, cheapest, cheapest_first};
use crate::compiled::{Compiled, Kernels};
use crate::machine::Costs;
use crate::primes::has_passes;
use crate::task::{Task, Transform};

/// The most reals of a line that is multiplied by its matrix. Its cost grows as their square.
const LONGEST_MATRIX: usize = 40;
/// How many candidates with a real pass are timed before the others.
const FIRST_CANDIDATES: usize = 20;

/// The kernel that transposes a task's lines in registers, if it has one.
pub fn cosine_lines<T>(kernels: Kernels<T>, task: Task) -> Option<Routine<RealColumns<T>>> {
    match task.transform {
        Transform::RealToReal(R2rKind::Dct2) => (kernels.cosine_lines)(task.length, false),
        Transform::RealToReal(R2rKind::Dct3) => (kernels.cosine_lines)(task.length, true),
        _ => None,
    }
}

/// The radices of a real line that touch the user's memory.
struct RealEnds<T: 'static> {
    kernels: Kernels<T>,
    real: usize,
    /// The column pass that reads the line, or in an inverse writes it.
    outer: usize,
}

impl<T: Compiled> Planner<T> {
    /// The recipe that is expected to be fastest.
    pub fn line(&mut self, task: Task) -> Recipe<T> {
        self.costed_line(task).1
    }

    /// Every recipe that is worth timing, the more promising first.
    pub fn line_candidates(&mut self, task: Task) -> Vec<Recipe<T>> {
        if task.transform == Transform::Complex {
            return self.complex_candidates(task);
        }
        let mut recipes = Vec::from_iter(cheapest_first(self.short_lines(task)));
        if task.length == 1 {
            return recipes;
        }
        let around = self
            .line_candidates(task.inner())
            .into_iter()
            .map(|inner| Recipe::Around(Box::new(inner)));
        let mut direct = Vec::from_iter(
            cheapest_first(self.real_ends(task)).map(|ends| self.real_mixed_radix(task, ends)),
        );
        let later = direct.split_off(direct.len().min(FIRST_CANDIDATES));
        recipes.extend(direct.into_iter().chain(around).chain(later));
        recipes
    }

    /// The widest kernels whose real butterfly computes `columns` adjacent columns.
    pub fn real_columns(&self, task: Task, columns: usize) -> Option<Kernels<T>> {
        let kind = task.real_kind()?;
        let suits = |kernels: &Kernels<T>| {
            kernels.real_width() <= columns && (kernels.real_columns)(kind, task.length).is_some()
        };
        self.sets.iter().copied().find(suits)
    }

    fn costed_line(&mut self, task: Task) -> Costed<Recipe<T>> {
        if task.transform == Transform::Complex {
            return self.complex(task);
        }
        let mut options = self.short_lines(task);
        if let Some((cost, ends)) = cheapest(self.real_ends(task)) {
            options.push((cost, self.real_mixed_radix(task, ends)));
        }
        if task.length > 1 {
            let (inner_cost, inner) = self.costed_line(task.inner());
            let vectors = (task.length / 2).div_ceil(self.sets[0].lanes) as f64;
            let own_cost = match task.transform {
                Transform::Real if task.length.is_multiple_of(2) => {
                    vectors * self.costs.untangle + 2.0 * Costs::CALL
                }
                Transform::Real => 2.0 * Costs::POINT * task.length as f64,
                _ => 2.0 * (vectors * self.costs.untangle + 2.0 * Costs::CALL),
            };
            options.push((inner_cost + own_cost, Recipe::Around(Box::new(inner))));
        }
        cheapest(options).expect("a line of one real is a butterfly")
    }

    /// The real butterflies and the matrix that can take a line whole.
    fn short_lines(&self, task: Task) -> Vec<Costed<Recipe<T>>> {
        let ([inputs, outputs], length) = (task.reals(), task.length as f64);
        let (call, mut options) = (Self::call_cost(task.lines), Vec::new());
        for &kernels in self.sets {
            let has_pairs = task.transform == Transform::Real && task.length.is_multiple_of(2);
            if has_pairs
                && 2 * task.lines > kernels.lanes
                && (kernels.short_real)(task.length / 2, task.inverse).is_some()
            {
                let cost = self.butterfly_cost(
                    task.length / 2,
                    [task.lines, kernels.lanes],
                    self.costs.multiply,
                ) + call;
                options.push((cost, Recipe::Butterfly { length: task.length, kernels }));
            }
            let width = kernels.real_width();
            let kernel =
                task.real_kind().and_then(|kind| (kernels.real_columns)(kind, task.length));
            if kernel.is_some() && width <= task.lines.min(task.length) {
                let butterfly = length * (0.5 + 0.12 * length.log2());
                // Through a tile, each register is stored and loaded again, and takes two rounds of shuffles.
                let each = if cosine_lines(kernels, task).is_some() {
                    Costs::SHUFFLES
                } else {
                    1.3 * Costs::COPY
                };
                let transposing = each
                    * (inputs.next_multiple_of(width) + outputs.next_multiple_of(width)) as f64;
                let cost = if width == 1 {
                    butterfly + call
                } else {
                    (butterfly + transposing) / width as f64 + 3.0 * call
                };
                options.push((cost, Recipe::RealButterfly(kernels)));
            }
        }
        // Butterflies turn a constant of such a length into exact zeros, which programs rely on.
        let must_be_exact = task.length.is_power_of_two()
            && matches!(task.transform, Transform::Real | Transform::RealToReal(R2rKind::Dct2));
        let kernels = self.sets.iter().find(|kernels| 2 * kernels.lanes <= outputs);
        if let Some(&kernels) = kernels.filter(|_| inputs <= LONGEST_MATRIX && !must_be_exact) {
            let vectors = outputs.div_ceil(2 * kernels.lanes);
            let cost = Costs::PRODUCT * (inputs * (vectors + 1)) as f64 + call;
            options.extend((kernels.matrix)(vectors).map(|_| (cost, Recipe::Matrix(kernels))));
        }
        options
    }

    fn real_ends(&mut self, task: Task) -> Vec<Costed<RealEnds<T>>> {
        let (length, bytes) = (task.length, task.length.saturating_mul(size_of::<T>()));
        let mut options = Vec::new();
        // Beyond the cache, an even line is better served by the four-step algorithm on its pairs.
        let is_blocked = length.is_multiple_of(2) && bytes > self.machine.cached_bytes() / 2;
        if task.transform != Transform::Real || is_blocked || !has_passes(length) {
            return options;
        }
        for real in self.dividing(length).filter(|pass| pass.radix % 2 == length % 2) {
            let rows = length / real.radix;
            for outer in self.dividing(rows) {
                let (bins, widest) = (real.radix.div_ceil(2), self.sets[0]);
                let [outer_crowding, real_crowding] = match task.inverse {
                    true => [
                        self.crowded_stores(outer.radix, bytes),
                        self.crowded_loads(widest, bins, bytes),
                    ],
                    false => [
                        self.crowded_loads(widest, outer.radix, bytes),
                        self.crowded_stores(bins, bytes),
                    ],
                };
                let columns = self.column_cost(rows / outer.radix) + outer.column + outer_crowding
                    - self.costs.untwiddled_saving;
                let has_pass = |kernels: &&Kernels<T>| {
                    kernels.lanes <= rows / 2 && (kernels.real)(real.radix, task.inverse).is_some()
                };
                for &kernels in self.sets.iter().filter(has_pass) {
                    let row_vectors = real.radix.div_ceil(2 * kernels.lanes) as f64;
                    // Row 0 is taken apart from the others, by scalar arithmetic.
                    let butterflies = (rows / 2).div_ceil(kernels.lanes) as f64 + 0.45;
                    let real_cost = real.real + real_crowding / 2.0;
                    let cost = rows as f64 * (row_vectors + Costs::ROW) * columns
                        + butterflies * real.radix as f64 * real_cost
                        + Costs::CALL * if outer.radix == rows { 2.0 } else { 3.0 };
                    options
                        .push((cost, RealEnds { kernels, real: real.radix, outer: outer.radix }));
                }
            }
        }
        options
    }

    fn real_mixed_radix(
        &mut self,
        task: Task,
        RealEnds { kernels, real, outer }: RealEnds<T>,
    ) -> Recipe<T> {
        let mut columns = self.radices_ending(task.length / real, outer);
        if !task.inverse {
            columns.rotate_right(1);
        }
        Recipe::RealMixedRadix(RealMixedRadixRecipe { kernels, real, columns })
    }
}
