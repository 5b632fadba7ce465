//! Kernels trust a recipe's shape. No recipe is run here, so every instruction set's are checked.

use super::*;
use crate::float::Float;
use crate::primes::has_passes;

fn check_lengths<T: Float>() -> usize {
    // All the short ones, and a stretch above each size at which the algorithm changes.
    let starts = [1 << 14, 1 << 15, 1 << 16, 1 << 18, 1 << 19, 1 << 20, 1 << 21, 1 << 26];
    let lengths = (2..11_000).chain(starts.into_iter().flat_map(|start| start..start + 1500));
    let lengths = Vec::from_iter(lengths.filter(|&it| has_passes(it) || has_passes(it - 1)));
    let (all, mut checked) = (T::all_kernel_sets(), 0);
    for widest in (0..all.len()).filter(|&it| it == 0 || all[it].lanes < all[it - 1].lanes) {
        let heuristic = &mut Heuristic::<T>::with_sets(&all[widest..]);
        for (index, &length) in lengths.iter().enumerate() {
            let calls = Calls { lines: 1, in_place: index % 3 == 0 };
            let mut recipes = vec![heuristic.line(length, calls)];
            if index % 50 == 0 {
                recipes.extend(heuristic.candidates(length, calls));
            }
            for recipe in &recipes {
                assert!(recipe.length() == length && recipe.is_sound(), "{length}: {recipe}");
            }
            checked += recipes.len();
        }
    }
    checked
}

#[test]
fn every_recipe_has_the_shape_that_its_kernels_need() {
    assert!(check_lengths::<f32>().min(check_lengths::<f64>()) > 10_000);
}
