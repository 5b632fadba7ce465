//! The right answer: rustfft in `f64`, on packed arrays.
//!
//! It reads the descriptor as the user gave it, not the canonical problem, so that a mistake in
//! validation is not made twice.

mod jobs;
#[cfg(test)]
mod r2r_weight;
mod real_to_real;

use anyfft::{Complex, Descriptor, Norm, PlanKind};
pub(crate) use jobs::{Exact, exact};
use rustfft::{Fft, FftDirection, FftPlanner};

/// The points of one transform. A copy is a batch of transforms of one point.
pub(crate) fn points(descriptor: &Descriptor) -> usize {
    match descriptor.kind() {
        PlanKind::Copy => 1,
        _ => descriptor.lengths().iter().product(),
    }
}

/// The factor on the result: the scale and the norm.
pub(crate) fn factor(descriptor: &Descriptor) -> f64 {
    let periods = descriptor.r2r_kinds().iter().zip(descriptor.lengths());
    let points = match descriptor.kind() {
        PlanKind::RealToReal => {
            periods.map(|(&kind, &n)| real_to_real::period(kind, n) as f64).product()
        }
        _ => points(descriptor) as f64,
    };
    let divisor = match (descriptor.normalization(), descriptor.kind().is_inverse()) {
        (Norm::Backward, true) | (Norm::Forward, false) => points,
        (Norm::Ortho, _) => points.sqrt(),
        _ => 1.0,
    };
    descriptor.scale_factor() / divisor
}

/// Transforms a whole batch, without the [`factor`]. Real data has imaginary parts of zero.
pub(crate) fn unscaled(descriptor: &Descriptor, mut data: Vec<Complex<f64>>) -> Vec<Complex<f64>> {
    let (kind, lengths) = (descriptor.kind(), descriptor.lengths());
    if kind == PlanKind::Copy || data.is_empty() {
        return data;
    }
    let Some((&last, outer)) = lengths.split_last() else { return data };
    let direction = if kind.is_inverse() { FftDirection::Inverse } else { FftDirection::Forward };
    let bins = last / 2 + 1;
    match kind {
        PlanKind::RealForward => {
            along_axes(&mut data, &[last], 1, direction);
            data = data.chunks(last).flat_map(|row| &row[..bins]).copied().collect();
            along_axes(&mut data, outer, bins, direction);
        }
        // The halved axis goes last, as in NumPy. It matters when the input is not Hermitian.
        PlanKind::RealInverse => {
            along_axes(&mut data, outer, bins, direction);
            data = data.chunks(bins).flat_map(|row| whole_spectrum(row, last)).collect();
            along_axes(&mut data, &[last], 1, direction);
            data.iter_mut().for_each(|value| value.im = 0.0);
        }
        PlanKind::RealToReal => {
            let is_orthonormal = descriptor.normalization() == Norm::Ortho;
            for (axis, &kind) in descriptor.r2r_kinds().iter().enumerate() {
                let (length, stride) = (lengths[axis], lengths[axis + 1..].iter().product());
                each_line(
                    &mut data,
                    length,
                    stride,
                    real_to_real::line(kind, length, is_orthonormal),
                );
            }
        }
        _ => along_axes(&mut data, lengths, 1, direction),
    }
    data
}

/// The `length` bins of a real signal, from the first `length / 2 + 1`.
fn whole_spectrum(bins: &[Complex<f64>], length: usize) -> impl Iterator<Item = Complex<f64>> {
    (0..length).map(move |k| match bins.get(k) {
        Some(bin) if 2 * k % length == 0 => bin.re.into(),
        Some(bin) => *bin,
        None => bins[length - k].conj(),
    })
}

/// Transforms the axes `lengths` of an array whose shape ends with them and then `inner`.
fn along_axes(data: &mut [Complex<f64>], lengths: &[usize], inner: usize, direction: FftDirection) {
    let mut planner = FftPlanner::new();
    let mut stride = inner;
    for &length in lengths.iter().rev() {
        let fft = planner.plan_fft(length, direction);
        let mut scratch = vec![Complex::ZERO; fft.get_inplace_scratch_len()];
        each_line(data, length, stride, |line| transform_line(&*fft, line, &mut scratch));
        stride *= length;
    }
}

fn each_line(
    data: &mut [Complex<f64>],
    length: usize,
    stride: usize,
    mut transform: impl FnMut(&mut [Complex<f64>]),
) {
    let mut line = vec![Complex::ZERO; length];
    for block in data.chunks_mut(length * stride) {
        for first in 0..stride {
            line.iter_mut().zip(block[first..].iter().step_by(stride)).for_each(|(a, b)| *a = *b);
            transform(&mut line);
            block[first..].iter_mut().step_by(stride).zip(&line).for_each(|(a, b)| *a = *b);
        }
    }
}

/// Takes the mean around rustfft, not through it. Its Rader's algorithm leaks about `ε√n` of the
/// mean's bin into the others, which on constant input is more than the contract allows.
fn transform_line(fft: &dyn Fft<f64>, line: &mut [Complex<f64>], scratch: &mut [Complex<f64>]) {
    let length = line.len() as f64;
    let mean = line.iter().sum::<Complex<f64>>() / length;
    line.iter_mut().for_each(|value| *value -= mean);
    fft.process_with_scratch(line, scratch);
    line[0] += mean * length;
}

#[cfg(test)]
mod tests;
