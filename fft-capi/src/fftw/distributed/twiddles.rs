//! The factors between the two halves of a long line's transform.

use std::f64::consts::TAU;
use std::iter::StepBy;
use std::ops::Range;

use anyfft::{Complex, Error, Precision, Result};

/// Each root of unity is the product of one from each table, so both are short.
pub struct Twiddles {
    fine: Vec<Complex<f64>>,
    coarse: Vec<Complex<f64>>,
    fine_bits: u32,
    /// This rank's. Each is whole, with `members` numbers in each element.
    columns: Range<usize>,
    shape: [usize; 2],
    is_forward: bool,
    members: usize,
}

impl Twiddles {
    pub fn new(shape: [usize; 2], columns: Range<usize>, members: usize, is_forward: bool) -> Self {
        Self {
            fine: Vec::new(),
            coarse: Vec::new(),
            fine_bits: 0,
            shape,
            is_forward,
            columns,
            members,
        }
    }

    /// This waits until the rest of the plan has its memory, so that one that is too large fails at once.
    pub fn fill(&mut self) -> Result<()> {
        let (length, is_forward) = (self.shape[0] * self.shape[1], self.is_forward);
        let root = |step: usize| {
            // The nearer way round has the smaller rounding error.
            let steps = step as f64 - if 2 * step > length { length as f64 } else { 0.0 };
            Complex::cis(if is_forward { -TAU } else { TAU } * (steps / length as f64))
        };
        let table = |steps: StepBy<Range<usize>>| {
            let mut table = Vec::new();
            table
                .try_reserve_exact(steps.len())
                .map_err(|_| Error::out_of_memory(16 * steps.len()))?;
            table.extend(steps.map(root));
            Result::Ok(table)
        };
        self.fine_bits = length.ilog2().div_ceil(2);
        self.fine = table((0..1 << self.fine_bits).step_by(1))?;
        self.coarse = table((0..length).step_by(1 << self.fine_bits))?;
        Ok(())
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
            for step in (0..self.shape[0]).map(|row| row * column) {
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
