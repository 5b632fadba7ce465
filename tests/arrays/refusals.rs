//! Bad calls give an error that names the cause.

use anyfft::array::*;
use anyfft::{Complex, Error};
use ndarray::{Array2, Array3, ArrayD, arr0, array, s};

use crate::invalid::assert_invalid;

#[test]
fn bad_axes_lengths_and_types_are_named() {
    let x = Array2::<f64>::ones((3, 1));
    for axis in [2, -3, isize::MIN, isize::MAX] {
        let expected = format!("axis `{axis}`: is out of range for an array of rank 2");
        assert_invalid(fft(&x).axis(axis).run(), &expected);
        assert_invalid(fftshift(&x).axes([axis]).run(), &expected);
        assert_invalid(fftconvolve(&x, &x).axes([axis]).run(), &expected);
        assert_invalid(shuffle(&x, axis, 1).run(), &expected);
    }
    assert_invalid(fft(&x).axis(usize::MAX).run(), "is out of range");
    assert_invalid(fft(&arr0(1.0)).run(), "axis `-1`");
    assert_invalid(fft(&x).axis(2).output_shape(), "is out of range");
    assert_invalid(fftn(&x).axes([1, -1]).run(), "name axis 1 twice");
    assert_invalid(rfftn(&x).axes(0..0).run(), "needs at least one");
    assert_invalid(fftn(&x).lengths([1, 2, 3]).run(), "one entry for each of the 2 axes");
    assert_invalid(fft(&x).length(0).run(), "length `0`: must be at least 1 along axis 1");
    assert_invalid(irfft(&x.mapv(Complex::from)).run(), "length `0`");
    assert_invalid(idct(&x, 1).run(), "length `1`: must be at least 2");
    for kind in [0, 5] {
        assert_invalid(dst(&x, kind).run(), "must be 1, 2, 3 or 4");
    }
    assert_invalid(fftfreq(0, 1.0), "length `0`");
    for spacing in [0.0, f64::NAN, f64::INFINITY] {
        assert_invalid(rfftfreq(4, spacing), "spacing");
    }
}

#[test]
fn an_output_of_another_shape_is_left_alone() {
    let (x, mut output) = (array![1.0, 2.0], array![7.0, 7.0, 7.0]);
    let expected = "output shape `[3]`: must be [2]";
    assert_invalid(dct(&x, 2).run_into(&mut output), expected);
    assert_invalid(fftshift(&x).run_into(&mut output), expected);
    assert_invalid(shuffle(&x, 0, 2).run_into(&mut output), expected);
    assert_invalid(fftconvolve(&x, &x).mode(Mode::Same).run_into(&mut output), expected);
    assert_eq!(output, array![7.0, 7.0, 7.0]);
}

#[test]
fn shapes_that_cannot_be_convolved_or_shuffled_are_named() {
    let ones = |shape: &[usize]| ArrayD::<f32>::ones(shape);
    let (wide, tall) = (ones(&[2, 5]), ones(&[4, 3]));
    assert_invalid(fftconvolve(&wide, &tall).mode(Mode::Valid).run(), "one must cover the other");
    assert_invalid(fftconvolve(&wide, &tall).axes([1]).run(), "must agree or be 1 along axis 0");
    assert_invalid(fftconvolve(&wide, &ones(&[5])).run(), "the same rank");
    assert_invalid(correlate(&wide, &ones(&[5])).output_shape(), "the same rank");
    assert_invalid(fftconvolve(&wide, &ones(&[2, 0])).run(), "must not be empty");
    for x in [wide, ones(&[0, 5])] {
        assert_invalid(shuffle(&x, 1, 0).run(), "group size `0`: must be at least 1");
        assert_invalid(shuffle_backward(&x, 1, 2).run(), "must divide the axis's length, 5");
    }
}

#[test]
fn results_too_large_for_memory_are_errors() {
    let (x, huge) = (Array2::<f32>::ones((2, 2)), 1 << 56);
    let row = array![1.0_f32];
    let broadcast = row.broadcast(huge).unwrap();
    let errors = [
        fft(&x).length(huge).run().err(),
        fftshift(&broadcast).run().err(),
        shuffle(&broadcast, 0, 2).run().err(),
        fftconvolve(&broadcast, &broadcast).mode(Mode::Valid).run().err(),
        fftfreq(huge, 1.0).err(),
    ];
    assert!(errors.iter().all(|it| matches!(it, Some(Error::OutOfMemory { .. }))), "{errors:?}");
    assert_invalid(fft(&x).length(usize::MAX).run(), "overflows");
    assert_invalid(fft2(&x).lengths([huge, huge]).run(), "overflows");
    assert_invalid(fft(&Array2::<f32>::ones((0, 2))).length(usize::MAX).run(), "overflows");
    assert_invalid(next_fast_len(usize::MAX), "overflows");
}

#[test]
fn shapes_that_cannot_be_correlated_are_named() {
    let ones = |shape: &[usize]| ArrayD::<Complex<f32>>::ones(shape);
    let (wide, tall) = (ones(&[2, 5]), ones(&[4, 3]));
    assert_invalid(correlate(&wide, &tall).mode(Mode::Valid).run(), "one must cover the other");
    let (row, column) = (ones(&[1, 5]), ones(&[4, 1]));
    assert_invalid(correlate(&row, &column).mode(Mode::Valid).run(), "one must cover the other");
    assert_invalid(correlate(&wide, &tall).axis(1).run(), "must agree or be 1 along axis 0");
    assert_invalid(correlate(&wide, &ones(&[5])).run(), "the same rank");
    assert_invalid(correlate(&ones(&[0, 5]), &wide).run(), "must not be empty");
    assert_invalid(correlate(&wide, &wide).axis(2).run(), "out of range for an array of rank 2");
    assert_invalid(correlate(&wide, &wide).axes([1, -1]).run(), "name axis 1 twice");
    assert_invalid(correlate(&wide, &wide).axes(0..0).run(), "needs at least one");
    assert_invalid(correlate(&wide, &wide).run_into(&mut ones(&[2, 5])), "must be [3, 9]");
}

#[test]
fn frames_that_cannot_be_cut_are_named() {
    let x = Array2::<f64>::ones((2, 32));
    let call = || stft(&x).frame_length(8);
    assert_invalid(call().hop(0).run(), "hop `0`: must be at least 1");
    assert_invalid(call().overlap(8).run(), "overlap `8`: must be less than the frame's length, 8");
    assert_invalid(call().frame_length(0).run(), "frame length `0`");
    assert_invalid(call().fft_length(7).run(), "FFT length `7`: must be at least the frame's, 8");
    assert_invalid(call().fft_length(usize::MAX).run(), "overflows");
    assert_invalid(call().axis(2).run(), "is out of range");
    assert_invalid(call().window(&[1.0; 5][..]).run(), "window length `5`: must be 8");
    assert_invalid(call().window(Window::Tukey(2.0)).run(), "a share from 0 to 1");
    for rate in [0.0, -1.0, f64::NAN] {
        assert_invalid(call().scaling(Scaling::Psd(rate)).run(), "scaling `Psd(");
    }
    assert_invalid(call().run_into(&mut Array3::zeros((2, 5, 8))), "must be [2, 5, 9]");
    assert_invalid(stft(&x).window(&[1.0, -1.0][..]).run(), "it would divide by 0");
    assert_invalid(stft(&x).window(&[1.0; 33][..]).run(), "signal length `32`");
    assert_invalid(stft(&Array2::<f64>::ones((2, 0))).run(), "signal length `0`");
}

#[test]
fn frames_that_cannot_be_inverted_are_named() {
    let bins = Array2::<Complex<f64>>::ones((5, 4));
    let call = || istft(&bins);
    let expected =
        "window `hann`: cannot be inverted at a hop of 8: no frame gives any weight to sample 0";
    assert_invalid(call().hop(8).run(), expected);
    assert_invalid(call().window(Window::Boxcar).hop(9).run(), "any weight to sample 8");
    assert_invalid(call().window(&[1.0, 0.0, 1.0, 0.0][..]).run(), "any weight to sample 1");
    assert_invalid(call().hop(0).run(), "hop `0`");
    assert_invalid(call().hop(usize::MAX).run(), "overflows");
    assert_invalid(call().overlap(8).run(), "overlap `8`");
    assert_invalid(call().frame_length(10).run(), "FFT length `8`");
    assert_invalid(call().axes(1, -1).run(), "name axis 1 twice");
    assert_invalid(call().run_into(&mut array![0.0]), "output shape `[1]`: must be [12]");
    assert_invalid(istft(&bins.row(0)).run(), "is out of range");
    assert_invalid(istft(&bins.slice(s![.., ..0])).run(), "must have a frequency and a frame");
    assert_invalid(istft(&bins.slice(s![..1, ..])).run(), "frame length `0`");
}
