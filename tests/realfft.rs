//! The adapter, beside realfft itself.
#![cfg(all(feature = "cpu", feature = "realfft"))]

#[path = "common/counting.rs"]
mod counting;

use std::sync::Arc;

use anyfft::realfft::{ComplexToReal, FftNum, RealFftPlanner, RealToComplex};
use anyfft::{Complex, Error};

type Pair<T> = (Arc<dyn RealToComplex<T>>, Arc<dyn ComplexToReal<T>>);

const LENGTHS: [usize; 13] =
    [0, 1, 2, 3, 8, 147, 294, 1009, 1024, 2 * 4099, 3 * 4099, 48_000, 1 << 16];

/// As a library that knows no more of `T` would call it.
fn ours<T: FftNum>(len: usize) -> Pair<T> {
    let mut planner = RealFftPlanner::new();
    (planner.plan_fft_forward(len), planner.plan_fft_inverse(len))
}

fn theirs<T: FftNum>(len: usize) -> Pair<T> {
    let mut planner = realfft::RealFftPlanner::new();
    (planner.plan_fft_forward(len), planner.plan_fft_inverse(len))
}

fn noise(len: usize) -> Vec<f64> {
    (0..len).map(|it| ((it * it) as f64).sin()).collect()
}

#[track_caller]
fn assert_close(found: &[f64], expected: &[f64]) {
    assert_eq!(found.len(), expected.len());
    assert!(found.iter().zip(expected).all(|(a, b)| (a - b).abs() < 1e-9), "{}", found.len());
}

#[test]
fn spectra_are_realffts_and_lead_back() {
    for len in LENGTHS {
        let [(found, back), (expected, _)] = [ours(len), theirs(len)].map(|(forward, inverse)| {
            assert_eq!([forward.len(), inverse.len(), forward.make_input_vec().len()], [len; 3]);
            let (mut bins, mut back) = (forward.make_output_vec(), inverse.make_output_vec());
            forward
                .process_with_scratch(&mut noise(len), &mut bins, &mut forward.make_scratch_vec())
                .unwrap();
            // It would refuse a zero bin or a Nyquist bin that was not exactly real.
            inverse.process(&mut bins.clone(), &mut back).unwrap();
            (bins, back)
        });
        assert_close(anyfft::as_real(&found), anyfft::as_real(&expected));
        assert_close(&Vec::from_iter(back.iter().map(|it| it / len as f64)), &noise(len));
    }
}

#[test]
fn ends_that_are_not_real_are_ignored_and_reported_as_by_realfft() {
    for len in LENGTHS {
        for [first, last] in [[1.0, 0.0], [0.0, -1.0], [f64::NAN, 1.0], [-0.0, 0.0]] {
            let [found, expected] = [ours(len), theirs(len)].map(|(_, inverse)| {
                let mut bins = anyfft::as_complex(&noise(2 * inverse.complex_len())).to_vec();
                bins[len / 2].im = last;
                bins[0].im = first;
                let mut output = inverse.make_output_vec();
                (format!("{:?}", inverse.process(&mut bins, &mut output)), output)
            });
            assert_eq!(found.0, expected.0, "{len}");
            assert_close(&found.1, &expected.1);
        }
    }
}

#[test]
fn wrong_lengths_give_realffts_errors() {
    for (reals, bins) in [(9, 6), (10, 5), (11, 7), (0, 0)] {
        let [found, expected] = [ours::<f32>(10), theirs(10)].map(|(forward, inverse)| {
            let (mut reals, mut bins) = (vec![0.0; reals], vec![Complex::ZERO; bins]);
            [forward.process(&mut reals, &mut bins), inverse.process(&mut bins, &mut reals)]
                .map(|outcome| outcome.unwrap_err().to_string())
        });
        assert_eq!(found, expected);
    }
    let (forward, _) = ours::<f32>(4099);
    let (mut input, mut output) = (forward.make_input_vec(), forward.make_output_vec());
    let error = forward.process_with_scratch(&mut input, &mut output, &mut []).unwrap_err();
    assert!(
        matches!(error, realfft::FftError::ScratchBuffer(least, 0) if least == forward.get_scratch_len())
    );
}

#[test]
fn not_even_the_first_call_allocates() {
    for len in LENGTHS {
        let (forward, inverse) = ours::<f32>(len);
        let (mut reals, mut bins) = (inverse.make_output_vec(), inverse.make_input_vec());
        // As with realfft, one serves both.
        let mut scratch = forward.make_scratch_vec();
        assert_eq!(scratch.len(), inverse.get_scratch_len());
        let allocations = counting::allocations_in(|| {
            forward.process(&mut reals, &mut bins).unwrap();
            inverse.process(&mut bins, &mut reals).unwrap();
            forward.process_with_scratch(&mut reals, &mut bins, &mut scratch).unwrap();
            inverse.process_with_scratch(&mut bins, &mut reals, &mut scratch).unwrap();
        });
        assert_eq!(allocations, 0, "{len}");
    }
}

#[test]
fn a_planner_plans_each_transform_once_or_says_why_not() {
    let mut planner = RealFftPlanner::<f32>::new();
    assert!(Arc::ptr_eq(&planner.plan_fft_forward(8), &planner.plan_fft_forward(8)));
    assert!(Arc::ptr_eq(&planner.plan_fft_inverse(8), &planner.plan_fft_inverse(8)));
    assert!(matches!(planner.try_plan_fft_inverse(usize::MAX), Err(Error::Invalid { .. })));
    let integers = RealFftPlanner::<i32>::new().try_plan_fft_forward(4);
    assert!(matches!(integers, Err(Error::Unsupported { .. })));
}
