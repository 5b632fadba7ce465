//! A plan that runs within one process.

use anyfft::backend::HostFunction;
use anyfft::{Descriptor, Device, Error, Precision, Result, wisdom};
use once_cell::sync::OnceCell;

use crate::arrays::{Arrays, Planarity, Sharing};
use crate::boundary::contained;
use crate::process::{between_forks, is_cpu};
use crate::runner::Runner;

pub struct Local {
    /// Out of place. Its planes start `lead` bytes before the caller's pointers, which is as far as
    /// negative strides reach.
    pub descriptor: Descriptor,
    lead: usize,
    planarity: Planarity,
    device: Device,
    planned_sharing: Sharing,
    /// For each way of [`Sharing`]. FFTW demands that of planning, but programs that plan on null
    /// pointers do not always keep to it.
    runners: [OnceCell<Runner>; 3],
}

impl Local {
    /// `None` if it `needs_wisdom` and has none. A GPU measures nothing, so it never lacks any.
    pub fn new(descriptor: Descriptor, arrays: Arrays, needs_wisdom: bool) -> Result<Option<Self>> {
        let [input, output] = [descriptor.input_layout(), descriptor.output_layout()].map(|side| {
            (side.offsets()[0], side.array_type().element_bytes(descriptor.precision()))
        });
        let reach = input.0.saturating_mul(input.1).max(output.0.saturating_mul(output.1));
        let lead = reach.min(isize::MAX as usize).next_multiple_of(input.1.max(output.1));
        let planarity = Planarity::of(&descriptor);
        let sharing = arrays.classified(planarity).0;
        let plan = Self {
            planarity,
            descriptor: descriptor.input_offset(lead / input.1).output_offset(lead / output.1),
            lead,
            device: Device::named_or_cpu()?,
            planned_sharing: sharing,
            runners: Default::default(),
        };
        if needs_wisdom
            && is_cpu(&plan.device)
            && !wisdom::covers(&placed(&plan.descriptor, sharing))?
        {
            return Ok(None);
        }
        plan.runner(sharing, &plan.descriptor)?;
        Ok(Some(plan))
    }

    /// Out of place and in place, each that has been planned and is one call of a kernel.
    pub fn functions(&self) -> [Option<HostFunction>; 2] {
        [Sharing::Apart, Sharing::InPlace]
            .map(|it| self.runners[it as usize].get()?.as_function().filter(|_| self.lead == 0))
    }

    fn runner(&self, sharing: Sharing, descriptor: &Descriptor) -> Result<&Runner> {
        self.runners[sharing as usize].get_or_try_init(|| {
            let make = if sharing == Sharing::Crossed { Runner::staged } else { Runner::on_host };
            let runner = make(&self.device, &placed(descriptor, sharing))?;
            runner.plan.reserve_workspace().map(|()| runner)
        })
    }

    /// If it fails, it says why and fills the output with NaN.
    ///
    /// # Safety
    /// They have the plan's layouts, and nothing else uses what it writes.
    #[inline(always)]
    pub unsafe fn execute(&self, arrays: Arrays) {
        let (sharing, arrays) = arrays.classified(self.planarity);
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
    /// `planes` are the caller's output.
    #[cold]
    pub unsafe fn fail(&self, error: &Error, [first, second]: [*mut u8; 2]) {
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
        let runner = self.runners[self.planned_sharing as usize].get();
        runner.map(|runner| runner.plan.explain()).unwrap_or_default()
    }
}

fn placed(descriptor: &Descriptor, sharing: Sharing) -> Descriptor {
    if sharing == Sharing::InPlace { descriptor.clone().in_place() } else { descriptor.clone() }
}
