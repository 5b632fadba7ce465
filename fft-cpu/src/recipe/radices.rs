//! The cheapest radices for a run of passes, by the machine's costs.

use std::collections::HashMap;

use fft_kernels::{CACHE_LINE, Complex, FirstKind};

use crate::compiled::{Compiled, Kernels};
use crate::machine::{Costs, Machine, RadixCost};
use crate::order::sorted_by;
use crate::primes::prime_pass;
use crate::simd::Simd;

/// Threads cut calls down to as few lines as this, and must not change a recipe.
const LEAST_CALL: usize = 16;
/// The legs that a butterfly of one lane keeps in registers, beside its constants and partial sums.
const HELD_LEGS: usize = 7;

/// Something to choose, and what it is expected to cost.
pub(super) type Costed<C> = (f64, C);

pub struct Planner<T: 'static> {
    /// Widest first. The last has one lane.
    pub sets: &'static [Kernels<T>],
    pub(super) machine: &'static Machine,
    pub(super) costs: &'static Costs,
    /// For each length, the least cost of column passes, and a radix that is part of it.
    cheapest: HashMap<usize, Costed<usize>>,
}

/// The two passes of a complex line that touch the user's memory.
pub(super) struct Ends<T: 'static> {
    pub kernels: Kernels<T>,
    pub first: usize,
    pub last: usize,
}

impl<T: Compiled> Planner<T> {
    pub(super) const ELEMENT: usize = Complex::<T>::BYTES;

    pub fn new(simd: Simd) -> Self {
        Self::with_sets(T::kernel_sets(simd))
    }

    pub(super) fn with_sets(sets: &'static [Kernels<T>]) -> Self {
        let machine = Machine::current();
        Self {
            sets,
            machine,
            costs: machine.costs::<T>(sets[0].vector_bytes()),
            cheapest: HashMap::new(),
        }
    }

    /// The passes whose radix divides `length`.
    pub(super) fn dividing(&self, length: usize) -> impl Iterator<Item = RadixCost> + use<T> {
        let butterflies =
            self.costs.radices.iter().filter(move |pass| length.is_multiple_of(pass.radix));
        butterflies.copied().chain(prime_pass(length).map(Costs::of_prime))
    }

    /// The extra cost of a pass that loads `bytes` of the user's memory, whose legs divide that evenly.
    pub(super) fn crowded_loads(&self, kernels: Kernels<T>, radix: usize, bytes: usize) -> f64 {
        self.machine.crowding(radix, bytes / radix, kernels.vector_bytes() >= CACHE_LINE)
    }

    /// The same for one that stores them.
    pub(super) fn crowded_stores(&self, radix: usize, bytes: usize) -> f64 {
        self.machine.crowding(radix, bytes / radix, false)
    }

    /// What a column pass costs without twiddles, which are on all legs but one.
    pub(super) fn untwiddled(&self, radix: usize) -> f64 {
        let pass = self.dividing(radix).find(|pass| pass.radix == radix);
        let share = (radix - 1) as f64 / radix as f64 * 8.0 / 7.0;
        pass.map_or(Costs::COPY, |pass| pass.column - share * self.costs.untwiddled_saving)
    }

    /// A line's share of one call.
    pub(super) fn call_cost(lines: usize) -> f64 {
        Costs::CALL / lines.min(LEAST_CALL) as f64
    }

    /// What an operation on so many lanes costs, beside one on the widest vectors.
    pub(super) fn width_cost(&self, lanes: usize) -> f64 {
        if lanes < self.sets[0].lanes { self.costs.narrow } else { 1.0 }
    }

    /// What one of so many lines costs as a single butterfly with a line in each lane, if each leg has `more`
    /// to do.
    pub(super) fn butterfly_cost(
        &self,
        radix: usize,
        [lines, lanes]: [usize; 2],
        more: f64,
    ) -> f64 {
        // Each halving of the lanes is a round of shuffles, on the way in and on the way out.
        let transposing =
            radix.next_multiple_of(lanes) as f64 * Costs::SHUFFLES * f64::from(lanes.ilog2());
        let spilling =
            if lanes == 1 { radix.saturating_sub(HELD_LEGS) } else { 0 } as f64 * Costs::COPY;
        let vector = transposing + spilling + radix as f64 * (self.untwiddled(radix) + more);
        let lines = lines.min(LEAST_CALL);
        vector * self.width_cost(lanes) * lines.div_ceil(lanes) as f64 / lines as f64
    }

    /// What the cheapest column passes in scratch cost, for each vector.
    pub(super) fn column_cost(&mut self, length: usize) -> f64 {
        self.cheapest(length).0
    }

    /// Their radices, largest first.
    pub(super) fn radices(&mut self, mut length: usize) -> Vec<usize> {
        let mut radices = Vec::new();
        while length > 1 {
            let (_, radix) = self.cheapest(length);
            radices.push(radix);
            length /= radix;
        }
        sorted_by(radices, |&radix| u64::MAX - radix as u64)
    }

    /// The same, ending with `last`.
    pub(super) fn radices_ending(&mut self, length: usize, last: usize) -> Vec<usize> {
        let mut radices = self.radices(length / last);
        radices.push(last);
        radices
    }

    /// The ways to start and end a complex line that has passes. There are none if it is a prime, or has
    /// no small factor.
    pub(super) fn ends(&mut self, length: usize) -> Vec<Costed<Ends<T>>> {
        let (bytes, mut options) = (length.saturating_mul(Self::ELEMENT), Vec::new());
        for first in self.dividing(length).filter(|pass| pass.first.is_finite()) {
            let rows = length / first.radix;
            let row_bytes = first.radix * Self::ELEMENT;
            let scattering = if bytes > self.machine.second_level.bytes {
                Costs::SCATTERED_ROW * CACHE_LINE as f64 / row_bytes as f64
            } else if bytes > self.machine.first_level.bytes && row_bytes < CACHE_LINE {
                Costs::SPLIT_ROWS
            } else {
                0.0
            };
            let first_cost =
                first.first + self.crowded_loads(self.sets[0], first.radix, bytes) + scattering;
            for last in self.dividing(rows) {
                let rest = self.column_cost(rows / last.radix)
                    + last.column
                    + self.crowded_stores(last.radix, bytes)
                    - self.costs.untwiddled_saving;
                let has_pass = |set: &&Kernels<T>| {
                    set.lanes <= rows && (set.first)(first.radix, FirstKind::General).is_some()
                };
                for &kernels in self.sets.iter().filter(has_pass) {
                    // A partial vector costs as much as a whole one.
                    let vectors = |rows: usize, width: usize| {
                        rows as f64 * width.div_ceil(kernels.lanes) as f64
                    };
                    let cost = vectors(first.radix, rows) * first_cost
                        + (vectors(rows, first.radix) + Costs::ROW * rows as f64) * rest;
                    options.push((cost, Ends { kernels, first: first.radix, last: last.radix }));
                }
            }
        }
        options
    }

    fn cheapest(&mut self, length: usize) -> Costed<usize> {
        if let Some(&known) = self.cheapest.get(&length) {
            return known;
        }
        let options = self
            .dividing(length)
            .map(|pass| (pass.column + self.column_cost(length / pass.radix), pass.radix));
        let best = cheapest(options).unwrap_or((0.0, 1));
        self.cheapest.insert(length, best);
        best
    }
}

pub(super) fn cheapest<C>(options: impl IntoIterator<Item = Costed<C>>) -> Option<Costed<C>> {
    options.into_iter().min_by(|a, b| a.0.total_cmp(&b.0))
}

pub(super) fn cheapest_first<C>(options: Vec<Costed<C>>) -> impl Iterator<Item = C> {
    // Positive numbers have the order of their bits.
    sorted_by(options, |(cost, _)| cost.to_bits()).into_iter().map(|(_, choice)| choice)
}
