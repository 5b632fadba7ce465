//! Recipes for a complex line.

use fft_kernels::{FirstKind, FusedKernel};

use super::data::{MixedRadixRecipe, Recipe, TwiddleLayout};
use super::radices::{Costed, Ends, Planner, cheapest, cheapest_first};
use crate::compiled::{Compiled, Kernels};
use crate::machine::{Costs, Machine};
use crate::primes::{
    has_passes, is_prime, is_smooth, large_part, largest_divisor, least_factor, padded_lengths,
};
use crate::task::{Task, Transform};

/// The most rows of a transposed line, so that a block of its columns stays in the cache.
const MOST_ROWS: usize = 4096;
/// A line with small factors is transposed to rows of about this length, which stay in the cache...
const CACHED_ROW: usize = 1 << 16;
/// ...and to at most about so many, so that a block of its columns does too, at any stride.
const FEW_ROWS: [usize; 2] = [128, 256];
/// How many candidates each length of a convolution gets.
const EACH_PADDING: usize = 4;

impl<T: Compiled> Planner<T> {
    pub(super) fn complex(&mut self, task: Task) -> Costed<Recipe<T>> {
        let length = task.length;
        let direct = self.direct(task);
        if is_smooth(length) {
            let folded = self.folded(length).filter(|_| least_factor(length).is_none());
            return cheapest(direct.into_iter().chain(folded))
                .expect("one lane suits any smooth length");
        }
        let (padding_cost, padded) =
            cheapest(self.paddings(length)).expect("a power of two is one");
        let mut options = Vec::from_iter(direct.into_iter().chain(self.folded(length)));
        options.extend(self.rader(task));
        options.extend(self.transposed(task));
        // Beyond the cache Bluestein's algorithm is slower than its passes suggest, and takes the most memory.
        let is_large = padded > self.machine.cached_bytes() / Self::ELEMENT;
        cheapest(options).filter(|(cost, _)| is_large || *cost < padding_cost).unwrap_or_else(
            || {
                let inner = Box::new(self.complex(Self::convolving(task, padded)).1);
                (padding_cost, Recipe::Bluestein { padded, inner })
            },
        )
    }

    /// The more promising come first.
    pub(super) fn complex_candidates(&mut self, task: Task) -> Vec<Recipe<T>> {
        let length = task.length;
        let mut recipes = Vec::from_iter(self.folded(length).map(|(_, recipe)| recipe));
        if is_smooth(length) {
            recipes.extend(self.direct_candidates(task));
            return recipes;
        }
        if !has_passes(length) {
            recipes.extend(self.transposed(task).map(|(_, recipe)| recipe));
        }
        let mut others = self.direct_candidates(task);
        if has_rader(length) {
            let (order, inner) =
                (length - 1, self.direct_candidates(Self::convolving(task, length - 1)));
            others.extend(
                inner.into_iter().map(|inner| Recipe::Rader { order, inner: Box::new(inner) }),
            );
        }
        for padded in cheapest_first(self.paddings(length)) {
            let inner = self
                .direct_candidates(Self::convolving(task, padded))
                .into_iter()
                .take(EACH_PADDING);
            recipes.extend(inner.map(|inner| Recipe::Bluestein { padded, inner: Box::new(inner) }));
            recipes.append(&mut others);
        }
        recipes
    }

    /// Cooley-Tukey, for a length that has passes.
    fn direct(&mut self, task: Task) -> Option<Costed<Recipe<T>>> {
        let length = task.length;
        if !has_passes(length) {
            return None;
        }
        if let Some(one_kernel) = cheapest(self.one_kernels(task)) {
            return Some(one_kernel);
        }
        let (cost, Ends { kernels, first, last }) = cheapest(self.ends(length))?;
        let (bytes, rest) =
            (length.saturating_mul(Self::ELEMENT), self.radices_ending(length / first, last));
        let cost = cost + Costs::CALL * (1 + rest.len()) as f64;
        let recipe = if Self::spares_memory(task) || self.crowds_four_step(length) {
            self.transposed(task)?.1
        } else if bytes >= self.machine.cached_bytes() {
            Recipe::FourStep(self.four_step(kernels, first, length))
        } else {
            let sizes = [self.machine.spread_bytes(), self.machine.factored_bytes()];
            let layout = Self::layouts(task, (kernels, first, &rest), sizes)[0];
            Recipe::MixedRadix(MixedRadixRecipe { kernels, first, rest, layout })
        };
        Some((cost, recipe))
    }

    fn direct_candidates(&mut self, task: Task) -> Vec<Recipe<T>> {
        let length = task.length;
        if !has_passes(length) {
            return Vec::new();
        }
        if Self::spares_memory(task) {
            return Vec::from_iter(self.transposed(task).map(|(_, recipe)| recipe));
        }
        let mut recipes = Vec::from_iter(cheapest_first(self.one_kernels(task)));
        // Each variant is tried well to either side of the size at which the estimate changes to it.
        let (bytes, cached) = (length.saturating_mul(Self::ELEMENT), self.machine.cached_bytes());
        let mut blocked = Vec::new();
        if bytes >= 4 * cached {
            recipes.extend(self.transposed(task).map(|(_, recipe)| recipe));
        }
        for Ends { kernels, first, last } in cheapest_first(self.ends(length)) {
            if bytes >= cached / 8 && !blocked.contains(&(kernels.lanes, first)) {
                blocked.push((kernels.lanes, first));
                recipes.push(Recipe::FourStep(self.four_step(kernels, first, length)));
            }
            let rest = self.radices_ending(length / first, last);
            if bytes <= 4 * cached {
                let sizes = [self.machine.second_level.bytes, self.machine.first_level.bytes];
                let layouts = Self::layouts(task, (kernels, first, &rest), sizes);
                recipes.extend(layouts.into_iter().map(|layout| {
                    let rest = rest.clone();
                    Recipe::MixedRadix(MixedRadixRecipe { kernels, first, rest, layout })
                }));
            }
        }
        recipes
    }

    /// The layouts of a mixed-radix line, if it may be spread up to one size and factored from another. The
    /// first is expected to be fastest.
    fn layouts(
        task: Task,
        (kernels, first, rest): (Kernels<T>, usize, &[usize]),
        [spread_bytes, factored_bytes]: [usize; 2],
    ) -> Vec<TwiddleLayout> {
        let bytes = task.length.saturating_mul(Self::ELEMENT);
        let spreads = bytes <= spread_bytes
            && task.gain == 1.0
            && (kernels.first)(first, FirstKind::Spread).is_some();
        // Each site must still be a vector wide.
        let factors =
            bytes >= factored_bytes && rest[1..].iter().product::<usize>() >= kernels.lanes;
        let special =
            [spreads.then_some(TwiddleLayout::Spread), factors.then_some(TwiddleLayout::Factored)];
        special.into_iter().flatten().chain([TwiddleLayout::Compact]).collect()
    }

    /// Whether the line must do without a second array.
    fn spares_memory(task: Task) -> bool {
        task.in_place && task.length > Machine::SECOND_ARRAY_BYTES / Self::ELEMENT
    }

    /// The recipes that are a single kernel.
    fn one_kernels(&self, Task { length, lines, in_place, .. }: Task) -> Vec<Costed<Recipe<T>>> {
        let (mut options, call) = (Vec::new(), Self::call_cost(lines));
        for &kernels in self.sets {
            if 2 * lines > kernels.lanes && (kernels.short)(length).is_some() {
                let cost = self.butterfly_cost(length, [lines, kernels.lanes], 0.0);
                options.push((cost + call, Recipe::Butterfly { length, kernels }));
            }
            if let Some(FusedKernel { radices: [first, second], lanes, instructions, .. }) =
                (kernels.fused)(length)
            {
                let cost = Costs::INSTRUCTION * instructions as f64 * self.width_cost(lanes);
                // The next call on a lone line would load what overlapping stores are still writing, and wait.
                let stalls = in_place && lines == 1 && (first | second) % lanes > 0;
                let cost = if stalls { 2.0 * cost } else { cost };
                options.push((cost + call, Recipe::Fused { length, kernels }));
            }
        }
        options
    }

    /// The folded matrix, in the widest vectors that it fills.
    fn folded(&self, length: usize) -> Option<Costed<Recipe<T>>> {
        let &kernels = self.sets.iter().find(|kernels| kernels.lanes <= length / 2)?;
        let vectors = (length / 2).div_ceil(kernels.lanes);
        let cost = Costs::PRODUCT * length as f64 * (vectors + 2) as f64 + Costs::CALL;
        (kernels.folded)(vectors).map(|_| (cost, Recipe::Folded(kernels)))
    }

    /// The transform inside a convolution. It runs in place, but is planned as if not, so that no speed is
    /// given up to spare a second array.
    fn convolving(task: Task, length: usize) -> Task {
        Task { in_place: false, ..task.in_scratch(Transform::Complex, length) }
    }

    /// What a convolution of this length costs, given its transform's cost and its products with tables.
    fn convolution_cost(&self, length: usize, transform: f64, products: f64) -> f64 {
        2.0 * transform
            + products * (self.costs.multiply * (length / self.sets[0].lanes) as f64 + Costs::CALL)
    }

    fn rader(&mut self, task: Task) -> Option<Costed<Recipe<T>>> {
        let order = has_rader(task.length).then_some(task.length - 1)?;
        let (transform, inner) = self.direct(Self::convolving(task, order))?;
        let cost = self.convolution_cost(order, transform, 1.0) + 2.0 * Costs::POINT * order as f64;
        Some((cost, Recipe::Rader { order, inner: Box::new(inner) }))
    }

    /// The lengths that Bluestein's convolution could have.
    fn paddings(&mut self, length: usize) -> Vec<Costed<usize>> {
        let cost = |padded| {
            let transform = cheapest(self.ends(padded))?.0 + 2.0 * Costs::CALL;
            Some((self.convolution_cost(padded, transform, 2.0), padded))
        };
        padded_lengths(2 * length - 1).into_iter().filter_map(cost).collect()
    }

    /// Splits off the prime factors that have no pass, so that only they need a convolution. A length
    /// without any is only split if it is far beyond the cache.
    fn transposed(&mut self, task: Task) -> Option<Costed<Recipe<T>>> {
        let (length, large) = (task.length, large_part(task.length));
        let rows = match large {
            1 if length > Machine::SECOND_ARRAY_BYTES / Self::ELEMENT => {
                largest_divisor(length, (length / CACHED_ROW).clamp(FEW_ROWS[0], FEW_ROWS[1]))
            }
            1 => return None,
            _ if large == length => least_factor(length)?,
            _ => largest_divisor(length / large, MOST_ROWS),
        };
        let (columns, vectors) = (length / rows, (length / self.sets[0].lanes) as f64);
        let (row_cost, along_rows) = self.complex(task.in_scratch(Transform::Complex, columns));
        let (column_cost, down_columns) =
            match self.columns(rows, columns, columns.saturating_mul(Self::ELEMENT)) {
                Some(recipe) => (vectors * self.column_cost(rows), Recipe::Columns(recipe)),
                None => {
                    let (cost, recipe) = self.complex(task.in_scratch(Transform::Complex, rows));
                    (columns as f64 * cost + 2.0 * vectors * Costs::COPY, recipe)
                }
            };
        let cost = rows as f64 * (row_cost + Costs::CALL)
            + vectors * (Costs::COPY + self.costs.multiply)
            + column_cost;
        Some((
            cost,
            Recipe::Transposed {
                rows,
                along_rows: Box::new(along_rows),
                down_columns: Box::new(down_columns),
            },
        ))
    }
}

fn has_rader(length: usize) -> bool {
    has_passes(length - 1) && u32::try_from(length).is_ok_and(is_prime)
}
