//! The recipes that are worth timing, the more promising first.

use super::heuristic::{Ends, Heuristic, can_factor, folded, has_rader, one_kernels};
use super::{Calls, MixedRadixRecipe, Recipe};
use crate::float::Float;
use crate::primes::{has_passes, is_smooth};

/// The sizes of line at which each variant can win on some processor.
const FACTORED_FROM: usize = 16 << 10;
const TWO_SWEEPS_FROM: usize = 512 << 10;
const ONE_SWEEP_UP_TO: usize = 16 << 20;
/// How many recipes each length of a convolution gets.
const EACH_PADDING: usize = 4;

impl<T: Float> Heuristic<T> {
    pub fn candidates(&mut self, length: usize, calls: Calls) -> Vec<Recipe<T>> {
        let mut recipes = Vec::from_iter(folded(self.sets, length).map(|(recipe, _)| recipe));
        recipes.extend(match is_smooth(length) {
            true => self.direct_candidates(length, calls),
            false => self.rough_candidates(length, calls),
        });
        recipes
    }

    fn rough_candidates(&mut self, length: usize, calls: Calls) -> Vec<Recipe<T>> {
        let mut recipes = Vec::new();
        for (_, padded) in self.paddings(length) {
            let inner =
                self.direct_candidates(padded, Calls::ONE_LINE).into_iter().take(EACH_PADDING);
            recipes.extend(inner.map(|inner| Recipe::Bluestein { length, inner: Box::new(inner) }));
        }
        let mut others = Vec::new();
        if has_rader(length) {
            let inner = self.direct_candidates(length - 1, Calls::ONE_LINE).into_iter();
            others.extend(inner.map(|it| Recipe::Rader { inner: Box::new(it) }));
        } else if has_passes(length) {
            others = self.direct_candidates(length, calls);
        }
        let second_padding = EACH_PADDING.min(recipes.len());
        recipes.splice(second_padding..second_padding, others);
        recipes
    }

    fn direct_candidates(&mut self, length: usize, calls: Calls) -> Vec<Recipe<T>> {
        let tiled = self.tiled_sweeps(length, calls);
        if !tiled.is_empty() {
            return tiled.into_iter().map(Recipe::TwoSweeps).collect();
        }
        let mut recipes: Vec<_> = self
            .sets
            .iter()
            .flat_map(|kernels| one_kernels(kernels, length, calls.lines))
            .collect();
        let (bytes, mut swept) = (length.saturating_mul(Self::ELEMENT), Vec::new());
        for Ends { kernels, first, last, .. } in self.all_ends(length) {
            if bytes >= TWO_SWEEPS_FROM && !swept.contains(&(kernels.lanes, first)) {
                swept.push((kernels.lanes, first));
                recipes.push(Recipe::TwoSweeps(self.two_sweeps(kernels, first, length)));
            }
            let rest = self.later_radices(length / first, last);
            let can_factor = bytes >= FACTORED_FROM && can_factor(kernels, &rest);
            for site_digits in (0..=usize::from(can_factor)).filter(|_| bytes <= ONE_SWEEP_UP_TO) {
                let rest = rest.clone();
                recipes.push(Recipe::MixedRadix(MixedRadixRecipe {
                    kernels,
                    first,
                    rest,
                    site_digits,
                }));
            }
        }
        recipes
    }
}
