//! A long half-complex line of even length, within its target and with no second array.
//!
//! The last bin's real part takes the place of the first bin's imaginary part, which is zero. Transposing
//! the `n/2 × 2` matrix of parts then gives all the real parts, followed by the imaginary ones, which only
//! have to be reversed.

use std::slice;

use fft_core::{R2rKind, Result};
use fft_kernels::Float;

use super::interface::Line;
use super::real::Paired;
use crate::machine::Machine;
use crate::task::{Task, Transform};
use crate::transpose::InPlaceTransposition;

pub struct LongHalfComplex<T> {
    real: Paired<T>,
    transposition: InPlaceTransposition,
    task: Task,
}

impl<T: Float> LongHalfComplex<T> {
    /// The real transform inside, if `task` is for such a line.
    pub fn real_task(task: Task) -> Option<Task> {
        let suits = matches!(task.transform, Transform::RealToReal(R2rKind::R2hc | R2rKind::Hc2r))
            && task.length.is_multiple_of(2)
            && task.length > Machine::SECOND_ARRAY_BYTES / size_of::<T>();
        suits.then(|| task.inner())
    }

    pub fn new(real: Paired<T>, task: Task) -> Result<Self> {
        let inverse = task.inner().inverse;
        let shape = if inverse { [2, task.length / 2] } else { [task.length / 2, 2] };
        let transposition = InPlaceTransposition::new(shape, size_of::<T>(), task.simd, task.team)?;
        Ok(Self { real, transposition, task })
    }
}

impl<T: Float> Line for LongHalfComplex<T> {
    unsafe fn run(&self, source: *const u8, target: *mut u8, count: usize, scratch: *mut u8) {
        let length = self.task.length;
        for (source, target) in self.task.each_line(source, target, count) {
            let reals = target.cast::<T>();
            // SAFETY: both sides are `length` reals, and every step but the copy stays within the target.
            unsafe {
                let reverse =
                    || slice::from_raw_parts_mut(reals, length)[length / 2 + 1..].reverse();
                if !self.task.in_place {
                    reals.copy_from_nonoverlapping(source.cast(), length);
                }
                if self.task.transform == Transform::RealToReal(R2rKind::Hc2r) {
                    reverse();
                    self.transposition.run(target, scratch);
                    self.real.inverse(target, *reals.add(1), target, scratch);
                } else {
                    *reals.add(1) = self.real.forward(target, target, scratch);
                    self.transposition.run(target, scratch);
                    reverse();
                }
            }
        }
    }

    fn scratch_bytes(&self) -> usize {
        self.real.scratch_bytes().max(self.transposition.scratch_bytes())
    }

    fn table_bytes(&self) -> usize {
        self.real.table_bytes() + self.transposition.table_bytes()
    }
}
