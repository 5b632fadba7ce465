//! Bad calls give an error that names the cause.

use anyfft::array::*;
use anyfft::{Complex, Error, Result};
use ndarray::{Array2, ArrayD, arr0, array};

#[track_caller]
fn assert_invalid<T>(result: Result<T>, expected: &str) {
    let error = result.err().expect("it was not refused");
    assert!(
        matches!(error, Error::Invalid { .. }) && error.to_string().contains(expected),
        "{error}"
    );
}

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
