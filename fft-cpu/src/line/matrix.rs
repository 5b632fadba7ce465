//! A short real or real-to-real line as a product with its matrix.
//!
//! It suits kinds and lengths that have no butterfly, and lines too few to fill the lanes. It wins up to a few dozen
//! reals, where it is a few vectors wide and an FFT is mostly reordering.

use fft_core::{R2rKind, Result};
use fft_kernels::{Float, MatrixLines};

use super::interface::Line;
use super::one_kernel::OneKernel;
use crate::compiled::Kernels;
use crate::roots::Roots;
use crate::table::Table;
use crate::task::{Task, Transform};

pub fn matrix<T: Float>(kernels: Kernels<T>, task: Task) -> Result<Box<dyn Line>> {
    let ([inputs, outputs], width) = (task.reals(), 2 * kernels.lanes);
    let vectors = outputs.div_ceil(width);
    let (mut rows, mut counting) =
        (Table::with_capacity(inputs * vectors * width)?, Table::with_capacity(inputs)?);
    let definition = Definition::new(task)?;
    for input in 0..inputs {
        let line = Vec::from_iter((0..outputs).map(|output| definition.weight(input, output)));
        // What a real inverse ignores may be anything, even NaN.
        if line.iter().any(|&weight| weight != 0.0) {
            counting.extend([input as u8]);
            for start in (0..vectors).map(|vector| (vector * width).min(outputs - width)) {
                rows.extend(
                    line[start..start + width]
                        .iter()
                        .map(|&weight| T::from_f64(weight * task.gain)),
                );
            }
        }
    }
    let Task { source_distance, target_distance, .. } = task;
    Ok(Box::new(OneKernel {
        routine: (kernels.matrix)(vectors).expect("the recipe found it"),
        setup: MatrixLines {
            inputs: counting.borrowed(),
            matrix: rows.borrowed(),
            outputs,
            source_distance,
            target_distance,
        },
        table_bytes: rows.bytes(),
        _tables: (rows, counting),
    }))
}

/// A transform's matrix, from its formula. Taking it from an FFT of each impulse would double the error.
struct Definition {
    /// The points of the DFT that it is part of.
    period: usize,
    /// Four times as many, since cosines and sines lie half a point off on either side.
    roots: Roots,
    task: Task,
}

impl Definition {
    fn new(task: Task) -> Result<Self> {
        let period = match task.transform {
            Transform::RealToReal(kind) => kind.logical_length(task.length),
            _ => task.length,
        };
        Ok(Self { period, roots: Roots::new(4 * period, false)?, task })
    }

    /// What one real of the input adds to one of the output, with no scale.
    fn weight(&self, input: usize, output: usize) -> f64 {
        use R2rKind::*;
        let length = self.task.length;
        let interleaved = |real: usize| (real / 2, real % 2 == 1);
        let half_complex = |real: usize| (real.min(length - real), 2 * real > length);
        let Transform::RealToReal(kind) = self.task.transform else {
            return match self.task.inverse {
                true => self.synthesis(interleaved(input), output),
                false => self.analysis(input, interleaved(output)),
            };
        };
        let shifts = match kind {
            R2hc => return self.analysis(input, half_complex(output)),
            Hc2r => return self.synthesis(half_complex(input), output),
            Dht => {
                return self.analysis(input, (output, false))
                    - self.analysis(input, (output, true));
            }
            Dct1 => [0, 0],
            Dct2 => [1, 0],
            Dct3 => [0, 1],
            Dst1 => [2, 2],
            Dst2 => [1, 2],
            Dst3 => [2, 1],
            // The two of type IV.
            _ => [1, 1],
        };
        // In half points from the centre of symmetry. A point that is its own mirror image counts once.
        let (from, to) = (2 * input + shifts[0], 2 * output + shifts[1]);
        let root = self.roots.power(from * to % (4 * self.period));
        let [is_from_end, is_to_end] = [from, to].map(|it| it.is_multiple_of(self.period));
        let weight = if is_from_end { self.task.end_weight() } else { 2.0 };
        let weight = if is_to_end { weight / self.task.end_weight() } else { weight };
        weight * if self.task.is_sine() { -root.im } else { root.re }
    }

    /// What a point adds to one part of a bin.
    fn analysis(&self, point: usize, (bin, is_imaginary): (usize, bool)) -> f64 {
        let root = self.roots.power(4 * (point * bin % self.period));
        if is_imaginary { root.im } else { root.re }
    }

    /// What that part adds to the point, with its mirror image.
    fn synthesis(&self, part @ (bin, _): (usize, bool), point: usize) -> f64 {
        self.analysis(point, part) * if (2 * bin).is_multiple_of(self.period) { 1.0 } else { 2.0 }
    }
}
