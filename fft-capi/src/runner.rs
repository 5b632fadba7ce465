//! A plan that runs on a C program's pointers.
//!
//! Host arrays reach a GPU packed, and never as they lie: their gaps may be another thread's, or not
//! be memory at all, and their planes may interleave.

use std::slice;

use anyfft::backend::HostFunction;
use anyfft::{ArrayType, Buffer, Call, Descriptor, Device, Layout, Plan, PlanKind, Queue, Result};

use crate::arrays::Arrays;
use crate::process;
use crate::turns::Turns;

pub struct Runner {
    pub plan: Plan,
    staging: Option<Turns<[Stage; 2]>>,
}

/// One side's packed array on the device.
struct Stage {
    buffer: Buffer<u8>,
    /// A copy on the CPU between the caller's layout and a packed array there, unless they are equal.
    repacking: Option<(Plan, Buffer<u8>)>,
}

impl Runner {
    /// For addresses of `device`.
    pub fn direct(device: &Device, descriptor: &Descriptor) -> Result<Self> {
        Ok(Self { plan: plan_on(device, descriptor)?, staging: None })
    }

    /// For host arrays.
    pub fn on_host(device: &Device, descriptor: &Descriptor) -> Result<Self> {
        let make = if process::is_cpu(device) { Self::direct } else { Self::staged };
        make(device, descriptor)
    }

    /// For host arrays that may overlap in any way, since it copies all input before it writes.
    pub fn staged(device: &Device, descriptor: &Descriptor) -> Result<Self> {
        let plan = plan_on(device, &Self::staged_transform(descriptor)?)?;
        let (device, descriptor) = (device.clone(), descriptor.clone());
        let lens = [plan.input_len(), plan.output_len()];
        let staging = Turns::new(move || {
            let [input, output] = [descriptor.input_layout(), descriptor.output_layout()];
            let [packed_input, packed_output] = [&input, &output].map(|it| packed(&descriptor, it));
            Ok([
                Stage::new(&device, &descriptor, [&input, &packed_input], lens[0])?,
                Stage::new(&device, &descriptor, [&packed_output, &output], lens[1])?,
            ])
        })?;
        Ok(Self { plan, staging: Some(staging) })
    }

    /// What a [`staged`](Self::staged) one plans on its device.
    pub fn staged_transform(descriptor: &Descriptor) -> Result<Descriptor> {
        descriptor.validate()?;
        let [input, output] = [descriptor.input_layout(), descriptor.output_layout()];
        let transform = descriptor.clone().out_of_place().disposable_input();
        Ok(between(transform, &packed(descriptor, &input), &packed(descriptor, &output)))
    }

    pub fn as_function(&self) -> Option<HostFunction> {
        self.plan.as_function().filter(|_| self.staging.is_none())
    }

    /// # Safety
    /// As for [`Call::execute_raw`](anyfft::Call::execute_raw), on the memory that it was made for.
    /// Only a direct one is given a queue.
    #[inline(always)]
    pub unsafe fn run(
        &self,
        arrays: Arrays,
        queue: Option<&Queue>,
        workspace: Option<&mut Buffer<u8>>,
    ) -> Result<()> {
        let mut call = self.plan.call();
        if let Some(queue) = queue {
            call = call.on(queue);
        }
        if let Some(workspace) = workspace {
            call = call.with_workspace(workspace);
        }
        // SAFETY: the caller vouches for its arrays.
        unsafe {
            match &self.staging {
                None => call.execute_raw(arrays.input, arrays.output),
                Some(staging) => run_staged(staging, call, [arrays.input, arrays.output]),
            }
        }
    }
}

/// # Safety
/// As for [`Runner::run`], with a call of the plan that the stages were made for.
#[inline(never)]
unsafe fn run_staged(
    staging: &Turns<[Stage; 2]>,
    call: Call<'_>,
    [sources, targets]: [[*mut u8; 2]; 2],
) -> Result<()> {
    // SAFETY: the caller vouches for its arrays. The stages are locked, and have the plan's sizes.
    staging.in_turn(|[input, output]| unsafe {
        input.upload(sources)?;
        call.execute_raw([input.buffer.address(); 2], [output.buffer.address(); 2])?;
        output.download(targets)
    })
}

impl Stage {
    /// For `len` packed elements, which are copied between the two layouts.
    fn new(
        device: &Device,
        whole: &Descriptor,
        [from, to]: [&Layout; 2],
        len: usize,
    ) -> Result<Self> {
        let bytes = len * packed(whole, from).array_type().element_bytes(whole.precision());
        let mut stage = Self { buffer: device.zeros(bytes)?, repacking: None };
        if from != to {
            let cpu = Device::cpu()?;
            let repack = between(copy(whole, from), from, to).threads(whole.hints().threads());
            stage.repacking = Some((plan_on(&cpu, &repack)?, cpu.zeros(bytes)?));
        }
        Ok(stage)
    }

    /// # Safety
    /// `planes` hold the input.
    unsafe fn upload(&mut self, mut planes: [*mut u8; 2]) -> Result<()> {
        // SAFETY: the copy was planned for the caller's planes and its own array. Either way the
        // first plane then is a packed array on the host, as large as the buffer.
        unsafe {
            if let Some((copy, packed)) = &self.repacking {
                copy.call().execute_raw(planes, [packed.address(); 2])?;
                planes[0] = packed.address();
            }
            self.buffer.write(crate::boundary::list("input", planes[0], self.buffer.len())?)
        }
    }

    /// # Safety
    /// `planes` have room for the output.
    unsafe fn download(&mut self, planes: [*mut u8; 2]) -> Result<()> {
        if self.buffer.is_empty() {
            return Ok(());
        }
        let packed = self.repacking.as_ref().map_or(planes[0], |(_, packed)| packed.address());
        // SAFETY: as for the upload.
        unsafe {
            self.buffer.read(slice::from_raw_parts_mut(packed, self.buffer.len()))?;
            let Some((copy, _)) = &self.repacking else { return Ok(()) };
            copy.call().execute_raw([packed; 2], planes)
        }
    }
}

fn plan_on(device: &Device, descriptor: &Descriptor) -> Result<Plan> {
    descriptor.plan(device).inspect(|_| process::note_plan(device))
}

/// A copy of one side of `whole`.
fn copy(whole: &Descriptor, side: &Layout) -> Descriptor {
    Descriptor::new(PlanKind::Copy, whole.precision(), side.lengths())
        .batch_axes(whole.batch_lengths())
}

/// The same side, interleaved and without gaps.
fn packed(whole: &Descriptor, side: &Layout) -> Layout {
    let array_type = match side.array_type() {
        ArrayType::ComplexPlanar => ArrayType::ComplexInterleaved,
        ArrayType::HermitianPlanar => ArrayType::HermitianInterleaved,
        other => other,
    };
    copy(whole, side).input_type(array_type).input_layout()
}

fn between(descriptor: Descriptor, input: &Layout, output: &Layout) -> Descriptor {
    let is_copy = descriptor.kind() == PlanKind::Copy;
    let array_type = |side: &Layout| match side.array_type() {
        ArrayType::HermitianInterleaved if is_copy => ArrayType::ComplexInterleaved,
        ArrayType::HermitianPlanar if is_copy => ArrayType::ComplexPlanar,
        other => other,
    };
    descriptor.input_type(array_type(input)).output_type(array_type(output)).between(input, output)
}
