//! Transforms of more than 2³¹ scalars. Each needs about 9 GiB, so they run only when asked, one at a time.

use std::f64::consts::TAU;

use anyfft::{Complex, Descriptor, Device, Norm, as_complex};

/// The phases of a wave, from two short tables: a sine for each point would take minutes.
fn wave(length: usize, frequency: usize) -> impl Fn(usize) -> Complex<f32> {
    let root =
        |index: usize| Complex::cis(TAU * (index * frequency % length) as f64 / length as f64);
    let fine = Vec::from_iter((0..1 << 16).map(root));
    let coarse = Vec::from_iter((0..length).step_by(1 << 16).map(root));
    move |index| {
        let value = coarse[index >> 16] * fine[index & 0xffff];
        Complex::new(value.re as f32, value.im as f32)
    }
}

/// The spectrum is `peak` at one bin, and else nothing, within the contract's bound.
fn assert_is_one_peak(spectrum: &[Complex<f32>], bin: usize, peak: f32) {
    let expected = |index| if index == bin { peak } else { 0.0 };
    let errors =
        spectrum.iter().enumerate().map(|(index, it)| f64::from((it - expected(index)).norm_sqr()));
    let (error, bound) = (errors.sum::<f64>().sqrt(), 4.0 * f32::EPSILON * 32_f32.sqrt() * peak);
    assert!(error < bound.into(), "the error is {error:e}, and the peak {}", spectrum[bin]);
}

fn transform<D: anyfft::DataMut + ?Sized>(descriptor: Descriptor, data: &mut D) {
    let plan = descriptor.in_place().norm(Norm::Forward).threads(2).plan(&Device::cpu().unwrap());
    plan.unwrap().execute_in_place(data).unwrap();
}

#[test]
#[ignore = "needs 10 GiB"]
fn one_complex_line() {
    let (length, bin) = (9 << 27, (1 << 30) + 12_345);
    let mut data = Vec::from_iter((0..length).map(wave(length, bin)));
    transform(Descriptor::complex_forward::<f32>([length]), &mut data);
    assert_is_one_peak(&data, bin, 1.0);
}

#[test]
#[ignore = "needs 10 GiB"]
fn a_real_cube() {
    let ([planes, rows, columns], bin) = ([2100, 1024, 1024], [2099, 1000, 77]);
    let (pitch, waves) =
        (columns + 2, [(planes, 0), (rows, 1), (columns, 2)].map(|(n, axis)| wave(n, bin[axis])));
    let (line, mut data) =
        (Vec::from_iter((0..pitch).map(&waves[2])), Vec::with_capacity(planes * rows * pitch));
    for row in 0..planes * rows {
        let start = waves[0](row / rows) * waves[1](row % rows);
        data.extend(line.iter().map(|it| (start * it).re));
    }
    assert!(data.len() > 1 << 31);
    transform(Descriptor::real_forward::<f32>([planes, rows, columns]), &mut data);
    assert_is_one_peak(as_complex(&data), (bin[0] * rows + bin[1]) * pitch / 2 + bin[2], 0.5);
}
