//! Lines so short that the whole transform is one kernel, and a call's overhead is what counts.

use fft_core::Result;
use fft_core::backend::HostFunction;
use fft_kernels::{Borrowed, Complex, Float, FoldedLines, Routine, ShortLines};

use super::interface::Line;
use crate::compiled::{Kernels, kernel_call};
use crate::roots::Roots;
use crate::table::Table;
use crate::task::{Task, Transform};
use crate::twiddles::{self, Twiddles};

/// A kernel that takes any number of lines, and the tables that its setup borrows.
pub struct OneKernel<Setup, Tables> {
    pub routine: Routine<Setup>,
    pub setup: Setup,
    pub _tables: Tables,
    pub table_bytes: usize,
}

impl<Setup: Send + Sync, Tables: Send + Sync> Line for OneKernel<Setup, Tables> {
    unsafe fn run(&self, source: *const u8, target: *mut u8, count: usize, _: *mut u8) {
        // SAFETY: the caller vouches for the lines, and the tables were made for this routine.
        unsafe { (self.routine)(&self.setup, source, target, count) }
    }

    fn as_function(&self, count: usize) -> Option<HostFunction> {
        Some(kernel_call(self.routine, &self.setup, count))
    }

    fn table_bytes(&self) -> usize {
        self.table_bytes
    }
}

pub fn short_lines<T: Float>(task: Task, table: Borrowed<Complex<T>>) -> ShortLines<T> {
    let Task { source_distance, target_distance, inverse, .. } = task;
    ShortLines { source_distance, target_distance, gain: T::from_f64(task.gain), inverse, table }
}

fn with_twiddles<T: Float>(
    routine: Routine<ShortLines<T>>,
    table: Twiddles<T>,
    task: Task,
) -> Box<dyn Line> {
    let (setup, table_bytes) = (short_lines(task, table.borrowed()), table.bytes());
    Box::new(OneKernel { routine, setup, _tables: table, table_bytes })
}

/// Two butterflies, with the lanes across one line.
pub fn fused<T: Float>(kernels: Kernels<T>, task: Task) -> Result<Box<dyn Line>> {
    let kernel = (kernels.fused)(task.length).expect("the recipe found it");
    let (root, [first, second]) = ((task.length, task.inverse), kernel.radices);
    let table = twiddles::spread::<T>(root, [first, second], kernel.lanes)?;
    Ok(with_twiddles(kernel.routine, table, task))
}

/// A product with the DFT's matrix, folded by symmetry. It costs `n²/2` multiply-adds of a complex number,
/// with every lane busy. That beats a convolution up to about a hundred points, so it takes the short
/// lengths that have a large prime factor.
pub fn folded<T: Float>(kernels: Kernels<T>, task: Task) -> Result<Box<dyn Line>> {
    let (length, half, lanes) = (task.length, task.length / 2, kernels.lanes);
    let roots = Roots::new(length, false)?;
    let roots: Vec<Complex<T>> = (0..length).map(|power| roots.power(power).cast()).collect();
    let mut table = Table::with_capacity(2 * half * half.next_multiple_of(lanes))?;
    for j in 1..=half {
        for start in (0..half).step_by(lanes).map(|start| start.min(half - lanes)) {
            let roots = (start + 1..=start + lanes).map(|k| roots[j * k % length]);
            table.extend(roots.clone().map(|root| Complex::new(root.re, root.re)));
            table.extend(roots.map(|root| Complex::new(root.im, root.im)));
        }
    }
    Ok(Box::new(OneKernel {
        routine: (kernels.folded)(half.div_ceil(lanes)).expect("the recipe found it"),
        setup: FoldedLines { length, lines: short_lines(task, table.borrowed()) },
        table_bytes: table.bytes(),
        _tables: table,
    }))
}

/// A single butterfly, on a complex line or on a real one's pairs, with a line in each lane.
pub fn butterflies<T: Float>(kernels: Kernels<T>, task: Task) -> Result<Box<dyn Line>> {
    let (routine, table) = if task.transform == Transform::Real {
        let gain = if task.inverse { 1.0 } else { 0.5 };
        let table = twiddles::untangling((task.length, task.inverse), task.length / 4, gain)?;
        ((kernels.short_real)(task.length / 2, task.inverse), table)
    } else {
        ((kernels.short)(task.length), Table::with_capacity(0)?.into())
    };
    Ok(with_twiddles(routine.expect("the recipe found it"), table, task))
}
