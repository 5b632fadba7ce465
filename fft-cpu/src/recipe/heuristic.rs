//! Chooses a recipe from estimated costs, without running anything.

use std::collections::HashMap;

use num_complex::Complex;

use super::cost::{self, RADICES, RadixCost};
use super::{Calls, MixedRadixRecipe, Recipe};
use crate::Simd;
use crate::float::Float;
use crate::grid::CACHE_LINE;
use crate::kernels::KernelSet;
use crate::primes::{has_passes, is_prime, is_smooth, padded_lengths, rough_pass};

const FIRST_LEVEL_BYTES: usize = 32 << 10;
/// From this size a table as large as the line costs about as much as a second multiplication, and
/// takes far longer to make.
const FACTORED_BYTES: usize = 128 << 10;
/// A fused line of more vectors than this spills them all.
const MOST_FUSED_VECTORS: usize = 32;
/// A folded matrix with up to this many multiply-adds is expected to beat Bluestein, and with
/// half as many, Rader.
const FOLDED_OVER_BLUESTEIN: usize = 600;
/// Beyond this size each pass of plain mixed radix would go to memory.
const CACHED_BYTES: usize = 4 << 20;

pub struct Heuristic<T: 'static> {
    pub sets: &'static [KernelSet<T>],
    /// For each length, the least cost of column passes, and a radix that is part of it.
    cheapest: HashMap<usize, (f64, usize)>,
}

/// The two passes of a line that touch the user's memory, and the cost of the whole line.
pub(super) struct Ends<T: 'static> {
    pub kernels: &'static KernelSet<T>,
    pub first: usize,
    pub last: usize,
    pub cost: f64,
}

impl<T: Float> Heuristic<T> {
    pub(super) const ELEMENT: usize = size_of::<Complex<T>>();

    pub fn new(simd: Simd) -> Self {
        Self::with_sets(T::kernel_sets(simd))
    }

    /// It keeps those down to the first that has one lane.
    pub(super) fn with_sets(sets: &'static [KernelSet<T>]) -> Self {
        let sets = &sets[..=sets.iter().take_while(|set| set.lanes > 1).count()];
        Self { sets, cheapest: HashMap::new() }
    }

    pub fn line(&mut self, length: usize, calls: Calls) -> Recipe<T> {
        if is_smooth(length) {
            return self.direct(length, calls);
        }
        let has_fast_rader = has_rader(length) && is_smooth(length - 1);
        if let Some((recipe, products)) = folded(self.sets, length)
            && products <= FOLDED_OVER_BLUESTEIN / if has_fast_rader { 2 } else { 1 }
        {
            return recipe;
        }
        if has_fast_rader {
            return Recipe::Rader { inner: Box::new(self.direct(length - 1, Calls::ONE_LINE)) };
        }
        let (bluestein, padded) = self.paddings(length)[0];
        if has_passes(length) && self.ends(length).is_some_and(|ends| ends.cost < bluestein) {
            return self.direct(length, calls);
        }
        let permutations = cost::PERMUTATIONS * length as f64;
        if has_rader(length)
            && self.convolution(length - 1).is_some_and(|cost| cost + permutations < bluestein)
        {
            return Recipe::Rader { inner: Box::new(self.direct(length - 1, Calls::ONE_LINE)) };
        }
        Recipe::Bluestein { length, inner: Box::new(self.direct(padded, Calls::ONE_LINE)) }
    }

    /// The costs and lengths of Bluestein's convolution, cheapest first. A power of two is always one.
    pub(super) fn paddings(&mut self, length: usize) -> Vec<(f64, usize)> {
        let costs = padded_lengths(2 * length - 1)
            .into_iter()
            .filter_map(|padded| self.convolution(padded).map(|cost| (cost, (cost, padded))));
        cheapest_first(costs.collect()).collect()
    }

    fn convolution(&mut self, length: usize) -> Option<f64> {
        let ends = self.ends(length)?;
        Some(2.0 * ends.cost + cost::CONVOLUTION_PRODUCTS * (length / ends.kernels.lanes) as f64)
    }

    /// The radices for columns of a length that has passes, whose rows are `stride` bytes apart in memory.
    pub fn column_radices(&mut self, length: usize, stride: usize) -> Vec<usize> {
        let ends = self.column_ends(length, stride).next().unwrap_or((1, None));
        self.between(length, ends)
    }

    /// Every choice of them, cheapest first.
    pub fn column_candidates(&mut self, length: usize, stride: usize) -> Vec<Vec<usize>> {
        self.column_ends(length, stride).map(|ends| self.between(length, ends)).collect()
    }

    /// The first radix and the last, which are the only ones to see the stride.
    fn column_ends(
        &mut self,
        length: usize,
        stride: usize,
    ) -> impl Iterator<Item = (usize, Option<usize>)> + use<T> {
        let vector_bytes = self.vector_bytes();
        let end = |pass: RadixCost| {
            pass.column
                + cost::crowding(pass.radix, stride.wrapping_mul(length / pass.radix), vector_bytes)
        };
        let mut options = Vec::new();
        for first in dividing(length) {
            if first.radix == length {
                options.push((end(first), (first.radix, None)));
            }
            for last in dividing(length / first.radix) {
                let middle = self.cheapest(length / first.radix / last.radix).0;
                options.push((end(first) + middle + end(last), (first.radix, Some(last.radix))));
            }
        }
        cheapest_first(options)
    }

    fn between(&mut self, length: usize, (first, last): (usize, Option<usize>)) -> Vec<usize> {
        let middle = self.radices(length / first / last.unwrap_or(1));
        [first].into_iter().chain(middle).chain(last).collect()
    }

    /// The radices of the column passes that follow a first pass.
    pub(super) fn later_radices(&mut self, rows: usize, last: usize) -> Vec<usize> {
        let mut radices = self.radices(rows / last);
        radices.push(last);
        radices
    }

    /// The cheapest radices in scratch, largest first.
    pub(super) fn radices(&mut self, mut length: usize) -> Vec<usize> {
        let mut radices = Vec::new();
        while length > 1 {
            let (_, radix) = self.cheapest(length);
            radices.push(radix);
            length /= radix;
        }
        radices.sort_unstable_by(|a, b| b.cmp(a));
        radices
    }

    /// Cooley-Tukey, for a length that is smooth or has [`ends`](Self::ends).
    fn direct(&mut self, length: usize, calls: Calls) -> Recipe<T> {
        if let Some(recipe) = self
            .sets
            .iter()
            .filter(|set| length <= 64.max(MOST_FUSED_VECTORS * set.lanes))
            .find_map(|set| one_kernels(set, length, calls.lines).next())
        {
            return recipe;
        }
        if let Some(recipe) = self.tiled_sweeps(length, calls).into_iter().next() {
            return Recipe::TwoSweeps(recipe);
        }
        let Ends { kernels, first, last, .. } =
            self.ends(length).expect("one lane suits any length");
        let bytes = length.saturating_mul(Self::ELEMENT);
        if bytes > CACHED_BYTES {
            return Recipe::TwoSweeps(self.two_sweeps(kernels, first, length));
        }
        let rest = self.later_radices(length / first, last);
        let site_digits = usize::from(bytes >= FACTORED_BYTES && can_factor(kernels, &rest));
        Recipe::MixedRadix(MixedRadixRecipe { kernels, first, rest, site_digits })
    }

    /// The best way to start and end a length that has passes; none if it is prime, or has no small factor.
    fn ends(&mut self, length: usize) -> Option<Ends<T>> {
        let mut best: Option<Ends<T>> = None;
        self.visit_ends(length, |ends| {
            if best.as_ref().is_none_or(|best| ends.cost < best.cost) {
                best = Some(ends);
            }
        });
        best
    }

    /// Every way, cheapest first.
    pub(super) fn all_ends(&mut self, length: usize) -> impl Iterator<Item = Ends<T>> + use<T> {
        let mut options = Vec::new();
        self.visit_ends(length, |ends| options.push((ends.cost, ends)));
        cheapest_first(options)
    }

    fn visit_ends(&mut self, length: usize, mut visit: impl FnMut(Ends<T>)) {
        let vector_bytes = self.vector_bytes();
        let crowding = |radix: usize| {
            cost::crowding(radix, (length / radix).wrapping_mul(Self::ELEMENT), vector_bytes)
        };
        for first in dividing(length).filter(|pass| pass.first.is_finite()) {
            let rows = length / first.radix;
            // Beyond the first-level cache, rows that end within a cache line fetch it twice.
            let is_split = length > FIRST_LEVEL_BYTES / Self::ELEMENT
                && first.radix * Self::ELEMENT < CACHE_LINE;
            let first_cost = first.first
                + crowding(first.radix)
                + if is_split { cost::SPLIT_LINES } else { 0.0 };
            for last in dividing(rows) {
                let middle = self.cheapest(rows / last.radix).0;
                let rest = middle + last.column + crowding(last.radix) - cost::UNTWIDDLED_SAVING;
                for kernels in self.sets.iter().filter(|set| set.lanes <= first.radix.min(rows)) {
                    // A partial vector costs as much as a whole one.
                    let vectors = |rows: usize, width: usize| {
                        rows as f64 * width.div_ceil(kernels.lanes) as f64
                    };
                    let cost =
                        vectors(first.radix, rows) * first_cost + vectors(rows, first.radix) * rest;
                    visit(Ends { kernels, first: first.radix, last: last.radix, cost });
                }
            }
        }
    }

    fn vector_bytes(&self) -> usize {
        self.sets[0].lanes * Self::ELEMENT
    }

    fn cheapest(&mut self, length: usize) -> (f64, usize) {
        if let Some(&known) = self.cheapest.get(&length) {
            return known;
        }
        let options = dividing(length)
            .map(|pass| (pass.column + self.cheapest(length / pass.radix).0, pass.radix));
        let best = options.min_by(|a, b| a.0.total_cmp(&b.0)).unwrap_or((0.0, 1));
        self.cheapest.insert(length, best);
        best
    }
}

fn dividing(length: usize) -> impl Iterator<Item = RadixCost> {
    let butterflies = RADICES.iter().filter(move |pass| length.is_multiple_of(pass.radix));
    butterflies.copied().chain(rough_pass(length).map(cost::rough))
}

fn cheapest_first<C>(mut options: Vec<(f64, C)>) -> impl Iterator<Item = C> {
    options.sort_by(|a, b| a.0.total_cmp(&b.0));
    options.into_iter().map(|(_, choice)| choice)
}

/// Whether the sites of factored twiddles would still be a vector wide.
pub(super) fn can_factor<T>(kernels: &KernelSet<T>, rest: &[usize]) -> bool {
    rest[1..].iter().product::<usize>() >= kernels.lanes
}

pub(super) fn has_rader(length: usize) -> bool {
    has_passes(length - 1) && u32::try_from(length).is_ok_and(is_prime)
}

/// The recipes that are a single kernel of this set.
pub(super) fn one_kernels<T>(
    kernels: &'static KernelSet<T>,
    length: usize,
    lines: usize,
) -> impl Iterator<Item = Recipe<T>> {
    let square = (kernels.square)(length).map(|kernel| Recipe::Square { kernel, kernels });
    let is_short = lines >= kernels.lanes && (kernels.short)(length).is_some();
    let short = is_short.then_some(Recipe::Short { length, kernels });
    // Lines side by side need no twiddles, but the longest butterfly crowds the registers.
    if length < 16 { [short, square] } else { [square, short] }.into_iter().flatten()
}

/// The folded matrix in the widest vectors that it fills, and its multiply-adds.
pub(super) fn folded<T>(
    sets: &'static [KernelSet<T>],
    length: usize,
) -> Option<(Recipe<T>, usize)> {
    let kernels = sets.iter().find(|kernels| kernels.lanes <= length / 2)?;
    let vectors = (length / 2).div_ceil(kernels.lanes);
    (kernels.folded)(vectors).map(|_| (Recipe::Folded { length, kernels }, length * vectors))
}
