//! What an `fftw_plan` points to.

use std::panic::catch_unwind;

use anyfft::backend::HostFunction;
use anyfft::{Descriptor, Device, Error, PlanKind, Precision, Result, wisdom};
use once_cell::sync::OnceCell;

use crate::arrays::{Arrays, Planarity, Sharing};
use crate::boundary::{contained, internal_error};
use crate::process::{between_forks, is_cpu};
use crate::runner::Runner;

pub struct Plan {
    /// Out of place and in place, the runner that was planned if it is small.
    functions: [Option<HostFunction>; 2],
    /// The one of them for the arrays that it was planned with. Looking it up would show at 16 points.
    planned_function: Option<HostFunction>,
    /// Out of place. Its planes start `lead` bytes before the caller's pointers, which is as far as
    /// negative strides reach.
    descriptor: Descriptor,
    lead: usize,
    planarity: Planarity,
    device: Device,
    /// Those that it was planned with.
    arrays: Arrays,
    /// For each way of [`Sharing`]. FFTW demands that of planning, but programs that plan on null
    /// pointers do not always keep to it.
    runners: [OnceCell<Runner>; 3],
}

impl Plan {
    /// `None` if it `needs_wisdom` and has none. A GPU measures nothing, so it never lacks any.
    pub fn new(descriptor: Descriptor, arrays: Arrays, needs_wisdom: bool) -> Result<Option<Self>> {
        let [input, output] = [descriptor.input_layout(), descriptor.output_layout()].map(|side| {
            (side.offsets()[0], side.array_type().element_bytes(descriptor.precision()))
        });
        let reach = input.0.saturating_mul(input.1).max(output.0.saturating_mul(output.1));
        let lead = reach.min(isize::MAX as usize).next_multiple_of(input.1.max(output.1));
        let mut plan = Self {
            functions: [None; 2],
            planned_function: None,
            planarity: Planarity::of(&descriptor),
            descriptor: descriptor.input_offset(lead / input.1).output_offset(lead / output.1),
            lead,
            device: Device::named_or_cpu()?,
            arrays,
            runners: Default::default(),
        };
        let sharing = plan.planned_sharing();
        if needs_wisdom
            && is_cpu(&plan.device)
            && !wisdom::covers(&placed(&plan.descriptor, sharing))?
        {
            return Ok(None);
        }
        let function = plan.runner(sharing, &plan.descriptor)?.as_function().filter(|_| lead == 0);
        plan.planned_function = function;
        plan.functions[usize::from(sharing == Sharing::InPlace)] = function;
        Ok(Some(plan))
    }

    fn planned_sharing(&self) -> Sharing {
        self.arrays.classified(self.planarity).0
    }

    fn runner(&self, sharing: Sharing, descriptor: &Descriptor) -> Result<&Runner> {
        self.runners[sharing as usize].get_or_try_init(|| {
            let make = if sharing == Sharing::Crossed { Runner::staged } else { Runner::on_host };
            let runner = make(&self.device, &placed(descriptor, sharing))?;
            runner.plan.reserve_workspace().map(|()| runner)
        })
    }

    /// As [`execute`](Self::execute), for arrays that are not split.
    ///
    /// # Safety
    /// The same.
    #[inline(always)]
    pub unsafe fn execute_whole(&self, input: *mut u8, output: *mut u8) {
        let Some(function) = &self.functions[usize::from(input == output)] else {
            // SAFETY: the caller keeps the same contract.
            return unsafe { self.execute(input, input, output, output) };
        };
        // SAFETY: the caller vouches for the arrays, and the function is for their placement.
        unsafe { self.call(function, input, output) }
    }

    /// # Safety
    /// As for [`execute`](Self::execute), and `function` is this plan's for the arrays' placement.
    #[inline(always)]
    unsafe fn call(&self, function: &HostFunction, input: *mut u8, output: *mut u8) {
        // SAFETY: the caller vouches for both.
        if let Err(panic) = catch_unwind(move || unsafe { function.call(input, output) }) {
            // SAFETY: as above.
            unsafe { self.fail(&internal_error(panic), [output; 2]) };
        }
    }

    /// If it fails, it says why and fills the output with NaN. The planes come one by one, since as an
    /// array they would pass through memory, which shows on a small transform.
    ///
    /// # Safety
    /// They have the plan's layouts, and nothing else uses what it writes.
    #[inline(never)]
    pub unsafe fn execute(&self, ri: *mut u8, ii: *mut u8, ro: *mut u8, io: *mut u8) {
        let (sharing, arrays) =
            Arrays { input: [ri, ii], output: [ro, io] }.classified(self.planarity);
        let outcome = contained(|| {
            let runner = match self.runners[sharing as usize].get() {
                Some(runner) => runner,
                None => between_forks(|| {
                    self.runner(sharing, &self.descriptor.clone().expected_calls(1))
                })?,
            };
            // SAFETY: the caller vouches for the arrays, and the runner is for the way that they share.
            unsafe { runner.run(arrays.moved_back(self.lead), None, None) }
        });
        if let Err(error) = outcome {
            // SAFETY: the caller vouches for the output.
            unsafe { self.fail(&error, arrays.output) };
        }
    }

    /// # Safety
    /// As for [`execute`](Self::execute), on the arrays that it was planned with.
    #[inline(always)]
    pub unsafe fn execute_as_planned(&self) {
        let Arrays { input, output } = &self.arrays;
        // SAFETY: the caller keeps the same contract.
        unsafe {
            match &self.planned_function {
                Some(function) => self.call(function, input[0], output[0]),
                None => self.execute(input[0], input[1], output[0], output[1]),
            }
        }
    }

    /// # Safety
    /// `planes` are the caller's output.
    #[cold]
    unsafe fn fail(&self, error: &Error, [first, second]: [*mut u8; 2]) {
        super::complain("a transform failed, so its output is NaN", error);
        let (layout, precision) = (self.descriptor.output_layout(), self.descriptor.precision());
        let imaginary = match layout.array_type() {
            it if it.is_planar() => second,
            it if it.is_interleaved() => first.wrapping_add(precision.bytes()),
            _ => first,
        };
        let element_bytes = layout.array_type().element_bytes(precision) as isize;
        let lengths = [layout.lengths(), self.descriptor.batch_lengths()].concat();
        let strides = [layout.strides(), layout.distances()].concat();
        for mut rest in 0..lengths.iter().product() {
            let mut offset = 0;
            for (length, stride) in lengths.iter().zip(&strides) {
                offset += (rest % length) as isize * stride * element_bytes;
                rest /= length;
            }
            for part in [first, imaginary].map(|part| part.wrapping_offset(offset)) {
                // SAFETY: it is one part of one of the output's elements.
                unsafe {
                    match precision {
                        Precision::Double => part.cast::<f64>().write(f64::NAN),
                        _ => part.cast::<f32>().write(f32::NAN),
                    }
                }
            }
        }
    }

    pub fn explain(&self) -> String {
        let runner = self.runners[self.planned_sharing() as usize].get();
        runner.map(|runner| runner.plan.explain()).unwrap_or_default()
    }

    /// The additions and multiplications of a radix-2 transform of this size. The kernels count none.
    pub fn nominal_operations(&self) -> [f64; 2] {
        let product =
            |lengths: &[usize]| lengths.iter().map(|&length| length as f64).product::<f64>();
        let points = product(self.descriptor.lengths());
        let is_complex =
            matches!(self.descriptor.kind(), PlanKind::ComplexForward | PlanKind::ComplexInverse);
        let units = product(self.descriptor.batch_lengths()) * points * points.log2();
        [3.0, 2.0].map(|each| each * if is_complex { units } else { units / 2.0 })
    }
}

fn placed(descriptor: &Descriptor, sharing: Sharing) -> Descriptor {
    if sharing == Sharing::InPlace { descriptor.clone().in_place() } else { descriptor.clone() }
}
