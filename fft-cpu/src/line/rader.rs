//! Rader's algorithm: a transform of prime length `p`, as a convolution of length `p - 1`.
//!
//! It wins when `p - 1` has only small factors, as for 1,009 or 65,537. It costs two transforms of that
//! length and two permutations, about half as much as Bluestein's algorithm.
//!
//! The numbers from 1 to `p - 1` are the powers of some *generator* `g`, modulo `p`. Numbering points and
//! bins by their exponents turns the product of their indices into a sum:
//! `X[g^k] = x[0] + Σ x[g^j]·ω^(g^(j+k))`. So gather the points in the order of the powers, correlate them
//! with the roots in the same order, and put each result in its bin. Bin 0 is the sum of all points, which
//! the correlation's first transform yields. See Rader, "Discrete Fourier transforms when the number of data
//! samples is prime" (1968).

use std::sync::Arc;

use fft_core::Result;
use fft_kernels::{Complex, Float};

use super::convolution::Convolution;
use super::interface::Line;
use crate::primes::primitive_root;
use crate::recipe::Recipe;
use crate::roots::Roots;
use crate::table::Table;
use crate::task::Task;
use crate::twiddles::Twiddles;

pub struct Rader<T> {
    convolution: Convolution<T>,
    /// `g^j` for each `j`.
    powers: Arc<Table<u32>>,
    /// `j` for each `g^j`, from 1. Gathering through it is faster than scattering.
    logarithms: Arc<Table<u32>>,
    /// That of the roots, reversed.
    spectrum: Twiddles<T>,
    task: Task,
}

impl<T: Float> Rader<T> {
    pub fn new(convolution: Convolution<T>, recipe: &Recipe<T>, task: Task) -> Result<Self> {
        let (prime, order) = (task.length as u64, convolution.length);
        let powers = Table::shared(format_args!("powers modulo {prime}"), order, &|powers| {
            let generator = primitive_root(prime);
            let cycle = std::iter::successors(Some(1), |power| Some(power * generator % prime));
            powers.extend(cycle.take(order).map(|power| power as u32));
            Ok(())
        })?;
        let logarithms =
            Table::shared(format_args!("logarithms modulo {prime}"), order, &|logarithms| {
                logarithms.extend(std::iter::repeat_n(0, order));
                (0..).zip(powers.iter()).for_each(|(j, &power)| logarithms[power as usize - 1] = j);
                Ok(())
            })?;
        let spectrum =
            Table::shared(format_args!("{recipe} {}", task.inverse), order, &|spectrum| {
                let (roots, reversed) = (
                    Roots::new(task.length, task.inverse)?,
                    [0].into_iter().chain((1..order).rev()),
                );
                convolution.prepare(spectrum, reversed.map(|j| roots.power(powers[j] as usize)))?;
                // The nontrivial roots sum to -1. A signal's mean meets this bin, so make it exact.
                spectrum[0] = Complex::real(T::from_f64(-1.0 / order as f64));
                Ok(())
            })?;
        Ok(Self { convolution, powers, logarithms, spectrum, task })
    }
}

impl<T: Float> Line for Rader<T> {
    unsafe fn run(&self, source: *const u8, target: *mut u8, count: usize, scratch: *mut u8) {
        let (gain, signal) = (T::from_f64(self.task.gain), scratch.cast::<Complex<T>>());
        for (source, target) in self.task.each_line(source, target, count) {
            let (points, bins) = (source.cast::<Complex<T>>(), target.cast::<Complex<T>>());
            // SAFETY: the powers index a line, and the logarithms the convolution's signal. The
            // source is read in full before the target is written.
            unsafe {
                let first = *points * gain;
                gather(points, &self.powers, signal, gain);
                *bins = first + self.convolution.run(scratch, self.spectrum.borrowed(), first);
                gather(signal, &self.logarithms, bins.add(1), T::ONE);
            }
        }
    }

    fn scratch_bytes(&self) -> usize {
        self.convolution.scratch_bytes()
    }

    fn table_bytes(&self) -> usize {
        self.convolution.table_bytes()
            + self.powers.bytes()
            + self.logarithms.bytes()
            + self.spectrum.bytes()
    }
}

/// # Safety
/// Each index lies within `source`, and `target` has room for them all.
#[inline(always)]
unsafe fn gather<T: Float>(
    source: *const Complex<T>,
    indices: &[u32],
    target: *mut Complex<T>,
    gain: T,
) {
    for (place, &index) in indices.iter().enumerate() {
        // SAFETY: the caller vouches for both.
        unsafe {
            let (source, target) = (source.add(index as usize), target.add(place));
            if gain == T::ONE {
                target.copy_from_nonoverlapping(source, 1);
            } else {
                *target = *source * gain;
            }
        }
    }
}
