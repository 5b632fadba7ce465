//! Padding, cropping and windows give what a whole transform of the padded and weighted input does.

use anyfft::{Complex, Descriptor, Extent, Norm, Window};

use crate::{Number, assert_close, assert_invalid, complex, cpu, indices, noise, real_noise};

fn transform(descriptor: &Descriptor, input: &[Number]) -> Vec<Number> {
    let plan = descriptor.plan(&cpu()).unwrap();
    let mut output = vec![Complex::from(f64::NAN); plan.output_len()];
    plan.execute(input, &mut output).unwrap();
    output
}

#[test]
fn ranges_pad_the_windowed_input_and_crop_the_output() {
    // The second is large enough to be pruned.
    for (shape, input, output) in
        [([6, 10], [1..4, 0..7], [0..6, 3..9]), ([40, 48], [0..20, 5..30], [7..33, 0..11])]
    {
        let whole = Descriptor::complex_forward::<f64>(shape).norm(Norm::Ortho);
        let places = |[rows, columns]: &[std::ops::Range<usize>; 2]| {
            let held = indices(&[rows.len(), columns.len()]).into_iter();
            Vec::from_iter(held.map(|at| (rows.start + at[0]) * shape[1] + columns.start + at[1]))
        };
        let x = noise(input[0].len() * input[1].len(), 1);
        let weights = Window::Hamming.weights(&[input[0].len(), input[1].len()]).unwrap();
        let mut padded = vec![Number::ZERO; shape[0] * shape[1]];
        for (index, place) in places(&input).into_iter().enumerate() {
            padded[place] = x[index] * weights[index];
        }
        let all = transform(&whole, &padded);
        let expected = Vec::from_iter(places(&output).into_iter().map(|place| all[place]));

        let part = whole.input_extents(input).output_extents(output).window(Window::Hamming);
        assert_close(&transform(&part, &x), &expected, "out of place");
        let (plan, mut data) = (part.in_place().plan(&cpu()).unwrap(), x);
        data.resize(plan.input_len(), Number::ZERO);
        plan.execute_in_place(&mut data).unwrap();
        assert_close(&data[..expected.len()], &expected, "in place");
    }
}

#[test]
fn the_nyquist_bin_of_the_lowest_frequencies_is_zero_on_both_sides() {
    let (whole, x, zero) = (Descriptor::complex_forward::<f64>([8]), noise(8, 1), Number::ZERO);
    let all = transform(&whole, &x);
    let lowest = |count: usize| transform(&whole.clone().output_frequencies([count]), &x);
    assert_close(&lowest(3), &[all[0], all[1], all[7]], "odd");
    assert_close(&lowest(4), &[all[0], all[1], zero, all[7]], "even");
    assert_close(&lowest(8), &all, "all");

    let padded = [x[0], x[1], zero, zero, zero, zero, zero, x[3]];
    let given = [x[0], x[1], f64::NAN.into(), x[3]];
    let found = transform(&whole.inverse().input_frequencies([4]), &given);
    assert_close(&found, &transform(&whole.inverse(), &padded), "input");
}

#[test]
fn a_real_transform_takes_a_window_of_given_weights_for_each_member() {
    let (x, weights) = (real_noise(10, 1), real_noise(5, 2));
    let frames = Descriptor::real_forward::<f64>([8]).input_range(0..5).window(&weights[..]);
    let mut bins = [Number::ZERO; 10];
    frames.batch(2).plan(&cpu()).unwrap().execute(&x, &mut bins).unwrap();
    for (frame, bins) in x.chunks(5).zip(bins.chunks(5)) {
        let mut padded = Vec::from_iter(frame.iter().zip(&weights).map(|(x, weight)| x * weight));
        padded.resize(8, 0.0);
        let all = transform(&Descriptor::complex_forward::<f64>([8]), &complex(&padded));
        assert_close(bins, &all[..5], "a frame");
    }
}

#[test]
fn bad_extents_are_named() {
    let refused = |descriptor: Descriptor, expected: &str| {
        assert_invalid(descriptor.plan(&cpu()), expected);
    };
    let real = || Descriptor::real_forward::<f32>([6, 8]);
    refused(real().input_extents([0..7, 0..8]), "passes the end of axis 0, which has 6 elements");
    refused(real().output_extents([0..6, 0..6]), "passes the end of axis 1, which has 5 elements");
    refused(real().input_extents([0..6, 1..usize::MAX]), "passes the end of axis 1");
    refused(real().input_extents([0..6, 3..3]), "along axis 1 must not be empty");
    refused(real().input_range(0..6), "one entry for each of the 2 axes");
    refused(real().output_extents([Extent::Whole]), "output extents");
    refused(real().input_frequencies([4, 4]), "take ranges, not frequencies");
    for count in [0, 9, usize::MAX] {
        refused(real().output_frequencies([6, count]), "axis 1 has from 1 to 8 frequencies");
    }
    let plan = real().input_extents([0..2, 0..3]).plan(&cpu()).unwrap();
    let outcome = plan.execute(&[0.0_f32; 5], &mut [Complex::<f32>::ZERO; 30]);
    assert_invalid(outcome, "input length `5`: the layout needs at least 6 elements");
}

#[test]
fn bad_windows_are_named() {
    let windows = [
        (Window::from(&[1.0; 8][..]), "window length `8`: must be 5"),
        (Window::Gaussian(0.0), "positive standard deviation"),
        (Window::Gaussian(f64::NAN), "positive standard deviation"),
        (Window::Kaiser(701.0), "at most 700"),
        (Window::Kaiser(f64::NAN), "at most 700"),
        (Window::Tukey(1.5), "a share from 0 to 1"),
    ];
    for (window, expected) in windows {
        assert_invalid(window.weights(&[5]), expected);
        let descriptor = Descriptor::real_forward::<f32>([8]).input_range(0..5).window(window);
        assert_invalid(descriptor.plan(&cpu()), expected);
    }
}
