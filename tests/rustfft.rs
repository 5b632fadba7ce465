//! The adapter, beside rustfft itself.
#![cfg(all(feature = "cpu", feature = "rustfft"))]

use std::sync::Arc;

use anyfft::rustfft::{Fft, FftDirection, FftNum, FftPlanner};
use anyfft::{ArrayType, Complex, Descriptor, Device, Error, Norm};

/// As a library that knows no more of `T` would call it.
fn ours<T: FftNum>(len: usize, direction: FftDirection) -> Arc<dyn Fft<T>> {
    FftPlanner::new().plan_fft(len, direction)
}

fn every_form(fft: &dyn Fft<f64>, input: &[Complex<f64>]) -> [Vec<Complex<f64>>; 3] {
    let [mut a, mut b, mut c] = [(); 3].map(|()| input.to_vec());
    let scratch = |len| vec![Complex::ZERO; len];
    fft.process(&mut a);
    fft.process_outofplace_with_scratch(
        &mut input.to_vec(),
        &mut b,
        &mut scratch(fft.get_outofplace_scratch_len()),
    );
    fft.process_immutable_with_scratch(
        input,
        &mut c,
        &mut scratch(fft.get_immutable_scratch_len()),
    );
    [a, b, c]
}

#[test]
fn any_number_of_lines_comes_out_as_from_rustfft() {
    for direction in [FftDirection::Forward, FftDirection::Inverse] {
        for len in [0, 1, 2, 7, 64, 65, 1009] {
            let (fft, theirs) =
                (ours(len, direction), rustfft::FftPlanner::new().plan_fft(len, direction));
            assert_eq!((fft.len(), fft.fft_direction()), (len, direction));
            for lines in [0, 1, 3, 8, 21, 1100 / len.max(1)] {
                let input =
                    Vec::from_iter((0..len * lines).map(|it| Complex::cis((it * it) as f64)));
                let [found, expected] =
                    [&fft, &theirs].map(|it| every_form(&**it, &input).concat());
                assert!(
                    found.iter().zip(expected).all(|(a, b)| (a - b).norm() < 1e-11),
                    "{len} {lines}"
                );
            }
        }
    }
}

#[test]
#[should_panic = "invalid buffer length `9`: must be a multiple of the transform's length, 4"]
fn a_partial_line_panics_as_the_trait_says() {
    ours::<f32>(4, FftDirection::Forward).process(&mut [Complex::ZERO; 9]);
}

#[test]
#[should_panic = "invalid output length `8`: must be the input's, 4"]
fn unequal_buffers_panic_as_the_trait_says() {
    let fft = ours::<f32>(4, FftDirection::Forward);
    fft.process_immutable_with_scratch(&[Complex::ZERO; 4], &mut [Complex::ZERO; 8], &mut []);
}

#[test]
fn a_plan_keeps_its_scale_in_every_form() {
    let line = Descriptor::complex_inverse::<f64>([4]).norm(Norm::Backward);
    for descriptor in [line.clone(), line.in_place()] {
        let fft = descriptor.plan(&Device::cpu().unwrap()).unwrap().to_rustfft().unwrap();
        let impulses = [1.0, 0.0, 0.0, 0.0].map(Complex::from).repeat(130);
        assert!(every_form(&*fft, &[Complex::ONE; 520]).iter().all(|it| *it == impulses));
    }
}

#[test]
fn what_the_trait_cannot_stand_for_is_refused() {
    let line = Descriptor::complex_forward::<f32>([4]);
    for descriptor in [
        Descriptor::complex_forward::<f64>([4]),
        Descriptor::complex_forward::<f32>([4, 4]),
        Descriptor::real_forward::<f32>([4]),
        line.clone().batch(2),
        line.clone().output_strides([2]),
        line.clone().input_offset(1),
        line.clone().input_type(ArrayType::ComplexPlanar),
        line.disposable_input(),
    ] {
        let plan = descriptor.plan(&Device::cpu().unwrap()).unwrap();
        assert!(
            matches!(plan.to_rustfft::<f32>(), Err(Error::Invalid { field: "plan", .. })),
            "{plan}"
        );
    }
    let integers = FftPlanner::<i32>::new().try_plan_fft(4, FftDirection::Forward);
    assert!(matches!(integers, Err(Error::Unsupported { .. })));
}

#[test]
fn a_planner_plans_each_transform_once() {
    let mut planner = FftPlanner::<f32>::new();
    let [first, inverse] = [planner.plan_fft_forward(8), planner.plan_fft_inverse(8)];
    assert!(Arc::ptr_eq(&first, &planner.plan_fft_forward(8)));
    assert_eq!(inverse.fft_direction(), FftDirection::Inverse);
}
