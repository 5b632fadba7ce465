//! Lines so short that the whole transform is one kernel, and a call's overhead is what counts.

use fft_core::Result;
use fft_core::backend::HostFunction;
use num_complex::Complex;

use super::first_pass::column_twiddles;
use super::{Line, Task};
use crate::float::Float;
use crate::kernels::{KernelSet, ShortSetup, SquareKernel};
use crate::roots::Roots;
use crate::simd::Routine;
use crate::table::Table;

pub(super) fn setup<T: Float>(task: Task) -> ShortSetup<T> {
    let Task { source_distance, target_distance, inverse, .. } = task;
    ShortSetup {
        source_distance,
        target_distance,
        gain: T::from_f64(task.gain),
        is_scaled: task.gain != 1.0,
        inverse,
    }
}

/// A single butterfly, with a line in each lane. Lines that are left over go one at a time.
pub struct Short<T> {
    setup: ShortSetup<T>,
    lanes: usize,
    wide: Routine<ShortSetup<T>, T>,
    single: Routine<ShortSetup<T>, T>,
}

impl<T: Float> Short<T> {
    pub fn new(length: usize, kernels: &KernelSet<T>, task: Task) -> Self {
        let routine = |set: &KernelSet<T>| (set.short)(length).expect("the recipe found it");
        let single = routine(T::kernel_sets(kernels.simd).last().unwrap_or(kernels));
        Self { setup: setup(task), lanes: kernels.lanes, wide: routine(kernels), single }
    }
}

impl<T: Float> Line<T> for Short<T> {
    unsafe fn run(
        &self,
        source: *const Complex<T>,
        target: *mut Complex<T>,
        count: usize,
        _: *mut Complex<T>,
    ) {
        let left_over = count & (self.lanes - 1);
        let done = count - left_over;
        // SAFETY: the two calls share out the caller's lines, and need no table.
        unsafe {
            (self.wide)(&self.setup, source, target, done, std::ptr::null(), None);
            if left_over > 0 {
                let source = source.byte_offset(done as isize * self.setup.source_distance);
                let target = target.byte_offset(done as isize * self.setup.target_distance);
                (self.single)(&self.setup, source, target, left_over, std::ptr::null(), None);
            }
        }
    }

    fn as_function(&self, count: usize) -> Option<HostFunction> {
        let call = super::kernel_call(self.wide, &self.setup, std::ptr::null(), count);
        count.is_multiple_of(self.lanes).then_some(call)
    }

    fn scratch_len(&self) -> usize {
        0
    }

    fn table_bytes(&self) -> usize {
        0
    }
}

/// Two butterflies, with the lanes across one line.
pub struct Square<T> {
    setup: ShortSetup<T>,
    routine: Routine<ShortSetup<T>, T>,
    twiddles: Table<Complex<T>>,
}

impl<T: Float> Square<T> {
    pub fn new(kernel: &SquareKernel<T>, task: Task) -> Result<Self> {
        let &SquareKernel { routines, radices: [first, second], lanes } = kernel;
        let roots = Roots::new(first * second, task.inverse)?;
        Ok(Self {
            setup: setup(task),
            routine: routines[usize::from(task.inverse)],
            twiddles: column_twiddles(&roots, first, second, lanes)?,
        })
    }
}

impl<T: Float> Line<T> for Square<T> {
    unsafe fn run(
        &self,
        source: *const Complex<T>,
        target: *mut Complex<T>,
        count: usize,
        _: *mut Complex<T>,
    ) {
        // SAFETY: the caller vouches for the lines, and the table was made for this routine.
        unsafe { (self.routine)(&self.setup, source, target, count, self.twiddles.as_ptr(), None) }
    }

    fn as_function(&self, count: usize) -> Option<HostFunction> {
        Some(super::kernel_call(self.routine, &self.setup, self.twiddles.as_ptr(), count))
    }

    fn scratch_len(&self) -> usize {
        0
    }

    fn table_bytes(&self) -> usize {
        self.twiddles.bytes()
    }
}
