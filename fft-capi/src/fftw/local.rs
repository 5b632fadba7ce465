//! A plan that runs within one process.

use anyfft::backend::HostFunction;
use anyfft::{Descriptor, Device, Error, Result};
use fft_cpu::wisdom::note_planned;
use once_cell::race::OnceBox;

use super::failure::abort_for_failed_transform;
use crate::arrays::{Arrays, Planarity, Sharing};
use crate::boundary::contained;
use crate::process::is_cpu;
use crate::residence::{device_for, is_resident};
use crate::runner::{Route, Runner};

pub struct Local {
    /// Out of place. Its planes start `lead` bytes before the caller's pointers, which is as far as
    /// negative strides reach.
    pub descriptor: Descriptor,
    lead: usize,
    planarity: Planarity,
    device: Device,
    is_on_cpu: bool,
    planned: Situation,
    /// For each [`Situation`]. FFTW demands that of planning, but programs that plan on null
    /// pointers do not always keep to it.
    runners: [[OnceBox<Runner>; 4]; 3],
}

/// How a call's arrays share memory, and whether its input and its output are on a vendor's device.
#[derive(Clone, Copy)]
struct Situation(Sharing, [bool; 2]);

const ON_HOST: [bool; 2] = [false; 2];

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
        let (sharing, arrays) = arrays.classified(planarity);
        let device = device_for(Device::named_or_cpu()?, [arrays.input[0], arrays.output[0]])?;
        let is_on_cpu = is_cpu(&device);
        let plan = Self {
            planarity,
            descriptor: descriptor.input_offset(lead / input.1).output_offset(lead / output.1),
            lead,
            planned: Situation(
                sharing,
                if is_on_cpu { ON_HOST } else { residence(&device, arrays)? },
            ),
            device,
            is_on_cpu,
            runners: Default::default(),
        };
        let on_cpu = is_on_cpu.then(|| {
            Runner::transform(&placed(&plan.descriptor, sharing), plan.routes(plan.planned))
        });
        let on_cpu = on_cpu.transpose()?;
        if !on_cpu.as_ref().map_or(Ok(true), allow)? {
            return Ok(None);
        }
        plan.runner(plan.planned, &plan.descriptor)?;
        on_cpu.iter().for_each(note_planned);
        Ok(Some(plan))
    }

    /// Out of place and in place, each that has been planned and is one call of a kernel.
    pub fn functions(&self) -> [Option<HostFunction>; 2] {
        [Sharing::Apart, Sharing::InPlace].map(|it| {
            self.slot(Situation(it, ON_HOST)).get()?.as_function().filter(|_| self.lead == 0)
        })
    }

    #[inline(always)]
    fn slot(&self, Situation(sharing, [input, output]): Situation) -> &OnceBox<Runner> {
        &self.runners[sharing as usize][2 * usize::from(input) + usize::from(output)]
    }

    fn routes(&self, Situation(sharing, are_resident): Situation) -> [Route; 2] {
        match (sharing, are_resident) {
            (Sharing::Crossed, [true, true]) => [Route::Repacked, Route::Direct],
            (Sharing::Crossed, _) => [Route::FromHost; 2],
            _ => are_resident
                .map(|it| if it { Route::Direct } else { Route::of_host_array(&self.device) }),
        }
    }

    fn runner(&self, situation: Situation, descriptor: &Descriptor) -> Result<&Runner> {
        self.slot(situation).get_or_try_init(|| {
            let runner = Runner::new(
                &self.device,
                &placed(descriptor, situation.0),
                self.routes(situation),
            )?;
            runner.plan.reserve_workspace().map(|()| Box::new(runner))
        })
    }

    #[cold]
    fn unplanned_runner(&self, situation: Situation) -> Result<&Runner> {
        self.runner(situation, &self.descriptor.clone().expected_calls(1))
    }

    /// Finds out where a call's arrays are. FFTW's calls have no stream, so it waits for whatever may be writing them.
    #[inline(never)]
    fn await_arrays(&self, arrays: Arrays) -> Result<[bool; 2]> {
        let are_resident = residence(&self.device, arrays)?;
        if are_resident != ON_HOST {
            self.device.synchronize()?;
        }
        Ok(are_resident)
    }

    /// If it fails, it says why and aborts.
    ///
    /// # Safety
    /// They have the plan's layouts, and nothing else uses what it writes.
    #[inline(always)]
    pub unsafe fn execute(&self, arrays: Arrays) {
        let (sharing, arrays) = arrays.classified(self.planarity);
        let outcome = contained(|| {
            let are_resident = if self.is_on_cpu { ON_HOST } else { self.await_arrays(arrays)? };
            let situation = Situation(sharing, are_resident);
            let runner = match self.slot(situation).get() {
                Some(runner) => runner,
                None => self.unplanned_runner(situation)?,
            };
            // SAFETY: the caller vouches for the arrays, and the runner is for where and how they lie.
            unsafe { runner.run(arrays.moved_back(self.lead), None, None) }
        });
        outcome.unwrap_or_else(|error| abort_for_failed_transform(&error));
    }

    pub fn explain(&self) -> String {
        let runner = self.slot(self.planned).get();
        runner.map(|runner| runner.plan.explain()).unwrap_or_default()
    }
}

/// Whether the input is on a vendor's `device`, and whether the output is.
fn residence(device: &Device, arrays: Arrays) -> Result<[bool; 2]> {
    let side = |[first, second]: [*mut u8; 2]| match is_resident(device, first)? {
        is_so if first == second || is_resident(device, second)? == is_so => Ok(is_so),
        _ => Err(Error::invalid(
            "split array",
            format_args!("{first:p}"),
            "has one plane on the host and one on the device",
        )),
    };
    Ok([side(arrays.input)?, side(arrays.output)?])
}

fn placed(descriptor: &Descriptor, sharing: Sharing) -> Descriptor {
    if sharing == Sharing::InPlace { descriptor.clone().in_place() } else { descriptor.clone() }
}
