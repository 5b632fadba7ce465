//! Bluestein's algorithm: a transform of any length `n`, as a convolution of any length from `2n - 1`.
//!
//! It is the last resort, at four to five times the cost of a smooth length. It takes a prime such as 4,099,
//! for which Rader's convolution of 4,098 = 2·3·683 would have a large factor in turn.
//!
//! Since `2jk = (j + k)² - j² - k²`, the *chirp* `u(t) = ω^(t²/2)` gives `X[k] = ū(k)·Σ x[j]·ū(j)·u(j + k)`.
//! So multiply the line by `ū`, correlate it with `u`, and multiply by `ū` again. As `j + k` stays below
//! `2n - 1`, the correlation may be padded with zeros to a length that is fast. See Bluestein, "A linear
//! filtering approach to the computation of discrete Fourier transform" (1970).

use fft_core::Result;
use fft_kernels::{Complex, Float};

use super::convolution::Convolution;
use super::interface::Line;
use crate::recipe::Recipe;
use crate::roots::Roots;
use crate::table::Table;
use crate::task::Task;
use crate::twiddles::Twiddles;

pub struct Bluestein<T> {
    convolution: Convolution<T>,
    /// `ū(j)`
    chirp: Twiddles<T>,
    /// That of `u`, reversed.
    spectrum: Twiddles<T>,
    task: Task,
}

impl<T: Float> Bluestein<T> {
    pub fn new(convolution: Convolution<T>, recipe: &Recipe<T>, task: Task) -> Result<Self> {
        let (Task { length, inverse, .. }, padded) = (task, convolution.length);
        let chirp: Twiddles<T> =
            Table::shared(format_args!("chirp {length} {inverse}"), length, &|chirp| {
                let roots = Roots::new(2 * length, inverse)?;
                // Squares are reduced exactly, since as floats they would lose the angle.
                let squares = (0..length).scan(0, |square, j| {
                    let next = *square + 2 * j + 1;
                    Some(std::mem::replace(
                        square,
                        if next < 2 * length { next } else { next - 2 * length },
                    ))
                });
                chirp.extend(squares.map(|square| roots.power(square).conj().cast()));
                Ok(())
            })?;
        // Past its end the chirp starts again, with its sign changed if the length is odd.
        let u = |t: usize| match t.checked_sub(length) {
            None => chirp[t].conj().cast(),
            Some(t) if t < length - 1 => {
                chirp[t].conj().cast() * if length.is_multiple_of(2) { 1.0 } else { -1.0 }
            }
            Some(_) => Complex::ZERO,
        };
        let spectrum =
            Table::shared(format_args!("{recipe} for {length} {inverse}"), padded, &|spectrum| {
                convolution.prepare(spectrum, [0].into_iter().chain((1..padded).rev()).map(u))
            })?;
        Ok(Self { convolution, chirp, spectrum, task })
    }
}

impl<T: Float> Line for Bluestein<T> {
    unsafe fn run(&self, source: *const u8, target: *mut u8, count: usize, scratch: *mut u8) {
        let (length, chirp, convolution) =
            (self.task.length, self.chirp.borrowed(), &self.convolution);
        for (source, target) in self.task.each_line(source, target, count) {
            // SAFETY: a line is as long as the chirp, and the scratch starts with the convolution's
            // longer signal. The source is read in full before the target is written.
            unsafe {
                convolution.multiply(source, scratch, length, chirp, T::from_f64(self.task.gain));
                scratch
                    .cast::<Complex<T>>()
                    .add(length)
                    .write_bytes(0, convolution.length - length);
                convolution.run(scratch, self.spectrum.borrowed(), Complex::ZERO);
                convolution.multiply(scratch, target, length, chirp, T::ONE);
            }
        }
    }

    fn scratch_bytes(&self) -> usize {
        self.convolution.scratch_bytes()
    }

    fn table_bytes(&self) -> usize {
        self.convolution.table_bytes() + self.chirp.bytes() + self.spectrum.bytes()
    }
}
