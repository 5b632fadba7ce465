//! A C descriptor's plans, on one device.

use std::ffi::c_void;
use std::ptr::with_exposed_provenance_mut;

use anyfft::backend::ALIGNMENT;
use anyfft::{Buffer, Descriptor, Device, Error, Placement, Queue, Result};

use super::codes::{Direction, Directions, Pointers};
use super::settings::{Settings, needed_arrays, needed_kernel};
use super::typed_array::Needed;
use crate::arrays::{Arrays, Planarity, Sharing};
use crate::boundary::{check_array, list};
use crate::planned::Planned;
use crate::process::is_cpu;
use crate::runner::{Route, Runner};
use crate::turns::Turns;

pub struct Committed {
    /// By direction; or why it cannot be computed.
    ways: [Result<Way>; 2],
    workspace: Option<Turns<Buffer<u8>>>,
    queue: Option<Queue>,
    pointers: Pointers,
    /// A filter's, and whether it has been set.
    kernel: Option<(Needed, bool)>,
    pub device: Device,
}

struct Way {
    runner: Runner,
    planarity: Planarity,
    placement: Placement,
    needed: [Needed; 2],
}

/// Runs `plan` for each direction that the settings want. One that is left out or cannot be computed has its reason.
fn for_each_way<T>(
    settings: &Settings,
    plan: impl Fn(&Descriptor) -> Result<T>,
) -> Result<[Result<T>; 2]> {
    let way = |direction: Direction| {
        if let Err(error) = settings.directions.require(direction) {
            return Ok(Err(error));
        }
        match plan(&settings.descriptor(direction)) {
            Err(error @ Error::Invalid { field: "output strides" | "output distances", .. })
                if settings.directions == Directions::Both && settings.described != direction =>
            {
                Ok(Err(error))
            }
            outcome => outcome.map(Ok),
        }
    };
    Ok([way(Direction::Forward)?, way(Direction::Backward)?])
}

fn routes(device: &Device, pointers: Pointers) -> [Route; 2] {
    [if pointers == Pointers::Host { Route::of_host_array(device) } else { Route::Direct }; 2]
}

/// What [`Committed::workspace_bytes`] would be. It allocates no workspace and no staging.
pub fn workspace_bytes(settings: &Settings, device: &Device, pointers: Pointers) -> Result<usize> {
    let plan = |descriptor: &_| {
        Planned::new(device, &Runner::transform(descriptor, routes(device, pointers))?)
    };
    Ok(for_each_way(settings, plan)?
        .iter()
        .flatten()
        .map(Planned::workspace_bytes)
        .max()
        .unwrap_or(0))
}

pub fn check_placement(placement: Placement, is_in_place: bool, output: *mut u8) -> Result<()> {
    let rule = match (placement, is_in_place) {
        (Placement::InPlace, false) => "must be the input, since the placement is in place",
        (Placement::OutOfPlace, true) => {
            "must not be the input, since the placement is out of place"
        }
        _ => return Ok(()),
    };
    Err(Error::invalid("output", format_args!("{output:p}"), rule))
}

impl Committed {
    /// There is a queue only with device pointers.
    pub fn new(
        settings: &Settings,
        device: Device,
        pointers: Pointers,
        queue: Option<Queue>,
    ) -> Result<Self> {
        let ways = for_each_way(settings, |descriptor| {
            Ok(Way {
                runner: Runner::new(&device, descriptor, routes(&device, pointers))?,
                planarity: Planarity::of(descriptor),
                placement: descriptor.placement(),
                needed: needed_arrays(descriptor)?,
            })
        })?;
        // On a GPU it would be taken at once, although the caller may yet supply its own.
        if is_cpu(&device) {
            ways.iter().flatten().try_for_each(|way| way.runner.plan.reserve_workspace())?;
        }
        let kernel = needed_kernel(&settings.descriptor(Direction::Forward)).map(|it| (it, false));
        Ok(Self { ways, workspace: None, queue, pointers, kernel, device })
    }

    fn plans(&self) -> impl Iterator<Item = &Planned> {
        self.ways.iter().flatten().map(|way| &way.runner.plan)
    }

    pub fn workspace_bytes(&self) -> usize {
        self.plans().map(Planned::workspace_bytes).max().unwrap_or(0)
    }

    pub fn explain(&self) -> String {
        Vec::from_iter(self.plans().map(Planned::explain)).join("\n")
    }

    /// # Safety
    /// `start` is `bytes` of the device's memory, which nothing else uses while this lives.
    pub unsafe fn set_workspace(&mut self, start: *mut u8, bytes: usize) -> Result<()> {
        let needed = self.workspace_bytes();
        if bytes < needed || !start.addr().is_multiple_of(ALIGNMENT) {
            let rule = format!("must be at least {needed} bytes, aligned to {ALIGNMENT}");
            return Err(Error::invalid(
                "workspace",
                format_args!("{bytes} bytes at {start:p}"),
                rule,
            ));
        }
        // Allocators give null for the size of zero that some plans ask for.
        if bytes > 0 {
            let (device, address) = (self.device.clone(), start.expose_provenance());
            // SAFETY: the caller vouches for it.
            let wrap =
                move || unsafe { device.wrap_buffer(with_exposed_provenance_mut(address), bytes) };
            self.workspace = Some(Turns::new(wrap)?);
        }
        Ok(())
    }

    fn way(&self, direction: Direction) -> Result<&Way> {
        self.ways[direction as usize].as_ref().map_err(Error::clone)
    }

    /// A direction's input and output.
    pub fn needed(&self, direction: Direction) -> Result<&[Needed; 2]> {
        self.way(direction).map(|way| &way.needed)
    }

    pub fn needed_kernel(&self) -> Result<&Needed> {
        let kernel = self.kernel.as_ref().map(|(needed, _)| needed);
        kernel.ok_or_else(|| Error::invalid("kernel", "of a transform", "only a filter has one"))
    }

    /// # Safety
    /// `kernel` is null, or is the filter's packed kernel in the memory that was committed to.
    pub unsafe fn set_kernel(&mut self, kernel: *mut c_void) -> Result<()> {
        let needed = self.needed_kernel()?.clone();
        check_array("kernel", kernel.cast(), needed.precision.bytes())?;
        let Ok(Way { runner: Runner { plan: Planned::Filter(filter), .. }, .. }) =
            &mut self.ways[0]
        else {
            unreachable!("a filter is committed forward")
        };
        let (device, len) = (&self.device, needed.len());
        let queue = self.queue.as_ref();
        let mut set = |workspace: Option<&mut _>| {
            // SAFETY: the caller vouches for it, and a wrapped buffer waits for its work when it is dropped.
            with_element!(needed.precision, needed.is_complex, E => unsafe {
                match self.pointers {
                    Pointers::Host => filter.set_kernel_with(queue, workspace, list::<E>("kernel", kernel.cast(), len)?),
                    _ => filter.set_kernel_with(queue, workspace, &device.wrap_buffer::<E>(kernel.cast(), len)?),
                }
            })
        };
        match &self.workspace {
            Some(workspace) => workspace.in_turn(|workspace| set(Some(workspace))),
            None => set(None),
        }?;
        self.kernel = Some((needed, true));
        Ok(())
    }

    /// # Safety
    /// Each pointer is null, or is an array of its side's layout in the memory that was committed to. A `stream` is one of
    /// the device's, and outlives the work.
    pub unsafe fn compute(
        &self,
        direction: Direction,
        arrays: Arrays,
        stream: Option<*mut c_void>,
    ) -> Result<()> {
        let way = self.way(direction)?;
        if let Some((_, false)) = self.kernel {
            return Err(Error::invalid(
                "kernel",
                "not set",
                "call anyfft_set_kernel after each commit",
            ));
        }
        let sides = [("input", arrays.input), ("output", arrays.output)];
        for ((name, planes), is_planar) in sides.into_iter().zip(way.planarity.0) {
            if is_planar && !planes[0].is_null() && planes[1].is_null() {
                let rule = "is planar, so pass both planes to anyfft_compute_planar";
                return Err(Error::invalid(name, "with no imaginary plane", rule));
            }
            let alignment = way.needed[0].precision.bytes();
            planes[..1 + usize::from(is_planar)]
                .iter()
                .try_for_each(|&plane| check_array(name, plane, alignment))?;
        }
        let (sharing, arrays) = arrays.classified(way.planarity);
        // Planes that are crossed suit neither placement.
        let is_in_place = match sharing {
            Sharing::Crossed => way.placement != Placement::InPlace,
            _ => sharing == Sharing::InPlace,
        };
        check_placement(way.placement, is_in_place, arrays.output[0])?;
        if stream.is_some() && self.pointers == Pointers::Host {
            return Err(Error::invalid(
                "stream",
                "with host pointers",
                "commit with ANYFFT_DEVICE_POINTERS",
            ));
        }
        // SAFETY: the caller vouches for it.
        let own_queue =
            stream.map(|stream| unsafe { self.device.wrap_queue(stream) }).transpose()?;
        // SAFETY: the caller vouches for the arrays, which are placed as planned, and a filter has its kernel.
        let run = |workspace: Option<&mut _>| unsafe {
            way.runner.run(arrays, own_queue.as_ref().or(self.queue.as_ref()), workspace)
        };
        match &self.workspace {
            Some(workspace) => workspace.in_turn(|workspace| run(Some(workspace))),
            None => run(None),
        }
    }
}

impl Drop for Committed {
    fn drop(&mut self) {
        // Failed work has ended too, and its stream reports the failure.
        self.plans().for_each(|plan| _ = plan.call().wait_for_earlier_calls());
    }
}
