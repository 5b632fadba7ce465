//! Roots of unity, to about an ulp of `f64`, from two tables of √n entries.

use std::f64::consts::FRAC_PI_4;

use fft_core::Result;
use fft_kernels::Complex;

use crate::table::Table;

/// The powers of `exp(∓2πi/n)`.
///
/// Symmetry brings each angle into the first octant, which makes ±1 and ±i exact. There it is a
/// coarse root turned by a fine one. The fine table holds `root - 1`, which is small, so that its
/// rounding error and the product's are too.
pub struct Roots {
    n: u64,
    inverse: bool,
    fine_bits: u32,
    coarse: Table<Complex<f64>>,
    fine: Table<Complex<f64>>,
}

/// A root less 1. Applying it is several times cheaper than a power, and as exact if the angle is small.
#[derive(Clone, Copy)]
pub struct Turn(Complex<f64>);

impl Turn {
    #[inline(always)]
    pub fn of(self, root: Complex<f64>) -> Complex<f64> {
        root + root * self.0
    }
}

/// `exp(i·angle)`
fn cis(angle: f64) -> Complex<f64> {
    Complex::new(angle.cos(), angle.sin())
}

impl Roots {
    pub fn new(n: usize, inverse: bool) -> Result<Self> {
        let fine_bits = n.ilog2().div_ceil(2);
        // Angles count eighths of a step, so that every octant starts on a whole number.
        let angle = |eighths: usize| FRAC_PI_4 * (eighths as f64 / n as f64);
        let coarse = (0..(n >> fine_bits) + 1).map(|i| cis(angle(i << fine_bits)));
        let fine = (0..1_usize << fine_bits).map(|i| {
            let (sin, cos) = angle(i).sin_cos();
            Complex::new(-sin * sin / (1.0 + cos), sin)
        });
        let (coarse, fine) = (Table::collect(coarse)?, Table::collect(fine)?);
        Ok(Self { n: n as u64, inverse, fine_bits, coarse, fine })
    }

    /// The way from any power to the `k`th after it.
    pub fn turn(&self, k: usize) -> Turn {
        let Complex { re: cos, im: sin } = self.power(k);
        Turn(Complex::new(if cos > 0.5 { -sin * sin / (1.0 + cos) } else { cos - 1.0 }, sin))
    }

    /// The root to the power `k`, which is less than `n`.
    #[inline]
    pub fn power(&self, k: usize) -> Complex<f64> {
        let mut eighths = 8 * k as u64;
        let mut reflect_about = |axis: u64| {
            let is_beyond = eighths > axis;
            eighths = if is_beyond { 2 * axis - eighths } else { eighths };
            is_beyond
        };
        let below = reflect_about(4 * self.n);
        let left = reflect_about(2 * self.n);
        let steep = reflect_about(self.n);

        let coarse = self.coarse[(eighths >> self.fine_bits) as usize];
        let root = coarse + coarse * self.fine[eighths as usize & (self.fine.len() - 1)];
        let (re, im) = if steep { (root.im, root.re) } else { (root.re, root.im) };
        Complex::new(if left { -re } else { re }, if below == self.inverse { -im } else { im })
    }
}

#[cfg(test)]
mod tests {
    use std::f64::consts::TAU;

    use super::*;

    #[test]
    fn powers_agree_with_the_sine_and_cosine() {
        for n in (1..70).chain([1000, 4096, 65537]) {
            let (forward, inverse) = (Roots::new(n, false).unwrap(), Roots::new(n, true).unwrap());
            for k in 0..n {
                let nearest = if 2 * k > n { k as f64 - n as f64 } else { k as f64 };
                let expected = cis(-TAU * nearest / n as f64);
                let error = forward.power(k) + expected * -1.0;
                assert!(error.re.hypot(error.im) < 4.0 * f64::EPSILON, "{k} of {n}");
                assert_eq!(inverse.power(k), forward.power(k).conj());
            }
        }
    }

    #[test]
    fn quarter_turns_are_exact() {
        let roots = Roots::new(1000, false).unwrap();
        let expected = [(1.0, 0.0), (0.0, -1.0), (-1.0, 0.0), (0.0, 1.0)];
        assert_eq!(
            [0, 250, 500, 750].map(|k| roots.power(k)),
            expected.map(|(re, im)| Complex::new(re, im))
        );
    }
}
