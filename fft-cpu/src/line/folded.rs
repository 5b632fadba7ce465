//! A short line as a folded matrix.
//!
//! It costs `n²/2` multiply-adds of a complex number, with every lane busy. That beats a convolution
//! up to about a hundred points, so it takes the short lengths that have a large prime factor.

use fft_core::Result;
use fft_core::backend::HostFunction;
use num_complex::Complex;

use super::{Line, Task};
use crate::float::Float;
use crate::kernels::{FoldedSetup, KernelSet};
use crate::roots::Roots;
use crate::simd::Routine;
use crate::table::Table;

pub struct Folded<T> {
    setup: FoldedSetup<T>,
    routine: Routine<FoldedSetup<T>, T>,
    table: Table<Complex<T>>,
}

impl<T: Float> Folded<T> {
    pub fn new(length: usize, kernels: &KernelSet<T>, task: Task) -> Result<Self> {
        let (half, lanes, roots) = (length / 2, kernels.lanes, Roots::new(length, task.inverse)?);
        let roots: Vec<_> = (0..length).map(|power| T::round_complex(roots.power(power))).collect();
        let mut table = Table::with_capacity(2 * half * half.next_multiple_of(lanes))?;
        for j in 1..=half {
            for start in (0..half).step_by(lanes).map(|start| start.min(half - lanes)) {
                let roots = (start + 1..=start + lanes).map(|k| roots[j * k % length]);
                table.extend(roots.clone().map(|root| Complex::new(root.re, root.re)));
                table.extend(roots.map(|root| Complex::new(root.im, root.im)));
            }
        }
        Ok(Self {
            setup: FoldedSetup { length, lines: super::short::setup(task) },
            routine: (kernels.folded)(half.div_ceil(lanes)).expect("the recipe found it"),
            table,
        })
    }
}

impl<T: Float> Line<T> for Folded<T> {
    unsafe fn run(
        &self,
        source: *const Complex<T>,
        target: *mut Complex<T>,
        count: usize,
        _: *mut Complex<T>,
    ) {
        // SAFETY: the caller vouches for the lines, and the table was made for this routine.
        unsafe { (self.routine)(&self.setup, source, target, count, self.table.as_ptr(), None) }
    }

    fn as_function(&self, count: usize) -> Option<HostFunction> {
        Some(super::kernel_call(self.routine, &self.setup, self.table.as_ptr(), count))
    }

    fn scratch_len(&self) -> usize {
        0
    }

    fn table_bytes(&self) -> usize {
        self.table.bytes()
    }
}
