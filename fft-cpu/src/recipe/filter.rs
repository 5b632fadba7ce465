//! The radices of a fused filter.

use std::fmt;

use fft_kernels::PassKind;

use super::radices::{Costed, Planner, cheapest};
use crate::compiled::{Compiled, Kernels};
use crate::machine::FilterCosts;

/// A batch of smaller filters is quicker across the lanes, as three plans.
const LEAST_POINTS: usize = 256;

pub struct FilterRecipe<T: 'static> {
    pub kernels: Kernels<T>,
    pub is_real: bool,
    /// For each axis, the radix of each pass. The first has no twiddles. The last axis ends with the kernels' leaves too.
    pub radices: Vec<Vec<usize>>,
    /// The real filter that takes the two real bins of a real first pass. Without one they are filtered as if complex.
    pub remainder: Option<Box<Self>>,
}

impl<T> fmt::Display for FilterRecipe<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "radices {:?}, leaves of {}, {}",
            self.radices, self.kernels.filter.leaf, self.kernels.name
        )
    }
}

impl<T: Compiled> Planner<T> {
    /// `None` if the lengths lack the factors that its kernels have.
    pub fn filter(&self, lengths: &[usize], is_real: bool) -> Option<FilterRecipe<T>> {
        // Where there are wider vectors, one lane would lose more than fusing gains.
        let mut sets = self.sets.iter().filter(|set| set.lanes > 1 || self.sets[0].lanes == 1);
        sets.find_map(|kernels| self.filter_with(kernels, lengths, is_real))
            .map(|(_, recipe)| recipe)
    }

    /// Its cost is for each vector, in one direction.
    fn filter_with(
        &self,
        kernels: Kernels<T>,
        lengths: &[usize],
        is_real: bool,
    ) -> Option<Costed<FilterRecipe<T>>> {
        let (points, leaf) = (lengths.iter().product::<usize>(), kernels.filter.leaf);
        let mut rows = lengths.to_vec();
        let line = rows.pop().filter(|line| line.is_multiple_of(leaf) && points >= LEAST_POINTS)?;
        rows.push(line / leaf);
        let axes = rows[usize::from(is_real)..].iter().map(|&rows| complex_axis(kernels, rows));
        let (costs, radices): (Vec<f64>, Vec<_>) = axes.collect::<Option<_>>()?;
        let cost = costs.iter().sum::<f64>() + FilterCosts::LEAVES;
        let calls = FilterCosts::CALLS * kernels.lanes as f64 / points as f64;
        if !is_real {
            return Some((
                cost + calls,
                FilterRecipe { kernels, is_real, radices, remainder: None },
            ));
        }
        let option = |first: usize| {
            (kernels.filter.real)(first).filter(|_| rows[0].is_multiple_of(first))?;
            let (rest_cost, rest) = twiddled(kernels, rows[0] / first)?;
            let bytes = points.saturating_mul(size_of::<T>());
            let crowding = if bytes > self.machine.first_level_block() {
                self.crowded_loads(kernels, first, bytes)
            } else {
                0.0
            };
            let (own, share) =
                (FilterCosts::real(first) + crowding + 2.0 * calls, 2.0 / first as f64);
            // The two real bins are this share of the data. As complex ones they take twice their room.
            let widened = (2.0 * share * (cost + rest_cost), None);
            let folded = [&[2 * lengths[0] / first], &lengths[1..]].concat();
            let remainder = self
                .filter_with(kernels, &folded, true)
                .map(|(cost, it)| (share * cost, Some(Box::new(it))));
            let (ends, remainder) = cheapest([widened].into_iter().chain(remainder))?;
            let radices = [vec![[vec![first], rest].concat()], radices.clone()].concat();
            Some((
                own + (1.0 - share) * (cost + rest_cost) + ends,
                FilterRecipe { kernels, is_real, radices, remainder },
            ))
        };
        cheapest((2..=16).filter_map(option))
    }
}

fn complex_axis<T>(kernels: Kernels<T>, rows: usize) -> Option<Costed<Vec<usize>>> {
    let option = |first: usize| {
        (kernels.filter.pass)(first, PassKind::Plain).filter(|_| rows.is_multiple_of(first))?;
        let (cost, rest) = twiddled(kernels, rows / first)?;
        Some((cost + FilterCosts::first(first), [vec![first], rest].concat()))
    };
    cheapest((1..=16).filter_map(option))
}

/// The fewest passes. The largest radices come first, where the blocks are furthest from the cache.
fn twiddled<T>(kernels: Kernels<T>, mut rows: usize) -> Option<Costed<Vec<usize>>> {
    let mut radices = Vec::new();
    for radix in
        (2..=8).rev().filter(|&radix| (kernels.filter.pass)(radix, PassKind::Twiddled).is_some())
    {
        // Two fours are better than an eight and a two.
        while rows.is_multiple_of(radix) && (radix, rows.trailing_zeros()) != (8, 4) {
            radices.push(radix);
            rows /= radix;
        }
    }
    (rows == 1).then(|| (radices.iter().copied().map(FilterCosts::twiddled).sum(), radices))
}
