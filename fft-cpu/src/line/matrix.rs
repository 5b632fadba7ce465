//! A short real or real-to-real line as a product with its matrix.
//!
//! It suits kinds and lengths that have no butterfly, and lines too few to fill the lanes. It wins up to a few dozen
//! reals, where it is a few vectors wide and an FFT is mostly reordering.

use fft_core::Result;
use fft_kernels::{Float, MatrixLines};

use super::interface::Line;
use super::one_kernel::OneKernel;
use crate::compiled::Kernels;
use crate::recipe::LONGEST_MATRIX;
use crate::table::Table;
use crate::task::Task;

/// Takes its rows from what `model` makes of each impulse. That runs in place, in double, with no scale.
pub fn matrix<T: Float>(
    model: &dyn Line,
    kernels: Kernels<T>,
    task: Task,
) -> Result<Box<dyn Line>> {
    let ([inputs, outputs], width) = (task.reals(), 2 * kernels.lanes);
    let vectors = outputs.div_ceil(width);
    let (mut rows, mut counting) =
        (Table::with_capacity(inputs * vectors * width)?, Table::with_capacity(inputs)?);
    let mut scratch = Table::<u8>::with_capacity(model.scratch_bytes())?;
    for input in 0..inputs {
        let mut line = [0.0; LONGEST_MATRIX + 2];
        line[input] = 1.0;
        let start = line.as_mut_ptr().cast();
        // SAFETY: a side has at most two reals more than the other, and the scratch has its size.
        unsafe { model.run(start, start, 1, scratch.as_mut_bytes()) };
        // What a real inverse ignores may be anything, even NaN.
        if line[..outputs].iter().any(|&weight| weight != 0.0) {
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
