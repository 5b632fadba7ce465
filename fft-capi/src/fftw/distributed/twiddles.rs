//! The factors between the two halves of a long line's transform.

use std::f64::consts::TAU;
use std::ops::Range;

use anyfft::{Complex, Precision};

/// Each root of unity is the product of one from each table, so both are short.
pub struct Twiddles {
    fine: Vec<Complex<f64>>,
    coarse: Vec<Complex<f64>>,
    fine_bits: u32,
    /// This rank's. Each has `rows` elements of `members` numbers, one after another.
    columns: Range<usize>,
    rows: usize,
    members: usize,
}

impl Twiddles {
    pub fn new(shape: [usize; 2], columns: Range<usize>, members: usize, is_forward: bool) -> Self {
        let (rows, length) = (shape[0], shape[0] * shape[1]);
        let root = |step: usize| {
            // The nearer way round has the smaller rounding error.
            let steps = step as f64 - if 2 * step > length { length as f64 } else { 0.0 };
            Complex::cis(if is_forward { -TAU } else { TAU } * (steps / length as f64))
        };
        let fine_bits = length.ilog2().div_ceil(2);
        let fine = (0..1 << fine_bits).map(root).collect();
        let coarse = (0..length).step_by(1 << fine_bits).map(root).collect();
        Self { fine, coarse, fine_bits, columns, rows, members }
    }

    /// # Safety
    /// `array` holds this rank's columns, which nothing else is using.
    pub unsafe fn apply(&self, array: *mut u8, precision: Precision) {
        // SAFETY: the caller vouches for it.
        unsafe {
            match precision {
                Precision::Double => self.multiply(array.cast::<Complex<f64>>(), |a, b| a * b),
                _ => self.multiply(array.cast::<Complex<f32>>(), |a, b| {
                    a * Complex::new(b.re as f32, b.im as f32)
                }),
            }
        }
    }

    /// # Safety
    /// As for [`apply`](Self::apply).
    unsafe fn multiply<C: Copy>(&self, mut next: *mut C, product: impl Fn(C, Complex<f64>) -> C) {
        for column in self.columns.clone() {
            for step in (0..self.rows).map(|row| row * column) {
                let root =
                    self.coarse[step >> self.fine_bits] * self.fine[step & (self.fine.len() - 1)];
                for _ in 0..self.members {
                    // SAFETY: it goes over the array once.
                    unsafe {
                        *next = product(*next, root);
                        next = next.add(1);
                    }
                }
            }
        }
    }
}
