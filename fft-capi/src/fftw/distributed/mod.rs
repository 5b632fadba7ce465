//! The plans of FFTW's MPI interface. `mpi.c` has its functions, and all that calls MPI.

mod request;
mod slabs;
mod twiddles;

use anyfft::{Descriptor, Device, Placement, PlanKind, Precision, Result};
use fft_cpu::wisdom::note_planned;
use fft_mpi::internal::{Array, Group, Part, device_in_turn};
pub use request::Request;
use request::Step;
pub use slabs::Place;
use twiddles::Twiddles;

use super::failure::abort_for_failed_transform;
use crate::boundary::contained;
use crate::process::{is_cpu, note_plan};
use crate::ranks::{Connection, Ranks};
use crate::residence::{device_for, is_resident};

pub struct Distributed {
    /// With what multiplies the result of each.
    parts: Vec<(Part, Option<Twiddles>)>,
    pub descriptor: Descriptor,
    /// The members of the batch, over the ranks.
    pub share: f64,
    device: Device,
    group: Group,
}

/// All that a planner takes but the request and the communicator.
pub struct Settings<'a> {
    pub precision: Precision,
    /// The input and the output.
    pub arrays: [*mut u8; 2],
    pub needs_wisdom: bool,
    /// Whether the flags allow a local transform on the CPU.
    pub allow: &'a dyn Fn(&Descriptor) -> Result<bool>,
    pub hinted: &'a dyn Fn(Descriptor) -> Descriptor,
}

impl Distributed {
    /// It is collective. It gives `None` for want of wisdom.
    ///
    /// # Safety
    /// As for [`Request::arguments`].
    pub unsafe fn new(
        request: &Request,
        ranks: Ranks,
        settings: &Settings<'_>,
    ) -> Result<Option<Self>> {
        let &Settings { precision, arrays, needs_wisdom, allow, hinted } = settings;
        let placement =
            if arrays[0] == arrays[1] { Placement::InPlace } else { Placement::OutOfPlace };
        let local_rank = ranks.local_rank as usize;
        let group = Group::new(Connection::new(ranks));
        let place = Place { rank: group.rank(), size: group.size() };
        let (device, arguments, steps) = group.agree(contained(|| {
            // SAFETY: the caller vouches for it.
            let arguments = unsafe { request.arguments() }?;
            let steps = arguments.steps(precision, place, hinted)?;
            Ok((device_for(device_in_turn(local_rank, false)?, arrays)?, arguments, steps))
        }))?;
        let mut parts = Vec::new();
        for Step { whole, blocks: [input, output], twiddles } in steps {
            let mut part = Part::new(&group, &device, whole, (&input, Some(&output)))?;
            let placement = if parts.is_empty() { placement } else { Placement::InPlace };
            // Wisdom is only for the CPU, and copies are never measured.
            let takes_wisdom = |it: &&Descriptor| is_cpu(&device) && it.kind() != PlanKind::Copy;
            // Listing them ahead works out the rank's whole program, which preparing does again.
            let lacks_wisdom = needs_wisdom
                && part
                    .local_descriptors(placement)
                    .iter()
                    .filter(takes_wisdom)
                    .any(|it| allow(it) != Ok(true));
            if !group.all(!lacks_wisdom) {
                return Ok(None);
            }
            group.agree(contained(|| part.prepare(placement)))?;
            part.prepared_descriptors().filter(takes_wisdom).for_each(note_planned);
            note_plan(&device);
            parts.push((part, twiddles));
        }
        group.agree(
            parts.iter_mut().flat_map(|(_, it)| it).try_for_each(|it| it.fill(&device, precision)),
        )?;
        let share = arguments.members as f64 / place.size as f64;
        Ok(Some(Self { parts, descriptor: arguments.descriptor(precision), share, device, group }))
    }

    /// It is collective. If it fails, it says why and aborts.
    ///
    /// # Safety
    /// They are this rank's arrays, as large as FFTW asks, and nothing else uses them.
    pub unsafe fn execute(&mut self, input: *mut u8, output: *mut u8) {
        let (precision, device) = (self.descriptor.precision(), &self.device);
        let outcome = contained(|| {
            let array = |address| {
                is_resident(device, address).map(|is_resident| Array { address, is_resident })
            };
            let (mut input, output) = (array(input)?, array(output)?);
            // FFTW's calls have no stream, so this waits for whatever may be writing the arrays.
            if input.is_resident || output.is_resident {
                device.synchronize()?;
            }
            for (part, twiddles) in &mut self.parts {
                // SAFETY: the caller vouches for the arrays, which have room for every step's block. The result is the
                // device's when it is multiplied.
                unsafe {
                    let multiply =
                        |result| twiddles.iter().try_for_each(|it| it.apply(result, precision));
                    part.run(&mut self.group, Ok(()), [input, output], multiply)?;
                }
                input = output;
            }
            Ok(())
        });
        outcome.unwrap_or_else(|error| abort_for_failed_transform(&error));
    }

    pub fn explain(&self) -> String {
        self.parts.iter().map(|(part, _)| format!("{}\n", part.decomposition())).collect()
    }
}
