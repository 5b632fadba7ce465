//! Our rounding error as a multiple of FFTW's, against a DFT in twice the precision of a double.

use anyfft::{Complex, Descriptor, PlanKind, Precision};
use anyhow::Result;
use rustfft::num_traits::Zero;
use twofloat::TwoFloat;

use super::{Field, summarize};
use crate::abi::{ESTIMATE, Request};
use crate::arrays::{Arrays, noise};
use crate::cases::Case;

const SMOOTH: [usize; 12] = [16, 60, 64, 256, 360, 1000, 1024, 1536, 2187, 4096, 6720, 44100];
const PRIMES: [usize; 6] = [31, 97, 1009, 4099, 51187, 65537];
/// The bins that are summed directly, spread over the spectrum. Short lines are batched to have as many.
const BINS: usize = 2048;

pub fn race(field: &Field) -> Result<()> {
    let lengths = SMOOTH.map(|n| ("smooth", n)).into_iter().chain(PRIMES.map(|n| ("prime", n)));
    let cases = lengths.flat_map(|(group, n)| {
        let complex =
            [Descriptor::complex_forward::<f32>([n]), Descriptor::complex_forward::<f64>([n])];
        let real = [Descriptor::real_forward::<f32>([n]), Descriptor::real_forward::<f64>([n])];
        [complex, real]
            .concat()
            .into_iter()
            .map(move |it| Case::new(group, it.batch(BINS.div_ceil(n))))
    });
    println!("{:<36}{:>9}{:>9}", "relative L2 error, in ε", "anyfft", "FFTW");
    let mut rows = Vec::new();
    for case in field.select(cases.collect())? {
        let (descriptor, arrays) = (&case.descriptor, &Arrays::new(&case.descriptor, 0)?);
        let exact = exact_bins(descriptor, arrays.bytes[1] / descriptor.precision().bytes() / 2);
        let mut errors = [0.0; 2];
        for (error, library) in errors.iter_mut().zip([&field.ours, &field.fftw]) {
            let plan = library.plan(&Request::new(descriptor, arrays), ESTIMATE)?;
            arrays.fill(noise);
            plan.run(1);
            *error = relative_error(&arrays.result(), &exact, descriptor.precision());
        }
        println!("{case:<36}{:>9.2}{:>9.2}{:>7.2}x", errors[0], errors[1], errors[0] / errors[1]);
        rows.push([errors[0] / errors[1]]);
    }
    summarize(["all"], &rows);
    Ok(())
}

/// Some of the `count` bins of lines of noise, each with its index.
fn exact_bins(descriptor: &Descriptor, count: usize) -> Vec<(usize, Complex<TwoFloat>)> {
    let (length, is_real) = (descriptor.lengths()[0], descriptor.kind() == PlanKind::RealForward);
    let bins = if is_real { length / 2 + 1 } else { length };
    let step = root(length);
    let powers =
        std::iter::successors(Some(Complex::from(TwoFloat::from(1.0))), |it| Some(it * step));
    let roots: Vec<_> = powers.take(length).collect();
    let bin = |index: usize| {
        let (start, k) = (index / bins * length, index % bins);
        let point = |j: usize| {
            let [re, im] = match start + j {
                at if is_real => [noise(at), 0.0],
                at => [noise(2 * at), noise(2 * at + 1)],
            };
            Complex::<TwoFloat>::new(re.into(), im.into())
        };
        (index, (0..length).fold(Complex::zero(), |sum, j| sum + point(j) * roots[j * k % length]))
    };
    (0..count).step_by((count / BINS) | 1).map(bin).collect()
}

/// `exp(-2πi/length)`, by its series.
fn root(length: usize) -> Complex<TwoFloat> {
    let angle = Complex::new(TwoFloat::zero(), -twofloat::consts::TAU / length as f64);
    let one = Complex::from(TwoFloat::from(1.0));
    let divided = |it: Complex<TwoFloat>, by: f64| Complex::new(it.re / by, it.im / by);
    (1..60).rev().fold(one, |tail, term| one + divided(tail * angle, f64::from(term)))
}

fn relative_error(
    result: &[f64],
    exact: &[(usize, Complex<TwoFloat>)],
    precision: Precision,
) -> f64 {
    let parts =
        exact.iter().flat_map(|(index, bin)| [(2 * index, bin.re), (2 * index + 1, bin.im)]);
    let (error, size) = parts.fold((0.0, 0.0), |(error, size), (index, part)| {
        (error + (part - result[index]).hi().powi(2), size + part.hi().powi(2))
    });
    (error / size).sqrt() / precision.epsilon()
}
