//! A short real or real-to-real line as a product with its matrix.
//!
//! It wins up to a few dozen reals, where it is a few vectors wide and an FFT is mostly reordering.

use fft_core::Result;
use fft_core::backend::HostFunction;
use num_complex::Complex;

use super::{Line, Task};
use crate::float::Float;
use crate::kernels::{KernelSet, MatrixSetup};
use crate::simd::Routine;
use crate::table::Table;

/// A longer running sum could miss the error bound.
const MOST_INPUTS: usize = 40;

pub struct Matrix<T> {
    setup: MatrixSetup,
    routine: Routine<MatrixSetup, T>,
    rows: Table<T>,
}

impl<T: Float> Matrix<T> {
    /// The widest kernels for lines of so many input and output reals, and their products for one line.
    pub fn kernels(
        sets: &'static [KernelSet<T>],
        [inputs, outputs]: [usize; 2],
    ) -> Option<(&'static KernelSet<T>, usize)> {
        let kernels = sets.iter().find(|kernels| 2 * kernels.lanes <= outputs)?;
        let vectors = outputs.div_ceil(2 * kernels.lanes);
        (inputs <= MOST_INPUTS && (kernels.matrix)(vectors).is_some())
            .then(|| (kernels, inputs * vectors))
    }

    /// Takes its rows from what `model`, which runs in place and has no scale, makes of each impulse.
    pub fn new(
        model: &dyn Line<f64>,
        [inputs, outputs]: [usize; 2],
        kernels: &KernelSet<T>,
        task: Task,
    ) -> Result<Self> {
        let width = 2 * kernels.lanes;
        let vectors = outputs.div_ceil(width);
        let (mut rows, mut counting) =
            (Table::with_capacity(inputs * vectors * width)?, Vec::new());
        let mut scratch = Table::with_capacity(model.scratch_len())?;
        for input in 0..inputs {
            let mut line = [0.0; MOST_INPUTS + 2];
            line[input] = 1.0;
            let start = line.as_mut_ptr().cast();
            // SAFETY: a side has at most two reals more than the other, and the scratch has its size.
            unsafe { model.run(start, start, 1, scratch.as_mut_ptr()) };
            // What a real inverse ignores may be anything, even NaN.
            if line[..outputs].iter().any(|&weight| weight != 0.0) {
                counting.push(input as u8);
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
        Ok(Self {
            setup: MatrixSetup {
                inputs: counting,
                output_reals: outputs,
                source_distance,
                target_distance,
            },
            routine: (kernels.matrix)(vectors).expect("the kernels were chosen for it"),
            rows,
        })
    }
}

impl<T: Float> Line<T> for Matrix<T> {
    unsafe fn run(
        &self,
        source: *const Complex<T>,
        target: *mut Complex<T>,
        count: usize,
        _: *mut Complex<T>,
    ) {
        // SAFETY: the caller vouches for the lines, and the table was made for this routine.
        unsafe {
            (self.routine)(&self.setup, source, target, count, self.rows.as_ptr().cast(), None)
        }
    }

    fn as_function(&self, count: usize) -> Option<HostFunction> {
        Some(super::kernel_call(self.routine, &self.setup, self.rows.as_ptr().cast(), count))
    }

    fn scratch_len(&self) -> usize {
        0
    }

    fn table_bytes(&self) -> usize {
        self.rows.bytes()
    }
}
