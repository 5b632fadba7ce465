//! Short-time transforms follow their definition, and are undone.

use std::f64::consts::TAU;

use anyfft::Complex;
use anyfft::array::*;
use ndarray::{Array1, Array2, Ix1, Ix2, array, s};

use crate::{assert_close, noise};

#[test]
fn each_frame_is_the_transform_of_its_windowed_samples_with_any_boundary() {
    let (x, window) = (array![1.0, 4.0, 2.0, 8.0, 5.0, 7.0, 3.0], [0.5, 1.0, 2.0, 0.25]);
    for (boundary, before, after) in [
        (Boundary::Zeros, &[0.0, 0.0][..], &[0.0, 0.0][..]),
        (Boundary::Even, &[2.0, 4.0], &[7.0, 5.0]),
        (Boundary::Odd, &[0.0, -2.0], &[-1.0, 1.0]),
        (Boundary::Constant, &[1.0, 1.0], &[3.0, 3.0]),
        (Boundary::None, &[], &[]),
    ] {
        let extended = [before, x.as_slice().unwrap(), after].concat();
        for (hop, is_padded) in (1..=4).flat_map(|hop| [(hop, false), (hop, true)]) {
            let rest = extended.len() - 4;
            let frames = 1 + if is_padded { rest.div_ceil(hop) } else { rest / hop };
            let expected = Array2::from_shape_fn((6, frames), |(bin, frame)| {
                let terms = extended[frame * hop..].iter().zip(window).enumerate();
                let root = |time: usize| Complex::cis(-TAU * (time * bin) as f64 / 6.0);
                terms.map(|(time, (x, weight))| x * weight * root(time)).sum::<Complex<f64>>()
                    / 3.75
            });
            let call = stft(&x).window(&window[..]).hop(hop).fft_length(6);
            let call = call.boundary(boundary).padded(is_padded);
            assert_close(&call.run().unwrap(), &expected.slice(s![..4, ..]));
            assert_close(&call.two_sided().run().unwrap(), &expected);
        }
    }
}

#[test]
fn the_inverse_gives_a_real_signal_back() {
    let x = noise(&[301], 1).mapv(|it| it.re).into_dimensionality::<Ix1>().unwrap();
    for (window, length, hop, fft_length, scaling) in [
        (Window::Hann, 64, 32, 64, Scaling::Spectrum),
        (Window::Hann, 33, 7, 33, Scaling::Psd(8000.0)),
        (Window::Boxcar, 16, 16, 16, Scaling::None),
        (Window::Hamming, 20, 19, 50, Scaling::Spectrum),
        (Window::Kaiser(6.0), 256, 1, 256, Scaling::Spectrum),
        (Window::from(&[1.0, 3.0, 2.0][..]), 3, 2, 7, Scaling::None),
    ] {
        let forward = stft(&x).window(window.clone()).frame_length(length).hop(hop);
        let bins = forward.fft_length(fft_length).scaling(scaling).run().unwrap();
        let inverse = istft(&bins).window(window).frame_length(length).hop(hop);
        let back = inverse.fft_length(fft_length).scaling(scaling).run().unwrap();
        assert_close(&back.slice(s![..301]), &x);
        assert_close(&back.slice(s![301..]), &Array1::<f64>::zeros(back.len() - 301));
    }
}

#[test]
fn complex_signals_along_any_axis_of_any_view_come_back() {
    let base = noise(&[80, 3], 1).into_dimensionality::<Ix2>().unwrap();
    let x = base.slice(s![..;-2, ..]);
    let bins = stft(&x).axis(0).frame_length(8).run().unwrap();
    assert_eq!(bins.dim(), (8, 3, 11));
    let column = stft(&x.column(1).to_owned()).frame_length(8).run().unwrap();
    assert_close(&bins.slice(s![.., 1, ..]), &column);
    assert_close(&istft(&bins).axes(0, -1).two_sided().run().unwrap(), &x.t());
    assert_close(&istft(&bins.t()).axes(2, 0).two_sided().run().unwrap(), &x);
}

#[test]
fn short_signals_long_hops_and_empty_batches_are_answered() {
    let x = array![1.0, 2.0, 3.0, 4.0, 5.0];
    assert_eq!(stft(&x).run().unwrap().dim(), (3, 3));
    assert_eq!(stft(&array![7.0]).run().unwrap(), array![[Complex::from(7.0)]]);
    let samples = |hop: usize| stft(&x).frame_length(1).hop(hop).run().unwrap().mapv(|it| it.re);
    assert_eq!(samples(3), array![[1.0, 4.0]]);
    assert_eq!(samples(usize::MAX), array![[1.0]]);
    let nothing = stft(&Array2::<f32>::zeros((0, 8))).frame_length(4).run().unwrap();
    assert_eq!((nothing.dim(), istft(&nothing).run().unwrap().dim()), ((0, 3, 5), (0, 8)));
}
