//! A plan that runs within one process.

use anyfft::backend::HostFunction;
use anyfft::{Descriptor, Device, Result};
use fft_cpu::wisdom::note_planned;
use once_cell::race::OnceBox;

use super::failure::abort_for_failed_transform;
use crate::arrays::{Arrays, Planarity, Sharing};
use crate::boundary::contained;
use crate::process::is_cpu;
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
    runners: [OnceBox<Runner>; 3],
}

impl Local {
    /// `None` unless the flags `allow` the CPU's transform. A GPU measures nothing, so it needs no wisdom.
    pub fn new(
        descriptor: Descriptor,
        arrays: Arrays,
        allow: &dyn Fn(&Descriptor) -> Result<bool>,
    ) -> Result<Option<Self>> {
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
        let on_cpu = is_cpu(&plan.device).then(|| match sharing {
            Sharing::Crossed => Runner::staged_transform(&plan.descriptor),
            _ => Ok(placed(&plan.descriptor, sharing)),
        });
        let on_cpu = on_cpu.transpose()?;
        if !on_cpu.as_ref().map_or(Ok(true), allow)? {
            return Ok(None);
        }
        plan.runner(sharing, &plan.descriptor)?;
        on_cpu.iter().for_each(note_planned);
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
            runner.plan.reserve_workspace().map(|()| Box::new(runner))
        })
    }

    #[cold]
    fn unplanned_runner(&self, sharing: Sharing) -> Result<&Runner> {
        self.runner(sharing, &self.descriptor.clone().expected_calls(1))
    }

    /// If it fails, it says why and aborts.
    ///
    /// # Safety
    /// They have the plan's layouts, and nothing else uses what it writes.
    #[inline(always)]
    pub unsafe fn execute(&self, arrays: Arrays) {
        let (sharing, arrays) = arrays.classified(self.planarity);
        let outcome = contained(|| {
            let runner = match self.runners[sharing as usize].get() {
                Some(runner) => runner,
                None => self.unplanned_runner(sharing)?,
            };
            // SAFETY: the caller vouches for the arrays, and the runner is for the way that they share.
            unsafe { runner.run(arrays.moved_back(self.lead), None, None) }
        });
        outcome.unwrap_or_else(|error| abort_for_failed_transform(&error));
    }

    pub fn explain(&self) -> String {
        let runner = self.runners[self.planned_sharing as usize].get();
        runner.map(|runner| runner.plan.explain()).unwrap_or_default()
    }
}

fn placed(descriptor: &Descriptor, sharing: Sharing) -> Descriptor {
    if sharing == Sharing::InPlace { descriptor.clone().in_place() } else { descriptor.clone() }
}
