//! Measuring may choose any candidate, so each must agree with the estimate, which conformance checks.

use fft_core::Descriptor;

use super::*;

fn run<T: Float>(problem: &Problem, leg: &Leg, method: &Method<T>, team: Team) -> Vec<f64> {
    let stage = method.build(leg, team).unwrap();
    let reals = problem.plane_bytes().as_flattened().iter().max().unwrap() / size_of::<T>();
    let noise = |index: usize| T::from_f64((index as f64).powi(2).sin());
    let mut input: Vec<T> = (0..reals).map(noise).collect();
    let mut output = input.clone();
    let mut scratch = vec![Complex::from(T::nan()); stage.scratch_len()];
    let target = output.as_mut_ptr().cast();
    let source = if leg.in_place { target } else { input.as_mut_ptr().cast() };
    let [source, target] = [source, target].map(Cursor::interleaved::<T>);
    // SAFETY: both arrays have the problem's size, and it has one leg and no offset.
    unsafe { stage.run(source, target, scratch.as_mut_ptr()) };
    output.into_iter().map(T::into_f64).collect()
}

/// The relative L2 error.
fn distance(result: &[f64], expected: &[f64]) -> f64 {
    let error: f64 = result.iter().zip(expected).map(|(a, b)| (a - b).powi(2)).sum();
    (error / expected.iter().map(|value| value * value).sum::<f64>()).sqrt()
}

/// Gives the number of candidates.
fn check_candidates<T: Float>(token: &str, simd: Simd) -> usize {
    let problem = token.parse::<Descriptor>().unwrap().validate().unwrap();
    let (heuristic, leg) =
        (&mut Heuristic::<T>::new(simd), &route::route::<T>(&problem).unwrap().0[0]);
    let expected = run(&problem, leg, &Method::estimated(leg, heuristic, Team::SOLO), Team::SOLO);
    let candidates = Method::candidates(leg, heuristic, Team::SOLO);
    // Large lines have hundreds, which differ in little.
    for candidate in candidates.iter().step_by(1 + problem.points() / 4096) {
        let error = distance(&run(&problem, leg, candidate, Team::SOLO), &expected);
        assert!(error < 16.0 * T::epsilon().into_f64(), "{token}: {candidate}");
        let name = candidate.to_string();
        assert_eq!(
            Method::named(&name.to_uppercase(), leg, heuristic, Team::SOLO).to_string(),
            name
        );
    }
    candidates.len()
}

#[test]
fn every_candidate_is_right_and_is_found_by_its_name() {
    let fused = (67..=256).filter(|&length| crate::primes::is_smooth(length));
    let rough = [97, 101, 127, 191, 17 * 19 * 3, 127 * 6, 23 * 23 * 8];
    let lengths =
        (2..=66).chain(fused).chain(rough).chain([360, 1155, 2048, 2197, 3375, 70304, 65536]);
    let layouts = |length: usize| {
        let few = 1 + 1000 / length % 11;
        [
            format!("complex_forward_len_{length}_*_op_batch_{few}"),
            format!("complex_inverse_len_{length}_*_ip_batch_{few}_scale"),
            format!("real_forward_len_{}_*_ip", 2 * length),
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
        let simd = Simd::select().unwrap();
        checked += check_candidates::<f32>(&token.replace('*', "single"), simd);
        checked += check_candidates::<f64>(&token.replace('*', "double"), simd);
    }
    assert!(checked > 2000, "only {checked} candidates");
}

#[test]
fn tiled_sweeps_agree_with_those_out_of_place() {
    // An even and an odd count of tiles, and a length that is not a square.
    for length in [1 << 21, 1080 * 1080, 3 * 5 * 7 * 11 * 36 * 36, 1125 * 1125] {
        let transform = |placement: &str, team: Team| {
            let token = format!("complex_inverse_len_{length}_double_{placement}");
            let problem = token.parse::<Descriptor>().unwrap().validate().unwrap();
            let leg = &route::route::<f64>(&problem).unwrap().0[0];
            let method =
                Method::<f64>::estimated(leg, &mut Heuristic::new(Simd::select().unwrap()), team);
            assert_eq!(method.to_string().contains("in tiles"), placement == "ip", "{method}");
            run(&problem, leg, &method, team)
        };
        let tiled = transform("ip", Team::SOLO);
        assert!(distance(&tiled, &transform("op", Team::SOLO)) < 16.0 * f64::EPSILON, "{length}");
        assert!(tiled == transform("ip", Team::new(2)), "{length}");
    }
}
