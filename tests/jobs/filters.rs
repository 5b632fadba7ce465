//! Filters, beside direct sums.

use std::ops::Range;

use anyfft::{Complex, Descriptor, Element, Error, Filter, FilterBuilder, Mode, Norm, Response};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::{Number, assert_close, assert_invalid, complex, cpu, indices, noise, real_noise};

/// Adds each product at the sum of its two indices, modulo `periods`.
fn convolution(
    (x, shape): (&[Number], &[usize]),
    (kernel, taps): (&[Number], &[usize]),
    periods: &[usize],
) -> Vec<Number> {
    let (mut sums, taps) = (vec![Number::ZERO; periods.iter().product()], indices(taps));
    for (x, i) in x.iter().zip(indices(shape)) {
        for (tap, j) in kernel.iter().zip(&taps) {
            let along =
                |place, axis: usize| place * periods[axis] + (i[axis] + j[axis]) % periods[axis];
            sums[(0..periods.len()).fold(0, along)] += x * tap;
        }
    }
    sums
}

fn full(x: &[Number], kernel: &[Number]) -> Vec<Number> {
    convolution((x, &[x.len()]), (kernel, &[kernel.len()]), &[x.len() + kernel.len() - 1])
}

/// Its output, which starts as NaN so that an element that is left out shows.
fn run<E: Element + From<f64>>(filter: &Filter, input: &[E]) -> Vec<E> {
    let mut output = vec![E::from(f64::NAN); filter.output_len()];
    filter.execute(input, &mut output).unwrap();
    output
}

fn linear<'a, E: Element>(
    [shape, taps]: [&[usize]; 2],
    kernel: &'a [E],
    correlates: bool,
) -> FilterBuilder<'a> {
    let builder = Filter::linear::<E>(shape, kernel, taps);
    if correlates { builder.correlation() } else { builder }
}

fn check_linear<E: Element + From<f64> + Into<Number>>(
    [shape, taps]: [&[usize]; 2],
    noise: fn(usize, usize) -> Vec<E>,
) {
    let (x, kernel) = (noise(shape.iter().product(), 1), noise(taps.iter().product(), 2));
    let periods = Vec::from_iter(shape.iter().zip(taps).map(|(m, n)| m + n - 1));
    for correlates in [false, true] {
        let [wide_x, mut wide_kernel] =
            [&x, &kernel].map(|it| Vec::<Number>::from_iter(it.iter().map(|&it| it.into())));
        if correlates {
            wide_kernel = wide_kernel.iter().rev().map(Complex::conj).collect();
        }
        let all = convolution((&wide_x, shape), (&wide_kernel, taps), &periods);
        for mode in [Mode::Full, Mode::Same, Mode::Valid] {
            let is_kept = |index: &[usize]| {
                index.iter().zip(shape.iter().zip(taps)).all(|(at, (&m, &n))| match mode {
                    Mode::Same => ((n - 1) / 2..(n - 1) / 2 + m).contains(at),
                    Mode::Valid => (m.min(n) - 1..m.max(n)).contains(at),
                    _ => true,
                })
            };
            let kept = all.iter().zip(indices(&periods)).filter(|(_, index)| is_kept(index));
            let filter =
                linear([shape, taps], &kernel, correlates).mode(mode).plan(&cpu()).unwrap();
            let expected = Vec::from_iter(kept.map(|(&sum, _)| sum));
            assert_close(&run(&filter, &x), &expected, &filter.explain());
        }
    }
}

#[test]
fn a_linear_filter_is_the_sum_of_products_in_each_mode() {
    let cases: [[&[usize]; 2]; 10] = [
        [&[1], &[1]],
        [&[9], &[4]],
        [&[3], &[8]],
        [&[1], &[6]],
        [&[700], &[61]],
        [&[40], &[333]],
        [&[5, 7], &[2, 3]],
        [&[2, 1], &[4, 5]],
        [&[30, 45], &[4, 7]],
        [&[7, 6, 20], &[3, 1, 4]],
    ];
    for shapes in cases {
        check_linear(shapes, noise);
        check_linear(shapes, real_noise);
    }
}

#[test]
fn a_circular_filter_wraps_round_its_period() {
    let cases: [[&[usize]; 2]; 5] =
        [[&[7], &[7]], [&[257], &[5]], [&[512], &[40]], [&[6, 5], &[2, 5]], [&[16, 32], &[3, 4]]];
    for [shape, taps] in cases {
        let (x, kernel) = (noise(shape.iter().product(), 1), noise(taps.iter().product(), 2));
        let builder = Filter::circular::<Number>(shape, &kernel, taps);
        let found = run(&builder.plan(&cpu()).unwrap(), &x);
        assert_close(&found, &convolution((&x, shape), (&kernel, taps), shape), "convolution");

        // Correlation is the adjoint of convolution.
        let y = noise(x.len(), 3);
        let back = run(&builder.correlation().plan(&cpu()).unwrap(), &y);
        let dot = |a: &[Number], b: &[Number]| -> Number {
            a.iter().zip(b).map(|(a, b)| a * b.conj()).sum()
        };
        assert_close(&[dot(&x, &back)], &[dot(&found, &y)], "correlation");
    }
}

/// A period, its taps, and what the input and the output hold of it.
type Axis = (usize, usize, Range<usize>, Range<usize>);

fn axis(longest: usize) -> impl Strategy<Value = Axis> {
    (1..=longest).prop_flat_map(|period| {
        let range = (0..period, 0..period).prop_map(|(a, b)| a.min(b)..a.max(b) + 1);
        let range = prop_oneof![1 => Just(0..period), 3 => range];
        (Just(period), 1..=period.min(5), range.clone(), range)
    })
}

fn check_ranges<E: Element + From<f64> + Into<Number>>(
    axes: &[Axis],
    [correlates, is_in_place]: [bool; 2],
    noise: fn(usize, usize) -> Vec<E>,
) {
    let (periods, taps): (Vec<_>, Vec<_>) = axes.iter().map(|it| (it.0, it.1)).unzip();
    let (given, wanted): (Vec<_>, Vec<_>) = axes.iter().map(|it| (it.2.len(), it.3.len())).unzip();
    let (mut x, kernel) = (noise(given.iter().product(), 1), noise(taps.iter().product(), 2));
    let term = |at: &[usize], lag: &[usize], tap: Number| {
        let mut place = 0;
        for ((period, _, input, output), (at, lag)) in axes.iter().zip(at.iter().zip(lag)) {
            let index = (output.start + at + if correlates { *lag } else { period - lag }) % period;
            place = place * input.len() + input.contains(&index).then(|| index - input.start)?;
        }
        Some(x[place].into() * if correlates { tap.conj() } else { tap })
    };
    let lags = indices(&taps);
    let sum = |at: &Vec<usize>| {
        lags.iter().zip(&kernel).filter_map(|(lag, &tap)| term(at, lag, tap.into())).sum()
    };
    let expected = Vec::from_iter(indices(&wanted).iter().map(sum));

    let response = if correlates { Response::Correlation } else { Response::Convolution }(taps);
    let descriptor = Descriptor::filter::<E>(periods, response)
        .input_extents(axes.iter().map(|it| it.2.clone()))
        .output_extents(axes.iter().map(|it| it.3.clone()));
    let descriptor = if is_in_place { descriptor.in_place() } else { descriptor };
    let filter = Filter::new(&cpu(), &descriptor, &kernel).unwrap();
    if is_in_place {
        x.resize(filter.input_len(), f64::NAN.into());
        filter.execute_in_place(&mut x).unwrap();
    } else {
        x = run(&filter, &x);
    }
    assert_close(&x[..expected.len()], &expected, &filter.explain());
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(7),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn any_ranges_of_a_period_may_be_given_and_wanted(
        axes in prop_oneof![
            prop::collection::vec(axis(6000), 1),
            prop::collection::vec(axis(70), 2),
            prop::collection::vec(axis(12), 3),
        ],
        options in any::<[bool; 2]>(),
    ) {
        check_ranges(&axes, options, noise);
        check_ranges(&axes, options, real_noise);
    }
}

#[test]
fn a_given_spectrum_filters_as_the_kernel_that_has_it() {
    for length in [9, 1024] {
        let (x, kernel) = (real_noise(length, 1), real_noise(5, 2));
        let mut spectrum = vec![Number::ZERO; length / 2 + 1];
        let forward = Descriptor::real_forward::<f64>([length]).input_range(0..5);
        forward.plan(&cpu()).unwrap().execute(&kernel, &mut spectrum).unwrap();
        let mut filter = Filter::from_spectrum::<f64>([length], &spectrum).plan(&cpu()).unwrap();
        let expected = convolution((&complex(&x), &[length]), (&complex(&kernel), &[5]), &[length]);
        assert_close(&run(&filter, &x), &expected, "a complex spectrum");
        filter.set_kernel(&vec![1.0; spectrum.len()]).unwrap();
        assert_close(&run(&filter, &x), &complex(&x), "ones");
    }
}

#[test]
fn a_new_kernel_replaces_that_of_one_filter_only() {
    for length in [20, 900] {
        let (x, old, new) = (noise(length, 1), noise(6, 2), real_noise(6, 3));
        let builder = Filter::linear::<Number>([length], &old, [6]);
        let [mut changed, other] = [(); 2].map(|()| builder.plan(&cpu()).unwrap());
        changed.set_kernel(&cpu().upload(&new).unwrap()).unwrap();
        assert_invalid(changed.set_kernel(&old[..5]), "kernel length `5`: must be 6");
        assert_close(&run(&changed, &x), &full(&x, &complex(&new)), "the new kernel");
        assert_close(&run(&other, &x), &full(&x, &old), "the old kernel");
    }
}

#[test]
fn members_of_a_batch_share_a_kernel_or_have_their_own() {
    for length in [10, 600] {
        let (x, kernels) = (noise(3 * length, 1), noise(12, 2));
        let shared = Filter::linear::<Number>([length], &kernels[..4], [4]).batch(3);
        let own = Filter::linear::<Number>([length], &kernels, [4]).kernel_for_each().batch(3);
        for (builder, step) in [(shared, 0), (own, 4)] {
            let members = x.chunks(length).enumerate();
            let sums = members.flat_map(|(member, x)| full(x, &kernels[member * step..][..4]));
            let expected = Vec::from_iter(sums.map(|sum| sum * -0.5));
            let filter = builder.clone().scale(-0.5).plan(&cpu()).unwrap();
            assert_close(&run(&filter, &x), &expected, &filter.explain());
        }
    }
    let nobody = Filter::linear::<f64>([5], &[1.0], [1]).batch(0).plan(&cpu()).unwrap();
    assert_eq!(run::<f64>(&nobody, &[]), []);
}

#[test]
fn a_long_signal_with_a_short_kernel_goes_in_blocks_even_in_place() {
    let (x, kernel) = (real_noise(100_003, 1), real_noise(9, 2));
    let expected = full(&complex(&x), &complex(&kernel));
    let builder = Filter::linear::<f64>([x.len()], &kernel, [9]);
    let filter = builder.plan(&cpu()).unwrap();
    assert!(filter.workspace_bytes() < size_of_val(&x[..]) / 4, "{}", filter.explain());
    assert_close(&run(&filter, &x), &expected, "out of place");

    for (mode, start, len) in [(Mode::Full, 0, expected.len()), (Mode::Same, 4, x.len())] {
        let filter = builder.clone().mode(mode).in_place().plan(&cpu()).unwrap();
        let mut data = x.clone();
        data.resize(filter.input_len(), f64::NAN);
        filter.execute_in_place(&mut data).unwrap();
        assert_close(&data, &expected[start..start + len], "in place");
    }
}

#[test]
fn any_layout_and_a_window_suit_a_filter() {
    for length in [12, 500] {
        let (x, kernel, weights) = (noise(length, 1), noise(3, 2), real_noise(length, 3));
        let descriptor = Filter::linear::<Number>([length], &kernel, [3]).descriptor().unwrap();
        let descriptor = descriptor.input_strides([-1]).output_strides([2]).window(&weights[..]);
        let filter = Filter::new(&cpu(), &descriptor, &kernel).unwrap();
        let mut output = vec![Number::I; 2 * (length + 2)];
        filter.execute(&x, &mut output).unwrap();
        let weighted = Vec::from_iter(x.iter().rev().zip(&weights).map(|(x, weight)| x * weight));
        let expected = full(&weighted, &kernel).into_iter().flat_map(|sum| [sum, Number::I]);
        assert_close(&output, &Vec::from_iter(expected), &filter.explain());
    }
}

#[test]
fn several_threads_give_the_bits_of_one() {
    let kernel = real_noise(35, 2);
    let builders = [
        Filter::linear::<f64>([300_000], &kernel, [35]),
        Filter::linear::<f64>([400, 500], &kernel, [5, 7]),
        Filter::circular::<f64>([1 << 18], &kernel, [35]),
        Filter::circular::<f64>([512, 512], &kernel, [5, 7]),
        Filter::circular::<f64>([101], &kernel, [35]).batch(2000),
    ];
    let x = real_noise(300_000, 1);
    for builder in builders {
        let [one, others @ ..] = [1, 2, 3].map(|threads| {
            let filter = builder.clone().threads(threads).plan(&cpu()).unwrap();
            let output = run(&filter, &x);
            assert!(output.iter().all(|it| it.is_finite()), "{filter}");
            Vec::from_iter(output.into_iter().map(f64::to_bits))
        });
        assert!(others.iter().all(|bits| *bits == one), "{builder:?}");
    }
}

#[test]
fn a_filter_cannot_be_planned_without_a_kernel_nor_a_transform_with_one() {
    let filter = Descriptor::filter::<f32>([8], Response::Convolution(vec![3]));
    assert_invalid(filter.plan(&cpu()), "needs a kernel: plan it with `Filter::new`");
    assert_invalid(Filter::new(&cpu(), &filter, &[0.0_f32; 0]), "kernel length `0`: must be 3");
    let transform = Descriptor::real_forward::<f32>([8]);
    assert_invalid(Filter::new(&cpu(), &transform, &[1.0_f32]), "must be that of a filter");
    let with_taps = transform.with_response(Response::Convolution(vec![3]));
    assert_invalid(with_taps.plan(&cpu()), "only a filter has a kernel");
}

#[test]
fn bad_kernels_shapes_and_modes_are_named() {
    let kernel = [1.0_f32; 6];
    let refused = |builder: FilterBuilder<'_>, expected: &str| {
        assert_invalid(builder.plan(&cpu()), expected);
    };
    refused(Filter::linear::<f32>([8, 8], &kernel, [6]), "must have the same rank");
    refused(Filter::linear::<f32>([0], &kernel, [6]), "must not be empty");
    refused(Filter::linear::<f32>([8], &kernel, [0]), "must not be empty");
    refused(Filter::linear::<f32>([8], &kernel, [5]), "kernel length `6`: must be 5");
    refused(Filter::linear::<f32>([usize::MAX], &kernel, [6]), "overflows");
    refused(Filter::linear::<f32>([1, 8], &kernel, [2, 3]).mode(Mode::Valid), "must cover");
    refused(Filter::circular::<f32>([5], &kernel, [6]), "fit the periods [5]");
    refused(Filter::circular::<f32>([0; 0], &kernel, [0; 0]), "at least one axis");
    refused(Filter::circular::<f32>([8], &kernel, [6]).mode(Mode::Same), "only a linear filter");
    refused(Filter::from_spectrum::<f32>([6], &kernel), "kernel length `6`: must be 4");
    refused(Filter::from_spectrum::<f32>([10], &kernel).correlation(), "conjugate the spectrum");

    let descriptor = Descriptor::filter::<f32>([8], Response::Correlation(vec![6]));
    assert_invalid(Filter::new(&cpu(), &descriptor, &[1.0_f64; 6]), "kernel precision");
    assert_invalid(Filter::new(&cpu(), &descriptor, &kernel.map(Complex::from)), "must be real");
    for (descriptor, expected) in [
        (descriptor.clone().norm(Norm::Ortho), "a filter takes only a scale"),
        (descriptor.clone().output_frequencies([4]), "take ranges, not frequencies"),
        (descriptor.batch(3).kernel_batch([2]), "does not broadcast to the batch [3]"),
    ] {
        assert_invalid(Filter::new(&cpu(), &descriptor, &kernel), expected);
    }
}

#[test]
fn a_vast_period_is_refused_only_if_it_must_be_transformed() {
    let vast = Descriptor::filter::<f64>([1 << 56], Response::Convolution(vec![2]));
    let outcome = Filter::new(&cpu(), &vast, &[1.0, 2.0]);
    assert!(matches!(outcome, Err(Error::OutOfMemory { .. })), "{outcome:?}");
    let part = Filter::new(&cpu(), &vast.input_range(0..2).output_range(0..3), &[1.0, 2.0]);
    assert_close(&run(&part.unwrap(), &[3.0, 4.0]), &complex(&[3.0, 10.0, 8.0]), "a part");
}
