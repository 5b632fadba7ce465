//! A plan that runs on a C program's pointers.
//!
//! Host arrays reach a GPU packed, and never as they lie: their gaps may be another thread's, or not
//! be memory at all, and their planes may interleave.

use std::slice;

use anyfft::backend::HostFunction;
use anyfft::{ArrayType, Buffer, Call, Descriptor, Device, Layout, PlanKind, Queue, Result};

use crate::arrays::Arrays;
use crate::planned::Planned;
use crate::process;
use crate::turns::Turns;

pub struct Runner {
    pub plan: Planned,
    staging: Option<Turns<[Option<Stage>; 2]>>,
}

/// How one side's array reaches the plan.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Route {
    /// It is the device's, and is used where it lies.
    Direct,
    /// It is the host's, and is packed into an array on the device.
    FromHost,
    /// It is the device's, but is packed all the same, since the other side overlaps it.
    Repacked,
}

/// One side's packed array on the device.
struct Stage {
    buffer: Buffer<u8>,
    /// A copy between the caller's layout and a packed one, unless they are equal and it is on the host.
    repacking: Option<Planned>,
    /// Where that packs a host array.
    on_host: Option<Buffer<u8>>,
}

impl Route {
    pub fn of_host_array(device: &Device) -> Self {
        if process::is_cpu(device) { Self::Direct } else { Self::FromHost }
    }
}

impl Runner {
    /// `routes` are the input's and the output's. If either is not direct, the arrays may overlap in any way.
    pub fn new(device: &Device, descriptor: &Descriptor, routes: [Route; 2]) -> Result<Self> {
        let plan = Planned::new(device, &Self::transform(descriptor, routes)?)?;
        if routes == [Route::Direct; 2] {
            return Ok(Self { plan, staging: None });
        }
        let (device, descriptor, lens) = (device.clone(), descriptor.clone(), plan.lens());
        let staging = Turns::new(move || {
            let [input, output] = [descriptor.input_layout(), descriptor.output_layout()];
            let [packed_input, packed_output] = [&input, &output].map(|it| packed(&descriptor, it));
            let stage = |side: usize, layouts| {
                let make = || Stage::new(&device, &descriptor, layouts, lens[side], routes[side]);
                (routes[side] != Route::Direct).then(make).transpose()
            };
            Ok([stage(0, [&input, &packed_input])?, stage(1, [&packed_output, &output])?])
        })?;
        Ok(Self { plan, staging: Some(staging) })
    }

    /// What one with these routes plans on its device.
    pub fn transform(descriptor: &Descriptor, routes: [Route; 2]) -> Result<Descriptor> {
        if routes == [Route::Direct; 2] {
            return Ok(descriptor.clone());
        }
        descriptor.validate()?;
        let [input, output] =
            [(descriptor.input_layout(), routes[0]), (descriptor.output_layout(), routes[1])].map(
                |(side, route)| {
                    if route == Route::Direct { side } else { packed(descriptor, &side) }
                },
            );
        let transform = descriptor.clone().out_of_place();
        let transform =
            if routes[0] == Route::Direct { transform } else { transform.disposable_input() };
        Ok(between(transform, &input, &output))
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
    staging: &Turns<[Option<Stage>; 2]>,
    call: Call<'_>,
    [sources, targets]: [[*mut u8; 2]; 2],
) -> Result<()> {
    let planes =
        |stage: &Option<Stage>, own| stage.as_ref().map_or(own, |it| [it.buffer.address(); 2]);
    // SAFETY: the caller vouches for its arrays. The stages are locked, and have the plan's sizes.
    staging.in_turn(|[input, output]| unsafe {
        input.iter_mut().try_for_each(|stage| stage.fill(sources))?;
        call.execute_raw(planes(input, sources), planes(output, targets))?;
        output.iter_mut().try_for_each(|stage| stage.drain(targets))
    })
}

impl Stage {
    /// For `len` packed elements, which are copied between the two layouts.
    fn new(
        device: &Device,
        whole: &Descriptor,
        [from, to]: [&Layout; 2],
        len: usize,
        route: Route,
    ) -> Result<Self> {
        let bytes = len * packed(whole, from).array_type().element_bytes(whole.precision());
        let mut stage = Self { buffer: device.zeros(bytes)?, repacking: None, on_host: None };
        let repack = between(copy(whole, from), from, to).threads(whole.hints().threads());
        if route == Route::Repacked {
            stage.repacking = Some(Planned::new(device, &repack)?);
        } else if from != to {
            let cpu = Device::cpu()?;
            (stage.repacking, stage.on_host) =
                (Some(Planned::new(&cpu, &repack)?), Some(cpu.zeros(bytes)?));
        }
        Ok(stage)
    }

    /// # Safety
    /// `planes` hold the input.
    unsafe fn fill(&mut self, planes: [*mut u8; 2]) -> Result<()> {
        // SAFETY: a copy was planned for the caller's planes and its own array. With none, the first plane is a packed
        // array on the host, as large as the buffer.
        unsafe {
            let packed = match (&self.repacking, &self.on_host) {
                (None, _) => planes[0],
                (Some(copy), None) => {
                    return copy.call().execute_raw(planes, [self.buffer.address(); 2]);
                }
                (Some(copy), Some(packed)) => copy
                    .call()
                    .execute_raw(planes, [packed.address(); 2])
                    .map(|()| packed.address())?,
            };
            self.buffer.write(crate::boundary::list("input", packed, self.buffer.len())?)
        }
    }

    /// # Safety
    /// `planes` have room for the output.
    unsafe fn drain(&mut self, planes: [*mut u8; 2]) -> Result<()> {
        if self.buffer.is_empty() {
            return Ok(());
        }
        // SAFETY: as for filling.
        unsafe {
            let download =
                |packed| self.buffer.read(slice::from_raw_parts_mut(packed, self.buffer.len()));
            let Some(copy) = &self.repacking else { return download(planes[0]) };
            self.on_host.iter().try_for_each(|packed| download(packed.address()))?;
            copy.call()
                .execute_raw([self.on_host.as_ref().unwrap_or(&self.buffer).address(); 2], planes)
        }
    }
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
