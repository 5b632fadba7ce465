//! The array functions, beside their definitions. `cargo xtask accept numpy` sets them beside NumPy.
#![cfg(all(feature = "cpu", feature = "ndarray"))]

#[path = "../common/invalid.rs"]
mod invalid;
mod plans;
mod refusals;
mod short_time;
mod transforms;

use anyfft::array::*;
use anyfft::{Complex, f16};
use ndarray::{Array, Array1, Array2, ArrayD, ArrayRef, Dimension, IxDyn, arr0, array, s};

fn noise(shape: &[usize], seed: usize) -> ArrayD<Complex<f64>> {
    let value = |index: usize| Complex::cis(((index + seed) as f64).powi(2)) * (index as f64).cos();
    let values = (0..shape.iter().product()).map(value).collect();
    Array::from_shape_vec(IxDyn(shape), values).unwrap()
}

#[track_caller]
fn assert_close<A, B, D>(found: &ArrayRef<A, D>, expected: &ArrayRef<B, D>)
where
    A: Scalar<Real = f64>,
    B: Scalar<Real = f64>,
    D: Dimension,
{
    assert_eq!(found.shape(), expected.shape());
    for (a, b) in found.iter().zip(expected).map(|(a, b)| (a.into_complex(), b.into_complex())) {
        assert!((a - b).norm() < 1e-11, "{a} is not {b}");
    }
}

#[test]
fn a_convolution_is_the_sum_of_products_in_each_mode() {
    for ([m0, m1], [n0, n1]) in
        [([7, 9], [3, 4]), ([2, 3], [6, 11]), ([5, 1], [1, 4]), ([1, 1], [1, 1])]
    {
        let (a, b) = (noise(&[m0, m1], 1), noise(&[n0, n1], 2));
        let mut full = Array2::<Complex<f64>>::zeros((m0 + n0 - 1, m1 + n1 - 1));
        let mut of_real_parts = Array2::<f64>::zeros(full.dim());
        for (i, x) in a.indexed_iter() {
            for (j, y) in b.indexed_iter() {
                full[[i[0] + j[0], i[1] + j[1]]] += x * y;
                of_real_parts[[i[0] + j[0], i[1] + j[1]]] += x.re * y.re;
            }
        }
        let parts = [
            (Mode::Full, s![0.., 0..]),
            (Mode::Same, s![(n0 - 1) / 2..(n0 - 1) / 2 + m0, (n1 - 1) / 2..(n1 - 1) / 2 + m1]),
            (Mode::Valid, s![m0.min(n0) - 1..m0.max(n0), m1.min(n1) - 1..m1.max(n1)]),
        ];
        for (mode, part) in parts {
            let complex = fftconvolve(&a, &b).mode(mode).run().unwrap();
            assert_eq!(fftconvolve(&a, &b).mode(mode).output_shape(), Ok(complex.raw_dim()));
            assert_close(&complex, &full.slice(part).into_dyn());
            let real = fftconvolve(&a.mapv(|it| it.re), &b.mapv(|it| it.re)).mode(mode).run();
            assert_close(&real.unwrap(), &of_real_parts.slice(part).into_dyn());
        }
    }
}

#[test]
fn a_correlation_is_the_convolution_with_the_second_reversed_and_conjugated() {
    for (first, second) in [([7, 9], [3, 4]), ([2, 3], [6, 11]), ([5, 4], [1, 4])] {
        let (a, b) = (noise(&first, 1), noise(&second, 2));
        let turned = b.slice(s![..;-1, ..;-1]).mapv(|it| it.conj()).into_dyn();
        for mode in [Mode::Full, Mode::Same, Mode::Valid] {
            let expected = fftconvolve(&a, &turned).mode(mode).run().unwrap();
            assert_close(&correlate(&a, &b).mode(mode).run().unwrap(), &expected);
        }
    }
    let (signals, kernels) = (array![[1.0, 2.0], [3.0, 4.0]], array![[1.0, 10.0], [0.0, 1.0]]);
    let lags = correlate(&signals, &kernels).axis(1).run().unwrap();
    assert_close(&lags, &array![[10.0, 21.0, 2.0], [3.0, 4.0, 0.0]]);
}

#[test]
fn shifts_sort_the_frequencies_and_undo_each_other() {
    for length in 1..12 {
        let frequencies = fftfreq(length, 0.5).unwrap();
        let shifted = fftshift(&frequencies).run().unwrap();
        assert!(shifted.iter().is_sorted() && shifted[length / 2] == 0.0);
        assert_eq!(ifftshift(&shifted).run().unwrap(), frequencies);
        assert_eq!(rfftfreq(length, 0.5), Ok(frequencies.slice(s![..=length / 2]).abs()));
    }
    assert_eq!(fftshift(&array![0, 1, 2]).axes([0, -1]).run().unwrap(), array![1, 2, 0]);
    let words = array![["a", "b", "c"], ["d", "e", "f"]].mapv(String::from);
    assert_eq!(fftshift(&words.t()).run().unwrap(), array![["f", "c"], ["d", "a"], ["e", "b"]]);
}

#[test]
fn a_fast_length_is_the_nearest_smooth_one() {
    let is_smooth = |length: &usize, limit: usize| {
        let without =
            |rest, prime| (0..14).fold(rest, |n, _| if n % prime == 0 { n / prime } else { n });
        (2..=limit).fold(*length, without) == 1
    };
    for target in 1..3000 {
        assert_eq!(next_fast_len(target).ok(), (target..).find(|it| is_smooth(it, 11)));
        assert_eq!(next_fast_real_len(target).ok(), (target..).find(|it| is_smooth(it, 5)));
        assert_eq!(Some(prev_fast_len(target)), (1..=target).rfind(|it| is_smooth(it, 11)));
        assert_eq!(Some(prev_fast_real_len(target)), (1..=target).rfind(|it| is_smooth(it, 5)));
    }
    for previous in [prev_fast_len, prev_fast_real_len] {
        assert_eq!(previous(0), 0);
        let greatest = previous(usize::MAX);
        assert!(greatest > usize::MAX / 2 && previous(greatest) == greatest);
    }
    assert!(next_fast_len(prev_fast_len(usize::MAX) + 1).is_err());
    assert!(next_fast_real_len(prev_fast_real_len(usize::MAX) + 1).is_err());
    assert_eq!(next_fast_len(0), Ok(0));
    assert_eq!(next_fast_len(1 << (usize::BITS - 1)), Ok(1 << (usize::BITS - 1)));
}

#[test]
fn a_shuffle_of_any_view_moves_each_element_as_defined() {
    let base =
        Array2::from_shape_fn((5, 24), |(row, column)| f16::from_f32((24 * row + column) as f32));
    for x in [base.slice(s![.., ..12]), base.slice(s![..;-2, ..;-2])] {
        for group in [1, 2, 3, 4, 6, 12] {
            let shuffled = shuffle(&x.t(), 0, group).run().unwrap();
            for ((row, channel), &value) in x.indexed_iter() {
                let (u, v) = (channel / group, channel % group);
                assert_eq!(shuffled[[u + v * 12 / group, row]], value);
            }
            assert_eq!(shuffle_backward(&shuffled.t(), -1, group).run().unwrap(), x);
        }
    }
}

#[test]
fn empty_arrays_and_lone_numbers_are_answered() {
    assert_eq!(rfft(&Array2::<f32>::zeros((0, 8))).run().unwrap().dim(), (0, 5));
    let nothing = Array1::<f64>::zeros(0);
    assert_eq!(rfft(&nothing).length(4).run().unwrap(), Array1::zeros(3));
    assert_eq!(fftshift(&nothing).run().unwrap(), nothing);
    assert_eq!(shuffle(&nothing, 0, 3).run().unwrap(), nothing);
    assert_eq!(fftn(&arr0(2.0)).run().unwrap(), arr0(Complex::from(2.0)));
    assert_eq!(fftconvolve(&arr0(2.0), &arr0(3.0)).run().unwrap(), arr0(6.0));
    assert_eq!(dctn(&array![1.0, 2.0], 2).axes(0..0).run().unwrap(), array![1.0, 2.0]);
}

#[test]
fn a_call_works_while_its_thread_ends() {
    struct Late;
    impl Drop for Late {
        fn drop(&mut self) {
            assert_eq!(rfft(&array![1.0, 2.0]).run().unwrap()[0].re, 3.0);
        }
    }
    thread_local!(static LATE: Late = const { Late });
    let thread = std::thread::spawn(|| LATE.with(|_| drop(Late)));
    thread.join().unwrap();
}
