//! Measuring may choose any candidate, so each must agree with the estimate, which conformance checks.

use fft_core::{Descriptor, Problem, R2rKind};

use super::sweep::Sweep;
use super::view::Cursor;
use super::{choice, route};
use crate::compiled::Compiled;
use crate::recipe::{Planner, Recipe};
use crate::simd::Simd;

fn first_sweep<T>(token: &str) -> (Problem, Sweep, Planner<T>)
where
    T: Compiled,
{
    let (problem, simd) =
        (token.parse::<Descriptor>().unwrap().validate().unwrap(), Simd::select().unwrap());
    let sweep = route::route::<T>(&problem, simd).unwrap().0.remove(0);
    (problem, sweep, Planner::new(simd))
}

fn run<T: Compiled>(problem: &Problem, sweep: &Sweep, recipe: &Recipe<T>) -> Vec<f64> {
    let stage = choice::build(recipe, sweep).unwrap();
    let reals = problem.plane_bytes().as_flattened().iter().max().unwrap() / size_of::<T>();
    let noise = |index: usize| T::from_f64((index as f64).powi(2).sin());
    let is_planar = sweep.source.format.array_type().is_planar();
    let mut input: Vec<T> = (0..reals << usize::from(is_planar)).map(noise).collect();
    let mut output = input.clone();
    let mut scratch = vec![f64::NAN; stage.scratch_bytes() / 8];
    let target = output.as_mut_ptr().cast();
    let source = if sweep.task.in_place { target } else { input.as_mut_ptr().cast() };
    let [source, target] = [source, target].map(|re: *mut u8| Cursor {
        re,
        im: re.wrapping_add(if is_planar { reals } else { 1 } * size_of::<T>()),
    });
    // SAFETY: both arrays have the problem's size, and it has one sweep and no offset.
    unsafe { stage.run(source, target, scratch.as_mut_ptr().cast()) };
    output.into_iter().map(T::into_f64).collect()
}

/// The relative L2 error.
fn distance(result: &[f64], expected: &[f64]) -> f64 {
    let error: f64 = result.iter().zip(expected).map(|(a, b)| (a - b).powi(2)).sum();
    (error / expected.iter().map(|value| value * value).sum::<f64>()).sqrt()
}

/// Gives the number of candidates.
fn check_candidates<T: Compiled>(token: &str) -> usize {
    let (problem, sweep, planner) = &mut first_sweep::<T>(token);
    let expected = run(problem, sweep, &choice::estimated(sweep, planner));
    let candidates = choice::candidates(sweep, planner);
    // Large lines have hundreds, which differ in little.
    for candidate in candidates.iter().step_by(1 + problem.points() / 2048) {
        let error = distance(&run(problem, sweep, candidate), &expected);
        assert!(error < 16.0 * problem.precision().epsilon(), "{token}: {candidate}");
        let name = choice::name(candidate);
        assert_eq!(choice::name(&choice::named(&name.to_uppercase(), sweep, planner)), name);
    }
    candidates.len()
}

#[test]
fn every_candidate_is_right_and_is_found_by_its_name() {
    let fused = (67..=256).filter(|&length| crate::primes::is_smooth(length));
    let rough = [97, 101, 127, 191, 17 * 19 * 3, 127 * 6, 23 * 23 * 8, 131 * 6, 131 * 137];
    let lengths =
        (2..=66).chain(fused).chain(rough).chain([360, 1155, 2048, 2197, 3375, 70304, 65536]);
    let layouts = |length: usize| {
        let few = 1 + 1000 / length % 11;
        [
            format!("complex_forward_len_{length}_*_op_batch_{few}"),
            format!("complex_inverse_len_{length}_*_ip_batch_{few}_scale"),
            format!(
                "complex_inverse_len_{}_*_ip_batch_2_istride_1_CP_ostride_1_CP_scale",
                16 * (length % 64 + 1)
            ),
            format!("real_forward_len_{}_*_ip", 2 * length),
            format!("real_forward_len_{length}_*_op_batch_{}_scale", 3 * few),
            format!("real_inverse_len_{length}_*_op_batch_{}", 3 * few),
            format!(
                "real_to_real_len_{length}_*_ip_batch_{}_kinds_{}",
                3 * few,
                R2rKind::ALL[length % R2rKind::ALL.len()]
            ),
        ]
    };
    let columns = [(2, 3), (12, 9), (60, 70), (64, 8), (360, 37), (17, 9), (6 * 43, 20)].map(
        |(length, width)| {
            ["op", "ip"].map(|placement| {
                let layout = format!("istride_{width}_ostride_{width}_idist_1_odist_1");
                format!("complex_inverse_len_{length}_*_{placement}_batch_{width}_{layout}")
            })
        },
    );
    let mut checked = 0;
    for token in lengths.flat_map(layouts).chain(columns.into_iter().flatten()) {
        checked += check_candidates::<f32>(&token.replace('*', "single"));
        checked += check_candidates::<f64>(&token.replace('*', "double"));
    }
    assert!(checked > 2000, "only {checked} candidates");
}

#[test]
fn long_lines_in_place_agree_with_those_out_of_place() {
    // Rows that are whole blocks of the transposition, rows that are not, and factors without a butterfly.
    for length in [1 << 21, 1080 * 1080, 3 * 5 * 7 * 11 * 36 * 36, 1125 * 1125, 19 * 19 * 23 * 128]
    {
        let transform = |options: &str| {
            let (problem, sweep, planner) =
                &mut first_sweep::<f64>(&format!("complex_inverse_len_{length}_double_{options}"));
            let recipe = choice::estimated(sweep, planner);
            assert_eq!(recipe.to_string().contains("transposed"), options != "op", "{recipe}");
            run(problem, sweep, &recipe)
        };
        let in_place = transform("ip");
        assert!(distance(&in_place, &transform("op")) < 16.0 * f64::EPSILON, "{length}");
        assert!(in_place == transform("ip_threads_2"), "{length}");
    }
}

#[test]
fn the_first_release_s_name_for_the_four_step_algorithm_is_understood() {
    let (_, sweep, planner) = &mut first_sweep::<f64>("complex_forward_len_65536_double_op");
    let mut names =
        choice::candidates(sweep, planner).into_iter().map(|recipe| choice::name(&recipe));
    let name = names.find(|name| name.contains("four-step")).unwrap();
    assert_eq!(
        choice::name(&choice::named(&name.replace("four-step", "two sweeps"), sweep, planner)),
        name
    );
}
