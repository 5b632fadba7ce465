//! Kernels trust a recipe's shape. No recipe is run here, so every instruction set's are checked.

use fft_core::R2rKind;

use super::{Planner, Recipe};
use crate::compiled::{Compiled, down_to_one_lane};
use crate::primes::has_passes;
use crate::simd::Simd;
use crate::task::{Task, Transform};

fn is_sound_throughout<T>(recipe: &Recipe<T>, task: Task) -> bool {
    let complex = |length| task.in_scratch(Transform::Complex, length);
    recipe.is_sound(task.length)
        && match recipe {
            Recipe::Around(inner) => is_sound_throughout(inner, task.inner()),
            Recipe::Rader { order: length, inner }
            | Recipe::Bluestein { padded: length, inner } => {
                is_sound_throughout(inner, complex(*length))
            }
            Recipe::Transposed { rows, along_rows, down_columns } => {
                is_sound_throughout(along_rows, complex(task.length / rows))
                    && is_sound_throughout(down_columns, complex(*rows))
            }
            _ => true,
        }
}

fn check_lengths<T: Compiled>() -> usize {
    // All the short ones, and a stretch above each size at which the algorithm changes.
    let starts = [1 << 14, 1 << 15, 1 << 16, 1 << 18, 1 << 19, 1 << 20, 1 << 21, 1 << 26];
    let lengths = (2..11_000).chain(starts.into_iter().flat_map(|start| start..start + 1500));
    let lengths = Vec::from_iter(lengths.filter(|&it| has_passes(it) || has_passes(it - 1)));
    let transforms = [Transform::Complex, Transform::Real, Transform::RealToReal(R2rKind::Dct3)];
    let (all, mut checked) = (T::ALL_SETS, 0);
    for widest in (0..all.len()).filter(|&it| it == 0 || all[it].lanes < all[it - 1].lanes) {
        let planner =
            &mut Planner::<T>::with_sets(down_to_one_lane(&all[widest..], |set| set.lanes));
        for (index, &length) in lengths.iter().enumerate() {
            let plain = Task { in_place: index % 3 == 0, ..Task::complex(length, Simd::Portable) };
            for task in [plain, Task { transform: transforms[1 + index % 2], ..plain }] {
                let mut recipes = vec![planner.line(task)];
                if index % 101 == 0 {
                    recipes.extend(planner.line_candidates(task));
                }
                for recipe in &recipes {
                    assert!(is_sound_throughout(recipe, task), "{length}: {recipe}");
                }
                checked += recipes.len();
            }
        }
    }
    checked
}

#[test]
fn every_recipe_has_the_shape_that_its_kernels_need() {
    assert!(check_lengths::<f32>().min(check_lengths::<f64>()) > 10_000);
}

#[test]
fn a_large_prime_factor_is_convolved_alone() {
    let planner = &mut Planner::<f64>::new(Simd::select().unwrap());
    for (length, prime) in
        [(352 * 2803, 2803), (4096 * 257, 257), (65536 * 131, 131), (1009 * 1013, 1013)]
    {
        let recipe = planner.line(Task::complex(length, Simd::Portable));
        assert!((prime - 1..4 * prime).contains(&recipe.convolution_length()), "{recipe}");
    }
}
